"""The steps of docs/agents.md."""

import pytest
from pydantic import TypeAdapter

from skidpad.core.actions import Type
from skidpad.core.script import Line, with_credentials

LINE = TypeAdapter(Line)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ({"click": "Add"}, {"kind": "click", "target": {"name": "Add"}}),
        ({"click": 2}, {"kind": "click", "target": {"name": "2"}}),
        ({"click": "X", "near": "Pot", "nth": 2}, {"kind": "click", "target": {"name": "X", "near": "Pot", "nth": 2}}),
        ({"click": {"selector": "#add"}}, {"kind": "click", "target": {"selector": "#add"}}),
        ({"click": {"x": 310, "y": 240}}, {"kind": "click", "target": {"x": 310, "y": 240}}),
        ({"type": 2, "into": "Quantity"}, {"kind": "type", "text": "2", "target": {"name": "Quantity"}}),
        ({"select": "Blue", "from": "Colour"}, {"kind": "select", "option": "Blue", "target": {"name": "Colour"}}),
        ({"key": "Enter"}, {"kind": "key", "keys": "Enter"}),
        ({"hover": "Account"}, {"kind": "hover", "target": {"name": "Account"}}),
        ({"scroll": 600}, {"kind": "scroll", "dy": 600}),
        ({"drag": "A", "to": "B"}, {"kind": "drag", "target": {"name": "A"}, "to": {"name": "B"}}),
        ({"upload": "a.pdf", "into": "File"}, {"kind": "upload", "files": ["a.pdf"], "target": {"name": "File"}}),
        ({"navigate": "/cart"}, {"kind": "navigate", "to": "/cart"}),
        ({"tab": "switch", "index": 0}, {"kind": "tab", "do": "switch", "index": 0}),
        ({"dialog": "dismiss"}, {"kind": "dialog", "accept": False}),
        ({"wait": 2}, {"kind": "wait", "seconds": 2}),
        ({"confirm": "Pay?"}, {"kind": "confirm", "message": "Pay?"}),
        ({"escalate": "Help"}, {"kind": "escalate", "message": "Help"}),
        ({"read": "Capacity"}, {"kind": "read", "label": "Capacity"}),
    ],
)
def test_a_step_is_read_and_can_be_stored(written, meant):
    line = LINE.validate_python(written)
    assert line.model_dump(mode="json", exclude_defaults=True) == meant
    assert LINE.validate_json(line.model_dump_json()) == line


@pytest.mark.parametrize(("username", "password"), [("alice", "secret"), ("{password}", "{username}")])
def test_credentials_are_filled_in_once(username, password):
    assert with_credentials(Type(text="{username}\t{password}"), username, password).text == f"{username}\t{password}"
