"""Grades leave KeyJury in forms that spreadsheets, trec_eval and Annif read."""

import csv
import io
import json

import ir_measures
import pytest
from django.core.management import CommandError

from extraction.models import Corpus
from judging.models import Study
from judging.setup.creation import create_study
from judging.setup.options import Options
from tests.support.factories import cast_votes, make_study, store_corpus
from tests.support.researchers import Researcher

RATING = {"design": "phrase-rating", "scale": "1-3", "keep_spelling": True}
FIRST = {"Oil prices": 3, "=gas": 2, "coal": 1, "wind": 3}


@pytest.fixture
def study(owner):
    lists = {"a": ["Oil prices", "=gas"], "b": ["coal", "wind"]}
    corpus = store_corpus([{"key": "d 1", "title": "Oil", "text": "Oil prices rose.", "lists": lists}], owner=owner)
    study = make_study(corpus=corpus, sources=["a", "b"], owner=owner, **RATING)
    cast_votes(study, FIRST.get)
    later = create_study("next", corpus, ["b"], Options(**RATING), owner, continues=study).study
    cast_votes(later, lambda phrase: 2, "bob")
    return study


def test_the_table_has_a_grade_over_all_rounds_and_no_formula(study, keyjury):
    assert keyjury("export_grades", "trial").splitlines() == [
        "document,phrase,grade,votes",
        *["d 1,Oil prices,1.0,1", "d 1,wind,0.75,2", "d 1,'=gas,0.5,1", "d 1,coal,0.25,2"],
    ]
    assert "d 1,wind,0.5,2" in keyjury("export_grades", "next", "--gains", "0,0,1")


def test_qrels_give_the_ndcg_of_judged_scores(study, keyjury):
    qrels = list(ir_measures.read_trec_qrels(io.StringIO(keyjury("export_grades", "trial", "--format", "qrels"))))
    assert {each.doc_id: each.relevance for each in qrels} == {"oil%20prices": 4, "wind": 3, "=gas": 2, "coal": 1}
    theirs = ir_measures.calc_aggregate([ir_measures.nDCG @ 2], qrels, {"d%201": {"oil%20prices": 2.0, "=gas": 1.0}})
    ours = json.loads(keyjury("evaluate", "news", "--judged-by", "trial", "--top", "2", "--format", "json"))
    (ndcg,) = [row["ndcg"] for row in ours["tables"]["judged_scores"] if row["source"] == "a"]
    assert ndcg == pytest.approx(theirs[ir_measures.nDCG @ 2])


def test_the_training_corpus_reads_back_with_the_accepted_phrases(study, keyjury, tmp_path):
    (path := tmp_path / "grades.jsonl").write_text(keyjury("export_grades", "trial", "--format", "annif"))
    keyjury("import_corpus", path, "--name", "accepted")
    lists = Corpus.named("accepted").source("author").lists
    assert dict(lists.values_list("document__key", "phrases")) == {"d 1": ["Oil prices", "wind"]}


def test_subjects_are_named_by_their_uris(keyjury, tmp_path):
    (vocabulary := tmp_path / "subjects.tsv").write_text("<http://x.org/1>\toil\n<http://x.org/2>\tgas\n")
    rows = [{"id": "1", "text": "The oil and the gas.", "keyphrases": ["oil", "gas", "the sea"]}]
    (path := tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows)))
    keyjury("import_corpus", path, "--name", "c", "--vocabulary", vocabulary)
    keyjury("create_study", "s", "--corpus", "c", "--sources", "author")
    cast_votes(Study.named("s"), lambda phrase: int(phrase != "gas"))
    assert next(csv.DictReader(io.StringIO(keyjury("export_grades", "s"))))["uri"] == "http://x.org/1"
    assert "1 0 http://x.org/2 0\n" in keyjury("export_grades", "s", "--format", "qrels")
    path.write_text(keyjury("export_grades", "s", "--format", "annif"))
    assert json.loads(path.read_text())["subjects"] == [{"uri": "http://x.org/1"}, {"label": "the sea"}]
    keyjury("import_corpus", path, "--name", "back", "--vocabulary", vocabulary)
    assert Corpus.named("back").source("author").lists.get().phrases == ["oil", "the sea"]


def test_a_study_without_votes_has_no_file(keyjury):
    make_study()
    with pytest.raises(CommandError, match="no grades yet"):
        keyjury("export_grades", "trial")


def test_pages_and_the_api_use_only_the_rounds_that_the_reader_may_see(study):
    ben = Researcher("ben")
    assert ben.api().get("studies/trial/grades").status_code == 404
    study.shared_with.add(ben.user)
    assert b"d 1,wind,1.0,1" in ben.api().get("studies/trial/grades").content
    page = ben.open("/studies/trial/?page=for-your-paper")
    assert page.all("//form[@action='/studies/trial/grades/']//button/@value") == ["csv", "qrels", "annif"]
    file = ben.client.get("/studies/trial/grades/", {"format": "qrels", "gains": "0,1,1"})
    assert b"d%201 0 =gas 1\n" in file.content and "trial-grades.qrels" in file["Content-Disposition"]
    assert b"3 numbers from 0 to 1" in ben.client.get("/studies/trial/grades/", {"gains": "1"}).content


def test_a_final_grade_takes_the_place_of_the_votes(study, keyjury):
    study.final_grades.create(item=study.items.get(), criterion=0, phrase="coal", value=3, by="ada")
    assert keyjury("export_grades", "next").splitlines()[:2] == [
        "document,phrase,grade,votes,final",
        "d 1,coal,1.0,2,1",
    ]
