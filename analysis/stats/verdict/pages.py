"""The votes as the verdict reads them: what each source scored on each submitted page."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.stats.verdict.variance import Sample, Side, Variances, variances
from analysis.stats.votes import Votes


@dataclass(frozen=True)
class Pages:
    """`shown` and `total` have a row for each source and a column for each page; NaN where it was not drawn."""

    judge: np.ndarray
    document: np.ndarray
    shown: np.ndarray
    total: np.ndarray
    person: np.ndarray | None = None  # like `judge`, but the judges at one address have one code

    @classmethod
    def of(cls, votes: Votes) -> "Pages":
        judge, document = (votes.submissions[name].to_numpy(np.intp) for name in ("judge", "document"))
        shown, total = (np.ascontiguousarray(votes.matrix(votes.scores[name]).T) for name in ("shown", "total"))
        if votes.setup.unit == "set":
            # A set without a vote was not asked about; it is no shorter list.
            shown[shown == 0] = np.nan
        return cls(judge, document, shown, total, votes.people)

    def __len__(self) -> int:
        return len(self.judge)

    @cached_property
    def judges(self) -> int:
        return int(np.count_nonzero(np.bincount(self.judge)))

    @cached_property
    def documents(self) -> int:
        return int(np.count_nonzero(np.bincount(self.document)))

    @property
    def scarcer(self) -> Side:
        """The side that the narrower claim takes as given. It depends on counts alone, never on the votes."""
        return "judges" if self.judges <= self.documents else "documents"

    def first(self, n: int) -> "Pages":
        person = None if self.person is None else self.person[:n]
        return Pages(self.judge[:n], self.document[:n], self.shown[..., :n], self.total[..., :n], person)

    def by_address(self) -> "Pages | None":
        """With the judges at one address as one judge. None if no two judges share an address."""
        if self.person is None or len(np.unique(self.person)) == self.judges:
            return None
        return Pages(self.person, self.document, self.shown, self.total)

    def of_panel(self, size: int) -> tuple["Pages", np.ndarray]:
        """The mean page, by a judge of its own, of each document with at least `size` judges; and its last row."""
        cells = self.document.astype(np.int64) * (self.judge.max(initial=0) + 1) + self.judge
        rows = np.unique(cells, return_index=True)[1]  # a member who judged a document twice counts once
        rows = rows[np.lexsort((rows, self.document[rows]))]
        _, starts, counts = np.unique(self.document[rows], return_index=True, return_counts=True)
        last, whole = rows[starts + counts - 1], np.flatnonzero(counts >= size)
        whole = whole[np.argsort(last[whole])]
        own = np.arange(len(whole))
        shown, total = (np.add.reduceat(values[..., rows], starts, -1) / counts for values in (self.shown, self.total))
        return Pages(own, own, shown[..., whole], total[..., whole]), last[whole]


class Pairs:
    """Compares two sources on the pages that drew both."""

    def __init__(self, pages: Pages, low: float, high: float) -> None:
        self.pages, self.low, self.span = pages, low, high - low

    @cached_property
    def longest(self) -> float:
        return np.fmax.reduce(self.pages.shown, axis=None, initial=1)

    def differences(self, a: int, b: int, rows: np.ndarray) -> np.ndarray:
        """The first source's score minus the second's, on pages where both offered something."""
        shown, total = self.pages.shown, self.pages.total
        return total[a].take(rows, -1) / shown[a][rows] - total[b].take(rows, -1) / shown[b][rows]

    def measures(self, a: int, b: int, n: int | None = None) -> list[Variances | None]:
        """On the first `n` pages: the score of what was offered, and where lists differ in length, of a full list too.

        A measure that no page gives is None.
        """
        first, second = self.pages.shown[a, :n], self.pages.shown[b, :n]
        offered, longer = (first > 0) & (second > 0), first - second
        unequal = bool((np.abs(longer) > 0).any())
        found: list[Variances | None] = [None]
        if offered.any():
            rows, sample = self._sample(offered)
            coarser = 1 / first[rows] - 1 / second[rows] if unequal else None
            found = [variances(sample, self.differences(a, b, rows), self.span, coarser)]
        if unequal:
            rows, sample = self._sample(~np.isnan(longer))
            # A phrase that was not offered gets the lowest score.
            lead = self.pages.total[a].take(rows, -1) - self.pages.total[b].take(rows, -1) - self.low * longer[rows]
            found.append(variances(sample, lead / self.longest, self.span))
        return found

    def _sample(self, mask: np.ndarray) -> tuple[np.ndarray, Sample]:
        rows, pages = np.flatnonzero(mask), self.pages
        return rows, Sample(pages.judge[rows], pages.document[rows], pages.scarcer)
