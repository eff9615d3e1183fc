"""The verdict in words. A source "beats" another where it is the `winner`; a `given_winner` is only "preferred"."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from analysis.stats.verdict import Verdict
from analysis.stats.verdict.claims import Claim, Comparison
from analysis.stats.verdict.rules import ALPHA_FINAL, ALPHA_LIVE
from analysis.stats.votes import Setup
from extraction.common.wording import count, listing
from judging.designs.catalogue import DESIGNS, Description

# Beyond these the sentence counts, and leaves the names to the table.
MOST_SOURCES = 3
MOST_NAMED = 4


def these(number: int, noun: str) -> str:
    return f"this {noun}" if number == 1 else f"these {count(number, noun)}"


@dataclass(frozen=True)
class Wording:
    verdict: Verdict
    setup: Setup

    @property
    def judges(self) -> int:
        return self.verdict.submitted.judges

    @property
    def design(self) -> Description:
        return DESIGNS[self.setup.design]

    @cached_property
    def scope(self) -> str:
        """Whom the given claim speaks for, such as `for these 3 judges` or `on these 6 documents`."""
        if self.verdict.side == "judges":
            return f"for {these(self.verdict.rules.panel or self.judges, 'judge')}"
        return f"on {these(self.verdict.submitted.documents, 'document')}"

    def sentence(self) -> str:
        """The strongest claim that the votes support."""
        verdict = self.verdict
        general, given = verdict.general, verdict.given
        if not general.comparisons:
            return "There is nothing to compare: a verdict needs two sources."
        if not len(verdict.rows):
            members = f"no document has been judged by the whole panel of {verdict.rules.panel}"
            reason = members if len(verdict.submitted) else "no vote counts" if self.setup.excluded else ""
            if self._ended or (reason and not len(verdict.submitted)):
                return f"There is no verdict: {reason or 'there are no votes'}."
            return f"It is too early to tell: {reason or 'there are no votes yet'}."
        clauses = []
        if general.wins:
            clauses.append(f"{self.scope if verdict.rules.panel else 'in general'}, {self._wins(general)}")
        elif given.wins:
            clauses.append(self._wins(given))
        if given.wins and len(verdict.names) > MOST_SOURCES:
            clauses += [self._tally(), *self._settled(alone=False)]
        else:
            clauses += self._only_given()
            clauses += self._settled(alone=not clauses)
            if still_open := self._open(given):
                clauses.append(self._cannot_tell(still_open, alone=not clauses))
        if not clauses:
            return "There is nothing to compare: no page has shown two sources together."
        # The unit is spelled out once.
        text, unit = "; ".join(clauses), self.design.points
        before, first, after = text.partition(unit)
        return f"{_capital(before)}{first}{after.replace(unit, 'points')}."

    @property
    def _ended(self) -> bool:
        return self.verdict.final or bool(self.setup.closed_because)

    @property
    def _prefer(self) -> str:
        if self.verdict.side == "documents":
            return f"{self.scope}, people prefer"
        return f"{these(self.judges, 'judge')} prefer{'s' if self.judges == 1 else ''}"

    def _wins(self, claim: Claim) -> str:
        winners = sorted({win.source for win in claim.wins}, key=lambda s: (s in claim.beaten, claim.ranking.index(s)))
        named = winners if len(claim.ranking) <= MOST_SOURCES else winners[:1]
        clauses: list[str] = []
        for winner in named:
            name = self.setup.labels[winner]
            preferred = claim is not self.verdict.general
            leads = self._leads([win for win in claim.wins if win.source == winner], "to " if preferred else "")
            if preferred:
                clauses.append(f"{name} to {leads}" if clauses else f"{self._prefer} {name} to {leads}")
            elif claim.unbeaten == [winner] and len(claim.ranking) > MOST_SOURCES:
                clauses.append(f"{name} is the best of the {len(claim.ranking)} sources: it beats {leads}")
            else:
                clauses.append(f"{name} beats {leads}")
        return ", and ".join(clauses)

    def _tally(self) -> str:
        general, given = len(self.verdict.general.wins), len(self.verdict.given.wins)
        first = general or given
        tally = (
            f"{first:,} of the {len(self.verdict.given.comparisons):,} pairs {'is' if first == 1 else 'are'} decided"
        )
        return f"{tally} in general, and {given:,} {self.scope}" if 0 < general < given else tally

    def _leads(self, wins: list[Comparison], again: str = "") -> str:
        """`again` stands before a second name, as in `A to B by 2 points and to C by 3 points`."""
        leads = {self.setup.labels[win.other]: win.intervals[0].difference or 0.0 for win in wins}
        if len(leads) <= 2:
            return f" and {again}".join(f"{name} by {self.design.difference(lead)}" for name, lead in leads.items())
        names = listing(leads) if len(leads) <= MOST_NAMED else count(len(leads), "other source")
        return f"{names} by {self.design.difference(min(leads.values()), max(leads.values()))}"

    def _only_given(self) -> Iterator[str]:
        general = {(win.source, win.other) for win in self.verdict.general.wins}
        wins = [win for win in self.verdict.given.wins if (win.source, win.other) not in general]
        if general and wins:
            pairs = (f"{self.setup.labels[win.source]} to {self._leads([win])}" for win in wins)
            yield f"{self._prefer} {', and '.join(pairs)}"

    def _settled(self, alone: bool) -> Iterator[str]:
        """The pairs that have no winner and need no more votes."""
        margin, given = self.verdict.rules.margin, self.verdict.given
        settled = [c for c in given.comparisons if c.winner is None and c.settled(margin)]
        splits, ties = [c for c in settled if c.split], [c for c in settled if not c.split]
        # A first clause says whom it speaks for. That also keeps a source's name from the start of the sentence.
        scope = f"{self.scope}, " if alone else ""
        if len(splits) == 1:
            sharp, full = self._names(splits[0] if splits[0].intervals[0].side > 0 else splits[0].reversed())
            yield f"{scope}{sharp} has the better phrases and {full} the better list, so neither wins"
        elif splits:
            yield f"{scope}in {len(splits)} pairs one source has the better phrases and the other the better list"
        if ties:
            pairs = listing(self._names(ties[0])) if len(ties) == 1 else f"{len(ties)} pairs"
            measure = "" if all(len(c.intervals) == 1 for c in ties) else " by at least one measure"
            yield f"{self.scope}, {pairs} are within the margin of {self.design.difference(margin)}{measure}"

    def _cannot_tell(self, pairs: list[Comparison], alone: bool) -> str:
        if len(pairs) == 1:
            what = " from ".join(self._names(pairs[0]))
        else:
            what = "the sources apart" if alone else f"{len(pairs):,} other pairs apart"
        opening = "the final analysis cannot" if self.verdict.final else "the votes cannot"
        text = f"{opening if self._ended else 'it is too early to'} tell {what}"
        if len(pairs) == 1 and pairs[0].sides != {0}:
            return f"{text} by both measures"
        gap = max(interval.largest for pair in pairs for interval in pair.intervals)
        if alone and gap < self.verdict.rules.high - self.verdict.rules.low:
            text += f" (a difference of up to {self.design.difference(gap)} is still plausible)"
        return text + (f", and more {self.verdict.lacking(pairs)} would help most" if alone and not self._ended else "")

    def _open(self, claim: Claim) -> list[Comparison]:
        # No more votes will come for a retired source, and its defeat is all that was asked.
        dropped = set(self.setup.retired) & set(claim.beaten)
        pairs = claim.unsettled(self.verdict.rules.margin, [s for s in claim.ranking if s not in dropped])
        return [pair for pair in pairs if pair.pages]

    def _names(self, pair: Comparison) -> tuple[str, str]:
        return self.setup.labels[pair.source], self.setup.labels[pair.other]

    def caveats(self) -> Iterator[str]:
        verdict, rules = self.verdict, self.verdict.rules
        yield from self._how_general()
        yield from self._which_analysis()
        if rules.panel and len(verdict.rows):
            yield f"It rests on the {count(len(verdict.rows), 'document')} that every member has judged."
        if any(len(pair.intervals) > 1 for pair in verdict.general.comparisons):
            yield (
                "Where lists differ in length, full lists are compared too, with the lowest score for each phrase "
                "that was not offered. A winner must lead by both measures."
            )
        if len(verdict.rows) and (apart := sum(not pair.pages for pair in verdict.general.comparisons)):
            yield f"No page has shown both sources of {count(apart, 'pair')}, so those are not compared."
        if retired := [self.setup.labels[source] for source in self.setup.retired]:
            yield f"No longer shown to judges: {listing(retired)}."

    def _how_general(self) -> Iterator[str]:
        verdict = self.verdict
        if verdict.only_given:
            others = "other judges would agree" if verdict.side == "judges" else "this holds on other documents"
            yield f"The votes do not show whether {others}."
        if verdict.given.wins and not self._ended and (pairs := self._open(verdict.general)):
            yield f"More {verdict.lacking(pairs)} would help most."

    def _which_analysis(self) -> Iterator[str]:
        verdict, size = self.verdict, self.verdict.rules.fixed_size
        if verdict.final:
            yield (
                f"This is the final analysis, of {'the first ' if size else ''}"
                f"{count(len(verdict.submitted), 'submission')}. Its p-values are not adjusted; "
                f"winners and intervals follow Holm's correction at α = {ALPHA_FINAL}, "
                f"which leaves α = {ALPHA_LIVE} for looking at the results before the end."
            )
        elif verdict.analysis == "interim":
            if size and verdict.rules.forfeited:
                yield "The final analysis is forfeited, as the study was reopened."
            elif self.setup.closed_because not in ("", "size"):
                yield "The study closed before it reached its size, so this is not the final analysis."
            else:
                when = f"at {count(size, 'submission')}" if size else "when every document has its submissions"
                yield f"A more precise final analysis follows {when}."


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
