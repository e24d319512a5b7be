"""Score a criterion for identifiability against the degrees in the census."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from census.errors import InputError
from census.formats.edges import edge_text
from census.graph.canonical import graph_of_id
from census.graph.label import LARGEST_CLASSIFIED, empty_code, node_count
from census.graph.latent import is_latent_id
from census.graph.mixed import MixedGraph, NamedGraph
from census.identify.degree import half_trek_unsolved
from census.scoring import latent_factors
from census.scoring.result import Score, scored
from census.scoring.verdicts import function_verdicts, table_verdicts
from census.store.reader import Census, Row
from census.store.tables.criteria import edge_degrees_sql
from census.store.tables.graphs import edge_text_sql

_SMALLEST = "ORDER BY nodes, num_directed + num_bidirected, acyclic DESC, id DESC"


def _require_consistent(census: Census, keys: str) -> None:
    if rows := census.select(f"SELECT {keys} FROM verdicts GROUP BY ALL HAVING min(claimed) <> max(claimed) LIMIT 1"):
        place = ", ".join(f"{name} {value}" for name, value in rows[0].items())
        raise InputError(f"two verdicts disagree on {place}; graphs that differ only in their labels are one graph")


def _require_known(census: Census, keys: str) -> None:
    for row in census.select(f"FROM verdicts ANTI JOIN cases USING ({keys}) LIMIT 1"):
        if "tail" in row and census.row("parameter_degrees", row["id"]):
            raise InputError("graph {id} has no edge {tail} -> {head}".format(**row))
        named = NamedGraph.numbered(graph_of_id(row["id"]))
        raise InputError(
            f"graph {row['id']} ({edge_text(named)}) cannot be scored: this census lacks the truth for "
            f"{'the edges of ' if 'tail' in row else ''}some graphs on {named.graph.n} nodes"
        )


def _examples(census: Census, per_edge: bool, count: int, where: str) -> list[Row]:
    # Edge text is costly, so only the chosen rows get it.
    edge, order = ("tail || ' -> ' || head AS edge, ", ", tail, head") if per_edge else ("", "")
    chosen = census.select(
        f"SELECT id, {edge} degree FROM cases WHERE {where} {_SMALLEST}{order} LIMIT {max(count, 0):d}"
    )
    ids = ", ".join(str(row["id"]) for row in chosen) or "NULL"
    texts = dict(census.execute(f"SELECT id, edges FROM truth WHERE id IN ({ids})").fetchall())
    return [{"id": row["id"], "edges": texts[row["id"]]} | row for row in chosen]


def _decided(graph_id: int, graph: MixedGraph) -> Row:
    """Return the row of an acyclic graph that the half-trek criterion either identifies or shows to be infinite."""
    sizes = {"nodes": graph.n, "num_directed": len(graph.directed), "num_bidirected": len(graph.bidirected)}
    return {"id": graph_id, "acyclic": True, "degree": None if half_trek_unsolved(graph) else 1, **sizes}


def _create_truth(census: Census, ids: Iterable[int]) -> None:
    """Create the view `truth`: `graphs`, with what the census knows of the acyclic graphs on 6 nodes that it lacks.

    Those are stored if the half-trek criterion leaves them inconclusive. Among `ids`, it decides the others here.
    """
    source = "FROM graphs"
    if "six_node_inconclusive" in census.relations and 6 not in census.manifest.sizes_of("graphs"):
        connection = census.connect(["six_node_inconclusive"])
        connection.register("asked", pa.table({"id": pa.array(ids, pa.int64())}))
        others = census.select(f"FROM asked ANTI JOIN six_node_inconclusive USING (id) WHERE id >= {empty_code(6)}")
        source += " UNION ALL BY NAME FROM six_node_inconclusive"
        graphs = {row["id"]: graph_of_id(row["id"]) for row in others}
        if decided := [_decided(graph_id, graph) for graph_id, graph in graphs.items() if graph.acyclic]:
            connection.register("decided", pa.Table.from_pylist(decided))
            source += f" UNION ALL BY NAME SELECT *, {edge_text_sql('id')} AS edges FROM decided"
    census.execute(f"CREATE OR REPLACE TEMPORARY VIEW truth AS {source}")


def _gather_cases(census: Census, keys: str, largest: int, population: str) -> None:
    """Create the table `cases`, with the truth about whatever has a verdict or counts towards coverage."""
    # Ids grow with the number of nodes, so a bound on them spares reading the larger graphs.
    small = f"id < {2 * empty_code(largest)}"
    cases = (
        f"SELECT id, nodes, acyclic, num_directed, num_bidirected, degree, {population} AS counted FROM truth "
        f"WHERE {small} AND ({population} OR id IN (SELECT id FROM verdicts))"
    )
    if "tail" in keys:
        whole = f"WITH whole AS MATERIALIZED (SELECT * EXCLUDE (degree) FROM ({cases}))"
        cases = f"{whole} FROM whole JOIN ({edge_degrees_sql('whole')}) USING (id)"
    given = f"SELECT DISTINCT {keys}, claimed FROM verdicts"
    census.execute(f"CREATE TEMPORARY TABLE cases AS FROM ({cases}) LEFT JOIN ({given}) USING ({keys})")


def _score(census: Census, verdicts: pa.Table, nodes: int | None, kind: str, examples: int) -> Score:
    per_edge = "tail" in verdicts.column_names
    keys = "id, tail, head" if per_edge else "id"
    smallest, largest = map(node_count, pc.min_max(verdicts["id"]).as_py().values())
    sizes = f"nodes <= {nodes:d}" if nodes else f"nodes BETWEEN {smallest} AND {largest}"
    _create_truth(census, pc.unique(verdicts["id"]))
    if per_edge and (nodes or 0) > LARGEST_CLASSIFIED:
        raise InputError(f"the census has the truth about single edges on up to {LARGEST_CLASSIFIED} nodes only")
    _gather_cases(census, keys, max(largest, nodes or 1), f"{kind} AND {sizes} AND id IN (SELECT id FROM criteria)")
    _require_known(census, keys)
    unit, criteria = ("edges", "criteria_edges") if per_edge else ("graphs", "criteria")
    published = f"cases JOIN (SELECT {keys}, combined AS published FROM {criteria}) USING ({keys})"
    return scored(census, unit, published, "acyclic DESC", partial(_examples, census, per_edge, examples))


def score(
    criterion: str | os.PathLike[str] | Callable[[Any], Any] | Mapping[str, Any],
    *,
    nodes: int | None = None,
    acyclic: bool = False,
    latent: bool = False,
    column: str | None = None,
    examples: int = 5,
    data: str | os.PathLike[str] | None = None,
) -> Score:
    """Score the verdicts in a table, or those of a function. `census.score` describes the arguments."""
    census, kind = Census(data), "acyclic" if acyclic else "true"
    if not callable(criterion):
        verdicts = table_verdicts(criterion, column)
        latent = latent or is_latent_id(pc.max(verdicts["id"]).as_py())
    if latent:
        latent_factors.require_size(census, nodes)
        verdicts = latent_factors.function_verdicts(census, criterion, nodes) if callable(criterion) else verdicts
    else:
        largest = census.select("SELECT max(nodes) AS nodes FROM criteria")[0]["nodes"]
        if nodes is not None and not 1 <= nodes <= largest:
            raise InputError(f"the census has criteria on 1 to {largest} nodes, and not on {nodes}")
        if callable(criterion):
            _create_truth(census, [])
            size = nodes or min(largest, LARGEST_CLASSIFIED)
            query = f"SELECT id FROM truth SEMI JOIN criteria USING (id) WHERE {kind} AND nodes <= {size:d} ORDER BY id"
            verdicts = function_verdicts(criterion, [graph_id for (graph_id,) in census.execute(query).fetchall()])
    census.connect([]).register("verdicts", verdicts)
    _require_consistent(census, "id, tail, head" if "tail" in verdicts.column_names else "id")
    if latent:
        return latent_factors.score(census, verdicts, nodes, examples)
    return _score(census, verdicts, nodes, kind, examples)
