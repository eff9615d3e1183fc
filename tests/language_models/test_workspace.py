"""Language models in the pages, the API and the queue of jobs."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.factories import make_study
from tests.support.installation import wait_until
from tests.support.model_server import reply_to
from tests.support.researchers import Researcher, run_jobs
from workspace.jobs import queue
from workspace.models import Job

MODELS = "/studies/trial/models/"


@pytest.fixture
def ada(transactional_db, monkeypatch):
    monkeypatch.setattr(queue, "BEAT", 0.05)
    return Researcher("ada")


def finish_jobs():
    wait_until(lambda: run_jobs() or not Job.objects.filter(state__in=Job.UNFINISHED).exists(), 60)


def answers_to(response):
    tasks = map(json.loads, b"".join(response.streaming_content).splitlines())
    lines = (json.dumps({"id": task["id"], "reply": reply_to(task)}) for task in tasks)
    return SimpleUploadedFile("answers.jsonl", "\n".join(lines).encode())


def test_the_pages_say_where_the_texts_go_before_any_is_sent(server, ada):
    study = make_study(size=2, owner=ada.user)
    judging = ada.press(ada.open(MODELS), "Ask the model", model="<m>")
    form = ada.open("/corpora/trial-corpus/extract/")
    extracting = ada.press(form, "Extract", methods=["llm", "tf"], parameters="model=m")
    for page in (judging, extracting):
        assert server.url in page.text and "2 requests, with about" in page.text
    assert not Job.objects.exists() and not server.received
    for page in (judging, extracting):
        ada.press(page, "Send the texts")
    finish_jobs()
    assert {"llm", "tf"} <= study.corpus.sources().keys()
    assert "<m> has voted on 2 pages" in ada.open(MODELS).text
    assert "Language models' replies" in ada.open("/studies/trial/?page=language-models").text
    assert "sk-very-secret" not in str(list(Job.objects.values())) + str(list(study.model_judges.values()))
    assert "a language model has" in ada.open("/studies/trial/settings/delete/").text
    ada.press(ada.press(ada.open(MODELS), "Delete its votes"), "Delete permanently")
    assert not study.model_answers.exists()


def test_without_a_server_the_page_and_the_api_import_answers(ada, monkeypatch):
    monkeypatch.delenv("KEYJURY_LLM_URL", raising=False)
    make_study(size=2, owner=ada.user)
    page, api = ada.open(MODELS), ada.api()
    assert "No model server is set" in page.text
    assert api.post("studies/trial/models", model="m").status_code == 422
    rubbish = SimpleUploadedFile("answers.jsonl", b"id,reply")
    assert "holds no answers." in ada.press(page, "Import", file=rubbish, model="a").text
    file = answers_to(ada.client.get(f"{MODELS}tasks.jsonl"))
    assert "a has voted on 2 pages" in ada.press(page, "Import", file=file, model="a").text
    file = answers_to(api.get("studies/trial/tasks.jsonl", limit=1))
    assert api.upload("studies/trial/models/upload", file=file, model="b").status_code == 201
    assert [(each["name"], each["pages"]) for each in api.get("studies/trial/models").json()] == [("a", 2), ("b", 1)]
    assert [each["name"] for each in api.post("studies/trial/models/delete", name="a").json()] == ["b"]
    votes = json.loads(b"".join(api.get("studies/trial/votes").streaming_content))
    assert len(votes) == 15 and {(vote["judge"], vote["model"]) for vote in votes} == {("b", True)}


@pytest.mark.slow
def test_a_hanging_model_holds_up_nobody_else_and_can_be_cancelled(server, ada):
    ben = Researcher("ben")
    make_study(size=1, owner=ada.user)
    make_study("other", size=1, owner=ben.user)
    server.behave = lambda body: (server.hang if body["model"] == "slow" else server.answer)(body)
    hers, his = ada.api(), ben.api()
    assert server.url in hers.post("studies/trial/models/estimate", model="slow").json()["notice"]
    assert hers.post("studies/trial/models", model="slow", url=server.url).status_code == 422
    slow = hers.post("studies/trial/models", model="slow").json()["id"]
    assert server.url in hers.post("studies/trial/models", model="next").json()["notes"][0]
    his.post("studies/other/models", model="quick")
    his.post("corpora/other-corpus/extract", methods=["tf"])
    run_jobs()
    wait_until(lambda: ben.user.jobs.filter(state="done").count() == 2, 60)
    assert list(ada.user.jobs.order_by("id").values_list("state", flat=True)) == ["running", "waiting"]
    hers.post(f"jobs/{slow}/cancel")
    finish_jobs()
    assert list(ada.user.jobs.order_by("id").values_list("state", flat=True)) == ["cancelled", "done"]
