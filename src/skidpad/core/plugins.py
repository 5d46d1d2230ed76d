"""Agents, envs, faults and graders that other packages offer through entry points."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

from skidpad.core.errors import BadInputError, describe, suggest

Group = Literal["agents", "envs", "faults", "graders"]


@cache  # reading every installed package's metadata takes too long to do for each episode
def offered(group: Group) -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=f"skidpad.{group}")}


def load_plugin(group: Group, name: str) -> Any:
    entry = offered(group).get(name)
    if entry is None:
        hint = suggest(name, offered(group))
        raise BadInputError(f"no installed package offers {name!r} among `skidpad.{group}`. {hint}")
    try:
        return entry.load()
    except Exception as error:
        raise BadInputError(f"the plug-in {name!r} ({entry.value}) does not load: {describe(error)}") from error
