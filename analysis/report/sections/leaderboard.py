"""A top-up's results: its sources and all earlier ones, by their judged scores."""

from dataclasses import replace

import pandas as pd

from analysis.evaluation.judged import judged_report
from analysis.evaluation.settings import Settings
from analysis.report import charts
from analysis.report.structure import Marked, Range, Report, Table
from analysis.report.subject import Subject
from extraction.common.wording import count, listing
from extraction.errors import UserError
from judging.dispatch.quotas import incomplete, is_complete
from judging.models import Study

TITLE = "Leaderboard"


def scored(subject: Subject) -> Report | UserError:
    """Later rounds are left out, so that they do not change a finished leaderboard."""
    study, key = subject.studies[0], (scored, subject.criterion)
    if key not in subject.shared:
        settings = Settings(criterion=subject.criterion)
        try:
            subject.shared[key] = judged_report(study, settings, study.runs(), study.rounds_so_far())
        except UserError as error:  # the earlier votes may be excluded or deleted
            subject.shared[key] = error
    return subject.shared[key]


def precision_ranges(scores: Table) -> pd.DataFrame:
    """Each source's corrected precision: `low` if its unjudged phrases are all wrong, and `high` if all are right."""
    frame = scores.frame
    assert frame is not None
    low = frame["corrected" if "corrected" in frame else "precision"]
    return frame[["source", "top", "judged"]].assign(low=low, high=low + (frame["precision_max"] - frame["precision"]))


def details(subject: Subject) -> list[Table]:
    """Winners are named only when the round is complete."""
    report = scored(subject)
    if isinstance(report, UserError):
        return []
    if is_complete(subject.studies[0]):
        return report.tables
    scores, pairs = report.tables
    assert pairs.frame is not None
    return [replace(scores, view=None, note=""), replace(pairs, frame=pairs.frame.assign(winner=None), view=None)]


def tables(subject: Subject) -> list[Table]:
    study, report = subject.studies[0], scored(subject)
    if isinstance(report, UserError):
        return [Table("leaderboard", TITLE, "", missing=str(report))]
    scores, pairs = details(subject)
    assert pairs.frame is not None
    rows, labels = precision_ranges(scores), report.labels
    beaten: dict[str, list[str]] = {source: [] for source in rows["source"]}
    for pair in pairs.frame.to_dict("records"):
        if pair["winner"] == pair["source"]:
            beaten[pair["source"]].append(pair["other"])
    best = [source for source, others in beaten.items() if 0 < len(others) == len(beaten) - 1]
    frame = rows.assign(wins=[len(others) for others in beaten.values()], best=rows["source"].isin(best))
    figures = [
        Marked(low, source in best) if low == high else Range(low, high)
        for source, low, high in rows[["source", "low", "high"]].itertuples(index=False)
    ]
    view = pd.DataFrame({"source": rows["source"], "precision": figures})
    if (rows["judged"] < 1).any():
        view["judged"] = rows["judged"]
    if complete := is_complete(study):
        view["beats"] = [", ".join(labels[other] for other in others) or None for others in beaten.values()]
    heading = f"Precision at {rows['top'].iloc[0]}"
    return [
        Table(
            "leaderboard",
            TITLE,
            "Each source’s judged precision, corrected for stricter or more lenient judges. A range shows what it "
            "can still become when its other phrases are judged. A win holds for these judges.",
            frame,
            chart=charts.intervals([labels[name] for name in beaten], rows[["low", "low", "high"]].to_numpy(), heading),
            headline=finding(beaten, best, labels) if complete else progress(study),
            note=" ".join([*report.notes, pairs.note]).strip(),
            view=view,
            headings={"precision": heading, "beats": "Wins against"},
            blanks={"beats": "none"},
            whole=True,
        )
    ]


def finding(beaten: dict[str, list[str]], best: list[str], labels: dict[str, str]) -> str:
    if best:
        return f"{labels[best[0]]} is the best source."
    losers = {other for others in beaten.values() for other in others}
    if not losers:
        return "No source is significantly better than another."
    unbeaten = [labels[source] for source in beaten if source not in losers]
    return f"No source wins against all the others. Unbeaten: {listing(unbeaten)}."


def progress(study: Study) -> str:
    needed = study.size * study.options.per_document
    done = needed - sum(incomplete(study).values_list("wanted", flat=True))  # type: ignore[misc]
    return f"{done:,} of {count(needed, 'submission')} so far. Winners are named when all are in."
