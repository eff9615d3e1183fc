import json
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, Status, UploadedFile

from analysis.evaluation.settings import Settings
from extraction.errors import UserError
from extraction.models import Corpus, TrainedModel
from extraction.options import Extraction, Training
from judging import sources
from workspace import access, browsing, uploads
from workspace.api import schemas
from workspace.api.schemas import STARTED, Call, started
from workspace.jobs import starting

router = Router(tags=["Corpora"])


def start_import(
    request: Call,
    files: list[Any],
    name: str,
    columns: dict[str, Any],
    corpus: Corpus | None = None,
    vocabulary: Any = None,
) -> Status:
    starting.check_name(name, corpus)
    with uploads.received(request.user, files, corpus) as upload:
        uploads.add_vocabulary(upload, vocabulary)
        return started(starting.import_upload(upload, name, columns))


def as_file(name: str, rows: list[dict[str, Any]]) -> list[SimpleUploadedFile]:
    """Rows go through the reader of JSON Lines, so they get the same checks as a file."""
    if not rows:
        raise UserError(f"The list of {name} is empty.")
    return [SimpleUploadedFile(f"{name}.jsonl", "\n".join(map(json.dumps, rows)).encode())]


@router.get("/corpora", response=schemas.Listed[schemas.CorpusOut])
def list_corpora(request: Call, paging: Query[schemas.Paging]) -> dict[str, Any]:
    """Your corpora and those shared with you, newest first."""
    return paging.of(access.corpora(request.user))


@router.post("/corpora", response=STARTED)
def add_corpus(request: Call, body: schemas.NewCorpus) -> Status:
    """Add a corpus from up to 2.5 MB of JSON. Upload a larger one as a file."""
    choices = {"language": body.language, "as_written": body.as_written}
    return start_import(request, as_file("documents", body.rows), body.name, choices)


@router.post("/corpora/{slug:name}/upload", response=STARTED)
def upload_corpus(
    request: Call,
    name: str,
    file: File[list[UploadedFile]],
    columns: Form[schemas.CorpusColumns],
    vocabulary: File[UploadedFile | None] = None,
) -> Status:
    """Add a corpus of this name from a file in any format that KeyJury reads. Repeat `file` to send several.

    If its subjects are URIs, send their controlled vocabulary as the file `vocabulary`.
    """
    return start_import(request, file, name, columns.model_dump(), vocabulary=vocabulary)


@router.get("/corpora/{slug:name}", response=schemas.CorpusDetail)
def read_corpus(request: Call, name: str) -> dict[str, Any]:
    """A corpus with the newest version of each source."""
    corpus = access.corpus_or_404(request.user, name)
    return {**vars(corpus), "sources": list(corpus.sources().values())}


@router.post("/corpora/{slug:name}/delete", response=STARTED)
def delete_corpus(request: Call, name: str) -> Status:
    """Delete a corpus and its sources permanently. Delete its studies first."""
    return started(starting.delete_corpus(request.user, access.corpus_or_404(request.user, name, change=True)))


@router.get("/corpora/{slug:name}/documents", response=schemas.Listed[schemas.DocumentOut])
def list_documents(request: Call, name: str, paging: Query[schemas.Paging]) -> dict[str, Any]:
    """Its documents, each with every source's phrases."""
    corpus = access.corpus_or_404(request.user, name)
    page = paging.of(corpus.documents.order_by("id"))
    items = [
        {**vars(each), "id": each.key, "keyphrases": {run.name: found for run, found in lists if found is not None}}
        for each, lists in browsing.with_phrases(page["items"], corpus.sources())
    ]
    return {**page, "items": items}


def start_append(request: Call, name: str, files: list[Any], columns: dict[str, Any]) -> Status:
    corpus = access.corpus_or_404(request.user, name, change=True)
    with uploads.received(request.user, files, extends=corpus) as upload:
        return started(starting.import_upload(upload, name, columns))


@router.post("/corpora/{slug:name}/documents", response=STARTED)
def add_documents(request: Call, name: str, body: schemas.MoreDocuments) -> Status:
    """Add documents from up to 2.5 MB of JSON. If one has an id that is in use, none is added."""
    return start_append(request, name, as_file("documents", body.rows), {"as_written": body.as_written})


@router.post("/corpora/{slug:name}/documents/upload", response=STARTED)
def upload_documents(
    request: Call, name: str, file: File[list[UploadedFile]], columns: Form[schemas.CorpusColumns]
) -> Status:
    """Add documents from a file."""
    return start_append(request, name, file, columns.model_dump())


@router.get("/corpora/{slug:name}/sources", response=list[schemas.VersionOut])
def list_sources(request: Call, name: str) -> list[dict[str, Any]]:
    """Every version of every source."""
    versions = sources.listed_versions(access.corpus_or_404(request.user, name))
    return [{**vars(run), "documents": covered} for run, covered in versions]


@router.post("/corpora/{slug:name}/sources/rename", response=list[schemas.VersionOut])
def rename_source(request: Call, name: str, body: schemas.Renaming) -> list[dict[str, Any]]:
    """Rename a source with all its versions. Studies keep the name that they were made with."""
    sources.rename_source(access.corpus_or_404(request.user, name, change=True), body.source, body.name)
    return list_sources(request, name)


@router.post("/corpora/{slug:name}/sources/delete", response=list[schemas.VersionOut])
def delete_source(request: Call, name: str, body: schemas.SourceChoice) -> list[dict[str, Any]]:
    """Delete a source permanently, or one version such as mine@v1. Studies keep the phrases that they use."""
    sources.delete_source(access.corpus_or_404(request.user, name, change=True), body.source)
    return list_sources(request, name)


@router.post("/corpora/{slug:name}/sources", response=STARTED)
def add_source(request: Call, name: str, body: schemas.NewSource) -> Status:
    """Add a system's keyphrases from up to 2.5 MB of JSON. The job's notes name unknown and missing ids."""
    corpus = access.corpus_or_404(request.user, name, change=True)
    return start_import(request, as_file("keyphrases", body.rows), body.name, {"as_written": body.as_written}, corpus)


@router.post("/corpora/{slug:name}/sources/upload", response=STARTED)
def upload_source(
    request: Call, name: str, source: Form[str], file: File[list[UploadedFile]], columns: Form[schemas.ColumnChoices]
) -> Status:
    """Add a system's keyphrases from a file, under the name given as source."""
    return start_import(
        request, file, source, columns.model_dump(), access.corpus_or_404(request.user, name, change=True)
    )


@router.post("/corpora/{slug:name}/votes/upload", response=STARTED)
def upload_votes(
    request: Call, name: str, slug: Form[str], file: File[UploadedFile], meaning: Form[schemas.MeaningIn]
) -> Status:
    """Make a closed study, named by slug, from a file of votes on this corpus that were collected elsewhere."""
    corpus = access.corpus_or_404(request.user, name, change=True)
    with uploads.received(request.user, [file]) as upload:
        return started(starting.import_votes(upload, corpus, slug, meaning.model_dump()))


@router.post("/corpora/{slug:name}/extract", response=STARTED)
def extract(request: Call, name: str, body: schemas.ExtractionIn) -> Status:
    """Add a source for each method."""
    corpus = access.corpus_or_404(request.user, name, change=True)
    return started(starting.extract(request.user, corpus, Extraction(**dict(body))))


@router.post("/corpora/{slug:name}/extract/estimate", response=schemas.NoticeOut)
def estimate_extraction(request: Call, name: str, body: schemas.ExtractionIn) -> dict[str, str]:
    """Where the method llm would send the texts, and about how many tokens they are. Nothing is sent."""
    corpus = access.corpus_or_404(request.user, name, change=True)
    return {"notice": starting.extraction_notice(request.user, corpus, Extraction(**dict(body)))}


@router.post("/corpora/{slug:name}/train", response=STARTED)
def train(request: Call, name: str, body: schemas.TrainingIn) -> Status:
    """Train a model on this corpus, to extract with."""
    return started(starting.train(request.user, access.corpus_or_404(request.user, name), Training(**dict(body))))


@router.get("/models", response=schemas.Listed[schemas.TrainedModelOut])
def list_trained_models(request: Call, paging: Query[schemas.Paging]) -> dict[str, Any]:
    """Your trained models, newest first."""
    return paging.of(access.models(request.user))


@router.post("/models/delete", response=schemas.TrainedModelOut)
def delete_trained_model(request: Call, body: schemas.ModelChoice) -> TrainedModel:
    """Delete a trained model permanently. The sources that it extracted are kept."""
    model = get_object_or_404(access.models(request.user), name=body.name)
    model.delete()
    return model


@router.get("/corpora/{slug:name}/scores", response=schemas.ReportOut)
def read_scores(request: Call, name: str, scoring: Query[schemas.ScoringIn]) -> dict[str, Any]:
    """One table of scores against a gold source, or by a study's votes. The default is scores or judged_scores."""
    from analysis.report.renderings.data import as_data

    report = browsing.scores(access.corpus_or_404(request.user, name), Settings(**dict(scoring)), request.user)
    if missing := report.tables[0].missing:
        raise UserError(missing)
    return as_data(report)
