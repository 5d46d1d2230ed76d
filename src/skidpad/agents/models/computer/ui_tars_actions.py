"""UI-TARS's actions, which look like Python calls. They are scanned as text, and never evaluated."""

import math
import re
from typing import Literal, NamedTuple

from skidpad.agents.models.computer.arguments import Arguments, or_malformed, quoted, unknown
from skidpad.agents.models.computer.hands import DIRECTIONS, NOTCH, Hands, typing, waiting
from skidpad.core.actions import AnyAction
from skidpad.llm.images import Size
from skidpad.llm.structured import UnreadableError

Version = Literal["1", "1.5"]

_PATCH = 28
_FEWEST_PIXELS = 78_400
_MOST_PIXELS = 12_845_056
_NOTCHES = 5
_WAIT = 5
_LONGEST_REPLY = 50_000

_OPENING = re.compile(r"\s*(?:Action:\s*)?(\w+)\(\s*")
# The model does not always escape a quote, so one ends a value only before the next argument or the call's end.
_ARGUMENT = re.compile(
    r"""(\w+)\s*=\s*(['"])((?:\\.|[^\\])*?)\2\s*(?:,\s*(?=\w+\s*=\s*['"])|(?=\)[ \t\r]*(?:\n|$)))""", re.DOTALL
)
_ESCAPES = {"n": "\n", "t": "\t", "'": "'", '"': '"', "\\": "\\"}


class Written(NamedTuple):
    name: str
    arguments: dict[str, str]


def resized(viewport: Size) -> Size:
    """The size at which version 1.5 sees an image, and in whose pixels it answers."""
    width, height = (max(_PATCH, round(side / _PATCH) * _PATCH) for side in viewport)
    if _FEWEST_PIXELS <= width * height <= _MOST_PIXELS:
        return width, height
    limit, rounded = (_MOST_PIXELS, math.floor) if width * height > _MOST_PIXELS else (_FEWEST_PIXELS, math.ceil)
    factor = math.sqrt(limit / (viewport[0] * viewport[1]))
    return rounded(viewport[0] * factor / _PATCH) * _PATCH, rounded(viewport[1] * factor / _PATCH) * _PATCH


def calls(reply: str) -> list[Written]:
    """Raises `UnreadableError` unless all that follows `Action:` is whole calls."""
    start = re.search(r"(?m)^\s{0,8}Action:", reply) or re.search(r"Action:(?=\s*\w+\()", reply)
    if start is None:
        raise UnreadableError("The reply has no line that starts with `Action:`.")
    text = reply[start.end() :][:_LONGEST_REPLY].strip().strip("`").strip()
    found: list[Written] = []
    at = 0
    while at < len(text) or not found:
        if not (opening := _OPENING.match(text, at)):
            raise UnreadableError(f"{quoted(text[at:].strip())} is not a call such as click(...).")
        arguments, at = {}, opening.end()
        while argument := _ARGUMENT.match(text, at):
            arguments[argument[1]] = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), argument[3])
            at = argument.end()
        if not text.startswith(")", at):
            raise UnreadableError(f"The arguments of {quoted(opening[1])} are not written as name='value'.")
        found.append(Written(opening[1], arguments))
        at += 1
    return found


def translate(call: Written, hands: Hands) -> list[AnyAction]:
    return or_malformed(lambda: _actions(call.name, Arguments(call.arguments), hands))


def _actions(name: str, given: Arguments, hands: Hands) -> list[AnyAction]:
    start = next((field for field in ("point", "start_point", "start_box") if field in given), None)
    match name:
        case "click" | "left_single" | "left_double" | "right_single":
            button: Literal["left", "right"] = "right" if name == "right_single" else "left"
            return hands.click(_point(given, start or "point"), button, 2 if name == "left_double" else 1)
        case "drag":
            end = "end_box" if "end_box" in given else "end_point"
            return hands.drag(_point(given, start or "start_point"), _point(given, end))
        case "scroll":
            right, down = given.one_of("direction", DIRECTIONS)
            at = _point(given, start) if start else None
            return hands.scroll(at, right * _NOTCHES * NOTCH, down * _NOTCHES * NOTCH)
        case "hotkey":
            keys = re.sub(r"(?i)\b(page|arrow) (?=up|down|left|right)", r"\1", given.text("key"))
            return hands.chord(keys.split())
        case "type":
            return typing(given.text("content"))
        case "wait":
            return waiting(_WAIT)
    raise unknown(name)


def _point(given: Arguments, field: str) -> tuple[float, float]:
    written = {field: re.findall(r"-?\d+(?:\.\d+)?", given.text(field))}
    if len(written[field]) == 4:
        left, top, right, bottom = Arguments(written).numbers(field, 4)
        return (left + right) / 2, (top + bottom) / 2
    x, y = Arguments(written).numbers(field, 2)
    return x, y
