"""The one report, which the command prints, the dashboard shows and the API returns."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.db.models import Q

from analysis.model_votes import with_models
from analysis.report import pooling
from analysis.report.pages import Page, all_pages, per_criterion
from analysis.report.scope import Scope
from analysis.report.sections import document, rounds, side_by_side
from analysis.report.sections.model_trust import own_phrases
from analysis.report.signature import signature
from analysis.report.structure import Report, Table
from analysis.report.subject import Subject
from analysis.report.versions import told_apart
from analysis.stored_votes import EVERY_ANSWER, criteria_of
from analysis.verdict_rules import why_not_final
from analysis.votes_file.reading import read_criteria
from extraction.errors import UserError
from extraction.text.match import rule_named
from judging.models import Study

NEEDS_ONE_STUDY = ["automatic_shown", "coverage"]  # tables that a pooled analysis leaves out
SIMULATED = "These votes are simulated: no person gave them."


def of_study(study: Study, part: Q = EVERY_ANSWER, cleansed: bool = True) -> Subject:
    found = with_models(study, criteria_of(study, cleansed, part), part, cleansed)
    return Subject(study.slug, found[0].votes, study).on(*found)


def of_file(path: Path, panel: int = 0, **meaning: Any) -> Subject:
    """`meaning` has the fields of `Meaning`."""
    found = read_criteria(path, **meaning)
    subject = Subject(path.stem, found[0].votes).on(*found)
    if panel:
        subject = subject.changed(lambda votes: replace(votes, setup=replace(votes.setup, panel=panel)))
    return subject


def subjects_of(scope: Scope, part: Q = EVERY_ANSWER, cleansed: bool = True) -> list[Subject]:
    """One for each study, or one for the pool. `part` chooses among the submissions."""
    if scope.pool:
        each_round = [of_study(study, part, cleansed) for study in pooling.in_order(scope.studies)]
        subjects = [pooling.pooled(each_round, scope.study)]
    else:
        subjects = [of_study(study, part, cleansed) for study in scope.studies]
    return [within(scope, subject) for subject in subjects]


def subject_of(scope: Scope, part: Q = EVERY_ANSWER, cleansed: bool = True) -> Subject:
    """For what is made from one set of votes."""
    if len(scope.studies) > 1 and not scope.pool:
        raise UserError("This takes one study, or several that are pooled.", command="Add --pool.")
    return subjects_of(scope, part, cleansed)[0]


def within(scope: Scope, subject: Subject) -> Subject:
    """With the scope's choices. A study may lack the usual gold source, but one that is named must be there."""
    if scope.gold not in ("", subject.gold, *subject.votes.sources):
        known = list(subject.study.reachable_sources(scope.sees_corpus) if subject.study else subject.votes.sources)
        if scope.gold not in known:
            raise UserError(
                f"{subject.name} has no source {scope.gold!r} to be the gold one; it has {', '.join(known)}."
            )
    if scope.final:
        for each in subject.criteria:
            if reason := why_not_final(each.votes, subject.study):
                raise UserError(
                    f"{subject.name} cannot have a final analysis, because {reason}.", command="Leave --final out."
                )
        subject = subject.changed(lambda votes: replace(votes, setup=replace(votes.setup, analysis="final")))
    gold, match = scope.gold or subject.gold, rule_named(scope.match).name
    return replace(subject, gold=gold, match=match, by=scope.by, epsilon=scope.epsilon, sees_corpus=scope.sees_corpus)


def report_of(scope: Scope, table: str = "", files: Sequence[Subject] = (), page: Page | None = None) -> Report:
    """One study, pool or votes file in full, or several side by side. `table` or `page` asks for only that."""
    subjects, criterion = subjects_of(scope) + [within(scope, file) for file in files], scope.criterion
    if files and scope.studies:
        scope.study.refuse_if_top_up("be set beside a votes file")
    if scope.by and len(subjects) > 1:
        raise UserError("Results can be split for one study, or for several that are pooled.")
    names = [subject.name for subject in subjects]
    subjects = [
        replace(subject, name=f"{subject.name} ({at})") if names.count(subject.name) > 1 else subject
        for at, subject in enumerate(subjects, 1)
    ]
    signatures = "" if page else " + ".join(map(signature, [*earlier_rounds(scope), *subjects]))
    subjects = told_apart(subjects) if len(subjects) > 1 else subjects
    alone = len(subjects) == 1
    if alone:
        tables = tables_of(subjects[0], [page] if page else all_pages(scope.studies), table, criterion)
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


def earlier_rounds(scope: Scope) -> list[Subject]:
    """Those on whose votes a top-up's results also rest."""
    return [of_study(each) for study in scope.studies if study.options.top_up for each in study.rounds_so_far()[:-1]]


def counts(subject: Subject) -> dict[str, int]:
    votes = subject.votes
    return {"submissions": len(votes), "judges": len(votes.judges), "documents": len(votes.documents)}


def on_document(scope: Scope, key: str) -> Subject:
    """Only the votes on this document are read."""
    if scope.pool or scope.final:
        raise UserError("One document's votes are shown for one round, and have no final analysis.")
    return subject_of(scope, Q(item__in=scope.study.items.filter(document__key=key)))


def document_report(subject: Subject, key: str, across: slice = slice(document.COLUMNS), criterion: str = "") -> Report:
    tables = per_criterion(lambda part: [document.table(part, key, across)])(subject, subject.apart(criterion))
    simulated = subject.votes.setup.simulated
    return Report(subject.name, signature(subject), tables, notes(subject), subject.labels, simulated)


def tables_of(subject: Subject, pages: Sequence[Page], wanted: str, criterion: str) -> list[Table]:
    """Section by section, so that whoever wants one table need not wait for the rest."""
    parts, tables = subject.apart(criterion), []
    for page in pages:
        for section in page.sections:
            found = [replace(table, page=page.title) for table in section(subject, parts)]
            tables += [table for table in found if not (subject.rounds and table.name in NEEDS_ONE_STUDY)]
            if any(wanted in (table.name, table.key) for table in tables):
                return tables
    return tables


def notes(subject: Subject) -> list[str]:
    excluded = {each.name: each.votes.setup.excluded for each in subject.criteria}
    said = [f"{name}: {text}" for name, text in excluded.items() if text]
    if len({*excluded.values()}) == 1:
        said = [subject.votes.setup.excluded]
    simulated = SIMULATED if subject.votes.setup.simulated else ""
    return list(filter(None, [simulated, *rounds.notes(subject), *said, *own_phrases(subject)]))
