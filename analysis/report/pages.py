"""The report's pages, and the sections that give each its tables. A saved report has them all, in this order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.utils.text import slugify

from analysis.report.sections import (
    agreement,
    automatic,
    criteria,
    crowd,
    exclusions,
    leaderboard,
    model_record,
    pairs,
    record,
    rounds,
    split,
    summary,
    verdict,
)
from analysis.report.sections.by_design import checklist, phrases, preferences, ratings
from analysis.report.sections.model_trust import differences, standing_in
from analysis.report.structure import Table
from analysis.report.subject import Subject
from judging.models import Study

# It takes the whole subject, and one for each criterion that is asked for. It gives no tables where it does not apply.
Section = Callable[[Subject, list[Subject]], list[Table]]
SAME_FOR_ALL = ["exclusions", "coverage", "added_phrases"]  # tables that do not vary with the criterion


@dataclass(frozen=True)
class Page:
    title: str
    sections: Sequence[Section]
    applies: Callable[[Study], bool] = lambda study: True  # whether a study's results link to it

    @property
    def name(self) -> str:
        """In an address, as `?page=NAME`."""
        return slugify(self.title)


def once(make: Callable[[Subject], list[Table]]) -> Section:
    """For tables about all criteria at once."""
    return lambda subject, parts: make(subject)


def per_criterion(make: Callable[[Subject], list[Table]]) -> Section:
    """For tables that every criterion has."""

    def section(subject: Subject, parts: list[Subject]) -> list[Table]:
        if not subject.criterion:
            return make(parts[0])
        names = [criterion.name for criterion in subject.criteria]
        tables = []
        for part in parts:
            for table in make(part):
                if table.name not in SAME_FOR_ALL:
                    tables.append(table.about(part.criterion, names.index(part.criterion) + 1))
                elif part is parts[0]:
                    tables.append(table)
        return tables

    return section


def summaries(subject: Subject, parts: list[Subject]) -> list[Table]:
    found = per_criterion(summary.tables)(subject, parts)
    return [criteria.summary(parts, found)] if len(parts) > 1 else found


def several_criteria(subject: Subject, parts: list[Subject]) -> list[Table]:
    if len(parts) == 1:
        return []
    return [criteria.correlations(subject), *map(criteria.scores, per_criterion(summary.tables)(subject, parts))]


def splits(subject: Subject) -> list[Table]:
    """A study with fields is split by them, unless another split is asked for."""
    by = subject.by or next((study.options.assign_by for study in subject.studies), "")
    return [split.table(subject, by)] if by else []


def records(subject: Subject) -> list[Table]:
    return rounds.tables(subject) if subject.rounds else record.tables(subject)


OVERVIEW = Page(
    "Overview",
    [
        per_criterion(verdict.tables),
        summaries,
        per_criterion(splits),
        per_criterion(pairs.tables),
        per_criterion(checklist.main),
    ],
)
DETAILS = Page(
    "Details",
    [
        several_criteria,
        per_criterion(checklist.selections),
        per_criterion(ratings.tables),
        per_criterion(preferences.tables),
        per_criterion(pairs.tests),
        per_criterion(automatic.tables),
        per_criterion(phrases.tables),
    ],
)
QUALITY = Page("Quality", [once(crowd.tables), per_criterion(exclusions.tables), per_criterion(agreement.tables)])
MODELS = Page(
    "Language models",
    [standing_in.tables, per_criterion(differences.tables), once(model_record.tables)],
    lambda study: study.model_judges.exists(),
)
PAPER = Page("For your paper", [once(records)])
PAGES = [OVERVIEW, DETAILS, QUALITY, MODELS, PAPER]
# A top-up's pages hold only parts of the lists, so none of the tables that compare its own votes applies.
TOP_UP_PAGES = [
    Page("Overview", [per_criterion(leaderboard.tables)]),
    Page("Details", [per_criterion(leaderboard.details)]),
    Page("Quality", [once(crowd.tables), once(exclusions.listed), per_criterion(agreement.tables)]),
    PAPER,
]


def all_pages(studies: Sequence[Study]) -> list[Page]:
    return TOP_UP_PAGES if any(study.options.top_up for study in studies) else PAGES


def pages_of(studies: Sequence[Study]) -> dict[str, Page]:
    """By name. The results open with the first."""
    return {page.name: page for page in all_pages(studies) if any(map(page.applies, studies))}
