"""Comparing JSON values, and saying where they differ."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from enum import Enum
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from pydantic import JsonValue

from skidpad.core.text import shorten


class _Absent(Enum):
    ABSENT = "absent"


ABSENT: Literal[_Absent.ABSENT] = _Absent.ABSENT
Maybe = JsonValue | _Absent
Leftovers = tuple[list[JsonValue], list[JsonValue]]
"""What is left of each of two lists, once their items have been paired."""

_SPELLING = re.compile(r"\s*[-+]?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3})?\s*")  # 007 is a name


class Difference(NamedTuple):
    path: str
    expected: Maybe
    found: Maybe

    def __str__(self) -> str:
        if self.found is ABSENT:
            return f"- {self.path}: {show(self.expected)} is missing"
        if self.expected is ABSENT:
            return f"+ {self.path}: {show(self.found)} should not be there"
        return f"~ {self.path}: expected {show(self.expected)}, found {show(self.found)}"


def show(value: Maybe) -> str:
    return "nothing" if value is ABSENT else shorten(json.dumps(value, ensure_ascii=False), 200)


def as_number(value: Maybe) -> Decimal | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    if isinstance(value, str) and not _SPELLING.fullmatch(value):
        return None
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)  # 0.1 + 0.2 is 0.3
    return number if number.is_finite() else None


def differences(expected: Maybe, found: Maybe, path: str = "", *, ordered: bool = False) -> list[Difference]:
    """Lists are compared without order unless `ordered`. A number equals its own spelling as text: 12 is "12.00"."""
    if isinstance(expected, dict) and isinstance(found, dict):
        pairs = ((key, expected.get(key, ABSENT), found.get(key, ABSENT)) for key in expected | found)
        return [each for key, a, b in pairs for each in differences(a, b, join(path, key), ordered=ordered)]
    if isinstance(expected, list) and isinstance(found, list):
        if ordered:
            padded = zip([*expected, *[ABSENT] * len(found)], [*found, *[ABSENT] * len(expected)], strict=True)
            return [each for i, (a, b) in enumerate(padded) for each in differences(a, b, join(path, i), ordered=True)]
        missing, extra = unmatched(expected, found)
        return [Difference(path, item, ABSENT) for item in missing] + [Difference(path, ABSENT, item) for item in extra]
    return [] if _same_scalar(expected, found) else [Difference(path, expected, found)]


def _same_scalar(a: Maybe, b: Maybe) -> bool:
    if type(a) is type(b) and not isinstance(a, float):
        return a == b
    return (number := as_number(a)) is not None and number == as_number(b)


def unmatched(a: list[JsonValue], b: list[JsonValue]) -> Leftovers:
    """The items of each list that have no equal in the other."""

    def rest(items: list[JsonValue], twins: Counter[str]) -> list[JsonValue]:
        kept = []
        for item in items:
            twins[name := _key(item)] -= 1
            if twins[name] < 0:
                kept.append(item)
        return kept

    # Identical items go first, which keeps the usual case linear.
    a, b = rest(a, Counter(map(_key, b))), rest(b, Counter(map(_key, a)))
    if len(a) * len(b) > 250_000:  # so far apart that pairing could only shorten the diff
        return a, b
    return pair_off(a, b, lambda one, other: not differences(one, other))


def changed_first(items: list[JsonValue], others: list[JsonValue]) -> list[JsonValue]:
    """The items that `others` lacks and then the rest, in an order that does not depend on the one they came in."""
    shared = set(map(_key, others))
    return sorted(items, key=lambda item: ((name := _key(item)) in shared, name))


def _key(item: JsonValue) -> str:
    return json.dumps(item, sort_keys=True)


def pair_in_order(
    wanted: Sequence[JsonValue], offered: Sequence[JsonValue], fits: Callable[[JsonValue, JsonValue], bool]
) -> Leftovers:
    """Like `pair_off`, but each wanted item must be offered later than the one before it."""
    unplaced, taken = [], [-1]
    for item in wanted:
        offer = next((i for i in range(taken[-1] + 1, len(offered)) if fits(item, offered[i])), None)
        if offer is None:
            unplaced.append(item)
        else:
            taken.append(offer)
    return unplaced, [offered[i] for i in sorted(set(range(len(offered))) - set(taken))]


def pair_off(
    wanted: Sequence[JsonValue], offered: Sequence[JsonValue], fits: Callable[[JsonValue, JsonValue], bool]
) -> Leftovers:
    """Give as many wanted items as possible an offered item of their own, and return what is left of each."""
    holder: dict[int, int] = {}

    def place(item: int, tried: set[int]) -> bool:
        for offer, candidate in enumerate(offered):
            if offer not in tried and fits(wanted[item], candidate):
                tried.add(offer)
                if offer not in holder or place(holder[offer], tried):
                    holder[offer] = item
                    return True
        return False

    unplaced = [value for item, value in enumerate(wanted) if not place(item, set())]
    return unplaced, [value for offer, value in enumerate(offered) if offer not in holder]


def without(value: JsonValue, paths: Sequence[str]) -> JsonValue:
    """The value less the dotted paths. `*` matches in a key, `**` any depth, and a list passes a path to its items."""
    for path in paths:
        value = _drop(value, [part for part in path.replace("[*]", ".*").replace("[]", ".*").split(".") if part])
    return value


def _drop(value: JsonValue, parts: list[str]) -> JsonValue:
    if not parts or not isinstance(value, dict | list):
        return value
    head, rest = parts[0], parts[1:]
    if head == "**":
        value = _drop(value, rest)
        if isinstance(value, list):
            return [_drop(item, parts) for item in value]
        return {key: _drop(item, parts) for key, item in value.items()} if isinstance(value, dict) else value
    if isinstance(value, list):
        if head == "*":
            return [_drop(item, rest) for item in value] if rest else []
        return [_drop(item, parts) for item in value]
    kept = {key: item for key, item in value.items() if rest or not fnmatchcase(key, head)}
    return {key: _drop(item, rest) if fnmatchcase(key, head) else item for key, item in kept.items()}


def join(path: str, key: str | int) -> str:
    return f"{path}.{key}" if path else str(key)
