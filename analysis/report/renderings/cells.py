"""A table as people read it: headings, labels and rounded figures, for the terminal, the page and LaTeX alike."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.report.structure import Heading, Marked, PValue, Range, Report, Table

HEADINGS = {"f1": "F1", "sd": "SD", "df": "df", "p": "p", "f": "F", "n": "n", "w": "W", "chi2": "χ²"}
SHEET_COLUMNS = 16_383  # Excel's limit, less one for the criterion
NUMBERS = {"integer", "floating", "mixed-integer-float", "empty"}
SOURCE_COLUMNS = {"source", "other", "winner", "given_winner"}


@dataclass(frozen=True)
class Cells:
    headings: list[str]
    numeric: list[bool]
    rows: list[tuple[str, ...]]
    total: int  # rows in the whole table
    marked: dict[tuple[int, int], Marked]  # by row and column of `rows`
    breaks: set[int]  # the rows that have a line above them

    def only(self, columns: list[int]) -> "Cells":
        return replace(
            self,
            headings=[self.headings[at] for at in columns],
            numeric=[self.numeric[at] for at in columns],
            rows=[tuple(row[at] for at in columns) for row in self.rows],
            marked={(row, columns.index(at)): mark for (row, at), mark in self.marked.items() if at in columns},
        )


def readable(table: Table) -> pd.DataFrame | None:
    frame = table.frame if table.view is None else table.view
    return None if table.missing or frame is None or frame.empty else frame


def cells(table: Table, labels: dict[str, str], part: slice = slice(None)) -> Cells | None:
    frame = readable(table)
    if frame is None:
        return None
    headings, numeric, columns = [], [], []
    marked: dict[tuple[int, int], Marked] = {}
    for at, (key, column) in enumerate(frame.items()):
        name = "" if isinstance(key, Heading) else str(key)
        headings.append(key.text if isinstance(key, Heading) else heading(table, name))
        numeric.append(holds_figures(column) and name not in SOURCE_COLUMNS)
        blank = table.blanks.get(name, "–")
        names = labels if name in SOURCE_COLUMNS else {}
        is_p = name == "p" or name.endswith("_p")
        shown = values(column.iloc[part])
        marked |= {(row, at): value for row, value in enumerate(shown) if isinstance(value, Marked)}
        columns.append([cell(value, table.digits, is_p, blank, names) for value in shown])
    breaks = {row - (part.start or 0) for row in table.breaks}
    return Cells(headings, numeric, list(zip(*columns, strict=True)), len(frame), marked, breaks)


def heading(table: Table, name: str) -> str:
    """A column that only the view has is already named for people."""
    tidy = table.frame is None or name in table.frame
    return table.headings.get(name, HEADINGS.get(name) or name.replace("_", " ").capitalize() if tidy else name)


def holds_figures(column: pd.Series) -> bool:
    if pd.api.types.infer_dtype(column) in NUMBERS:
        return True
    first = next((value for value in column if value is not None), None)
    return isinstance(first, Marked | Range)


def as_shown(table: Table) -> Table:
    """The table whose data are the rows and columns that people read, unrounded.

    A spreadsheet's cell cannot hold a mark or a range, so a view that has them leaves the tidy frame in place.
    So does a view that is wider than a sheet.
    """
    view = readable(table)
    if view is None or any(isinstance(value, Marked | Range) for value in view.to_numpy().flat):
        return table
    if len(view.columns) > SHEET_COLUMNS:
        return table
    names = [key.text if isinstance(key, Heading) else key for key in view.columns]
    return replace(table, frame=view.set_axis(names, axis=1))


def excerpt(report: Report, table: Table, rows: int) -> slice:
    """Which rows of a table people get: all of a table that was asked for by itself."""
    return slice(None if table.whole or all(each.name == table.name for each in report.tables) else rows)


def left_out(table: Table, grid: Cells | None) -> str:
    if grid is None or len(grid.rows) == grid.total:
        return ""
    return f"These are {len(grid.rows):,} of the {grid.total:,} rows of “{table.name}”; CSV, Excel and JSON have all."


def values(column: pd.Series) -> list:
    """Plain Python values, with None for whatever is undefined."""
    undefined = column.isna()
    if pd.api.types.is_float_dtype(column):
        undefined |= np.isinf(column).fillna(False)
    plain = column.astype(object).where(~undefined, None).tolist()
    if column.dtype == object:
        return [value.item() if isinstance(value, np.generic) else value for value in plain]
    return plain


def cell(value: object, digits: int, is_p: bool, blank: str, names: dict[str, str]) -> str:
    if isinstance(value, Marked):
        return cell(value.value, digits, is_p, blank, names)
    if isinstance(value, Range):
        low, high = (cell(end, digits, is_p, blank, names) for end in (value.low, value.high))
        return "–".join(dict.fromkeys([low, high])) if isinstance(value.low, int) else f"[{low}, {high}]"
    if isinstance(value, str):
        return names.get(value, value)
    if isinstance(value, float):
        if is_p or isinstance(value, PValue):
            return f"{value:.4f}" if value >= 0.0001 else f"{value:.2e}" if value >= 1e-300 else "< 1e-300"
        return f"{value * (1 + 1e-14):z,.{digits}f}"  # so that a half rounds up, as in print: 6.625 is 6.63
    if isinstance(value, bool):
        return "yes" if value else "no"
    return blank if value is None else f"{value:,}" if isinstance(value, int) else str(value)
