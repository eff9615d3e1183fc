"""One document a line, with its keyphrases on the same line of a second file, as generation papers keep their data."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, repeat
from typing import Any

from extraction.common.wording import count
from extraction.corpora import AUTHOR
from extraction.corpora.faults import each_file
from extraction.corpora.files import File
from extraction.corpora.options import Columns
from extraction.corpora.records import Reading, Record, split_of
from extraction.corpora.splits import named_in_path
from extraction.corpora.tabular.cells import literal, own_separator
from extraction.errors import UserError

SOURCE = re.compile(r"(?<![a-z])(?:src|source)(?![a-z])", re.IGNORECASE)
TARGETS = ["trg", "tgt", "target"]
SUFFIXES = {".txt", ".src", ".source"}
TITLE_END = re.compile(r"(?:^| )(?:<eos>|\[sep\]|\[SEP\]|<sep>|</s>)(?: |$)")
SAMPLE_LINES = 200


def claims(files: list[File]) -> list[File]:
    """A pair is known by its names, such as `test_src.txt` and `test_trg.txt`. One file may be known by its lines."""
    pairs = _pairs(files)
    found = [file for pair in pairs.items() if pair[1] for file in pair if file in files]
    if found or len(files) > 1 or files[0].suffix not in SUFFIXES:
        return found
    if re.search(r"[._]src(\.txt)?$|\.source$", files[0].path.name):
        return files
    with suppress(UserError):
        first = [line for line in islice(files[0].lines(), SAMPLE_LINES) if line.strip()]
        if len(first) > 1 and all(TITLE_END.search(line) and line[0] != "{" for line in first):
            return files
    return []


def _pairs(files: list[File]) -> dict[File, File | None]:
    by_path = {file.path: file for file in files}

    def keys_of(file: File) -> File | None:
        names = [SOURCE.sub(target, file.path.name) for target in TARGETS]
        found = (by_path.get(file.path.with_name(name)) or file.beside(name) for name in names)
        return next(filter(None, found), None)

    return {file: keys_of(file) for file in files if file.suffix in SUFFIXES and SOURCE.search(file.path.name)}


def read(files: list[File], columns: Columns) -> Reading:
    pairs = _pairs(files) or {files[0]: None}
    reading = Reading("one document a line", ())
    names = {file: SOURCE.sub("", str(file.path).removesuffix(".txt")).strip("._-/") for file in pairs}
    if len({file.path.parent for file in pairs}) == 1:
        names = {file: name.rpartition("/")[2].strip("._-") for file, name in names.items()}

    def records(file: File) -> Iterator[Record]:
        keys, size = pairs[file], line_counts(file)[0]
        reading.total = (reading.total or 0) + size
        cells: Any = repeat(None)
        if keys:
            filled, total = line_counts(keys)
            if not filled <= size <= total:
                raise UserError(
                    f"{keys} has {count(total, 'line')}, but {file} has {count(size, 'document')}. "
                    "Give exactly one line for each document."
                )
            cells = (_field(line.strip(), "keywords", "tgt") for line in keys.lines())
            reading.separator = reading.separator or usual_separator(keys)
            reading.notes.append(f"Read the keyphrases of {file} from {keys}.")
        else:
            reading.warnings.append(
                f"No file of keyphrases came with {file}. If there is one, give both, named with src and trg."
            )
        prefix = split = ""
        if len(pairs) > 1:
            words = reversed(re.split(r"[\W_]+", names[file]))
            prefix, split = f"{names[file]}-", next(filter(None, map(named_in_path, words)), split_of(file))
        name, keys_name = str(file), str(keys)
        for number, line, cell in zip(range(1, size + 1), file.lines(), cells, strict=False):
            record = Record(f"{name}, line {number}", f"{prefix}{number}", *titled(str(_field(line, "src"))), split)
            if cell is not None:
                record.lists, record.lists_where = {AUTHOR: cell}, f"{keys_name}, line {number}"
            yield record

    reading.notes.append("The ids are line numbers, from 1" + (", after each file's name." if len(pairs) > 1 else "."))
    reading.records = each_file(list(pairs), records, columns.skip_bad_files, reading.warnings)
    return reading


def titled(line: str) -> tuple[str, str]:
    """The title and the text, which a marker such as `<eos>` divides."""
    mark = TITLE_END.search(line, 0, 2000)
    if not mark:
        return "", line
    title, text = line[: mark.start()].removeprefix("<s>"), line[mark.end() :].rstrip()
    text = text.removesuffix("</s>").removesuffix("<eos>").removesuffix("[SEP]")
    return (title, text) if text.strip() or len(title) < 200 else ("", title)


def line_counts(file: File) -> tuple[int, int]:
    """Without and with the empty lines at the end."""
    filled = total = 0
    for total, line in enumerate(file.lines(), 1):
        if not line.isspace():
            filled = total
    return filled, total


def usual_separator(file: File) -> str:
    """These files have semicolons between phrases, and a comma is a word. Other lists are read as in a table."""
    shown = [own_separator(line.strip()) for line in islice(file.lines(), SAMPLE_LINES)]
    return "semicolon" if shown.count("semicolon") * 2 > sum(map(bool, shown)) else ""


def _field(line: str, *names: str) -> Any:
    """The line itself, except that OpenNMT-kpg writes each as a JSON object."""
    record = literal(line) if line.startswith('{"') else None
    if isinstance(record, dict):
        return next((record[name] for name in names if name in record), line)
    return line
