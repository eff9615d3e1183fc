"""Where a page's phrases occur in its text, for studies that let judges see this."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from extraction.text.normal import APOSTROPHES, HYPHENS
from extraction.text.words import HANGUL, WITHOUT_SPACES

# A match may not begin or end inside a word, except in scripts whose words have no space or take endings without one.
LETTER = rf"[^\W{WITHOUT_SPACES}{HANGUL}]"
EDGE = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
GAP = rf"[\s{re.escape(HYPHENS)}]+"


class Stretch(NamedTuple):
    """A piece of the text in which no occurrence begins or ends. Phrases are known by their number."""

    text: str
    inside: list[int]  # the phrases whose occurrences cover it
    begins: list[int]  # those of them that begin here
    first: list[int]  # those of them that occur here for the first time


class Occurrences(NamedTuple):
    phrases: dict[str, tuple[int, int]]  # each one's number, and how often it occurs
    stretches: dict[int, list[Stretch]]  # by the passage's index


def pattern_of(phrase: str) -> str:
    """Case, hyphens, the shape of apostrophes and a plural s make no difference."""
    parts = []
    for word in filter(None, re.split(GAP, unicodedata.normalize("NFC", phrase))):
        if len(word) > 3 and word.isalpha():
            parts.append(f"{word}(?:es)?" if word.endswith(("ss", "x", "ch", "sh")) else f"{word.removesuffix('s')}s?")
        else:
            parts.append(re.sub(f"[{APOSTROPHES}]", f"[{APOSTROPHES}]", re.escape(word)))
    return GAP.join(parts) or re.escape(phrase)


@lru_cache(maxsize=256)
def spans_of(phrase: str, text: str) -> list[tuple[int, int]]:
    return [found.span() for found in re.finditer(f"{EDGE}{pattern_of(phrase)}{EDGE}", text, re.IGNORECASE)]


def find(phrases: set[str], passages: list[str]) -> Occurrences:
    """The phrases are numbered in sorted order, so a number says nothing about a source."""
    passages = [unicodedata.normalize("NFC", passage) for passage in passages]
    text, counted = "\0".join(passages), {}
    opening: dict[int, list[int]] = defaultdict(list)
    closing: dict[int, list[int]] = defaultdict(list)
    for number, phrase in enumerate(sorted(phrases)):
        spans = spans_of(phrase, text)
        counted[phrase] = (number, len(spans))
        for start, end in spans:
            opening[start].append(number)
            closing[end].append(number)

    breaks = {found.end() for found in re.finditer("\0", text)}
    stretches: dict[int, list[Stretch]] = defaultdict(list)
    inside: list[int] = []
    seen: set[int] = set()
    index = 0
    for start, end in pairwise(sorted({0, len(text), *breaks, *opening, *closing})):
        index += start in breaks
        begins = opening.get(start, [])
        inside = [number for number in inside if number not in closing.get(start, ())] + begins
        first = [number for number in begins if number not in seen]
        seen.update(begins)
        stretches[index].append(Stretch(text[start:end].removesuffix("\0"), inside, begins, first))
    return Occurrences(counted, stretches)
