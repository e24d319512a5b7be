"""A census whose rows are held in memory: reading one from Parquet takes milliseconds, too long for a server.

The server unpacks the tables once into Arrow files. Its workers map those files, and so share one copy.
"""

from bisect import bisect_left, bisect_right
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from census.store.reader import Census, Row

# A larger table stays in Parquet. The 6-node graphs of a cluster's build would not fit.
MAX_ROWS = 20_000_000
_BLOCK_ROWS = 1 << 18


def _narrowed(numbers: pa.Array) -> pa.Array:
    return numbers.cast(pa.from_numpy_dtype(np.min_scalar_type(pc.max(numbers).as_py() or 0)))


def _compact(column: pa.Array) -> pa.Array:
    """Most columns have few distinct values, and then need one or two bytes a row."""
    if pa.types.is_nested(column.type) or pa.types.is_boolean(column.type) or len(column) < 10_000:
        return column
    encoded = pc.dictionary_encode(column)
    return pa.DictionaryArray.from_arrays(_narrowed(encoded.indices), encoded.dictionary, safe=False)


def unpack(census: Census, scratch: Path) -> None:
    """Write each table of moderate size to a folder in `scratch`, as blocks in the order of its parts."""
    for table in {part.table for part in census.manifest.parts}:
        parts = census.manifest.parts_of(table)
        if sum(part.rows for part in parts) <= MAX_ROWS:
            census.connect([table])  # compares the checksums
            (scratch / table).mkdir()
            files = (pq.ParquetFile(census.directory / part.path) for part in parts)
            for number, batch in enumerate(batch for file in files for batch in file.iter_batches(_BLOCK_ROWS)):
                keys, *columns = batch.columns
                block = pa.record_batch([_narrowed(keys), *map(_compact, columns)], batch.schema.names)
                with pa.ipc.new_file(scratch / table / f"{number:06}.arrow", block.schema) as writer:
                    writer.write_batch(block)
    pa.default_memory_pool().release_unused()


class _Block:
    """Rows in the order of their first column."""

    def __init__(self, path: Path) -> None:
        with pa.memory_map(str(path)) as file:
            batch = pa.ipc.open_file(file).get_batch(0)
        self.columns = dict(zip(batch.schema.names, batch.columns, strict=True))
        self.keys = memoryview(batch.column(0).to_numpy())
        self.first, self.last = self.keys[0], self.keys[-1]

    def rows(self, key: int) -> list[Row]:
        positions = range(bisect_left(self.keys, key), bisect_right(self.keys, key))
        return [{name: column[position].as_py() for name, column in self.columns.items()} for position in positions]


class ResidentCensus(Census):
    def __init__(self, directory: Path, scratch: Path) -> None:
        super().__init__(directory)
        self._blocks = {table.name: list(map(_Block, sorted(table.iterdir()))) for table in scratch.iterdir()}

    def _read(self, table: str, keys: list[int]) -> dict[int, list[Row]]:
        if (blocks := self._blocks.get(table)) is None:
            return super()._read(table, keys)
        return {
            key: [row for block in blocks if block.first <= key <= block.last for row in block.rows(key)]
            for key in keys
        }
