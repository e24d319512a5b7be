"""This table says how many of the solutions that share a covariance matrix are real."""

from census.store.schema import Basis, Column, Table
from census.store.tables.graphs import GRAPH_ID

REAL_SOLUTIONS = Table(
    "real_solutions",
    "The real parameter values that share a covariance matrix, at exactly solved rational points.",
    "Every graph of degree 2 or more on up to 5 nodes; on 6 nodes, those of odd degree.",
    (
        GRAPH_ID,
        Column(
            "points",
            "INTEGER",
            "The number of points that were solved. 0 at degree 2, where the second solution is always real.",
        ),
        Column(
            "real_counts",
            "INTEGER[]",
            "The numbers of real solutions seen, in increasing order, in fibres with `degree` simple complex "
            "points. Other numbers may occur at other points.",
        ),
        Column(
            "witnessed",
            "BOOLEAN",
            "A second real solution exists at `point` and near it, so the graph is not generically identifiable. "
            "False if the search failed; NULL at even degree, which needs no witness. Proved where the mixed "
            "component has as many equations as unknowns.",
            Basis.PROBABILISTIC,
        ),
        Column("point", "VARCHAR", "The witness: rational parameters, as `census fibre ID --at` reads them."),
        Column(
            "second_solution",
            "DOUBLE[]",
            "The coefficients of another real solution, rounded, in the order in which `point` lists them.",
        ),
    ),
    rows_per_group=1 << 14,
    deepens=True,
)
