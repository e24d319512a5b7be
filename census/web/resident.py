"""Hold a census's rows in memory, since reading one from Parquet takes milliseconds, too long for a server.

The server unpacks the tables once into a file without a name, which the system frees however the server ends.
Its workers map that file, and so share one copy.
"""

import os
import sys
from bisect import bisect_left, bisect_right
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from census.graph.label import LARGEST_CLASSIFIED
from census.store.manifest import Part
from census.store.reader import Census, Row
from census.store.schema import relations
from census.store.tables.ideals import IDEALS
from census.store.tables.latent import LATENT_GRAPHS

_BLOCK_ROWS = 1 << 16
_THREADS = 4


def _is_resident(part: Part) -> bool:
    """What is bulky and seldom read stays in Parquet. The rows of a few ideals serve most lookups, from a cache."""
    return part.nodes <= LARGEST_CLASSIFIED and part.table not in (IDEALS.name, LATENT_GRAPHS.name)


def _narrowed(column: pa.Array) -> pa.Array:
    """Most columns hold small numbers or few distinct words, and then need one or two bytes a row."""
    if pa.types.is_dictionary(column.type):
        return pa.DictionaryArray.from_arrays(_narrowed(column.indices), column.dictionary, safe=False)
    if not pa.types.is_integer(column.type):
        return column
    low, high = (value or 0 for value in pc.min_max(column).as_py().values())
    return column if low < 0 else column.cast(pa.from_numpy_dtype(np.min_scalar_type(high)), safe=False)


def _unpack_part(census: Census, part: Part, scratch: IO[bytes]) -> None:
    source, position = census.directory / part.path, census.manifest.parts.index(part)
    words = [field.name for field in pq.read_schema(source) if part.rows > _BLOCK_ROWS and field.type == pa.string()]
    batches = pq.ParquetFile(source, read_dictionary=words).iter_batches(_BLOCK_ROWS, use_threads=False)
    for number, batch in enumerate(batches):
        place = {"table": part.table, "order": f"{position:09} {number:09}"}
        block = pa.record_batch(list(map(_narrowed, batch.columns)), batch.schema.names, metadata=place)
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, block.schema) as writer:
            writer.write_batch(block)
        scratch.write(stream.getvalue())  # A buffered file takes one whole write at a time.


def shared_path(scratch: IO[bytes]) -> Path | None:
    """Return the path by which workers open a file without a name. Only Linux has one; elsewhere they read Parquet."""
    return Path(f"/proc/{os.getpid()}/fd/{scratch.fileno()}") if sys.platform == "linux" else None


def unpack(census: Census, scratch: IO[bytes]) -> None:
    """Write the resident parts to `scratch`, as one Arrow stream for each block of rows."""
    parts = list(filter(_is_resident, census.manifest.parts))
    census.require_intact(parts)
    with ThreadPoolExecutor(_THREADS) as threads:
        list(threads.map(lambda part: _unpack_part(census, part, scratch), parts))
    scratch.flush()
    pa.default_memory_pool().release_unused()


class _Block:
    """A block holds rows in the order of their first column."""

    def __init__(self, batch: pa.RecordBatch) -> None:
        self.columns = dict(zip(batch.schema.names, batch.columns, strict=True))
        keys = batch.column(0)  # Its `to_numpy` would import pandas.
        self.keys = np.frombuffer(keys.buffers()[1], str(keys.type), len(keys)).data
        self.first, self.last = self.keys[0], self.keys[-1]

    def rows(self, key: int) -> list[Row]:
        positions = range(bisect_left(self.keys, key), bisect_right(self.keys, key))
        return [{name: column[position].as_py() for name, column in self.columns.items()} for position in positions]


class ResidentCensus(Census):
    def __init__(self, directory: Path, scratch: Path) -> None:
        super().__init__(directory)
        self._blocks: dict[str, list[_Block]] = {}
        batches: list[pa.RecordBatch] = []
        with pa.memory_map(str(scratch)) as file:
            while file.tell() < file.size():
                batches += pa.ipc.open_stream(file)
        for batch in sorted(batches, key=lambda batch: batch.schema.metadata[b"order"]):
            self._blocks.setdefault(batch.schema.metadata[b"table"].decode(), []).append(_Block(batch))

    def _read(self, table: str, keys: list[int]) -> dict[int, list[Row]]:
        if not all(map(_is_resident, self.manifest.parts_with(table, keys))):
            return super()._read(table, keys)
        blocks = self._blocks.get(table, [])
        # An older census lacks the columns that were added since.
        nulls: Row = dict.fromkeys(column.name for column in relations()[table].columns if column.added)
        return {
            key: [nulls | row for block in blocks if block.first <= key <= block.last for row in block.rows(key)]
            for key in keys
        }
