"""What cleansing took out, and the results before and after it."""

from dataclasses import replace

import numpy as np
import pandas as pd
from django.db.models import Count, Q

from analysis.report.sections.side_by_side import AGAINST_GOLD, FIGURES, stacked
from analysis.report.sections.verdict import headline
from analysis.report.structure import Table
from analysis.report.subject import Subject
from judging.models import Study

COLUMNS = ["rule", "reason", "source", "judges", "submissions", "phrases"]


def reasons(study: Study) -> pd.DataFrame:
    """The exclusions in force, counted by rule and reason. No judge is named."""
    grouped = study.exclusions.in_force().values_list("rule", "reason", "source__name")
    rows = grouped.annotate(Count("judge"), Count("answer"), phrases=Count("id", ~Q(phrase="")))
    listed = sorted(((rule or "by hand", *rest) for rule, *rest in rows), key=str)
    return pd.DataFrame(listed, columns=COLUMNS)


def tables(subject: Subject) -> list[Table]:
    if subject.study is None or subject.uncleansed is None:
        return []
    before, after = replace(subject, name="before", votes=subject.uncleansed), replace(subject, name="after")
    frame = stacked([before, after]).rename(columns={"study": "cleansing"})
    paired = frame.iloc[np.argsort(pd.factorize(frame["source"])[0], kind="stable")].copy()
    paired.loc[paired["source"] == subject.gold, frame.columns.intersection(AGAINST_GOLD)] = None
    return [
        Table(
            "before_after",
            "Before and after cleansing",
            "Each source's main figures before and after the exclusions. The other tables show the results after them.",
            frame,
            note=f"The verdict before cleansing: {headline(before)}",
            view=paired[["source", *frame.columns.drop(["source", "available"], errors="ignore")]],
            headings=FIGURES,
            digits=4,
            grouped=True,
            whole=True,
        ),
        *listed(subject),
    ]


def listed(subject: Subject) -> list[Table]:
    if subject.study is None or subject.uncleansed is None:
        return []
    return [
        Table(
            "exclusions",
            "Exclusions",
            "What is excluded from these results, and why. Each exclusion can be lifted (undone).",
            reasons(subject.study),
            headings={"submissions": "Single submissions"},
            blanks={"source": "all"},
            private=True,
        ),
    ]
