"""What a DevTools input command amounts to. A step is made of one or more of these."""

from dataclasses import dataclass
from typing import Literal

from skidpad.browser.cdp import Params
from skidpad.browser.keyboard import MODIFIER_BITS
from skidpad.core.actions import Click, Dialog, Key, Navigate, Scroll, Target
from skidpad.core.observation import Point

_NAMED_BY_NUMBER = {8: "Backspace", 9: "Tab", 13: "Enter", 27: "Escape"}


@dataclass(frozen=True)
class Release:
    point: Point | None


@dataclass(frozen=True)
class Text:
    """Characters for the focused field. A key that goes down with none gives them in a later command."""

    text: str
    pasted: bool = False


Gesture = Click | Key | Scroll | Navigate | Dialog | Release | Text | Literal["aside", "other"]
"""`aside` belongs to no step and ends none, as when the mouse moves. `other` is the agent looking, or scripting."""


def gesture_of(method: str, params: Params) -> Gesture:
    match method:
        case "Input.dispatchMouseEvent":
            return _mouse(params)
        case "Input.dispatchTouchEvent" if params["type"] == "touchStart":
            return Click(target=_at(params["touchPoints"][0]))
        case "Input.dispatchTouchEvent" if params["type"] == "touchEnd":
            return Release(None)
        case "Input.synthesizeScrollGesture":
            return Scroll(dx=-params.get("xDistance", 0), dy=-params.get("yDistance", 0), target=_at(params))
        case "Input.dispatchKeyEvent":
            return _key(params)
        case "Input.insertText":
            return Text(params["text"], pasted=len(params["text"]) != 1)
        case "Page.navigate":
            return Navigate(to=params["url"])
        case "Target.createTarget" if params.get("url", "") not in ("", "about:blank"):
            return Navigate(to=params["url"])
        case "Page.reload":
            return Navigate(to="reload")
        case "Page.navigateToHistoryEntry":
            return Navigate(to="back")  # or forward, which only the tab's history can tell
        case "Page.handleJavaScriptDialog":
            return Dialog(accept=params["accept"], text=params.get("promptText", ""))
    return "aside" if method.startswith("Input.") else "other"


def _at(params: Params) -> Target:
    return Target(x=round(params["x"], 1), y=round(params["y"], 1))


def _held(params: Params) -> list[str]:
    return [name for name, bit in MODIFIER_BITS.items() if params.get("modifiers", 0) & bit]


def _mouse(params: Params) -> Gesture:
    match params["type"]:
        case "mousePressed" if params.get("button") in ("left", "middle", "right"):
            count = min(3, max(1, params.get("clickCount", 1)))
            fields = {"target": _at(params), "button": params["button"], "count": count, "modifiers": _held(params)}
            return Click.model_validate(fields)
        case "mouseReleased":
            return Release(_at(params).point)
        case "mouseWheel":
            return Scroll(dx=params.get("deltaX", 0), dy=params.get("deltaY", 0), target=_at(params))
    return "aside"


def _key(params: Params) -> Gesture:
    text = params.get("text") or ""
    key = params.get("key") or _NAMED_BY_NUMBER.get(params.get("windowsVirtualKeyCode", 0)) or text
    chord = [name for name in _held(params) if name != "Shift"]
    if params["type"] == "keyUp" or not key or key in MODIFIER_BITS:
        return "aside"
    if params["type"] == "char":
        return Text(text) if text.isprintable() and not chord else "aside"
    if len(key) == 1 and key.isprintable() and not chord:
        return Text(text if params["type"] == "keyDown" else "")
    return Key(keys="+".join([*_held(params), "Enter" if key in "\r\n" else key]))
