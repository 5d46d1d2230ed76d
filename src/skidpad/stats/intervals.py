"""Intervals for rates. Tasks from one template tend to pass or fail together, so a group of them is one observation."""

import math
from collections.abc import Sequence
from statistics import NormalDist

CONFIDENCE = 0.95
Interval = tuple[float, float]
Groups = Sequence[Sequence[float]]
"""Values, by group. None of the groups is empty."""


def wilson(rate: float, count: float) -> Interval:
    """For a rate among so many independent trials."""
    square = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2
    centre = (rate * count + square / 2) / (count + square)
    reach = math.sqrt(square * (rate * (1 - rate) * count + square / 4)) / (count + square)
    return (centre - reach if rate > 0 else 0.0), (centre + reach if rate < 1 else 1.0)


def mean_and_variance(groups: Groups) -> tuple[float, float]:
    """The mean of all the values, and its variance by the sandwich estimator, with no correction for few groups."""
    count = sum(map(len, groups))
    mean = math.fsum(map(math.fsum, groups)) / count
    return mean, math.fsum((math.fsum(group) - mean * len(group)) ** 2 for group in groups) / count**2


def t_quantile(probability: float, groups: int) -> float:
    from scipy.special import stdtrit  # it takes longer to import than most commands take to run

    return float(stdtrit(groups - 1, probability))


def clustered(groups: Groups, trials: int) -> Interval | None:
    """For the mean of values from 0 to 1 that stand for so many trials in all. Unknown with fewer than two groups.

    It is Wilson's interval at the effective sample size of Korn and Graubard (1998), and so is Wilson's own where
    every group is one trial. Unlike a bootstrap, it does not shrink to nothing when all pass.
    """
    if len(groups) < 2:
        return None
    mean, variance = mean_and_variance(groups)
    if mean in (0, 1):  # nothing shows how alike a group's trials are, so they are taken to be the same
        return wilson(mean, len(groups))
    effective = min(trials, mean * (1 - mean) / variance) if variance else trials
    if trials == len(groups):
        return wilson(mean, effective)
    tail = (1 + CONFIDENCE) / 2
    return wilson(mean, effective * (t_quantile(tail, trials) / t_quantile(tail, len(groups))) ** 2)
