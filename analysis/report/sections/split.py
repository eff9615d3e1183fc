"""Results by a further column of the documents, by an answer about the judge, or by the presence of the phrase."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from analysis.report.structure import Table
from analysis.report.subject import Subject
from analysis.stats import preferences
from analysis.stats.checklist import ratio
from analysis.stats.votes import Votes
from extraction.errors import UserError
from extraction.text.normal import normalise
from extraction.text.presence import present_phrases
from judging.models import Study

BLANK = "(none)"
MOST_GROUPS = 200
PRESENCE = "presence"
NUMBER = re.compile(r"((?:^-)?\d+(?:\.\d+)?)")
COUNTS = ["submissions", "judges", "documents", "votes"]


def choices(study: Study) -> list[str]:
    """What results can be split by."""
    known = own_choices(study)
    if study.options.design_description.unit == "phrase":
        known.append(PRESENCE)
    return list(dict.fromkeys(known))


def own_choices(study: Study) -> list[str]:
    """The study's questions and its documents' columns. These are the same throughout, so the first few will do."""
    first = study.items.order_by("position").values_list("document__extra", "document__split")[:200]
    columns = {name for extra, _ in first for name in extra}
    if any(split for _, split in first):
        columns.add("split")
    return [*(question for question, _ in study.options.questions), *sorted(columns)]


def name_of(study: Study, by: str) -> str:
    """The name as the study spells it."""
    known = choices(study)
    for name in [by, *known]:
        if name in known and name.casefold() == by.casefold():
            return name
    if by.casefold() == PRESENCE:
        raise UserError(f"{study} cannot be split by presence, because its judges voted on sets and not on phrases.")
    offer = f"Choose from {', '.join(known)}." if known else "It has no further columns, and asks judges nothing."
    raise UserError(f"{study} cannot be split by {by!r}. {offer}")


def groups_of(study: Study, votes: Votes, name: str) -> tuple[list[str], np.ndarray]:
    """The groups in order, and each submission's. Values that differ only in case or spacing are one group."""
    if name in dict(study.options.questions):
        values = {code: about.get(name) for code, about in study.judges.values_list("code", "about")}
        names, at = votes.judges, votes.submissions["judge"]
    else:
        judged = study.items.filter(pk__in=study.answers.values("item"))
        rows = judged.values_list("document__key", "document__extra", "document__split")
        values = {key: {"split": split, **extra}.get(name) for key, extra, split in rows}
        names, at = votes.documents, votes.submissions["document"]
    texts = ["" if values.get(each) is None else str(values[each]).strip() for each in names]
    spellings: dict[str, str] = {}
    for text, _ in Counter(sorted(texts)).most_common():
        spellings.setdefault(normalise(text), text or BLANK)
    if len(spellings) > MOST_GROUPS:
        raise UserError(f"{name!r} has {len(spellings):,} different values; a split can have at most {MOST_GROUPS}.")
    codes = {key: code for code, key in enumerate(sorted(spellings, key=natural_order))}
    return [spellings[key] for key in codes], np.array([codes[normalise(text)] for text in texts], int)[at]


def natural_order(text: str) -> tuple[bool, list[str | float]]:
    """Numbers go by their value, so 9 comes before 10. The empty text comes last."""
    return not text, [float(piece) if at % 2 else piece for at, piece in enumerate(NUMBER.split(text))]


def absent_phrases(study: Study, votes: Votes) -> np.ndarray:
    """For each phrase code, whether its document lacks it."""
    texts, absent = votes.wording["text"].to_numpy(), np.zeros(len(votes.wording), bool)
    codes = {votes.documents[document]: at for document, at in votes.wording.groupby("document").indices.items()}
    judged = study.items.filter(pk__in=study.answers.values("item"))
    language = study.corpus.language
    for key, title, text in judged.values_list("document__key", "document__title", "document__text").iterator(50):
        if key in codes:
            if not text:
                raise UserError(f"{study} cannot be split by presence, because it lacks the text of document {key}.")
            inside = present_phrases(texts[codes[key]], title, text, language)
            absent[codes[key]] = [phrase not in inside for phrase in texts[codes[key]]]
    return absent


def tallied(rows: pd.DataFrame, group: np.ndarray) -> pd.DataFrame:
    """COUNTS and the mean vote for each group and source, from rows with the columns of `Votes.scores`."""
    grouped = rows.assign(group=group).groupby(["group", "source"])
    sums = grouped.agg(
        submissions=("submission", "nunique"),
        judges=("judge", "nunique"),
        documents=("document", "nunique"),
        votes=("shown", "sum"),
        total=("total", "sum"),
    )
    return sums.assign(score=ratio(sums.pop("total").to_numpy(), sums["votes"].to_numpy())).reset_index()


def table(subject: Subject, by: str) -> Table:
    study, votes = subject.study, subject.votes
    if study is None:
        raise UserError("A votes file has no texts or further columns of documents or judges. Split the study itself.")
    name, note = name_of(study, by), ""
    if name in own_choices(study):
        names, group = groups_of(study, votes, name)
        frame = tallied(votes.scores, group[votes.scores["submission"]])
        if votes.design.paired and len(votes):
            parts = (votes.only(group == each) for each in range(len(names)))
            rates = [preferences.win_rates(part, preferences.head_to_head(part))["win_rate"] for part in parts]
            frame["score"] = np.array(rates)[frame["group"], frame["source"]]
    else:
        names, rows = ["present", "absent"], votes.phrases.assign(shown=1, total=votes.phrases["value"].astype(float))
        frame = tallied(rows, absent_phrases(study, votes)[rows["phrase"]].astype(int))
        note = "A phrase is present if the stems of its words occur in a row in the document's title or text."
    frame["group"] = np.array(names, object)[frame["group"].to_numpy(int)]
    frame["source"] = np.array(votes.sources, object)[frame["source"].to_numpy(int)]
    return Table(
        "split",
        f"Results by “{name}”",
        f"The {votes.design.score_heading.lower()} of each source within each group. Groups can differ by chance, "
        "so this table is not used to name a winner.",
        frame,
        subject.no_votes,
        note=note,
        view=frame[["group", "source", "score", *COUNTS]],
        headings={"group": name, "score": votes.design.score_heading},
        private=True,
        grouped=True,
        whole=True,
    )
