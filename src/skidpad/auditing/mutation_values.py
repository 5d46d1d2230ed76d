"""Wrong values for one probe. Nothing here reads the task's checks, so none can be its own oracle."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from pydantic import JsonValue

from skidpad.auditing.mutation_edits import OTHER, Change, Place, another, at, entries, leaves, moved, put
from skidpad.auditing.mutation_meaning import Meaning, names_a_thing
from skidpad.auditing.suite_findings import Kind
from skidpad.core.values import ABSENT, Maybe, as_number

_STRANGER = "someone-else"
_MOST_FIELDS = 40
_MOST_COLLECTIONS = 8


class Mutant(NamedTuple):
    kind: Kind
    what: str
    value: JsonValue
    asked: bool = False
    """The goal names what was altered."""
    doubt: str | None = None
    """Why the site might never allow this, or the task not mind it."""


@dataclass(frozen=True)
class Mutator:
    probe: str
    after: JsonValue
    meaning: Meaning

    def is_volatile(self, change: Change) -> bool:
        found = list(leaves(change.was if change.now is ABSENT else change.now, change.place))
        return bool(found) and all(self.meaning.is_volatile(self._field(place), value) for place, value in found)

    def is_asked_for(self, change: Change) -> bool:
        """Whether the goal names the entry, or some text in it."""
        value = change.was if change.now is ABSENT else change.now
        texts = [*change.place[-1:], *(leaf for _, leaf in leaves(value))]
        return any(isinstance(text, str) and as_number(text) is None and self.meaning.in_goal(text) for text in texts)

    def undone(self, change: Change) -> JsonValue:
        return put(self.after, change.place, change.was)

    def of(self, change: Change) -> Iterator[Mutant]:
        """The change left out, made to the wrong thing, made wrongly, made twice, and made for someone else."""
        yield Mutant("missing", "a change left out", self.undone(change))
        yield from self._elsewhere(change)
        yield from self._altered(change)
        if change.was is ABSENT and change.now is not ABSENT and isinstance(change.place[-1], int):
            items = [item for _, item in entries(at(self.after, change.place[:-1]))]
            a_set = not isinstance(change.now, dict | list) and len(set(map(repr, items))) == len(items)
            doubt = "an item may be there twice, if the site allows that" if a_set else None
            twice = put(self.after, (*change.place[:-1], len(items)), change.now)
            yield Mutant("doubled", "an entry added twice", twice, doubt=doubt)
        if self.meaning.username in change.place and change.now is not ABSENT:
            theirs = tuple(_STRANGER if step == self.meaning.username else step for step in change.place)
            yield Mutant("another_user", "another user's change", put(self.undone(change), theirs, change.now))

    def around(self, made: list[Change]) -> Iterator[Mutant]:
        """Side effects: changes to what the solution left alone."""
        if not isinstance(self.after, dict | list):
            if not made:
                yield Mutant("side_effect", "a value that was to stay, changed", another(self.after))
            return
        touched = {change.place[:depth] for change in made if change.now is not ABSENT for depth in range(9)}
        for place, held in islice(_collections(self.after), _MOST_COLLECTIONS):
            found = entries(held)
            new: str | int = len(found) if isinstance(held, list) else OTHER
            extra = (another(found[0][1]) if isinstance(held, list) else found[0][1]) if found else None
            extra = extra if found else OTHER if isinstance(held, list) else 1
            yield Mutant("extra", "an extra entry", put(self.after, (*place, new), extra))
            alone = [((*place, step), item) for step, item in found if (*place, step) not in touched]
            for where, item in alone[:2] + alone[2:][-1:]:
                yield Mutant("lost", "an entry that was to stay, lost", put(self.after, where, ABSENT))
                for inner, leaf in islice(leaves(item, where), _MOST_FIELDS):
                    if not self.meaning.is_volatile(self._field(inner), leaf):
                        changed = put(self.after, inner, another(leaf))
                        yield Mutant("side_effect", "a value that was to stay, changed", changed)

    def _field(self, place: Place) -> str:
        return next((step for step in reversed(place) if isinstance(step, str)), self.probe)

    def _elsewhere(self, change: Change) -> Iterator[Mutant]:
        if not change.place:
            return
        parent, step = change.place[:-1], change.place[-1]
        if change.was is ABSENT:
            serial = isinstance(step, str) and step.isdecimal() and isinstance(change.now, dict)
            if isinstance(step, str) and not serial and not self.meaning.is_volatile("", step):
                yield Mutant("wrong_item", "the wrong item", put(self.undone(change), (*parent, OTHER), change.now))
        elif neighbour := next((pair for pair in entries(at(self.after, parent)) if pair[0] != step), None):
            instead = put(self.undone(change), (*parent, neighbour[0]), change.now)
            yield Mutant("wrong_item", f"the wrong item {'removed' if change.now is ABSENT else 'changed'}", instead)

    def _altered(self, change: Change) -> Iterator[Mutant]:
        meaning, naming = self.meaning, []
        for place, value in islice(leaves(change.now, change.place), _MOST_FIELDS):
            field, in_a_row = self._field(place), place != change.place
            if meaning.is_volatile(field, value):
                continue
            if meaning.is_owner(field, value):
                theirs = another(value) if as_number(value) is not None else _STRANGER
                yield Mutant("another_user", "another user's change", put(self.after, place, theirs))
            elif in_a_row and names_a_thing(field) and not meaning.was_entered(value):
                naming.append((place, value))
            else:
                derived = meaning.is_derived(field, value) and (in_a_row or len(place) > 1)
                doubt = f"`{field}` is not checked, and is taken to be the site's own work" if derived else None
                asked = meaning.asks_for(field, value)
                for kind, what, wrong in _near(value, ABSENT if in_a_row else change.was, place):
                    yield Mutant(kind, what, put(self.after, place, wrong), asked, doubt)
        if naming:
            swapped = self.after
            for place, value in naming:
                swapped = put(swapped, place, another(value))
            yield Mutant("wrong_item", "the wrong item", swapped, any(meaning.in_goal(value) for _, value in naming))


def _near(value: JsonValue, was: Maybe, place: Place) -> Iterator[tuple[Kind, str, JsonValue]]:
    if place and isinstance(place[-1], int):
        yield "wrong_item", "the wrong item", another(value)
    elif (number := as_number(value)) is None:
        yield "wrong_value", "a wrong value", another(value)
    else:
        yield "off_by_one", "one too many", moved(value, 1)
        yield "off_by_one", "one too few", moved(value, -1)
        yield "doubled", "the change made twice", moved(value, number - (as_number(was) or 0))


def _collections(value: JsonValue, place: Place = ()) -> Iterator[tuple[Place, JsonValue]]:
    """The value, and the lists and maps under its keys. A list's rows are entries, and not collections."""
    if isinstance(value, dict | list):
        yield place, value
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _collections(item, (*place, key))
