"""The counts of a quota: what is reserved, how many submissions each document has, and whether the study is full.

Every change happens under the lock on the study. Judges share it only for a submission in its turn, which changes no
load, and for choosing among plenty of documents. All else is done by one request at a time.
`reservation.py` chooses the documents, and `shares.py` how many at once.
"""

import json
from datetime import UTC, datetime, timedelta
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from judging.dispatch import panel
from judging.models import COUNT_EXCLUSIONS_OF_JUDGE, Judge, Place, Study
from judging.serving import queries
from judging.serving.locking import locked, write

ORDER_BANDS = 10  # a longer share is balanced by tenths
BATCH = 200  # rows for one statement
# Only the place whose turn has come has a deadline, so a submission renews one row however long the share is.
QUEUED = datetime(9000, 1, 1, tzinfo=UTC)

# An item's id, its tally as stored, and the judge's step at which it comes.
Entry = tuple[int, str, int]

HELD_STEP = "SELECT step FROM judging_place WHERE judge_id = %s AND held_until IS NOT NULL"


class Standing(NamedTuple):
    """What a submission finds. The statement that stores it reads these too."""

    held_step: int | None  # at which the judge has its item reserved
    next_held: int | None  # the first later step for which they have a reservation

    @staticmethod
    def columns(judge: Judge, item: int, step: int) -> queries.Columns:
        return {
            f"({HELD_STEP} AND item_id = %s)": (judge.pk, item),
            f"({HELD_STEP} AND step > %s ORDER BY step LIMIT 1)": (judge.pk, step),
        }


def deadline(study: Study) -> datetime:
    return timezone.now() + timedelta(minutes=study.options.lapse_minutes)


def as_stored(time: datetime) -> object:
    return connection.ops.adapt_datetimefield_value(time)


def tally_keys(study: Study, judge: Judge, step: int) -> list[str]:
    """The groups that a submission belongs to, each of which is spread evenly over the documents."""
    options, keys = study.options, []
    if share := options.per_judge:
        keys.append(f"order {min(step, share - 1) * min(share, ORDER_BANDS) // share}")
    if options.balance:
        keys.append(f"group {judge.about.get(options.questions[0][0], '')}")
    return keys


def add_to_items(study: Study, judge: Judge, entries: list[Entry], load: int, judged: int = 0) -> None:
    """Add to the counts of several items, or take from them."""
    for start in range(0, len(entries), BATCH):
        tallies = {}
        for item, stored, step in entries[start : start + BATCH]:
            tally, keys = json.loads(stored), tally_keys(study, judge, step)
            tallies[item] = json.dumps(tally | {key: tally.get(key, 0) + load for key in keys})
        write(
            "UPDATE judging_item SET load = load + %s, judged = judged + %s, "
            f"tally = CASE id {'WHEN %s THEN %s ' * len(tallies)} ELSE tally END "
            f"WHERE id IN ({', '.join(['%s'] * len(tallies))})",
            load,
            judged,
            *(value for pair in tallies.items() for value in pair),
            *tallies,
        )


def shift(study: Study, item: int, judge: Judge, step: int, load: int, judged: int = 0) -> None:
    """Add to one item's counts, or take from them."""
    ((tally,),) = queries.rows("SELECT tally FROM judging_item WHERE id = %s", item)
    add_to_items(study, judge, [(item, tally, step)], load, judged)


def recount(study: Study, submissions: set[tuple[int, int, int]], change: int) -> None:
    """Count these submissions, or cease to. Each is given as a judge's id, an item's id and a step."""
    judges = study.judges.in_bulk({judge for judge, _, _ in submissions})
    for judge, own in groupby(sorted(submissions), itemgetter(0)):
        steps = {item: step for _, item, step in own}
        tallies = queries.rows(f"SELECT id, tally FROM judging_item WHERE id IN ({', '.join(map(str, steps))})")
        add_to_items(study, judges[judge], [(item, tally, steps[item]) for item, tally in tallies], change, change)


def hold(study: Study, judge: Judge, entries: list[Entry]) -> None:
    now, later = as_stored(deadline(study)), as_stored(QUEUED)
    places = [(judge.pk, item, step, now if step == judge.step else later) for item, _, step in entries]
    for start in range(0, len(places), BATCH):
        batch = places[start : start + BATCH]
        marks = ", ".join(["(%s, %s, %s, %s)"] * len(batch))
        sql = f"INSERT INTO judging_place (judge_id, item_id, step, held_until) VALUES {marks}"
        write(sql, *(value for place in batch for value in place))
    add_to_items(study, judge, entries, load=1)


def end_reservation(study: Study, item: int, judge: Judge, step: int, held_step: int | None, counts: bool) -> None:
    """End the judge's reservation of an item, if they have one, with or without a submission that counts."""
    if held_step is not None:
        write("UPDATE judging_place SET held_until = NULL WHERE judge_id = %s AND item_id = %s", judge.pk, item)
        if counts:
            write("UPDATE judging_item SET judged = judged + 1 WHERE id = %s", item)
        else:
            shift(study, item, judge, held_step, load=-1)
    elif counts:
        shift(study, item, judge, step, load=1, judged=1)


def release_reservations(study: Study, judge: Judge, keep_step: int = -1) -> None:
    """Free the judge's reservations. One that was shown stays on record, and the queued ones are deleted."""
    held = "judge_id = %s AND held_until IS NOT NULL AND step <> %s"
    sql = f"SELECT item_id, tally, step FROM judging_place JOIN judging_item ON judging_item.id = item_id WHERE {held}"
    if entries := queries.rows(sql, judge.pk, keep_step):
        if study.options.allocated:  # a panel's places are seats, which no item counts
            add_to_items(study, judge, entries, load=-1)
        sql = f"DELETE FROM judging_place WHERE {held} AND held_until = %s"
        write(sql, judge.pk, keep_step, as_stored(QUEUED))
        write(f"UPDATE judging_place SET held_until = NULL WHERE {held}", judge.pk, keep_step)


def take_back(study: Study, place: int) -> Judge:
    """Free one reservation whose turn has not come. Gives the judge who had it."""
    taken = Place.objects.select_related("judge").get(pk=place)
    shift(study, taken.item_id, taken.judge, taken.step, load=-1)
    taken.delete()
    return taken.judge


def release_judge(study: Study, judge: Judge) -> None:
    """Free the documents reserved by a judge who leaves."""
    if judge.pk and (study.options.allocated or study.options.panel):
        with locked(study):
            release_reservations(study, judge)


def release(study: Study, places: list[Place]) -> None:
    """Free these reservations, and all others of the same judges."""
    for judge in Judge.objects.filter(pk__in={place.judge_id for place in places}):
        release_judge(study, judge)


def expire_reservations(study: Study | None = None) -> None:
    """Free the documents reserved by judges who left. Their page still works, and a late submission still counts."""
    overdue = Place.objects.filter(held_until__lt=timezone.now()).select_related("judge__study")
    for place in overdue.filter(judge__study=study) if study else overdue:
        with locked(place.judge.study):
            if overdue.filter(pk=place.pk).exists():  # they may have answered meanwhile
                release_reservations(place.judge.study, place.judge)


def free_places(study: Study, enough: int = 1) -> int:
    """How many places are neither filled nor reserved. Counting ends once there are enough."""
    quota = study.options.per_document
    loads = "SELECT load FROM judging_item WHERE study_id = %s AND load < %s ORDER BY load LIMIT %s"
    return queries.rows(f"SELECT SUM(%s - load) FROM ({loads}) lowest", quota, study.pk, quota, enough)[0][0] or 0


def short_shares(study: Study) -> dict[int, int]:
    """How many documents of their share each judge at work has not reserved, by id. The furthest come first."""
    own = "FROM judging_place WHERE judge_id = shown.judge_id AND step"
    sql = (
        f"SELECT shown.judge_id, %s - done - (SELECT COUNT(held_until) {own} >= shown.step) "
        "FROM judging_place shown JOIN judging_judge ON judging_judge.id = shown.judge_id "
        f"WHERE study_id = %s AND shown.held_until < %s AND (SELECT 1 {own} = shown.step + %s - done - 1) IS NULL "
        f"AND ({COUNT_EXCLUSIONS_OF_JUDGE % 'shown.judge_id'}) = 0 ORDER BY done DESC, shown.judge_id"
    )
    return dict(queries.rows(sql, study.share, study.pk, as_stored(QUEUED), study.share)) if study.share else {}


def is_complete(study: Study) -> bool:
    """Whether every document has enough submissions."""
    if study.options.panel:
        return panel.has_finished(study)
    sql = "SELECT 1 FROM judging_item WHERE study_id = %s AND judged < %s ORDER BY judged LIMIT 1"
    return bool(study.options.per_document) and not queries.rows(sql, study.pk, study.options.per_document)


def close_if_complete(study: Study) -> None:
    """Call it after the commit, so that the last of several submissions at the same moment sees them all."""
    if is_complete(study):
        with locked(study):
            follow_quota(study)


def follow_quota(study: Study) -> None:
    """Close the study when every document has enough submissions, and reopen it when one no longer has."""
    if is_complete(study):
        study.change_if({"state": Study.State.OPEN}, state=Study.State.CLOSED, closed_because=Study.Reason.QUOTA)
    elif study.closed_because == Study.Reason.QUOTA:
        study.change_if({"closed_because": Study.Reason.QUOTA}, state=Study.State.OPEN, closed_because="")
