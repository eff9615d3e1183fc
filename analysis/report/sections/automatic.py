"""Hussey's second question: does automatic scoring rank sources as people do?"""

from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd

from analysis.report.structure import Table, headed
from analysis.report.subject import Subject
from analysis.stats.automatic import Correlations, correlations
from analysis.stats.checklist import ratio
from analysis.stats.votes import Votes
from analysis.stored_votes import any_of
from extraction.common.wording import count, listing
from extraction.models import PhraseList
from extraction.text.match import Rule
from extraction.text.scores import score_keys
from judging.derived import is_comparable
from judging.models import Study

MOST_DOCUMENTS = 1000  # keeps a live report quick; documents are served in random order, so the first are a fair sample
RULES = ["exact", "stem", "substring", "graded"]
COLUMNS = ["match", "source", "automatic", "judged", *Correlations._fields, "lacking"]
TITLE = "Automatic against human"
MEANING = (
    "The automatic F1 of the lists that judges were shown, against the gold phrases, under each match rule. It uses no "
    "votes, and covers only judged documents, so it differs from Hussey’s F1 and from the F1 on the whole corpus. "
    "A correlation near 1 means that the rule "
    "ranks the sources (τ), or their lists for single documents (ρ), in the same order as the judges."
)


@dataclass(frozen=True)
class Lists:
    """By document code."""

    gold: dict[int, list[str]]
    shown: dict[tuple[int, int], list[str]]  # and by source code


class Matching:
    """The lists against the gold phrases, under one rule."""

    def __init__(self, rule: Rule, lists: Lists, sources: list[int]) -> None:
        rule.prepare(chain(*lists.gold.values(), *lists.shown.values()))
        gold = {document: rule.keys(lists.gold[document]) for document in sorted(lists.gold)}
        f1 = [
            [score_keys(rule.keys(lists.shown.get((document, source), [])), keys, rule).f1 for source in sources]
            for document, keys in gold.items()
        ]
        self.lists, self.f1 = lists, np.array(f1)
        self.matches = cache(lambda document, text: score_keys([rule.key(text)], gold[document], rule).accuracy)

    def lacking(self, ticks: list[tuple[int, str, int]]) -> float:
        """The share of ticks on phrases that match no gold phrase."""
        lacking = sum(n for document, text, n in ticks if not self.matches(document, text))
        return lacking / sum(n for *_, n in ticks) if ticks else np.nan


def tables(subject: Subject) -> list[Table]:
    votes = subject.votes
    # A votes file knows only the gold phrases that were shown. Its figures can differ, so they go by another name.
    name = "automatic" if subject.study else "automatic_shown"
    first = pd.unique(votes.submissions["document"].to_numpy())[:MOST_DOCUMENTS]
    if study := subject.study:  # criteria with the same judged documents share the lists
        key = (Lists, subject.gold, subject.sees_corpus, first.tobytes(), *votes.documents[first])
        lists = subject.once(key, lambda: stored_lists(study, subject, first))
    else:
        lists = shown_lists(subject, first)
    documents = np.array(sorted(lists.gold), int)
    unseen_by_gold = not_comparable(subject)
    sources = [code for code, name in enumerate(votes.sources) if name not in (subject.gold, *unseen_by_gold)]
    judged = judged_scores(votes)[documents][:, sources]
    if np.isnan(judged).all():
        missing = f"This needs votes on documents that have phrases from the gold source, {subject.gold}."
        if subject.uncleansed and subject.no_votes:
            missing = subject.no_votes
        if not subject.study and votes.setup.unit == "set":
            missing = "This needs the sets' phrases, which a votes file does not hold."
        if subject.study and not subject.sees_corpus and subject.gold not in votes.sources:
            missing = f"This needs the gold source {subject.gold}, which is not one of the study's sources."
        if unseen_by_gold and not sources:
            missing = f"The gold source {subject.gold} is made from the votes of a study that showed none of these."
        return [Table(name, TITLE, MEANING, pd.DataFrame(columns=COLUMNS), missing, matched=True)]

    ticks, rows = approved_phrases(votes, documents), []
    for match in dict.fromkeys([*RULES, subject.match]):
        matched = matching(subject, match, lists, sources)
        automatic, lacking = matched.f1, matched.lacking(ticks)
        unseen = np.isnan(judged)
        means = (pd.DataFrame(scores).mask(unseen).mean() for scores in (automatic, judged))
        for source, mean, human in zip(sources, *means, strict=True):
            rows.append({"match": match, "source": votes.sources[source], "automatic": mean, "judged": human})
        rows.append({"match": match, "source": None, "lacking": lacking, **correlations(automatic, judged)._asdict()})
    frame = pd.DataFrame(rows, columns=COLUMNS)

    note = f"Means over {count(len(documents), 'judged document')} with phrases from the gold source, {subject.gold}"
    note += f", among the first {MOST_DOCUMENTS:,} judged. " if len(votes.documents) > MOST_DOCUMENTS else ". "
    note += "The 95% intervals allow for variation between documents, but not between judges."
    note += "" if subject.study else " Only the gold phrases that were shown count."
    if unseen_by_gold:
        note += f" Left out: {listing(unseen_by_gold)}, which the judges who made the gold source did not see."
    return [
        Table(name, TITLE, MEANING, frame, note=note, view=view(frame, votes), headings=headings(votes), matched=True)
    ]


def not_comparable(subject: Subject) -> list[str]:
    study = subject.study
    gold = study.reachable_sources(subject.sees_corpus).get(subject.gold) if study else None
    if not (study and gold):
        return []
    return [run.name for run in study.runs() if run.name != subject.gold and not is_comparable(run, gold)]


def stored_lists(study: Study, subject: Subject, documents: np.ndarray) -> Lists:
    """The gold source's whole lists, from the study's own run of it if it has one."""
    run = study.reachable_sources(subject.sees_corpus).get(subject.gold)
    codes = dict(zip(subject.votes.documents[documents], documents.tolist(), strict=True))
    known = dict(study.corpus.documents.filter(key__in=codes).values_list("id", "key"))
    ids = any_of(np.fromiter(known, int))
    golds = PhraseList.objects.filter(run=run, document__in=ids).values_list("document", "phrases") if run else []
    found = {document: phrases for document, phrases in golds if phrases}
    items = study.items.filter(document__in=any_of(np.fromiter(found, int))).values_list("document", "phrases", "lists")
    shown = {
        (codes[known[document]], source): [pool[index] for index in indexes]
        for document, pool, offers in items
        for source, indexes in enumerate(offers)
    }
    return Lists({codes[known[document]]: phrases for document, phrases in found.items()}, shown)


def shown_lists(subject: Subject, documents: np.ndarray) -> Lists:
    votes = subject.votes
    if subject.gold not in votes.sources:
        return Lists({}, {})
    rows = votes.phrases[np.isin(votes.phrases["document"], documents)].drop_duplicates(["source", "phrase"])
    texts = votes.wording["text"].to_numpy()[rows["phrase"]]
    shown: dict[tuple[int, int], list[str]] = {}
    for document, source, text in zip(rows["document"].tolist(), rows["source"].tolist(), texts, strict=True):
        shown.setdefault((document, source), []).append(text)
    gold = votes.sources.index(subject.gold)
    return Lists({document: phrases for (document, source), phrases in shown.items() if source == gold}, shown)


def judged_scores(votes: Votes) -> np.ndarray:
    """Documents by sources: the share ticked or preferred, or the mean rating."""
    shape = len(votes.documents), len(votes.sources)
    cell = votes.scores["document"].to_numpy(np.int64) * shape[1] + votes.scores["source"].to_numpy(np.int64)
    total, shown = (np.bincount(cell, votes.scores[name], shape[0] * shape[1]) for name in ("total", "shown"))
    return ratio(total, shown).reshape(shape)


def approved_phrases(votes: Votes, documents: np.ndarray) -> list[tuple[int, str, int]]:
    """Document, phrase and how often it was ticked, or rated above the middle of the scale."""
    chosen = votes.ballots["phrase"].to_numpy()[votes.approved()]
    wording = votes.wording.assign(ticks=np.bincount(chosen, minlength=len(votes.wording)))
    wording = wording[(wording["ticks"] > 0) & np.isin(wording["document"], documents)]
    return list(zip(*(wording[name].tolist() for name in ("document", "text", "ticks")), strict=True))


def matching(subject: Subject, match: str, lists: Lists, sources: list[int]) -> Matching:
    """It does not depend on the votes, so criteria with the same lists share it."""
    known = subject.shared.get((Matching, match, *sources))
    if known is None or known.lists != lists:
        known = subject.shared[Matching, match, *sources] = Matching(subject.rule(match), lists, sources)
    return known


def view(frame: pd.DataFrame, votes: Votes) -> pd.DataFrame:
    """A row for the judges and one for each rule, with the sources across."""
    by_source, overall = frame.dropna(subset="source"), frame[frame["source"].isna()].set_index("match")
    grid = by_source.pivot(index="match", columns="source", values="automatic")
    grid.loc["judges"] = by_source.groupby("source")["judged"].first()
    grid = grid.reindex(index=["judges", *overall.index], columns=by_source["source"].unique())
    grid.columns = headed(votes.setup.labels[votes.sources.index(source)] for source in grid.columns)
    for name in ("tau", "rho"):
        grid[name] = overall.apply(lambda row, name=name: with_interval(row, name), axis=1)
    if votes.setup.unit == "phrase":
        grid["lacking"] = overall["lacking"]
    scorers = [f"Judges ({votes.design.score_heading.lower()})", *(f"Automatic F1 ({rule})" for rule in overall.index)]
    return grid.set_axis(scorers).reset_index(names="scorer")


def with_interval(row: pd.Series, name: str) -> str | None:
    value, low, high = row[[name, f"{name}_low", f"{name}_high"]]
    if pd.isna(value):
        return None
    return f"{value:z.2f}" if pd.isna(low) else f"{value:z.2f} ({low:z.2f} to {high:z.2f})"


def headings(votes: Votes) -> dict[str, str]:
    liked = "Ticked" if votes.design.ticked else "Rated well"
    return {"scorer": "Scored by", "tau": "Sources: τ", "rho": "Lists: ρ", "lacking": f"{liked}, not in gold"}
