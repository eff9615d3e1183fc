"""What the API takes and gives."""

import re
from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from django.db.models import QuerySet
from ninja import Schema, Status
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model, field_validator

from analysis.evaluation.settings import Settings
from analysis.grades_file import GradesWanted
from analysis.report.structure import EPSILON
from analysis.votes_file.options import Meaning
from extraction.common.command import names
from extraction.common.options import REQUIRED, Names, default_of, web_options
from extraction.corpora.options import DOCUMENTS_ONLY, Columns
from extraction.options import Extraction, Training
from judging.setup.options import Options
from judging.setup.presets import PRESETS
from workspace.models import Job
from workspace.views.common import Request

Row = TypeVar("Row")


class Call(Request):
    """Its user is the token's holder."""


class Input(BaseModel):
    """A misspelt field is an error, not a study with a default in its place."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    @field_validator("*")
    @classmethod
    def storable(cls, value: Any, info: Any) -> Any:
        if info.field_name != "rows" and has_unstorable(value):  # the importer cleans those
            raise ValueError("it holds a character that cannot be stored")
        return value


def has_unstorable(value: Any) -> bool:
    if isinstance(value, str):
        return bool(re.search("[\0\ud800-\udfff]", value))
    if isinstance(value, list | tuple):
        return any(map(has_unstorable, value))
    members = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return any(map(has_unstorable, [*members, *members.values()]))


def split_at_commas(value: Any) -> Any:
    """A query can name several things as `a,b`, like a command, or by repeating its parameter."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return names(",".join(value))
    return value


def call_field(option: Any) -> tuple[Any, Any]:
    about, default = option.metadata, default_of(option)
    kind = Annotated[Names, BeforeValidator(split_at_commas)] if option.type == Names else option.type
    described = {"title": about["label"], "description": about["help"], "ge": about["least"], "le": about["most"]}
    return kind, Field(... if default is REQUIRED else default, **described)


def taking(name: str, kind: Any, base: type[Input] = Input, without: Sequence[str] = ()) -> Any:
    """The input of a call that takes the options of `kind`, beside the fields of `base`."""
    options: dict[str, Any] = {each.name: call_field(each) for each in web_options(kind) if each.name not in without}
    return create_model(name, __base__=base, **options)


CorpusColumns = taking("CorpusColumns", Columns)
ColumnChoices = taking("ColumnChoices", Columns, without=DOCUMENTS_ONLY)
ScoringIn = taking("Scoring", Settings)
GradesIn = taking("Grades", GradesWanted)
MeaningIn = taking("Meaning", Meaning)
ExtractionIn = taking("Extraction", Extraction)
TrainingIn = taking("Training", Training)


class Paging(Input):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**9)

    def of(self, rows: QuerySet | list) -> dict[str, Any]:
        total = len(rows) if isinstance(rows, list) else rows.count()
        return {"items": list(rows[self.offset : self.offset + self.limit]), "count": total}


class Rows(Input):
    as_written: bool = Field(False, description="Keep the phrases, even if they look like sentences or scores.")


class NewCorpus(Rows):
    name: str
    language: str = Field("", description="The documents' language, such as de. It is detected if left out.")
    rows: list[dict[str, Any]] = Field(
        alias="documents", description="Each with text, and perhaps id, title, keyphrases and split."
    )


class MoreDocuments(Rows):
    rows: list[dict[str, Any]] = Field(alias="documents", description="As for a new corpus, each with a new id.")


class ModelChoice(Input):
    name: str


class SourceChoice(Input):
    source: str


class Renaming(SourceChoice):
    name: str = Field(description="Its new name.")


class NewSource(Rows):
    name: str
    rows: list[dict[str, Any]] = Field(alias="keyphrases", description="Each with id and keyphrases, best first.")


class Reporting(Input):
    gold: str = Field("", description="The gold source; by default author.")
    match: str = "exact"
    by: str = Field("", description="Split the results by this column of the corpus.")
    table: str = Field("", description="Only the table of this name.")
    criterion: str = Field("", description="Only the criterion of this name.")
    epsilon: float = Field(EPSILON, description="The alt-test's margin in favour of a language model as a judge.")
    pool: bool = Field(False, description="One analysis of this study and its other rounds.")
    rounds: str = Field("", description="With pool, the studies to pool it with, if not all its rounds: a,b.")
    final: bool = Field(False, description="The final analysis of a closed study, as with `keyjury report --final`.")


class StudyBasics(Input):
    slug: str = Field(description="Its name, and part of the judges' link.")
    corpus: str = Field("", description="With like or continues, the default is that study's.")
    sources: list[str] = Field([], description="A name means the newest version, and mine@v1 the first.")
    like: str = Field("", description="Start from this study's options and versions of sources.")
    continues: str = Field("", description="The same, as that study's next round with the same judges.")
    draft: bool = Field(False, description="Keep it closed to judges for now.")
    preset: str = Field("", description=f"Start from a preset's options: {', '.join(PRESETS)}.")


NewStudy = taking("NewStudy", Options, StudyBasics)


class SourcesChange(Input):
    sources: list[str] | None = Field(None, description="A draft's sources.")


StudyChanges = taking("StudyChanges", Options, SourcesChange)


def given_options(body: Input) -> dict[str, Any]:
    return {each.name: getattr(body, each.name) for each in fields(Options) if each.name in body.model_fields_set}


class NewState(Input):
    state: Literal["open", "paused", "closed"]


class Listed(Schema, Generic[Row]):
    items: list[Row]
    count: int = Field(description="Of the whole list.")


class CorpusOut(Schema):
    name: str
    size: int
    format: str
    language: str
    vocabulary: str = Field(description="A digest of its controlled vocabulary; empty if it has none.")
    created: datetime


class SourceOut(Schema):
    name: str
    version: int
    signature: str


class VersionOut(SourceOut):
    documents: int = Field(description="How many it covers.")
    created: datetime


class CorpusDetail(CorpusOut):
    sources: list[SourceOut]


class TrainedModelOut(Schema):
    name: str
    method: str
    signature: str


class DocumentOut(Schema):
    id: str
    title: str
    text: str
    split: str
    extra: dict[str, str]
    keyphrases: dict[str, list[str]] = Field(description="By source, best first.")


class StudyOut(Schema):
    slug: str
    corpus: str = Field(validation_alias="corpus.name")
    state: str
    size: int = Field(description="Its documents.")
    submissions: int
    simulated: bool
    created: datetime


class WordingOut(Schema):
    since: datetime
    submissions: int
    title: str = Field(validation_alias="options.title")
    question: str = Field(validation_alias="options.question")
    instructions: str = Field(validation_alias="options.instructions")
    criterion: list[str] = Field(validation_alias="options.criterion")


class StudyDetail(StudyOut):
    different_people: bool = Field(description="Whether judges at one address count as different people.")
    link: str = Field(description="The judges' link.")
    sources: list[str]
    versions: dict[str, int] = Field(description="Of each source.")
    options: dict[str, Any]
    rounds: list[str] = Field(description="This study and those of its other rounds that you may see, oldest first.")
    wordings: list[WordingOut] = Field(description="Oldest first. Empty if the wording was never corrected.")


class VoteOut(Schema):
    submission: int | str = Field(description="A number; for a language model, m and a number.")
    judge: str
    document: str
    source: str
    phrase: str = Field(description="Empty when a whole set was judged.")
    value: int | None = Field(description="1 for ticked or preferred, else 0; or the rating.")
    simulated: bool
    criterion: str | None = Field(description="Null in a study without criteria.")
    model: bool = Field(description="Whether the judge is a language model. Such votes never count as people's.")


class CommentOut(Schema):
    submission: int = Field(validation_alias="pk")
    judge: str = Field(validation_alias="judge.code")
    document: str = Field(validation_alias="item.document.key")
    created: datetime
    excluded: bool = Field(description="Whether the submission or its judge is excluded from the results.")
    comment: str


class ReportOut(Schema):
    signature: str
    tables: dict[str, list[dict[str, Any]]] = Field(description="Each table's rows, by its name.")


class NoticeOut(Schema):
    notice: str = Field(description="Where texts would go, and about how many tokens they are. Empty if none would.")


class JobOut(Schema):
    id: int
    title: str
    state: Literal["waiting", "running", "done", "failed", "cancelled"]
    done: int
    total: int | None
    error: str
    summary: str = Field("", validation_alias="outcome.summary")
    notes: list[str] = Field([], validation_alias="outcome.notes", description="Remarks, such as unknown ids.")
    warnings: list[str] = Field([], validation_alias="outcome.warnings", description="The notes that are warnings.")
    corpus: str | None = Field(None, validation_alias="outcome.corpus")
    study: str | None = Field(None, validation_alias="outcome.study")


STARTED: Any = {201: JobOut, 202: JobOut}


def started(job: Job) -> Status:
    """201 for work that is done, 202 for work to ask after."""
    return Status(201 if job.finished else 202, job)
