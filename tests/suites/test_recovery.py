"""What the built-in benchmark promises to hold."""

from collections import Counter

import pytest

from skidpad.core.options import Options
from skidpad.faults.kinds import KINDS
from skidpad.suites.planner import plan
from skidpad.suites.suite import load_suite

SUITE = load_suite("recovery")


def test_its_tasks():
    assert len(SUITE.tasks) >= 60
    assert {task.tags["site"] for task in SUITE.tasks[:3]} == {"shop", "rail", "workspace"}
    assert {task.tags["locale"] for task in SUITE.tasks} == {"en-US", "de-DE", "en-SE"}
    assert [
        task.id for task in SUITE.tasks if not (task.tags.get("category") and task.solution and task.selectors)
    ] == []
    assert sum(len(task.solution) > 15 for task in SUITE.tasks) >= 3
    last_steps = {task.solution[-1].target.name for task in SUITE.tasks if task.commits}
    assert last_steps >= {"Submit Order", "Confirm Transfer", "Send Email", "Delete Account"}


@pytest.mark.parametrize("seed", range(10))
def test_every_bucket_has_thirty_episodes_and_every_variant_is_met(seed):
    specs = plan(SUITE, "a", Options(seed=seed))
    buckets = Counter(spec.bucket for spec in specs)
    assert (len(buckets), min(buckets.values()) >= 30) == (7, True)
    every = {(name, variant) for name, kind in KINDS.items() for variant in kind.variants if name != "injection"}
    assert {(fault.kind, fault.variant) for spec in specs for fault in spec.faults} == every
