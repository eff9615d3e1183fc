"""Where a file's values or layout can mean two things, the reader asks the user, and does not guess."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.votes_file.columns import Columns
from extraction.common.wording import count, listing
from extraction.errors import UserError

WORDS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
LARGEST = 1000
ENOUGH = 10  # votes; in fewer, a pattern may be chance
FEW_EMPTY = 4  # any source may have this many empty lists


@dataclass(frozen=True)
class Meaning:
    """What the user says about a file. Each field is an option of the commands that read one."""

    design: str = ""
    scale: str = ""  # such as 1-5; or 5-1 if 1 is the best
    missing: Sequence[str] = ()  # the values that stand for no vote
    yes: str = ""  # the value that stands for ticked or preferred
    absent: str = ""  # "empty" or "not-shown": why a source has no row in a submission
    language: str = ""  # of the phrases

    def is_missing(self, cell: str) -> bool:
        return understood(cell) in map(understood, self.missing)

    def value(self, cell: str) -> float:
        """NaN where there is no vote."""
        if not cell.strip() or self.is_missing(cell):
            return math.nan
        return float(understood(cell) == understood(self.yes)) if self.yes else number(cell, "value")


def understood(cell: str) -> float | str:
    """A number as spreadsheets write it too (TRUE, 1.0 or 6,5), or else the text."""
    text = cell.strip().lower()
    try:
        value = float(WORDS.get(text, text).replace(",", "."))
    except ValueError:
        return text
    return value if math.isfinite(value) else text


def number(cell: str, column: str) -> float:
    value = understood(cell)
    if isinstance(value, str) or abs(value) > LARGEST or (column == "rank" and (value < 1 or value % 1)):
        raise ValueError(f"the {column} must be a number up to {LARGEST}, not {cell[:40]!r}")
    return value


def check_yes(file: Columns, meaning: Meaning) -> None:
    texts = [text for text in file.cells["value"].values if text.strip() and not meaning.is_missing(text)]
    values = {understood(text): text.strip()[:20] for text in texts}
    if meaning.yes and (len(values) > 2 or understood(meaning.yes) not in values):
        raise UserError(
            f"{file.name} must have two values, one of which is {meaning.yes!r} for yes, but it has "
            f"{', '.join(list(values.values())[:6])}.",
            command="Name a value that stands for no vote with --missing.",
        )


def codes_among(values: np.ndarray) -> np.ndarray:
    """Of the sorted, distinct values, those that lie apart from the rest, as codes for a missing vote do."""
    negative, rest = values[values < 0], values[:-1]
    if len(negative) == 1:
        return negative
    for beyond, limit in ((-values, 0), (-values, 10), (values, 10), (values, 100)):
        outside = beyond > limit
        if 0 < outside.sum() <= 3 and not outside.all() and beyond[outside].min() > max(2, 2 * limit):
            return values[outside]
    is_scale = len(rest) > 1 and (np.diff(rest) == 1).all() and (rest[0] <= 1 or len(rest) > 2)
    return values[-1:] if is_scale and values[-1] == 9 and rest[-1] <= 7 else values[:0]


def ask_about_values(file: Columns, rows: pd.DataFrame, design_known: bool) -> None:
    """For votes whose scale nobody has stated."""
    values = np.sort(rows["value"].unique())
    if len(codes := codes_among(values)):
        first = rows["row"].to_numpy()[rows["value"].isin(codes).argmax()]
        raise UserError(
            f"{file.where(first)}: is {listing(f'{code:g}' for code in codes)} a rating, or a code for a missing vote? "
            "It lies apart from the other values. Delete such rows, or state the range in a column scale.",
            command=f"Or add {' '.join(f'--missing={code:g}' for code in codes)} to leave them out, "
            "--scale=LOW-HIGH to keep them, or --yes VALUE if the votes are yes and no.",
        )
    if not design_known and values.tolist() == [1, 2]:
        raise UserError(
            f"{file.name} has only the values 1 and 2. Do they mean yes and no, or are they ratings? "
            "Write 1 for yes and 0 for no, or state the range in a column scale.",
            command="Or add --yes 1 or --yes 2 to say which means yes, or --scale 1-2 if they are ratings.",
        )
    if not design_known and values.tolist() == [1] and len(rows) >= ENOUGH:
        raise UserError(
            f"Every value in {file.name} is 1. Does it list only what the judges chose? Add a row with the value 0 "
            "for everything else that they saw.",
            command="If the file is complete, say so with --design.",
        )
    if len(rows) >= ENOUGH and len(values) > 2 and are_ranks(rows):
        last = math.ceil(values[-1])
        raise UserError(
            f"In {file.name}, the values of each submission count up from 1. Are these ranks, where 1 is the best? "
            f"State the range from worst to best in a column scale: {last}-1 or 1-{last}.",
            command="Or give it with --scale.",
        )


def are_ranks(rows: pd.DataFrame) -> bool:
    """Whether nearly every submission of sets holds its own ranks, with a tie written 1 1 3, 1 1 2 or 1.5 1.5 3."""
    if rows["phrase"].iloc[0] >= 0:
        return False
    sample = rows[rows["submission"].isin(rows["submission"].unique()[:200])]
    values, page = sample["value"], sample["submission"]
    if values.max() <= page.value_counts().median() / 2:  # many ratings on a short scale often use every value
        return False
    fits = [(values.groupby(page).rank(ties) == values).groupby(page).all() for ties in ("min", "dense", "average")]
    return bool(np.any(fits, axis=0).mean() >= 0.9)  # a typing mistake or a missing rank spoils a few


def ask_about_absence(file: Columns, lengths: np.ndarray, documents: np.ndarray) -> None:
    """`lengths` says how many rows each source has, for each submission that does not list its sources.

    A source without rows had an empty list. That is plausible only if it happens on a minority of the pages, on
    every page of the same document, and either seldom or to a source whose list often has a single phrase.
    """
    present = lengths > 0
    incomplete = ~present.all(axis=1)
    if not incomplete.any():
        return
    anywhere = pd.DataFrame(present).groupby(documents).transform("any").to_numpy()
    seldom_short = (~present).sum(axis=0) > np.maximum(FEW_EMPTY, 2 * (lengths == 1).sum(axis=0))
    if incomplete.mean() > 0.5 or (anywhere != present).any() or seldom_short.any():
        raise UserError(
            f"In {file.name}, a source has no row in {int(incomplete.sum()):,} of {count(len(present), 'submission')}. "
            "Was it not shown there, or was its list empty? Add a column sources that lists each page's sources.",
            command="Or add --absent not-shown or --absent empty.",
        )
