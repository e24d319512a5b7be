"""Count the values of every parameter, for one shard of graphs."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from census.errors import CensusError
from census.identify.inheritance import inherited_values
from census.stages import job
from census.store.shards import read_shards, write_shard
from census.store.tables.parameters import DIGIT_ZERO, PARAMETER_DEGREES


def _text(values: np.ndarray, start: np.ndarray, stop: np.ndarray) -> pa.Array:
    """Return the characters of values[i, start[i]:stop[i]], a string for each i."""
    columns = np.arange(values.shape[1])
    kept = values[(start[:, None] <= columns) & (columns < stop[:, None])] + DIGIT_ZERO
    if kept.max(initial=0) > 127:
        raise CensusError("a number of values is too large for one character")
    offsets = np.concatenate([[0], np.cumsum(stop - start)]).astype(np.int32)
    return pa.StringArray.from_buffers(len(values), pa.py_buffer(offsets), pa.py_buffer(kept.astype(np.uint8)))


def run(nodes: int, swept: Path, output: Path) -> None:
    graphs = read_shards([swept], ["id", "dimension", "num_directed", "num_bidirected"])
    ids, dimensions, directed, bidirected = (column.to_numpy() for column in graphs.columns)
    values = inherited_values(nodes, ids, dimensions)
    coefficients = _text(values, np.zeros_like(directed), directed)
    errors = _text(values, directed, directed + bidirected + nodes)
    write_shard(PARAMETER_DEGREES, {"id": ids, "coefficients": coefficients, "errors": errors}, output)


if __name__ == "__main__":
    job.main(run)
