"""The judges' link: what a visit shows, and what a post does."""

from collections.abc import Callable
from typing import Any

from django.db import Error, transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext

from judging import exclusions
from judging.designs.assignment import Assignment
from judging.designs.base import Invalid
from judging.designs.questionnaire import Questionnaire
from judging.dispatch import admission, corrections, fields, payments, recruiting, rounds
from judging.dispatch.next_document import assignment_at, has_done_share, next_position
from judging.dispatch.submission import skip, submit
from judging.models import Interruption, Judge, Study
from judging.serving import addresses, answers, onboarding, other_rounds, pages, rate_limit, tickets, unsaved
from judging.serving.guard import judging_view, log_fault
from judging.serving.tickets import Ticket

SKIPPED = "skipped"  # a cookie with the judge's code and the positions of the documents that they skipped last
MAX_SKIPPED = 100
CORRECTED = "corrected"  # a cookie, so that the next page says that a change was saved


@judging_view
def judge_page(request: HttpRequest, study: Study, known: Judge | None) -> HttpResponse:
    if request.method == "POST":
        return receive(request, study, known)
    return visit(request, study, known, next_page)


@judging_view
def answers_page(request: HttpRequest, study: Study, known: Judge | None) -> HttpResponse:
    if study.options.recruiter != "invitation":
        raise Http404
    return visit(request, study, known, answers.listing)


def visit(
    request: HttpRequest, study: Study, known: Judge | None, page: Callable[[HttpRequest, Study, Judge], HttpResponse]
) -> HttpResponse:
    """Show a page to the judge whom the link or the cookie names."""
    if asking := other_rounds.ask_other_rounds(request, study, known):
        return asking
    judge = known or Judge(code=tickets.new_code())
    if recruit := recruiting.recruit_in(request, study):
        judge = recruiting.judge_named(study, recruit)
    elif study.options.recruiter and (recruiting.names_someone(request, study) or not (judge.pk or judge.recruiter_id)):
        return pages.notice("uninvited", study, Judge(), status=403)
    judge.has_just_corrected = bool(request.COOKIES.get(CORRECTED))
    response = page(request, study, judge)
    if judge.has_just_corrected and response.status_code == 200:
        response.delete_cookie(CORRECTED, path=study.judges_path)
    if judge.withdrawn and not study.options.recruiter:  # the next person at this computer starts afresh
        response.delete_cookie(tickets.COOKIE, path=study.judges_path)
    elif judge is not known:
        tickets.write_cookie(response, study, judge.code, judge.recruiter_id)
    return response


def next_page(request: HttpRequest, study: Study, judge: Judge) -> HttpResponse:
    if judge.withdrawn:
        return pages.notice("withdrawn", study, judge)
    if chosen := answers.asked_for(request, study, judge):
        return chosen
    if passed := addresses.passed_page(request, study, judge):
        return answers.reopened(study, judge, passed.item.position) or pages.question(passed, judge, passed=True)
    all_done = judge.done and study.options.assign_by and study.closed_because == Study.Reason.QUOTA
    if all_done or has_done_share(study, judge):
        return other_rounds.ending("finished", study, judge)
    if not study.serves(judge):
        return other_rounds.ending(study.state, study, judge)
    if judge.pk is None and study.options.welcomes:
        if not admission.has_room(study):
            return pages.interrupted("full", study, judge)
        own = fields.documents_left(study, judge).count() if study.options.assign_by else 0
        return pages.personal("welcome.jinja", study, judge, returning=rounds.recall(study, judge), own=own)
    practising = judge.practised < len(study.options.practice)
    position = -judge.practised - 1 if practising else next_position(study, judge)
    if position is None:
        if admission.must_wait(study, judge):
            return pages.interrupted("full", study, judge)
        return other_rounds.ending("finished", study, judge)
    assignment = assignment_at(study, judge.code, judge.step, position, to_show=True)
    ticket = tickets.first_shown(request, study, Ticket.of(assignment, judge))
    address = addresses.address_of(request, assignment)
    if addresses.needs_redirect(request, address):
        return HttpResponseRedirect(address)
    returned = str(position) in skipped_positions(request, judge)
    return pages.question(assignment, judge, ticket, address=address, returned=returned)


def skipped_positions(request: HttpRequest, judge: Judge) -> list[str]:
    code, *positions = request.COOKIES.get(SKIPPED, "").split(".")
    return positions if code == judge.code else []


def receive(request: HttpRequest, study: Study, judge: Judge | None) -> HttpResponse:
    ticket = tickets.read_ticket(request, study)
    if ticket is None:
        return pages.notice("unreadable", study, Judge(), status=403)
    if judge is None or judge.code != ticket.judge:
        # The cookie was cleared, or a second new tab replaced it. Sending again, with it restored, shows it is theirs.
        response = pages.retry("cookie", request.POST, status=403)
        tickets.write_cookie(response, study, ticket.judge, ticket.recruiter_id)
        return response
    action = request.POST.get("action")
    if action == "stop":
        if warning := warn_of_unsaved(request, study, judge, ticket):
            return warning
        admission.stop(study, judge)
        response = HttpResponseRedirect(f"{study.judges_path}stop/")
        response.delete_cookie(tickets.SHOWN, path=study.judges_path)  # a break is not work
        return response
    if action == "withdraw":
        return withdraw(study, judge)
    if judge.pk is None and study.options.recruiter != "invitation":  # invited colleagues are no burst
        judge.network = rate_limit.network(request, study)
    if ticket.position is None:
        return onboarding.start(request, study, judge)
    return answer(request, study, judge, ticket, ticket.position)


def withdraw(study: Study, judge: Judge) -> HttpResponse:
    """From every round, since they are one study to the judge."""
    records = list(rounds.records(study, judge))
    with transaction.atomic():
        for record in records:
            record.recruiter_id = record.recruiter_id or judge.recruiter_id
            payments.note_withdrawal(record.study, record)
        for record in records:  # only now, because a share in one round depends on the answers in the others
            exclusions.withdraw(record.study, record)
        for other in study.rounds():  # they may have documents in a round that they have not started
            fields.share_out(other)
    if judge.pk or not records:
        return HttpResponseRedirect(study.judges_path)
    return pages.notice("withdrawn", study, Judge(code=judge.code, withdrawn=True))  # not started in this round


def warn_of_unsaved(request: HttpRequest, study: Study, judge: Judge, ticket: Ticket) -> HttpResponse | None:
    """Stop stores nothing, so a judge who has begun an answer gets the page back once, and is told so."""
    form, position = request.POST, ticket.position
    if position is None or position < 0 or "warned" in form or not unsaved.is_begun(form):
        return None
    assignment = assignment_at(study, ticket.judge, ticket.step, position, ticket.retired_sources())
    if not unsaved.is_answered(assignment, judge):
        message = gettext("This answer is not saved yet. Press Submit to save it, or Stop again to leave without it.")
    elif unsaved.changes_answer(assignment, judge, form):
        if asking := answers.offer_to_replace(study, judge, position, form):
            return asking
        message = gettext("You had already answered that document, so your first answer was kept.")
    else:
        return None
    return pages.question(assignment, judge, ticket, form=form, error=message, stopping=True)


def assignment_of(study: Study, judge: Judge, ticket: Ticket, position: int) -> Assignment:
    if ticket.corrects and (stored := answers.stored_answer(judge, position)):
        return answers.as_answered(study, judge, stored)
    assignment = assignment_at(study, ticket.judge, ticket.step, position, ticket.retired_sources())
    if ticket.corrects:  # a restored backup lacks the submission, so this one is stored as new
        assignment.item.decoys = []
    return assignment


def answer(request: HttpRequest, study: Study, judge: Judge, ticket: Ticket, position: int) -> HttpResponse:
    assignment = assignment_of(study, judge, ticket, position)
    if request.POST.get("action") == "pass" and position >= 0:
        fields.pass_on(study, judge, assignment.item)
        return HttpResponseRedirect(study.judges_path)
    questionnaire, form = Questionnaire(study.options), request.POST
    if form.get("action") == "search":
        return pages.question(assignment, judge, ticket, form=form)
    units, skipping = questionnaire.units(assignment), form.get("action") == "skip"
    if skipping and study.options.comments and form.get("comment", "").strip() and "warned" not in form:
        message = gettext("A comment is saved only with an answer. Press Skip again to go on without saving it.")
        return pages.question(assignment, judge, ticket, form=form, error=message, stopping=True)
    try:
        replies = [] if skipping else questionnaire.read(units, form, assignment)
        record = questionnaire.record(assignment, units, replies, questionnaire.read_comment(form)) if replies else None
    except Invalid as error:
        return pages.question(assignment, judge, ticket, form=form, error=str(error), problems=error.problems)
    if position < 0:
        return onboarding.practised(assignment, judge, units, replies)

    try:
        if judge.pk is None:
            # A recruited judge is stored when they start, so only a restored backup can lack this one.
            payments.note_interruption(study, judge, Interruption.Reason.RESTORED, started=True)
            judge = admission.enrol(study, judge)
        if record is None:
            skip(judge, assignment)
        elif ticket.corrects and unsaved.is_answered(assignment, judge):
            return correct(assignment, judge, record)
        stored = record is not None and submit(judge, assignment, record, ticket.seconds())
    except admission.StudyFull:
        return pages.interrupted("full", study, judge, started=True)
    except Error as fault:
        log_fault(study.slug, fault)
        message = gettext("Your answer could not be saved just now. It is still here: please send it again.")
        return pages.question(assignment, judge, ticket, form=request.POST, error=message, status=503)
    if not stored and unsaved.changes_answer(assignment, judge, form):
        asking = answers.offer_to_replace(study, judge, position, form)
        return asking or pages.render("unchanged.jinja", study=study, judge=judge)
    response = HttpResponseRedirect(study.judges_path)
    if not record:
        skipped = [*skipped_positions(request, judge), str(position)][-MAX_SKIPPED:]
        tickets.set_cookie(response, study, SKIPPED, ".".join([judge.code, *skipped]), 30 * 24 * tickets.HOUR)
    return response


def correct(assignment: Assignment, judge: Judge, record: dict[str, Any]) -> HttpResponse:
    study = assignment.study
    if not corrections.are_taken(study):
        return pages.render("unchanged.jinja", study=study, judge=judge)
    corrections.correct(study, judge, assignment.item, record)
    response = HttpResponseRedirect(study.judges_path)
    tickets.set_cookie(response, study, CORRECTED, "1", 60)
    return response


@judging_view
def stop_page(request: HttpRequest, study: Study, judge: Judge | None) -> HttpResponse:
    if judge is None or judge.withdrawn:
        return HttpResponseRedirect(study.judges_path)
    return pages.notice("stopped", study, judge)


@judging_view
def withdraw_page(request: HttpRequest, study: Study, judge: Judge | None) -> HttpResponse:
    if judge is None or not rounds.records(study, judge).exists():
        return HttpResponseRedirect(study.judges_path)
    return pages.personal("withdraw.jinja", study, judge)
