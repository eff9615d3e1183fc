"""How judges see a phrase spelled. It never depends on the way in which a source wrote the phrase."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from extraction.text.languages.codes import CAPITALISES_NOUNS, ENGLISH
from extraction.text.languages.stems import stem
from extraction.text.languages.stopwords import is_stop_word
from extraction.text.normal import normalise, plain_punctuation
from extraction.text.tags import is_only_a_name
from extraction.text.words import HANGUL, WITHOUT_SPACES, letters

JOINED = "{0}(?:[.&'-]{0})*"
WORD = JOINED.format(letters(but=WITHOUT_SPACES + HANGUL))
# What can be spelled in several ways: a word, which ends where a script without letter case begins, or a sign.
SPELLED = re.compile(rf"{WORD}|[^\w\s]")
SPELLED_BEFORE_WORD = re.compile(rf"(?:{SPELLED.pattern})(?= ({WORD})|)")
# Ligatures, positional forms of Arabic letters, and full-width and half-width forms: they never change a meaning.
TYPOGRAPHY = re.compile("[\ufb00-\ufdff\ufe70-\uffef]+")
JOINER = re.compile("['-]")
# A word that may open a sentence, and the word after it. The full stop in "U.S. Treasury" ends no sentence.
OPENING = re.compile(rf"(?:^|\n|(?<!\.\w)[.!?:](?!\w)|\s\"(?=\w))\W*+({WORD})(?=\s({WORD})|)")
NEIGHBOUR_CHARACTERS = 5000
MOST = 0.9
TURKISH = "tr"
# How a language writes the letters that have several forms, where a text does not show it.
LETTERS = {
    TURKISH: str.maketrans("IȘș", "ıŞş"),
    "ro": str.maketrans("ŞşŢţ", "ȘșȚț"),
}


def in_capitals(phrase: str, language: str) -> str:
    """A letter that could not be turned back stays as it is, so the phrase still matches what it did."""
    if language == TURKISH:
        phrase = phrase.replace("i", "İ").replace("ı", "I")
    capitals = (letter.upper() if letter.upper().lower() == letter else letter for letter in phrase)
    return "".join(capitals).replace("ß", "ẞ")


def plain(text: str) -> str:
    return unicodedata.normalize("NFC", plain_punctuation(text))


def is_capitalised(word: str) -> bool:
    """As any word is at the start of a sentence. The capitals of "BERT", "eBay" and "B12" are their own."""
    return word[0].isupper() and not any(sign.isupper() or sign.isdigit() for sign in word[1:])


def without_opening_capitals(text: str) -> str:
    """Without the words whose capital may only open a sentence."""
    return OPENING.sub(lambda found: " " if is_capitalised(found[1]) else found[0], text)


class Spelling:
    """The rules for some documents of one study.

    `labels` are those of a controlled vocabulary, by their normalised form. `texts` are the documents' texts.
    """

    def __init__(
        self, keep: bool = False, language: str = ENGLISH, labels: Mapping[str, str] = {}, texts: Iterable[str] = ()
    ) -> None:
        self.keep, self.language, self.labels, self.texts = keep, language, labels, texts
        # Nothing tells whether a German word that the text lacks is a noun or an acronym. Capitals are right for all.
        self.capitals = language in CAPITALISES_NOUNS and not labels

    def words_of(self, body: str) -> dict[str, str]:
        """What `spell` needs to know of a document: how it writes each word, and the names that open its sentences."""
        if self.keep or self.capitals:
            return {}
        body = plain(body)
        words = self._spellings(without_opening_capitals(body))
        for word, following in OPENING.findall(body):
            if normalise(word) not in words:
                words[normalise(word)] = self._inside_a_sentence(word)
            opens_name = following.istitle() and not (self.language == ENGLISH and is_stop_word(word))
            if opens_name and is_capitalised(word):
                words[normalise(f"{word} {following}")] = word  # "New York" keeps its capital, but "new ideas" has none
        return words

    def spell(self, phrase: str, words: Mapping[str, str]) -> str:
        if self.labels and (label := self.labels.get(normalise(phrase))):
            return label
        if self.keep:
            return " ".join(phrase.split())
        phrase = self._without_style(phrase)
        if self.capitals:
            return in_capitals(phrase, self.language)

        def spelled(found: re.Match[str]) -> str:
            name = found[1] and words.get(normalise(f"{found[0]} {found[1]}"))
            return name or self._word(found[0], words)

        shown = SPELLED_BEFORE_WORD.sub(spelled, phrase)
        return self._capitalised(shown) if self._labels_open_with_capitals else shown

    def _without_style(self, phrase: str) -> str:
        """In lower case and plain letters. Unlike the form for matching, it keeps the meaning of "10²" and "H₂O"."""
        phrase = plain(TYPOGRAPHY.sub(lambda found: unicodedata.normalize("NFKC", found[0]), phrase))
        phrase = phrase.translate(LETTERS.get(self.language, {})).lower().replace("i\u0307", "i")
        return " ".join(plain(phrase).split())

    def _spellings(self, text: str) -> dict[str, str]:
        """Each word as the text most often writes it. Lower case wins a tie."""
        counts = Counter(SPELLED.findall(text))
        words = [word for _, word in sorted(zip(counts.values(), counts, strict=True))]
        # "BERT-based" shows how BERT is written, unless the text has that word on its own too.
        words = [part for word in words if not word.isalnum() for part in JOINER.split(word) if part] + words
        found = {normalise(word): word for word in words}
        if self.language == TURKISH:  # a text can have both "tıp" and "tip", which are different words
            found |= {self._without_style(word): word for word in words}
        return found

    def _word(self, word: str, words: Mapping[str, str]) -> str:
        key = word if self.language == TURKISH and word in words else normalise(word)
        if self.language == ENGLISH:
            return words.get(key, word)
        return words.get(key) or self._inside_a_sentence(word)

    def _inside_a_sentence(self, word: str) -> str:
        """For a word whose own text does not show whether it is a name. The other texts may."""
        word = self._without_style(word)
        for key in (word, normalise(word)):
            if key in self._neighbours:
                return self._neighbours[key]
        if is_stop_word(word, self.language):
            return word
        if self.language == ENGLISH:
            is_name = is_only_a_name(word.removesuffix("'s"))
        else:
            is_name = self.language in CAPITALISES_NOUNS or stem(word, self.language) in self._stems_of_names
        return self._capitalised(word) if is_name else word

    def _capitalised(self, phrase: str) -> str:
        return in_capitals(phrase[:1], self.language) + phrase[1:]

    @cached_property
    def _stems_of_names(self) -> set[str]:
        """Those that have a capital in all their forms. "Turussa" shows that "Turun" is a name."""
        stems: dict[bool, set[str]] = {True: set(), False: set()}
        for key, word in self._neighbours.items():
            stems[word[0].isupper()].add(stem(key, self.language))
        return stems[True] - stems[False]

    @cached_property
    def _neighbours(self) -> dict[str, str]:
        """How all the documents write each word inside their sentences."""
        beginnings = (plain(text[:NEIGHBOUR_CHARACTERS]) for text in self.texts)
        return self._spellings(" ".join(map(without_opening_capitals, beginnings)))

    @cached_property
    def _labels_open_with_capitals(self) -> bool:
        """Then any other phrase would stand out among them, unless it did so too."""
        return sum(label[0].isupper() for label in self.labels.values()) > MOST * len(self.labels)
