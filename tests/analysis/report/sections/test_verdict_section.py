import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from analysis.report.renderings import render
from analysis.report.renderings.figures import inline_svg
from analysis.report.scope import Scope
from analysis.report.sections import pairs, summary, verdict
from analysis.report.structure import FORMATS, Report
from analysis.report.subject import Subject
from analysis.stats.votes import Setup, Votes
from analysis.votes_file.writing import export_votes
from judging.exclusions import exclude, lift
from judging.simulation import simulate
from tests.support.factories import make_study, read_votes, votes_of

RATES = {"author": 0.8, "synonym": 0.15, "random": 0.15}
HIGH, LOW, SWAPPED = [4, 5] * 50, [1, 0] * 50, [0, 1] * 50


def table_of(votes):
    """The table of pairs, with all that the verdict says."""
    subject = Subject("trial", votes)
    (said,), (found,) = verdict.tables(subject), pairs.tables(subject)
    return replace(found, headline=f"{said.headline} {said.meaning}".strip(), note=f"{said.note} {found.note}")


def table(*totals, **settings):
    return table_of(votes_with(*totals, **settings))


def votes_with(*totals, shown=5, judges=None, documents=None, **setup):
    """Sources A, B, ...; unless told otherwise each page has a new judge and a new document."""
    names, n = list("abcdefghijkl"[: len(totals)]), len(totals[0])
    setup = replace(Setup("checklist", 0, 1, names, [name.upper() for name in names], 5), **setup)
    who, what = ([str(code) for code in codes or range(n)] for codes in (judges, documents))
    submissions = pd.DataFrame({"id": range(n), "judge": who, "document": what, "indispensable": None})
    scores = pd.DataFrame(
        {
            "submission": np.repeat(np.arange(n), len(names)),
            "source": np.tile(np.arange(len(names)), n),
            "shown": np.tile(np.broadcast_to(shown, len(names)), n),
            "total": np.array(totals, float).T.ravel(),
        }
    )
    return Votes.assemble(setup, submissions, scores)


def wins(found):
    rows = found.frame.dropna(subset="winner").itertuples()
    return {(row.winner, row.other if row.winner == row.source else row.source) for row in rows}


def test_the_verdict_names_the_leader_for_whom_that_holds_and_what_would_settle_the_rest():
    found = table(LOW, HIGH, SWAPPED)
    assert found.headline == (
        "B is best. With 95% confidence, this holds in general: for other judges and other documents too. "
        "More judges would help most to rank the others."
    )
    assert list(found.view["Result"]) == ["B is better", "B is better", "undecided"] and found.view.shape[1] == 5
    assert list(found.frame.columns[:6]) == ["source", "other", "difference", "low", "high", "winner"]


@pytest.mark.parametrize(
    ("totals", "settings", "words"),
    [
        ([[], []], {}, "there are no votes yet"),
        ([HIGH], {}, "a verdict needs two sources"),
        ([HIGH, LOW], {"judges": [0] * 100}, "A is best. With 95% confidence, this holds for this judge, but"),
        ([HIGH, LOW], {"judges": [0, 1] * 50}, "whether other judges would agree. More judges would help most."),
        ([HIGH, LOW], {"documents": [0, 1] * 50}, "holds on these 2 documents, but the votes do not show whether it"),
        ([LOW, SWAPPED], {}, "is still plausible for these 100 judges. More judges would help most."),
        ([LOW, SWAPPED], {"analysis": "interim"}, "follows when every document has its submissions"),
        ([LOW, SWAPPED], {"analysis": "interim", "closed_because": "hand"}, "closed before it reached its size"),
        ([[], []], {"excluded": "Exclusions are applied."}, "no vote counts"),
        ([[1] * 100, [2, 0] * 50], {"shown": [1, 5]}, "It is too early to tell which source is best."),
        ([HIGH, LOW], {"judges": [0] * 100, "panel": 1}, "holds for this judge, on other documents too."),
        ([HIGH, LOW], {"judges": [0, 1] * 50, "documents": sorted([*range(50)] * 2), "panel": 2}, "for these 2 judges"),
        ([HIGH, LOW], {"judges": [0, 1] * 50, "panel": 3}, "no document has been judged by the whole panel of 3"),
        ([HIGH, LOW], {"panel": 1}, "Of the 100 judges, any 1 can make up the whole panel."),
        ([HIGH, LOW], {"shown": 1, "design": "set-rating", "high": 5}, "A is best."),
        ([[1] * 100, [3] * 100], {"shown": [1, 5]}, "A is more precise, and B finds more good phrases."),
        ([LOW, SWAPPED], {"margin": 0.1}, "A and B share the lead, within the margin of 10.0 percentage points."),
        ([LOW, SWAPPED], {"fixed_size": 100}, "The votes cannot tell which source is best."),
        ([LOW, SWAPPED], {"fixed_size": 200}, "final analysis follows at 200 submissions"),
        ([LOW, SWAPPED], {"fixed_size": 100, "reopened": True}, "forfeited"),
        ([LOW, SWAPPED], {"fixed_size": 200, "closed_because": "size"}, "follows at 200"),
        ([LOW, SWAPPED], {"fixed_size": 200, "closed_because": "hand"}, "closed before it reached its size"),
        ([HIGH + LOW + LOW, LOW + HIGH + HIGH], {}, "B is best."),
        ([HIGH, *[LOW] * 11], {}, "A is best."),
        ([LOW, HIGH, HIGH, LOW], {}, "B and C lead, and the votes cannot yet separate them."),
        ([LOW, HIGH, HIGH], {}, "With 95% confidence, the best is one of them. This holds in general"),
        ([LOW, HIGH, HIGH], {}, "More judges would help most to separate them."),
        ([LOW, HIGH, HIGH], {"closed_because": "hand"}, "B and C lead, and the votes cannot separate them."),
        ([*[HIGH] * 6, LOW], {}, "A, B, C and 3 other sources lead"),
        ([HIGH, LOW, [0] * 100], {"shown": [1, 1, 0], "design": "set-rating", "high": 5}, "best of the sources that"),
        ([HIGH, LOW, LOW], {"retired": [2]}, "No longer shown to judges: C."),
    ],
)
def test_every_state_of_a_study_has_its_words_and_renders(totals, settings, words):
    found = table(*totals, **settings)
    assert words in f"{found.headline} {found.note}"
    report = Report("trial", "signature", [found])
    assert all(render(report, format) for format in FORMATS if format not in ("html", "latex"))
    if any(nothing in words for nothing in ("no vote", "needs two sources", "no document")):
        assert found.chart is None
    else:
        assert "against a line at zero" in inline_svg(found.chart, "verdict")


@pytest.mark.parametrize("ending", [{"closed_because": "hand"}, {"closed_because": "quota", "analysis": "final"}])
@pytest.mark.parametrize("totals", [[[], []], [LOW, SWAPPED], [HIGH, LOW, SWAPPED]])
@pytest.mark.parametrize("settings", [{}, {"judges": [0, 1] * 50}, {"panel": 3}])
def test_a_closed_study_asks_for_no_more_votes(totals, settings, ending):
    found = table(*totals, **(settings if totals[0] else {}), **ending)
    assert not re.search("early|would help|yet|follows (at|when)", f"{found.headline} {found.note}")


@pytest.mark.parametrize("n", range(4, 40, 3))
@pytest.mark.parametrize("judges", [3, 40])
def test_the_sentence_the_winners_and_the_intervals_agree(n, judges):
    found = table(([4, 2, 5] * 20)[:n], ([1, 2] * 20)[:n], judges=[at % judges for at in range(n)])
    row = found.frame.iloc[0]
    assert (row["winner"] == "a") == (row["low"] > 0) == ("in general" in found.headline)
    assert (row["given_winner"] == "a") == (row["given_low"] > 0) == ("too early" not in found.headline)


def test_p_values_come_only_with_the_final_analysis():
    assert "p" not in table(HIGH, LOW, fixed_size=101).frame
    assert table(HIGH, LOW, fixed_size=100).frame["p"].item() < 1e-10


def test_unequal_lists_show_both_intervals():
    row = table([1] * 100, [3] * 100, shown=[1, 5]).frame.iloc[0]
    assert (row["difference"], row["list_difference"]) == pytest.approx((0.4, -0.4))
    assert row["list_high"] < 0 < row["low"]


def test_a_set_without_a_vote_is_not_a_shorter_list():
    assert "list_low" not in table(HIGH, LOW, [0] * 100, shown=[1, 1, 0], design="set-rating", high=10).frame


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hussey-first", set()),
        ("hussey-second", {("author", "synonym"), ("author", "random")}),
        ("hussey-cleansed", {("author", "synonym"), ("author", "random"), ("synonym", "random")}),
        ("jones-sets", set()),
    ],
)
def test_the_papers_tables_get_their_verdicts(public_data, name, expected):
    found = table_of(read_votes(public_data / "oracles" / f"{name}.csv"))
    assert wins(found) == expected
    assert ("More documents" in found.headline) == (name == "jones-sets")


@pytest.mark.slow
@pytest.mark.django_db
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"design": "phrase-rating", "scale": "1-5"},
        {"design": "set-rating", "sources_per_page": 2},
        {"design": "set-preference"},
        {"fixed_size": 150},
        {"panel": 3},
        {"retire": True},
    ],
    ids=str,
)
def test_every_design_finds_the_better_source_and_its_export_gives_the_same_verdict(options, tmp_path):
    study = make_study(size=60, **options)
    simulate(study, 180, options.get("panel", 45), RATES)
    found = table_of(votes_of(study))
    assert wins(found) == {("author", "synonym"), ("author", "random")}
    (tmp_path / "votes.csv").write_text("".join(export_votes(Scope.of(study))), newline="")
    again = table_of(read_votes(tmp_path / "votes.csv"))
    pd.testing.assert_frame_equal(again.frame, found.frame)
    assert (again.headline, again.note) == (found.headline, found.note)


@pytest.mark.django_db
def test_exclusions_recompute_a_win_and_lifting_them_restores_it():
    study = make_study(size=40)
    simulate(study, 60, 30, RATES)
    before = table_of(votes_of(study))
    exclusions = exclude(study, "careless", judges=study.judges.order_by("pk")[3:])
    assert wins(before)
    assert not wins(table_of(votes_of(study)))
    lift(study, exclusions)
    pd.testing.assert_frame_equal(table_of(votes_of(study)).frame, before.frame)


@pytest.mark.slow
@pytest.mark.django_db
def test_a_panel_with_an_excluded_member_is_decided_by_the_others(tmp_path):
    study = make_study(size=50, panel=3)
    simulate(study, 150, 3, RATES)
    exclude(study, "careless", judges=study.judges.all()[:1])
    (tmp_path / "votes.csv").write_text("".join(export_votes(Scope.of(study))), newline="")
    for votes in (votes_of(study), read_votes(tmp_path / "votes.csv")):
        assert table_of(votes).headline.startswith("author is best. With 95% confidence, this holds for these 2 judges")


def test_a_pair_that_only_these_judges_decide_is_charted_with_their_interval():
    judges = [*range(20)] * 20
    found = table([4] * 400, [2 if judge < 11 else 5 for judge in judges], [0] * 400, judges=judges)
    assert found.headline.startswith("A is best. With 95% confidence, this holds for these 20 judges, but")
    assert list(found.view["Result"]) == ["A is better (for these 20 judges)", "A is better", "B is better"]
    axes = Figure().subplots()
    found.chart.draw(axes)
    assert [text.get_text() for text in axes.texts] == ["A − B (for these 20 judges)", "A − C", "B − C"]
    lows = [line.get_segments()[0][0, 0] for line in axes.collections]
    assert lows == [found.frame["given_low"][0], *found.frame["low"][1:]]
    assert [cell.low for cell in found.view["Interval"]] == lows


def test_a_source_that_is_unbeaten_only_for_lack_of_votes_is_not_said_to_lead():
    votes = votes_with(HIGH, [3] * 100, LOW)
    rare = replace(votes, scores=votes.scores[(votes.scores["source"] < 2) | (votes.scores["submission"] < 2)])
    assert table_of(rare).headline.startswith("The best source is A or C, but the votes cannot yet separate")


def test_a_panels_summary_speaks_of_the_judges_who_have_come():
    (found,) = summary.tables(Subject("trial", votes_with(HIGH, LOW, judges=[0, 1] * 50, panel=3)))
    assert "for these 2 judges" in found.meaning


def test_the_summary_of_unequal_lists_says_what_each_source_offered_and_found():
    votes = votes_with([1] * 100, [3] * 100, shown=[1, 5])
    (found,) = summary.tables(Subject("trial", votes))
    assert found.frame[["offered", "good"]].to_numpy().tolist() == [[1, 1], [5, 3]]
    assert [[cell.best for cell in found.view[name]] for name in ("mean", "good")] == [[True, False], [False, True]]
    assert table_of(votes).view["Result"].item() == "A is more precise, B finds more"


@pytest.mark.parametrize(
    ("wins", "lead"),
    [
        ("ab bc", "A is best of the sources that were compared."),
        ("ab bc cd", "A is best."),
        ("ab cd", "A and C lead, and the votes cannot yet separate them."),
        ("ab bc ca", "No source can be called best: some wins form a circle."),
    ],
)
def test_sources_that_did_not_all_meet_get_no_leader_that_the_wins_do_not_bear(wins, lead):
    pages = [win for win in wins.split() for _ in range(60)]
    totals = [[float(page[0] == name) for page in pages] for name in "abcd"]
    votes = votes_with(*totals, shown=1, design="set-preference")
    drawn = np.array([name in page for page in pages for name in "abcd"])
    assert verdict.wording_of(Subject("trial", replace(votes, scores=votes.scores[drawn]))).headline() == lead


@pytest.mark.parametrize("seed", range(30))
def test_a_source_is_called_best_only_if_every_other_is_beaten(seed):
    rng = np.random.default_rng(seed)
    found = table(*(rng.binomial(5, rate, 80) for rate in rng.uniform(0.1, 0.9, 4)), judges=[*range(16)] * 5)
    for claim, said in (
        ("given_winner", found.headline[1:].startswith(" is best.")),
        ("winner", "in general" in found.headline),
    ):
        rows = found.frame.dropna(subset=claim)
        beaten = set(rows["source"].where(rows["source"] != rows[claim], rows["other"]))
        named = set(re.findall(r"\b[A-D]\b(?! diff)", found.headline))
        assert not said or {name.lower() for name in named} == set("abcd") - beaten
