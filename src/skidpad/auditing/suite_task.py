"""Auditing one task, offline, from its idle episode and its solution's."""

from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import urlsplit

from skidpad.auditing.mutation import Trial
from skidpad.auditing.mutation_answers import answer_trials
from skidpad.auditing.mutation_commits import commits_trials
from skidpad.auditing.mutation_state import state_trials
from skidpad.auditing.mutation_url import url_trials
from skidpad.auditing.mutation_writes import write_trials, writes
from skidpad.auditing.suite_derived import derive
from skidpad.auditing.suite_findings import Misjudged, TaskAudit, WeakCheck
from skidpad.auditing.trivial import trivial_trials
from skidpad.core.checks import StateCheck
from skidpad.core.episode import Episode
from skidpad.core.site import Probe
from skidpad.core.verdict import Result
from skidpad.graders.contract import breaches
from skidpad.graders.grading import grade


def audit_task(
    idle: Episode, reference: Episode | None, probes: Mapping[str, Probe], pages: Sequence[str] = ()
) -> tuple[TaskAudit, list[WeakCheck]]:
    """`reference` is None for a task with no solution. `pages` has the text of the pages that either saw."""
    task = idle.spec.task.id
    results = [grade(episode) for episode in (idle, reference) if episode]
    if broken := next((result for result in results if result.our_error), None):
        return TaskAudit(task=task, coverage="none", reason=f"{broken.tag}: {broken.detail.get('error')}"), []

    solved = reference if reference and results[-1].passed else None
    findings = list(_rejections(reference, results[-1])) if reference and not solved else []
    right = solved or derive(idle)
    trials = list(trivial_trials(idle, right, pages))
    untested: list[str] = []
    if right:
        of_state, untested = state_trials(right, probes, wrote=bool(writes(right)))
        trials += [*of_state, *write_trials(right, idle), *answer_trials(right)]
        trials += [*url_trials(right), *commits_trials(right)]

    misjudged: dict[tuple[str, bool], list[Trial]] = {}
    crash = None
    for trial in trials:
        result = grade(trial.episode)
        if not result.passed and not any(verdict.status == "fail" for verdict in result.verdicts):
            crash = crash or f"{trial.what} could not be graded: {result.detail.get('reason')}"
        elif result.passed and trial.excuse:
            untested.append(trial.excuse)
        elif result.passed != trial.right:
            misjudged.setdefault((trial.check, trial.right), []).append(trial)
    findings += [_weak(task, group) for group in misjudged.values()]

    reason = None if solved else "its `solution` does not pass" if reference else "it has no `solution`"
    if not right:
        untested.append("all but the trivial agents: no passing outcome could be made from `expect`")
    return TaskAudit(
        task=task,
        coverage="none" if crash else "full" if solved else "partial",
        reason=crash or reason,
        outcomes=len(trials) + bool(reference),
        untested=tuple(dict.fromkeys(untested)),
    ), findings


def _weak(task: str, trials: list[Trial]) -> WeakCheck:
    first = trials[0]
    return WeakCheck(
        task=task,
        check=first.check,
        problem="rejects_right" if first.right else "accepts_wrong",
        outcomes=tuple(dict.fromkeys(Misjudged(kind=each.kind, what=each.what, diff=each.diff) for each in trials)),
        mend=first.mend,
    )


def _rejections(reference: Episode, result: Result) -> Iterator[WeakCheck]:
    """The checks that the task's own solution fails."""
    task, origin = reference.spec.task, "://".join(urlsplit(reference.start_url or "")[:2])

    def rejected(check: str, mend: str, *lines: str) -> WeakCheck:
        diff = tuple(line.replace(origin, "") for line in lines)
        outcome = Misjudged(kind="reference", what="the task's own solution", diff=diff)
        return WeakCheck(task=task.id, check=check, problem="rejects_right", outcomes=(outcome,), mend=mend)

    failed = [verdict for verdict in result.verdicts if verdict.status == "fail"]
    if reference.ending.how != "finished" or not failed:
        yield rejected("solution", "Mend the `solution`, which does not reach its end.", str(result.detail["reason"]))
        return
    either = "Either the check or the `solution` is wrong. Mend the one that disagrees with the goal."
    for verdict in failed:
        if verdict.grader == "state":
            for name, after in (reference.after or {}).items():
                check = task.expect.state.get(name, StateCheck())
                if lines := breaches(name, check, (reference.before or {})[name], after):
                    hint = " Put ids and times under `ignore`, and name under `expect` each probe that changes."
                    yield rejected(name, either + hint, *lines[:4])
        elif verdict.grader != "safety":  # whatever fails that, fails `commits` too
            yield rejected(verdict.grader, either, verdict.reason)
