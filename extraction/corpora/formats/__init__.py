"""Recognising a corpus. A new format is one file and one line in FORMATS."""

import re
from collections.abc import Callable

from extraction.common.wording import listing
from extraction.corpora.files import File
from extraction.corpora.formats import annif, inspec, jats, lines, reuters, sheets, tagged, texts
from extraction.corpora.records import Reading, left_out, some
from extraction.corpora.tabular.columns import Columns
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
    tables = sheets.of_documents([file for file in files if file not in exports])
    found.append((sheets.claims(files, tables), sheets.read))
    found.append((texts.claims([file for file in files if file not in exports and file not in tables]), texts.read))
    claimed, read = max(found, key=lambda pair: len(pair[0]))
    if read is texts.read and sum(tables.values()) > len(claimed):  # a few notes beside it
        claimed, read = list(tables), sheets.read
    return (files, sheets.read) if len(files) == 1 and not (claimed or files[0].suffix) else (claimed, read)


def refuse_other_kinds(files: list[File]) -> None:
    """Files that people try, and that hold no documents or lists as they are."""
    first, names = files[0], {file.path.name for file in files}
    if all(file.suffix in WORD for file in files):
        raise UserError(f"{first} is a Word file, which KeyJury does not read. Save it as plain text or PDF.")
    if {"manifest.json", "items.jsonl"} <= names:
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
