"""Where words, sentences and paragraphs end."""

import re
from enum import IntEnum
from typing import NamedTuple

from extraction.text.languages.codes import ELISIONS, ENGLISH
from extraction.text.languages.stopwords import STOP_WORDS, is_stop_word
from extraction.text.words import WITHOUT_SPACES, letters

BREAK = "¶"
LONGEST_WORD = 45


class Text(NamedTuple):
    key: str
    title: str
    text: str


class Kind(IntEnum):
    WORD = 0
    STOP = 1
    NUMBER = 2
    MARK = 3
    END = 4


# A line's end is only wrapping, unless the layout shows a new paragraph or a heading.
_PARAGRAPH = re.compile(
    r"""\n(?:
        [^\S\n]*\n                      # an empty line
      | [ \t]+(?=[^\sa-z])              # an indented sentence
      | (?<![^\n]{36}\n)(?=[A-Z0-9])    # after a line too short to have been wrapped
      | (?<=[^\n]{130}\n)(?=[^a-z])     # after a line too long to have been wrapped
    )\s*""",
    re.VERBOSE,
)
_FIRST_LINE = re.compile(r"\A([^\n]{1,200})\n(?=[A-Z][a-z]* [a-z])")
_DOTTED = re.compile(r"\b(?:[^\W\d_]\.){2,9}+(?!\w)")  # U.S.
_JOIN = r"(?:[-‐‑–'’&/]|\.(?=[a-z\d])|(?<=\d),(?=\d{3}))"  # veg-oil, Node.js, 21,782,929
_TOKEN = re.compile(rf"(?:{_DOTTED.pattern}|{letters()})(?:{_JOIN}{letters()})*+(?:\+\+|#)?|[^\w\s]")
_LETTER = re.compile(r"[^\W\d_]")
# Scripts written without spaces, where a run of letters is a clause and not a word; and addresses.
_NO_WORD = re.compile(rf"[{WITHOUT_SPACES}]|^www\.|\.(?:com|org|edu)/")


def _lower_all_caps(text: str) -> str:
    """Text in capitals would be tagged as a row of names."""
    if not text.isupper():
        return text
    return _DOTTED.sub(lambda dotted: dotted[0].upper(), text.lower()) if "." in text else text.lower()


def _headline(title: str, text: str) -> list[str]:
    """A headline in capitals takes its letter case from the text, so "OPEC" and "Kuwait" keep theirs."""
    if not title.isupper():
        return title.split()
    opening, words = text[:2000], _lower_all_caps(title).split()
    for index, word in enumerate(words[:40]):
        if len(word) <= 2 or word in STOP_WORDS or word in opening:
            continue
        if word.upper() in opening:
            words[index] = word.upper()
        elif word.title() in opening:
            words[index] = word.title()
    return words


def chunks(title: str, text: str) -> tuple[list[str], list[str]]:
    """What stands between the spaces of the title and of the text. Each ends with BREAK, as paragraphs do."""
    text = _lower_all_caps(text).replace("\r\n", "\n").strip()
    if not title:
        text = _FIRST_LINE.sub(rf"\1 {BREAK} ", text)
    return [*_headline(title, text), BREAK], [*_PARAGRAPH.sub(f" {BREAK} ", text).split(), BREAK]


def tokens(chunk: str, language: str = ENGLISH) -> list[str]:
    """The words and punctuation marks of a piece of text."""
    if chunk.isalpha():
        return [chunk]
    if chunk[-1] in ",." and chunk[:-1].isalpha():
        return [chunk[:-1], chunk[-1]]
    if language in ELISIONS and (elided := ELISIONS[language].search(chunk)):
        return [*_TOKEN.findall(chunk[: elided.start()]), elided[0], *_TOKEN.findall(chunk[elided.end() :])]
    return _TOKEN.findall(chunk)


def joined(words: list[str], language: str) -> str:
    """Tokens as a phrase. No space follows an elided word."""
    phrase = " ".join(words)
    return phrase.replace("' ", "'").replace("’ ", "’") if language in ELISIONS else phrase


def kind(token: str, language: str = ENGLISH) -> Kind:
    if token in (BREAK, ".", "!", "?", "。", "؟", "۔", "।"):
        return Kind.END
    if len(token) > LONGEST_WORD or _NO_WORD.search(token):
        return Kind.MARK
    if not _LETTER.search(token):
        return Kind.NUMBER if token[0].isdigit() else Kind.MARK
    return Kind.STOP if is_stop_word(token, language) else Kind.WORD
