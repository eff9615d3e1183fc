"""What is analysed. Every page, link, download, command and API call about results carries one of these."""

from dataclasses import MISSING, dataclass, fields, replace
from typing import Any
from urllib.parse import urlencode

from analysis.report.structure import EPSILON
from extraction.errors import UserError
from judging.models import Study


@dataclass(frozen=True)
class Scope:
    """The fields from `pool` to `epsilon` have the same names in an address, in the API and in `keyjury report`."""

    studies: tuple[Study, ...]  # several stand side by side, unless they are pooled
    pool: bool = False
    criterion: str = ""  # empty for all
    final: bool = False  # whether the researcher asks for the final analysis
    gold: str = ""  # empty for the usual one, which a study may lack
    match: str = "exact"
    by: str = ""  # what the results are split by
    epsilon: float = EPSILON
    sees_corpus: bool = False  # whether the gold source may be one that the study was not made with

    def __post_init__(self) -> None:
        if not 0 <= self.epsilon < 1:
            raise UserError("The alt-test's margin epsilon must be a number from 0 to below 1, such as 0.1 or 0.2.")
        if self.pool or self.by or len(self.studies) > 1:
            for study in self.studies:
                study.refuse_if_top_up("be pooled, split or set beside another study")

    @classmethod
    def of(cls, *studies: Study, **choices: Any) -> "Scope":
        return cls(studies, **choices)

    @property
    def study(self) -> Study:
        """The one under whose address the results stand."""
        return self.studies[0]

    @property
    def name(self) -> str:
        """For a file."""
        return "-".join([*(study.slug for study in self.studies), *(["pooled"] if self.pool else [])])

    @property
    def choices(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        usual = {field.name: field.default for field in fields(self) if field.default is not MISSING}
        return {name: getattr(self, name) for name, default in usual.items() if getattr(self, name) != default}

    @property
    def parameters(self) -> list[tuple[str, str]]:
        """For an address under `study`, or a form's hidden fields. What a reader may see never comes from these."""
        chosen = replace(self, sees_corpus=False).choices
        others = [("with", study.slug) for study in self.studies[1:]]
        return others + [(name, "1" if value is True else str(value)) for name, value in chosen.items()]

    @property
    def query(self) -> str:
        """The end of an address, with its question mark."""
        return self.on_page("")

    def on_page(self, page: str) -> str:
        """The same for the page of the results with this name. The first page needs none."""
        parameters = self.parameters + ([("page", page)] if page else [])
        return f"?{urlencode(parameters)}" if parameters else ""


def command_scope(slugs: list[str], pool: bool, **choices: Any) -> Scope:
    """A command may see every study, so pooling one study means pooling all of its rounds."""
    studies = [Study.named(slug) for slug in slugs]
    if pool and len(studies) == 1:
        studies += studies[0].rounds().ordinary().exclude(pk=studies[0].pk).exclude(state=Study.State.DRAFT)
    return Scope(tuple(studies), pool, sees_corpus=True, **choices)
