"""The files in a folder, an archive or a compressed file, within limits on how far they may expand."""

import bz2
import gzip
import lzma
import os
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

from extraction.errors import UserError

MB = 1_000_000
MAX_FILE_BYTES = 1000 * MB
MAX_UNPACKED_BYTES = 20_000 * MB
MAX_MEMBERS = 1_000_000
# Text packs to a third or a tenth of its size. A small archive may well be repetitive, hence the floor.
MAX_EXPANSION, EXPANSION_FLOOR = 100, 128 * MB

COMPRESSIONS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
ZIP = b"PK\x03\x04"
OFFICE_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml", "word/document.xml"}  # such a ZIP is one file
DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)

Member = tuple[PurePosixPath, Path]  # its name as the user knows it, and where its bytes are


class Budget:
    """How far a packed file may expand. Bytes are counted as they come, whatever its headers claim."""

    def __init__(self, name: str, packed_size: int) -> None:
        self.name = name
        self.limit = self.left = min(max(EXPANSION_FLOOR, MAX_EXPANSION * packed_size), MAX_UNPACKED_BYTES)

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise UserError(
                f"{self.name} expands to over {self.limit // MB:,} MB, the limit for a compressed file of its size. "
                "If you trust it, unpack it or save it as plain files."
            )

    def copy(self, source: IO[bytes], scratch: Path) -> Path:
        """The copy has a made-up name, so no name in an archive reaches the disk."""
        descriptor, path = tempfile.mkstemp(dir=scratch)
        with open(descriptor, "wb") as target:
            while chunk := source.read(MB):
                self.spend(len(chunk))
                target.write(chunk)
        return Path(path)


def unpacked(path: Path, scratch: Path) -> Iterator[Member]:
    """Without hidden files. Whatever has to be unpacked goes into the folder `scratch`."""
    if path.is_dir():
        yield from _folder(path, scratch)
        return
    title, size = path.name, path.stat().st_size
    if not path.is_file():  # a pipe can be read only once
        with path.open("rb") as pipe:
            path = Budget(title, MAX_FILE_BYTES // MAX_EXPANSION).copy(pipe, scratch)
    name, path = _decompressed(PurePosixPath(title), path, Budget(title, size), scratch)
    if (members := _members(path, title)) is None:
        yield name, path
        return
    budget = Budget(title, size)
    for count, (inner, stream) in enumerate(members, 1):
        _check_count(title, count)
        member = PurePosixPath(inner.replace("\\", "/"))
        if member.is_absolute() or ".." in member.parts or ":/" in str(member)[:3]:
            raise UserError(f"{title} holds {inner[:200]!r}, whose path leads outside the archive. Create it again.")
        if not _is_hidden(member):
            yield _decompressed(member, budget.copy(stream, scratch), budget, scratch)


def _check_count(title: str, count: int) -> None:
    if count > MAX_MEMBERS:
        raise UserError(f"{title} is over the limit of {MAX_MEMBERS:,} files in an archive.")


def _folder(root: Path, scratch: Path) -> Iterator[Member]:
    def refuse(error: OSError) -> None:
        raise error

    for folder, _, names in os.walk(root, onerror=refuse):
        for path in (Path(folder, name) for name in names):
            name = PurePosixPath(path.relative_to(root))
            if _is_hidden(name) or not path.is_file():
                continue
            if name.suffix.lower() == ".gz":
                name, path = _decompressed(name, path, Budget(name.name, path.stat().st_size), scratch)
            yield name, path


def _is_hidden(path: PurePosixPath) -> bool:
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in path.parts)


def _start(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(263)


def _decompressed(name: PurePosixPath, path: Path, budget: Budget, scratch: Path) -> Member:
    """A compressed file passes for the file that it holds."""
    start = _start(path)
    for magic, opened in COMPRESSIONS.items():
        if start.startswith(magic):
            with opened(path) as stream:
                inner = name.with_suffix("") if name.suffix.lower() in (".gz", ".bz2", ".xz") else name
                return inner, budget.copy(stream, scratch)
    return name, path


def _members(path: Path, title: str) -> Iterator[tuple[str, IO[bytes]]] | None:
    """None for a file that is no archive."""
    start = _start(path)
    if start[257:] in (b"ustar\0", b"ustar "):
        return _tar_members(path, title)
    if start.startswith(ZIP):
        with zipfile.ZipFile(path) as archive:
            return zip_members(path, title) if OFFICE_PARTS.isdisjoint(archive.namelist()) else None
    return None


def zip_members(path: Path, title: str) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(path) as archive:
        _check_count(title, sum(not name.endswith("/") for name in archive.namelist()))
        for member in archive.infolist():
            # Python inflates the other methods a whole block at a time, however large that turns out.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise UserError(f"{title} uses an unusual compression. Save it as an ordinary ZIP file.")
            if member.flag_bits & 1:
                raise UserError(f"{title} is locked with a password. Save it without a password.")
            if not member.filename.endswith("/"):
                with archive.open(member) as stream:
                    yield member.filename, stream


def _tar_members(path: Path, title: str) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(path, "r:") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content
            elif not member.isdir():
                raise UserError(f"{title} holds a link or device, {member.name[:200]!r}. Include only ordinary files.")
