"""Copying every table between SQLite and PostgreSQL, with its ids and in the version that it has."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.db import DataError, connections
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import AutoField, BinaryField, Field, JSONField, Model, TextField
from django.db.models.functions import Cast
from psycopg2.extras import execute_values

from extraction.errors import UserError

ROWS = 500  # in memory at a time
BINARY_ROWS = 10  # a piece of an upload is a megabyte


@contextmanager
def sqlite_file(path: Path, mode: str) -> Iterator[Database]:
    """A second database for Django. It needs no journal, since a file that is not finished is deleted."""
    options = {"init_command": "PRAGMA journal_mode=MEMORY"} if mode == "rw" else {}
    given = {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{path.as_uri()}?mode={mode}", "OPTIONS": options}
    with closing(SQLite(connections.configure_settings({"default": given})["default"], "backup")) as file:
        connections[file.alias] = file
        try:
            yield file
        finally:
            del connections[file.alias]


def models_of(database: Database) -> list[type[Model]]:
    """The models as that database has them, which may be as an earlier version had them."""
    loader = MigrationLoader(database)
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if any(app != "django_tasks_database" for app, _ in unknown):  # of that library's migrations, we keep one
        raise UserError("This data was stored by a later version of KeyJury. Install that version first.")
    applied: Any = [key for key in loader.applied_migrations if key in loader.graph.nodes]
    return [MigrationRecorder.Migration, *loader.project_state(applied).apps.get_models(include_auto_created=True)]


def copy_database(source: Database, target: Database) -> None:
    """In one transaction. The indexes and foreign keys are added when it ends, so the tables can come in any order."""
    models = models_of(source)
    with target.schema_editor() as editor:
        for model in models:
            if not model._meta.auto_created:  # those come with their owners
                editor.create_model(model)
        for model in models:
            try:
                copy_rows(model, source, target)
            except (DataError, ValueError) as error:  # SQLite takes any text, even with a NUL character in it
                raise UserError(f"The table {model._meta.db_table} holds a value that does not fit: {error}") from None
            if isinstance(model._meta.pk, AutoField):
                set_last_id(model, target, last_id(model, source))
        if target.vendor == "postgresql":  # without statistics, it sorts all of a study's items for each judge
            editor.execute(f"ANALYZE {', '.join(editor.quote_name(model._meta.db_table) for model in models)}")


def copy_rows(model: type[Model], source: Database, target: Database) -> None:
    fields, quote = model._meta.concrete_fields, target.ops.quote_name
    # JSON goes across as text, which is quicker, and keeps JSON's null apart from SQL's.
    columns = [Cast(field.name, TextField()) if isinstance(field, JSONField) else field.attname for field in fields]
    size = BINARY_ROWS if any(isinstance(field, BinaryField) and not field.max_length for field in fields) else ROWS
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)}) VALUES"
    )
    key = fields.index(model._meta.pk)
    remaining = table = model._base_manager.using(source.alias).order_by("pk").values_list(*columns)
    while batch := list(remaining[:size]):
        rows = [[prepared(field, cell, target) for field, cell in zip(fields, row, strict=True)] for row in batch]
        with target.cursor() as cursor:
            if target.vendor == "postgresql":
                execute_values(cursor, f"{insert} %s", rows, page_size=size)
            else:
                cursor.executemany(f"{insert} ({', '.join(['%s'] * len(fields))})", rows)
        remaining = table.filter(pk__gt=batch[-1][key])


def prepared(field: Field, cell: object, database: Database) -> Any:
    """Both databases take text and numbers as they are. Times, UUIDs and bytes differ."""
    return cell if cell is None or isinstance(cell, str | int | float) else field.get_db_prep_save(cell, database)


def last_id(model: type[Model], database: Database) -> int:
    """It may be a deleted row's. Exports and waiting jobs name rows by id, so that id must not be given again."""
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(sql, [model._meta.db_table, model._meta.pk.column])
        return cursor.fetchone()[0] or 0


def set_last_id(model: type[Model], database: Database, last: int) -> None:
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, last])
        elif last:
            sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(sql, [model._meta.db_table, model._meta.pk.column, last])
