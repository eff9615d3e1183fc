"""The alternative annotator test (Calderon, Reichart and Dror 2025): could a model stand in for a person?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import stats

from analysis.stats.model_trust.matching import ITEM, Matched

FEWEST_ITEMS = 30  # for a person to be tested
FALSE_DISCOVERY_RATE = 0.05
GROWTH = np.geomspace(1, 100, 95)[1:]  # the multiples of today's votes that are tried, about 5% apart


def item_keys(matched: Matched) -> np.ndarray:
    """An item has the same key in every criterion."""
    return pd.util.hash_pandas_object(matched.items[ITEM], index=False).to_numpy()


def contests(matched: Matched) -> pd.DataFrame:
    """For each vote on an item that two or more people judged: whether the person and the model each win it.

    Each is scored against the remaining people's votes, and wins if it scores at least as well as the other.
    """
    votes = matched.votes[matched.votes.duplicated("item", keep=False)]
    if matched.level == "interval":
        # The root mean square error grows with the distance from the remaining people's mean.
        values = votes.groupby("item")["value"]
        remaining = (values.transform("sum") - votes["value"]) / (values.transform("size") - 1)
        lead = ((votes["model"] - remaining).abs() - (votes["value"] - remaining).abs()).round(9)
    else:
        equal = votes["value"] == votes["model"]
        like_person = votes.groupby(["item", "value"])["value"].transform("size") - 1
        lead = like_person - (equal.groupby(votes["item"]).transform("sum") - equal)
    judge = matched.judges[votes["judge"].to_numpy(int)]
    item = item_keys(matched)[votes["item"].to_numpy(int)]
    return pd.DataFrame({"judge": judge, "item": item, "person": (lead >= 0) * 1.0, "model": (lead <= 0) * 1.0})


@dataclass(frozen=True, eq=False)
class AltTest:
    """Several criteria can be tested together. An item then counts once, with its mean over them."""

    criteria: Sequence[Matched]
    epsilon: float

    @cached_property
    def won(self) -> pd.DataFrame:
        return pd.concat(map(contests, self.criteria)).groupby(["judge", "item"], as_index=False).mean()

    @cached_property
    def people(self) -> pd.DataFrame:
        """For each person with enough items: their number, the model's share of wins, and the person's lead."""
        grouped = self.won.assign(lead=self.won["person"] - self.won["model"]).groupby("judge")
        found = grouped.agg(n=("lead", "size"), advantage=("model", "mean"), lead=("lead", "mean"), sd=("lead", "std"))
        return found[found["n"] >= FEWEST_ITEMS]

    @property
    def items(self) -> int:
        """How many the model voted on."""
        return max(len(each.items) for each in self.criteria)

    @property
    def advantage(self) -> float | None:
        return float(self.people["advantage"].mean()) if len(self.people) else None

    @property
    def winning_rate(self) -> float | None:
        return float(self._share(below=True)[0]) if len(self.people) else None

    @cached_property
    def passes(self) -> bool | None:
        """None while more votes could turn it either way."""
        if not len(self.people):
            return None
        return True if self._share(below=True)[0] >= 0.5 else False if self._share(below=False)[0] > 0.5 else None

    @cached_property
    def more_votes(self) -> int | None:
        """How many more votes by people would settle it, if each person's lead stays as it is.

        While nobody can be tested, it is the least that would let one person be. None if no number would do.
        """
        if self.passes is not None:
            return 0
        if not len(self.people):
            return self._votes_to_start()
        settled = (self._share(True, GROWTH) >= 0.5) | (self._share(False, GROWTH) > 0.5)
        if not settled.any():
            return None
        more = (GROWTH[settled.argmax()] - 1) * sum(len(each.votes) for each in self.criteria)
        return int(np.ceil(float(f"{more:.2g}")))

    def _share(self, below: bool, growth: np.ndarray = np.ones(1)) -> np.ndarray:  # noqa: B008
        """The share of people whose lead is significantly below epsilon, or above it, at each multiple of the votes."""
        n, excess = np.outer(growth, self.people["n"]), (self.people["lead"] - self.epsilon).to_numpy()
        with np.errstate(divide="ignore", invalid="ignore"):  # a lead that never varies
            t = excess * np.sqrt(n) / self.people["sd"].to_numpy()
        p = np.nan_to_num(stats.t.cdf(t if below else -t, n - 1), nan=1)
        return (stats.false_discovery_control(p, axis=1, method="by").reshape(n.shape) <= FALSE_DISCOVERY_RATE).mean(1)

    def _votes_to_start(self) -> int | None:
        """An item that has a vote needs one more to count for some person. Any other item needs two."""
        if self.items < FEWEST_ITEMS:
            return None
        most = int(self.won["judge"].value_counts().to_numpy().max(initial=0))
        begun = max(each.votes["item"].nunique() for each in self.criteria)
        return (FEWEST_ITEMS - most + max(0, FEWEST_ITEMS - begun)) * len(self.criteria)
