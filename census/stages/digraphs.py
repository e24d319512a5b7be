"""List the digraphs of one size, and deal them into shards with about equal numbers of graphs."""

from pathlib import Path

import numpy as np

from census.graph.canonical import bit_images
from census.graph.enumeration import bidirected_choices, list_digraphs
from census.kernels.native import compiled
from census.stages import job
from census.stages.intermediate import DIGRAPHS
from census.store.shards import write_shard


def run(nodes: int, acyclic: bool, max_edges: int, shards: int, output: Path) -> None:
    ids, automorphisms = compiled(list_digraphs)(nodes, np.array(bit_images(nodes)), acyclic, max_edges)
    weights = -(-bidirected_choices(nodes, ids, max_edges) // automorphisms)
    shard = (np.cumsum(weights) - weights) * shards // weights.sum()
    write_shard(DIGRAPHS, {"id": ids, "shard": shard}, output)


if __name__ == "__main__":
    job.main(run)
