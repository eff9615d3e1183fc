"""One document's votes, submission by submission (Hussey's Tables XVIII and XIX)."""

import numpy as np
import pandas as pd

from analysis.report.structure import Table
from analysis.report.subject import Subject
from extraction.errors import UserError

COLUMNS = 12  # submissions that fit across
TOTAL = "All of its phrases"


def sets_shown(subject: Subject, key: str) -> list[str]:
    item = subject.study and subject.study.items.filter(document__key=key).first()
    if not item:
        return [""] * len(subject.votes.sources)
    return ["; ".join(item.phrases[at] for at in offer) for offer in item.lists]


def table(subject: Subject, key: str, across: slice = slice(COLUMNS)) -> Table:
    everything, study = subject.votes, subject.study
    votes = everything.only((everything.documents == key)[everything.submissions["document"]])
    title = f"Votes on document {key}"
    what = votes.design.unit
    mark = "rating" if votes.design.rated else "vote (1 for yes)"
    meaning = f"Each submission's {mark} for each {what}. The sum and mean cover the submissions that showed it."
    if not len(votes):
        if not (study and study.items.filter(document__key=key).exists()):
            raise UserError(f"{subject.name} has no document {key!r}.")
        return Table("document", title, meaning, missing="This document has no votes yet, or all of them are excluded.")

    totals = votes.scores.assign(value=votes.scores["total"])
    if what == "set":
        cast = rows = totals.assign(phrase=np.array(sets_shown(subject, key), object)[totals["source"]], order=0)
    else:
        order = votes.phrases.groupby(["source", "phrase"])["rank"].transform("min")
        cast = votes.phrases.assign(phrase=votes.wording["text"].to_numpy()[votes.phrases["phrase"]], order=order)
        sums = [totals.assign(phrase=TOTAL, order=np.inf)] if votes.design.ticked and not votes.setup.top_up else []
        rows = pd.concat([cast, *sums], ignore_index=True)
    grid = rows.groupby(["source", "order", "phrase", "submission"])["value"].max().unstack()
    numbers = votes.submissions["id"].to_numpy()  # as in the votes file, and as `exclude` takes them
    view = grid.iloc[:, across].rename(columns=lambda at: f"#{numbers[at]}").convert_dtypes()
    # These come first, so that they are in view however many submissions follow.
    view.insert(0, "Sum", grid.sum(axis=1).convert_dtypes())
    view.insert(1, "Mean", grid.mean(axis=1))
    view = view.reset_index().drop(columns="order")
    names = np.array(votes.sources, object)
    frame = cast[["submission", "source", "phrase", "value"]].convert_dtypes()
    shown = len(grid.columns[across])
    return Table(
        "document",
        title,
        meaning,
        frame.assign(submission=numbers[cast["submission"]], source=names[cast["source"]]).infer_objects(),
        note=f"The columns show {shown:,} of {len(votes):,} submissions." if shown < len(votes) else "",
        view=view.assign(source=names[view["source"]]),
        headings={"phrase": what.capitalize()},
        grouped=True,
    )
