"""What a stored value means to a task, judged without the task's checks: by its name, the goal and the solution."""

import datetime
import re
from dataclasses import dataclass
from typing import Self

from pydantic import JsonValue

from skidpad.core.actions import Select, Type
from skidpad.core.episode import Episode
from skidpad.core.text import fold, numbers, words
from skidpad.core.values import as_number

_THING = re.compile(
    r"(.* )?(sku|upc|isbn|slug|name|title|label|code|product|item|variant)|(product|item|variant|article|sku) id"
)
_OWNER = re.compile(r"(user|username|owner|customer|author|member|(created|added) by)( id| name| email)?")
_VOLATILE = re.compile(
    r"(.* )?(id|pk|uuid|guid|at|ts|timestamp|etag|token|csrf|nonce|hash|version|revision|rev|seq|position|index"
    r"|created|updated|modified|seen)|(created|updated|modified|added|last|date) (on|date|time|added|login)"
    r"|(order|line|invoice|confirmation) (number|no)|(utm|session) .*"
)
_DERIVED = re.compile(r"(.* )?(price|cost|total|subtotal|tax|currency|status|image|thumbnail|url|href)( cents)?")
_RANDOM = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=.*[a-f])[0-9a-f]{16,}", re.IGNORECASE)
_QUANTITY = re.compile(r"(.* )?(qty|quantity|count|amount)")
_SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_DAY = 86_400


def _spaced(name: str) -> str:
    return " ".join(words(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)))


def names_a_thing(field: str) -> bool:
    """Such fields say which thing a row is about, and so change together."""
    return _THING.fullmatch(_spaced(field)) is not None


@dataclass(frozen=True)
class Meaning:
    goal: str
    entered: tuple[str, ...]
    """What the solution types and selects."""
    username: str | None
    started: float
    locale: str

    @classmethod
    def of(cls, episode: Episode) -> Self:
        task = episode.spec.task
        typed = [line.text for line in task.solution if isinstance(line, Type)]
        chosen = [line.option for line in task.solution if isinstance(line, Select)]
        return cls(task.goal, tuple(map(fold, typed + chosen)), episode.username, episode.started, task.locale)

    def was_entered(self, value: JsonValue) -> bool:
        if (number := as_number(value)) is not None:
            return any(numbers(text, self.locale) == [number] for text in self.entered)
        return isinstance(value, str) and bool(value) and fold(value) in self.entered

    def in_goal(self, value: JsonValue) -> bool:
        """Whether the goal has all its words, in any order: `mug-blue` is in "two blue mugs"."""
        said = set(words(self.goal))
        if (number := as_number(value)) is not None:
            return number in (*numbers(self.goal), *(n for n, word in enumerate(_SMALL) if word in said))
        parts = _spaced(value).split() if isinstance(value, str) else []
        return bool(parts) and all(not said.isdisjoint((part, f"{part}s", f"{part}es")) for part in parts)

    def asks_for(self, field: str, value: JsonValue) -> bool:
        """Small numbers are everywhere, so one in the goal counts only as a quantity, or if it was entered too."""
        if not self.in_goal(value):
            return False
        return as_number(value) is None or self.was_entered(value) or bool(_QUANTITY.fullmatch(_spaced(field)))

    def is_owner(self, field: str, value: JsonValue) -> bool:
        ours = self.username is not None and value == self.username
        return not self.was_entered(value) and (ours or _OWNER.fullmatch(_spaced(field)) is not None)

    def is_volatile(self, field: str, value: JsonValue) -> bool:
        """An id, a token or the time of writing, which a right outcome is free to vary."""
        if names_a_thing(field) or self.is_owner(field, value) or (isinstance(value, str) and self.was_entered(value)):
            return False
        if _VOLATILE.fullmatch(_spaced(field)) or (isinstance(value, str) and _RANDOM.fullmatch(value)):
            return True
        return self.started > 0 and any(abs(moment - self.started) < 2 * _DAY for moment in _moments(value))

    def is_derived(self, field: str, value: JsonValue) -> bool:
        """The site works it out, so no agent can get it wrong by itself."""
        chosen = self.was_entered(value) or self.in_goal(value)
        return not chosen and _DERIVED.fullmatch(_spaced(field)) is not None


def _moments(value: JsonValue) -> tuple[float, ...]:
    """The Unix times that a value may stand for."""
    if (number := as_number(value)) is not None:
        return float(number), float(number) / 1000
    try:
        return (datetime.datetime.fromisoformat(str(value)).timestamp(),) if ":" in str(value) else ()
    except (ValueError, OverflowError, OSError):
        return ()
