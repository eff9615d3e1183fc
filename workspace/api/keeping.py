"""What a pipeline does when a study is over: it saves what it needs, and deletes the rest."""

from typing import Any

from django.http import FileResponse
from ninja import Router, Status
from pydantic import Field

from extraction.common.wording import count
from extraction.errors import UserError
from extraction.models import Run
from judging.derived import free_name
from workspace import access
from workspace.api.schemas import STARTED, Call, Input, SourceOut, started
from workspace.jobs import starting
from workspace.scope import scope_for
from workspace.views.settings import archive_file, newest_submission

router = Router(tags=["Studies"])

ARCHIVE: dict[str, Any] = {"responses": {200: {"description": "OK", "content": {"application/zip": {}}}}}


class Consensus(Input):
    source: str = Field("", description="Its name. The default is consensus, or consensus-SLUG if that is in use.")
    threshold: float = Field(0.5, description="Keep the phrases whose probability is above this.")
    pool: bool = Field(False, description="Use the votes of this study and its other rounds.")
    criterion: str = Field("", description="The criterion to use, if there are several.")


class StudyDeletion(Input):
    submissions: int = Field(0, description="How many submissions the study has. If it has more, nothing is deleted.")


@router.post("/studies/{slug:slug}/consensus", response=SourceOut)
def save_consensus(request: Call, slug: str, body: Consensus) -> Run:
    """Save the judges' consensus as a source of the corpus, which must be yours. It can then be the gold source."""
    from analysis.consensus_source import save_consensus

    study = access.study_or_404(request, slug)
    access.corpus_or_404(request.user, study.corpus.name, change=True)
    scope = scope_for(request, study, pool=body.pool, criterion=body.criterion)
    return save_consensus(scope, body.source or free_name(study, "consensus"), body.threshold)


@router.get("/studies/{slug:slug}/archive", openapi_extra=ARCHIVE)
def download_archive(request: Call, slug: str, texts: bool = True, all_rounds: bool = False) -> FileResponse:
    """The study's archive, for its owner. With texts=false, it has no texts. With all_rounds, it has every round."""
    return archive_file(request, access.study_or_404(request, slug, change=True), texts, all_rounds)


@router.post("/studies/{slug:slug}/delete", response=STARTED)
def delete_study(request: Call, slug: str, body: StudyDeletion) -> Status:
    """Delete a study and its votes permanently."""
    study = access.study_or_404(request, slug, change=True)
    newest = newest_submission(study)  # before the count, so that the job finds any submission that the count misses
    if (stored := study.answers.count()) > body.submissions:
        raise UserError(
            f"{study} was not deleted, because it has {count(stored, 'submission')}. "
            "To delete them too, send that number as submissions."
        )
    return started(starting.delete_study(request.user, study, newest))
