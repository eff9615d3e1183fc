from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.errors import UserError
from extraction.text import embeddings
from extraction.text.match import rule_named
from extraction.text.presence import stem_row
from extraction.text.scores import score

PHRASES = st.lists(st.text("ab ", min_size=1, max_size=4), max_size=5)


@pytest.mark.parametrize(
    ("rule", "phrase", "gold", "expected"),
    [
        ("exact", "Cafe\u0301  Society", "café society", 1),
        ("exact", "networks", "network", 0),
        ("stem", "Neural Networks", "neural network", 1),
        ("stem", "network neural", "neural network", 0),
        ("substring", "know", "knowledge", 1),
        ("substring", "knowledge", "KNOW", 1),
        ("substring", "knew", "knowledge", 0),
        ("graded", "palm oil", "palm oil", 1),
        ("graded", "oil", "palm oil", 0.9),
        ("graded", "palm", "palm oil", 0.5),
        ("graded", "crude palm oil", "palm oil", 0.8),
        ("graded", "palm oil price", "palm oil", 0.7),
        ("graded", "palm", "crude palm oil", 0),
    ],
)
def test_a_pair_scores_as_its_rule_says(rule, phrase, gold, expected):
    assert score([phrase], [gold], rule_named(rule)).f1 == pytest.approx(expected)
    assert score([phrase], [gold], rule_named(rule)).accuracy == bool(expected)


def test_repeats_are_dropped_before_the_cut():
    found = score(["grain", "grains", "corn", "oil"], ["corn", "Corn", "wheat", "barley"], rule_named("stem"), top=2)
    assert found == pytest.approx((1 / 2, 1 / 3, 2 / 5, 1))


def test_a_gold_phrase_is_used_once():
    assert score(["palm oil", "soy oil", "oil"], ["oil"], rule_named("substring"))[:2] == pytest.approx((1 / 3, 1))


def test_a_blank_phrase_is_inside_nothing():
    assert score([" "], ["oil"], rule_named("substring")) == (0, 0, 0, 0)
    assert score(["oil"], ["", "gas"], rule_named("substring")).accuracy == 0


def test_an_unknown_rule_lists_the_known_ones():
    with pytest.raises(UserError, match="exact, stem, substring, graded, semantic"):
        rule_named("fuzzy")


@given(PHRASES, PHRASES, st.sampled_from(["exact", "substring", "graded"]))
def test_credit_is_that_of_the_best_of_all_pairings(phrases, gold, name):
    rule = rule_named(name)
    keys, gold_keys = rule.keys(phrases), rule.keys(gold)
    found = score(phrases, gold, rule)
    if not gold_keys:
        assert found is None
        return
    padded = keys + [None] * (len(gold_keys) - len(keys))
    best = max(
        sum(rule.similarity(key, other) for key, other in zip(order, gold_keys, strict=False) if key)
        for order in permutations(padded)
    )
    assert found.recall * len(gold_keys) == pytest.approx(best)


def test_the_semantic_rule_scores_the_cosine_and_matches_only_close_meanings(monkeypatch):
    vectors = {"car": [1, 0], "automobile": [0.8, 0.6], "road": [0.6, 0.8], "opposite": [-1, 0]}
    monkeypatch.setattr(embeddings, "embed", lambda texts: np.array([vectors[text] for text in texts]))
    rule = rule_named("semantic")
    found = [score([phrase], ["Car"], rule) for phrase in vectors]
    assert [one.f1 for one in found] == pytest.approx([1, 0.8, 0.6, 0])
    assert [one.accuracy for one in found] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("phrase", "present"),
    [
        ("Neural network", True),
        ("veg oil", True),
        ("oil", True),
        ("net", False),
        ("train neural", False),
        ("谷物", True),
    ],
)
def test_a_phrase_is_present_when_its_stems_stand_in_a_row(phrase, present):
    assert (stem_row(phrase) in stem_row("Training deep neural\nnetworks on veg-oil. 今年谷物丰收")) == present
