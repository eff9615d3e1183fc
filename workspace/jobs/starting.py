"""Starting work for a researcher, from a page or the API: what can be checked at once is, and the rest is a job."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length

from extraction import storing
from extraction.common.name_locks import Reserved
from extraction.errors import UserError
from extraction.methods.catalogue import METHODS
from extraction.models import Corpus, TrainedModel
from extraction.options import Extraction, Training
from judging import lifecycle
from judging.designs.scales import with_order
from judging.model_judging.from_server import ModelRun
from judging.models import Study
from judging.setup import editing
from judging.setup.creation import check_slug_free, chosen_runs
from judging.setup.options import Options
from judging.setup.validation import check_options
from judging.sources import stored_runs
from workspace.jobs import queue, tasks
from workspace.models import Job, Upload

# Work of up to these sizes takes a second or two, and is done within the request.
QUICK_BYTES = 2_000_000
QUICK_DOCUMENTS = 2_000
QUICK_CHARACTERS = 10_000_000
QUICK_ANSWERS = 2_000
QUICK_TASKS = 100  # documents, for each of which all of a model's pages are built

# This one names a folder or a download on the server, which only its admin should choose.
ADMIN_PARAMETERS = {("embedding", "model")}
STATES: dict[str, Callable[[Study], None]] = {
    "open": lifecycle.open_study,
    "paused": lifecycle.pause,
    "closed": lifecycle.close,
}


def is_small(corpus: Corpus) -> bool:
    if corpus.size > QUICK_DOCUMENTS:
        return False
    return (corpus.documents.aggregate(total=Sum(Length("text")))["total"] or 0) <= QUICK_CHARACTERS


def unfinished(**arguments: Any) -> QuerySet[Job]:
    """Anyone's jobs with these arguments. One that still waits has written nothing, so only this finds it."""
    lookups = {f"arguments__{name}": value for name, value in arguments.items()}
    return Job.objects.filter(state__in=Job.UNFINISHED, **lookups)


def check_study_name(slug: str) -> None:
    check_slug_free(slug)
    if unfinished(slug=slug).exists():
        raise Reserved(f"study {slug!r}")


def preview(upload: Upload, name: str, columns: dict[str, Any]) -> Job | None:
    """None when the preview is ready."""
    if upload.size <= QUICK_BYTES:
        tasks.preview_upload(upload.pk, name, columns)
        return None
    title = f"Read {upload.name}"
    return queue.add(upload.owner, title, tasks.preview_upload, upload=upload.pk, name=name, columns=columns)


def check_name(name: str, corpus: Corpus | None) -> None:
    """Of a new corpus, or of a source for the given one."""
    if corpus:
        storing.version_to_extend(corpus, name)
    else:
        storing.check_corpus_name(name)
        new_corpora = Upload.objects.filter(corpus=None, extends=None)
        for job in unfinished(name=name).filter(kind=tasks.import_upload.__name__):
            if new_corpora.filter(pk=job.arguments["upload"]).exists():
                raise Reserved(f"corpus {name!r}")


def import_upload(upload: Upload, name: str, columns: dict[str, Any]) -> Job:
    if not upload.extends:
        check_name(name, upload.corpus)
    title, quick = f"Import {upload.name} as {name}", upload.size <= QUICK_BYTES
    return queue.add(upload.owner, title, tasks.import_upload, quick, upload=upload.pk, name=name, columns=columns)


def methods_for(user: User) -> dict[str, str]:
    """What the user can extract with, and a line about each."""
    built_in = {name: method.summary for name, method in METHODS.items() if method.training != "needed"}
    trained = TrainedModel.objects.visible_to(user).order_by("name").values_list("name", "method")
    return built_in | {name: f"Your trained {method}" for name, method in trained}


def unusable_methods() -> list[str]:
    return [name for name, method in METHODS.items() if method.unavailable()]


def extraction_notice(user: User, corpus: Corpus, options: Extraction) -> str:
    """Refuses what cannot be extracted. If a method would send the texts to a server, it says where and how much."""
    from extraction.contestant import Contestant
    from extraction.pipeline import plan

    offered, methods, parameters = methods_for(user), options.methods, options.parameters
    if unknown := [name for name in methods if name not in offered]:
        raise UserError(f"There is no method or trained model named {unknown[0]!r}. Choose from {', '.join(offered)}.")
    if barred := [name for method, name in ADMIN_PARAMETERS if method in methods and name in parameters]:
        raise UserError(f"The parameter {barred[0]} can be set only on the server. Ask your admin.")
    planned, _ = plan(corpus, options)
    if set(methods) <= set(unusable_methods()):
        raise UserError(f"{methods[0]} cannot run on this server. {METHODS[methods[0]].unavailable()}")
    return " ".join(Contestant(corpus, task).notice() for task in planned if task.method.remote)


def extract(user: User, corpus: Corpus, options: Extraction) -> Job:
    title, notice = f"Extract {', '.join(options.methods)} from {corpus}", extraction_notice(user, corpus, options)
    task = tasks.extract_remotely if notice else tasks.extract
    return queue.add(user, title, task, notice=notice, user=user.pk, corpus=corpus.pk, settings=asdict(options))


def model_notice(study: Study, given: dict[str, Any]) -> str:
    """Refuses what cannot be asked, and says where the texts would go. `given` is as for `ModelRun`."""
    return ModelRun(study, given).notice()


def model_judge(user: User, study: Study, given: dict[str, Any]) -> Job:
    notice, title = model_notice(study, given), f"Ask {given['model']} to judge {study}"
    return queue.add(user, title, tasks.model_judge, notice=notice, study=study.pk, given=given)


def import_model_votes(upload: Upload, study: Study, model: str, name: str) -> Job:
    title, quick = f"Import {upload.name} into {study}", upload.size <= QUICK_BYTES and study.size <= QUICK_TASKS
    arguments: dict[str, Any] = {"upload": upload.pk, "study": study.pk, "model": model, "name": name}
    return queue.add(upload.owner, title, tasks.import_model_votes, quick, **arguments)


def train(user: User, corpus: Corpus, options: Training) -> Job:
    from extraction.training import check

    check(corpus, options)
    title = f"Train {options.name} on {corpus}"
    return queue.add(user, title, tasks.train, user=user.pk, corpus=corpus.pk, settings=asdict(options))


def create_study(
    user: User,
    slug: str,
    corpus: Corpus,
    sources: list[str],
    options: Options,
    draft: bool,
    like: Study | None = None,
    continues: Study | None = None,
) -> Job:
    check_options(options, sources)
    options = with_order(options)
    chosen_runs(corpus, sources, stored_runs(continues or like))
    check_study_name(slug)
    given: dict[str, Any] = {
        "corpus": corpus.pk,
        "slug": slug,
        "sources": sources,
        "options": asdict(options),
        "draft": draft,
    }
    given |= {"like": like.pk if like else None, "continues": continues.pk if continues else None}
    return queue.add(user, f"Create the study {slug}", tasks.create_study, is_small(corpus), user=user.pk, **given)


def edit_study(user: User, study: Study, given: dict[str, Any], sources: list[str] | None = None) -> Job:
    options = replace(study.options, **given)
    building = editing.needs_building(study, given, sources)
    if building:
        check_options(options, study.source_names() if sources is None else sources)
    changes = {name: value for name, value in asdict(options).items() if name in editing.changed(study, given)}
    arguments: dict[str, Any] = {"user": user.pk, "study": study.pk, "changes": changes, "sources": sources}
    quick = not building or is_small(study.corpus)
    return queue.add(user, f"Change the study {study}", tasks.edit_study, quick, **arguments)


def copy_study(user: User, study: Study, slug: str) -> Job:
    check_study_name(slug)
    title, quick = f"Copy {study} to {slug}", is_small(study.corpus)
    return queue.add(user, title, tasks.copy_study, quick, user=user.pk, study=study.pk, slug=slug)


def change_state(study: Study, state: str) -> None:
    if state not in STATES:
        raise UserError(f"A study can be set to {', '.join(STATES)}.")
    STATES[state](study)


def import_study(upload: Upload, slug: str) -> Job:
    if slug:
        check_study_name(slug)
    title, quick = f"Import the archive {upload.name}", upload.size <= QUICK_BYTES / 10  # votes pack tightly
    return queue.add(upload.owner, title, tasks.import_study, quick, upload=upload.pk, slug=slug or None)


def import_votes(upload: Upload, corpus: Corpus, slug: str, meaning: dict[str, Any]) -> Job:
    check_study_name(slug)
    arguments: dict[str, Any] = {"upload": upload.pk, "corpus": corpus.pk, "slug": slug, "meaning": meaning}
    title, quick = f"Import {upload.name} as {slug}", upload.size <= QUICK_BYTES / 2 and is_small(corpus)
    return queue.add(upload.owner, title, tasks.import_votes, quick, **arguments)


def delete_study(user: User, study: Study, newest: int) -> Job:
    quick = study.size <= QUICK_DOCUMENTS and study.answers.count() <= QUICK_ANSWERS
    job = queue.add(user, f"Delete the study {study}", tasks.delete_study, quick, study=study.pk, newest=newest)
    if not quick:  # no judge should work on it while the job waits
        study.change_if({"state": Study.State.OPEN}, state=Study.State.PAUSED)
    return job


def delete_corpus(user: User, corpus: Corpus) -> Job:
    if unfinished(corpus=corpus.pk).exists():
        raise UserError("A job that uses this corpus has not finished, so the corpus was not deleted.")
    quick = corpus.size <= QUICK_DOCUMENTS
    return queue.add(user, f"Delete the corpus {corpus}", tasks.delete_corpus, quick, corpus=corpus.pk)
