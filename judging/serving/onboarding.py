"""Before the first document: consent, questions about the judge, and practice."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.utils.translation import gettext

from judging.designs.assignment import Assignment, Unit
from judging.designs.base import Invalid, Reply
from judging.designs.questionnaire import Questionnaire
from judging.dispatch import admission, rounds
from judging.models import Judge, Study
from judging.serving import pages
from judging.setup.options import Options

MAX_TYPED_LENGTH = 200


def read_welcome(options: Options, judge: Judge, form: QueryDict) -> dict[str, str]:
    """The judge's answers about themselves. Each may be left open, and those of another round stand."""
    if options.consent != judge.consent and "consent" not in form:
        raise Invalid(gettext("To take part, please tick the box that says you agree."))
    about = {}
    for number, (question, choices) in enumerate(options.questions):
        given = " ".join(form.get(f"about-{number}", "").replace("\0", " ").split())
        if given and (given not in choices if choices else len(given) > MAX_TYPED_LENGTH):
            raise Invalid(gettext("Please check your answer to “%(question)s”.") % {"question": question})
        about[question] = given
    return about | judge.about


def start(request: HttpRequest, study: Study, judge: Judge) -> HttpResponse:
    if request.POST.get("action") == "decline":
        if judge.pk:  # they agreed earlier, and came back to this page
            return HttpResponseRedirect(f"{study.judges_path}withdraw/")
        return pages.notice("declined", study, judge)
    if judge.pk is None:
        if study.options.recruiter and not judge.recruiter_id:
            return HttpResponseRedirect(request.get_full_path())
        returning = rounds.recall(study, judge)
        try:
            judge.about = read_welcome(study.options, judge, request.POST)
            if not study.serves(judge):
                return pages.interrupted(study.state, study, judge, started=True)
            admission.enrol(study, judge)
        except Invalid as error:
            return pages.personal(
                "welcome.jinja", study, judge, form=request.POST, error=str(error), returning=returning
            )
        except admission.StudyFull:
            return pages.interrupted("full", study, judge, started=True)
    return HttpResponseRedirect(study.judges_path)


def practised(assignment: Assignment, judge: Judge, units: list[Unit], replies: list[Reply]) -> HttpResponse:
    """Move on to the next item. A practice answer is never stored."""
    number = -assignment.item.position
    Judge.objects.filter(pk=judge.pk, practised__lt=number).update(practised=number)
    if not replies:
        return HttpResponseRedirect(assignment.study.judges_path)
    return feedback(assignment, units, replies, assignment.study.judges_path)


def feedback(
    assignment: Assignment, units: list[Unit], replies: list[Reply], onward: str, **context: object
) -> HttpResponse:
    """A phrase can suit the text and still be poor on some criterion, so it is enough to agree on one of them."""
    study = assignment.study
    practice = study.options.practice[-assignment.item.position - 1]
    middles = [(design.low + design.high) / 2 for design in Questionnaire(study.options).designs]
    rows = []
    for unit, *values in zip(units, *(reply.values for reply in replies), strict=True):
        suitable = unit.phrases[0] in practice.suitable
        leanings = [value - middle for value, middle in zip(values, middles, strict=True)]
        rows.append((unit.phrases, suitable, max(leanings) > 0 if suitable else min(leanings) < 0))
    return pages.render("feedback.jinja", 200, study=study, rows=rows, practice=practice, onward=onward, **context)
