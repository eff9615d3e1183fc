"""Writing corpora and runs without holding up judges: short batches under a hidden row, then one update."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import Max, Model, Q, QuerySet
from django.utils import timezone

from extraction.common.name_locks import check_free, is_reserved, reserved
from extraction.errors import Note, UserError
from extraction.models import Corpus, Document, PhraseList, Run, SubjectKey
from extraction.subjects import key_rows

BATCH_ROWS = 1000
BATCH_CHARACTERS = 2_000_000
ABANDONED_AFTER = timedelta(days=7)
DISCARDED = ""  # the name of a hidden row that is being deleted
VERSIONED = re.compile(r"@v\d+$")

as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


@dataclass(frozen=True)
class NewRun:
    name: str
    signature: str
    label: str | None = None
    trained_on: Iterable[str] = ()
    method: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)


def store_run(corpus: Corpus, name: str, signature: str, lists: Iterable[tuple[int, list[str]]], **more: Any) -> Run:
    """Add a source. `lists` yields each document's primary key with its phrases. `more` are fields of `NewRun`."""
    rows = ((document, [phrases]) for document, phrases in lists)
    return store_runs(corpus, [NewRun(name, signature, **more)], rows)[0]


def store_runs(
    corpus: Corpus,
    new: Sequence[NewRun],
    rows: Iterable[tuple[int, Sequence[list[str] | None]]],
    together_with: Callable[[], None] = lambda: None,
) -> list[Run]:
    """Add several sources, all or none. A row holds a list for each, or None where it does not cover the document.

    A name such as `mine@v1` extends that version. `together_with` is called in the transaction that publishes them.
    """
    extended = [version_to_extend(corpus, run.name) for run in new]
    new = [replace(run, name=old.name, label=old.label) if old else run for run, old in zip(new, extended, strict=True)]
    names = [run.name for run in new]
    with reserved_sources(corpus, names):
        _clear_leftovers(corpus.runs.all(), names)
        with corpus_locked(corpus):
            runs = Run.objects.bulk_create(
                Run(
                    corpus=corpus,
                    name=run.name,
                    label=run.label or run.name,
                    method=run.method,
                    parameters=run.parameters,
                    signature=run.signature,
                    trained_on=list(run.trained_on),
                )
                for run in new
            )
        keys = [run.pk for run in runs]
        with _published(Run.objects.filter(pk__in=keys), names, together_with):
            values = (
                (run, document, as_json(phrases))
                for document, lists in rows
                for run, phrases in zip(keys, lists, strict=True)
                if phrases is not None
            )
            insert(PhraseList, ["run_id", "document_id", "phrases"], values)
            for run, old in zip(runs, extended, strict=True):
                _set_version(run, old)
    for run in runs:
        run.ready = True
    return runs


def reserved_sources(corpus: Corpus, names: Iterable[str]) -> AbstractContextManager[None]:
    return reserved(*(_source(corpus, name) for name in set(names)))


def _set_version(run: Run, extended: Run | None) -> None:
    earlier = run.corpus.runs.filter(name=run.name, ready=True)
    before = extended or earlier.filter(deleted=False).order_by("version", "id").last()
    fields = ["document", "phrases"]  # not joined: PostgreSQL expects few new lists, and would try every pair
    if before and not before.lists.values_list(*fields).difference(run.lists.values_list(*fields)).exists():
        run.version, run.version_key = before.version, before.version_key
    elif extended:
        raise UserError(
            f"These phrases change or lack some of the lists of {extended.full_name}, so they cannot extend it. "
            f"To store them as a new version, give the name alone, {extended.name}."
        )
    else:
        run.version = earlier.aggregate(last=Max("version", default=0))["last"] + 1
    Run.objects.filter(pk=run.pk).update(version=run.version, version_key=run.version_key)


def version_notes(runs: Iterable[Run], earlier: dict[str, Run]) -> list[Note]:
    """What became of each name that was in use. `earlier` is what `Corpus.sources` gave before."""
    notes = []
    for run in runs:
        if (before := earlier.get(run.name)) is None:
            continue
        if before.version == run.version:
            text = f"{run.name} stays at version {run.version}, because none of its earlier lists has changed."
        elif before.version > run.version:
            text = f"This extends {run.full_name}. The name {run.name} alone still means version {before.version}."
        else:
            text = (
                f"This is version {run.version} of {run.name}. Version {before.version} is kept as "
                f"{before.full_name}, and existing studies keep the version that they were made with."
            )
        notes.append(Note(text))
    return notes


@contextmanager
def corpus_extension(corpus: Corpus) -> Iterator[Corpus]:
    """A hidden corpus for documents that will join this one. What is still in it when the block ends is deleted."""
    name = f"+{corpus.pk}"
    with reserved(f"addition to the corpus {corpus.name!r}"):
        _clear_leftovers(Corpus.objects.all(), [name])
        extension = Corpus.objects.create(name=name)
        try:
            yield extension
        finally:
            with suppress(DatabaseError):
                discard(Corpus.objects.filter(pk=extension.pk))


@contextmanager
def new_corpus(name: str, **fields: Any) -> Iterator[Corpus]:
    """A corpus that nobody sees until the block ends well, and that is gone if it does not."""
    check_corpus_name(name)
    with reserved(_corpus(name)):
        _clear_leftovers(Corpus.objects.all(), [name])
        corpus = Corpus.objects.create(name=name, **fields)
        with _published(Corpus.objects.filter(pk=corpus.pk), [name]):
            yield corpus
    corpus.refresh_from_db()


@contextmanager
def corpus_locked(corpus: Corpus) -> Iterator[None]:
    """A transaction in which the corpus cannot be deleted. A hidden row that is added in it keeps the corpus after."""
    with transaction.atomic():
        if not Corpus.objects.select_for_update(no_key=True).filter(pk=corpus.pk).exclude(name=DISCARDED):
            raise UserError(f"The corpus {corpus} has been deleted.")
        yield


def is_name_taken(name: str) -> bool:
    """By a corpus that exists, or that is being written."""
    return Corpus.objects.filter(name=name, ready=True).exists() or is_reserved(_corpus(name))


def is_gaining_a_source(corpus: Corpus) -> bool:
    return any(is_reserved(_source(corpus, run.name)) for run in corpus.runs.filter(ready=False))


def _corpus(name: str) -> str:
    return f"corpus {name!r}"


def _source(corpus: Corpus, name: str) -> str:
    return f"source {name!r} of {corpus}"


def store_documents(corpus: Corpus, documents: Iterable[tuple[str, str, str, str, dict[str, str]]]) -> dict[str, int]:
    """Write (key, title, text, split, extra) rows, and give each key's primary key."""
    rows = ((corpus.pk, *fields, as_json(extra)) for *fields, extra in documents)
    insert(Document, ["corpus_id", "key", "title", "text", "split", "extra"], rows)
    return dict(corpus.documents.values_list("key", "pk"))


def check_corpus_name(name: str) -> None:
    if not re.fullmatch(r"[-\w]{1,60}", name, re.ASCII):
        raise UserError(
            f"{name!r} is not a valid corpus name. Use up to 60 letters (a to z), digits, hyphens or underscores."
        )
    if Corpus.objects.filter(name=name, ready=True).exists():
        raise UserError(
            f"A corpus named {name!r} exists already, and is never overwritten. Choose another name.",
            command="To add documents to it, use --append.",
        )
    check_free(_corpus(name))


def check_source_name(name: str) -> str:
    # Commands and votes files list sources with these marks between them.
    if not (0 < len(name) <= 60 and name == name.strip() and name.isprintable()) or set(name) & set(",;|="):
        raise UserError(f"{name!r} is not a valid source name. Use up to 60 characters, with none of , ; | or =.")
    return name


def check_new_name(name: str) -> str:
    """For a source or a model that is named now. An archive may hold a name that this refuses."""
    if VERSIONED.search(check_source_name(name)):
        raise UserError(f"{name!r} cannot be a new name, because an ending such as @v1 means a version. Leave it out.")
    return name


def version_to_extend(corpus: Corpus, name: str) -> Run | None:
    """The version that a name such as `mine@v1` means. For any other name under which phrases can be stored, None."""
    versions = corpus.versions() if VERSIONED.search(name) else []
    if any(run.name == name for run in versions):
        return None
    if found := next((run for run in versions if run.full_name == name), None):
        return found
    check_new_name(name)
    return None


def insert(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each batch is one statement, so the write lock is free while Python prepares the next."""
    quote = connection.ops.quote_name
    head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    marks = f"({', '.join(['%s'] * len(columns))})"
    for batch in _batches(rows):
        with connection.cursor() as cursor:
            cursor.execute(head + ", ".join([marks] * len(batch)), [value for row in batch for value in row])


def index_subjects(corpus: Corpus) -> None:
    subjects = list(corpus.subjects.values_list("pk", "uri", "label", "synonyms"))
    insert(SubjectKey, ["corpus_id", "subject_id", "key"], key_rows(corpus.pk, subjects))
    if connection.vendor == "postgresql":  # without statistics, a search sorts every key that starts with its letters
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE extraction_subjectkey")


def _batches(rows: Iterable[Sequence[Any]]) -> Iterator[list[Sequence[Any]]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += sum([len(value) for value in row if type(value) is str])
        if len(batch) == BATCH_ROWS or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def delete_in_batches(rows: QuerySet[Any]) -> None:
    """Delete rows that nothing points at any more, holding the write lock for one batch at a time."""
    table = connection.ops.quote_name(rows.model._meta.db_table)
    while keys := list(rows.order_by().values_list("pk", flat=True)[:BATCH_ROWS]):
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {table} WHERE id IN ({', '.join(['%s'] * len(keys))})", keys)


def discard(rows: QuerySet[Any]) -> None:
    """Delete those of the given corpora or runs that are hidden."""
    hidden = rows.model.objects.filter(pk__in=list(rows.filter(ready=False).values_list("pk", flat=True)), ready=False)
    # Renamed first: if their writer is still alive, it can no longer publish what is half deleted.
    hidden.update(name=DISCARDED)
    for row in hidden:
        # A killed import of an archive leaves a hidden study on its corpus, which can go only once that has gone.
        with suppress(IntegrityError):
            for run in row.runs.all() if isinstance(row, Corpus) else [row]:
                delete_in_batches(run.lists.all())
            if isinstance(row, Corpus):
                delete_in_batches(row.documents.all())
                delete_in_batches(row.subject_keys.all())
                delete_in_batches(row.subjects.all())
            row.delete()


def _clear_leftovers(rows: QuerySet[Any], names: list[str]) -> None:
    discard(rows.filter(Q(name__in=[*names, DISCARDED]) | Q(created__lt=timezone.now() - ABANDONED_AFTER)))


@contextmanager
def _published(
    rows: QuerySet[Any], names: list[str], together_with: Callable[[], None] = lambda: None
) -> Iterator[None]:
    conflict = UserError(f"Something else was writing {', '.join(map(repr, names))} at the same time. Try again.")
    try:
        yield
        with transaction.atomic():
            if rows.filter(name__in=names).update(ready=True) != len(names):
                raise conflict
            together_with()
    except BaseException as error:
        with suppress(DatabaseError):  # with the database down or the disk full, the next attempt clears them
            discard(rows)
        if isinstance(error, IntegrityError):
            raise conflict from error
        raise
