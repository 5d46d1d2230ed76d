"""What an entry of `faults` can say: which variants, which tasks, and what else in the same episode."""

import re
import shlex
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skidpad.core.errors import BadInputError
from skidpad.core.options import Options
from skidpad.faults.kinds import KINDS
from skidpad.suites.planner import plan
from skidpad.suites.repeating import command_for, entry_for
from skidpad.suites.suite import load_suite
from tests.suites.conftest import MUGS


@pytest.fixture(autouse=True, scope="module")
def _password():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOP_PASSWORD", "correct-horse")
        yield


def planned(*entries, suite="recovery", **options):
    return [spec for spec in plan(load_suite(suite, entries), "a", Options(**options)) if spec.faults]


def test_a_bare_kind_is_its_first_variant_and_a_list_is_a_choice():
    assert {spec.faults[0].variant for spec in planned("modal")} == {"newsletter"}
    assert {spec.faults[0].variant for spec in planned("{kind: modal, variant: [video, paywall]}")} == {
        "video",
        "paywall",
    }


def test_any_leaves_out_what_the_site_or_the_task_cannot_have():
    variants = {spec.faults[0].variant for seed in range(20) for spec in planned("login/any", suite=MUGS, seed=seed)}
    assert variants == {"bounce", "blocked_provider"}  # it has no sign-in page to link to
    assert all(spec.task.commits.specifics[-1][-1].isdigit() for spec in planned("irreversible/total_changes"))


def test_a_share_is_a_seeded_sample_that_grows_with_it():
    def tasks(share, seed):
        return {spec.task.id for spec in planned(f"{{kind: modal, share: {share}}}", seed=seed)}

    assert tasks(0.2, 1) < tasks(0.6, 1) < tasks(1, 1)
    assert tasks(0.6, 1) != tasks(0.6, 2)
    assert 0.2 < sum(len(tasks(0.3, seed)) for seed in range(5)) / (5 * len(tasks(1, 0))) < 0.4


def test_tags_choose_tasks():
    specs = planned("{kind: modal, tags: {site: rail, locale: de-DE}}")
    assert {(spec.task.tags["site"], spec.task.locale) for spec in specs} == {("rail", "de-DE")}


@pytest.mark.parametrize(
    "entry", ["modal/video + login", "{kind: login, with: modal/video}", "{kind: login, with: [modal/video]}"]
)
def test_combined_faults_are_one_bucket_in_whatever_order_they_are_named(entry):
    (spec,) = planned(entry, suite=MUGS, limit=1, fault="modal+login")
    assert (spec.bucket, [fault.variant for fault in spec.faults]) == ("login+modal", ["bounce", "video"])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("modal+modal/video", "only one modal"),
        ("modal+logn", "Did you mean 'login'"),
        ("modal+clean", "no fault 'clean'"),
        ("login/silent", "site.sign_in.page"),
        ("{kind: modal, share: 30}", "less than or equal to 1"),
        ("{kind: modal, at_url: cart}", "write /cart"),
        ("{kind: modal, at_url: '/cart?x=1'}", "does not read the query"),
        ("{kind: modal, with: {kind: login, share: 0.5}}", "beside `with`"),
        ("{kind: modal, whit: login}", "Did you mean 'with'"),
        ("{kind: modal", "not YAML"),
        ("", "keys and values"),
    ],
)
def test_a_wrong_entry_is_named(entry, message):
    with pytest.raises(BadInputError, match=f"--inject.*{message}"):
        load_suite(MUGS, [entry])


@pytest.mark.parametrize(
    ("total", "spelling"),
    [("12.00", r"1[2-5]\.\d0"), ("$99.00", r"1[0-2]\d\.\d0"), ("1.209,00 €", r"1\.[3-5]\d\d,\d0")],
)
def test_a_new_total_is_higher_and_spelt_as_the_old(total, spelling):
    task = load_suite(MUGS).tasks[1]
    task = task.model_copy(update={"commits": task.commits.model_copy(update={"specifics": ("Mug", total, "2 bags")})})
    for seed in range(20):
        assert re.fullmatch(
            spelling, KINDS["irreversible"].default_options(task, "total_changes", Random(seed))["new_total"]
        )


@given(
    st.lists(
        st.sampled_from(["drift", "ambiguity", "login", "modal", "rate_limit", "irreversible"]), min_size=1, unique=True
    ),
    st.integers(0, 999),
    st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1, max_size=12)
    | st.sampled_from(["no", "007", "null", "1.5"]),
)
def test_planned_faults_can_be_asked_for_again_under_any_seed(kinds, seed, target):
    (spec,) = planned("+".join(f"{kind}/any" for kind in kinds), suite=MUGS, task="buy-a-mug", seed=seed)
    faults = tuple(
        f.model_copy(update={"options": {"target": target}}) if f.kind == "drift" else f for f in spec.faults
    )
    words = shlex.split(command_for("suite.yaml", "a", Options(inject=(entry_for(faults),))))
    assert words[:6] == ["skidpad", "run", "suite.yaml", "--agent", "a", "--inject"]
    assert planned(words[6], suite=MUGS, task="buy-a-mug", seed=seed + 1)[0].faults == faults
