"""Storing a submission exactly once, however often and however late it is sent."""

import json
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from judging import exclusions
from judging.designs.assignment import Assignment
from judging.dispatch import admission, fields, panel, quotas, shares
from judging.models import Judge

NO_SEAT = "Sent after the judge's seat on the panel had gone to someone else"
# Of a double click's two posts, the database lets one insert. The ORM can write this, but cannot say which it was.
INSERT = """
    INSERT INTO judging_answer (
        study_id, judge_id, item_id, step, created, seconds, shown, "values", scores, attentive, indispensable, comment
    ) VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
    ON CONFLICT (judge_id, item_id, repeat) DO NOTHING
"""
ADVANCE = """
    UPDATE judging_judge SET done = done + 1, step = CASE WHEN step > %s THEN step ELSE %s END
    WHERE id = %s AND NOT withdrawn
"""


def submit(judge: Judge, assignment: Assignment, answer: dict[str, Any], seconds: float) -> bool:
    """Store the answer and move the judge on. False if they have answered this document already, or have withdrawn.

    The study's state plays no part: whoever was shown a page may answer it.
    """
    options = assignment.study.options
    if options.allocated:
        return submit_to_quota(judge, assignment, answer, seconds)
    if options.panel:
        return submit_to_panel(judge, assignment, answer, seconds)
    if options.assign_by:
        return submit_in_field(judge, assignment, answer, seconds)
    with transaction.atomic():
        return store(judge, assignment, answer, seconds)


def skip(judge: Judge, assignment: Assignment) -> None:
    study, following = assignment.study, assignment.step + 1
    with study.locked():
        Judge.objects.filter(pk=judge.pk, withdrawn=False, step__lt=following).update(step=following)
        judge.refresh_progress()
        if study.options.allocated:
            shares.carry_on(study, judge)


def submit_to_quota(judge: Judge, assignment: Assignment, answer: dict[str, Any], seconds: float) -> bool:
    study, item, step = assignment.study, assignment.item, assignment.step
    with study.locked():
        if not store(judge, assignment, answer, seconds):
            return False
        counts = not judge.is_excluded()
        in_turn = counts and quotas.fill(judge, item, step)
        if in_turn and quotas.start_turn(study, judge):  # the usual case: their next document is reserved already
            return True
        judge.refresh_progress()
        if not in_turn:
            was_reserved = quotas.release(study, judge, judge.places.filter(item=item))
            if counts:
                quotas.add_to_counts(study, judge, {item.pk: step}, load=1, judged=1)
            if not was_reserved:
                shares.give_one_back(study, judge, item)
        shares.carry_on(study, judge)
        quotas.follow_quota(study)
    return True


def submit_to_panel(judge: Judge, assignment: Assignment, answer: dict[str, Any], seconds: float) -> bool:
    study = assignment.study
    with study.locked():
        joins = not panel.is_member(study, judge)
        has_seat = not joins or admission.take_seat(study, judge)
        if not store(judge, assignment, answer, seconds):
            return False
        if joins:
            judge.places.all().delete()  # from now on, their submissions hold their seat
        if not has_seat:  # it is kept, but must not push a seated judge off the panel
            exclusions.exclude(study, NO_SEAT, answers=judge.answers.filter(item=assignment.item))
        quotas.follow_quota(study)
    return True


def submit_in_field(judge: Judge, assignment: Assignment, answer: dict[str, Any], seconds: float) -> bool:
    study = assignment.study
    with study.locked():
        was_theirs = fields.documents_left(study, judge).filter(pk=assignment.item.pk).exists()
        if not store(judge, assignment, answer, seconds):
            return False
        if not was_theirs or fields.next_position(study, judge) is None:
            fields.share_out(study)  # another expert may have got this document, and need not judge it now
            quotas.follow_quota(study)
    return True


def store(judge: Judge, assignment: Assignment, answer: dict[str, Any], seconds: float) -> bool:
    """Insert the answer and move the judge on. If either is refused, the caller's transaction is rolled back."""
    following = assignment.step + 1
    with connection.cursor() as cursor:
        # The judge's row comes first. Then a withdrawal waits and deletes this submission, or this stores nothing.
        cursor.execute(ADVANCE, [following, following, judge.pk])
        if cursor.rowcount:
            cursor.execute(INSERT, row_of(judge, assignment, answer, seconds))
        if not cursor.rowcount:
            transaction.set_rollback(True)
            return False
    judge.done, judge.step = judge.done + 1, max(judge.step, following)
    return True


def row_of(judge: Judge, assignment: Assignment, answer: dict[str, Any], seconds: float) -> list[Any]:
    page = [assignment.study.pk, judge.pk, assignment.item.pk, assignment.step]
    times = [connection.ops.adapt_datetimefield_value(timezone.now()), seconds]
    votes = [json.dumps(answer[name]) for name in ("shown", "values", "scores")]
    indispensable = None if answer["indispensable"] is None else json.dumps(answer["indispensable"])
    return [*page, *times, *votes, answer["attentive"], indispensable, answer.get("comment", "")]
