import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text.arrays import combine, hash_runs
from extraction.text.batch import Batch
from extraction.text.candidates import Candidates, ngrams
from extraction.text.fingerprint import fingerprint
from extraction.text.languages.stems import stem
from extraction.text.tags import penn_tag
from extraction.text.tokens import BREAK, Text
from extraction.text.words import words


def words_of(text, title=""):
    batch = Batch([Text("1", title, text)])
    return [batch.words[word] for word in batch.ids if batch.words[word] != BREAK]


def phrases_of(text, title=""):
    batch = Batch([Text("1", title, text)])
    return batch.spell(*ngrams(batch, 2, 3))


@pytest.mark.parametrize(
    "token", ["U.S.", "21,782,929", "veg-oil", "U.S.-based", "3.5", "AT&T", "C++", "Crohn's", "café"]
)
def test_these_are_one_token(token):
    assert words_of(f"see ({token}), please") == ["see", "(", token, ")", ",", "please"]


def test_a_missing_space_does_not_join_sentences():
    assert words_of("it fell.Then rose") == ["it", "fell", ".", "Then", "rose"]


def test_phrases_cross_no_punctuation_number_title_or_paragraph():
    assert phrases_of("wheat, barley. Oats 12 rye\n\nmaize", title="Corn") == []


def test_a_stop_word_stays_inside_a_phrase_and_never_at_its_ends():
    assert phrases_of("the price of oil") == ["price of oil"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_wrapping_is_no_break_but_an_indent_or_a_heading_is(newline):
    text = "Markets\nBonds rose after they all had heard from the Federal\nReserve\n    Gold was down"
    assert {"Federal Reserve"} == {p for p in phrases_of(text.replace("\n", newline)) if p.istitle()}


def test_a_headline_in_capitals_takes_its_case_from_the_text():
    words = words_of("Kuwait said that OPEC would meet.", title="KUWAIT SEES OPEC TALKS WITH U.S.")
    assert words[:6] == ["Kuwait", "sees", "OPEC", "talks", "with", "U.S."]


def test_inflections_are_one_candidate_in_its_commonest_form():
    batch = Batch([Text("1", "Oil Price", "Oil prices rose, and oil prices fell, as oil prices do. An oil price.")])
    candidates = Candidates(batch, ngrams(batch, 2, 2))
    assert candidates.top(1, candidates.count) == [["oil prices"]]
    assert candidates.count.max() == 5


def test_hashes_of_small_numbers_do_not_collide():
    runs = np.indices((30, 30)).reshape(2, -1).T.ravel()
    keys = np.concatenate([np.arange(30, dtype=np.uint64), hash_runs(runs, np.arange(0, 1800, 2), np.full(900, 2))])
    assert len(np.unique([combine(np.full(930, slot), keys) for slot in range(100)])) == 93_000


@given(st.lists(st.tuples(st.text(max_size=20), st.text(max_size=80)), min_size=1, max_size=4))
def test_a_document_has_the_same_tokens_in_any_batch(documents):
    texts = [Text("", *document) for document in documents]
    together = pickle.loads(pickle.dumps(Batch(texts)))
    for name in ("stems", "tags", "positions", "in_title", "opens_sentence"):
        apart = np.concatenate([getattr(Batch([text]), name) for text in texts])
        assert (getattr(together, name) == apart).all()


def test_stems_are_porters():
    assert list(map(stem, ["Prices", "ponies", "relational", "hopping"])) == ["price", "poni", "relat", "hop"]


def test_words_keep_their_accents_and_scripts_without_spaces_go_by_character():
    assert words("Crude-oil, İzmir: BERT模型。ดี") == ["crude", "oil", "izmir", "bert", "模", "型", "ด", "ี"]


def test_tags_need_no_download():
    assert list(map(penn_tag, ["the", "heavy", "veg-oil", "prices", "rose"])) == ["DT", "JJ", "NN", "NNS", "VBD"]


def test_a_fingerprint_ignores_layout_but_not_words():
    assert (
        fingerprint("Oil", "Prices  rose.")
        == fingerprint("", "OIL\nPrices rose.")
        != fingerprint("Oil", "Prices fell.")
    )
