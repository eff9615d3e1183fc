from typing import Any

from django.http import HttpResponse
from ninja import Query, Router, Schema
from pydantic import Field

from analysis.verdict_rules import set_different_people
from judging.dispatch import corrections, fields, progress, recruiting
from judging.dispatch.payments import payments
from judging.models import Invitation
from workspace import access
from workspace.api.schemas import Call, Input, Listed, Paging, ReportOut, StudyDetail
from workspace.api.studies import read_study
from workspace.views.experts import MAX_NAMES
from workspace.views.results.cleansing import records

router = Router(tags=["Judges"])


class Invitees(Input):
    names: list[str] = Field(min_length=1, max_length=MAX_NAMES, description="Whom to invite.")
    covers: list[str] = Field([], description="Their fields, in a study with assign_by. The default is all of them.")


class HandOver(Input):
    name: str = Field(description="The expert whose remaining documents go to others.")
    to: list[str] = Field([], description="Who gets them. The default is the other experts of each field.")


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
    return [with_link(request, each) for each in recruiting.invite(study, body.names, body.covers)]


@router.get("/studies/{slug:slug}/invitations", response=Listed[InvitationOut])
def list_invitations(request: Call, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """The invitations, oldest first. Only the study's owner sees them."""
    page = paging.of(access.study_or_404(request, slug, change=True).invitations.order_by("id"))
    return page | {"items": [with_link(request, each) for each in page["items"]]}


@router.get("/studies/{slug:slug}/experts", response=Listed[dict[str, Any]])
def list_experts(request: Call, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """Each invited expert's fields and progress, oldest first. Only the study's owner sees them."""
    study = access.study_or_404(request, slug, change=True)
    page = paging.of(study.invitations.order_by("id"))
    return page | {"items": [row._asdict() for row in progress.of_experts(study, list(page["items"]))]}


@router.post("/studies/{slug:slug}/experts/hand-over", response=dict[str, str])
def hand_over(request: Call, slug: str, body: HandOver) -> dict[str, str]:
    """Give what an expert has left to others. They get no more documents, unless they are among the recipients."""
    return {"summary": fields.hand_over(access.study_or_404(request, slug, change=True), body.name, body.to)}


@router.get("/studies/{slug:slug}/fields", response=Listed[dict[str, Any]])
def list_fields(request: Call, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """Each field's progress. Its `lacking_experts` is the number of its documents that need another expert."""
    return paging.of([row._asdict() for row in progress.of_fields(access.study_or_404(request, slug))])


@router.get("/studies/{slug:slug}/corrections", response=Listed[dict[str, Any]])
def list_corrections(request: Call, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """Every vote that an expert has corrected, with its value before and after. Only the study's owner sees them."""
    return paging.of(list(corrections.history(access.study_or_404(request, slug, change=True))))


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
