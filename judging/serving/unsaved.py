"""Noticing that a form holds something which will not be stored, so that the judge can be told."""

from django.http import QueryDict

from judging.designs.assignment import Assignment
from judging.designs.base import Invalid
from judging.designs.questionnaire import Questionnaire
from judging.models import Judge


def is_begun(form: QueryDict) -> bool:
    return any(form.get(name, "").strip() for name in form.keys() - {"ticket", "language", "action", "warned"})


def is_answered(assignment: Assignment, judge: Judge) -> bool:
    return bool(judge.pk and assignment.item.pk and judge.answers.filter(item=assignment.item).exists())


def changes_answer(assignment: Assignment, judge: Judge, form: QueryDict) -> bool:
    """Whether the form differs from a submission that is stored already, as it can after Back or in a second tab."""
    if not (judge.pk and is_begun(form)):
        return False
    stored = judge.answers.filter(item=assignment.item).values("values", "indispensable", "comment").first()
    if stored is None:
        return False
    questionnaire = Questionnaire(assignment.study.options)
    units = questionnaire.units(assignment)
    try:
        sent = questionnaire.record(
            assignment, units, questionnaire.read(units, form, assignment), questionnaire.read_comment(form)
        )
    except Invalid:
        return True
    return any(sent[name] != value for name, value in stored.items())
