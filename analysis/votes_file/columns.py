"""A votes file's cells, as categories, so that millions of rows stay small and each distinct text is read once."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd

from analysis.stats.votes import ATTENTIVE, PLACE, SAME_ADDRESS
from extraction.corpora.files import File
from extraction.corpora.tabular.tables import InputTable, table_of
from extraction.errors import UserError

COLUMNS = ["submission", "judge", "document", "source", "phrase", "value"]
FURTHER = ["sources", "rank", "design", "scale", "simulated", "submitted", "seconds", "indispensable", "setup"]
HEADER = [*COLUMNS, *FURTHER, SAME_ADDRESS]  # of an export
ABOUT_MODELS = ["model", PLACE, ATTENTIVE]  # an export has these if a language model has voted
READ = [name for name in [*HEADER, "criterion", *ABOUT_MODELS, "uri"] if name not in ("submitted", "seconds")]
BATCH = 200  # rows


@dataclass(frozen=True)
class Cells:
    table: InputTable
    frame: pd.DataFrame  # by line number; a column that the file lacks is empty in every row

    def only(self, keep: pd.Series) -> "Cells":
        return replace(self, frame=self.frame[keep])

    def error(self, line: int, cause: str, command: str = "") -> UserError:
        return UserError(f"{self.table.where(line)}: {cause}", command=command)

    def refuse(self, faulty: pd.Series, cause: str, command: str = "") -> None:
        """Names the first line for which `faulty` is true."""
        if faulty.any():
            raise self.error(int(faulty.idxmax()), cause, command)

    def parsed(self, name: str, parse: Callable[[str], Any], command: str = "") -> pd.Series:
        """`parse` raises ValueError for a text that it cannot accept."""
        codes, texts = pd.factorize(self.frame[name])
        values: list = []
        for text in texts:
            try:
                values.append(parse(text))
            except ValueError as error:
                raise self.error(self.frame.index[codes == len(values)][0], f"{error}.", command) from error
        return pd.Series(values, dtype=object).take(codes).set_axis(self.frame.index)

    def named(self, name: str, parse: Callable[[str], str]) -> pd.Series:
        """Categories in the order of the file. A name is the same however its accents are encoded."""
        codes, names = pd.factorize(self.parsed(name, lambda cell: unicodedata.normalize("NFC", parse(cell))))
        return pd.Series(pd.Categorical.from_codes(codes, names), self.frame.index)


def read_cells(file: File) -> Cells:
    table = table_of(file, expect=COLUMNS)
    places = {name: at for name in READ if (at := table.index(name)) is not None}
    if lacking := [name for name in COLUMNS if name not in places]:
        raise UserError(f"{table.name} has no column {', '.join(lacking)}. A votes file has {','.join(COLUMNS)}.")
    rows, lines = table.rows(), array("i")
    codes = {name: array("i") for name in places}
    texts: dict[str, dict[str, int]] = {name: defaultdict(count().__next__) for name in places}  # with their codes
    while batch := list(islice(rows, BATCH)):
        numbers, cells = zip(*batch, strict=True)
        columns = list(zip(*cells, strict=True))
        lines.extend(numbers)
        for name, at in places.items():
            codes[name].fromlist(list(map(texts[name].__getitem__, columns[at])))
    if not lines:
        raise UserError(f"{table.name} holds no votes yet.")
    categories = {name: pd.Categorical.from_codes(np.array(codes.pop(name)), list(texts[name])) for name in places}
    frame = pd.DataFrame(categories, np.array(lines, int))
    empty = pd.Series("", frame.index, "category")
    return Cells(table, frame.assign(**{name: empty for name in READ if name not in places}))
