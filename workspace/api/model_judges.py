from typing import Any

from django.http import StreamingHttpResponse
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import Field, create_model

from extraction.methods.catalogue import ASKING
from judging.model_judging import from_file, storing
from workspace import access, uploads
from workspace.api.schemas import STARTED, Call, Input, NoticeOut, started
from workspace.jobs import starting

router = Router(tags=["Language models"])

TASKS_FILE = {
    "responses": {200: {"description": "OK", "content": {"application/jsonl": {"schema": {"type": "string"}}}}}
}


class Named(Input):
    model: str = Field(description="The model's name, as its server knows it.")
    name: str = Field("", description="Its name in the results. The default is the model's name.")


class Limit(Input):
    limit: int = Field(0, ge=0, le=10**9, description="Only this many documents, first those that people judged.")


class Tasks(Limit):
    remaining: str = Field("", description="A model's name. Only the tasks that it has left are given.")


class Deletion(Input):
    name: str = Field(description="The model's name in the results.")


SETTINGS: dict[str, Any] = {
    name: (type(each.default), Field(each.default, description=f"{each.meaning}."))
    for name, each in ASKING.items()
    if name != "model"
}
Asking = create_model("Asking", __base__=(Limit, Named), **SETTINGS)


class ModelOut(Schema):
    name: str
    model: str
    prompt: str = Field(description="The system message.")
    settings: dict[str, float] = Field(description="Empty if its answers came from a file.")
    pages: int = Field(description="How many it has voted on.")
    failures: dict[str, int] = Field(description="How many pages gave no votes, by the reason.")


@router.get("/studies/{slug:slug}/models", response=list[ModelOut])
def list_models(request: Call, slug: str) -> list[dict[str, Any]]:
    """The language models that have been asked in this study."""
    return [
        {**vars(judge), "pages": judge.answers.filter(failure="").count(), "failures": judge.failures()}
        for judge in access.study_or_404(request, slug).model_judges.all()
    ]


@router.post("/studies/{slug:slug}/models", response=STARTED)
def ask_model(request: Call, slug: str, body: Asking) -> Status:  # type: ignore[valid-type]
    """Send the study's blind pages to the server that the admin has named. A second call carries on."""
    study = access.study_or_404(request, slug, change=True)
    return started(starting.model_judge(request.user, study, dict(body)))


@router.post("/studies/{slug:slug}/models/estimate", response=NoticeOut)
def estimate_asking(request: Call, slug: str, body: Asking) -> dict[str, str]:  # type: ignore[valid-type]
    """Where asking this model would send the texts, and about how many tokens they are. Nothing is sent."""
    return {"notice": starting.model_notice(access.study_or_404(request, slug, change=True), dict(body))}


@router.get("/studies/{slug:slug}/tasks.jsonl", openapi_extra=TASKS_FILE)
def read_tasks(request: Call, slug: str, only: Query[Tasks]) -> StreamingHttpResponse:
    """The blind pages for a model, as `keyjury export_tasks` writes them."""
    lines = from_file.export_tasks(access.study_or_404(request, slug, change=True), only.limit, only.remaining)
    return StreamingHttpResponse(lines, "application/jsonl; charset=utf-8")


@router.post("/studies/{slug:slug}/models/upload", response=STARTED)
def upload_answers(request: Call, slug: str, file: File[UploadedFile], named: Form[Named]) -> Status:
    """Add a model's answers to those pages, as `keyjury import_model_votes` reads them."""
    study = access.study_or_404(request, slug, change=True)
    with uploads.received(request.user, [file]) as upload:
        return started(starting.import_model_votes(upload, study, named.model, named.name))


@router.post("/studies/{slug:slug}/models/delete", response=list[ModelOut])
def delete_model_votes(request: Call, slug: str, body: Deletion) -> list[dict[str, Any]]:
    """Delete one model's votes permanently."""
    storing.delete_votes(access.study_or_404(request, slug, change=True), body.name)
    return list_models(request, slug)
