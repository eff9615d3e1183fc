"""Letting a judge in."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Count, Max
from django.utils import timezone

from judging.dispatch import panel, quotas, reservation, shares
from judging.models import Judge, Study

NETWORK_MEMORY = timedelta(hours=1)
MAX_NEIGHBOURS = 1000  # new judges an hour from one address: twice a full lecture hall


class StudyFull(Exception):
    """Every document is complete or reserved, for now."""


class TooManyNewJudges(Exception):
    """Too many new judges have come from one address."""


def has_room(study: Study) -> bool:
    """Whether a newcomer is worth welcoming."""
    return study.gets_replacements or has_vacancy(study)


def has_vacancy(study: Study) -> bool:
    if study.options.panel:
        return panel.has_seat_free(study)
    if study.options.assign_by or not study.options.per_document or quotas.free_items(study).exists():
        return True
    quotas.expire_reservations(study)
    return quotas.free_items(study).exists()


def enrol(study: Study, newcomer: Judge) -> Judge:
    """Store a judge at their first post, and reserve their documents or panel seat if the study needs that."""
    with study.locked():
        if known := study.judges.filter(code=newcomer.code).first():  # the second half of a double click
            return known
        if shares.are_scarce(study):  # judges at work come before newcomers
            quotas.expire_reservations(study)
            shares.complete_shares(study)
        if has_vacancy(study) or study.was_sent(newcomer):
            return admit(study, newcomer)
    raise StudyFull


def admit(study: Study, newcomer: Judge) -> Judge:
    if newcomer.network:
        # Saying "not empty" too lets the database use the index, which leaves out forgotten addresses.
        neighbours = Judge.objects.filter(network=newcomer.network).exclude(network="")
        found = neighbours.aggregate(count=Count("pk"), origin=Max("origin"))
        if settings.KEYJURY_RATE_LIMIT and found["count"] >= MAX_NEIGHBOURS:
            raise TooManyNewJudges
        newcomer.neighbours, newcomer.origin = found["count"], found["origin"] or newcomer.code
    newcomer.study, newcomer.consent = study, study.options.consent
    newcomer.save()
    if study.options.panel:
        take_seat(study, newcomer)
    elif study.options.allocated:
        shares.begin(study, newcomer)
    return newcomer


def take_seat(study: Study, judge: Judge) -> bool:
    """Whether a judge has a seat on the panel, or can have one now. An excluded judge needs none."""
    with study.locked():
        if judge in panel.seated(study) or judge.is_excluded():
            return True
        judge.places.all().delete()
        if not (study.was_sent(judge) or panel.has_seat_free(study)):
            return False
        judge.places.create(item=study.items.get(position=0), step=0, held_until=quotas.deadline(study))
    return True


def must_wait(study: Study, judge: Judge) -> bool:
    """Whether a judge who got no document may get one later, because others have only reserved what is left."""
    if study.share_done(judge) or study.state != Study.State.OPEN:
        return False
    if study.options.panel:
        return panel.has_work(study, judge, panel.seated(study))
    return study.options.allocated and reservation.has_unfinished_document(study, judge)


def stop(study: Study, judge: Judge) -> None:
    """The judge pressed Stop. A share that they have begun stays reserved until it lapses, so that they can go on."""
    if not judge.pk:
        return
    if not shares.reserves_shares(study) or study.share_done(judge):
        quotas.release_judge(study, judge)
    elif not judge.done:
        with study.locked():
            quotas.release_judge(study, judge)
            judge.places.all().delete()  # if they come back, it is as a newcomer


def forget_networks() -> None:
    stale = Judge.objects.exclude(network="").filter(created__lt=timezone.now() - NETWORK_MEMORY)
    if stale.exists():  # an idle check must not take SQLite's write lock
        stale.update(network="")
