"""JSON and JSON Lines as a table. A cell is text, a list or an object; it is None where a record lacks the field."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any

from extraction.corpora.files import JSON_SUFFIXES, File, printable
from extraction.corpora.tabular.tables import MAX_COLUMNS, InputTable, Row, fold
from extraction.corpora.tabular.workbooks import as_text
from extraction.errors import UserError

SUFFIXES = JSON_SUFFIXES
ROW_LABEL = "row label"  # the column for the index of a pandas frame
NESTED_FIELDS, NESTED_LEVELS = 30, 3  # a larger or deeper object is data, and stays one cell
WRAPS_ITS_TEXT = re.compile(r"title|abstract|.*(kps|keyphrases|keywords)")  # as in {"title": {"text": ...}}
SPACE = re.compile(r"[\s\ufeff]*+")  # files joined end to end keep their byte-order marks
# pandas writes NaN for a missing value, and scripts leave tabs and line breaks unescaped.
DECODER = json.JSONDecoder(parse_constant=lambda name: None, strict=False)


class Null(str):
    """JSON's null. It is an empty cell, except that it is no list at all."""


NULL = Null()


def table_of(file: File, needed: Collection[str], bare: str) -> InputTable:
    """A record is known by having one of the `needed` fields. `bare` names the values of `{"d1": ..., "d2": ...}`."""
    name = str(file)

    def lines() -> Iterator[tuple[int, Any]]:
        for number, line in enumerate(file.lines(), 1):
            for value in values_in(line.rstrip(), name, number):
                yield number, _named(value, bare) if isinstance(value, list) else value

    top = [line.strip() for line in islice(filter(str.strip, file.lines()), 2)]
    opened = [line.startswith("{") and line != "{" for line in top]
    if opened == [True, True] or (opened[:1] == [True] and file.suffix in (".jsonl", ".ndjson")):
        return table_of_records(name, lines, "JSON Lines", "line")
    values = list(values_in(file.text(), name, 1))
    records = _records(values[0], {fold(column) for column in needed}, bare) if len(values) == 1 else values
    records = [_named(record, bare) for record in records]
    return table_of_records(name, lambda: enumerate(records, 1), "JSON", "record")


def _named(record: Any, bare: str) -> Any:
    """A text or a list of phrases may stand for a whole record."""
    return {bare: record} if isinstance(record, str) or (isinstance(record, list) and bare == "keyphrases") else record


def values_in(text: str, name: str, first_line: int) -> Iterator[Any]:
    position = 0
    while (position := SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, position = DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            where = f"{name}, line {first_line + error.lineno - 1}, column {error.colno}"
            raise UserError(f"{where}: this is not valid JSON ({error.msg.removesuffix(' at')}).") from error
        except (RecursionError, ValueError) as error:
            raise UserError(
                f"{name}, line {first_line}: the JSON is nested too deeply, or holds a number that is too large."
            ) from error
        yield value


def _records(value: Any, needed: set[str], bare: str) -> list[Any]:
    """The shapes that scripts and pandas write."""

    def is_record(item: Any) -> bool:
        return isinstance(item, dict) and not needed.isdisjoint(map(fold, item))

    def holds_record(item: dict[str, Any]) -> bool:
        return is_record(item) or any(map(is_record, item.values()))

    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    groups = {key: part for key, part in value.items() if _all(part, dict) and holds_record(part[0])}
    if groups and not any(isinstance(part, str) for key, part in value.items() if fold(key) == bare):
        if len(groups) == 1:  # {"documents": [...]}
            return next(iter(groups.values()))
        return [{"split": key, **record} for key, group in groups.items() for record in group]
    if isinstance(value.get("columns"), list) and _all(value.get("data"), list):
        rows = [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
        index = value["index"] if isinstance(value.get("index"), list) else []
        return (
            [{ROW_LABEL: label, **row} for label, row in zip(index, rows, strict=False)]
            if len(index) == len(rows)
            else rows
        )
    if not is_record(value):  # by id
        if bare == "text" and len(wrapped := [part for part in parts if _all(part, dict)]) == 1:
            return wrapped[0]  # objects are no text, so these are the records, whatever their fields are called
        return [{"id": key, **(part if _has_fields(part) else {bare: part})} for key, part in value.items()]
    if _all(parts, dict):  # by column, then by row label
        labels = dict.fromkeys(label for column in parts for label in column)
        return [{ROW_LABEL: label} | {key: column.get(label) for key, column in value.items()} for label in labels]
    if _all(parts, list) and len(set(map(len, parts))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    return [value]


def _has_fields(part: Any) -> bool:
    """Unlike `{"a phrase": 0.9}`."""
    return isinstance(part, dict) and any(isinstance(field, str | list) for field in part.values())


def _all(items: Any, kind: type) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, kind) for item in items)


def _flat(record: dict[str, Any], levels: int = NESTED_LEVELS) -> dict[str, Any]:
    """`{"data": {"text": ...}}` gives the column `data.text`."""
    if dict not in map(type, record.values()) or not levels:
        return record
    flat = {}
    for key, value in record.items():
        if not isinstance(value, dict) or len(value) > NESTED_FIELDS:
            flat[key] = value
        elif "text" in value and WRAPS_ITS_TEXT.fullmatch(fold(key)):
            flat[key] = value["text"]
        elif any(isinstance(field, str | list | dict) for field in value.values()):
            flat |= {f"{key}.{inner}": field for inner, field in _flat(value, levels - 1).items()}
        else:
            flat[key] = value
    return flat


def table_of_records(name: str, records: Callable[[], Iterator[tuple[int, Any]]], format: str, unit: str) -> InputTable:
    size = 0
    places: dict[str, int] = {}
    columns: dict[str, str] = {}
    for number, record in records():
        if not isinstance(record, dict):
            raise UserError(f'{name}, {unit} {number}: expected an object with named fields, such as {{"id": ...}}.')
        size += 1
        for key in _flat(record):
            if key not in places:
                columns.setdefault(fold(key), printable(key))
                places[key] = list(columns).index(fold(key))
                if len(places) > MAX_COLUMNS:
                    raise UserError(f"{name} is over the limit of {MAX_COLUMNS:,} different fields.")
    if not columns:
        raise UserError(f"{name} is empty.")

    def rows() -> Iterator[Row]:
        for number, record in records():
            cells: list[Any] = [None] * len(columns)
            for key, value in _flat(record).items():
                plain = isinstance(value, str | list | dict)
                cells[places[key]] = value if plain else NULL if value is None else as_text(value)
            yield number, cells

    return InputTable(name, list(columns.values()), rows, format, unit, known_size=size)
