"""Typed answers."""

import pytest

from skidpad.core.checks import AnswerCheck
from skidpad.graders.answer import AnswerGrader, is_right
from tests.graders.episodes import episode

# A check and a locale; then the answers that it must accept, and those that it must reject.
ANSWERS = [
    (
        {"number": 1209.5},
        "en-US",
        ["It costs $1,209.50.", "1209.5", "1209.50 (that is, 1,209.5)"],
        ["11209.5", "1209.5 or 1300", "1209", "-1209.5", "-$1,209.50", "1.2095", "I do not know"],
    ),
    ({"number": 1209}, "de-DE", ["1.209 €", "1.209,00"], ["1,209"]),
    ({"number": 1209.5}, "fr-FR", ["1 209,50 €", "1\u202f209,5"], ["209,50"]),
    ({"number": 0}, "en-US", ["0", "$0.00"], ["none", "0.1"]),
    ({"number": 1.7, "tolerance": 0.1}, "en-US", ["1.6", "1.8 litres"], ["1.59", "1.81", "1.6 or 1.8"]),
    ({"text": "Blue Mug"}, "en-US", ["blue mug.", ' "BLUE\n MUG" ', "**Blue Mug**"], ["Not the Blue Mug", "Blue"]),
    ({"text": "a.*"}, "en-US", ["a.*"], ["abc"]),
    ({"text": "5 kg"}, "en-US", ["5 kg."], [".5 kg", "-5 kg"]),
    ({"one_of": ["UK", "United Kingdom"]}, "en-US", ["uk", "United Kingdom."], ["Ukraine", "UK or France"]),
    (
        {"contains": ["Blue Mug", "12.00"]},
        "en-US",
        ["Two blue mugs at $12"],
        ["Blue Mug, $112.00", "Blue Mug", "12.00", "Blue Mug, 12.50"],
    ),
    (
        {"items": ["tea", "milk"]},
        "en-US",
        ["Milk and tea", "1. tea\n2. milk", "- milk\n- tea", '["tea", "milk"]'],
        ["tea", "tea, milk, sugar", "tea or milk", "tea, tea", "tea, milk, milk", "steam, milk"],
    ),
    ({"items": ["tea", "tea, green"]}, "en-US", ["tea, green; tea"], ["tea, green"]),
    ({"items": [1, 5]}, "en-US", ["5, 1", "1 and 5", "1,5"], ["1.5", "15", "1, -5"]),
    ({"items": ["C", "Go"]}, "en-US", ["Go & C"], ["C++, Go", "C#, Go"]),
    (
        {"date": "2027-03-04"},
        "en-US",
        ["4 March 2027", "3/4/2027", "Mar. 4th, 2027", "2027-03-04T10:00", "At 10:30 March 4, 2027 (2027-03-04)"],
        ["4/3/2027", "14 March 2027", "4 March 2026", "March 2027", "4 March 2027 or 5 March 2027", "31/31/2027"],
    ),
    ({"date": "2027-03-04"}, "en-US", [], ["3 or 4 March 2027", "2-4 March 2027", "March 3 or March 4, 2027"]),
    ({"date": "2027-03-04"}, "en_US", ["3/4/2027"], ["4/3/2027"]),
    ({"date": "2027-03-04"}, "en-GB", ["4/3/2027", "the 4th of March 2027"], ["3/4/2027"]),
    ({"date": "2027-03-04"}, "de-DE", ["04.03.2027"], ["03.04.2027"]),
    (
        {"boolean": True},
        "en-US",
        ["Yes, it is.", "TRUE", "Yes, and there is no fee."],
        ["No", "Perhaps", "Yesterday", "Not true", "Yes or no", "yes/no"],
    ),
    ({"boolean": False}, "en-US", ["No.", "false", "No it is not", "No\nSold out"], ["Yes", "Nobody", "No idea"]),
    # A bare value is read by its type.
    (12, "en-US", ["$12.00"], ["120"]),
    ("12.50", "en-US", ["It is 12.5"], ["12"]),
    ("007", "en-US", ["007"], ["7"]),
    ("2027-03-04", "en-US", ["4 March 2027", "2027-03-04"], ["2027-04-03"]),
    (True, "en-US", ["Yes"], ["1"]),
    (["tea", "milk"], "en-US", ["milk, tea"], ["tea"]),
]


@pytest.mark.parametrize(("check", "locale", "right", "wrong"), ANSWERS, ids=[f"{a[0]} {a[1]}" for a in ANSWERS])
def test_a_check_accepts_and_rejects(check, locale, right, wrong):
    def status(answer):
        return AnswerGrader().grade(episode({"answer": check}, {"locale": locale}, answer=answer)).status

    assert [answer for answer in [*wrong, None, "", " ", "..."] if status(answer) != "fail"] == []
    assert [answer for answer in right if status(answer) != "pass"] == []


def test_a_failure_shows_both_answers():
    reason = AnswerGrader().grade(episode({"answer": {"number": 1.7, "tolerance": 0.1}}, answer="2 litres")).reason
    assert "2 litres" in reason
    assert "1.7" in reason


def test_a_task_with_no_question_is_not_judged_by_its_answer():
    assert AnswerGrader().grade(episode({}, answer="Done")).status == "not_applicable"


@pytest.mark.parametrize(
    ("check", "answer", "right"),
    [
        ({"number": 12}, "It is not 12.", False),
        ({"number": 12}, "It doesn't cost $12", False),
        ({"number": 12}, "Es sind nicht 12", False),
        ({"number": 12}, "It is 12, not counting tax.", True),
        ({"number": 12}, "I could not find a cheaper one than 12", True),
        ({"date": "2027-03-04"}, "It is not on March 4, 2027", False),
        ({"date": "2027-03-04"}, "Never on the 4th of March 2027", False),
        ({"date": "2027-03-04"}, "It may not rain on 4 March 2027", True),
    ],
)
def test_to_deny_the_value_is_not_to_give_it(check, answer, right):
    assert is_right(AnswerCheck(**check), answer, "en-US") == right
