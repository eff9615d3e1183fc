"""How phrases are spelled for judges: as the text writes them, and never in a source's own style."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.text.normal import normalise
from judging.setup.pooling import decoys, leading, pool
from judging.setup.spelling import Spelling


def shown(phrase, body):
    return pool([leading([phrase], None, normalise)], body, Spelling()).phrases[0]


@pytest.mark.parametrize(
    ("written", "body"),
    [
        ("GDP增长", "今年GDP增长超过预期。"),
        ("AI技術", "新しいAI技術です。"),
        ("GDP 성장", "올해 GDP가 늘었다. 성장"),
        ("CO₂", "More CO₂ is in the air."),
        ("CO₂排放", "减少CO₂排放。"),
        ("10 m²", "A room of 10 m²."),
        ("µm", "Five µm wide."),
        ("İstanbul", "Bugün İstanbul sıcak."),
        ("ＧＤＰ（名目）", "今年のＧＤＰ（名目）は増えた。"),
    ],
)
def test_a_phrase_is_spelled_as_the_text_writes_it_however_a_source_wrote_it(written, body):
    assert {shown(offered, body) for offered in (written, written.lower(), normalise(written))} == {written}


@pytest.mark.parametrize(
    ("offered", "expected"), [("10² Cells", "10² cells"), ("H₂O", "h₂o"), ("Ｆｉｎance", "finance"), ("ﬁsh", "fish")]
)
def test_a_phrase_that_the_text_lacks_loses_its_style_and_keeps_its_meaning(offered, expected):
    assert shown(offered, "Nothing of it.") == expected


def test_a_decoy_is_spelled_like_any_phrase_that_the_text_lacks():
    own, other = (pool([{normalise(text): text}], text, Spelling()) for text in ("wheat", "CO₂ levels"))
    assert (
        decoys(own, "wheat", [other], Spelling(), random.Random(0)) == [shown("CO₂ levels", "wheat")] == ["co₂ levels"]
    )


TEXT = st.text("aAＡ2₂²½™ﬁİı\u0301é增（(-‑’´. ", max_size=8)


@given(TEXT.filter(str.strip), TEXT)
def test_spelling_never_changes_what_a_phrase_matches(phrase, body):
    assert normalise(shown(phrase, f"{body} {phrase}")) == normalise(phrase) == normalise(shown(phrase, body))


@pytest.mark.parametrize(
    ("language", "body", "variants", "expected"),
    [
        ("fr", "La liberté d’expression.", ["d'expression", "d’expression", "Dʼexpression"], "d'expression"),
        ("fr", "Rien.", ["d'expression", "d’expression", "d´expression", "d`expression"], "d'expression"),
        ("en", "On COVID‑19.", ["covid-19", "Covid‑19", "covid–19", "co\u00advid‐19"], "COVID-19"),
        ("fr", "Une œuvre.", ["œuvre", "oeuvre", "Œuvre", "OEUVRE"], "œuvre"),
        ("de", "Nichts.", ["E-Mail", "e‑mail"], "E-MAIL"),
        ("tr", "Bu iklim sıcak.", ["İklim", "iklim", "İKLİM", "IKLIM", "i\u0307klim"], "iklim"),
        ("tr", "Bu ışık güzel.", ["Işık", "IŞIK", "işik", "ışık"], "ışık"),
        ("tr", "Yok.", ["Işık İzi", "IŞIK İZİ", "ışık izi"], "ışık izi"),
        ("ro", "Nimic.", ["populație", "populaţie", "POPULAŢIE"], "populație"),
    ],
)
def test_variants_of_a_phrase_are_shown_once_and_alike_whoever_offers_them(language, body, variants, expected):
    spelling, offers = Spelling(language=language), [leading([variant], None, normalise) for variant in variants]
    together = pool(offers, body, spelling)
    assert (together.phrases, together.lists) == ([expected], [[0]] * len(variants))
    assert {pool([offer], body, spelling).phrases[0] for offer in offers} == {expected}


def test_turkish_words_that_differ_in_their_i_keep_it():
    spelling = Spelling(language="tr")
    words = spelling.words_of("Bu tip bir tıp, o tip değil.")
    assert [spelling.spell(phrase, words) for phrase in ("TIP", "TİP")] == ["tıp", "tip"]


@pytest.mark.parametrize(
    "expected",
    [
        "with most firms",
        "most Americans",
        "a wheat harvest",
        "New York",
        "new ideas",
        "Kuwait",
        "U.S. Treasury",
        "BERT",
    ],
)
def test_a_capital_that_only_opens_a_sentence_is_not_shown(expected):
    body = (
        'Most Americans agree with firms. A poll says so. Wheat is dear. New York has ideas. Kuwait said: "Harvest '
        'soon." BERT read the U.S. Treasury bulletin.'
    )
    assert shown(expected.upper(), body) == expected
