"""A mouse and a keyboard with state, which turn a model's small moves into our whole actions."""

import math
import re
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Literal

from skidpad.agents.models.screen import Scale
from skidpad.core import actions
from skidpad.core.actions import AnyAction, Target
from skidpad.core.observation import Point
from skidpad.llm.structured import UnreadableError

Button = Literal["left", "middle", "right"]
Modifier = Literal["Alt", "Control", "Meta", "Shift"]
At = tuple[float, float] | None
"""In the model's coordinates. None is where the cursor is."""

NOTCH = 100
"""Pixels for one notch of the wheel."""
DIRECTIONS = MappingProxyType({"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)})

_SLIP = 3  # pixels that a click may move between press and release
_MODIFIERS: Mapping[str, Modifier] = {
    "alt": "Alt", "option": "Alt", "control": "Control", "ctrl": "Control", "controlormeta": "Control",
    "meta": "Meta", "cmd": "Meta", "command": "Meta", "super": "Meta", "win": "Meta", "shift": "Shift",
}  # fmt: skip
# The names of xdotool and others, where the browser's keyboard does not know them.
_KEYS = {
    "prior": "PageUp", "next": "PageDown", "pgup": "PageUp", "pgdn": "PageDown", "kpenter": "Enter", "plus": "+",
    "minus": "-", "equal": "=", "equals": "=", "comma": ",", "period": ".", "slash": "/", "backslash": "\\",
    "semicolon": ";", "apostrophe": "'", "grave": "`", "bracketleft": "[", "bracketright": "]", "spacebar": "Space",
}  # fmt: skip
# These belong to the browser's window, which key events sent to a page never reach.
_SHORTCUTS = {
    "f5": "reload", "control+r": "reload", "meta+r": "reload", "alt+left": "back", "alt+arrowleft": "back",
    "alt+right": "forward", "alt+arrowright": "forward",
}  # fmt: skip


class Hands:
    def __init__(self, scale: Scale) -> None:
        self.scale = scale
        self.cursor = Point(scale.viewport[0] / 2, scale.viewport[1] / 2)
        self._pressed_at: Point | None = None
        self._held: list[Modifier] = []

    def target(self, at: At) -> Target:
        """Move the cursor, and aim there."""
        if at is not None:
            self.cursor = self.scale.point(*at)
        return Target(x=self.cursor.x, y=self.cursor.y)

    def click(self, at: At, button: Button = "left", count: int = 1, keys: Iterable[str] = ()) -> list[AnyAction]:
        held = tuple(dict.fromkeys([*self._held, *modifiers(keys)]))
        return [actions.Click(target=self.target(at), button=button, count=count, modifiers=held)]

    def move(self, at: At) -> list[AnyAction]:
        target = self.target(at)
        return [] if self._pressed_at else [actions.Hover(target=target)]

    def press(self, at: At = None) -> list[AnyAction]:
        """Nothing happens until the release shows whether this is a click or a drag."""
        self.target(at)
        self._pressed_at = self.cursor
        return []

    def release(self, at: At = None) -> list[AnyAction]:
        start, self._pressed_at = self._pressed_at, None
        if start is None:
            raise UnreadableError("The mouse button is not down.")
        end = self.target(at)
        if math.dist(start, self.cursor) <= _SLIP:
            return self.click(None)
        return [actions.Drag(target=Target(x=start.x, y=start.y), to=end)]

    def drag(self, start: At, end: At) -> list[AnyAction]:
        return [actions.Drag(target=self.target(start), to=self.target(end))]

    def scroll(self, at: At, dx: float, dy: float) -> list[AnyAction]:
        """By the page's pixels."""
        return [actions.Scroll(dx=dx, dy=dy, target=self.target(at))]

    def chord(self, keys: Iterable[str]) -> list[AnyAction]:
        names = [_key(key) for key in keys]
        if not names:
            raise UnreadableError("No key is named.")
        if len(names) > 1:  # CTRL and A mean Control+a, and not a capital
            names = [name.lower() if len(name) == 1 else name for name in names]
        chord = "+".join(dict.fromkeys([*self._held, *names]))
        if to := _SHORTCUTS.get(chord.lower()):
            return [actions.Navigate(to=to)]
        return [actions.Key(keys=chord)]

    def key_down(self, key: str) -> list[AnyAction]:
        """A modifier goes with the clicks and keys that follow. Any other key is pressed once."""
        if held := _MODIFIERS.get(_plain(key)):
            self._held.append(held)
            return []
        return self.chord([key])

    def key_up(self, key: str) -> list[AnyAction]:
        self._held = [held for held in self._held if held != _MODIFIERS.get(_plain(key))]
        return []

    def type_at(self, at: At, text: str, *, clear: bool, enter: bool) -> list[AnyAction]:
        if clear:
            return [actions.Type(text=text, target=self.target(at)), *_enter(enter)]
        return [*self.click(at), *typing(text, enter=enter)]


def typing(text: str, *, enter: bool = False) -> list[AnyAction]:
    """Type at the caret. A line break at the end is Enter, as a step of its own, because it may send a form."""
    if text.endswith("\n"):
        text, enter = text[:-1], True
    return [*([actions.Type(text=text)] if text or not enter else []), *_enter(enter)]


def waiting(seconds: float) -> list[AnyAction]:
    return [actions.Wait(seconds=min(seconds, actions.LONGEST_WAIT))]


def going(url: str) -> list[AnyAction]:
    """As an address bar would take it: `example.com/a` is a host, and not a path on this page."""
    url = url.strip()
    bare_host = re.match(r"([\w-]+\.)+[A-Za-z]{2,}(:\d+)?([/?#]|$)", url)
    return [actions.Navigate(to=f"https://{url}" if bare_host else url)]


def split_chord(chord: str) -> list[str]:
    """`ctrl++` is Control and the plus key."""
    return [key.strip() for key in re.findall(r"(?:^|\+)(\+|[^+]+)", chord) if key.strip()]


def modifiers(keys: Iterable[str]) -> tuple[Modifier, ...]:
    try:
        return tuple(_MODIFIERS[_plain(key)] for key in keys)
    except KeyError:
        raise UnreadableError("Only Alt, Control, Meta and Shift can be held during a click.") from None


def _enter(enter: bool) -> list[AnyAction]:
    return [actions.Key(keys="Enter")] if enter else []


def _key(name: str) -> str:
    return "Space" if name == " " else _MODIFIERS.get(_plain(name)) or _KEYS.get(_plain(name), name)


def _plain(name: str) -> str:
    return re.sub(r"_[lr]$|[_ ]", "", name.lower())
