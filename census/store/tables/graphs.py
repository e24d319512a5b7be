"""These tables hold the graphs and their algebraic equivalence classes."""

from collections.abc import Sequence

from census.graph.label import LARGEST_WITH_ID, edge_bits
from census.store.schema import Basis, Column, Table

GRAPH_ID = Column("id", "BIGINT", "The graph's id: its adjacency matrices read as a binary number.")
CLASS_ID = Column("class_id", "BIGINT", "The class's id, which is its representative's.", Basis.PROBABILISTIC)
NODES = Column("nodes", "INTEGER", "The number of nodes.")


def permutation_text(images: Sequence[int]) -> str:
    return "".join(str(image + 1) for image in images)


def permutation_images(text: str) -> tuple[int, ...]:
    return tuple(int(digit) - 1 for digit in text)


def edge_text_sql(code: str) -> str:
    """Return an SQL expression for the edge text of the labelled graph whose code is the expression `code`."""
    cases = []
    for n in range(LARGEST_WITH_ID, 0, -1):
        directed, bidirected = edge_bits(n)
        edges = [(edge, "->", bit) for edge, bit in directed.items()]
        edges += [(edge, "<->", bit) for edge, bit in bidirected.items()]
        parts = [f"CASE WHEN {code} & {1 << bit} > 0 THEN '{a + 1} {mark} {b + 1}' END" for (a, b), mark, bit in edges]
        for node in range(n):
            incident = sum(1 << bit for edge, _, bit in edges if node in edge)
            parts.append(f"CASE WHEN {code} & {incident} = 0 THEN '{node + 1}' END")
        cases.append(f"WHEN {code} >= {1 << len(edges)} THEN concat_ws(', ', {', '.join(parts)})")
    return f"CASE {' '.join(cases)} END"


GRAPHS = Table(
    "graphs",
    "One row for each mixed graph up to isomorphism.",
    "Every graph of the sizes and populations that `completeness` lists.",
    (
        GRAPH_ID,
        NODES,
        Column("num_directed", "INTEGER", "The number of directed edges."),
        Column("num_bidirected", "INTEGER", "The number of bidirected edges."),
        Column("automorphisms", "INTEGER", "The number of relabellings that leave the graph as it is."),
        Column(
            "edges",
            "VARCHAR",
            "Edge text on the nodes 1..n, isolated ones included.",
            sql=edge_text_sql("id"),
        ),
        Column("acyclic", "BOOLEAN", "There is no directed cycle."),
        Column("simple", "BOOLEAN", "No pair of nodes has two edges."),
        Column("ancestral", "BOOLEAN", "Acyclic, and no bidirected edge joins a node to its ancestor."),
        Column("dimension", "INTEGER", "The dimension of the model.", Basis.PROBABILISTIC),
        Column("globally_identifiable", "BOOLEAN", "No two parameter values give one covariance matrix."),
        Column(
            "finite_to_one",
            "BOOLEAN",
            "Finitely many parameter values give a generic covariance matrix of the model. True is proved.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "degree",
            "INTEGER",
            "The degree of identifiability: the number of complex parameter values that give a generic "
            "covariance matrix of the model. NULL exactly when `finite_to_one` is false.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "generically_identifiable",
            "BOOLEAN",
            "Off a null set, one real parameter value gives each covariance matrix. NULL where undecided: "
            "at an odd degree above 1 without a row in `real_solutions` that shows two.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "htc",
            "VARCHAR",
            "The half-trek criterion on the whole graph: `identifiable` (proved), `infinite` or `inconclusive`.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "class_id",
            "BIGINT",
            "The algebraic equivalence class, up to relabelling. NULL where the build made no classes of this size.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "class_permutation",
            "VARCHAR",
            "Digit i is the label that node i takes in the class: so relabelled, the graph has the "
            "representative's ideal. The first such permutation in lexicographic order.",
            Basis.PROBABILISTIC,
        ),
    ),
)

CLASSES = Table(
    "classes",
    "One row for each vanishing ideal up to relabelling, the zero ideal included.",
    "Every class on up to 5 nodes. On 6, in a deep build, those of the acyclic graphs, without cyclic members.",
    (
        CLASS_ID,
        NODES,
        Column("dimension", "INTEGER", "The dimension of its models.", Basis.PROBABILISTIC),
        Column(
            "representative",
            "BIGINT",
            "The member whose labels the class uses: an acyclic one if there is one, then with the fewest "
            "edges, the fewest bidirected edges and the largest id.",
            Basis.PROBABILISTIC,
        ),
        Column("members", "INTEGER", "Its number of rows in `graphs`.", Basis.PROBABILISTIC),
        Column("labelled_classes", "INTEGER", "The distinct ideals among its relabellings.", Basis.PROBABILISTIC),
        Column("has_acyclic", "BOOLEAN", "Some member is acyclic.", Basis.PROBABILISTIC),
        Column("has_dag", "BOOLEAN", "Some member is acyclic and has no bidirected edge.", Basis.PROBABILISTIC),
        Column(
            "symmetries",
            "VARCHAR[]",
            "The relabellings that leave the ideal as it is, written as `class_permutation` is.",
            Basis.PROBABILISTIC,
        ),
    ),
)
