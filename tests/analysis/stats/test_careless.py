import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.stats.careless import agreement, describe_judges, fails_checks
from tests.support.simulated.careless import CROWDS, KINDS, Crowd, flag_rates, simulate


@pytest.mark.parametrize("design", ["checklist", "phrase-rating", "set-rating", "set-preference"])
def test_careless_judges_are_flagged_and_careful_ones_are_not(design):
    rates = flag_rates(Crowd(design), studies=25)
    assert min(rates["coin"], rates["everything"], rates["nothing"]) >= 0.9
    assert rates["careful"] <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize("crowd", [CROWDS["Checklist, about 5% ticked"], Crowd(pages=1), Crowd(pages=2)])
def test_few_pages_or_few_ticks_do_not_make_the_careful_look_careless(crowd):
    assert flag_rates(crowd, studies=20)["careful"] <= 0.05


@pytest.mark.parametrize(
    ("design", "top", "bottom"),
    [
        ("checklist", "ticks everything", "ticks nothing"),
        ("set-rating", "rates all alike", "rates all alike"),
        ("set-preference", "always left", "always neither"),
    ],
)
def test_a_habit_is_named_for_its_design(design, top, bottom):
    votes, traces, kinds = simulate(Crowd(design), np.random.default_rng(0))
    flags = describe_judges(votes, traces)["flags"]
    assert all(top in found for found in flags[kinds == KINDS.index("everything")])
    assert all(found == [bottom] for found in flags[kinds == KINDS.index("nothing")])


def test_agreement_is_pearsons_correlation_with_the_mean_of_the_trusted_others(monkeypatch):
    monkeypatch.setattr("analysis.stats.careless.BATCH", 50)
    grid = np.random.default_rng(1).integers(0, 5, (4, 30)).astype(float)
    judge, target = np.indices(grid.shape).reshape(2, -1)
    cast = pd.DataFrame({"judge": judge, "target": target, "value": grid.ravel()})
    found, shared = agreement(cast, np.array([True, True, True, False]))
    assert found[0] == pytest.approx(stats.pearsonr(grid[0], grid[1:3].mean(axis=0)).statistic)
    assert found[3] == pytest.approx(stats.pearsonr(grid[3], grid[:3].mean(axis=0)).statistic)
    assert list(shared) == [30] * 4


def test_failing_checks_takes_more_than_a_careful_judges_slips():
    cases = {(0, 0): False, (1, 1): False, (2, 2): True, (2, 4): False, (3, 4): True, (6, 20): False, (7, 20): True}
    cases[80, 500] = False  # no chance, but no great share either
    judges = pd.DataFrame([{"checks": checks, "checks_passed": checks - failed} for failed, checks in cases])
    assert list(fails_checks(judges)) == list(cases.values())


@pytest.mark.parametrize(("usual", "flagged"), [(30, True), (0.05, False)])
def test_a_judge_is_too_fast_only_beside_others_who_take_their_time(usual, flagged):
    votes, traces, _ = simulate(Crowd(), np.random.default_rng(0))
    traces["seconds"] = np.where(votes.submissions["judge"] == 0, usual / 10, usual)
    fast = ["too fast" in flags for flags in describe_judges(votes, traces)["flags"]]
    assert fast == [flagged] + [False] * 59
