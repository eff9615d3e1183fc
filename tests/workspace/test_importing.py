from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from extraction.models import Corpus
from judging.models import Study
from judging.simulation import simulate
from tests.support.factories import make_corpus, make_study
from tests.support.researchers import ROWS, csv_file, run_jobs, workbook
from workspace import middleware, uploads
from workspace.jobs import starting
from workspace.models import Job, Piece, Upload


def phrases(corpus, source):
    return dict(corpus.source(source).lists.values_list("document__key", "phrases"))


def test_a_preview_shows_what_was_understood_and_imports_nothing(ada):
    page = ada.upload(csv_file())
    assert "3 documents" in page.text and "my system has phrases for 3 documents" in page.text
    assert "central bank" in page.text and "region kept" in page.text
    assert not Corpus.objects.exists()


def test_importing_gives_the_uploader_a_corpus_and_drops_the_file(ada):
    page = ada.press(ada.upload(csv_file()), "Import 3 documents", name="news")
    corpus = Corpus.named("news")
    assert (page.url, corpus.owner) == ("/corpora/news/", ada.user)
    assert phrases(corpus, "my system")["007"] == ["rain", "Bahia"]
    assert not Upload.objects.exists() and not Piece.objects.exists()


def test_columns_that_are_not_recognised_can_be_named(ada):
    page = ada.upload(csv_file([["ref", "kopf", "rumpf", "keywords", "my system", "region"], *ROWS[1:]]))
    assert "no column for the text" in page.error and "--" not in page.error and "/" not in page.error
    page = ada.press(page, "Read it again", id="ref", title="kopf", text="rumpf", name="named")
    ada.press(page, "Import 3")
    corpus = Corpus.named("named")
    assert corpus.documents.get(key="007").title == "Cocoa"
    assert list(corpus.sources()) == ["author", "my system"]


def test_a_changed_choice_is_previewed_before_it_is_imported(ada):
    page = ada.press(ada.upload(csv_file()), "Import 3", systems=["region"])
    assert "Check the new preview" in page.text and not Corpus.objects.exists()
    ada.press(page, "Import 3")
    assert list(Corpus.named("documents").sources()) == ["author", "region"]


def test_a_column_can_move_from_the_authors_to_a_system_and_back(ada):
    page = ada.press(ada.upload(csv_file()), "Read it again", systems=["keywords", "my system"])
    assert "keywords source keywords" in page.text
    page = ada.press(page, "Read it again", keyphrases="my system")
    ada.press(page, "Import 3")
    corpus = Corpus.named("documents")
    assert list(corpus.sources()) == ["author", "keywords"]
    assert phrases(corpus, "author")["007"] == ["rain", "Bahia"]


def test_another_sheet_can_be_chosen(ada):
    data = workbook(first=ROWS, second=[["key", "abstract"], ["x", "Only this one."]])
    page = ada.press(ada.upload(SimpleUploadedFile("book.xlsx", data)), "Read it again", sheet="second")
    ada.press(page, "Import 1 document")
    assert Corpus.named("book").documents.get().text == "Only this one."


def test_several_files_are_read_as_a_folder(ada):
    files = {"a.txt": b"Rain on the cocoa farms.", "a.key": b"cocoa\nrain", "b.txt": b"Rates fell.", "b.key": b"rates"}
    ada.press(ada.upload([SimpleUploadedFile(*pair) for pair in files.items()]), "Import 2")
    assert phrases(Corpus.named("files"), "author") == {"a": ["cocoa", "rain"], "b": ["rates"]}


@pytest.mark.slow
def test_a_taken_name_is_refused_and_the_upload_is_kept(ada):
    make_corpus(name="news")
    page = ada.press(ada.upload(csv_file()), "Import 3", name="news")
    assert "exists already" in page.error
    assert ada.press(page, "Import 3", name="other").url == "/corpora/other/"


@pytest.mark.parametrize(
    ("name", "data"), [("a.xlsx", b"PK\3\4 no"), ("a.pdf", b"%PDF"), ("a.json", b"[{"), ("é" * 120 + ".zip", b"\0\1")]
)
def test_an_unreadable_file_gets_a_message_and_no_import_button(ada, name, data):
    page = ada.upload(SimpleUploadedFile(name, data))
    assert page.error and "keyjury-upload" not in page.error
    assert not page.all("//button[@name='import']")
    assert ada.press(page, "Choose another file").url == "/upload/"
    assert not Upload.objects.exists()


def test_keyphrases_are_previewed_with_their_unknown_and_missing_ids(ada):
    corpus = make_corpus(3, owner=ada.user)
    file = csv_file([["id", "keyphrases"], ["d1", "one; two"], ["d2", "three"], ["d9", "lost"]])
    page = ada.upload(file, "/corpora/news/keyphrases/", source="llm")
    assert "d9" in page.text and "d3" in page.text and "llm" not in corpus.sources()
    assert "d9" in ada.press(page, "Import 2 lists").text
    assert phrases(corpus, "llm") == {"d1": ["one", "two"], "d2": ["three"]}


def test_a_large_file_is_read_and_imported_by_jobs_from_its_pieces(ada, monkeypatch):
    monkeypatch.setattr(starting, "QUICK_BYTES", 10)
    monkeypatch.setattr(uploads, "PIECE", 50)
    waiting = ada.upload(csv_file())
    assert "Waiting" in waiting.text and Piece.objects.count() > 5
    run_jobs()
    waiting = ada.press(ada.open(ada.client.get(f"{waiting.url}poll/").json()["go"]), "Import 3")
    assert not Corpus.objects.exists()
    run_jobs()
    assert ada.client.get(f"{waiting.url}poll/").json() == {"go": "/corpora/documents/"}
    assert Corpus.named("documents").size == 3


def test_an_oversized_request_is_refused_unread(ada, monkeypatch):
    monkeypatch.setattr(middleware, "MAX_UPLOAD", 100)
    page = ada.upload(csv_file())
    assert page.status == 413 and "at most 250 MB" in page.text
    assert ada.api().upload("corpora/big/upload", file=csv_file()).status_code == 413
    assert not Upload.objects.exists()


def test_an_upload_is_kept_for_a_day(ada):
    ada.upload(csv_file())
    uploads.discard_old()
    assert Upload.objects.update(created=timezone.now() - timedelta(hours=25)) == 1
    uploads.discard_old()
    assert not Upload.objects.exists() and not Piece.objects.exists()


def test_an_archive_goes_out_and_comes_in_through_the_pages(ada, ben):
    simulate(make_study(owner=ada.user), 8, 2)
    archive = ada.client.get("/studies/trial/settings/archive/").getvalue()
    page = ben.press(ben.open("/import-study/"), "Import the study", file=SimpleUploadedFile("trial.zip", archive))
    assert "exists already" in page.error and not Upload.objects.exists() and not Job.objects.exists()
    page = ben.press(page, "Import the study", file=SimpleUploadedFile("trial.zip", archive), slug="again")
    again = Study.named("again")
    assert (page.url, again.owner, again.answers.count()) == ("/studies/again/settings/", ben.user, 8)
    assert ben.api().get("studies/again/report").json() == ada.api().get("studies/trial/report").json()


def test_an_archive_can_leave_the_texts_out(ada):
    make_study(owner=ada.user)
    file = SimpleUploadedFile("trial.zip", ada.client.get("/studies/trial/settings/archive/?texts=no").getvalue())
    ada.press(ada.open("/import-study/"), "Import the study", file=file, slug="bare")
    assert set(Study.named("bare").items.values_list("document__text", flat=True)) == {""}
