import io
import json

import pytest
from django.core.management import call_command

from analysis.consensus_source import save_consensus
from analysis.evaluation.scoring import evaluate
from analysis.evaluation.settings import Settings
from analysis.report.scope import Scope
from extraction.errors import UserError
from extraction.models import PhraseList
from extraction.storing import store_run
from judging.best_individual import best_individual
from judging.exclusions import exclude
from judging.simulation import simulate
from tests.support.factories import make_corpus, make_study

pytestmark = pytest.mark.django_db

RATES = {"author": 0.0, "synonym": 1.0, "random": 0.0}


def test_evaluate_scores_sources_against_the_saved_consensus():
    simulate(make_study(size=4), 12, 3, RATES)
    call_command("consensus", "trial", "--source", "crowd", stderr=io.StringIO())
    out = io.StringIO()
    call_command("evaluate", "trial-corpus", "--gold", "crowd", "--format", "json", stdout=out, stderr=io.StringIO())
    assert {row["source"]: row["f1"] for row in json.loads(out.getvalue())["tables"]["scores"]} == RATES


def test_it_covers_the_judged_documents_less_what_is_excluded_and_says_that_it_is_simulated():
    study = make_study(size=6)
    simulate(study, 2, 1, RATES)
    item = study.answers.first().item
    exclude(study, "a fragment", phrases=[(item.pk, item.phrases[item.lists[1][0]])])
    run = save_consensus(Scope.of(study))
    assert sorted(len(row.phrases) for row in PhraseList.objects.filter(run=run)) == [4, 5]
    assert "simulated" in run.signature


@pytest.mark.parametrize(
    ("design", "submissions", "threshold", "words"),
    [
        ("set-rating", 2, 0.5, "whole sets"),
        ("checklist", 0, 0.5, "no votes"),
        ("checklist", 2, 50, "at least 0 and less than 1"),
        ("checklist", 2, 0.999999, "Lower the threshold"),
    ],
)
def test_without_a_consensus_nothing_is_stored(design, submissions, threshold, words):
    study = make_study(design=design)
    simulate(study, submissions, 1)
    with pytest.raises(UserError, match=words):
        save_consensus(Scope.of(study), threshold=threshold)
    assert not study.corpus.runs.filter(name="consensus").exists()


@pytest.mark.parametrize("save", [lambda study: save_consensus(Scope.of(study)), best_individual])
@pytest.mark.parametrize("state", ["as saved", "study deleted", "saved by an earlier release"])
def test_sources_that_the_judges_never_saw_are_left_out_with_the_reason(save, state):
    corpus = make_corpus(sources=["author", "synonym", "random", "tf"])
    study = make_study(corpus=corpus, sources=["author", "synonym", "tf"])
    simulate(study, 12, 3)
    gold = save(study)
    store_run(corpus, "tf", "again", [(each.pk, ["new"]) for each in corpus.documents.all()])
    if state == "study deleted":
        study.answers.all().delete()
        study.delete()
    elif state == "saved by an earlier release":
        corpus.runs.filter(pk=gold.pk).update(parameters={"study": gold.parameters["study"]})
    report = evaluate([(corpus, None)], Settings(gold=gold.name))
    scores = report.only("scores").tables[0].frame
    assert sorted(scores["source"]) == ["author", "synonym"] and scores["increase"].isna().all()
    assert "did not show random and tf@v2" in report.notes[0]
    assert (
        len(evaluate([(corpus, None)], Settings(sources=["tf@v1"], gold=gold.name)).only("scores").tables[0].frame) == 1
    )
    with pytest.raises(UserError, match="did not show random"):
        evaluate([(corpus, None)], Settings(sources=["random"], gold=gold.name))


@pytest.mark.parametrize("top", ["2", "author"])
@pytest.mark.parametrize("state", ["as saved", "study deleted", "saved by an earlier release"])
def test_phrases_below_those_that_the_judges_saw_do_not_count_as_wrong(top, state):
    corpus = make_corpus()
    short = [(each.pk, ["one", "two"][: 1 + each.pk % 2]) for each in corpus.documents.all()]
    store_run(corpus, "author", "short", short)
    study = make_study(corpus=corpus, top=top)
    simulate(study, 18, 3, RATES)
    gold = save_consensus(Scope.of(study))
    if state == "study deleted":
        study.answers.all().delete()
        study.delete()
    elif state == "saved by an earlier release":
        corpus.runs.filter(pk=gold.pk).update(parameters={"study": gold.parameters["study"]})
    report = evaluate([(corpus, None)], Settings(sources=["synonym"], gold=gold.name))
    assert report.only("scores").tables[0].frame["f1"].tolist() == [1]
    assert "at most 2 phrases" in report.notes[0]


@pytest.mark.parametrize("sample, scored", [(2, ["author", "synonym"]), (6, ["author", "random", "synonym"])])
def test_a_pooled_consensus_scores_only_the_sources_that_were_shown_for_all_its_documents(sample, scored):
    corpus = make_corpus()
    simulate(make_study("first", corpus, sources=["author", "synonym"]), 18, 3, {"synonym": 1.0})
    simulate(make_study("second", corpus, sample=sample), 3 * sample, 3, RATES)
    call_command("consensus", "first", "second", "--pool", stdout=io.StringIO())
    report = evaluate([(corpus, None)], Settings(gold="consensus"))
    assert sorted(report.only("scores").tables[0].frame["source"]) == scored


def test_a_later_study_does_not_score_its_new_source_against_the_consensus():
    corpus = make_corpus()
    first = make_study("first", corpus, sources=["author", "synonym"])
    simulate(first, 12, 3)
    save_consensus(Scope.of(first))
    simulate(make_study("second", corpus), 12, 3)
    out = io.StringIO()
    call_command("report", "second", "--gold", "consensus", "--table", "automatic", "--format", "json", stdout=out)
    assert {row["source"] for row in json.loads(out.getvalue())["tables"]["automatic"]} == {"author", "synonym", None}
