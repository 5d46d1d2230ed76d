"""How well a judge's verdicts agree with labels. A pass is a positive, and what is undefined is None."""

import math
from statistics import NormalDist
from typing import NamedTuple

from skidpad.stats.intervals import CONFIDENCE, Interval, wilson


class Estimate(NamedTuple):
    value: float | None
    interval: Interval | None


class Confusion(NamedTuple):
    tp: int
    fp: int
    """The judge passed what is labelled a fail."""
    fn: int
    tn: int

    @property
    def precision(self) -> Estimate:
        return _rate(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> Estimate:
        return _rate(self.tp, self.tp + self.fn)

    @property
    def agreement(self) -> Estimate:
        return _rate(self.tp + self.tn, sum(self))

    @property
    def kappa(self) -> Estimate:
        """Cohen's kappa, with the large-sample interval of Fleiss, Cohen and Everitt (1969).

        Where that has no width, as when every verdict is right, it would claim a certainty that no sample gives, and
        is None.
        """
        count = sum(self)
        cells = {(True, True): self.tp, (False, True): self.fp, (True, False): self.fn, (False, False): self.tn}
        labels = {True: self.tp + self.fn, False: self.fp + self.tn}
        verdicts = {True: self.tp + self.fp, False: self.fn + self.tn}
        # In whole numbers, as shares of count squared, so that the cases with no answer are found exactly.
        chance = sum(labels[side] * verdicts[side] for side in (True, False))
        room, misses = count**2 - chance, count * (self.fp + self.fn)
        if not room:
            return Estimate(None, None)
        kappa = (room - misses) / room

        # Their variance is that of each row's influence on kappa.
        influence = {
            (label, verdict): (label == verdict) * room * count - (verdicts[label] + labels[verdict]) * misses
            for label, verdict in cells
        }
        total, squares = (sum(cells[cell] * influence[cell] ** power for cell in cells) for power in (1, 2))
        variance = (count * squares - total**2) / (count * room**4)
        if not variance:
            return Estimate(kappa, None)
        reach = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * math.sqrt(variance)
        return Estimate(kappa, (max(-1.0, kappa - reach), min(1.0, kappa + reach)))


def _rate(hits: int, count: int) -> Estimate:
    return Estimate(hits / count, wilson(hits / count, count)) if count else Estimate(None, None)
