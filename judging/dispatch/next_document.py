"""Which document a judge gets next. The cost is the same however many documents, judges and answers there are."""

from hashlib import blake2b
from math import gcd

from extraction.models import Document
from judging.designs.alphabet import alphabetical
from judging.designs.assignment import Assignment
from judging.dispatch import admission, fields, panel, quotas, rounds, shares
from judging.models import Item, Judge, Study

LOOK_AHEAD = 25  # steps that are checked together against a judge's other rounds

# Every page and submission makes these reads, and `raw` takes a third of the time of `filter`.
ITEM = "SELECT * FROM judging_item WHERE study_id = %s AND position = %s"
DOCUMENT = "SELECT * FROM extraction_document WHERE id = %s"


def walk(code: str, step: int, size: int) -> int:
    """A judge's own path through the shuffled items. A stride that shares no factor with the size visits each once."""
    seed = int.from_bytes(blake2b(code.encode(), digest_size=16).digest())
    stride, start = divmod(seed, size)
    while gcd(stride, size) != 1:
        stride //= 2
    return (start + stride * step) % size


def has_done_share(study: Study, judge: Judge) -> bool:
    """After Skip and Back, a quota can need one more document of them."""
    return study.share_done(judge) and not judge.next_places().exists()


def next_position(study: Study, judge: Judge) -> int | None:
    """If steps are passed over, `judge.step` moves on. It is stored with their next submission."""
    if has_done_share(study, judge):
        return None
    if study.options.allocated:
        return reserved_position(study, judge)
    if study.options.panel:
        return panel_position(study, judge)
    if study.options.assign_by:
        return fields.next_position(study, judge)
    if study.series:
        judge.step = first_new_step(study, judge)
    return walk(judge.code, judge.step, study.size) if judge.step < study.size else None


def first_new_step(study: Study, judge: Judge) -> int:
    """The next step of the judge's walk whose page they have not answered in another round."""
    start, ahead = judge.step, LOOK_AHEAD
    while steps := {walk(judge.code, step, study.size): step for step in range(start, study.size)[:ahead]}:
        if new := rounds.new_items(study, judge, study.items.filter(position__in=steps), len(steps)):
            return min(steps[item.position] for item in new)
        start, ahead = start + ahead, min(4 * ahead, 10_000)
    return study.size


def reserved_position(study: Study, judge: Judge) -> int | None:
    place = judge.next_places().values_list("step", "item__position").first()
    if place is None:
        with study.locked():
            judge.refresh_progress()  # another tab may have answered meanwhile
            quotas.expire_reservations(study)
            shares.carry_on(study, judge)
            place = judge.next_places().values_list("step", "item__position").first()
    if place is None:
        return None
    judge.step, position = place
    return position


def panel_position(study: Study, judge: Judge) -> int | None:
    seated = panel.seated(study)
    if judge not in seated:
        if not (panel.has_work(study, judge, seated) and admission.take_seat(study, judge)):
            return None
        seated = panel.seated(study)
    return panel.next_position(study, judge, seated)


def has_documents_left(study: Study, judge: Judge) -> bool:
    """Whether the study has a page for the judge that they have not answered, in this round or another."""
    if study.options.panel:
        return panel.has_work(study, judge, panel.seated(study))
    if study.options.assign_by:
        return fields.next_position(study, judge) is not None
    return bool(rounds.new_items(study, judge, study.items.exclude(answers__judge=judge).order_by("position"), 1))


def assignment_at(
    study: Study, code: str, step: int, position: int, retired: list[int] | None = None, to_show: bool = False
) -> Assignment:
    """Practice items take the positions below zero."""
    if position >= 0:
        (item,) = Item.objects.raw(ITEM, [study.pk, position])
        if to_show:
            (item.document,) = Document.objects.raw(DOCUMENT, [item.document_id])
        return Assignment(study, code, step, item, study.retired if retired is None else retired, study.secret)
    practice = study.options.practice[-position - 1]
    phrases = sorted({*practice.suitable, *practice.unsuitable}, key=alphabetical)
    lists = [sorted({phrases.index(phrase) for phrase in part}) for part in (practice.suitable, practice.unsuitable)]
    document = Document(title=practice.title, text=practice.text)
    item = Item(position=position, phrases=phrases, lists=lists, document=document)
    return Assignment(study, code, step, item, [], study.secret)
