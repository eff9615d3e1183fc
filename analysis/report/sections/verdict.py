"""The opening sentences: who won, and how sure that is."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.report.structure import Table
from analysis.report.subject import Subject
from analysis.stats.verdict.sentence import Wording
from extraction.common.wording import count


def tables(subject: Subject) -> list[Table]:
    wording = wording_of(subject)
    return [
        Table(
            "verdicts",
            "Final verdict" if subject.verdict.final else "Verdict",
            wording.certainty(),
            pd.DataFrame({"verdict": [wording.sentence()]}),
            headline=wording.headline(),
            note=" ".join(one_address(subject)) if subject.verdict.withheld else "",
            view=pd.DataFrame(),
            compact=True,
        )
    ]


def headline(subject: Subject) -> str:
    """The verdict as one text, for a cell or a note."""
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
