"""CSV, TSV and workbooks as people save them: any usual encoding and separator, titles above, empty rows between."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import Any

from extraction.corpora.files import File, printable
from extraction.corpora.tabular import workbooks
from extraction.corpora.unpacking import MAX_FILE_BYTES
from extraction.errors import UserError

Row = tuple[int, list[Any]]  # its number in the file, and its cells
HEADER_WITHIN = 30  # rows that are not empty
MAX_COLUMNS = 2000
FIRST_ROWS = 200  # by which a column is recognised
UNDIVIDED = "\x1f"  # the separator of a table with one column, whose commas are text
BLANK = re.compile(r"\s*+(```\w*+\s*+)?")  # or the fence round a chatbot's answer
NAME = re.compile(r"[^,;\t|]{1,100}")  # under the wrong separator, `a,b` would pass for the tag AB
FORMULA = re.compile(r"'*[=+\-@\t\r]")
TEXT_FORMULA = re.compile(r'="([^"]*+)"')  # exports write ="007", so that Excel keeps the zeros
R_CELL = r'(?:"(?:[^"\\\n]|\\.)*+"|[-\d.]++|NA)'
R_TABLE = re.compile(rf'(?=.*"){R_CELL}(?: {R_CELL})*+\n(?:{R_CELL} )+"')

csv.field_size_limit(MAX_FILE_BYTES)


@dataclass
class InputTable:
    name: str
    columns: list[str]
    rows: Callable[[], Iterator[Row]]  # each as wide as the header; none empty
    format: str = "CSV"
    unit: str = "line"
    notes: list[str] = field(default_factory=list)
    known_size: int | None = None

    @cached_property
    def size(self) -> int:
        return sum(1 for _ in self.rows()) if self.known_size is None else self.known_size

    @cached_property
    def first_rows(self) -> list[list[Any]]:
        return [cells for _, cells in islice(self.rows(), FIRST_ROWS)]

    @cached_property
    def _folded(self) -> list[str]:
        return [fold(column) for column in self.columns]

    def index(self, *names: str) -> int | None:
        """The position of the first of these columns that the table has, however its name is written."""
        folded = self._folded
        for name in map(fold, names):
            if folded.count(name) > 1:
                raise UserError(f"{self.name} has two columns named {self.columns[folded.index(name)]!r}. Rename one.")
            if name in folded:
                return folded.index(name)
        return None

    def where(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"


def fold(name: str) -> str:
    """`Author Keywords`, `author_keywords` and `AUTHOR-KEYWORDS` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


def guard(text: str) -> str:
    """A CSV cell that no spreadsheet will run as a formula."""
    return "'" + text if FORMULA.match(text) else text


def unguard(cell: str) -> str:
    if cell.startswith('="') and (formula := TEXT_FORMULA.fullmatch(cell)):
        return formula[1]
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def is_spaced(file: File) -> bool:
    """Whether a file opens like a table of quoted cells with spaces between them."""
    return bool(R_TABLE.match("".join(islice(file.lines(), 2))))


def table_of(file: File, expect: Collection[str], sheet: str = "", needed: Collection[str] = ()) -> InputTable:
    """The header, the separator and the sheet are those that show most of the column names in `expect`.

    A sheet with one of the `needed` columns goes before any without. The rows can be read while the file is open.
    """
    known = set(map(fold, expect))
    if not workbooks.is_workbook(file.read(8)):
        return _delimited(file, known)
    return _workbook(file, known, set(map(fold, needed)), sheet)


@dataclass(frozen=True, order=True)
class _Header:
    """A row that may be the header. The greatest is the likeliest."""

    known: int = 0
    divided: bool = False
    agreeing: int = 0  # rows from here on that are as wide as it
    earliness: int = 0
    cells: list[str] = field(default_factory=list, compare=False)
    plain: bool = field(default=False, compare=False)  # the first row, with known names, and all rows as wide


def _header(rows: Iterable[Row], known: set[str]) -> _Header:
    top: list[Row] = list(islice((row for row in rows if "".join(row[1]).strip()), HEADER_WITHIN))
    candidates = [_Header()]
    for position, (number, cells) in enumerate(top):
        filled = [cell for cell in cells[:MAX_COLUMNS] if cell.strip()]
        matches = len(known & {fold(cell) for cell in filled if NAME.fullmatch(cell)})
        agreeing = sum(len(other) == len(cells) for _, other in top[position:])
        divided = len(filled) > 1 or cells in (["", "0"], ["", "x"])  # a pandas series, or a vector of R
        candidates.append(_Header(matches, divided, agreeing, -number, cells, matches > 1 and agreeing == len(top) > 1))
    return max(candidates)


def _table(name: str, header: _Header, read: Callable[[], Iterator[Row]], format: str, unit: str) -> InputTable:
    if not header.cells:
        raise UserError(f"{name} is empty.")
    width, header_line = len(header.cells), -header.earliness
    if width > MAX_COLUMNS:
        raise UserError(f"{name} is over the limit of {MAX_COLUMNS:,} columns.")

    def rows() -> Iterator[Row]:
        for number, cells in read():
            # The header comes again where exports were joined end to end.
            if number <= header_line or cells == header.cells or BLANK.fullmatch("".join(cells)):
                continue
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    raise UserError(
                        f"{name}, {unit} {number}: this row has {len(cells)} cells, but the header has {width}. "
                        "Put quotes around any cell that holds the separator, and give every column a name."
                    )
                cells = (cells + [""] * width)[:width]
            yield number, cells

    columns = [printable(cell).strip() or f"column {place}" for place, cell in enumerate(header.cells, 1)]
    return InputTable(name, columns, rows, format, unit)


def _workbook(file: File, known: set[str], needed: set[str], wanted: str) -> InputTable:
    name, sheets = str(file), workbooks.sheets(file)
    if wanted:
        chosen = {title: rows for title, rows in sheets.items() if fold(title) == fold(wanted)}
        if not chosen:
            raise UserError(f"{name} has no sheet {wanted!r}; it has {', '.join(sheets)}.")
        sheets = chosen
    headers = {title: _header(rows, known) for title, rows in sheets.items()}
    if not headers:
        raise UserError(f"{name} is empty.")
    merits = {
        title: (not needed.isdisjoint(map(fold, header.cells)), header.known, header.divided)
        for title, header in headers.items()
    }
    best, *rivals = [title for title in merits if merits[title] == max(merits.values())]
    if rivals and headers[best].known:
        raise UserError(
            f"{name} has a suitable table on the sheets {', '.join([best, *rivals])}. Choose one.",
            command="Use --sheet.",
        )
    table = _table(name, headers[best], partial(iter, sheets[best]), "Excel", "row")
    if others := [title for title in sheets if title != best]:
        table.notes.append(f"Read the sheet {best}, and not {', '.join(others)}.")
    return table


def _delimited(file: File, known: set[str]) -> InputTable:
    name = str(file)
    if is_spaced(file):
        raise UserError(
            f"{name} seems to be a table with spaces between its cells, as R's write.table saves it. "
            "Save it as CSV, in R with write.csv."
        )

    def read(delimiter: str, **dialect: Any) -> Iterator[Row]:
        reader = csv.reader(file.lines(newline=""), delimiter=delimiter, skipinitialspace=True, **dialect)
        number = 1
        try:
            for cells in reader:
                if reader.line_num > number and dialect.get("strict") and _swallows_rows(cells, delimiter):
                    raise csv.Error
                yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            raise UserError(
                f"{name}, line {number}: a cell has an unmatched quote. "
                'Close the quote, and write "" for a quote inside it.'
            ) from error

    headers = {delimiter: _header(read(delimiter), known) for delimiter in ",;\t|"}
    # Under a wrong separator, a line within a quoted cell can look like a header too.
    delimiter = max(headers, key=lambda mark: (headers[mark].plain, headers[mark]))
    header, quoting = headers[delimiter], csv.QUOTE_MINIMAL
    if len(header.cells) == 1:
        delimiter = UNDIVIDED
    elif delimiter == "\t" and _never_quotes(read):
        quoting = csv.QUOTE_NONE
    rows = partial(read, delimiter, quoting=quoting, strict=True)
    return _table(name, header, rows, "TSV" if delimiter == "\t" else "CSV", "line")


def _swallows_rows(cells: list[str], delimiter: str) -> bool:
    """Whether two stray quotes have made one cell of several rows, each of which starts with an id like the first."""
    lines = [line for line in delimiter.join(cells).splitlines() if line]
    if len(lines) < 2 or any(line.count(delimiter) < len(cells) - 1 for line in lines):
        return False
    opening = re.sub(r"\d+", r"\\d+", re.escape(cells[0])) + re.escape(delimiter) + r"(?!\d{3})"
    return bool(re.fullmatch(r"\S{0,40}\d", cells[0])) and all(re.match(opening, line) for line in lines)


def _never_quotes(read: Callable[..., Iterator[Row]]) -> bool:
    """Web of Science and most scripts write tabs with no quoting, so a text may open with a quotation."""
    _, first = next(read("\t", quoting=csv.QUOTE_NONE))
    if first and all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in first):  # as R writes it
        return False
    widths = Counter(len(cells) for _, cells in read("\t", quoting=csv.QUOTE_NONE) if cells)
    try:
        rows = sum(1 for _, cells in read("\t", strict=True) if cells)
    except UserError:
        return len(widths.keys() - {1}) <= 2  # the header may lack the tab that ends each row
    return len(widths) == 1 and rows < widths.total()  # every line is a whole row, but quotes would join some
