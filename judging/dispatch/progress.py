"""How far invited judges have come: what each has left to do, and which fields have too few experts."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Exists, Max, OuterRef, QuerySet

from extraction.common.wording import count
from judging.dispatch import fields, identity, panel, rounds
from judging.dispatch.next_document import walk
from judging.models import Answer, Invitation, Item, Judge, Study


class ExpertProgress(NamedTuple):
    name: str
    covers: list[str] | None
    status: str
    done: int
    to_do: int
    passed_on: int
    corrections: int
    last_submission: datetime | None
    judge: str  # their code in votes and exclusions, once they have started


class FieldProgress(NamedTuple):
    field: str
    documents: int
    complete: int
    experts: int
    lacking_experts: int  # documents


def documents_left(study: Study, judge: Judge) -> tuple[int, QuerySet[Item]]:
    """How many documents the judge has still to do, and those of them that are known already."""
    options, answered = study.options, Answer.objects.filter(judge=judge.pk or 0, item=OuterRef("pk"))
    items = study.items.filter(~Exists(answered))
    if options.assign_by:
        items = fields.documents_left(study, judge)
    elif options.panel:
        items = items & panel.documents_of(study, judge, panel.seated(study) if judge.pk else [])
    elif not options.allocated:  # a skipped document does not come back
        passed = [walk(judge.code, step, study.size) for step in range(judge.step)] if judge.step > judge.done else []
        items = items.exclude(position__in=passed)
    elif not study.share:
        items = items.filter(judged__lt=options.per_document)
    if study.series:
        new = rounds.new_items(study, judge, items.order_by("position"), study.size)
        items = study.items.filter(pk__in=[item.pk for item in new])
    left = items.count()
    if not options.allocated:
        return left, items
    reserved = items.filter(pk__in=judge.next_places().values("item")) if judge.pk else items.none()
    return max(reserved.count(), min(left, study.share - judge.done) if study.share else left), reserved


def of_experts(study: Study, invitations: Sequence[Invitation]) -> list[ExpertProgress]:
    rows, judges = [], identity.invited_judges(study, [each.name for each in invitations])
    for each, judge in zip(invitations, judges, strict=True):
        work = study.answers.filter(judge=judge.pk or 0).aggregate(changes=Count("history"), last=Max("created"))
        left, passed = documents_left(study, judge)[0], fields.duties_of(study, judge).filter(passed=True).count()
        if rounds.has_withdrawn(study, judge):
            status, left = "withdrawn", 0
        elif not judge.pk:
            status = "not started"
        elif judge.is_excluded():
            status = "excluded"
        else:
            status = "working" if left else "finished"
        code = judge.code if judge.pk and not judge.withdrawn else ""
        amounts = judge.done, left, passed, work["changes"]
        rows.append(ExpertProgress(each.name, each.covers, status, *amounts, work["last"], code))
    return rows


def of_fields(study: Study) -> list[FieldProgress]:
    if not study.options.assign_by:
        return []
    experts = [expert for expert in fields.experts_of(study) if expert.available]
    lack, wanting = fields.lacking(study, experts), set(fields.wanting(study).values_list("pk", flat=True))
    return [
        FieldProgress(
            name,
            len(items),
            len(set(items) - wanting),
            sum(expert.covers(name) for expert in experts),
            sum(lack[item] > 0 for item in items),
        )
        for name, items in fields.items_by_field(study).items()
    ]


def field_warnings(study: Study) -> list[str]:
    return [
        f"The field “{each.field}” needs another expert for {count(each.lacking_experts, 'document')}."
        for each in of_fields(study)
        if each.lacking_experts
    ]


def idle_warnings(study: Study, invited: Sequence[str]) -> list[str]:
    experts = fields.experts_of(study) if study.options.assign_by else []
    return [
        f"{each.invitation.name} has no documents yet. Experts who have started keep theirs until you hand them over."
        for each in experts
        if each.invitation.name in invited and not (each.done or each.to_do)
    ]
