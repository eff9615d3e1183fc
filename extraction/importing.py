"""From a user's files to a stored corpus or source. Each import has a preview that reads alike and stores nothing."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from django.contrib.auth.models import User
from django.db.models.functions import Left

from extraction.common.progress import Progress, silent
from extraction.corpora import AUTHOR
from extraction.corpora.files import files_of
from extraction.corpora.formats import read_corpus
from extraction.corpora.options import Columns
from extraction.corpora.outputs import read_output
from extraction.corpora.shifts import shifted_lists
from extraction.corpora.survey import Summary, Survey
from extraction.corpora.vocabulary import Vocabulary, read_vocabulary
from extraction.errors import UserError
from extraction.models import Corpus, Run, VocabularySubject
from extraction.storing import (
    NewRun,
    as_json,
    check_corpus_name,
    index_subjects,
    insert,
    new_corpus,
    store_documents,
    store_run,
    store_runs,
    version_notes,
    version_to_extend,
)
from extraction.text.fingerprint import short_digest
from extraction.text.languages.codes import language_code, language_name

Row = TypeVar("Row")
IMPORTED = "imported"  # the method of a run that came from a file
COMPARED_DOCUMENTS, COMPARED_CHARACTERS = 100, 20_000  # to see whether lists fit their texts


@dataclass(frozen=True)
class Imported:
    corpus: Corpus
    summary: Summary
    run: Run | None = None  # the source that import_keyphrases added


@contextmanager
def surveyed(
    path: str | Path, columns: Columns | None, progress: Progress, joining: Corpus | None = None
) -> Iterator[Survey]:
    """Its documents can be read until the block ends. They take the language and vocabulary of a corpus they join."""
    columns = columns or Columns()
    language = columns.language and language_code(columns.language)
    vocabulary = read_vocabulary(columns.vocabulary) if columns.vocabulary else None
    if joining:
        if language not in ("", joining.language):
            raise UserError(f"{joining} is in {language_name(joining.language)}, and a corpus has only one language.")
        own = stored_vocabulary(joining)
        if vocabulary and not (own and own.names.keys() == vocabulary.names.keys()):
            raise UserError(f"{joining} was not imported with this vocabulary, and its vocabulary cannot be changed.")
        language, vocabulary = joining.language, own
    with files_of(path, columns.encoding) as files:
        # The vocabulary often lies in the folder of its documents.
        files = [file for file in files if file.path.name != Path(columns.vocabulary).name] or files
        yield Survey(read_corpus(files, columns), progress, language, vocabulary)


def stored_vocabulary(corpus: Corpus) -> Vocabulary | None:
    if not corpus.vocabulary:
        return None
    vocabulary = Vocabulary({uri: {"": label} for uri, label in corpus.subjects.values_list("uri", "label")})
    vocabulary.choose_labels(corpus.language)
    return vocabulary


def preview_corpus(path: str | Path, columns: Columns | None = None, progress: Progress = silent) -> Summary:
    with surveyed(path, columns, progress) as survey:
        for _ in survey.documents():
            pass
    return survey.finish()[1]


def import_corpus(
    path: str | Path, name: str, columns: Columns | None = None, owner: User | None = None, progress: Progress = silent
) -> Imported:
    check_corpus_name(name)
    with surveyed(path, columns, progress) as survey, new_corpus(name, owner=owner) as corpus:
        keys = store_documents(corpus, ((d.key, d.title, d.text, d.split, d.extra) for d in survey.documents()))
        lists, summary = survey.finish()
        runs = [
            imported_run(source, found, survey.reading.author_label if source == AUTHOR else source)
            for source, found in lists.items()
        ]
        rows = ((pk, [found.get(key) for found in lists.values()]) for key, pk in keys.items())
        store_runs(corpus, runs, _reporting(rows, lambda done: progress(summary.size, summary.size)))
        digest = survey.digest.hexdigest()
        subjects = sorted(survey.vocabulary.labels.items()) if survey.vocabulary else []
        if survey.vocabulary:
            store_subjects(corpus, survey.vocabulary)
        Corpus.objects.filter(pk=corpus.pk).update(
            format=summary.format,
            size=summary.size,
            digest=digest,
            language=survey.language,
            vocabulary=short_digest(subjects) if subjects else "",
        )
    return Imported(corpus, summary)


def store_subjects(corpus: Corpus, vocabulary: Vocabulary) -> None:
    rows = (
        (corpus.pk, uri, label, definition, as_json(synonyms), as_json(broader))
        for uri, label, definition, synonyms, broader in vocabulary.subjects()
    )
    insert(VocabularySubject, ["corpus_id", "uri", "label", "definition", "synonyms", "broader"], rows)
    index_subjects(corpus)


def preview_keyphrases(corpus: Corpus, path: str | Path, columns: Columns | None = None, source: str = "") -> Summary:
    """`source` picks that system's column or rows from a table that holds several."""
    extended = version_to_extend(corpus, source or "keyphrases")
    summary = _read_keyphrases(corpus, path, extended.name if extended else source or "keyphrases", columns)[1]
    if extended:
        summary.notes.append(f"These phrases will be added to those of {source}.")
    elif source in corpus.sources():
        summary.notes.append(f"The name {source} is in use. If its phrases differ, this will be a new version of it.")
    return summary


def import_keyphrases(
    corpus: Corpus, path: str | Path, source: str, columns: Columns | None = None, progress: Progress = silent
) -> Imported:
    extended = version_to_extend(corpus, source)
    progress(0, None)
    lists, summary = _read_keyphrases(corpus, path, extended.name if extended else source, columns)
    lists = imported_lists(extended) | lists
    keys = _keys(corpus)
    rows = _reporting(((keys[key], phrases) for key, phrases in lists.items()), lambda done: progress(done, len(lists)))
    earlier = corpus.sources()
    run = store_run(corpus, source, lists_signature(lists), rows, method=IMPORTED)
    summary.notes += [note.text for note in version_notes([run], earlier)]
    return Imported(corpus, summary, run)


def _reporting(rows: Iterable[Row], report: Callable[[int], None]) -> Iterator[Row]:
    """A report is also the moment at which a job can be cancelled."""
    for done, row in enumerate(rows):
        if done % 1000 == 0:
            report(done)
        yield row


def _read_keyphrases(
    corpus: Corpus, path: str | Path, source: str, columns: Columns | None
) -> tuple[dict[str, list[str]], Summary]:
    columns, keys, splits = columns or Columns(), _keys(corpus), defaultdict(list)
    for split, key in corpus.documents.exclude(split="").order_by("pk").values_list("split", "key"):
        splits[split].append(key)
    with files_of(path, columns.encoding) as files:
        lists, summary = read_output(files, keys, source, columns, splits, stored_vocabulary(corpus))
    first = min((keys[key] for key in lists), default=0)
    documents = corpus.documents.filter(pk__gte=first).order_by("pk")[:COMPARED_DOCUMENTS]
    texts = documents.values_list("key", "title", Left("text", COMPARED_CHARACTERS))
    summary.warnings += shifted_lists(lists, [(key, f"{title} {text}") for key, title, text in texts])
    for sample in summary.samples:
        sample.title = corpus.documents.values_list("title", flat=True).get(key=sample.key)
    return lists, summary


def _keys(corpus: Corpus) -> dict[str, int]:
    return dict(corpus.documents.order_by("pk").values_list("key", "pk"))


def imported_lists(run: Run | None) -> dict[str, list[str]]:
    """A file's phrases extend those of an earlier file, but never those of a method with the same name."""
    if run is None or run.method != IMPORTED:
        return {}
    return dict(run.lists.values_list("document__key", "phrases"))


def imported_run(name: str, lists: dict[str, list[str]], label: str) -> NewRun:
    return NewRun(name, lists_signature(lists), label, method=IMPORTED)


def lists_signature(lists: dict[str, list[str]]) -> str:
    """It depends on the phrases alone, not on the name or form of the file that brought them."""
    # The digest of the sorted pairs as one JSON list, which is never held whole.
    digest = hashlib.sha256(b"[")
    for place, key in enumerate(sorted(lists)):
        digest.update(f"{', ' if place else ''}{as_json((key, lists[key]))}".encode())
    digest.update(b"]")
    return f"{IMPORTED}|sha256:{digest.hexdigest()[:12]}"
