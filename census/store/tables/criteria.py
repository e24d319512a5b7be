"""These tables say what the graphical criteria prove, graph by graph and edge by edge."""

from census.criteria.definitions import CRITERIA as DEFINITIONS
from census.graph.label import LARGEST_WITH_ID, edge_bits
from census.store.schema import Basis, Column, Table, View
from census.store.tables.graphs import GRAPH_ID, NODES
from census.store.tables.parameters import PARAMETERS

# The graphs that meet this condition have a row here.
SPARSE = "2 * (num_directed + num_bidirected) <= nodes * (nodes - 1)"
_COVERS = "Every graph on up to 5 nodes with at most C(n,2) edges; the others are infinite-to-one."

CRITERIA = Table(
    "criteria",
    "Which graphical criteria identify every edge of a graph. `census certificate` proves each true verdict.",
    f"{_COVERS} On 6 nodes, in a deep build, the acyclic graphs that the half-trek criterion leaves inconclusive.",
    (
        GRAPH_ID,
        NODES,
        *(
            Column(
                name,
                "BOOLEAN",
                f"Every edge is identified by {criterion.meaning}.",
                Basis.PROBABILISTIC,
                sql=f"{name}_missed = 0",
            )
            for name, criterion in DEFINITIONS.items()
        ),
        *(
            Column(
                f"{name}_missed",
                "BIGINT",
                "The bits of `id` whose directed edges that criterion leaves unsolved. `criteria_edges` lists them.",
                Basis.PROBABILISTIC,
            )
            for name in DEFINITIONS
        ),
    ),
    rows_per_group=1 << 14,
    varied=True,
)


def edge_degrees_sql(ids: str) -> str:
    """Return SQL for the rows of `parameters` of the graphs in `ids`. A join would first expand all the others."""
    return (
        f"WITH chosen AS (FROM parameter_degrees SEMI JOIN {ids} USING (id)) "
        f"SELECT id, tail, head, degree FROM (WITH parameter_degrees AS (FROM chosen) {PARAMETERS.sql})"
    )


_EDGES = ", ".join(
    f"({n}, {tail + 1}, {head + 1}, {1 << bit})"
    for n in range(2, LARGEST_WITH_ID)
    for (tail, head), bit in edge_bits(n)[0].items()
)
_SOLVED = ", ".join(f'{name}_missed & mask = 0 AS "{name}"' for name in DEFINITIONS)

CRITERIA_EDGES = View(
    "criteria_edges",
    "One row for each directed edge of each graph in `criteria`, with the criteria that identify it.",
    _COVERS,
    (
        GRAPH_ID,
        NODES,
        Column("tail", "INTEGER", "The node that the edge leaves."),
        Column("head", "INTEGER", "The node that the edge enters."),
        Column("degree", "INTEGER", "The truth: the edge's `degree` in `parameters`.", Basis.PROBABILISTIC),
        *(Column(name, "BOOLEAN", "That criterion identifies the edge.", Basis.PROBABILISTIC) for name in DEFINITIONS),
    ),
    f"""
    SELECT id, nodes, tail, head, degree, {_SOLVED}
    FROM ({edge_degrees_sql("criteria")}) JOIN criteria USING (id)
    JOIN (VALUES {_EDGES}) AS edge(nodes, tail, head, mask) USING (nodes, tail, head)
    """,
    (*PARAMETERS.uses, "criteria"),
)
