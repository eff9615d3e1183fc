"""The tables and charts of Hussey et al. (2012)."""

import numpy as np
import pandas as pd

from analysis.report import charts
from analysis.report.structure import Table, headed
from analysis.report.subject import Subject
from analysis.stats import checklist

HUSSEYS_F1 = "Hussey’s F1 (ticked phrases)"


def main(subject: Subject) -> list[Table]:
    if not subject.votes.design.ticks_phrases:
        return []
    pairs = subject.cooccurrence()
    return [cooccurrence(subject, pairs), precision_recall(subject, pairs), anova(subject)]


def selection_frame(subject: Subject) -> pd.DataFrame:
    available = list(subject.study.sources.values_list("available", flat=True)) if subject.study else None
    return checklist.selections(subject.votes, available)


def selections(subject: Subject) -> list[Table]:
    if not subject.votes.design.ticks_phrases:
        return []
    frame, labels = selection_frame(subject), subject.votes.setup.labels
    counts = ["available", "possible", "selected"][subject.study is None :]
    return [
        Table(
            "judged_precision",
            "Judged precision",
            "For each source, the number of phrases that judges ticked divided by the number that they were shown.",
            frame[["source", "possible", "selected", "judged_precision"]],
            subject.no_votes,
            charts.bars(labels, frame["judged_precision"], "Share ticked"),
            note=subject.uneven,
            headings={"possible": "Shown", "selected": "Ticked"},
            digits=4,
            repeats=True,
        ),
        Table(
            "selections",
            "Selections",
            "Hussey’s counts: how many phrases each source has in the study (available), how many judges were shown "
            "(possible), and how many they ticked (selected).",
            frame,
            subject.no_votes,
            charts.log_bars(labels, {name.capitalize(): frame[name] for name in counts}, "Phrases"),
            note=subject.uneven
            if subject.study or subject.rounds
            else "A votes file does not say how many phrases were available.",
            digits=5,
        ),
    ]


def cooccurrence(subject: Subject, pairs: pd.DataFrame) -> Table:
    labels = subject.votes.setup.labels
    counts, shares = (
        pairs[name].to_numpy(float, na_value=np.nan).reshape(len(labels), -1) for name in ("count", "share")
    )
    view = pd.DataFrame(counts, columns=headed(labels)).astype("Int64")
    view.insert(0, "source", subject.votes.sources)
    note = f"Match rule “{subject.match}”: {subject.rule().meaning}."
    return Table(
        "cooccurrence",
        "Co-occurrence",
        "How many ticked phrases of the row's source were also offered by the column's source on the same page.",
        pairs,
        subject.no_votes,
        charts.heat_map(labels, labels, counts, np.nan_to_num(shares), "Also offered by", "Ticked"),
        note="" if subject.no_votes else note,
        view=view,
        matched=True,
        compact=True,
    )


def precision_recall(subject: Subject, pairs: pd.DataFrame) -> Table:
    known = subject.gold in subject.votes.sources
    gold = subject.labels[subject.gold] if known else "the gold source"
    frame = checklist.precision_recall(subject.votes, pairs, subject.gold) if known else None
    return Table(
        "precision_recall",
        "Precision and recall",
        f"How well each source's ticked phrases match the phrases that {gold} offered. "
        "This measure depends on the votes, unlike an automatic F1, but does not show which source judges preferred.",
        frame,
        subject.no_votes
        if known
        else f"There is no gold source for this table, as “{subject.gold}” was not judged. Choose one that was.",
        note="Each figure counts only the pages that showed the gold source too." if known and subject.uneven else "",
        # The data keep the gold source's own row, which Hussey prints too. As a score, it would mislead.
        view=None if frame is None else frame[frame["source"] != subject.gold],
        headings={"f1": HUSSEYS_F1},
        matched=True,
        compact=True,
        digits=4,
    )


def anova(subject: Subject) -> Table:
    frame = checklist.anova(subject.votes)
    between, within, _ = frame["df"]
    missing = ""
    if not between:
        missing = "The test needs votes on two sources or more."
    elif not within:
        missing = "The test needs two submissions or more."
    elif np.isnan(frame["f"][0]):
        missing = "There is no variance to test against: each source got the same number of ticks in every submission."
    return Table(
        "anova",
        "ANOVA",
        "Hussey's test of whether the number of ticks per submission differs between sources. It assumes that "
        "votes are independent and that the results are checked only once, so it is not used to name a winner.",
        frame,
        subject.no_votes or missing,
        headings={"sum_squares": "Sum of squares"},
        blanks=dict.fromkeys(["mean_square", "f", "p"], ""),
        digits=2,
        compact=True,
    )
