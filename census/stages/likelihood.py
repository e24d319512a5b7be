"""Write `likelihood` for a share of one size's classes."""

from pathlib import Path
from typing import Any

from census.graph.label import LARGEST_CLASSIFIED, decode
from census.ml_degree.degree import ml_degree
from census.stages import job
from census.store.shards import read_shards, write_shard
from census.store.tables.likelihood import LIKELIHOOD

# The search gives up at this many critical points of a component. The cost grows with their cube.
FULL_REACH = 1500
CYCLIC_REACH = 200
QUICK_REACH = 40
QUICK_DIMENSION = 12


def _reach(row: dict[str, Any], deep: bool) -> int:
    """Return the most critical points that are sought in one component, or 0 to leave the class out."""
    if row["nodes"] < LARGEST_CLASSIFIED:
        return FULL_REACH
    if deep:
        return FULL_REACH if row["has_acyclic"] else CYCLIC_REACH
    return QUICK_REACH if row["dimension"] <= QUICK_DIMENSION else 0


def run(classes: Path, shard: int, shards: int, output: Path, deep: bool = False) -> None:
    # The classes with an acyclic member come first. Within each kind the shards are ranges of ids.
    listed = read_shards([classes]).sort_by([("has_acyclic", "descending"), ("class_id", "ascending")]).to_pylist()
    rows = []
    for row in job.share(listed, shard, shards):
        if reach := _reach(row, deep):
            class_id, degree = row["class_id"], ml_degree(decode(row["class_id"]), reach)
            rows.append(
                {
                    "class_id": class_id,
                    "ml_degree": degree.exact,
                    "lower_bound": degree.at_least,
                    "method": degree.method,
                }
            )
            print(class_id, *degree, flush=True)
    write_shard(LIKELIHOOD, rows, output)


if __name__ == "__main__":
    job.main(run)
