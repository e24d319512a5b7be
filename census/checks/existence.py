"""Check `existence`, and with it `closedness`."""

from collections.abc import Iterator

from census.equivalence.same_model import fills_variety
from census.geometry.closedness import diverging_nodes, has_only_bare_cycles, misses_a_pair
from census.geometry.existence import threshold
from census.geometry.explicit_solution import LARGEST_SOLVED
from census.graph.label import decode, pair_count
from census.graph.mixed import MixedGraph
from census.store.laws import first_faults
from census.store.reader import Census
from census.store.sample import sample_rows
from census.store.tables.existence import BARE_CYCLES, DIVERGING, EXPLICIT, MISSED_PAIR, NOT_CLOSED, SUBGRAPH

USES = ("graphs", "closedness", "existence")
SAMPLE = 200

_FAULTS = {
    "should have no row": "closed IS NOT NULL AND globally_identifiable IS NOT false",
    "is simple and acyclic but not globally identifiable, so it is not closed": (
        "simple AND acyclic AND NOT globally_identifiable AND closed IS NOT false"
    ),
    "has no edge to spare, so no subgraph makes it closed": "closed AND finite_to_one AND reason IS NULL",
    "has a reason for the opposite verdict": f"closed = (reason IN {NOT_CLOSED})",
}
_PLAIN = {True: SUBGRAPH, False: DIVERGING}


def _holds(graph: MixedGraph, dimension: int, reason: str | None) -> bool:
    """Say whether the reason that is stored, if any, holds when it is sought again."""
    if bool(diverging_nodes(graph.parents, graph.siblings, graph.descendants)) != (reason == DIVERGING):
        return False
    if reason == MISSED_PAIR:
        return dimension == pair_count(graph.n + 1) and misses_a_pair(graph.parents, graph.siblings)
    if reason == EXPLICIT:
        return graph.n <= LARGEST_SOLVED and not fills_variety(graph)
    return has_only_bare_cycles(graph) if reason == BARE_CYCLES else reason != SUBGRAPH or fills_variety(graph)


def problems(census: Census) -> Iterator[str]:
    sizes = f"nodes IN ({', '.join(map(str, census.manifest.sizes_of('closedness')))})"
    yield from first_faults(census, f"(FROM graphs WHERE {sizes}) FULL JOIN closedness USING (id)", _FAULTS)

    rows = sample_rows(census, "closedness", "id", SAMPLE // 4, per="closed, reason")
    rows += sample_rows(census, "graphs", "id", SAMPLE, sizes)
    listed = f"id IN ({', '.join(str(row['id']) for row in rows)})"
    for row in census.select(
        f"""SELECT id, dimension, closed, reason FROM graphs LEFT JOIN closedness USING (id)
        WHERE {listed} AND NOT globally_identifiable ORDER BY id"""
    ):
        if not _holds(decode(row["id"]), row["dimension"], row["reason"] or _PLAIN.get(row["closed"])):
            yield f"graph {row['id']} differs when it is recomputed"
    if "extents" in census.relations:
        whole = {"is whole, so it is closed": "extent = 'whole' AND NOT globally_identifiable AND closed IS NOT true"}
        whole["is said to be closed as a whole variety, but is not whole"] = (
            f"closed AND extent <> 'whole' AND reason IS DISTINCT FROM '{BARE_CYCLES}'"
        )
        yield from first_faults(census, "extents JOIN graphs USING (id) LEFT JOIN closedness USING (id)", whole)

    # With a list of ids in place of a range, the view would be computed for every graph.
    start = rows[len(rows) // 2]["id"]
    for row in census.select(f"SELECT id, ml_threshold FROM existence WHERE id BETWEEN {start} AND {start + SAMPLE}"):
        if row["ml_threshold"] != threshold(decode(row["id"])):
            yield f"graph {row['id']} has another threshold when it is recomputed"
