import json
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from sklearn.metrics import precision_recall_fscore_support

from analysis.evaluation import lists as stored_lists
from analysis.evaluation.settings import Settings
from analysis.report.structure import FORMATS
from extraction.storing import store_run
from extraction.text.fingerprint import fingerprint
from judging.exclusions import exclude
from tests.support.factories import make_study, store_corpus
from tests.support.judges import Visitor
from workspace import browsing

pytestmark = pytest.mark.django_db


def run(*arguments):
    out = StringIO()
    call_command("evaluate", *map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


def tables(*arguments):
    return json.loads(run(*arguments, "--format", "json"))["tables"]


def scores(*arguments, key="source"):
    return {row[key]: row for row in tables(*arguments)["scores"]}


def corpus_scores(corpus, gold="author", split=""):
    return browsing.scores(corpus, Settings(gold=gold, split=split), None).tables[0]


def measures(row):
    return pytest.approx([row[name] for name in ("precision", "recall", "f1", "accuracy")])


@pytest.fixture
def corpus():
    def document(text, split, author, mine, random):
        return {"text": text, "split": split, "lists": {"author": author, "mine": mine, "random": random}}

    return store_corpus(
        [
            document("Palm-oil prices rose.", "train", ["palm oil", "trade"], ["Palm oils", "prices"], ["rose"]),
            document("The grain harvest.", "test", ["grain"], ["harvest", "grain"], ["the grain"]),
            document("Gold fell.", "test", ["gold"], [], ["gold"]),
            document("No topics.", "test", [], ["topics"], ["no"]),
        ]
    )


def trained(corpus, documents):
    prints = [fingerprint(document.title, document.text) for document in documents]
    store_run(corpus, "kea", "kea", [(one.pk, ["grain"]) for one in corpus.documents.all()], trained_on=prints)


def test_scores_are_means_over_the_documents_with_gold_phrases(corpus):
    found = scores("news")
    assert list(found) == ["mine", "random"]
    assert measures(found["mine"]) == [1 / 3, 1 / 2, (1 / 2 + 2 / 3) / 3, 2 / 3]
    assert (found["mine"]["top"], found["mine"]["match"], found["mine"]["documents"]) == (10, "stem", 3)


def test_scores_agree_with_scikit_learn_across_batches(monkeypatch):
    monkeypatch.setattr(stored_lists, "BATCH", 7)
    gold, mine = np.random.default_rng(0).random((2, 40, 12)) < 0.3
    gold[:, 0] = True
    words = np.array([f"w{number}" for number in range(12)])
    store_corpus(
        [{"lists": {"author": list(words[a]), "mine": list(words[b])}} for a, b in zip(gold, mine, strict=True)]
    )
    expected = precision_recall_fscore_support(gold, mine, average="samples", zero_division=0)[:3]
    assert measures(scores("news", "--top", "all")["mine"]) == [*expected, (gold & mine).any(axis=1).mean()]


def test_every_cut_off_is_scored_under_every_rule(corpus):
    rows = tables("news", "--sources", "mine", "--top", "1,all", "--match", "exact,graded")["scores"]
    found = {(row["top"], row["match"]): row["recall"] for row in rows}
    expected = {(1, "exact"): 0, ("all", "exact"): 1 / 3, (1, "graded"): 0.35 / 3, ("all", "graded"): 1.35 / 3}
    assert found == pytest.approx(expected)


def test_accuracy_has_its_increase_over_random_even_when_that_is_not_listed(corpus):
    (row,) = tables("news", "--sources", "mine")["accuracy"]
    assert (row["matched"], row["increase"], row["of_all"]) == pytest.approx((2, 1 / 3, 2 / 4))


def test_a_split_narrows_the_documents(corpus):
    assert measures(scores("news", "--split", "Test")["mine"]) == [1 / 4, 1 / 2, 1 / 3, 1 / 2]


def test_present_and_absent_phrases_are_scored_apart(corpus):
    found = scores("news", "--sources", "mine", "--presence", key="phrases")
    assert [found[part]["documents"] for part in ("all", "present", "absent")] == [3, 3, 1]
    assert (found["present"]["recall"], found["absent"]["recall"]) == pytest.approx((2 / 3, 0))


def test_a_part_without_gold_phrases_has_no_scores(corpus):
    absent = scores("news", "--split", "test", "--presence", key="phrases")["absent"]
    assert (absent["documents"], absent["f1"], absent["f1_low"]) == (0, None, None)
    assert "nan" not in run("news", "--split", "test", "--presence").lower()


def test_a_missing_list_scores_zero_and_is_pointed_out(corpus):
    store_run(corpus, "llm", "llm", [(corpus.documents.get(key="d3").pk, ["gold"])])
    found = tables("news", "--sources", "llm")
    assert found["scores"][0]["f1"] == pytest.approx(1 / 3)
    assert "llm has no list for 2 of 3 documents" in found["notes"][0]["text"]
    assert scores("news", "--covered")["llm"]["f1"] == 1


def test_a_model_is_not_scored_on_its_training_documents_unless_allowed(corpus):
    trained(corpus, corpus.documents.filter(split="train"))
    assert {row["documents"] for row in scores("news").values()} == {2}
    assert "1 document used to train kea" in run("news")
    assert list(scores("news", "--split", "train")) == ["mine", "random"]
    assert "kea is not scored" in run("news", "--split", "train")
    with pytest.raises(CommandError, match=r"All of these documents were used to train kea.*--hold-back"):
        run("news", "--split", "train", "--sources", "kea,mine")
    assert list(scores("news", "--split", "test")) == ["mine", "random", "kea"]
    assert "scores too high" in run("news", "--allow-trained")


def test_a_stray_training_text_is_left_out_for_every_source():
    corpus = store_corpus([{"text": f"Text {n}", "lists": {"author": ["grain"], "tf": []}} for n in range(120)])
    trained(corpus, corpus.documents.all()[:1])
    found = tables("news")
    assert [row["documents"] for row in found["scores"]] == [119, 119]
    assert "1 document used to train kea" in found["notes"][0]["text"]


def test_a_study_keeps_to_the_documents_whose_answers_count(corpus):
    study = make_study(size=8)
    visitor = Visitor(study)
    visitor.answer(visitor.answer(visitor.answer(visitor.start())))
    exclude(study, "A slip", answers=study.answers.all()[:1])
    assert scores("trial-corpus", "--study", "trial")["random"]["documents"] == 2
    found = scores("trial-corpus", "trial-corpus:trial", "news", "--sources", "random", key="corpus")
    assert {name: row["documents"] for name, row in found.items()} == {
        "trial-corpus": 8,
        "trial-corpus:trial": 2,
        "news": 3,
    }
    with pytest.raises(CommandError, match="is of the corpus 'trial-corpus'"):
        run("news", "--study", "trial")


def test_a_clear_lead_is_significant_and_a_copy_is_not():
    lists = [
        {"author": ["a"], "weak": ["a"] * (n < 5), "good": ["a"] * (n < 25), "copy": ["a"] * (n < 25)}
        for n in range(30)
    ]
    store_corpus([{"lists": one} for one in lists])
    pairs = {(row["source"], row["other"]): row for row in tables("news")["differences"] if row["measure"] == "f1"}
    lead, same = pairs["good", "weak"], pairs["good", "copy"]
    assert 0.4 < lead["low"] < lead["difference"] == pytest.approx(2 / 3)
    assert lead["holm_p"] == pytest.approx(3 * lead["p"]) and lead["holm_p"] < 0.001
    assert (same["difference"], same["low"], same["high"], same["p"]) == (0, 0, 0, 1)


def test_the_figure_shows_each_corpus_and_source(corpus, tmp_path):
    store_corpus([{"lists": {"author": ["a"], "tf": ["a"]}}], name="papers")
    run("news", "papers", "--figure", tmp_path / "one.svg")
    drawn = (tmp_path / "one.svg").read_text()
    assert all(name in drawn for name in ("news", "papers", "mine", "tf"))


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_holds_the_scores(corpus, format):
    assert "0.38" in run("news", "--format", format)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing"], "no corpus named"),
        (["news", "--sources", "bert"], "has no source 'bert'"),
        (["news", "--gold", "editor"], "has no source 'editor'"),
        (["news", "--split", "dev"], "it has test, train"),
        (["news", "--match", "fuzzy"], "no match rule"),
        (["news", "--match", ","], "at least one"),
        (["news", "--top", "0"], "1 or more"),
        (["news", "--figure", "one.gif"], "must end in"),
    ],
)
def test_a_mistake_is_named(corpus, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments)


def test_the_corpus_page_gets_the_same_table_and_notices_a_new_source(corpus):
    assert corpus_scores(corpus).frame.to_dict("records") == tables("news")["scores"]
    trained(corpus, corpus.documents.filter(split="train"))
    assert "1 document used to train kea" in corpus_scores(corpus).note
    assert list(corpus_scores(corpus, split="test").frame["source"]) == ["mine", "random", "kea"]
    assert "no source 'editor'" in corpus_scores(corpus, gold="editor").missing


def test_the_signature_on_the_corpus_page_holds_those_of_the_sources(corpus):
    corpus.runs.filter(name="mine").update(signature="imported|abc")
    assert "mine:(imported|abc)" in browsing.scores(corpus, Settings(), None).signature
