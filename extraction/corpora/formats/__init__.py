"""Recognising a corpus. A new format is one file and one line in FORMATS."""

from collections.abc import Callable

from extraction.common.wording import listing
from extraction.corpora.files import File
from extraction.corpora.formats import annif, inspec, jats, lines, reuters, sheets, tagged, texts
from extraction.corpora.records import Reading, left_out, some
from extraction.corpora.tabular.columns import Columns
from extraction.errors import UserError

# Each format says which files are its own, and reads them. The one with most files wins; on a tie, the earlier.
FORMATS = [
    (reuters.claims_nltk, reuters.read_nltk),
    (inspec.claims, inspec.read),
    (jats.claims, jats.read),
    (tagged.claims, tagged.read),
    (annif.claims, annif.read),
    (sheets.claims, sheets.read),
    (texts.claims, texts.read),
]
TABLE_CHOICES = ["id", "title", "text", "keyphrases", "split", "systems", "sheet"]


def read_corpus(files: list[File], columns: Columns) -> Reading:
    claimed, read = _recognised(files, columns)
    if not claimed:
        raise UserError(
            f"Found no documents in {some(files)}. KeyJury reads CSV, TSV, Excel, JSON, JSON Lines, Parquet, text, "
            "HTML, PDF, JATS, RIS, Annif, Inspec and Reuters files, and recognises them by their file extensions."
        )
    if read is not sheets.read:
        refuse_columns(columns)
    reading = read(claimed, columns)
    reading.separator = columns.separator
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
    claimed, read = max(((claims(files), read) for claims, read in FORMATS), key=lambda pair: len(pair[0]))
    return (files, sheets.read) if len(files) == 1 and not (claimed or files[0].suffix) else (claimed, read)


def refuse_columns(columns: Columns) -> None:
    if chosen := [name for name in TABLE_CHOICES if getattr(columns, name)]:
        raise UserError(f"These documents are not in a table, so the choice of {listing(chosen)} would have no effect.")
