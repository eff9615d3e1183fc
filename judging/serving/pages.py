"""Rendering the judges' pages. They use Jinja, whose loops over phrases and scales are several times cheaper."""

from collections.abc import MutableMapping
from functools import cache
from typing import Any

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpResponse, QueryDict
from django.templatetags.static import static
from django.utils import translation
from jinja2 import Environment, FileSystemLoader, MemcachedBytecodeCache, StrictUndefined

from judging.designs import missing, subjects
from judging.designs.assignment import Assignment, Unit
from judging.designs.questionnaire import Questionnaire
from judging.dispatch import payments, progress, recruiting
from judging.models import Judge, Study
from judging.serving import occurrences, text_layout, unsaved, writing_systems
from judging.serving.tickets import HOUR, SHOWN, Ticket, set_cookie, write_ticket

BLANK = QueryDict()
COMPILED = MemcachedBytecodeCache(LocMemCache("templates", {"TIMEOUT": None}))  # shared by all languages


class Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a ChainMap, which is slow to copy, and it is copied several times for each page."""
        return {**self.globals, **(d or {})}


@cache
def environment(language: str) -> Environment:
    jinja = Templates(
        loader=FileSystemLoader(settings.ASSETS / "templates" / "judging"),
        autoescape=True,
        auto_reload=False,
        bytecode_cache=COMPILED,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
        extensions=["jinja2.ext.do"],
    )
    words = translation.trans_real.translation(language)  # type: ignore[attr-defined]
    jinja.globals.update(_=words.gettext, static=cache(static), language=language, preview=None, study=None)
    jinja.globals.update(error="", problems={}, judge=None)
    jinja.filters["direction"] = writing_systems.direction
    return jinja


def load_templates() -> None:
    """Before a crowd arrives. Otherwise each thread compiles them for its first judge, while the others queue."""
    jinja = environment(settings.LANGUAGE_CODE)
    for name in jinja.list_templates(["jinja"]):
        jinja.get_template(name)


def render(template: str, status: int = 200, **context: Any) -> HttpResponse:
    html = environment(translation.get_language()).get_template(template).render(context)
    # Not no-store: the back button must bring a page back with its ticks.
    return HttpResponse(html, status=status, headers={"Cache-Control": "private, no-cache", "X-Robots-Tag": "noindex"})


def additions(assignment: Assignment, units: list[Unit], form: QueryDict) -> dict[str, Any]:
    """For the part of the form in which a judge adds phrases."""
    study, query, entered = assignment.study, form.get("query", ""), missing.entered(form)
    adding = missing.can_add(assignment)
    searching = adding and subjects.has_vocabulary(study)
    found = subjects.found(study, query, [*(unit.phrases[0] for unit in units), *entered]) if searching else []
    return {"adding": adding, "searching": searching, "missing": entered, "query": query, "found": found}


def question(assignment: Assignment, judge: Judge, ticket: Ticket | None = None, **context: Any) -> HttpResponse:
    study = assignment.study
    questionnaire, document = Questionnaire(study.options), assignment.item.document
    design, units, form = questionnaire.designs[0], questionnaire.units(assignment), context.get("form", BLANK)
    context |= additions(assignment, units, form)
    context["text_language"] = subjects.corpus_facts(study.corpus_id, study.secret)[0]
    if "results_only" in form:
        return render("found.jinja", **context)
    blocks, found = text_layout.blocks(document.text), None
    if study.options.show_in_text:
        phrases = {phrase for unit in units for phrase in unit.phrases}
        found = occurrences.find(phrases, [document.title, *(block.text for block in blocks)])
    signed = write_ticket(study, ticket or Ticket.of(assignment, judge))
    defaults: dict[str, Any] = {"form": BLANK, "ticket": signed, "address": ""}
    defaults |= dict.fromkeys(["returned", "passed", "stopping"], False)
    answered = assignment.step < judge.step and unsaved.is_answered(assignment, judge)
    template, corrects = design.template, bool(ticket and ticket.corrects)
    if study.options.recruiter == "invitation" and "preview" not in context:
        has_list = study.options.assign_by or study.options.panel
        template = "invited.jinja"
        defaults["left"] = progress.documents_left(study, judge)[0] if has_list else None
    response = render(
        template,
        study=study,
        judge=judge,
        design=design,
        form_name="page-" + assignment.token("form"),
        parts=questionnaire.parts,
        units=units,
        document=document,
        blocks=blocks,
        meanings=subjects.meanings(assignment),
        corrects=corrects,
        keeps_draft=not (answered or corrects or "preview" in context or assignment.item.position < 0),
        occurrences=found,
        long=len(document.text) > text_layout.LONG,
        practice=max(0, -assignment.item.position),
        **defaults | context,
    )
    if not (corrects or context.keys() & {"preview", "passed"}):
        set_cookie(response, study, SHOWN, signed, HOUR)
    return response


def personal(template: str, study: Study, judge: Judge, form: QueryDict = BLANK, **context: Any) -> HttpResponse:
    """A page with a form but no document."""
    ticket = write_ticket(study, Ticket(judge.code, recruiter_id=judge.recruiter_id))
    return render(template, study=study, judge=judge, ticket=ticket, form=form, **context)


def notice(kind: str, study: Study, judge: Judge, status: int = 200, onward: str = "") -> HttpResponse:
    """Why there is no document. Judges who have done all that they could also get their code and their way back."""
    back = recruiting.completion_for(kind, study, judge)
    return render("notice.jinja", status, kind=kind, study=study, judge=judge, back=back, onward=onward)


def interrupted(reason: str, study: Study, judge: Judge, started: bool = False, onward: str = "") -> HttpResponse:
    """The notice of a study that is full or not open. The list of whom to pay learns of it too."""
    payments.note_interruption(study, judge, reason, started)
    return notice(reason, study, judge, onward=onward)


def retry(kind: str, form: QueryDict, status: int) -> HttpResponse:
    """Ask to try again, with whatever was sent kept in the page. It needs no database."""
    kept = [(name, value) for name, values in form.lists() for value in values]
    response = render("retry.jinja", status, kind=kind, kept=kept)
    response["Retry-After"] = "5" if status == 503 else "60"
    return response
