"""Whether something fell between two runs, from the change in each task, by group."""

import bisect
import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from skidpad.stats.intervals import Groups, Interval, mean_and_variance, t_quantile

ALPHA = 0.05
_EXACT = 2 * math.lcm(*range(1, 13))
"""In units of one part in this, the means of up to 12 rollouts that score 0, 0.5 or 1 are whole numbers."""
_FINEST = 2**18
_MOST_TASKS = 100_000


def sign_flip(groups: Groups) -> float:
    """The chance of so great a fall, if each group's change were as likely to have had the other sign.

    It counts all the ways, by convolution, so it draws no sample and has no seed.
    """
    changes = np.array([math.fsum(group) for group in groups])
    sizes = np.rint(np.abs(changes) * _EXACT).astype(np.int64)
    sizes //= max(1, math.gcd(*sizes))
    if sizes.sum() > _FINEST:
        sizes = np.ceil(sizes * (_FINEST / sizes.sum())).astype(np.int64)
    # The fall is as great or greater wherever the rises add up to no more than they did.
    chances = np.zeros(sizes[changes > 0].sum() + 1)
    chances[0] = 1
    for size in sizes[sizes > 0]:
        chances[size:] += chances[:-size]  # NumPy reads overlapping slices as they were
        chances /= 2
    return min(1.0, float(chances.sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted, so that the chance of any false alarm among them all is at most the level that they are held to."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for position, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = min(1.0, max(highest, (len(p_values) - position) * p_values[index]))
    return adjusted


def fewest_groups(tests: int) -> int:
    """With fewer, the test cannot be significant even if every group falls."""
    return math.ceil(math.log2(tests / ALPHA))


def change_interval(groups: Groups) -> Interval | None:
    """For the mean change. Each end is a one-sided bound at `ALPHA`. Unknown with fewer than two groups."""
    if len(groups) < 2:
        return None
    mean, reach = mean_and_variance(groups)[0], _reach(groups, sum(map(len, groups)))
    return max(-1.0, mean - reach), min(1.0, mean + reach)


def more_tasks_needed(groups: Groups, margin: float, tests: int) -> int | None:
    """How many more would settle it either way, if they went as these did. None if it would take too many."""
    tasks, mean = sum(map(len, groups)), mean_and_variance(groups)[0]
    strictest = NormalDist().inv_cdf(1 - ALPHA / tests)
    spread = math.sqrt(math.fsum(math.fsum(group) ** 2 for group in groups)) / tasks  # the test's own, about zero

    def is_settled(total: int) -> bool:
        if len(groups) * total / tasks < fewest_groups(tests):
            return False
        significant = mean < 0 and -mean >= strictest * spread * math.sqrt(tasks / total)
        return significant or mean - _reach(groups, total) > -margin

    totals = range(tasks + 1, _MOST_TASKS)
    found = bisect.bisect_left(totals, True, key=is_settled)
    return totals[found] - tasks if found < len(totals) else None


def _reach(groups: Groups, total: int) -> float:
    """Half the interval's width, were there `total` tasks like these."""
    count, scale = len(groups), total / sum(map(len, groups))
    variance = mean_and_variance(groups)[1] * count / max(1, count - 1)
    by_spread = t_quantile(1 - ALPHA, max(2, round(count * scale))) * math.sqrt(variance / scale)
    # If no task changed there is no spread, yet this share of tasks could have broken with none of these among them.
    return max(by_spread, 1 - math.pow(ALPHA, 1 / total))
