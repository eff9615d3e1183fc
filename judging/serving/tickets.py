"""What a judge's browser holds, all signed by the study: cookies, and a ticket in each form.

A ticket says which page was sent to whom and when. It never expires. As it must match the cookie, it is also the form's
CSRF token. Both carry the recruiter's id, so that the id survives where the database does not hold the judge.
"""

import secrets
import time
from typing import Any, NamedTuple

from django.conf import settings
from django.core.signing import BadSignature, Signer, b64_decode, b64_encode
from django.http import Http404, HttpRequest, HttpResponse

from judging.designs.assignment import Assignment
from judging.models import Judge, Study

COOKIE = "judge"
SHOWN = "shown"  # a cookie with the ticket of the latest document, so that a reload does not restart its clock
HOUR = 3600
YEAR = 365 * 24 * HOUR


class Ticket(NamedTuple):
    judge: str
    step: int = 0
    position: int | None = None  # of the item; None on a page without one
    retired: int = 0  # a bit for each source that was retired, so that a later change cannot alter the page
    sent: int = 0  # in milliseconds
    corrects: int = 0  # 1 on a reopened page, whose votes replace the stored ones
    recruiter_id: str = ""

    @classmethod
    def of(cls, assignment: Assignment, judge: Judge) -> "Ticket":
        retired = sum(1 << position for position in assignment.retired)
        now = int(time.time() * 1000)
        return cls(assignment.judge, assignment.step, assignment.item.position, retired, now, 0, judge.recruiter_id)

    def retired_sources(self) -> list[int]:
        return [position for position in range(self.retired.bit_length()) if self.retired >> position & 1]

    def seconds(self) -> float:
        return max(0.0, round(time.time() - self.sent / 1000, 1))


def new_code() -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "j" + secrets.token_hex(6)


def signer(study: Study, purpose: str) -> Signer:
    return Signer(key=study.judges_secret if purpose == COOKIE else study.secret, salt=purpose, fallback_keys=[])


def unsigned(study: Study, purpose: str, text: str) -> str | None:
    try:
        return signer(study, purpose).unsign(text)
    except BadSignature:
        return None


def join_identity(code: str, recruiter_id: str) -> str:
    return f"{code}~{b64_encode(recruiter_id.encode()).decode()}" if recruiter_id else code


def split_identity(identity: str) -> tuple[str, str]:
    code, _, encoded = identity.partition("~")
    return code, b64_decode(encoded.encode()).decode()


def write_ticket(study: Study, ticket: Ticket) -> str:
    numbers = [] if ticket.position is None else [ticket.step, ticket.position, ticket.retired, ticket.sent]
    if ticket.corrects:
        numbers.append(1)
    return signer(study, "ticket").sign(
        ".".join([join_identity(ticket.judge, ticket.recruiter_id), *map(str, numbers)])
    )


def parse_ticket(study: Study, signed: str) -> Ticket | None:
    if text := unsigned(study, "ticket", signed):
        identity, *numbers = text.split(".")
        code, recruiter_id = split_identity(identity)
        page: list[Any] = [int(number) for number in numbers]
        return Ticket(code, *page)._replace(recruiter_id=recruiter_id)
    return None


def read_ticket(request: HttpRequest, study: Study) -> Ticket | None:
    return parse_ticket(study, request.POST.get("ticket", ""))


def first_shown(request: HttpRequest, study: Study, ticket: Ticket) -> Ticket:
    """The ticket, with the time at which this browser first showed its page."""
    cookie = request.COOKIES.get(SHOWN, "")
    # Most pages are new, which the cookie's first part shows without a check of its signature.
    same_page = cookie.startswith(
        f"{join_identity(ticket.judge, ticket.recruiter_id)}.{ticket.step}.{ticket.position}."
    )
    earlier = parse_ticket(study, cookie) if same_page else None
    return ticket._replace(sent=earlier.sent) if earlier else ticket


def study_and_judge(request: HttpRequest, slug: str) -> tuple[Study, Judge | None]:
    """The study, and the judge that the cookie names. A judge is unsaved until their first post."""
    # Every request makes these two reads, and `raw` takes a third of the time of `filter`.
    study = next(iter(Study.objects.raw("SELECT * FROM judging_study WHERE slug = %s", [slug])), None)
    if study is None or study.state == Study.State.BUILDING:
        raise Http404
    if not (identity := unsigned(study, COOKIE, request.COOKIES.get(COOKIE, ""))):
        return study, None
    code, recruiter_id = split_identity(identity)
    stored = Judge.objects.raw("SELECT * FROM judging_judge WHERE study_id = %s AND code = %s", [study.pk, code])
    judge = next(iter(stored), None) or Judge(code=code)
    judge.recruiter_id = judge.recruiter_id or recruiter_id
    return study, judge


def write_cookie(response: HttpResponse, study: Study, code: str, recruiter_id: str) -> None:
    set_cookie(response, study, COOKIE, signer(study, COOKIE).sign(join_identity(code, recruiter_id)), YEAR)


def set_cookie(response: HttpResponse, study: Study, name: str, value: str, seconds: int) -> None:
    """For this study's path alone, so that nothing links a judge's work in two studies."""
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, seconds, path=study.judges_path, secure=secure, httponly=True, samesite="Lax")
