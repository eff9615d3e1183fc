"""Where a file's values or layout can mean two things, the reader asks the user, and does not guess."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.votes_file.columns import Cells
from analysis.votes_file.options import Meaning
from extraction.common.wording import count
from extraction.errors import UserError
from judging.designs.scales import labels_of

WORDS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
LARGEST = 1000
ENOUGH = 10  # votes; in fewer, a pattern may be chance
FEW_EMPTY = 4  # any source may have this many empty lists


@dataclass(frozen=True)
class Scale:
    worst: float
    best: float
    labels: Sequence[str] = ()  # if it has any, they count 0, 1, 2 and so on

    @classmethod
    def parse(cls, text: str) -> "Scale":
        ends, labels = re.fullmatch(r"'?(-?\d{1,4})\s*(?:[-–]|\.\.)\s*(-?\d{1,4})", text), labels_of(text)
        points = list(map(understood, ends.groups() if ends else labels))
        if not 1 < len(set(points)) == len(points):
            raise ValueError(f"the scale must be a range such as 1-5, or labels such as N,I,Y, not {text[:40]!r}")
        if ends or all(re.fullmatch(r"-?\d{1,4}", label) for label in labels):
            return cls(float(points[0]), float(points[-1]))
        return cls(0.0, len(labels) - 1.0, labels)

    def value(self, cell: str) -> float:
        if not self.labels:
            return number(cell, "value")
        if understood(cell) not in map(understood, self.labels):
            raise ValueError(f"the value must be one of {', '.join(self.labels)}, not {cell[:40]!r}")
        return list(map(understood, self.labels)).index(understood(cell))


def understood(cell: str) -> float | str:
    """A number as spreadsheets write it too (TRUE, 1.0 or 6,5), or else the text."""
    text = cell.strip().lower()
    try:
        value = float(WORDS.get(text, text).replace(",", "."))
    except ValueError:
        return text
    return value if math.isfinite(value) else text


def is_missing(cell: str, meaning: Meaning) -> bool:
    return understood(cell) in map(understood, meaning.missing)


def number(cell: str, column: str) -> float:
    value = understood(cell)
    if isinstance(value, str) or abs(value) > LARGEST or (column == "rank" and (value < 1 or value % 1)):
        raise ValueError(f"the {column} must be a number up to {LARGEST}, not {cell[:40]!r}")
    return value


def refuse_values(file: Cells, faulty: pd.Series, cause: str) -> None:
    file.refuse(faulty, cause, command="If it stands for no vote, name it with --missing.")


def values_in(file: Cells, meaning: Meaning, scale: Scale | None) -> pd.Series:
    """The value of each row, or NaN where it has no vote."""
    cast = file.only(file.parsed("value", lambda cell: bool(cell.strip()) and not is_missing(cell, meaning)).eq(True))
    if meaning.yes:
        said = cast.parsed("value", understood)
        is_yes = said == understood(meaning.yes)
        if not is_yes.any():
            raise UserError(f"{file.table.name} does not have the value {meaning.yes!r}, which should stand for yes.")
        refuse_values(cast, ~is_yes & ~said.isin(said[~is_yes].value_counts().index[:1]), "this is a third value.")
        return is_yes.astype(float).reindex(file.frame.index)
    values = cast.parsed(
        "value",
        scale.value if scale else lambda cell: number(cell, "value"),
        command="If it stands for no vote, name it with --missing. "
        "If the values are labels, list them from worst to best, as in --scale N,I,Y.",
    )
    has_comma = cast.frame["value"].str.contains(",")
    if has_comma.any() and has_comma.mean() <= 0.5 and not meaning.decimal_comma:
        cast.refuse(
            has_comma,
            f"is {cast.frame['value'][has_comma].iloc[0]!r} one number with a decimal comma, or two values? "
            "Write a decimal point, or keep one value.",
            command="If the file's commas are decimal commas, add --decimal-comma.",
        )
    return values.astype(float).reindex(file.frame.index)


def possible_code(values: np.ndarray) -> float | None:
    """Of the sorted, distinct values, one that looks like a code for a missing vote."""
    if values[0] < 0:
        return values[0]
    gaps = np.diff(values)
    if len(far := values[1:][(values[1:] > 10) & (gaps > np.ptp(values) / 2)]):
        return far[0]
    short_scale = values[:-1].tolist() in ([0, 1], [1, 2]) or (len(values) > 3 and (gaps[:-1] == 1).all())
    return 9 if short_scale and values[-1] == 9 and values[-2] < 8 else None


def ask_about_values(file: Cells, rows: pd.DataFrame, design_known: bool) -> None:
    """For votes whose scale nobody has stated."""
    values, name = np.unique(rows["value"]), file.table.name
    if len(values) and (code := possible_code(values)) is not None:
        file.refuse(
            rows["value"] == code,
            f"is {code:g} a rating, or a code for a missing vote? Delete such rows, or state the range in a column "
            "scale.",
            command=f"Or add --missing={code:g} to leave them out, --scale=LOW-HIGH to keep them, "
            "or --yes VALUE if the votes are yes and no.",
        )
    if not design_known and values.tolist() == [1, 2]:
        raise UserError(
            f"{name} has only the values 1 and 2. Do they mean yes and no, or are they ratings? "
            "Write 1 for yes and 0 for no, or state the range in a column scale.",
            command="Or add --yes 1 or --yes 2 to say which means yes, or --scale 1-2 if they are ratings.",
        )
    if not design_known and values.tolist() == [1] and len(rows) >= ENOUGH:
        raise UserError(
            f"Every value in {name} is 1. Does it list only what the judges chose? Add a row with the value 0 "
            "for everything else that they saw.",
            command="If the file is complete, say so with --design.",
        )
    if len(rows) >= ENOUGH and len(values) > 2 and rows["phrase"].iloc[0] == "" and are_ranks(rows):
        last = math.ceil(values[-1])
        raise UserError(
            f"In {name}, the values of each submission count up from 1. Are these ranks, where 1 is the best? "
            f"State the range from worst to best in a column scale: {last}-1 or 1-{last}.",
            command="Or give it with --scale.",
        )


def are_ranks(rows: pd.DataFrame) -> bool:
    """Whether nine submissions in ten hold their own ranks, with a tie written 1 1 3, 1 1 2 or 1.5 1.5 3."""
    values, page = rows["value"], rows["submission"]
    if values.max() <= page.value_counts().median() / 2:  # many ratings on a short scale often use every value
        return False
    fits = [(values.groupby(page).rank(ties) == values).groupby(page).all() for ties in ("min", "dense", "average")]
    return bool(np.any(fits, axis=0).mean() >= 0.9)


def ask_about_absence(file: Cells, lengths: pd.DataFrame, documents: pd.Series) -> None:
    """`lengths` says how many rows each source has, for each submission that does not list its sources."""
    absent = lengths == 0
    incomplete = absent.any(axis=1)
    has_a_list_elsewhere = absent & ~absent.groupby(documents).transform("all")
    too_often = absent.sum() > (lengths == 1).sum().clip(lower=FEW_EMPTY)
    if incomplete.mean() > 0.5 or has_a_list_elsewhere.any(axis=None) or too_often.any():
        raise UserError(
            f"In {file.table.name}, a source has no row in {incomplete.sum():,} of {count(len(absent), 'submission')}. "
            "Was it not shown there, or was its list empty? Add a column sources that lists each page's sources.",
            command="Or add --absent not-shown or --absent empty.",
        )
