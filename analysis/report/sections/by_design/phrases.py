"""Added and indispensable phrases, scores by length and by rank, and where in the text a source's phrases stand."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from analysis.report import charts
from analysis.report.structure import Table, headed
from analysis.report.subject import Subject
from analysis.stats import phrases
from analysis.stats.checklist import ratio
from extraction.common.wording import count
from judging.added import Added, added_phrases
from judging.models import Study
from judging.setup.pooling import duplicate_key

# A large study is measured on the start of its shuffled order, which is a random sample.
SAMPLE_DOCUMENTS, SAMPLE_CHARACTERS = 200, 1_000_000
NO_TEXTS = "This needs the documents' texts, which {} does not hold."


@dataclass(frozen=True)
class Occurrences:
    counts: np.ndarray  # occurrences: documents by sources by segments
    offered: np.ndarray  # phrases, by source
    note: str


def tables(subject: Subject) -> list[Table]:
    votes, study = subject.votes, subject.study
    sample = sample_of(study, study.secret) if study else None
    found = []
    if adding := [each for each in subject.studies if each.options.add_phrases]:
        found.append(added(subject, adding))
    marked = votes.submissions["indispensable"].notna().any() and not votes.setup.only_added
    if (study and study.options.indispensable) or marked:
        found.append(indispensable(subject, sample))
    if votes.setup.unit == "phrase":
        found += [by_length(subject), by_rank(subject)]
    return [*found, coverage(subject, sample)]


@lru_cache(maxsize=32)
def sample_of(study: Study, secret: str) -> Occurrences | None:
    """A study's content never changes, so this is kept. The secret tells apart studies that have had one id."""
    rows = study.items.order_by("position").values_list("document__title", "document__text", "phrases", "lists")
    counts, offered, characters = [], [], 0
    for title, text, pool, lists in rows[:SAMPLE_DOCUMENTS].iterator(20):
        if characters < SAMPLE_CHARACTERS:
            counts.append(phrases.occurrences(f"{title}\n{text}", ([pool[at] for at in offer] for offer in lists)))
            offered.append([len(offer) for offer in lists])
            characters += len(text)
    note = f"Measured on a random sample of {len(counts):,} of the study's {count(study.size, 'document')}."
    return (
        Occurrences(np.array(counts), np.sum(offered, axis=0), (note if len(counts) < study.size else ""))
        if characters
        else None
    )


def indispensable(subject: Subject, sample: Occurrences | None) -> Table:
    frame = phrases.indispensable(subject.votes)
    return Table(
        "indispensable",
        "Indispensable terms",
        "Coverage is the share of the judges' indispensable terms that the source offered. The frequency "
        "index is how often, on average, its phrases occur in their document.",
        frame.assign(frequency_index=ratio(sample.counts.sum(axis=(0, 2)), sample.offered) if sample else np.nan),
        subject.no_votes or ("" if frame["terms"].any() else "No judge has marked a term as indispensable yet."),
        charts.bars(subject.votes.setup.labels, frame["coverage"], "Coverage"),
        note=sample.note.replace("Measured", "The frequency index is measured") if sample else "",
    )


def added(subject: Subject, studies: list[Study]) -> Table:
    key = duplicate_key(studies[0].options, studies[0].corpus)
    rows = pd.DataFrame([each for study in studies for each in added_phrases(study, key)], columns=Added._fields)
    documents = subject.votes.submissions.set_index("id")["document"].map(dict(enumerate(subject.votes.documents)))
    groups = rows.assign(document=rows["submission"].map(documents)).groupby(["document", "key"])
    frame = groups.agg(phrase=("phrase", "first"), judges=("judge", "size")).reset_index().drop(columns="key")
    return Table(
        "added_phrases",
        "Added phrases",
        "What judges added to a document. Each counts as their best grade in judged scores, but not in the verdict.",
        frame,
        subject.no_votes or ("No judge has added a phrase yet." if frame.empty else ""),
        private=True,
        listing=True,
    )


def across(subject: Subject, frame: pd.DataFrame, level: str, figure: str) -> pd.DataFrame:
    """Levels down and sources across, under their labels."""
    grid = frame.pivot(index=level, columns="source", values=figure).reindex(columns=subject.votes.sources)
    return grid.set_axis(subject.votes.setup.labels, axis=1)


def scores_by(subject: Subject, frame: pd.DataFrame, level: str, axis: str, meaning: str, missing: str = "") -> Table:
    grid = across(subject, frame, level, "mean")
    return Table(
        f"score_by_{'length' if level == 'words' else level}",
        f"Score by {axis.lower()}",
        meaning,
        frame,
        subject.no_votes or missing or ("No phrase has been judged yet." if frame.empty else ""),
        charts.lines(grid.index, dict(grid.items()), axis, subject.votes.design.score_heading),
        view=grid.set_axis(headed(grid.columns), axis=1).reset_index(),
    )


def by_length(subject: Subject) -> Table:
    score = subject.votes.design.score_heading.lower()
    meaning = f"The {score} by number of words. Length {phrases.LONGEST} includes longer phrases."
    return scores_by(subject, phrases.by_length(subject.votes), "words", "Phrase length", meaning)


def by_rank(subject: Subject) -> Table:
    frame = phrases.by_rank(subject.votes)
    known = frame[frame["rank"] > 0]
    meaning = f"The {subject.votes.design.score_heading.lower()} for each source's first phrase, its second and so on."
    missing = (
        "The votes file has no “rank” column, so the sources' order is unknown." if len(known) < len(frame) else ""
    )
    return scores_by(subject, known, "rank", "The source's own rank", meaning, missing)


def coverage(subject: Subject, sample: Occurrences | None) -> Table:
    title, meaning = (
        "Coverage of the text",
        "The share of a source's phrase occurrences that falls in each tenth of a document.",
    )
    if sample is None:
        return Table(
            "coverage", title, meaning, missing=NO_TEXTS.format("this study" if subject.study else "a votes file")
        )
    shares, documents = phrases.coverage(sample.counts)
    sources, segments = subject.votes.sources, np.arange(1, phrases.SEGMENTS + 1)
    frame = pd.DataFrame(
        {
            "source": np.repeat(sources, len(segments)),
            "segment": np.tile(segments, len(sources)),
            "documents": np.repeat(documents, len(segments)),
            "share": shares.ravel(),
        }
    )
    grid = across(subject, frame, "segment", "share")
    return Table(
        "coverage",
        title,
        meaning,
        frame,
        "" if documents.any() else "None of the phrases occurs in its document.",
        charts.lines(segments, dict(grid.items()), "Tenth of the document", "Share of occurrences"),
        note=f"Each figure is the mean over the documents in which the source's phrases occur. {sample.note}".strip(),
        view=grid.set_axis(headed(grid.columns), axis=1).reset_index(),
    )
