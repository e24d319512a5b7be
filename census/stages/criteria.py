"""The table `criteria` for one size."""

from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from census.criteria.batch import missed_edges
from census.graph.label import pair_count
from census.stages import job
from census.store.shards import read_shards, write_shard
from census.store.tables.criteria import CRITERIA


def run(nodes: int, output: Path, graphs: list[Path]) -> None:
    sparse = pc.field("num_directed") + pc.field("num_bidirected") <= pair_count(nodes)
    ids = np.array(read_shards(graphs, ["id"], sparse)["id"])
    missed = {f"{name}_missed": masks for name, masks in missed_edges(nodes, ids).items()}
    write_shard(CRITERIA, {"id": ids, "nodes": np.full(len(ids), nodes)} | missed, output)


if __name__ == "__main__":
    job.main(run)
