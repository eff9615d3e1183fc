"""Each untrained method against its definition."""

from collections import Counter
from math import log, log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.methods import METHODS, extract
from extraction.methods.unsupervised import cvalue, ncvalue, synonym
from extraction.methods.unsupervised.embedding import diverse
from extraction.text.batch import Batch
from extraction.text.tokens import Text


def one(text, method, top=15, **parameters):
    return extract([text], method, top, **parameters)[0]


def sentences(counts):
    return " ".join(f"{phrase}. " * count for phrase, count in counts.items())


def values(measure, text):
    batch = Batch([Text("", "", text)])
    candidates, kept = cvalue.terms(batch, METHODS["cvalue"].with_defaults({"min_count": 1}))
    return dict(zip(batch.spell(candidates.first, candidates.length), measure(candidates, kept), strict=True))


def test_tf_ranks_by_count_and_then_by_first_position():
    assert one("rye, wheat, oats, wheat, maize, oats, wheat", "tf") == ["wheat", "oats", "rye", "maize"]


@given(st.lists(st.lists(st.sampled_from(["oil", "gas", "tin", "rye", "zinc", "coal"]), max_size=9), max_size=9))
def test_tfidf_is_equation_4(documents):
    spread = Counter(word for words in documents for word in set(words))
    for words, found in zip(documents, extract([", ".join(words) for words in documents], "tfidf"), strict=True):
        scores = {word: count * log(len(documents) / (1 + spread[word])) for word, count in Counter(words).items()}
        positive = sorted((word for word in scores if scores[word] > 0), key=lambda word: -scores[word])
        assert [scores[word] for word in found[: len(positive)]] == pytest.approx([scores[word] for word in positive])
        assert set(found) == set(words)


def test_tfidf_still_makes_sense_where_the_logarithm_is_not_positive():
    assert one("rye, wheat, wheat", "tfidf") == ["wheat", "rye"]
    assert extract(["oil, rye, wheat, wheat", "oil"], "tfidf")[0] == ["wheat", "rye", "oil"]


def test_cvalue_gives_frantzis_worked_example():
    tail = "basal cell carcinoma"
    text = sentences({f"adenoid cystic {tail}": 5, f"cystic {tail}": 6, f"ulcerated {tail}": 7})
    text += sentences({f"recurrent {tail}": 5, f"circumscribed {tail}": 3, tail: 958})
    found = values(cvalue.cvalues, text)
    longer = [
        found[f"{front} {tail}"] for front in ("adenoid cystic", "cystic", "ulcerated", "recurrent", "circumscribed")
    ]
    assert [*longer, found[tail]] == pytest.approx([11.6096, 12, 14, 10, 6, 1551.36], abs=0.005)


@pytest.mark.parametrize("method", ["cvalue", "ncvalue"])
def test_each_filter_lets_more_through(method):
    found = [
        set(one("An oil price. A heavy tax. A bill of sale. A cup of tea in bed.", method, filter=n)) for n in (1, 2, 3)
    ]
    assert found[0] == {"oil price"}
    assert found[1] - found[0] == {"heavy tax"}
    assert found[2] - found[1] == {"bill of sale", "cup of tea", "tea in bed"}


def test_rare_terms_can_be_left_out():
    assert one("An oil price. An oil price. A sales tax.", "cvalue", min_count=2) == ["oil price"]


def test_ncvalue_adds_the_weights_of_context_words():
    found = values(ncvalue.ncvalues, "The oil price rose. The oil price rose. The gas bill rose. The tax rate fell.")
    # Of three terms, "rose" stands by two and "fell" by one.
    expected = {"oil price": 0.8 * 2 + 0.2 * 2 * 2 / 3, "gas bill": 0.8 + 0.2 * 2 / 3, "tax rate": 0.8 + 0.2 / 3}
    assert found == pytest.approx({term: log2(2) * value for term, value in expected.items()})


def test_bc_keeps_frequent_heads_and_drops_letters_and_contained_phrases():
    text = sentences({"x": 9, "price": 3, "crude oil price": 2, "gold price": 1, "heavy sales tax burden": 1})
    assert one(text, "bc", heads=1) == ["crude oil price", "gold price"]
    assert one(text, "bc", heads=2) == ["crude oil price", "heavy sales tax burden", "gold price"]


def test_extractor_grows_stems_into_their_best_phrases():
    text = sentences({"harvest": 1, "wheat harvests": 3, "storm": 2})
    assert one(text, "extractor") == ["wheat harvests", "storm"]
    assert one(text, "extractor", excused_rank=1) == ["wheat harvests"]
    assert one(text, "extractor", two_word_factor=1)[0] == "harvests"


def test_extractor_can_suppress_names():
    text = "They sailed to Lisbon with cargo."
    assert set(one(text, "extractor")) - set(one(text, "extractor", suppress_proper=True)) == {"Lisbon"}


@pytest.mark.slow
def test_synonym_names_heads_that_the_text_does_not_contain():
    assert one("Anthracite, kerosene and natural gas.", "synonym")[0] == "fuel"
    assert one("Anthracites.", "synonym") == [] != one("Faggots.", "synonym")


def test_synonym_weighs_votes_and_merges_heads(monkeypatch):
    heads = {
        "fuel": {"fuel", "coal", "oil", "the"},
        "grease": {"grease", "oil"},
        "heat": {"heat", "fire", "fuel"},
        "money": {"money", "hard cash", *"abcdefgh"},
    }
    monkeypatch.setattr(synonym, "_thesaurus", lambda lookup: synonym.Thesaurus(heads, lookup))
    assert one("the, the, the", "synonym") == []
    assert one("grease, hard cash", "synonym") == ["money", "grease"]
    assert one("grease, hard cash", "synonym", size="entries") == ["grease", "money"]
    assert one("oil, oil, oil, hard cash", "synonym") == ["money", "fuel", "grease"]
    assert one("hard cash, coal, coal, fires", "synonym") == ["fuel", "money"]
    assert one("hard cash, coal, coal, fires", "synonym", merge=False) == ["money", "fuel", "heat"]
    assert one("cash", "synonym") == []
    assert one("cash", "synonym", lookup="inside") == ["money"]
    assert one("coal, coal, coal, hard cash", "synonym", lookup="inside") == ["money", "fuel"]


def test_random_draws_distinct_runs_and_prefers_short_ones(news):
    lists = extract(news, "random")
    lengths = Counter(len(phrase.split()) for phrases in lists for phrase in phrases)
    assert sorted(lengths, key=lengths.get, reverse=True) == [1, 2, 3, 4]
    for (title, text), phrases in zip(news, lists, strict=True):
        assert len({phrase.lower() for phrase in phrases}) == 15
        assert all(phrase.lower() in " ".join(f"{title} {text}".lower().split()) for phrase in phrases)


def test_random_follows_its_seed_and_not_its_neighbours(news):
    first = extract(news, "random", seed=0)
    assert extract(news[::-1], "random", seed=0)[::-1] == first != extract(news, "random", seed=1)
    assert extract(news, "random", top=5) == [phrases[:5] for phrases in first]


def test_marginal_relevance_passes_over_a_near_copy():
    vectors, relevance = np.array([[1, 0], [1, 0], [0, 1.0]]), np.array([0.9, 0.8, 0.6])
    assert diverse(vectors, relevance, 2, 0) == [0, 1]
    assert diverse(vectors, relevance, 2, 0.5) == [0, 2]
