"""A census whose rows are held in memory: reading one from Parquet takes milliseconds, too long for a server.

The server unpacks the tables once into Arrow files. Its workers map those files, and so share one copy.
"""

from bisect import bisect_left, bisect_right
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from census.store.reader import Census, Row

# A larger table stays in Parquet. The 6-node graphs of a cluster's build would not fit.
MAX_ROWS = 20_000_000
_BLOCK_ROWS = 1 << 16
_THREADS = 4


def _narrowed(column: pa.Array) -> pa.Array:
    """Most columns hold small numbers or few distinct words, and then need one or two bytes a row."""
    if pa.types.is_dictionary(column.type):
        return pa.DictionaryArray.from_arrays(_narrowed(column.indices), column.dictionary, safe=False)
    if not pa.types.is_integer(column.type):
        return column
    low, high = (value or 0 for value in pc.min_max(column).as_py().values())
    return column if low < 0 else column.cast(pa.from_numpy_dtype(np.min_scalar_type(high)), safe=False)


def _unpack_file(source: Path, stem: Path) -> None:
    is_long = pq.read_metadata(source).num_rows > _BLOCK_ROWS
    words = [field.name for field in pq.read_schema(source) if is_long and pa.types.is_string(field.type)]
    batches = pq.ParquetFile(source, read_dictionary=words).iter_batches(_BLOCK_ROWS, use_threads=False)
    for number, batch in enumerate(batches):
        block = pa.record_batch(list(map(_narrowed, batch.columns)), batch.schema.names)
        with pa.ipc.new_file(f"{stem}-{number:06}.arrow", block.schema) as writer:
            writer.write_batch(block)


def unpack(census: Census, scratch: Path) -> None:
    """Write each table of moderate size to a folder in `scratch`, as blocks in the order of its parts."""
    sources, stems = [], []
    for table in {part.table for part in census.manifest.parts}:
        parts = census.manifest.parts_of(table)
        if sum(part.rows for part in parts) <= MAX_ROWS:
            census.connect([table])  # compares the checksums
            (scratch / table).mkdir()
            sources += [census.directory / part.path for part in parts]
            stems += [scratch / table / f"{number:06}" for number in range(len(parts))]
    with ThreadPoolExecutor(_THREADS) as threads:
        list(threads.map(_unpack_file, sources, stems))
    pa.default_memory_pool().release_unused()


class _Block:
    """Rows in the order of their first column."""

    def __init__(self, path: Path) -> None:
        with pa.memory_map(str(path)) as file:
            batch = pa.ipc.open_file(file).get_batch(0)
        self.columns = dict(zip(batch.schema.names, batch.columns, strict=True))
        keys = batch.column(0)  # its `to_numpy` would import pandas
        self.keys = np.frombuffer(keys.buffers()[1], str(keys.type), len(keys)).data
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
