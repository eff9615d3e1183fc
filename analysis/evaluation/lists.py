"""The stored lists of some documents, as flat arrays with one entry for each phrase."""

import json
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise
from operator import contains

import numpy as np
import pandas as pd
from django.db.models import Avg, TextField
from django.db.models.functions import Cast, Length

from analysis.evaluation.conventions import Convention
from analysis.evaluation.selection import Selection
from analysis.evaluation.tokens import Split, Tokens
from extraction.models import Document, PhraseList
from extraction.text.match import Rule, Stem

# These bound the memory: the most documents in a batch, and about how long their texts may be together.
BATCH, CHARACTERS = 500, 5_000_000


class Lists:
    def __init__(self, selection: Selection, documents: list[int], tokens: Tokens) -> None:
        self.documents, self.tokens = documents, tokens
        runs = [selection.gold, *selection.runs]
        stored = PhraseList.objects.filter(run__in=runs, document__in=documents)
        # Decoding the batch's JSON in one call takes a fraction of the time that the model's field takes for each list.
        rows = stored.values_list("run", "document", Cast("phrases", TextField()))
        found, keys = {(run, document): text for run, document, text in rows}, [run.pk for run in runs]
        # For each document: the gold list, then those of the runs.
        lists = json.loads(
            f"[{','.join([found.get((key, document), '[]') for document in documents for key in keys])}]"
        )
        if selection.depths:
            ends = [end for each in documents for end in [None, *[selection.depths.get(each)] * (len(runs) - 1)]]
            lists = [phrases[:end] for phrases, end in zip(lists, ends, strict=True)]
        self.shape = (len(documents), len(runs))
        self.owner = np.repeat(np.arange(len(lists)), list(map(len, lists)))  # the list that each phrase is in
        self.is_gold = self.owner % len(runs) == 0
        self.codes, self.distinct = numbered(list(chain.from_iterable(lists)))

    def keyed(self, rule: Rule) -> tuple[np.ndarray, np.ndarray]:
        """Each phrase's key as a number, and the keys that the numbers stand for."""
        # Keys by stems are only tested for equality, so the phrases' rows can stand in for them, and these are quicker.
        found = self.tokens.rows(self.phrases, True) if isinstance(rule, Stem) else list(map(rule.key, self.distinct))
        codes, keys = numbered(found)
        return codes[self.codes], keys

    def allowed(self, convention: Convention) -> np.ndarray:
        """Which phrases the convention keeps. It keeps every gold phrase."""
        if not convention.not_in_phrases:
            return np.ones(len(self.codes), bool)
        clean = map(convention.not_in_phrases.isdisjoint, map(str.split, self.distinct))
        return np.fromiter(clean, bool)[self.codes] | self.is_gold

    def present(self, convention: Convention) -> np.ndarray:
        """Which phrases occur in their document."""
        phrases, texts = (self.tokens.rows(split, convention.tokenised) for split in (self.phrases, self.texts))
        # In a tokenised document, the title runs on into the text. Otherwise a character that is no stem divides them.
        between = "" if convention.tokenised else "\uffff"
        wholes = list(map(between.join, zip(texts[::2], texts[1::2], strict=True)))
        # Sources share many phrases, and each is looked for only once in a document.
        asked, pairs = pd.factorize(self.owner // self.shape[1] * len(phrases) + self.codes)
        document, phrase = np.divmod(pairs, len(phrases))
        sought = np.array(phrases, object)[phrase]
        found = np.fromiter(map(contains, np.array(wholes, object)[document], sought), bool)
        return (found & sought.astype(bool))[asked]

    @cached_property
    def phrases(self) -> Split:
        return self.tokens.split(self.distinct)

    @cached_property
    def texts(self) -> Split:
        """Each document's title, and then its text."""
        texts = Document.objects.filter(pk__in=self.documents).order_by("id").values_list("title", "text")
        return self.tokens.split(chain.from_iterable(texts.iterator(50)))

    def first_of_each(self, codes: np.ndarray, kept: np.ndarray) -> np.ndarray:
        """The places of the kept phrases, without those that repeat an earlier one of their list."""
        places = np.flatnonzero(kept)
        return places[~pd.Index(self.owner[places] * len(codes) + codes[places]).duplicated()]

    def total(self, owner: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """The sum for each list, as documents by lists."""
        return np.bincount(owner, weights, self.shape[0] * self.shape[1]).reshape(self.shape)

    def regrouped(self, places: np.ndarray, values: np.ndarray) -> Iterator[list[list]]:
        """For each document, its lists again, with these values in place of the phrases at these places."""
        ends, flat = self.total(self.owner[places]).cumsum().tolist(), values[places].tolist()
        lists = [flat[start:end] for start, end in pairwise([0, *ends])]
        return (lists[start : start + self.shape[1]] for start in range(0, len(lists), self.shape[1]))


def numbered(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    return pd.factorize(np.array(texts, object))


def batches(selection: Selection) -> Iterator[Lists]:
    tokens = Tokens(selection.corpus.language)
    first = Document.objects.filter(pk__in=selection.documents[:BATCH]).aggregate(mean=Avg(Length("text")))
    size = max(1, min(BATCH, int(CHARACTERS / (1 + first["mean"]))))
    for start in range(0, len(selection.documents), size):
        yield Lists(selection, selection.documents[start : start + size], tokens)
