import json

import pytest

from analysis.evaluation.selection import in_scope
from extraction.errors import UserError
from extraction.importing import import_corpus
from extraction.options import Training
from extraction.training import train
from tests.support.factories import make_study
from tests.support.installation import SAMPLE
from workspace.forms.corpus import TrainForm

pytestmark = pytest.mark.django_db

RECORDS = [{**json.loads(line), "split": None} for line in SAMPLE.read_text().splitlines()[:9]]


def corpus_with(folder, labels, column="split"):
    """Three documents for each label."""
    records = [{**record, column: labels[number // 3]} for number, record in enumerate(RECORDS)]
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, records)))
    return import_corpus(folder / "corpus.jsonl", "news").corpus


@pytest.mark.parametrize(
    "labels",
    [
        ["training", "validation", "testing"],
        ["TRAIN", "Val", "Test"],
        ["Training set", "Development set", "Test set"],
        ["train_data", "", "held-out"],
        ["trn", "dev", "tst"],
    ],
)
def test_every_usual_spelling_of_a_split_is_found(tmp_path, labels):
    corpus = corpus_with(tmp_path, labels)
    assert len(train(corpus, Training("mine", "kea")).trained_on) == 3
    assert TrainForm(None, corpus)["split"].value().lower() == labels[0].lower()
    tested = {record["id"] for record in RECORDS[6:]}
    assert {document.key for document in in_scope(corpus, None, "test")} == tested
    study = make_study(corpus=corpus, sources=["author"], split="test")
    assert {item.document.key for item in study.items.all()} == tested


def test_two_spellings_are_one_split(tmp_path):
    assert len(train(corpus_with(tmp_path, ["train", "Training", "test"]), Training("mine", "kea")).trained_on) == 6


@pytest.mark.parametrize(
    ("labels", "column", "cause"),
    [
        (["A", "B", "C"], "split", "not clear which split"),
        (["", "", "test"], "split", "not clear which split"),
        (["train", "train", "test"], "usage", "column 'usage'"),
    ],
)
def test_an_unclear_split_is_refused_until_all_is_named(tmp_path, labels, column, cause):
    corpus = corpus_with(tmp_path, labels, column)
    with pytest.raises(UserError, match=cause):
        train(corpus, Training("mine", "kea"))
    assert len(train(corpus, Training("mine", "kea", split="all")).trained_on) == 9


def test_files_with_a_common_start_name_their_splits(tmp_path):
    for name, record in zip(["kp_training", "kp_val", "kp_testing"], RECORDS, strict=False):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(record))
    assert import_corpus(tmp_path, "news").corpus.splits() == ["dev", "test", "train"]
