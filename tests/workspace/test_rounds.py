"""Sources, editing, rounds and pooling, as a researcher uses them in the pages and the API."""

import json

import pytest

from extraction.storing import store_run
from judging.models import Study
from judging.simulation import simulate
from tests.judging.setup.test_document_choice import ids
from tests.support.factories import make_study
from tests.support.judges import Visitor
from tests.support.researchers import csv_file

CORPUS, SETTINGS = "/corpora/trial-corpus/", "/studies/trial/settings/"


def follow(researcher, url, text):
    return researcher.open(researcher.open(url).all(f"//a[starts-with(., '{text}')]/@href")[0])


def new_version(study):
    lists = [(document.pk, ["other"]) for document in study.corpus.documents.all()]
    store_run(study.corpus, "random", "again", lists)


def versions(slug):
    return {run.name: run.version for run in Study.named(slug).runs()}


def test_a_copy_with_changes_keeps_its_versions(ada):
    new_version(make_study(owner=ada.user))
    ada.press(follow(ada, SETTINGS, "Copy with changes"), "Create and open", slug="copy")
    assert versions("copy") == {"author": 1, "synonym": 1, "random": 1}


def test_the_corpus_page_shows_renames_and_deletes_versions(ada):
    study = make_study(owner=ada.user)
    new_version(study)
    page = ada.open(CORPUS)
    assert "Version 2" in page.text and "Earlier version 1" in page.text
    edit = page.all("//a[@aria-label='Edit random, version 2']/@href")[0]
    assert "has a source named 'author'" in ada.press(ada.open(edit), "Rename", name="author").text
    ada.press(ada.open(edit), "Rename", name="chance")
    ada.press(ada.press(ada.open(edit), "Delete version 2"), "Delete permanently")
    assert study.corpus.source("chance").version == 1
    assert study.source_names() == ["author", "synonym", "random"]


def test_documents_are_added_through_a_preview(ada):
    make_study(owner=ada.user)
    preview = ada.upload(csv_file(), CORPUS + "documents/add/")
    assert "no phrases from synonym and random" in preview.text
    page = ada.press(preview, "Import 3 documents")
    assert "Added 3 documents" in page.text and "covers 6 of the 9 documents" in page.text
    assert "with the same id" in ada.upload(csv_file(), CORPUS + "documents/add/").text


def test_a_draft_is_edited_and_an_open_study_corrected(ada, ben):
    make_study(owner=ada.user, draft=True).shared_with.add(ben.user)
    ada.press(follow(ada, SETTINGS, "Edit the draft"), "Save the draft", sample="2")
    assert Study.named("trial").size == 2 and ben.open(SETTINGS).status == 200
    assert ben.open(SETTINGS + "edit/").status == 403
    stale = ada.open(SETTINGS + "edit/")
    ada.api().post("studies/trial/state", state="open")
    assert "cannot be changed" in ada.press(stale, "Save the draft", sample="3").text
    page = ada.press(follow(ada, SETTINGS, "Correct the wording"), "Save the wording", question="Which fit?")
    assert "History of the wording" in page.text and Study.named("trial").options.question == "Which fit?"


def test_rounds_are_pooled_only_for_those_who_may_see_them(ada, ben):
    study = make_study(owner=ada.user, size=2)
    Visitor(study).finish()
    new_version(study)
    study.shared_with.add(ben.user)
    study.corpus.shared_with.add(ben.user)
    ada.press(follow(ada, SETTINGS, "Next round"), "Create and open", slug="later", sources=["author", "random"])
    page = follow(ada, "/studies/trial/", "All rounds pooled")
    assert "Pooled results of trial + later" in page.text and "random v2" in page.text
    assert "later" not in ben.open("/studies/trial/?pool=1").text + ben.open("/studies/trial/compare/?pool=1").text
    assert "later" not in ben.open("/studies/trial/").text + ben.open(SETTINGS).text
    for page in ("", "news/", "compare/", "download/votes.csv"):
        assert ben.open(f"/studies/trial/{page}?pool=1&with=later").status == 404
    assert ben.open("/new-study/trial-corpus/?continues=trial").status == 403


@pytest.mark.parametrize("start", ["like", "continues"])
def test_a_colleague_gets_no_secret_option_by_starting_from_a_study(ada, ben, start):
    study = make_study(owner=ada.user, completion_code="SECRET1")
    study.shared_with.add(ben.user)
    study.corpus.shared_with.add(ben.user)
    assert (
        ben.api().post("studies", slug="mine", **{start: "trial"}).status_code == {"like": 201, "continues": 403}[start]
    )
    assert "SECRET1" not in ben.api().get("studies/mine").content.decode()


def test_the_api_does_all_of_it(ada):
    api, corpus = ada.api(), "corpora/trial-corpus/"
    study = make_study(owner=ada.user, size=2)
    Visitor(study).finish()
    assert api.post("studies/trial/edit", top="2").status_code == 422
    assert api.post("studies/trial/edit", title="Mended").status_code == 201
    assert api.post(corpus + "documents", documents=[{"id": "d1", "text": "Again"}]).status_code == 422
    assert api.post(corpus + "documents", documents=[{"id": "d3", "text": "More"}]).status_code == 201
    new_version(study)
    assert api.post(corpus + "sources/rename", source="synonym", name="roget").status_code == 200
    listed = api.post(corpus + "sources/delete", source="random@v1").json()
    assert [(row["name"], row["version"], row["documents"]) for row in listed] == [
        ("author", 1, 2),
        ("roget", 1, 2),
        ("random", 2, 3),
    ]
    assert api.post("studies", slug="later", continues="trial", sources=["roget", "random"]).status_code == 201
    detail = api.get("studies/trial").json()
    assert detail["rounds"] == ["trial", "later"]
    assert [(each["title"], each["submissions"]) for each in detail["wordings"]] == [("", 2), ("Mended", 0)]
    summary = api.get("studies/later/report", pool=True, table="summary").json()["tables"]["summary"]
    assert {row["source"] for row in summary} == {"author", "roget", "random@v1", "random@v2"}


def test_the_api_and_the_settings_page_pool_votes_and_consensus(ada):
    study = make_study(owner=ada.user, size=2)
    simulate(study, 6, 3)
    new_version(study)
    ada.press(follow(ada, SETTINGS, "Next round"), "Create and open", slug="later", sources=["author", "random"])
    simulate(Study.named("later"), 6, 3)
    votes = json.loads(ada.api().get("studies/later/votes", pool=True).getvalue())
    assert {vote["source"] for vote in votes} == {"author", "synonym", "random@v1", "random@v2"}
    assert ada.api().get("studies/later/votes.csv", criterion="none").status_code == 422
    ada.press(ada.open(SETTINGS), "Save consensus", pool="1")
    assert "study:trial+later|submissions:12" in study.corpus.source("consensus").signature


def test_a_next_round_takes_typed_ids_or_documents_that_are_not_yet_judged(ada):
    Visitor(make_study(owner=ada.user, sample=2)).finish()
    form = follow(ada, SETTINGS, "Next round")
    ada.press(form, "Create and open", slug="typed", documents="d1, d2, d3")
    ada.press(form, "Create and open", slug="fresh", unjudged="on")
    ada.api().post("studies", slug="rest", continues="trial", unjudged=True, sample=0)
    assert ids("typed") == {"d1", "d2", "d3"}
    assert len(ids("fresh")) == 2 and ids("fresh") < ids("rest")
    assert ids("rest") == {f"d{number}" for number in range(1, 7)} - ids("trial")


def test_the_wording_form_says_saved_only_for_what_it_saves(ada):
    make_study(owner=ada.user, criterion=["Covrage: All?", "Variety: Varied?"])
    form = follow(ada, SETTINGS, "Correct the wording")
    for typed, answer in [
        ("Covrage: All?", "Keep one line for each criterion"),
        ("Variety: Varied?\nCovrage: All?", "The order of the criteria cannot be changed"),
        ("Covrage: All?\nVariety: Varied?", "nothing was changed"),
        ("Coverage: All?\nVariety: Varied?", "is saved"),
    ]:
        text = ada.press(form, "Save the wording", criterion=typed).text
        assert answer in text and ("is saved" in text) == (answer == "is saved")
    assert Study.named("trial").options.criterion == ["Coverage: All?", "Variety: Varied?"]


def test_the_api_extends_an_earlier_version(ada):
    study, api, path = make_study(owner=ada.user, size=2), ada.api(), "corpora/trial-corpus/sources"
    for name, key, phrase in [("mine", "d1", "old"), ("mine", "d1", "new"), ("mine@v1", "d2", "old")]:
        assert api.post(path, name=name, keyphrases=[{"id": key, "keyphrases": [phrase]}]).status_code == 201
    assert [study.corpus.source(name).lists.count() for name in ("mine@v1", "mine")] == [2, 1]
