from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy import special
from statsmodels.stats.power import TTestPower

from analysis.stats.plan import Plan, Spread
from analysis.stats.verdict.pages import Pages
from analysis.stats.verdict.rules import Rules
from judging.designs.catalogue import DESIGNS
from tests.support.simulated.crowds import Crowd, judged, panel
from tests.support.simulated.plans import Case, outcomes

ASSUMED = Spread.assumed(DESIGNS["checklist"], 1, 5)
# With tastes of 0.5 these give tick rates of about 37.5% and 22.5%.
LOGITS = special.logit([0.375, 0.225]) * 1.083


def test_with_one_page_a_judge_a_fixed_size_is_that_of_the_t_test():
    plan = Plan(0.5, Spread(0.3, 0.2, 0.5), sources=2, per_judge=1, final=True)
    assert plan.size.submissions == np.ceil(TTestPower().solve_power(0.5, alpha=0.04, power=0.8))


@pytest.mark.parametrize("fixed", [False, True])
def test_a_study_of_the_planned_size_finds_the_gap_about_as_often_as_promised(fixed):
    size, rng = Plan(0.15, ASSUMED, sources=2, documents=200, final=fixed).size, np.random.default_rng(0)
    crowd = Crowd(size.judges, 200, "in turn", 0.5)
    studies = (crowd.visits(rng, size.submissions, LOGITS).ticks() for _ in range(200))
    assert (
        0.72
        <= np.mean([judged(pages, fixed_size=fixed * len(pages)).general.beaten == [1] for pages in studies])
        <= 0.95
    )


def test_a_panel_of_the_planned_size_finds_the_gap_about_as_often_as_promised():
    size, rng = Plan(0.15, ASSUMED, sources=2, panel=2).size, np.random.default_rng(0)
    studies = (panel(rng, 2, size.documents, LOGITS).ticks() for _ in range(200))
    assert (size.judges, size.submissions) == (2, 2 * size.documents)
    assert 0.72 <= np.mean([judged(pages, panel=2).general.beaten == [1] for pages in studies]) <= 0.97


@pytest.mark.parametrize(
    "harder", [{"difference": 0.05}, {"sources": 8}, {"sources_per_page": 2}, {"documents": 200}, {"power": 0.95}]
)
def test_asking_for_more_takes_more_submissions(harder):
    plan = Plan(0.1, ASSUMED)
    assert replace(plan, **harder).size.submissions > plan.size.submissions > replace(plan, final=True).size.submissions


@pytest.mark.parametrize("members", [0, 3])
def test_no_number_of_judges_makes_up_for_too_few_documents(members):
    assert Plan(0.05, ASSUMED, documents=6, panel=members, final=True).size is None


@pytest.mark.slow
@pytest.mark.parametrize("final", [False, True])
def test_a_plan_from_a_small_pilot_keeps_its_promise(final):
    case = Case((60, 6, 30), (0.4, 0.2), documents=2000)
    won = [won for _, won in outcomes(case, final, 200, np.random.default_rng(0))]
    assert len(won) > 190 and 0.76 <= np.mean(won) <= 0.95


@pytest.mark.parametrize("members", [0, 3])
def test_what_is_within_reach_can_be_planned_and_a_smaller_gap_takes_more(members):
    plan = Plan(0.01, ASSUMED, documents=30, panel=members)
    gap = plan.within_reach()
    assert plan.size is None and replace(plan, difference=gap).size
    smaller = replace(plan, difference=0.9 * gap).size
    assert smaller is None or smaller.submissions > replace(plan, difference=gap).size.submissions


def pilot(judge, document, x):
    return Pages(judge, document, np.ones((2, len(x))), np.array([x, np.zeros(len(x))]))


def test_a_pilot_gives_back_the_variances_that_made_it():
    rng = np.random.default_rng(0)
    judge, document = rng.integers(1000, size=(2, 20_000))
    x = 7 + rng.normal(0, 1, 1000)[judge] + rng.normal(0, 2, 1000)[document] + rng.normal(0, 3, 20_000)
    found = np.median(astuple(Spread.measured(pilot(judge, document, x), Rules(), ASSUMED)), axis=1)
    assert found == pytest.approx((1, 4, 9), rel=0.15)


def test_sources_that_nobody_ticks_do_not_make_a_pilot_look_steadier():
    pages = Crowd(20, 60, "in turn", 0.5).visits(np.random.default_rng(0), 200, [0, 0, -20, -20, -20]).ticks()
    two = replace(pages, shown=pages.shown[:2], total=pages.total[:2])
    assert np.array_equal(*(astuple(Spread.measured(each, Rules(), ASSUMED)) for each in (pages, two)))


def test_what_a_pilot_cannot_tell_apart_is_shared_out_as_assumed():
    own, x = np.arange(50), np.tile([1.0, -1.0], 25)
    found = Spread.measured(pilot(own, own, x), Rules(), Spread(1, 1, 2))
    assert np.median(astuple(found), axis=1) == pytest.approx(np.array([0.25, 0.25, 0.5]) * x.var(ddof=1), rel=0.02)
