"""These tables say when the maximum likelihood estimate exists."""

from census.graph.label import LARGEST_WITH_ID, edge_bits
from census.store.schema import Basis, Column, Table, View
from census.store.tables.graphs import GRAPH_ID, NODES

IDENTIFIABLE = "globally identifiable"
SUBGRAPH = "globally identifiable subgraph"
EXPLICIT, BARE_CYCLES = "explicit solution", "bare cycles"
DIVERGING, MISSED_PAIR = "diverging coefficients", "missed pair"
NOT_CLOSED = DIVERGING, MISSED_PAIR

_CLOSED = "The model is closed in the positive definite cone, so for positive definite data the maximum is attained."

CLOSEDNESS = Table(
    "closedness",
    "The verdicts that `existence` adds to global identifiability.",
    "The graphs on up to 5 nodes that are not globally identifiable, and are known to be closed or known not to be.",
    (
        GRAPH_ID,
        Column("closed", "BOOLEAN", _CLOSED, Basis.PROBABILISTIC),
        Column(
            "reason",
            "VARCHAR",
            f"`closed_reason`, unless that is `{SUBGRAPH}` or `{DIVERGING}`.",
            Basis.PROBABILISTIC,
            added=True,
        ),
    ),
    rows_per_group=1 << 18,
    deepens=True,
)


def _mask(node: int, bidirected: bool) -> str:
    """Return an SQL expression for the bit mask of a node and its parents, or its siblings."""
    cases = []
    for n in range(node + 1, LARGEST_WITH_ID + 1):
        bits = edge_bits(n)[bidirected].items()
        others = [(a + b - node, bit) for (a, b), bit in bits if b == node or bidirected and a == node]
        terms = [str(1 << node), *(f"(id >> {bit} & 1) * {1 << other}" for other, bit in others)]
        cases.append(f"WHEN {n} THEN {' + '.join(terms)}")
    return f"CASE nodes {' '.join(cases)} ELSE 0 END"


def _thresholds() -> str:
    """Warshall's algorithm turns each node's siblings d into its component. f is each node with its parents."""
    nodes, kept = range(LARGEST_WITH_ID), "id, nodes, globally_identifiable"
    masks = ", ".join(f"{_mask(v, True)} AS d{v}, {_mask(v, False)} AS f{v}" for v in nodes)
    query = f"SELECT {kept}, {masks} FROM graphs"
    for k in nodes:
        joined = ", ".join(f"d{v} | ((d{v} >> {k} & 1) * d{k}) AS d{v}" for v in nodes)
        query = f"SELECT * REPLACE ({joined}) FROM ({query})"
    families = (" | ".join(f"((d{v} >> {k} & 1) * f{k})" for k in nodes) for v in nodes)
    largest = ", ".join(f"bit_count({family})" for family in families)
    return f"SELECT {kept}, 1 + greatest({largest})::INTEGER AS ml_threshold FROM ({query})"


EXISTENCE = View(
    "existence",
    "Whether the likelihood is bounded, and whether its maximum is attained.",
    "Every row of `graphs`. On 6 nodes, `closed` is filled for the globally identifiable graphs only.",
    (
        GRAPH_ID,
        NODES,
        Column(
            "ml_threshold",
            "INTEGER",
            "With this many observations or more the likelihood is almost surely bounded, and with fewer almost "
            "surely not. The means are estimated; if they are known, one observation fewer will do.",
        ),
        Column("closed", "BOOLEAN", f"{_CLOSED} NULL where that is not known.", Basis.PROBABILISTIC),
        Column(
            "closed_reason",
            "VARCHAR",
            f"If it is closed: `{IDENTIFIABLE}`, `{SUBGRAPH}`, `{EXPLICIT}` or `{BARE_CYCLES}`. "
            f"If it is not: `{DIVERGING}` or `{MISSED_PAIR}`.",
            Basis.PROBABILISTIC,
        ),
    ),
    f"""SELECT id, nodes, ml_threshold, globally_identifiable OR closed AS closed,
        CASE WHEN globally_identifiable THEN '{IDENTIFIABLE}' WHEN reason IS NOT NULL THEN reason
            WHEN closedness.closed THEN '{SUBGRAPH}' WHEN NOT closedness.closed THEN '{DIVERGING}' END AS closed_reason
    FROM ({_thresholds()}) LEFT JOIN closedness USING (id)""",
    ("graphs", "closedness"),
)
