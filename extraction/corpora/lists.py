"""One source's lists, from the cells that a reader found for each document."""

from collections import defaultdict

from extraction.common.wording import count
from extraction.corpora.doubts import check_cells, check_phrases
from extraction.corpora.records import Reading, some
from extraction.corpora.tabular.cells import MISSING, Cell, Parts, clean_phrases, divide_column, listed, own_separator
from extraction.corpora.tabular.jsons import NULL
from extraction.corpora.vocabulary import Vocabulary
from extraction.errors import UserError

ALSO_WORDS = ("NA", "N/A", "n/a", "null", "NULL", "none")  # missing values only among cells that hold longer lists


def phrase_lists(
    cells: dict[str, list[Cell]], source: str, reading: Reading, vocabulary: Vocabulary | None = None
) -> dict[str, list[str]]:
    """A document has several cells where a table has a row for each phrase. This empties `cells`."""
    has_rows = any(len(rows) > 1 for rows in cells.values())
    if has_rows and not reading.separator:
        _refuse_repeated_lists(cells)
    keys, column, missing, unsure = [], [], {}, {}
    for key, rows in cells.items():
        for where, cell in rows:
            word = cell.strip() if isinstance(cell, str) else ""
            if cell is NULL or word in MISSING:
                missing[key] = word or "null"
                continue
            if word in ALSO_WORDS and not has_rows:
                unsure[key] = word
            for part in (cell or [""]) if type(cell) is Parts else [cell]:
                keys.append(key)
                column.append((where, listed(vocabulary.labelled(part, where) if vocabulary else part, where)))
    cells.clear()
    if not reading.as_written:
        check_cells(column)
    # With a phrase a row, a comma belongs to its phrase.
    divided = divide_column(column, reading.separator or ("none" if has_rows else ""))
    found = [(where, phrases) for (where, _), phrases in zip(column, divided, strict=True)]
    column.clear()
    if vocabulary:
        divided, found = vocabulary.spelled(divided), vocabulary.others(found)
        if others := dict.fromkeys(phrase for _, phrases in found for phrase in phrases):
            reading.notes.append(
                f"Phrases of {source} that are not in the vocabulary, and are kept as text: {some(others)}."
            )
    reading.warnings += check_phrases(source, found, reading.as_written)
    by_key = defaultdict(list)
    for key, phrases in zip(keys, divided, strict=True):
        by_key[key].append(phrases)
    missing = {key: word for key, word in missing.items() if key not in by_key}
    if any(len(phrases) > 1 for phrases in divided):
        missing |= unsure
    if missing:
        reading.notes.append(
            f"The source {source} has no list for {count(len(missing), 'document')} where it says "
            f"{some(dict.fromkeys(missing.values()))}: {some(missing)}."
        )
    return {key: _joined(parts) for key, parts in by_key.items() if key not in missing}


def _joined(lists: list[list[str]]) -> list[str]:
    return lists[0] if len(lists) == 1 else clean_phrases((phrase for phrases in lists for phrase in phrases), "")


def _refuse_repeated_lists(cells: dict[str, list[Cell]]) -> None:
    """An id may come once for each of its phrases, but not twice with a whole list."""
    filled = [cell for rows in cells.values() for _, cell in rows if cell]
    in_a_phrase = ("", "comma") if len(filled) > 1.5 * len(cells) else ("",)
    lists = sum(
        cell[0] == "[" or own_separator(cell) not in in_a_phrase if isinstance(cell, str) else isinstance(cell, list)
        for cell in filled
    )
    if lists * 2 >= len(filled) > 0:
        key, rows = next((key, rows) for key, rows in cells.items() if len(rows) > 1)
        raise UserError(
            f"{rows[1][0]}: the id {key!r} already has a list at {rows[0][0]}. Give each document only one list."
        )
