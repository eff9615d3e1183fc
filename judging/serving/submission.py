"""Storing an answer exactly once, however often and however late it is sent."""

import json
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from judging import exclusions
from judging.designs.assignment import Assignment
from judging.dispatch import admission, panel, quotas, reservation, shares
from judging.models import COUNT_EXCLUSIONS_OF_JUDGE, Judge
from judging.serving import queries
from judging.serving.locking import locked, need_alone, with_others

NO_SEAT = "Sent after the judge's seat on the panel had gone to someone else"
# Of a double click's two posts, the database lets one insert; the other changes nothing.
INSERT = """
    INSERT INTO judging_answer (
        judge_id, study_id, item_id, step, created, seconds, shown, "values", scores, attentive, indispensable, comment
    ) SELECT id, study_id, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s FROM judging_judge WHERE id = %s AND NOT withdrawn
    {lock} ON CONFLICT (judge_id, item_id) DO NOTHING
"""
ADVANCE = """
    UPDATE judging_judge SET done = done + {stored}, step = CASE WHEN step > %s THEN step ELSE %s + 1 END
    WHERE id = %s AND NOT withdrawn
"""
# PostgreSQL does both in one statement, which needs no transaction around it and so saves three round trips.
# The lock makes a withdrawal wait for this submission and then delete it, or this submission wait and store nothing.
WITH_INSERT = f"WITH stored AS ({INSERT.format(lock='FOR NO KEY UPDATE')} RETURNING 1)"


def submit(judge: Judge, assignment: Assignment, answer: dict[str, Any] | None, seconds: float = 0) -> bool:
    """Store the answer, or without one skip the document, and move the judge on. True if an answer was stored.

    The study's state plays no part: whoever was shown a page may answer it.
    """
    options = assignment.study.options
    if options.allocated:
        return submit_to_quota(judge, assignment, answer, seconds)
    if options.panel:
        return submit_to_panel(judge, assignment, answer, seconds)
    found = store(judge, assignment, answer, seconds, {})
    return bool(found and found[0])


def submit_to_quota(judge: Judge, assignment: Assignment, answer: dict[str, Any] | None, seconds: float) -> bool:
    study, item, step = assignment.study, assignment.item.pk, assignment.step
    wanted = {f"({COUNT_EXCLUSIONS_OF_JUDGE})": (judge.pk,), **quotas.Standing.columns(judge, item, step)}

    def work() -> tuple[bool, bool]:
        """Whether an answer was stored, and whether it may have been the last that the quota needed."""
        if not (found := store(judge, assignment, answer, seconds, wanted)):
            return False, False
        stored, excluded, standing = bool(found[0]), bool(found[1]), quotas.Standing(*found[2:])
        in_turn = stored and not excluded and standing.held_step == step == judge.step - 1
        if not in_turn:
            need_alone()
        quotas.end_reservation(study, item, judge, step, standing.held_step, counts=stored and not excluded)
        if in_turn:
            shares.advance(study, judge, standing.next_held)
        else:
            shares.choose_again(study, judge)
        return stored, stored and (standing.next_held is None or not in_turn)

    worth_trying = answer is not None and (reservation.reserves_shares(study) or shares.may_have_plenty(study))
    stored, may_complete = with_others(study, work, worth_trying)
    if may_complete:
        quotas.close_if_complete(study)
    return stored


def submit_to_panel(judge: Judge, assignment: Assignment, answer: dict[str, Any] | None, seconds: float) -> bool:
    study = assignment.study
    may_end = panel.remaining(study, judge) <= 1
    with locked(study) if may_end else transaction.atomic():
        joins = answer is not None and not panel.is_member(study, judge)
        has_seat = joins and admission.take_seat(study, judge)
        if not (found := store(judge, assignment, answer, seconds, {})):
            transaction.set_rollback(True)
            return False
        if joins and found[0]:
            judge.places.all().delete()  # from now on, their submissions hold their seat
            if not has_seat:  # it is kept, but must not push a seated judge off the panel
                exclusions.exclude(study, NO_SEAT, answers=judge.answers.filter(item=assignment.item))
        if may_end:
            quotas.follow_quota(study)
    return bool(found[0])


def store(
    judge: Judge, assignment: Assignment, answer: dict[str, Any] | None, seconds: float, wanted: queries.Columns
) -> list[Any]:
    """Insert the answer and move the judge on, both or neither.

    Gives how many answers were stored, then the wanted columns. It is empty if the judge withdrew, as in another tab.
    """

    def advance(stored: object, before: str = "", *parameters: Any) -> list[tuple[Any, ...]]:
        sql, moving = before + ADVANCE.format(stored=stored), (assignment.step, assignment.step, judge.pk)
        return queries.returning({"done": (), "step": (), str(stored): (), **wanted}, sql, *parameters, *moving)

    row = answer and (assignment.item.pk, assignment.step, *columns(answer, seconds), judge.pk)
    if row and connection.vendor == "postgresql":
        advanced = advance("(SELECT COUNT(*) FROM stored)", WITH_INSERT, *row)
    else:
        with transaction.atomic(savepoint=False):
            advanced = advance(queries.execute(INSERT.format(lock=""), *row) if row else 0)
    if not advanced:
        return []
    judge.done, judge.step, *found = advanced[0]
    return found


def columns(answer: dict[str, Any], seconds: float) -> tuple[Any, ...]:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    indispensable = None if answer["indispensable"] is None else json.dumps(answer["indispensable"])
    votes = (json.dumps(answer[name]) for name in ("shown", "values", "scores"))
    return now, seconds, *votes, answer["attentive"], indispensable, answer.get("comment", "")
