"""A votes file, from `export_votes` or from anywhere else, as `Votes`: one for each criterion, and for each model."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.criteria import CriterionVotes
from analysis.stats.votes import ATTENTIVE, PLACE, SAME_ADDRESS, Setup, Votes, first_rows, no_phrases, tally, where
from analysis.votes_file.columns import Column, Columns, read_columns
from analysis.votes_file.meaning import Meaning, ask_about_absence, check_yes, number, understood
from analysis.votes_file.setup import STATED, check_spellings, setup_from
from extraction.common.wording import count
from extraction.corpora.files import one_file
from extraction.corpora.tabular.tables import unguard
from extraction.errors import UserError
from extraction.text.normal import normalise
from judging.criteria import position
from judging.designs.catalogue import DESIGNS

SEPARATORS = re.compile("[;|,]")
MOST_SOURCES, MOST_CRITERIA, MOST_MODELS = 100, 20, 50


def join_sources(names: list[str]) -> str:
    ambiguous = any(SEPARATORS.search(name) or name.startswith("[") for name in names)
    return json.dumps(names, ensure_ascii=False) if ambiguous else ";".join(names)


def split_sources(cell: str) -> list[str]:
    names = texts_in(cell) if cell.startswith("[") else SEPARATORS.split(cell)
    return [name.strip() for name in names if name.strip()]


def texts_in(cell: str) -> list[str]:
    try:
        texts = json.loads(cell)
    except (ValueError, RecursionError):
        texts = None
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise ValueError(f'{cell[:40]!r} is not a list such as ["one", "two"]')
    return texts


def text_of(cell: str) -> str:
    return unguard(cell.strip())


def filled(column: str, cell: str) -> str:
    if not cell.strip():
        raise ValueError(f"the {column} is empty")
    return text_of(cell)


def is_model(cell: str) -> bool:
    if understood(cell) not in (0, 1, ""):
        raise ValueError(f"the column model must be 1 for a language model and 0 for a person, not {cell[:40]!r}")
    return understood(cell) == 1


def read_votes(path: Path | str, criterion: str = "", **meaning: Any) -> Votes:
    """People's votes on one criterion. `meaning` has the fields of `Meaning`."""
    criteria = read_criteria(path, **meaning)
    return criteria[position([each.name for each in criteria], criterion, Path(path).name)].votes


def read_criteria(path: Path | str, **meaning: Any) -> list[CriterionVotes]:
    """In the file's order. A file without criteria gives one, whose name is empty."""
    with one_file(path) as file:
        return criteria_in(read_columns(file), Meaning(**meaning))


def criteria_in(file: Columns, meaning: Meaning) -> list[CriterionVotes]:
    if not len(file.cells["submission"].codes):
        raise UserError(f"{file.name} holds no votes yet.")
    reader = Reader(file, meaning)
    has_criteria = any(text.strip() for text in file.cells["criterion"].values)
    criterion = file.named("criterion", partial(filled, "criterion") if has_criteria else text_of)
    check_limit(file, len(criterion.values), MOST_CRITERIA, "criteria")
    check_spellings(file, criterion.values, "criterion")
    by_model = spread(file.parsed("model", is_model), bool)
    models = pd.unique(reader.judge.codes[by_model])
    check_limit(file, len(models), MOST_MODELS, "models")
    criteria = []
    for code, name in enumerate(criterion.values):
        asked = criterion.codes == code
        if not (asked & ~by_model).any():
            about = f" on {name}" * bool(name)
            raise UserError(f"{file.name} has only language models' votes{about}, which never count as people's.")
        people = reader.votes(asked & ~by_model)
        rows = {reader.judge.values[model]: asked & by_model & (reader.judge.codes == model) for model in models}
        own = {model: reader.votes(chosen, people.setup) for model, chosen in rows.items() if chosen.any()}
        criteria.append(CriterionVotes(name, people, models=own))
    return criteria


def check_limit(file: Columns, found: int, most: int, what: str) -> None:
    if found > most:
        raise UserError(f"{file.name} has {found:,} {what}; a report can have at most {most}.")


def spread(column: Column, kind: Any, at: np.ndarray | slice = slice(None)) -> np.ndarray:
    """The value of each row, or of the rows `at`."""
    return np.array(column.values, kind)[column.codes[at]]


class Reader:
    """Parses each distinct cell of a file once, and makes `Votes` from any choice of its rows."""

    def __init__(self, file: Columns, meaning: Meaning) -> None:
        self.file, self.meaning = file, meaning
        self.submission, self.judge, self.document, self.source = (
            file.named(name, partial(filled, name)) for name in ("submission", "judge", "document", "source")
        )
        self.phrase = file.parsed("phrase", lambda cell: unguard(cell) if cell.strip() else "")
        self.listed = file.parsed("sources", lambda cell: split_sources(text_of(cell)) or None)
        self.terms = file.parsed("indispensable", lambda cell: texts_in(cell) if cell.strip() else None)
        self.rank = file.parsed("rank", lambda cell: number(cell, "rank") if cell.strip() else 0)
        self.earlier = file.parsed(SAME_ADDRESS, text_of)
        check_yes(file, meaning)
        self.value = file.parsed(
            "value",
            meaning.value,
            command="If it stands for no vote, name it with --missing. "
            "If the votes are yes and no, name yes with --yes.",
        )
        self.has_phrase = spread(Column(self.phrase.codes, list(map(bool, self.phrase.values))), bool)
        blank = spread(file.parsed("value", lambda cell: not cell.strip()), bool)
        # A row with neither phrase nor value only says that its submission exists.
        self.is_vote = self.has_phrase | ~blank
        if not meaning.is_missing(""):
            self.refuse(
                blank & self.has_phrase, lambda _: "the value must be a number", command='To skip it, add --missing "".'
            )

    def refuse(self, faulty: np.ndarray, cause: Callable[[int], str], command: str = "", at: Any = None) -> None:
        """`at` gives the file's row of each entry in `faulty`."""
        if faulty.any():
            first = int(faulty.argmax())
            raise UserError(f"{self.file.where(first if at is None else at[first])}: {cause(first)}.", command=command)

    def votes(self, chosen: np.ndarray, people: Setup | None = None) -> Votes:
        """A model's votes are read like those of the `people` who answered the same question."""
        at = np.flatnonzero(chosen).astype(np.int32)
        page, submissions = self.submissions(at)
        if people:
            submissions[ATTENTIVE] = self.attentive(at, page)
        listed = last_filled(page, self.listed, at)
        names = [self.source.values[code] for code in np.unique(self.source.codes[at])]
        names = list(dict.fromkeys([*names, *(name for code in np.unique(listed) for name in self.lists[code])]))
        check_limit(self.file, len(names), MOST_SOURCES, "sources")
        rows = self.rows(at, page)
        stated = [{self.file.cells[name].values[code].strip() for code in self.codes_in(name, at)} for name in STATED]
        setup, reverse = setup_from(self.file, rows, names, stated, self.meaning, people)
        if reverse:
            rows["value"] = setup.low + setup.high - rows["value"]
        place = {name: code for code, name in enumerate(setup.sources)}
        source = np.array([place.get(name, -1) for name in self.source.values], np.int32)
        rows["source"] = source[rows["source"]]
        drawn = np.array([[name in each for name in place] for each in map(set, self.lists)], bool)[listed]
        unlisted = ~drawn.any(axis=1)
        self.refuse(
            ~(drawn[page, source[self.source.codes[at]]] | unlisted[page]),
            lambda row: (
                f"the source {self.source.values[self.source.codes[at[row]]]!r} is not among the sources "
                f"{join_sources(self.lists[listed[page[row]]])[:80]!r}; separate the sources with ;"
            ),
            at=at,
        )
        if setup.unit == "set":  # a set without a rating is missing, not rated zero
            present = np.zeros_like(drawn)
            present[rows["submission"], rows["source"]] = True
            rows = rows.assign(**self.places(rows)) if people else rows
            return assembled(setup, submissions, present, rows, self.phrase.values)
        lengths = np.zeros(drawn.shape, np.int32)
        np.add.at(lengths, (page, source[self.source.codes[at]]), 1)
        if not self.meaning.absent:
            ask_about_absence(self.file, lengths[unlisted], submissions["document"].to_numpy()[unlisted])
        drawn[unlisted] = lengths[unlisted] > 0 if self.meaning.absent == "not-shown" else True
        return assembled(setup, submissions, drawn, rows, self.phrase.values)

    def attentive(self, at: np.ndarray, page: np.ndarray) -> pd.Series:
        """For each of a model's submissions: whether it passed its attention check, or None."""
        passed = self.file.parsed(ATTENTIVE, lambda cell: understood(cell) == 1 if cell.strip() else None)
        return pd.Series(np.array([*passed.values, None], object)[last_filled(page, passed, at)], dtype=object)

    def places(self, rows: pd.DataFrame) -> dict[str, np.ndarray]:
        """The column of where a model saw each set, if the file gives that in every row."""
        column = self.file.parsed(PLACE, lambda cell: int(cell) if re.fullmatch(r"\s*\d{1,4}\s*", cell) else 0)
        found = spread(column, np.int32, rows["row"].to_numpy())
        return {PLACE: found} if found.all() else {}

    @cached_property
    def lists(self) -> list[list[str]]:
        """The distinct cells of the column sources. The last, which -1 finds, is for a page that has none."""
        return [names or [] for names in [*self.listed.values, None]]

    def codes_in(self, name: str, at: np.ndarray) -> np.ndarray:
        return pd.unique(self.file.cells[name].codes[at])

    def submissions(self, at: np.ndarray) -> tuple[np.ndarray, pd.DataFrame]:
        """The submission code of each row, and the submissions."""
        first = first_rows(self.submission.codes[at].astype(np.int32))
        codes = np.flatnonzero(first < len(at))
        first = first[codes]
        ids = np.array(self.submission.values, object)[codes]
        order = np.argsort(first)
        # A fixed size and `decided_at` follow the order of arrival, which numbers still give after a file was sorted.
        if all(map(str.isdecimal, ids)):
            digits = [each.lstrip("0") for each in ids]
            order = np.array(sorted(order.tolist(), key=lambda each: (len(digits[each]), digits[each])))
        renumbered = np.zeros(len(self.submission.values), np.int32)
        renumbered[codes[order]] = range(len(order))
        page, ids, first = renumbered[self.submission.codes[at]], ids[order], at[first[order]]
        judge, document = self.judge.codes[first], self.document.codes[first]
        self.refuse(
            (judge[page] != self.judge.codes[at]) | (document[page] != self.document.codes[at]),
            lambda row: (
                f"submission {ids[page[row]]} already belongs to the judge "
                f"{self.judge.values[judge[page[row]]]} and the document {self.document.values[document[page[row]]]}"
            ),
            at=at,
        )
        terms = [*self.terms.values, None]
        found = {
            "id": ids,
            "judge": np.array(self.judge.values, object)[judge],
            "document": np.array(self.document.values, object)[document],
            "indispensable": [terms[code] for code in last_filled(page, self.terms, at).tolist()],
            SAME_ADDRESS: spread(self.earlier, object, first),
        }
        return page, pd.DataFrame(found, dtype=object)

    def rows(self, at: np.ndarray, page: np.ndarray) -> pd.DataFrame:
        """The votes. The phrase is -1 for a whole set, and the value is NaN for a missing vote."""
        page, at = page[self.is_vote[at]], at[self.is_vote[at]]
        source, phrase = self.source.codes[at], self.phrase.codes[at].astype(np.int32)
        phrase[~self.has_phrase[at]] = -1
        self.refuse_repeats(page, source, phrase, at)
        rank, value = spread(self.rank, np.int32, at), spread(self.value, float, at)
        found = {"row": at, "submission": page, "source": source, "phrase": phrase, "rank": rank, "value": value}
        return pd.DataFrame(found, copy=False)

    def refuse_repeats(self, page: np.ndarray, source: np.ndarray, phrase: np.ndarray, at: np.ndarray) -> None:
        key = (page.astype(np.int64) * len(self.source.values) + source) * (len(self.phrase.values) + 1) + phrase
        key.sort()
        if (key[1:] == key[:-1]).any():
            repeated = pd.MultiIndex.from_arrays([page, source, phrase]).duplicated()
            self.refuse(repeated, lambda _: "this submission already has that vote", at=at)


def last_filled(page: np.ndarray, column: Column, at: np.ndarray) -> np.ndarray:
    """For each submission, the code of its last cell that says something, or -1."""
    codes, found = column.codes[at], np.full(page.max() + 1, -1)
    says = np.array([value is not None for value in column.values], bool)[codes]
    found[page[says]] = codes[says]
    return found


def assembled(setup: Setup, submissions: pd.DataFrame, drawn: np.ndarray, rows: pd.DataFrame, texts: list) -> Votes:
    """`drawn` says which sources each submission showed."""
    missing, keep = rows["value"].isna().to_numpy(), np.ones(len(submissions), bool)
    if missing.any():
        # A source whose votes are all missing was not judged on that page, which is not the same as an empty list.
        lost, rows = where(rows, missing), where(rows, ~missing)
        drawn[lost["submission"], lost["source"]] = False
        drawn[rows["submission"], rows["source"]] = True
        keep[lost["submission"]] = drawn[lost["submission"]].any(axis=1) & (not DESIGNS[setup.design].paired)
        said = f"The results leave out {count(len(lost), 'missing vote')}."
        setup = replace(setup, excluded=f"{setup.excluded} {said}".strip())
    pairs = pd.DataFrame(np.argwhere(drawn).astype(np.int32), columns=["submission", "source"])
    scores = pairs.assign(**tally(pairs, rows, len(setup.sources)))
    if PLACE in rows:
        scores = scores.merge(rows[["submission", "source", PLACE]], how="left")
    documents = pd.factorize(submissions["document"].to_numpy())[0]
    load = partial(pooled, rows, documents, texts) if setup.unit == "phrase" else no_phrases
    return Votes.assemble(setup, submissions, scores, load).only(keep)


def pooled(rows: pd.DataFrame, documents: np.ndarray, texts: Sequence[str]) -> tuple[pd.DataFrame, np.ndarray]:
    """Spellings that are equal once normalised become one phrase of a document, as they do on a judge's page."""
    submission, source, spelling, rank = (rows[name].to_numpy() for name in ("submission", "source", "phrase", "rank"))
    normal = pd.factorize(np.array(list(map(normalise, texts)), object))[0]
    # Without a hint, pandas makes room for as many phrases as there are rows.
    phrase = pd.factorize(documents[submission] * len(texts) + normal[spelling], size_hint=len(texts))[0].astype(
        np.int32
    )
    first = np.flatnonzero(np.diff(np.maximum.accumulate(phrase), prepend=np.int32(-1)))
    order = np.lexsort((rank, source, submission))
    found = {
        "submission": submission,
        "source": source,
        "phrase": phrase,
        "rank": rank,
        "value": rows["value"].to_numpy(),
    }
    frame = pd.DataFrame({name: values[order] for name, values in found.items()}, copy=False)
    return frame, np.array(texts, object)[spelling[first]]
