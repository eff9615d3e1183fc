"""The table for a paper: each source's score, interval and range of ranks, and the judges' agreement."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from analysis.report import charts
from analysis.report.sections import agreement
from analysis.report.structure import Marked, Range, Table
from analysis.report.subject import Subject
from analysis.stats.verdict import Verdict
from analysis.stats.verdict.claims import Claim
from analysis.stats.verdict.scores import Score, average_lists, scores
from analysis.stats.verdict.sentence import Wording
from extraction.common.wording import count

FIGURES = ["mean", "low", "high"]


def tables(subject: Subject) -> list[Table]:
    votes, verdict = subject.votes, subject.verdict
    setup, design = votes.setup, votes.design
    rows = sorted(scores(verdict), key=lambda row: (row.mean is None, -(row.mean or 0)))
    frame = pd.DataFrame(map(asdict, rows)).astype(dict.fromkeys(FIGURES, float))
    frame = frame.assign(source=[votes.sources[row.source] for row in rows], alpha=agreement.alpha(subject))
    frame.insert(0, "criterion", None)

    scope = Wording(verdict, setup).scope
    best = best_of(rows, verdict.given)
    marks = {row.source: mark(verdict, best, row.source) for row in rows}
    breaks = clusters([row.source for row in rows], verdict.given)
    view = pd.DataFrame(
        {
            "source": frame["source"],
            "mean": [Marked(row.mean, row.source in best, marks[row.source]) for row in rows],
            "interval": [None if row.low is None or row.high is None else Range(row.low, row.high) for row in rows],
            "rank": [Range(row.rank_low, row.rank_high) for row in rows],
        }
    )
    lengths = average_lists(verdict).loc[[row.source for row in rows], ["offered", "good"]].reset_index(drop=True)
    if unequal := lengths["offered"].nunique() > 1:
        most = lengths["good"][[row.source in verdict.given.unbeaten for row in rows]].max()
        frame = frame.join(lengths)
        view.insert(3, "offered", lengths["offered"])
        view.insert(4, "good", [Marked(None if np.isnan(good) else good, good == most) for good in lengths["good"]])
    tested = any(pair.pages for pair in verdict.given.comparisons)
    ranks = " and the ranks that the paired tests leave open" if tested else ""
    scale = f" ({setup.scale})" if setup.scale else ""
    legend = [
        "Bold: the best score." if best and rows[0].source in best else "",
        "Bold: the best score of a source that no other beats." if best and rows[0].source not in best else "",
        f"† Significantly worse than the best, {scope}." if "†" in marks.values() else "",
        f"‡ Significantly worse than the best, {scope} and in general." if "‡" in marks.values() else "",
        "Every source above a line is significantly better than every source below it." if breaks else "",
        about_lengths(subject) if unequal else "",
        without_winner([verdict]),
        agreement.in_words(subject),
    ]
    return [
        Table(
            "summary",
            "Summary",
            f"{design.score_heading}{scale} of each source, with its 95% interval{ranks}, "
            f"{scope} ({count(len(verdict.submitted), 'submission')})."
            if len(votes)
            else "",
            frame,
            subject.no_votes,
            charts.intervals(
                [setup.labels[row.source] for row in rows], frame[FIGURES].to_numpy(), design.score_heading + scale
            ),
            note=" ".join(filter(None, legend)) if len(votes) else "",
            view=view if tested else view.drop(columns="rank"),
            headings={"mean": design.score_heading, "interval": "95% interval", "rank": "Rank"},
            digits=3 if not design.rated else 2 if setup.high - setup.low <= 50 else 1,
            breaks=breaks,
            whole=True,
        )
    ]


def about_lengths(subject: Subject) -> str:
    rated = "A phrase counts from 0 at the lowest rating to 1 at the highest."
    return (
        "The lists differ in length, so the table also gives the phrases offered and the good ones in an average list. "
        + (rated if subject.votes.design.rated else "A good phrase is a ticked one.")
    )


def without_winner(verdicts: Sequence[Verdict]) -> str:
    """What a caption says if no source is marked. Sources that were never tested are not thereby alike."""
    pairs = [pair for verdict in verdicts for pair in verdict.given.comparisons]
    if not pairs or any(verdict.given.wins for verdict in verdicts):
        return ""
    if not any(pair.pages for pair in pairs):
        return "The sources have not been tested against each other."
    return "No source is significantly better than another."


def best_of(rows: list[Score], claim: Claim) -> list[int]:
    """A plain mean can flatter a source that met easy documents, so a source that another beats is never the best."""
    means = {row.source: row.mean for row in rows if row.mean is not None and row.source in claim.unbeaten}
    return [source for source, mean in means.items() if mean == max(means.values())]


def mark(verdict: Verdict, best: list[int], source: int) -> str:
    def behind(claim: Claim) -> bool:
        return any(win.source in best and win.other == source for win in claim.wins)

    return "‡" if behind(verdict.general) and not verdict.rules.panel else "†" if behind(verdict.given) else ""


def clusters(order: list[int], claim: Claim) -> list[int]:
    """The places in this order where every source above beats every source from there on."""
    wins = {(win.source, win.other) for win in claim.wins}
    return [at for at in range(1, len(order)) if all((a, b) in wins for a in order[:at] for b in order[at:])]
