"""Judges who come from Prolific, from SONA or by invitation: their links and completion codes."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, urljoin

from django.conf import settings
from django.http import HttpRequest

from extraction.errors import UserError
from judging.dispatch import fields, identity, payments
from judging.models import Invitation, Judge, Study, new_secret

# The parameter that names the judge, and the placeholder that the recruiter replaces with their id.
LINKS = {"prolific": ("PROLIFIC_PID", "{{%PROLIFIC_PID%}}"), "sona": ("id", "%SURVEY_CODE%")}
PROLIFIC = "https://app.prolific.com/"
LOCAL = "http://127.0.0.1:8000/"


def address(study: Study, request: HttpRequest | None = None) -> str:
    return urljoin(settings.KEYJURY_URL or (request.build_absolute_uri("/") if request else LOCAL), study.judges_path)


def judges_link(study: Study, request: HttpRequest | None = None) -> str:
    """The link to hand out, or to paste into the recruiter's form."""
    if study.options.recruiter in LINKS:
        return "{}?{}={}".format(address(study, request), *LINKS[study.options.recruiter])
    return address(study, request)


def invitation_link(invitation: Invitation, request: HttpRequest | None = None) -> str:
    return f"{address(invitation.study, request)}?invitation={invitation.token}"


def invite(study: Study, names: list[str], covers: Sequence[str] = ()) -> list[Invitation]:
    """One invitation for each name. A name that has one, in any round, keeps it.

    `covers` sets the fields of these experts. Without it, a new expert covers every field.
    """
    if study.options.recruiter != "invitation":
        raise UserError(f"{study} is open to anyone with its link. Invitations need the recruiter `invitation`.")
    names = list(dict.fromkeys(" ".join(name.split()) for name in names if name.strip()))
    if any(len(name) > 100 for name in names):
        raise UserError("A name for an invitation can have up to 100 characters.")
    tokens = dict(Invitation.objects.filter(study__in=study.rounds()).values_list("name", "token"))
    covered = fields.fields_named(study, covers) if covers else None
    if covered and not names:
        raise UserError("Name the experts who cover these fields.")
    with study.locked():
        invitations, changes = [], []
        for name in names:
            first = {"token": tokens.get(name, new_secret()), "covers": covered}
            invitation, is_new = study.invitations.get_or_create(name=name, defaults=first)
            if is_new or covered not in (None, invitation.covers):
                changes += [invitation.covers, covered]
                invitation.covers = covered
                invitation.save()
            invitations.append(invitation)
        if changes:
            touched = {name for change in changes for name in change or []}
            fields.share_out(study, anew=lambda name: None in changes or name in touched)
    return invitations


def parameter(study: Study) -> str:
    return LINKS[study.options.recruiter][0] if study.options.recruiter in LINKS else "invitation"


def names_someone(request: HttpRequest, study: Study) -> bool:
    return parameter(study) in request.GET


def recruit_in(request: HttpRequest, study: Study) -> str | None:
    """The recruiter's id for whoever follows this link."""
    recruiter = study.options.recruiter
    if not recruiter:
        return None
    given = request.GET.get(parameter(study), "").strip()
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,100}", given):  # such as a placeholder that was never replaced
        return None
    return given if recruiter in LINKS else study.invitations.filter(token=given).values_list("name", flat=True).first()


def judge_named(study: Study, recruit: str) -> Judge:
    """The judge with this id, who is unsaved until they start."""
    if study.options.recruiter == "invitation":
        (judge,) = identity.invited_judges(study, [recruit])
    else:
        code = identity.code_of(study, recruit)
        judge = study.judges.filter(code=code).first() or Judge(code=code)
    if judge.pk and not judge.recruiter_id:  # stored from a page that did not name them
        study.judges.filter(pk=judge.pk, withdrawn=False).update(recruiter_id=recruit)
    judge.recruiter_id = recruit
    return judge


class Completion(NamedTuple):
    code: str = ""
    address: str = ""
    earned: bool = True


def completion_for(kind: str, study: Study, judge: Judge) -> Completion:
    """The code and return link on a notice of this kind. A recruited judge who has earned no code gets only a link."""
    options = study.options
    leaves = kind in ("finished", "closed") or (
        kind == "stopped" and judge.done >= study.share and not options.assign_by
    )
    if leaves and judge.done:
        return completed(study, judge)
    if not judge.recruiter_id:
        return Completion()
    noted = payments.interruption_of(study, judge)
    if noted and noted.reason == kind:
        complete = noted.complete or payments.has_done_enough(study, noted.submissions)
        if complete if judge.withdrawn else noted.started:
            return completed(study, judge)
    # Anyone can make up an id, so a visit alone must reveal neither the completion code nor SONA's credit token.
    if options.recruiter == "prolific":
        return Completion(address=PROLIFIC, earned=False)  # no code, because Prolific pays for any after 21 days
    if options.recruiter == "sona":
        return Completion(address=urljoin(options.return_url, "/"), earned=False)
    return Completion()


def completed(study: Study, judge: Judge) -> Completion:
    code, address, recruiter = study.options.completion_code, study.options.return_url, study.options.recruiter
    if recruiter == "prolific" and code and not address:
        return Completion(code, f"{PROLIFIC}submissions/complete?cc={quote(code)}")
    return Completion(code, address.replace("XXXX", quote(judge.recruiter_id)) if recruiter else address)
