"""How many submissions the verdict needs to find a given difference."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import special

from analysis.stats.verdict.interval import Figure
from analysis.stats.verdict.pages import Pages, Pairs
from analysis.stats.verdict.rules import ALPHA, ALPHA_FINAL, Rules
from analysis.stats.verdict.variance import Variances
from judging.designs.catalogue import Description

MOST_SUBMISSIONS = 1_000_000
# What is within reach is worked out for this many judges, or for more if each document needs them for its submissions.
LARGE_CROWD, SUBMISSIONS_PER_DOCUMENT = 100, 10

# Assumed without a pilot, as shares of the score's range: 30% of phrases are ticked, a rating strays by a quarter of
# the scale, and judges and documents each have tastes of 0.5 on the logit.
TICK_RATE = 0.3
RATING_SD = 0.25
TASTE_SD = 0.5 * TICK_RATE * (1 - TICK_RATE)

# Points that fill a cube evenly. Each gives the quantiles of one spread that a pilot leaves possible.
QUANTILES = (np.c_[[1, 43, 73]] * np.arange(199) % 199 + 0.5) / 199


@dataclass(frozen=True)
class Spread:
    """The variance of the difference between two sources on a page, by where it comes from.

    A pilot measures these only roughly, so it gives arrays of equally likely values.
    """

    judge: Figure
    document: Figure
    rest: Figure

    @classmethod
    def assumed(cls, design: Description, span: float, phrases: int) -> "Spread":
        taste = 2 * (TASTE_SD * span) ** 2
        if design.paired:
            # One set's gain is the other's loss, which doubles the effect of a taste.
            return cls(4 * taste, 4 * taste, 1 - 8 * taste)
        vote = TICK_RATE * (1 - TICK_RATE) if design.ticked else (RATING_SD * span) ** 2
        return cls(taste, taste, 2 * vote / (1 if design.unit == "set" else phrases))

    @classmethod
    def measured(cls, pages: Pages, rules: Rules, fallback: "Spread") -> "Spread | None":
        """Of the pair of sources whose difference varies most; None if no difference varies."""
        pairs, offered = Pairs(pages, rules.low, rules.high), pages.shown > 0
        met = {(a, b): np.flatnonzero(offered[a] & offered[b]) for a, b in combinations(range(len(offered)), 2)}
        # A pair that seldom met can seem to vary much by chance.
        least = max(2, max(map(len, met.values()), default=0) / 2)
        found = [(pairs.differences(a, b, rows), rows) for (a, b), rows in met.items() if len(rows) >= least]
        x, rows = max(found, key=lambda pair: pair[0].var(), default=(np.zeros(1), np.zeros(1, int)))
        return _possible(x, pages.judge[rows], pages.document[rows], fallback) if x.var() > 1e-12 else None


def _possible(x: np.ndarray, judge: np.ndarray, document: np.ndarray, fallback: Spread) -> Spread:
    """A judge's or a document's part is how much less two pages differ if they share one."""
    cell = np.unique(judge * (document.max() + 1) + document, return_inverse=True)[1]
    every, by_judge, by_document, both = (_contrasts(x, g) for g in (np.zeros(len(x), int), judge, document, cell))
    squares, count = every - by_judge - by_document + both
    total = squares / count if count else float(x.var(ddof=1))

    def true(variance: float, df: float, quantiles: np.ndarray) -> np.ndarray:
        """The variances that can have given this measured one, by the chi-square distribution."""
        return variance * df / special.chdtri(df, quantiles)

    def part(shared: np.ndarray, assumed: float, quantiles: np.ndarray) -> tuple[float, np.ndarray]:
        """As measured, and as it may be. What the pilot cannot tell apart gets its assumed share."""
        squares, ordered_pairs = shared
        if not (count and ordered_pairs):
            share = total * assumed / sum(astuple(fallback))
            return share, true(share, len(x) - 1, quantiles)
        within, size = squares / ordered_pairs, 1 + ordered_pairs / len(x)
        # The groups' means vary by the part itself, and by the noise that is left in a mean of this size.
        noise, df = within / size, max(1, min(len(x) / size - 1, ordered_pairs / 2))
        return max(total - within, 0), (true(total - within + noise, df, quantiles) - noise).clip(0)

    judges, possible_judges = part(by_judge - both, fallback.judge, QUANTILES[0])
    documents, possible_documents = part(by_document - both, fallback.document, QUANTILES[1])
    rest = true(max(total - judges - documents, 0), len(x) - 1, QUANTILES[2])
    return Spread(possible_judges, possible_documents, rest)


def _contrasts(x: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Over the ordered pairs of pages within a group: the sum of half their squared differences, and their number."""
    sizes = np.bincount(group).astype(float)
    squares = sizes * np.bincount(group, x**2) - np.bincount(group, x) ** 2
    return np.array([squares.sum(), (sizes * (sizes - 1)).sum()])


@dataclass(frozen=True)
class Size:
    judges: int
    submissions: int
    documents: int


@dataclass(frozen=True)
class Plan:
    """For the general claim, or for a panel's.

    With `documents` at 0 there is a fresh one for every page; with `sources_per_page` at 0 a page has them all.
    """

    difference: float
    spread: Spread
    span: float = 1.0
    sources: int = 3
    sources_per_page: int = 0
    per_judge: int = 20
    documents: int = 0
    panel: int = 0
    power: float = 0.8
    final: bool = False  # whether the study has a fixed size
    per_document: int = 0  # the most judges that a document gets

    @cached_property
    def size(self) -> Size | None:
        """The smallest study that has the power, to within 1%; None if the documents or the limit allow none."""
        return next((size for size in self._sizes() if self.power_at(size) >= self.power), None)

    def within_reach(self) -> float | None:
        """The smallest difference, in thousandths of the range, that a large study with these settings finds."""
        wanted = SUBMISSIONS_PER_DOCUMENT * self.documents or MOST_SUBMISSIONS
        if not (sizes := list(self._sizes())):
            return None
        size = next((size for size in sizes if size.judges >= LARGE_CROWD and size.submissions >= wanted), sizes[-1])
        gaps = [self.span * thousandths / 1000 for thousandths in range(1, 1001)]
        at = bisect_left(gaps, self.power, key=lambda gap: replace(self, difference=gap).power_at(size))
        return gaps[at] if at < len(gaps) else None

    @property
    def share(self) -> int:
        """The documents that each judge of a crowd gets."""
        return min(self.per_judge, self.documents or self.per_judge)

    def _sizes(self) -> Iterator[Size]:
        """A panel grows by documents, a crowd by judges."""
        step, share = 2, self.share
        last = min(self.per_document * self.documents or MOST_SUBMISSIONS, MOST_SUBMISSIONS) // (self.panel or share)
        if self.panel and self.documents:
            last = min(last, self.documents)
        while step <= last:
            if self.panel:
                yield Size(self.panel, self.panel * step, step)
            else:
                yield Size(step, step * share, min(self.documents or step * share, step * share))
            step = max(step + 1, min(step + step // 100, last))

    def power_at(self, size: Size) -> float:
        """The chance that the interval excludes zero at this size. Read live, it may also have done so before.

        It is the mean over the possible spreads. The power at a pilot's best guess would promise too much, since a
        guess that is too low loses more power than one that is too high gains.
        """
        estimate = self._variances(size).estimate(general=not self.panel)
        reach = estimate.reach((ALPHA_FINAL if self.final else ALPHA) / math.comb(self.sources, 2), self.final)
        if np.isinf(reach).any():
            return 0.0
        variance = sum(part for part, _ in estimate.parts)
        df = variance**2 / sum(part**2 / df for part, df in estimate.parts)
        # The normal approximation to the noncentral t.
        spread = np.sqrt(variance + reach**2 / (2 * df))
        return float(np.mean(special.ndtr((self.difference - reach * (1 - 1 / (4 * df))) / spread)))

    def _variances(self, size: Size) -> Variances:
        """What the verdict is expected to measure for one pair."""
        spread = self.spread
        met = math.comb(min(self.sources_per_page or self.sources, self.sources), 2) / math.comb(self.sources, 2)
        if self.panel:
            judges = documents = n = size.documents * met
            spread = Spread(0, 0, spread.document + spread.rest / self.panel)
        else:
            n = size.submissions * met
            # Chance gives some judges and documents more of a pair's pages than others, so they count for fewer.
            judges = 1 / (1 / size.judges + (1 - met) / n)
            documents = 1 / (1 / self.documents + (1 - 1 / self.documents) / n) if self.documents else n
        by_page = (spread.judge + spread.document + spread.rest) / n
        sides = [(spread.judge, judges), (spread.document, documents)]
        (given_part, given), (sampled_part, sampled) = sides if size.judges <= size.documents else sides[::-1]
        by_given, by_sampled = (
            by_page + given_part * (1 / given - 1 / n),
            by_page + sampled_part * (1 / sampled - 1 / n),
        )
        floor = 4 * (self.difference**2 / sampled + by_sampled + (self.span / n) ** 2) / (sampled + 1)
        expected = Variances(self.difference, n, self.span, by_page, by_given, by_sampled, given - 1, sampled - 1)
        return expected.at_least(floor)
