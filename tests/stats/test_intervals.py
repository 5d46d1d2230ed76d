import numpy as np
import pytest
from scipy import stats

from skidpad.stats.intervals import clustered, wilson


@pytest.mark.parametrize(("passed", "count"), [(0, 10), (3, 10), (10, 10), (117, 150), (1, 2)])
def test_where_every_group_is_one_trial_it_is_scipys_wilson_interval(passed, count):
    expected = stats.binomtest(passed, count).proportion_ci(method="wilson")
    assert wilson(passed / count, count) == pytest.approx(expected)
    assert clustered([[1]] * passed + [[0]] * (count - passed), count) == pytest.approx(expected)


def test_one_group_tells_nothing_of_others():
    assert clustered([[1, 0, 1]], 3) is None


def test_it_covers_the_true_rate_when_a_groups_tasks_go_together_where_wilsons_does_not():
    chance, covered, covered_by_wilson = np.random.default_rng(0), 0, 0
    for _ in range(1000):
        groups = (chance.random((15, 8)) < chance.beta(0.7, 0.3, (15, 1))).astype(float)
        low, high = clustered(groups.tolist(), groups.size)
        covered += low <= 0.7 <= high
        low, high = wilson(groups.mean(), groups.size)
        covered_by_wilson += low <= 0.7 <= high
    assert 930 <= covered <= 985
    assert covered_by_wilson < 750
