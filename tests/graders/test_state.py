"""A state check says what must hold and what may vary. All else must be unchanged."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skidpad.graders.state import StateGrader
from tests.graders.episodes import Frame, episode

BLUE, RED = {"sku": "blue", "qty": 2}, {"sku": "red", "qty": 1}
ANN, BOB = {"name": "Ann", "city": "York"}, {"name": "Bob", "city": "York"}

# A check and the value before; then the values after that it must accept, and those that it must reject.
CONTRACTS = {
    "two blue mugs and nothing else": (
        {"equals": {"blue": 2}},
        {},
        [{"blue": 2}, {"blue": 2.0}, {"blue": "2"}],
        [{"red": 2}, {"blue": 1}, {"blue": 2, "red": 1}, {"blue": 2, "red": 0}, {}, None, [{"blue": 2}], {"Blue": 2}],
    ),
    "a number is its spelling": (
        {"equals": {"n": 12}},
        {},
        [{"n": "12.00"}, {"n": 12.0}],
        [{"n": text} for text in ("12.01", "112", "-12", "012", "1_2", "12 mugs", "", None, [12])],
    ),
    "rounding": ({"equals": 0.3}, 0, [0.1 + 0.2, "0.30"], [0.301]),
    "text is not a number": ({"equals": "12.10"}, "", ["12.10", 12.1], ["12.1"]),
    "long ids": ({"equals": 2**63}, 0, [2**63], [2**63 + 1]),
    "one is not true": ({"equals": [1]}, [], [[1]], [[True]]),
    "false": ({"equals": False}, True, [False], [True, 0, None, "", []]),
    "zero": ({"equals": 0}, 3, [0], [3, False, None, "", []]),
    "empty": ({"equals": []}, ["a"], [[]], [["a"], [None], None, ""]),
    "null is not absent": ({"equals": {"coupon": None}}, {}, [{"coupon": None}], [{}, {"coupon": ""}]),
    "lists have no order": ({"equals": [1, 1, 2]}, [], [[2, 1, 1], ["1", 2, 1]], [[1, 2], [1, 2, 2], [1, 1, 2, 2]]),
    "ordered": ({"equals": [1, 2], "ordered": True}, [], [[1, 2]], [[2, 1], [1], [1, 2, 3]]),
    "ordered within": ({"equals": {"a": [[1, 2]]}, "ordered": True}, {}, [{"a": [[1, 2]]}], [{"a": [[2, 1]]}]),
    "equal rows are whole": ({"equals": [{"sku": "blue"}]}, [], [[{"sku": "blue"}]], [[BLUE]]),
    "unchanged": ({}, {"a": [1, 2]}, [{"a": [2, 1]}], [{"a": [1]}, {"a": [1, 2], "b": None}, {}, None]),
    "any": ("any", {"a": 1}, [{"a": 1}, {}, None], []),
    "contains": (
        {"contains": {"blue": 2}},
        {"blue": 1, "tea": 1},
        [{"blue": 2, "tea": 1}],
        [{"blue": 2}, {"blue": 2, "tea": 2}, {"blue": 2, "tea": 1, "red": 1}, {"blue": 3, "tea": 1}, {"tea": 1}, None],
    ),
    "other items are allowed": (
        {"contains": {"blue": 2}, "others": "any"},
        {"tea": 1},
        [{"blue": 2}, {"blue": 2, "tea": 5, "red": 1}],
        [{"blue": 1, "red": 1}, {"blue": 22}, {"tea": 1}, {}, None, "blue"],
    ),
    "contains keys": ({"contains": ["blue"]}, {"tea": 1}, [{"blue": 7, "tea": 1}], [{"tea": 1}, {"blue": 7}]),
    "contains items": ({"contains": ["a"]}, ["b"], [["a", "b"]], [["a"], ["b"], ["a", "a", "b"], ["ab", "b"]]),
    "contains twice": ({"contains": ["a", "a"], "others": "any"}, [], [["a", "b", "a"]], [["a", "b"]]),
    "a row by some fields": (
        {"contains": [{"sku": "blue"}]},
        [RED],
        [[BLUE, RED]],
        [[BLUE], [BLUE, BLUE, RED], [BLUE, RED | {"qty": 2}], [RED]],
    ),
    "a row for each": (
        {"contains": [{"city": "York"}, {"name": "Ann"}]},
        [],
        [[ANN, BOB], [BOB, ANN]],
        [[ANN], [BOB, BOB]],
    ),
    "rows that look alike": ({"contains": [{"city": "York"}]}, [ANN, BOB], [[BOB, ANN]], [[ANN], [BOB, BOB, ANN]]),
    "contains in order": (
        {"contains": ["a", "b"], "ordered": True, "others": "any"},
        [],
        [["a", "x", "b"], ["b", "a", "b"]],
        [["b", "a"], ["a"]],
    ),
    "others stay in order": ({"contains": ["c"], "ordered": True}, ["a", "b"], [["a", "c", "b"]], [["b", "a", "c"]]),
    "contains within": (
        {"contains": {"user": {"city": "York"}}},
        {"user": ANN | {"city": "Bath"}},
        [{"user": ANN}],
        [{"user": BOB}, {"user": {"city": "York"}}, {"user": ANN | {"city": "New York"}}, {"user": None}],
    ),
    "contains words": ({"contains": "paid"}, "open", ["paid", "Order 1 is paid."], ["unpaid", "open", None]),
    "excludes keys": (
        {"excludes": ["red"]},
        {"red": 1, "tea": 1},
        [{"tea": 1}],
        [{"red": 1, "tea": 1}, {"red": 0, "tea": 1}, {}, {"tea": 1, "blue": 1}, None, "", "Server error", []],
    ),
    "excludes items": ({"excludes": ["a"]}, ["a", "a", "b"], [["b"]], [["a", "b"], [], None]),
    "excludes rows": ({"excludes": [{"sku": "red"}]}, [RED, BLUE], [[BLUE]], [[RED, BLUE], []]),
    "a word cannot vouch for rows": ({"excludes": ["red"]}, [RED, BLUE], [], [[RED, BLUE]]),
    "excludes an entry": ({"excludes": {"red": 1}}, {}, [{}], [{"red": 1}, {"red": 2}]),
    "excludes listed entries": ({"excludes": [{"red": 1}]}, {"red": 1}, [{}], [{"red": 1}]),
    "excludes within": (
        {"excludes": {"lines": ["red"]}},
        {"lines": ["red", "tea"]},
        [{"lines": ["tea"]}],
        [{"lines": ["red", "tea"]}, {"lines": []}, {"lines": None}, {}],
    ),
    "excludes a value": ({"excludes": "draft"}, "draft", ["sent", None], ["draft"]),
    "excludes, others any": ({"excludes": ["red"], "others": "any"}, {"a": 1}, [{}, {"b": 1}], [{"red": 1}, None]),
    "count": ({"count": 2}, ["a"], [["x", "y"], {"x": 1, "y": 1}], [["a"], [1, 2, 3], "xy", 2, None]),
    "count none": ({"count": 0}, ["a"], [[], {}], [["a"], None]),
    "count between": ({"count": {"min": 1, "max": 2}}, [], [[1], [1, 2]], [[], [1, 2, 3]]),
    "a number moves": ({"changed_by": -2}, 10, [8, "8.00"], [10, 12, 7, -2, None, "eight"]),
    "money moves": ({"changed_by": 0.2}, 0.1, [0.1 + 0.2], [0.31]),
    "stock moves": (
        {"changed_by": {"blue": -2}},
        {"blue": 2, "red": 5},
        [{"blue": 0, "red": 5}, {"red": 5}],
        [{"blue": 1, "red": 5}, {"blue": 2, "red": 3}, {"blue": 0, "red": 4}, {"blue": 0}, None],
    ),
    "a missing key is 0": ({"changed_by": {"blue": 2}}, {}, [{"blue": 2}], [{}, {"blue": None}]),
    "one comes": ({"changed_by": 1}, ["a"], [["a", "b"], ["a", "a"]], [["a"], ["b", "c"], ["a", "b", "c"], 2]),
    "one goes": ({"changed_by": -1}, ["a", "b"], [["a"], ["b"]], [["c"], [], ["a", "b"]]),
    "one key comes": (
        {"changed_by": 1},
        {"a": [1]},
        [{"a": [1], "b": []}],
        [{"a": [1, 2], "b": []}, {"a": [], "b": []}, {"a": [1, 2]}],
    ),
    "one comes, in order": ({"changed_by": 1, "ordered": True}, [1, 2], [[3, 1, 2]], [[2, 1, 3]]),
    "one comes, others any": ({"changed_by": 1, "others": "any"}, ["a"], [["b", "c"]], [["b"]]),
    "one comes within": (
        {"changed_by": {"orders": 1}},
        {"orders": ["a"]},
        [{"orders": ["a", "b"]}],
        [{"orders": ["b", "c"]}, {"orders": ["a"]}],
    ),
    "this one comes": ({"contains": ["x"], "changed_by": 1}, ["a"], [["a", "x"]], [["a", "x", "y"], ["a", "y"]]),
    "this one goes": ({"excludes": ["x"], "changed_by": -1}, ["a", "x"], [["a"]], [[], ["x"]]),
    "moves to": ({"contains": {"n": 3}, "changed_by": {"n": -2}}, {"n": 5}, [{"n": 3}], [{"n": 5}, {"n": 1}]),
    "swap": ({"contains": ["x"], "excludes": ["a"]}, ["a", "b"], [["b", "x"]], [["a", "b", "x"], ["b"], ["x"]]),
    "swap words": ({"contains": "sent", "excludes": "late"}, "open", ["sent today"], ["sent late", "open"]),
    "count with contains": (
        {"contains": ["x"], "count": 2, "others": "any"},
        [],
        [["x", "y"]],
        [["x"], ["y", "z"], ["x", "y", "z"]],
    ),
    "count frees nothing beside contains": ({"contains": ["x"], "count": 2}, ["a"], [["a", "x"]], [["b", "x"]]),
    "ignore a key": (
        {"ignore": ["at"]},
        {"at": 1, "user": {"at": 1}},
        [{"at": 2, "user": {"at": 1}}, {"user": {"at": 1}}],
        [{"at": 1, "user": {"at": 2}}, {"at": 1, "user": {"at": 1}, "atom": 1}],
    ),
    "ignore in rows": (
        {"equals": {"lines": [BLUE]}, "ignore": ["lines.*.id"]},
        {},
        [{"lines": [BLUE | {"id": 7}]}],
        [{"lines": [RED | {"id": 7}]}, {"lines": [BLUE], "id": 7}, {"lines": [BLUE, {"id": 8}]}],
    ),
    "ignore at any depth": (
        {"ignore": ["**.etag"]},
        {"etag": 1, "a": [{"etag": 1, "n": 1}]},
        [{"etag": 2, "a": [{"etag": 2, "n": 1}]}],
        [{"etag": 1, "a": [{"etag": 1, "n": 2}]}],
    ),
}


def judge(check, before, after):
    return StateGrader().grade(episode({"state": {"cart": check}}, before={"cart": before}, after={"cart": after}))


@pytest.mark.parametrize(("check", "before", "right", "wrong"), CONTRACTS.values(), ids=CONTRACTS)
def test_a_check_accepts_and_rejects(check, before, right, wrong):
    assert [after for after in wrong if judge(check, before, after).status != "fail"] == []
    assert [after for after in right if judge(check, before, after).status != "pass"] == []


@pytest.mark.parametrize(
    ("check", "before", "after", "diff"),
    [
        (
            {"equals": {"blue-mug": 2}},
            {},
            {"blue-mug": 1, "red-mug": 1},
            ("~ cart.blue-mug: expected 2, found 1", "+ cart.red-mug: 1 should not be there"),
        ),
        ({"contains": {"blue-mug": 2}}, {}, {}, ("- cart.blue-mug: 2 is missing",)),
        ({"excludes": ["red-mug"]}, {}, {"red-mug": 1}, ("+ cart.red-mug: 1 should not be there",)),
        ({}, {"a": {"b": "x"}}, {"a": {"b": "é"}}, ('~ cart.a.b: expected "x", found "é"',)),
    ],
)
def test_a_failure_prints_a_diff(check, before, after, diff):
    assert judge(check, before, after).diff == diff


def test_a_long_diff_is_cut_short():
    diff = judge({}, [], list(range(5000))).diff
    assert len(diff) < 100
    assert diff[-1].endswith("more")


def test_many_rows_are_found_in_a_long_list():
    rows = [f"row-{number:04}" for number in range(3000)]
    assert judge({"contains": rows[:100]}, rows, rows).status == "pass"


@pytest.mark.parametrize(
    ("after", "status"),
    [
        ({"cart": {"blue": 2}, "stock": 5}, "pass"),
        ({"cart": {"blue": 2}, "stock": 4}, "fail"),
        ({"cart": {}, "stock": 5}, "fail"),
        ({"cart": {"blue": 2}}, "error"),
        ({"stock": 5}, "error"),
        (None, "error"),
    ],
)
@pytest.mark.parametrize(("page", "answer"), [("/cart", "Added successfully"), ("/about", None)])
def test_every_probe_counts_and_neither_page_nor_claim_does(after, status, page, answer):
    checks, final = {"state": {"cart": {"equals": {"blue": 2}}}}, Frame(url=f"http://shop.test{page}")
    told = episode(checks, before={"cart": {}, "stock": 5}, after=after, final=final, answer=answer)
    assert StateGrader().grade(told).status == status


keys = st.sampled_from("abc")
values = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | keys,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
maps = st.dictionaries(keys, values, min_size=1)


@given(maps, maps)
def test_a_value_equals_and_contains_itself(value, before):
    assert judge({"equals": value}, before, value).status == "pass"
    assert judge({"contains": value, "others": "any"}, before, value).status == "pass"


@given(st.lists(values, min_size=1, max_size=5), st.randoms())
def test_order_does_not_matter_and_a_lost_item_does(items, chance):
    shuffled = chance.sample(items, len(items))
    assert judge({}, items, shuffled).status == "pass"
    assert judge({}, items, shuffled[1:]).status == "fail"


@given(st.sampled_from(["contains", "excludes"]), maps, maps, maps)
def test_a_change_that_no_check_names_always_fails(word, named, before, after):
    assert judge({word: named}, before | {"z": 1}, after | {"z": 2}).status == "fail"
