"""A census whose rows are held in memory: reading one from Parquet takes milliseconds, too long for a server."""

from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from census.store.manifest import Part
from census.store.reader import Census, Row

# A larger table stays on disk. The 6-node graphs of a cluster's build would not fit.
MAX_ROWS = 20_000_000
_BATCH_ROWS = 1 << 18


class _Block(NamedTuple):
    """Rows in order of their key, which is kept apart from the other columns."""

    key: str
    keys: memoryview
    columns: dict[str, pa.Array]

    def rows(self, key: int) -> list[Row]:
        positions = range(bisect_left(self.keys, key), bisect_right(self.keys, key))
        return [
            {self.key: key} | {name: column[position].as_py() for name, column in self.columns.items()}
            for position in positions
        ]


def _compact(column: pa.Array) -> pa.Array:
    """Most columns have few distinct values, and then need one or two bytes a row."""
    if pa.types.is_nested(column.type) or pa.types.is_boolean(column.type) or len(column) < 10_000:
        return column
    encoded = pc.dictionary_encode(column)
    indices = encoded.indices.cast(pa.from_numpy_dtype(np.min_scalar_type(len(encoded.dictionary))))
    return pa.DictionaryArray.from_arrays(indices, encoded.dictionary, safe=False)


def _block(batch: pa.RecordBatch) -> _Block:
    key, *names = batch.schema.names
    keys = batch[key].to_numpy()
    compact_keys = memoryview(keys.astype(np.min_scalar_type(keys[-1])))
    return _Block(key, compact_keys, {name: _compact(batch[name]) for name in names})


class ResidentCensus(Census):
    def __init__(self, directory: Path | None = None) -> None:
        super().__init__(directory)
        self._blocks: dict[str, list[tuple[int, int, _Block]]] = {}
        for table in {part.table for part in self.manifest.parts}:
            parts = self.manifest.parts_of(table)
            if sum(part.rows for part in parts) <= MAX_ROWS:
                self._blocks[table] = [(b.keys[0], b.keys[-1], b) for part in parts for b in self._load(part)]
        pa.default_memory_pool().release_unused()

    def _load(self, part: Part) -> list[_Block]:
        self._require_intact([part])
        with pq.ParquetFile(self.directory / part.path) as file:
            return [_block(batch) for batch in file.iter_batches(_BATCH_ROWS) if len(batch)]

    def rows(self, table: str, key: int) -> list[Row]:
        if table not in self._blocks:
            return super().rows(table, key)
        return [row for first, last, block in self._blocks[table] if first <= key <= last for row in block.rows(key)]
