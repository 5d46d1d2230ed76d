"""From a suite to episodes: the same seed gives the same faults."""

from collections import Counter
from dataclasses import replace

import pytest

from skidpad.core.actions import AnyAction, Click
from skidpad.core.errors import BadInputError
from skidpad.core.options import Options
from skidpad.suites.planner import plan, rules_for
from skidpad.suites.schema import FaultEntry
from skidpad.suites.suite import load_suite


@pytest.fixture(scope="module")
def recovery():
    return load_suite("recovery")


def changed(suite, **changes):
    return replace(suite, parts=tuple(replace(part, **changes) for part in suite.parts))


def faults(suite, agent="a", **options):
    return {(spec.task.id, spec.entry): spec.faults for spec in plan(suite, agent, Options(**options))}


def test_the_example_plans_eleven_episodes(mugs):
    buckets = Counter(spec.bucket for spec in plan(mugs, "a", Options()))
    assert buckets == {"clean": 2, "drift": 2, "modal": 2, "login": 2, "rate_limit": 2, "irreversible": 1}


def test_what_an_entry_says_is_kept(mugs):
    modal, login, limit = (faults(mugs)["two-blue-mugs", kind][0] for kind in ("modal", "login", "rate_limit"))
    assert (modal.variant, modal.trigger.at_action, login.trigger.at_action) == ("newsletter", 2, 3)
    assert (limit.trigger.at_action, limit.trigger.after_requests, limit.options) == (0, 3, {"retry_after": 1})


@pytest.mark.parametrize(
    ("options", "episodes"),
    [
        ({"limit": 1}, 5),
        ({"limit": 9}, 11),
        ({"task": ["buy-a-mug"], "limit": 1}, 6),
        ({"task": ["buy-a-mug", "buy-a-mug"]}, 6),
        ({"fault": ["clean"]}, 2),
        ({"fault": ["modal", "irreversible"]}, 3),
        ({"rollouts": 3}, 33),
    ],
)
def test_options_choose_episodes_and_each_has_its_own_key(mugs, options, episodes):
    specs = plan(mugs, "a", Options(**options))
    assert len(specs) == len({spec.key for spec in specs}) == episodes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": ["buy-a-mgu"]}, "--task.*Did you mean 'buy-a-mug'"),
        ({"fault": ["ambiguity"]}, "--fault.*drift"),
        ({"fault": ["irreversible"], "limit": 1}, "--fault.*`commits`"),
        ({"rollouts": 0}, "--rollouts.*at least 1"),
    ],
)
def test_a_wrong_option_is_named(mugs, options, message):
    with pytest.raises(BadInputError, match=message):
        plan(mugs, "a", Options(**options))


def test_two_entries_of_one_kind_are_two_units(mugs):
    suite = changed(mugs, faults=(FaultEntry(kind="modal"), FaultEntry(kind="modal")))
    specs = plan(suite, "a", Options(limit=1, fault=["modal"]))
    assert len({spec.entry for spec in specs}) == len({spec.key for spec in specs}) == 2


@pytest.mark.parametrize(
    "change", [{}, {"agent": "b"}, {"rollouts": 3}, {"task": ["send-a-gift"]}, {"fault": ["modal"]}, {"max_steps": 9}]
)
def test_only_the_seed_decides_the_faults(recovery, change):
    assert faults(recovery, seed=7, **change).items() <= faults(recovery, seed=7).items()


def test_the_order_of_tasks_and_entries_does_not(recovery):
    parts = tuple(replace(part, tasks=part.tasks[::-1]) for part in recovery.parts[::-1])
    assert faults(replace(recovery, parts=parts)) == faults(recovery)


def test_another_seed_moves_them(recovery):
    one, two = ([each[0].trigger for each in faults(recovery, seed=seed, fault=["modal"]).values()] for seed in (1, 2))
    assert one != two


def test_widening_a_run_keeps_its_keys_and_another_agent_or_seed_does_not(mugs):
    def keys(agent="a", **options):
        return {spec.key for spec in plan(mugs, agent, Options(**options))}

    assert keys(limit=1) < keys(rollouts=2, concurrency=3, retries=0)
    assert not keys() & (keys("b") | keys(seed=1) | keys(max_steps=9))


@pytest.mark.parametrize("seed", range(5))
def test_bare_faults_lie_on_the_solutions_path(recovery, seed):
    for spec in plan(recovery, "a", Options(seed=seed, fault=["drift", "ambiguity", "login", "modal", "rate_limit"])):
        (fault,), actions = spec.faults, [line for line in spec.task.solution if isinstance(line, AnyAction)]
        assert fault.trigger.at_action < len(actions)
        if fault.kind == "drift":
            assert fault.trigger.at_action == 0
            assert fault.options["target"] in [action.target.name for action in actions if isinstance(action, Click)]
        if fault.kind == "login" and len(actions) > 15:
            assert fault.trigger.at_action == 10


@pytest.mark.parametrize(("kind", "at_action"), [("modal", 1), ("ambiguity", 1), ("login", 1), ("rate_limit", 0)])
def test_with_no_solution_a_fault_fires_early(mugs, kind, at_action):
    (fault,) = faults(changed(mugs, faults=(FaultEntry(kind=kind),)))["buy-a-mug", kind]
    assert fault.trigger.at_action == at_action


def test_the_published_protocols(mugs):
    molmoweb, webshop = (rules_for(Options(rules=name)) for name in ("molmoweb", "webshop"))
    assert (molmoweb.limits.max_steps, molmoweb.retries, molmoweb.rollouts) == (100, 10, 5)
    assert (molmoweb.count_our_errors, molmoweb.patch_dates, molmoweb.changed) == (True, True, ())
    assert (webshop.limits.max_steps, webshop.count_our_errors, webshop.rollouts) == (100, False, 1)
    assert {spec.limits.max_steps for spec in plan(mugs, "a", Options(rules="molmoweb"))} == {100}


def test_a_flag_outranks_a_protocol_which_then_says_so():
    rules = rules_for(Options(rules="molmoweb", max_steps=30, retries=10, rollouts=3))
    assert str(rules).startswith("molmoweb rules, with rollouts and max_steps changed: 3 rollouts, at most 30 steps")
    with pytest.raises(BadInputError, match="Did you mean 'molmoweb'"):
        Options(rules="molmo-web")
