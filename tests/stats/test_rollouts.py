"""pass@k and pass^k."""

from itertools import combinations
from statistics import fmean

import pytest

from skidpad.stats.rollouts import pass_at_k, pass_hat_k


@pytest.mark.parametrize(
    ("k", "by_passes"),
    [
        (1, [0, 0.2, 0.4, 0.6, 0.8, 1]),
        (2, [0, 0.4, 0.7, 0.9, 1, 1]),
        (3, [0, 0.6, 0.9, 1, 1, 1]),
        (4, [0, 0.8, 1, 1, 1, 1]),
    ],
)
def test_pass_at_k_of_five_rollouts(k, by_passes):
    assert [pass_at_k(5, c, k) for c in range(6)] == pytest.approx(by_passes)


@pytest.mark.parametrize("m", range(1, 8))
def test_both_agree_with_counting_every_draw(m):
    for c in range(m + 1):
        for k in range(1, m + 1):
            draws = list(combinations([True] * c + [False] * (m - c), k))
            assert pass_at_k(m, c, k) == pytest.approx(fmean(map(any, draws)))
            assert pass_hat_k(m, c, k) == pytest.approx(fmean(map(all, draws)))


@pytest.mark.parametrize(("m", "c", "k"), [(2, 2, 3), (0, 0, 1), (2, 1, 0)])
def test_both_are_unknown_without_k_rollouts(m, c, k):
    assert (pass_at_k(m, c, k), pass_hat_k(m, c, k)) == (None, None)
