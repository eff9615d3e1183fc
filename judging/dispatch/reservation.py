"""Choosing a judge's documents in a study with a quota. The caller holds the lock on the study.

`shares.py` decides how many are chosen at once.
"""

import json
from typing import NamedTuple

from judging.dispatch import quotas, rounds
from judging.models import COUNT_EXCLUSIONS_OF_JUDGE, Judge, Study
from judging.serving import queries
from judging.serving.locking import is_shared, need_alone

CANDIDATES = 24  # equally loaded documents among which the best balanced is chosen
NO_LIMIT = 2**31 - 1
WHOLE = NO_LIMIT  # as a number of documents: all that is left of a share
UNANSWERED = "(SELECT 1 FROM judging_answer WHERE judge_id = %s AND item_id = judging_item.id) IS NULL"
# PostgreSQL expects almost no row to pass IS NULL, and would then sort all documents in place of reading the index.
NEW = (
    "COALESCE((SELECT 1 FROM judging_place WHERE judge_id = %s AND item_id = judging_item.id), "
    "(SELECT 1 FROM judging_answer WHERE judge_id = %s AND item_id = judging_item.id), 0) <> 1"
)


class Candidate(NamedTuple):
    item: int
    load: int
    tally: str


def is_new(study: Study, judge: Judge) -> str:
    """`NEW`, and not a page that the judge has answered in another round."""
    repeated = rounds.repeated_positions(study, judge)
    return f"{NEW} AND position NOT IN ({', '.join(map(str, repeated))})" if repeated else NEW


def reserves_shares(study: Study) -> bool:
    return bool(study.options.per_document and study.share)


def sends_replacements(study: Study) -> bool:
    """Prolific and SONA count the places themselves, and send someone new when a judge has left."""
    return study.options.recruiter in ("prolific", "sona")


def is_sent(study: Study, judge: Judge) -> bool:
    return sends_replacements(study) and not judge.simulated


def is_excluded(judge: Judge) -> bool:
    return bool(queries.rows(COUNT_EXCLUSIONS_OF_JUDGE, judge.pk)[0][0])


def renew(study: Study, judge: Judge, most: int) -> None:
    """Give back the judge's reservations, and choose again.

    The document that they have open stays theirs, unless it lapsed and went to someone else.
    """
    if study.share_done(judge) or judge.withdrawn:
        quotas.release_reservations(study, judge)
        return
    started = judge.done > 0 or judge.places.exists()
    shown = judge.places.filter(step=judge.step).exclude(item__answers__judge=judge).select_related("item").first()
    keep = shown is not None and (bool(shown.held_until) or shown.item.load < (study.options.per_document or NO_LIMIT))
    quotas.release_reservations(study, judge, keep_step=judge.step if keep else -1)
    judge.places.filter(step__gte=judge.step + keep).delete()
    if shown and keep and shown.held_until in (None, quotas.QUEUED):
        judge.places.filter(pk=shown.pk).update(held_until=quotas.deadline(study))
        if shown.held_until is None:
            quotas.shift(study, shown.item_id, judge, judge.step, load=1)
    reserve(study, judge, most, int(keep), started)


def reserve(study: Study, judge: Judge, most: int, kept: int = 0, started: bool = True) -> None:
    """Reserve up to `most` documents from the judge's step, of which the first `kept` are reserved already."""
    whole, left = most == WHOLE, study.share - judge.done if study.share else 1
    wanted, first = min(most, left) - kept, judge.step + kept
    if not wanted:
        return
    quota = study.options.per_document or NO_LIMIT
    new = least_loaded(study, judge, quota, wanted + CANDIDATES - 1)
    if len(new) < wanted:
        need_alone()
    # A share is finished by answering, so what was skipped can come round again.
    skipped = skipped_by(judge) if study.share and judge.step > judge.done and (whole or not new) else []
    again = [candidate for candidate in skipped if candidate.load < quota]
    needed = needed_now(study, judge, again, wanted) if whole else []
    chosen = best_balanced(study, judge, new, range(first, first + wanted - len(needed)))
    chosen += [candidate for candidate in again if candidate not in needed][: wanted - len(needed) - len(chosen)]
    chosen += needed
    owed = (started or is_sent(study, judge)) if study.share else is_sent(study, judge) and not judge.done
    if owed and not chosen and not kept:
        chosen = (take_over(study, judge) or least_loaded(study, judge, NO_LIMIT, 1) or skipped)[:1]
    if repeated := [candidate.item for candidate in chosen if candidate in skipped]:
        judge.places.filter(item__in=repeated).delete()
    quotas.hold(study, judge, [(item, tally, step) for step, (item, _, tally) in enumerate(chosen, first)])


def least_loaded(study: Study, judge: Judge, below: int, limit: int) -> list[Candidate]:
    """Among the documents that are new to the judge. Judges who choose at the same moment get different ones."""
    sql = (
        f"SELECT id, load, tally FROM judging_item WHERE study_id = %s AND load < %s AND {is_new(study, judge)} "
        f"ORDER BY load, position LIMIT %s {'FOR NO KEY UPDATE SKIP LOCKED' * is_shared()}"
    )
    found = [Candidate(*row) for row in queries.rows(sql, study.pk, below, judge.pk, judge.pk, limit)]
    return sorted(found, key=lambda candidate: candidate.load)  # another judge may have just raised one's load


def skipped_by(judge: Judge) -> list[Candidate]:
    """The earliest first."""
    sql = (
        "SELECT item_id, load, tally FROM judging_place JOIN judging_item ON judging_item.id = item_id "
        f"WHERE judge_id = %s AND held_until IS NULL AND {UNANSWERED} ORDER BY step"
    )
    return [Candidate(*row) for row in queries.rows(sql, judge.pk, judge.pk)]


def needed_now(study: Study, judge: Judge, skipped: list[Candidate], wanted: int) -> list[Candidate]:
    """The skipped documents that lack more submissions than there are judges still to come."""
    if not skipped:
        return []
    quota = study.options.per_document
    promised = sum((quotas.short_shares(study) | {judge.pk: wanted}).values())
    left = quotas.free_places(study, enough=promised + quota * study.share) - promised
    to_come = -(-left // study.share)
    return [candidate for candidate in skipped if quota - candidate.load > to_come][:wanted]


def best_balanced(study: Study, judge: Judge, candidates: list[Candidate], steps: range) -> list[Candidate]:
    """For each step, the least loaded candidate that has had the fewest judges of this kind at this step."""
    waiting = [(candidate, json.loads(candidate.tally)) for candidate in candidates]
    chosen = []
    for step in steps[: len(waiting)]:
        keys, best, lowest = quotas.tally_keys(study, judge, step), 0, NO_LIMIT
        for at, (candidate, tally) in enumerate(waiting[:CANDIDATES]):
            if not lowest or candidate.load > waiting[0][0].load:  # none of the rest can be better
                break
            if (crowding := sum(tally.get(key, 0) for key in keys)) < lowest:
                best, lowest = at, crowding
        chosen.append(waiting.pop(best)[0])
    return chosen


def take_over(study: Study, judge: Judge) -> list[Candidate]:
    """When no place is free, one from the judge who has been silent longest, and so is the most likely to have left.

    If they are still at work, they take over a place in their turn. The document that they have open is only shared,
    and with no more judges than could replace all who hold it.
    """
    found = queries.rows(
        "SELECT held.id, held.held_until = %s, judging_item.id, load FROM judging_place shown "
        "JOIN judging_place held ON held.judge_id = shown.judge_id AND held.step >= shown.step "
        "JOIN judging_item ON judging_item.id = held.item_id "
        "WHERE shown.held_until < %s AND held.held_until IS NOT NULL AND study_id = %s AND judged < %s "
        f"AND load < 2 * %s AND {is_new(study, judge)} ORDER BY load, shown.held_until, held.step DESC LIMIT 1",
        *[quotas.as_stored(quotas.QUEUED)] * 2,
        study.pk,
        *[study.options.per_document] * 2,
        judge.pk,
        judge.pk,
    )
    if not found or is_excluded(judge):
        return []
    ((place, queued, item, load),) = found
    if queued:
        quotas.take_back(study, place)
    ((tally,),) = queries.rows("SELECT tally FROM judging_item WHERE id = %s", item)
    return [Candidate(item, load, tally)]


def has_unfinished_document(study: Study, judge: Judge) -> bool:
    """Whether a document that is new to the judge still lacks submissions."""
    new = is_new(study, judge)
    sql = f"SELECT 1 FROM judging_item WHERE study_id = %s AND judged < %s AND {new} ORDER BY judged LIMIT 1"
    return bool(queries.rows(sql, study.pk, study.options.per_document, judge.pk, judge.pk))
