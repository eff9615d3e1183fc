"""Several studies next to each other (Hussey's Tables XXV to XXVII), and sets against phrases (Jones's Table 9)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.report.sections.by_design.checklist import HUSSEYS_F1, selection_frame
from analysis.report.sections.summary import best_of
from analysis.report.sections.verdict import headline
from analysis.report.structure import Marked, PValue, Table, headed
from analysis.report.subject import Subject
from analysis.stats import checklist, preferences, ratings
from analysis.stats.verdict.scores import scores
from extraction.common.wording import listing

FIGURES = {
    "submissions": "Submissions",
    "submissions_with_selection": "Submissions with a selection",
    "selected": "Selected",
    "possible": "Possible",
    "available": "Available",
    "mean_selected": "Mean selected",
    "judged_precision": "Judged precision",
    "precision": "Precision",
    "recall": "Recall",
    "f1": HUSSEYS_F1,
    "anova_p": "ANOVA p",
    "n": "Votes",
    "mean": "Mean rating",
    "sd": "SD",
    "rank": "Rank",
    "wins": "Wins",
    "win_rate": "Win rate",
}
AGAINST_GOLD = ["precision", "recall", "f1"]  # people are not shown these for the gold source itself


def figures(subject: Subject) -> pd.DataFrame:
    """A design's main figures, with a row for each source."""
    votes = subject.votes
    if votes.design.paired:
        frame = preferences.win_rates(votes, preferences.head_to_head(votes))
    elif votes.design.ticks_phrases:
        frame = selection_frame(subject).assign(anova_p=checklist.anova(votes)["p"][0])
        if subject.gold in votes.sources:
            pairs = subject.cooccurrence()
            frame = frame.merge(checklist.precision_recall(votes, pairs, subject.gold), on="source")
    else:
        frame = ratings.summary(votes)
    # As objects, so that counts stay whole numbers beside a study that has none.
    return frame[["source", *(name for name in FIGURES if name in frame)]].astype(object).assign(study=subject.name)


def stacked(subjects: Sequence[Subject]) -> pd.DataFrame:
    frame = pd.concat(map(figures, subjects), ignore_index=True)
    return frame[["study", "source", *(figure for figure in FIGURES if figure in frame)]]


def side_by_side(subjects: Sequence[Subject]) -> Table:
    frame = stacked(subjects)
    found = frame.set_index(["study", "source"]).to_dict("index")
    rows = []
    for source in frame["source"].unique():
        for figure in frame.columns[2:]:
            values = [found.get((subject.name, source), {}).get(figure) for subject in subjects]
            if figure == "anova_p":
                values = [value and PValue(value) for value in values]
            if not pd.isna(values).all() and not (source == subjects[0].gold and figure in AGAINST_GOLD):
                rows.append([source, FIGURES[figure], *values])
    view = pd.DataFrame(rows, columns=["source", "Figure", *headed(each.name for each in subjects)], dtype=object)
    return Table(
        "side_by_side",
        "Side by side",
        "Each source's main figures in each study.",
        frame,
        view=view,
        digits=4,
        grouped=True,
        whole=True,
    )


def scores_by_study(subjects: Sequence[Subject]) -> Table:
    rows, cells = [], []
    for subject in subjects:
        found, names = scores(subject.verdict), subject.votes.sources
        best = best_of(found, subject.verdict.given)
        rows += [(subject.name, names[row.source], row.mean, row.low, row.high) for row in found]
        cells.append({names[row.source]: Marked(row.mean, row.source in best) for row in found if row.mean is not None})
    frame = pd.DataFrame(rows, columns=["study", "source", "mean", "low", "high"])
    view = [[source, *(column.get(source) for column in cells)] for source in frame["source"].unique()]
    measures: dict[str, list[str]] = {}
    for each in subjects:
        scale = f" ({each.votes.setup.scale})" if each.votes.setup.scale else ""
        measures.setdefault(each.votes.design.score_heading + scale, []).append(each.name)
    return Table(
        "scores_by_study",
        "Sources by study",
        " ".join(f"{measure} in {listing(names)}." for measure, names in measures.items()),
        frame,
        "" if any(cells) else "There are no votes yet.",
        note="Bold: each study's best score among the sources that no other beats.",
        view=pd.DataFrame(view, columns=["source", *headed(each.name for each in subjects)], dtype=object),
        whole=True,
    )


def tables(subjects: Sequence[Subject]) -> list[Table]:
    verdicts = [(subject.name, len(subject.votes), headline(subject)) for subject in subjects]
    found = [
        Table(
            "verdicts",
            "Verdicts",
            "The verdict of each study. Differences between the studies are not tested.",
            pd.DataFrame(verdicts, columns=["study", "submissions", "verdict"]),
        ),
        scores_by_study(subjects),
        side_by_side(subjects),
    ]
    sets = [subject for subject in subjects if subject.votes.design.rated and subject.votes.design.unit == "set"]
    singles = [subject for subject in subjects if subject.votes.setup.unit == "phrase"]
    if len(sets) == len(singles) == 1:
        found.append(sets_and_phrases(*sets, *singles))
    return found


def sets_and_phrases(sets: Subject, singles: Subject) -> Table:
    frame = pd.DataFrame(
        {
            "phrase_mean": ratings.summary(singles.votes).set_index("source")["mean"],
            "set_mean": ratings.summary(sets.votes).set_index("source")["mean"],
        }
    ).sort_values(["phrase_mean", "set_mean"], ascending=False)
    both = frame.dropna()
    ranks = pd.DataFrame(ratings.ranked(both.to_numpy().T).T, both.index, ["phrase_rank", "set_rank"]).astype("Int64")
    frame = frame.join(ranks)[["phrase_mean", "phrase_rank", "set_mean", "set_rank"]]
    scales = {(each.votes.setup.low, each.votes.setup.high) for each in (sets, singles)}
    notes = [
        "Only the sources that both studies have are ranked." if len(both) < len(frame) else "",
        "The two scales differ, so only the ranks can be compared." if len(scales) > 1 else "",
    ]
    frame["difference"] = frame["set_mean"] - frame["phrase_mean"] if len(scales) == 1 else np.nan
    frame["rank_difference"] = frame["phrase_rank"] - frame["set_rank"]
    return Table(
        "sets_and_phrases",
        "Sets against single phrases",
        f"Each source's phrases judged one by one ({singles.name}) and as a set ({sets.name}). "
        "A positive difference means that the set did better.",
        frame.rename_axis("source").reset_index(),
        "" if len(both) else "No source has votes in both studies.",
        note=" ".join(filter(None, notes)),
        digits=2,
    )
