"""Cutting a failing episode's faults down, for an agent that does not do the same thing every time."""

import math
from collections.abc import Awaitable, Callable, Iterator
from itertools import combinations

from skidpad.core.fault import Fault, Trigger
from skidpad.core.model import Published

Faults = tuple[Fault, ...]
Trial = Callable[[Faults, int], Awaitable[int]]
"""How many of the first so many rollouts under those faults fail. Asked for more, it keeps those that it has."""


class Shrunk(Published):
    episode: str
    task: str
    original: Faults
    faults: Faults
    """The fewest and earliest that still fail. The original ones, if the failure did not come back."""
    tries: int
    failures: int
    """Among `tries` rollouts under `faults`."""
    reason: str | None
    """Why one of them failed."""
    run: str
    """The folder that holds those rollouts."""
    command: str


async def shrink(original: Faults, trial: Trial, tries: int) -> Faults:
    """A candidate stands if it fails at least half as often as the original does.

    To ask for every time would lose the failures of a flaky agent. To ask for once would blame its noise on any fault.
    """
    needed = math.ceil(await trial(original, tries) / 2)

    async def still_fails(faults: Faults) -> bool:
        ran = failed = 0
        while failed < needed and needed - failed <= tries - ran:
            ran += min(needed - failed, tries - ran - (needed - failed) + 1)  # the fewest that could settle it
            failed = await trial(faults, ran)
        return failed >= needed

    best, seen = original, [original]
    while needed:
        for candidate in _simpler(best):
            if candidate not in seen:
                seen.append(candidate)
                if await still_fails(candidate):
                    best = candidate
                    break
        else:
            break
    return best


def _simpler(faults: Faults) -> Iterator[Faults]:
    """Every smaller set, the smallest first; then every earlier trigger, the earliest first.

    There is no bisecting: a fault at action 3 may be fatal where one at 2 or 4 is not.
    """
    for size in range(len(faults)):
        yield from combinations(faults, size)
    for index, fault in enumerate(faults):
        for trigger in _earlier(fault.trigger):
            yield (*faults[:index], fault.model_copy(update={"trigger": trigger}), *faults[index + 1 :])


def _earlier(trigger: Trigger) -> Iterator[Trigger]:
    if trigger.at_url:
        yield trigger.model_copy(update={"at_url": None})
    for count in ("at_action", "after_requests"):
        yield from (trigger.model_copy(update={count: value}) for value in range(getattr(trigger, count)))
