"""The `skidpad import` command."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter


def import_(path: Path, /, *, out: Path, as_json: Annotated[bool, Parameter(name="--json")] = False) -> int:
    """Make a run from another harness's table of results, to report on and to gate.

    Parameters
    ----------
    path
        CSV, TSV or JSON lines with the columns `task` and `passed`, and optionally `rollout`, `bucket` and `score`.
        Other columns become tags.
    out
        The run folder, which must be new or empty.
    as_json
        Print JSON, and nothing else, on standard output.
    """
    from skidpad.cli import commands
    from skidpad.importing.results import import_results

    import_results(path, out)
    return commands.report(out, (), as_json=as_json)
