import csv

import krippendorff
import pandas as pd
import pytest

from analysis.report.sections import agreement
from analysis.report.subject import Subject
from tests.support.factories import make_study, read_votes, votes_of


@pytest.fixture
def tables(tmp_path):
    def of(rows, **meaning):
        path = tmp_path / "votes.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([["submission", "judge", "document", "source", "phrase", "value"], *rows])
        return {table.name: table for table in agreement.tables(Subject("trial", read_votes(path, **meaning)))}

    return of


def pages(values, phrases=("oil", "gas", "tin")):
    """A row of values for each judge, on one document."""
    return [(n, f"j{n}", "d", "a", *vote) for n, row in enumerate(values, 1) for vote in zip(phrases, row, strict=True)]


def test_a_phrase_that_two_sources_share_is_one_vote(tables):
    values = [[1, 0, 0], [1, 1, 0], [1, 0, 0]]
    shared = [(n, f"j{n}", "d", "b", "oil", 1) for n in (1, 2, 3)]
    found = tables(pages(values) + shared)
    row = found["agreement"].frame.iloc[0]
    assert (row["units"], row["votes"]) == (3, 9)
    assert row["alpha"] == pytest.approx(krippendorff.alpha(values, level_of_measurement="nominal"))
    assert found["consensus"].frame[["phrase", "votes", "yes"]].to_numpy().tolist() == [
        ["oil", 3, 3],
        ["gas", 3, 1],
        ["tin", 3, 0],
    ]


def test_one_vote_for_each_phrase_is_no_consensus(tables):
    found = tables(pages([[1, 0, 0]]))["consensus"]
    assert found.frame.empty and "several votes" in found.missing


def test_ratings_agree_by_distance_and_are_a_yes_above_the_middle(tables):
    values = [[9, 5, 1], [8, 5, 0], [6, 4, 2]]
    found = tables(pages(values), scale="0..10")
    assert found["agreement"].frame["alpha"].item() == pytest.approx(krippendorff.alpha(values))
    assert list(found["consensus"].frame["probability"] > 0.5) == [True, False, False]


def test_sets_have_agreement_but_no_consensus(tables):
    values = [[9, 5, 1], [8, 5, 0], [6, 4, 7]]
    found = tables(
        [(n, f"j{n}", "d", s, "", v) for n, row in enumerate(values) for s, v in zip("abc", row, strict=True)]
    )
    assert list(found) == ["agreement"]
    assert found["agreement"].frame["alpha"].item() == pytest.approx(krippendorff.alpha(values))


def test_a_preference_is_one_vote_for_either_set_or_neither(tables):
    choices = [["a", "b", ""], ["a", "b", "a"], ["a", "", ""]]
    answers = [(f"j{j}", f"d{d}", chosen) for j, row in enumerate(choices) for d, chosen in enumerate(row)]
    rows = [(n, j, d, s, "", int(s == c)) for n, (j, d, c) in enumerate(answers) for s in ("ab", "ba")[n % 2]]
    coded = [[["", "a", "b"].index(chosen) for chosen in row] for row in choices]
    expected = krippendorff.alpha(coded, level_of_measurement="nominal")
    assert tables(rows)["agreement"].frame["alpha"].item() == pytest.approx(expected)


@pytest.mark.parametrize(("values", "words"), [([[1, 0, 0]], "No two judges"), ([[1, 1, 1]] * 2, "undefined")])
def test_undefined_agreement_gets_a_sentence(tables, values, words):
    found = tables(pages(values))["agreement"]
    assert words in found.missing
    assert found.frame[["alpha", "kappa"]].isna().all(axis=None)


@pytest.mark.django_db
@pytest.mark.parametrize("design", ["checklist", "phrase-rating", "set-rating", "set-preference"])
def test_a_study_without_votes_gets_sentences(design):
    found = agreement.tables(Subject("trial", votes_of(make_study(design=design))))
    assert found
    assert all(table.missing for table in found)


def test_the_consensus_reaches_its_accuracy_on_a_public_crowd(tables, public_data):
    rte = pd.read_csv(public_data / "data/crowd/rte.csv")
    found = tables([(n, row.judge, row.item, "a", "entailed", row.label) for n, row in enumerate(rte.itertuples())])
    consensus = found["consensus"].frame
    gold = rte.groupby("item")["gold"].first()[consensus["document"].astype(int)]
    assert len(consensus) == 800
    assert ((consensus["probability"] > 0.5).to_numpy() == gold.to_numpy()).mean() >= 0.925
