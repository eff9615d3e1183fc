"""Renaming and deleting a corpus's sources. Studies keep the names and the phrases that they were made with."""

from django.db.models import Count, QuerySet

from extraction import storing
from extraction.errors import UserError
from extraction.models import Corpus, PhraseList, Run
from judging.models import Source, Study


def listed_versions(corpus: Corpus) -> list[tuple[Run, int]]:
    """Each version, with the number of documents that it covers. A source's newest version comes first."""
    versions, names = corpus.versions(), list(corpus.sources())
    covered = dict(PhraseList.objects.filter(run__in=versions).values_list("run").annotate(Count("pk")))
    versions.sort(key=lambda run: (names.index(run.name), -run.version))
    return [(run, covered.get(run.pk, 0)) for run in versions]


def names_in_corpus(study: Study) -> list[str]:
    """What to ask the corpus for today, to get the versions that the study has."""
    newest = {run.version_key: name for name, run in study.corpus.sources().items()}
    return [newest.get(run.version_key, run.full_name) for run in stored_runs(study)]


def stored_runs(study: Study | None) -> list[Run]:
    """A study's sources under their present names."""
    return [source.run for source in study.sources.select_related("run")] if study else []


def runs_named(corpus: Corpus, name: str) -> QuerySet[Run]:
    """`mine` stands for all its versions here, and `mine@v1` for one."""
    run = corpus.source(name)
    runs = corpus.runs.filter(name=run.name, ready=True, deleted=False)
    return runs if name == run.name else runs.filter(version=run.version)


def rename_source(corpus: Corpus, name: str, new: str) -> None:
    storing.check_new_name(new)
    run = corpus.source(name)
    if name != run.name:
        raise UserError(f"A source is renamed with all its versions. Give its name alone, {run.name}.")
    with storing.reserved_sources(corpus, [name, new]), storing.corpus_locked(corpus):
        if new in corpus.sources():
            raise UserError(f"{corpus} has a source named {new!r} already. Choose another name, or delete that one.")
        for pk, label in corpus.runs.filter(name=name, ready=True).values_list("pk", "label"):
            remark = label.removeprefix(name) if label.startswith(name) else ""  # such as " (simulated)"
            Run.objects.filter(pk=pk).update(name=new, label=(new + remark)[:60])


def delete_source(corpus: Corpus, name: str) -> str:
    """Gives a sentence on what was done."""
    with storing.reserved_sources(corpus, [corpus.source(name).name]):
        runs = runs_named(corpus, name)
        used = Source.objects.filter(run__in=runs).exists()
        runs.update(deleted=True)
    purge(corpus)
    said = f"{name} is deleted from {corpus}."
    return f"{said} The studies that use it keep its phrases." if used else said


def purge(corpus: Corpus) -> None:
    """Remove the phrases of deleted sources that no study uses."""
    unused = corpus.runs.filter(deleted=True).exclude(pk__in=Source.objects.values("run"))
    if not unused.exists():
        return
    with storing.corpus_locked(corpus):
        # A study that is being built may be about to use them. They go when a source or a study is next deleted.
        if not corpus.studies.filter(state=Study.State.BUILDING).exists():
            unused.update(ready=False)
    storing.discard(unused)
