"""A votes file's submissions, in the form that a study stores: one vote on each thing, for every criterion."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from analysis.criteria import CriterionVotes
from analysis.stats.votes import ATTENTIVE, PLACE, SAME_ADDRESS, Votes
from extraction.errors import UserError
from extraction.text.normal import caseless

Spellings = dict[tuple[str, str], str]  # by document and caseless phrase


@dataclass
class Submission:
    id: str
    judge: str
    document: str
    same_address_as: str
    indispensable: list[str] | None
    attentive: bool | None
    by_model: bool
    # For each source drawn, its phrases with their ranks. A whole set is one empty phrase, and its rank is its place.
    lists: dict[str, dict[str, int]] = field(default_factory=dict)
    values: dict[str, list[int]] = field(default_factory=dict)  # by phrase, or for sets by source

    def fault(self, cause: str, command: str = "") -> UserError:
        return UserError(f"Submission {self.id} of the file {cause}", command=command)


def submissions_of(criteria: Sequence[CriterionVotes]) -> list[Submission]:
    """People's in their order of arrival, and then each model's."""
    spellings: Spellings = {}
    first, *others = (on_criterion(each, spellings) for each in criteria)
    for criterion, other in zip(criteria[1:], others, strict=True):
        for key in first | other:
            ours, theirs = first.get(key), other.get(key)
            if not (ours and theirs and ours.values.keys() == theirs.values.keys()):
                raise (first | other)[key].fault(
                    f"does not vote on the same things for “{criteria[0].name}” and “{criterion.name}”. A study has "
                    "every criterion on each page, so import each criterion from a file of its own."
                )
            for unit, values in ours.values.items():
                values += theirs.values[unit]
    return list(first.values())


def on_criterion(criterion: CriterionVotes, spellings: Spellings) -> dict[Any, Submission]:
    """A file may number each criterion's submissions separately, so their keys hold no id."""
    found, seen = {}, Counter[Any]()
    for votes in [criterion.votes, *criterion.models.values()]:
        for each in read_off(votes, votes is not criterion.votes, spellings):
            page = (each.by_model, each.judge, each.document, frozenset(each.lists))
            seen[page] += 1
            found[page, seen[page]] = each
    return found


def read_off(votes: Votes, by_model: bool, spellings: Spellings) -> list[Submission]:
    found = [
        Submission(
            row["id"],
            votes.judges[row["judge"]],
            votes.documents[row["document"]],
            row[SAME_ADDRESS],
            row["indispensable"] if isinstance(row["indispensable"], list) else None,
            row[ATTENTIVE] if isinstance(row.get(ATTENTIVE), bool) else None,
            by_model,
        )
        for row in votes.submissions.to_dict("records")
    ]
    for at, source in zip(votes.scores["submission"].tolist(), votes.scores["source"].tolist(), strict=True):
        found[at].lists[votes.sources[source]] = {}
    if by_phrase := votes.setup.unit == "phrase":
        wording = zip(votes.documents[votes.wording["document"]], votes.wording["text"], strict=True)
        texts = [spellings.setdefault((document, caseless(text)), text) for document, text in wording]
        rows = votes.phrases
    else:
        texts = [""]
        rows = votes.scores.assign(phrase=0, rank=votes.scores.get(PLACE, 0), value=votes.scores["total"])
    cells = (rows[name].tolist() for name in ("submission", "source", "phrase", "rank", "value"))
    for at, code, text, rank, value in zip(*cells, strict=True):
        each, source, phrase = found[at], votes.sources[code], texts[text]
        if value % 1:
            raise each.fault(f"has the rating {value:g}, but a study's ratings are whole numbers.")
        if phrase in each.lists[source]:
            raise each.fault(f"has {phrase!r} twice for {source}, in two spellings. Keep one of them.")
        if each.values.setdefault(phrase if by_phrase else source, [int(value)]) != [value]:
            raise each.fault(
                f"has two different votes on {phrase!r}. If its sources were judged separately, give each of them "
                "its own submission, and name it in a column sources.",
                command="If a phrase was excluded for one source, export the votes with --uncleansed.",
            )
        each.lists[source][phrase] = rank
    for each in found if votes.design.paired else []:
        if len(each.values) != 2 or sum(value for (value,) in each.values.values()) > 1:
            raise each.fault("is not a choice of at most one of two sets. For a tie, give both sets the value 0.")
    return found
