"""The files that keyphrase research keeps its data and predictions in."""

import gzip
import io
import json
import sys

import pandas as pd
import pypdf
import pytest

from extraction.errors import UserError
from tests.support.forms import lines, pdf, read, read_lists, save, zipped

SRC = "cocoa . <eos> rain hit <digit> farms .\nrates . <eos> the bank cut rates .\nports . <eos> a strike .\n"
TRG = "<digit> farms;<peos>;crops , and , so , on\n\nstrike;ports\n"
GOLD = {"1": ["<digit> farms", "crops , and , so , on"], "2": [], "3": ["strike", "ports"]}
KEYS = ["1", "2", "3"]
LISTS = {"1": ["cocoa harvest", "late rain"], "2": [], "3": ["document", "label"]}


def parquet(frame):
    data = io.BytesIO()
    frame.to_parquet(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("source", "target"),
    [("t_src.txt", "t_trg.txt"), ("t.source", "t.target"), ("t.src", "t.tgt"), ("src-t.txt", "tgt-t.txt")],
)
@pytest.mark.parametrize("given", ["file", "folder", "archive", "gzipped"])
def test_one_document_a_line_comes_with_its_keys(tmp_path, source, target, given):
    files = {source: SRC, target: TRG, "predictions.txt": "a", "notes.txt": "b", "vocabulary.txt": "c"}
    if given == "gzipped":
        files = {f"{name}.gz": gzip.compress(text.encode()) for name, text in files.items()}
    folder = save(tmp_path, "d", files)
    paths = {"file": folder / source, "folder": folder, "gzipped": folder / f"{source}.gz"}
    documents, lists, summary = read(paths.get(given) or save(tmp_path, "d.zip", zipped(files)))
    assert (documents[0].title, documents[0].text) == ("cocoa .", "rain hit <digit> farms .")
    assert lists == {"author": GOLD}
    assert ["Left out 3" in warning for warning in summary.warnings] == [True] * (given in ("folder", "archive"))


def test_several_pairs_become_splits(tmp_path):
    files = {"train_src.txt": SRC, "train_trg.txt": TRG, "test_src.txt": "one\n", "test_trg.txt": "a;b\n"}
    documents, lists, _ = read(save(tmp_path, "d", files))
    assert [(d.key, d.split) for d in documents[:2]] == [("test-1", "test"), ("train-1", "train")]
    assert lists["author"]["test-1"] == ["a", "b"]


def test_keys_must_have_a_line_for_each_document(tmp_path):
    with pytest.raises(UserError, match=r"t_trg\.txt has 2 lines, but t_src\.txt has 3 documents"):
        read(save(tmp_path, "d", {"t_src.txt": SRC, "t_trg.txt": "a\nb\n"}))


def test_lines_without_their_keys_are_documents_with_a_warning(tmp_path):
    documents, lists, summary = read(save(tmp_path, "abstracts.txt", SRC))
    assert (len(documents), lists) == (3, {}) and "No file of keyphrases" in summary.warnings[0]


PREDICTIONS = {
    "p.txt": "cocoa harvest;<peos>;late rain\n\ndocument;label\n",
    "commas.txt": "cocoa harvest, late rain\n\ndocument, label\n\n\n",
    "p.hyp": "<s> cocoa harvest <sep> late rain </s> <pad>\n<eos>\ndocument <sep> label<pad><pad>",
    "printed.txt": "['cocoa harvest', 'late rain']\n[]\n['document', 'label']\n",
    "semeval.txt": "3 : document,label\n1 : cocoa harvest,late rain\n2 : \n",
    "headless.tsv": "3\tdocument; label\n2\t\n1\tcocoa harvest; late rain\n",
    "fairseq.txt": "S-2\tx\nH-2\t-0.1\tdocument ; label\nH-0\t-0.2\tcocoa harvest ; late rain\nH-0\t-9\tx\nH-1\t-1\t\n",
    "lists.json": json.dumps(list(LISTS.values())),
    "lists.jsonl": lines(LISTS.values()),
    "kpeval.jsonl": lines(
        {"source": "t [sep] x", "target": "a ; b", "prediction": " ; ".join(p)} for p in LISTS.values()
    ),
    "opennmt.pred": lines({"src": [1], "pred_sents": [p.split() for p in phrases]} for phrases in LISTS.values()),
    "index.csv": pd.DataFrame({"keyphrases": list(LISTS.values())}).to_csv(),
    "p.parquet": parquet(pd.DataFrame({"id": [1, 2, 3], "keyphrases": list(LISTS.values())})),
}


@pytest.mark.parametrize("name", PREDICTIONS)
def test_predictions_reach_their_documents(tmp_path, name):
    lists, summary = read_lists(save(tmp_path, name, PREDICTIONS[name]), KEYS)
    assert (lists, summary.warnings) == (LISTS, [])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.txt", "a;b\nc\n", "It has 2 lines, but the corpus has 3 documents"),
        ("p.txt", "a\nb\nc\nd\n", "It has 4 lines, but the corpus has 3 documents"),
        ("p.jsonl", '{"prediction": "a"}\n' * 2, "It has 2 rows, but the corpus has 3 documents"),
        ("p.csv", "paper,keywords\n3,a\n1,b\n2,c\n", "The column 'paper' may hold them"),
    ],
)
def test_lists_are_matched_by_line_only_when_that_is_certain(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read_lists(save(tmp_path, name, content), KEYS)


HUGGING_FACE = [
    {
        "id": None,
        "document": ["Tidal", "turbines", "-LRB-", "new", "-RRB-"],
        "doc_bio_tags": ["B", "I", "O", "O", "O"],
        "extractive_keyphrases": ["tidal turbines"],
        "abstractive_keyphrases": ["marine energy"],
        "prmu": ["P", "U"],
    }
] * 2
SAVED = {
    "d.jsonl": lines(HUGGING_FACE),
    "d.parquet": parquet(pd.DataFrame(HUGGING_FACE)),
    "d.csv": pd.DataFrame(HUGGING_FACE).to_csv(index=False),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_hugging_face_set_gives_its_text_and_both_lists(tmp_path, name):
    documents, lists, _ = read(save(tmp_path, name, SAVED[name]))
    assert documents[0].text == "Tidal turbines ( new )"
    assert list(lists) == ["author"] and list(lists["author"].values()) == [["tidal turbines", "marine energy"]] * 2


def test_an_empty_full_text_and_numbered_tags_are_passed_over(tmp_path):
    record = {"fulltext": "", "abstract": "Tides turn", "tags": [1, 0]}
    (document,), lists, _ = read(save(tmp_path, "d.jsonl", lines([record])))
    assert (document.text, lists) == ("Tides turn", {})


def test_the_parts_of_a_hugging_face_set_name_their_splits(tmp_path):
    files = {f"data/{split}-00000-of-00001.parquet": SAVED["d.parquet"] for split in ("train", "validation")}
    documents, *_ = read(save(tmp_path, "d", files | {"dataset_info.json": "{}"}))
    assert [document.split for document in documents] == ["train", "train", "dev", "dev"]


def test_parquet_names_its_extra_and_its_damage(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="damaged or not a Parquet file"):
        read(save(tmp_path, "d.parquet", SAVED["d.parquet"][:-20]))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UserError, match=r"keyjury\[parquet\]"):
        read(tmp_path / "d.parquet")


def test_kpeval_lines_are_a_corpus_with_two_sources(tmp_path):
    (document,), lists, _ = read(
        save(tmp_path, "d.json", lines([{"source": "T [sep] x", "target": "a ; b", "prediction": "c"}]))
    )
    assert (document.title, document.text, lists) == (
        "T",
        "x",
        {"author": {"1": ["a", "b"]}, "prediction": {"1": ["c"]}},
    )


@pytest.mark.parametrize(
    "record",
    [
        {"id": 1, "data": {"title": "T", "text": "Rain", "keywords": ["a"]}, "journal": {"title": "J"}},
        {
            "title": {"text": "T"},
            "abstract": {"text": "Rain"},
            "present_kps": {"text": ["a"]},
            "absent_kps": {"text": []},
        },
        {"title": "T", "article": {"body": "Rain"}, "metadata": {"keywords": "a"}},
    ],
)
def test_nested_fields_are_columns(tmp_path, record):
    (document,), lists, _ = read(save(tmp_path, "d.json", json.dumps([record])))
    assert (document.title, document.text, lists) == ("T", "Rain", {"author": {"1": ["a"]}})


EXPORTS = {
    "savedrecs.txt": "FN Web of Science\nVR 1.0\nPT J\nTI Tidal\n   power\nDE tides; island\n   grid\n"
    "AB Text.\nUT 7\nER\n\nPT J\nTI Waves\nUT 8\nER\nEF",
    "d.ris": "TY  - JOUR\nID  - 7\nT1  - Tidal power\nKW  - tides\nisland grid\nAB  - Text.\nER  - \n"
    "TY  - JOUR\nID  - 8\nTI  - Waves\nER  -",
    "pubmed.txt": "PMID- 7\nTI  - Tidal\n      power\nAB  - Text.\nMH  - Humans\nOT  - tides\nOT  - island grid\n\n"
    "PMID- 8\nTI  - Waves\n",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_a_tagged_export_gives_each_record(tmp_path, name):
    documents, lists, _ = read(save(tmp_path, name, EXPORTS[name]))
    assert [(d.key, d.title, d.text) for d in documents] == [("7", "Tidal power", "Text."), ("8", "Waves", "")]
    assert lists == {"author": {"7": ["tides", "island grid"], "8": []}}


def test_bibtex_is_refused_by_its_name(tmp_path):
    with pytest.raises(UserError, match="BibTeX format"):
        read(save(tmp_path, "savedrecs.txt", "@article{a1,\n title={T}}\n@article{a2,\n title={U}}"))


def with_metadata(title, algorithm=None):
    writer, data = pypdf.PdfWriter(clone_from=io.BytesIO(pdf("Tidal power\nTurbines turn."))), io.BytesIO()
    writer.add_metadata({"/Title": title})
    if algorithm:
        writer.encrypt("", "owner", algorithm=algorithm)
    writer.write(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "title", "text"),
    [
        ("a.txt", "Tidal power\n\nTurbines turn.", "Tidal power", "Turbines turn."),
        ("a.md", "# Tidal power\nTurbines turn.", "Tidal power", "Turbines turn."),
        ("a.md", "---\ntitle: 'Tidal power'\n---\nTurbines turn.", "Tidal power", "Turbines turn."),
        ("a.txt", "The turbines of the\nisland turn.", "", "The turbines of the\nisland turn."),
        ("a.txt", "Keywords: tides, grid\n\nTurbines turn.", "", "Turbines turn."),
        ("a.pdf", with_metadata("On tides"), "On tides", "Tidal power\nTurbines turn."),
        ("a.pdf", with_metadata("Tidal Power", "AES-128"), "Tidal Power", "Turbines turn."),
        ("a.pdf", with_metadata("Microsoft Word - draft3"), "Tidal power", "Turbines turn."),
    ],
    ids=range(8),
)
def test_a_title_comes_from_the_metadata_or_the_first_line(tmp_path, name, content, title, text):
    (document,), *_ = read(save(tmp_path, name, content))
    assert (document.title, document.text) == (title, text)


def test_a_systems_name_may_hold_the_name_of_another_list(tmp_path):
    others = ["Links", "tokens", "AuthorNames", "Country of origin"]
    row = dict.fromkeys(["LinkRank", "BERTScore rerank", "CountVectorizer", *others], "one; two")
    assert list(read(save(tmp_path, "d.jsonl", lines([{"text": "Rain", **row}])))[1]) == list(row)[:3]


def test_kp20k_comes_in_with_its_predictions(public_data):
    documents, lists, _ = read(public_data / "data/formats/kp20k/test_src.txt")
    assert lists["author"]["1"] == ["feedback vertex set", "<digit> degenerate graphs", "decycling set"]
    predictions = public_data / "data/formats/kp20k/predictions.txt"
    found, _ = read_lists(predictions, [document.key for document in documents])
    expected = [list(dict.fromkeys(filter(None, line.split(";")))) for line in predictions.read_text().splitlines()]
    assert list(found.values()) == expected and len(expected) == 300
