"""Scores by a study's votes, and the winners that they allow."""

import json
import random
from dataclasses import replace
from io import StringIO
from urllib.parse import urlencode

import ir_measures
import numpy as np
import pytest
from django.core.management import CommandError, call_command

from analysis.evaluation.leniency import with_same_odds
from analysis.report.structure import FORMATS
from extraction.storing import store_run
from judging.exclusions import withdraw
from judging.setup.creation import create_study
from tests.support.factories import cast_votes, make_study, store_corpus
from tests.support.researchers import Researcher

pytestmark = pytest.mark.django_db
RATING = {"design": "phrase-rating", "scale": "0-10"}


def run(*arguments):
    out = StringIO()
    call_command("evaluate", "news", *map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


def tables(*arguments):
    return json.loads(run("--judged-by", "trial", *arguments, "--format", "json"))["tables"]


def pairs(*arguments):
    return {(row["source"], row["other"]): row for row in tables(*arguments)["judged_pairs"]}


def study_of(lists, sources, size=10, owner=None, **options):
    """All documents have the same lists. A phrase such as a7 is worth 7."""
    lists = {source: phrases.split() for source, phrases in lists.items()}
    corpus = store_corpus([{"text": "Some text", "lists": lists}] * size, owner=owner)
    return make_study(corpus=corpus, sources=sources, owner=owner, **RATING | {"top": "2"} | options)


def worth(extra=0):
    return lambda phrase: int(phrase[1:]) + extra


def next_round(earlier, sources, slug="next", top_up=True):
    return create_study(slug, earlier.corpus, sources, replace(earlier.options, top_up=top_up), continues=earlier).study


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_figures_are_those_of_ir_measures(seed):
    rng, words = random.Random(seed), [f"w{number}" for number in range(14)]
    lists = [{name: rng.sample(words, rng.randint(1, 8)) for name in ("a", "b", "new")} for _ in range(12)]
    corpus = store_corpus([{"text": "Some text", "lists": each} for each in lists])
    study = make_study(corpus=corpus, sources=["a", "b"], design="phrase-rating", scale="0-2")
    items = list(study.items.all())[2:]
    qrels = {item.document.key: {phrase: rng.choice([0, 0, 1, 2]) for phrase in item.phrases} for item in items}
    for item in items:
        cast_votes(study, qrels[item.document.key].get, items=[item])
    for even, strict in zip(
        *(tables("--top", "3,10", *gains)["judged_scores"] for gains in ([], ["--gains", "0,0,1"])), strict=True
    ):
        for row, measures in ((even, {"ndcg": "nDCG"}), (strict, {"precision": "P(rel=2)", "recall": "R(rel=2)"})):
            offered = {key: lists[int(key[1:]) - 1][row["source"]][: row["top"]] for key in qrels}
            ranking = {key: {phrase: -rank for rank, phrase in enumerate(each)} for key, each in offered.items()}
            for column, name in measures.items():
                measure = ir_measures.parse_measure(f"{name}@{row['top']}")
                assert row[column] == pytest.approx(measure.calc_aggregate(qrels, ranking))
            unjudged = sum(phrase not in qrels[key] for key, each in offered.items() for phrase in each)
            assert row["judged"] == pytest.approx(1 - unjudged / sum(map(len, offered.values())))
            assert row["precision_max"] == pytest.approx(row["precision"] + unjudged / row["top"] / len(qrels))


def test_a_winner_holds_whatever_the_unjudged_phrases_are():
    lists = {"good": "a9 b9", "bad": "c1 d1", "open": "a9 x0", "twin": "a9 x0", "poor": "c1 y0"}
    cast_votes(study_of(lists, ["good", "bad"], size=14), worth())
    found = pairs()
    figures = {names: [row[column] for column in ("difference", "low", "high")] for names, row in found.items()}
    assert figures["good", "open"] == pytest.approx([0.45, -0.05, 0.45]) and found["good", "open"]["winner"] is None
    assert figures["open", "twin"] == [0, 0, 0]  # an unjudged phrase that both offer cannot separate them
    winners = {names for names, row in found.items() if row["winner"] == names[0]}
    assert winners == {("good", "bad"), ("good", "poor"), ("open", "bad"), ("twin", "bad")}


def test_added_phrases_count_in_recall_and_for_a_later_source_whoever_added_them():
    study = study_of({"good": "a5 b5", "bad": "c0 d0", "new": "x0 y0"}, ["good", "bad"], add_phrases=True)
    for judge, phrase in (("ann", "X0"), ("bob", "y0")):
        cast_votes(study, worth(), judge)
        study.answers.filter(judge__code=judge).update(indispensable=[phrase])
    scores = {row["source"]: [row["judged"], row["precision"], row["recall"]] for row in tables()["judged_scores"]}
    assert scores["new"] == pytest.approx([1, 1, 2 / 3]) and scores["good"] == pytest.approx([1, 0.5, 1 / 3])
    row = pairs()["new", "good"]
    assert [row["difference"], row["low"], row["winner"]] == [pytest.approx(0.5), pytest.approx(0.5), "new"]


def test_a_models_votes_give_no_grades(tmp_path):
    store_corpus([{"text": "Some text", "lists": {"a": ["oil"], "b": ["gas"]}}] * 2)
    rows = ["submission,judge,document,source,phrase,value,model", "1,ann,d1,a,oil,1,0", "1,ann,d1,b,gas,0,0"]
    rows += [f"{n + 1},bot,d{n},{vote},1" for n in (1, 2) for vote in ("a,oil,0", "b,gas,1")]
    (path := tmp_path / "votes.csv").write_text("\n".join(rows))
    call_command("import_votes", "trial", path, "--corpus", "news", stdout=StringIO(), stderr=StringIO())
    assert {row["source"]: row["precision"] for row in tables()["judged_scores"]} == {"a": 1, "b": 0}


def test_a_few_documents_give_no_winner():
    cast_votes(study_of({"good": "a9 b9", "bad": "c1 d1"}, ["good", "bad"], size=5), worth())
    assert pairs()["good", "bad"]["winner"] is None


def test_separate_passes_get_figures_and_no_winner():
    study = study_of({"good": "a9 b9", "bad": "c1 d1"}, ["good", "bad"])
    for source, judge in enumerate(["ann", "bob"]):
        cast_votes(study, worth(), judge, sources=[source])
    (row,) = pairs().values()
    assert (row["difference"], row["winner"]) == (pytest.approx(0.8), None)
    assert "separate pages" in " ".join(run("--judged-by", "trial").split())


def test_separate_passes_name_no_winner_until_a_top_up_ties_them():
    study = study_of({"long": "a9 b1", "short": "b1", "new": "x5"}, ["long", "short"], size=12)
    for source, judge in enumerate(["ann", "bob"]):
        cast_votes(study, worth(), judge, sources=[source])
    assert pairs("--top", "1")["long", "short"]["winner"] is None  # although ann saw both first phrases
    cast_votes(next_round(study, ["new"]), worth(1), "cy")
    found = pairs("--top", "1")["new", "short"]
    assert (found["difference"], found["winner"]) == (pytest.approx(0.4), "new")


def test_a_top_up_of_separate_passes_is_corrected_too():
    study = study_of({"a": "a3 b3", "b": "c3 d3", "new": "c3 x3"}, ["a", "b"])
    for source, judge in enumerate(["ann", "bob"]):
        cast_votes(study, worth(), judge, sources=[source])
    cast_votes(next_round(study, ["new"]), lambda phrase: 9, "cy")
    assert [(row["difference"], row["winner"]) for row in pairs().values()] == [(pytest.approx(0), None)] * 3


def test_an_ordinary_round_compares_only_the_sources_on_its_own_pages():
    study = study_of({"base": "a3 b3", "old": "c3 d3", "new": "e3 f3"}, ["base", "old"])
    cast_votes(study, worth())
    cast_votes(next_round(study, ["old", "new"], top_up=False), worth(5))
    found = {frozenset(names): row for names, row in pairs().items()}
    assert not any(row["winner"] for row in found.values())
    assert found[frozenset(["old", "new"])]["difference"] == found[frozenset(["old", "base"])]["difference"] == 0


@pytest.mark.parametrize("leniency", [-2, 0, 3])
@pytest.mark.parametrize(("phrase", "lead"), [("x4", 0), ("x7", 0.15)])
def test_a_top_up_is_corrected_for_its_judges(leniency, phrase, lead):
    study = study_of({"base": "c4 d4", "old": "a4 b4", "new": f"a4 {phrase}"}, ["base", "old"])
    cast_votes(study, worth())
    cast_votes(next_round(study, ["new"]), worth(leniency), "bob")
    for names, row in pairs().items():
        expected = lead if "new" in names else 0
        assert (row["difference"], row["winner"]) == (pytest.approx(expected), "new" if expected else None)
    scores = {row["source"]: row["corrected"] for row in tables()["judged_scores"]}
    assert scores == pytest.approx({"base": 0.4, "old": 0.4, "new": 0.4 + lead})


def test_a_chain_of_top_ups_stays_on_the_first_scale():
    study = study_of({"base": "c4 d4", "v1": "a4 b4", "v2": "a4 x2", "v3": "a4 y4"}, ["base", "v1"])
    cast_votes(study, worth())
    cast_votes(second := next_round(study, ["v2"]), worth(2))
    cast_votes(next_round(second, ["v3"], "third"), worth(5))
    scores = {row["source"]: row["corrected"] for row in tables()["judged_scores"]}
    assert scores == pytest.approx({"base": 0.4, "v1": 0.4, "v2": 0.3, "v3": 0.4})
    assert {names[1] for names, row in pairs().items() if row["winner"]} == {"v2"}


def test_a_top_up_names_winners_only_when_it_is_complete():
    study = study_of({"base": "c1 d1", "old": "a4 b4", "new": "a4 x9"}, ["base", "old"], size=20)
    first = cast_votes(study, worth())
    top_up = next_round(study, ["new"])
    last, *items = top_up.items.all()
    cast_votes(top_up, worth(), "bob", items)
    assert [names for names, row in pairs().items() if row["winner"]] == [("old", "base")]
    cast_votes(top_up, worth(), "bob", [last])
    assert all(row["winner"] for row in pairs().values())
    withdraw(study, first)
    assert pairs()["new", "old"]["winner"] == "new"  # the top-up's own pages show both


def test_the_correction_by_odds_allows_for_the_ends_of_the_scale():
    def ticks(share):
        return (np.arange(9000) < 9000 * share).astype(float)

    # The repeats' odds rise from 1:9 to 1:3, so odds of 3:1 were 1:1.
    assert with_same_odds(ticks(0.75), ticks(0.25), ticks(0.1)).mean() == pytest.approx(0.5, abs=0.001)
    assert with_same_odds(ticks(0.3), ticks(1), ticks(1)) == pytest.approx(ticks(0.3))


def test_names_mean_the_newest_version_and_sources_made_from_the_votes_are_left_out():
    study = study_of({"good": "a9 b9", "bad": "c1 d1"}, ["good", "bad"])
    cast_votes(study, worth())
    store_run(
        study.corpus, "bad", "second", [(pk, ["A9"]) for pk in study.corpus.documents.values_list("pk", flat=True)]
    )
    store_run(study.corpus, "liked", "made", [], parameters={"study": "trial"})
    assert {row["source"]: row["precision"] for row in tables()["judged_scores"]} == {
        "good": pytest.approx(0.9),
        "bad": pytest.approx(0.45),
    }
    assert list(pairs("--sources", "bad@v1,bad")) == [("bad@v2", "bad@v1")]


def test_the_page_and_the_api_take_a_criterion_gains_and_cut_offs():
    ada, criteria = Researcher("ada"), ["Useful: Is it useful?", "Clear: Is it clear?"]
    lists = {"author": "a2 b1", "base": "c0 d1"}
    study = study_of(lists, ["author", "base"], owner=ada.user, scale="0-2", criterion=criteria)
    cast_votes(study, lambda phrase: [int(phrase[1]), 2 - int(phrase[1])])
    asked = {"judged_by": "trial", "criterion": "Clear", "gains": "0,0.2,1", "top": "1,2"}
    rows = ada.api().get("corpora/news/scores", **asked).json()["tables"]["judged_scores"]
    assert rows == tables("--criterion", "Clear", "--gains", "0,0.2,1", "--top", "1,2")["judged_scores"]
    found = {(row["source"], row["top"]): row["precision"] for row in rows}
    assert found == pytest.approx({("base", 1): 1, ("author", 1): 0, ("base", 2): 0.6, ("author", 2): 0.1})
    page = ada.open(f"/corpora/news/?{urlencode(asked)}")
    assert "0.600" in page.text
    assert "0.600" in ada.client.get(page.all("//a[contains(@href, '.tex')]/@href")[0]).text


def test_every_format_shows_both_tables():
    cast_votes(study_of({"good": "a9 b9", "bad_one": "c1 d1"}, ["good", "bad_one"]), worth())
    for format in set(FORMATS) - {"csv"}:
        assert "0.9" in (text := run("--judged-by", "trial", "--format", format)) and "0.8" in text
    latex = run("--judged-by", "trial", "--table", "judged_scores", "--format", "latex")
    assert r"bad\_one" in latex and "dag" in latex
    header = run("--judged-by", "trial", "--table", "judged_pairs", "--format", "csv").splitlines()[0]
    assert header.startswith("source,other,top,difference,low,high,winner")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--judged-by trial", "has votes in the study"),
        ("--judged-by trial --top M", "cut-offs that are numbers"),
        ("--judged-by trial --match exact", "cannot be used with"),
        ("--judged-by trial --table f1", "judged_scores and judged_pairs"),
        ("--judged-by trial --paper", "only with a gold source"),
        ("--judged-by other", "only its corpus"),
        ("--gains 0,1", "only with judged-by"),
    ],
)
def test_mistakes_are_explained(arguments, message):
    study_of({"a": "a1", "b": "b1"}, ["a", "b"], size=1)
    make_study("other", size=1)
    with pytest.raises(CommandError, match=message):
        run(*arguments.split())


def test_the_page_and_the_api_give_the_commands_figures_from_the_rounds_that_a_reader_may_see():
    ada, ben = Researcher("ada"), Researcher("ben")
    study = study_of({"author": "a4 b4", "base": "c1 d1", "new": "a4 x9"}, ["author", "base"], owner=ada.user)
    cast_votes(study, worth())
    page = ada.press(ada.open("/corpora/news/"), "Score", judged_by="trial")
    assert "Judged scores" in page.text and "0.700" in page.text and not page.all("//*[@name='gold']")
    assert "Maximum precision" in ada.client.get(page.all("//a[contains(@href, '.tex')]/@href")[0]).text
    assert "Judged scores" not in ada.press(page, "Score", judged_by="").text

    def new_row(reader):
        rows = reader.api().get("corpora/news/scores", judged_by="trial").json()["tables"]["judged_scores"]
        return next(row for row in rows if row["source"] == "new")

    assert new_row(ada)["judged"] == 0.5
    top_up = next_round(study, ["new"])
    top_up.change(owner=ada.user)
    cast_votes(top_up, worth())
    assert new_row(ada) == tables()["judged_scores"][0] and new_row(ada)["judged"] == 1
    study.corpus.shared_with.add(ben.user)
    assert ben.api().get("corpora/news/scores", judged_by="trial").status_code == 422
    assert "Judged scores" not in ben.open("/corpora/news/?judged_by=trial").text
    study.shared_with.add(ben.user)
    assert new_row(ben)["judged"] == 0.5


def test_two_forms_of_a_phrase_on_one_page_count_once_where_a_later_round_merges_them():
    study = study_of({"one": "nets oil", "two": "net gas", "new": "coal oil"}, ["one", "two"])
    cast_votes(study, {"nets": 8, "net": 6, "oil": 5, "gas": 0}.get)
    create_study("next", study.corpus, ["new"], replace(study.options, merge_inflections=True), continues=study)
    rows = json.loads(run("--judged-by", "next", "--sources", "one,new", "--format", "json"))["tables"]["judged_pairs"]
    assert [rows[0][name] for name in ("difference", "low", "high")] == pytest.approx([0.35, -0.15, 0.35])
