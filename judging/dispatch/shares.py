"""How far ahead a judge's documents are reserved. The caller holds the lock on the study.

With q judgements per document and s documents per judge, a crowd of the size bought must fill the quota exactly, in
any order. Reserving whole shares does that, but is too slow for a large crowd that starts together. So while there
are plenty of documents with a free place, well over 2qs, a judge holds only a few, and the rest of their share is
only counted. When fewer are left, every share is reserved whole. In a small study that is so from the start.

Why whole shares fill the quota: if the free places are R whole shares, R newcomers can fill them as long as no document
lacks more than R judgements. At most one share of documents can lack exactly R. A newcomer takes the least loaded,
which include all of those, so the rule still holds for R - 1. A judge who gives back places and chooses again can do
no worse than before, and keeps a skipped document where the rule needs it.

Why the rule holds after the change to whole shares: a document with a free place belongs to fewer than q judges, who
have fewer than qs documents between them. With newcomers to come, one of the other judges would take it before they
filled any other document. With none to come, one of them can exchange a document with a judge who is left short.
"""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone

from judging.dispatch import quotas, reservation
from judging.models import Judge, Study
from judging.serving import queries
from judging.serving.locking import AT_ONCE, is_shared, need_alone, write

FEW = 5  # documents that are reserved together while there are plenty
CAN_TAKE = (
    "(SELECT 1 FROM judging_place WHERE judge_id = {0} AND item_id = {1} AND held_until IS NOT NULL) IS NULL "
    "AND (SELECT 1 FROM judging_answer WHERE judge_id = {0} AND item_id = {1}) IS NULL"
)


class Outlook(NamedTuple):
    """How full a quota is. The statement that stores a newcomer reads these too."""

    free: bool = True  # whether a place is neither filled nor reserved
    plenty: bool = True
    sold_out: bool = False  # whether the shares of the judges so far, and of those now starting, might need all places

    @staticmethod
    def columns(study: Study) -> queries.Columns:
        quota, share = study.options.per_document, study.share
        if not quota:
            return {}
        unfilled = "SELECT 1 FROM judging_item WHERE study_id = %s AND load < %s ORDER BY load LIMIT 1"
        highest = "SELECT load FROM judging_item WHERE study_id = %s ORDER BY load DESC LIMIT 1"
        # While no document is filled, those that are not need no counting.
        plenty = f"CASE WHEN ({highest}) < %s THEN %s ELSE ({unfilled} OFFSET %s) IS NOT NULL END"
        judges = "SELECT COUNT(*) + %s FROM judging_judge WHERE study_id = %s AND %s > 0"
        return {
            f"({unfilled}) IS NOT NULL": (study.pk, quota),
            plenty: (study.pk, quota, may_have_plenty(study), study.pk, quota, plenty_of(study)),
            f"({judges}) * %s >= %s": (AT_ONCE * is_shared(), study.pk, share, share, quota * study.size),
        }

    @property
    def surely_vacant(self) -> bool:
        return self.free and not self.sold_out


def plenty_of(study: Study) -> int:
    """More documents with a free place than this are plenty, even after others have chosen at the same moment."""
    return 2 * study.options.per_document * study.share + FEW * AT_ONCE


def may_have_plenty(study: Study) -> bool:
    return study.size > plenty_of(study)


def outlook(study: Study) -> Outlook:
    return Outlook(*queries.select(Outlook.columns(study)))


def has_vacancy(study: Study) -> bool:
    """Whether a place is free beyond those that the judges at work still need."""
    if (found := outlook(study)).surely_vacant or not found.free:
        return bool(found.free)
    promised = sum(quotas.short_shares(study).values())
    return quotas.free_places(study, enough=promised + 1) > promised


def few(judge: Judge) -> int:
    """The judge's id staggers the turns, so that a crowd's reservations do not all run out together."""
    return FEW - (judge.step + judge.pk) % FEW


def begin(study: Study, newcomer: Judge, plenty: bool) -> None:
    if not reservation.reserves_shares(study):
        reservation.reserve(study, newcomer, 1)
    elif plenty:
        reservation.reserve(study, newcomer, few(newcomer))
    else:
        need_alone()
        complete_shares(study)
        reservation.reserve(study, newcomer, reservation.WHOLE)


def advance(study: Study, judge: Judge, next_held: int | None) -> None:
    """Move to the next document after a submission that came in its turn. `next_held` is the next reserved step."""
    if study.share_done(judge):
        return
    if next_held == judge.step:
        sql = "UPDATE judging_place SET held_until = %s WHERE judge_id = %s AND step = %s"
        write(sql, quotas.as_stored(quotas.deadline(study)), judge.pk, judge.step)
    elif not reservation.reserves_shares(study):
        reservation.reserve(study, judge, 1)
    elif next_held is None and outlook(study).plenty:
        reservation.reserve(study, judge, few(judge))
    else:
        need_alone()
        choose_again(study, judge)


def choose_again(study: Study, judge: Judge) -> None:
    """Repair a judge's reservations after anything unusual, such as a skip, a late submission or a return."""
    if not reservation.reserves_shares(study) or reservation.is_excluded(judge):
        reservation.renew(study, judge, 1)
    elif outlook(study).plenty:
        reservation.renew(study, judge, few(judge))
    else:
        reservation.renew(study, judge, reservation.WHOLE)
        complete_shares(study)


def restore(study: Study, judge: Judge) -> None:
    """Reserve again what an exclusion freed, unless it has gone to others or would have lapsed."""
    latest = judge.answers.aggregate(time=Max("created", default=judge.created))["time"]
    at_work = timezone.now() - latest < timedelta(minutes=study.options.lapse_minutes)
    if at_work and has_vacancy(study):
        choose_again(study, judge)


def complete_shares(study: Study) -> None:
    """Give the free places to the judges at work who have too few reserved."""
    if not (short := quotas.short_shares(study)):
        return
    judges = Judge.objects.annotate(last=Max("places__step")).in_bulk(short)
    free = quotas.free_places(study, enough=sum(short.values()))
    for pk, missing in short.items():
        if free <= 0 and not quotas.free_places(study):
            return
        judge, kept = judges[pk], study.share - judges[pk].done - missing
        if judge.last >= judge.step + kept:  # one was taken from between
            reservation.renew(study, judge, reservation.WHOLE)
        else:
            reservation.reserve(study, judge, reservation.WHOLE, kept)
        free -= missing
    for pk, missing in quotas.short_shares(study).items():
        while missing and exchange(study, Judge.objects.get(pk=pk)):
            left = quotas.short_shares(study).get(pk, 0)
            missing = left if left < missing else 0  # it cannot help a judge who did that page in another round


def exchange(study: Study, judge: Judge) -> bool:
    """For a judge who has every free document already. Another takes one of those, and gives up one of theirs."""
    found = queries.rows(
        "SELECT held.id FROM judging_item free, judging_place held JOIN judging_judge ON judging_judge.id = judge_id "
        "WHERE free.study_id = %s AND free.load < %s AND judging_judge.study_id = %s AND held.held_until = %s "
        f"AND {CAN_TAKE.format('held.judge_id', 'free.id')} AND {CAN_TAKE.format(judge.pk, 'held.item_id')} LIMIT 1",
        study.pk,
        study.options.per_document,
        study.pk,
        quotas.as_stored(quotas.QUEUED),
    )
    for (place,) in found:
        other = quotas.take_back(study, place)
        reservation.renew(study, judge, reservation.WHOLE)
        reservation.renew(study, other, reservation.WHOLE)
    return bool(found)
