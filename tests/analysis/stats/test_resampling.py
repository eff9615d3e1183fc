import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from analysis.stats import resampling


def test_the_interval_agrees_with_scipys_percentile_bootstrap():
    values = np.random.default_rng(1).beta(1, 4, size=(1500, 2))
    ours = resampling.interval(resampling.bootstrap_means(values)[:, 1])
    theirs = stats.bootstrap([values[:, 1]], np.mean, method="percentile", n_resamples=4000, rng=2)
    assert ours == pytest.approx(tuple(theirs.confidence_interval), abs=0.0008)


@pytest.mark.parametrize("lead", [0, 0.1, 0.3])
def test_the_paired_test_agrees_with_scipys_exact_permutation_test(lead):
    values = np.random.default_rng(3).random((12, 2)).round(1) + np.array([lead, 0])
    flipped = resampling.flipped_means(values)
    ours = resampling.p_value(np.subtract(*values.mean(axis=0)), flipped[:, 0] - flipped[:, 1])
    exact = stats.permutation_test(list(values.T), lambda a, b: np.mean(a - b), permutation_type="samples")
    assert ours == pytest.approx(exact.pvalue, abs=0.015)


def test_equal_columns_have_a_p_of_one():
    flipped = resampling.flipped_means(np.full((30, 2), 0.1))
    assert resampling.p_value(0, flipped[:, 0] - flipped[:, 1]) == 1


@pytest.mark.slow
@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
@settings(max_examples=8)  # statsmodels collects garbage at every call
def test_holm_agrees_with_statsmodels(p):
    assert resampling.holm(np.array(p)) == pytest.approx(multipletests(p, method="holm")[1])
