"""This table holds the graphs with latent factors."""

from census.graph.label import edge_bits, pair_count
from census.graph.latent import DAG_SIZES, PATTERN_SIZE, SIZE_BIT, most_factors
from census.store.schema import Basis, Column, Table


def latent_population(observed: int) -> str:
    if observed == PATTERN_SIZE:
        return "all patterns of up to four factors, without edges among the observed nodes"
    return "all DAGs with one or two factors"


def latent_edge_text_sql() -> str:
    """Return an SQL expression for the edge text of the graph whose id is in the column `id`."""
    cases = []
    for n in (*DAG_SIZES, PATTERN_SIZE):
        slots = most_factors(n)
        shifts = [n * slot for slot in reversed(range(slots))]
        present = [f"sign(id & {(1 << n) - 1 << shift})" for shift in shifts]
        edges: list[tuple[str, tuple[int, ...], int]] = [
            (f"'(h' || ({' + '.join(present[: slot + 1])}) || ') -> {node + 1}'", (node,), shifts[slot] + node)
            for slot in range(slots)
            for node in range(n)
        ]
        directed = edge_bits(n)[0].items() if n in DAG_SIZES else ()
        edges += [(f"'{a + 1} -> {b + 1}'", (a, b), bit - pair_count(n) + n * slots) for (a, b), bit in directed]
        parts = [f"CASE WHEN id & {1 << bit} > 0 THEN {text} END" for text, _, bit in edges]
        for node in range(n):
            incident = sum(1 << bit for _, ends, bit in edges if node in ends)
            parts.append(f"CASE WHEN id & {incident} = 0 THEN '{node + 1}' END")
        cases.append(f"WHEN {n} THEN concat_ws(', ', {', '.join(parts)})")
    return f"CASE id >> {SIZE_BIT} {' '.join(cases)} END"


LATENT_GRAPHS = Table(
    "latent_graphs",
    "One row for each graph with independent latent factors, up to isomorphism. Each factor has variance 1. "
    "Its effects are the coefficients among its observed nodes.",
    "With `--latent`: every DAG on 2 to 6 observed nodes with one or two factors of two or more children each; and, "
    "without edges among them, every pattern of up to four factors with a child or more on 9 observed nodes.",
    (
        Column(
            "id", "BIGINT", "The number of observed nodes, the edges and the factors' children, as a binary number."
        ),
        Column("observed", "INTEGER", "The number of observed nodes."),
        Column("factors", "INTEGER", "The number of factors."),
        Column("num_directed", "INTEGER", "The number of edges among observed nodes."),
        Column(
            "num_loadings",
            "INTEGER",
            "The number of edges from factors.",
            sql=f"bit_count(id & {(1 << SIZE_BIT) - 1}) - num_directed",
        ),
        Column(
            "edges",
            "VARCHAR",
            "Edge text on the nodes 1..n and the factors (h1), (h2), ...",
            sql=latent_edge_text_sql(),
        ),
        Column(
            "children",
            "INTEGER[][]",
            "For each factor, its children.",
            sql="[[v + 1 FOR v IN range(observed) IF (id >> (observed * slot + v)) & 1 = 1] "
            "FOR slot IN range(factors - 1, -1, -1)]",
        ),
        Column("dimension", "INTEGER", "The dimension of the model.", Basis.PROBABILISTIC),
        Column(
            "effects_degree",
            "INTEGER",
            "The number of complex values that the effects take together, for a generic covariance matrix of the "
            "model. NULL if infinitely many.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "degree_up_to_sign",
            "INTEGER",
            "That of all parameters, apart from the factors' changes of sign. NULL if infinitely many.",
            Basis.PROBABILISTIC,
        ),
        Column("lf_htc", "BOOLEAN", "The latent-factor half-trek criterion proves that the effects have one value."),
        Column(
            "projected_degree",
            "INTEGER",
            "The degree of the mixed graph that has bidirected edges between each factor's children in its place. "
            "NULL if infinite. It can be 1 where the effects are not identified, as factors give special covariances.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "lost_by_projection",
            "BOOLEAN",
            "The effects have one value, but not in that mixed graph.",
            Basis.PROBABILISTIC,
            sql="effects_degree IS NOT DISTINCT FROM 1 AND projected_degree IS DISTINCT FROM 1",
        ),
    ),
)
