"""The tables of Jones and Paynter (2003)."""

import numpy as np
import pandas as pd

from analysis.report import charts
from analysis.report.structure import Table, headed
from analysis.report.subject import Subject
from analysis.stats import ratings
from analysis.stats.ratings import Friedman
from extraction.common.wording import count

NO_TEST = "The test needs a document on which two or more judges rated the same sources, with some different ratings."


def tables(subject: Subject) -> list[Table]:
    votes = subject.votes
    if not votes.design.rated:
        return []
    by_document = ratings.summary(votes, by_document=True)
    means, test = ratings.fully_rated(by_document, len(votes.sources)), ratings.friedman_by_document(votes)
    return [
        overall(subject, by_document),
        each_document(subject, by_document),
        rank_frequencies(subject, means),
        friedman(subject, test),
        pairs(subject, test),
        kendall(subject, test, means),
    ]


def overall(subject: Subject, by_document: pd.DataFrame) -> Table:
    setup, frame = subject.votes.setup, ratings.summary(subject.votes)
    unrated = [label for label, n in zip(setup.labels, frame["n"], strict=True) if not n and len(subject.votes)]
    notes = [subject.uneven, f"There is no rating yet of {', '.join(unrated)}." if unrated else ""]
    scale = f", from {setup.scale}" if setup.scale else ""
    view = frame.drop(columns="document").sort_values("rank", kind="stable")
    return Table(
        "ratings",
        "Ratings",
        f"The mean rating of each source's {setup.unit}s{scale}, with its standard deviation. "
        "A better rank may be due to chance: see the verdict.",
        pd.concat([frame, by_document[by_document["n"] > 0]], ignore_index=True),
        subject.no_votes,
        charts.bars([setup.labels[at] for at in view.index], view["mean"], "Mean rating", setup.low, setup.high),
        note=" ".join(filter(None, notes)),
        view=view,
    )


def each_document(subject: Subject, frame: pd.DataFrame) -> Table:
    votes = subject.votes
    grids = [
        frame[name].to_numpy(object, na_value=None).reshape(-1, len(votes.sources)) for name in ("rank", "mean", "sd")
    ]
    view = pd.DataFrame(np.stack(grids, axis=1).reshape(-1, len(votes.sources)), columns=headed(votes.setup.labels))
    view.insert(0, "Figure", np.tile(["rank", "mean", "SD"], len(votes.documents)))
    view.insert(0, "document", np.repeat(votes.documents, 3))
    meaning = "Each source's rank, mean rating and standard deviation per document. Ties get the better rank."
    return Table(
        "document_ratings",
        "Ratings by document",
        meaning,
        frame[frame["n"] > 0],
        subject.no_votes,
        view=view,
        digits=2,
        grouped=True,
        listing=True,
    )


def incomplete(subject: Subject, means: np.ndarray) -> str:
    lacking = len(subject.votes.documents) - len(means)
    return f"This leaves out {count(lacking, 'document')} on which a source has no rating." if lacking else ""


def rank_frequencies(subject: Subject, means: np.ndarray) -> Table:
    sources, counts = subject.votes.sources, ratings.rank_frequencies(means)
    ranks = np.arange(1, len(sources) + 1)
    view = pd.DataFrame(counts, columns=[f"Rank {rank}" for rank in ranks])
    view.insert(0, "source", sources)
    return Table(
        "rank_frequencies",
        "Rank frequencies",
        "The number of documents on which each source had each rank.",
        pd.DataFrame(
            {"source": np.repeat(sources, len(ranks)), "rank": np.tile(ranks, len(ranks)), "count": counts.ravel()}
        ),
        subject.no_votes or ("" if len(means) else "No document has a rating of every source yet."),
        note=incomplete(subject, means),
        view=view,
    )


def friedman(subject: Subject, test: Friedman) -> Table:
    votes = subject.votes
    frame = pd.DataFrame(
        {
            "document": votes.documents,
            "judges": test.blocks,
            "statistic": test.statistic,
            "df": np.maximum(test.sources - 1, 0),
            "p": test.p,
        }
    )
    tested = frame.dropna()
    gaps = {
        "Not tested (fewer than two judges, or only ties)": count(len(frame) - len(tested), "document"),
        "Tested without an unrated source": count(int((tested["df"] + 1 < len(votes.sources)).sum()), "document"),
        "Left out because a source that other judges rated is missing": count(
            len(votes) - int(test.blocks.sum()), "submission"
        ),
    }
    return Table(
        "friedman",
        "Friedman's test",
        "Tests whether the sources' ranks differ within one document, adjusted for ties. "
        "Each result applies only to that document, and is valid only if the results are checked once.",
        frame,
        subject.no_votes or (NO_TEST if tested.empty else ""),
        note=" ".join(f"{gap}: {many}." for gap, many in gaps.items() if len(tested) and not many.startswith("0 ")),
        view=tested,
        headings={"statistic": "χ²"},
        listing=True,
        digits=2,
    )


def pairs(subject: Subject, test: Friedman) -> Table:
    frame = ratings.differing_pairs(subject.votes, test)
    none = NO_TEST if np.isnan(test.statistic).all() else "No two sources differ within any document."
    return Table(
        "friedman_pairs",
        "Differences within a document",
        "For documents where Friedman's p is below 0.05, the pairs whose mean ranks differ by more than Siegel and "
        "Castellan's critical difference. Some pairs will differ by chance, so this is not used to name a winner.",
        frame,
        subject.no_votes or (none if frame.empty else ""),
        headings={"source": "Rated higher", "other": "Rated lower", "rank_difference": "Difference in mean rank"},
        listing=True,
        digits=2,
    )


def kendall(subject: Subject, test: Friedman, means: np.ndarray) -> Table:
    across = ratings.friedman(means, np.zeros(len(means), int), 1)
    frame = pd.DataFrame(
        {
            "document": pd.Series([None, *subject.votes.documents], dtype=object),
            "w": np.append(across.w, test.w),
            "chi2": np.append(across.statistic, test.statistic),
            "p": np.append(across.p, test.p),
        }
    )
    defined, note = frame[frame["w"].notna()], incomplete(subject, means)
    if np.isnan(across.statistic[0]):
        note = "W over all documents needs two documents with a rating of every source, and some different ratings."
    return Table(
        "kendall_w",
        "Kendall's W",
        "How well the judges of a document agree on the order of the sources, from 0 (not at all) to 1 (fully). "
        "The row “All” shows how well the documents agree with each other on that order.",
        frame,
        subject.no_votes or (NO_TEST if defined.empty else ""),
        note=note if len(defined) else "",
        view=defined,
        blanks={"document": "All"},
        listing=True,
        digits=2,
    )
