"""Every document's scores, from the stored lists."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from analysis.evaluation.conventions import Convention
from analysis.evaluation.lists import Lists, batches
from analysis.evaluation.selection import Selection
from analysis.evaluation.settings import Settings, Top
from extraction.common.progress import Progress, silent
from extraction.text.match import Rule, rule_named
from extraction.text.scores import best_pairing, first_matches

PARTS = ["all", "present", "absent"]
# The last three are what micro-averages add up: the matches, and what precision and recall divide them by.
VALUES = ["precision", "recall", "f1", "accuracy", "map", "ndcg", "credit", "given", "wanted"]


class Case(NamedTuple):
    phrases: str  # one of PARTS
    match: str
    top: Top


Measured = dict[Case, np.ndarray]  # the documents that count, by selection.runs, by VALUES


def measure(
    selection: Selection, settings: Settings, conventions: Sequence[Convention], progress: Progress = silent
) -> list[Measured]:
    """One result for each of the conventions, which share the work of reading and stemming."""
    corpus, done = selection.corpus, 0
    found: list[dict[Case, list[np.ndarray]]] = [defaultdict(list) for _ in conventions]
    for lists in batches(selection):
        rules = {match: rule_named(match, corpus.language, corpus.subjects_by_label) for match in settings.match}
        keyed = {match: lists.keyed(rule) for match, rule in rules.items()}
        for convention, cases in zip(conventions, found, strict=True):
            for part, kept in zip(PARTS if settings.presence else PARTS[:1], parts(lists, convention), strict=False):
                for match, rule in rules.items():
                    matches = Matches(lists, kept, *keyed[match], rule, settings.tops)
                    for top in settings.tops:
                        cases[Case(part, match, top)].append(matches.values(top, convention))
        progress(done := done + len(lists.documents), len(selection.documents))
    return [{case: np.concatenate(cases.pop(case)) for case in list(cases)} for cases in found]


def parts(lists: Lists, convention: Convention) -> Iterator[np.ndarray]:
    """Which phrases belong to each of PARTS. The texts are read only if the second part is asked for."""
    yield (allowed := lists.allowed(convention))
    present = lists.present(convention)
    yield allowed & present
    yield allowed & ~present


class Matches:
    """Which of the kept phrases match a gold phrase, in lists without repeats."""

    def __init__(
        self, lists: Lists, kept: np.ndarray, codes: np.ndarray, keys: np.ndarray, rule: Rule, tops: Sequence[Top]
    ) -> None:
        self.lists = lists
        places = lists.first_of_each(codes, kept & (keys != "")[codes])
        self.owner = lists.owner[places]
        self.sizes = lists.total(self.owner)
        starts = (self.sizes.cumsum() - self.sizes.ravel())[self.owner]
        self.rank = np.arange(len(places)) - starts + 1
        self.credits: dict[Top, np.ndarray] = {}  # only where a phrase can match in part
        if rule.by_equality:
            in_document = self.owner // lists.shape[1] * len(keys) + codes[places]
            self.hits = np.isin(in_document, in_document[lists.is_gold[places]], kind="sort")
        else:
            self.hits = self.compare(list(lists.regrouped(places, keys[codes])), rule, tops)

    def compare(self, rows: list[list[list[str]]], rule: Rule, tops: Sequence[Top]) -> np.ndarray:
        cuts = [self.cut(top).ravel().tolist() for top in tops]
        longest = max(map(max, cuts))
        rule.prepare(
            key for gold, *others in rows for keys in (gold, *(one[:longest] for one in others)) for key in keys
        )
        hits: list[bool] = []
        credits = np.zeros((len(tops), self.sizes.size))
        for at, (gold, keys) in enumerate((row[0], keys) for row in rows for keys in row):
            table = [] if keys is gold else rule.table(keys[:longest], gold)
            if any(map(any, table)):
                credits[:, at] = [best_pairing([row for row in table[: cut[at]] if any(row)]) for cut in cuts]
                hits += first_matches(table, rule) + [False] * (len(keys) - len(table))
            else:
                hits += [False] * len(keys)
        self.credits = {top: credit.reshape(self.sizes.shape) for top, credit in zip(tops, credits, strict=True)}
        return np.array(hits, bool)

    def cut(self, top: Top) -> np.ndarray:
        """The cut-off of each list."""
        return np.broadcast_to(
            self.sizes[:, :1] if top == "O" else top if isinstance(top, int) else self.sizes, self.sizes.shape
        )

    def values(self, top: Top, convention: Convention) -> np.ndarray:
        total, cut = self.lists.total, self.cut(top)
        wanted = np.broadcast_to(self.sizes[:, :1], cut.shape)
        counted = self.hits & (self.rank <= cut.ravel()[self.owner])
        owner, rank = self.owner[counted], self.rank[counted]
        hits = total(owner)
        credit = self.credits.get(top, hits)
        given = np.where(self.sizes > 0, cut, 0) if convention.pads else np.minimum(cut, self.sizes)

        hits_so_far = np.arange(len(owner)) - (hits.cumsum() - hits.ravel())[owner] + 1
        ideal = total(self.owner[self.hits]) if convention.own_ideal else wanted
        if top not in ("all", "M"):
            ideal = np.minimum(ideal, cut)
        best_gain = np.append(0, np.cumsum(1 / np.log2(np.arange(ideal.max()) + 2)))[ideal]
        columns = [share(credit, given), share(credit, wanted), share(2 * credit, given + wanted), hits > 0]
        columns += [
            share(total(owner, hits_so_far / rank), wanted),
            share(total(owner, 1 / np.log2(rank + 1)), best_gain),
        ]
        values = np.stack([*columns, credit, given, wanted], axis=-1)[:, 1:]
        return values if convention.all_documents else values[wanted[:, 0] > 0]


def share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Zero where there is nothing to divide by."""
    return part / np.where(whole == 0, 1, whole)
