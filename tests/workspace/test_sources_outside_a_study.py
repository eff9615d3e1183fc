"""A study reaches only the sources that it was made with, unless the reader may see the corpus."""

import io
import zipfile

import pytest
from django.core.management import call_command
from django.test import Client

from extraction.storing import store_run
from judging.models import Study
from judging.simulation import simulate
from tests.support.factories import make_corpus, make_study

SCORED = "with phrases from the gold source, author."


@pytest.fixture
def corpus(ada, ben):
    """Ben makes a study of Ada's corpus. She then stops sharing it, and adds two sources."""
    corpus = make_corpus(sources=["tf", "random"], owner=ada.user)
    study = make_study(corpus=corpus, sources=["tf", "random"], owner=ben.user)
    simulate(study, 12, 3)
    study.change(public_token="t" * 32)
    for name in ("author", "unpublished"):
        store_run(corpus, name, name, [(document.pk, ["private phrase"]) for document in corpus.documents.all()])
    return corpus


def archived(file):
    return zipfile.ZipFile(file).read("lists.jsonl").decode()


def archive_of(researcher, slug="trial"):
    return archived(io.BytesIO(researcher.client.get(f"/studies/{slug}/settings/archive/").getvalue()))


def answers(researcher, query):
    """Of every address that takes a gold source."""
    pages = ["tables/automatic/", "download/automatic.csv", "download/report.json", "compare/"]
    found = [
        researcher.client.get(f"/studies/trial/{page}", query | {"with": "trial"} if page == "compare/" else query)
        for page in pages
    ]
    return [*found, researcher.api().get("studies/trial/report", **query)]


def test_an_archive_holds_the_author_keyphrases_only_for_a_reader_of_the_corpus(corpus, ben):
    ben.client.post("/studies/trial/settings/copy/", {"slug": "again"})
    assert Study.named("again").source_names() == ["tf", "random"]
    assert "private phrase" not in archive_of(ben) + archive_of(ben, "again")
    corpus.shared_with.add(ben.user)
    assert "private phrase" in archive_of(ben)


@pytest.mark.slow
def test_another_source_is_neither_named_nor_scored(corpus, ben):
    for response in answers(ben, {"gold": "guess"}):
        assert response.status_code >= 400 and b"unpublished" not in response.content
    assert all(response.status_code >= 400 for response in answers(ben, {"gold": "unpublished"}))
    corpus.shared_with.add(ben.user)
    assert all(response.status_code == 200 for response in answers(ben, {"gold": "unpublished"}))


@pytest.mark.slow
@pytest.mark.parametrize("page", ["?page=details", "news/?page=details", "tables/automatic/", "download/report.html"])
def test_the_default_gold_source_is_scored_only_for_a_reader_of_the_corpus(corpus, ada, ben, page):
    Study.named("trial").shared_with.add(ada.user)
    ada.open("/studies/trial/?page=details")
    ben.open("/studies/trial/?page=details")
    assert SCORED in ada.client.get(f"/studies/trial/{page}").content.decode()
    shown = ben.client.get(f"/studies/trial/{page}").content.decode()
    assert SCORED not in shown and "which is not one of the study" in shown


@pytest.mark.slow
def test_the_public_page_and_the_api_keep_to_the_study(corpus, ben):
    assert ben.api().get("studies/trial/report").json()["tables"]["automatic"] == []
    for page in ("?page=details", "news/?page=details"):
        shown = Client().get(f"/results/{'t' * 32}/{page}").content.decode()
        assert SCORED not in shown and "which is not one of the study" in shown


def test_the_command_line_reaches_the_whole_corpus(corpus, tmp_path):
    out = io.StringIO()
    call_command("report", "trial", "--gold", "unpublished", "--format", "html", stdout=out)
    assert SCORED.replace("author", "unpublished") in out.getvalue()
    call_command("export_study", "trial", str(tmp_path / "trial.zip"), stdout=out, stderr=out)
    assert "private phrase" in archived(tmp_path / "trial.zip")
