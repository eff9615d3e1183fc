"""Paired tests of judged precision, which hold whatever the unjudged phrases turn out to be."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.evaluation.leniency import CORRECTED
from analysis.evaluation.means import SIGNIFICANT
from analysis.stats import resampling


@dataclass(frozen=True)
class Pair:
    """The first source has the higher precision. Its leads are arrays of documents by corrections."""

    first: int
    second: int
    difference: float
    worst: np.ndarray  # if the first source's unknown phrases are all wrong, and the second's all right
    best: np.ndarray
    separate: bool  # whether their votes came from different pages in most documents
    barred: bool  # from having a winner, as its votes are from separate passes or from a round that is not complete


class Pages:
    """The rows of `tied_pages`, with two flags for their rounds: waiting, and apart (a separate pass for each source).

    The arrays have an entry for each phrase code. A grade of NaN means unjudged, and a settled one holds on every page.
    """

    def __init__(self, rows: pd.DataFrame, documents: np.ndarray, grades: np.ndarray, settled: np.ndarray) -> None:
        self.documents, self.grades, self.settled = documents, grades, settled
        self.phrase, self.values = rows["phrase"].to_numpy(), rows[CORRECTED].to_numpy(float)
        self.waiting, self.apart = rows["waiting"].to_numpy(), rows["apart"].to_numpy()
        self.page, submissions = pd.factorize(rows["submission"])
        self.home = np.zeros(len(submissions), int)  # each page's document
        self.home[self.page] = documents[self.phrase]
        self.size = documents.max() + 1
        # Each phrase's grade on the scale of the pages that its top-up is tied to, or 0 if it is unjudged.
        means = rows.groupby("phrase")[CORRECTED[0]].mean().reindex(range(len(grades)))
        self.corrected = np.nan_to_num(np.where(settled | means.isna(), grades, means))

    def compare(self, offers: np.ndarray, first: int, second: int, top: int) -> Pair:
        """`offers` is sources by phrases. In each document, the pages that have most of what differs are used."""
        sign = offers[first].astype(int) - offers[second]
        overall, sign = sign * self.corrected, np.where(self.settled, 0, sign)
        rows = np.flatnonzero(sign[self.phrase])
        page, phrase = self.page[rows], self.phrase[rows]
        known, most = np.bincount(page, minlength=len(self.home)), np.zeros(self.size, int)
        np.maximum.at(most, self.home, known)
        chosen = known == most[self.home]
        weights = chosen[page] / np.bincount(self.home, chosen, self.size)[self.home[page]]

        def on_pages(values: np.ndarray) -> np.ndarray:
            return np.bincount(self.home[page], weights * values, self.size) / top

        def in_lists(values: np.ndarray) -> np.ndarray:
            return np.bincount(self.documents, values, self.size) / top

        lead = np.column_stack([on_pages(sign[phrase] * values) for values in self.values[rows].T])
        lead += in_lists(np.where(self.settled, overall, 0))[:, None]
        ours, theirs = ((in_lists(sign == side) - on_pages(sign[phrase] == side))[:, None] for side in (1, -1))
        judged = np.bincount(self.documents, (sign != 0) & ~np.isnan(self.grades), self.size)
        apart = len(rows) > 0 and bool(self.apart[rows].all())
        separate = apart or bool(2 * np.count_nonzero(most < judged) > np.count_nonzero(judged))
        same_pages = 0 if separate else on_pages(sign[phrase] * self.values[rows, 0] - overall[phrase])
        difference = (in_lists(overall) + same_pages).mean()
        barred = apart or bool(self.waiting[rows].any())
        if difference < 0:
            return Pair(second, first, -difference, -lead - ours, theirs - lead, separate, barred)
        return Pair(first, second, difference, lead - theirs, lead + ours, separate, barred)


def intervals(pairs: Sequence[Pair], seed: int) -> np.ndarray:
    """For each pair, the lowest and the highest end of its 95% intervals."""
    values = np.hstack([np.hstack([pair.worst, pair.best]) for pair in pairs])
    ends = np.array([resampling.interval(column) for column in resampling.bootstrap_means(values, seed).T])
    ends = ends.reshape(len(pairs), -1)
    return np.column_stack([ends.min(axis=1), ends.max(axis=1)])


def wins(pairs: Sequence[Pair], seed: int) -> np.ndarray:
    """For each pair, whether its first source wins in the worst case, after Holm's correction for their number."""
    worst = np.hstack([pair.worst for pair in pairs])
    tests = zip(worst.mean(axis=0), resampling.flipped_means(worst, seed).T, strict=True)
    p = np.array([resampling.p_value(lead, by_chance) if lead > 0 else 1 for lead, by_chance in tests])
    p = np.where([pair.barred for pair in pairs], 1, p.reshape(len(pairs), -1).max(axis=1))
    return resampling.holm(p) < SIGNIFICANT
