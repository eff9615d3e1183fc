"""Taking votes out of the results: reversibly by a researcher, or for good by the judge who gave them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from extraction.errors import UserError
from extraction.text.normal import caseless, normalise
from judging.dispatch import fields, quotas, shares
from judging.models import Answer, Duty, Exclusion, Judge, Place, Source, Study
from judging.signals import judge_withdrew


def covered(study: Study) -> Q:
    """The answers that an exclusion of a judge or of a submission covers."""
    active = study.exclusions.in_force()
    judges, answers = active.exclude(judge=None).values("judge"), active.exclude(answer=None).values("answer")
    return Q(judge__in=judges) | Q(pk__in=answers)


def counted(study: Study) -> QuerySet[Answer]:
    return study.answers.exclude(covered(study))


def uncounted(study: Study) -> QuerySet[Answer]:
    return study.answers.filter(covered(study))


class ExcludedPhrases:
    """A study's phrase exclusions. Each holds for one document or for all, and for one source or for all."""

    def __init__(self, study: Study) -> None:
        in_force = study.exclusions.in_force().exclude(phrase="")
        rows = in_force.values_list("phrase", "item__document__key", "source__position")
        self.scopes = {(normalise(phrase), document, source) for phrase, document, source in rows}
        self.phrases = {phrase for phrase, _, _ in self.scopes}

    def covers(self, phrase: str, document: str | None, source: int | None) -> bool:
        """Takes a normalised phrase, a document's id and a source's position. None asks about all of them."""
        return any((phrase, where, whose) in self.scopes for where in (document, None) for whose in (source, None))

    def in_pool(self, pool: list[str], lists: list[list[int]], document: str) -> Iterator[bool]:
        """For each phrase of an item, whether it is excluded for all the sources that offer it."""
        for index, phrase in enumerate(map(normalise, pool)):
            sources = (at for at, offer in enumerate(lists) if index in offer)
            yield phrase in self.phrases and all(self.covers(phrase, document, at) for at in sources)


@contextmanager
def revising(study: Study, touched: Q) -> Iterator[None]:
    """Around a change to which of the touched answers count: a quota follows it, and dashboards learn of it.

    Judges wait meanwhile, so the other answers are not read.
    """

    def counting() -> set[tuple[int, int, int]]:
        found = counted(study).filter(touched).values_list("judge", "item", "step")
        return set(found) if study.options.allocated else set()

    with study.locked():
        before = counting()
        yield
        after = counting()
        quotas.recount(study, before - after, -1)
        quotas.recount(study, after - before, 1)
        fields.share_out(study)
        study.change()
        quotas.follow_quota(study)


def exclude(
    study: Study,
    reason: str,
    judges: Iterable[Judge] = (),
    answers: Iterable[Answer] = (),
    phrases: Iterable[tuple[int | None, str]] = (),
    source: Source | None = None,
    rule: str = "",
    by: str = "",
) -> list[Exclusion]:
    """The new exclusions; what is excluded already is passed over. A phrase comes with its item's id, or None."""
    if not reason.strip():
        raise UserError("An exclusion needs a reason, which the report will give.")
    columns = ("judge_id", "answer_id", "item_id", "phrase", "source_id")
    judge_ids, answer_ids = [judge.pk for judge in judges], [answer.pk for answer in answers]
    targets: list[tuple[int | str | None, ...]] = [(judge, None, None, "", None) for judge in judge_ids]
    targets += [(None, answer, None, "", None) for answer in answer_ids]
    source_id = source.pk if source else None
    targets += [(None, None, item, caseless(phrase), source_id) for item, phrase in phrases if normalise(phrase)]
    touched = Q(judge__in=judge_ids) | Q(pk__in=answer_ids)
    with revising(study, touched):
        active = set(study.exclusions.in_force().values_list(*columns))
        made = Exclusion.objects.bulk_create(
            Exclusion(study=study, reason=reason.strip(), rule=rule, by=by, **dict(zip(columns, target, strict=True)))
            for target in dict.fromkeys(targets)
            if target not in active
        )
        out = study.exclusions.in_force().values("judge")
        for judge in study.judges.filter(pk__in=Place.objects.held().filter(judge__in=out).values("judge")):
            quotas.release_judge(study, judge)
    return made


def lift(study: Study, exclusions: Iterable[Exclusion]) -> int:
    """How many were lifted. They stay on the record."""
    chosen = study.exclusions.filter(pk__in=[exclusion.pk for exclusion in exclusions])
    with study.locked():
        with revising(study, Q(judge__in=chosen.values("judge")) | Q(pk__in=chosen.values("answer"))):
            lifted = chosen.filter(lifted=None).update(lifted=timezone.now())
        if lifted and shares.reserves_shares(study):
            for judge in study.judges.filter(pk__in=chosen.values("judge"), done__range=(1, study.share - 1)):
                shares.restore(study, judge)
    return lifted


def withdraw(study: Study, judge: Judge) -> None:
    """Delete a judge's answers and all that is known of them. Their code stays, so that a late post is not stored."""
    with transaction.atomic():
        with revising(study, Q(judge=judge)):
            Judge.objects.filter(pk=judge.pk).update(withdrawn=True)  # first, to stop an answer that is under way
            quotas.release_judge(study, judge)
            Duty.objects.filter(invitation__study=study, invitation__name=judge.recruiter_id).delete()
            since = judge.answers.aggregate(first=Min("created"))["first"]
            judge.answers.all().delete()
            judge_withdrew.send(Study, study=study, since=since)
        judge.places.all().delete()
        judge.exclusions.all().delete()
        Judge.objects.filter(pk=judge.pk).update(done=0, step=0, about={}, recruiter_id="")
