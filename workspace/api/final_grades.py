from datetime import datetime
from typing import Any

from ninja import Query, Router, Schema
from pydantic import Field

from analysis.disagreements import Disagreements
from workspace import access
from workspace.api.schemas import Call, Input, Listed, Paging

router = Router(tags=["Disagreements"])


class OfCriterion(Paging):
    criterion: str = Field("", description="It is needed if the study has several.")


class OfDocument(OfCriterion):
    document: str = Field("", description="List all the phrases of the document with this id, also where judges agree.")


class FinalGradeIn(Input):
    document: str = Field(min_length=1, description="Its id.")
    phrase: str
    value: int | None = Field(description="A point of the scale, as in the votes; 1 is a tick. With null, undo it.")
    criterion: str = Field("", description="It is needed if the study has several.")


class FinalGradeOut(Schema):
    document: str = Field(validation_alias="item.document.key")
    phrase: str
    value: int
    by: str
    created: datetime
    undone: datetime | None
    undone_by: str


class DisagreementOut(Schema):
    document: str = Field(validation_alias="document.key")
    phrase: str
    votes: dict[int, int] = Field(description="How many votes each value has.")
    final: int | None = Field(None, validation_alias="final.value", description="The final grade, if it has one.")


def found_for(request: Call, slug: str, criterion: str) -> Disagreements:
    study = access.study_or_404(request, slug, change=request.method == "POST")
    return Disagreements(study, criterion, access.rounds_in_reach(request, study))


@router.get("/studies/{slug:slug}/disagreements", response=Listed[DisagreementOut])
def list_disagreements(request: Call, slug: str, asked: Query[OfDocument]) -> dict[str, Any]:
    """The phrases on which judges differ, over the study and its rounds. The widest spread of votes is first."""
    found = found_for(request, slug, asked.criterion)
    ranked = found.ranked(asked.document)
    return {"items": found.described(ranked.iloc[asked.offset : asked.offset + asked.limit]), "count": len(ranked)}


@router.get("/studies/{slug:slug}/final-grades", response=Listed[FinalGradeOut])
def list_final_grades(request: Call, slug: str, asked: Query[OfCriterion]) -> dict[str, Any]:
    """Every final grade, newest first, also those that were undone."""
    return asked.of(found_for(request, slug, asked.criterion).record())


@router.post("/studies/{slug:slug}/final-grades", response={204: None})
def set_final_grade(request: Call, slug: str, body: FinalGradeIn) -> None:
    """Set or undo a phrase's final grade. It counts in judged scores and exported grades, and never in the verdict."""
    found_for(request, slug, body.criterion).settle(body.document, body.phrase, body.value, request.user.username)
