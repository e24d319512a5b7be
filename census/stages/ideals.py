"""Compute the vanishing ideals of one shard of the classes of one size."""

import time
from pathlib import Path
from typing import Any

from census.algebra.ideals import NO_LIMITS, Ideal, Limits, vanishing_ideal
from census.algebra.polynomial import covariance_pairs, to_text
from census.algebra.substitution import Plan
from census.algebra.symbolic_equations import elimination_text
from census.graph.label import LARGEST_CLASSIFIED, decode
from census.stages import job
from census.stages.members import plans_by_class
from census.store.shards import read_shards, write_shard
from census.store.tables.ideals import IDEALS

# For classes on 5 nodes without an acyclic member; all others are computed whatever they cost.
DEFAULT_LIMITS = Limits(candidates=10_000, work=10**6)
DEEP_LIMITS = Limits(candidates=200_000, work=10**8, persist=True)


def _row(class_id: int, dimension: int, ideal: Ideal, plans: list[Plan], deep: bool) -> dict[str, Any]:
    complete = ideal.generators is not None
    equations: list[str] | None = [] if complete else None
    if deep and not complete:
        from census.algebra.unexpanded import Unexpanded  # It loads numba.

        equations = Unexpanded(plans).equations()
    return {
        "class_id": class_id,
        "status": "complete" if complete else "too_large",
        "dimension": dimension,
        "generators": ideal.generators and list(map(to_text, ideal.generators)),
        "degrees": ideal.multidegrees and [sum(degrees) // 2 for degrees in ideal.multidegrees],
        "terms": ideal.generators and list(map(len, ideal.generators)),
        "multidegrees": ideal.multidegrees,
        "method": ideal.method,
        "description": None if complete else elimination_text(decode(class_id)),
        "equations": equations,
    }


def run(shard: int, shards: int, output: Path, classes: Path, graphs: list[Path], deep: bool = False) -> None:
    everything = read_shards([classes]).to_pylist()
    chosen, nodes = job.share(everything, shard, shards), everything[0]["nodes"]
    ambient, small = len(covariance_pairs(nodes)), nodes < LARGEST_CLASSIFIED
    plans_of, rows = plans_by_class(graphs, [row["class_id"] for row in chosen if row["dimension"] < ambient]), []
    for row in chosen:
        limits = NO_LIMITS if row["has_acyclic"] or small else DEEP_LIMITS if deep else DEFAULT_LIMITS
        plans = plans_of.get(row["class_id"], [])
        ideal = vanishing_ideal(plans, ambient - row["dimension"], limits)
        rows.append(_row(row["class_id"], row["dimension"], ideal, plans, deep))
        print(row["class_id"], rows[-1]["status"], rows[-1]["degrees"], f"{time.process_time():.2f} s", flush=True)
    write_shard(IDEALS, rows, output, quickly=not (deep or small))


if __name__ == "__main__":
    job.main(run)
