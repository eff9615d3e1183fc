"""One grade for each document and phrase, from the votes of a study and its rounds."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

import numpy as np
import pandas as pd

from analysis.models import FinalGrade
from analysis.stored_votes import any_of, columns, decoded, flattened, starts
from extraction.common.wording import count
from extraction.errors import Note, UserError
from judging.added import added_phrases
from judging.criteria import position_in
from judging.designs import design_of
from judging.exclusions import ExcludedPhrases, counted
from judging.models import Item, Study
from judging.setup.comparing import graded_rounds, same_criterion
from judging.setup.pooling import duplicate_key

PHRASE = ["document", "key"]  # what makes a phrase the same one in every round


@dataclass(frozen=True, eq=False)
class Grades:
    study: Study
    rounds: list[Study]  # those that ask the same question on the same scale, oldest first
    left_out: list[Study]  # the other rounds
    criterion: int  # its position in `study`
    gains: dict[int, float]  # what each point of the scale is worth, from the lowest point up
    key: Callable[[str], str]  # phrases with the same key are one phrase
    # A row for each vote: round (its place in `rounds`), submission, judge, document (three primary keys),
    # key, phrase (as shown), value, gain, and cast (whether the judge gave this value on a shown phrase).
    votes: pd.DataFrame
    finals: dict[tuple[int, str], int]  # the points that the owner has set, by document and key

    @property
    def notes(self) -> list[Note]:
        simulated = any(each.simulated for each in self.rounds)
        notes = [Note("These votes are simulated.", warning=True)] if simulated else []
        for each in self.left_out:
            alike = same_criterion(self.study, self.criterion, each) is not None
            why = "its votes are simulated" if alike else "its question or its scale is not the same"
            notes.append(Note(f"The round {each} is left out, because {why}."))
        if finals := int(self.table["final"].sum()):
            notes.append(Note(f"The study's owner has set the final grade of {count(finals, 'phrase')}."))
        return notes

    @property
    def given(self) -> pd.Series:
        """Which votes are a judge's own word: all but the zeros that stand for excluded phrases."""
        return self.votes["cast"] | (self.votes["value"] > 0)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each phrase that has a grade: document, key, phrase (as first shown), grade, votes and final.

        Where `final` is true, the grade is the gain of the owner's point. Elsewhere it is the mean gain of the votes.
        """
        groups = self.votes.assign(given=self.given).groupby(PHRASE, sort=False)
        table = groups.agg(phrase=("phrase", "first"), grade=("gain", "mean"), votes=("gain", "size"))
        table["final"] = groups["given"].any() & table.index.isin(list(self.finals))
        gains = [self.gains[self.finals[phrase]] for phrase in table.index[table["final"]]]
        table.loc[table["final"], "grade"] = np.array(gains, float)
        return table.reset_index()


def grades_of(study: Study, criterion: str = "", gains: str = "", among: Collection[Study] | None = None) -> Grades:
    """`gains` is written as 0,0,1. `among` are the rounds that the reader may see; the default is all."""
    study.require_phrase_votes()
    at = position_in(study, criterion)
    design = design_of(study.options.by_criterion[at])
    worth = gains_of(gains, range(int(design.low), int(design.high) + 1))
    rounds, key = graded_rounds(study, at, among), cache(duplicate_key(study.options, study.corpus))
    parts = [round_votes(each, rounds[each], key).assign(round=number) for number, each in enumerate(rounds)]
    votes = pd.concat(parts, ignore_index=True)
    votes["gain"] = votes["value"].map(worth).astype(float)
    left_out = [each for each in study.rounds() if each not in rounds and (among is None or each in among)]
    in_force = FinalGrade.of(rounds).filter(undone=None).values_list("item__document", "phrase", "value")
    finals = {(document, key(phrase)): value for document, phrase, value in in_force}
    return Grades(study, list(rounds), left_out, at, worth, key, votes, finals)


def gains_of(written: str, points: range) -> dict[int, float]:
    try:
        gains = [float(word) for word in written.replace(",", " ").split()] or np.linspace(0, 1, len(points)).tolist()
    except ValueError:
        gains = []
    if len(gains) != len(points) or not all(0 <= gain <= 1 for gain in gains) or gains != sorted(gains):
        example = ",".join(["0"] * (len(points) - 1) + ["1"])
        raise UserError(
            f"The gains must be {len(points)} numbers from 0 to 1, one for each point of the scale "
            f"from the worst to the best, such as {example}. No gain may be lower than the one before it."
        )
    return dict(zip(points, gains, strict=True))


def round_votes(study: Study, criterion: int, key: Callable[[str], str]) -> pd.DataFrame:
    """Every vote that counts, and the judges' added phrases."""
    *numbers, shown, values = columns(counted(study).order_by("id"), ["id", "judge", "item"], ["shown", "values"])
    submissions, judges, voted_on = (np.array(each, np.int64) for each in numbers)
    items = Item.objects.filter(pk__in=any_of(voted_on)).order_by("id")
    ids, documents, pools = columns(items, ["id", "document"], ["phrases"])
    pools = list(decoded(pools))
    index, lengths = flattened(decoded(shown))
    item = np.repeat(np.searchsorted(ids, voted_on), lengths)
    phrase = starts(np.fromiter(map(len, pools), np.int64))[item] + index
    texts = np.fromiter(chain.from_iterable(pools), object)
    votes = pd.DataFrame(
        {
            "submission": np.repeat(submissions, lengths),
            "judge": np.repeat(judges, lengths),
            "document": np.array(documents, np.int64)[item],
            "key": pd.Series(np.fromiter(map(key, texts), object)[phrase], dtype=object),
            "phrase": pd.Series(texts[phrase], dtype=object),
            "value": flattened(decoded(values))[0][criterion :: len(study.options.by_criterion)],
            "cast": True,
        }
    )
    if (excluded := ExcludedPhrases(study)).phrases:
        rows = items.values_list("phrases", "lists", "document__key")
        votes["cast"] = ~np.array([out for row in rows for out in excluded.in_pool(*row)], bool)[phrase]
    if study.options.design_description.ticked:  # an excluded phrase loses its tick, but a rating is left out
        votes["value"] = votes["value"].where(votes["cast"], 0)
    else:
        votes = votes[votes["cast"]]
    if added := list(added_phrases(study, key)):
        best = int(design_of(study.options.by_criterion[criterion]).high)
        return pd.concat([votes, pd.DataFrame(added).assign(value=best, cast=False).astype(votes.dtypes)])
    return votes
