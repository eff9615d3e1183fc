import json
import sqlite3
from contextlib import closing
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from extraction import methods, pipeline, storing
from extraction.importing import import_corpus
from extraction.methods import METHODS
from extraction.models import Run, TrainedModel
from extraction.options import Extraction
from extraction.text import batch
from extraction.text.fingerprint import fingerprint
from tests.support.factories import store_corpus
from tests.support.installation import SAMPLE

pytestmark = pytest.mark.django_db


@pytest.fixture
def news(tmp_path):
    stories = [json.loads(line) for line in SAMPLE.read_text().splitlines()]
    lines = [json.dumps({**story, "split": "test" if n % 4 == 0 else "train"}) for n, story in enumerate(stories)]
    (tmp_path / "news.jsonl").write_text("\n".join(lines))
    return import_corpus(tmp_path / "news.jsonl", "news").corpus


def keyjury(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output, stderr=output)
    return output.getvalue()


def lists_of(corpus, source):
    return list(corpus.source(source).lists.order_by("document").values_list("phrases", flat=True))


def texts_of(documents):
    return list(documents.order_by("pk").values_list("title", "text"))


def test_by_default_the_papers_two_methods_are_stored(news):
    said = keyjury("extract", "news")
    assert set(news.sources()) == {"author", "synonym", "random"}
    assert "English" not in said
    assert news.source("random").signature.startswith("random top=15 seed=0 ")
    assert {len(phrases) for phrases in lists_of(news, "random")} == {15}


def test_the_command_and_the_library_agree(news, monkeypatch):
    monkeypatch.setattr("extraction.stored_texts.READ_DOCUMENTS", 7)
    keyjury("extract", "news", "--methods", "ranker,tfidf,cvalue", "--top", "4", "--set", "filter=1")
    for method, parameters in [("ranker", {}), ("tfidf", {}), ("cvalue", {"filter": 1})]:
        assert lists_of(news, method) == methods.extract(texts_of(news.documents), method, 4, **parameters)


def test_a_run_can_have_its_own_name_and_earlier_runs_stay(news):
    keyjury("extract", "news", "--methods", "random")
    first = lists_of(news, "random")
    keyjury("extract", "news", "--methods", "random", "--source", "again")
    said = keyjury("extract", "news", "--methods", "random", "--seed", "1")
    assert lists_of(news, "again") == first != lists_of(news, "random")
    assert "version 2 of random. Version 1 is kept as random@v1" in said
    assert news.runs.filter(name="random").count() == 2


def test_a_document_without_text_is_covered_by_an_empty_list():
    corpus = store_corpus([{"lists": {}}, {"title": "COAL MINE SHUT", "lists": {}}])
    keyjury("extract", "news", "--methods", "synonym,random,ranker")
    for source in corpus.sources():
        assert [bool(phrases) for phrases in lists_of(corpus, source)] == [False, True]


def test_a_foreign_corpus_that_is_stored_as_english_gets_a_note():
    store_corpus([{"text": "石油价格在三月份上涨，交易员表示。" * 10, "lists": {}}])
    assert "stored as English, but it seems to be in Chinese" in keyjury("extract", "news")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--methods", "tf,tfifd"], "no method or trained model named 'tfifd'"),
        (["--methods", ","], "at least one method"),
        (["--methods", "tf,kea"], "keyjury train NAME --method kea"),
        (["--set", "filter=1"], "not a parameter of synonym or random"),
        (["--set", "filter"], "NAME=VALUE"),
        (["--source", "mine"], "only one method"),
        (["--methods", "tf", "--source", "author"], "corpus's own keyphrases"),
    ],
)
def test_a_mistake_in_extracting_stores_nothing(news, arguments, message):
    with pytest.raises(CommandError, match=message):
        keyjury("extract", "news", *arguments)
    assert Run.objects.count() == 1


def test_an_interrupted_extraction_leaves_nothing(news, monkeypatch):
    monkeypatch.setattr(batch, "BATCH_DOCUMENTS", 5)
    monkeypatch.setattr(storing, "BATCH_ROWS", 2)

    def interrupt(done, total):
        if done > total / 2:
            assert Run.objects.get(name="tf").lists.exists()
            assert set(news.sources()) == {"author"}
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pipeline.extract(news, Extraction(["tf"]), progress=interrupt)
    assert Run.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_others_can_write_throughout_an_extraction(news, monkeypatch):
    monkeypatch.setattr(batch, "BATCH_DOCUMENTS", 5)
    monkeypatch.setattr(storing, "BATCH_ROWS", 2)
    free = []

    def write(done, total):
        if connection.vendor == "sqlite":
            with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as other:
                other.execute("BEGIN IMMEDIATE")
        free.append(not connection.in_atomic_block)

    pipeline.extract(news, Extraction(["tfidf"]), progress=write)
    assert len(free) > 10
    assert all(free)


@pytest.mark.parametrize("method", ["kea", "kea-kf", "ranker"])
def test_a_trained_model_becomes_a_source_that_knows_its_training_documents(news, method):
    keyjury("train", "news 2-3", "--method", method, "--corpus", "news", "--set", "min_words=2", "--set", "max_words=3")
    keyjury("extract", "news", "--methods", "news 2-3")
    assert {len(phrase.split()) for phrases in lists_of(news, "news 2-3") for phrase in phrases} == {2, 3}
    seen = set(news.source("news 2-3").trained_on)
    assert {d.split for d in news.documents.all() if fingerprint(d.title, d.text) in seen} == {"train"}
    assert f"news 2-3: trained as {method} min_words=2" in keyjury("methods")


def test_training_can_take_a_sample_or_every_split(news):
    keyjury("train", "all", "--method", "kea", "--corpus", "news", "--split", "all")
    keyjury("train", "some", "--method", "kea", "--corpus", "news", "--sample", "20")
    assert [len(model.trained_on) for model in TrainedModel.objects.order_by("pk")] == [news.size, 20]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["taken"], "never overwritten"),
        (["tfidf"], "built-in source"),
        (["a,b"], "not a valid source name"),
        (["mine", "--split", "dev"], "it has test, train"),
        (["mine", "--gold", "readers"], "no source 'readers'"),
    ],
)
def test_a_mistake_in_training_stores_nothing(news, arguments, message):
    TrainedModel.objects.create(name="taken", method="kea", state={})
    with pytest.raises(CommandError, match=message):
        keyjury("train", *arguments, "--method", "kea", "--corpus", "news")
    assert TrainedModel.objects.count() == 1


def test_methods_lists_every_parameter_and_citation():
    listing = keyjury("methods")
    for method in METHODS.values():
        assert all(part in listing for part in (f"{method.name}:", method.citation, *method.parameters))
