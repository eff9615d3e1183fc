"""Which sources beat which: a pure function of the votes, safe to read after every one of them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from analysis.stats.verdict.claims import Claim, Comparison, Estimates, decided, holm_levels
from analysis.stats.verdict.interval import Interval
from analysis.stats.verdict.pages import Pages, Pairs
from analysis.stats.verdict.rules import ALPHA_LIVE, LEVELS, Rules
from analysis.stats.verdict.variance import Side, Variances
from analysis.stats.votes import Analysis, Votes

Measures = Sequence[Variances | None]
# `decided_at` is searched for among sizes that grow by this factor.
SEARCH_STEP = 1.02


@dataclass(frozen=True, eq=False)
class Verdict:
    """Two claims: `general` treats judges and documents as samples, and `given` takes one `side` as it is.

    Every general winner is a given winner too. A panel is all the judges there are, so its two claims are the same.
    Judges at one address may be one person, which can withhold a general winner and changes nothing else.
    Sources are indexes into `names`.
    """

    names: Sequence[str]
    rules: Rules
    analysis: Analysis
    submitted: Pages  # the submissions that count
    pairs: Pairs  # of those, or for a panel of the documents that all its members judged
    rows: np.ndarray  # for each page of `pairs`, the submission that completed it
    by_address: "Verdict | None" = None  # with the judges at one address as one judge, if there are such

    @property
    def final(self) -> bool:
        return self.analysis == "final"

    @property
    def alpha(self) -> float:
        return LEVELS[self.analysis]

    @property
    def side(self) -> Side:
        return self.pairs.pages.scarcer

    @cached_property
    def general(self) -> Claim:
        return self._by_judge.covering(self.by_address.general) if self.by_address else self._by_judge

    @property
    def withheld(self) -> int:
        """How many more pairs would have a general winner if the judges at one address were different people."""
        return len(self._by_judge.wins) - len(self.general.wins)

    @cached_property
    def given(self) -> Claim:
        if self.rules.panel:
            return self.general
        # A pair that is decided at an earlier step here must not get a wider interval than in general.
        return self._claim(general=False, levels=np.maximum(self._levels(general=False), self._general_levels))

    @property
    def unequal(self) -> bool:
        """Whether any two lists on a page differ in length, so that their pair has two measures."""
        return any(len(measures) > 1 for measures in self._measures.values())

    @cached_property
    def ranking(self) -> list[int]:
        """By the scores that best fit the paired differences, which uneven exposure does not bias as it would means."""
        met, lead = np.zeros((len(self.names),) * 2), np.zeros(len(self.names))
        for (a, b), measures in self._measures.items():
            if found := [measure for measure in measures if measure]:
                signs = np.array([1, -1])
                met[np.ix_([a, b], [a, b])] += found[-1].n * np.outer(signs, signs)
                lead[[a, b]] += found[-1].n * signs * np.mean([measure.mean for measure in found])
        fitted = np.linalg.lstsq(met, lead)[0].round(9)
        return sorted(range(len(self.names)), key=lambda s: (not met[s, s], -fitted[s], self.names[s]))

    def lacking(self, pairs: Sequence[Comparison]) -> Side:
        """The side of which more would narrow most of these pairs' general intervals best."""
        if self.rules.panel:
            return "documents"
        if self.by_address:
            return self.by_address.lacking(pairs)
        alpha = self.alpha / len(self._measures)
        first = [self._measures[min(c.source, c.other), max(c.source, c.other)][0] for c in pairs]
        by_given = sum(measure is None or measure.limited_by_given(alpha, self.final) for measure in first)
        return self.side if 2 * by_given >= len(pairs) else "documents" if self.side == "judges" else "judges"

    def decided_at(self, pair: Comparison) -> int | None:
        """A number of submissions that was enough for the pair's general winner, and 2% fewer were not."""
        if pair.winner is None or pair.loser is None:
            return None
        alpha = (ALPHA_LIVE if self.final else self.alpha) / len(self._measures)
        winner, loser, pages = pair.winner, pair.loser, len(self.rows)

        def won(n: int) -> bool:
            estimates = _estimates(self.pairs.measures(winner, loser, n), general=True)
            return decided(estimates, alpha, final=False) and all(e and e.mean > 0 for e in estimates)

        sizes = np.unique(np.ceil(SEARCH_STEP ** np.arange(np.log(pages) / np.log(SEARCH_STEP)))).astype(int)
        at = bisect_left(sizes, True, key=won)
        enough = int(self.rows[sizes[at] - 1]) + 1 if at < len(sizes) else len(self.submitted)
        return max(enough, self.by_address.decided_at(pair) or 0) if self.by_address else enough

    @cached_property
    def _by_judge(self) -> Claim:
        return self._claim(general=True, levels=self._general_levels)

    @cached_property
    def _measures(self) -> dict[tuple[int, int], Measures]:
        return {(a, b): self.pairs.measures(a, b) for a, b in combinations(range(len(self.names)), 2)}

    @cached_property
    def _general_levels(self) -> list[float]:
        return self._levels(general=True)

    def _levels(self, general: bool) -> list[float]:
        return holm_levels([_estimates(each, general) for each in self._measures.values()], self.alpha, self.final)

    def _claim(self, general: bool, levels: Iterable[float]) -> Claim:
        place, found = self.ranking.index, []
        for ((a, b), measures), level in zip(self._measures.items(), levels, strict=True):
            pair = _estimates(measures, general)
            intervals = tuple(e.interval(level, self.final) if e else Interval() for e in pair)
            comparison = Comparison(a, b, intervals, int(pair[-1].n) if pair[-1] else 0)
            found.append(comparison if place(a) < place(b) else comparison.reversed())
        return Claim(self.ranking, sorted(found, key=lambda c: (place(c.source), place(c.other))))


def _estimates(measures: Measures, general: bool) -> Estimates:
    return [measure.estimate(general) if measure else None for measure in measures]


def verdict_of(votes: Votes) -> Verdict:
    return decide(Pages.of(votes), votes.sources, Rules.of(votes.setup))


def decide(submitted: Pages, names: Sequence[str], rules: Rules) -> Verdict:
    analysis = rules.analysis_of(len(submitted))
    if analysis == "final" and rules.fixed_size:
        submitted = submitted.first(rules.fixed_size)
    pages, rows, by_address = submitted, np.arange(len(submitted)), None
    if rules.panel:
        pages, rows = submitted.of_panel(rules.panel)
    elif (people := submitted.by_address()) is not None:
        by_address = decide(people, names, rules)
    return Verdict(names, rules, analysis, submitted, Pairs(pages, rules.low, rules.high), rows, by_address)
