"""The one report, which the command prints, the dashboard shows and the API returns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.db.models import Q

from analysis.model_votes import with_models
from analysis.report import pooling
from analysis.report.sections import (
    agreement,
    automatic,
    criteria,
    crowd,
    document,
    exclusions,
    model_record,
    record,
    rounds,
    side_by_side,
    split,
    summary,
    verdict,
)
from analysis.report.sections.by_design import checklist, phrases, preferences, ratings
from analysis.report.sections.model_trust import differences, own_phrases, standing_in
from analysis.report.signature import signature
from analysis.report.structure import EPSILON, Report, Table
from analysis.report.subject import Subject
from analysis.report.versions import told_apart
from analysis.stored_votes import EVERY_ANSWER, criteria_of
from analysis.verdict_rules import as_final
from analysis.votes_file.reading import read_criteria
from extraction.errors import UserError
from extraction.text.match import rule_named
from judging.models import Study

# The verdict comes first, since it alone says who won. A section gives no tables for a design that is not its own.
SECTIONS = [
    verdict,
    summary,
    crowd,
    checklist,
    ratings,
    preferences,
    exclusions,
    agreement,
    automatic,
    phrases,
    standing_in,
    differences,
    model_record,
    record,
]
# These sections take all criteria at once. The others take one at a time, and a few of their tables do not vary.
SHARED, SAME_FOR_ALL = [crowd, model_record, record, rounds], ["exclusions", "coverage"]
OVERVIEW = [*criteria.OVERVIEW, "model_agreement"]
NEEDS_ONE_STUDY = ["automatic_shown", "coverage"]  # tables that a pooled analysis leaves out
SIMULATED = "These votes are simulated: no person gave them."


def of_study(
    study: Study, gold: str = "", match: str = "exact", document: str | None = None, sees_corpus: bool = False
) -> Subject:
    """With a document's id, only the votes on that one are read."""
    part = EVERY_ANSWER if document is None else Q(item__in=study.items.filter(document__key=document))
    found = with_models(study, criteria_of(study, part=part), part)
    return checked(Subject(study.slug, found[0].votes, study, sees_corpus=sees_corpus).on(*found), gold, match)


def of_rounds(studies: Sequence[Study], gold: str = "", match: str = "exact") -> Subject:
    return checked(pooling.pooled([of_study(study) for study in pooling.in_order(studies)]), gold, match)


def of_file(path: Path, gold: str = "", match: str = "exact", panel: int = 0, **meaning: Any) -> Subject:
    """`meaning` has the fields of `Meaning`."""
    found = read_criteria(path, **meaning)
    subject = Subject(path.stem, found[0].votes).on(*found)
    if panel:
        subject = subject.changed(lambda votes: replace(votes, setup=replace(votes.setup, panel=panel)))
    return checked(subject, gold, match)


def checked(subject: Subject, gold: str, match: str) -> Subject:
    """A study may lack the usual gold source, but one that is asked for by name must be there."""
    if gold not in ("", subject.gold, *subject.votes.sources):
        known = list(subject.study.reachable_sources(subject.sees_corpus) if subject.study else subject.votes.sources)
        if gold not in known:
            raise UserError(f"{subject.name} has no source {gold!r} to be the gold one; it has {', '.join(known)}.")
    return replace(subject, gold=gold or subject.gold, match=rule_named(match).name)


def finalised(subject: Subject) -> Subject:
    """With the final analysis, which the researcher has asked for."""
    for each in subject.criteria:
        as_final(subject.name, each.votes, subject.study)  # refuses what may not have one
    return subject.changed(lambda votes: replace(votes, setup=replace(votes.setup, analysis="final")))


def study_report(
    study: Study,
    gold: str = "",
    match: str = "exact",
    by: str = "",
    table: str = "",
    final: bool = False,
    sees_corpus: bool = False,
    criterion: str = "",
    rounds: Sequence[Study] | None = None,
    epsilon: float = EPSILON,
) -> Report:
    """With `rounds`, the study is pooled with them."""
    if rounds is None:
        subject = of_study(study, gold, match, sees_corpus=sees_corpus)
    else:
        subject = of_rounds([study, *rounds], gold, match)
    return report_of([finalised(subject) if final else subject], by, table, criterion, epsilon)


def report_of(
    subjects: Sequence[Subject], by: str = "", table: str = "", criterion: str = "", epsilon: float = EPSILON
) -> Report:
    """One subject in full, or several side by side. `by` adds a split; `table` and `criterion` choose one of each."""
    if not 0 <= epsilon < 1:
        raise UserError("The alt-test's margin epsilon must be a number from 0 to below 1, such as 0.1 or 0.2.")
    subjects = [replace(subject, epsilon=epsilon) for subject in subjects]
    if by and (len(subjects) > 1 or subjects[0].rounds):
        raise UserError("Results can be split for one study at a time.")
    names = [subject.name for subject in subjects]
    subjects = [
        replace(subject, name=f"{subject.name} ({at})") if names.count(subject.name) > 1 else subject
        for at, subject in enumerate(subjects, 1)
    ]
    signatures = " + ".join(map(signature, subjects))
    subjects = told_apart(subjects) if len(subjects) > 1 else subjects
    alone = len(subjects) == 1
    if alone:
        tables = tables_of(subjects[0], by, table, criterion)
    else:
        parts = [part for subject in subjects for part in subject.apart(criterion)]
        tables = side_by_side.tables(
            [replace(part, name=": ".join(filter(None, [part.name, part.criterion]))) for part in parts]
        )
    report = Report(
        " and ".join(subject.name for subject in subjects),
        signatures,
        tables,
        [note if alone else f"{subject.name}: {note}" for subject in subjects for note in notes(subject)],
        {name: label for subject in reversed(subjects) for name, label in subject.labels.items()},
        any(subject.votes.setup.simulated for subject in subjects),
        counts(subjects[0]) if alone else {},
    )
    return report.only(table) if table else report


def opening_report(subject: Subject) -> Report:
    """The verdict and the summary, from each submission's scores alone. It has no signature."""
    tables = tables_of(replace(subject, scores_only=True), "", "summary", "")[:2]
    simulated = subject.votes.setup.simulated
    return Report(subject.name, "", tables, notes(subject), subject.labels, simulated, counts(subject))


def counts(subject: Subject) -> dict[str, int]:
    votes = subject.votes
    return {"submissions": len(votes), "judges": len(votes.judges), "documents": len(votes.documents)}


def document_report(subject: Subject, key: str, across: slice = slice(document.COLUMNS), criterion: str = "") -> Report:
    tables = each_criterion(subject, subject.apart(criterion), lambda part: [document.table(part, key, across)])
    simulated = subject.votes.setup.simulated
    return Report(subject.name, signature(subject), tables, notes(subject), subject.labels, simulated)


def tables_of(subject: Subject, by: str, wanted: str, criterion: str) -> list[Table]:
    """Section by section, so that whoever wants one table need not wait for the rest."""
    parts = subject.apart(criterion)
    divided = each_criterion(subject, parts, lambda part: [split.table(part, by)]) if by else []
    tables: list[Table] = []
    for section in [rounds if each is record and subject.rounds else each for each in SECTIONS]:
        if section is standing_in:
            found = standing_in.tables(subject, parts)
        else:
            found = section.tables(subject) if section in SHARED else each_criterion(subject, parts, section.tables)
        if len(parts) > 1 and section is verdict:
            found.insert(0, criteria.verdicts(found))
        elif len(parts) > 1 and section is summary:
            found = [criteria.summary(parts, found), criteria.correlations(subject), *map(criteria.scores, found)]
        found = [table for table in found if not (subject.rounds and table.name in NEEDS_ONE_STUDY)]
        tables += found
        if section is summary:
            tables += divided
        if any(wanted in (table.name, table.key) for table in tables):
            break
    if len(parts) == 1:
        return tables
    # The overview comes first, then each criterion's tables, and last what is about the whole study.
    return sorted(tables, key=lambda table: table.number or (0 if table.name in OVERVIEW else math.inf))


def each_criterion(subject: Subject, parts: list[Subject], make: Callable[[Subject], list[Table]]) -> list[Table]:
    if not subject.criterion:
        return make(parts[0])
    names = [each.name for each in subject.criteria]
    tables = []
    for part in parts:
        for table in make(part):
            if table.name not in SAME_FOR_ALL:
                tables.append(table.about(part.criterion, names.index(part.criterion) + 1))
            elif part is parts[0]:
                tables.append(table)
    return tables


def notes(subject: Subject) -> list[str]:
    excluded = {each.name: each.votes.setup.excluded for each in subject.criteria}
    said = [f"{name}: {text}" for name, text in excluded.items() if text]
    if len({*excluded.values()}) == 1:
        said = [subject.votes.setup.excluded]
    simulated = SIMULATED if subject.votes.setup.simulated else ""
    return list(filter(None, [simulated, *rounds.notes(subject), *said, *own_phrases(subject)]))
