from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.stats.verdict.claims import Claim, Comparison
from analysis.stats.verdict.interval import Interval
from analysis.stats.verdict.pages import Pages
from tests.support.simulated.crowds import EQUAL, FEW, HUSSEY, TEN, TWELVE, Crowd, draw, judged, narrowed, only, panel
from tests.support.simulated.watching import first_winner, nearness


def fresh(*totals, shown=5):
    """Each page by a new judge on a new document."""
    total = np.array(totals, float)
    own = np.arange(total.shape[1])
    return Pages(own, own, np.reshape(shown, (-1, 1)) + np.zeros(total.shape), total)


def together(judges, *totals):
    """Every judge judges every document, and gives it the same votes."""
    pages = fresh(*np.repeat(totals, judges, axis=1))
    return replace(pages, judge=pages.judge % judges, document=pages.document // judges)


def wins(claim):
    return {(win.source, win.other) for win in claim.wins}


@pytest.mark.slow
@pytest.mark.parametrize("general", [False, True])
@pytest.mark.parametrize("crowd", [TEN[1], TEN[-1], *FEW], ids=str)
def test_equal_sources_seldom_get_a_winner_however_often_they_are_read(crowd, general):
    crowd = crowd if general else replace(crowd, neutral="judges")
    pages = crowd.visits(np.random.default_rng(0), 200, EQUAL, studies=600).ticks()
    assert np.isfinite(first_winner(pages, general)).mean() <= 0.05
    assert (nearness(pages, general, "final") > 1).mean() <= 0.055


@pytest.mark.parametrize("general", [False, True])
def test_the_benchmark_finds_the_first_winner_that_reading_every_verdict_finds(general):
    pages = TEN[1].visits(np.random.default_rng(0), 120, [0, -1, -1], studies=4).ticks([5, 5, 4])
    expected = []
    for total in pages.total.swapaxes(0, 1):
        verdicts = (judged(replace(pages, total=total).first(n)) for n in range(1, 121))
        expected.append(next((len(v.rows) for v in verdicts if (v.general if general else v.given).wins), np.inf))
    assert min(expected) < 120
    assert list(first_winner(pages, general)) == expected


def test_husseys_gap_is_found_within_fifty_submissions():
    pages = TEN[1].visits(np.random.default_rng(0), 100, HUSSEY, studies=100).ticks()
    assert np.median(first_winner(pages, general=True)) <= 50


def test_three_judges_get_a_given_winner_and_no_general_one():
    pages = Crowd(3, 50, "together", 0.3).visits(np.random.default_rng(0), 150, [0.4, -1.15]).ticks()
    verdict = judged(pages)
    assert (verdict.side, wins(verdict.given), wins(verdict.general)) == ("judges", {(0, 1)}, set())


def test_judges_who_share_no_document_get_a_given_winner():
    assert wins(judged(replace(fresh([4, 2] * 30, [1] * 60), judge=np.arange(60) // 20)).given) == {(0, 1)}


@pytest.mark.parametrize("rules", [{}, {"panel": 3}, {"panel": 3, "analysis": "interim"}])
def test_twenty_seven_narrow_wins_and_no_loss_decide_a_pair(rules):
    assert wins(judged(together(3, [3] * 27 + [2] * 3, [2] * 30), **rules).given) == {(0, 1)}


def test_later_votes_overturn_an_early_win():
    pages = fresh([5] * 20 + [0, 1] * 500, [0] * 20 + [4, 5] * 500)
    assert [wins(judged(pages.first(n)).general) for n in (20, 44, 1020)] == [{(0, 1)}, set(), {(1, 0)}]


def test_the_order_of_the_votes_does_not_matter():
    rng = np.random.default_rng(0)
    pages, order = TEN[1].visits(rng, 200, HUSSEY).ticks([5, 4, 3]), rng.permutation(200)
    shuffled = Pages(pages.judge[order], pages.document[order], pages.shown[:, order], pages.total[:, order])
    first, second = ([i.low for c in judged(p).general.comparisons for i in c.intervals] for p in (pages, shuffled))
    assert first == pytest.approx(second)


@pytest.mark.parametrize("rules", [{}, {"panel": 3}])
def test_the_submissions_up_to_decided_at_name_the_winner(rules):
    rng = np.random.default_rng(1)
    pages = (panel(rng, 3, 100, HUSSEY) if rules else TEN[1].visits(rng, 300, HUSSEY)).ticks()
    verdict = judged(pages, **rules)
    assert len(verdict.general.wins) == 2
    for win in verdict.general.wins:
        assert verdict.decided_at(win) < 150
        assert (win.source, win.other) in wins(judged(pages.first(verdict.decided_at(win)), **rules).general)


def test_a_few_equal_votes_make_no_winner():
    assert not judged(fresh([1] * 12, [0] * 12)).given.wins
    # Many judges who agree on four documents say no more about other documents than four tosses of a coin.
    assert not judged(together(4, [5] * 4, [0] * 4), analysis="final").given.wins


@pytest.mark.parametrize("n", [5, 6, 8, 11, 14, 19, 27, 60])
def test_one_judges_tosses_of_a_coin_name_a_winner_in_at_most_one_study_of_twenty(n):
    heads = np.tri(n + 1, n, -1)
    pages = Pages(np.zeros(n, int), np.arange(n), np.ones((2, n)), np.array([heads, 1 - heads]))
    assert stats.binom.pmf(range(n + 1), n, 0.5) @ (nearness(pages, False, "final") > 1) <= 0.05


def test_sources_that_always_tie_are_not_at_once_within_a_margin():
    assert judged(fresh([2] * 20, [2] * 20)).general.unsettled(0.05)


def test_a_study_closes_only_when_one_more_submission_cannot_easily_undo_its_verdict():
    pages = fresh([3, 1, 2, 3, 2] * 60, [1, 3, 0, 2, 2] * 60)
    claims = [judged(pages.first(n)).general for n in range(300)]
    won, closed = (
        next(n for n, c in enumerate(claims) if test(c)) for test in (lambda c: c.wins, lambda c: c.complete(0, False))
    )
    assert not all(claim.wins for claim in claims[won:])
    assert all(claim.wins for claim in claims[closed:])


def test_a_narrow_defeat_of_a_retired_source_does_not_keep_a_study_open():
    def pair(source, other, low):
        return Comparison(source, other, (Interval(0.5, low, 1 - low),), 100)

    claim = Claim([0, 1, 2], [pair(0, 1, 0.3), pair(0, 2, 0.001), pair(1, 2, -0.1)])
    assert (claim.retirable, claim.complete(0, best_only=True), claim.complete(0, best_only=False)) == (
        [2],
        True,
        False,
    )


def test_rounds_compare_two_sources_only_on_pages_that_showed_both():
    nan = np.nan
    pages = fresh([3, 2] * 40 + [5, 4] * 40, [1] * 80 + [nan] * 80, [nan] * 80 + [4, 4] * 40)
    claim = judged(only(pages, ~np.isnan(pages.total))).general
    found = {(c.source, c.other): (c.pages, c.intervals[0].difference) for c in claim.comparisons}
    assert found == {(0, 2): (80, pytest.approx(0.1)), (0, 1): (80, pytest.approx(0.3)), (2, 1): (0, None)}


@pytest.mark.parametrize("same", ["judge", "document"])
def test_one_judge_or_one_document_gives_only_the_given_claim_and_says_what_is_lacking(same):
    verdict = judged(replace(fresh([5] * 200, [0] * 200), **{same: np.zeros(200, int)}))
    pair = verdict.general.comparisons[0]
    assert (pair.winner, pair.intervals[0].low, pair.intervals[0].difference) == (None, None, pytest.approx(1))
    assert verdict.lacking([pair]) == verdict.side == f"{same}s"
    assert wins(verdict.given) == {(0, 1)}


@pytest.mark.parametrize("varying", ["judge", "document"])
def test_what_is_lacking_is_where_the_tastes_differ(varying):
    codes = {"judge": np.repeat(np.arange(20), 20), "document": np.tile(np.arange(20), 20)}
    verdict = judged(replace(fresh(codes[varying] % 5, [2] * 400), **codes))
    assert verdict.lacking(verdict.general.comparisons) == f"{varying}s"


def test_offering_less_does_not_win_and_neither_does_offering_more():
    best = np.tile([1, 1, 1, 0], 100)
    pair = judged(fresh(best, best + 1, shown=[1, 5])).general.comparisons[0]
    assert pair.winner is None
    assert pair.split
    assert pair.settled(0)


def test_a_shorter_list_wins_when_it_also_earns_more_ticks():
    assert judged(fresh([2, 3] * 50, [1, 0] * 50, shown=[3, 5])).general.beaten == [1]


def test_answering_only_the_easy_documents_does_not_win():
    pages = fresh([5, 0, 0, 0] * 100, [3] * 400)
    pages.shown[0] = [5, 0, 0, 0] * 100
    assert not judged(pages).general.beaten


def test_a_phrase_that_is_not_offered_counts_as_the_lowest_rating_of_the_scale():
    verdict = judged(fresh([5] * 30, [9] * 30, shown=[1, 5]), low=1, high=5)
    assert [interval.difference for interval in verdict.general.comparisons[0].intervals] == pytest.approx([3.2, 0])


def test_a_panel_is_decided_on_the_documents_that_every_member_judged():
    pages = panel(np.random.default_rng(0), 3, 80, HUSSEY).ticks()
    assert not judged(pages).general.beaten
    verdict = judged(pages.first(239), panel=3)
    assert (len(verdict.rows), verdict.general.unbeaten) == (79, [0])
    means = pages.total[:, :237].mean(axis=1) / 5
    pair = verdict.general.comparisons[0]
    assert pair.intervals[0].difference == pytest.approx(means[0] - means[pair.other])


def test_a_panel_waits_for_a_member_who_has_not_started():
    assert len(judged(panel(np.random.default_rng(0), 2, 80, HUSSEY).ticks(), panel=3).rows) == 0


def test_a_fixed_size_finds_at_its_end_what_a_live_study_cannot_unless_it_is_forfeited():
    pages = fresh([3, 1, 2, 3, 1] * 22, [1, 3, 0, 2, 2] * 22)
    assert not judged(pages).general.beaten
    assert not judged(pages.first(99), fixed_size=100).general.beaten
    assert wins(judged(pages, fixed_size=100).general) == {(0, 1)}
    assert judged(pages, fixed_size=100).general == judged(pages.first(100), analysis="final").general
    forfeited = judged(pages, fixed_size=100, forfeited=True)
    assert (forfeited.general.beaten, forfeited.final) == ([], False)
    assert forfeited.general.comparisons[0].intervals[0].high > judged(pages).general.comparisons[0].intervals[0].high


def test_equal_sources_are_settled_once_their_interval_lies_within_the_margin():
    pages = fresh([1, 2] * 300, [2, 1] * 300)
    assert judged(pages.first(60)).general.unsettled(0.05)
    assert not judged(pages).general.unsettled(0.05)
    assert judged(pages).general.unsettled(0)


def test_the_ranking_is_not_biased_by_which_pages_a_source_was_on():
    # The best source meets only strict judges and the worst only generous ones, so plain means put them the wrong way.
    pages = fresh([2] * 50 + [np.nan] * 50, [1] * 50 + [4] * 50, [np.nan] * 50 + [3] * 50)
    assert judged(only(pages, ~np.isnan(pages.total))).ranking == [0, 1, 2]


@pytest.mark.slow
def test_retiring_singles_out_the_best_of_twelve_with_half_of_the_submissions():
    rng, needed = np.random.default_rng(0), {}
    pages = Crowd(2000, 2000, "in turn", 0.3).visits(rng, 40_000, TWELVE).ticks()
    for retire in (False, True):
        *_, verdict = narrowed(rng, pages, 3, retire)
        assert verdict.general.unbeaten == [0]
        needed[retire] = len(verdict.submitted)
    assert needed[False] >= 2 * needed[True]


def test_wins_that_form_a_circle_retire_nobody():
    nan = np.nan
    pages = fresh([1, nan, 0] * 60, [0, 1, nan] * 60, [nan, 0, 1] * 60, shown=1)
    verdict = judged(only(pages, ~np.isnan(pages.total)))
    assert (len(verdict.general.beaten), verdict.general.retirable) == (3, [])


offers = st.none() | st.tuples(st.integers(0, 3), st.integers(0, 3)).map(lambda two: sorted(two, reverse=True))


@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.lists(offers, min_size=3, max_size=3)), max_size=40),
    st.integers(0, 2),
    st.sampled_from([0, 10]),
)
def test_any_votes_give_ordered_intervals_that_do_not_depend_on_the_sources_order(rows, members, size):
    judge, document = (np.array([row[at] for row in rows], int) for at in (0, 1))
    shown, total = np.array([[o or (np.nan, np.nan) for o in row[2]] for row in rows], float).reshape(-1, 3, 2).T
    verdict = judged(Pages(judge, document, shown, total), panel=members, fixed_size=size)
    mirrored = judged(Pages(judge, document, shown[::-1], total[::-1]), panel=members, fixed_size=size)
    assert {(2 - a, 2 - b) for a, b in wins(mirrored.general)} == wins(verdict.general) <= wins(verdict.given)
    for wide, narrow in zip(verdict.general.comparisons, verdict.given.comparisons, strict=True):
        for outer, inner in zip(wide.intervals, narrow.intervals, strict=True):
            if outer.low is not None:
                ends = [-1, outer.low, inner.low, inner.difference, inner.high, outer.high, 1]
                assert (np.diff(ends) >= -1e-12).all()


def test_one_phrase_with_a_run_of_bad_luck_does_not_lose_to_ten():
    # At the longer list's 3%, two ticks in 330 come up in one study of 400, and a live study has many such chances.
    one, ten = np.zeros(330), np.tile([1, 0, 0, 1, 0, 0, 1, 0, 0, 0], 33)
    one[[100, 200]] = 1
    assert not judged(fresh(one, ten, shown=[1, 10])).general.beaten
    assert judged(fresh(np.tile(one, 4), np.tile(ten, 4), shown=[1, 10])).general.beaten == [0]


@pytest.mark.parametrize("analysis", ["live", "final"])
@pytest.mark.parametrize("seed", range(8))
def test_a_general_winner_is_a_given_one_with_an_interval_that_is_no_wider(seed, analysis):
    rng = np.random.default_rng(seed)
    pages = only(TEN[seed].visits(rng, 600, np.linspace(0, -1.5, 6)).ticks(), draw(rng, (6, 600), 4))
    verdict = judged(pages, analysis=analysis)
    assert verdict.given.wins
    for wide, narrow in zip(verdict.general.comparisons, verdict.given.comparisons, strict=True):
        assert wide.winner in (None, narrow.winner)
        assert wide.intervals[0].low <= narrow.intervals[0].low + 1e-12
