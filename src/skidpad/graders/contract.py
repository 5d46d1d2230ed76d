"""Holding one probe's value to its check."""

from decimal import Decimal

from pydantic import JsonValue

from skidpad.core.checks import StateCheck
from skidpad.core.values import ABSENT, Difference, Maybe, as_number, differences, join, pair_off, show, without


def breaches(name: str, check: StateCheck, before: JsonValue, after: JsonValue) -> list[str]:
    """A line of diff for each way in which the check does not hold."""
    before, after = without(before, check.ignore), without(after, check.ignore)
    ledger = _Ledger()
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

    # Each part of the check takes what it speaks of out of both values. What is left must be the same.
    rest: tuple[Maybe, Maybe] = (before, after)
    if check.excludes is not None:
        rest = ledger.excludes(check.excludes, *rest, name)
    if check.contains is not None:
        rest = ledger.contains(check.contains, *rest, name)
    if check.changed_by is not None:
        rest = ledger.changed_by(check.changed_by, *rest, name)
    only_counts = check.count and check.excludes is None and check.contains is None and check.changed_by is None
    if not check.others_may_change and not only_counts:
        ledger.note(differences(*rest, name, ordered=check.ordered))
    return ledger.lines


def _fits(wanted: JsonValue, item: JsonValue) -> bool:
    """An object in a list may be named by some of its fields."""
    if isinstance(wanted, dict) and isinstance(item, dict):
        return all(key in item and _fits(value, item[key]) for key, value in wanted.items())
    return not differences(wanted, item)


def _listed(value: JsonValue) -> list[JsonValue]:
    return value if isinstance(value, list) else [value]


def _put(mapping: dict[str, JsonValue], key: str, value: Maybe) -> None:
    if value is ABSENT:
        mapping.pop(key, None)
    else:
        mapping[key] = value


class _Ledger:
    """Each method notes its breaches, and returns what is left of `before` and `after`."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def note(self, found: list[Difference]) -> None:
        self.lines += map(str, found)

    def contains(self, wanted: JsonValue, before: Maybe, after: Maybe, path: str) -> tuple[Maybe, Maybe]:
        if isinstance(after, list):
            missing, rest = pair_off(_listed(wanted), after, _fits)
            self.note([Difference(path, item, ABSENT) for item in missing])
            return pair_off(_listed(wanted), before if isinstance(before, list) else [], _fits)[1], rest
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
        if not (isinstance(after, str) and isinstance(wanted, str) and wanted in after):
            self.note(differences(wanted, after, path))
        return ABSENT, ABSENT

    def excludes(self, unwanted: JsonValue, before: Maybe, after: Maybe, path: str) -> tuple[Maybe, Maybe]:
        def named(item: JsonValue) -> bool:
            return any(_fits(each, item) for each in _listed(unwanted))

        if isinstance(after, list):
            self.note([Difference(path, ABSENT, item) for item in after if named(item)])
            kept = [item for item in before if not named(item)] if isinstance(before, list) else before
            return kept, [item for item in after if not named(item)]
        if isinstance(after, dict):
            earlier, later = dict(before) if isinstance(before, dict) else {}, dict(after)
            for key in map(str, unwanted if isinstance(unwanted, dict) else _listed(unwanted)):
                was, now = earlier.pop(key, ABSENT), later.pop(key, ABSENT)
                if now is ABSENT:
                    continue
                if isinstance(unwanted, dict):
                    was, now = self.excludes(unwanted[key], was, now, join(path, key))
                    _put(earlier, key, was)
                    _put(later, key, now)
                else:
                    self.note([Difference(join(path, key), ABSENT, now)])
            return earlier, later
        within = isinstance(after, str) and any(isinstance(each, str) and each in after for each in _listed(unwanted))
        if after is not ABSENT and (within or named(after)):
            self.note([Difference(path, ABSENT, after)])
        return ABSENT, ABSENT

    def changed_by(
        self, delta: Decimal | dict[str, Decimal], before: Maybe, after: Maybe, path: str
    ) -> tuple[Maybe, Maybe]:
        if isinstance(delta, dict):
            if not isinstance(before, dict) or not isinstance(after, dict):
                self.lines.append(f"~ {path}: expected keys and values, found {show(after)}")
                return ABSENT, ABSENT
            earlier, later = dict(before), dict(after)
            for key, amount in delta.items():
                self.changed_by(amount, earlier.pop(key, 0), later.pop(key, 0), join(path, key))
            return earlier, later
        if isinstance(before, list | dict) and isinstance(after, list | dict):
            # So many entries come, or go, and the others stay.
            if len(after) - len(before) != delta:
                self.lines.append(f"~ {path}: expected {delta:+} entries, found {len(after) - len(before):+}")
            found = differences(before, after, path)
            self.note(
                [each for each in found if (each.expected if delta > 0 else each.found) is not ABSENT or not delta]
            )
            return ABSENT, ABSENT
        was, now = as_number(before), as_number(after)
        if was is None or now is None or now - was != delta:
            self.lines.append(f"~ {path}: expected a change of {delta:+}, found {show(before)} then {show(after)}")
        return ABSENT, ABSENT
