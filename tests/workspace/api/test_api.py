import json
import subprocess
import sys

import pytest

from analysis.report.scope import Scope
from analysis.votes_file.writing import export_votes
from extraction.models import Corpus
from judging.models import Study
from judging.setup.options import Practice
from judging.setup.presets import PRESETS
from tests.support.factories import SOURCES, make_corpus, make_study, store_corpus
from tests.support.installation import ROOT
from tests.support.judges import Visitor
from tests.support.researchers import ROWS, csv_file, run_jobs
from workspace.models import Upload

STUDY = {"slug": "trial", "corpus": "news", "sources": SOURCES}


@pytest.fixture
def api(ada):
    return ada.api()


def test_a_corpus_and_a_source_go_in_as_json_and_come_back(api):
    documents = [{"id": "007", "text": "Cocoa 可可 \ud800", "keyphrases": ["NA"], "year": 1987}, {"id": 2, "text": "B"}]
    assert api.post("corpora", name="news", documents=documents).status_code == 201
    job = api.post(
        "corpora/news/sources",
        name="llm",
        keyphrases=[{"id": "007", "keyphrases": ["a, b"]}, {"id": "x", "keyphrases": []}],
    )
    assert "unknown id" in " ".join(job.json()["notes"])
    assert [source["name"] for source in api.get("corpora/news").json()["sources"]] == ["author", "llm"]
    page = api.get("corpora/news/documents", limit=1).json()
    assert page["count"] == 2 and page["items"][0]["extra"] == {"year": "1987"}
    assert [(each["id"], each["keyphrases"]) for each in page["items"]] == [
        ("007", {"author": ["NA"], "llm": ["a, b"]})
    ]


def test_files_go_in_with_their_columns_named(api):
    file = csv_file([["ref", "title", "rumpf", "keywords", "a", "b"], *ROWS[1:]])
    assert api.upload("corpora/news/upload", file=file, id="ref", text="rumpf", systems=["a", "b"]).status_code == 201
    api.upload("corpora/news/sources/upload", file=csv_file(), source="again", keyphrases="my system")
    assert list(Corpus.named("news").sources()) == ["author", "a", "b", "again"]


def test_a_refused_file_leaves_nothing(api):
    response = api.upload("corpora/news/upload", file=csv_file([["a", "b"], ["1", "2"]]))
    assert response.status_code == 422 and "documents.csv has no column for the text" in response.json()["detail"]
    assert not Corpus.objects.exists() and not Upload.objects.exists()


def test_long_work_is_a_job_to_ask_after_cancel_or_run_again(ada, api):
    make_corpus(owner=ada.user)
    response = api.post("corpora/news/extract", methods=["tf"], parameters={"max_words": 1})
    job = response.json()
    assert (response.status_code, job["state"]) == (202, "waiting")
    assert api.post(f"jobs/{job['id']}/cancel").json()["state"] == "cancelled"
    job = api.post(f"jobs/{job['id']}/again").json()
    run_jobs()
    assert api.get(f"jobs/{job['id']}").json().items() >= {"state": "done", "corpus": "news"}.items()
    assert "tf" in [row["source"] for row in api.get("corpora/news/scores", top=5).json()["tables"]["scores"]]


def test_a_study_takes_a_preset_and_any_option(ada, api):
    make_corpus(owner=ada.user)
    practice = {"text": "Text", "suitable": ["a"], "unsuitable": ["b"]}
    job = api.post("studies", **STUDY, preset="jones-paynter", top=3, practice=[practice], draft=True).json()
    options = Study.named(job["study"]).options
    assert (options.top, options.practice) == ("3", [Practice(**practice)])
    assert options.per_document == PRESETS["jones-paynter"].options.per_document
    study = api.post("studies/trial/state", state="open").json()
    assert (study["state"], study["link"], study["sources"]) == ("open", "http://testserver/s/trial/", SOURCES)
    assert [each["corpus"] for each in api.get("studies").json()["items"]] == ["news"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"per_documnet": 3}, "per_documnet: Extra inputs"),
        ({"design": "poll"}, "design: Input should be"),
        ({"sample": -1}, "sample must be a number"),
        ({"sources": ["nobody"]}, "has no source 'nobody'"),
        ({"preset": "other"}, "no preset"),
        ({"title": "a\0b"}, "title"),
        ({"ask": ["\ud800"]}, "ask"),
    ],
)
def test_a_mistaken_study_gets_one_sentence(ada, api, given, message):
    make_corpus(owner=ada.user)
    response = api.post("studies", **STUDY | given)
    assert response.status_code == 422 and message in response.json()["detail"]
    assert not Study.objects.exists()


def test_a_call_without_a_body_is_told_to_send_one(api):
    response = api.client.post("/api/studies", "", content_type="application/json")
    assert response.status_code == 422 and "needs a JSON body" in response.json()["detail"]


def test_broken_requests_get_json_refusals(api):
    for response, status in [
        (api.client.post("/api/corpora", "{", "application/json"), 400),
        (api.client.post("/api/corpora/x/upload", "x", "multipart/form-data"), 400),
        (api.post("corpora", name="big", documents=[{"text": "x" * 3_000_000}]), 413),
        (api.post("corpora", name="none", documents=[]), 422),
        (api.get("nothing"), 404),
        (api.get(f"jobs/{10**30}"), 404),
        (api.get("studies", offset=10**30), 422),
    ]:
        assert (response.status_code, type(response.json()["detail"])) == (status, str), response.json()


def test_votes_come_as_json_and_as_the_votes_file_and_agree_with_the_report(ada, api):
    lists = {"author": ["=sum(a1)", "可可"], "random": ["null", 'a "b", c']}
    corpus = store_corpus([{"key": "007", "text": "Text", "lists": lists}], owner=ada.user)
    study = make_study(corpus=corpus, sources=list(lists), owner=ada.user)
    assert json.loads(api.get("studies/trial/votes").getvalue()) == []
    judge = Visitor(study)
    page = judge.open()
    judge.send(page, page.tick("=sum(a1)"))
    votes = json.loads(api.get("studies/trial/votes").getvalue())
    assert {(vote["document"], vote["phrase"], vote["value"]) for vote in votes} == {
        ("007", phrase, int(phrase == "=sum(a1)")) for phrases in lists.values() for phrase in phrases
    }
    assert api.get("studies/trial/votes.csv").getvalue().decode() == "".join(export_votes(Scope.of(study)))
    selections = api.get("studies/trial/report", table="selections").json()["tables"]["selections"]
    assert {row["source"]: row["selected"] for row in selections} == {"author": 1, "random": 0}
    assert api.get("studies/trial/report", match="loose").status_code == 422


def test_the_description_lists_every_call_and_option_without_a_token(client):
    paths, page = client.get("/api/openapi.json").json()["paths"], client.get("/api/docs").text
    assert "/api/studies/{slug}/report" in paths and all(path in page for path in paths)
    assert "close_when_decided" in page


def test_loading_the_urls_loads_nothing_slow(tmp_path):
    code = (
        "import django, sys; django.setup(); from django.urls import reverse; reverse('studies');"
        "print(*{'ninja', 'pydantic', 'numpy', 'pandas', 'nltk', 'matplotlib'} & set(sys.modules))"
    )
    env = {"DJANGO_SETTINGS_MODULE": "keyphrase_site.settings", "KEYJURY_HOME": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=env, text=True).split() == []
