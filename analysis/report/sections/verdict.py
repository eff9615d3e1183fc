"""The opening sentence, the chart of intervals and the table `comparisons`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.report import charts
from analysis.report.structure import Chart, Table
from analysis.report.subject import Subject
from analysis.stats.verdict import Verdict
from analysis.stats.verdict.claims import Comparison
from analysis.stats.verdict.interval import Interval
from analysis.stats.verdict.sentence import Wording
from analysis.stats.votes import Setup
from analysis.verdict_rules import why_not_final
from extraction.common.wording import count
from judging.designs.catalogue import DESIGNS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_CHARTED = 15
ASK_FOR_FINAL = (
    "If these votes are complete, and the results played no part in when to stop, ask for the final analysis. "
    "It decides more pairs and gives p-values."
)


def tables(subject: Subject) -> list[Table]:
    setup, verdict = subject.votes.setup, subject.verdict
    wording, compared = wording_of(subject), len(verdict.names) > 1 and len(verdict.rows)
    claims = wording.scope if verdict.rules.panel else f"in general and {wording.scope}"
    running = not (verdict.final or setup.closed_because)
    meaning = (
        f"The first source's {DESIGNS[setup.design].score} minus the second's, with its interval {claims}. "
        "It is weighted so that no busy judge dominates." + (" You may read it after every vote." if running else "")
    )
    figures = frame(verdict)
    shown = headings(list(figures.columns), verdict)
    return [
        Table(
            "comparisons",
            "Verdict",
            meaning if compared else "",
            figures,
            missing="" if compared else "There are no comparisons to show.",
            chart=chart(verdict, setup, wording.scope),
            headline=wording.sentence(),
            note=" ".join([*one_address(subject), *wording.caveats(), *final_on_request(subject, verdict)]),
            view=figures[list(shown)],
            headings=shown,
            blanks=dict.fromkeys(["winner", "given_winner"], "undecided"),
        )
    ]


def headline(subject: Subject) -> str:
    """The verdict's sentence alone, which takes much less time than its table."""
    return wording_of(subject).sentence()


def wording_of(subject: Subject) -> Wording:
    return Wording(subject.verdict, subject.votes.setup)


def one_address(subject: Subject) -> Iterator[str]:
    """The first sentence states the rule, and the others what it does here."""
    votes, verdict = subject.votes, subject.verdict
    if not verdict.by_address:
        return
    firsts = np.unique(votes.submissions["judge"].to_numpy(np.intp), return_index=True)[1]
    sizes = np.bincount(votes.people[firsts])
    shared = sizes[sizes > 1]
    where = "one address" if len(shared) == 1 else f"{len(shared):,} shared addresses"
    yield (
        f"{shared.sum():,} judges came from {where}, so a claim about people in general must also hold when "
        "the judges at one address count as one person."
    )
    if verdict.withheld:
        yield f"For this reason, that claim is withheld for {count(verdict.withheld, 'pair')}."
    if subject.study:
        yield "If they are different people, the study's owner can say so."


def final_on_request(subject: Subject, verdict: Verdict) -> Iterator[str]:
    if verdict.final or not (len(verdict.rows) and verdict.general.comparisons):
        return
    if not why_not_final(subject.votes, subject.study):
        yield ASK_FOR_FINAL


def headings(columns: list[str], verdict: Verdict) -> dict[str, str]:
    """The columns that people read, with the claim of the headline first. Each says which claim it belongs to."""

    def of_claim(prefix: str, whom: str) -> dict[str, str]:
        figures = ["low", "high", "p", "list_low", "list_high", "list_p", "winner"]
        return {prefix + name: (whom + name.replace("list_", "full list, ")).capitalize() for name in figures}

    claims = [of_claim("", "in general: "), of_claim("given_", f"these {verdict.side}: ")]
    if verdict.rules.panel:
        claims = [of_claim("", "")]
    found = {
        **{name: name.capitalize() for name in ("source", "other", "difference")},
        "list_difference": "Full list, difference",
        **{name: text for claim in claims[:: -1 if verdict.only_given else 1] for name, text in claim.items()},
        "decided_at": "Decided at" if verdict.rules.panel else "In general: decided at",
        "n": "n",
    }
    return {name: text for name, text in found.items() if name in columns}


def frame(verdict: Verdict) -> pd.DataFrame:
    names, general, given = verdict.names, verdict.general.comparisons, verdict.given.comparisons
    unequal = any(len(pair.intervals) > 1 for pair in general)
    ends, p = ["low", "high"], ["p"] if verdict.final else []

    def figures(prefix: str, pairs: list[Comparison], measure: int, fields: list[str]) -> dict[str, pd.Series]:
        if measure and not unequal:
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


def chart(verdict: Verdict, setup: Setup, scope: str) -> Chart | None:
    """Each pair has the interval of the claim that the headline makes about it."""
    both = zip(verdict.general.comparisons, verdict.given.comparisons, strict=True)
    claimed = [
        (given, True)
        if verdict.only_given or (general.winner is None and given.winner is not None)
        else (general, False)
        for general, given in both
    ]
    rows = [(pair, narrower) for pair, narrower in claimed if any(i.difference is not None for i in pair.intervals)]
    if not rows:
        return None
    whom, part = scope if verdict.only_given or verdict.rules.panel else "in general", ""
    if len(rows) > MOST_CHARTED:
        rows = [(pair, narrower) for pair, narrower in rows if pair.source == rows[0][0].source][:MOST_CHARTED]
        part = f"\n({len(rows)} of {len(claimed):,} pairs: the leader's)"
    if not verdict.only_given and any(narrower for _, narrower in rows):
        whom += f";\n“preferred” holds only {scope}"
    axis = f"Difference in {DESIGNS[setup.design].score},\n{whom}{part}"
    pairs = [pair for pair, _ in rows]
    unequal = any(len(pair.intervals) > 1 for pair in pairs)
    span = setup.high - setup.low
    labels = charts.shortened(setup.labels, 16)
    titles = [title(pair, labels, narrower) for pair, narrower in rows]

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


def title(pair: Comparison, labels: list[str], narrower: bool) -> str:
    wins, loses = ("preferred to", "less preferred than") if narrower else ("beats", "lost to")
    verb = "against" if pair.winner is None else wins if pair.winner == pair.source else loses
    return f"{labels[pair.source]} {verb} {labels[pair.other]}"
