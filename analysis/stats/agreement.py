"""How far judges agree, beyond chance. Each array has an entry for each vote; a unit may have any number of votes."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.stats.votes import Votes

Level = Literal["nominal", "interval"]


class Tally:
    """How often each unit with two votes or more got each value. Agreement is None if those votes are all the same."""

    def __init__(self, unit: np.ndarray, value: np.ndarray) -> None:
        rows, units = pd.factorize(np.asarray(unit))
        columns, self.values = pd.factorize(np.asarray(value))
        counts = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(units), len(self.values)))
        self.counts = counts[counts.sum(axis=1) > 1]
        self.sizes, self.totals = self.counts.sum(axis=1), self.counts.sum(axis=0)
        self.squares = self.counts.power(2).sum(axis=1)
        self.varies = np.count_nonzero(self.totals) > 1

    def krippendorff_alpha(self, level: Level) -> float | None:
        if not self.varies:
            return None
        counts, sizes, totals, n = self.counts, self.sizes, self.totals, self.totals.sum()
        if level == "nominal":
            observed, expected = sizes**2 - self.squares, n**2 - np.square(totals).sum()
        else:
            points = self.values - np.average(self.values, weights=totals)
            observed, expected = sizes * (counts @ points**2) - (counts @ points) ** 2, n * (totals @ points**2)
        return float(1 - (n - 1) * (observed / (sizes - 1)).sum() / expected)

    def fleiss_kappa(self) -> float | None:
        """Each unit counts once, in the agreement observed and in that expected, however many votes it has."""
        if not self.varies:
            return None
        sizes = self.sizes
        observed = np.mean((self.squares - sizes) / (sizes * (sizes - 1)))
        expected = np.square((1 / sizes) @ self.counts / len(sizes)).sum()
        return float((observed - expected) / (1 - expected))


def units_and_values(votes: Votes) -> tuple[np.ndarray, np.ndarray]:
    """For each vote, a code for what was judged, and the answer."""
    if votes.setup.unit == "phrase":
        return votes.ballots["phrase"].to_numpy(), votes.ballots["value"].to_numpy()
    cast = set_votes(votes)
    if votes.setup.pooled:  # as in `ballots`, a judge's first vote stands
        cast = cast.drop_duplicates(["judge", "unit"])
    return cast["unit"].to_numpy(), cast["value"].to_numpy()


def set_votes(votes: Votes) -> pd.DataFrame:
    """A row for each vote on a set or a pair. A choice is 1 for `source`, -1 for `other`, and 0 for neither."""
    scores = votes.scores[votes.scores["shown"] > 0].sort_values(["submission", "source"])
    cast = scores[["judge", "document", "source"]].assign(other=-1, value=scores["total"] / scores["shown"])
    if votes.design.paired:
        at = np.flatnonzero(np.diff(scores["submission"].to_numpy()) == 0)
        first, second = cast.iloc[at], cast.iloc[at + 1]
        cast = first.assign(other=second["source"].to_numpy(), value=first["value"] - second["value"].to_numpy())
    size = len(votes.sources) + 1
    return cast.assign(unit=(cast["document"].astype(np.int64) * size + cast["source"]) * size + cast["other"])
