"""The order of a table's rows, where each row holds one phrase."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from extraction.corpora.files import printable
from extraction.corpora.records import Reading
from extraction.corpora.tabular.tables import InputTable, Row, fold
from extraction.errors import UserError

RANKS = ["rank", "ranking", "position", "order"]
SCORES = ["score", "weight", "relevance", "similarity", "probability", "confidence"]


def in_order(table: InputTable, rows: list[Row], key: int, rank: int, reading: Reading) -> list[Row]:
    """A column sorts the rows only if it counts 1, 2, 3. Its name may as well mean scores or places in the text."""
    name = table.columns[rank]
    values = _by_document(table, rows, key, rank)
    if all(map(_counts, values)):
        return sorted(rows, key=lambda row: _number(row[1][rank], table.where(row[0])))
    whole = all(value.is_integer() for numbers in values for value in numbers)
    if fold(name).startswith("rank") and not (_rises(values) or (_rises(values, -1) and not whole)):
        raise UserError(
            f"{table.name}: the column {name!r} does not count 1, 2, 3, so it is unclear whether high or low is best. "
            "Write ranks from 1, or put the best phrase first and remove the column."
        )
    reading.roles[name] = "left out"
    reading.notes.append(f"The column {name} does not count 1, 2, 3, so the phrases keep the order of their rows.")
    check_scores(table, rows, key, reading)
    return rows


def check_scores(table: InputTable, rows: list[Row], key: int, reading: Reading) -> None:
    """Scores cannot sort the rows, since for some systems the lowest is the best."""
    if (place := table.index(*SCORES)) is None:
        return
    try:
        values = _by_document(table, rows, key, place)
    except UserError:
        return
    if not (_rises(values) or _rises(values, -1)):
        reading.warnings.append(
            f"The rows are not in the order of the column {table.columns[place]}. The first row of each document "
            "counts as its best phrase. If that is wrong, sort the rows and import again."
        )


def _by_document(table: InputTable, rows: list[Row], key: int, place: int) -> list[list[float]]:
    values = defaultdict(list)
    for number, cells in rows:
        if cells[place]:
            values[str(cells[key])].append(_number(cells[place], table.where(number)))
    return list(values.values())


def _counts(numbers: list[float]) -> bool:
    """From 0 or 1. Tied phrases may share a rank, or the mean of their ranks."""
    return all(rank == 0 or (1 <= rank <= len(numbers) and (2 * rank).is_integer()) for rank in numbers)


def _rises(values: list[list[float]], sign: int = 1) -> bool:
    return all(sign * first <= sign * second for numbers in values for first, second in pairwise(numbers))


def _number(cell: Any, where: str) -> float:
    try:
        return float(str(cell or "inf").replace(",", "."))
    except ValueError:
        raise UserError(f"{where}: the rank {printable(str(cell), 30)!r} is not a number.") from None
