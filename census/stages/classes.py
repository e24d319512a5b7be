"""Find the algebraic equivalence classes of one size, for a range of dimensions."""

from itertools import combinations
from math import factorial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from census.equivalence.classes import Partition, partition
from census.equivalence.invariants import STORED_BITS
from census.errors import CensusError
from census.graph.canonical import canonical, relabellings
from census.graph.label import pair_count
from census.graph.mixed import MixedGraph
from census.stages import job
from census.stages.intermediate import FINGERPRINTS, MEMBERSHIP
from census.store.shards import arrow_schema, read_shards, write_shard
from census.store.tables.graphs import CLASSES, permutation_text

_READ = ["id", "acyclic", "num_directed", "num_bidirected", "finite_to_one", "htc"]
_CYCLIC = 1 << 12


def _count(swept: list[Path], dimension: int) -> int:
    return sum(len(read_shards([path], ["dimension"], pc.field("dimension") == dimension)) for path in swept)


def _graphs(swept: list[Path], dimension: int) -> dict[str, np.ndarray]:
    """Read the graphs of one dimension, a shard at a time and into narrow arrays, as there may be 45 million."""
    # The arrays are filled in place, since the memory of pieces that were joined would stay with the process.
    count, kinds = _count(swept, dimension), {"id": "i8", "preference": "i2", "difficulty": "i2", "finite": "?"}
    graphs, span = {name: np.empty(count, kind) for name, kind in kinds.items()}, slice(0, 0)
    for path in swept:
        rows = read_shards([path], _READ, pc.field("dimension") == dimension)
        ids, acyclic, directed, bidirected, finite = (rows[name].to_numpy() for name in _READ[:-1])
        span = slice(span.stop, span.stop + len(rows))
        graphs["id"][span], graphs["finite"][span] = ids, finite
        # This is the order that `classes.representative` states.
        graphs["preference"][span] = ~acyclic * _CYCLIC | directed + bidirected << 6 | bidirected
        graphs["difficulty"][span] = pc.not_equal(rows["htc"], "identifiable").to_numpy() << 6 | directed
    return graphs


def _classes(nodes: int, dimension: int, found: Partition, ids: np.ndarray, preference: np.ndarray) -> pa.Table:
    texts = [permutation_text(images) for images in relabellings(nodes)]
    count, class_ids = len(found.representatives), ids[found.representatives]
    members = np.zeros(count, np.int64)
    np.add.at(members, found.classes, 1)
    columns = {
        "class_id": class_ids,
        "nodes": np.full(count, nodes),
        "dimension": np.full(count, dimension),
        "representative": class_ids,
        "members": members,
        "labelled_classes": [factorial(nodes) // len(group) for group in found.symmetries],
        "has_acyclic": preference[found.representatives] < _CYCLIC,
        # A DAG has the fewest edges that its dimension allows, so it is preferred to all other members.
        "has_dag": preference[found.representatives] == dimension - nodes << 6,
        "symmetries": [[texts[move] for move in group] for group in found.symmetries],
        "fingerprint": found.fingerprints & STORED_BITS,
    }
    return pa.table(columns)


def _zero_ideal(nodes: int, swept: list[Path]) -> pa.Table:
    """Every relabelling is a symmetry of the zero ideal, and the complete DAG represents it."""
    full = pair_count(nodes + 1)
    ids = np.array([canonical(MixedGraph.from_edges(nodes, combinations(range(nodes), 2))).id])
    first = np.zeros(1, int)
    alone = Partition(first, first, first, first, first, [list(range(factorial(nodes)))])
    row = _classes(nodes, full, alone, ids, np.array([full - nodes << 6]))
    return row.set_column(row.column_names.index("members"), "members", [[_count(swept, full)]])


def run(
    nodes: int, lowest: int, highest: int, classes: Path, membership: Path, fingerprints: Path, swept: list[Path]
) -> None:
    # Arrow's own allocator keeps what it has freed, which would take a quarter of this job's memory.
    pa.set_memory_pool(pa.system_memory_pool())
    full, rows, members = pair_count(nodes + 1), [], []
    for dimension in range(lowest, min(highest + 1, full)):
        graphs = _graphs(swept, dimension)
        found = partition(nodes, graphs["id"], graphs["preference"], graphs.pop("difficulty"))
        # The manual states that this never happens, and no theorem says so.
        if (found.minimal != graphs.pop("finite")).any():
            raise CensusError(f"a graph of dimension {dimension} has no finite-to-one subgraph of that dimension")
        rows.append(_classes(nodes, dimension, found, graphs["id"], graphs.pop("preference")))
        class_ids = pc.take(graphs["id"][found.representatives], found.classes)
        members.append(pa.table([graphs["id"], class_ids, found.relabellings], schema=arrow_schema(MEMBERSHIP)))
        del found
    write_shard(MEMBERSHIP, pa.concat_tables(members) if members else [], membership)
    table = pa.concat_tables([*rows, *([_zero_ideal(nodes, swept)] if highest == full else [])])
    write_shard(CLASSES, table, classes)
    write_shard(FINGERPRINTS, table, fingerprints)


if __name__ == "__main__":
    job.main(run)
