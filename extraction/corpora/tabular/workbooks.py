"""The cells of an Excel or OpenDocument workbook, as text."""

import io
import marshal
import subprocess
import sys
from collections import defaultdict

from extraction.corpora.files import File, printable
from extraction.corpora.tabular import workbook_process
from extraction.corpora.unpacking import DAMAGE, MB, ZIP, Budget, zip_members
from extraction.errors import UserError

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
MEMORY_FLOOR, MEMORY_A_BYTE = 500 * MB, 50


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def sheets(file: File) -> dict[str, list[tuple[int, list[str]]]]:
    """The filled rows of each visible sheet, with their numbers.

    A sheet loads as a full grid, so a small file with a value in a far corner can ask for any amount of memory, and the
    library aborts when it gets none. It therefore runs in a process of its own, under a limit.
    """
    name, data = str(file), file.read()
    if data.startswith(ZIP):
        _check_expansion(file, Budget(name, len(data)))
    memory = MEMORY_FLOOR + MEMORY_A_BYTE * len(data)
    command = [sys.executable, "-P", workbook_process.__file__, str(memory)]
    result = subprocess.run(command, input=data, capture_output=True)
    if result.returncode:
        cause = printable(result.stderr.decode(errors="replace").strip())
        if result.returncode == workbook_process.UNREADABLE and "limit" not in cause:
            raise UserError(f"{name} is damaged, locked or not a workbook: {cause}.")
        raise UserError(
            f"{name} is damaged, or needs over {memory // MB:,} MB of memory, the limit for a workbook of its size. "
            "Delete any stray cells far from the table, or save it as CSV."
        )
    found, output = defaultdict(list), io.BytesIO(result.stdout)
    while output.tell() < len(result.stdout):
        title, number, cells = marshal.load(output)
        found[title].append((number, [as_text(cell) for cell in cells]))
    return dict(found)


def as_text(value: object) -> str:
    """A workbook holds the id 7 as the number 7.0."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _check_expansion(file: File, budget: Budget) -> None:
    try:
        for _, stream in zip_members(file.on_disk, str(file)):
            while chunk := stream.read(MB):
                budget.spend(len(chunk))
    except DAMAGE as error:
        raise UserError(f"{file} is damaged: {printable(str(error))}.") from error
