"""The verdict's error rates, power and speed on simulated studies: `python -m benchmarks.verdict [--quick] [PART]`."""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from zlib import crc32

import numpy as np
from scipy import special

from analysis.stats.verdict.claims import Claim
from analysis.stats.verdict.pages import Pages
from analysis.stats.verdict.rules import ALPHA
from analysis.stats.verdict.scores import scores
from benchmarks import verdict_consensus, verdict_plans, verdict_real
from tests.support.simulated.crowds import (
    EQUAL,
    FEW,
    HUSSEY,
    TEN,
    TWELVE,
    Crowd,
    anova_p,
    draw,
    judged,
    narrowed,
    only,
    panel,
)
from tests.support.simulated.watching import first_winner, nearness

Rows = Iterator[list[str]]
Random = np.random.Generator
STUDIES = 300
WATCHED = 1000
BATCH = 500  # studies that share one order of judges and documents
LARGE = TEN[-1]

# How equal sources are judged: their logits, the answers, and the rules.
NULLS: dict[str, tuple[list[float], Callable, dict]] = {
    "Checklist": (EQUAL, lambda visits: visits.ticks(), {}),
    "1% ticked": ([special.logit(0.01)] * 3, lambda visits: visits.ticks(), {}),
    "3% ticked": ([special.logit(0.03)] * 3, lambda visits: visits.ticks(), {}),
    "10% ticked": ([special.logit(0.1)] * 3, lambda visits: visits.ticks(), {}),
    "1, 10 and 10 phrases": (EQUAL, lambda visits: visits.ticks([1, 10, 10]), {}),
    **{
        f"1 and 10 phrases, {rate:.0%} ticked": ([special.logit(rate)] * 2, lambda visits: visits.ticks([1, 10]), {})
        for rate in (0.01, 0.03, 0.1)
    },
    "Two sources": (EQUAL[:2], lambda visits: visits.ticks(), {}),
    "Phrases, 0–10": (EQUAL, lambda visits: visits.ratings(10, 5), {"high": 10}),
    "Phrases, 0–2": (EQUAL, lambda visits: visits.ratings(2, 5), {"high": 2}),
    "Sets, 0–10": (EQUAL, lambda visits: visits.ratings(10, 1), {"high": 10}),
    "Preferences": (EQUAL, lambda visits: visits.preferences(), {}),
    "Six sources, three a page": ([-1.0] * 6, lambda v: only(v.ticks(), draw(v.rng, (6, len(v.judge)), 3)), {}),
    "Fixed size": (EQUAL, lambda visits: visits.ticks(), {"analysis": "interim"}),
}

# Twelve sources' logits, and the most submissions that their study gets.
FIELDS = {
    "42% down to 5%": (TWELVE, 60_000),
    "the best three equal": (np.concatenate([TWELVE[[0, 0, 0]], TWELVE[3:]]), 6_000),
    "all equal": (np.full(12, -1.0), 2_000),
}


def repeat(studies: int, label: object) -> list[Random]:
    """One generator for all the studies of a cell, so that a part run alone gives the same figures."""
    return [np.random.default_rng(crc32(str(label).encode()))] * studies


def share(outcomes: list) -> str:
    return f"{np.mean(outcomes):.1%}"


def median(times: list[float]) -> str:
    middle = np.median(times)
    return f"{middle:,.0f}" if np.isfinite(middle) else "not reached"


def batches(studies: int, label: object) -> list[tuple[Random, int]]:
    count = -(-studies // BATCH)
    return [(rng, studies // count) for rng in repeat(count, label)]


def errors(name: str, crowd: Crowd, general: bool, studies: int) -> np.ndarray:
    """Which studies of equal sources named a winner: read after every submission, and in a final analysis."""
    (logits, answer, rules), live, final = NULLS[name], [], []
    if not general:
        crowd = replace(crowd, neutral="judges" if crowd.judges <= crowd.documents else "documents")
    for rng, size in batches(studies, (name, crowd, studies)):
        pages = answer(crowd.visits(rng, WATCHED, logits, size))
        live += list(np.isfinite(first_winner(pages, general, **rules)))
        final += list(nearness(pages, general, "final", rules.get("high", 1)) > 1)
    # A study of fixed size has both chances.
    return np.array([np.logical_or(live, final)] if "analysis" in rules else [live, final])


def false_winners(studies: int, general: bool) -> Rows:
    crowds = [crowd for crowd in (*TEN, *FEW) if crowd.taste]
    yield ["Design", *(f"{crowd.judges}×{crowd.documents}" for crowd in crowds)]
    for name in NULLS:
        cells = []
        for crowd in crowds:
            found = errors(name, crowd, general, studies)
            # Among so many cells, chance alone puts some above the limit. Those get six times as many studies.
            if more := studies >= STUDIES and found.mean(axis=1).max() > ALPHA:
                found = np.hstack([found, errors(name, crowd, general, 5 * studies)])
            cells.append(" / ".join(map(share, found)) + (" †" if more else ""))
        yield [name, *cells]


def general_errors(studies: int) -> Rows:
    """False general winners among equal sources: read after each of 1,000 submissions / once, in a final analysis."""
    return false_winners(studies, general=True)


def given_errors(studies: int) -> Rows:
    """The same for the given claim. The given side has no tastes, or else its winners would be true ones."""
    return false_winners(studies, general=False)


def anova(studies: int) -> Rows:
    """Studies of equal sources in which the papers' ANOVA, read at every tenth submission, gives p < 0.05."""
    yield ["Crowd", "Checklist"]
    for crowd in TEN:
        pages = (crowd.visits(rng, WATCHED, EQUAL).ticks() for rng in repeat(studies, crowd))
        yield [str(crowd), share([(anova_p(each, 10) < 0.05).any() for each in pages])]


def power(studies: int) -> Rows:
    """Hussey's gap: the median submission at which a first pair is decided, and the studies decided by 1,000."""
    designs = ["Checklist", "Sets, 0–10", "Preferences"]
    yield ["Crowd", *(f"{design}: {claim}" for design in designs for claim in ("given", "general"))]
    for crowd in (crowd for crowd in (*TEN, *FEW) if crowd.taste):
        cells = []
        for _, answer, rules in map(NULLS.get, designs):
            pages = [answer(crowd.visits(rng, WATCHED, HUSSEY, size)) for rng, size in batches(studies // 4, crowd)]
            for general in (False, True):
                times = [first_winner(each, general, **rules) for each in pages]
                cells.append(f"{median(times)} ({np.isfinite(times).mean():.0%})")
        yield [str(crowd), *cells]


def unequal(studies: int) -> Rows:
    """General winners among unequal lists, after 1,000 submissions by the largest crowd."""
    yield ["Lists", "The shorter wins", "The longer wins", "By share alone, the shorter wins"]

    def own_top(rng: Random) -> Pages:
        visits = LARGE.visits(rng, WATCHED, [0.0])
        ticks = rng.random((5, WATCHED)) < special.expit(visits.liking + np.c_[[0, -0.5, -1, -1.5, -2]])
        return visits.pages([1, 5], np.array([ticks[0], ticks.sum(axis=0)]))

    def rates(*shares: float) -> Callable[[Random], Pages]:
        return lambda rng: LARGE.visits(rng, WATCHED, special.logit(shares)).ticks([3, 5])

    cases = {
        "A ranker's top 1 and its own top 5": own_top,
        "3 phrases at 45%, 5 at 15%": rates(0.45, 0.15),
        "3 phrases at 15%, 5 at 30%": rates(0.15, 0.3),
    }
    for name, simulate in cases.items():
        pairs, naive = [], []
        for rng in repeat(studies // 2, name):
            pages = simulate(rng)
            pairs.append(judged(pages).general.comparisons[0])
            shares = replace(pages, shown=pages.shown / pages.shown, total=pages.total / pages.shown)
            naive.append(judged(shares).general.beaten == [1])
        wins = [share([pair.winner == source for pair in pairs]) for source in (0, 1)]
        yield [name, *wins, share(naive)]


def panels(studies: int) -> Rows:
    """Judges whose tastes cancel out, on 300 documents: false winners at any reading, and documents to a true one."""
    yield ["Judges", "False given winners", "False winners with `--panel`", "Hussey's gap: median documents"]
    for members in (1, 3, 6):
        given, false, times = [], [], []
        for rng, size in batches(studies, members):
            equal, unequal = (panel(rng, members, 300, logits, size).ticks() for logits in (EQUAL, HUSSEY))
            given.append(first_winner(equal, general=False))
            false.append(first_winner(equal.of_panel(members)[0], general=True))
            times.append(first_winner(unequal.of_panel(members)[0], general=True))
        yield [str(members), share(np.isfinite(given)), share(np.isfinite(false)), median(times)]


def fixed(studies: int) -> Rows:
    """One source against two worse ones, read once at the end: studies in which it beats a given other."""
    yield ["Crowd", "Submissions", "Ticked", "Given, live", "Given, final", "General, live", "General, final"]
    cases = [(Crowd(8, 100, "together", 0.3), 300, 0.37), *((crowd, 600, 0.35) for crowd in TEN if crowd.taste)]
    for crowd, submissions, rate in cases:
        found = []
        for rng in repeat(studies // 2, crowd):
            pages = crowd.visits(rng, submissions, special.logit([rate, 0.27, 0.27])).ticks()
            live, final = judged(pages), judged(pages, analysis="final")
            found.append([first_beats_second(c) for c in (live.given, final.given, live.general, final.general)])
        yield [str(crowd), str(submissions), f"{rate:.0%}, 27%", *map(share, np.transpose(found))]


def first_beats_second(claim: Claim) -> bool:
    return any((win.source, win.other) == (0, 1) for win in claim.wins)


def coverage(studies: int) -> Rows:
    """How often a source's final interval in `summary` holds its true share of ticks, with three judges."""
    yield ["Documents", "3% ticked", "10% ticked", "30% ticked"]
    tastes = special.ndtri(np.arange(0.0005, 1, 0.001)) * 0.5
    for documents in (20, 50, 200):
        crowd, cells = Crowd(3, documents, "together", 0.5, "judges"), []
        for logit in special.logit([0.03, 0.1, 0.3]):
            pages = (crowd.visits(rng, 3 * documents, [logit]).ticks() for rng in repeat(studies, (documents, logit)))
            found, true = (scores(judged(each, analysis="final"))[0] for each in pages), special.expit(logit + tastes)
            cells.append(share([score.low <= true.mean() <= score.high for score in found]))
        yield [str(documents), *cells]


def margins(studies: int) -> Rows:
    """Two sources and a margin of 5 points, read at every 50th of 5,000 submissions, five from each judge."""
    yield ["True gap", "Closed within the margin", "Closed with a winner", "Median submission"]
    for gap in (0.0, 0.05, 0.1):
        ends = []
        for rng in repeat(studies // 4, gap):
            # Around a half, tastes leave the mean gap nearly as it is.
            pages = Crowd(1000, 5000, "in turn", 0.3).visits(rng, 5000, special.logit([0.5 + gap, 0.5])).ticks()
            looks = (judged(pages.first(n)) for n in range(50, 5001, 50))
            end = next((verdict for verdict in looks if verdict.general.complete(0.05, best_only=False)), None)
            won = bool(end and end.general.wins)
            ends.append((not won, won, len(end.submitted)) if end else (False, False, np.inf))
        equal, won, times = zip(*ends, strict=True)
        yield [f"{100 * gap:.0f} points", share(equal), share(won), median(times)]


def retiring(studies: int) -> Rows:
    """Twelve sources, three a page. A false winner is a source that beats an equal or better one."""
    yield ["Sources", "Allocation", "Median to single out the best", "Found", "False winners", "Gaps overstated by"]
    tastes = special.ndtri(np.arange(0.0005, 1, 0.001)) * 0.3 * np.sqrt(2)
    for name, (logits, most) in FIELDS.items():
        rates = special.expit(logits[:, None] + tastes).mean(axis=1)
        for retire in (False, True):
            times, false, excess = [], [], []
            for rng in repeat(max(1, studies // 15), name):
                pages = Crowd(most // 20, 2000, "in turn", 0.3).visits(rng, most, logits).ticks()
                wins = []
                for verdict in narrowed(rng, pages, 3, retire):
                    wins += verdict.general.wins
                times.append(len(verdict.submitted) if verdict.general.unbeaten == [0] else np.inf)
                false.append(any(logits[win.source] <= logits[win.other] for win in wins))
                pairs = (c if c.source < c.other else c.reversed() for c in verdict.general.comparisons)
                excess += [c.intervals[0].difference - rates[0] + rates[c.other] for c in pairs if c.source == 0]
            found = [median(times), share(np.isfinite(times)), share(false), f"{100 * np.mean(excess):z.1f} points"]
            yield [name, "retiring" if retire else "even", *found]


def speed(_: int) -> Rows:
    """CPU seconds for the verdict on 100,000 submissions by 5,000 judges."""
    yield ["Documents", "3 sources", "12 sources", "12, three a page", "12 of unequal lengths"]
    rng = np.random.default_rng(0)
    for documents in (6, 125, 21_578):
        crowd = Crowd(5000, documents, "in turn", 0.5)
        three, twelve = (crowd.visits(rng, 100_000, logits) for logits in (HUSSEY, TWELVE))
        drawn, cells = draw(rng, twelve.liking.shape, 3), []
        for pages in (three.ticks(), twelve.ticks(), only(twelve.ticks(), drawn), twelve.ticks(range(1, 13))):
            start = time.process_time()
            verdict = judged(pages)
            scores(verdict), [verdict.decided_at(pair) for pair in verdict.general.comparisons]
            cells.append(f"{time.process_time() - start:.2f}")
        yield [f"{documents:,}", *cells]


PARTS = [general_errors, given_errors, anova, power, fixed, unequal, panels, coverage, margins, retiring]
PARTS += [verdict_plans.plans, verdict_real.real, verdict_real.shuffled, verdict_consensus.consensus, speed]


def main() -> None:
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Any of: {', '.join(parts)}.")
    parser.add_argument("--quick", action="store_true", help=f"20 studies for each figure, not {STUDIES}.")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part named {', '.join(sorted(unknown))}")
    for name in arguments.parts or parts:
        rows = parts[name](20 if arguments.quick else STUDIES)
        header = next(rows)
        print(f"\n## {name}\n\n{parts[name].__doc__}\n")
        for row in chain([header, ["---"] * len(header)], rows):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
