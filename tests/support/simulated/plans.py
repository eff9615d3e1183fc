"""Simulated studies of the size that a plan asks for, read by the verdict itself."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from analysis.stats.plan import Plan, Size, Spread
from analysis.stats.verdict.pages import Pages
from analysis.stats.verdict.rules import Rules
from judging.designs.catalogue import DESIGNS
from tests.support.simulated.crowds import Crowd, judged, panel


@dataclass(frozen=True)
class Case:
    """The plan is for the true difference between the first two sources."""

    pilot: tuple[int, int, int] | None = (200, 20, 60)  # submissions, judges and documents
    rates: tuple[float, ...] = (0.36, 0.24, 0.24)  # before tastes
    design: str = "checklist"
    taste: float = 0.5
    documents: int = 500
    members: int = 0  # of a panel

    def pages(self, rng: np.random.Generator, submissions: int, judges: int, documents: int) -> Pages:
        logits = special.logit(self.rates)
        if self.members:
            return panel(rng, self.members, submissions // self.members, logits).ticks()
        visits = Crowd(judges, documents, "in turn", self.taste).visits(rng, submissions, logits)
        if self.design == "set-preference":
            return visits.preferences()
        return visits.ratings(10, 1) if self.design == "set-rating" else visits.ticks()


def outcomes(case: Case, final: bool, studies: int, rng: np.random.Generator) -> Iterator[tuple[Size, bool]]:
    """Each study has a pilot of its own. One whose plan finds no size is not run."""
    design = DESIGNS[case.design]
    rules = Rules(high=10 if design.rated else 1)
    everyone = replace(case, members=0).pages(rng, 400_000, 400_000, 10**9)
    difference = np.nanmean(everyone.total[0] / everyone.shown[0] - everyone.total[1] / everyone.shown[1])
    assumed = Plan(
        difference,
        Spread.assumed(design, rules.high, 5),
        rules.high,
        len(case.rates),
        sources_per_page=2 if design.paired else 0,
        documents=case.documents,
        panel=case.members,
        final=final,
    )
    for _ in range(studies):
        plan = assumed
        if case.pilot:
            plan = replace(plan, spread=Spread.measured(case.pages(rng, *case.pilot), rules, plan.spread))
        if size := plan.size:
            pages = case.pages(rng, size.submissions, size.judges, case.documents)
            verdict = judged(pages, high=rules.high, panel=case.members, fixed_size=len(pages) if final else 0)
            yield size, any((win.source, win.other) == (0, 1) for win in verdict.general.wins)
