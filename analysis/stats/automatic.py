"""Does automatic scoring rank sources as people do? Rank correlations, with a bootstrap over documents."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.stats.careless import pearson
from analysis.stats.resampling import interval, observed_and_resampled


class Correlations(NamedTuple):
    tau: float  # Kendall's tau-b between the sources' means
    tau_low: float
    tau_high: float
    rho: float  # Spearman's, between the single lists
    rho_low: float
    rho_high: float


def correlations(automatic: np.ndarray, judged: np.ndarray) -> Correlations:
    """Both are documents by sources; `judged` is NaN where no judge saw the list."""
    seen = ~np.isnan(judged)
    # The lists are ranked once, so that each resample is a sum over documents.
    x, y = np.zeros((2, *seen.shape))
    x[seen], y[seen] = (pd.Series(scores[seen].round(12)).rank() for scores in (automatic, judged))
    sums = np.stack([seen, x, y, x * x, y * y, x * y]).sum(axis=2).T
    means = observed_and_resampled(np.hstack([seen, np.where(seen, automatic, 0), np.where(seen, judged, 0), sums]))
    lists, first, second = np.split(means[:, :-6], 3, axis=1)
    lists = np.where(lists > 0, lists, np.nan)
    tau, rho = kendall(first / lists, second / lists), pearson(*means[:, -6:].T)
    return Correlations(tau[0], *interval(tau[1:]), rho[0], *interval(rho[1:]))


def kendall(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Tau-b for each row, over the columns that are not NaN."""
    one, other = np.triu_indices(first.shape[1], 1)
    x, y = (np.nan_to_num(np.sign((rows[:, one] - rows[:, other]).round(12))) for rows in (first, second))
    untied = np.abs(x).sum(axis=1) * np.abs(y).sum(axis=1)
    return (x * y).sum(axis=1) / np.sqrt(np.where(untied > 0, untied, np.nan))
