"""Porter's stems for English, and Snowball's, from PyStemmer, for the other languages that have a stemmer."""

import re
from functools import lru_cache

from Stemmer import Stemmer

from extraction.text.languages.codes import ELISIONS, ENGLISH, STEMMED
from extraction.text.languages.porter import porter_stem
from extraction.text.normal import caseless, normalise

STEMS = "Snowball 3"  # A trained model keeps this, because it can recognise only the stems that it has learned.
_LAST_VOWEL_IS_BACK = re.compile("[aouâû][^eöü]*$")


def stem(word: str, language: str = ENGLISH) -> str:
    """The stem of the normalised word. In a language without a stemmer, it is the whole word."""
    return _stem(normalise(word), language)


@lru_cache(maxsize=1 << 18)
def _stem(word: str, language: str) -> str:
    if language == ENGLISH:
        return porter_stem(word)
    if language not in STEMMED:
        return word
    if language == "tr" and _LAST_VOWEL_IS_BACK.search(word):
        word = word.replace("i", "ı")  # The stemmer needs the vowel harmony that normalising has removed.
    # Threads cannot share a stemmer, and a new one costs little.
    return normalise(Stemmer(language, 0).stemWord(word)) or word


def stem_phrase(phrase: str, language: str = ENGLISH) -> str:
    """Elided words are left out, so "l'économie" has the stem of "économies"."""
    phrase = normalise(phrase)
    if language in ELISIONS:
        phrase = ELISIONS[language].sub(" ", phrase)
    return " ".join([_stem(word, language) for word in phrase.split()])


def nltk_stem(word: str, language: str) -> str:
    """The stem as version 0.1 made it. A model that was trained then knows words only by the hashes of these."""
    word = caseless(word)
    if language == ENGLISH:
        return porter_stem(word)
    from nltk.stem import SnowballStemmer

    name = STEMMED.get(language, "").lower()
    if name not in SnowballStemmer.languages:
        return word
    # A new stemmer for each word: the Arabic one keeps flags from one word to the next, which change its stems.
    return SnowballStemmer(name).stem(word.replace("’", "'")) or word
