"""Removing deleted rows from SQLite's files.

The setting `secure_delete` overwrites them in the newest copy of each page. Older copies stay in the write-ahead log
and in the database file until a checkpoint.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import connection

PATIENCE = 0.1  # seconds; judges cannot write while a checkpoint waits for a reader


def reminder() -> Path:
    return Path(f"{connection.settings_dict['NAME']}-erase")


def erase_log() -> None:
    """Empty the log now. If a long read prevents that, leave a reminder for the background worker."""
    if connection.vendor != "sqlite":
        return
    reminder().unlink(missing_ok=True)
    erased = False
    try:
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=PATIENCE)) as database:
            erased = not database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        if not erased:
            reminder().touch(0o600)


def finish_erasing() -> None:
    """The background worker's round."""
    if connection.vendor == "sqlite" and reminder().exists():
        # A passive checkpoint holds up nobody, and tells whether the long read has ended.
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
            _, pages, copied = cursor.fetchone()
        if pages == copied:
            erase_log()
