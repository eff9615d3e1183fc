from dataclasses import asdict
from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Status

from analysis.grades_file import GradesWanted
from analysis.report.scope import Scope
from extraction.common.command import names
from extraction.errors import UserError
from judging.comments import comments_of
from judging.dispatch.recruiting import judges_link
from judging.setup.creation import preview_top_up
from judging.setup.editing import wordings
from judging.setup.starting_point import starting_point
from judging.setup.top_up import Cost
from workspace import access
from workspace.api import schemas
from workspace.api.schemas import STARTED, Call, started
from workspace.jobs import starting
from workspace.scope import scope_for
from workspace.views.results.reports import grades_download

router = Router(tags=["Studies"])

VOTES_FILE = {"responses": {200: {"description": "OK", "content": {"text/csv": {"schema": {"type": "string"}}}}}}


class VotesWanted(schemas.Input):
    cleansed: bool = Field(True, description="With false, the excluded votes too.")
    criterion: str = Field("", description="Only the criterion of this name.")
    pool: bool = Field(False, description="The votes of this study and its other rounds.")
    rounds: str = Field("", description="With pool, the studies to pool it with, if not all its rounds: a,b.")


class TopUpWanted(schemas.Input):
    sources: str = Field("", description="Such as mine or mine@v2,other. The default is the study's own sources.")
    per_document: int = Field(0, description="The votes that each phrase needs. The default is the study's.")
    top: str = Field("", description="How many phrases to take from each source. The default is the study's.")


def scope_asked(request: Call, slug: str, rounds: str = "", pool: bool = False, **choices: Any) -> Scope:
    others = names(rounds)
    return scope_for(request, access.study_or_404(request, slug), others, pool or bool(others), **choices)


@router.get("/studies", response=schemas.Listed[schemas.StudyOut])
def list_studies(request: Call, paging: Query[schemas.Paging]) -> dict[str, Any]:
    """Your studies and those shared with you, newest first."""
    return paging.of(access.studies(request.user))


@router.post("/studies", response=STARTED)
def create_study(request: Call, body: schemas.NewStudy) -> Status:
    """Create a study. It is open to judges at once, unless it is a draft."""
    new: schemas.StudyBasics = body
    like = access.study_or_404(request, new.like) if new.like else None
    earlier = access.study_or_404(request, new.continues, change=True) if new.continues else None
    if not (model := earlier or like) and not new.corpus:
        raise UserError("corpus: Field required.")
    corpus = access.corpus_or_404(request.user, model.corpus.name if model and not new.corpus else new.corpus)
    sources, options = starting_point(schemas.given_options(new), new.preset, like, earlier)
    sources = new.sources or sources
    return started(starting.create_study(request.user, new.slug, corpus, sources, options, new.draft, like, earlier))


@router.get("/studies/{slug:slug}/top-up", response=Cost)
def count_top_up(request: Call, slug: str, wanted: Query[TopUpWanted]) -> Cost:
    """The documents and votes that a top-up would need. To create it, post a study with continues and top_up."""
    earlier = access.study_or_404(request, slug, change=True)
    access.corpus_or_404(request.user, earlier.corpus.name)
    given = wanted.model_dump(exclude={"sources"}, exclude_defaults=True)
    own, options = starting_point({"top_up": True, **given}, continues=earlier)
    return preview_top_up(earlier, names(wanted.sources) or own, options).cost


@router.post("/studies/{slug:slug}/edit", response=STARTED)
def edit_study(request: Call, slug: str, body: schemas.StudyChanges) -> Status:
    """Change the options that you send. Once a study has opened, only its wording can be corrected."""
    changes: schemas.SourcesChange = body
    study = access.study_or_404(request, slug, change=True)
    return started(starting.edit_study(request.user, study, schemas.given_options(changes), changes.sources))


@router.get("/studies/{slug:slug}", response=schemas.StudyDetail)
def read_study(request: Call, slug: str) -> dict[str, Any]:
    """A study with its options and its judges' link."""
    study = get_object_or_404(access.studies(request.user), slug=slug)
    sources = study.source_names()
    link, options = judges_link(study, request), asdict(access.visible_options(request.user, study))
    history = {
        "versions": {run.name: run.version for run in study.runs()},
        "rounds": [each.slug for each in study.rounds().visible_to(request.user)],
        "wordings": wordings(study),
    }
    return history | {
        **vars(study),
        "corpus.name": study.corpus.name,
        "link": link,
        "sources": sources,
        "options": options,
    }


@router.post("/studies/{slug:slug}/state", response=schemas.StudyDetail)
def change_state(request: Call, slug: str, body: schemas.NewState) -> dict[str, Any]:
    """Open, pause or close a study. One of fixed size loses its final analysis if closed early or opened again."""
    starting.change_state(access.study_or_404(request, slug, change=True), body.state)
    return read_study(request, slug)


@router.get("/studies/{slug:slug}/report", response=schemas.ReportOut)
def read_report(request: Call, slug: str, choices: Query[schemas.Reporting]) -> HttpResponse:
    """Every table of the report, as `keyjury report --format json` gives them."""
    from analysis.report.building import report_of
    from analysis.report.renderings import render

    scope = scope_asked(request, slug, **choices.model_dump(exclude={"table"}))
    return HttpResponse(render(report_of(scope, choices.table), "json"), "application/json")


@router.get("/studies/{slug:slug}/comments", response=schemas.Listed[schemas.CommentOut])
def read_comments(request: Call, slug: str, paging: Query[schemas.Paging], search: str = "") -> dict[str, Any]:
    """The judges' comments, newest first. With a search, only those that hold all its words."""
    return paging.of(comments_of(access.study_or_404(request, slug), search))


@router.get("/studies/{slug:slug}/votes", response=list[schemas.VoteOut])
def read_votes(request: Call, slug: str, wanted: Query[VotesWanted]) -> StreamingHttpResponse:
    """A row for every phrase shown and every source that proposed it."""
    from analysis.votes_file.writing import votes_as_json

    scope = scope_asked(request, slug, **wanted.model_dump(exclude={"cleansed"}))
    return StreamingHttpResponse(votes_as_json(scope, wanted.cleansed), "application/json")


@router.get("/studies/{slug:slug}/votes.csv", openapi_extra=VOTES_FILE)
def read_votes_file(request: Call, slug: str, wanted: Query[VotesWanted]) -> StreamingHttpResponse:
    """The votes file with all its columns, as `keyjury export_votes` writes it."""
    from analysis.votes_file.writing import export_votes

    scope = scope_asked(request, slug, **wanted.model_dump(exclude={"cleansed"}))
    return StreamingHttpResponse(export_votes(scope, wanted.cleansed), "text/csv; charset=utf-8")


@router.get("/studies/{slug:slug}/grades", openapi_extra=VOTES_FILE)
def read_grades(request: Call, slug: str, wanted: Query[schemas.GradesIn]) -> HttpResponse:
    """One grade for each document and phrase, over all rounds, as `keyjury export_grades` writes them."""
    return grades_download(request, access.study_or_404(request, slug), GradesWanted(**dict(wanted)))
