"""These tables hold the coarser equivalences, and what each class's members have in common."""

from census.store.schema import Basis, Column, Table, View
from census.store.tables.graphs import CLASS_ID, NODES, edge_text_sql

LISTED_MEMBERS = 12
_RANDOM = Basis.PROBABILISTIC


def _coarser(name: str, shared: str) -> tuple[Column, ...]:
    return (
        Column(
            f"{name}_class_id",
            "BIGINT",
            f"Equal for classes that have the same {shared} up to relabelling: the id of the one among them with the "
            "largest dimension, then the smallest id.",
            _RANDOM,
        ),
        Column(
            f"{name}_permutation",
            "VARCHAR",
            f"Digit i is the label that node i takes so that the class has the {shared} of `{name}_class_id`.",
            _RANDOM,
        ),
        Column(f"labelled_{name}_classes", "INTEGER", f"The distinct sets of {shared} among its relabellings."),
    )


CLASS_PROPERTIES = Table(
    "class_properties",
    "Each class's Markov and trek-separation classes, the kinds of graph that it holds, and its sparsest members.",
    "Every class. On 6 nodes only the flags and the numbers of members and edges are filled, for the acyclic members.",
    (
        CLASS_ID,
        *_coarser("markov", "independences"),
        *_coarser("trek", "vanishing minors"),
        Column(
            "has_maximal_ancestral",
            "BOOLEAN",
            "Some member is ancestral, and some set d-separates each pair of its nodes that no edge joins.",
            _RANDOM,
        ),
        Column("has_bow_free", "BOOLEAN", "Some member is acyclic, and no pair of its nodes has two edges.", _RANDOM),
        Column("has_globally_identifiable", "BOOLEAN", "Some member is globally identifiable.", _RANDOM),
        Column("has_degree_one", "BOOLEAN", "Some member has degree 1.", _RANDOM),
        Column("has_finite_to_one", "BOOLEAN", "Some member is finite-to-one.", _RANDOM),
        Column("labelled_members", "BIGINT", "The labelled graphs that have the representative's ideal.", _RANDOM),
        Column("fewest_edges", "INTEGER", "The least number of edges among them.", _RANDOM),
        Column("sparsest_members", "BIGINT", "How many of them have that number.", _RANDOM),
        Column("common_graph", "BIGINT", "The code of the graph of the edges that all of those have.", _RANDOM),
        Column("common_edges", "VARCHAR", "Its edge text.", _RANDOM, sql=edge_text_sql("common_graph")),
        Column(
            "first_members",
            "BIGINT[]",
            f"The codes of up to {LISTED_MEMBERS} graphs with the representative's ideal: by number of edges, then "
            "the acyclic ones first, then by number of bidirected edges.",
            _RANDOM,
        ),
    ),
    rows_per_group=1024,
)


def _coarser_view(name: str, meaning: str) -> View:
    return View(
        f"{name}_classes",
        f"One row for each {meaning} up to relabelling.",
        "Every class on up to 5 nodes.",
        (
            Column(f"{name}_class_id", "BIGINT", "Its id in `class_properties`.", _RANDOM),
            NODES,
            Column("labelled_classes", "INTEGER", "The distinct such classes among its relabellings."),
            Column("algebraic_classes", "INTEGER", "Its number of rows in `classes`.", _RANDOM),
            Column("ideals", "INTEGER", "The distinct ideals within one labelled such class.", _RANDOM),
            Column("members", "BIGINT", "Its number of rows in `graphs`.", _RANDOM),
            Column("has_acyclic", "BOOLEAN", "Some member is acyclic.", _RANDOM),
            Column("has_dag", "BOOLEAN", "Some member is acyclic and has no bidirected edge.", _RANDOM),
        ),
        f"""SELECT {name}_class_id, nodes, labelled_{name}_classes AS labelled_classes,
            count(*)::INTEGER AS algebraic_classes,
            (sum(classes.labelled_classes) // labelled_{name}_classes)::INTEGER AS ideals,
            sum(members)::BIGINT AS members, bool_or(has_acyclic) AS has_acyclic, bool_or(has_dag) AS has_dag
        FROM classes JOIN class_properties USING (class_id) WHERE {name}_class_id IS NOT NULL
        GROUP BY {name}_class_id, nodes, labelled_{name}_classes""",
        ("classes", "class_properties"),
    )


MARKOV_CLASSES = _coarser_view("markov", "Markov equivalence class (the same d-separations)")
TREK_CLASSES = _coarser_view("trek", "trek-separation equivalence class (the same vanishing minors)")
