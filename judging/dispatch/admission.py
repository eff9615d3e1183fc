"""Letting a judge in."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from judging.dispatch import panel, quotas, reservation, shares
from judging.models import Judge, Study
from judging.serving import queries
from judging.serving.locking import ADDRESSES, is_shared, locked, need_alone, with_others, write

NETWORK_MEMORY = timedelta(hours=1)
MAX_NEIGHBOURS = 1000  # new judges an hour from one address: twice a full lecture hall


class StudyFull(Exception):
    """Every document is complete or reserved, for now."""


class TooManyNewJudges(Exception):
    """Too many new judges have come from one address."""


def has_room(study: Study) -> bool:
    """Whether a newcomer would be let in."""
    return reservation.sends_replacements(study) or has_vacancy(study)


def has_vacancy(study: Study) -> bool:
    if study.options.panel:
        return panel.has_seat_free(study)
    if not study.options.per_document or shares.has_vacancy(study):
        return True
    quotas.expire_reservations(study)
    return shares.has_vacancy(study)


def take_seat(study: Study, judge: Judge) -> bool:
    """Whether a judge has a seat on the panel, or can have one now."""
    if panel.seated(study).filter(pk=judge.pk).exists() or reservation.is_excluded(judge):
        return True
    with locked(study):
        judge.places.all().delete()
        if not (reservation.is_sent(study, judge) or panel.has_seat_free(study)):
            return False
        judge.places.create(item=study.items.get(position=0), step=0, held_until=quotas.deadline(study))
    return True


def must_wait(study: Study, judge: Judge) -> bool:
    """Whether a judge who got no document may get one later, because others have only reserved what is left."""
    if study.share_done(judge) or study.state != Study.State.OPEN:
        return False
    if study.options.panel:
        return panel.remaining(study, judge) > 0
    return study.options.allocated and reservation.has_unfinished_document(study, judge)


def stop(study: Study, judge: Judge) -> None:
    """The judge pressed Stop. Their documents stay reserved until the time limit, so that they can continue."""
    if not judge.pk:
        return
    if not reservation.reserves_shares(study):
        quotas.release_judge(study, judge)
    elif not judge.done:
        with transaction.atomic():
            quotas.release_judge(study, judge)
            judge.places.all().delete()  # if they come back, it is as a newcomer


def enrol(study: Study, newcomer: Judge) -> Judge:
    """Store a judge at their first post, and reserve their documents or panel seat if the study needs that."""
    newcomer.study, newcomer.consent = study, study.options.consent
    worth_trying = shares.may_have_plenty(study) if study.options.allocated else not study.options.panel
    return with_others(study, lambda: admit(study, newcomer), worth_trying)


def admit(study: Study, newcomer: Judge) -> Judge:
    options, newcomer.pk = study.options, None
    if not (found := insert(newcomer, shares.Outlook.columns(study))):  # the second half of a double click
        return study.judges.get(code=newcomer.code)
    (pk, neighbours, origin), outlook = found[0][:3], shares.Outlook(*found[0][3:])
    if options.panel or not outlook.surely_vacant:
        need_alone()
        if not (has_vacancy(study) or reservation.is_sent(study, newcomer)):
            raise StudyFull
    if settings.KEYJURY_RATE_LIMIT and neighbours >= MAX_NEIGHBOURS:
        raise TooManyNewJudges
    newcomer.pk, newcomer.neighbours, newcomer.origin = pk, neighbours, origin
    if options.panel:
        take_seat(study, newcomer)
    elif options.allocated:
        shares.begin(study, newcomer, outlook.plenty)
    return newcomer


def insert(newcomer: Judge, wanted: queries.Columns) -> list[tuple[Any, ...]]:
    """Gives their id, neighbours and origin, then the wanted columns. Nothing, if they are stored already."""
    given = [field for field in Judge._meta.concrete_fields if field.name not in ("id", "neighbours", "origin")]
    # Saying "not empty" too lets the database use the index, which leaves out forgotten addresses.
    neighbours = "FROM judging_judge WHERE network = %s AND NOT (network = '')"
    if newcomer.network and is_shared():  # only one can be the first at an address
        sql = f"SELECT pg_advisory_xact_lock(%s, hashtext(%s)) WHERE NOT EXISTS (SELECT 1 {neighbours})"
        write(sql, ADDRESSES, newcomer.network, newcomer.network)
    return queries.returning(
        {"id": (), "neighbours": (), "origin": (), **wanted},
        f"INSERT INTO judging_judge ({', '.join(field.attname for field in given)}, neighbours, origin) "
        f"SELECT {'%s, ' * len(given)} COUNT(*), COALESCE(NULLIF(MAX(origin), ''), %s) {neighbours} "
        "ON CONFLICT (study_id, code) DO NOTHING",
        *(field.get_db_prep_save(getattr(newcomer, field.attname), connection) for field in given),
        newcomer.code if newcomer.network else "",
        newcomer.network,
    )


def forget_networks() -> None:
    stale = Judge.objects.exclude(network="").filter(created__lt=timezone.now() - NETWORK_MEMORY)
    if stale.exists():  # an idle check must not take SQLite's write lock
        stale.update(network="")
