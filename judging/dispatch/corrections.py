"""Replacing an invited judge's submission. It keeps its number, so it is never counted twice."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from judging.criteria import criterion_names
from judging.models import Answer, FormerAnswer, Item, Judge, Study

VOTES = ("shown", "values", "scores", "indispensable", "comment")  # the attention check is not asked again
HISTORY = ("submission", "name", "document", "changed", "kind", "subject", "criterion", "before", "after")


def are_taken(study: Study) -> bool:
    """A study that has closed by itself still takes corrections, so that its last submission is not final at once."""
    return study.options.recruiter == "invitation" and (study.state == Study.State.OPEN or study.closed_by_itself)


def correct(study: Study, judge: Judge, item: Item, record: dict[str, Any]) -> None:
    """The earlier votes become history. Sending the same votes again, as a double click does, changes nothing."""
    with study.locked():
        answer = judge.answers.filter(item=item).first()  # a withdrawal may have deleted it
        if answer is None or meaning(vars(answer)) == meaning(record):
            return
        answer.history.create(**{name: getattr(answer, name) for name in VOTES})
        judge.answers.filter(pk=answer.pk).update(**{name: record[name] for name in VOTES})
        study.change()


def meaning(votes: dict[str, Any]) -> tuple[Any, ...]:
    """What a submission says, whatever the order of its page."""
    asked = len(votes["values"]) // max(1, len(votes["shown"]))
    by_unit = {shown: votes["values"][at * asked : (at + 1) * asked] for at, shown in enumerate(votes["shown"])}
    return by_unit, set(votes["indispensable"] or []), votes["comment"]


def history(study: Study) -> Iterator[dict[str, Any]]:
    """A row for each thing that a correction changed. It names people and sources, so it is only for the owner."""
    sources = study.source_names()
    corrected = study.answers.filter(pk__in=FormerAnswer.objects.values("answer")).order_by("pk")
    for answer in corrected.select_related("judge", "item__document").defer("item__document__text"):
        subjects = answer.item.phrases if study.options.design_description.unit == "phrase" else sources
        formers = list(answer.history.order_by("pk"))
        versions = [*(statements(study, each, subjects) for each in formers), statements(study, answer, subjects)]
        for former, (before, after) in zip(formers, pairwise(versions), strict=True):
            when = former.until.isoformat(timespec="seconds")
            for about in before | after:
                if (old := before.get(about, 0)) != (new := after.get(about, 0)):
                    row = (answer.pk, answer.judge.recruiter_id, answer.item.document.key, when, *about, old, new)
                    yield dict(zip(HISTORY, row, strict=True))


def statements(study: Study, votes: Answer | FormerAnswer, subjects: list[str]) -> dict[tuple[str, str, str], Any]:
    """By kind, phrase or source, and criterion."""
    cells = [("vote", subjects[shown], criterion) for shown in votes.shown for criterion in criterion_names(study)]
    kind = "indispensable" if study.options.indispensable else "added"
    named = {(kind, phrase, ""): 1 for phrase in votes.indispensable or []}
    return dict(zip(cells, votes.values, strict=True)) | named | {("comment", "", ""): votes.comment}


def history_rows(study: Study) -> list[Any]:
    """For a spreadsheet, with its header."""
    return [HISTORY, *(row.values() for row in history(study))]
