"""Write `closedness` for one size."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from census.equivalence.lattice import Lattice
from census.geometry.closedness import has_only_bare_cycles, have_diverging_nodes, miss_pairs
from census.graph.label import LARGEST_CLASSIFIED, decode, pair_count
from census.kernels.native import compiled
from census.stages import job
from census.store.shards import read_shards, write_shard
from census.store.tables.existence import BARE_CYCLES, CLOSEDNESS, EXPLICIT, MISSED_PAIR
from census.store.tables.real_models import ALMOST_WHOLE, WHOLE


def _missing_a_pair(lattice: Lattice, candidates: np.ndarray) -> np.ndarray:
    """A subgraph misses what the graph misses, so the graphs with the most edges are tried first."""
    n, found, edges = lattice.n, np.zeros_like(candidates), np.bitwise_count(lattice.ids)
    for count in range(edges.max(), 0, -1):
        tried = np.flatnonzero(candidates & ~found & (edges == count))
        ids, new = lattice.ids[tried], np.zeros_like(found)
        missing = compiled(miss_pairs)(n, ids) if n == LARGEST_CLASSIFIED else miss_pairs(n, ids.tolist())
        new[tried] = missing
        found = lattice.spread(new, upwards=False, known=found)
    return found & candidates


def run(n: int, output: Path, extents: Path, graphs: list[Path], thorough: bool = False) -> None:
    """Only if `thorough` are the models that fill almost all of the cone searched for a matrix that they miss."""
    rows = read_shards(graphs, ["id", "dimension", "globally_identifiable", "degree"])
    ids, dimensions, identifiable = (column.to_numpy() for column in rows.columns[:3])

    def stored(column: str, value: str) -> np.ndarray:
        return pc.fill_null(pc.equal(read_shards([extents], [column])[column], value), False).to_numpy()

    whole, diverging, bare, missed = stored("extent", WHOLE), *np.zeros((3, len(ids)), bool)
    diverging[~whole] = compiled(have_diverging_nodes)(n, ids[~whole])
    # Bare cycles add no spare parameter, unless they have two nodes, and then the model is whole.
    cyclic = np.flatnonzero(pc.fill_null(pc.greater(rows["degree"], 1), False))
    bare[cyclic] = [has_only_bare_cycles(decode(each)) for each in ids[cyclic].tolist()]
    if thorough:
        dense = stored("extent", ALMOST_WHOLE) & (dimensions == pair_count(n + 1))
        missed = _missing_a_pair(Lattice(n, ids, dimensions), dense) & ~diverging
    kept = (whole | bare | diverging | missed) & ~identifiable
    reasons = np.select([stored("grounds", EXPLICIT), bare, missed], np.arange(3, dtype=np.int8), 3)
    columns = {"id": ids[kept], "closed": (whole | bare)[kept]}
    write_shard(
        CLOSEDNESS,
        columns | {"reason": pa.array([EXPLICIT, BARE_CYCLES, MISSED_PAIR, None]).take(reasons[kept])},
        output,
    )


if __name__ == "__main__":
    job.main(run)
