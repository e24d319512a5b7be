"""These tables hold the constraints of each class, and the kinds that explain its ideal."""

from census.store.schema import Basis, Column, Table, View
from census.store.tables.graphs import CLASS_ID, edge_text_sql

KINDS = ("independence", "minor", "verma", "other")

_EVERY_CLASS = "Every class on up to 5 nodes."
_RANDOM = Basis.PROBABILISTIC
_MINIMAL = Column("minimal", "BOOLEAN", "None of its cofactors vanishes. These generate the ideal of all the others.")
_NEEDED = Column(
    "needed",
    "BOOLEAN",
    "It is minimal, and tests a degree of freedom that no constraint of a simpler kind, or of its kind and a "
    "smaller order, does. `lookup` shows these.",
    _RANDOM,
)
_MINOR_FIELDS = (
    Column("row_nodes", "INTEGER[]", "The rows of Σ, in the representative's labels."),
    Column("column_nodes", "INTEGER[]", "Its columns. The transposed minor is not listed again."),
    *(
        Column(
            name,
            "INTEGER[]",
            "In the representative, every trek from a row to a column meets `left_cut` on its left side or "
            "`right_cut` on its right. The two have as many nodes in all as the submatrix has rank.",
        )
        for name in ("left_cut", "right_cut")
    ),
    _MINIMAL,
    _NEEDED,
)
_VERMA_FIELDS = (
    Column("graph", "BIGINT", "The code of a member of the class, in the class's labels, that has the chain.", _RANDOM),
    Column(
        "ancestral_sets",
        "INTEGER[][]",
        "The chain: pass to the subgraph on the first of these sets, then to its mixed component with the first of "
        "`blocks`, then to the subgraph on the second, and so on.",
    ),
    Column("blocks", "INTEGER[][]", "See `ancestral_sets`."),
    Column("row_nodes", "INTEGER[]", "The rows of a minor that vanishes in the last component's covariance matrix."),
    Column("column_nodes", "INTEGER[]", "Its columns."),
    Column("polynomial", "VARCHAR", "The constraint on Σ: the minor's numerator, less factors not 0 at Σ = I."),
    Column(
        "needed",
        "BOOLEAN",
        "It tests a degree of freedom that no minor does, nor a constraint of a preferred member or a shorter chain. "
        "`lookup` shows these.",
        _RANDOM,
    ),
)


def _list_of(fields: tuple[Column, ...]) -> str:
    return "STRUCT(" + ", ".join(f'"{field.name}" {field.type}' for field in fields) + ")[]"


CONSTRAINTS = Table(
    "constraints",
    "How many degrees of freedom each kind of constraint tests, with the constraints themselves.",
    _EVERY_CLASS,
    (
        CLASS_ID,
        Column(
            "representative_edges",
            "VARCHAR",
            "The edge text of its representative.",
            _RANDOM,
            sql=edge_text_sql("class_id"),
        ),
        Column("degrees_of_freedom", "INTEGER", "The codimension of its models.", _RANDOM),
        Column("independence_rank", "INTEGER", "The rank of the independences' gradients on the model.", _RANDOM),
        Column("minor_rank", "INTEGER", "The same for all vanishing minors.", _RANDOM),
        Column("verma_rank", "INTEGER", "The same for those and the Verma-type constraints.", _RANDOM),
        Column("minors", _list_of(_MINOR_FIELDS), "Its rows of the view `minors`."),
        Column("verma", _list_of(_VERMA_FIELDS), "Its rows of the view `verma_constraints`.", _RANDOM),
    ),
    rows_per_group=256,
)

MINORS = View(
    "minors",
    "One row for each minor of Σ that vanishes on a class, with a pair of sets that trek-separates it.",
    _EVERY_CLASS,
    (
        CLASS_ID,
        *_MINOR_FIELDS,
        Column("rank", "INTEGER", "The submatrix's generic rank.", sql="len(left_cut) + len(right_cut)"),
        Column(
            "independence",
            "BOOLEAN",
            "The minor is almost principal, so it has a row in `independences`.",
            sql="len(list_intersect(row_nodes, column_nodes)) = len(row_nodes) - 1",
        ),
    ),
    "SELECT class_id, unnest(minors, max_depth := 2) FROM constraints",
    ("constraints",),
)

INDEPENDENCES = View(
    "independences",
    "One row for each conditional independence a ⊥ b | given of a class, in the representative's labels.",
    _EVERY_CLASS,
    (
        CLASS_ID,
        Column("a", "INTEGER", "A node."),
        Column("b", "INTEGER", "A larger node."),
        Column("given", "INTEGER[]", "A set that d-separates them."),
        Column(
            "statement",
            "VARCHAR",
            "The independence as text.",
            sql="a || ' ⊥ ' || b || CASE WHEN len(given) > 0 THEN ' | ' || array_to_string(given, ', ') ELSE '' END",
        ),
        _MINIMAL,
        _NEEDED,
    ),
    """SELECT class_id, minimal, needed,
        list_filter(row_nodes, lambda node: node NOT IN column_nodes)[1] AS a,
        list_filter(column_nodes, lambda node: node NOT IN row_nodes)[1] AS b,
        list_filter(row_nodes, lambda node: node IN column_nodes) AS given
    FROM minors WHERE independence""",
    ("minors",),
)

VERMA_CONSTRAINTS = View(
    "verma_constraints",
    "One row for each polynomial, other than a minor of Σ, that a chain of ancestral subgraphs and mixed components "
    "yields in some member of a class.",
    "Every class on up to 5 nodes, save those whose independences can be solved in turn and so imply the rest.",
    (
        CLASS_ID,
        *_VERMA_FIELDS,
        Column("edges", "VARCHAR", "The edge text of `graph`.", _RANDOM, sql=edge_text_sql("graph")),
    ),
    "SELECT class_id, unnest(verma, max_depth := 2) FROM constraints",
    ("constraints",),
)

EXPLANATIONS = Table(
    "explanations",
    "The simplest kind of constraint that explains each class's ideal, and each of its generators.",
    "Every row of `classes`. On 6 nodes, Verma-type constraints are those of the acyclic members, and "
    "`generator_kinds` is NULL.",
    (
        CLASS_ID,
        Column(
            "explained_by",
            "VARCHAR",
            "The first of `independence`, `minor` and `verma` whose constraints, with those of the kinds before it, "
            "generate the ideal after saturation by principal minors and other polynomials that are positive on all "
            "covariance matrices; else `other`. `none` for the zero ideal. NULL where undecided.",
            _RANDOM,
        ),
        Column(
            "generator_kinds",
            "VARCHAR[]",
            "For each of `ideals.generators`, the first kind whose saturated ideal holds it, or `other`; an entry is "
            "NULL where undecided. NULL where the ideal is too large.",
            _RANDOM,
        ),
        Column(
            "tested_by",
            "VARCHAR",
            "The first kind whose constraints, with those of the kinds before it, test every degree of freedom, and "
            "so cut the model out near almost all of its points; else `other`. It is never a later kind than "
            "`explained_by`. NULL where undecided.",
            _RANDOM,
            added=True,
        ),
    ),
    deepens=True,
)


GENERATORS = View(
    "generators",
    "One row for each minimal generator of an ideal, with its kind.",
    "Every class whose ideal is complete.",
    (
        CLASS_ID,
        Column("position", "INTEGER", "Its place in `ideals.generators`, from 1."),
        Column("kind", "VARCHAR", "Its entry of `explanations.generator_kinds`.", _RANDOM),
        Column("degree", "INTEGER", "Its total degree."),
        Column("terms", "INTEGER", "Its number of terms."),
        Column("polynomial", "VARCHAR", "The generator, in the representative's labels."),
    ),
    """SELECT class_id, position, generator_kinds[position] AS kind, degrees[position] AS degree,
        terms[position] AS terms, generators[position] AS polynomial
    FROM (SELECT *, generate_subscripts(generator_kinds, 1)::INTEGER AS position
        FROM ideals JOIN explanations USING (class_id))""",
    ("ideals", "explanations"),
)
