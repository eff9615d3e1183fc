import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from itertools import chain, count
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, connection
from django.db.models import DateTimeField, JSONField, Model
from pydantic import TypeAdapter, ValidationError

from extraction.common.progress import Progress, silent
from extraction.corpora.files import File, files_of, printable
from extraction.corpora.unpacking import MB
from extraction.errors import UserError
from extraction.models import Document, Run, VocabularySubject
from extraction.storing import as_json, index_subjects, insert, is_name_taken, new_corpus
from judging.models import Item, Study, new_secret
from judging.setup.creation import hidden_study, reserved_slug
from judging.setup.options import SECRET_OPTIONS, Options
from judging.setup.validation import require
from workspace.archive.checks import Checks
from workspace.archive.schema import FORMAT, MANIFEST, REFERENCED, VERSION, Manifest, Part

MAX_LINE = 80 * MB  # the longest document, with every character escaped
ESCAPED_NUL = re.compile(rb"\\u0000|(\\.)")


def import_study(
    path: str | Path, slug: str | None = None, owner: User | None = None, progress: Progress = silent
) -> Study:
    """The study comes with a corpus of its own, and a new secret. Both stay hidden until they are whole."""
    archive = Path(path).name
    with files_of(path) as listed:
        files = {file.path.name: file for file in listed}
        manifest = _manifest(archive, files)
        with _reporting_damage(archive, lambda: MANIFEST):
            checks = Checks(manifest, _options(manifest.study.settings))
        slug = slug or manifest.study.slug
        record = manifest.study.model_dump(exclude={"slug", "state", "created"})
        with reserved_slug(slug):
            with (
                new_corpus(**_corpus(manifest), owner=owner) as corpus,
                hidden_study(corpus, slug=slug, size=manifest.rows["items.jsonl"], owner=owner, **record) as study,
            ):
                _Loader(archive, manifest, checks, study, progress).load(files)
                for source in study.sources.filter(name="").select_related("run"):
                    source.name, source.label = source.run.name, source.run.label
                    source.save()
                for invitation in study.invitations.all():  # an archive holds no links
                    invitation.token = new_secret()
                    invitation.save()
            # Judges would find no text to read, or no way back to their pay.
            unfit = not manifest.texts or manifest.withheld or checks.options.recruiter
            state = Study.State.PAUSED if unfit and manifest.study.state == Study.State.OPEN else manifest.study.state
            Item.update_statistics()
            study.change(state=state, created=manifest.study.created)
    return study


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
    if head.get("version") != VERSION:
        raise UserError(
            f"{archive} has version {printable(str(head.get('version')), 20)} of the archive format, and this KeyJury "
            f"reads version {VERSION}. Upgrade KeyJury."
        )
    with _reporting_damage(archive, lambda: MANIFEST):
        manifest = Manifest.model_validate_json(data)
        for part in manifest.parts:
            require(part.file in files and part.file in manifest.rows, f"{part.file} is missing.")
    return manifest


def _options(settings: dict[str, Any]) -> Options:
    known = {field.name for field in fields(Options)} - SECRET_OPTIONS
    require(known >= set(settings), f"the option {printable(min(set(settings) - known, default=''))} is unknown.")
    return TypeAdapter(Options).validate_json(json.dumps(settings), strict=True, extra="forbid")


def _corpus(manifest: Manifest) -> dict[str, Any]:
    """Its fields. It takes a number where its name is in use."""
    own = manifest.corpus.name
    names = chain([own], (f"{own[:52]}-{number}" for number in count(2)))
    name = next(free for free in names if not is_name_taken(free))
    naming = {"name": name, "former_name": "" if name == own else own}
    return manifest.corpus.model_dump() | naming | {"size": manifest.rows["documents.jsonl"]}


class _Loader:
    def __init__(self, archive: str, manifest: Manifest, checks: Checks, study: Study, progress: Progress) -> None:
        self.archive, self.manifest, self.checks, self.study, self.progress = archive, manifest, checks, study, progress
        self.keys: dict[type[Model], list[int]] = {}
        self.done, self.total = 0, sum(manifest.rows[part.file] for part in manifest.parts)

    def load(self, files: dict[str, File]) -> None:
        for part in self.manifest.parts:
            of_corpus = part.model in (Document, Run, VocabularySubject)
            parent = {"corpus_id": self.study.corpus_id} if of_corpus else {"study_id": self.study.pk}
            given = {**parent, "ready": True}
            others = [f for f in part.model._meta.concrete_fields if not f.primary_key and f not in part.fields]
            constants = [given.get(field.attname, field.get_default()) for field in others]
            rows = ([*values, *constants] for values in self._rows(part, files[part.file]))
            try:
                insert(part.model, [field.attname for field in [*part.fields, *others]], rows)
            except IntegrityError as error:
                raise UserError(
                    f"{self.archive} is damaged: {part.file} holds rows that repeat or contradict each other. "
                    "Export the study again."
                ) from error
            if part.model is VocabularySubject:
                index_subjects(self.study.corpus)
            if part.model in REFERENCED:
                stored = part.model._default_manager.filter(**parent).order_by("pk")
                self.keys[part.model] = list(stored.values_list("pk", flat=True))

    def _rows(self, part: Part, file: File) -> Iterator[list[Any]]:
        converters = [(field.name, self._converter(field)) for field in part.fields]
        number = 0
        for number, line in enumerate(io.BytesIO(file.read()), 1):
            with _reporting_damage(self.archive, lambda: f"{part.file}, line {number}"):  # noqa: B023
                require(len(line) <= MAX_LINE, "the line is too long.")
                row = part.row.model_validate_json(_without_nul(line))
                values = [None if (value := getattr(row, name)) is None else to(value) for name, to in converters]
                self.checks.check(row)
            yield values
            if (done := self.done + number) % 1000 == 0:
                self.progress(done, max(done, self.total))
        self.done += number
        with _reporting_damage(self.archive, lambda: part.file):
            require(number == self.manifest.rows[part.file], f"{self.manifest.rows[part.file]:,} lines were expected.")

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
