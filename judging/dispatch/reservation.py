"""Choosing a judge's documents in a study with a quota. The caller holds the lock on the study."""

from math import ceil

from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery

from judging.dispatch import quotas, rounds
from judging.models import Item, Judge, Place, Study

CANDIDATES = 24  # equally loaded documents among which the best balanced is chosen


def unseen(judge: Judge, items: QuerySet[Item]) -> QuerySet[Item]:
    """Without those that the judge has reserved, skipped or answered."""
    places, answers = judge.places.filter(item=OuterRef("pk")), judge.answers.filter(item=OuterRef("pk"))
    return items.filter(~Exists(places), ~Exists(answers))


def least_loaded(study: Study, judge: Judge, items: QuerySet[Item], limit: int = 1) -> list[Item]:
    """Among the items that are new to the judge, in any round."""
    return rounds.new_items(study, judge, unseen(judge, items).order_by("load", "position"), limit)


def skipped_by(judge: Judge) -> list[Item]:
    """The earliest first."""
    unanswered = judge.places.filter(~Exists(judge.answers.filter(item=OuterRef("item"))), held_until=None)
    return [place.item for place in unanswered.select_related("item").order_by("step")]


def reserve(study: Study, judge: Judge, wanted: int) -> None:
    """Reserve up to this many more documents, after those that the judge has."""
    has_started = bool(judge.done) or judge.places.exists()
    wanted -= resume(study, judge)
    if wanted <= 0:
        return
    first_step = max(judge.step, judge.places.aggregate(last=Max("step", default=-1))["last"] + 1)
    reserve_steps(study, judge, range(first_step, first_step + wanted), has_started)


def reserve_steps(study: Study, judge: Judge, steps: range, has_started: bool) -> None:
    chosen = choose(study, judge, steps)
    if not chosen and is_owed_work(study, judge, has_started) and not judge.next_places().exists():
        chosen = take_over(study, judge) or least_loaded(study, judge, study.items.all()) or skipped_by(judge)[:1]
    quotas.hold(study, judge, chosen, steps.start)


def resume(study: Study, judge: Judge) -> bool:
    """Reserve again the document that was open when the judge left, unless it has gone to others."""
    left = judge.places.filter(step__gte=judge.step, held_until=None)
    place = left.select_related("item").order_by("step").first()
    if place is None:
        return False
    left.delete()
    if not has_free_place(study, place.item) or judge.answers.filter(item=place.item).exists():
        return False
    quotas.hold(study, judge, [place.item], place.step)
    return True


def has_free_place(study: Study, item: Item) -> bool:
    return not study.options.per_document or item.load < study.options.per_document


def choose(study: Study, judge: Judge, steps: range) -> list[Item]:
    """New documents come first. A share is finished by answering, so what was skipped can come round again."""
    free = quotas.free_items(study) if study.options.per_document else study.items.all()
    new = least_loaded(study, judge, free, len(steps) + CANDIDATES - 1)
    may_return = study.share and judge.step > judge.done and (study.options.per_document or not new)
    skipped = [item for item in skipped_by(judge) if has_free_place(study, item)] if may_return else []
    needed = []
    if skipped and study.options.per_document:
        to_come = judges_to_come(study, quotas.short_shares(study) | {judge.pk: len(steps)})
        needed = [item for item in skipped if study.options.per_document - item.load > to_come][: len(steps)]
    others = best_balanced(study, judge, new, steps) + [item for item in skipped if item not in needed]
    return others[: len(steps) - len(needed)] + needed


def judges_to_come(study: Study, promised: dict[int, int], freed: int = 0) -> int:
    """How many more judges the quota needs, once those at work have the places that are promised to them."""
    return ceil((quotas.free_places(study) + freed - sum(promised.values())) / study.share)


def best_balanced(study: Study, judge: Judge, candidates: list[Item], steps: range) -> list[Item]:
    """For each step, the least loaded candidate that has had the fewest judges of this kind at this step."""
    waiting, chosen = list(candidates), []
    for step in steps[: len(waiting)]:
        keys = quotas.tally_keys(study, judge, step)
        costs = [(item.load, sum(item.tally.get(key, 0) for key in keys)) for item in waiting[:CANDIDATES]]
        chosen.append(waiting.pop(costs.index(min(costs))))
    return chosen


def is_owed_work(study: Study, judge: Judge, has_started: bool) -> bool:
    """Even when no place is free, a judge may finish a share, and one who was sent must get something to do."""
    if study.share:
        return has_started or study.was_sent(judge)
    return study.was_sent(judge) and not judge.done


def take_over(study: Study, judge: Judge) -> list[Item]:
    """When no place is free, one from the judge who has been silent longest, and so is the most likely to have left.

    If they are still at work, they take over a place in their turn. The document that they have open is only shared,
    and with no more judges than could replace all who hold it.
    """
    quota = study.options.per_document
    if judge.is_excluded():
        return []
    open_page = Place.objects.filter(judge=OuterRef("judge"), held_until__lt=quotas.QUEUED)
    places = Place.objects.held().annotate(deadline=Subquery(open_page.values("held_until")[:1]))
    places = places.order_by("deadline", "-step")
    first = places.filter(item=OuterRef("pk"))[:1]
    items = unseen(judge, study.items.filter(judged__lt=quota, load__lt=2 * quota))
    items = items.order_by("load", Subquery(first.values("deadline")), Subquery(first.values("step")).desc())
    found = rounds.new_items(study, judge, items, 1)
    place = places.filter(item__in=found).first()
    if place is None:
        return []
    if place.held_until == quotas.QUEUED:
        quotas.release(study, place.judge, places.filter(pk=place.pk))
    return found


def has_unfinished_document(study: Study, judge: Judge) -> bool:
    """Whether a document that is new to the judge still lacks submissions."""
    return bool(least_loaded(study, judge, study.items.filter(judged__lt=study.options.per_document)))
