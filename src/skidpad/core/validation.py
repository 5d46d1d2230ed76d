"""Putting a failed validation into words."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ValidationError

from skidpad.core.errors import suggest
from skidpad.core.text import shorten

Place = tuple[str | int, ...]


def explain(error: ValidationError, model: type[BaseModel], other_keys: tuple[str, ...] = ()) -> tuple[Place, str]:
    """The place and the wording of the first thing to mend."""
    # A misspelt key is also a missing one, and the spelling is what to mend.
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    place, given = problem["loc"], shorten(repr(problem["input"]), 60)
    match problem["type"]:
        case "extra_forbidden":
            hint = suggest(str(place[-1]), sorted({*_keys(model.model_json_schema()), *other_keys} - {place[-1]}))
            return (
                place,
                f"unknown key. {hint if hint.startswith('Did') else 'Remove it; docs/suites.md lists the keys.'}",
            )
        case "missing":
            return place[:-1], f"`{place[-1]}` is missing. Add it."
        case "value_error":
            return place, problem["msg"].removeprefix("Value error, ").removesuffix(".") + "."
        case "string_type" if isinstance(problem["input"], bool):
            return place, f"text is expected, not {given}. Put it in quotes."
        case "string_type":
            return place, f"text is expected, not {given}."
        case "tuple_type" | "list_type":
            return place, f"a list is expected, not {given}. Write it as [a, b]."
        case "model_type" | "dict_type" | "model_attributes_type":
            return place, f"keys and values are expected, not {given}."
    return place, f"{problem['msg'].replace('Input should', 'it should')}, not {given}."


def _keys(schema: Any) -> Iterator[str]:
    for definition in (schema, *schema.get("$defs", {}).values()):
        yield from definition.get("properties", ())
