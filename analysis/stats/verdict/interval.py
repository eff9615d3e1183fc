"""How far an interval reaches, for a single reading (`final`) or for a reading after every vote."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, special

# One number, or an array with one for each of several simulated studies.
Figure = Any
SMALLEST_P = 1e-100


@dataclass(frozen=True)
class Interval:
    """`low` and `high` are None while there are too few judges or documents. Only a final analysis has a `p`."""

    difference: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None

    def reversed(self) -> "Interval":
        # Subtracting from zero, unlike negating, never gives -0.0.
        difference, low, high = (None if x is None else 0 - x for x in (self.difference, self.high, self.low))
        return Interval(difference, low, high, self.p)

    def widened(self, share: float) -> "Interval":
        if self.difference is None or self.low is None or self.high is None:
            return self
        more = share * max(self.difference - self.low, self.high - self.difference)
        return Interval(self.difference, self.low - more, self.high + more)

    def covering(self, other: "Interval") -> "Interval":
        """The same difference, with an interval that holds both."""
        if self.low is None or self.high is None or other.low is None or other.high is None:
            return Interval(self.difference)
        p = None
        if self.p is not None and other.p is not None:
            p = max(self.p, other.p) if (self.difference or 0) * (other.difference or 0) > 0 else 1.0
        return Interval(self.difference, min(self.low, other.low), max(self.high, other.high), p)

    @property
    def largest(self) -> float:
        """The largest gap, in either direction, that is still plausible."""
        return math.inf if self.low is None or self.high is None else max(-self.low, self.high)

    @property
    def side(self) -> int:
        """1 or -1 if the interval lies wholly above or below zero, and otherwise 0."""
        return 0 if self.low is None or self.high is None else (self.low > 0) - (self.high < 0)


@dataclass(frozen=True)
class Estimate:
    """A mean of `n` pages, at most `span` from zero. `parts` are its variances, with their degrees of freedom."""

    mean: Figure
    n: float
    span: float
    parts: tuple[tuple[Figure, float], ...]
    step: Figure = 0.0  # a correction for continuity

    def reach(self, alpha: float, final: bool) -> Figure:
        """Half the width of the interval; infinite where there is none.

        Each part gets the t of its own degrees of freedom (Banerjee's rule). Satterthwaite's single t names too many
        false winners when a few judges happen to agree.
        """
        if any(df < 1 for _, df in self.parts):
            return math.inf
        tail = alpha / 2 if final else special.ndtr(-mixture_bound(self.n, alpha))
        return self.step + np.sqrt(sum(special.stdtrit(df, tail) ** 2 * variance for variance, df in self.parts))

    def side(self, alpha: float, final: bool) -> Figure:
        """That of the interval."""
        return np.where(np.abs(self.mean) > self.reach(alpha, final), np.sign(self.mean), 0)

    def interval(self, alpha: float, final: bool) -> Interval:
        mean, reach = float(self.mean), float(self.reach(alpha, final))
        if math.isinf(reach):
            return Interval(mean)
        low, high = max(mean - reach, -self.span), min(mean + reach, self.span)
        return Interval(mean, float(low), float(high), self._p() if final else None)

    def _p(self) -> float:
        """The smallest alpha at which the final interval excludes zero."""

        def shortfall(log_alpha: float) -> float:
            return math.log1p(self.reach(math.exp(log_alpha), final=True)) - math.log1p(abs(self.mean))

        if shortfall(0) >= 0:
            return 1.0
        if shortfall(math.log(SMALLEST_P)) <= 0:
            return 0.0
        return math.exp(optimize.brentq(shortfall, math.log(SMALLEST_P), 0))


def mixture_bound(n: float, alpha: float) -> float:
    """The z that a mean of zero ever exceeds, over all n together, with probability at most `alpha`."""
    r = n / 10
    return math.sqrt((1 + 1 / r) * math.log((1 + r) / alpha**2))
