"""This table stands in for the constraints and the members of the classes on 6 nodes, which are too many to carry."""

from census.store.schema import Basis, Column, Table
from census.store.tables.graphs import CLASS_ID

FINGERPRINT = Column(
    "fingerprint",
    "INTEGER",
    "A hash of the minors that vanish on the variety and its normal directions, whatever the labels. "
    "`lookup` finds a graph's class by it.",
    Basis.PROBABILISTIC,
)

SIX_NODE_CLASSES = Table(
    "six_node_classes",
    "How many degrees of freedom each kind of constraint tests in each class on 6 nodes.",
    "The rows of `classes` on 6 nodes.",
    (
        CLASS_ID,
        FINGERPRINT,
        Column("independence_rank", "INTEGER", "Those that its independences test.", Basis.PROBABILISTIC),
        Column("minor_rank", "INTEGER", "Those that all its vanishing minors test.", Basis.PROBABILISTIC),
        Column(
            "bow_free_skeletons",
            "INTEGER",
            "The distinct sets of adjacent pairs among the bow-free graphs with the representative's ideal.",
            Basis.PROBABILISTIC,
        ),
    ),
    varied=True,
)
