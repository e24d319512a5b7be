"""Stages write and read their Parquet files, the shards, through these functions."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from census.store.files import copy_file, file_hash, replacing
from census.store.manifest import Receipt, receipt_path
from census.store.schema import Table

_HASHED_AT_ONCE = 1 << 20
_MOST_GROUPS = 100


@cache
def arrow_schema(table: Table) -> pa.Schema:
    columns = table.stored_columns
    selection = ", ".join(f"NULL::{column.type}" for column in columns)
    types = duckdb.connect().sql(f"SELECT {selection}").to_arrow_table().schema.types
    fields = [
        pa.field(column.name, kind, metadata={"meaning": column.meaning, "basis": column.basis})
        for column, kind in zip(columns, types, strict=True)
    ]
    return pa.schema(fields, metadata={"table": table.name, "meaning": table.meaning, "covers": table.covers})


def content_hash(rows: pa.Table) -> str:
    """Return a hash of the values alone, which no choice of encoding or library version changes."""
    digest = hashlib.sha256()
    for name in rows.column_names:
        values = rows[name]
        digest.update(name.encode())
        if pa.types.is_string(values.type):
            encoded = values.combine_chunks().dictionary_encode()
            digest.update(json.dumps(encoded.dictionary.to_pylist()).encode())
            values = encoded.indices
        if pa.types.is_integer(values.type) or pa.types.is_boolean(values.type):
            for start in range(0, len(values), _HASHED_AT_ONCE):
                digest.update(values.slice(start, _HASHED_AT_ONCE).cast(pa.int64()).fill_null(-(2**63)).to_numpy())
        else:
            digest.update(json.dumps(values.to_pylist()).encode())
    return digest.hexdigest()


def write_shard(
    table: Table, content: pa.Table | Mapping[str, Any] | Sequence[Mapping[str, Any]], path: Path, quickly: bool = False
) -> None:
    """Write columns by name, or a list of rows, sorted by the table's key; then the shard's receipt.

    `quickly` compresses less, for a shard that no release carries.
    """
    schema = arrow_schema(table)
    if isinstance(content, Sequence):
        rows = pa.table({name: [row[name] for row in content] for name in schema.names}, schema=schema)
    else:
        rows = pa.table({name: content[name] for name in schema.names}).cast(schema)
    keys = rows[table.key]
    if pc.any(pc.less(keys[1:], keys[:-1])).as_py():
        rows = rows.sort_by(table.key)
    rising = [name for name in schema.names if rows[name].equals(rows[table.key])]
    # A reader parses the footer of every group, so a long table gets longer groups.
    rows_per_group = max(table.rows_per_group, len(rows) // _MOST_GROUPS)
    with replacing(path) as partial:
        pq.write_table(
            rows,
            partial,
            row_group_size=rows_per_group,
            compression="zstd",
            compression_level=6 if quickly else 19 if len(rows) < 200_000 else 12 if table.varied else 6,
            use_dictionary=[name for name in schema.names if name not in rising and not table.varied],
            column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
            max_rows_per_page=rows_per_group,
            write_page_checksum=True,
        )
        span = pc.min_max(keys).as_py()
        receipt = Receipt(table.name, len(rows), span["min"], span["max"], content_hash(rows), file_hash(partial))
        with replacing(receipt_path(path)) as partial_receipt:
            partial_receipt.write_text(json.dumps(asdict(receipt)))


def copy_shard(source: Path, target: Path) -> None:
    copy_file(receipt_path(source), receipt_path(target))
    copy_file(source, target)


def read_shards(paths: Iterable[Path], columns: Sequence[str] | None = None, where: Any = None) -> pa.Table:
    """Return the rows of several shards of one table; `where` is a `pyarrow.compute` expression."""
    return pa.concat_tables(
        pq.read_table(path, columns=columns, filters=where, page_checksum_verification=True) for path in paths
    )
