"""This table holds each class's constraints as determinants."""

from census.store.schema import Basis, Column, Table
from census.store.tables.graphs import CLASS_ID, edge_text_sql

DETERMINANTS = Table(
    "determinants",
    "A class's constraints as determinants of small matrices whose entries are covariances, minors of Σ or 0.",
    "Every class on up to 5 nodes with a member that the half-trek criterion identifies.",
    (
        CLASS_ID,
        Column("graph", "BIGINT", "The code of that member, in the class's labels.", Basis.PROBABILISTIC),
        Column("edges", "VARCHAR", "The edge text of `graph`.", Basis.PROBABILISTIC, sql=edge_text_sql("graph")),
        Column(
            "equations",
            "VARCHAR[]",
            "One determinant for each degree of freedom. They vanish on the model and have independent gradients "
            "there, so they define it near almost all of its points.",
            Basis.PROBABILISTIC,
        ),
        Column("orders", "INTEGER[]", "The number of rows of each matrix."),
        Column("entry_orders", "INTEGER[]", "The order of the largest minor in each; 1 if it has covariances alone."),
    ),
    rows_per_group=256,
)
