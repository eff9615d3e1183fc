"""Keeping the right number of documents reserved for each judge. The caller holds the lock on the study.

With q submissions per document and s documents per judge, a crowd of the size bought must fill the quota exactly, in
any order. So a judge's whole share is reserved when they start. With only q or only s, one document is.

Why that fills the quota: if the free places are R whole shares, R newcomers can fill them as long as no document lacks
more than R submissions. At most one share of documents can lack exactly R. A newcomer takes the least loaded, which
include all of those, so the rule still holds for R - 1. A judge gives up a document only where the rule allows it.
"""

from datetime import timedelta

from django.db.models import Max, QuerySet
from django.utils import timezone

from judging.dispatch import quotas, reservation
from judging.models import Item, Judge, Place, Study


def reserves_shares(study: Study) -> bool:
    return bool(study.options.allocated and study.options.per_document and study.share)


def are_scarce(study: Study) -> bool:
    """Whether the shares of the judges so far, and one more, could need all the places."""
    places = study.options.per_document * study.size
    return reserves_shares(study) and (study.judges.count() + 1) * study.share >= places


def due(study: Study, judge: Judge) -> int:
    """How many documents the judge should have reserved."""
    if judge.withdrawn or study.share_done(judge):
        return 0
    return study.share - judge.done if reserves_shares(study) and not judge.is_excluded() else 1


def begin(study: Study, newcomer: Judge) -> None:
    """A newcomer has nothing to free or resume. Other judges wait for the lock, so that is not looked for."""
    reservation.reserve_steps(study, newcomer, range(due(study, newcomer)), has_started=False)
    quotas.start_turn(study, newcomer)


def refill(study: Study, judge: Judge) -> None:
    """Replace what the judge has skipped, and reserve whatever else is due to them."""
    skipped = quotas.release(study, judge, judge.places.held().filter(step__lt=judge.step))
    missing = max(skipped, due(study, judge) - judge.next_places().count())
    if missing:
        reservation.reserve(study, judge, missing)
    quotas.start_turn(study, judge)


def carry_on(study: Study, judge: Judge) -> None:
    """For a judge who has skipped, come back or run out of documents. That can free places that others lack."""
    refill(study, judge)
    if not study.share_done(judge):
        complete_shares(study)


def complete_shares(study: Study) -> None:
    """Give the free places to the judges at work who have too few reserved."""
    if not reserves_shares(study) or not quotas.free_items(study).exists():
        return
    for judge_id, missing in quotas.short_shares(study).items():
        if not quotas.free_items(study).exists():
            return
        judge = study.judges.get(pk=judge_id)
        reservation.reserve(study, judge, missing)
        while judge.next_places().count() < due(study, judge) and exchange(study, judge):
            reservation.reserve(study, judge, 1)


def exchange(study: Study, judge: Judge) -> bool:
    """For a judge who has had every free document. Another takes one of those, and so frees one of theirs."""
    free = quotas.free_items(study)
    if not free.exists():
        return False
    queued = Place.objects.filter(held_until=quotas.QUEUED)
    reserved = study.items.filter(pk__in=queued.values("item"))
    wanted = reservation.least_loaded(study, judge, reserved, reservation.CANDIDATES)
    return swap(study, queued.filter(item__in=wanted), free) is not None


def swap(study: Study, places: QuerySet[Place], items: QuerySet[Item]) -> Item | None:
    """Move one of these places to one of these items, if one is new to its judge. Gives that item."""
    for place in places.select_related("judge"):
        if found := reservation.least_loaded(study, place.judge, items):
            quotas.release(study, place.judge, Place.objects.filter(pk=place.pk))
            quotas.hold(study, place.judge, found, place.step)
            return found[0]
    return None


def give_one_back(study: Study, judge: Judge, answered: Item) -> None:
    """The judge has answered a document that they no longer held, as after Skip and Back, so they hold one too many.

    If giving up any of them would leave the quota short, they keep all, and judge one more than their share.
    """
    held = list(judge.places.held().select_related("item").order_by("-step"))
    if len(held) <= due(study, judge):
        return
    spare = [place.item for place in held]
    if reserves_shares(study) and not judge.is_excluded():
        spare = spare_items(study, spare, answered)
    quotas.release(study, judge, judge.places.filter(item__in=spare[:1]))


def spare_items(study: Study, held: list[Item], answered: Item) -> list[Item]:
    """Those of a judge's reserved documents that others can judge instead."""
    quota = study.options.per_document
    if not study.items.filter(pk=answered.pk, load__gt=quota).exists():
        to_come = reservation.judges_to_come(study, quotas.short_shares(study), freed=1)
        return [item for item in held if quota - item.load < to_come]
    if overfull := [item for item in held if item.load > quota]:
        return overfull
    # Another judge has been given the answered document. If they have not reached it, they can take one of these.
    own = study.items.filter(pk__in=[item.pk for item in held])
    taken = swap(study, answered.places.filter(held_until=quotas.QUEUED), own)
    return [taken] if taken else []


def restore(study: Study, judge: Judge) -> None:
    """Reserve again what an exclusion freed, unless it has gone to others or would have lapsed."""
    latest = judge.answers.aggregate(time=Max("created", default=judge.created))["time"]
    at_work = timezone.now() - latest < timedelta(minutes=study.options.lapse_minutes)
    if at_work and quotas.free_items(study).exists():
        refill(study, judge)
