"""Judged scores: any source of a corpus, scored by the votes of a study and its rounds."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from analysis.evaluation.judged_lists import JudgedLists
from analysis.evaluation.judged_tables import judged_tables
from analysis.evaluation.selection import apart_from_training
from analysis.evaluation.settings import Settings
from analysis.grades import PHRASE, Grades, grades_of
from analysis.report.structure import Report
from analysis.stored_votes import any_of, columns, decoded
from extraction import __version__
from extraction.common.wording import count
from extraction.errors import Note, UserError
from extraction.models import PhraseList, Run, told_apart
from extraction.text.fingerprint import short_digest
from judging.criteria import criterion_names
from judging.derived import shown_versions, slugs_of
from judging.dispatch.quotas import is_complete
from judging.models import Study
from judging.setup.pooling import leading
from judging.sources import stored_runs


def judged_report(
    study: Study, settings: Settings, runs: Sequence[Run] | None = None, among: Collection[Study] | None = None
) -> Report:
    """`among` are the rounds that the reader may see.

    A leaderboard gives `runs` in place of `settings.sources`. It is on the documents of the first one. Where another
    has no list, as for documents that were added after its time, its phrases are unknown.
    """
    grades, tops = grades_of(study, settings.criterion, settings.gains, among), cut_offs(study, settings)
    documents = study.corpus.in_split(settings.split).filter(pk__in=any_of(grades.table["document"].to_numpy(int)))
    chosen = set(documents.values_list("id", flat=True))
    if not chosen:
        raise UserError(f"None of these documents has votes in the study {study.slug!r} yet.")
    sources, notes = apart_from_votes(list(runs or named_sources(study, settings)), grades)
    sources, learned, on_training = apart_from_training(sources, documents, chosen, settings)
    chosen, notes = chosen - learned, [*grades.notes, *notes, *on_training]
    listed = {run.name: chosen.intersection(run.lists.values_list("document", flat=True)) for run in sources}
    if settings.covered and not (chosen := chosen.intersection(*listed.values())):
        raise UserError("No document with votes has a list from every source.")
    if runs and not (chosen := listed[sources[0].name]):
        raise UserError(f"No document with votes has a list from {sources[0].name}.")
    offered = list(ranked(sources, chosen, max(tops), grades))
    for at, (name, ids) in enumerate(listed.items()):
        missing = sorted(chosen - ids)
        text = f"{name} has no list for {len(missing):,} of {count(len(chosen), 'document')}"
        if missing and runs:  # no real key starts with a space
            offered += [(at, document, f" {at} {rank}", rank) for document in missing for rank in range(max(tops))]
            notes.append(Note(f"{text}, where it counts as unjudged."))
        elif missing:
            text += ", which score zero."
            notes.append(Note(text, command="To leave out documents without a list, use --split or --covered."))

    votes, graded = (frame[frame["document"].isin(chosen)] for frame in (grades.votes, grades.table))
    top_ups = [at for at, each in enumerate(grades.rounds) if each.options.top_up]
    waiting = [at for at in top_ups if is_unfinished(grades.rounds[at], grades.rounds)]
    apart = [at for at, each in enumerate(grades.rounds) if at not in top_ups and has_separate_passes(each)]
    lists = pd.DataFrame(offered, columns=["source", *PHRASE, "rank"])
    judged = JudgedLists(lists, len(sources), votes, graded, top_ups, waiting, apart)
    notes += round_notes(grades.rounds, votes, waiting)
    return Report(
        f"Scores by the votes of {study}, on {count(len(chosen), 'document')}",
        signature(grades, graded, sources, tops, settings),
        judged_tables(judged, [run.name for run in sources], tops, settings.seed, bool(top_ups)),
        [note.text for note in notes],
        {run.name: run.label for run in sources},
        simulated=any(each.simulated for each in grades.rounds),
        command=" ".join(filter(None, dict.fromkeys(note.command for note in notes))),
    )


def cut_offs(study: Study, settings: Settings) -> list[int]:
    tops = settings.tops or [int(study.options.top) if study.options.top.isdecimal() else 10]
    if named := [top for top in tops if isinstance(top, str)]:
        raise UserError(f"Judged scores need cut-offs that are numbers, such as 5,10. {named[0]} is not one.")
    return list(map(int, tops))


def named_sources(study: Study, settings: Settings) -> list[Run]:
    kept = [run for each in study.rounds() for run in stored_runs(each)]
    runs = [study.corpus.source(name, kept) for name in settings.sources] or list(study.corpus.sources().values())
    return told_apart(list(dict.fromkeys(runs)))


def apart_from_votes(runs: list[Run], grades: Grades) -> tuple[list[Run], list[Note]]:
    """A source that was made from these votes would be scored by its own choices."""
    slugs = {each.slug for each in grades.rounds}
    made = [run for run in runs if shown_versions(run) is not None and slugs.intersection(slugs_of(run))]
    notes = [Note(f"{run.name} is not scored, because it is made from these votes.") for run in made]
    if len(made) == len(runs):
        raise UserError(" ".join(["There is no source to score.", *(note.text for note in notes)]))
    return [run for run in runs if run not in made], notes


def is_unfinished(top_up: Study, rounds: list[Study]) -> bool:
    """One that was closed early is finished by the next round. Its missing votes count as unknown."""
    return not is_complete(top_up) and (top_up == rounds[-1] or top_up.state != Study.State.CLOSED)


def has_separate_passes(study: Study) -> bool:
    """Whether it has several sources, and no page showed phrases from more than one."""
    pages = study.answers.values_list("scores", flat=True).iterator()
    return study.sources.count() > 1 and all(sum(shown > 0 for _, shown, *_ in page) <= 1 for page in pages)


def ranked(sources: list[Run], documents: set[int], top: int, grades: Grades) -> Iterator[tuple[int, int, str, int]]:
    for at, run in enumerate(sources):
        rows = PhraseList.objects.filter(run=run.pk, document__in=any_of(np.array(list(documents))))
        ids, texts = columns(rows, ["document"], ["phrases"])
        for document, phrases in zip(ids, decoded(texts), strict=True):
            yield from ((at, document, key, rank) for rank, key in enumerate(leading(phrases, top, grades.key)))


def round_notes(rounds: list[Study], votes: pd.DataFrame, waiting: list[int]) -> Iterator[Note]:
    means = votes[votes["cast"]].groupby(["round", *PHRASE], as_index=False)["gain"].mean()
    means["before"] = means.groupby(PHRASE)["gain"].shift()
    for at, each in enumerate(rounds):
        repeats = means[means["round"] == at].dropna()
        if each.options.top_up and len(repeats):
            yield Note(
                f"The top-up {each} repeated {count(len(repeats), 'phrase')}. Their mean grade was "
                f"{repeats['before'].mean():.2f} before, and {repeats['gain'].mean():.2f} in that round."
            )
        if at in waiting:
            yield Note(f"The top-up {each} is not complete, so no winner is named from its votes yet.")
        elif each.state == Study.State.OPEN and not each.options.top_up:
            yield Note(f"{each} is still open. These tests are meant to be read once, when all the votes are in.")


def signature(grades: Grades, graded: pd.DataFrame, sources: list[Run], tops: list[int], settings: Settings) -> str:
    study, corpus = grades.study, grades.study.corpus
    parts = [f"keyjury:{__version__}", f"judged_by:{'+'.join(each.slug for each in grades.rounds)}"]
    if study.options.criteria:
        parts.append(f"criterion:{criterion_names(study)[grades.criterion]}")
    parts += [f"gains:{','.join(f'{gain:g}' for gain in grades.gains.values())}", f"top:{','.join(map(str, tops))}"]
    parts += [f"split:{settings.split or 'all'}", f"seed:{settings.seed}"]
    parts += [flag for flag in ("covered", "allow_trained") if getattr(settings, flag)]
    parts.append(f"corpus:{corpus.name}@{corpus.digest[:8]} n={graded['document'].nunique()}")
    rows = zip(graded["key"].tolist(), graded["grade"].tolist(), graded["votes"].tolist(), strict=True)
    parts.append(f"grades:{short_digest(sorted(f'{key} {grade:g} {votes}' for key, grade, votes in rows))}")
    if final := graded["key"][graded["final"]].tolist():
        parts.append(f"final_grades:{len(final)}@{short_digest(sorted(final))}")
    return " | ".join([*parts, *(f"{run.name}:({run.signature})" for run in sources)])
