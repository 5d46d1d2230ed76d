"""Finding the changes between two JSON values, and making others."""

import datetime
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from pydantic import JsonValue

from skidpad.auditing.mutation_meaning import names_a_thing
from skidpad.core.values import ABSENT, Maybe, as_number, differences, unmatched

Place = tuple[str | int, ...]
"""Keys and list positions, from a probe's value inwards."""

OTHER = "something-else"
_MOST_PAIRS = 250_000


class Change(NamedTuple):
    place: Place
    """In the later value. An item that left a list has the position just past its end."""
    was: Maybe
    now: Maybe


def changes(was: Maybe, now: Maybe, place: Place = ()) -> Iterator[Change]:
    """Each entry that came or went, and each value that was set. Lists have no order."""
    if now and (isinstance(now, list) or (isinstance(now, dict) and was is not ABSENT)) and (was is ABSENT or not was):
        was = type(now)()  # sites write an empty collection as null, [] or {}
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            yield from changes(was.get(key, ABSENT), now.get(key, ABSENT), (*place, key))
    elif isinstance(was, list) and isinstance(now, list):
        went, came = unmatched(was, now)
        pairing = len(went) * len(came) <= _MOST_PAIRS
        for position, item in enumerate(now):
            # `came` is in the list's own order, so one pass finds the positions.
            if not came or item is not came[0]:
                continue
            came.pop(0)
            earlier = next((i for i, row in enumerate(went) if _same_row(row, item)), None) if pairing else None
            if earlier is None:
                yield Change((*place, position), ABSENT, item)
            else:
                yield from changes(went.pop(earlier), item, (*place, position))
        yield from (Change((*place, len(now)), item, ABSENT) for item in went)
    elif differences(was, now):
        yield Change(place, was, now)


def _same_row(a: JsonValue, b: JsonValue) -> bool:
    """Whether one row was edited into the other, rather than replaced by it."""
    if not isinstance(a, dict) or not isinstance(b, dict) or a.keys() != b.keys():
        return False
    differing = [key for key in a if a[key] != b[key]]
    return 2 * len(differing) <= len(a) and not any(map(names_a_thing, differing))


def at(value: Maybe, place: Place) -> Maybe:
    for step in place:
        if isinstance(value, dict):
            value = value.get(str(step), ABSENT)
        else:
            value = value[step] if isinstance(value, list) and isinstance(step, int) and step < len(value) else ABSENT
    return value


def put(value: Maybe, place: Place, new: Maybe) -> JsonValue:
    """A copy with `new` at that place. `ABSENT` takes the entry out, and a position past the end appends."""
    if not place:
        return None if new is ABSENT else new
    step, rest = place[0], place[1:]
    if rest:
        new = put(at(value, (step,)), rest, new)
    if isinstance(step, int):
        items = value if isinstance(value, list) else []
        return [*items[:step], *([] if new is ABSENT else [new]), *items[step + 1 :]]
    entries = value if isinstance(value, dict) else {}
    return {key: item for key, item in entries.items() if key != step} if new is ABSENT else entries | {step: new}


def entries(value: Maybe) -> list[tuple[str | int, JsonValue]]:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []


def leaves(value: Maybe, place: Place = ()) -> Iterator[tuple[Place, JsonValue]]:
    if isinstance(value, dict | list):
        for step, item in entries(value):
            yield from leaves(item, (*place, step))
    elif value is not ABSENT:
        yield place, value


def moved(value: JsonValue, by: Decimal | int) -> JsonValue:
    """A number moved by so much, and still of its type."""
    number = (as_number(value) or 0) + Decimal(by)
    if isinstance(value, str):
        return str(number)
    return int(number) if number == int(number) and not isinstance(value, float) else float(number)


def another(value: JsonValue) -> JsonValue:
    """A value of the same shape that differs throughout."""
    if isinstance(value, dict):
        return {key: another(item) for key, item in value.items()} or {OTHER: 1}
    if isinstance(value, list):
        return [another(item) for item in value] or [OTHER]
    if isinstance(value, bool):
        return not value
    if as_number(value) is not None:
        return moved(value, 1)
    if isinstance(value, str) and re.match(r"[1-8]\d{3}-\d\d-\d\d", value):
        try:
            return f"{datetime.date.fromisoformat(value[:10]) + datetime.timedelta(days=1)}{value[10:]}"
        except ValueError:
            pass
    return "another-thing" if value == OTHER else OTHER


def reordered(value: JsonValue) -> JsonValue:
    """A query's rows, or a map's entries, the other way round."""
    if isinstance(value, dict):
        return {key: reordered(item) for key, item in reversed(value.items())}
    return value[::-1] if isinstance(value, list) else value
