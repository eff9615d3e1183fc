import json
import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import IO, Any

from django.db import connection
from django.db.models import Model, QuerySet

from extraction import __version__
from extraction.corpora.unpacking import MAX_FILE_BYTES, MB
from extraction.errors import UserError
from extraction.models import AUTHOR, Document, PhraseList, Run, VocabularySubject
from judging.models import Duty, Interruption, Invitation, Item, Judge, ModelAnswer, ModelJudge, Source, Study
from judging.setup.options import SECRET_OPTIONS
from workspace.archive.schema import (
    FORMAT,
    MANIFEST,
    OF_CORPUS,
    ONE_ROUND,
    PARTS,
    REFERENCED,
    SEVERAL_ROUNDS,
    Part,
    StudyRow,
)

MAX_LABEL = 60  # a further column with longer values may hold part of the text
as_json = json.JSONEncoder(ensure_ascii=False, default=datetime.isoformat).encode


def export_study(
    study: Study,
    file: str | Path | IO[bytes],
    texts: bool = True,
    recruiter_ids: bool = False,
    sees_corpus: bool = False,
    rounds: Iterable[Study] = (),
) -> None:
    """Write the archive to a path, where it appears whole or not at all, or to an open binary file.

    `rounds` go into it too, apart from drafts.
    """
    studies = [study, *(each for each in rounds if each != study and each.state != Study.State.DRAFT)]
    if not isinstance(file, str | Path):
        return _write(studies, file, texts, recruiter_ids, sees_corpus)
    path = Path(file)
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is a folder or a device. Name a file, such as {study.slug}.zip.")
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("wb") as stream:
            _write(studies, stream, texts, recruiter_ids, sees_corpus)
            stream.flush()
            os.fsync(stream.fileno())  # the study may be deleted next
        partial.replace(path)
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        if partial.exists():
            partial.unlink()


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query sees one moment. Django's atomic() would take SQLite's write lock, and keep judges waiting."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write(studies: list[Study], stream: IO[bytes], texts: bool, recruiter_ids: bool, sees_corpus: bool) -> None:
    with snapshot(), zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        studies = [Study.objects.select_related("corpus").get(pk=each.pk) for each in studies]
        corpus, shared, rounds = studies[0].corpus, corpus_contents(studies, sees_corpus), []
        numbers: dict[type[Model], dict[int, int]] = {}
        for number, study in enumerate(studies):
            prefix, counts = f"round-{number}-" if number else "", {}
            contents = {part.model: part.rows_of(study) for part in PARTS if part.model not in OF_CORPUS}
            contents |= {} if number else shared
            for part in PARTS:
                if part.model not in contents:
                    continue
                if part.model in (Interruption, Invitation, Duty) and not recruiter_ids:
                    continue
                if part.model is VocabularySubject and not corpus.vocabulary:
                    continue
                if part.model in (ModelJudge, ModelAnswer) and not contents[ModelJudge].exists():
                    continue
                rows = _rows(part, contents[part.model], numbers)
                if part.model is Document and not texts:
                    rows = _without_texts(rows, contents[Document])
                if part.model is Judge and not recruiter_ids:
                    rows = _without_names(rows, study)
                counts[part.file] = _write_lines(archive, prefix + part.file, rows)
            own = {"prefix": prefix, "digest": study.corpus_digest} if number else {}
            rounds.append({**own, **_described(study), "rows": counts})
        manifest = {
            "format": FORMAT,
            "version": SEVERAL_ROUNDS if rounds[1:] else ONE_ROUND,
            "keyjury": __version__,
            "texts": texts and shared[Document].exclude(title="", text="").exists(),
            "corpus": {
                "name": corpus.cited_name,
                "format": corpus.format,
                "digest": studies[0].corpus_digest,
                **corpus.signature_parts(),
            },
            **rounds[0],
            "rounds": rounds[1:],
        }
        archive.writestr(MANIFEST, json.dumps(manifest, ensure_ascii=False, default=datetime.isoformat, indent=2))


def _described(study: Study) -> dict[str, Any]:
    record = {name: getattr(study, name) for name in StudyRow.model_fields}
    record["settings"] = {name: value for name, value in sorted(study.settings.items()) if name not in SECRET_OPTIONS}
    return {"study": record, "withheld": sorted(SECRET_OPTIONS & set(study.settings))}


def corpus_contents(studies: list[Study], sees_corpus: bool) -> dict[type[Model], QuerySet[Any]]:
    """The studies' own documents and sources, and the author's keyphrases, which reports take as gold, if in reach."""
    documents = Item.objects.filter(study__in=studies).values("document")
    runs = [*Source.objects.filter(study__in=studies).values_list("run", flat=True)]
    runs += [author.pk for each in studies if (author := each.reachable_sources(sees_corpus).get(AUTHOR))]
    return {
        Document: Document.objects.filter(pk__in=documents),
        VocabularySubject: studies[0].corpus.subjects.all(),
        Run: Run.objects.filter(pk__in=runs),
        PhraseList: PhraseList.objects.filter(run__in=runs, document__in=documents),
    }


def _rows(part: Part, rows: QuerySet[Any], numbers: dict[type[Model], dict[int, int]]) -> Iterator[dict[str, Any]]:
    names = list(part.row.model_fields)
    links = {field.name: numbers[field.related_model] for field in part.fields if field.is_relation}
    own = numbers[part.model] = {}
    chunk = 100 if part.model is Document else 2000
    for pk, *values in rows.order_by("pk").values_list("pk", *names).iterator(chunk):
        if part.model in REFERENCED:
            own[pk] = len(own)
        row = dict(zip(names, values, strict=True))
        for name, lines in links.items():
            row[name] = None if row[name] is None else lines[row[name]]
        yield row


def _without_names(judges: Iterator[dict[str, Any]], study: Study) -> Iterator[dict[str, Any]]:
    """An imported judge's code is their name in the votes file, so it becomes a number, in the same order."""
    names = sorted(set(chain(*study.judges.values_list("code", "origin"))) - {""}) if study.imported else []
    numbered = {name: f"judge-{number:06}" for number, name in enumerate(names, 1)}
    for row in judges:
        yield row | {"recruiter_id": ""} | {key: numbered.get(row[key], row[key]) for key in ("code", "origin")}


def _without_texts(rows: Iterator[dict[str, Any]], documents: QuerySet[Document]) -> Iterator[dict[str, Any]]:
    extras = documents.values_list("extra", flat=True).iterator()
    long = {name for extra in extras for name, value in extra.items() if len(value) > MAX_LABEL}
    for row in rows:
        yield {
            **row,
            "title": "",
            "text": "",
            "extra": {name: v for name, v in row["extra"].items() if name not in long},
        }


def _write_lines(archive: zipfile.ZipFile, name: str, rows: Iterator[dict[str, Any]]) -> int:
    count = size = 0
    with archive.open(name, "w") as member:
        for row in rows:
            count += 1
            size += member.write(f"{as_json(row)}\n".encode(errors="replace"))
            if size > MAX_FILE_BYTES:
                raise UserError(
                    f"The archive's {name} would be over {MAX_FILE_BYTES // MB:,} MB, and could not be imported. "
                    "Leave the texts out.",
                    command="To keep everything, use `keyjury backup`.",
                )
    return count
