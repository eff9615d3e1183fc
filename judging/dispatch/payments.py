"""Whom to pay: every recruited judge with their work, and with whatever kept them from it."""

from typing import Any

from django.db.models import Count, Q, Sum

from judging.dispatch.next_document import has_documents_left
from judging.models import Interruption, Judge, Study

Reason = Interruption.Reason
MAX_INTERRUPTIONS = 10_000  # beyond this, visitors who never started are not listed, as anyone can make up an id


def has_done_enough(study: Study, submissions: int, code: str = "") -> bool:
    """A judge's share is smaller where they have answered so many pages in other rounds that too few are left."""
    smaller = submissions < study.share and (study.series or study.options.panel)
    if code and submissions and (smaller or study.options.assign_by):
        return not has_documents_left(study, study.judges.get(code=code))
    return submissions >= (study.share or 1)


def interruption_of(study: Study, judge: Judge) -> Interruption | None:
    return study.interruptions.filter(recruiter_id=judge.recruiter_id).first() if judge.recruiter_id else None


def note_interruption(study: Study, judge: Judge, reason: str, started: bool = False) -> None:
    """Remember the latest thing that kept a recruited judge from their work. A reload writes nothing."""
    if not judge.recruiter_id:
        return
    known = interruption_of(study, judge)
    started = started or judge.pk is not None or bool(known and known.started)
    if known and (known.reason, known.started) == (reason, started):
        return
    if started or study.interruptions.count() < MAX_INTERRUPTIONS:
        latest = {"reason": reason, "started": started}
        study.interruptions.update_or_create(recruiter_id=judge.recruiter_id, defaults=latest)


def note_withdrawal(study: Study, judge: Judge) -> None:
    """Keep the amount of a recruited judge's work. Call it before their answers are deleted."""
    if judge.recruiter_id:
        seconds = judge.answers.aggregate(total=Sum("seconds", default=0))["total"]
        work = {"reason": Reason.WITHDRAWN, "started": True, "submissions": judge.done, "seconds": seconds}
        # A study that closes gives its judges the completion code, and a withdrawal must not take that back.
        cut_short = judge.done > 0 and study.state == Study.State.CLOSED and not study.serves(judge)
        work["complete"] = cut_short or has_done_enough(study, judge.done, judge.code)
        study.interruptions.update_or_create(recruiter_id=judge.recruiter_id, defaults=work)


def payments(study: Study) -> list[dict[str, Any]]:
    """One row for each recruiter's id. Neither an exclusion nor a withdrawal takes anyone off the list."""
    interruptions = {each.recruiter_id: each for each in study.interruptions.order_by("id")}

    def row(recruiter_id: str, code: str, submissions: int, seconds: float, failed: int) -> dict[str, Any]:
        interruption = interruptions.pop(recruiter_id, None)
        complete = has_done_enough(study, submissions, code) or bool(interruption and interruption.complete)
        started = interruption is None or interruption.started or bool(code)
        return {
            "recruiter_id": recruiter_id,
            "judge": code,
            "submissions": submissions,
            "minutes": round(seconds / 60, 1),
            "checks_failed": failed,
            "complete": complete,
            "status": "complete" if complete else "incomplete" if started else "not started",
            "interruption": interruption.reason if interruption else "",
        }

    seconds, failed = Sum("answers__seconds", default=0), Count("answers", filter=Q(answers__attentive=False))
    judges = study.judges.exclude(recruiter_id="").annotate(seconds=seconds, failed=failed).order_by("id")
    rows = [row(*judge) for judge in judges.values_list("recruiter_id", "code", "done", "seconds", "failed")]
    return rows + [row(each.recruiter_id, "", each.submissions, each.seconds, 0) for each in [*interruptions.values()]]
