"""Each pair of sources: `comparisons` has its result in words, and `tests` every interval behind that."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

import pandas as pd

from analysis.report import charts
from analysis.report.sections.verdict import one_address, wording_of
from analysis.report.structure import Chart, Marked, Range, Table
from analysis.report.subject import Subject
from analysis.stats.verdict import Verdict
from analysis.stats.verdict.claims import Comparison
from analysis.stats.verdict.interval import Interval
from analysis.stats.verdict.sentence import Wording
from analysis.stats.votes import Setup
from analysis.verdict_rules import why_not_final
from judging.designs.catalogue import DESIGNS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_CHARTED = 15
ASK_FOR_FINAL = (
    "If these votes are complete, and the results played no part in when to stop, ask for the final analysis. "
    "It decides more pairs and gives p-values."
)
UNEQUAL = (
    "Where lists differ in length, the difference shows which source is more precise. A second test shows which finds "
    "more good phrases. A source is better only if it wins both."
)


def tables(subject: Subject) -> list[Table]:
    votes, verdict, wording = subject.votes, subject.verdict, wording_of(subject)
    names, rows, results = verdict.names, [], list(stated(wording))
    for pair, whom in results:
        first, result = pair.intervals[0], wording.result(pair) or ("undecided" if pair.pages else "not compared")
        interval = None if first.low is None or first.high is None else Range(first.low, first.high)
        rows.append((names[pair.source], names[pair.other], Marked(first.difference), interval, result + whom))
    claim = wording.scope if verdict.rules.panel else "in general, unless it names judges or documents"
    notes = [UNEQUAL] if verdict.unequal else []
    notes += [] if verdict.withheld else one_address(subject)  # the verdict has this note if it matters
    return [
        Table(
            "comparisons",
            "Pairs",
            f"The first source's {votes.design.score} minus the second's, on the pages that showed both, weighted so "
            f"that no busy judge dominates. Each row holds {claim}.",
            frame(verdict),
            not_compared(verdict),
            chart(results, votes.setup),
            note=" ".join([*notes, *wording.caveats(), *final_on_request(subject, verdict)]),
            view=pd.DataFrame(rows, columns=["source", "other", "difference", "Interval", "Result"]),
            headings={"other": "Against"},
            digits=2 if votes.design.rated else 3,
            compact=True,
        )
    ]


def not_compared(verdict: Verdict) -> str:
    return "" if any(pair.pages for pair in verdict.given.comparisons) else "There are no comparisons to show."


def stated(wording: Wording) -> Iterator[tuple[Comparison, str]]:
    """Each pair by the general claim. Where the given one shows more, by that one, with words that say so."""
    verdict = wording.verdict
    for general, given in zip(verdict.general.comparisons, verdict.given.comparisons, strict=True):
        only_interval = general.intervals[-1].low is None and given.intervals[-1].low is not None
        if only_interval or wording.result(general) != wording.result(given):
            yield given, f" ({wording.scope})"
        else:
            yield general, ""


def tests(subject: Subject) -> list[Table]:
    verdict = subject.verdict
    claims = {} if verdict.rules.panel else {"in general": verdict.general}
    claims[wording_of(subject).scope] = verdict.given
    rows = [
        {"source": verdict.names[pair.source], "other": verdict.names[pair.other], "claim": whom, "measure": measure}
        | asdict(interval)
        | {"n": pair.pages}
        for pairs in zip(*(claim.comparisons for claim in claims.values()), strict=True)
        for whom, pair in zip(claims, pairs, strict=True)
        for measure, interval in zip(("phrases offered", "full list"), pair.intervals, strict=False)
    ]
    found = pd.DataFrame(rows, columns=["source", "other", "claim", "measure", "difference", "low", "high", "p", "n"])
    notes = [
        "A full list gives the lowest score to each phrase that was not offered." if verdict.unequal else "",
        "The p-values are not adjusted for the number of pairs, but the intervals are." if verdict.final else "",
    ]
    return [
        Table(
            "tests",
            "Tests of the pairs",
            "Every interval behind the verdict. A difference is significant where its interval excludes zero.",
            found,
            subject.no_votes or not_compared(verdict),
            note=" ".join(filter(None, notes)),
            view=found.drop(columns=([] if verdict.unequal else ["measure"]) + ([] if verdict.final else ["p"])),
            headings={"other": "Against"},
        )
    ]


def final_on_request(subject: Subject, verdict: Verdict) -> Iterator[str]:
    if verdict.final or not_compared(verdict):
        return
    if not why_not_final(subject.votes, subject.study):
        yield ASK_FOR_FINAL


def frame(verdict: Verdict) -> pd.DataFrame:
    names, general, given = verdict.names, verdict.general.comparisons, verdict.given.comparisons
    ends, p = ["low", "high"], ["p"] if verdict.final else []

    def figures(prefix: str, pairs: list[Comparison], measure: int, fields: list[str]) -> dict[str, pd.Series]:
        if measure and not verdict.unequal:
            return {}
        intervals = [(*pair.intervals, Interval())[measure] for pair in pairs]
        return {prefix + field: pd.Series([getattr(i, field) for i in intervals], dtype=float) for field in fields}

    def winners(pairs: list[Comparison]) -> list[str | None]:
        return [None if pair.winner is None else names[pair.winner] for pair in pairs]

    return pd.DataFrame(
        {
            "source": [names[pair.source] for pair in general],
            "other": [names[pair.other] for pair in general],
            **figures("", general, 0, ["difference", *ends]),
            "winner": winners(general),
            "decided_at": pd.Series([verdict.decided_at(pair) for pair in general], dtype="Int64"),
            "n": [pair.pages for pair in general],
            **figures("", general, 0, p),
            **figures("list_", general, 1, ["difference", *ends, *p]),
            "given": [verdict.side] * len(given),
            **figures("given_", given, 0, ends),
            "given_winner": winners(given),
            **figures("given_", given, 0, p),
            **figures("given_list_", given, 1, [*ends, *p]),
        }
    )


def chart(results: list[tuple[Comparison, str]], setup: Setup) -> Chart | None:
    rows = [(pair, whom) for pair, whom in results if pair.pages]
    if not rows:
        return None
    axis = f"Difference in {DESIGNS[setup.design].score}"
    if len(rows) > MOST_CHARTED:
        rows = [(pair, whom) for pair, whom in rows if pair.source == rows[0][0].source][:MOST_CHARTED]
        axis += f"\n({len(rows)} of {len(results):,} pairs)"
    pairs = [pair for pair, _ in rows]
    unequal = any(len(pair.intervals) > 1 for pair in pairs)
    span = setup.high - setup.low
    labels = charts.shortened(setup.labels, 16)
    titles = [f"{labels[pair.source]} − {labels[pair.other]}{whom}" for pair, whom in rows]

    def draw(axes: "Axes") -> None:
        axes.axvline(0, color=charts.INK, linewidth=1)
        if setup.margin:
            axes.axvspan(-setup.margin, setup.margin, color=charts.MUTED, alpha=0.15, linewidth=0)
        backing = {"facecolor": charts.PAPER, "linewidth": 0, "pad": 1}
        for row, pair in enumerate(pairs):
            colour = charts.MUTED if pair.winner is None else charts.ACCENT
            weight = "normal" if pair.winner is None else "bold"
            place = axes.get_yaxis_transform()
            axes.text(0, row - 0.25, titles[row], transform=place, weight=weight, bbox=backing, in_layout=False)
            for at, interval in enumerate(pair.intervals):
                if interval.difference is None:
                    continue
                y = row + 0.24 * at
                if interval.low is None or interval.high is None:
                    axes.plot([-span, span], [y, y], color=colour, linestyle=":")
                else:
                    axes.hlines(y, interval.low, interval.high, color=colour, linewidth=3 - 1.5 * at)
                axes.plot(interval.difference, y, "oD"[at], color=colour, ms=8 - 2 * at)
        if unequal:
            axes.plot([], [], "o", color=charts.INK, ms=8, label="phrases offered")
            axes.plot([], [], "D", color=charts.INK, ms=6, label="full list")
            charts.legend(axes)
        axes.set(ylim=(len(pairs) - 0.5, -0.65), yticks=[], xlabel=axis)
        axes.locator_params(axis="x", nbins=5)
        axes.grid(axis="x")
        if not DESIGNS[setup.design].rated:
            axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:z.3g}%".replace("-", "−"))

    description = f"Chart of the table's intervals, each against a line at zero: {'; '.join(titles)}."
    return Chart(draw, description, charts.rows_height(len(pairs) * 2.1 + 1 if unequal else len(pairs) * 1.7))
