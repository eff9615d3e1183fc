"""The files that each release wrote. A database is "sqlite" or "postgresql"."""

import gzip
import json
from pathlib import Path

HERE = Path(__file__).parent
RELEASES = ["805f39f", "82a375a"]
FOLDER = HERE / RELEASES[0]


def backup_of(database, folder, release=RELEASES[0]):
    """Unpacks it into that folder."""
    (folder / database).write_bytes(gzip.decompress((HERE / release / f"{database}.backup.gz").read_bytes()))
    return folder / database


def results_of(database, release):
    return json.loads(gzip.decompress((HERE / release / f"{database}.json.gz").read_bytes()))
