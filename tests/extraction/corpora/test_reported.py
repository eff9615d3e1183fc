"""The public files that a release has misread, each with its right result."""

import pytest

from extraction.corpora.options import Columns
from extraction.errors import UserError
from extraction.importing import import_corpus, import_keyphrases, preview_corpus
from extraction.text.normal import normalise
from tests.support.forms import read, read_lists

# The first document's id, a part of its text, and its author's keyphrases. There is no other source.
CORPORA = {
    "pandas-index.csv": ("0", "Late rain hit the cocoa harvest.", ["cocoa", "rain"]),
    "one-semicolon.csv": ("0", "Text number 0", ["cocoa", "R&amp;D", "rain"]),
    "stray-quote.tsv": ("1", '"Cocoa is up, said he.', ["cocoa", "rain"]),
    "czech-windows-1250.csv": ("1", "říká ředitel", ["úroda", "déšť"]),
    "polish-iso-8859-2.csv": ("0", "wpływają na środowisko", None),
    "japanese-euc-jp.csv": ("0", "影響を与えて", None),
    "declared-charset.html": ("declared-charset", "Źródła energii", None),
    "soft-hyphens.html": ("soft-hyphens", "Tidal turbines feed the island grid", None),
    "no-editing.pdf": ("no-editing", " ", None),
    "jats-publisher-terms.xml": ("jats-publisher-terms", "grid. The island grid is", ["tidal turbines", "island grid"]),
    "jats-one-kwd.xml": ("jats-one-kwd", "grid.", ["tidal turbines", "island grid", "marine energy", "storage"]),
    "web-of-science-tagged.txt": ("WOS:1", "Tidal turbines feed", ["tidal turbines", "grid"]),
    "tokens-as-list.jsonl": ("1", "Tidal turbines feed the grid .", ["tidal turbines", "marine energy"]),
    "label-column.jsonl": ("1", "Tidal turbines", ["tidal turbines", "marine energy"]),
    "nested-text.json": ("1", "Tidal turbines", None),
    "version-numbers.jsonl": ("1", "a b", ["IEEE 802.11", "Bluetooth 5.0", "USB 3.0"]),
    "colon-in-phrase.csv": ("1", "About", ["Keyword extraction: methods", "ranking", "graphs"]),
    "annif/json-folder": ("d1", "Late rains", ["cocoa", "rain"]),
}
OUTPUTS = {
    "generator-markers.jsonl": ["cocoa harvest", "late rain"],
    "missing-values.csv": ["cocoa harvest", "late rain"],
    "position-is-offset.csv": ["late rain", "cocoa"],
    "rank-holds-scores.csv": ["cocoa harvest", "late rain", "after"],
}
REFUSED = {
    "words-as-lists.json": "record 1: .* nested lists",
    "scores-in-brackets.csv": "line 2: .* scores",
    "scores-after-colon.csv": "line 2: .* scores",
    "chat-reply.csv": "line 2: .* a chat reply",
    "r-vectors.csv": "line 2: .* a printout",
}


@pytest.fixture
def reported(public_data):
    return public_data / "data/formats/reported"


@pytest.mark.parametrize("name", CORPORA)
def test_a_corpus_is_read_correctly(reported, name):
    key, text, phrases = CORPORA[name]
    documents, lists, _ = read(reported / name)
    assert documents[0].key == key and text in documents[0].text
    assert {source: found[key] for source, found in lists.items()} == ({"author": phrases} if phrases else {})


def test_no_documents_or_phrases_run_together(reported):
    assert [len(read(reported / name)[0]) for name in ("stray-quote.tsv", "web-of-science-tagged.txt")] == [4, 2]
    assert set(map(len, read(reported / "one-semicolon.csv")[1]["author"].values())) == {3}


def test_openalex_has_titles_and_no_source(reported):
    documents, lists, _ = read(reported / "openalex.csv")
    assert ([document.title for document in documents], lists) == (
        ["Cocoa hopes", "Rates rise", "Solar farm opens"],
        {},
    )


def test_turkish_capitals_match_their_small_letters(reported):
    phrases = read(reported / "turkish.jsonl")[1]["author"]["1"]
    assert list(map(normalise, phrases)) == [normalise("iklim değişikliği"), normalise("ışık kirliliği")]


def test_a_missed_encoding_shows_and_can_be_chosen(reported):
    path = reported / "russian-keywords-windows-1251.csv"
    assert any("as Windows-1252, which gives the words äîæäü" in line for line in read(path)[2].lines())
    assert read(path, encoding="windows-1251")[1]["author"]["1"] == ["harvest", "дождь"]


def test_a_stray_byte_in_json_is_named(reported):
    with pytest.raises(UserError, match=r"line \d+: a character here is not valid UTF-8"):
        read(reported / "one-stray-byte.jsonl")


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_output_is_read_correctly(reported, name):
    lists, _ = read_lists(reported / "outputs" / name, ["1", "2", "3"])
    assert lists["1"] == OUTPUTS[name] and len(lists) == (1 if name == "missing-values.csv" else 3)


@pytest.mark.parametrize("name", REFUSED)
def test_an_output_is_refused_with_its_line(reported, name):
    with pytest.raises(UserError, match=REFUSED[name]):
        read_lists(reported / "outputs" / name, ["1", "2", "3"])


@pytest.mark.parametrize(
    ("documents", "vocabulary"),
    [("deprecated.tsv", "subjects.csv"), ("mixed.jsonl", "subjects.csv"), ("json-folder", "quoted-subjects.tsv")],
)
def test_annifs_subjects_get_their_labels(reported, documents, vocabulary):
    summary = preview_corpus(reported / "annif" / documents, Columns(vocabulary=str(reported / "annif" / vocabulary)))
    lists = [sample.lists["author"] for sample in summary.samples]
    assert lists == [["cocoa", "rain"], ["inflation", "banks"], ["solar energy", "batteries"]]


def test_annifs_suggestions_find_the_documents_of_a_json_folder(db, reported):
    choices = Columns(vocabulary=str(reported / "annif/quoted-subjects.tsv"))
    corpus = import_corpus(reported / "annif/json-folder", "annif", choices).corpus
    corpus.refresh_from_db()
    run = import_keyphrases(corpus, reported / "annif/suggestions", "suggested").run
    assert corpus.subjects.count() == 6
    assert run.lists.get(document__key="d1").phrases == ["rain", "inflation", "banks"]
