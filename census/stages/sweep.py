"""Compute one shard of `graphs`, all but the classes and the witnesses of odd degrees."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from census.criteria.halftrek import IDENTIFIABLE, INCONCLUSIVE, VERDICTS
from census.errors import CensusError
from census.graph.canonical import bit_images
from census.graph.enumeration import bidirected_choices
from census.identify.batch import degrees
from census.identify.degree import injective_over_reals
from census.identify.sweep import COLUMNS, sweep
from census.kernels.native import compiled
from census.stages import job
from census.stages.intermediate import DIGRAPHS
from census.store.shards import read_shards, write_shard
from census.store.tables.graphs import GRAPHS


def swept(nodes: int, digraphs: np.ndarray, max_edges: int) -> dict[str, np.ndarray]:
    """Return the id and the sweep's columns for the graphs over these digraphs."""
    capacity = bidirected_choices(nodes, digraphs, max_edges).sum()
    ids, columns = np.empty(capacity, np.int64), np.empty((len(COLUMNS), capacity), np.int16)
    count = compiled(sweep)(nodes, np.array(digraphs), np.array(bit_images(nodes)), max_edges, ids, columns)
    return {"id": ids[:count]} | dict(zip(COLUMNS, columns[:, :count], strict=True))


def run(nodes: int, max_edges: int, shard: int, digraphs: Path, output: Path) -> None:
    ours = read_shards([digraphs], [DIGRAPHS.key], pc.field("shard") == shard)[DIGRAPHS.key].to_numpy()
    columns = swept(nodes, ours, max_edges)
    count, verdicts = len(columns["id"]), columns["htc"]
    degree = (verdicts == IDENTIFIABLE).astype(np.int32)
    hard = (verdicts == INCONCLUSIVE) & (columns["finite_to_one"] == 1)
    degree[hard] = degrees(nodes, columns["id"][hard])
    if not degree[hard].all():
        raise CensusError("two random points disagree on whether a graph is finite-to-one")
    injective = [injective_over_reals(value or None) for value in range(degree.max(initial=0) + 1)]
    derived = {
        "nodes": np.full(count, nodes, np.int32),
        "degree": pa.array(degree, mask=degree == 0),
        "generically_identifiable": pa.array(injective, pa.bool_()).take(degree),
        "htc": pa.array(VERDICTS).take(verdicts),
        "class_id": pa.nulls(count),
        "class_permutation": pa.nulls(count),
    }
    write_shard(GRAPHS, columns | derived, output)


if __name__ == "__main__":
    job.main(run)
