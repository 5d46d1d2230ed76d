"""Holding one probe's value to its check."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from pydantic import JsonValue

from skidpad.core.checks import StateCheck
from skidpad.core.text import standing_alone
from skidpad.core.values import (
    ABSENT,
    Difference,
    Maybe,
    as_number,
    changed_first,
    differences,
    join,
    pair_in_order,
    pair_off,
    show,
    unmatched,
    without,
)

_Rest = tuple[Maybe, Maybe]
"""What is left of `before` and `after`."""


def breaches(name: str, check: StateCheck, before: JsonValue, after: JsonValue) -> list[str]:
    """A line of diff for each way in which the check does not hold."""
    before, after = without(before, check.ignore), without(after, check.ignore)
    ledger = _Ledger(check.ordered)
    size = len(after) if isinstance(after, dict | list) else None
    if check.count and (
        size is None or size < check.count.min or size > (size if check.count.max is None else check.count.max)
    ):
        ledger.lines.append(f"~ {name}: expected {check.count} entries, found {show(after) if size is None else size}")

    if check.equals is not None:
        if isinstance(after, list) and len(after) == 1 and not isinstance(check.equals, list | dict):
            after = after[0]  # a query that gives one cell
        ledger.note(differences(without(check.equals, check.ignore), after, name, ordered=check.ordered))
        return ledger.lines

    parts: list[tuple[Callable[[_Ledger, Any, Maybe, Maybe, str], _Rest], object]] = [
        (_Ledger.excludes, check.excludes),
        (_Ledger.contains, check.contains),
        (_Ledger.changed_by, check.changed_by),
    ]
    parts = [(part, given) for part, given in parts if given is not None]
    if parts and _lost_its_shape(before, after):  # null or an error page excludes everything, and shows nothing
        return [f"~ {name}: expected {'a list' if isinstance(before, list) else 'a map'}, found {show(after)}"]

    # Each part is held to the whole values, and takes what it speaks of out of the rest. That must be the same.
    rest: _Rest = (before, after)
    for index, (part, given) in enumerate(parts):
        left = part(ledger, given, before, after, name)
        rest = part(_Ledger(check.ordered), given, *rest, name) if index else left
    if not check.others_may_change and (parts or not check.count):
        ledger.note(differences(*rest, name, ordered=check.ordered))
    return ledger.lines


def _lost_its_shape(before: JsonValue, after: JsonValue) -> bool:
    if not isinstance(before, list | dict) or type(before) is type(after):
        return False
    return not isinstance(after, list | dict) or bool(before and after)  # some sites write an empty map as []


def _listed(value: JsonValue) -> list[JsonValue]:
    return value if isinstance(value, list) else [value]


def _put(mapping: dict[str, JsonValue], key: str, value: Maybe) -> None:
    if value is ABSENT:
        mapping.pop(key, None)
    else:
        mapping[key] = value


class _Ledger:
    """`contains`, `excludes` and `changed_by` each note their breaches, and return the rest."""

    def __init__(self, ordered: bool) -> None:
        self.ordered = ordered
        self.lines: list[str] = []

    def note(self, found: list[Difference]) -> None:
        self.lines += map(str, found)

    def _same(self, a: JsonValue, b: JsonValue) -> bool:
        return not differences(a, b, ordered=self.ordered)

    def _fits(self, wanted: JsonValue, item: JsonValue) -> bool:
        """An object in a list may be named by some of its fields."""
        if isinstance(wanted, dict) and isinstance(item, dict):
            return all(key in item and self._fits(value, item[key]) for key, value in wanted.items())
        return self._same(wanted, item)

    def contains(self, wanted: JsonValue, before: Maybe, after: Maybe, path: str) -> _Rest:
        if isinstance(after, list):
            before = before if isinstance(before, list) else []
            if not self.ordered:  # where several rows fit, the same one must be taken from both lists
                before, after = changed_first(before, after), changed_first(after, before)
            missing, rest = (pair_in_order if self.ordered else pair_off)(_listed(wanted), after, self._fits)
            self.note([Difference(path, item, ABSENT) for item in missing])
            return pair_off(_listed(wanted), before, self._fits)[1], rest
        if isinstance(after, dict):
            earlier, later = dict(before) if isinstance(before, dict) else {}, dict(after)
            for key, value in (
                wanted if isinstance(wanted, dict) else dict.fromkeys(map(str, _listed(wanted)))
            ).items():
                was, now = earlier.pop(key, ABSENT), later.pop(key, ABSENT)
                if isinstance(value, dict | list) and isinstance(now, dict | list):
                    was, now = self.contains(value, was, now, join(path, key))
                    _put(earlier, key, was)
                    _put(later, key, now)
                elif isinstance(wanted, dict):
                    self.note(differences(value, now, join(path, key)))
                elif now is ABSENT:
                    self.note([Difference(path, key, ABSENT)])
            return earlier, later
        if not (isinstance(after, str) and isinstance(wanted, str) and standing_alone(wanted).search(after)):
            self.note(differences(wanted, after, path))
        return ABSENT, ABSENT

    def excludes(self, unwanted: JsonValue, before: Maybe, after: Maybe, path: str) -> _Rest:
        names = _listed(unwanted)

        def named(item: JsonValue) -> bool:
            return any(self._fits(each, item) for each in names)

        def within(value: Maybe) -> bool:
            in_text = isinstance(value, str) and any(isinstance(each, str) and each in value for each in names)
            return value is not ABSENT and (in_text or named(value))

        if isinstance(after, list):
            self.note([Difference(path, ABSENT, item) for item in after if named(item)])
            if after and all(isinstance(item, dict) for item in after):  # a bare value fits no row, so would pass
                bare = (each for each in names if not isinstance(each, dict))
                self.lines += [f"~ {path}: it holds rows; exclude {show(each)} as {{FIELD: VALUE}}" for each in bare]
            kept = [item for item in before if not named(item)] if isinstance(before, list) else before
            return kept, [item for item in after if not named(item)]
        if isinstance(after, dict):
            earlier, later = dict(before) if isinstance(before, dict) else {}, dict(after)
            for each in names:
                if isinstance(each, dict):
                    for key, value in each.items():
                        rest = self.excludes(value, earlier.get(key, ABSENT), later.get(key, ABSENT), join(path, key))
                        _put(earlier, key, rest[0])
                        _put(later, key, rest[1])
                else:
                    earlier.pop(key := str(each), None)
                    if key in later:
                        self.note([Difference(join(path, key), ABSENT, later.pop(key))])
            return earlier, later
        if after is ABSENT and isinstance(before, list | dict):  # it may go with its last entry
            return self.excludes(unwanted, before, type(before)(), path)[0] or ABSENT, ABSENT
        if within(after):
            self.note([Difference(path, ABSENT, after)])
        return (ABSENT, ABSENT) if within(before) or within(after) else (before, after)

    def changed_by(self, delta: Decimal | dict[str, Decimal], before: Maybe, after: Maybe, path: str) -> _Rest:
        if isinstance(delta, dict):
            if not isinstance(before, dict) or not isinstance(after, dict):
                self.lines.append(f"~ {path}: expected keys and values, found {show(after)}")
                return ABSENT, ABSENT
            earlier, later = dict(before), dict(after)
            for key, amount in delta.items():
                rest = self.changed_by(amount, earlier.get(key, 0), later.get(key, 0), join(path, key))
                _put(earlier, key, rest[0])
                _put(later, key, rest[1])
            return earlier, later
        if isinstance(before, list | dict) and isinstance(after, list | dict):
            grown = len(after) - len(before)
            if grown != delta:
                self.lines.append(f"~ {path}: expected {delta:+} entries, found {grown:+}")
            if grown < 0:
                return self._stayed(after, before)[::-1]
            return self._stayed(before, after) if grown else (before, after)
        was, now = as_number(before), as_number(after)
        if was is None or now is None or now - was != delta:
            self.lines.append(f"~ {path}: expected a change of {delta:+}, found {show(before)} then {show(after)}")
        return ABSENT, ABSENT

    def _stayed(self, fewer: JsonValue, more: JsonValue) -> _Rest:
        """Both values without the entries that only `more` has."""
        if isinstance(fewer, list) and isinstance(more, list):
            return (pair_in_order(fewer, more, self._same) if self.ordered else unmatched(fewer, more))[0], []
        if isinstance(fewer, dict) and isinstance(more, dict):
            return fewer, {key: item for key, item in more.items() if key in fewer}
        return fewer or ABSENT, ABSENT
