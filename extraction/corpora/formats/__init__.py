"""Recognising a corpus. A new format is one file and one line in FORMATS."""

import re
from collections.abc import Callable
from itertools import islice

from extraction.common.wording import listing
from extraction.corpora.files import File
from extraction.corpora.formats import annif, inspec, jats, lines, reuters, sheets, tagged, texts
from extraction.corpora.options import Columns
from extraction.corpora.records import Reading, left_out, some
from extraction.corpora.tabular.columns import find, paired
from extraction.corpora.tabular.tables import is_spaced
from extraction.errors import UserError

# Each format says which files are its own, and reads them. The one with most files wins; on a tie, the earlier.
# Tables and then plain texts come after these.
FORMATS = [
    (reuters.claims_nltk, reuters.read_nltk),
    (inspec.claims, inspec.read),
    (jats.claims, jats.read),
    (tagged.claims, tagged.read),
    (annif.claims, annif.read),
]
TABLE_CHOICES = ["id", "title", "text", "keyphrases", "split", "systems", "sheet"]
ABOUT_THE_TABLES = {"dataset_info.json", "dataset_infos.json", "dataset_dict.json", "state.json"}  # Hugging Face's
MARKUP = (".pdf", ".xml", ".nxml", ".sgm", ".html", ".htm")
# JSON, or a line of short cells. Most texts have none, and are spared the search for a header.
HEADER_SIGN = re.compile(r"\A\s*+[\[{]|^(?:[^\n,;\t|]{0,80}+[,;\t|])++[^\n,;\t|]{0,80}+$", re.MULTILINE)
NOTES = 3  # so few texts beside a table or an export are notes on it
WORD = {".docx", ".doc", ".odt", ".rtf"}


def read_corpus(files: list[File], columns: Columns) -> Reading:
    refuse_other_kinds(files)
    claimed, read = _recognised(files, columns)
    if not claimed:
        raise UserError(
            f"Found no documents in {some(files)}. KeyJury reads CSV, TSV, Excel, JSON, JSON Lines, Parquet, text, "
            "HTML, PDF, JATS, RIS, Annif, Inspec and Reuters files, and recognises them by their file extensions."
        )
    if read is not sheets.read:
        refuse_columns(columns)
    reading = read(claimed, columns)
    reading.separator, reading.as_written, reading.origin = columns.separator, columns.as_written, files[0].origin
    reading.warnings += left_out(files, claimed)
    return reading


def _recognised(files: list[File], columns: Columns) -> tuple[list[File], Callable[[list[File], Columns], Reading]]:
    # Reuters comes with lists of its categories, which would outnumber a few of its files.
    if claimed := reuters.claims(files):
        return claimed, reuters.read
    if len(files) == 1 and columns.text:
        return files, sheets.read
    if (claimed := annif.claims(files)) and len(files) == 1:
        return claimed, annif.read
    # Vocabularies and predictions often lie beside a pair of such files.
    if (claimed := lines.claims(files)) and len(claimed) * 10 > len(files):
        return claimed, lines.read
    found = [(claims(files), read) for claims, read in FORMATS]
    # An export or a table holds many documents, and is never one itself.
    exports = {file for claimed, read in found if read in (tagged.read, annif.read) for file in claimed}
    tables = _tables([file for file in files if file not in exports])
    named = {file for file in files if file.suffix in sheets.SUFFIXES and file.path.name not in ABOUT_THE_TABLES}
    plain = texts.claims([file for file in files if file not in exports and file not in tables])
    if (tables or exports) and len(plain) <= NOTES:
        plain = []
    found += [([file for file in files if file in named or file in tables], sheets.read), (plain, texts.read)]
    claimed, read = max(found, key=lambda pair: len(pair[0]))
    return (files, sheets.read) if len(files) == 1 and not (claimed or files[0].suffix) else (claimed, read)


def _tables(files: list[File]) -> set[File]:
    """The tables of documents among other files. Excel's Unicode Text and many exports are tables named .txt."""
    if all(file.suffix in sheets.SUFFIXES for file in files):
        return set()
    if len(files) == 1 and files[0].suffix not in MARKUP:
        return set(filter(_is_table, files))
    return {file for file in files if file.suffix in (".txt", *sheets.SUFFIXES) and _is_table(file)}


def _is_table(file: File) -> bool:
    """Whether it has tabs between its cells, or a header with known names and rows under it."""
    try:
        if file.suffix == ".txt":
            top = [line for line in islice(file.lines(), 60) if line.strip()]
            if is_spaced(file) or (_has_tabbed_rows(top) and not texts.KEY_FOLDERS & set(file.folders[-1:])):
                return True
            if not HEADER_SIGN.search("".join(top)[:20_000]):
                return False
        table = sheets.documents_table(file, Columns())
        text, *others = (find(table, Columns(), role) is not None for role in ("text", "id", "title", "keyphrases"))
        if paired(table)[0] is not None or (text and table.format not in ("CSV", "TSV")):
            return True
        if file.suffix == ".txt" and table.format == "TSV":
            return text + sum(others) > 1
        # A line of prose may say "title, abstract" too, but the lines under it are then no rows.
        rows = table.first_rows
        return text and any(others) and sum(sum(map(bool, row)) > 1 for row in rows) > len(rows) / 2
    except UserError:
        return False


def _has_tabbed_rows(top: list[str]) -> bool:
    tabs = {line.strip().count("\t") for line in top}
    return len(top) > 1 and len(tabs) == 1 and 0 not in tabs and bool(HEADER_SIGN.match(top[0]))


def refuse_other_kinds(files: list[File]) -> None:
    """Files that people try, and that hold no documents or lists as they are."""
    first, names = files[0], {file.path.name for file in files}
    word = [file for file in files if file.suffix in WORD]
    if word and all(file.suffix in WORD | texts.KEY_SUFFIXES - {".tsv"} for file in files):
        raise UserError(f"{word[0]} is a Word file, which KeyJury does not read. Save it as plain text or PDF.")
    if {"study.json", "items.jsonl"} <= names:
        raise UserError(
            f"{first.origin.path.name} is a study's archive. Import it as a study, and its corpus comes with it.",
            command="Use `keyjury import_study`.",
        )
    if re.match(rb'(?=.*"custom_id" *:).*"response" *:', first.read(500)):
        raise UserError(
            f"{first} is the result of an OpenAI Batch. Take the phrases out of each reply, and save them as "
            'JSON Lines, such as {"id": "the custom_id", "keyphrases": ["best", "second"]}.'
        )


def refuse_columns(columns: Columns) -> None:
    if chosen := [name for name in TABLE_CHOICES if getattr(columns, name)]:
        raise UserError(f"These documents are not in a table, so the choice of {listing(chosen)} would have no effect.")
