"""A weighted mean and its variance, when judges and documents both have tastes.

Values have one entry for each page on their last axis. An axis before it holds separate studies with the same pages,
which lets the benchmark simulate many at once.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analysis.stats.verdict.interval import Estimate, Figure

Side = Literal["judges", "documents"]
DIGITS = 9  # beyond these, a difference comes from rounding


class Groups:
    """The pages of a sample, grouped by judge or by document."""

    def __init__(self, codes: np.ndarray, shares: np.ndarray) -> None:
        self.codes, self.page_shares = codes, shares
        every = np.bincount(codes, shares)
        self.present = np.flatnonzero(every)
        self.shares = every[self.present]
        # One less than Kish's effective number of groups.
        self.df = round(1 / float(np.square(self.shares).sum()) - 1, DIGITS)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """What each group adds to the weighted mean."""
        if values.ndim > 1:
            return np.array([self.sums(study) for study in values])
        return np.bincount(self.codes, self.page_shares * values)[self.present]


class Sample:
    """One or more pages. The side that is `given` is the one that the narrower claim takes as it is."""

    def __init__(self, judge: np.ndarray, document: np.ndarray, given: Side, weights: np.ndarray | None = None) -> None:
        if weights is None:
            # A busy judge counts for more than a passer-by, but not in proportion.
            weights = (np.maximum(np.bincount(judge), 1) ** -0.5)[judge]
        self.shares = weights / weights.sum()
        codes = (judge, document) if given == "judges" else (document, judge)
        self.given, self.sampled = (Groups(side, self.shares) for side in codes)


@dataclass(frozen=True)
class Variances:
    """A mean of `n` pages and its variance by page, by the given side and by the other, sampled side.

    Each side's variance includes `by_page`. `hidden` is what a shorter list's run of bad luck hides, and `step` is
    the correction for continuity.
    """

    mean: Figure
    n: float
    span: float
    by_page: Figure
    by_given: Figure
    by_sampled: Figure
    given_df: float
    sampled_df: float
    hidden: Figure = 0.0
    step: Figure = 0.0

    def at_least(self, floor: Figure) -> "Variances":
        """Raises the sampled side's variance to `floor`, as if the pages varied more."""
        more = np.maximum(0.0, floor - self.by_sampled)
        return replace(
            self, by_page=self.by_page + more, by_given=self.by_given + more, by_sampled=self.by_sampled + more
        )

    def estimate(self, general: bool) -> Estimate:
        """The general interval always contains the given one."""
        parts: tuple[tuple[Figure, float], ...] = ((self.by_sampled + self.hidden, self.sampled_df),)
        if general:
            parts = (
                (self.by_given, min(self.given_df, self.sampled_df)),
                (self.by_sampled - self.by_page + self.hidden, self.sampled_df),
            )
        return Estimate(self.mean, self.n, self.span, parts, self.step)

    def limited_by_given(self, alpha: float, final: bool) -> bool:
        """Whether the given side alone would make an interval at least as wide as the sampled side alone."""
        given, sampled = (
            round(Estimate(self.mean, self.n, self.span, (part,)).reach(alpha, final), DIGITS)
            for part in ((self.by_given, self.given_df), (self.by_sampled, self.sampled_df))
        )
        return given >= sampled


def variances(sample: Sample, x: np.ndarray, span: float, coarser: np.ndarray | None = None) -> Variances:
    """`x` is at most `span` from zero.

    `coarser` is how much more one vote moves the first source's score than the second's, as a share of the span.
    """
    given, sampled, n = sample.given, sample.sampled, len(sample.shares)
    sums = sampled.sums(x)
    # Plain sums, as a BLAS dot product rounds differently with the number of threads.
    mean = sums.sum(axis=-1)
    by_page = _jackknife(sample.shares * x, sample.shares, mean)
    by_given = np.maximum(_jackknife(given.sums(x), given.shares, mean), by_page)
    by_sampled = np.maximum(_jackknife(sums, sampled.shares, mean), by_page)
    # A short list that happens to get few ticks also seems to vary little. As in Wilson's interval, add the variance
    # that it would have if it were as good as the longer list that leads it.
    hidden = 0.0 if coarser is None else np.maximum(0.0, -mean * span * (sample.shares**2 * coarser).sum())
    floor, step = _coarseness(sums, span / n)
    return Variances(mean, n, span, by_page, by_given, by_sampled, given.df, sampled.df, hidden, step).at_least(floor)


def _jackknife(sums: np.ndarray, shares: np.ndarray, mean: Figure) -> Figure:
    """Deleting a group moves the mean by the group's residual over the weight that is left."""
    if len(shares) < 2:
        return 0.0
    moves = (sums - np.multiply.outer(mean, shares)) / (1 - shares)
    return (1 - 1 / len(shares)) * _squares(moves)


def _coarseness(sums: np.ndarray, largest: float) -> tuple[Figure, Figure]:
    """Two guards for votes that are too few or too coarse for a t interval: the least variance, and a step.

    A few equal votes have no variance of their own. So the standard error is at least what the mean would lose if one
    typical group had voted the other way. That is the root mean square of the groups that are not tied, and of one
    imagined page with the `largest` possible effect.

    If all that are not tied have the same size, as one judge's choices have, the interval also reaches one such step
    further: the sign test's correction for continuity.
    """
    sizes, squares = np.abs(sums), _squares(sums)
    untied, size = np.count_nonzero(sizes > largest * 10**-DIGITS, axis=-1), sizes.max(axis=-1)
    one_size = squares > untied * size**2 * (1 - 10**-DIGITS)
    return 4 * (squares + largest**2) / (untied + 1), np.where(one_size, size, 0.0)


def _squares(values: np.ndarray) -> Figure:
    return np.einsum("...i,...i", values, values)
