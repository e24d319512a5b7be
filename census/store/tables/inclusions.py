"""This table says which models contain which."""

from census.store.schema import Basis, Column, Table
from census.store.tables.graphs import CLASS_ID

INCLUSIONS = Table(
    "inclusions",
    "The covering relations among labelled models, up to relabelling: the supermodel's variety contains the class's, "
    "and that of no other model in the table lies between them.",
    "All pairs of classes that have generators, or `ideals.equations` and codimension 1 or 2.",
    (
        CLASS_ID,
        Column("supermodel_id", "BIGINT", "The class of the larger model.", Basis.PROBABILISTIC),
        Column(
            "permutation",
            "VARCHAR",
            "Digit i is the label that node i of the larger class's representative takes: so relabelled, it covers "
            "the representative of `class_id`. Relabellings that differ by the classes' `symmetries` share a row.",
            Basis.PROBABILISTIC,
        ),
        Column("copies", "INTEGER", "The row's labelled models above that of `class_id`.", Basis.PROBABILISTIC),
        Column("subcopies", "INTEGER", "The row's labelled models below that of `supermodel_id`.", Basis.PROBABILISTIC),
    ),
    deepens=True,
)
