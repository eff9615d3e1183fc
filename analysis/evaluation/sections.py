"""The tables of `evaluate`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from analysis.evaluation.conventions import CONVENTIONS, Convention
from analysis.evaluation.figure import accuracy_chart
from analysis.evaluation.means import SIGNIFICANT, MeanScores, Row
from analysis.evaluation.order import label
from analysis.evaluation.settings import TABLES, Settings
from analysis.report.structure import Heading, Marked, Table
from extraction.text.scores import Score

HEADINGS = {
    "f1_low": "F1 low",
    "f1_high": "F1 high",
    "of_all": "Accuracy of all",
    "holm_p": "Holm’s p",
    **{f"map{end}": f"MAP{end.replace('_', ' ')}" for end in ("", "_low", "_high")},
    **{f"ndcg{end}": f"nDCG{end.replace('_', ' ')}" for end in ("", "_low", "_high")},
}
# How a title says the value of a column that is the same in every row.
IN_TITLE = {"corpus": "{}", "top": "top {}", "match": "{} match", "phrases": "", "model": "{}"}
IN_TITLE |= {"convention": "{} convention"}
MARKS = (
    "The best F1 is in bold. † means that it is significantly higher than every other "
    f"(paired randomisation test, Holm’s p < {SIGNIFICANT})."
)
CUT_OFFS = {"M": "M is the whole list.", "O": "O is the number of gold phrases."}


def with_interval(summary: MeanScores, at: int, name: str, measure: str = "") -> Row:
    low, high = summary.interval(measure or name, at)
    return {name: summary.of(measure or name)[at], f"{name}_low": low, f"{name}_high": high}


def accuracy(summary: MeanScores, at: int) -> Row:
    means, baseline = summary.of("accuracy"), summary.selection.baseline
    increase = means[at] - means[summary.selection.runs.index(baseline)] if baseline else np.nan
    return {"accuracy": means[at], "increase": increase}


def scores(summary: MeanScores, at: int) -> Row:
    means = {name: summary.of(name)[at] for name in ("precision", "recall")}
    return means | with_interval(summary, at, "f1") | accuracy(summary, at)


def matched(summary: MeanScores, at: int) -> Row:
    number, total = round(np.nan_to_num(summary.of("accuracy")[at]) * summary.documents), summary.selection.total
    return {"matched": number, **accuracy(summary, at), "all_documents": total, "of_all": number / total}


def micro(summary: MeanScores, at: int) -> Row:
    means = {name: summary.of(f"micro_{name}")[at] for name in ("precision", "recall")}
    return means | with_interval(summary, at, "f1", "micro_f1")


def ranking(summary: MeanScores, at: int) -> Row:
    return with_interval(summary, at, "map") | with_interval(summary, at, "ndcg")


def standing(summary: MeanScores, at: int) -> Row:
    name = summary.names[at]
    return with_interval(summary, at, "f1") | {"best": name in summary.best, "significant": name == summary.winner}


def each_source(summaries: list[MeanScores], figures: Callable[[MeanScores, int], Row]) -> Iterator[Row]:
    for summary in summaries:
        for at, name in enumerate(summary.names):
            yield summary.row(name, documents=summary.documents, **figures(summary, at))


def intervals(summary: MeanScores) -> Iterator[Row]:
    for at, name in enumerate(summary.names):
        for measure in Score._fields:
            low, high = summary.interval(measure, at)
            yield summary.row(name, measure=measure, value=summary.of(measure)[at], low=low, high=high)


def marked_f1(summaries: list[MeanScores]) -> list[Marked]:
    """One cell for each row of `each_source`."""
    return [
        Marked(None if np.isnan(row["f1"]) else float(row["f1"]), row["best"], "†" if row["significant"] else "")
        for row in each_source(summaries, standing)
    ]


def table(name: str, meaning: str, rows: Iterable[Row], title: str = "", **more: Any) -> Table:
    """People read the columns that are the same in every row once, in the title."""
    frame, title = pd.DataFrame(rows), title or TABLES[name]
    if frame.empty:
        return Table(name, title, meaning, None, "A comparison needs two sources and two documents.")
    if "other" in frame:
        frame.insert(list(frame).index("source") + 1, "other", frame.pop("other"))
    same = [column for column in IN_TITLE if column in frame and frame[column].nunique() == 1]
    case = ", ".join(filter(None, (IN_TITLE[column].format(frame[column].iloc[0]) for column in same)))
    view = frame.drop(columns=same + (["increase"] if "increase" in frame and frame["increase"].isna().all() else []))
    return Table(name, f"{title} ({case})" if case else title, meaning, frame, view=view, headings=HEADINGS, **more)


def scores_table(summaries: list[MeanScores], convention: Convention) -> Table:
    meaning = f"How well each source matches the gold phrases, with a 95% interval for F1. {convention.meaning}"
    plain = table("scores", meaning, each_source(summaries, scores), note=marks_note(summaries))
    assert plain.view is not None
    view = plain.view.assign(f1=marked_f1(summaries))
    return replace(plain, view=view, headings=HEADINGS | {"f1": "F1 on the corpus"})


def side_by_side(name: str, title: str, summaries: list[MeanScores], convention: Convention) -> Table:
    """A row for each source, and a column of F1 for each kind of phrase and each cut-off."""
    tops = dict.fromkeys(str(summary.case.top) for summary in summaries)
    meaning = " ".join([convention.meaning, *(CUT_OFFS[top] for top in tops if top in CUT_OFFS)])
    long = table(name, meaning, each_source(summaries, standing), title, note=marks_note(summaries))
    assert long.view is not None
    groups = [column for column in ("corpus", "match") if column in long.view]
    headings = (label(summary.case) for summary in summaries for _ in summary.names)
    rows: dict[tuple, dict] = {}
    for row, heading, cell in zip(long.view.to_dict("records"), headings, marked_f1(summaries), strict=True):
        key = {column: row[column] for column in (*groups, "source")}
        rows.setdefault(tuple(key.values()), key)[Heading(heading[0].upper() + heading[1:])] = cell
    breaks = [at for at, (before, key) in enumerate(pairwise(rows), 1) if before[:-1] != key[:-1]]
    return replace(long, view=pd.DataFrame(rows.values()), breaks=breaks, whole=True)


def marks_note(summaries: list[MeanScores]) -> str:
    return MARKS if any(summary.best for summary in summaries) else ""


def match_tables(summaries: list[MeanScores], settings: Settings) -> list[Table]:
    convention = CONVENTIONS[settings.convention]
    accuracies = list(each_source(summaries, matched))
    divided = [summary for summary in summaries if summary.case.phrases != "all"]
    tables = [
        scores_table(summaries, convention),
        table(
            "accuracy",
            "The share of documents with at least one match, and its increase over the source “random”. "
            "The last column also counts the documents without gold phrases, as Hussey’s Reuters row does.",
            accuracies,
            chart=accuracy_chart(pd.DataFrame(accuracies)),
        ),
        side_by_side("f1", TABLES["f1"], summaries, convention),
        *([side_by_side("paper", "F1 of present and absent keyphrases", divided, convention)] if divided else []),
    ]
    if not settings.brief:
        tables += further_tables(summaries, convention)
    by_name = {each.name: replace(each, digits=convention.digits) for each in tables}
    return [by_name[name] for name in TABLES if name in by_name]


def further_tables(summaries: list[MeanScores], convention: Convention) -> list[Table]:
    ideal = "the source’s own matches" if convention.own_ideal else "the gold phrases"
    return [
        table(
            "differences",
            "The first source’s score minus the second’s on the same documents, with a 95% interval. "
            "A difference is significant if Holm’s p, which is corrected for the number of pairs, is below 0.05.",
            (row for summary in summaries for measure in ("f1", "accuracy") for row in summary.pairs(measure)),
        ),
        table(
            "intervals",
            "Each measure with its 95% bootstrap interval over documents.",
            (row for summary in summaries for row in intervals(summary)),
        ),
        table(
            "micro",
            "Matches and phrases are added up over the documents before they are divided. F1 has a 95% interval.",
            each_source(summaries, micro),
        ),
        table(
            "ranking",
            "Mean average precision and normalised discounted cumulative gain, with 95% intervals. Both are higher "
            f"when the matches come early in a list. For nDCG, the ideal list starts with {ideal}.",
            each_source(summaries, ranking),
        ),
    ]


def semantic_tables(rows: list[Row]) -> list[Table]:
    variety, agreement = ["repeated_stems", "mean_cosine"], ["precision", "recall", "f1", "f1_low", "f1_high"]

    def without(names: list[str]) -> list[Row]:
        return [{name: value for name, value in row.items() if name not in names} for row in rows]

    return [
        table(
            "semantic",
            "Precision is the mean cosine of a phrase to its nearest gold phrase, and recall is the reverse, as in "
            "KPEval. Whole lists are scored. Compare only figures that come from the same model.",
            without(variety),
        ),
        table(
            "variety",
            "The share of a list’s stems that repeat an earlier one, and the mean cosine between its phrases, as in "
            "KPEval. Lower figures mean more variety. Exact repeats of a phrase do not count, as an import drops them.",
            without(agreement),
        ),
    ]
