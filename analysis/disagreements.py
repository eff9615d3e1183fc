"""The phrases on which judges differ, and the final grades with which the owner settles them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from django.db.models import QuerySet
from django.utils import timezone

from analysis.models import FinalGrade
from extraction.common.wording import listing
from extraction.errors import UserError
from extraction.models import Document
from judging.criteria import criterion_names, position_in
from judging.models import Item, Study
from judging.setup.comparing import graded_rounds, scales
from judging.setup.pooling import duplicate_key

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Graded:
    document: Document
    phrase: str
    votes: dict[int, int]  # how many each value has
    final: FinalGrade | None


class Disagreements:
    """Those of one criterion, over a study and its rounds. `among` are the rounds within the researcher's reach."""

    def __init__(self, study: Study, criterion: str = "", among: Collection[Study] | None = None) -> None:
        study.require_phrase_votes()
        at = position_in(study, criterion)
        self.study, self.criterion = study, criterion_names(study)[at]
        self.rounds = graded_rounds(study, at, among)
        rated = study.options.design_description.rated
        self.labels = dict(sorted(scales(study.options)[self.criterion].items())) if rated else {0: "No", 1: "Yes"}

    @cached_property
    def key(self) -> Callable[[str], str]:
        return duplicate_key(self.study.options, self.study.corpus)

    def ranked(self, document: str = "") -> "DataFrame":
        """The phrases whose votes differ, or all those of the document with this id. The widest spread is first."""
        table = tallies(self.study, self.criterion, tuple((each, each.version()) for each in self.rounds))
        if not document:
            return table[table["spread"] > 0]
        ids = self.study.corpus.documents.filter(key=document).values_list("pk", flat=True)
        found = table[table["document"].isin(ids)]
        if found.empty:
            raise UserError(f"No document with the id {document!r} has votes in {self.study}.")
        return found

    def described(self, part: "DataFrame") -> list[Graded]:
        documents = Document.objects.in_bulk(set(part["document"].tolist()))
        in_force = self.record().filter(undone=None, item__document__in=documents).reverse()
        finals = {(each.item.document_id, self.key(each.phrase)): each for each in in_force}
        return [
            Graded(
                documents[row["document"]],
                row["phrase"],
                {value: row[value] for value in self.labels if row.get(value)},
                finals.get((row["document"], row["key"])),
            )
            for row in part.to_dict("records")
        ]

    def record(self) -> QuerySet[FinalGrade]:
        """Newest first, with those that were undone."""
        return FinalGrade.of(self.rounds).select_related("item__document").defer("item__document__text").reverse()

    def settle(self, document: str, phrase: str, value: int | None, by: str) -> None:
        """Undoes the phrase's final grade, and sets the next unless `value` is None. Repeating it changes nothing."""
        if value is not None and value not in self.labels:
            points = (label if label == str(each) else f"{each} ({label})" for each, label in self.labels.items())
            raise UserError(f"A final grade must be one of the scale's values, which are {listing(points)}.")
        new = None if value is None else self.proposed(document, phrase, value, by)
        with next(iter(self.rounds)).locked():  # the same lock from every round, and the first that a withdrawal takes
            in_force = self.record().filter(undone=None, item__document__key=document)
            earlier = [each for each in in_force if self.key(each.phrase) == self.key(phrase)]
            if [each.value for each in earlier] == ([value] if new else []):
                return
            FinalGrade.objects.filter(pk__in=[each.pk for each in earlier]).update(undone=timezone.now(), undone_by=by)
            if new:
                new.save()
            for each in self.rounds:
                each.change()

    def proposed(self, document: str, phrase: str, value: int, by: str) -> FinalGrade:
        """It belongs to the first round that voted on the phrase, so it outlasts a top-up that is deleted."""
        phrases = self.ranked(document)
        for row in phrases[phrases["key"] == self.key(phrase)].to_dict("records"):
            study, criterion = list(self.rounds.items())[row["round"]]
            item = Item.objects.get(study=study, document=row["document"])
            return FinalGrade(study=study, item=item, criterion=criterion, phrase=row["phrase"], value=value, by=by)
        raise UserError(f"The phrase {phrase!r} has no votes that count in the document {document!r}.")


@lru_cache(maxsize=2)
def tallies(study: Study, criterion: str, versions: tuple[tuple[Study, str], ...]) -> "DataFrame":
    """A row for each phrase: document, key, phrase, its first round, spread, and a column of counts for each value."""
    from analysis.grades import PHRASE, grades_of

    grades = grades_of(study, criterion, among=dict(versions))
    votes = grades.votes[grades.given]
    groups = votes.groupby(PHRASE, sort=False)
    table = groups[["phrase", "round"]].first().assign(spread=groups["value"].var(ddof=0).round(9), votes=groups.size())
    counts = votes.groupby([groups.ngroup(), "value"]).size().unstack(fill_value=0)
    table = table.reset_index().join(counts)
    # The order of the votes could give a source away, so it never breaks a tie.
    return table.sort_values(["spread", "votes", *PHRASE], ascending=[False, False, True, True])
