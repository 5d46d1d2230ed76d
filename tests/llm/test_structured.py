import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from skidpad.llm.prompt import Prompt
from skidpad.llm.structured import UnreadableError, asking_for, parse


class Vote(BaseModel):
    passed: bool
    why: str = ""


@pytest.mark.parametrize(
    "reply",
    [
        '{"passed": true}',
        'Sure! {curly} talk.\n```json\n{"passed": true}\n```\nAnything else?',
        '<think>Maybe {"passed": false}?</think>{"passed": true}',
        'Maybe {"passed": false}?</think>{"passed": true}',
        '{"passed": true} I repeat: {"passed": true}',
        '{"other": 1} {"passed": true, "why": "two\nlines, a } and a </think>"}',
    ],
)
def test_the_object_is_found(reply):
    assert parse(reply, Vote).passed


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ("It passed.", "no complete JSON object"),
        ('{"passed": tr', "no complete JSON object"),
        ('<think>Maybe {"passed": true}', "no complete JSON object"),
        ('{"why": "Because."}', "`passed`: Field required"),
        ('The page says {"passed": true}. I say {"passed": false}', "several"),
        ('{"a":' * 5000, "no complete JSON object"),
    ],
    ids=range(6),
)
def test_nothing_is_guessed(reply, problem):
    with pytest.raises(UnreadableError, match=problem):
        parse(reply, Vote)


def test_the_shape_is_asked_for_in_words():
    assert '"required": ["passed"]' in asking_for(Vote, Prompt("Judge.", ("This",))).instructions


PROSE = st.text(st.characters(codec="utf-8", exclude_characters="{<"))


@given(PROSE, st.booleans(), st.text(), PROSE)
def test_any_object_is_read_back_from_any_prose(before, passed, why, after):
    assert parse(before + json.dumps({"passed": passed, "why": why}) + after, Vote) == Vote(passed=passed, why=why)


@given(st.lists(st.sampled_from(["{", "}", '"', '"passed"', '"why"', ":", ",", "true", "\\ud800", "[", "</think>"])))
def test_any_text_is_read_or_refused(pieces):
    with contextlib.suppress(UnreadableError):
        parse("".join(pieces), Vote).model_dump_json()
