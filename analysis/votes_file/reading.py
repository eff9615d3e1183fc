"""A votes file, from `export_votes` or from anywhere else, as `Votes`: one for each criterion, and for each model."""

import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.criteria import CriterionVotes
from analysis.stats.votes import ATTENTIVE, PHRASE_COLUMNS, PLACE, SAME_ADDRESS, Setup, Votes, no_phrases, tally
from analysis.votes_file.columns import Cells, read_cells
from analysis.votes_file.meaning import ask_about_absence, is_missing, number, understood
from analysis.votes_file.options import Meaning
from analysis.votes_file.setup import interpreted
from extraction.common.wording import count
from extraction.corpora.files import one_file
from extraction.corpora.records import one_line
from extraction.corpora.tabular.tables import unguard
from extraction.errors import UserError
from extraction.text.normal import caseless, normalise
from judging.designs.catalogue import DESIGNS

SEPARATORS = re.compile("[;|,]")
MOST_SOURCES, MOST_CRITERIA, MOST_MODELS = 100, 20, 50

Key = Callable[[str], str]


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


def read_criteria(path: Path | str, labels: dict[str, str] | None = None, **meaning: Any) -> list[CriterionVotes]:
    """In the file's order. `meaning` has the fields of `Meaning`. A file without criteria gives one, with no name.

    With the `labels` of a vocabulary, by URI, a subject's URI outranks the phrase beside it.
    """
    with one_file(path) as opened:
        file, meant = read_cells(opened), Meaning(**meaning)
    names = {name: file.named(name, partial(filled, name)) for name in ("judge", "document", "source")}
    # Full-width digits must not split a submission in two.
    names["submission"] = file.named(
        "submission", lambda cell: unicodedata.normalize("NFKC", filled("submission", cell))
    )
    if labels:
        by_uri = file.parsed("uri", lambda cell: labels.get(cell.strip("<> ")))
        written = file.parsed("phrase", lambda cell: labels.get(cell.strip("<> "), cell))
        names["phrase"] = by_uri.where(by_uri.notna(), written)
    file = replace(file, frame=file.frame.assign(**names))
    has_criteria = (file.parsed("criterion", str.strip) != "").any()
    criterion = file.named("criterion", partial(filled, "criterion") if has_criteria else text_of)
    by_model, judge = file.parsed("model", is_model).eq(True), names["judge"]
    check_limit(file, criterion.nunique(), MOST_CRITERIA, "criteria")
    check_limit(file, judge[by_model].nunique(), MOST_MODELS, "models")
    check_spellings(file, criterion, "criterion")
    check_spellings(file, names["source"], "source")
    # A study has pooled its phrases already, and may have shown two that differ only in an apostrophe.
    key = caseless if (file.frame["setup"] != "").any() else normalise
    criteria = []
    for name in criterion.unique():
        asked = criterion == name
        if by_model[asked].all():
            file.refuse(asked, "only language models voted on this question, and their votes never count as people's.")
        people = votes_in(file.only(asked & ~by_model), meant, key)
        models = {
            model: votes_in(file.only(asked & by_model & (judge == model)), meant, key, people.setup)
            for model in judge[asked & by_model].unique()
        }
        criteria.append(CriterionVotes(name, people, models=models))
    return criteria


def check_limit(file: Cells, found: int, most: int, what: str) -> None:
    if found > most:
        raise UserError(f"{file.table.name} has {found:,} {what}; a report can have at most {most}.")


def check_spellings(file: Cells, names: pd.Series, what: str) -> None:
    spellings: dict[str, str] = {}
    for name in names.unique():
        if (other := spellings.setdefault(normalise(name), name)) != name:
            file.refuse(names == name, f"one {what} is spelled in two ways, {other!r} and {name!r}. Use one of them.")


def votes_in(file: Cells, meaning: Meaning, key: Key, people: Setup | None = None) -> Votes:
    """A model's votes are read like those of the `people` who answered the same question."""
    page, submissions = submissions_in(file)
    source = file.frame["source"].cat.remove_unused_categories()
    cells = file.parsed("sources", lambda cell: tuple(split_sources(text_of(cell))) or None)
    listed = cells.groupby(page).last().dropna().explode()  # a row for each submission and source that it lists
    names = list(dict.fromkeys([*source.cat.categories, *listed.unique()]))
    check_limit(file, len(names), MOST_SOURCES, "sources")
    setup, rows = interpreted(file, vote_rows(file, page, meaning), names, meaning, people)
    codes = pd.Index(setup.sources)
    source = pd.Series(codes.get_indexer(source), source.index)
    rows = rows.assign(source=source.loc[rows.index])

    drawn = np.zeros((len(submissions), len(codes)), bool)
    drawn[listed.index.to_numpy(int), codes.get_indexer(listed)] = True
    unlisted = drawn.sum(axis=1) == 0
    stray = pd.Series(~(drawn[page, source] | unlisted[page]), page.index)
    file.refuse(stray, "the source is not among those in the column sources. Separate them with semicolons.")
    if setup.unit == "set":  # a set without a rating is missing, not rated zero
        drawn[:] = False
        drawn[rows["submission"], rows["source"]] = True
    else:
        lengths = np.zeros(drawn.shape, int)
        np.add.at(lengths, (page, source), 1)
        if not meaning.absent:
            ask_about_absence(file, pd.DataFrame(lengths)[unlisted], submissions["document"][unlisted])
        drawn[unlisted] = lengths[unlisted] > 0 if meaning.absent == "not-shown" else True
    if people:
        passed = file.parsed(ATTENTIVE, lambda cell: understood(cell) == 1 if cell.strip() else None)
        submissions[ATTENTIVE] = passed.groupby(page).last()
        places = file.parsed(PLACE, lambda cell: int(cell) if re.fullmatch(r"\s*\d{1,4}\s*", cell) else 0)[rows.index]
        if setup.unit == "set" and places.all():
            rows[PLACE] = places.astype(int)
    return assembled(setup, submissions, drawn, rows, key)


def submissions_in(file: Cells) -> tuple[pd.Series, pd.DataFrame]:
    """The submission code of each row, and the submissions."""
    ids = file.frame["submission"].unique().tolist()
    # A fixed size and `decided_at` follow the order of arrival, which numbers still give after a file was sorted.
    if all(map(str.isdecimal, ids)):
        ids.sort(key=lambda each: (len(each.lstrip("0")), each.lstrip("0")))
    page = file.frame["submission"].cat.set_categories(ids).cat.codes.astype(int)
    found = {"id": pd.Series(ids)}
    for name in ("judge", "document"):
        found[name] = file.frame[name].groupby(page).first()
        if (other := file.frame[name] != found[name].array.take(page)).any():
            at = page[other].iloc[0]
            file.refuse(other, f"submission {ids[at]} already belongs to the {name} {found[name][at]}.")
    terms = file.parsed("indispensable", lambda cell: texts_in(cell) if cell.strip() else None)
    found["indispensable"] = terms.groupby(page).last()
    found[SAME_ADDRESS] = file.parsed(SAME_ADDRESS, text_of).groupby(page).first()
    return page, pd.DataFrame(found).astype(object)


def vote_rows(file: Cells, page: pd.Series, meaning: Meaning) -> pd.DataFrame:
    """Without their values. A row with neither phrase nor value only says that its submission exists."""
    phrase = file.named("phrase", lambda cell: one_line(text_of(cell)))
    rank = file.parsed("rank", lambda cell: number(cell, "rank") if cell.strip() else 0).astype(int)
    blank = file.parsed("value", str.strip) == ""
    if not is_missing("", meaning):
        file.refuse(
            blank & (phrase != ""), "the value is empty.", command='If it stands for no vote, add --missing "".'
        )
    rows = pd.DataFrame({"submission": page, "source": file.frame["source"], "phrase": phrase, "rank": rank})
    rows = rows[~blank | (phrase != "")]
    file.refuse(rows.duplicated(["submission", "source", "phrase"]), "this submission already has that vote.")
    return rows


def assembled(setup: Setup, submissions: pd.DataFrame, drawn: np.ndarray, rows: pd.DataFrame, key: Key) -> Votes:
    """`drawn` says which sources each submission showed."""
    missing, keep = rows["value"].isna(), np.ones(len(submissions), bool)
    if missing.any():
        # A source whose votes are all missing was not judged on that page, which is not the same as an empty list.
        lost, rows = rows[missing], rows[~missing]
        drawn[lost["submission"], lost["source"]] = False
        drawn[rows["submission"], rows["source"]] = True
        keep[lost["submission"]] = drawn[lost["submission"]].any(axis=1) & (not DESIGNS[setup.design].paired)
        said = f"The results leave out {count(len(lost), 'missing vote')}."
        setup = replace(setup, excluded=f"{setup.excluded} {said}".strip())
    pairs = pd.DataFrame(np.argwhere(drawn).astype(np.int32), columns=["submission", "source"])
    scores = pairs.assign(**tally(pairs, rows, len(setup.sources)))
    if PLACE in rows:
        scores = scores.merge(rows[["submission", "source", PLACE]], how="left")
    load = partial(pooled, rows, submissions["document"], key) if setup.unit == "phrase" else no_phrases
    return Votes.assemble(setup, submissions, scores, load).only(keep)


def pooled(rows: pd.DataFrame, documents: pd.Series, key: Key) -> tuple[pd.DataFrame, np.ndarray]:
    """Spellings with the same key become one phrase of a document, as they do on a judge's page."""
    document = pd.factorize(documents)[0][rows["submission"]]
    phrase = rows.groupby([document, rows["phrase"].map(key)], sort=False, observed=True).ngroup()
    texts = rows["phrase"][~phrase.duplicated()].to_numpy(object)
    ordered = rows.assign(phrase=phrase).sort_values(["submission", "source", "rank"], ignore_index=True)
    return ordered[PHRASE_COLUMNS], texts
