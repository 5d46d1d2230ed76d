"""What each command does, between the library and the terminal."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path

from skidpad import api
from skidpad.analysis.report import Report
from skidpad.cli import tables
from skidpad.cli.codes import DONE, INTERRUPTED, NO_CONCLUSION
from skidpad.cli.files import write
from skidpad.cli.terminal import Terminal, print_json
from skidpad.core.options import Options
from skidpad.export.junit import report_junit
from skidpad.export.markdown import report_markdown
from skidpad.export.table import report_csv
from skidpad.store.folder import RunFolder

# One task on each site, in each locale, so that the demo takes under a minute on two cores.
DEMO_TASKS = ("two-blue-mugs", "rail-buy-year-pass", "limit-from-the-offsite-budget")


def run(suite: str, agent: str, options: Options, *, as_json: bool) -> int:
    terminal = Terminal()
    result, code = _run(suite, agent, options, terminal)
    if result:
        _show(result, terminal, as_json=as_json)
    return code


def report(
    run: Path,
    by: Sequence[str],
    *,
    junit: Path | None = None,
    markdown: Path | None = None,
    csv: Path | None = None,
    as_json: bool,
) -> int:
    result = api.report(run, by=by)
    write("--junit", junit, lambda: report_junit(result))
    write("--markdown", markdown, lambda: report_markdown(result))
    write("--csv", csv, lambda: report_csv(result))
    _show(result, Terminal(), as_json=as_json)
    return DONE


def grade(run: Path, *, as_json: bool) -> int:
    _show(api.grade(run), Terminal(), as_json=as_json)
    return DONE


def tasks(suite: str, options: Options, *, as_json: bool) -> int:
    with Terminal().progress(suite):
        found = api.tasks(suite, options)
    if as_json:
        told = {"id", "goal", "start", "tags", "group", "files"}  # never the solution or the checks
        print(json.dumps([task.model_dump(mode="json", include=told) for task in found], indent=2))
    else:
        Terminal().out.print(tables.task_list(found))
    return DONE


def demo(out: Path | None, seed: int) -> int:
    terminal = Terminal()
    out = out or api.fresh_folder("demo")
    terminal.say(f"Two scripted agents do {len(DEMO_TASKS)} tasks on three built-in sites, clean and under each fault.")
    reports = []
    for agent in ("careful", "naive"):
        result, code = _run("recovery", agent, Options(out=out / agent, task=DEMO_TASKS, seed=seed), terminal)
        if result is None or code != DONE:
            return code
        reports.append(result)
    terminal.out.print(tables.side_by_side(reports))
    terminal.say(f"To see why naive failed: skidpad report {out / 'naive'}")
    return DONE


def _run(suite: str, agent: str, options: Options, terminal: Terminal) -> tuple[Report | None, int]:
    out = options.out or api.fresh_folder(Path(suite).stem, agent)
    try:
        with terminal.progress(agent) as progress:
            result = api.run(suite, agent, dataclasses.replace(options, out=out), progress=progress)
    except KeyboardInterrupt:
        if not RunFolder(out).started:
            return None, INTERRUPTED
        result = api.report(out)
        terminal.say(f"Stopped. {result.episodes} of {result.planned} episodes are kept; resume with --out {out}")
        return result, INTERRUPTED
    return result, NO_CONCLUSION if result.our_errors == result.episodes or result.episodes < result.planned else DONE


def _show(result: Report, terminal: Terminal, *, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        terminal.out.print(tables.full_report(result))
