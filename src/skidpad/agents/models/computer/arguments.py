"""Reading the arguments of an action that a model wrote, which may be anything."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import ValidationError

from skidpad.core.actions import AnyAction, Malformed
from skidpad.core.text import shorten
from skidpad.llm.structured import UnreadableError, in_words

T = TypeVar("T")

_LARGEST = 1e7


@dataclass(frozen=True)
class Arguments:
    """Each method raises `UnreadableError` if the argument is of the wrong kind, or missing with no default."""

    given: Mapping[str, Any]

    @classmethod
    def of(cls, given: Any) -> "Arguments":
        if not isinstance(given, dict):
            raise UnreadableError(f"An object is expected, not {quoted(given)}.")
        return cls(given)

    def __contains__(self, name: str) -> bool:
        return self.given.get(name) is not None

    def number(self, name: str, default: float | None = None) -> float:
        return _number(name, self._get(name, default))

    def numbers(self, name: str, count: int) -> list[float]:
        values = self.items(name)
        if len(values) != count:
            raise UnreadableError(f"`{name}` must hold {count} numbers.")
        return [_number(name, value) for value in values]

    def text(self, name: str, default: str | None = None) -> str:
        value = self._get(name, default)
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise UnreadableError(f"`{name}` must be text, not {quoted(value)}.")
        return str(value)

    def texts(self, name: str) -> list[str]:
        """A list of strings, which may be missing."""
        return [Arguments({name: value}).text(name) for value in self.items(name)] if name in self else []

    def flag(self, name: str, default: bool) -> bool:
        value = self._get(name, default)
        if str(value).lower() not in ("true", "false"):
            raise UnreadableError(f"`{name}` must be true or false, not {quoted(value)}.")
        return str(value).lower() == "true"

    def items(self, name: str) -> list[Any]:
        if not isinstance(value := self._get(name, None), list):
            raise UnreadableError(f"`{name}` must be a list, not {quoted(value)}.")
        return value

    def nested(self, name: str) -> "Arguments":
        return Arguments.of(self._get(name, None))

    def one_of(self, name: str, meanings: Mapping[str, T], default: str | None = None) -> T:
        if (value := self.text(name, default).lower()) not in meanings:
            raise UnreadableError(f"`{name}` is {quoted(value)}, and must be one of: {', '.join(meanings)}.")
        return meanings[value]

    def _get(self, name: str, default: Any) -> Any:
        if name not in self and default is None:
            raise UnreadableError(f"`{name}` is missing.")
        return self.given[name] if name in self else default


def or_malformed(translate: Callable[[], list[AnyAction]]) -> list[AnyAction]:
    """The actions, or the wasted step that says why there are none."""
    try:
        return translate()
    except UnreadableError as error:
        return [Malformed(reason=str(error))]
    except ValidationError as error:
        return [Malformed(reason=in_words(error))]


def unknown(name: str) -> UnreadableError:
    return UnreadableError(f"There is no action {quoted(name)}.")


def quoted(value: Any) -> str:
    return shorten(repr(value), 80)


def _number(name: str, value: Any) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not abs(number) <= _LARGEST:
        raise UnreadableError(f"`{name}` must be a number, not {quoted(value)}.")
    return number
