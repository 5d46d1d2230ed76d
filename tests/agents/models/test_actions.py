"""Each model's actions as ours. The viewport is 1280x720, and what is expected is worked out by hand."""

import json
import typing

import pytest
from anthropic.types import BrowserMemberName, ComputerMemberName
from hypothesis import given
from hypothesis import strategies as st

from skidpad.agents.models.baseline import decision
from skidpad.agents.models.computer import anthropic, gemini, molmoweb, openai, ui_tars_actions
from skidpad.agents.models.computer.anthropic_actions import browser_actions, computer_actions
from skidpad.agents.models.computer.arguments import Arguments, or_malformed
from skidpad.agents.models.computer.hands import Hands
from skidpad.agents.models.screen import Scale
from skidpad.browser import keyboard
from skidpad.core.actions import (
    AnyAction,
    Click,
    Dialog,
    Drag,
    Hover,
    Key,
    Malformed,
    Navigate,
    Scroll,
    Select,
    Tab,
    Target,
    Type,
    Upload,
    Wait,
)
from skidpad.core.observation import Observation
from skidpad.core.script import Answer, Confirm, Escalate

SIZE = (1280, 720)
HALF, THOUSAND = (640, 360), (1000, 1000)
A, B = (320, 180), (640, 360)
ENTER, REF = Key(keys="Enter"), Target(ref=7)
BAD = Malformed


def hands(span):
    return Hands(Scale(SIZE, span))


def same(found, expected):
    assert [type(each) for each in found] == [BAD] if expected is BAD else found == expected
    for action in found:
        if isinstance(action, Key):
            keyboard.chord(action.keys)  # the browser knows the key


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ({"type": "click", "x": 320, "y": 180, "button": "wheel"}, [Click(target=A, button="middle")]),
        ({"type": "click", "x": 320, "y": 180, "keys": ["CTRL"]}, [Click(target=A, modifiers=["Control"])]),
        ({"type": "click", "x": 0, "y": 0, "button": "back"}, [Navigate(to="back")]),
        ({"type": "click", "x": 0, "y": 0, "button": "forward"}, [Navigate(to="forward")]),
        ({"type": "double_click", "x": 320, "y": 180, "keys": None}, [Click(target=A, count=2)]),
        ({"type": "move", "x": 320, "y": 180}, [Hover(target=A)]),
        (
            {"type": "drag", "path": [{"x": 320, "y": 180}, {"x": 1, "y": 1}, {"x": 640, "y": 360}]},
            [Drag(target=A, to=B)],
        ),
        ({"type": "scroll", "x": 320, "y": 180, "scroll_x": 0, "scroll_y": -90}, [Scroll(dy=-90, target=A)]),
        ({"type": "keypress", "keys": ["CTRL", "A"]}, [Key(keys="Control+a")]),
        ({"type": "keypress", "keys": ["ALT", "LEFT"]}, [Navigate(to="back")]),
        ({"type": "type", "text": "mug\n"}, [Type(text="mug"), ENTER]),
        ({"type": "wait"}, [Wait(seconds=2)]),
        ({"type": "screenshot"}, []),
        ({"type": "click", "x": 1}, BAD),
        ({"type": "drag", "path": []}, BAD),
        (None, BAD),
    ],
)
def test_openai(action, expected):
    same(openai.translate(action, hands(SIZE)), expected)


AT_A, AT_B = {"coordinate": [160, 90]}, {"coordinate": [320, 180]}
COMPUTER = [
    ([("left_click", AT_A | {"text": "ctrl+shift"})], [Click(target=A, modifiers=["Control", "Shift"])]),
    ([("right_click", AT_A)], [Click(target=A, button="right")]),
    ([("middle_click", AT_A)], [Click(target=A, button="middle")]),
    ([("double_click", AT_A)], [Click(target=A, count=2)]),
    ([("mouse_move", AT_A), ("triple_click", {})], [Hover(target=A), Click(target=A, count=3)]),
    ([("left_click_drag", {"start_coordinate": [160, 90]} | AT_B)], [Drag(target=A, to=B)]),
    ([("mouse_move", AT_A), ("left_click_drag", AT_B)], [Hover(target=A), Drag(target=A, to=B)]),
    ([("left_mouse_down", {}), ("mouse_move", AT_A), ("left_mouse_up", {})], [Drag(target=B, to=A)]),
    ([("left_mouse_down", AT_A), ("left_mouse_up", {})], [Click(target=A)]),
    ([("scroll", AT_A | {"scroll_direction": "left", "scroll_amount": 2})], [Scroll(dx=-200, target=A)]),
    ([("type", {"text": "mug"})], [Type(text="mug")]),
    ([("key", {"text": "Page_Down", "repeat": 2})], [Key(keys="Page_Down")] * 2),
    ([("key", {"text": "KP_Enter ctrl+minus ctrl++"})], [ENTER, Key(keys="Control+-"), Key(keys="Control++")]),
    ([("hold_key", {"text": "Shift_L", "duration": 1})], [Key(keys="Shift")]),
    ([("wait", {"duration": 9999})], [Wait(seconds=300)]),
    ([("left_mouse_up", {})], BAD),
    ([("key", {"text": "a", "repeat": 10**6})], BAD),
    ([("left_click", {"coordinate": [1]})], BAD),
]


def claude(name, fields, hands):
    return or_malformed(lambda: computer_actions(name, Arguments(fields), hands))


def claude_browser(name, fields, hands):
    return or_malformed(lambda: browser_actions(name, Arguments(fields), hands, Observation(url="about:blank")))


@pytest.mark.parametrize(("calls", "expected"), COMPUTER)
def test_anthropic_on_an_image_of_half_the_size(calls, expected):
    held = hands(HALF)
    same([action for call in calls for action in claude(*call, held)], expected)


TO_A, TO_B = ({"target": {"type": "coordinate", "x": x, "y": y}} for x, y in (A, B))
TO_REF = {"target": {"type": "ref", "ref": "ref_7"}}
BROWSER = [
    ([("left_click", TO_REF | {"modifiers": "cmd"})], [Click(target=REF, modifiers=["Meta"])]),
    ([("double_click", TO_A)], [Click(target=A, count=2)]),
    ([("hover", TO_A), ("scroll_to", TO_REF)], [Hover(target=A), Hover(target=REF)]),
    ([("left_click_drag", {"from": TO_A["target"]} | TO_B)], [Drag(target=A, to=B)]),
    ([("left_mouse_down", TO_A), ("left_mouse_up", TO_B)], [Drag(target=A, to=B)]),
    ([("scroll", TO_A | {"scroll_direction": "down"})], [Scroll(dy=300, target=A)]),
    ([("file_upload", TO_REF | {"paths": ["a.pdf"]})], [Upload(files=["a.pdf"], target=REF)]),
    ([("navigate", {"url": "shop.test/cart"})], [Navigate(to="https://shop.test/cart")]),
    ([("new_tab", {}), ("switch_tab", {"tab_id": "0"})], [Tab(do="new"), Tab(do="switch", index=0)]),
    ([("close_tab", {"tab_id": "1"})], [Tab(do="close", index=1)]),
    ([("form_input", TO_REF | {"value": "gone"})], BAD),
]


@pytest.mark.parametrize(("calls", "expected"), BROWSER)
def test_anthropics_browser_toolset(calls, expected):
    held = hands(SIZE)
    same([action for call in calls for action in claude_browser(*call, held)], expected)


def test_no_action_in_anthropics_sdk_is_unknown():
    def unknown(names, translate):
        return {name for name in typing.get_args(names) if "no action" in str(translate(name, {}, hands(SIZE)))}

    looking, reading = {"screenshot", "zoom"}, {"read_page", "find", "get_page_text", "list_tabs"}
    withheld = {"javascript_exec", "read_console", "read_network"}
    assert unknown(ComputerMemberName, claude) == looking | {"cursor_position"}
    assert unknown(BrowserMemberName, claude_browser) == looking | reading | withheld


def test_a_call_that_was_cut_short_is_not_carried_out():
    call = {"type": "tool_use", "id": "1", "name": "computer", "input": {"action": "type", "text": "Half of i"}}
    assert anthropic.read({"content": [call], "stop_reason": "max_tokens"}).calls == []


XY = {"x": 250, "y": 250}
GEMINI = [
    ([("click_at", XY), ("click", XY)], [Click(target=A)] * 2),
    ([("click", {"x": 1000, "y": 1000})], [Click(target=(1279, 719))]),
    ([("double_click", XY), ("triple_click", XY)], [Click(target=A, count=2), Click(target=A, count=3)]),
    ([("middle_click", XY), ("right_click", {})], [Click(target=A, button="middle"), Click(target=A, button="right")]),
    ([("hover_at", XY), ("move", XY)], [Hover(target=A)] * 2),
    ([("mouse_down", XY), ("mouse_up", {"x": 500, "y": 500})], [Drag(target=A, to=B)]),
    ([("drag_and_drop", XY | {"destination_x": 500, "destination_y": 500})], [Drag(target=A, to=B)]),
    ([("type_text_at", XY | {"text": "mug"})], [Type(text="mug", target=A)]),
    (
        [("type_text_at", XY | {"text": "mug", "press_enter": True, "clear_before_typing": False})],
        [Click(target=A), Type(text="mug"), ENTER],
    ),
    ([("type", {"text": "mug", "press_enter": True})], [Type(text="mug"), ENTER]),
    ([("scroll_document", {"direction": "down"})], [Scroll(dy=576)]),
    ([("scroll_at", XY | {"direction": "up"})], [Scroll(dy=-576, target=A)]),
    ([("scroll", XY | {"direction": "right", "magnitude": 100})], [Scroll(dx=128, target=A)]),
    ([("key_combination", {"keys": "Control+A"}), ("hotkey", {"keys": ["ctrl", "a"]})], [Key(keys="Control+a")] * 2),
    (
        [("key_down", {"key": "Shift"}), ("click", XY), ("key_up", {"key": "Shift"}), ("press_key", {"key": "Enter"})],
        [Click(target=A, modifiers=["Shift"]), ENTER],
    ),
    ([("navigate", {"url": "/cart"}), ("search", {})], [Navigate(to="/cart"), Navigate(to="home")]),
    ([("go_back", {}), ("go_forward", {})], [Navigate(to="back"), Navigate(to="forward")]),
    ([("wait_5_seconds", {}), ("wait", {"seconds": 2})], [Wait(seconds=5), Wait(seconds=2)]),
    ([("open_web_browser", {}), ("take_screenshot", {})], []),
    ([("click_at", {})], BAD),
]


@pytest.mark.parametrize(("calls", "expected"), GEMINI)
def test_gemini(calls, expected):
    held = hands(THOUSAND)
    same([action for call in calls for action in gemini.translate(*call, held, "home")], expected)


PERCENT = {"x": 25, "y": 25}
MOLMOWEB = [
    ("click", PERCENT | {"button": "right"}, [Click(target=A)]),
    ("mouse_click", {"x": 0, "y": 140}, [Click(target=(1, 718))]),
    ("dblclick", {"x": 33.33, "y": 25}, [Click(target=(426.6, 180), count=2)]),
    ("hover_at", PERCENT, [Hover(target=A)]),
    ("drag_and_drop", {"from_x": 25, "from_y": 25, "to_x": 50, "to_y": 50}, [Drag(target=A, to=B)]),
    ("mouse_drag_and_drop", {"from_x": 25, "from_y": 25, "to_x": 50, "to_y": 50}, [Drag(target=A, to=B)]),
    ("scroll", {"delta_x": 0, "delta_y": 200}, [Scroll(dy=1440)]),
    ("scroll_at", PERCENT | {"delta_x": -10, "delta_y": 0}, [Scroll(dx=-128, target=A)]),
    ("type", {"text": "mug"}, [Type(text="mug")]),
    ("keypress", {"key": "controlormeta+A"}, [Key(keys="Control+a")]),
    ("keyboard_press", {"key": "F5"}, [Navigate(to="reload")]),
    ("gemini_type_text_at", XY | {"text": "mug"}, [Type(text="mug", target=A), ENTER]),
    ("goto", {"url": "http://shop.test/"}, [Navigate(to="http://shop.test/")]),
    ("browser_nav", {"nav_type": "go_back", "index": -1}, [Navigate(to="back")]),
    ("browser_nav", {"nav_type": "new_tab"}, [Tab(do="new")]),
    ("browser_nav", {"nav_type": "tab_focus", "index": 1}, [Tab(do="switch", index=1)]),
    ("noop", {"noop_reason": "loading"}, [Wait(seconds=5)]),
    ("send_msg_to_user", {"msg": "[EXIT]"}, []),
    ("keypress", {"key": "Delete"}, BAD),
    ("fly", {}, BAD),
]


@pytest.mark.parametrize(("name", "fields", "expected"), MOLMOWEB)
def test_molmoweb(name, fields, expected):
    same(molmoweb.translate(molmoweb.read(json.dumps({"name": name, **fields})).action, SIZE), expected)


def test_molmowebs_history_shows_thousandths_as_percent():
    action = {"name": "gemini_type_text_at", "x": 255, "y": 40, "text": "a"}
    assert molmoweb.remembered(action, [ENTER]) == action | {"x": 25.5, "y": 4.0}


def tars(reply):
    held = hands(THOUSAND)
    return or_malformed(
        lambda: [a for call in ui_tars_actions.calls(reply) for a in ui_tars_actions.translate(call, held)]
    )


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("click(point='<point>250 250</point>')", [Click(target=A)]),
        ("left_double(start_box='<|box_start|>(250,250)<|box_end|>')", [Click(target=A, count=2)]),
        ("right_single(start_box='[200, 100, 300, 400]')", [Click(target=A, button="right")]),
        ("drag(start_box='(250,250)', end_box='(500,500)')", [Drag(target=A, to=B)]),
        ("drag(start_point='<point>250 250</point>', end_point='<point>500 500</point>')", [Drag(target=A, to=B)]),
        ("scroll(point='<point>250 250</point>', direction='up')", [Scroll(dy=-500, target=A)]),
        ("scroll(direction='down')", [Scroll(dy=500, target=B)]),
        ("hotkey(key='ctrl c')\n\nhotkey(key='page down')", [Key(keys="Control+c"), Key(keys="pagedown")]),
        (r"type(content='Ada\'s mug\n')", [Type(text="Ada's mug"), ENTER]),
        ("type(content='Ada's (big) mug, or 'two'')", [Type(text="Ada's (big) mug, or 'two'")]),
        ("wait()", [Wait(seconds=5)]),
        ("click(point=1 + 1)", BAD),
        ("click(point='<point>250</point>')", BAD),
        ("", BAD),
    ],
)
def test_ui_tars(written, expected):
    same(tars(f"Thought: The Action: comes next.\nAction: {written}"), expected)


@pytest.mark.parametrize(
    ("viewport", "size"), [((1280, 720), (1288, 728)), ((200, 200), (280, 280)), ((4096, 4096), (3584, 3584))]
)
def test_ui_tars_sees_multiples_of_28_within_its_limits(viewport, size):
    assert ui_tars_actions.resized(viewport) == size


LLM = [
    ({"action": "CLICK", "ref": "[7]", "count": 2, "x": None, "mood": "good"}, Click(target=REF, count=2)),
    ({"action": "click", "x": 160, "y": 90, "button": "right"}, Click(target=A, button="right")),
    ({"action": "type", "text": 2, "ref": 7}, Type(text="2", target=REF)),
    ({"action": "key", "keys": "Enter"}, ENTER),
    ({"action": "select", "option": "Blue", "ref": 7}, Select(option="Blue", target=REF)),
    ({"action": "hover", "ref": 7}, Hover(target=REF)),
    ({"action": "scroll", "dy": 300}, Scroll(dy=600)),
    ({"action": "drag", "ref": 7, "to_x": 320, "to_y": 180}, Drag(target=REF, to=B)),
    ({"action": "upload", "files": ["a.pdf"], "ref": 7}, Upload(files=["a.pdf"], target=REF)),
    ({"action": "navigate", "url": "back"}, Navigate(to="back")),
    ({"action": "tab", "do": "close"}, Tab(do="close")),
    ({"action": "dialog", "accept": False}, Dialog(accept=False)),
    ({"action": "wait", "seconds": 3}, Wait(seconds=3)),
    ({"action": "confirm", "message": "Pay?"}, Confirm(message="Pay?")),
    ({"action": "escalate", "message": "Stuck."}, Escalate(message="Stuck.")),
    ({"action": "answer", "message": 1.7}, Answer(message="1.7")),
    ({"action": "click"}, Malformed(reason="`click` needs `ref`, or `x` and `y`.")),
    ({"action": "type", "text": "a", "x": 1}, Malformed(reason="A point needs both of its coordinates.")),
]


@pytest.mark.parametrize(("reply", "expected"), LLM)
def test_llm_on_an_image_of_half_the_size(reply, expected):
    assert decision.read(f"Here:\n```json\n{json.dumps(reply)}\n```", Scale(SIZE, HALF))[1] == expected


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.sampled_from(["down", "+", "0"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["x", "y", "ref"]), inner),
    max_leaves=5,
)


@st.composite
def spoilt(draw, examples):
    """A good action, with some of its arguments replaced by anything."""
    name, fields = draw(st.sampled_from(examples))
    return name, {key: draw(st.just(value) | JUNK) for key, value in fields.items()}


def calls_of(table):
    return [call for calls, _ in table for call in calls]


def usable(actions):
    assert all(isinstance(action, AnyAction) and action.model_dump_json() for action in actions)


@given(spoilt(calls_of(COMPUTER)), spoilt(calls_of(BROWSER)), spoilt(calls_of(GEMINI)), JUNK)
def test_no_arguments_crash_a_hosted_adapter(computer, browser, function, junk):
    usable(claude(*computer, hands(HALF)))
    usable(claude_browser(*browser, hands(HALF)))
    usable(gemini.translate(*function, hands(THOUSAND), "home"))
    for kind in ("click", "drag", "scroll", "keypress", "type"):
        fields = dict.fromkeys(("x", "y", "path", "keys", "text", "scroll_y"), junk)
        usable(openai.translate({"type": kind, **fields}, hands(SIZE)))


@given(spoilt([row[:2] for row in MOLMOWEB]), spoilt([(reply["action"], reply) for reply, _ in LLM]), st.text())
def test_no_reply_crashes_molmoweb_or_the_llm_agent(action, decided, text):
    for body in (json.dumps({"action": {"name": action[0], **action[1]}}), text):
        said = molmoweb.read(body)
        usable(steps := molmoweb.translate(said.action, SIZE))
        assert molmoweb.remembered(said.action, steps)["name"]
    for reply in (json.dumps(decided[1] | {"action": decided[0]}), text):
        assert decision.read(reply, Scale(SIZE, HALF))[1].model_dump_json()


@given(st.lists(st.sampled_from(["click(", "type(", "content=", "point=", "'", '"', "\\", ")", ",", "\n", "9", " "])))
def test_no_reply_crashes_ui_tars(pieces):
    usable(tars("Action: " + "".join(pieces)))


@given(st.text())
def test_ui_tars_reads_back_any_text_that_is_escaped(text):
    escaped = text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
    assert ui_tars_actions.calls(f"Action: finished(content='{escaped}')") == [("finished", {"content": text})]
