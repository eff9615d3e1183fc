from datetime import datetime
from typing import Any, Literal

from ninja import Query, Router, Schema
from pydantic import Field

from analysis.cleansing import excluding
from judging.models import Exclusion
from workspace import access
from workspace.api.schemas import Call, Input, Listed, Paging

router = Router(tags=["Exclusions"])

PATH = "/studies/{slug:slug}/exclusions"
MOST = 1000  # in one call


class Reasoned(Input):
    reason: str = Field(description="The report gives it.")


class Judges(Reasoned):
    judges: list[str] = Field(max_length=MOST, description="Their codes.")


class Submissions(Reasoned):
    submissions: list[int] = Field(max_length=MOST, description="Their numbers, as in the votes.")


class Phrases(Reasoned):
    phrases: list[str] = Field(max_length=MOST, description="As the judges saw them.")
    document: str = Field("", description="Exclude them only in the document with this id.")
    source: str = Field("", description="Exclude them only for this source.")


class Burst(Input):
    burst: str = Field("", description="As the list of judges names it. It is needed if there are several.")


class Lifting(Input):
    numbers: list[int] = Field([], max_length=MOST, description="The exclusions to lift.")
    rule: Literal["", *excluding.RULES] = Field("", description="Lift all that this rule made.")  # type: ignore[valid-type]


class ChangedOut(Schema):
    count: int = Field(description="How many exclusions this call made or lifted.")


class ExclusionOut(Schema):
    number: int = Field(validation_alias="pk")
    target: str
    reason: str
    rule: str
    by: str
    created: datetime
    lifted: datetime | None

    @staticmethod
    def resolve_target(exclusion: Exclusion) -> str:
        return excluding.target_of(exclusion)


@router.get(PATH, response=Listed[ExclusionOut])
def list_exclusions(request: Call, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """Every exclusion, newest first, the lifted ones too."""
    return paging.of(excluding.history(access.study_or_404(request, slug)))


@router.post(f"{PATH}/judges", response=ChangedOut)
def exclude_judges(request: Call, slug: str, body: Judges) -> dict[str, int]:
    """Leave these judges' votes out of the results. No exclusion deletes anything."""
    study = access.study_or_404(request, slug, change=True)
    return {"count": excluding.exclude_judges(study, body.judges, body.reason, request.user.username)}


@router.post(f"{PATH}/submissions", response=ChangedOut)
def exclude_submissions(request: Call, slug: str, body: Submissions) -> dict[str, int]:
    """Leave these submissions out of the results."""
    study = access.study_or_404(request, slug, change=True)
    return {"count": excluding.exclude_submissions(study, body.submissions, body.reason, request.user.username)}


@router.post(f"{PATH}/phrases", response=ChangedOut)
def exclude_phrases(request: Call, slug: str, body: Phrases) -> dict[str, int]:
    """Leave the votes on these phrases out of the results."""
    study = access.study_or_404(request, slug, change=True)
    return {"count": excluding.exclude_phrases(study, **dict(body), by=request.user.username)}


@router.post(f"{PATH}/flagged", response=ChangedOut)
def exclude_flagged(request: Call, slug: str) -> dict[str, int]:
    """Exclude every judge who is flagged as careless."""
    study = access.study_or_404(request, slug, change=True)
    return {"count": excluding.exclude_flagged(study, by=request.user.username)}


@router.post(f"{PATH}/burst", response=ChangedOut)
def exclude_burst(request: Call, slug: str, body: Burst) -> dict[str, int]:
    """Exclude the judges who came in a burst from one address."""
    study = access.study_or_404(request, slug, change=True)
    return {"count": excluding.exclude_burst(study, body.burst, by=request.user.username)}


@router.post(f"{PATH}/lift", response=ChangedOut)
def lift(request: Call, slug: str, body: Lifting) -> dict[str, int]:
    """Take exclusions back."""
    return {"count": excluding.lift(access.study_or_404(request, slug, change=True), body.numbers, body.rule).count}
