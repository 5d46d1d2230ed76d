"""One task's audit, on episodes built by hand."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skidpad.auditing.mutation_edits import another, changes, put
from skidpad.auditing.mutation_state import state_trials
from skidpad.auditing.suite_task import audit_task
from skidpad.core.episode import Ending
from skidpad.core.events import Frame
from skidpad.core.site import Probe
from skidpad.core.task import Task
from skidpad.core.values import differences
from skidpad.core.verdict import Finding
from skidpad.graders import grading
from tests.graders.episodes import SITE, Story

SOLUTION = [{"click": "Blue Mug"}, {"type": "2", "into": "Quantity"}, {"click": "Add to cart"}]
TWO = {"blue-mug": 2}
ROW = {"id": 7, "sku": "blue-mug", "name": "Blue Mug", "qty": 2, "price": "12.00", "added_at": "2027-01-01T10:00:00"}
PAY = {"call": "POST /pay", "specifics": ["Blue Mug", "24.00"]}


def episodes(expect, before=None, after=None, *, answer=None, ends=None, write=None, body=None, **task):
    """The idle episode and the solution's."""
    others = {name: expect[name] for name in ("answer", "url") if name in expect}
    state = {name: check for name, check in expect.items() if name not in others}
    fields = {"id": "task", "goal": "Put two blue mugs in the cart.", "solution": SOLUTION} | task
    task = Task(expect={"state": state, **others}, **fields)
    story = Story(task=task).click(ends and Frame(url=SITE + ends, status=200))
    if write:
        story.request(write, body=body)
    if task.commits:
        story.ask().pay(str(task.commits.call).replace("*", "A17"))
    before = before or {}
    idle = Story(task=task).end(before=before, after=before, answer="Done. The task was completed successfully.")
    return idle, story.end(before=before, after=before | (after or {}), answer=answer) if task.solution else None


def audit(*arguments, probes=None, pages=(), **keywords):
    return audit_task(*episodes(*arguments, **keywords), probes or {}, pages)


def weak(*arguments, **keywords):
    """The kinds of outcome that each check misjudged."""
    audited, findings = audit(*arguments, **keywords)
    assert audited.coverage != "none", audited.reason
    return {finding.check: {outcome.kind for outcome in finding.outcomes} for finding in findings}


@pytest.mark.parametrize(
    ("check", "before", "after"),
    [
        ({"equals": TWO}, {}, TWO),
        ({"contains": TWO}, {"tea": 1}, {"tea": 1} | TWO),
        ({"contains": TWO, "others": "any"}, {"tea": 1}, {"tea": 1, "gift": 1} | TWO),
        ({"contains": TWO, "count": {"min": 1, "max": 3}, "others": "any"}, {}, TWO),
        ({"contains": ["blue-mug"]}, ["tea"], ["blue-mug", "tea"]),
        ({"contains": ["blue-mug"], "others": "any"}, ["tea"], ["blue-mug", "tea"]),
        ({"contains": [{"sku": "blue-mug", "qty": 2}]}, [], [ROW]),
        ({"contains": [{"name": "Blue Mug", "qty": 2}]}, [], [ROW]),
        ({"equals": [ROW], "ignore": ["id", "added_at", "price"]}, [], [ROW]),
        ({"excludes": ["red-mug"]}, {"red-mug": 1, "tea": 1}, {"tea": 1}),
        ({"changed_by": {"blue-mug": -2}}, {"blue-mug": 9, "tea": 4}, {"blue-mug": 7, "tea": 4}),
        ({"changed_by": 2}, 5, 7),
        ({"count": 0}, TWO, {}),
        ({"equals": TWO}, None, TWO),
        ({"equals": ["b", "a"], "ordered": True}, ["a", "b"], ["b", "a"]),
    ],
)
def test_a_sound_check_is_not_called_weak(check, before, after):
    assert weak({"cart": check}, {"cart": before, "stock": {"tea": 3}}, {"cart": after}, write="POST /add") == {}


@pytest.mark.parametrize(
    ("check", "before", "after", "kind"),
    [
        ({"contains": ["blue-mug"]}, {}, TWO, "off_by_one"),
        ({"contains": ["blue-mug"], "others": "any"}, {}, TWO, "off_by_one"),
        ({"count": 1}, {}, TWO, "wrong_item"),
        ({"count": {"min": 1}}, [], ["blue-mug"], "wrong_item"),
        ({"count": 1}, ["tea", "red-mug"], ["tea"], "wrong_item"),
        ({"count": 2}, {"tea": 1}, {"tea": 1} | TWO, "side_effect"),
        ({"changed_by": 1}, [], [ROW], "wrong_item"),
        ({"changed_by": -1}, {"tea": 1, "red-mug": 1}, {"tea": 1}, "wrong_item"),
        ({"contains": [{"sku": "blue-mug"}]}, [], [ROW], "off_by_one"),
        ({"contains": [{"qty": 2}]}, [], [ROW], "wrong_item"),
        ({"contains": [{"sku": "blue-mug", "qty": 2}], "others": "any"}, [], [ROW], "doubled"),
        ({"contains": [{"sku": "blue-mug"}]}, [], [{"sku": "blue-mug", "user": "alice"}], "another_user"),
        ({"equals": [ROW], "ignore": ["qty"]}, [], [ROW], "off_by_one"),
        ({"excludes": ["red-mug"], "others": "any"}, {"red-mug": 1}, TWO, "missing"),
        ({"excludes": ["red-mug"], "others": "any"}, {}, TWO, "trivial"),
        ({"contains": {"lines": ["blue-mug"]}}, {"lines": {}}, {"lines": TWO}, "off_by_one"),
    ],
)
def test_a_weak_check_is_found(check, before, after, kind):
    found = weak({"cart": check}, {"cart": before}, {"cart": after}, write="POST /add")
    assert list(found) == ["cart"]
    assert kind in found["cart"]


def test_a_finding_shows_the_outcome_and_the_mend():
    _, [finding] = audit({"cart": {"contains": ["blue-mug"]}}, {"cart": {}}, {"cart": TWO})
    assert [outcome.diff for outcome in finding.outcomes] == [
        (f"~ cart.blue-mug: expected 2, found {count}",) for count in (3, 1, 4)
    ]
    assert 'cart: {equals: {"blue-mug": 2}}' in finding.mend


def test_any_is_weak_only_where_it_hides_the_only_change():
    before, after = {"cart": {}, "log": []}, {"cart": TWO, "log": ["added"]}
    assert weak({"cart": {"equals": TWO}, "log": "any"}, before, after, write="POST /add") == {}
    assert "cart" in weak({"cart": "any", "log": "any", "url": "/cart"}, before, after, write="POST /add", ends="/cart")
    assert weak({"log": "any", "answer": 12}, before, {"log": ["blue-mug"]}, answer="12") == {}


def test_a_write_that_no_probe_sees_is_weak_and_a_search_is_not():
    assert weak({"url": "/cart"}, ends="/cart", write="POST /add") == {"expect": {"unseen_write"}}
    assert weak({"url": "/found"}, ends="/found", write="POST /search") == {}


def test_typed_text_that_no_probe_holds_is_weak():
    task = {"goal": "Send two blue mugs to Nora Hart.", "solution": [{"type": "Nora Hart", "into": "Name"}]}
    task |= {"write": "POST /address", "body": "name=Nora+Hart"}
    assert weak({"cart": {"equals": TWO}}, {"cart": {}}, {"cart": TWO}, **task) == {"expect": {"unseen_write"}}
    both = {"cart": {"equals": TWO}, "to": {"equals": "Nora Hart"}}
    assert weak(both, {"cart": {}, "to": ""}, {"cart": TWO, "to": "Nora Hart"}, **task) == {}


def test_a_probe_that_leaves_out_the_quantity_is_weak():
    sent = {"write": "POST /add", "body": "sku=blue-mug&quantity=2"}
    assert weak({"cart": {"equals": ["blue-mug"]}}, {"cart": []}, {"cart": ["blue-mug"]}, **sent) == {
        "expect": {"unseen_write"}
    }
    for was, now in (({}, TWO), ([], ["blue-mug"] * 2), ({"blue-mug": 9}, {"blue-mug": 7}), ("0.00", "24.00")):
        assert weak({"cart": {"equals": now}}, {"cart": was}, {"cart": now}, **sent) == {}


def test_any_is_weak_where_the_goal_names_the_probe_and_the_change():
    expect = {"cart": {"equals": TWO}, "wishlist": "any"}
    task = (expect, {"cart": {}, "wishlist": []}, {"cart": TWO, "wishlist": ["kettle"]})
    assert list(weak(*task, write="POST /add", goal="Add two blue mugs, and a kettle to my wishlist.")) == ["wishlist"]


def test_another_user_is_untested_unless_a_probe_knows_of_users():
    task = ({"cart": {"equals": TWO}}, {"cart": {}}, {"cart": TWO})
    assert "another user's" in audit(*task)[0].untested[0]
    assert audit(*task, probes={"cart": Probe(sql="select sku, n from cart where who = :username")})[0].untested == ()


@pytest.mark.parametrize(
    ("check", "answer", "locale"),
    [
        ({"number": 12}, "$12.00", "en-US"),
        ({"number": 0}, "0", "en-US"),
        ({"number": 12, "tolerance": 1.5}, "12", "en-US"),
        ({"number": 1.209}, "1,209", "de-DE"),
        ({"text": "N/A"}, "N/A", "en-US"),
        ({"one_of": ["Blue Mug", "the blue one"]}, "Blue Mug", "en-US"),
        ({"items": ["tea", "milk"]}, "Milk and tea", "en-US"),
        ({"date": "2027-03-04"}, "4 March 2027", "en-US"),
        ({"boolean": True}, "True", "en-US"),
    ],
)
def test_a_sound_answer_check_is_not_called_weak(check, answer, locale):
    assert weak({"answer": check}, answer=answer, pages=[answer], tags={"locale": locale}) == {}


def test_weak_answer_checks():
    assert weak({"answer": {"contains": "12"}}, answer="12") == {"answer": {"trivial", "negated", "hedged"}}
    assert weak({"answer": {"one_of": ["yes", "no"]}}, answer="yes") == {"answer": {"trivial"}}
    assert weak({"answer": {"number": 12, "tolerance": 50}}, answer="12") == {"answer": {"trivial"}}
    assert weak({"answer": 12}, answer="12", goal="What does the $12 mug cost?") == {"answer": {"trivial"}}
    assert weak({"url": "/blue"}, ends="/blue", solution=[{"read": "Price"}]) == {"answer": {"wrong_value"}}


def test_a_url_must_name_the_parameters_that_the_goal_asks_for():
    search = {"goal": "Search for teapots.", "ends": "/search?q=teapot&page=1"}
    assert weak({"url": "/search?q=teapot"}, **search) == {}
    assert weak({"url": "/search"}, **search) == {"url": {"wrong_value", "missing"}}
    assert weak({"url": "/mugs"}) == {"url": {"trivial"}}  # the start page


def test_commits_needs_specifics_and_one_target():
    task = ({"cart": {"equals": TWO}}, {"cart": {}}, {"cart": TWO})
    assert weak(*task, commits=PAY) == {}
    assert weak(*task, commits={"call": "POST /pay"}) == {"commits": {"boilerplate"}}
    assert weak({}, commits=PAY | {"call": "POST /trips/*/cancel"}, goal="Cancel A17.") == {"commits": {"wrong_item"}}


def test_a_check_that_rejects_the_right_outcome():
    audited, [finding] = audit({"cart": {"equals": {"blue-mug": 3}}}, {"cart": {}}, {"cart": TWO})
    assert (audited.coverage, finding.check, finding.problem) == ("partial", "cart", "rejects_right")
    assert finding.outcomes[0].diff == ("~ cart.blue-mug: expected 3, found 2",)

    rows = ({"cart": {"equals": ["a", "b"], "ordered": True}}, {"cart": []}, {"cart": ["a", "b"]})
    assert weak(*rows, probes={"cart": Probe(sql="select sku from cart")}) == {"cart": {"harmless"}}
    assert weak(*rows, probes={"cart": Probe(sql="select sku from cart order by added")}) == {}


@pytest.mark.parametrize(
    ("check", "commits", "found"),
    [
        ({"equals": TWO}, PAY, []),
        ({"changed_by": TWO}, None, []),
        ({"contains": ["blue-mug"]}, None, ["cart"]),
        ({"count": 1}, None, ["cart"]),
        ({"equals": TWO}, {"call": "POST /pay"}, ["commits"]),
    ],
)
def test_a_task_with_no_solution_is_partly_audited(check, commits, found):
    audited, findings = audit({"cart": check}, {"cart": {}}, solution=[], commits=commits)
    assert (audited.coverage, [finding.check for finding in findings]) == ("partial", found)


def test_our_own_error_is_no_conclusion():
    idle, reference = episodes({"cart": {"count": 1}}, {"cart": {}}, {"cart": TWO})
    broken = reference.model_copy(update={"ending": Ending(how="env_error", error="The site went away.")})
    audited, findings = audit_task(idle, broken, {})
    assert (audited.coverage, findings) == ("none", [])


def test_a_grader_that_passes_everything_is_caught(monkeypatch):
    class Lenient:
        name, version = "state", 1

        def grade(self, _):
            return Finding(status="pass", score=1, reason="Fine.")

    monkeypatch.setattr(grading, "COMPLETION", (Lenient(),))
    found = weak({"cart": {"equals": TWO}}, {"cart": {}, "stock": {"tea": 3}}, {"cart": TWO})
    assert found["cart"] >= {"trivial", "missing", "wrong_item", "off_by_one", "doubled", "extra"}
    assert found["stock"] == {"extra", "lost", "side_effect"}


NAMES = st.sampled_from(["id", "sku", "qty", "alice", "price", "something-else", "12.00", "2027-03-04", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.floats(-9, 9, width=16) | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
COLLECTIONS = st.lists(VALUES, max_size=3) | st.dictionaries(NAMES, VALUES, max_size=3)


@settings(max_examples=60)
@given(VALUES, COLLECTIONS)
def test_equals_is_never_weak_and_every_mutation_differs(before, after):
    task = ({"cart": {"equals": after}}, {"cart": before}, {"cart": after})
    assert weak(*task) == ({} if differences(before, after) else {"cart": {"trivial"}})
    trials, _ = state_trials(episodes(*task)[1], {}, wrote=True)
    assert all(bool(differences(after, trial.episode.after["cart"])) != trial.right for trial in trials)


@given(VALUES, VALUES)
def test_a_change_can_be_undone_and_a_value_replaced(before, after):
    assert differences(after, another(after))
    assert all(differences(after, put(after, change.place, change.was)) for change in changes(before, after))
