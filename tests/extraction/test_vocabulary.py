"""Annif's corpora and suggestions, with a vocabulary whose subjects match by their URIs."""

import json
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from extraction.models import Corpus
from judging.setup.creation import create_study
from judging.setup.options import Options
from tests.support.researchers import Researcher
from workspace.archive.reading import import_study
from workspace.archive.writing import export_study
from workspace.models import Upload

pytestmark = pytest.mark.django_db

U = "http://example.org/onto/p"
LABELS = {1: "kirkko", 2: "kirkot", 3: "Itämeri", 4: "DNA-analyysi", 5: "kuusi", 6: "Kuusi"}
DOCUMENTS = [
    ("Kirkko ja sen historia, joka on myös kaupungin historiaa", [1, 3]),
    ('"Itämeri" oli jo silloin tärkeä, mutta ei kaikille', [3, 4, 5]),
    ("Kirkot sekä niiden aarteet", [2]),
]
AUTHOR = {"1": ["kirkko", "Itämeri"], "2": ["Itämeri", "DNA-analyysi", "kuusi (p5)"], "3": ["kirkot"]}


def bracketed(numbers):
    return " ".join(f"<{U}{number}>" for number in numbers)


def lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def hits(*numbers):
    return [{"uri": f"{U}{number}", "label": "in English", "notation": None, "score": 0.5} for number in numbers]


FILES = {
    "subjects.tsv": "".join(f"<{U}{number}>\t{label}\n" for number, label in LABELS.items()),
    "subjects.csv": "uri,notation,label_en,label_fi\n" + "".join(f"{U}{n},,x{n},{fi}\n" for n, fi in LABELS.items()),
    "documents.tsv": "".join(f"{text}\t{bracketed(numbers)}\n" for text, numbers in DOCUMENTS),
    "documents.csv": "text,subject_uris\n"
    + "".join(f'"{text.replace(chr(34), chr(34) * 2)}",{bracketed(numbers)}\n' for text, numbers in DOCUMENTS),
    "documents.jsonl": lines({"text": text, "subjects": [{"uri": f"{U}{n}"} for n in ns]} for text, ns in DOCUMENTS),
}


def keyjury(*arguments):
    out, err = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue() or err.getvalue()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def lists_of(corpus, source):
    return dict(corpus.source(source).lists.values_list("document__key", "phrases"))


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, FILES)
    return tmp_path


@pytest.fixture
def corpus(folder):
    keyjury("import_corpus", folder / "documents.tsv", "--name", "c", "--vocabulary", folder / "subjects.tsv")
    return Corpus.named("c")


@pytest.mark.parametrize("vocabulary", ["subjects.tsv", "subjects.csv"])
@pytest.mark.parametrize("documents", ["documents.tsv", "documents.csv", "documents.jsonl"])
def test_every_form_gives_the_same_corpus(folder, documents, vocabulary):
    said = keyjury("import_corpus", folder / documents, "--name", "c", "--vocabulary", folder / vocabulary)
    corpus = Corpus.named("c")
    assert (corpus.language, list(corpus.sources()), lists_of(corpus, "author")) == ("fi", ["author"], AUTHOR)
    assert list(corpus.documents.order_by("pk").values_list("text", flat=True)) == [text for text, _ in DOCUMENTS]
    assert "share a label" in said


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_that_were_saved_on_windows_read_alike(folder, encoding):
    for name in ("documents.tsv", "subjects.tsv"):
        (folder / name).write_bytes(f"{FILES[name]}\n".replace("\n", "\r\n").encode(encoding))
    keyjury("import_corpus", folder / "documents.tsv", "--name", "c", "--vocabulary", folder / "subjects.tsv")
    assert lists_of(Corpus.named("c"), "author") == AUTHOR


@pytest.mark.parametrize("documents", ["documents.tsv", "documents.csv", "documents.jsonl"])
def test_uris_without_a_vocabulary_are_refused(folder, documents):
    with pytest.raises(CommandError, match=f"{U}1 has no label.*--vocabulary"):
        keyjury("import_corpus", folder / documents, "--name", "c")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILES["subjects.tsv"].replace("p4>", "p40>"), f"line 2: the vocabulary lacks the URI {U}4"),
        (FILES["subjects.tsv"] + f"<{U}1>\ttemppeli\n", "line 7: .* is listed again"),
        (FILES["subjects.tsv"] + "kirkko\tchurch\n", "line 7: 'kirkko' is not a URI"),
        ("kirkko\nkirkot\n", "is not a vocabulary"),
        ("", "is empty"),
    ],
)
def test_a_vocabulary_that_does_not_fit_stores_nothing(folder, text, message):
    write(folder, {"bad.tsv": text})
    with pytest.raises(CommandError, match=message):
        keyjury("import_corpus", folder / "documents.tsv", "--name", "c", "--vocabulary", folder / "bad.tsv")
    assert not Corpus.objects.exists()


def test_a_folder_of_json_may_mix_uris_labels_and_deprecated_subjects(folder):
    subjects = [{"uri": f"{U}1"}, {"label": "itämeri"}, {"uri": f"{U}7", "label": "old"}]
    quoted = "".join(f'"<{U}{number}>"\t"{label}"\n' for number, label in (LABELS | {7: ""}).items())
    write(folder, {f"d/{key}.json": json.dumps({"text": "Kirkko", "subjects": subjects}) for key in "ab"})
    write(folder, {"quoted.tsv": quoted, "a.annif": f"<{U}7>\told\t0.9\n<{U}2>\tkirkot\t0.5\n"})
    keyjury("import_corpus", folder / "d", "--name", "c", "--vocabulary", folder / "quoted.tsv")
    keyjury("import_keyphrases", "c", folder / "a.annif", "--source", "annif")
    assert lists_of(Corpus.named("c"), "author") == {key: ["kirkko", "Itämeri"] for key in "ab"}
    assert lists_of(Corpus.named("c"), "annif") == {"a": ["kirkot"]}


SUGGESTED = {"1": [2, 3], "2": [6], "3": [2]}
SUGGESTIONS = {
    "index": {
        f"out/{key}.annif": "".join(f"<{U}{n}>\tin English\t0.5000\n" for n in ns) for key, ns in SUGGESTED.items()
    },
    "suggest": {f"out/{key}.json": json.dumps({"results": hits(*ns)}) for key, ns in SUGGESTED.items()},
    "suggest-batch": {
        "out.json": json.dumps([{"document_id": k, "results": hits(*ns)} for k, ns in SUGGESTED.items()])
    },
    "without ids": {
        "out.jsonl": lines({"text": "x", "subjects": hits(1), "results": hits(*ns)} for ns in SUGGESTED.values())
    },
    "rows": {"out.csv": "id,uri,label\n" + "".join(f"{k},{U}{n},x\n" for k, ns in SUGGESTED.items() for n in ns)},
    "labels": {"out.csv": "id,keyphrases\n1,KIRKOT; itämeri\n2,Kuusi (p6)\n3,kirkot\n"},
}


def suggest(folder, form="index"):
    write(folder, SUGGESTIONS[form])
    keyjury("import_keyphrases", "c", folder / next(iter(SUGGESTIONS[form])).split("/")[0], "--source", "annif")


@pytest.mark.parametrize("form", SUGGESTIONS)
def test_suggestions_are_read_by_their_uris(corpus, folder, form):
    suggest(folder, form)
    assert lists_of(corpus, "annif") == {"1": ["kirkot", "Itämeri"], "2": ["Kuusi (p6)"], "3": ["kirkot"]}


def test_an_unknown_uri_in_suggestions_is_named(corpus, folder):
    write(folder, {"1.annif": f"<{U}99>\tkirkko\t0.9\n"})
    with pytest.raises(CommandError, match=f"{U}99"):
        keyjury("import_keyphrases", "c", folder / "1.annif", "--source", "annif")


@pytest.mark.parametrize("match", ["exact", "stem", "substring", "graded"])
def test_two_subjects_never_match_however_alike_their_labels_are(corpus, folder, match):
    suggest(folder)
    report = json.loads(keyjury("evaluate", "c", "--match", match, "--format", "json"))
    assert report["tables"]["scores"][0]["precision"] == pytest.approx((1 / 2 + 0 + 1) / 3)
    assert f"language:fi | vocabulary:{corpus.vocabulary}" in report["signature"]


@pytest.mark.parametrize("format", ["jsonl", "csv"])
@pytest.mark.parametrize("source", ["author", "tf"])
def test_an_export_has_labels_and_uris_and_reads_back(corpus, folder, format, source):
    keyjury("extract", "c", "--methods", "tf")
    exported = keyjury("keyphrases", "c", "--source", source, "--format", format)
    assert f"{U}3" in exported and "Itämeri" in exported
    write(folder, {f"again.{format}": exported})
    keyjury("import_keyphrases", "c", folder / f"again.{format}", "--source", "again")
    assert str(lists_of(corpus, "again")).lower() == str(lists_of(corpus, source)).lower()


def test_appended_documents_use_the_vocabulary_of_their_corpus(corpus, folder):
    write(folder, {"more.csv": f"document_id,text,subject_uris\n9,Meri,{bracketed([3])}\n"})
    keyjury("import_corpus", folder / "more.csv", "--name", "c", "--append")
    assert lists_of(corpus, "author") == AUTHOR | {"9": ["Itämeri"]}
    with pytest.raises(CommandError, match="only one language"):
        keyjury("import_corpus", folder / "more.csv", "--name", "c", "--append", "--language", "sv")


def test_judges_see_the_vocabularys_spelling_and_an_archive_keeps_it_all(corpus, folder):
    suggest(folder)
    study = create_study("s", corpus, ["author", "annif"], Options(merge_inflections=True)).study
    shown = [item.phrases for item in study.items.order_by("document__key")]
    assert shown[:2] == [["Itämeri", "kirkko", "kirkot"], ["DNA-analyysi", "Itämeri", "kuusi (p5)", "Kuusi (p6)"]]
    export_study(study, folder / "s.zip")
    copy = import_study(folder / "s.zip", "copy").corpus
    assert (copy.language, copy.vocabulary) == ("fi", corpus.vocabulary)
    assert set(copy.subjects.values_list("uri", "label")) == set(corpus.subjects.values_list("uri", "label"))


def test_a_votes_export_has_the_uris_and_gives_the_studys_own_figures(corpus, folder):
    suggest(folder)
    create_study("s", corpus, ["author", "annif"], Options())
    keyjury("simulate", "s", "--submissions", 9, "--judges", 3, "--rates", "author=1,annif=1")
    write(folder, {"votes.csv": (votes := keyjury("export_votes", "s"))})
    assert all(line.strip().endswith(f"{U}3") for line in votes.splitlines() if ",Itämeri," in line)
    for subject in (["s"], ["--votes", folder / "votes.csv"]):
        tables = json.loads(keyjury("report", *subject, "--match", "stem", "--format", "json"))["tables"]
        assert [row["precision"] for row in tables["precision_recall"] if row["source"] == "annif"] == [0.5]


def uploaded(name):
    return SimpleUploadedFile(name, FILES[name].encode())


def test_the_pages_and_the_api_take_a_vocabulary_and_a_language():
    ada = Researcher("ada")
    page = ada.upload(uploaded("documents.tsv"), vocabulary=uploaded("subjects.csv"))
    assert "seem to be in Finnish" in page.text and "DNA-analyysi" in page.text
    page = ada.press(ada.press(page, "Read it again", language="en"), "Import 3", name="page")
    assert "in English · vocabulary of 6 subjects" in page.text
    assert lists_of(Corpus.named("page"), "author")["3"] == ["x2"]

    api = ada.api()
    api.upload("corpora/api/upload", file=uploaded("documents.jsonl"), vocabulary=uploaded("subjects.tsv"))
    assert lists_of(Corpus.named("api"), "author") == AUTHOR and api.get("corpora/api").json()["language"] == "fi"
    assert "in Finnish, so these methods cannot be used: synonym" in ada.open("/corpora/api/extract/").text
    assert "only in English" in api.post("corpora/api/extract", methods=["cvalue"]).text
    api.post("corpora", name="json", language="pt-BR", documents=[{"text": "Cacau"}])
    assert Corpus.named("json").language == "pt" and not Upload.objects.exists()
