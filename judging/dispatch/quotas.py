"""The counts of a quota: what is reserved, how many submissions each document has, and whether the study is full.

Every change happens under the lock on the study. `reservation.py` chooses a judge's documents, and `shares.py` keeps
the right number of them reserved.
"""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from django.db.models import Case, Count, F, JSONField, QuerySet, Sum, Value, When
from django.db.models.functions import Least
from django.utils import timezone

from judging.dispatch import fields, panel
from judging.models import Item, Judge, Place, Study

ORDER_BANDS = 10  # a longer share is balanced by tenths
# Only the place whose turn has come has a deadline, so a submission renews one row however long the share is.
QUEUED = datetime(9000, 1, 1, tzinfo=UTC)


def deadline(study: Study) -> datetime:
    return timezone.now() + timedelta(minutes=study.options.lapse_minutes)


def tally_keys(study: Study, judge: Judge, step: int) -> list[str]:
    """The groups that a submission belongs to, each of which is spread evenly over the documents."""
    options, keys = study.options, []
    if share := options.per_judge:
        keys.append(f"order {min(step, share - 1) * min(share, ORDER_BANDS) // share}")
    if options.balance:
        keys.append(f"group {judge.about.get(options.questions[0][0], '')}")
    return keys


def add_to_counts(study: Study, judge: Judge, steps: dict[int, int], load: int, judged: int = 0) -> None:
    """Add to the counts of several items, or take from them. `steps` has the judge's step for each item's id."""
    items = Item.objects.filter(pk__in=steps)
    alike = defaultdict(list)  # one case for each new tally is much quicker than one for each item
    if study.options.per_judge or study.options.balance:
        for item, tally in items.values_list("pk", "tally"):
            for key in tally_keys(study, judge, steps[item]):
                tally[key] = tally.get(key, 0) + load
            alike[tuple(sorted(tally.items()))].append(item)
    tallies = [When(pk__in=ids, then=Value(dict(counts), JSONField())) for counts, ids in alike.items()]
    items.update(load=F("load") + load, judged=F("judged") + judged, tally=Case(*tallies, default="tally"))


def recount(study: Study, submissions: set[tuple[int, int, int]], change: int) -> None:
    """Count these submissions, or cease to. Each is given as a judge's id, an item's id and a step."""
    steps: dict[int, dict[int, int]] = defaultdict(dict)
    for judge_id, item, step in submissions:
        steps[judge_id][item] = step
    for judge in study.judges.filter(pk__in=steps):
        add_to_counts(study, judge, steps[judge.pk], change, change)


def hold(study: Study, judge: Judge, items: list[Item], first_step: int) -> None:
    """Reserve the items, one for each step. A record that the judge skipped one of them is replaced."""
    steps = {item.pk: step for step, item in enumerate(items, first_step)}
    judge.places.filter(item__in=steps).delete()
    Place.objects.bulk_create(
        Place(judge=judge, item_id=item, step=step, held_until=QUEUED) for item, step in steps.items()
    )
    add_to_counts(study, judge, steps, load=1)


def start_turn(study: Study, judge: Judge) -> bool:
    """Give the judge's next place its deadline, unless it has one. False if they have no place."""
    place = Place.objects.filter(pk__in=judge.next_places().values("pk")[:1])
    return bool(place.update(held_until=Least("held_until", Value(deadline(study)))))


def fill(judge: Judge, item: Item, step: int) -> bool:
    """Turn the judge's reservation into a submission that counts. False if the item was not reserved at this step."""
    reserved = judge.places.held().filter(item=item, step=step).update(held_until=None)
    if reserved:
        Item.objects.filter(pk=item.pk).update(judged=F("judged") + 1)
    return bool(reserved)


def release(study: Study, judge: Judge, places: QuerySet[Place]) -> int:
    """Free these reservations of a judge, and say how many there were. One that was shown stays on record."""
    steps = dict(places.exclude(held_until=None).values_list("item", "step"))
    if steps:
        if study.options.allocated:  # a panel's places are seats, which no item counts
            add_to_counts(study, judge, steps, load=-1)
        places.filter(held_until=QUEUED).delete()
        places.update(held_until=None)
    return len(steps)


def release_judge(study: Study, judge: Judge) -> None:
    """Free the documents reserved by a judge who leaves."""
    if judge.pk and (study.options.allocated or study.options.panel):
        with study.locked():
            release(study, judge, judge.places.held())


def expire_reservations(study: Study | None = None) -> None:
    """Free the documents reserved by judges who left. Their page still works, and a late submission still counts."""
    overdue = Place.objects.filter(held_until__lt=timezone.now()).select_related("judge__study")
    for place in overdue.filter(judge__study=study) if study else overdue:
        with place.judge.study.locked():
            if overdue.filter(pk=place.pk).exists():  # they may have answered meanwhile
                release(place.judge.study, place.judge, place.judge.places.held())


def free_items(study: Study) -> QuerySet[Item]:
    """Those with a place that is neither filled nor reserved."""
    return study.items.filter(load__lt=study.options.per_document)


def free_places(study: Study) -> int:
    return free_items(study).aggregate(free=Sum(study.options.per_document - F("load"), default=0))["free"]


def short_shares(study: Study) -> dict[int, int]:
    """How many documents of their share each judge at work has not reserved, by id. The furthest come first."""
    excluded = study.exclusions.in_force().exclude(judge=None).values("judge")
    places = Place.objects.held().filter(judge__study=study).exclude(judge__in=excluded)
    missing = places.values("judge").annotate(missing=study.share - F("judge__done") - Count("pk"))
    return dict(missing.filter(missing__gt=0).order_by("-judge__done", "judge").values_list("judge", "missing"))


def is_complete(study: Study) -> bool:
    """Whether every document has enough submissions."""
    if study.options.panel:
        return panel.has_finished(study)
    return bool(study.options.per_document) and not incomplete(study).exists()


def incomplete(study: Study) -> QuerySet[Item]:
    """The items that need more submissions for the quota, each with that number as `wanted`."""
    if study.options.assign_by:
        return fields.wanting(study)
    quota = study.options.per_document
    return study.items.filter(judged__lt=quota).annotate(wanted=quota - F("judged"))


def close_complete_studies() -> None:
    """A study can be open and complete when it comes from an archive or from an earlier version."""
    for study in filter(is_complete, Study.objects.filter(state=Study.State.OPEN)):
        with study.locked():
            follow_quota(study)


def follow_quota(study: Study) -> None:
    """Close the study when every document has enough submissions, and reopen it when one no longer has."""
    if is_complete(study):
        study.change_if({"state": Study.State.OPEN}, state=Study.State.CLOSED, closed_because=Study.Reason.QUOTA)
    elif study.closed_because == Study.Reason.QUOTA:
        study.change_if({"closed_because": Study.Reason.QUOTA}, state=Study.State.OPEN, closed_because="")
