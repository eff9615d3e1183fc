"""Stems, and the spellings that count as the same."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem import PorterStemmer
from textblob.en import lexicon

from extraction.methods import extract, train
from extraction.text.fingerprint import fingerprint
from extraction.text.languages.codes import STEMMED
from extraction.text.languages.porter import porter_stem
from extraction.text.languages.stems import stem
from extraction.text.match import rule_named
from extraction.text.normal import caseless, normalise
from extraction.text.scores import score

PIECES = """
    a e i o u y b l ll s ss t w x z é - ' ies ied eed ed ing at bl iz ational tional enci anci izer bli alli entli eli
    ousli ization ation ator alism iveness fulness ousness aliti iviti biliti fulli logi icate ative alize iciti ical
    ful ness al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize ally logy
"""


@pytest.mark.slow
def test_english_stems_are_exactly_those_of_nltk():
    random, theirs = Random(0), PorterStemmer().stem
    invented = {"".join(random.choices(PIECES.split(), k=random.randint(1, 5))) for _ in range(30_000)}
    words = invented | {word.lower() for word in lexicon} | {"innings", "outings", "cannings", "tying", "howe", ""}
    assert len(words) > 90_000
    assert [word for word in words if porter_stem(word) != theirs(word)] == []


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("ro", "populație populaţie populația populaţiei"),
        ("hu", "erdő erdők erdőből erdőtől"),
        ("pl", "gospodarka gospodarki gospodarkami"),
        ("tr", "kitap kitaplar kitapları KİTAPLARI"),
        ("tr", "ışık Işıklar IŞIKLARI"),
        ("tr", "İşçi işçiler İŞÇİLER"),
    ],
)
def test_the_forms_of_a_word_have_one_stem(language, forms):
    assert len({stem(form, language) for form in forms.split()}) == 1


def test_every_language_that_is_said_to_have_a_stemmer_has_one():
    assert {stem("x", language) for language in STEMMED} == {"x"}


@pytest.mark.parametrize("rule", ["exact", "stem"])
@pytest.mark.parametrize(
    ("language", "ours", "gold"),
    [
        ("tr", "İklim", "iklim"),
        ("tr", "IŞIK", "ışık"),
        ("fr", "liberté d’expression", "liberté d'expression"),
        ("en", "e‑mail", "e-mail"),
        ("en", "Alzheimer’s “disease”", 'alzheimer\'s "disease"'),
    ],
)
def test_variants_of_a_spelling_match(rule, language, ours, gold):
    assert score([ours], [gold], rule_named(rule, language)).f1 == 1


@given(st.text("aİIı\u0307\u0301şșŢ'’`＇-‑﹘\u00ad Σς", max_size=8))
def test_a_stored_form_normalises_as_its_phrase_does(phrase):
    """Exclusions hold the normalised phrase, and those of version 0.1 hold the caseless one."""
    assert normalise(normalise(phrase)) == normalise(phrase) == normalise(caseless(phrase))


def test_fingerprints_stay_those_that_models_have_stored():
    assert fingerprint("İklim", "d’expression e‑mail") == "03362341f7dbf107"


def test_a_model_of_version_0_1_keeps_the_stems_that_it_was_trained_on():
    """Polish had no stemmer then, so such a model knows only the forms that it has seen."""
    model = train(["gospodark", "rolnictw"], [["economy"], ["farming"]], "tagassist", language="pl")
    earlier = replace(model, state={name: value for name, value in model.state.items() if name != "stems"})
    assert extract(["gospodarka rośnie"], model) == [["economy"]]
    assert extract(["gospodarka rośnie", "gospodark rośnie"], earlier) == [[], ["economy"]]


def test_random_keeps_an_elided_word_with_the_next():
    (phrases,) = extract(["L’économie et l'emploi."], "random", top=50, language="fr")
    assert {"L’économie", "et l'emploi"} <= set(phrases)
    assert not [phrase for phrase in phrases for word in phrase.split() if word.endswith(("'", "’"))]
