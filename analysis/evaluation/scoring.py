"""Automatic scores of sources against a gold source: for the command, the corpus page and the API."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from analysis.evaluation.conventions import CONVENTIONS
from analysis.evaluation.judged import judged_report
from analysis.evaluation.means import MeanScores, summarise
from analysis.evaluation.measuring import measure
from analysis.evaluation.order import other_order
from analysis.evaluation.sections import match_tables, semantic_tables
from analysis.evaluation.selection import Selection, select
from analysis.evaluation.semantic import semantic_rows
from analysis.evaluation.settings import JUDGED_TABLES, TABLES, Settings
from analysis.report.structure import Report, Table
from analysis.stored_votes import any_of
from extraction import __version__
from extraction.common.progress import Progress, silent
from extraction.errors import Note, UserError
from extraction.models import Corpus, Document
from extraction.text import EMBEDDING_MODEL
from extraction.text.fingerprint import short_digest
from extraction.text.match import rule_named
from judging.models import Study


def evaluate(
    subjects: Sequence[tuple[Corpus, Study | None]], settings: Settings, progress: Progress = silent
) -> Report:
    """Where a study is given with a corpus, only the documents judged in that study are scored."""
    settings = settings.completed()
    if settings.judged_by:
        return judged_report(judging_study(subjects, settings), settings)
    if not settings.tops or not settings.match:
        raise UserError("Name at least one cut-off and one match rule.")
    for match in settings.match:
        rule_named(match)
    selections = [select(corpus, study, settings) for corpus, study in dict.fromkeys(subjects)]
    convention, several = CONVENTIONS[settings.convention], len(selections) > 1
    summaries, semantic, notes, advice = [], [], [], []
    for selection in selections:
        if settings.semantic:
            semantic += semantic_rows(selection, convention, settings.seed, progress)
        found, remarks = score(selection, settings, progress)
        summaries += found
        for note in [*selection.notes, *remarks]:
            notes.append(f"{selection.name}: {note.text}" if several else note.text)
            advice.append(note.command)
    # Two corpora may label one source differently, as with Reuters for author.
    labels = {} if several else {run.name: run.label for run in selections[0].sources}
    title = f"Automatic scores against {settings.gold}" + (f", split {settings.split}" if settings.split else "")
    tables = match_tables(summaries, settings) + (semantic_tables(semantic) if semantic else [])
    return Report(
        title,
        signature(selections, settings),
        tables,
        notes,
        labels,
        command=" ".join(filter(None, dict.fromkeys(advice))),
    )


def judging_study(subjects: Sequence[tuple[Corpus, Study | None]], settings: Settings) -> Study:
    study = Study.named(settings.judged_by)
    if set(subjects) - {(study.corpus, None), (study.corpus, study)}:
        raise UserError(f"The votes of {study} can score only its corpus, {study.corpus}. Name that corpus alone.")
    return study


def score(selection: Selection, settings: Settings, progress: Progress) -> tuple[list[MeanScores], list[Note]]:
    """With a note if another convention would order the sources differently."""
    convention = CONVENTIONS[settings.convention]
    others = [each for each in CONVENTIONS.values() if each is not convention and len(selection.sources) > 1]
    measured, *by_others = measure(selection, settings, [convention, *others], progress)
    summaries = summarise(selection, measured, settings)
    return summaries, [
        Note(text, command=f"To see that order, use --convention {other.name}.")
        for other, theirs in zip(others, by_others, strict=True)
        if (text := other_order(summaries, other, theirs))
    ]


def signature(selections: list[Selection], settings: Settings) -> str:
    parts = [f"keyjury:{__version__}", f"gold:{settings.gold}", f"split:{settings.split or 'all'}"]
    parts += [f"top:{','.join(map(str, settings.tops))}", f"match:{','.join(settings.match)}"]
    parts += [f"seed:{settings.seed}", f"convention:{settings.convention}"]
    if settings.semantic or "semantic" in settings.match:
        parts.append(f"model:{EMBEDDING_MODEL}")
    parts += [flag for flag in ("presence", "covered", "allow_trained") if getattr(settings, flag)]
    for selection in selections:
        parts.append(f"corpus:{selection.name}@{selection.corpus.digest[:8]} n={len(selection.documents)}")
        parts += [f"{name}:{value}" for name, value in selection.corpus.signature_parts().items()]
        keys = Document.objects.filter(pk__in=any_of(np.array(selection.documents))).values_list("key", flat=True)
        parts.append(f"documents:{short_digest(sorted(keys))}")
        parts += [f"{run.name}:({run.signature})" for run in dict.fromkeys([*selection.runs, selection.gold])]
    return " | ".join(parts)


def corpus_scores(corpus: Corpus, settings: Settings, rounds: Sequence[Study] = ()) -> Report:
    """One table, which carries all the notes, for every source that can be scored. Where none can, it says why.

    For judged scores, `rounds` are those of the study that the reader may see.
    """
    name = settings.table or ("judged_scores" if settings.judged_by else "scores")
    runs = (corpus.digest, *corpus.runs.filter(ready=True).values_list("id", "name", "deleted", "created", "signature"))
    try:
        versions = tuple((each, each.version()) for each in rounds)
        report = remembered_scores(corpus, runs, versions, replace(settings, table=name)).only(name)
    except UserError as error:
        return Report(f"Scores on {corpus}", "", [Table(name, (TABLES | JUDGED_TABLES)[name], "", missing=str(error))])
    table = replace(report.tables[0], note=" ".join(filter(None, [report.tables[0].note, *report.notes])), chart=None)
    return replace(report, tables=[table], notes=[])


@lru_cache(maxsize=64)
def remembered_scores(
    corpus: Corpus, runs: tuple, versions: tuple[tuple[Study, str], ...], settings: Settings
) -> Report:
    """A report holds until the corpus grows, a source is added, renamed, deleted or made again, or the votes change."""
    if settings.judged_by:
        return judged_report(judging_study([(corpus, None)], settings), settings, among=dict(versions))
    return evaluate([(corpus, None)], settings)
