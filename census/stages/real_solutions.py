"""Solve fibres of the graphs of degree 2 or more at rational points, and find witnesses at odd degree."""

from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from census.formats.points import point_text
from census.graph.label import LARGEST_CLASSIFIED, decode
from census.graph.mixed import NamedGraph
from census.identify.real import survey
from census.stages import job
from census.store.shards import read_shards, write_shard
from census.store.tables.real_solutions import REAL_SOLUTIONS

DEEP_POINTS = 4


def row_of(graph_id: int, degree: int, points: int) -> dict[str, Any]:
    row = {"id": graph_id, "points": 0, "real_counts": [2], "witnessed": None, "point": None, "second_solution": None}
    if degree == 2:
        return row
    graph = decode(graph_id)
    counts, witness = survey(graph, degree, points)
    row |= {"points": len(counts), "real_counts": sorted(set(counts))}
    if degree % 2:
        row["witnessed"] = witness is not None
    if witness:
        row["point"] = point_text(witness.point, NamedGraph.numbered(graph).names)
        row["second_solution"] = [witness.second[edge] for edge in graph.directed]
    return row


def run(
    shard: int,
    shards: int,
    swept: list[Path],
    output: Path,
    deep: bool = False,
    only_odd: bool = False,
    solved: list[Path] | None = None,
) -> None:
    """The rows in the shards `solved` are copied. Beyond the classified sizes, only odd degrees get rows."""
    degree, small = pc.field("degree"), pc.field("nodes") <= LARGEST_CLASSIFIED
    odd = pc.bit_wise_and(degree, 1) == 1
    wanted = (degree > 1) & (odd if only_odd else small | odd)
    known = {row["id"]: row for row in read_shards(solved).to_pylist()} if solved else {}
    graphs = read_shards(swept, ["id", "degree"], wanted).sort_by("id")
    share = job.share(graphs, shard, shards).to_pylist()
    rows = [known.get(row["id"]) or row_of(row["id"], row["degree"], DEEP_POINTS if deep else 1) for row in share]
    write_shard(REAL_SOLUTIONS, rows, output)


if __name__ == "__main__":
    job.main(run)
