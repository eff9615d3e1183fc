"""The study options that come as files: wording, document ids and practice items."""

import os
import re
from pathlib import Path

from extraction.corpora.files import File, one_file, read_text
from extraction.corpora.records import clean, one_line
from extraction.corpora.tabular import jsons, tables
from extraction.errors import UserError
from judging.setup.options import Practice

ID_COLUMNS = ("id", "document", "document id", "doc id", "newid")
PRACTICE_COLUMNS = ("text", "suitable", "unsuitable", "title", "feedback")


def table_of(file: File, expect: tuple[str, ...]) -> tables.InputTable:
    return jsons.table_of(file, expect, expect[0]) if file.suffix in jsons.SUFFIXES else tables.table_of(file, expect)


def read_wording(given: str) -> str:
    """The wording itself, or the text file that it names."""
    return clean(read_text(given)).strip() if re.fullmatch(r"\S+\.(txt|md)", given) else given


def read_ids(given: str) -> list[str]:
    """The ids themselves, or the file that lists them. An entry may still hold several, as in `1, 2, 3`."""
    if not os.path.exists(given) and ("," in given or not Path(given).suffix):
        return [given]
    with one_file(Path(given)) as file:
        table = table_of(file, ID_COLUMNS)
        if (column := table.index(*ID_COLUMNS)) is not None:
            cells = [row[column] for _, row in table.rows()]
        elif len(table.columns) == 1:  # a bare list has no header, so its first line is an id too
            cells = table.columns + [row[0] for _, row in table.rows()]
        elif table.format in ("CSV", "TSV") and (file.suffix == ".txt" or not table.size):
            cells = list(file.lines())
        else:
            raise UserError(f"{table.name} has no column named id. Add one, or list one id per line.")
    ids = list(dict.fromkeys(key for cell in cells if (key := str(cell or "").strip())))
    if not ids:
        raise UserError(f"{table.name} lists no document ids.")
    return ids


def read_practice(path: Path) -> list[Practice]:
    def phrases(cell: object) -> list[str]:
        parts = cell if isinstance(cell, list) else str(cell).split(";")
        return [phrase for part in parts if (phrase := one_line(str(part)))]

    with one_file(path) as file:
        table = table_of(file, PRACTICE_COLUMNS)
        columns = [table.index(name) for name in PRACTICE_COLUMNS]
        if None in columns[:3]:
            raise UserError(f"{table.name} needs the fields text, suitable and unsuitable.")
        rows = [["" if column is None else row[column] or "" for column in columns] for _, row in table.rows()]
    if not rows:
        raise UserError(f"{table.name} holds no practice items.")
    return [
        Practice(clean(str(text)), phrases(suitable), phrases(unsuitable), one_line(str(title)), clean(str(feedback)))
        for text, suitable, unsuitable, title, feedback in rows
    ]
