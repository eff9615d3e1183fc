"""Replacing an invited judge's submission. It keeps its number, so it is never counted twice."""

from typing import Any

from judging.models import Item, Judge, Study

VOTES = ("shown", "values", "scores", "indispensable", "comment")  # the attention check is not asked again
BY_ITSELF = (Study.Reason.QUOTA, Study.Reason.SIZE, Study.Reason.DECIDED)


def are_taken(study: Study) -> bool:
    """A study that has closed by itself still takes corrections, so that its last submission is not final at once."""
    running = study.state == Study.State.OPEN or (
        study.state == Study.State.CLOSED and study.closed_because in BY_ITSELF
    )
    return running and study.options.recruiter == "invitation"


def correct(study: Study, judge: Judge, item: Item, record: dict[str, Any]) -> None:
    """The earlier votes become history. Sending the same votes again, as a double click does, changes nothing."""
    with study.locked():
        answer = judge.answers.filter(item=item).first()  # a withdrawal may have deleted it
        if answer is None or meaning(vars(answer)) == meaning(record):
            return
        answer.history.create(**{name: getattr(answer, name) for name in VOTES})
        judge.answers.filter(pk=answer.pk).update(**{name: record[name] for name in VOTES})
        study.change()


def meaning(votes: dict[str, Any]) -> tuple[Any, ...]:
    """What a submission says, whatever the order of its page."""
    asked = len(votes["values"]) // max(1, len(votes["shown"]))
    by_unit = {shown: votes["values"][at * asked : (at + 1) * asked] for at, shown in enumerate(votes["shown"])}
    return by_unit, set(votes["indispensable"] or []), votes["comment"]
