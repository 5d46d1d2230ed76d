"""The search, against agents whose chance of failing is known."""

import random

import pytest

from skidpad.analysis.shrinking import shrink
from skidpad.core.fault import Fault


def fault(kind, at_action=0, **trigger):
    return Fault(kind=kind, variant="v", trigger={"at_action": at_action, **trigger})


THREE = (fault("drift"), fault("login", 6), fault("modal", 4))


class Agent:
    def __init__(self, chance_of_failing, seed=0):
        self.chance_of_failing, self.random, self.rollouts = chance_of_failing, random.Random(seed), {}

    async def trial(self, faults, count):
        made = self.rollouts.setdefault(repr(faults), [])
        assert count >= len(made)  # a run can be widened, and never narrowed
        odds = self.chance_of_failing({each.kind: each.trigger.at_action for each in faults})
        made += [self.random.random() < odds for _ in range(count - len(made))]
        return sum(made)


@pytest.mark.parametrize(
    ("fails", "smallest"),
    [
        (lambda at: "modal" in at, (fault("modal"),)),
        (lambda at: at.get("login") in (2, 6), (fault("login", 2),)),
        (lambda at: "drift" in at and at.get("modal", 0) >= 3, (fault("drift"), fault("modal", 3))),
        (lambda at: len(at) in (1, 3) and "login" in at, (fault("login"),)),
        (lambda at: True, ()),
        (lambda at: False, THREE),
    ],
    ids=["one fault", "no bisecting", "a pair", "no pair on the way", "not the faults", "never again"],
)
@pytest.mark.parametrize("tries", [1, 5])
async def test_it_finds_the_fewest_and_earliest_faults(fails, smallest, tries):
    assert await shrink(THREE, Agent(fails).trial, tries) == smallest


async def test_it_cuts_down_every_part_of_a_trigger():
    late = (fault("modal", 2, after_requests=3, at_url="/cart"),)
    assert await shrink(late, Agent(lambda at: "modal" in at).trial, 1) == (fault("modal"),)


async def test_it_stops_trying_a_candidate_once_the_outcome_is_settled():
    await shrink(THREE[2:], (agent := Agent(lambda at: at.get("modal") == 4)).trial, 5)
    assert [len(made) for made in agent.rollouts.values()] == [5, 3, 3, 3, 3, 3]


async def rate_of_finding_the_modal(with_it, without_it, tries):
    agents = (Agent(lambda at: with_it if "modal" in at else without_it, seed) for seed in range(200))
    found = [[each.kind for each in await shrink(THREE, agent.trial, tries)] for agent in agents]
    return found.count(["modal"]) / len(found)


@pytest.mark.parametrize(("with_it", "without_it"), [(0.7, 0), (1, 0.15)], ids=["fails only often", "fails anyway"])
async def test_more_tries_see_through_a_flaky_agent(with_it, without_it):
    assert await rate_of_finding_the_modal(with_it, without_it, 5) > 0.85
    assert await rate_of_finding_the_modal(with_it, without_it, 1) < 0.7
