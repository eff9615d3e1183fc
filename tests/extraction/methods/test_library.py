import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.engine import batches, frequencies
from extraction.engine.workers import workers
from extraction.errors import UserError
from extraction.methods import METHODS, extract, train
from extraction.methods.task import Task
from extraction.text import batch, embeddings
from extraction.text.tokens import Text
from tests.support.installation import ROOT

ODD = ["", " \n", "123 456", "the of and", "石油价格在三月份上涨，交易员表示。", "?!", "\ud800 \0", "x" * 5000]


@pytest.fixture(scope="module")
def tasks(news, topics):
    trained = [train(news, topics, method) for method in ("kea", "kea-kf", "ranker", "tagassist")]
    ready = [
        name for name, method in METHODS.items() if method.training != "needed" and name not in ("embedding", "llm")
    ]
    return [Task.of(method, 15, 0, {}) for method in [*ready, *trained]]


def run_all(documents, tasks, jobs=1):
    texts = [Text(str(number), *document) for number, document in enumerate(documents)]
    with workers(jobs) as mapper:
        return list(batches.run(texts, tasks, len(texts), mapper))


@pytest.mark.slow
def test_the_library_needs_no_django():
    code = "import sys; from extraction.methods import extract\n"
    code += "print(extract(['Crude oil.'])[0][0], 'django' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env={}, capture_output=True, text=True)
    assert result.stdout == "Crude oil False\n", result.stderr


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("text", ODD, ids=range(len(ODD)))
def test_a_text_without_content_gives_an_empty_list(text, tasks):
    for task, phrases in zip(tasks, run_all([("", text)], tasks)[0], strict=True):
        assert phrases == [] or (task.method.name == "random" and set(" ".join(phrases).split()) <= set(text.split()))


def test_one_word_gives_that_word_at_most(tasks):
    for task, phrases in zip(tasks, run_all([("", "harvest")], tasks)[0], strict=True):
        if task.method.name not in ("synonym", "tagassist"):
            assert phrases == ([] if "cvalue" in task.method.name else ["harvest"])


@settings(max_examples=25)
@given(st.lists(st.text() | st.sampled_from(["oil", "of", "Oil Prices", ". ", "\n", "the", "'s", "heavy"])))
def test_any_text_gives_distinct_phrases(tasks, pieces):
    for phrases in run_all([("", " ".join(pieces))], tasks)[0]:
        assert len(set(phrases)) == len(phrases) <= 15
        assert all(phrase and phrase == phrase.strip() for phrase in phrases)


@pytest.mark.slow
def test_output_depends_on_neither_batches_nor_workers(news, tasks, monkeypatch):
    documents = [*news, *(("", text) for text in ODD)]
    whole = run_all(documents, tasks)
    assert all(whole[0])
    monkeypatch.setattr(batch, "BATCH_DOCUMENTS", 3)
    monkeypatch.setattr(frequencies, "KEYS_IN_MEMORY", 1000)
    monkeypatch.setattr(frequencies, "SPOOL_BYTES", 1000)
    assert run_all(documents, tasks) == whole
    assert run_all(documents, tasks, jobs=2) == whole


def test_several_methods_tokenise_once(news, tasks, monkeypatch):
    seen, chunks = [], batch.chunks
    monkeypatch.setattr(batch, "chunks", lambda *text: seen.append(text) or chunks(*text))
    run_all(news, tasks)
    assert seen == news


@pytest.mark.parametrize("method", ["tf", "tfidf", "ranker"])
def test_phrase_length_can_be_set(news, method):
    lists = extract(news, method, min_words=2, max_words="3")
    assert {len(phrase.split()) for phrases in lists for phrase in phrases} == {2, 3}


def test_the_ranker_finds_a_lone_documents_subject():
    text = (
        "Tidal turbines reach the island grid\n\nThe first tidal turbines began to feed the island grid on Tuesday. "
        "Engineers said that the tidal turbines, which cost a great deal, would replace two diesel generators."
    )
    found = extract([text], top=3)[0]
    assert set(found) == {"tidal turbines", "island grid", "diesel generators"}


@pytest.mark.parametrize(
    ("arguments", "parameters", "message"),
    [
        (("one text",), {}, r"write \[text\]"),
        (([None],), {}, "Document 1 is None"),
        (([""], "tfifd"), {}, "no method or trained model named 'tfifd'"),
        (([""], "kea"), {}, "must be trained first"),
        (([""], "tf", 0), {}, "1 to 1000 phrases"),
        (([""], "tf"), {"filter": 1}, "no parameter 'filter'"),
        (([""], "tf"), {"min_words": 4}, "max_words must be at least"),
        (([""], "cvalue"), {"filter": "nan"}, "whole number from 1 to 3"),
        (([""], "llm"), {"max_tokens": "1e6"}, "from 0 to 1000000,"),
        (({"a": "text"},), {}, "values"),
        (([""], ["tf", "bc"]), {}, "one name"),
        (([""], "synonym"), {"size": "big"}, "heads or entries"),
        (([""], "extractor"), {"suppress_proper": "perhaps"}, "yes or no"),
    ],
)
def test_a_mistake_is_named(arguments, parameters, message):
    with pytest.raises(UserError, match=message):
        extract(*arguments, **parameters)


@pytest.mark.slow
def test_embedding_ranks_by_meaning():
    try:
        embeddings.embed(["a start"])
    except UserError as error:
        pytest.skip(f"needs the embedding model: {error}")
    text = "A committee met. Wheat farmers expect a large grain harvest, as rain has helped the barley crop."
    found, nothing = extract([text, "123"], "embedding")
    assert set(found[:3]) == {"Wheat farmers", "large grain harvest", "barley crop"}
    assert nothing == []
    car, automobile, cheese = embeddings.embed(["car", "an automobile", "blue cheese " * 500])
    assert car @ automobile > 0.7 > 0.4 > car @ cheese
    assert np.linalg.norm(cheese) == pytest.approx(1)


def test_embedding_without_the_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(UserError, match=r"pip install 'keyjury\[embedding\]'"):
        extract(["Crude oil."], "embedding", model="not-loaded-yet")


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"folder that holds tokenizer\.json"):
        extract(["Crude oil."], "embedding", model=tmp_path)


def test_the_manuals_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
    assert len(examples) >= 3
    exec("\n".join(examples), {})
