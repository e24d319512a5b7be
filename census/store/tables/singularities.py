"""This table says where the models are not smooth."""

from census.store.schema import Basis, Column, Table
from census.store.tables.graphs import CLASS_ID

SINGULARITIES = Table(
    "singularities",
    "Whether each class's variety is smooth at all of its positive definite points.",
    "Every class on up to 5 nodes. None on up to 4 nodes is undecided.",
    (
        CLASS_ID,
        Column("status", "VARCHAR", "`smooth`, `singular` or `undecided`.", Basis.PROBABILISTIC),
        Column(
            "reason",
            "VARCHAR",
            "Why it is smooth: `full_dimension`; `globally_identifiable`, as some member is; or "
            "`concentration_zeros`, if zeros of the inverse of Σ define it. Where it is singular: at the "
            "`identity`, or at a point that a `search` of small parameters found. NULL when undecided.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "witness",
            "BIGINT[][]",
            "A covariance matrix of the representative's model at which the generators' gradients have less rank "
            "than the codimension. NULL unless singular.",
        ),
        Column(
            "tangent_cone",
            "VARCHAR[]",
            "Minimal generators of the ideal of the tangent cone at `witness`, where `s_i_j` is the displacement "
            "from it. NULL unless singular, or if the limit on work was reached.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "singular_at_identity",
            "BOOLEAN",
            "Whether the identity matrix is a singular point. NULL if the ideal is too large, unless it has "
            "`equations` and codimension 1 or 2.",
            Basis.PROBABILISTIC,
            added=True,
        ),
    ),
    rows_per_group=64,
    deepens=True,
)
