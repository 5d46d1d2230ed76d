import numpy as np
import pytest
from scipy import stats

from skidpad.stats.agreement import Confusion

TABLES = [(20, 10, 5, 15), (45, 25, 15, 15), (210, 75, 85, 736), (4, 12, 4, 0), (8, 4, 0, 8)]


def kappa_of(shares):
    table = shares.reshape(2, 2)
    chance = table.sum(0) @ table.sum(1)
    return (np.trace(table) - chance) / (1 - chance)


def test_kappa_by_hand():
    # They agree on 70%, and would on 50% by chance; then on 60%, against 54%.
    assert Confusion(20, 10, 5, 15).kappa.value == pytest.approx(0.2 / 0.5)
    assert Confusion(45, 25, 15, 15).kappa.value == pytest.approx(0.06 / 0.46)


@pytest.mark.parametrize("counts", TABLES)
def test_the_interval_of_kappa_is_the_delta_methods(counts):
    shares = np.array(counts) / sum(counts)
    slopes = np.array([kappa_of(shares + step) - kappa_of(shares - step) for step in np.eye(4) * 1e-6]) / 2e-6
    variance = slopes @ stats.multinomial(1, shares).cov() @ slopes / sum(counts)
    assert Confusion(*counts).kappa.interval == pytest.approx(
        stats.norm(kappa_of(shares), variance**0.5).interval(0.95)
    )


@pytest.mark.parametrize("counts", TABLES)
def test_rates_agree_with_scipy(counts):
    tp, fp, fn, tn = matrix = Confusion(*counts)
    for estimate, hits, misses in (
        (matrix.precision, tp, fp),
        (matrix.recall, tp, fn),
        (matrix.agreement, tp + tn, fp + fn),
    ):
        test = stats.binomtest(hits, hits + misses)
        assert (estimate.value, *estimate.interval) == pytest.approx(
            (test.statistic, *test.proportion_ci(method="wilson"))
        )


def test_what_is_undefined_is_none():
    never_passes, empty = Confusion(0, 0, 3, 5), Confusion(0, 0, 0, 0)
    assert (never_passes.precision, never_passes.recall.value, never_passes.kappa) == ((None, None), 0, (0, None))
    assert empty.agreement == empty.kappa == Confusion(9, 0, 0, 0).kappa == (None, None)
    assert Confusion(8, 0, 0, 12).kappa == (1, None)
