"""What an archive holds. A field that is not named here never leaves the installation."""

from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import import_module
from typing import Annotated, Any, Literal

from django.db.models import Model, QuerySet
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from analysis.models import FinalGrade
from extraction.corpora.records import MAX_DOCUMENT
from extraction.llm.failures import FAILURES
from extraction.models import Document, PhraseList, Run, VocabularySubject
from extraction.text.fingerprint import short_digest
from extraction.text.languages.codes import ENGLISH
from judging.models import (
    Answer,
    Duty,
    Exclusion,
    FormerAnswer,
    FormerWording,
    Interruption,
    Invitation,
    Item,
    Judge,
    ModelAnswer,
    ModelJudge,
    Place,
    Source,
    Study,
)

FORMAT = "keyjury-study"
ONE_ROUND, SEVERAL_ROUNDS = 1, 2  # its versions; a release that knows only the first must not drop rounds in silence
MANIFEST = "study.json"
# Earlier archives have a run's method and parameters only in its signature.
_earlier = import_module("extraction.migrations.0005_run_parameters")
_scales = import_module("judging.migrations.0008_scale_order")  # and they may lack the order of a scale's labels

Count = Annotated[int, Field(ge=0, lt=2**31)]
Small = Annotated[int, Field(ge=0, lt=2**15)]
Score = Annotated[int, Field(gt=-(2**31), lt=2**31)]
Time = Annotated[AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))]


class Row(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class CorpusRow(Row):
    name: str = Field(pattern=r"^[-A-Za-z0-9_]{1,60}$")
    format: str = Field(max_length=40)
    digest: str = Field(max_length=64)
    language: str = Field(ENGLISH, pattern=r"^[a-z]{2,3}$")
    vocabulary: str = Field("", max_length=12)


class ImportedRow(Row):
    analysis: Literal["live", "interim", "final"]
    closed_because: str
    excluded: str
    longest: Count
    pooled: bool
    scale_assumed: bool


class StudyRow(Row):
    slug: str
    created: Time
    settings: Annotated[dict[str, Any], AfterValidator(_scales.with_stated_order)]
    state: Literal["draft", "open", "paused", "closed"]
    closed_because: Literal["", *Study.Reason.values]  # type: ignore[valid-type]
    reopened: bool
    # A study in an archive without this keeps the rule under which it ran.
    different_people: bool = True
    round: Small = Field(1, ge=1)
    retired: list[Small]
    simulated: bool
    imported: ImportedRow | None = None


class Round(Row):
    study: StudyRow
    withheld: list[str]
    rows: dict[str, Count]
    prefix: str = Field("", pattern=r"^(round-\d{1,4}-)?$")  # of its files' names
    digest: str | None = Field(None, max_length=64)  # of the corpus, as it was when the round was made

    @property
    def parts(self) -> list["Part"]:
        """The corpus's parts belong to the round without a prefix."""
        own = [part for part in PARTS if not (self.prefix and part.model in OF_CORPUS)]
        return [part for part in own if part.file in self.rows or not part.optional]


class Manifest(Round):
    """It describes the study that was named for the export, and lists any other rounds."""

    format: str
    version: int
    keyjury: str
    texts: bool
    corpus: CorpusRow
    prefix: Literal[""] = ""
    rounds: list[Round] = Field([], max_length=1000)


class DocumentRow(Row):
    key: str = Field(min_length=1, max_length=255)
    title: str = Field(max_length=MAX_DOCUMENT)
    text: str = Field(max_length=MAX_DOCUMENT)
    split: str = Field(max_length=40)
    extra: dict[str, str]


class SubjectRow(Row):
    uri: str = Field(min_length=1)
    label: str = Field(min_length=1)
    definition: str = ""
    synonyms: list[str] = []
    broader: list[str] = []


class RunRow(Row):
    name: str
    label: str = Field(max_length=60)
    signature: str
    method: str = Field(default_factory=lambda row: _earlier.method_in(row.get("signature", "")), max_length=40)
    parameters: dict[str, bool | int | float | str | list[str] | dict[str, int]] = Field(
        default_factory=lambda row: _earlier.parameters_in(row.get("signature", ""))
    )
    trained_on: list[str]
    created: Time
    version: Small = Field(1, ge=1)
    version_key: str = Field(
        default_factory=lambda row: short_digest([row.get("name"), row.get("signature")]), max_length=12
    )


class ListRow(Row):
    run: Count
    document: Count
    phrases: list[str]


class SourceRow(Row):
    position: Small
    run: Count
    name: str = Field("", max_length=80)  # where these two are missing, the run's are taken
    label: str = Field("", max_length=80)
    available: Count
    longest: Count


class ItemRow(Row):
    position: Count
    document: Count
    phrases: list[str]
    lists: list[list[Count]]
    decoys: list[str]
    judged: Count
    load: Count
    tally: dict[str, Score]


class JudgeRow(Row):
    code: str = Field(pattern=r"^\P{C}{1,100}$")
    created: Time
    step: Count
    done: Count
    practised: Small
    consent: str
    about: dict[str, str]
    recruiter_id: str = Field(max_length=100)
    simulated: bool
    withdrawn: bool
    neighbours: Count
    origin: str = Field(max_length=100)


class PlaceRow(Row):
    judge: Count
    item: Count
    step: Count
    held_until: Time | None


class AnswerRow(Row):
    judge: Count
    item: Count
    step: Count
    created: Time
    seconds: float
    shown: list[Count]
    values: list[Score]
    scores: list[Annotated[list[Score], Field(min_length=3)]]
    attentive: bool | None
    indispensable: list[str] | None
    comment: str = ""
    repeat: Count = 0


class FormerAnswerRow(Row):
    answer: Count
    until: Time
    shown: list[Count]
    values: list[Score]
    scores: list[list[Score]]
    indispensable: list[str] | None
    comment: str


class InvitationRow(Row):
    name: str = Field(min_length=1, max_length=100)
    covers: list[str] | None


class DutyRow(Row):
    invitation: Count
    item: Count
    passed: bool


class ExclusionRow(Row):
    judge: Count | None
    answer: Count | None
    phrase: str
    item: Count | None
    source: Count | None
    rule: str = Field(max_length=40)
    reason: str
    by: str = Field(max_length=150)
    created: Time
    lifted: Time | None


class FinalGradeRow(Row):
    item: Count
    criterion: Small
    phrase: str
    value: Score
    by: str = Field(max_length=150)
    created: Time
    undone: Time | None
    undone_by: str = Field(max_length=150)


class FormerWordingRow(Row):
    options: dict[Literal["title", "question", "instructions", "criterion"], str | list[str]]
    until: Time


class InterruptionRow(Row):
    recruiter_id: str = Field(min_length=1, max_length=100)
    reason: Literal["draft", "paused", "closed", "full", "restored", "withdrawn"]
    started: bool
    submissions: Count
    seconds: float
    complete: bool = False


class ModelJudgeRow(Row):
    name: str = Field(min_length=1, max_length=200)
    created: Time
    model: str = Field(min_length=1, max_length=200)
    prompt: str
    settings: dict[Literal["temperature", "max_tokens", "context"], int | float]


class ModelAnswerRow(Row):
    judge: Count
    item: Count
    page: Count
    created: Time
    seconds: float
    failure: Literal["", *FAILURES]  # type: ignore[valid-type]
    shown: list[Count]
    values: list[Score]
    scores: list[Annotated[list[Score], Field(min_length=3)]]
    places: list[Small]
    attentive: bool | None
    indispensable: list[str] | None


@dataclass(frozen=True)
class Part:
    """A file of JSON Lines. A foreign key is the number, from 0, of a line in an earlier part."""

    file: str
    model: type[Model]
    row: type[Row]
    optional: bool = False
    study: str = "study"  # the lookup that leads from a row to its study

    def rows_of(self, study: Study) -> QuerySet[Any]:
        return self.model._default_manager.filter(**{self.study: study})

    @property
    def fields(self) -> list[Any]:
        return [self.model._meta.get_field(name) for name in self.row.model_fields]


PARTS = [
    Part("documents.jsonl", Document, DocumentRow),
    Part("subjects.jsonl", VocabularySubject, SubjectRow, optional=True),
    Part("runs.jsonl", Run, RunRow),
    Part("lists.jsonl", PhraseList, ListRow),
    Part("sources.jsonl", Source, SourceRow),
    Part("items.jsonl", Item, ItemRow),
    Part("judges.jsonl", Judge, JudgeRow),
    Part("places.jsonl", Place, PlaceRow, study="judge__study"),
    Part("answers.jsonl", Answer, AnswerRow),
    Part("exclusions.jsonl", Exclusion, ExclusionRow),
    Part("final-grades.jsonl", FinalGrade, FinalGradeRow, optional=True),
    Part("interruptions.jsonl", Interruption, InterruptionRow, optional=True),
    Part("former-answers.jsonl", FormerAnswer, FormerAnswerRow, optional=True, study="answer__study"),
    Part("invitations.jsonl", Invitation, InvitationRow, optional=True),
    Part("duties.jsonl", Duty, DutyRow, optional=True, study="invitation__study"),
    Part("wordings.jsonl", FormerWording, FormerWordingRow, optional=True),
    Part("models.jsonl", ModelJudge, ModelJudgeRow, optional=True),
    Part("model-answers.jsonl", ModelAnswer, ModelAnswerRow, optional=True),
]
REFERENCED = {field.related_model for part in PARTS for field in part.fields if field.is_relation}
OF_CORPUS = (Document, VocabularySubject, Run, PhraseList)
