import json
from io import StringIO
from math import log2

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from scipy.stats import permutation_test
from sklearn.metrics import ndcg_score, precision_recall_fscore_support

from analysis.evaluation.tokens import Tokens
from analysis.report.structure import FORMATS
from extraction.text import EMBEDDING_MODEL, embeddings
from extraction.text.languages.stems import stem_phrase
from extraction.text.presence import present_phrases
from tests.support.factories import store_corpus

pytestmark = pytest.mark.django_db
GENERATION = ("--convention", "generation")


def run(*arguments):
    out = StringIO()
    call_command("evaluate", "news", *arguments, stdout=out, stderr=StringIO())
    return out.getvalue()


def rows(table, *arguments, **where):
    found = json.loads(run(*arguments, "--table", table, "--format", "json"))["tables"][table]
    return [row for row in found if where.items() <= row.items()]


def figures(row, names="precision recall f1"):
    return pytest.approx([row[name] for name in names.split()])


def store(*lists, text="Nothing ."):
    store_corpus([{"text": text, "lists": each} for each in lists])


def test_the_figures_are_those_of_the_script_of_chan_et_al(public_data):
    folder = public_data / "data/formats/kp20k"
    call_command("import_corpus", folder / "test_src.txt", "--name", "news")
    call_command("import_keyphrases", "news", folder / "predictions.txt", "--source", "mine")
    expected = [0.32185, 0.38406, 0.24249, 0.31798, 0.22419, 0.35319]
    assert [row["f1"] for row in rows("scores", *GENERATION)] == pytest.approx(expected, abs=5e-6)


def test_generation_pads_drops_bad_phrases_and_counts_every_document():
    mine = ["a <unk>", "oil , gas", "oils", "oil", "u.s. trade", "end ."]
    store({"author": ["oil", "a <unk>", "wheat", "wheats"], "mine": mine}, {"author": [], "mine": ["oil"]})
    five, whole, gold = rows("scores", *GENERATION, "--top", "5,m,O", phrases="all")
    assert (five["top"], whole["top"], gold["top"], five["documents"]) == (5, "M", "O", 2)
    assert figures(five) == [1 / 10, 1 / 6, 1 / 8]
    assert figures(whole) == [1 / 4, 1 / 6, 1 / 5]
    assert figures(gold) == [1 / 6, 1 / 6, 1 / 6]
    assert "1 of the 2 documents have no gold phrases" in run(*GENERATION)


def test_generation_takes_f1_of_the_means():
    store({"author": ["a"], "mine": list("abcd")}, {"author": list("abcd"), "mine": ["a"]})
    assert [rows("scores", "--top", "M", *options)[0]["f1"] for options in ((), GENERATION)] == pytest.approx(
        [0.4, 5 / 8]
    )


def test_o_cuts_each_list_at_the_number_of_its_gold_phrases():
    store({"author": ["a", "b"], "mine": list("xab")}, {"author": list("abc"), "mine": ["a"]})
    for match in ("stem", "graded"):
        assert figures(rows("scores", "--top", "O", "--match", match)[0]) == [3 / 4, 5 / 12, 1 / 2]


def test_in_generation_only_spaces_divide_the_words_of_a_text():
    gold = ["palm oil", "oil price", "grain", "rose sharply"]
    store({"author": gold, "mine": gold}, text="Palm oils , prices rose sharply, as did grain.")
    present = [rows("scores", "--presence", "--top", "1", *options, phrases="present") for options in ((), GENERATION)]
    assert [row["recall"] for (row,) in present] == [1 / 4, 1]
    assert "expects spaces around punctuation" in run(*GENERATION)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_numbered_tokens_find_the_same_phrases_as_the_plain_search(language):
    random, tokens = np.random.default_rng(0), Tokens(language)
    pieces = ["Oil", "oils", "palm-oil", "l'oil", ",", "gas.", "谷物", "谷", "ﬁsh", "fish", "palm"]
    tokens.rows(tokens.split(map(str, range(250))), False)  # so that the stems' numbers pass 255
    for _ in range(200):
        text, phrase = (" ".join(random.choice(pieces, size)) for size in (8, random.integers(1, 3)))
        whole, part = tokens.rows(tokens.split([text, phrase]), False)
        assert (bool(part) and part in whole) == bool(present_phrases([phrase], "Title", text, language))
        whole, part = tokens.rows(tokens.split([text, phrase]), True)
        assert (part in whole) == (f" {stem_phrase(phrase, language)} " in f" {stem_phrase(text, language)} ")


@pytest.mark.parametrize("match", ["stem", "graded"])
def test_micro_averages_and_ndcg_agree_with_scikit_learn(match):
    random, words = np.random.default_rng(0), np.array([f"w{number}" for number in range(10)])
    gold, weights = random.random((30, 10)) < 0.3, random.random((30, 10))
    gold[:, 0] = True
    store(
        *({"author": list(words[a]), "mine": list(words[np.argsort(-b)])} for a, b in zip(gold, weights, strict=True))
    )
    first = weights >= np.sort(weights)[:, [-3]]
    options = ("--top", "3", "--match", match)
    assert figures(rows("micro", *options)[0]) == list(
        precision_recall_fscore_support(gold, first, average="micro")[:3]
    )
    assert rows("ranking", *options)[0]["ndcg"] == pytest.approx(ndcg_score(gold, weights, k=3))


def test_map_and_the_two_ideal_lists_of_ndcg():
    store({"author": list("abc"), "mine": list("xayb")}, {"author": ["a"], "mine": []})
    gain, average = 1 / log2(3) + 1 / log2(5), (1 / 2 + 2 / 4) / 3 / 2
    assert figures(rows("ranking")[0], "map ndcg") == [average, gain / (1.5 + 1 / log2(3)) / 2]
    assert figures(rows("ranking", *GENERATION)[0], "map ndcg") == [average, gain / (1 + 1 / log2(3)) / 2]
    assert rows("micro", *GENERATION)[0]["precision"] == 2 / 5  # the script does not pad an empty list here


def test_a_gold_phrase_is_found_only_once_under_a_loose_rule():
    store({"author": ["oil"], "mine": ["palm oil", "oil price"]})
    assert figures(rows("ranking", "--match", "substring")[0], "map ndcg") == [1, 1]


def test_the_test_of_f1_of_the_means_agrees_with_scipy():
    sizes, hits = np.random.default_rng(1).integers(1, 5, (2, 2, 10))
    lists = [
        [list("abcd")[:found] + list("wxyz")[:size] for size, found in zip(*one, strict=True)]
        for one in zip(sizes, hits, strict=True)
    ]
    store(*({"author": list("abcd"), "one": one, "two": two} for one, two in zip(*lists, strict=True)))
    precision, recall = (hits / (hits + sizes)).ravel(), hits.ravel() / 4

    def lead(*both):
        one, two = (2 / (1 / precision[at.astype(int)].mean() + 1 / recall[at.astype(int)].mean()) for at in both)
        return one - two

    exact = permutation_test(np.arange(20).reshape(2, 10), lead, permutation_type="samples")
    (row,) = rows("differences", *GENERATION, "--top", "M", phrases="all", measure="f1")
    assert row["difference"] == pytest.approx(abs(exact.statistic))
    assert row["p"] == pytest.approx(exact.pvalue, abs=0.02)


def test_nothing_is_said_of_the_other_convention_if_it_agrees():
    store({"author": ["a"], "good": ["a"], "bad": ["x"]})
    assert "would order" not in run() + run(*GENERATION)


@pytest.mark.parametrize("format", FORMATS)
def test_every_output_says_when_the_other_convention_reverses_the_order(format):
    store({"author": list("abc"), "short": list("ab"), "long": list("abcxy")})
    ours, theirs = (" ".join(run("--top", "5", "--format", format, *options).split()) for options in ((), GENERATION))
    assert "generation convention would order the sources differently: it puts long above short in F1@5." in ours
    assert "keyjury convention would order the sources differently: it puts short above long in F1@5." in theirs


def test_the_papers_table_marks_the_best_and_only_a_significant_lead():
    lists = [{"author": ["oil", "trade"], "a_1": ["oil"], "b": ["trade"] * (n < 2), "c": []} for n in range(12)]
    store(*lists, text="oil fell .")
    latex = run("--paper")
    assert r"Source & Present F1@5 & Present F1@M & Absent F1@5 & Absent F1@M \\" in latex
    dagger = r"\rlap{\textsuperscript{\dag{}}}"
    assert rf"a\_1 & \textbf{{0.3333}}{dagger} & \textbf{{1.0000}}{dagger} & 0.0000 & 0.0000 \\" in latex
    assert r"b & 0.0000 & 0.0000 & \textbf{0.0556} & \textbf{0.1667} \\" in latex
    assert r"\textbf" not in run("--paper", "--sources", "c")
    assert "Present F1@10" in run("--paper", "--top", "10", "--convention", "keyjury", "--format", "text")


def test_the_text_fits_a_screen_and_json_has_every_table():
    store(*[{"author": ["a", "b"], "one": ["a"], "two": ["b", "c"], "three": [], "four": ["a", "b"]}] * 3)
    for options in ((), GENERATION, ("--top", "5,10,M", "--presence")):
        assert len(run(*options).splitlines()) <= 24
    found = json.loads(run("--format", "json"))["tables"]
    assert list(found)[:4] == ["scores", "accuracy", "differences", "intervals"]
    assert {table[0]["convention"] for name, table in found.items() if name != "notes"} == {"keyjury"}


def test_semantic_scores_take_the_nearest_phrase_and_variety_counts_repeats(monkeypatch):
    vectors = {"oil": [1, 0], "oils": [1, 0], "gas": [0, 1], "oil price": [0.8, 0.6], "cold": [-0.6, -0.8]}
    monkeypatch.setattr(embeddings, "embed", lambda texts: np.array([vectors[text] for text in texts]))
    store({"author": ["oil", "gas"], "mine": ["oil", "oils", "oil price", "cold"]}, {"author": ["oil"], "mine": []})
    assert figures(rows("semantic")[0]) == [0.3, 0.4, 0.6 * 0.8 / 1.4]
    assert figures(rows("variety")[0], "repeated_stems mean_cosine") == [2 / 5, (1 + 1.6 - 1.2 - 0.96) / 6]
    assert f"model:{EMBEDDING_MODEL}" in run("--semantic") and "model:" not in run()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--table", "best"], r"invalid choice: 'best' .choose from '?scores"),
        (["--top", "5,G"], "'G' is not a cut-off"),
        (["--top", ","], "at least one cut-off"),
        (["--paper", "--table", "micro"], "no other --table"),
        (["--table", "semantic", "--top", "5"], "whole lists"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    store({"author": ["a"], "mine": ["a"]})
    with pytest.raises(CommandError, match=message):
        run(*arguments)
