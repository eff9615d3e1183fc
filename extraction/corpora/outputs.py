"""A system's keyphrases for a corpus that is already stored: a table, or a file for each document."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from extraction.common.wording import count
from extraction.corpora import AUTHOR, ranks
from extraction.corpora.by_line import Order, has_ids, read_lines
from extraction.corpora.faults import each_file
from extraction.corpora.files import File
from extraction.corpora.formats import refuse_columns, refuse_other_kinds, sheets, texts
from extraction.corpora.ids import Ids
from extraction.corpora.lists import phrase_lists
from extraction.corpora.options import Columns
from extraction.corpora.records import Reading, Record, left_out, one_line, some
from extraction.corpora.survey import SAMPLES, Summary, summarise
from extraction.corpora.tabular.cells import MISSING
from extraction.corpora.tabular.columns import (
    AS_WORDS,
    LIKELY_IDS,
    NAMES,
    PREDICTED,
    ROW_LABELS,
    SYSTEM,
    ColumnError,
    find,
    named,
    numbered,
    paired,
    parts,
    unnamed,
)
from extraction.corpora.tabular.systems import guess_systems
from extraction.corpora.tabular.tables import InputTable, Row, fold, is_spaced, unguard
from extraction.corpora.tabular.workbooks import is_workbook
from extraction.corpora.vocabulary import Vocabulary
from extraction.errors import UserError

IDS = ["document", "doc", "article", *LIKELY_IDS, "name", "custom id"]
PHRASES = [*PREDICTED, "term", "label", "labels"]
URIS = ["uri", "uris"]
PER_DOCUMENT = [".annif", *sorted(texts.KEY_SUFFIXES), ".json", ".txt", ".text", ".md"]


def read_output(
    files: list[File],
    keys: Collection[str],
    source: str,
    columns: Columns,
    splits: Mapping[str, Sequence[str]] | None = None,
    vocabulary: Vocabulary | None = None,
) -> tuple[dict[str, list[str]], Summary]:
    """The phrases of each document that the corpus has. `keys` and `splits` give its ids, in its order."""
    ids, order = Ids(keys), Order(list(keys), splits or {})
    refuse_other_kinds(files)
    reading = _read(files, ids, order, source, columns)
    reading.by_uri, reading.origin = vocabulary is not None, files[0].origin
    reading.separator, reading.as_written = columns.separator or reading.separator, columns.as_written
    cells: dict[str, list[tuple[str, Any]]] = defaultdict(list)
    unknown: dict[str, None] = {}
    for record in reading.records:
        if (key := ids.find(record.key)) is None:
            unknown[record.key] = None
        else:
            cells[key].append((record.where, record.lists[source]))
    if not cells:
        found = f"its ids are {some(unknown, 3)}" if unknown else "it has no rows"
        raise UserError(f"No id in {some(files, 1)} is in the corpus: {found}, and the corpus has {some(keys, 3)}.")
    reading.note_encodings()
    lists = phrase_lists(cells, source, reading, vocabulary)
    if respelled := ids.respelled:
        reading.notes.append(f"Matched {count(len(respelled), 'id')} written differently: {some(respelled, 3)}.")
    if unknown:
        reading.warnings.append(
            f"Left out {count(len(unknown), 'unknown id')}, not in the corpus: {some(unknown, 10)}."
        )
    if missing := [key for key in keys if key not in lists]:
        reading.warnings.append(
            f"Missing {count(len(missing), 'document')} of the corpus, which a study of this source will leave out: "
            f"{some(missing, 10)}."
        )
    return lists, summarise(reading, len(lists), {source: lists}, [Record("", key) for key in islice(lists, SAMPLES)])


def _read(files: list[File], ids: Ids, order: Order, source: str, columns: Columns) -> Reading:
    tables = [file for file in files if file.suffix in sheets.SUFFIXES] if len(files) > 1 else files
    named_for_ids = [file for file in files if file.path.stem in ids.keys and file.suffix in PER_DOCUMENT]
    if len(files) == 1 and files[0].suffix in sheets.SUFFIXES:
        named_for_ids = []
    if named_for_ids or not tables:
        refuse_columns(columns)
        return _key_files(files, named_for_ids or files, source, columns)
    chosen = filter(None, [columns.id, columns.keyphrases])
    expect = [*chosen, *NAMES["id"], *IDS, *NAMES["keyphrases"], *PHRASES, *ranks.RANKS, source]
    needed = [columns.id] if columns.id else [*NAMES["id"], "document", "doc", *PREDICTED[:3], "keyphrases", "keywords"]
    if len(files) == 1 and not (columns.id or columns.keyphrases or columns.sheet) and _is_lines(files[0], ids, expect):
        return read_lines(files[0], ids, order, source)
    reading = Reading("", (), warnings=left_out(files, tables))

    def records(file: File) -> Iterator[Record]:
        table = sheets.table_of(file, columns.sheet, expect, needed, "keyphrases")
        return _rows(table, ids, order if len(tables) == 1 else Order([], {}), source, columns, reading)

    reading.records = each_file(tables, records, columns.skip_bad_files, reading.warnings)
    return reading


def _is_lines(file: File, ids: Ids, expect: list[str]) -> bool:
    """Whether a file has no header. Phrases such as "document" and "label" can make a list look like one."""
    if file.suffix in sheets.SUFFIXES - {".tsv", ".tab"} or is_workbook(file.read(8)):
        return False
    if file.suffix in texts.HTML | {".pdf"}:
        raise UserError(f"{file} is not a kind of file that holds keyphrases. Give a table, JSON or plain text.")
    if sheets.opens_json(file) or is_spaced(file):
        return False
    try:
        table = sheets.table_of(file, "", expect, (), "keyphrases")
        key = find(table, Columns(), "id", *IDS)
        if key is not None and (fold(table.columns[key]).endswith("id") or _holds_ids(table, key, ids)):
            return False
        if len(table.columns) == 1 and table.index(*PREDICTED[:3], "keyphrases", "keywords") is not None:
            return False
    except UserError:
        pass
    return file.suffix not in sheets.SUFFIXES or has_ids(list(islice(file.lines(), 20)), ids)


def _key_files(files: list[File], likely: list[File], source: str, columns: Columns) -> Reading:
    """Where a document has several files, such as its text and its keys, one kind is read."""
    suffixes = {file.suffix for file in likely}
    suffix = next((suffix for suffix in PER_DOCUMENT if suffix in suffixes), None)
    if suffix is None:
        raise UserError(f"Found no keyphrases in {some(files)}. Give a table, JSON, or a text file for each document.")
    chosen = [file for file in files if file.suffix == suffix]
    chosen = [file for file in chosen if texts.KEY_FOLDERS & set(file.folders[-1:])] or chosen
    keys = dict(zip(chosen, texts.ids_of(chosen), strict=True))

    def records(file: File) -> list[Record]:
        return [Record(str(file), one_line(keys[file]), lists={source: texts.key_cell(file, columns)})]

    reading = Reading(f"{suffix} files", (), warnings=left_out(files, chosen))
    reading.records = each_file(chosen, records, columns.skip_bad_files, reading.warnings)
    return reading


def _holds_ids(table: InputTable, place: int, ids: Ids) -> bool:
    known = {row[place] for row in table.first_rows if isinstance(row[place], str) and ids.knows(row[place].strip())}
    return len(known) * 2 > len({str(row[place]) for row in table.first_rows}) and len(known) >= min(2, table.size)


def _id_column(table: InputTable, ids: Ids, columns: Columns) -> int | None:
    """None for a table whose rows can only be matched in order."""
    key = find(table, columns, "id", *IDS)
    if columns.id or not table.size:
        return key
    if key is not None:
        values = [row[key] for row in table.first_rows]
        is_text = any(
            isinstance(value, list) or (isinstance(value, str) and len(value.split()) > 5) for value in values
        )
        if _holds_ids(table, key, ids) or (any(values) and not is_text):
            return key
    labels = table.index(*ROW_LABELS, "index", "idx")
    # An index that merely counts the rows is an id only if the corpus has all of its numbers.
    if labels is not None:
        written = [str(cells[labels]) for _, cells in table.rows()]
        if all(map(ids.knows, written)) or written != list(map(str, range(len(ids.keys)))):
            return labels
    for place in range(len(table.columns)):
        if place != labels and _holds_ids(table, place, ids):
            if ids.knows(table.columns[place]):
                raise UserError(f"{table.name} seems to have no header. Add a first row such as id,keyphrases.")
            raise _no_ids(table, f"The column {table.columns[place]!r} may hold them. Call it id, or choose it.")
    return None


def _no_ids(table: InputTable, advice: str) -> ColumnError:
    return ColumnError(table, f"has no column for the documents' ids. {advice}", command="Use --id-column.")


def _rows(
    table: InputTable, ids: Ids, order: Order, source: str, columns: Columns, reading: Reading
) -> Iterator[Record]:
    key, rows = _id_column(table, ids, columns), list(table.rows())
    in_order = (order.matched(len(rows), len(rows), reading) or []) if key is None else []
    if key is None and not in_order:
        raise _no_ids(table, order.mismatch(count(len(rows), "row")) if order.keys else "Call it id, or choose it.")
    by_uri = reading.by_uri and not columns.keyphrases
    places = (by_uri and _uri_column(table, rows)) or _phrase_columns(table, source, columns, key)
    rank = next((place for place in [table.index(*ranks.RANKS)] if place not in (key, *places)), None)
    roles = {key: "id", rank: "rank"} | dict.fromkeys(places, f"source {source}")
    reading.format, reading.header = table.format, table.columns
    reading.roles |= {name: roles[place] for place, name in enumerate(table.columns) if place in roles}
    reading.notes += table.notes
    as_words = fold(table.columns[places[0]]) == fold(AS_WORDS)
    if key is not None:
        rows = _of_source(table, rows, source, key)
        if rank is None:
            ranks.check_scores(table, rows, key, reading)
        else:
            rows = ranks.in_order(table, rows, key, rank, reading)
    is_parts = places == parts(table)
    one_phrase_a_row = key is not None and reading.roles.get(table.columns[rank or 0]) == "rank"
    for position, (number, cells) in enumerate(rows):
        where, written = table.where(number), in_order[position] if key is None else cells[key]
        if not isinstance(written, str) or not written.strip():
            raise UserError(f"{where}: the document's id is missing. Write it in every row.")
        cell = cells[places[0]]
        if len(places) > 1:
            cell = (sheets.parts_of if is_parts else sheets.numbered_phrases)(cells, places)
        if cell is None:
            raise UserError(f"{where}: the field {table.columns[places[0]]!r} is missing. Write [] for no phrases.")
        if as_words and isinstance(cell, list):
            cell = [" ".join(map(str, words)) if isinstance(words, list) else words for words in cell]
        if one_phrase_a_row and isinstance(cell, str) and cell not in MISSING:  # whatever it looks like
            cell = (unguard(cell),)
        yield Record(where, written if key is None else unguard(one_line(written)), lists={source: cell})


def _uri_column(table: InputTable, rows: list[Row]) -> list[int]:
    """It outranks the labels, unless some phrases beside it are not subjects and so have no URI."""
    place, label = table.index(*URIS), table.index("keyphrase", "keyphrases", "label", "labels")
    if place is None:
        return []
    filled = (
        all(cells[place]) if isinstance(cells[place], list) else cells[place]
        for _, cells in rows
        if label is None or cells[label]
    )
    return [place] if label is None or all(filled) else []


def _phrase_columns(table: InputTable, source: str, columns: Columns, key: int | None) -> list[int]:
    if columns.keyphrases:
        return [named(table, columns.keyphrases)]
    own = table.index(source, f"{source} keyphrases", f"{source} keywords")
    usual = find(table, columns, "keyphrases", *PHRASES, taken=[key])
    predicted = table.index(*PREDICTED)
    for place in [usual, own] if source == AUTHOR else [own, predicted]:
        if place is not None and place != key:
            return [place]
    if source == AUTHOR and (target := paired(table)[1]) is not None:
        return [target]
    if places := numbered(table) or (parts(table) if usual is None else []):
        return places
    if usual is None and key not in (places := unnamed(table)) and places:
        return places
    text = find(table, columns, "text", taken=[key, usual])
    text = paired(table)[0] if text is None else text
    used = (key, text, usual, table.index(*ROW_LABELS), table.index(*URIS))
    others = [place for place in range(len(table.columns)) if place not in used]
    compared = next(place for place in (text, key, usual, 0) if place is not None)
    # Beside other systems' columns, one called keywords is more likely the author's than this source's.
    places = others if usual is None else [usual, *guess_systems(table, others, compared)]
    if len(places) != 1:
        raise ColumnError(table, f"has no clear column for {source}. Choose one.", command="Use --keyphrases-column.")
    return places


def _of_source(table: InputTable, rows: list[Row], source: str, key: int) -> list[Row]:
    """Where a table holds several systems' rows for one document, those of this system."""
    place = table.index(*SYSTEM)
    if place is None:
        return rows
    pairs = {(str(cells[key]), str(cells[place])) for _, cells in rows}
    own = [row for row in rows if fold(str(row[1][place])) == fold(source)]
    if not own and len(pairs) > len({document for document, _ in pairs}):
        systems = some(sorted({system for _, system in pairs}))
        raise UserError(f"{table.name} holds the systems {systems}. Give the source one of those names.")
    return own or rows
