"""These tables pass between the first stages and are not published."""

from census.store.schema import Column, Table
from census.store.tables.graphs import CLASS_ID, GRAPH_ID
from census.store.tables.six_nodes import FINGERPRINT

DIGRAPHS = Table(
    "digraphs",
    "The directed parts of the graphs.",
    "One size.",
    (
        GRAPH_ID,
        Column("shard", "INTEGER", "The shard of the graphs over this digraph."),
    ),
)

MEMBERSHIP = Table(
    "membership",
    "The class of each graph with a non-zero ideal.",
    "One size.",
    (GRAPH_ID, CLASS_ID, Column("relabelling", "SMALLINT", "`class_permutation`, by its lexicographic rank.")),
)

FINGERPRINTS = Table("fingerprints", "The fingerprint of each class.", "One size.", (CLASS_ID, FINGERPRINT))
