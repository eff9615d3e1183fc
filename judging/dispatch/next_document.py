"""Which document a judge gets next. The cost is the same however many documents, judges and answers there are."""

from hashlib import blake2b
from math import gcd

from extraction.models import Document
from judging.designs.alphabet import alphabetical
from judging.designs.assignment import Assignment
from judging.dispatch import admission, panel, quotas, rounds, shares
from judging.models import Item, Judge, Study
from judging.serving import queries
from judging.serving.locking import locked


def walk(code: str, step: int, size: int) -> int:
    """A judge's own path through the shuffled items. A stride that shares no factor with the size visits each once."""
    seed = int.from_bytes(blake2b(code.encode(), digest_size=16).digest())
    stride, start = divmod(seed, size)
    while gcd(stride, size) != 1:
        stride //= 2
    return (start + stride * step) % size


def next_position(study: Study, judge: Judge) -> int | None:
    if study.share_done(judge):
        return None
    if study.options.allocated:
        return reserved_position(study, judge)
    if study.options.panel:
        has_work = panel.remaining(study, judge) > 0 and admission.take_seat(study, judge)
        return panel.next_position(study, judge) if has_work else None
    repeated = rounds.repeated_positions(study, judge)
    while repeated and judge.step < study.size and walk(judge.code, judge.step, study.size) in repeated:
        judge.step += 1  # it is stored with their next submission
    if judge.step >= study.size:
        return None
    return walk(judge.code, judge.step, study.size)


def held_position(judge: Judge) -> int | None:
    """PostgreSQL plans a subquery faster than a join."""
    found = queries.rows(
        "SELECT (SELECT position FROM judging_item WHERE id = item_id) FROM judging_place "
        "WHERE judge_id = %s AND step = %s AND held_until IS NOT NULL",
        judge.pk,
        judge.step,
    )
    return found[0][0] if found else None


def reserved_position(study: Study, judge: Judge) -> int | None:
    if (position := held_position(judge)) is not None:
        return position
    with locked(study):
        judge.refresh_from_db(fields=["step", "done", "withdrawn"])  # another tab may have answered meanwhile
        quotas.expire_reservations(study)
        shares.choose_again(study, judge)
        return held_position(judge)


def assignment_at(
    study: Study, code: str, step: int, position: int, retired: list[int] | None = None, to_show: bool = False
) -> Assignment:
    """Practice items take the positions below zero."""
    if position >= 0:
        item = queries.item_at(study, position, to_show)
        return Assignment(study, code, step, item, study.retired if retired is None else retired, study.secret)
    practice = study.options.practice[-position - 1]
    phrases = sorted({*practice.suitable, *practice.unsuitable}, key=alphabetical)
    lists = [sorted({phrases.index(phrase) for phrase in part}) for part in (practice.suitable, practice.unsuitable)]
    document = Document(title=practice.title, text=practice.text)
    item = Item(position=position, phrases=phrases, lists=lists, document=document)
    return Assignment(study, code, step, item, [], study.secret)
