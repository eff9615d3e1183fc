import numpy as np
import pytest
import statsmodels.api as sm
from scipy import integrate, stats
from statsmodels.stats.multitest import multipletests

from analysis.stats.verdict import decide
from analysis.stats.verdict.claims import holm_levels
from analysis.stats.verdict.interval import Estimate, mixture_bound
from analysis.stats.verdict.pages import Pages
from analysis.stats.verdict.rules import Rules
from analysis.stats.verdict.scores import scores
from analysis.stats.verdict.variance import Sample, variances
from tests.support.simulated.crowds import HUSSEY, Crowd, judged


def by_deleting(x, weight, groups):
    """The jackknife the slow way."""
    left_out = [np.average(x[groups != g], weights=weight[groups != g]) for g in set(groups)]
    return (len(left_out) - 1) * np.mean((np.array(left_out) - np.average(x, weights=weight)) ** 2)


def crowd_pages(seed, n=150):
    return Crowd(20, 25, "1/rank", 0.5).visits(np.random.default_rng(seed), n, [-0.5, -0.8]).ticks()


@pytest.mark.parametrize("seed", range(5))
def test_the_interval_equals_one_worked_out_by_deleting_each_judge_document_and_submission(seed):
    pages = crowd_pages(seed)
    x, n = (pages.total[0] - pages.total[1]) / 5, len(pages)
    weight = np.array([1 / np.sqrt(list(pages.judge).count(judge)) for judge in pages.judge])
    vj, vd, vs = (by_deleting(x, weight, groups) for groups in (pages.judge, pages.document, np.arange(n)))
    dfj, dfd = (
        weight.sum() ** 2 / sum(weight[c == g].sum() ** 2 for g in set(c)) - 1 for c in (pages.judge, pages.document)
    )
    tail = stats.norm.sf(np.sqrt((1 + 10 / n) * np.log((1 + n / 10) / 0.05**2)))
    tj, td = stats.t.isf(tail, [min(dfj, dfd), dfd])
    general, given = np.sqrt([tj**2 * max(vj, vs) + td**2 * max(vd - vs, 0), td**2 * max(vd, vs)])

    verdict, mean = judged(pages), np.average(x, weights=weight)
    for claim, reach in ((verdict.general, general), (verdict.given, given)):
        pair = claim.comparisons[0]
        found = (pair if pair.source == 0 else pair.reversed()).intervals[0]
        assert (found.difference, found.low, found.high) == pytest.approx((mean, mean - reach, mean + reach))


def test_the_variance_by_submission_agrees_with_statsmodels():
    pages = crowd_pages(0)
    x = pages.total[0] - pages.total[1]
    fit = sm.WLS(x, np.ones(len(x)), weights=np.bincount(pages.judge)[pages.judge] ** -0.5).fit(cov_type="HC3")
    found = variances(Sample(pages.judge, pages.document, "judges"), x, 5)
    assert found.mean == pytest.approx(fit.params[0])
    assert found.by_page == pytest.approx(fit.bse[0] ** 2 * (len(x) - 1) / len(x))


@pytest.mark.parametrize("n", [2, 40, 5000])
def test_at_the_bound_the_mixed_likelihood_ratio_is_one_over_alpha(n):
    total = mixture_bound(n, 0.05) * np.sqrt(n)

    def ratio(mean):
        return np.exp(mean * total - n * mean**2 / 2) * stats.norm.pdf(mean, scale=np.sqrt(1 / 10))

    assert integrate.quad(ratio, -8, 8, points=[total / (n + 10)])[0] == pytest.approx(20, rel=1e-4)


def test_with_a_judge_and_a_document_a_submission_the_final_analysis_is_the_paired_t_test():
    ratings = np.random.default_rng(3).integers(0, 11, (2, 60)) * np.c_[[1.0, 0.8]]
    own = np.arange(60)
    verdict = decide(Pages(own, own, np.ones((2, 60)), ratings), ["a", "b"], Rules(high=10, fixed_size=60))
    test = stats.ttest_rel(*ratings[verdict.ranking])
    found = verdict.general.comparisons[0].intervals[0]
    assert (found.low, found.high, found.p) == pytest.approx((*test.confidence_interval(0.96), test.pvalue))


def test_the_given_claim_of_judges_who_saw_the_same_documents_is_the_t_test_on_the_documents_means():
    pages = Crowd(3, 40, "together", 1.0, "judges").visits(np.random.default_rng(0), 120, [0, -0.4]).ticks()
    means = pages.total.reshape(2, 40, 3).mean(axis=2)
    found = judged(pages, analysis="final").given.comparisons[0].intervals[0]
    assert found.p == pytest.approx(stats.ttest_rel(*means).pvalue)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_the_steps_decide_the_pairs_that_statsmodels_holm_rejects(seed):
    t = np.random.default_rng(seed).normal(3, 1, 15)
    pairs = [[Estimate(mean, 30, 10, ((1.0, 29),))] for mean in t]
    found = [pair[0].side(level, True) != 0 for pair, level in zip(pairs, holm_levels(pairs, 0.04, True), strict=True)]
    assert found == list(multipletests(2 * stats.t.sf(abs(t), 29), 0.04, "holm")[0])


@pytest.mark.parametrize("mean", [0.3, -4, 60])
def test_at_the_level_of_its_p_value_an_interval_ends_at_zero(mean):
    estimate = Estimate(mean, 300, 1000, ((1.0, 2), (2.0, 99)))
    assert estimate.reach(estimate.interval(0.04, final=True).p, final=True) == pytest.approx(abs(mean))


def test_a_score_is_the_plain_mean_with_its_t_interval_and_its_range_of_ranks():
    ratings = np.random.default_rng(3).integers(0, 5, (3, 60)) + np.c_[[0.0, 5, 5]]
    own = np.arange(60)
    found = scores(decide(Pages(own, own, np.ones((3, 60)), ratings), "abc", Rules(high=10, analysis="final")))
    assert [(score.rank_low, score.rank_high) for score in found] == [(1, 2), (1, 2), (3, 3)]
    interval = stats.ttest_1samp(ratings[0], 0).confidence_interval()
    assert (found[2].mean, found[2].low, found[2].high) == pytest.approx((ratings[0].mean(), *interval))


def test_an_interval_never_leaves_the_possible_range():
    pages = Crowd(5, 5, "in turn").visits(np.random.default_rng(0), 10, HUSSEY).ratings(10, 1)
    assert {(i.low, i.high) for c in judged(pages, high=10).general.comparisons for i in c.intervals} == {(-10, 10)}
