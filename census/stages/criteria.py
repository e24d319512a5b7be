"""Write the table `criteria` for one size."""

from math import factorial
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from census.criteria.batch import missed_edges
from census.errors import CensusError
from census.graph.bulk import relabel_codes
from census.graph.label import LARGEST_CLASSIFIED, pair_count
from census.stages import job
from census.store.shards import read_shards, write_shard
from census.store.tables.criteria import CRITERIA


def run(nodes: int, output: Path, graphs: list[Path]) -> None:
    sparse = pc.field("num_directed") + pc.field("num_bidirected") <= pair_count(nodes)
    wanted = sparse if nodes <= LARGEST_CLASSIFIED else pc.field("htc") == "inconclusive"
    ids = np.array(read_shards(graphs, ["id"], wanted)["id"])
    missed = missed_edges(nodes, ids)
    if nodes > LARGEST_CLASSIFIED:
        # One point would leave too large a chance of an error in so many tests. Reversed labels give another.
        reversal = np.array(factorial(nodes) - 1)
        for name, again in missed_edges(nodes, relabel_codes(nodes, ids, reversal)).items():
            if (relabel_codes(nodes, again, reversal) != missed[name]).any():
                raise CensusError(f"two random points disagree on the criterion `{name}`")
    columns = {f"{name}_missed": masks for name, masks in missed.items()}
    write_shard(CRITERIA, {"id": ids, "nodes": np.full(len(ids), nodes)} | columns, output)


if __name__ == "__main__":
    job.main(run)
