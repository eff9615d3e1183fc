"""Sources' lists against the grades of their phrases."""

from collections.abc import Collection
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.evaluation.judged_pairs import Pages, Pair
from analysis.evaluation.leniency import tied_pages
from analysis.evaluation.measuring import share

PHRASE = ["document", "key"]


class JudgedLists:
    """`lists` has source (from 0), document, key and rank (from 0). `votes` and `graded` are those of `Grades`.

    `top_ups`, `waiting` and `apart` are numbers of rounds.
    """

    def __init__(
        self,
        lists: pd.DataFrame,
        sources: int,
        votes: pd.DataFrame,
        graded: pd.DataFrame,
        top_ups: Collection[int] = (),
        waiting: Collection[int] = (),
        apart: Collection[int] = (),
    ) -> None:
        parts = [graded, votes, lists]
        together = pd.concat([part[PHRASE] for part in parts])
        codes = together.groupby(PHRASE, sort=False).ngroup().to_numpy()  # the graded phrases come first
        _, voted, self.phrase = np.split(codes, np.cumsum([len(graded), len(votes)]))
        self.documents = np.zeros(codes.max() + 1, int)  # each phrase's
        self.documents[codes] = pd.factorize(together["document"])[0]
        self.size, self.sources = self.documents.max() + 1, sources
        self.source, self.rank = lists["source"].to_numpy(int), lists["rank"].to_numpy(int)
        self.grades = np.full(len(self.documents), np.nan)
        self.grades[: len(graded)] = graded["grade"]
        # Final grades and added phrases are no judge's vote on a page, so leniency plays no part in them.
        self.settled = np.zeros(len(self.grades), bool)
        self.settled[: len(graded)] = graded.get("final", False)
        self.settled[: len(graded)] |= np.bincount(voted, votes["cast"], len(graded)) == 0

        # A page may have shown two forms of a phrase that another round merges. They make one vote.
        on_pages = votes.assign(phrase=voted).groupby(["round", "submission", "document", "phrase"], sort=False)
        rows = tied_pages(on_pages.agg({"gain": "mean", "cast": "all"}).reset_index(), top_ups)
        rows = rows.assign(waiting=rows["round"].isin(waiting), apart=rows["round"].isin(apart))
        self.pages = Pages(rows, self.documents, self.grades, self.settled)

    def scores(self, top: int) -> pd.DataFrame:
        """A row for each source."""
        kept = self.rank < top
        source, phrase, rank = self.source[kept], self.phrase[kept], self.rank[kept]
        known = np.nan_to_num(self.grades)

        def summed(values: np.ndarray) -> np.ndarray:
            """As sources by documents."""
            cells = source * self.size + self.documents[phrase]
            return np.bincount(cells, values, self.sources * self.size).reshape(self.sources, -1)

        place = pd.Series(known).groupby(self.documents).rank(method="first", ascending=False).to_numpy()
        ideal = np.bincount(self.documents, np.where(place <= top, known / np.log2(place + 1), 0))
        gained, unjudged = summed(known[phrase]), summed(np.isnan(self.grades[phrase]))
        offered = np.bincount(source, minlength=self.sources)
        judged = offered - unjudged.sum(axis=1)
        corrected = summed(self.pages.corrected[phrase]).sum(axis=1).clip(0, judged)  # a correction can overshoot
        return pd.DataFrame(
            {
                "judged": share(judged, offered),
                "precision": gained.mean(axis=1) / top,
                "precision_max": (gained + unjudged).mean(axis=1) / top,
                "recall": share(gained, np.bincount(self.documents, known)).mean(axis=1),
                "ndcg": share(summed(known[phrase] / np.log2(rank + 2)), ideal).mean(axis=1),
                "corrected": corrected / self.size / top,
            }
        )

    def offers(self, top: int) -> np.ndarray:
        """As sources by phrases."""
        offers = np.zeros((self.sources, len(self.grades)), bool)
        offers[self.source[self.rank < top], self.phrase[self.rank < top]] = True
        return offers

    def pairs(self, top: int) -> list[Pair]:
        offers = self.offers(top)
        return [self.pages.compare(offers, one, other, top) for one, other in combinations(range(self.sources), 2)]
