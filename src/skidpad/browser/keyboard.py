"""Key names and text, as the key events of a US keyboard."""

from collections.abc import Iterator
from typing import NamedTuple

from skidpad.browser.cdp import Params
from skidpad.core.errors import ActionError, suggest

MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


class _Key(NamedTuple):
    key: str
    code: str
    number: int
    text: str = ""


_NUMBERS = {
    "Backspace": 8, "Tab": 9, "Enter": 13, "Shift": 16, "Control": 17, "Alt": 18, "CapsLock": 20, "Escape": 27,
    "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39,
    "ArrowDown": 40, "Insert": 45, "Delete": 46, "Meta": 91, **{f"F{n}": 111 + n for n in range(1, 13)},
}  # fmt: skip
_ALIASES = {
    "ctrl": "Control", "controlormeta": "Control", "cmd": "Meta", "command": "Meta", "super": "Meta", "win": "Meta",
    "option": "Alt", "esc": "Escape", "return": "Enter", "del": "Delete", "space": " ", "left": "ArrowLeft",
    "up": "ArrowUp", "right": "ArrowRight", "down": "ArrowDown",
}  # fmt: skip
_NAMES = {name.lower(): name for name in _NUMBERS} | _ALIASES
# Each physical key that is no letter: what it gives without and with Shift, its code, and its number.
_SYMBOLS = (
    *((str(digit) + ")!@#$%^&*("[digit], f"Digit{digit}", 48 + digit) for digit in range(10)),
    ("  ", "Space", 32), (";:", "Semicolon", 186), ("=+", "Equal", 187), (",<", "Comma", 188), ("-_", "Minus", 189),
    (".>", "Period", 190), ("/?", "Slash", 191), ("`~", "Backquote", 192), ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220), ("]}", "BracketRight", 221), ("'\"", "Quote", 222),
)  # fmt: skip
# Shortcuts that macOS handles outside the page, and that so must be named.
_COMMANDS = {"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}


def chord(keys: str) -> list[Params]:
    """The events for a chord such as `Control+a`. Names are read in any case."""
    names = [keys] if len(keys) == 1 else [name.strip() or "+" for name in keys.replace("++", "+").split("+")]
    pressed = [_lookup(name) for name in names]
    held = 0
    events = []
    for key in pressed:
        held |= MODIFIER_BITS.get(key.key, 0)
        events.append(_down(key, held))
    for key in reversed(pressed):
        held &= ~MODIFIER_BITS.get(key.key, 0)
        events.append(_event("keyUp", key, held))
    return events


def typing(text: str) -> Iterator[Params]:
    for character in text.replace("\r\n", "\n"):
        key = _lookup({"\n": "Enter", "\t": "Tab"}.get(character, character))
        yield _down(key, 0)
        yield _event("keyUp", key, 0)


def _lookup(name: str) -> _Key:
    if len(name) > 1:
        known = _NAMES.get(name.lower().replace("_", "").replace(" ", ""))
        if known is None:
            raise ActionError(f"There is no key {name!r}. {suggest(name, _NAMES)}")
        name = known
    if name in _NUMBERS:
        code = f"{name}Left" if name in MODIFIER_BITS else name
        return _Key(name, code, _NUMBERS[name], "\r" if name == "Enter" else "")
    if name.isascii() and name.isalpha():
        return _Key(name, f"Key{name.upper()}", ord(name.upper()), name)
    code, number = next(((code, number) for pair, code, number in _SYMBOLS if name in pair), ("", 0))
    return _Key(name, code, number, name)


def _down(key: _Key, held: int) -> Params:
    if held & ~MODIFIER_BITS["Shift"]:
        editing = held in (MODIFIER_BITS["Control"], MODIFIER_BITS["Meta"]) and key.key.lower() in _COMMANDS
        return _event("rawKeyDown", key, held) | {"commands": [_COMMANDS[key.key.lower()]] if editing else []}
    if held and len(key.key) == 1:
        shifted = next((pair[1] for pair, _, _ in _SYMBOLS if key.key == pair[0]), key.key.upper())
        key = key._replace(key=shifted, text=shifted)
    return _event("keyDown" if key.text else "rawKeyDown", key, held) | {"text": key.text}


def _event(kind: str, key: _Key, held: int) -> Params:
    return {"type": kind, "key": key.key, "code": key.code, "windowsVirtualKeyCode": key.number, "modifiers": held}
