"""Recognising a judge who comes from another round.

A browser sends a study's cookie to that study's path alone. So a visitor who has not started any round is sent to each
other round in turn. One that knows the visitor sets the cookie for this round too.
"""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from judging.dispatch import recruiting, rounds
from judging.models import Judge, Study
from judging.serving import pages, tickets
from judging.serving.guard import judging_view

ASKED = "asked"  # in the address once the other rounds have been asked, so that a browser without cookies arrives too
MAX_ASKED = 8  # browsers give up after about twenty redirects


def rounds_to_ask(study: Study) -> list[Study]:
    """The newest first."""
    alike = [other for other in rounds.other_rounds(study) if other.options.recruiter == study.options.recruiter]
    return [other for other in reversed(alike) if other.state != Study.State.DRAFT][:MAX_ASKED]


def ask(other: Study, study: Study) -> HttpResponse:
    return HttpResponseRedirect(f"{other.judges_path}recognise/?round={study.slug}")


def is_settled(study: Study, judge: Judge) -> bool:
    """Until then, a judge's code is only in a cookie, and can give way to the one that another round has for them."""
    return bool(judge.recruiter_id) or rounds.records(study, judge).exists()


def ask_other_rounds(request: HttpRequest, study: Study, judge: Judge | None) -> HttpResponse | None:
    if not study.series or ASKED in request.GET or recruiting.names_someone(request, study):
        return None
    if judge and (judge.pk or is_settled(study, judge)):
        return None
    return next((ask(other, study) for other in rounds_to_ask(study)), None)


@judging_view
def recognise(request: HttpRequest, study: Study, judge: Judge | None) -> HttpResponse:
    wanted = next((other for other in rounds.other_rounds(study) if other.slug == request.GET.get("round")), None)
    asked = rounds_to_ask(wanted) if wanted else []
    if wanted is None or study not in asked:
        raise Http404
    # After a withdrawal, the next person at this computer starts afresh.
    if judge and not judge.recruiter_id and rounds.has_withdrawn(study, judge):
        judge = None
    later = [] if judge and is_settled(study, judge) else asked[asked.index(study) + 1 :]
    response = ask(later[0], wanted) if later else HttpResponseRedirect(f"{wanted.judges_path}?{ASKED}=1")
    if judge:
        tickets.write_cookie(response, wanted, judge.code, judge.recruiter_id)
    return response


def ending(kind: str, study: Study, judge: Judge) -> HttpResponse:
    """This round has nothing for the judge. Its link leads on to the next, but never past a code that they earned."""
    following, onward = rounds.next_round(study, judge) if kind in ("finished", "closed") else None, ""
    if following:
        invitation = following.invitations.filter(name=judge.recruiter_id).first()
        onward = following.judges_path + (f"?invitation={invitation.token}" if invitation else "")
        earned = recruiting.completion_for(kind, study, judge)
        if not (earned.code or earned.address or judge.has_just_corrected):  # its notice is on this page
            return HttpResponseRedirect(onward)
    return (pages.notice if kind == "finished" else pages.interrupted)(kind, study, judge, onward=onward)
