"""What every reader gives."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from extraction.common.wording import count
from extraction.corpora import AUTHOR
from extraction.corpora.files import File, Origin, encoding_notes, printable
from extraction.corpora.splits import named_by_files, named_in_path
from extraction.errors import UserError

MAX_DOCUMENT = 12_000_000  # characters
# PostgreSQL stores no NUL, and no database stores half of a surrogate pair.
UNFIT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
# Soft hyphens and word joiners go. Zero-width spaces and marks go unless they touch a script or emoji that uses them.
INVISIBLE = re.compile(
    "\xad\n?|\u2060|(?<![\u0590-\u1dff\u2070-\U0010ffff])[\u200b-\u200f\u202a-\u202e\u2066-\u2069]++"
    "(?![\u0590-\u1dff\u2070-\U0010ffff])"
)
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")


@dataclass(slots=True)
class Record:
    """A document, or in a file of keyphrases just its id and list."""

    where: str
    key: str
    title: str = ""
    text: str = ""
    split: str = ""
    extra: dict[str, str] = field(default_factory=dict)
    lists: dict[str, Any] = field(default_factory=dict)  # by source: a list, or a cell that is yet to be divided
    lists_where: str = ""  # if the lists come from another file


@dataclass
class Reading:
    format: str
    records: Iterable[Record]
    total: int | None = None
    header: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    author_label: str = AUTHOR
    separator: str = ""  # the user's choice, or else the one that the format fixes
    as_written: bool = False
    invented_ids: int = 0
    by_uri: bool = False  # whether the corpus has a vocabulary, so that a column of URIs can be read
    origin: Origin | None = None

    def note_encodings(self) -> None:
        """Once the records are through, and while their files are open. A detected encoding may be wrong."""
        if self.origin:
            (self.notes if self.origin.encoding else self.warnings).extend(encoding_notes(self.origin))


def check_size(record: Record) -> Record:
    if len(record.title) + len(record.text) > MAX_DOCUMENT:
        raise UserError(f"{record.where}: this document is over the limit of {MAX_DOCUMENT:,} characters. Split it.")
    return record


def clean(text: str) -> str:
    """Text that any database stores and any page shows, with `\\n` for each line end."""
    if not text.replace("\n", "").isprintable():  # several times quicker than the pattern
        text = UNFIT.sub(_replacement, TERMINAL_COLOUR.sub("", text).replace("\r\n", "\n"))
        text = INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", text)


def _replacement(match: re.Match[str]) -> str:
    if match[0] in "\r\v\f\x85":
        return "\n"
    return "\ufffd" if "\ud800" <= match[0] <= "\udfff" else ""


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def split_of(file: File) -> str:
    """The split that the innermost such folder names."""
    return next(filter(None, map(named_in_path, reversed(file.folders))), "")


def splits_of(files: list[File]) -> dict[File, str]:
    """For files that each hold many documents. One file by itself is no split."""
    named = zip(files, named_by_files([file.path.stem for file in files]), strict=True)
    return {file: (name or split_of(file)) if len(files) > 1 else "" for file, name in named}


def some(names: Iterable[object], shown: int = 5) -> str:
    """`a, b, c and 7 more`"""
    names = list(names)
    listed = ", ".join(printable(str(name), 60) for name in names[:shown])
    return listed + (f" and {len(names) - shown:,} more" if len(names) > shown else "")


def left_out(files: list[File], used: list[File]) -> list[str]:
    """A warning on the files that were not read, if there are any."""
    others = sorted(map(str, set(files) - set(used)))
    return [f"Left out {count(len(others), 'other file')}: {some(others)}."] if others else []
