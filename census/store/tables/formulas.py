"""This table holds the formulas that take elimination to find."""

from census.store.schema import Basis, Column, Table
from census.store.tables.graphs import GRAPH_ID

FORMULAS = Table(
    "formulas",
    "Formulas for the coefficients that take elimination to find. With them, linear equations give all others; "
    "`census lookup ID` lists those.",
    "Every graph of degree 1 on up to 5 nodes that has such a coefficient.",
    (
        GRAPH_ID,
        Column("tail", "INTEGER", "The node that the edge leaves."),
        Column("head", "INTEGER", "The node that the edge enters."),
        Column(
            "formula",
            "VARCHAR",
            "The edge's coefficient, as text that `sympy.sympify` reads. `s_i_j` is a covariance, and `l_i_j` a "
            "coefficient that linear equations and the earlier rows give.",
            Basis.PROBABILISTIC,
        ),
    ),
    rows_per_group=1 << 8,
)
