"""The statements that every judgement runs. They are plain SQL, as compiling a QuerySet costs more than running it."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any, TypeVar

from django.db import connection, models

from extraction.models import Document
from judging.models import Item, Judge, Study
from judging.setup.options import Options

Row = TypeVar("Row", bound=models.Model)
Columns = dict[str, tuple[Any, ...]]  # expressions, each with its parameters

# The rows of the items that this process showed last, so that their answers need not read them again.
SHOWN_ITEMS: dict[tuple[str, int, int], Sequence[Any]] = {}
MAX_SHOWN_ITEMS = 5000


def execute(sql: str, *parameters: Any) -> int:
    """How many rows the statement changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.rowcount


def rows(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def select(columns: Columns) -> tuple[Any, ...]:
    return rows(f"SELECT {', '.join(columns)}", *chain.from_iterable(columns.values()))[0]


def returning(columns: Columns, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    """Write and read in one round trip to the database."""
    return rows(f"{sql} RETURNING {', '.join(columns)}", *parameters, *chain.from_iterable(columns.values()))


@cache
def layout(model: type[models.Model]) -> tuple[list[str], list[int], str]:
    """A model's fields, which of them are JSON, and their columns. Times are slow to read, and load on demand."""
    fields = [field for field in model._meta.concrete_fields if not isinstance(field, models.DateTimeField)]
    columns = ", ".join(f'{model._meta.db_table}."{field.column}"' for field in fields)
    encoded = [index for index, field in enumerate(fields) if isinstance(field, models.JSONField)]
    return [field.attname for field in fields], encoded, columns


def instance(model: type[Row], row: Sequence[Any]) -> Row:
    names, encoded, _ = layout(model)
    values = list(row)
    for index in encoded:
        values[index] = json.loads(values[index])
    return model.from_db("default", names, values)


def pair(first: type[models.Model], second: type[models.Model], join: str, *parameters: Any) -> list[Sequence[Any]]:
    """Two rows in one round trip to the database, or an empty list."""
    found = rows(f"SELECT {layout(first)[2]}, {layout(second)[2]} FROM {first._meta.db_table} {join}", *parameters)
    width = len(layout(first)[0])
    return [found[0][:width], found[0][width:]] if found else []


@lru_cache(maxsize=64)
def options_from(settings: str) -> Options:
    """Shared by all requests, so that criteria and scales are worked out once."""
    return Options.load(json.loads(settings))


def study_and_judge(slug: str, code: str) -> tuple[Study | None, Judge | None]:
    join = "LEFT JOIN judging_judge ON study_id = judging_study.id AND code = %s WHERE slug = %s AND state <> %s"
    if not (found := pair(Study, Judge, join, code, slug, Study.State.BUILDING.value)):
        return None, None
    study = instance(Study, found[0])
    study.options = options_from(found[0][layout(Study)[0].index("settings")])
    return study, instance(Judge, found[1]) if found[1][0] else None


def item_at(study: Study, position: int, to_show: bool) -> Item:
    """With its document, if it is to be shown. Its counts for a quota may be out of date."""
    where, key = "WHERE study_id = %s AND position = %s", (study.secret, study.revision, position)
    if not to_show:
        sql = f"SELECT {layout(Item)[2]} FROM judging_item {where}"
        return instance(Item, SHOWN_ITEMS.get(key) or rows(sql, study.pk, position)[0])
    # With "+ 0", PostgreSQL does not weigh other ways to join, which takes it longer than running the query.
    join = f"JOIN extraction_document ON extraction_document.id = document_id + 0 {where}"
    row, document = pair(Item, Document, join, study.pk, position)
    if len(SHOWN_ITEMS) >= MAX_SHOWN_ITEMS:
        SHOWN_ITEMS.clear()
    SHOWN_ITEMS[key] = row
    item = instance(Item, row)
    item.document = instance(Document, document)
    return item
