"""Annif's short-text corpus: on each line a text, a tab and its subjects' URIs. Its other forms are ordinary tables."""

import re
from collections.abc import Iterator
from itertools import count, islice

from extraction.corpora import AUTHOR
from extraction.corpora.faults import each_file
from extraction.corpora.files import File
from extraction.corpora.options import Columns
from extraction.corpora.records import Reading, Record, splits_of
from extraction.corpora.vocabulary import uris_in
from extraction.errors import UserError

SAMPLE_LINES = 20
LINE = re.compile(r"(?!<?https?://\S+\t)[^\t]*+\t\s*+(?:<\w++:\S+>\s*+|https?://\S++\s*+)*")


def claims(files: list[File]) -> list[File]:
    return [file for file in files if file.suffix == ".tsv" and _is_corpus(file)]


def _is_corpus(file: File) -> bool:
    try:
        lines = list(islice(filter(str.strip, file.lines()), SAMPLE_LINES))
    except UserError:
        return False
    # A table with a header does not fit, as its first line has a name where the URIs would be.
    return bool(lines and LINE.fullmatch(lines[0])) and any(uris_in(line.partition("\t")[2]) for line in lines)


def read(files: list[File], columns: Columns) -> Reading:
    splits = splits_of(files)
    reading, numbers = Reading("Annif TSV", ()), count(1)

    def records(file: File) -> Iterator[Record]:
        for number, line in enumerate(file.lines(), 1):
            if line.strip():
                where, (text, _, subjects) = f"{file}, line {number}", line.partition("\t")
                uris = uris_in(subjects)
                if "\t" not in line or len(uris) != len(subjects.split()):
                    raise UserError(f"{where}: expected a text, a tab and URIs such as <http://example.org/1>.")
                reading.invented_ids += 1
                cell = " ".join(f"<{uri}>" for uri in uris)
                yield Record(where, str(next(numbers)), text=text.strip(), split=splits[file], lists={AUTHOR: cell})

    reading.records = each_file(files, records, columns.skip_bad_files, reading.warnings)
    return reading
