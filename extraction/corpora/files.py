"""A file, a folder or an archive as one list of files, and their bytes as text."""

import io
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

import chardet

from extraction.corpora.unpacking import DAMAGE, MAX_FILE_BYTES, MB, unpacked
from extraction.errors import UserError

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
SHOWN_WORDS = 5


@dataclass
class Origin:
    """What the files of one import share."""

    path: Path  # as the user gave it
    scratch: Path
    encoding: str | None = None  # the user's choice; None where they have no way to choose one
    not_unicode: list["File"] = field(default_factory=list)  # the files that were read so


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # inside the folder or archive
    on_disk: Path
    origin: Origin = field(compare=False, repr=False)

    def __str__(self) -> str:
        return printable(str(self.path))

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def folders(self) -> list[str]:
        return [folder.lower() for folder in self.path.parts[:-1]]

    def beside(self, name: str) -> "File | None":
        """Another file in the folder of one that was given by itself, compressed alike."""
        given = self.origin.path
        if not given.is_file() or not given.name.startswith(str(self.path)):
            return None
        path = given.with_name(name + given.name.removeprefix(self.path.name))
        return _files(path, self.origin)[0] if path.is_file() else None

    def open(self) -> IO[bytes]:
        try:
            if self.on_disk.stat().st_size > MAX_FILE_BYTES:
                limit = f"{MAX_FILE_BYTES // MB:,} MB"
                raise UserError(f"{self} is over the limit of {limit} for one file. Split it into several.")
            return self.on_disk.open("rb")
        except OSError as error:
            raise UserError(f"{self} cannot be read: {error.strerror}.") from error

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def text(self) -> str:
        return "".join(self.lines())

    def lines(self, newline: str | None = None, errors: str = "strict") -> Iterator[str]:
        try:
            with io.TextIOWrapper(self.open(), self.encoding, errors, newline) as stream:
                yield from stream
        except UnicodeError:
            flawed = (number for number, line in enumerate(self.lines(errors="replace"), 1) if "\ufffd" in line)
            line = next(flawed, 1) if errors == "strict" else 1
            encoding = self.encoding.lower().removesuffix("-sig").upper()
            problem = f"{self}, line {line}: a character here is not valid {encoding}. Save the file as UTF-8"
            if self.origin.encoding is None:
                raise UserError(f"{problem}.") from None
            raise UserError(f"{problem}, or choose its encoding.", command="Use --encoding NAME.") from None

    @cached_property
    def encoding(self) -> str:
        """A choice does not apply to a file that is Unicode, so that one choice can serve a folder of mixed files."""
        marked = json.detect_encoding(self.read(4))  # by a byte-order mark, or by the zeros of UTF-16
        if marked != "utf-8":
            return marked
        if self._is_utf_8():
            return "utf-8"
        encoding = self.origin.encoding or ("utf-8" if self.suffix in JSON_SUFFIXES else self._detected())
        if not encoding.lower().startswith("utf"):
            self.origin.not_unicode.append(self)
        return encoding

    def _is_utf_8(self) -> bool:
        try:
            with io.TextIOWrapper(self.open(), "utf-8") as stream:
                # ISO-2022-JP writes Japanese in ASCII, after this escape.
                return not any("\x1b$" in chunk for chunk in iter(lambda: stream.read(MB), ""))
        except UnicodeError:
            return False

    def _detected(self) -> str:
        """chardet also reads the encoding that HTML or XML declares."""
        if encoding := chardet.detect(self.read(), max_bytes=MAX_FILE_BYTES, prefer_superset=True)["encoding"]:
            return encoding
        raise UserError(f"{self} is not a kind of file that KeyJury reads. Save it as text, CSV, Excel or JSON.")


def encoding_notes(origin: Origin) -> list[str]:
    """For each encoding that is not Unicode, a few words in which a wrong one shows."""
    by_encoding = defaultdict(list)
    for file in origin.not_unicode:
        by_encoding[file.encoding].append(file)
    notes = []
    for encoding, (first, *others) in by_encoding.items():
        lines = (line for file in [first, *others] for line in file.lines(errors="replace") if not line.isascii())
        words = (word for line in islice(lines, 100) for word in re.split(r'[\s,;"<>]+', line) if not word.isascii())
        shown = ", ".join(printable(word, 20) for word in islice(dict.fromkeys(words), SHOWN_WORDS))
        names = f"{first} and {len(others):,} more" if others else first
        way_out = "save as UTF-8" if origin.encoding is None else "choose the encoding or save as UTF-8"
        notes.append(f"Read {names} as {encoding}, which gives the words {shown}. If they are wrong, {way_out}.")
    return notes


def read_text(path: str | Path) -> str:
    """A text file in any usual encoding, with `\\n` for every line end."""
    with one_file(path) as file:
        return file.text()


def printable(text: str, limit: int = 200) -> str:
    """A user's value, fit for a one-line message."""
    return "".join(c if c.isprintable() else " " for c in text[:limit]) + ("…" if len(text) > limit else "")


@contextmanager
def one_file(path: str | Path) -> Iterator[File]:
    with files_of(path) as files:
        if len(files) > 1:
            raise UserError(f"{path} holds {len(files):,} files. Choose one file.")
        yield files[0]


@contextmanager
def files_of(path: str | Path, encoding: str | None = None) -> Iterator[list[File]]:
    """In natural order, so that a folder and its archive read alike."""
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise UserError(f"{encoding!r:.40} is not a known encoding. Give a name such as windows-1250.") from None
    with tempfile.TemporaryDirectory(prefix="keyjury-files-") as scratch:
        files = _files(Path(path), Origin(Path(path), Path(scratch), encoding))
        yield sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(file.path)))


def _files(path: Path, origin: Origin) -> list[File]:
    try:
        files = [File(name, on_disk, origin) for name, on_disk in unpacked(path, origin.scratch)]
    except FileNotFoundError:
        raise UserError(f"There is no file or folder at {path}.") from None
    except DAMAGE as error:
        raise UserError(f"{path.name} is damaged, locked or unreadable: {printable(str(error))}.") from error
    if not files:
        raise UserError(f"{path.name or path} holds no files.")
    return files
