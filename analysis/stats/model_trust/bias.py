"""Whether a model favours what comes first, or what is long. The intervals come from a bootstrap over documents."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.stats.careless import pearson
from analysis.stats.model_trust.matching import Matched, draws
from analysis.stats.resampling import interval, observed_and_resampled
from analysis.stats.votes import PLACE, Votes


class Position(NamedTuple):
    sets: int = 0  # that stood in two places
    changed: float = np.nan  # the share of them whose vote changed with the place
    bias: float = np.nan  # a set's vote in the earlier place minus its vote in the later one
    low: float = np.nan
    high: float = np.nan


class Length(NamedTuple):
    people_rho: float = np.nan  # Spearman's, between an item's length and its vote
    model_rho: float = np.nan
    bias: float = np.nan  # the model's minus people's
    low: float = np.nan
    high: float = np.nan


def position(model: Votes) -> Position:
    if PLACE not in model.scores:
        return Position()
    scores = model.scores.assign(draw=draws(model)[model.scores["submission"].to_numpy()])
    grouped = scores[scores["shown"] > 0].sort_values(PLACE).groupby(["draw", "source"])
    first, last = grouped.first(), grouped.last()
    moved = first[PLACE] < last[PLACE]
    if not moved.any():
        return Position()
    gain = (first["total"] - last["total"])[moved].to_numpy()
    sets, total = resampled(first["document"][moved].to_numpy(), np.ones(len(gain)), gain)
    return Position(len(gain), float(np.mean(gain != 0)), total[0] / sets[0], *interval(total[1:] / sets[1:]))


def length(matched: Matched, lengths: np.ndarray, paired: bool) -> Length:
    """`lengths` has a figure, or NaN, for each item. For a pair it is the first set's length minus the second's."""
    at = matched.votes["item"].to_numpy(int)
    votes = matched.votes[["value", "model"]].assign(length=lengths[at])
    votes = votes.set_axis(matched.items["document"].to_numpy()[at]).dropna()
    if votes.empty:
        return Length()
    if paired:  # which set is named first must not matter
        votes = pd.concat([votes, -votes])
    ranks, documents = votes.rank(), votes.index.to_numpy()
    x = ranks["length"].to_numpy()
    people, model = (
        pearson(*resampled(documents, np.ones(len(x)), x, y, x * x, y * y, x * y))
        for y in ranks[["value", "model"]].to_numpy().T
    )
    return Length(people[0], model[0], model[0] - people[0], *interval((model - people)[1:]))


def resampled(documents: np.ndarray, *columns: np.ndarray) -> np.ndarray:
    """For each column, its mean sum per document: first as observed, then in each resample."""
    codes = pd.factorize(documents, sort=True)[0]
    return observed_and_resampled(np.stack([np.bincount(codes, column) for column in columns], axis=1)).T
