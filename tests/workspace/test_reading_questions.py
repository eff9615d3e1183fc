"""The field's files, and the answers to a reader's questions, in the command, the pages and the API."""

from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from extraction.models import Corpus
from tests.support.forms import save, zipped

PAIR = {
    "test_src.txt": "cocoa <eos> late rain hit farms\nbanks <eos> interest rates fell\nports <eos> grain ships wait\n",
    "test_trg.txt": "late rain;<peos>;crops\ninterest rates\ngrain ships\n",
}
MIXED = {"a.txt": "naïve note".encode("cp1252"), "b.txt": "Fine.", "c.pdf": "Not a PDF"}


def run(*arguments):
    messages = StringIO()
    call_command(*map(str, arguments), stderr=messages)
    return messages.getvalue()


def upload(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def stored(corpus, source):
    return list(Corpus.named(corpus).source(source).lists.order_by("document").values_list("phrases", flat=True))


def test_the_command_shows_the_first_lists_and_warns_of_a_shift(db, tmp_path):
    said = run("import_corpus", save(tmp_path, "d", PAIR) / "test_src.txt", "--name", "d")
    assert "The first lists of author are 1: [late rain | crops], 2: [interest rates]" in said and "Warning" not in said
    said = run("import_keyphrases", "d", save(tmp_path, "p.txt", "banks;rates\nports;ships\n\n"), "--source", "p")
    assert "Warning: The lists may be off by one document" in said
    assert "Warning" not in run("import_keyphrases", "d", tmp_path / "d/test_trg.txt", "--source", "q")


def test_predictions_for_one_split_are_matched_to_it(db, tmp_path):
    run("import_corpus", save(tmp_path, "d", PAIR | {"train_src.txt": "a\n", "train_trg.txt": "b\n"}), "--name", "d")
    assert "of the split test" in run("import_keyphrases", "d", tmp_path / "d/test_trg.txt", "--source", "p")
    assert stored("d", "p") == stored("d", "author")[:3]


def test_the_command_names_its_ways_out(db, tmp_path):
    with pytest.raises(CommandError, match=r"Use --skip-bad-files\.$"):
        run("import_corpus", save(tmp_path, "d", MIXED), "--name", "d")
    said = run("import_corpus", tmp_path / "d", "--name", "d", "--encoding", "cp1252", "--skip-bad-files")
    assert "Warning: Left out 1 file with faults. c.pdf" in said and Corpus.named("d").size == 2


def test_a_page_asks_about_encodings_and_faulty_files(ada):
    page = ada.upload(upload("mixed.zip", zipped(MIXED)))
    assert "c.pdf is damaged" in page.error and "--" not in page.error
    page = ada.press(page, "Read it again", encoding="windows-1252", skip_bad_files="on")
    assert "Left out 1 file" in page.text
    ada.press(page, "Import 2")
    assert Corpus.named("mixed").documents.get(key="a").text == "naïve note"


def test_a_page_takes_a_pair_of_files(ada):
    ada.press(ada.upload([upload(*file) for file in PAIR.items()]), "Import 3", name="d")
    found = ada.open("/corpora/d/?search=fell+interest").text
    assert "interest rates fell" in found and "grain ships wait" not in found


def test_a_page_asks_about_doubtful_lists_and_keeps_warnings_apart_from_its_one_line(ada):
    page = ada.press(ada.upload([upload(*file) for file in PAIR.items()]), "Import 3", name="d")
    (notice,) = page.all("//p[@role='status']")
    assert notice.text_content() == "Imported d, for 3 documents. Details"
    assert "The first lists of author" in ada.open(notice.find("a").get("href")).text
    url = page.all("//a[contains(., 'Upload keyphrases')]")[0].get("href")
    page = ada.upload(upload("p.csv", "id,keyphrases\n1,pH (7.4)\n77,Apollo (11)\n"), url, source="p")
    assert "line 2: 'pH (7.4)' looks like scores" in page.error
    page = ada.press(ada.press(page, "Read it again", as_written="on"), "Import 1")
    warnings = " ".join(page.all("//p[contains(@class, 'warning')]/text()"))
    assert "1 unknown id" in warnings and "Missing 2 documents" in warnings and stored("d", "p") == [["pH (7.4)"]]


def test_the_api_confirms_doubtful_lists_in_json_too(ada):
    api, body = ada.api(), {"name": "d", "documents": [{"text": "Blood", "keyphrases": ["pH (7.4)"]}]}
    assert "looks like scores" in api.post("corpora", **body).content.decode()
    api.post("corpora", **body, as_written=True)
    assert stored("d", "author") == [["pH (7.4)"]]


def test_the_api_takes_a_pair_of_files_and_the_same_choices(ada):
    api = ada.api()
    job = api.upload("corpora/d/upload", file=[upload(*file) for file in PAIR.items()]).json()
    assert job["notes"][0].startswith("The first lists of author") and stored("d", "author")[1] == ["interest rates"]
    job = api.upload("corpora/e/upload", file=upload("e.zip", zipped(MIXED)), encoding="cp1252", skip_bad_files=True)
    assert "c.pdf" in job.json()["warnings"][0] and Corpus.named("e").size == 2
