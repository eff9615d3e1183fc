"""A corrected study gives what it would have given if the expert had answered so at first."""

import csv
import io
import json

import pytest

from analysis.withdrawal import follow_corrections
from tests.judging.serving.test_my_answers import output
from tests.support.experts import Expert, field_study
from tests.support.researchers import Researcher

pytestmark = pytest.mark.django_db


def tick(expert, page, word, **more):
    return expert.send(page, page.tick(*(phrase for phrase in page.phrases if phrase.startswith(word)), **more))


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(output(*arguments))))


@pytest.fixture
def ann():
    """She has ticked the author's phrases, and added two."""
    ann = Expert(field_study(["Law", "Art"], owner=Researcher("ada").user, add_phrases=True), "Ann")
    page = ann.start()
    while page.document:
        page = tick(ann, page, "amber", missing="tort\nslip")
    return ann


def correct(ann):
    for document in ("d1", "d2"):
        page = ann.reopen(document)
        assert page.all("//textarea[@name='missing']/text()") == ["tort\nslip"]
        tick(ann, page, "birch", missing="tort\nequity")


def test_grades_judged_scores_and_the_split_by_field_follow(ann):
    correct(ann)
    good = {row["phrase"].split()[0] for row in rows("export_grades", "trial") if float(row["grade"])}
    assert good == {"birch", "tort", "equity"}
    scores = json.loads(output("evaluate", "news", "--judged-by", "trial", "--top", "5", "--format", "json"))
    scores = {row["source"]: (row["precision"], row["recall"]) for row in scores["tables"]["judged_scores"]}
    assert scores == {"author": (0, 0), "synonym": (1, pytest.approx(5 / 7)), "random": (0, 0)}
    tables = json.loads(output("report", "trial", "--format", "json"))["tables"]
    assert {row["source"]: row["mean"] for row in tables["summary"]} == {"author": 0, "synonym": 1, "random": 0}
    assert {(row["group"], row["source"]) for row in tables["split"] if row["score"]} == {
        ("Law", "synonym"),
        ("Art", "synonym"),
    }
    added = [
        (row["subject"], row["after"]) for row in rows("experts", "trial", "--corrections") if row["kind"] == "added"
    ]
    assert added == [("slip", "0"), ("equity", "1")] * 2


def test_pages_that_were_cached_follow(ann, client):
    def seen():
        dashboard = client.get("/studies/trial/").text.partition("<main")[2]
        corpus = client.get("/corpora/news/").text.partition('id="judged"')[2]
        return [page.index("author") < page.index("synonym") for page in (dashboard, corpus)]

    client.force_login(ann.study.owner, "django.contrib.auth.backends.ModelBackend")
    assert seen() == [True, True]
    correct(ann)
    assert seen() == [False, False]


def test_saved_sources_are_made_again_once(ann, django_assert_max_num_queries):
    def first_words():
        lists = (ann.study.corpus.source(name).lists.all() for name in ("consensus", "best-individual"))
        return {each.phrases[0].split()[0] for found in lists for each in found}

    output("consensus", "trial")
    output("best_individual", "trial")
    assert first_words() == {"amber"}
    correct(ann)
    follow_corrections()
    assert first_words() == {"birch"} and ann.study.corpus.source("consensus").signature.endswith("|corrections:2")
    with django_assert_max_num_queries(3):
        follow_corrections()
