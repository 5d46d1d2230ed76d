"""Loading a suite."""

import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from skidpad.core.actions import Type
from skidpad.core.checks import StateCheck
from skidpad.core.errors import BadInputError, suggest
from skidpad.core.fault import CLEAN
from skidpad.core.routes import Route
from skidpad.core.script import PASSWORD, Script
from skidpad.core.site import Site
from skidpad.core.task import Task
from skidpad.core.validation import explain
from skidpad.suites.document import read_document
from skidpad.suites.problems import problems
from skidpad.suites.schema import SHORTHAND_KEYS, FaultEntry, SuiteFile
from skidpad.suites.variables import expand

_BUILTIN = Path(__file__).parent


@dataclass(frozen=True)
class Suite:
    name: str
    path: Path
    site: Site
    irreversible: tuple[Route, ...]
    allow: tuple[Route, ...]
    faults: tuple[FaultEntry, ...]
    tasks: tuple[Task, ...]


def load_suite(name_or_path: str | Path) -> Suite:
    document = read_document(_locate(name_or_path))
    if not isinstance(document.data, dict):
        raise document.error((), "a suite needs `site` and `tasks`. See docs/suites.md for an example.")
    # An empty key is one that was left out. Keys that begin with `x-` only hold anchors.
    data = {key: value for key, value in document.data.items() if value is not None and not key.startswith("x-")}
    try:
        file = SuiteFile.model_validate(
            {key: expand(v, (key,), document) if key == "site" else v for key, v in data.items()}
        )
    except ValidationError as error:
        raise document.error(*explain(error, SuiteFile, SHORTHAND_KEYS)) from error
    for place, message in problems(file, document.path.parent):
        raise document.error(place, message)

    # The passwords that a solution may spell out: the real one, and the variable that names it.
    written = data["site"].get("credentials") or {}
    secrets = (
        {str(written["password"]), file.site.credentials.password.get_secret_value()}
        if file.site.credentials
        else set()
    )
    site = file.site
    if site.sign_in:
        site = site.model_copy(
            update={"sign_in": site.sign_in.model_copy(update={"steps": _masked(site.sign_in.steps, secrets)})}
        )
    committed = [task.commits.call for task in file.tasks if task.commits]
    return Suite(
        name=file.name or document.path.stem,
        path=document.path,
        site=site,
        # A call that a task commits is stubbed even if the suite forgot to list it.
        irreversible=tuple({str(route): route for route in (*committed, *file.irreversible)}.values()),
        allow=file.allow,
        faults=tuple(entry for entry in file.faults if entry.kind != CLEAN),
        tasks=tuple(_standalone(task, site, secrets) for task in file.tasks),
    )


def _locate(name_or_path: str | Path) -> Path:
    path = Path(name_or_path)
    builtin = {file.stem: file for file in _BUILTIN.glob("*.yaml")}
    if isinstance(name_or_path, str) and name_or_path in builtin:
        return builtin[name_or_path]
    try:
        if path.is_dir():
            raise BadInputError(f"{path} is a folder. {suggest('suite.yaml', map(str, sorted(path.glob('*.y*ml'))))}")
        if not path.exists():
            nearby = [*builtin, *map(str, sorted(path.parent.glob("*.y*ml")))]
            raise BadInputError(
                f"{str(name_or_path)!r} is neither a built-in suite nor a file. {suggest(str(path), nearby)}"
            )
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    return path


def _masked(script: Script, secrets: set[str]) -> Script:
    if not secrets:
        return script
    # One step may type the name, a tab and the password.
    secret = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, secrets))})(?!\S)")
    return tuple(
        line.model_copy(update={"text": secret.sub(PASSWORD, line.text)}) if isinstance(line, Type) else line
        for line in script
    )


def _standalone(task: Task, site: Site, secrets: set[str]) -> Task:
    """The task with all that grading needs from the site, and without its password."""
    checks = dict(task.expect.state)
    for name, probe in site.state.items():
        if probe.ignore:
            check = checks.get(name, StateCheck())
            checks[name] = check.model_copy(update={"ignore": check.ignore + probe.ignore})
    expect = task.expect.model_copy(update={"state": checks})
    return Task(**dict(task) | {"expect": expect, "solution": _masked(task.solution, secrets)})
