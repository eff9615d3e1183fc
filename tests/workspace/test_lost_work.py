"""Nothing that a researcher or a judge has made is lost to a second writer, one click, a reload or a sign-in."""

import sys

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import get_resolver

from extraction import pipeline, training
from extraction.errors import UserError
from extraction.importing import import_corpus
from extraction.methods.unsupervised import tfidf
from extraction.models import Corpus, TrainedModel
from extraction.options import Extraction, Training
from extraction.storing import store_run
from extraction.text import embeddings
from judging.models import Answer, Study
from judging.setup.creation import create_study
from judging.setup.options import Options
from judging.simulation import simulate
from tests.support.factories import SOURCES, make_corpus, make_study
from tests.support.installation import PASSWORD, SAMPLE
from tests.support.judges import Visitor
from tests.support.researchers import Researcher, csv_file, run_jobs
from tests.workspace.test_access import routes
from workspace.archive import export_study, import_study
from workspace.jobs import queue, starting, tasks
from workspace.models import Token

SETTINGS = "/studies/trial/settings/"
BUSY = "being made right now"


class Meanwhile:
    """A progress callback that tries something once, in the middle of the work, and keeps the refusal."""

    def __init__(self, attempt):
        self.attempt, self.refusal = attempt, None

    def __call__(self, *progress):
        if self.refusal is None:
            with pytest.raises(UserError) as caught:
                self.attempt()
            self.refusal = str(caught.value)


@pytest.fixture
def archive(db, tmp_path):
    study = make_study("original")
    simulate(study, 4, 2)
    with (tmp_path / "a.zip").open("wb") as file:
        export_study(study, file)
    return tmp_path / "a.zip"


@pytest.mark.parametrize("second", ["create", "import"])
def test_a_study_that_is_being_built_keeps_its_name(archive, second):
    corpus = make_corpus()
    attempts = {"create": lambda: make_study(corpus=corpus), "import": lambda: import_study(archive, "trial")}
    other = Meanwhile(attempts[second])
    create_study("trial", corpus, SOURCES, Options(), progress=other)
    assert BUSY in other.refusal and Study.named("trial").items.count() == 6


def test_an_archive_that_is_being_imported_keeps_its_names(archive, monkeypatch):
    from workspace.archive.reading import _Loader

    other, load = Meanwhile(lambda: make_study()), _Loader.load

    def interrupted(*arguments):
        monkeypatch.undo()
        other()
        import_study(archive, "twin")
        load(*arguments)

    monkeypatch.setattr(_Loader, "load", interrupted)
    import_study(archive, "trial")
    assert BUSY in other.refusal
    assert [Study.named(slug).answers.count() for slug in ("trial", "twin")] == [4, 4]


def test_a_corpus_that_is_being_imported_keeps_its_name(db, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(csv_file().read())
    other = Meanwhile(lambda: import_corpus(path, "news"))
    assert import_corpus(path, "news", progress=other).corpus.documents.count() == 3 and BUSY in other.refusal


def test_a_model_that_is_being_trained_keeps_its_name(db):
    corpus = import_corpus(SAMPLE, "sample").corpus
    other = Meanwhile(lambda: training.train(corpus, Training("own", "kea")))
    assert training.train(corpus, Training("own", "kea-kf"), progress=other).method == "kea-kf"
    assert BUSY in other.refusal


def test_a_job_that_waits_keeps_its_name_and_its_corpus(ada, ben, monkeypatch):
    monkeypatch.setattr(starting, "QUICK_DOCUMENTS", 5)
    monkeypatch.setattr(starting, "QUICK_BYTES", 0)
    make_corpus(owner=ada.user).shared_with.add(ben.user)
    make_corpus(2, name="small", owner=ada.user)
    assert ben.api().post("studies", slug="trial", corpus="news", sources=SOURCES).status_code == 202
    assert ben.api().upload("corpora/fresh/upload", file=csv_file()).status_code == 202
    assert BUSY in ada.api().post("studies", slug="trial", corpus="small", sources=SOURCES).json()["detail"]
    assert BUSY in ada.api().upload("corpora/fresh/upload", file=csv_file()).json()["detail"]
    assert "was not deleted" in ada.press(ada.open("/corpora/news/delete/"), "Delete permanently").text
    run_jobs()
    assert Study.named("trial").owner == Corpus.named("fresh").owner == ben.user


def test_a_corpus_is_not_deleted_while_a_study_or_a_source_is_made_from_it(db):
    corpus = make_corpus()
    for_source, for_study = (Meanwhile(lambda: tasks.delete_corpus(corpus.pk)) for _ in range(2))
    pipeline.extract(corpus, Extraction(["tf"]), progress=for_source)
    create_study("trial", corpus, ["tf"], Options(), progress=for_study)
    assert "source is being added" in for_source.refusal and "study is being made" in for_study.refusal
    Study.objects.update(state=Study.State.BUILDING)  # as a crash leaves it
    tasks.delete_corpus(corpus.pk)
    assert not Corpus.objects.exists()
    with pytest.raises(UserError, match="has been deleted"):
        store_run(corpus, "late", "", [])


def test_an_admin_takes_care_of_what_a_disabled_colleague_left(ada):
    admin = Researcher("root", is_superuser=True)
    make_study(corpus=make_corpus(owner=admin.user), owner=ada.user)
    page = admin.press(admin.open("/account/researchers/"), "Disable ada")
    assert "trial" in page.text and admin.open(SETTINGS).status == 404
    admin.press(page, "Disable and pause")
    assert admin.api().get("studies/trial").json()["state"] == "paused"
    assert "owned by ada" in admin.open("/studies/").text
    admin.press(admin.open(f"{SETTINGS}delete/"), "Delete permanently")
    admin.press(admin.open("/corpora/news/delete/"), "Delete permanently")
    assert not Corpus.objects.exists()


@pytest.mark.parametrize("way_out", ["download", "tick"])
def test_votes_that_the_downloaded_archive_lacks_are_not_deleted_unasked(ada, way_out):
    study = make_study(owner=ada.user)
    Visitor(study).finish()
    b"".join(ada.client.get(f"{SETTINGS}archive/"))
    Visitor(study).finish()
    page = ada.press(ada.open(f"{SETTINGS}delete/"), "Delete permanently", name="trial")
    assert "lacks 6 newer submissions" in page.text and Answer.objects.count() == 12
    if way_out == "download":
        b"".join(ada.client.get(f"{SETTINGS}archive/"))
    ada.press(page, "Delete permanently", **({"unsaved": "on"} if way_out == "tick" else {}))
    assert not Study.objects.exists()


def test_votes_that_come_while_the_page_is_open_or_the_job_waits_are_kept(ada, monkeypatch):
    monkeypatch.setattr(starting, "QUICK_ANSWERS", 0)
    study = make_study(owner=ada.user)
    Visitor(study).finish()
    page = ada.open(f"{SETTINGS}delete/")
    Visitor(study).finish()
    page = ada.press(page, "Delete permanently", name="trial")
    assert "new votes while this page was open" in page.text
    job = ada.press(page, "Delete permanently")
    assert Study.named("trial").state == "paused"
    study.change(state="open")
    Visitor(study).finish()
    run_jobs()
    assert "was not deleted" in ada.open(job.url).error and Answer.objects.count() == 18


def test_a_deletion_that_is_refused_leaves_the_study_open(ada, monkeypatch):
    monkeypatch.setattr(starting, "QUICK_DOCUMENTS", 0)
    monkeypatch.setattr(queue, "MAX_UNFINISHED", 0)
    with pytest.raises(UserError, match="unfinished jobs"):
        starting.delete_study(ada.user, make_study(owner=ada.user), 0)
    assert Study.named("trial").state == "open"


def test_what_cannot_be_undone_takes_a_second_click(ada):
    study = make_study(owner=ada.user, fixed_size=20)
    study.change(public_token="public")
    TrainedModel.objects.create(name="own", method="kea", state={}, owner=ada.user)
    Token.issue(ada.user, "notebook")

    def stored():
        return TrainedModel.objects.count(), Token.objects.count(), Study.objects.values("state", "public_token").get()

    for url, button, confirmation in [
        ("/corpora/", "Delete own", "Delete permanently"),
        ("/account/", "Revoke notebook", "Revoke the token"),
        (SETTINGS, "Revoke the link", "Revoke the link"),
        (SETTINGS, "Close", "Close it early"),
        (SETTINGS, "Open to judges", "Open it again"),
    ]:
        before = stored()
        page = ada.press(ada.open(url), button)
        assert stored() == before, button
        assert ada.press(page, confirmation).url == url and stored() != before, button


def test_a_reload_makes_no_second_token(ada):
    page = ada.open("/account/")
    ada.press(page, "Create a token", name="notebook")
    assert "already" in ada.press(page, "Create a token", name="notebook").text and Token.objects.count() == 1


def test_signing_in_again_leads_back_to_the_buttons_page(ada):
    make_study(owner=ada.user)
    page = ada.open(SETTINGS)
    ada.client = Client()
    page = ada.press(page, "Pause")
    assert "nothing was changed" in page.text
    page = ada.press(page, "Sign in", username="ada", password=PASSWORD)
    assert (page.status, page.url, Study.named("trial").state) == (200, SETTINGS, "open")


@pytest.mark.slow
def test_no_address_ends_in_method_not_allowed(ada):
    make_study(owner=ada.user)
    for route in routes(get_resolver().url_patterns):
        url = "/" + route.replace("<slug:slug>", "trial").replace("<slug:name>", "trial-corpus")
        if "<" not in (url := url.replace("<int:number>", "1")):
            assert ada.client.get(url, follow=True).status_code != 405, url


def test_back_after_an_import_leads_to_what_was_imported(ada):
    imported, discarded = ada.upload(csv_file()), ada.upload(csv_file())
    corpus = ada.press(imported, "Import")
    for page in (ada.open(imported.url), ada.press(imported, "Import")):
        assert page.url == corpus.url and "imported already" in page.text
    ada.client.post(discarded.url, {"discard": ""})
    assert "no longer kept" in ada.open(discarded.url).text


def test_what_cannot_run_here_is_not_offered_and_stops_no_other_method(ada, monkeypatch):
    study = make_study(owner=ada.user)
    offers = {
        "/corpora/trial-corpus/extract/": "//input[@value='embedding']",
        "/corpora/trial-corpus/": "//option[@value='semantic']",
        "/studies/trial/tables/precision_recall/": "//option[@value='semantic']",
    }
    simulate(study, 4, 2)
    assert all(ada.open(url).all(offer) for url, offer in offers.items())
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(embeddings, "_load", embeddings._load.__wrapped__)
    assert not any(ada.open(url).all(offer) for url, offer in offers.items())
    api, extract = ada.api(), "corpora/trial-corpus/extract"
    assert "keyjury[embedding]" in api.post(extract, methods=["embedding"]).json()["detail"]
    job = api.post(extract, methods=["embedding", "tf"]).json()
    run_jobs()
    assert "embedding was not extracted" in ada.open(f"/jobs/{job['id']}/").text
    assert set(study.corpus.sources()) == {*SOURCES, "tf"}


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_model_that_does_not_load_stops_no_other_method(db, tmp_path, jobs):
    corpus = make_corpus()
    with pytest.raises(CommandError, match=r"embedding was not extracted.*could not be loaded"):
        call_command("extract", "news", "--methods=tf,embedding,tfidf", f"--set=model={tmp_path}", f"--jobs={jobs}")
    assert sorted(corpus.runs.values_list("name", flat=True)) == sorted([*SOURCES, "tf", "tfidf"])


@pytest.mark.parametrize("step", ["counted", "rank"])
def test_a_fault_in_one_method_stops_no_other(db, monkeypatch, step):
    monkeypatch.setattr(tfidf, step, lambda *given: 1 / 0)
    extracted = pipeline.extract(make_corpus(), Extraction(["tf", "tfidf"]))
    assert [run.lists.count() for run in extracted.runs] == [6] and "ZeroDivisionError" in extracted.failures[0]
