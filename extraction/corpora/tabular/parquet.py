"""A Parquet file as a table, with the same cells as JSON would give."""

import json
from collections.abc import Iterator
from typing import Any

from extraction.corpora.files import File, printable
from extraction.corpora.tabular import jsons
from extraction.corpora.tabular.tables import InputTable
from extraction.corpora.unpacking import Budget
from extraction.errors import UserError, missing_extra

MAGIC = b"PAR1"
BATCH_ROWS = 256


def table_of(file: File) -> InputTable:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise missing_extra(f"Reading the Parquet file {file}", "parquet") from None

    def records() -> Iterator[tuple[int, Any]]:
        try:
            with file.open() as stream:
                # Repeated values are stored once, so only the unpacked rows show how far the file expands.
                budget, parquet = Budget(str(file), stream.seek(0, 2)), ParquetFile(stream)
                labels, number = _row_labels(parquet.schema_arrow.metadata or {}), 0
                for batch in parquet.iter_batches(BATCH_ROWS, use_threads=False):
                    budget.spend(batch.nbytes)
                    for record in batch.to_pylist():
                        if labels is not None:
                            record[jsons.ROW_LABEL] = labels[number]
                        number += 1
                        yield number, record
        except (pyarrow.ArrowException, OSError, ValueError, LookupError) as error:
            raise UserError(f"{file} is damaged or not a Parquet file: {printable(str(error))}.") from error

    return jsons.table_of_records(str(file), records, "Parquet", "row")


def _row_labels(metadata: dict[bytes, bytes]) -> range | None:
    """pandas stores an index of consecutive numbers only as a note."""
    index = json.loads(metadata.get(b"pandas", b"{}")).get("index_columns") or [None]
    return range(index[0]["start"], index[0]["stop"], index[0]["step"]) if isinstance(index[0], dict) else None
