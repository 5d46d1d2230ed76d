"""Against SciPy, and against values that can be worked out by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from skidpad.stats.paired import change_interval, holm, more_tasks_needed, sign_flip

fifths = st.integers(-10, 10).map(lambda tenths: tenths / 10)


def by_scipy(groups):
    sums = np.round([sum(group) for group in groups], 9)
    options = {"permutation_type": "samples", "alternative": "less", "n_resamples": np.inf}
    return stats.permutation_test((sums,), lambda x, axis: np.round(x.sum(axis), 6), vectorized=True, **options).pvalue


@given(
    st.lists(st.lists(fifths | st.sampled_from([1 / 3, -2 / 3, 1 / 7]), min_size=1, max_size=3), min_size=2, max_size=9)
)
def test_the_sign_flip_test_is_scipys_exact_one(groups):
    assert sign_flip(groups) == pytest.approx(by_scipy(groups))


def test_with_any_real_changes_it_is_close():
    groups = [[change] for change in np.random.default_rng(1).normal(-0.1, 0.3, 14)]
    assert sign_flip(groups) == pytest.approx(by_scipy(groups), abs=1e-3)


@pytest.mark.parametrize(("fell", "rose"), [(11, 0), (9, 4), (400, 330), (0, 3)])
def test_with_one_rollout_it_is_the_exact_sign_test(fell, rose):
    groups = [[-1.0]] * fell + [[1.0]] * rose + [[0.0]] * 20
    assert sign_flip(groups) == pytest.approx(stats.binomtest(fell, fell + rose, alternative="greater").pvalue)


def test_tasks_of_one_group_are_one_observation():
    assert (sign_flip([[-1.0]] * 10), sign_flip([[-1.0] * 5] * 2), sign_flip([[0.0]])) == (2**-10, 0.25, 1)


def test_holm():
    # The sorted values times 5, 4, 3, 2 and 1, never falling and never above 1.
    assert holm([0.04, 0.01, 0.6, 0.011, 0.9]) == pytest.approx([0.12, 0.05, 1, 0.05, 1])
    assert holm([]) == []


def test_the_interval_is_the_paired_t_interval():
    changes = np.random.default_rng(2).normal(-0.05, 0.4, 60).clip(-1, 1)
    expected = stats.ttest_1samp(changes, 0).confidence_interval(0.9)
    assert change_interval([[change] for change in changes]) == pytest.approx(expected)
    assert change_interval([[change] * 3 for change in changes]) == pytest.approx(expected)  # copies tell nothing more


@pytest.mark.parametrize("tasks", [2, 30, 200])
def test_where_nothing_changed_it_is_the_exact_bound_for_no_event(tasks):
    bound = stats.binomtest(0, tasks, alternative="less").proportion_ci().high
    assert change_interval([[0.0]] * tasks) == pytest.approx((-bound, bound))


def test_how_many_more_tasks():
    assert more_tasks_needed([[0.0]] * 10, 0.1, 12) == 19  # 0.9 ** 29 is the first power under 0.05
    assert more_tasks_needed([[-1.0]] * 3, 0.1, 12) == 5  # 12 * 2 ** -8 is the first under 0.05
    noisy = [[0.4], [-0.4]] * 10
    enough = 20 + more_tasks_needed(noisy, 0.1, 12)
    assert change_interval((noisy * 9)[: enough + enough % 2])[0] > -0.1 > change_interval((noisy * 9)[: enough - 8])[0]
