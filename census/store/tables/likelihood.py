"""This table holds the maximum likelihood degrees."""

from census.store.schema import Basis, Column, Table
from census.store.tables.graphs import CLASS_ID

LIKELIHOOD = Table(
    "likelihood",
    "The maximum likelihood degree of each class that was computed, or a lower bound.",
    "Every class on up to 4 nodes. On 5 nodes, the classes of dimension up to 12, and in a deep build all.",
    (
        CLASS_ID,
        Column(
            "ml_degree",
            "INTEGER",
            "The number of complex critical points of the likelihood on the smooth part of the model's variety, "
            "for generic data. A model that is only a part of the variety can have others, on its boundary. "
            "NULL where only a lower bound is known.",
            Basis.NUMERICAL,
        ),
        Column(
            "lower_bound",
            "INTEGER",
            "The ML degree is at least this. It equals `ml_degree` where that is known.",
            Basis.NUMERICAL,
        ),
        Column(
            "method",
            "VARCHAR",
            "`regression`: least squares, so 1 (proved). `monodromy and series`: as many critical points were found "
            "as power series modulo a prime allow. `lower bound`: the search stopped at its limit on work.",
        ),
    ),
    deepens=True,
)
