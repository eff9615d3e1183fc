import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields
from itertools import chain, count
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, connection, transaction
from django.db.models import DateTimeField, JSONField, Model
from pydantic import TypeAdapter, ValidationError

from extraction.common.progress import Progress, silent
from extraction.corpora.files import File, files_of, printable
from extraction.corpora.unpacking import MB
from extraction.errors import UserError
from extraction.models import Document, Run, VocabularySubject
from extraction.storing import as_json, index_subjects, insert, is_name_taken, new_corpus
from judging.models import Item, Study, new_secret
from judging.setup.creation import hidden_study, is_slug_taken, reserved_slug
from judging.setup.options import SECRET_OPTIONS, Options
from judging.setup.validation import require
from workspace.archive.checks import Checks
from workspace.archive.schema import (
    FORMAT,
    MANIFEST,
    OF_CORPUS,
    ONE_ROUND,
    REFERENCED,
    SEVERAL_ROUNDS,
    Manifest,
    Part,
    Round,
)

MAX_LINE = 80 * MB  # the longest document, with every character escaped
ESCAPED_NUL = re.compile(rb"\\u0000|(\\.)")


def import_study(
    path: str | Path, slug: str | None = None, owner: User | None = None, progress: Progress = silent
) -> Study:
    """The study and any other rounds come with a corpus of their own, and new secrets. All stay hidden until whole."""
    archive = Path(path).name
    with files_of(path) as listed, ExitStack() as reservations:
        files = {file.path.name: file for file in listed}
        manifest = _manifest(archive, files)
        rounds, runs = [manifest, *manifest.rounds], list[str]()
        with _reporting_damage(archive, lambda: MANIFEST):
            checks = [Checks(each, _options(each.study.settings), runs) for each in rounds]
        slugs = [slug or manifest.study.slug]
        reservations.enter_context(reserved_slug(slugs[0]))
        for each in manifest.rounds:
            slugs.append(_free_name(each.study.slug, lambda name: name in slugs or is_slug_taken(name)))
            reservations.enter_context(reserved_slug(slugs[-1]))
        studies: list[Study] = []
        with new_corpus(**_corpus(manifest), owner=owner) as corpus, ExitStack() as hidden:
            loader = _Loader(archive, files, sum(each.rows[p.file] for each in rounds for p in each.parts), progress)
            for each, name, check in zip(rounds, slugs, checks, strict=True):
                record = each.study.model_dump(exclude={"state", "created"}) | {"slug": name, "owner": owner}
                studies.append(hidden.enter_context(hidden_study(corpus, size=each.rows["items.jsonl"], **record)))
                loader.load(each, check, studies[-1])
                _complete(studies[-1])
        Item.update_statistics()
        with transaction.atomic():
            for each, study in zip(rounds, studies, strict=True):
                # Judges would find no text to read, or no way back to their pay.
                unfit = not manifest.texts or each.withheld or study.options.recruiter
                study.change(
                    state=Study.State.PAUSED if unfit and each.study.state == Study.State.OPEN else each.study.state,
                    created=each.study.created,
                    series=studies[0].secret if manifest.rounds else "",
                    corpus_digest=each.digest or corpus.digest,
                )
    return studies[0]


def summary(study: Study) -> str:
    others = [each.slug for each in study.rounds().exclude(pk=study.pk)]
    return (
        f"Imported the study {study} ({study.get_state_display().lower()}) with the corpus {study.corpus}. "
        f"Documents: {study.size:,}. Submissions: {study.answers.count():,}."
    ) + (f" Its other rounds: {', '.join(others)}." if others else "")


def _complete(study: Study) -> None:
    for source in study.sources.filter(name="").select_related("run"):
        source.name, source.label = source.run.name, source.run.label
        source.save()
    for invitation in study.invitations.all():  # an archive holds no links
        invitation.token = new_secret()
        invitation.save()


def _free_name(own: str, is_taken: Callable[[str], bool]) -> str:
    """It takes a number where it is in use."""
    return next(name for name in chain([own], (f"{own[:52]}-{number}" for number in count(2))) if not is_taken(name))


@contextmanager
def _reporting_damage(archive: str, where: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        problem = printable(": ".join([*map(str, first["loc"][:2]), first["msg"]]))
        raise UserError(f"{archive} is damaged at {where()}: {problem}. Export the study again.") from error
    except UserError as error:
        raise UserError(f"{archive} is damaged at {where()}: {error} Export the study again.") from error


def _without_nul(line: bytes) -> bytes:
    """SQLite can hold a NUL that PostgreSQL cannot."""
    return ESCAPED_NUL.sub(rb"\1", line) if b"\\u0000" in line else line


def _manifest(archive: str, files: dict[str, File]) -> Manifest:
    data = _without_nul(files[MANIFEST].read()[:MAX_LINE]) if MANIFEST in files else b"{}"
    with _reporting_damage(archive, lambda: MANIFEST):
        head = TypeAdapter(dict[str, Any]).validate_json(data)
    if head.get("format") != FORMAT:
        raise UserError(f"{archive} is not a study's archive.", command="Make one with `keyjury export_study`.")
    if head.get("version") not in (ONE_ROUND, SEVERAL_ROUNDS):
        raise UserError(
            f"{archive} has version {printable(str(head.get('version')), 20)} of the archive format, and this KeyJury "
            f"reads versions up to {SEVERAL_ROUNDS}. Upgrade KeyJury."
        )
    with _reporting_damage(archive, lambda: MANIFEST):
        manifest = Manifest.model_validate_json(data)
        rounds = [manifest, *manifest.rounds]
        require(len({each.prefix for each in rounds}) == len(rounds), "two rounds have the same files.")
        for each in rounds:
            for part in each.parts:
                name = each.prefix + part.file
                require(name in files and part.file in each.rows, f"{name} is missing.")
    return manifest


def _options(settings: dict[str, Any]) -> Options:
    known = {field.name for field in fields(Options)} - SECRET_OPTIONS
    require(known >= set(settings), f"the option {printable(min(set(settings) - known, default=''))} is unknown.")
    return TypeAdapter(Options).validate_json(json.dumps(settings), strict=True, extra="forbid")


def _corpus(manifest: Manifest) -> dict[str, Any]:
    """Its fields."""
    own = manifest.corpus.name
    name = _free_name(own, is_name_taken)
    naming = {"name": name, "former_name": "" if name == own else own}
    return manifest.corpus.model_dump() | naming | {"size": manifest.rows["documents.jsonl"]}


class _Loader:
    def __init__(self, archive: str, files: dict[str, File], total: int, progress: Progress) -> None:
        self.archive, self.files, self.total, self.progress = archive, files, total, progress
        self.keys: dict[type[Model], list[int]] = {}
        self.done = 0

    def load(self, one: Round, checks: Checks, study: Study) -> None:
        self.keys = {model: self.keys.get(model, []) if model in OF_CORPUS else [] for model in REFERENCED}
        for part in one.parts:
            name = one.prefix + part.file
            of_corpus = part.model in (Document, Run, VocabularySubject)
            parent = {"corpus_id": study.corpus_id} if of_corpus else {"study_id": study.pk}
            given = {**parent, "ready": True}
            others = [f for f in part.model._meta.concrete_fields if not f.primary_key and f not in part.fields]
            constants = [given.get(field.attname, field.get_default()) for field in others]
            rows = ([*values, *constants] for values in self._rows(part, name, one.rows[part.file], checks))
            try:
                insert(part.model, [field.attname for field in [*part.fields, *others]], rows)
            except IntegrityError as error:
                raise UserError(
                    f"{self.archive} is damaged: {name} holds rows that repeat or contradict each other. "
                    "Export the study again."
                ) from error
            if part.model is VocabularySubject:
                index_subjects(study.corpus)
            if part.model in REFERENCED:
                stored = part.model._default_manager.filter(**parent).order_by("pk")
                self.keys[part.model] = list(stored.values_list("pk", flat=True))

    def _rows(self, part: Part, file: str, expected: int, checks: Checks) -> Iterator[list[Any]]:
        converters = [(field.name, self._converter(field)) for field in part.fields]
        number = 0
        for number, line in enumerate(io.BytesIO(self.files[file].read()), 1):
            with _reporting_damage(self.archive, lambda: f"{file}, line {number}"):  # noqa: B023
                require(len(line) <= MAX_LINE, "the line is too long.")
                row = part.row.model_validate_json(_without_nul(line))
                values = [None if (value := getattr(row, name)) is None else to(value) for name, to in converters]
                checks.check(row)
            yield values
            if (done := self.done + number) % 1000 == 0:
                self.progress(done, max(done, self.total))
        self.done += number
        with _reporting_damage(self.archive, lambda: file):
            require(number == expected, f"{expected:,} lines were expected.")

    def _converter(self, field: Any) -> Callable[[Any], Any]:
        """From a value in the archive to one for the database."""

        def primary_key(line: int) -> int:
            keys = self.keys[field.related_model]
            if line >= len(keys):
                raise UserError(f"there is no {field.name} {line}.")
            return keys[line]

        if field.is_relation:
            return primary_key
        if isinstance(field, DateTimeField):
            return connection.ops.adapt_datetimefield_value
        return as_json if isinstance(field, JSONField) else lambda value: value
