"""Submissions in words, as a judge's page and a document's page list them."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from judging.designs.questionnaire import Questionnaire
from judging.models import Answer, Exclusion, Study

SIDES = {(1, 0): "Chose the first set", (0, 1): "Chose the second set", (0, 0): "Chose neither set"}


@dataclass(frozen=True)
class Described:
    answer: Answer
    summary: str
    votes: list[tuple[str, str]]  # a label, such as a rating, a side or a criterion, and what belongs to it


def for_listing(answers: QuerySet[Answer]) -> QuerySet[Answer]:
    """Oldest first, each with `excluded`."""
    excluded = Exists(Exclusion.objects.in_force().filter(answer=OuterRef("pk")))
    related = answers.select_related("judge", "item__document").defer("item__document__text", "judge__consent")
    return related.annotate(excluded=excluded).order_by("id")


def describe(study: Study, answer: Answer) -> Described:
    description, parts, item = study.options.design_description, Questionnaire(study.options).parts, answer.item
    if description.unit == "phrase":
        shown = [item.phrases[index] for index in answer.shown]
    else:
        sets = ([item.phrases[index] for index in item.lists[source]] for source in answer.shown)
        shown = ["; ".join(phrases) or "(no phrases)" for phrases in sets]
    given = [(part, answer.values[number :: len(parts)]) for number, part in enumerate(parts)]
    if description.rated:
        ratings = [[f"{part.name} {part.design.labels[str(value)]}".strip() for value in own] for part, own in given]
        return Described(answer, "", [(" · ".join(row), what) for what, *row in zip(shown, *ratings, strict=True)])
    if description.paired:
        sides = list(zip(("First", "Second"), shown, strict=True))
        summaries = [(part.name, SIDES[tuple(own)]) for part, own in given]
    else:
        sides, summaries = [], [(part.name, ticks_in_words(own, shown)) for part, own in given]
    if study.options.criteria:
        return Described(answer, "", summaries + sides)
    return Described(answer, summaries[0][1], sides)


def ticks_in_words(values: list[int], shown: list[str]) -> str:
    ticked = [phrase for value, phrase in zip(values, shown, strict=True) if value]
    return f"Ticked {len(ticked)} of {len(shown)}" + (f": {'; '.join(ticked)}" if ticked else "")
