"""The text pass that every method shares: some documents as one array of integer tokens.

Python looks at each distinct word once; all the rest is NumPy. Words and stems are known by 64-bit hashes, which are
the same in every batch and process, so nothing depends on how a corpus was divided.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache
from hashlib import blake2b
from itertools import count, pairwise
from typing import Any

import numpy as np

from extraction.text.arrays import ranges
from extraction.text.languages.codes import CAPITALISES_NOUNS, ENGLISH
from extraction.text.languages.stems import nltk_stem, stem
from extraction.text.tags import Tag, coarse_tag
from extraction.text.tokens import Kind, Text, chunks, joined, kind, tokens

BATCH_CHARACTERS = 1_000_000
BATCH_DOCUMENTS = 1500

_DESCRIPTION = np.dtype([("kind", "u1"), ("stem", ">u8")])

Stemmer = Callable[[str, str], str]


def code(text: str) -> int:
    return int.from_bytes(_hash(text))


def _hash(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=8).digest()


@cache
def _describer(language: str, stemmer: Stemmer) -> Callable[[str], bytes]:
    @lru_cache(maxsize=1 << 18)
    def describe(token: str) -> bytes:
        """The token's kind, and the hash of its stem, as a row of `_DESCRIPTION`."""
        found = kind(token, language)
        return found.to_bytes() + _hash(stemmer(token, language) if found <= Kind.STOP else token)

    return describe


class Batch:
    """Arrays have an entry for each token, except `keys`, `starts` and `sizes` (documents) and `words` (types)."""

    def __init__(self, texts: Sequence[Text], language: str = ENGLISH) -> None:
        self.language = language
        self.keys = [text.key for text in texts]
        chunk_ids: dict[str, int] = defaultdict(count().__next__)
        # Flat lists: a list for each document or chunk would keep Python's garbage collector busy.
        numbers: list[int] = []
        part_ends = []
        for text in texts:
            for part in chunks(text.title, text.text):
                numbers += map(chunk_ids.__getitem__, part)
                part_ends.append(len(numbers) - 1)
        chunk = np.fromiter(numbers, np.int32, len(numbers))

        # Splitting at spaces is many times faster than the token pattern, which then sees each chunk only once.
        split: list[str] = []
        bounds = [0]
        for each in chunk_ids:
            split += tokens(each, language)
            bounds.append(len(split))
        word_ids: dict[str, int] = defaultdict(count().__next__)
        word = np.fromiter(map(word_ids.__getitem__, split), np.int32, len(split))
        widths = np.diff(bounds)[chunk]
        self.ids = word[ranges(np.array(bounds)[chunk], widths)]
        self.words = list(word_ids)

        ends = widths.cumsum()[part_ends]
        self.starts = np.concatenate([[0], ends[1::2]])
        self.title_ends = ends[0::2]
        self._describe_words(stem)

    def _describe_words(self, stemmer: Stemmer) -> None:
        rows = np.frombuffer(b"".join(map(_describer(self.language, stemmer), self.words)), _DESCRIPTION)
        self.stemmer, self.word_kinds, self.word_stems = stemmer, rows["kind"].copy(), rows["stem"].astype(np.uint64)

    def for_model(self, state: dict[str, Any] | None) -> "Batch":
        """With the stems that a model was trained on. Only the models of version 0.1 do not name theirs."""
        if state is None or "stems" in state:
            return self
        batch = copy(self)
        batch._describe_words(nltk_stem)
        return batch

    def __len__(self) -> int:
        return len(self.keys)

    def __getstate__(self) -> dict[str, Any]:
        """Cached arrays are quicker to rebuild than to store, but for the tags."""
        return {name: value for name, value in vars(self).items() if name == "tags" or not hasattr(Batch, name)}

    def each(self, describe: Callable[[str], Any], dtype: Any) -> np.ndarray:
        """`describe(token)` for every token, worked out once a word."""
        return np.fromiter(map(describe, self.words), dtype, len(self.words))[self.ids]

    @cached_property
    def kinds(self) -> np.ndarray:
        kinds = self.word_kinds[self.ids]
        if self.language != ENGLISH and self.language not in CAPITALISES_NOUNS:
            # Inside a sentence, a capital shows that a stop word opens a name: "em São Paulo", "à La Rochelle".
            capital = self.each(lambda word: word[0].isupper(), bool)
            after_small_word = np.roll((kinds <= Kind.STOP) & ~capital, 1)
            kinds[(kinds == Kind.STOP) & capital & after_small_word & np.roll(capital, -1)] = Kind.WORD
        return kinds

    @cached_property
    def stems(self) -> np.ndarray:
        return self.word_stems[self.ids]

    @cached_property
    def documents(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @cached_property
    def _words_before(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(self.kinds <= Kind.NUMBER)])

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each document's number of words."""
        return np.diff(self._words_before[self.starts])

    @cached_property
    def positions(self) -> np.ndarray:
        """How many words of its document come before the token."""
        return self._words_before[:-1] - self._words_before[self.starts][self.documents]

    @cached_property
    def opens_sentence(self) -> np.ndarray:
        return np.roll(self.kinds == Kind.END, 1)

    @cached_property
    def in_title(self) -> np.ndarray:
        return np.arange(len(self.ids)) < self.title_ends[self.documents]

    @cached_property
    def tags(self) -> np.ndarray:
        tags = self.each(coarse_tag, np.uint8)
        tags[self.kinds == Kind.NUMBER] = Tag.NUMBER
        tags[self.kinds >= Kind.MARK] = Tag.PUNCTUATION
        tags[(self.kinds == Kind.STOP) & (tags <= Tag.POSSESSIVE)] = Tag.OTHER
        # The lexicon knows one tag a word. Its commonest slip is a verb where only a noun can stand: "the merge".
        noun_must_follow = np.isin(np.roll(tags, 1), (Tag.DETERMINER, Tag.ADJECTIVE, Tag.POSSESSIVE, Tag.PREPOSITION))
        tags[(tags == Tag.VERB) & (self.kinds == Kind.WORD) & noun_must_follow] = Tag.NOUN
        return tags

    def spell(self, start: np.ndarray, length: np.ndarray) -> list[str]:
        """Runs of tokens as the text writes them."""
        words = np.array(self.words, object)[self.ids[ranges(start, length)]].tolist()
        return [joined(words[begin:end], self.language) for begin, end in pairwise([0, *length.cumsum().tolist()])]

    def group_by_document(self, documents: np.ndarray, phrases: list[str]) -> list[list[str]]:
        """Phrases that are sorted by document, as one list a document."""
        bounds = np.searchsorted(documents, np.arange(len(self) + 1)).tolist()
        return [phrases[begin:end] for begin, end in pairwise(bounds)]


def divide(texts: Iterable[Text], most: int | None = None) -> Iterator[list[Text]]:
    """Groups that are large enough for NumPy to pay off, and small enough to bound memory."""
    group: list[Text] = []
    size = 0
    for text in texts:
        group.append(text)
        size += len(text.title) + len(text.text)
        if size >= BATCH_CHARACTERS or len(group) >= (most or BATCH_DOCUMENTS):
            yield group
            group, size = [], 0
    if group:
        yield group
