"""A claim: every pair's intervals, and who beats whom by them. A winner is read from the intervals and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from analysis.stats.verdict.interval import Estimate, Figure, Interval

# Submissions that are under way still arrive after a study closes, and should not undo its verdict. So it closes only
# when intervals that reach this much further would settle it too.
SPARE = 0.1

Estimates = Sequence[Estimate | None]


@dataclass(frozen=True)
class Comparison:
    """`source` minus `other`. The first interval is for the phrases offered; a second, if any, for a full list."""

    source: int
    other: int
    intervals: tuple[Interval, ...]
    pages: int

    def reversed(self) -> "Comparison":
        intervals = tuple(interval.reversed() for interval in self.intervals)
        return replace(self, source=self.other, other=self.source, intervals=intervals)

    @cached_property
    def sides(self) -> set[int]:
        return {interval.side for interval in self.intervals}

    @property
    def winner(self) -> int | None:
        return self.source if self.sides == {1} else self.other if self.sides == {-1} else None

    @property
    def loser(self) -> int | None:
        return None if self.winner is None else self.source + self.other - self.winner

    @property
    def split(self) -> bool:
        """Whether one source has the better phrases and the other the better list."""
        return self.sides == {-1, 1}

    def widened(self, share: float) -> "Comparison":
        return replace(self, intervals=tuple(interval.widened(share) for interval in self.intervals))

    def settled(self, margin: float) -> bool:
        """Whether more votes could only narrow it."""
        return all(interval.side or interval.largest <= margin for interval in self.intervals)


@dataclass(frozen=True)
class Claim:
    """`ranking` has the sources, best first; the comparisons follow its order."""

    ranking: list[int]
    comparisons: list[Comparison]

    @cached_property
    def wins(self) -> list[Comparison]:
        """The decided pairs, each with its winner as `source`."""
        return [c if c.winner == c.source else c.reversed() for c in self.comparisons if c.winner is not None]

    @cached_property
    def beaten(self) -> list[int]:
        """The worst first."""
        losers = {win.other for win in self.wins}
        return [source for source in reversed(self.ranking) if source in losers]

    @property
    def unbeaten(self) -> list[int]:
        return [source for source in self.ranking if source not in self.beaten]

    @property
    def retirable(self) -> list[int]:
        """The beaten sources, except for what a page needs to compare. Wins that form a circle retire none."""
        return sorted(self.beaten[: len(self.ranking) - 2]) if self.unbeaten else []

    def covering(self, other: "Claim") -> "Claim":
        """With intervals that also hold those of the other claim, so a winner must win in both."""
        theirs = {(c.source, c.other): c.intervals for pair in other.comparisons for c in (pair, pair.reversed())}
        comparisons = [
            replace(c, intervals=tuple(map(Interval.covering, c.intervals, theirs[c.source, c.other])))
            for c in self.comparisons
        ]
        return Claim(self.ranking, comparisons)

    def unsettled(self, margin: float, among: Sequence[int] | None = None) -> list[Comparison]:
        among = self.ranking if among is None else among
        return [c for c in self.comparisons if c.source in among and c.other in among and not c.settled(margin)]

    def complete(self, margin: float, best_only: bool) -> bool:
        """Whether a study may close: every pair, or every pair of unbeaten sources, is settled with room to spare."""
        spared = Claim(self.ranking, [pair.widened(SPARE) for pair in self.comparisons])
        # A retired source gets no more votes, so its defeat can gain no room.
        among = [source for source in spared.unbeaten if source not in self.retirable] if best_only else None
        return bool(self.comparisons) and not spared.unsettled(margin, among)

    def ranks(self, source: int) -> tuple[int, int]:
        """The best and the worst rank that its defeats and its wins leave open."""
        defeats, wins = sum(win.other == source for win in self.wins), sum(win.source == source for win in self.wins)
        return 1 + defeats, len(self.ranking) - wins


def decided(estimates: Estimates, alpha: float, final: bool) -> Figure:
    """Whether all of a pair's intervals lie on one side of zero."""
    return abs(sum(e.side(alpha, final) for e in estimates if e)) == len(estimates)


def holm_levels(pairs: Sequence[Estimates], alpha: float, final: bool) -> list[float]:
    """The level of each pair's intervals, by Holm's steps: the pairs that are not yet decided share `alpha`.

    A pair keeps the level at which it was decided. One that has had no page takes no share.
    """
    levels, left = [alpha] * len(pairs), [at for at, estimates in enumerate(pairs) if any(estimates)]
    while left:
        for at in left:
            levels[at] = alpha / len(left)
        undecided = [at for at in left if not decided(pairs[at], levels[at], final)]
        left = undecided if undecided != left else []
    return levels
