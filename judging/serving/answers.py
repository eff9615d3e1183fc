"""“My answers”: an invited judge's list of documents, and the pages on which they change their votes."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.utils.translation import gettext

from extraction.text.normal import normalise
from judging.designs.assignment import Assignment, Unit
from judging.designs.preference import CHOICES
from judging.designs.questionnaire import Part, Questionnaire
from judging.dispatch import corrections, fields, progress, rounds
from judging.dispatch.next_document import assignment_at
from judging.models import Answer, FormerAnswer, Invitation, Judge, Study
from judging.serving import pages
from judging.serving.tickets import Ticket

PARAMETER = "document"  # in the address of a reopened page: the item's position
PAGE = 200
DEFERRED = ("phrases", "lists", "decoys", "document__text", "document__extra")


def listing(request: HttpRequest, study: Study, judge: Judge) -> HttpResponse:
    if judge.withdrawn or not judge.pk:  # the study's own address says what comes first
        return HttpResponseRedirect(study.judges_path)
    done = judge.answers.annotate(changed=Exists(FormerAnswer.objects.filter(answer=OuterRef("pk"))))
    done = done.select_related("item__document").defer(*(f"item__{name}" for name in DEFERRED)).order_by("-pk")
    left, to_do = progress.documents_left(study, judge)
    passed = study.items.filter(pk__in=fields.duties_of(study, judge).filter(passed=True).values("item"))
    others = rounds.records(study, judge).exclude(study=study).values("study")
    return pages.render(
        "answers.jinja",
        study=study,
        judge=judge,
        done=Paginator(done, PAGE).get_page(request.GET.get("page")),
        left=left,
        to_do=to_do.select_related("document").defer(*DEFERRED).order_by("position")[:PAGE],
        passed=passed.select_related("document").defer(*DEFERRED).order_by("position"),
        changeable=corrections.are_taken(study),
        other_rounds=Invitation.objects.filter(study__in=others, name=judge.recruiter_id).order_by("study"),
    )


def asked_for(request: HttpRequest, study: Study, judge: Judge) -> HttpResponse | None:
    """The document that a link in the list names: one that the judge has answered, or has passed on."""
    position = request.GET.get(PARAMETER, "")
    if not (judge.pk and position.isdecimal() and len(position) < 10 and corrections.are_taken(study)):
        return None
    if page := reopened(study, judge, int(position)):
        return page
    if fields.duties_of(study, judge).filter(item__position=int(position)).exists():
        return pages.question(assignment_at(study, judge.code, judge.step, int(position), to_show=True), judge)
    return None


def stored_answer(judge: Judge, position: int) -> Answer | None:
    return judge.answers.filter(item__position=position).first() if judge.pk else None


def offer_to_replace(study: Study, judge: Judge, position: int, form: QueryDict) -> HttpResponse | None:
    """A second tab has sent other votes for a document. They stay on the page, and the judge decides which count."""
    message = gettext("You had already answered this document. Press Submit to replace that answer with this one.")
    return reopened(study, judge, position, form=form, error=message)


def reopened(study: Study, judge: Judge, position: int, **context: Any) -> HttpResponse | None:
    """The page of a stored submission, with its votes filled in. None if there is nothing to correct."""
    answer = corrections.are_taken(study) and stored_answer(judge, position)
    if not answer:
        return None
    assignment = as_answered(study, judge, answer)
    ticket = Ticket.of(assignment, judge)._replace(corrects=1)
    page = pages.question(assignment, judge, ticket, **{"form": filled_form(assignment, answer)} | context)
    if not context:  # or else Back would show the votes from before a correction as the saved ones
        page["Cache-Control"] = "no-store"
    return page


def as_answered(study: Study, judge: Judge, answer: Answer) -> Assignment:
    """With the sources that it had then. The attention check is left out, as its vote is not stored."""
    answer.item.decoys = []
    assignment = Assignment(study, judge.code, answer.step, answer.item, [], study.secret)
    assignment.sources = [position for position, *_ in answer.scores]
    return assignment


def filled_form(assignment: Assignment, answer: Answer) -> QueryDict:
    """The form that would give this submission."""
    questionnaire, form = Questionnaire(assignment.study.options), QueryDict(mutable=True)
    units, parts = questionnaire.units(assignment), questionnaire.parts
    for number, part in enumerate(parts):
        votes = dict(zip(answer.shown, answer.values[number :: len(parts)], strict=True))
        for name, value in fields_for(part, units, [votes[unit.members[0]] for unit in units]):
            form.appendlist(part.prefix + name, value)
    ticked = form.getlist("phrase") if assignment.study.options.indispensable else []
    starred = {normalise(unit.phrases[0]): unit.token for unit in units if unit.token in ticked}
    named = answer.indispensable or []
    form.setlist("indispensable", [starred[normalise(phrase)] for phrase in named if normalise(phrase) in starred])
    form["missing"] = "\n".join(phrase for phrase in named if normalise(phrase) not in starred)
    form["comment"] = answer.comment
    return form


def fields_for(part: Part, units: list[Unit], values: list[int]) -> list[tuple[str, str]]:
    description, votes = part.design.description, zip(units, values, strict=True)
    if description.rated:
        return [(f"rating-{unit.token}", str(value)) for unit, value in votes]
    if description.paired:
        return [(f"choice-{units[0].token}", choice) for choice, given in CHOICES.items() if given == values]
    return [("phrase", unit.token) for unit, value in votes if value] or [("none", "1")]
