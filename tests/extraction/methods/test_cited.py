import json
from dataclasses import asdict
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from extraction.errors import UserError
from extraction.methods import METHODS, Model, extract, train
from extraction.methods.supervised import tagassist
from extraction.methods.unsupervised import cooccurrence, cvalue, keygraph, matsuo, ncvalue, sncvalue
from extraction.text import roget
from extraction.text.batch import Batch
from extraction.text.tokens import Text


def batch_of(text):
    return Batch([Text("", "", text)])


def spelled(candidates):
    return candidates.batch.spell(candidates.first, candidates.length)


def test_a_term_is_a_word_or_a_recurring_phrase_that_stands_alone():
    found = cooccurrence.terms(batch_of("Wheat, crude oil and wheat. The crude oil tanker. Oil."))
    assert spelled(found) == ["Wheat", "crude oil", "oil", "tanker"]
    ((_, counts),) = cooccurrence.by_sentence(found)
    assert counts.toarray().tolist() == [[2, 0, 0], [1, 1, 0], [1, 1, 1], [0, 1, 0]]


def test_matsuo_clusters_terms_that_meet_often_or_meet_the_same_terms():
    rare = np.array([[1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 0, 0], [1, 0, 0, 0, 0, 0]], float)
    assert matsuo.clusters(rare) == [[0, 2], [1]]
    # These meet no more often than by chance, but the first two meet the same terms.
    common = np.array([[1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 0], [0, 0, 0, 0, 0, 1]], float)
    assert matsuo.clusters(common) == [[0, 1], [2]]


def test_matsuo_leaves_out_the_largest_part_of_chi_square():
    # Sentences of 4, 2 and 2 terms. The first term is expected to meet the clusters 4 × (1, 2, 3) ÷ 8 times.
    counts = csr_array(np.array([[1, 0, 0], [3, 2, 2]], float))
    groups = np.array([[0, 1, 0], [0, 1, 1], [1, 1, 1]], float)
    assert matsuo.chi_squares(counts, groups)[0] == pytest.approx(0.5**2 / 0.5 + 0.5**2 / 1.5)


def test_matsuo_puts_rare_terms_last():
    text = "Wheat, rain. Wheat, frost. Wheat, barley, oats. Wheat, barley. Oil, tanker, port, strike, wage, union."
    assert extract([text], "matsuo")[0][:2] == ["Wheat", "barley"]
    assert extract([text], "matsuo", rare=0)[0][0] != "Wheat"


@pytest.mark.parametrize("seed", range(20))
def test_keygraphs_foundations_are_what_remains_without_bridges(seed):
    rng, size = np.random.default_rng(seed), 12
    links = np.zeros((size, size))
    links[tuple(rng.permutation(list(combinations(range(size - seed % 5), 2)))[: size - 1].T)] = 1
    kept = links.copy()
    for one, other in np.argwhere(links):
        without = links.copy()
        without[one, other] = 0
        part = connected_components(without, directed=False)[1]
        kept[one, other] = part[one] == part[other]
    part = connected_components(kept, directed=False)[1]
    assert keygraph.foundations(links + links.T).argmax(axis=0).tolist() == part.tolist()


def test_keygraphs_key_is_the_chance_of_resting_on_any_foundation():
    counts = csr_array(np.array([[2, 0], [0, 1], [1, 1], [0, 2]], float))
    found = keygraph.keys(counts, np.array([0, 1]), np.eye(2, dtype=bool))
    assert found == pytest.approx([0, 0, 1, 2 / 3])


def test_keygraph_prefers_the_term_that_ties_foundations_together():
    text = "Wheat, barley, oats. Oil, gas, coal. Gold, tin, zinc. " * 5
    text += "Wheat, tariff. Oil, tariff. Gold, tariff. " * 4
    assert extract([text], "keygraph")[0][0] == "tariff"


@pytest.mark.slow
def test_sncvalue_adds_the_similarity_of_nearby_context_terms():
    text = "Cheap coal. Cheap coal. Cheap coal and a long letter. A red box. Cheap coal and the dry peat. Wet lignite."
    candidates, kept = cvalue.terms(batch_of(text), METHODS["sncvalue"].with_defaults({}))
    added = sncvalue.sncvalues(candidates, kept) - ncvalue.ncvalues(candidates, kept)
    coal, peat = (
        {name for name, entries in roget.load().items() if {word, word + "s", word + "ing"} & entries}
        for word in ("coal", "peat")
    )
    rewards = dict(zip(spelled(candidates), added, strict=True))
    assert rewards.pop("dry peat") == pytest.approx(len(coal & peat) / (len(coal) * len(peat)) ** 0.5)
    assert max(rewards.values()) == pytest.approx(0, abs=1e-6)
    assert extract([text], "sncvalue")[0][:2] == ["Cheap coal", "dry peat"]


KNOWN = {
    "Wheat farmers expect a large harvest.": ["grain", "Plant Crops (Europe)"],
    "Rain delays the barley harvest.": ["grain", "weather"],
    "The tanker carried oil to the port.": ["crude", "ship"],
    "Kirjasto lainaa kirjoja.": ["yleiset kirjastot"],
    "石油价格在三月份上涨。": ["原油"],
}


@pytest.fixture(scope="module")
def model():
    return Model(**json.loads(json.dumps(asdict(train(list(KNOWN), KNOWN.values(), "tagassist")))))


def test_tagassist_offers_keyphrases_as_the_corpus_spells_them_in_any_language(model):
    found = extract(["Farmers sow wheat.", "Uusi kirjasto avataan.", "今年石油价格下跌", "Nothing known."], model)
    assert found == [["Plant Crops (Europe)", "grain"], ["yleiset kirjastot"], ["原油"], []]


def test_tagassist_weighs_neighbours_presence_and_commonness(model):
    def one(text, **parameters):
        return extract([text], model, **parameters)[0]

    assert one("A harvest", cutoff=0.8) == ["grain"]
    assert set(one("A harvest", cutoff=0)) == {"grain", "Plant Crops (Europe)", "weather"}
    assert one("Rain and harvest", cutoff=0, neighbours=1) == ["weather", "grain"]
    assert one("Rain and harvest", cutoff=0, neighbours=1, commonness=0.2) == ["grain", "weather"]
    assert one("A tanker") == ["crude", "ship"]
    assert one("A tanker is a ship") == ["ship", "crude"]
    assert one("A tanker is a ship", presence=2) == ["ship"]


def test_tagassist_does_not_give_a_training_document_its_own_keyphrases(model, monkeypatch):
    monkeypatch.setattr(tagassist, "SIMILARITIES_IN_MEMORY", 10)
    assert extract(list(KNOWN), model) == [["weather", "grain"], ["Plant Crops (Europe)", "grain"], [], [], []]


def test_tagassist_offers_one_spelling_of_a_keyphrase():
    model = train(["coal pit", "coal port", "coal ship"], [["fuel"], ["Fuel"], ["Fuel", "sea"]], "tagassist")
    assert extract(["coal", "a pit"], model, cutoff=0) == [["Fuel", "sea"], ["fuel"]]


def test_tagassist_needs_words_to_learn_from():
    with pytest.raises(UserError, match="contain no words"):
        train(["123", ""], [["one"], ["two"]], "tagassist")
