"""These tables say how much of its variety each model fills over the reals, and which models are the same."""

from census.store.schema import Basis, Column, Table, View
from census.store.tables.existence import EXPLICIT, SUBGRAPH
from census.store.tables.graphs import CLASS_ID, GRAPH_ID, NODES

WHOLE, ALMOST_WHOLE, PART = "whole", "almost_whole", "part"
GROUNDS = {
    WHOLE: (SUBGRAPH, EXPLICIT),
    ALMOST_WHOLE: (
        ODD_SUBGRAPH := "subgraph of odd degree",
        LOCAL_CHANGES := "local changes",
        REAL_ROOTS := "positive discriminant",
    ),
    PART: ("negative discriminant", "no real solution", "eigenvalue bound"),
}

_COVERS = "Every graph on up to 5 nodes. On 5 nodes, only a deep build decides those that are not known to fill."
_EXTENT = Column(
    "extent",
    "VARCHAR",
    f"How much of the positive definite points of its variety the model fills: `{WHOLE}`; `{ALMOST_WHOLE}`, which is "
    f"all but a null set that may be empty; or `{PART}`, which misses an open set. NULL where undecided.",
    Basis.PROBABILISTIC,
)
_GROUNDS = Column(
    "grounds",
    "VARCHAR",
    " ".join(f"For `{extent}`: {', '.join(f'`{each}`' for each in GROUNDS[extent])}." for extent in GROUNDS),
    Basis.PROBABILISTIC,
)
_REPRESENTATIVE = Column(
    "representative",
    "BIGINT",
    "A graph that is proved to have the same model, up to a null set and a relabelling. NULL if none was sought.",
    Basis.PROBABILISTIC,
)
_PERMUTATION = Column(
    "model_permutation",
    "VARCHAR",
    "That relabelling, written as `class_permutation` is. NULL for a model that fills its variety.",
    Basis.PROBABILISTIC,
)
_MODEL_CLASS_ID = Column(
    "model_class_id",
    "BIGINT",
    "Equal exactly for graphs whose models agree up to a null set after relabelling. It is their `representative`, "
    "and NULL unless their model is proved to differ from all others that have an id.",
    Basis.PROBABILISTIC,
)
_WITNESS = Column(
    "witness",
    "BIGINT[][]",
    f"For `{PART}`: a positive definite matrix of the variety that lies outside the model, as do all near it.",
    Basis.PROBABILISTIC,
)

EXTENTS = Table(
    "extents",
    "What `real_models` stores for each graph.",
    _COVERS,
    (GRAPH_ID, _EXTENT, _GROUNDS, _REPRESENTATIVE, _PERMUTATION),
    rows_per_group=1 << 17,
    deepens=True,
)

MODEL_CLASSES = Table(
    "model_classes",
    "One row for each set of graphs that are proved to have one model, in the labels of its representative.",
    "Every `representative` of `real_models`.",
    (
        Column("representative", "BIGINT", "A member; of degree 2 if one is and the model does not fill its variety."),
        _MODEL_CLASS_ID,
        CLASS_ID,
        NODES,
        Column("members", "INTEGER", "Its number of rows in `real_models`.", Basis.PROBABILISTIC),
        Column(
            "inequality",
            "VARCHAR",
            "If a member has degree 2: a formula that is at least 0 on the model. Up to a null set, the model is the "
            "part of its variety where it is positive. It is a square-free polynomial, or else an unexpanded ratio.",
            Basis.PROBABILISTIC,
        ),
        _WITNESS,
        Column(
            "symmetries",
            "VARCHAR[]",
            "Relabellings that are proved to keep the model. NULL if it fills its variety: see `classes`.",
            Basis.PROBABILISTIC,
        ),
    ),
    rows_per_group=256,
    deepens=True,
)

REAL_MODELS = View(
    "real_models",
    "How much of its variety each graph's model fills, and its class up to a null set.",
    _COVERS,
    (GRAPH_ID, _EXTENT, _MODEL_CLASS_ID, _GROUNDS, _WITNESS, _REPRESENTATIVE, _PERMUTATION),
    """SELECT id, extent, model_class_id, grounds, representative, model_permutation,
        [[witness[a::INT][b::INT] FOR b IN split(model_permutation, '')]
            FOR a IN split(CASE WHEN witness IS NOT NULL THEN model_permutation END, '')] AS witness
    FROM extents LEFT JOIN model_classes USING (representative)""",
    ("extents", "model_classes"),
)
