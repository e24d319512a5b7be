"""Write `explanations` for one shard of the classes on 6 nodes, as far as they follow without the ideals."""

from functools import cache
from pathlib import Path

import numpy as np

from census.constraints.chain_ranks import chain_ranks
from census.constraints.towers import add_arid_bases, highest_tower
from census.equivalence.walk import walk
from census.graph.bulk import relabel_codes, relabelling_numbers
from census.graph.label import pair_count
from census.kernels.minors import square_pairs
from census.kernels.native import compiled
from census.stages import job
from census.stages.explanations import tested_by
from census.store.reader import Row
from census.store.shards import read_shards, write_shard
from census.store.tables.constraints import EXPLANATIONS

# The chains of this many members mostly test every degree of freedom if those of all members do.
_FIRST_MEMBERS = 100


@cache
def _pairs(n: int) -> np.ndarray:
    return np.array(square_pairs(n))


def kinds(n: int, row: Row) -> tuple[str | None, str | None]:
    """Return `tested_by` and `explained_by` for a class, of which `labelled_members` are acyclic."""
    class_id, total, freedom = row["class_id"], row["labelled_members"], pair_count(n + 1) - row["dimension"]
    ranks = row["independence_rank"], row["minor_rank"]

    def has_tower(bases: np.ndarray, independences_only: bool = False) -> bool:
        return compiled(highest_tower)(n, class_id, _pairs(n), bases, independences_only) == freedom

    if freedom == 0:
        return "none", "none"
    if freedom in ranks and has_tower(np.zeros(1 << n, np.int64), ranks[0] == freedom):
        return tested_by(freedom, ranks), tested_by(freedom, ranks)
    starts = np.array([class_id])
    if len(row["symmetries"]) > 1:
        starts = np.unique(relabel_codes(n, starts, relabelling_numbers(n, row["symmetries"])))
    for most in sorted({min(_FIRST_MEMBERS, total), total}):
        codes = compiled(walk)(n, starts, freedom, most)
        rank, independent, separated, bases = compiled(chain_ranks)(n, codes, freedom, _pairs(n))
        # The model of a globally identifiable graph is smooth at Σ = I, so its ideal has that many linear parts.
        falls_short = rank < freedom or row["has_globally_identifiable"] and separated.bit_count() < freedom
        if not falls_short or len(codes) < most:
            break
    # The walk does not reach all the members of every class, and those that it misses may have more constraints.
    is_whole = len(codes) == total
    tested = tested_by(freedom, (*ranks, rank)) if is_whole or rank == freedom else None
    if falls_short:
        return tested, "other" if is_whole else None
    compiled(add_arid_bases)(n, codes, bases)
    beyond_minors = ranks[1] < freedom or separated != independent
    return tested, "verma" if beyond_minors and has_tower(bases) else None


def run(n: int, output: Path, classes: Path, properties: Path, ranks: Path) -> None:
    rows = read_shards([classes], ["class_id", "dimension", "symmetries"])
    counts = read_shards([properties], ["class_id", "labelled_members", "has_globally_identifiable"])
    # The three shards have the same classes, sorted by id. Arrow cannot join a table that has lists.
    each = zip(rows.to_pylist(), counts.to_pylist(), read_shards([ranks]).to_pylist(), strict=True)
    tested, explained = zip(*(kinds(n, first | second | third) for first, second, third in each), strict=True)
    columns = {"tested_by": tested, "explained_by": explained, "generator_kinds": [None] * len(rows)}
    write_shard(EXPLANATIONS, columns | {"class_id": rows["class_id"]}, output)


if __name__ == "__main__":
    job.main(run)
