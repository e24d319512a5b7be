"""These tables hold the number of values of each single parameter."""

from census.graph.label import LARGEST_WITH_ID, edge_bits
from census.store.schema import Basis, Column, Table, View
from census.store.tables.graphs import GRAPH_ID, NODES

# A number of values is stored as the character this far past its own code, so that 0 to 9 read as digits.
DIGIT_ZERO = ord("0")

PARAMETER_DEGREES = Table(
    "parameter_degrees",
    "For each graph, how many values each parameter takes on a generic fibre: a character for each, whose code "
    "less 48 is the number (so 1 to 9 are digits), with 0 for infinitely many.",
    "Every graph on up to 5 nodes.",
    (
        GRAPH_ID,
        Column("coefficients", "VARCHAR", "The directed edges, by tail and then head.", Basis.PROBABILISTIC),
        Column("errors", "VARCHAR", "The free entries Ω[a, b] with a ≤ b, by a and then b.", Basis.PROBABILISTIC),
    ),
)


def _edges_sql() -> str:
    """Return SQL for the possible directed edges at the size of `id`, each as its bit and then its ends' digits."""
    cases = []
    for n in range(LARGEST_WITH_ID - 1, 1, -1):
        directed = edge_bits(n)[0]
        listed = ", ".join(str(100 * bit + 10 * (tail + 1) + head + 1) for (tail, head), bit in directed.items())
        cases.append(f"WHEN id >= {2 << max(directed.values())} THEN [{listed}]")
    return f"CASE {' '.join(cases)} END"


PARAMETERS = View(
    "parameters",
    "One row for each directed edge of each graph, infinite-to-one graphs included.",
    "Every graph on up to 5 nodes.",
    (
        GRAPH_ID,
        NODES,
        Column("tail", "INTEGER", "The node that the edge leaves."),
        Column("head", "INTEGER", "The node that the edge enters."),
        Column(
            "finite", "BOOLEAN", "The coefficient takes finitely many values on a generic fibre.", Basis.PROBABILISTIC
        ),
        Column(
            "degree", "INTEGER", "How many complex values; NULL exactly when `finite` is false.", Basis.PROBABILISTIC
        ),
    ),
    f"""
    SELECT id, ((1 + sqrt(1 + 8 * floor(log2(id)) / 3)) / 2)::INTEGER AS nodes, edge // 10 % 10 AS tail,
        edge % 10 AS head, degree IS NOT NULL AS finite, degree
    FROM (
        SELECT id, edge, nullif(ascii(coefficients[bit_count(id >> (edge // 100)) - 1]) - {DIGIT_ZERO}, 0) AS degree
        FROM (SELECT id, coefficients, unnest({_edges_sql()}) AS edge FROM parameter_degrees)
        WHERE (id >> (edge // 100)) & 1 = 1
    )
    """,
    ("parameter_degrees",),
)
