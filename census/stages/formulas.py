"""Find a formula for every coefficient of the graphs of degree 1 that the half-trek criterion misses."""

from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from census.errors import CensusError
from census.graph.label import decode
from census.identify.formulas.solver import Solver, parameter_targets
from census.identify.formulas.targets import Coefficient
from census.stages import job
from census.store.shards import read_shards, write_shard
from census.store.tables.formulas import FORMULAS


def rows_of(graph_id: int) -> list[dict[str, Any]]:
    graph = decode(graph_id)
    degrees = parameter_targets(dict.fromkeys(graph.directed, 1), {})
    solver = Solver(graph, degrees, range(graph.n))
    answers = solver.solve()
    if missing := [target for target in degrees if not answers[target].formula]:
        raise CensusError(f"graph {graph_id} has degree 1, but no formula was found for {missing[0]}")
    return [
        {"id": graph_id, "tail": tail + 1, "head": head + 1, "formula": str(answers[Coefficient(tail, head)].formula)}
        for tail, head in solver.coefficients.eliminated
    ]


def run(graphs: list[Path], output: Path, shard: int = 0, shards: int = 1) -> None:
    wanted = (pc.field("degree") == 1) & (pc.field("htc") == "inconclusive")
    ids = sorted(read_shards(graphs, ["id"], wanted)["id"].to_pylist())
    ours = job.share(ids, shard, shards)
    write_shard(FORMULAS, [row for graph_id in ours for row in rows_of(graph_id)], output)


if __name__ == "__main__":
    job.main(run)
