from typing import Any

from django.http import HttpResponse
from ninja import Query, Router, Schema
from pydantic import Field

from analysis.verdict_rules import set_different_people
from judging.dispatch import recruiting
from judging.dispatch.payments import payments
from judging.models import Invitation
from workspace import access
from workspace.api.schemas import Call, Input, Listed, Paging, ReportOut, StudyDetail
from workspace.api.studies import read_study
from workspace.views.recruits import MAX_NAMES
from workspace.views.results.cleansing import records

router = Router(tags=["Judges"])


class Invitees(Input):
    names: list[str] = Field(min_length=1, max_length=MAX_NAMES, description="Whom to invite.")


class SharedAddress(Input):
    different_people: bool = Field(description="Whether judges at one address are different people.")


class Planning(Input):
    difference: float = Field(description="The difference to detect: a share, such as 0.08, or rating points.")
    per_judge: int | None = Field(None, ge=1, description="Documents per judge. The default is the study's, or 20.")
    pilot: str = Field("", description="The slug of a study whose votes show how much judges and documents vary.")
    criterion: str = Field("", description="The default is the criterion that needs most.")
    power: float = Field(0.8, description="The probability of detecting the difference.")
    seconds: float | None = Field(None, description="Per submission. The default is the pilot's median, or 60.")
    pay: float | None = Field(None, description="Per hour, in any currency.")


class InvitationOut(Schema):
    name: str
    link: str = Field(description="This judge's own link.")


def with_link(request: Call, invitation: Invitation) -> dict[str, str]:
    return {"name": invitation.name, "link": recruiting.invitation_link(invitation, request)}


@router.post("/studies/{slug:slug}/invitations", response=list[InvitationOut])
def invite(request: Call, slug: str, body: Invitees) -> list[dict[str, str]]:
    """Make a link for each name. A name that has one keeps it. The study needs the recruiter invitation."""
    study = access.study_or_404(request, slug, change=True)
    return [with_link(request, each) for each in recruiting.invite(study, body.names)]


@router.get("/studies/{slug:slug}/invitations", response=Listed[InvitationOut])
def list_invitations(request: Call, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """The invitations, oldest first. Only the study's owner sees them."""
    page = paging.of(access.study_or_404(request, slug, change=True).invitations.order_by("id"))
    return page | {"items": [with_link(request, each) for each in page["items"]]}


@router.get("/studies/{slug:slug}/judges", response=Listed[dict[str, Any]])
def list_judges(request: Call, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """The judges who have submitted, flagged ones first, with the columns of `keyjury judges`."""
    from analysis.cleansing.judges import judges_of

    return paging.of(records(judges_of(access.study_or_404(request, slug))))


@router.post("/studies/{slug:slug}/judges", response=StudyDetail)
def count_judges(request: Call, slug: str, body: SharedAddress) -> dict[str, Any]:
    """Say whether judges at one address are different people. Until you do, the general claim counts them as one."""
    set_different_people(access.study_or_404(request, slug, change=True), body.different_people)
    return read_study(request, slug)


@router.get("/studies/{slug:slug}/payments", response=Listed[dict[str, Any]])
def list_payments(request: Call, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """Each invited or recruited judge's name, code and progress. Only the study's owner sees them."""
    return paging.of(payments(access.study_or_404(request, slug, change=True)))


@router.get("/studies/{slug:slug}/plan", response=ReportOut)
def plan(request: Call, slug: str, choices: Query[Planning]) -> HttpResponse:
    """How many judges the study needs as it is set up, as `keyjury plan SLUG --format json` gives it."""
    from analysis.planning import PlanInputs, plan_study
    from analysis.report.renderings import render

    study = access.study_or_404(request, slug)
    pilot = access.study_or_404(request, choices.pilot) if choices.pilot else ()
    report = plan_study(PlanInputs(**choices.model_dump(exclude={"pilot"})), study, pilot)
    return HttpResponse(render(report, "json"), "application/json")
