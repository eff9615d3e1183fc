"""The work that a job can do. Heavy modules load only when a task runs.

A job stores its function's name and its arguments as JSON, so a change to either needs a migration.
"""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from analysis.votes_file.options import Meaning
from extraction import storing
from extraction.common.progress import Progress, silent
from extraction.common.wording import count
from extraction.corpora.options import Columns
from extraction.errors import Note, UserError
from extraction.models import Corpus
from extraction.options import Extraction, Training
from judging import lifecycle
from judging.model_judging.from_server import ModelRun
from judging.models import Study
from judging.setup import creation, editing
from judging.setup.options import Options
from workspace import access, uploads
from workspace.models import Upload

logger = logging.getLogger(__name__)

Data = dict[str, Any]


def outcome(summary: str, notes: Sequence[Note] = (), **made: str | int) -> Data:
    """What a task returns: its sentences, and the `upload`, `study` or `corpus` to go to, perhaps with a `page`."""
    warnings = [note.text for note in notes if note.warning]
    return {"summary": summary, "notes": [note.text for note in notes], "warnings": warnings, **made}


def corpus_of(user: int, pk: int) -> Corpus:
    corpus = access.corpora(User.objects.get(pk=user)).filter(pk=pk).first()
    if corpus is None:
        raise UserError("The corpus has been deleted, or is no longer shared with you.")
    return corpus


def created(made: creation.Created) -> Data:
    state = "is open to judges" if made.study.state == Study.State.OPEN else "is a draft"
    summary = f"{made.study} {state}, with {made.study.size:,} of {count(made.qualified, 'qualifying document')}."
    return outcome(summary, made.notes, study=made.study.slug)


def preview_upload(upload: int, name: str, columns: Data, progress: Progress = silent) -> Data:
    """A file that cannot be read is a result too: the preview page asks how to read it."""
    from extraction import appending, importing

    file = uploads.kept(upload)
    try:
        with uploads.opened(file) as path, uploads.opened_vocabulary(file) as vocabulary:
            choices = Columns(**columns, vocabulary=vocabulary)
            if file.corpus:
                summary = importing.preview_keyphrases(file.corpus, path, choices, name)
            elif file.extends:
                summary = appending.preview_documents(file.extends, path, choices, progress)
            else:
                summary = importing.preview_corpus(path, choices, progress)
        found = asdict(summary)
        # As pairs, since PostgreSQL does not keep the order of a JSON object.
        found["roles"], found["sources"] = list(summary.roles.items()), list(summary.sources.items())
        for sample in found["samples"]:
            sample["lists"] = list(sample["lists"].items())
    except UserError as error:
        found = {"problem": str(error), "header": getattr(error, "header", file.preview.get("header", []))}
        found["question"] = getattr(error, "choice", "")
    Upload.objects.filter(pk=upload).update(preview={**found, "columns": columns, "name": name})
    return outcome(f"{file.name} has been read.", upload=upload)


def import_upload(upload: int, name: str, columns: Data, progress: Progress = silent) -> Data:
    """As a new corpus of that name, as more documents for a corpus, or as a source of one."""
    from extraction import appending, importing

    file = uploads.kept(upload)
    with uploads.opened(file) as path, uploads.opened_vocabulary(file) as vocabulary:
        choices = Columns(**columns, vocabulary=vocabulary)
        if file.corpus:
            imported = importing.import_keyphrases(file.corpus, path, name, choices, progress)
        elif file.extends:
            imported = appending.append_documents(file.extends, path, choices, progress)
        else:
            imported = importing.import_corpus(path, name, choices, file.owner, progress)
    uploads.discard(upload)
    documents = count(imported.summary.size, "document")
    summary = f"Added {documents} to {name}." if file.extends else f"Imported {name}, for {documents}."
    notes = [Note(text) for text in [*imported.summary.first_lists(), *imported.summary.notes]]
    notes += [Note(text, warning=True) for text in imported.summary.warnings]
    return outcome(summary, notes, corpus=imported.corpus.name)


def extract(user: int, corpus: int, settings: Data, progress: Progress = silent) -> Data:
    from extraction import pipeline

    target = corpus_of(user, corpus)
    extracted = pipeline.extract(target, Extraction(**settings), progress, logger.info)
    notes = [*(Note(failure, warning=True) for failure in extracted.failures), *extracted.notes]
    return outcome(f"Added {', '.join(run.name for run in extracted.runs)}.", notes, corpus=target.name)


def extract_remotely(user: int, corpus: int, settings: Data, progress: Progress = silent) -> Data:
    """The same with the method llm among the methods, which the queue must know."""
    return extract(user, corpus, settings, progress)


def model_judge(study: int, given: Data, progress: Progress = silent) -> Data:
    target = study_of(study)
    return outcome(*ModelRun(target, given).run(progress, logger.info), study=target.slug, page="study-models")


def import_model_votes(upload: int, study: int, model: str, name: str, progress: Progress = silent) -> Data:
    from judging.model_judging.from_file import import_votes

    target = study_of(study)
    with uploads.opened(uploads.kept(upload)) as path:
        said = import_votes(target, path, model, name, progress)
    uploads.discard(upload)
    return outcome(*said, study=target.slug, page="study-models")


def train(user: int, corpus: int, settings: Data, progress: Progress = silent) -> Data:
    from extraction import training

    target = corpus_of(user, corpus)
    model = training.train(target, Training(**settings), User.objects.get(pk=user), progress)
    summary = f"Trained {model.name} on {len(model.trained_on):,} documents. It is now among the methods to extract."
    return outcome(summary, corpus=target.name)


def study_of(pk: int) -> Study:
    study = Study.objects.ready().filter(pk=pk).first()
    if study is None:
        raise UserError("The study that this job starts from has been deleted or changed.")
    return study


def create_study(
    user: int,
    corpus: int,
    slug: str,
    sources: list[str],
    options: Data,
    draft: bool,
    like: int | None = None,
    continues: int | None = None,
    progress: Progress = silent,
) -> Data:
    target, owner, chosen = corpus_of(user, corpus), User.objects.get(pk=user), Options.load(options)
    model, earlier = (study_of(pk) if pk else None for pk in (like, continues))
    return created(creation.create_study(slug, target, sources, chosen, owner, draft, progress, model, earlier))


def edit_study(user: int, study: int, changes: Data, sources: list[str] | None, progress: Progress = silent) -> Data:
    target, options = study_of(study), Options.load(changes)
    given = {name: getattr(options, name) for name in changes}
    if editing.needs_building(target, given, sources):
        corpus_of(user, target.corpus_id)
    made = editing.edit_study(target, given, sources, progress)
    return outcome(editing.summary(made), made.notes, study=target.slug)


def copy_study(user: int, study: int, slug: str, progress: Progress = silent) -> Data:
    return created(creation.copy_study(study_of(study), slug, User.objects.get(pk=user), progress))


def import_study(upload: int, slug: str | None, progress: Progress = silent) -> Data:
    from workspace import archive

    file = uploads.kept(upload)
    with uploads.opened(file) as path:
        study = archive.import_study(path, slug, file.owner, progress)
    uploads.discard(upload)
    return outcome(archive.summary(study), study=study.slug)


def import_votes(upload: int, corpus: int, slug: str, meaning: Data, progress: Progress = silent) -> Data:
    from analysis.votes_file import importing

    file = uploads.kept(upload)
    target = corpus_of(file.owner_id, corpus)
    with uploads.opened(file) as path:
        study, notes = importing.import_votes(slug, target, path, Meaning(**meaning), file.owner, progress)
    uploads.discard(upload)
    return outcome(importing.summary(study), notes, study=slug)


def delete_study(study: int, newest: int, progress: Progress = silent) -> Data:
    """`newest` is the last submission that the researcher agreed to lose."""
    for doomed in Study.objects.filter(pk=study):
        if doomed.answers.filter(pk__gt=newest).exists():
            raise UserError(
                f"{doomed} was not deleted, because it got new submissions after you asked. "
                f"It is now {doomed.get_state_display().lower()}."
            )
        lifecycle.delete_study(doomed)
    return outcome("The study is deleted.")


def delete_corpus(corpus: int, progress: Progress = silent) -> Data:
    doomed, studies = Corpus.objects.filter(pk=corpus), Study.objects.filter(corpus=corpus)
    with transaction.atomic():  # a writer waits for this lock before it adds a hidden study or source
        if any(map(storing.is_gaining_a_source, doomed.select_for_update(no_key=True))):
            raise UserError("A source is being added to this corpus right now, so it was not deleted.")
        if any(map(creation.is_being_built, studies)):
            raise UserError("A study is being made from this corpus right now, so it was not deleted.")
        if studies.ready().exists():
            raise UserError("A study uses this corpus. Delete the study first.")
        doomed.update(ready=False, name=storing.DISCARDED)
    for leftover in studies:
        lifecycle.delete_study(leftover)
    storing.discard(doomed)
    return outcome("The corpus is deleted.")
