"""The verdict in words: who leads, for whom that holds, and the result of each pair."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from analysis.stats.verdict import Verdict
from analysis.stats.verdict.claims import Claim, Comparison
from analysis.stats.verdict.rules import ALPHA, ALPHA_FINAL, ALPHA_LIVE
from analysis.stats.verdict.scores import average_lists
from analysis.stats.votes import Setup
from extraction.common.wording import count, listing
from judging.designs.catalogue import DESIGNS

MOST_NAMED = 5


def these(number: int, noun: str) -> str:
    return f"this {noun}" if number == 1 else f"these {count(number, noun)}"


@dataclass(frozen=True)
class Wording:
    verdict: Verdict
    setup: Setup

    @cached_property
    def scope(self) -> str:
        """Whom the given claim speaks for, such as `for these 3 judges` or `on these 6 documents`."""
        if self.verdict.side == "judges":
            return f"for {these(self.verdict.submitted.judges, 'judge')}"
        return f"on {these(self.verdict.submitted.documents, 'document')}"

    def sentence(self) -> str:
        """The headline and what must always go with it."""
        return f"{self.headline()} {self.certainty()}".strip()

    def headline(self) -> str:
        """Who leads, by the given claim. It has every winner of the general one."""
        verdict = self.verdict
        if len(verdict.names) < 2:
            return "There is nothing to compare: a verdict needs two sources."
        if not len(verdict.submitted):
            reason = "no vote counts" if self.setup.excluded else "there are no votes" + ("" if self._ended else " yet")
            return f"There is no verdict: {reason}."
        opening = "The votes cannot tell" if self._ended else "It is too early to tell"
        if not len(verdict.rows):
            return f"{opening}: no document has been judged by the whole panel of {verdict.rules.panel}."
        if not any(pair.pages for pair in verdict.given.comparisons):
            return "No winner can be named: no page has shown two sources together."
        return self._lead(verdict.given) or f"{opening} which source is best."

    def certainty(self) -> str:
        """For whom the headline holds, and what would settle the rest."""
        verdict, lead = self.verdict, self._lead(self.verdict.given)
        said: list[str] = []
        # The confidence is in the wins. That the leaders are alike is not a finding.
        tied = self._inseparable in lead
        sure = f"With {1 - ALPHA:.0%} confidence, {'the best is one of them. This' if tied else 'this'} holds"
        aim = " to separate them" if tied else " to rank the others" if lead else ""
        if not lead:
            said += self._trade_off()
            gap = max((each.largest for pair in self._open(verdict.given) for each in pair.intervals), default=0)
            if 0 < gap < verdict.rules.high - verdict.rules.low:
                said.append(f"A difference of up to {self._difference(gap)} is still plausible {self.scope}.")
        elif verdict.rules.panel:
            said.append(f"{sure} {self.scope}, on other documents too.")
        elif lead == self._lead(verdict.general):
            said.append(f"{sure} in general: for other judges and other documents too.")
        else:
            others = "other judges would agree" if verdict.side == "judges" else "it holds on other documents"
            said.append(f"{sure} {self.scope}, but the votes do not show whether {others}.")
            aim = ""
        if not self._ended and (pairs := self._open(verdict.general)):
            said.append(f"More {verdict.lacking(pairs)} would help most{aim}.")
        return " ".join(said)

    def result(self, pair: Comparison) -> str:
        """What one pair's intervals show. Empty if they show nothing."""
        if pair.winner is not None:
            return f"{self.setup.labels[pair.winner]} is better"
        names = {1: self.setup.labels[pair.source], -1: self.setup.labels[pair.other]}
        measures = zip(pair.intervals, ("is more precise", "finds more"), strict=False)
        said = [f"{names[interval.side]} {words}" for interval, words in measures if interval.side]
        return ", ".join(said) or ("within the margin" if pair.settled(self.verdict.rules.margin) else "")

    def _lead(self, claim: Claim) -> str:
        """The leaders are the sources that were compared and that no other beats. Empty if that says nothing."""
        compared = {source for pair in claim.comparisons if pair.pages for source in (pair.source, pair.other)}
        leaders = [source for source in claim.unbeaten if source in compared]
        among = [pair for pair in claim.comparisons if pair.source in leaders and pair.other in leaders]
        if compared - _behind(claim, leaders):
            return "No source can be called best: some wins form a circle."
        if len(leaders) == 1:
            rest = "" if len(compared) == len(claim.ranking) else " of the sources that were compared"
            return f"{self._names(leaders)} is best{rest}."
        splits = [pair if pair.intervals[0].side > 0 else pair.reversed() for pair in among if pair.split]
        for precise in leaders:
            fuller = [pair.other for pair in splits if pair.source == precise]
            if len(fuller) == len(leaders) - 1:
                find = "finds" if len(fuller) == 1 else "find"
                return f"{self._names([precise])} is more precise, and {self._names(fuller)} {find} more good phrases."
        margin = self.verdict.rules.margin
        if among and all(each.largest <= margin for pair in among for each in pair.intervals):
            return f"{self._names(leaders)} share the lead, within the margin of {self._difference(margin)}."
        if among and all(pair.settled(margin) for pair in among):
            return f"{self._names(leaders)} share the lead: none is better in both precision and good phrases found."
        if not claim.wins:
            return ""
        if leaders == claim.ranking[: len(leaders)]:
            return f"{self._names(leaders)} lead, and {self._inseparable}."
        # One of them ranks below a beaten source, so it does not lead. The votes only fail to rule it out.
        return f"The best source is {self._names(leaders, 'or')}, but {self._inseparable}."

    def _trade_off(self) -> Iterator[str]:
        """Where no test decides, a short list's high score must still not pass for a win."""
        lists = average_lists(self.verdict).query("offered > 0")
        shares, good = lists["good"] / lists["offered"], lists["good"]
        if len(lists) and good[shares.idxmax()] < good.max() and shares[good.idxmax()] < shares.max():
            precise, fuller = (self.setup.labels[int(figures.idxmax())] for figures in (shares, good))
            yield f"By plain averages, {precise} is the most precise, and {fuller} finds the most good phrases."

    @property
    def _inseparable(self) -> str:
        return f"the votes cannot {'' if self._ended else 'yet '}separate them"

    @property
    def _ended(self) -> bool:
        return self.verdict.final or bool(self.setup.closed_because)

    def _difference(self, figure: float) -> str:
        return DESIGNS[self.setup.design].difference(figure)

    def _names(self, sources: list[int], joined_by: str = "and") -> str:
        names = [self.setup.labels[source] for source in sources]
        *first, last = names if len(names) <= MOST_NAMED else [*names[:3], count(len(names) - 3, "other source")]
        return f"{', '.join(first)} {joined_by} {last}" if first else last

    def _open(self, claim: Claim) -> list[Comparison]:
        # No more votes will come for a retired source, and its defeat is all that was asked.
        dropped = set(self.setup.retired) & set(claim.beaten)
        pairs = claim.unsettled(self.verdict.rules.margin, [s for s in claim.ranking if s not in dropped])
        return [pair for pair in pairs if pair.pages]

    def caveats(self) -> Iterator[str]:
        verdict = self.verdict
        yield from self._which_analysis()
        if verdict.rules.panel and len(verdict.rows):
            yield f"The tests use the {count(len(verdict.rows), 'document')} that the whole panel has judged."
            if (judges := verdict.submitted.judges) > verdict.rules.panel:
                yield f"Of the {judges:,} judges, any {verdict.rules.panel} can make up the whole panel."
        if retired := [self.setup.labels[source] for source in self.setup.retired]:
            yield f"No longer shown to judges: {listing(retired)}."

    def _which_analysis(self) -> Iterator[str]:
        verdict, size = self.verdict, self.verdict.rules.fixed_size
        if verdict.final:
            yield (
                f"This is the final analysis, of {'the first ' if size else ''}"
                f"{count(len(verdict.submitted), 'submission')}. Winners and intervals follow Holm's correction at "
                f"α = {ALPHA_FINAL}, which leaves α = {ALPHA_LIVE} for looking at the results before the end."
            )
        elif verdict.analysis == "interim":
            if size and verdict.rules.forfeited:
                yield "The final analysis is forfeited, as the study was reopened."
            elif self.setup.closed_because not in ("", "size"):
                yield "The study closed before it reached its size, so this is not the final analysis."
            else:
                when = f"at {count(size, 'submission')}" if size else "when every document has its submissions"
                yield f"A more precise final analysis follows {when}."


def _behind(claim: Claim, sources: Iterable[int]) -> set[int]:
    """These sources, and all that a chain of wins leads to from them."""
    found = set(sources)
    while more := {win.other for win in claim.wins if win.source in found} - found:
        found |= more
    return found
