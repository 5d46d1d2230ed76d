"""Holding graders to labels on a run's stored episodes."""

from collections.abc import Collection, Sequence
from pathlib import Path

from skidpad.auditing.labels import LabelAudit, Said, compare
from skidpad.core.episode import Episode
from skidpad.core.errors import BadInputError, suggest
from skidpad.core.plugins import load_plugin, offered
from skidpad.core.tables.reading import read_table
from skidpad.core.tables.table import Row
from skidpad.core.verdict import Result, Verdict
from skidpad.graders import grading
from skidpad.store.folder import RunFolder

OVERALL = "passed"
_SHORTEST_ID = 6
"""Below that, a row number could be taken for the start of an id."""


def audit_graders(
    labels: Path, label: str, run: Path, judges: Sequence[str] = (), by: Sequence[str] = ()
) -> LabelAudit:
    """Each judge is a grader, which is asked anew, or `passed`, which is the stored result."""
    judges = judges or (OVERALL,)
    graders = [name for name in judges if name != OVERALL]
    plugins = _plugins_among(graders)
    folder = RunFolder(run)
    folder.manifest()
    table = read_table(labels, ("episode", label, *by))
    results = {result.episode: result for result in folder.latest()}
    ids = _episode_ids(table.rows, results, run)

    said = {episode: {OVERALL: _overall(results[episode])} for episode in ids}
    for episode in folder.episodes if graders else ():  # a later attempt takes the place of an earlier one
        if episode.id in said:
            said[episode.id] |= _ask(episode, graders, plugins)
    lost = Said("error")
    columns = {judge: [said[episode].get(judge, lost) for episode in ids] for judge in judges}
    return compare(table, label, columns, by, "episode")


def _plugins_among(graders: Sequence[str]) -> list[str]:
    """Those that grade only the tasks that name them. Refuses a name that is no grader's."""
    own = [*(grader.name for grader in grading.COMPLETION), *grading.RECOVERY, *offered("faults")]
    plugins = [name for name in graders if name not in own]
    for name in plugins:
        if name not in offered("graders"):
            hint = suggest(name, [OVERALL, *own, *offered("graders")], most=30)
            raise BadInputError(f"--judge: there is no grader {name!r}. {hint} For a column, leave out --run.")
        load_plugin("graders", name)
    return plugins


def _episode_ids(rows: Sequence[Row], known: Collection[str], run: Path) -> list[str]:
    labelled: dict[str, Row] = {}
    for row in rows:
        given = row.text("episode").lower()
        found = [given] if given in known else [each for each in known if each.startswith(given)]
        if len(found) != 1 or (given not in known and len(given) < _SHORTEST_ID):
            raise row.problem(
                "episode", f"which names no single episode of {run}. `skidpad report {run} --json` lists the ids."
            )
        if (earlier := labelled.setdefault(found[0], row)) is not row:
            raise row.problem("episode", f"which is labelled at {earlier.place} already. Keep one of the rows.")
    return list(labelled)


def _overall(result: Result) -> Said:
    reason = result.detail.get("reason")
    return Said("error" if result.our_error else result.passed, reason if isinstance(reason, str) else None)


def _ask(episode: Episode, graders: Sequence[str], plugins: Sequence[str]) -> dict[str, Said]:
    if episode.ending.ours:  # it was cut short, so what a grader misses in it is no fault of the grader's
        return dict.fromkeys(graders, Said("error"))
    task = episode.spec.task.model_copy(update={"graders": tuple(plugins)})
    result = grading.grade(episode.model_copy(update={"spec": episode.spec.model_copy(update={"task": task})}))
    verdicts = {verdict.grader: verdict for verdict in result.verdicts}
    return {name: _said(verdicts.get(name)) for name in graders}


def _said(verdict: Verdict | None) -> Said:
    if verdict is None:  # a recovery grader, on an episode without its fault
        return Said("not_applicable")
    if verdict.status == "not_applicable" or verdict.status == "error":
        return Said(verdict.status)
    return Said(verdict.status == "pass", " ".join((verdict.reason, *verdict.diff)))
