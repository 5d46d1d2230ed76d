"""The actions of Anthropic's computer tool, in all its versions, and of its browser toolset."""

from collections.abc import Mapping

from skidpad.agents.models.computer.arguments import Arguments, quoted, unknown
from skidpad.agents.models.computer.hands import (
    DIRECTIONS,
    NOTCH,
    At,
    Button,
    Hands,
    going,
    modifiers,
    split_chord,
    typing,
    waiting,
)
from skidpad.core import actions
from skidpad.core.actions import AnyAction, Target
from skidpad.core.observation import Element, Observation
from skidpad.llm.structured import UnreadableError

_MOST_PRESSES = 100
_CLICKS: Mapping[str, tuple[Button, int]] = {
    "left_click": ("left", 1),
    "right_click": ("right", 1),
    "middle_click": ("middle", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
}


def computer_actions(name: str, given: Arguments, hands: Hands) -> list[AnyAction]:
    def at(field: str = "coordinate") -> At:
        if field not in given:
            return None
        x, y = given.numbers(field, 2)
        return x, y

    if name in _CLICKS:
        return hands.click(at(), *_CLICKS[name], keys=split_chord(given.text("text", "")))
    if name in ("mouse_move", "left_click_drag"):
        given.numbers("coordinate", 2)  # these cannot mean "where the cursor is"
    if name == "left_click_drag":  # the first version has no start, and drags from the cursor
        return hands.drag(at("start_coordinate"), at())
    return _shared(name, given, hands, at())


def browser_actions(name: str, given: Arguments, hands: Hands, page: Observation) -> list[AnyAction]:
    """The action alone: going to the tab that it names is the caller's job."""

    def at(field: str = "target") -> At:
        return given.nested(field).number("x"), given.nested(field).number("y")

    by_ref = "target" in given and "ref" in given.nested("target")
    match name:
        case _ if name in _CLICKS:
            (button, count), keys = _CLICKS[name], split_chord(given.text("modifiers", ""))
            if not by_ref:
                return hands.click(at(), button, count, keys)
            return [actions.Click(target=_ref(given), button=button, count=count, modifiers=modifiers(keys))]
        case "hover":
            return [actions.Hover(target=_ref(given))] if by_ref else hands.move(at())
        case "scroll_to":  # aiming at an element brings it into view
            return [actions.Hover(target=_ref(given))]
        case "left_click_drag":
            return hands.drag(at("from"), at())
        case "mouse_move" | "left_mouse_down" | "left_mouse_up" | "scroll":
            return _shared(name, given, hands, at())
        case "form_input":
            return _fill(element_of(given.nested("target"), page), given)
        case "file_upload":
            return [actions.Upload(files=(*given.texts("paths"), *given.texts("document_ids")), target=_ref(given))]
        case "navigate":
            return going(given.text("url"))
        case "new_tab":
            return [actions.Tab(do="new")]
        case "switch_tab" | "close_tab":
            return [actions.Tab(do="switch" if name == "switch_tab" else "close", index=int(given.number("tab_id")))]
    return _shared(name, given, hands, None)


def element_of(given: Arguments, page: Observation) -> Element:
    ref = given.text("ref").strip("[]").removeprefix("ref_")
    for element in page.elements:
        if str(element.ref) == ref:
            return element
    raise UnreadableError(f"The page has no element {quoted(given.text('ref'))}. Read it again.")


def _shared(name: str, given: Arguments, hands: Hands, at: At) -> list[AnyAction]:
    match name:
        case "mouse_move":
            return hands.move(at)
        case "left_mouse_down":
            return hands.press(at)
        case "left_mouse_up":
            return hands.release(at)
        case "scroll":
            (right, down), pixels = (
                given.one_of("scroll_direction", DIRECTIONS),
                given.number("scroll_amount", 3) * NOTCH,
            )
            return hands.scroll(at, right * pixels, down * pixels)
        case "type":
            return typing(given.text("text"))
        case "key" | "hold_key":
            chords, times = given.text("text").replace(" + ", "+").split(), int(given.number("repeat", 1))
            if not 0 < len(chords) * times <= _MOST_PRESSES:
                raise UnreadableError(f"Press from 1 to {_MOST_PRESSES} keys at a time.")
            return [action for chord in chords * times for action in hands.chord(split_chord(chord))]
        case "wait":
            return waiting(given.number("duration", 1))
    raise unknown(name)


def _ref(given: Arguments) -> Target:
    ref = given.nested("target").text("ref").strip("[]").removeprefix("ref_")
    return Target(ref=int(Arguments({"ref": ref}).number("ref")))


def _fill(field: Element, given: Arguments) -> list[AnyAction]:
    target = Target(ref=field.ref)
    if field.role in ("checkbox", "radio", "switch"):
        return [] if given.flag("value", True) == ("checked" in field.states) else [actions.Click(target=target)]
    if field.options:
        return [actions.Select(option=given.text("value"), target=target)]
    return [actions.Type(text=given.text("value"), target=target)]
