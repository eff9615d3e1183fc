"""Exports with a tag at the start of each line: Web of Science's plain text, RIS, and PubMed's MEDLINE."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice

from extraction.corpora import AUTHOR
from extraction.corpora.faults import each_file
from extraction.corpora.files import File
from extraction.corpora.options import Columns
from extraction.corpora.records import Reading, Record
from extraction.errors import UserError


@dataclass(frozen=True)
class Dialect:
    name: str
    line: str  # a pattern for the tag and its value
    opening: str  # the tag that begins a record
    id: str
    sources: dict[str, str]


DIALECTS = [
    Dialect("Web of Science", r"([A-Z][A-Z\d])(?: (.*))?", "PT", "UT", {"DE": AUTHOR, "ID": "Keywords Plus"}),
    Dialect("RIS", r"([A-Z][A-Z\d])  ?-(?: (.*))?", "TY", "ID", {"KW": AUTHOR}),
    Dialect("MEDLINE", r"([A-Z]{2,4}) {0,2}- (.*)", "PMID", "PMID", {"OT": AUTHOR}),
]
OPENINGS = [r"(FN .*\nVR .*\n+)?PT [A-Z]\n[A-Z][A-Z\d] ", r"(.*\n){0,6}TY  ?- [A-Z]+ *\n", r"PMID- \d+ *\n"]
UNREAD = {"BibTeX": r"(.*\n){0,3}@\w+\{[^\s,]+,\s", "EndNote": r"%0 [A-Z].*\n%[A-Z\d] "}
SUFFIXES = {".txt", ".ris", ".nbib", ".ciw", ".bib", ".enw"}


def claims(files: list[File]) -> list[File]:
    return [file for file in files if file.suffix in SUFFIXES and _is_export(file)]


def _start(file: File) -> str:
    with suppress(UserError):
        return "".join(line[:200].rstrip("\n") + "\n" for line in islice(file.lines(errors="replace"), 12)).lstrip()
    return ""


def _is_export(file: File) -> bool:
    start = _start(file)
    return any(re.match(opening, start) for opening in [*OPENINGS, *UNREAD.values()])


def read(files: list[File], columns: Columns) -> Reading:
    reading, numbers = Reading("", ()), count(1)

    def records(file: File) -> Iterator[Record]:
        dialect = _dialect(file)
        reading.format = dialect.name
        for line, fields in _entries(file, dialect):
            text = {tag: " ".join(values) for tag, values in fields.items()}
            title, abstract = text.get("TI") or text.get("T1", ""), text.get("AB") or text.get("N2", "")
            lists = {
                source: [phrase for value in fields[tag] for phrase in re.split("[;\n]", value)]
                for tag, source in dialect.sources.items()
                if tag in fields
            }
            number = str(next(numbers))
            reading.invented_ids += dialect.id not in text
            extra = {"year": year[:4]} if (year := text.get("PY") or text.get("DP")) else {}
            yield Record(f"{file}, line {line}", text.get(dialect.id, number), title, abstract, "", extra, lists)

    reading.records = each_file(files, records, columns.skip_bad_files, reading.warnings)
    return reading


def _dialect(file: File) -> Dialect:
    start = _start(file)
    for dialect, opening in zip(DIALECTS, OPENINGS, strict=True):
        if re.match(opening, start):
            return dialect
    name = next(name for name, opening in UNREAD.items() if re.match(opening, start))
    raise UserError(f"{file} is in the {name} format, which KeyJury does not read. Export it as RIS or CSV.")


def _entries(file: File, dialect: Dialect) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """Each record's first line, and the values of its tags. A line without a tag continues the one before."""
    fields: dict[str, list[str]] = defaultdict(list)
    first, tag = 0, ""
    for number, line in enumerate(file.lines(), 1):
        if tagged := re.fullmatch(dialect.line, line.rstrip().lstrip("\ufeff")):
            tag = tagged[1]
            if tag == dialect.opening:
                if first:
                    yield first, fields
                first, fields = number, defaultdict(list)
            fields[tag].append(tagged[2] or "")
        elif tag and line.strip():
            # EndNote's RIS has a keyword on each such line.
            fields[tag][-1] += ("\n" if tag == "KW" else " ") + line.strip()
    yield first, fields
