"""Reading many files, some of which may be faulty. All of those are named at once, and can be left out."""

from collections.abc import Callable, Iterable, Iterator

from extraction.common.wording import count
from extraction.corpora.files import File
from extraction.corpora.records import Record, check_size, some
from extraction.errors import UserError

EXPLAINED, NAMED = 10, 200  # faulty files in one message


class BadFiles(UserError):
    """Some of several files cannot be read."""

    choice = "skip_bad_files"  # the field of `Columns` that answers it

    def __init__(self, faults: dict[File, UserError], others: bool) -> None:
        errors = list(faults.values())
        them = "it" if len(faults) == 1 else "them"
        way_out = f"Correct {them}, or leave {them} out and import the rest." if others else ""
        commands = " ".join(dict.fromkeys(error.command for error in errors if error.command))
        message = "\n".join([f"{count(len(faults), 'file')} cannot be read.", *_explained(faults), way_out])
        super().__init__(message.strip(), command=f"{commands} Use --skip-bad-files.".strip() if others else commands)
        self.header: list[str] = next((error.header for error in errors if hasattr(error, "header")), [])


def each_file(
    files: list[File], read: Callable[[File], Iterable[Record]], skip: bool, warnings: list[str]
) -> Iterator[Record]:
    """The records of all files. With `skip`, a faulty file gives none of its records, and a warning names it."""
    faults: dict[File, UserError] = {}
    for file in files:
        try:
            records = map(check_size, read(file))
            yield from list(records) if skip else records
        except UserError as error:
            if len(files) == 1:
                raise
            faults[file] = error
    others = len(faults) < len(files)
    if faults and not (skip and others):
        raise BadFiles(faults, others)
    if faults:
        warnings.append(" ".join([f"Left out {count(len(faults), 'file')} with faults.", *_explained(faults)]))


def _explained(faults: dict[File, UserError]) -> list[str]:
    lines = [str(error) for error in list(faults.values())[:EXPLAINED]]
    rest = list(faults)[EXPLAINED:]
    return [*lines, f"The others are {some(rest, NAMED)}."] if rest else lines
