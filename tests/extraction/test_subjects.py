"""What a vocabulary says of its subjects, and the search for them."""

import random
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from extraction.corpora.tabular.columns import Columns
from extraction.corpora.vocabulary import read_vocabulary
from extraction.errors import UserError
from extraction.importing import import_corpus
from extraction.models import Corpus, SubjectKey
from extraction.subjects import search, subjects_labelled
from judging.setup.creation import create_study
from judging.setup.options import Options
from tests.support.researchers import Researcher
from workspace.archive.reading import import_study
from workspace.archive.writing import export_study

pytestmark = pytest.mark.django_db

U = "http://example.org/p"
TURTLE = """@prefix : <http://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:p1 a skos:Concept; skos:prefLabel "Getränk"@de, "drink"@en; skos:narrower :p2 .
:p2 a skos:Concept; skos:prefLabel "Grüner Tee"@de-DE; skos:altLabel "Tee, grüner"@de, "Sencha", "green tea"@en;
    skos:definition "Nicht\\n oxidiert."@de, "Not oxidised."@en; skos:broader :elsewhere .
:p3 a skos:Concept; skos:prefLabel "Trank"@de; <http://www.w3.org/2002/07/owl#deprecated> true .
:group a skos:Collection; skos:prefLabel "Küche"@de .
"""
XML = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#">
<Concept rdf:about="{U}1"><prefLabel xml:lang="de">Getränk</prefLabel></Concept>
<Concept rdf:about="{U}2" xml:lang="de"><prefLabel>Grüner Tee</prefLabel><broader rdf:resource="{U}1"/>
<altLabel>Tee, grüner</altLabel><altLabel>Sencha</altLabel><scopeNote>Nicht oxidiert.</scopeNote></Concept>
<Concept rdf:about="{U}3"/></rdf:RDF>"""
FORMS = {
    "v.ttl": TURTLE.encode("utf-8-sig"),
    "v.RDF": ('<?xml version="1.0" encoding="ISO-8859-1"?>' + XML).encode("latin-1"),
    "v.csv": f"uri,label_de,definition_en,definition_de,synonyms,broader\n{U}1,Getränk,,,,\n{U}3,,,,,\n"
    f'{U}2,Grüner Tee,Not oxidised.,Nicht oxidiert.,"Tee, grüner | Sencha",{U}1\n'.encode(),
    "rows.csv": f"URI;prefLabel;altLabel;Scope note;Broader term\n{U}1;Getränk;;;\n{U}3;;;;\n"
    f"{U}2;Grüner Tee;Sencha;Nicht oxidiert.;Getränk\n{U}2;Grüner Tee;Tee, grüner;Nicht oxidiert.;\n".encode(),
}


def imported(folder, name, content):
    (folder / name).write_bytes(content)
    (folder / "documents.tsv").write_text(f"Über den Tee und seine Geschichte\t<{U}2>\n", "utf-8")
    return import_corpus(folder / "documents.tsv", "c", Columns(language="de", vocabulary=str(folder / name)))


def found(corpus, query, most=20):
    return [subject.label for subject in search(corpus.pk, query, most)]


def check_tea(corpus):
    (tea,) = search(corpus.pk, "senc", 20)
    assert (tea.uri, tea.label, tea.definition, tea.broader) == (f"{U}2", "Grüner Tee", "Nicht oxidiert.", ["Getränk"])
    assert sorted(tea.synonyms) == ["Sencha", "Tee, grüner"]
    assert corpus.subjects.count() == 3 and not found(corpus, "Trank") + found(corpus, "http") + found(corpus, "green")


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_subjects(tmp_path, name):
    check_tea(imported(tmp_path, name, FORMS[name]).corpus)


def test_an_archive_keeps_the_meanings_and_the_search(tmp_path):
    study = create_study("s", imported(tmp_path, "v.ttl", FORMS["v.ttl"]).corpus, ["author"], Options()).study
    export_study(study, tmp_path / "s.zip")
    check_tea(import_study(tmp_path / "s.zip", "copy").corpus)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["v.ttl", "v.RDF", "v.csv"])
def test_the_page_and_the_api_read_the_meanings_too(name):
    def files():
        documents = SimpleUploadedFile("documents.tsv", f"Über den Tee\t<{U}2>\n".encode())
        return {"file": documents, "vocabulary": SimpleUploadedFile(name, FORMS[name])}

    ada = Researcher("ada")
    ada.press(ada.press(ada.upload(**files()), "Read it again", language="de"), "Import 1", name="page")
    ada.api().upload("corpora/api/upload", language="de", **files())
    check_tea(Corpus.named("page"))
    check_tea(Corpus.named("api"))


def test_nothing_outside_the_file_is_read(tmp_path):
    (tmp_path / "other.txt").write_text("outside")
    text = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>' + XML.replace(
        "Sencha", "Sencha&e;"
    )
    check_tea(imported(tmp_path, "v.rdf", text.encode()).corpus)


def test_a_vocabulary_from_an_earlier_release_is_indexed(tmp_path):
    corpus = imported(tmp_path, "v.ttl", FORMS["v.ttl"]).corpus
    SubjectKey.objects.all().delete()
    import_module("extraction.migrations.0008_index_subjects").index_subjects(apps, connection.schema_editor())
    check_tea(corpus)


def test_columns_that_are_not_read_are_named(tmp_path):
    notes = imported(tmp_path, "v.csv", f"uri,notation,label,Gloss\n{U}2,1,Tee,x\n".encode()).summary.notes
    assert any("not read: Gloss." in note for note in notes)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("v.ttl", TURTLE[:150], "not valid Turtle"),
        ("v.ttl", XML, "not valid Turtle"),
        ("v.rdf", XML[:200], "not valid RDF/XML"),
        ("v.ttl", "<http://a/b> <http://a/c> 1 .", "skos:Concept"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, name, text, message):
    with pytest.raises(UserError, match=message):
        imported(tmp_path, name, text.encode())


def test_a_file_cut_anywhere_is_read_or_refused(tmp_path):
    for end in random.Random(0).sample(range(len(TURTLE)), 60):
        (tmp_path / "v.ttl").write_text(TURTLE[:end], "utf-8")
        try:
            assert f"{U}1" in read_vocabulary(tmp_path / "v.ttl").names
        except UserError as error:
            assert "v.ttl" in str(error)


def test_a_search_matches_the_beginnings_of_words_and_puts_the_best_first(tmp_path):
    rows = [
        "Teekanne,",
        "Tee,",
        "Schwarzer Tee aus Assam,",
        "Chai,Teegetränk",
        "Straße,",
        "日本茶,",
        "C,",
        "C++,",
        "Aufguss,Kanne",
    ]
    rows += ["Kannenpflanze,"]
    text = "uri,label,synonyms\n" + "".join(f"{U}{number},{row}\n" for number, row in enumerate(rows))
    corpus = imported(tmp_path, "v.csv", text.encode()).corpus
    assert found(corpus, " TEE") == ["Tee", "Teekanne", "Chai", "Schwarzer Tee aus Assam"]
    assert found(corpus, "tee", 2) == ["Tee", "Teekanne"] and found(corpus, "kanne") == ["Aufguss", "Kannenpflanze"]
    assert found(corpus, "assam schw") == found(corpus, "schw tee") == ["Schwarzer Tee aus Assam"]
    assert [found(corpus, query) for query in ("teegetrank", "strasse", "茶")] == [["Chai"], ["Straße"], ["日本茶"]]
    assert not any(found(corpus, query) for query in ("", "%", "_", "\0", "tee kaffee", "ü" * 5000))
    labelled = subjects_labelled(corpus.pk, ["c++", "Teegetränk", "Strasse"])
    assert {phrase: subject.label for phrase, subject in labelled.items()} == {"c++": "C++"}


def test_a_very_common_word_does_not_hide_a_subject(tmp_path, monkeypatch):
    monkeypatch.setattr("extraction.subjects.MOST_KEYS_READ", 3)
    text = "".join(f"<{U}{at}>\tGeschichte {name}\n" for at, name in enumerate([*"ABCDE", "von Zypern"]))
    assert found(imported(tmp_path, "v.tsv", text.encode()).corpus, "gesch zyp") == ["Geschichte von Zypern"]


@pytest.mark.parametrize("name", ["yso-archaeology.ttl", "yso-archaeology.rdf"])
def test_annifs_skos_files_have_the_labels_of_its_tsv_file(public_data, name):
    folder = public_data / "data/formats/annif"
    skos, plain = read_vocabulary(folder / name), read_vocabulary(folder / "subjects.tsv")
    skos.choose_labels("fi"), plain.choose_labels("fi")
    assert skos.labels.items() > plain.labels.items() and (len(skos.labels), len(plain.labels)) == (130, 125)
    assert ("palsamointi", "", ["balsamointi"], []) in [subject[1:] for subject in skos.subjects()]
