"""How far the judges agree, and which phrases they find suitable once each is trusted as far as they deserve."""

import numpy as np
import pandas as pd

from analysis.report.structure import Table
from analysis.report.subject import Subject
from analysis.stats.agreement import Level
from analysis.stats.consensus import dawid_skene
from analysis.stats.votes import Votes


def tables(subject: Subject) -> list[Table]:
    votes = subject.votes
    if votes.setup.unit == "set":
        return [agreement(subject)]
    meaning = "suitable" if votes.design.ticked else "above the middle of the scale"
    frame = consensus(votes)
    # With one vote for each phrase, the probabilities would only repeat the votes.
    repeated = (frame["votes"] > 1).any()
    return [
        agreement(subject),
        Table(
            "consensus",
            "Consensus",
            f"The probability that each phrase is {meaning}, estimated with more weight on reliable judges "
            "(Dawid and Skene).",
            frame if repeated else frame[:0],
            missing=subject.no_votes or ("" if repeated else "A consensus needs several votes on the same phrase."),
            private=True,  # phrases are pieces of the documents' texts
            listing=True,
        ),
    ]


def agreement(subject: Subject) -> Table:
    votes = subject.votes
    tally = subject.tally
    level, kappa, shared = level_of(votes), tally.fleiss_kappa(), tally.sizes
    row = {"alpha": alpha(subject), "kappa": kappa, "level": level, "units": len(shared), "votes": int(shared.sum())}
    what = "two sets" if votes.design.paired else votes.design.unit
    missing = "" if tally.varies else "All of these votes are the same, so agreement beyond chance is undefined."
    return Table(
        "agreement",
        "Agreement",
        f"How well judges agree on the same {what} of a document: 1 is perfect agreement, and 0 is chance.",
        pd.DataFrame([row]).astype({"alpha": float, "kappa": float}),
        missing=subject.no_votes or (missing if len(shared) else f"No two judges have judged the same {what}."),
        note="Alpha gives partial credit to close ratings. Kappa counts only equal ratings as agreement."
        if level == "interval"
        else "",
        headings={"alpha": "Krippendorff's alpha", "kappa": "Fleiss' kappa", "units": "Judged twice or more"},
    )


def level_of(votes: Votes) -> Level:
    return "interval" if votes.design.rated else "nominal"


def alpha(subject: Subject) -> float | None:
    return subject.tally.krippendorff_alpha(level_of(subject.votes))


def in_words(subject: Subject) -> str:
    """The judges' agreement as one sentence, for a caption or the methods paragraph."""
    if (found := alpha(subject)) is not None:
        return f"Agreement between judges is Krippendorff’s α = {found:z.2f} ({level_of(subject.votes)})."
    reason = "all repeated votes are the same" if len(subject.tally.sizes) else "nothing was judged twice"
    return f"Agreement between judges is undefined, because {reason}."


def consensus(votes: Votes) -> pd.DataFrame:
    """Every judged phrase by document, the likeliest first. A rating is a yes if it is above the scale's middle."""
    ballots, wording = votes.ballots, votes.wording
    phrase, judge, yes = ballots["phrase"].to_numpy(), ballots["judge"].to_numpy(), votes.approved()
    probability, document = dawid_skene(phrase, judge, yes), wording["document"].to_numpy()
    # Rounding keeps the order of equal votes from depending on the order in which they were added up.
    order = np.lexsort((-probability.round(9), document))
    return pd.DataFrame(
        {
            "document": pd.Series(votes.documents[document[order]], dtype=object),
            "phrase": pd.Series(wording["text"].to_numpy()[order], dtype=object),
            "probability": probability[order],
            "votes": np.bincount(phrase)[order],
            "yes": np.bincount(phrase, yes).astype(int)[order],
        }
    )
