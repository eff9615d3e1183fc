"""Models against people, in studies. The people's votes are simulated, and the model is a stand-in server."""

import json
import re

import pytest
from django.core.management import CommandError

from analysis.report.building import report_of
from analysis.report.downloads import contents
from analysis.report.scope import Scope
from judging.designs.catalogue import DESIGNS
from judging.models import Study
from judging.simulation import simulate
from tests.support.factories import make_study, store_corpus
from tests.support.model_server import completion, reply_to
from tests.support.researchers import Researcher

RATES = {"author": 0.95, "synonym": 0.15, "random": 0.02}
DETAILS = {"model_agreement", "model_summary", "model_disagreements", "model_length_bias", "model_documents"}


@pytest.fixture
def tables(keyjury):
    return lambda *arguments: json.loads(keyjury("report", *arguments, "--format", "json").out)["tables"]


@pytest.fixture
def ask(keyjury, server):
    def run(model, slug="trial", **likes):
        server.behave = lambda body: completion(reply_to(body, **likes))
        keyjury("model_judge", slug, "--model", model)

    return run


def likes(word):
    return lambda offer, field: word in str(offer)


def of(model, rows):
    return [row for row in rows if row["model"] == model]


@pytest.mark.slow
@pytest.mark.parametrize("design", DESIGNS)
def test_every_design_tells_a_good_model_from_a_bad_one(design, ask, tables, keyjury, tmp_path):
    simulate(make_study(design=design), 24, 4, RATES)
    before = tables("trial")
    ask("good")
    ask("bad", likes=likes("cedar"))
    after = tables("trial")

    added = after.keys() - before.keys()
    assert added >= DETAILS
    assert all(name.startswith("model_") for name in added)
    assert ("model_position_bias" in added) == (DESIGNS[design].unit == "set")
    people_notes = [note for note in after["notes"] if note["about"] not in added]
    signatures = [found["datasheet"].pop() for found in (before, after)]
    assert signatures[0] != signatures[1] and signatures[0]["item"] == "Signature"
    same = json.dumps({name: after[name] for name in before} | {"notes": people_notes})
    without_models, mentions = re.subn(" The language model .*? towards the verdict.", "", same)
    assert json.loads(without_models) == before and mentions == 2  # in the methods paragraph and the datasheet

    good, bad = after["model_agreement"]
    assert (good["criterion"], good["tau"], bad["tau"]) == (None, *(pytest.approx(s * (2 / 3) ** 0.5) for s in (1, -1)))
    assert good["alpha"] > 0.3 > 0 > bad["alpha"]
    assert good["people_alpha"] == pytest.approx(before["agreement"][0]["alpha"])
    assert [of(model, after["model_summary"])[0]["source"] for model in ("good", "bad")] == ["author", "random"]
    reversed_pairs = [row for row in after["model_disagreements"] if row["model_difference"] < 0]
    assert {(row["model"], row["other"]) for row in reversed_pairs} == {("bad", "random")}

    (tmp_path / "votes.csv").write_text(keyjury("export_votes", "trial").out, encoding="utf-8")
    read_back = tables("--votes", tmp_path / "votes.csv")
    for name in added - {"model_replies", "model_record", "model_length_bias"}:
        assert read_back[name] == [pytest.approx(row) for row in after[name]], name


def test_a_liking_for_the_left_is_measured_and_cancelled(ask, tables):
    study = make_study(design="set-preference")
    simulate(study, 12, 2)
    ask("lefty", likes=lambda offer, side: side == "left")
    study.model_answers.filter(item__position=0, page=0).update(failure="refused")
    found = tables("trial")
    assert found["model_position_bias"] == [
        {"model": "lefty", "sets": 34, "changed": 1, "bias": 1, "low": 1, "high": 1}
    ]
    assert {row["mean"] for row in found["model_summary"]} == {0.5}
    assert any("leave out 1 page whose reverse order" in note["text"] for note in found["notes"])


@pytest.mark.slow
@pytest.mark.parametrize("design", ["checklist", "set-rating", "set-preference"])
def test_a_liking_for_long_phrases_is_measured(design, ask, tables):
    lists = {"author": ["oil"], "synonym": ["crude"], "random": ["very long petroleum phrase"]}
    corpus = store_corpus([{"text": f"Text {n}.", "lists": lists} for n in range(8)])
    simulate(make_study(corpus=corpus, design=design), 32, 4, RATES)
    ask("wordy", likes=likes("long"))
    [row] = tables("trial", "--table", "model_length_bias")["model_length_bias"]
    assert row["people_rho"] < 0 < 0.8 < row["model_rho"]
    assert 0 < row["low"] <= row["bias"] <= row["high"]


def test_criteria_are_tested_apart_and_together(ask, tables):
    simulate(make_study(criterion=["fit: Does it fit?", "form: Is it well formed?"]), 18, 3, RATES)
    ask("good")
    found = tables("trial")
    assert [(row["criterion"], row["stands_in"]) for row in found["model_agreement"]] == [
        (criterion, "yes") for criterion in (None, "fit", "form")
    ]
    assert [row["criterion"] for row in found["model_summary"]] == ["fit"] * 3 + ["form"] * 3
    assert tables("trial", "--criterion", "form")["model_agreement"] == found["model_agreement"][2:]
    report = report_of(Scope.of(Study.named("trial")), table="model_agreement")
    for ending in ("txt", "json", "tex", "html"):
        assert b"the model good could stand in for a person here." in contents(report, ending)
    assert contents(report, "xlsx").startswith(b"PK")
    assert "ε" not in contents(report, "tex").decode()  # pdfLaTeX would print a question mark


@pytest.mark.slow
@pytest.mark.parametrize("design", DESIGNS)
def test_a_model_can_be_read_before_any_person_has_voted(design, ask):
    make_study(design=design, size=10)
    ask("first")
    about_models = (
        contents(report_of(Scope.of(Study.named("trial"))), "txt")
        .decode()
        .partition("Language models against people")[2]
    )
    assert "at least 60 more votes by people to test whether the model first" in about_models
    assert "There are no votes" not in about_models.partition("Methods paragraph")[0]


def test_pages_and_api_take_epsilon(ask):
    ada = Researcher("ada")
    simulate(make_study(owner=ada.user), 18, 3, RATES)
    ask("<b>good")
    assert "The model &lt;b&gt;good could stand in" in ada.client.get("/studies/trial/?page=language-models").text
    page = "/studies/trial/tables/model_agreement/"
    assert "margin ε = 0.05" in ada.client.get(page, {"epsilon": "0.05"}).text
    assert [ada.client.get(page, {"epsilon": bad}).status_code for bad in ("x", "nan", "-1", "20")] == [400] * 4
    report = ada.api().get("studies/trial/report", epsilon=0.05).json()
    assert report["tables"]["model_agreement"][0]["epsilon"] == 0.05
    assert "|epsilon:0.05|" in report["signature"]


def test_pooled_rounds_compare_the_model_on_all_of_them(ask, tables):
    first = make_study(design="set-rating")
    second = make_study("second", first.corpus, sources=["random", "author"], design="set-rating")
    for study in (first, second):
        simulate(study, 6, 2, {"author": 0.9})
        ask("good", study.slug)
    found = tables("trial", "second", "--pool")
    assert {row["source"]: row["mean"] for row in found["model_summary"]} == {"author": 10, "synonym": 0, "random": 0}
    assert found["model_position_bias"][0]["sets"] == 24


def test_epsilon_is_refused_where_it_has_no_effect(keyjury):
    make_study()
    with pytest.raises(CommandError, match="--epsilon can be used only"):
        keyjury("report", "trial", "trial", "--epsilon", "0.1")


def test_the_report_warns_when_a_model_judges_its_own_phrases(ask, keyjury, tables):
    study = make_study()
    keyjury("extract", study.corpus.name, "--methods", "llm", "--set", "model=writer")
    make_study("second", study.corpus, sources=["author", "llm"])
    ask("another", "second")
    assert "wrote itself" not in str(tables("second")["notes"])
    ask("writer", "second")
    [warning] = [note["text"] for note in tables("second")["notes"] if "wrote itself" in note["text"]]
    assert warning.startswith("Warning: the language model writer judged the source")


def test_pooling_keeps_different_models_of_one_name_apart(server, keyjury, tables):
    first = make_study(design="set-rating")
    make_study("second", first.corpus, design="set-rating")
    for slug in ("trial", "second"):
        keyjury("model_judge", slug, "--model", f"model-for-{slug}", "--name", "m")
        keyjury("model_judge", slug, "--model", "same")
    found = tables("trial", "second", "--pool")["model_summary"]
    assert {row["model"] for row in found} == {"m (trial)", "m (second)", "same"}


def test_a_set_counts_once_however_many_criteria_it_has(ask, tables):
    study = make_study(size=4, design="set-rating", criterion=["A: Good?", "B: Short?", "C: New?"])
    simulate(study, 12, 3, {"author": 0.9})
    ask("good", study.slug)
    assert {row["stands_in"] for row in tables("trial")["model_agreement"]} == {"too few items"}
