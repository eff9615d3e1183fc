"""Finding a corpus's subjects by their labels and synonyms, at a cost that does not grow with the vocabulary."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from django.db.models import QuerySet

from extraction.models import KEY_BYTES, SubjectKey, VocabularySubject
from extraction.text.normal import normalise
from extraction.text.words import words

# A key's first byte says what it starts with. A search lists its results in this order.
LABEL, SYNONYM, LATER_WORD = b"1", b"2", b"3"
MOST_KEYS_READ = 2000
ACCENTS = re.compile("[\u0300-\u036f]")


def plain_words(text: str) -> list[str]:
    return words(ACCENTS.sub("", unicodedata.normalize("NFKD", normalise(text).casefold())))


def key_of(kind: bytes, parts: list[str]) -> bytes:
    return (kind + " ".join(parts).encode())[:KEY_BYTES]


def key_rows(corpus: int, subjects: Iterable[tuple[int, str, str, list[str]]]) -> Iterator[tuple[int, int, bytes]]:
    """From each subject's id, URI, label and synonyms. A name has one key for each word, rotated to start with it."""
    for pk, uri, label, synonyms in subjects:
        if label == uri:  # deprecated
            continue
        keys = set()
        for kind, name in [(LABEL, label), *((SYNONYM, synonym) for synonym in synonyms)]:
            parts = plain_words(name)
            keys.add(key_of(kind, parts))
            keys.update(key_of(LATER_WORD, parts[at:] + parts[:at]) for at in range(1, len(parts)))
        yield from ((corpus, pk, key) for key in sorted(keys))


def subjects_labelled(corpus: int, phrases: Collection[str]) -> dict[str, VocabularySubject]:
    """By phrase, for those phrases that are a subject's label."""
    keys = SubjectKey.objects.filter(corpus=corpus, key__in=[key_of(LABEL, plain_words(each)) for each in phrases])
    found = {normalise(each.label): each for each in VocabularySubject.objects.filter(pk__in=keys.values("subject"))}
    return {phrase: found[normalise(phrase)] for phrase in phrases if normalise(phrase) in found}


def search(corpus: int, query: str, most: int) -> list[VocabularySubject]:
    """The subjects with a label or synonym in which each word of the query begins a word. The best come first."""
    wanted = plain_words(query[:KEY_BYTES])
    if not wanted:
        return []

    def ranges(parts: list[str]) -> Iterator[QuerySet[SubjectKey]]:
        for start in (key_of(kind, parts) for kind in (LABEL, SYNONYM, LATER_WORD)):
            yield SubjectKey.objects.filter(corpus=corpus, key__gte=start, key__lt=start + b"\xff").order_by("key")

    def frequency(word: str) -> int:
        return sum(keys.values("key")[:MOST_KEYS_READ].count() for keys in ranges([word]))

    def starting(parts: list[str], limit: int) -> Iterator[tuple[bytes, int]]:
        for keys in ranges(parts):
            yield from ((bytes(key)[1:], pk) for key, pk in keys.values_list("key", "subject")[:limit])

    whole = key_of(b"", wanted)
    hits = [pk for _, pk in sorted(starting(wanted, most), key=lambda hit: hit[0] != whole)]
    if len(wanted) > 1 and len(set(hits)) < most:  # perhaps the words are cut short, or stand apart
        beginnings = [f" {word}".encode() for word in wanted]
        rarest = min(sorted(wanted, key=len, reverse=True)[:3], key=frequency)
        candidates = starting([rarest], MOST_KEYS_READ)
        hits += islice((pk for key, pk in candidates if all(each in b" " + key for each in beginnings)), 2 * most)
    best = list(dict.fromkeys(hits))[:most]
    subjects = VocabularySubject.objects.in_bulk(best)
    return [subjects[pk] for pk in best]
