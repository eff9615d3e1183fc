"""Documents from tables: CSV, TSV, workbooks, JSON and JSON Lines, with a column for each system's keyphrases."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, count, islice
from typing import Any

from extraction.corpora import AUTHOR
from extraction.corpora.faults import each_file
from extraction.corpora.files import File
from extraction.corpora.formats.lines import titled
from extraction.corpora.formats.texts import ids_of
from extraction.corpora.options import Columns
from extraction.corpora.records import Reading, Record, splits_of
from extraction.corpora.splits import STANDARD
from extraction.corpora.tabular import jsons, parquet, tables
from extraction.corpora.tabular.cells import MISSING, Parts, literal
from extraction.corpora.tabular.columns import (
    LIKELY_IDS,
    NAMES,
    PAIRED,
    PREDICTED,
    ROW_LABELS,
    SYSTEM,
    ColumnError,
    find,
    header_names,
    named,
    numbered,
    paired,
    parts,
    source_name,
)
from extraction.corpora.tabular.jsons import NULL
from extraction.corpora.tabular.systems import guess_systems, holds_labels
from extraction.corpora.tabular.tables import InputTable, fold, unguard
from extraction.corpora.tabular.workbooks import is_workbook
from extraction.errors import UserError

SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", *jsons.SUFFIXES}
SCOPUS_BLANK = "[No abstract available]"
# As tokenisers write them.
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
OPENS_JSON = re.compile(r'\s*+(\[\s*+)?\{\s*+"')


def table_of(file: File, sheet: str, expect: Collection[str], needed: Collection[str], bare: str) -> InputTable:
    start = file.read(8)
    if sheet and not is_workbook(start):
        raise UserError(f"{file} is not a workbook, so it has no sheet {sheet!r}. Leave the sheet out.")
    if file.suffix == ".parquet" or start.startswith(parquet.MAGIC + b"\x15"):
        return parquet.table_of(file)
    if file.suffix in jsons.SUFFIXES or (file.suffix not in SUFFIXES and not is_workbook(start) and opens_json(file)):
        return jsons.table_of(file, needed, bare)
    return tables.table_of(file, expect, sheet, needed)


def opens_json(file: File) -> bool:
    return bool(OPENS_JSON.match("".join(islice(file.lines(), 20))))


def documents_table(file: File, columns: Columns) -> InputTable:
    needed = [columns.text, columns.text.rpartition(".")[2]] if columns.text else [*NAMES["text"], *PAIRED]
    return table_of(file, columns.sheet, header_names(columns), needed, "text")


def read(files: list[File], columns: Columns) -> Reading:
    splits = splits_of(files)
    reading = Reading("", ())
    numbers = count(1)
    by_text: dict[int, str] = {}
    single = [file for file in files if file.suffix == ".json" and len(files) > 1]  # as in Annif's folders
    names = dict(zip(single, ids_of(single), strict=True))

    def records(file: File) -> Iterator[Record]:
        layout = Layout(documents_table(file, columns), columns)
        reading.format, reading.header = layout.table.format, layout.table.columns
        reading.total = (reading.total or 0) + layout.table.size
        reading.roles |= layout.roles()
        reading.notes += layout.table.notes
        for number, cells in layout.table.rows():
            record, ordinal = layout.record(number, cells, splits[file]), next(numbers)
            if not record.key and file in names and layout.table.size == 1:
                record.key = names[file]
            elif not record.key and layout.by_system:  # each text comes once for each system
                record.key = by_text.setdefault(hash((record.title, record.text)), str(len(by_text) + 1))
                reading.invented_ids = len(by_text)
            elif not record.key:
                record.key = str(ordinal)
                reading.invented_ids += 1
            elif len(files) > 1 and layout.places["id"] in layout.row_labels:  # each file counts from the same start
                record.key = f"{file.path.stem}-{record.key}"
            yield record

    reading.records = each_file(files, records, columns.skip_bad_files, reading.warnings)
    return reading


class Layout:
    """The part that each column of a table plays."""

    def __init__(self, table: InputTable, columns: Columns) -> None:
        self.table = table
        chosen = [columns.id, columns.title, columns.text, columns.keyphrases, columns.split, *(columns.systems or [])]
        self.taken = [named(table, name) for name in chosen if name]
        self.places: dict[str, int] = {}
        self.row_labels = [place for name in ROW_LABELS if (place := table.index(name)) is not None]
        source, target = paired(table)
        empty = [place for place in self._free() if not any(row[place] for row in table.first_rows)]
        filled = find(table, columns, "text", taken=self.taken + empty)  # such as an abstract beside no full text
        self._assign("text", filled, find(table, columns, "text", taken=self.taken), source)
        if "text" not in self.places:
            raise ColumnError(
                table, "has no column for the text. Call it text, or choose it.", command="Use --text-column."
            )
        text = self.places["text"]
        self.left_out = [place for place in self._free() if holds_labels(table, place)]
        self.taken += self.left_out
        for role in ("id", "title", "split", "keyphrases"):
            self._assign(role, find(table, columns, role, taken=self.taken))
        self.has_title_marker = text == source and "title" not in self.places
        if "id" in self.places and not columns.id and not any(row[self.places["id"]] for _, row in table.rows()):
            self.left_out.append(self.places.pop("id"))  # some data sets have null for every id
        if "id" not in self.places:
            self._assign("id", self._likely_id())
        if "keyphrases" not in self.places and text == source and target in self._free():
            self._assign("keyphrases", target)
        self.parts = [place for place in parts(table) if place in self._free()]
        self.numbered = [place for place in numbered(table) if place in self._free()]
        if "keyphrases" in self.places:
            self.left_out += self.parts  # they only divide the authors' list
            self.taken, self.parts, self.numbered = self.taken + self.parts, [], []
        self.taken += self.parts + self.numbered
        self.by_system = None if columns.systems else self._by_system()
        self._assign_the_rest(columns)

    def _free(self) -> list[int]:
        return [place for place in range(len(self.table.columns)) if place not in self.taken]

    def _assign(self, role: str, *candidates: int | None) -> None:
        if (place := next((place for place in candidates if place is not None), None)) is not None:
            self.places[role] = place
            self.taken.append(place)

    def _assign_the_rest(self, columns: Columns) -> None:
        table, free = self.table, self._free()
        if columns.systems is None:
            systems = guess_systems(table, free, self.places["text"])
        else:
            systems = [named(table, name) for name in columns.systems]
        self.sources = {AUTHOR: self.places.pop("keyphrases")} if "keyphrases" in self.places else {}
        for place in systems:
            name = source_name(table.columns[place]) or f"column {place + 1}"
            self.sources[f"{name[:50]} {place + 1}" if name in self.sources else name] = place
        self.kept: dict[str, int] = {}
        for place in free:
            name = table.columns[place]
            if place not in systems and name != jsons.ROW_LABEL:
                self.kept[f"{name} {place + 1}" if name in self.kept else name] = place

    def _by_system(self) -> tuple[int, int] | None:
        """The columns of the system and of its list, in a table with a row for each document and system."""
        system, output = self.table.index(*SYSTEM), self.table.index(*PREDICTED)
        output = output if output in self._free() else self.places.get("keyphrases")
        if system is None or output is None or system not in self._free():
            return None
        document = self.places.get("id", self.places["text"])
        rows = [[hash(str(cells[place])) for place in (document, system, output)] for _, cells in self.table.rows()]
        documents = len({row[0] for row in rows})
        if any(len({(row[0], row[other]) for row in rows}) == documents for other in (1, 2)):  # it never varies
            return None
        if self.places.get("keyphrases") == output:
            del self.places["keyphrases"]
        self.taken += [system, output]
        return system, output

    def _likely_id(self) -> int | None:
        for name in [*LIKELY_IDS, "index", "idx", *ROW_LABELS]:
            place = self.table.index(name)
            if place is not None and place not in self.taken:
                values = {str(cells[place] or "").strip() for _, cells in self.table.rows()}
                if len(values - {""}) == self.table.size and all(len(value) <= 100 for value in values):
                    return place
        return None

    def roles(self) -> dict[str, str]:
        roles = dict.fromkeys(self.kept.values(), "kept") | dict.fromkeys(self.left_out, "left out")
        roles |= dict.fromkeys(self.numbered + self.parts, f"source {AUTHOR}")
        roles |= {place: f"source {name}" for name, place in self.sources.items()}
        roles |= {place: role for role, place in self.places.items()}
        roles |= zip(self.by_system or (), ("system", "that system's list"), strict=False)
        return {self.table.columns[place]: role for place, role in sorted(roles.items())}

    def record(self, number: int, cells: list[Any], split: str) -> Record:
        """Its key is empty if the row has no id."""
        where = self.table.where(number)
        fields = {role: cells[place] for role, place in self.places.items()}
        if fields["text"] is None:
            raise UserError(f"{where}: the field {self.table.columns[self.places['text']]!r} is missing.")
        title, text = _running(fields.pop("title", None) or "", where), _running(fields.pop("text"), where)
        if self.has_title_marker:
            title, text = titled(text)
        for role, value in fields.items():
            if isinstance(value, list | dict):
                raise UserError(f"{where}: the {role} must be plain text, not a list or an object.")
        key = fields.get("id")
        if key is not None and not key.strip():
            raise UserError(f"{where}: the id is empty. Give every document one, or remove the column.")
        lists = {name: cells[place] for name, place in self.sources.items() if cells[place] is not None}
        if self.numbered:
            lists[AUTHOR] = numbered_phrases(cells, self.numbered)
        elif self.parts:
            lists[AUTHOR] = parts_of(cells, self.parts)
        if self.by_system:
            system, output = (cells[place] for place in self.by_system)
            if not (name := source_name(str(system or ""))):
                raise UserError(f"{where}: the system's name is missing.")
            lists[name] = NULL if output is None else output
        extra = {name: _as_text(cells[place]) for name, place in self.kept.items() if cells[place]}
        extra = {name: value for name, value in extra.items() if value}
        return Record(
            where, unguard(key.strip()) if key else "", title, text, _split(fields.get("split") or split), extra, lists
        )


def numbered_phrases(cells: list[Any], places: list[int]) -> list[Any]:
    """pandas and R fill up a short row with their marks for a missing value."""
    phrases = [cells[place] for place in places]
    while phrases and phrases[-1] in (None, "", "NA", *MISSING):
        phrases.pop()
    return phrases


def parts_of(cells: list[Any], places: list[int]) -> Parts:
    return Parts(cells[place] for place in places if cells[place] not in (None, "NA", *MISSING))


def _running(cell: Any, where: str) -> str:
    """A text may come as a list of its words or sentences, also as pandas saves one in a cell."""
    if isinstance(cell, str):
        cell = cell.strip()
        if not (cell.startswith(("['", '["')) and isinstance(words := literal(cell), list)):
            return "" if cell in (SCOPUS_BLANK, "NA") or cell in MISSING else cell
        cell = words
    if isinstance(cell, list):
        with suppress(TypeError):
            text = " ".join(cell if not cell or isinstance(cell[0], str) else chain.from_iterable(map(_words, cell)))
            return re.sub("-[LR][RSC]B-", lambda code: BRACKETS[code[0]], text) if "B-" in text else text
    raise UserError(f"{where}: a title or text must be plain text, or a list of words.")


def _words(sentence: Any) -> Any:
    return sentence if isinstance(sentence, list | tuple) else None


def _split(name: str) -> str:
    return fold(name) if fold(name) in STANDARD else name


def _as_text(cell: Any) -> str:
    return cell.strip() if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)
