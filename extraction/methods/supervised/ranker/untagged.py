"""The ranker in languages other than English, where there is no tagger: only stop words, capitals and punctuation."""

from math import log1p

import numpy as np

from extraction.methods.supervised.ranker.features import frequency, position
from extraction.methods.supervised.ranker.phrases import Features, Phrases
from extraction.text.arrays import sum_runs
from extraction.text.batch import code
from extraction.text.candidates import Spans, spans
from extraction.text.tokens import Kind

# The words for "of" that stand inside terms, as in "doença de Parkinson". English is here because it trains the model.
_OF = {
    "en": "of",
    "ca": "de del d' d’",
    "es": "de del",
    "fr": "de du des d' d’",
    "gl": "de do da dos das",
    "it": "di del della dei delle degli d' d’ dell' dell’",
    "pt": "de do da dos das",
    "ro": "de",
}


class UntaggedPhrases(Phrases):
    def _tokens(self) -> tuple[np.ndarray, np.ndarray]:
        batch = self.batch
        words = _OF.get(batch.language, "").split()
        of = np.isin(batch.stems, np.array([code(batch.stemmer(word, batch.language)) for word in words], np.uint64))
        return batch.kinds == Kind.WORD, of & (batch.kinds == Kind.STOP)

    def _spans(self, shortest: int, longest: int) -> Spans:
        start, span = spans(self.content, self.content | self.of, self.content, shortest, longest)
        # Without grammar to go by, a long run of words is nearly always a piece of a sentence.
        plausible = (sum_runs(self.of, start, span) <= 1) & (sum_runs(self.content, start, span) <= max(3, shortest))
        return start[plausible], span[plausible]

    def _limits(self, before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        opens = self.batch.opens_sentence[before + 1] | self.batch.in_title[before + 1]
        return ~opens | (after - before > 2), ~self.content[before] & ~self.content[after]


def features(phrases: Phrases) -> Features:
    found, batch = phrases.candidates, phrases.batch
    # The size of a document would tell the training sets apart, and their habits say nothing about other languages.
    yield from (pair for part in (frequency, position) for pair in part(phrases) if pair[0] != "document size")
    for width in (1, 2):
        yield f"{width} words", phrases.width == width
    yield "of inside", phrases.length > phrases.width
    yield "share as a whole phrase", phrases.share(phrases.is_whole)
    for side, neighbour in [("after", found.start - 1), ("before", found.start + found.span)]:
        yield f"{side} a stop word", phrases.share(batch.kinds[neighbour] == Kind.STOP)
        yield f"{side} punctuation", phrases.share(batch.kinds[neighbour] >= Kind.MARK)
    telling = ~batch.opens_sentence[found.start] & ~batch.in_title[found.start]
    yield "capitalised", phrases.share(phrases.is_capitalised & telling)
    yield "count as a name", np.log1p(found.total(phrases.is_name).clip(max=10))
    yield "acronym", phrases.share(batch.each(lambda word: sum(map(str.isupper, word)) > 1, bool)[found.start])
    # Words are longer in some languages than in others, so each is measured against those of its own document.
    letters, words = batch.each(lambda word: log1p(len(word)), float), phrases.words
    total, count = (np.bincount(words.document, values, len(batch)) for values in (letters[words.first], None))
    relative = letters - (total / count.clip(1))[batch.documents]
    yield from phrases.over_words("letters", relative[phrases.members])
