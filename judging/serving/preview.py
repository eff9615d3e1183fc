"""A study as its judges see it, for a researcher, in any state. Answers are checked and never stored."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.utils import translation

from judging.designs.base import Invalid
from judging.designs.questionnaire import Questionnaire
from judging.dispatch.next_document import assignment_at
from judging.models import Judge, Study
from judging.serving import onboarding, pages


def preview(request: HttpRequest, study: Study, back: str) -> HttpResponse:
    """`?page=N` walks through the welcome page, the practice items and the documents; `back` leads out."""
    options, given = study.options, request.GET.get("page", "")
    number = int(given) if given.isdecimal() and len(given) < 10 else 0
    step = number - options.welcomes - len(options.practice)
    if step >= study.size or request.POST.get("action") in ("stop", "decline"):
        return HttpResponseRedirect(back)
    judge, onward = Judge(code="preview", done=max(step, 0)), f"{request.path}?page={number + 1}"
    links = {"back": back, "address": request.get_full_path()}
    shown: dict[str, Any] = {"form": request.POST, "preview": links | {"csrf": get_token(request)}}
    posted = request.method == "POST"

    with translation.override(options.page_language):
        if options.welcomes and number == 0:
            try:
                if posted:
                    onboarding.read_welcome(options, judge, request.POST)
                    return HttpResponseRedirect(onward)
            except Invalid as error:
                shown["error"] = str(error)
            return pages.personal("welcome.jinja", study, judge, **shown)

        assignment = assignment_at(study, judge.code, step, step if step >= 0 else -number)
        if request.POST.get("action") == "skip":
            return HttpResponseRedirect(onward)
        questionnaire = Questionnaire(options)
        try:
            if posted and request.POST.get("action") != "search":
                units = questionnaire.units(assignment)
                replies = questionnaire.read(units, request.POST, assignment)
                questionnaire.read_comment(request.POST)
                if step < 0:
                    return onboarding.feedback(assignment, units, replies, onward, **shown)
                return HttpResponseRedirect(onward)
        except Invalid as error:
            shown |= {"error": str(error), "problems": error.problems}
        return pages.question(assignment, judge, **shown)
