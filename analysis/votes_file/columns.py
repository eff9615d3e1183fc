"""A votes file's cells as integer codes, so that millions of rows stay small and each distinct text is read once."""

import codecs
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple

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
BATCH = 16_000  # rows
EMPTY = np.array([""], object)  # stands for a column that the file lacks


class Column(NamedTuple):
    codes: np.ndarray  # one for each row
    values: list  # one for each code


@dataclass(frozen=True)
class Columns:
    table: InputTable
    cells: dict[str, Column]  # a column that the file lacks is empty in every row

    @property
    def name(self) -> str:
        return self.table.name

    def where(self, row: int) -> str:
        """The file is read again to find the line, which only an error needs."""
        return self.table.where(next(islice(self.table.rows(), row, None))[0])

    def parsed(self, name: str, parse: Callable[[str], Any], command: str = "") -> Column:
        """`parse` raises ValueError for a text that it cannot accept."""
        codes, texts = self.cells[name]
        values: list = []
        try:
            values.extend(map(parse, texts))
        except ValueError as error:
            raise UserError(f"{self.where(int(np.argmax(codes == len(values))))}: {error}.", command=command) from error
        return Column(codes, values)

    def named(self, name: str, parse: Callable[[str], str]) -> Column:
        """Like `parsed`, but texts that give the same name get the same code, however its accents are encoded."""
        codes, values = self.parsed(name, parse)
        first: dict[str, str] = {}
        values = [first.setdefault(unicodedata.normalize("NFC", value), value) for value in values]
        known: dict[str, int] = defaultdict(count().__next__)
        return Column(coded(values, known)[codes], list(known))


def read_columns(file: File) -> Columns:
    table = table_of(file, expect=COLUMNS)
    places = {name: at for name in READ if (at := table.index(name)) is not None}
    if lacking := [name for name in COLUMNS if name not in places]:
        raise UserError(f"{table.name} has no column {', '.join(lacking)}. A votes file has {','.join(COLUMNS)}.")
    # An export can have millions of rows, which pandas reads several times as fast. If the export was edited so that
    # pandas fails, or finds an empty row or a second header, it is read like any other file.
    if file.read(1000).removeprefix(codecs.BOM_UTF8).startswith(",".join([*COLUMNS, *FURTHER]).encode()):
        with suppress(ValueError):
            cells = collected(export_batches(file, places))
            if all(each.removeprefix("m").isdecimal() for each in cells["submission"].values):
                return Columns(table, cells)
    return Columns(table, collected(table_batches(table, places)))


def export_batches(file: File, places: dict[str, int]) -> Iterator[dict[str, np.ndarray]]:
    options = {"dtype": object, "na_filter": False, "index_col": False, "skipinitialspace": True, "low_memory": False}
    names = sorted(places, key=places.__getitem__)
    with file.open() as stream:
        for batch in pd.read_csv(stream, usecols=list(places.values()), chunksize=BATCH, **options):
            yield {name: cells.to_numpy() for name, (_, cells) in zip(names, batch.items(), strict=True)}


def table_batches(table: InputTable, places: dict[str, int]) -> Iterator[dict[str, np.ndarray]]:
    rows = (tuple(cells) for _, cells in table.rows())
    while batch := list(islice(rows, BATCH)):
        yield {name: np.array([cells[at] for cells in batch], object) for name, at in places.items()}


def collected(batches: Iterable[dict[str, np.ndarray]]) -> dict[str, Column]:
    """Most cells repeat the one above them, so only the first of each run is looked up."""
    known: dict[str, dict[str, int]] = {name: defaultdict(count().__next__) for name in READ}
    pieces: dict[str, list[np.ndarray]] = {name: [np.empty(0, np.uint8)] for name in READ}
    for batch in batches:
        size = len(batch["submission"])
        for name in READ if size else []:
            cells = batch.get(name, EMPTY)
            runs = np.flatnonzero(np.append(True, cells[1:] != cells[:-1]))
            pieces[name].append(coded(cells[runs].tolist(), known[name]).repeat(np.diff(runs, append=size)))
    return {name: Column(np.concatenate(pieces.pop(name)), list(known.pop(name))) for name in READ}


def coded(texts: Sequence[str], known: dict[str, int]) -> np.ndarray:
    """`known` gives a new text the next code."""
    codes = np.fromiter(map(known.__getitem__, texts), np.int32, len(texts))
    return codes.astype(np.min_scalar_type(len(known)))
