"""Each source's own score, with its interval and its range of ranks."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.stats.verdict import Verdict
from analysis.stats.verdict.rules import ALPHA
from analysis.stats.verdict.variance import Sample, variances


@dataclass(frozen=True)
class Score:
    """`mean` is the plain mean of the source's votes. Its 95% interval and its ranks are those of the given claim."""

    source: int
    mean: float | None
    low: float | None
    high: float | None
    rank_low: int
    rank_high: int


def scores(verdict: Verdict) -> list[Score]:
    """In the order of the verdict's ranking."""
    return [Score(source, *_mean(verdict, source), *verdict.given.ranks(source)) for source in verdict.ranking]


def average_lists(verdict: Verdict) -> pd.DataFrame:
    """By source, the phrases offered and the good ones in an average list. They count as in the test of full lists."""
    pages, rules = verdict.submitted, verdict.rules
    good = (pages.total - rules.low * pages.shown) / (rules.high - rules.low)
    return pd.DataFrame({"offered": pd.DataFrame(pages.shown.T).mean(), "good": pd.DataFrame(good.T).mean()})


def _mean(verdict: Verdict, source: int) -> tuple[float | None, float | None, float | None]:
    pages, low, high = verdict.submitted, float(verdict.rules.low), float(verdict.rules.high)
    rows = np.flatnonzero(pages.shown[source] > 0)
    if not len(rows):
        return None, None, None
    shown, total = pages.shown[source, rows], pages.total[source, rows]
    mean = float(total.sum() / shown.sum())
    sample = Sample(pages.judge[rows], pages.document[rows], verdict.side, shown)
    estimate = variances(sample, total / shown - mean, high - low).estimate(general=False)
    reach = float(estimate.reach(ALPHA, verdict.final))
    return (mean, None, None) if math.isinf(reach) else (mean, max(mean - reach, low), min(mean + reach, high))
