"""A model is scored and judged only on documents that it did not learn from."""

import json

import pytest
from django.core.management import CommandError, call_command

from extraction.importing import import_corpus
from extraction.models import TrainedModel
from extraction.text.fingerprint import fingerprint
from judging.models import Study
from tests.support.installation import SAMPLE
from tests.support.researchers import run_jobs
from workspace.models import Job


@pytest.fixture
def corpus(ada, tmp_path):
    """Twenty documents, and no splits."""
    records = [{**json.loads(line), "split": None} for line in SAMPLE.read_text().splitlines()[:20]]
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, records)))
    return import_corpus(tmp_path / "news.jsonl", "news", owner=ada.user).corpus


def learned(name):
    return set(TrainedModel.objects.get(name=name).trained_on)


def test_the_page_holds_documents_back_for_scores_and_studies(ada, corpus):
    ada.press(ada.open("/corpora/news/train/"), "Train", name="own", method="kea")
    ada.press(ada.open("/corpora/news/train/"), "Train", name="few", method="kea-kf", sample="5", seed="3")
    run_jobs()
    assert (len(learned("own")), len(learned("few"))) == (16, 5) and learned("few") < learned("own")
    ada.press(ada.open("/corpora/news/extract/"), "Extract", methods=["own", "few", "tf"])
    run_jobs()
    assert "16 documents used to train own and few" in ada.open("/corpora/news/").text
    rows = ada.api().get("corpora/news/scores").json()["tables"]["scores"]
    assert {row["source"]: row["documents"] for row in rows} == {"own": 4, "few": 4, "tf": 4}

    job = ada.api().post("studies", slug="fair", corpus="news", sources=["own", "tf"]).json()
    assert "Left out 16 documents used to train own." in job["notes"]
    judged = {fingerprint(item.document.title, item.document.text) for item in Study.named("fair").items.all()}
    assert len(judged) == 4 and not judged & learned("own")


def test_a_model_that_learned_every_document_is_not_judged(corpus):
    call_command("train", "own", "--method", "kea", "--corpus", "news")
    call_command("extract", "news", "--methods", "own")
    with pytest.raises(CommandError, match=r"used to train own.*--hold-back"):
        call_command("create_study", "unfair", "--corpus", "news", "--sources", "author,own")
    with pytest.raises(CommandError, match="no document to learn from"):
        call_command("train", "none", "--method", "kea", "--corpus", "news", "--hold-back", "99")


def test_the_api_samples_from_what_is_not_held_back(ada, corpus):
    ada.api().post("corpora/news/train", name="half", method="kea", hold_back=50)
    ada.api().post("corpora/news/train", name="few", method="kea", hold_back=50, sample=3, seed=1)
    run_jobs()
    assert (len(learned("half")), len(learned("few"))) == (10, 3) and learned("few") < learned("half")


def test_jobs_that_a_release_left_waiting_still_run(ada, corpus):
    shared = {"seed": 0, "parameters": {"max_words": "2"}}
    for kind, settings in {
        "train": {"name": "own", "method": "kea", "gold": "author", "split": ""},
        "extract": {"methods": ["own"], "top": 15, "source": ""},
    }.items():
        arguments = {"user": ada.user.pk, "corpus": corpus.pk, "settings": settings | shared}
        Job.objects.create(owner=ada.user, title=kind, kind=kind, arguments=arguments)
    run_jobs()
    assert len(learned("own")) == corpus.source("own").lists.count() == 20
