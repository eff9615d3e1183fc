"""Parts of speech from TextBlob's lexicon, which needs no download."""

from enum import IntEnum
from functools import lru_cache


class Tag(IntEnum):
    """The classes that methods tell apart."""

    NOUN = 0
    PLURAL = 1
    PROPER = 2
    ADJECTIVE = 3
    GERUND = 4
    PARTICIPLE = 5
    POSSESSIVE = 6
    VERB = 7
    ADVERB = 8
    NUMBER = 9
    PREPOSITION = 10
    DETERMINER = 11
    BEFORE_VERB = 12
    CONJUNCTION = 13
    OTHER = 14
    PUNCTUATION = 15


_CLASSES = {
    Tag.NOUN: "NN FW SYM",
    Tag.PLURAL: "NNS",
    Tag.PROPER: "NNP NNPS",
    Tag.ADJECTIVE: "JJ JJR JJS",
    Tag.GERUND: "VBG",
    Tag.PARTICIPLE: "VBN VBD",
    Tag.VERB: "VB VBP VBZ",
    Tag.ADVERB: "RB RBR RBS",
    Tag.NUMBER: "CD",
    Tag.PREPOSITION: "IN",
    Tag.DETERMINER: "DT PDT PRP$ WP$",
    Tag.BEFORE_VERB: "TO MD PRP WDT WP",
    Tag.CONJUNCTION: "CC",
}
_COARSE = {penn: coarse for coarse, tags in _CLASSES.items() for penn in tags.split()}


@lru_cache(maxsize=1 << 16)
def penn_tag(word: str) -> str:
    from textblob.en import lexicon, parser

    # The lexicon's guess for an unknown compound is "adjective", but "veg-oil" is a kind of oil.
    last = word.rpartition("-")[2]
    if last != word and word not in lexicon and lexicon.get(last) in ("NN", "NNS"):
        return lexicon[last]
    return parser.find_tags([word])[0][1]


@lru_cache(maxsize=1 << 18)
def coarse_tag(word: str) -> Tag:
    if word.endswith(("'s", "’s")):
        return Tag.POSSESSIVE
    return _COARSE.get(penn_tag(word).partition("|")[0], Tag.OTHER)


def is_known(word: str) -> bool:
    from textblob.en import lexicon

    return word.lower() in lexicon


def is_only_a_name(word: str) -> bool:
    """Whether the lexicon has the word as a name, such as Kuwait, and not in lower case."""
    from textblob.en import lexicon

    return lexicon.get(word.capitalize()) == "NNP" and not is_known(word)


def everyday_count(word: str) -> int:
    """How often the word occurs in the million words of general English behind TextBlob's spelling list."""
    from textblob.en import spelling

    return spelling.get(word.lower(), 0)
