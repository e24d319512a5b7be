"""Complete a swept shard of `graphs` with the classes and with the witnesses of odd degrees."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from census.graph.canonical import relabellings
from census.graph.label import pair_count
from census.stages import job
from census.store.shards import copy_shard, read_shards, write_shard
from census.store.tables.graphs import GRAPHS, permutation_text


def _class_columns(nodes: int, ids: np.ndarray, classes: list[Path], membership: list[Path]) -> dict[str, pa.Array]:
    zero = read_shards(classes, ["class_id"], pc.field("dimension") == pair_count(nodes + 1))["class_id"][0]
    members = read_shards(membership, where=(pc.field("id") >= ids[0]) & (pc.field("id") <= ids[-1]))
    positions = np.searchsorted(ids, members["id"].to_numpy())
    class_ids, moves = np.full(len(ids), zero.as_py()), np.zeros(len(ids), np.int32)
    class_ids[positions], moves[positions] = members["class_id"], members["relabelling"]
    permutations = pa.array(map(permutation_text, relabellings(nodes)))
    return {"class_id": class_ids, "class_permutation": permutations.take(moves)}


def run(
    nodes: int,
    swept: Path,
    output: Path,
    classes: list[Path] | None = None,
    membership: list[Path] | None = None,
    witnesses: list[Path] | None = None,
) -> None:
    if not classes and not witnesses:
        return copy_shard(swept, output)
    graphs = read_shards([swept])
    columns = dict(zip(graphs.column_names, graphs.columns, strict=True))
    if classes and membership:
        columns |= _class_columns(nodes, graphs["id"].to_numpy(), classes, membership)
    if witnesses:
        witnessed = pc.is_in(graphs["id"], read_shards(witnesses, ["id"], pc.field("witnessed"))["id"])
        columns["generically_identifiable"] = pc.if_else(witnessed, False, graphs["generically_identifiable"])
    write_shard(GRAPHS, columns, output)


if __name__ == "__main__":
    job.main(run)
