"""Who sits on a panel, and what each of them judges.

A member has a submission that counts; until then, their seat is reserved. The first judges get all the documents. A
later one is a substitute, who gets those on which the judges before them have lost submissions to an exclusion.
"""

from collections import Counter

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from judging.dispatch import rounds
from judging.models import Answer, Item, Judge, Place, Study


def members(study: Study) -> QuerySet[Judge]:
    active = study.exclusions.in_force()
    counted = Answer.objects.filter(~Exists(active.filter(answer=OuterRef("pk"))), judge=OuterRef("pk"))
    return study.judges.filter(Exists(counted), ~Exists(active.filter(judge=OuterRef("pk"))))


def is_member(study: Study, judge: Judge) -> bool:
    return members(study).filter(pk=judge.pk).exists()


def seated(study: Study) -> list[Judge]:
    held = Place.objects.filter(judge=OuterRef("pk"), held_until__gte=timezone.now())
    return list(study.judges.filter(Q(pk__in=members(study)) | Exists(held)))


def documents(study: Study) -> QuerySet[Item]:
    """What the panel judges: the first documents in the study's order."""
    return study.items.filter(position__lt=study.share or study.size).order_by("position")


def left_by(study: Study, judges: list[Judge]) -> QuerySet[Item]:
    """The documents that these judges cannot give a whole panel's submissions."""
    if len(judges) < study.options.panel:
        return documents(study)
    excluded = study.exclusions.in_force().filter(answer__judge__in=judges)
    lost = Counter(item for _, item in set(excluded.values_list("answer", "answer__item")))
    return documents(study).filter(pk__in=[item for item in lost if len(judges) - lost[item] < study.options.panel])


def has_seat_free(study: Study) -> bool:
    return left_by(study, seated(study)).exists()


def documents_of(study: Study, judge: Judge, panel: list[Judge]) -> QuerySet[Item]:
    """A judge without a seat may come to need any of them, and one whom a recruiter sent is paid for all."""
    if judge not in panel or study.was_sent(judge):
        return documents(study)
    return left_by(study, [other for other in panel if other.pk < judge.pk])


def unanswered(study: Study, judge: Judge, items: QuerySet[Item], limit: int) -> list[Item]:
    """A judge need not repeat a page from another round."""
    return rounds.new_items(study, judge, items.exclude(Exists(judge.answers.filter(item=OuterRef("pk")))), limit)


def has_work(study: Study, judge: Judge, panel: list[Judge]) -> bool:
    own = documents_of(study, judge, panel)
    # Looking ahead first spares a pass over all that they have done.
    return bool(unanswered(study, judge, own.filter(position__gte=judge.step), 1) or unanswered(study, judge, own, 1))


def next_position(study: Study, judge: Judge, panel: list[Judge]) -> int | None:
    """After the last document, those that the judge skipped come round again."""
    own, length = documents_of(study, judge, panel), study.share or study.size
    if ahead := unanswered(study, judge, own.filter(position__gte=judge.step), 1):
        judge.step = ahead[0].position  # it is stored with their next submission
        return judge.step
    if skipped := unanswered(study, judge, own, length):
        judge.step = max(judge.step, length)
        return skipped[(judge.step - length) % len(skipped)].position
    return None


def has_finished(study: Study) -> bool:
    panel = list(members(study))
    return not left_by(study, panel).exists() and not any(has_work(study, judge, panel) for judge in panel)
