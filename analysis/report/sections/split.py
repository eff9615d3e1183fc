"""Results by a further column of the documents, by an answer about the judge, or by the presence of the phrase."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from analysis.report.structure import Table
from analysis.report.subject import Subject
from analysis.stats import preferences
from analysis.stats.checklist import ratio
from analysis.stats.votes import Votes
from extraction.errors import UserError
from extraction.text.normal import normalise
from extraction.text.presence import present_phrases
from judging.models import Answer, Item, Study

BLANK = "(none)"
MOST_GROUPS = 200
PRESENCE = "presence"
NUMBER = re.compile(r"((?:^-)?\d+(?:\.\d+)?)")
COUNTS = ["submissions", "judges", "documents", "votes"]


def choices(studies: Sequence[Study]) -> list[str]:
    """What the results of a study, or of pooled studies, can be split by."""
    known = own_choices(studies)
    if studies[0].options.design_description.unit == "phrase":
        known.append(PRESENCE)
    return list(dict.fromkeys(known))


def questions(studies: Sequence[Study]) -> list[str]:
    return [question for study in studies for question, _ in study.options.questions]


def own_choices(studies: Sequence[Study]) -> list[str]:
    """The questions and the documents' columns. These are the same throughout a study, so the first few will do."""
    columns = set()
    for study in studies:
        for extra, split in study.items.order_by("position").values_list("document__extra", "document__split")[:200]:
            columns |= {*extra, "split"} if split else {*extra}
    return [*questions(studies), *sorted(columns)]


def judged_items(studies: Sequence[Study]) -> QuerySet[Item]:
    return Item.objects.filter(pk__in=Answer.objects.filter(study__in=studies).values("item"))


def name_of(subject: Subject, by: str) -> str:
    """The name as the study spells it."""
    known = choices(subject.studies)
    for name in [by, *known]:
        if name in known and name.casefold() == by.casefold():
            return name
    if by.casefold() == PRESENCE:
        raise UserError(
            f"{subject.name} cannot be split by presence, because its judges voted on sets and not on phrases."
        )
    offer = f"Choose from {', '.join(known)}." if known else "It has no further columns, and asks judges nothing."
    raise UserError(f"{subject.name} cannot be split by {by!r}. {offer}")


def groups_of(studies: Sequence[Study], votes: Votes, name: str) -> tuple[list[str], np.ndarray]:
    """The groups in order, and each submission's. Values that differ only in case or spacing are one group."""
    if name in questions(studies):
        abouts = (row for study in studies for row in study.judges.values_list("code", "about"))
        values = {code: about[name] for code, about in abouts if name in about}
        names, at = votes.judges, votes.submissions["judge"]
    else:
        rows = judged_items(studies).values_list("document__key", "document__extra", "document__split")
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


def absent_phrases(studies: Sequence[Study], votes: Votes) -> np.ndarray:
    """For each phrase code, whether its document lacks it."""
    texts, absent = votes.wording["text"].to_numpy(), np.zeros(len(votes.wording), bool)
    codes = {votes.documents[document]: at for document, at in votes.wording.groupby("document").indices.items()}
    judged, language = judged_items(studies), votes.setup.language
    for key, title, text in judged.values_list("document__key", "document__title", "document__text").iterator(50):
        if key in codes:
            if not text:
                raise UserError(
                    f"The results cannot be split by presence, because the study lacks the text of document {key}."
                )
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
    studies, votes = subject.studies, subject.votes
    if not studies:
        raise UserError("A votes file has no texts or further columns of documents or judges. Split the study itself.")
    name, note = name_of(subject, by), ""
    if name in own_choices(studies):
        names, group = groups_of(studies, votes, name)
        frame = tallied(votes.scores, group[votes.scores["submission"]])
        if votes.design.paired and len(votes):
            parts = (votes.only(group == each) for each in range(len(names)))
            rates = [preferences.win_rates(part, preferences.head_to_head(part))["win_rate"] for part in parts]
            frame["score"] = np.array(rates)[frame["group"], frame["source"]]
    else:
        names, rows = ["present", "absent"], votes.phrases.assign(shown=1, total=votes.phrases["value"].astype(float))
        frame = tallied(rows, absent_phrases(studies, votes)[rows["phrase"]].astype(int))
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
