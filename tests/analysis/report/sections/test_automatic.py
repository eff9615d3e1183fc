import pandas as pd
import pytest

from analysis.report.renderings import render
from analysis.report.sections import automatic
from analysis.report.structure import Report
from analysis.report.subject import Subject
from judging.simulation import simulate
from tests.support.factories import make_study, store_corpus, votes_of
from tests.support.judges import Visitor

pytestmark = pytest.mark.django_db
LISTS = {"author": ["grain", "trade", "wheat"], "close": ["grains", "wheat"], "far": ["weather", "grain silo"]}


def judged_study(sources):
    corpus = store_corpus([{"text": f"Story {number}", "lists": LISTS} for number in range(6)])
    study = make_study(corpus=corpus, sources=sources, top="2")
    visitor = Visitor(study)
    page = visitor.start()
    while page.document:
        page = visitor.send(page, page.tick("grains", "wheat", "weather"))
    return study


def table_of(study, from_file=False, **settings):
    (table,) = automatic.tables(
        Subject(study.slug, votes_of(study), None if from_file else study, sees_corpus=True, **settings)
    )
    return table


def row(table, match, source=None):
    rows = table.frame[table.frame["match"] == match]
    return rows[rows["source"].isna() if source is None else rows["source"] == source].iloc[0]


@pytest.mark.parametrize("sources", [["author", "close", "far"], ["close", "far"]])
def test_each_rule_stands_beside_the_judges_with_the_whole_gold_list(sources):
    table = table_of(judged_study(sources))
    assert row(table, "exact", "close")[["automatic", "judged"]].tolist() == pytest.approx([2 / 5, 1])
    assert row(table, "stem", "close")["automatic"] == pytest.approx(4 / 5)
    assert row(table, "substring", "far")[["automatic", "judged"]].tolist() == pytest.approx([2 / 5, 1 / 2])
    assert row(table, "exact")[["tau", "tau_low", "rho", "lacking"]].tolist() == pytest.approx([1, 1, 1, 2 / 3])
    assert row(table, "stem")["lacking"] == pytest.approx(1 / 3)
    rules = ["exact", "stem", "substring", "graded"]
    assert list(table.view["scorer"]) == ["Judges (share ticked)", *(f"Automatic F1 ({rule})" for rule in rules)]


def test_a_votes_file_is_scored_on_the_gold_phrases_that_were_shown():
    table = table_of(judged_study(list(LISTS)), from_file=True)
    assert table.name == "automatic_shown"
    assert (row(table, "stem", "close")["automatic"], row(table, "stem")["lacking"]) == pytest.approx((1 / 2, 2 / 3))


@pytest.mark.parametrize("design", ["phrase-rating", "set-rating", "set-preference"])
def test_every_design_has_the_table(design):
    study = make_study(corpus=store_corpus([{"text": "A", "lists": LISTS}] * 6), sources=list(LISTS), design=design)
    simulate(study, 60, 10, {"close": 0.9, "far": 0.1})
    table = table_of(study)
    assert row(table, "stem")["tau"] == 1
    assert pd.isna(row(table, "stem")["lacking"]) == design.startswith("set")
    assert "nan" not in render(Report("", "", [table]), "text").lower()


def test_it_says_what_is_missing():
    assert "sets' phrases" in table_of(make_study("sets", design="set-rating"), from_file=True).missing
    assert "needs votes" in table_of(make_study("empty")).missing
    assert "gold source, editor" in table_of(judged_study(list(LISTS)), gold="editor").missing


def test_only_the_first_documents_of_a_large_study_are_scored(monkeypatch):
    monkeypatch.setattr(automatic, "MOST_DOCUMENTS", 4)
    assert "over 4 judged documents" in table_of(judged_study(list(LISTS))).note
