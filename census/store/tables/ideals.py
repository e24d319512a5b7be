"""This table holds the vanishing ideal of each class."""

from census.store.schema import Basis, Column, Table
from census.store.tables.graphs import CLASS_ID

IDEALS = Table(
    "ideals",
    "The vanishing ideal of each class: all polynomial equations that its covariance matrices satisfy.",
    "Every class on up to 5 nodes. All on up to 4 nodes and all with an acyclic member are complete.",
    (
        CLASS_ID,
        Column(
            "status",
            "VARCHAR",
            "`complete`, or `too_large` where the limits on work were reached.",
            Basis.PROBABILISTIC,
        ),
        Column("dimension", "INTEGER", "The dimension of the ideal's variety.", Basis.PROBABILISTIC),
        Column(
            "generators",
            "VARCHAR[]",
            "Minimal generators over the rationals in the representative's labels, by degree and then by length. "
            "Sums of over 100 terms are nested. Empty for the zero ideal; NULL when `too_large`.",
            Basis.PROBABILISTIC,
        ),
        Column("degrees", "INTEGER[]", "The degree of each generator, where `multidegrees` is.", Basis.PROBABILISTIC),
        Column("terms", "INTEGER[]", "The number of terms of each generator.", Basis.PROBABILISTIC),
        Column(
            "multidegrees",
            "INTEGER[][]",
            "For each generator, how often each node occurs in any one of its terms. Hypersurfaces have it "
            "even when `too_large`; other classes that are too large have NULL.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "method",
            "VARCHAR",
            "Why no generator is missing. `dimension`: the model has full dimension. `irreducible`: it has "
            "codimension 1 and the generator is irreducible. `saturated`: the generators imply the fibre "
            "equations and their ideal is saturated by every denominator. `prime`: they generate a prime ideal of "
            "the model's dimension. NULL when `too_large`.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "description",
            "VARCHAR",
            "When `too_large`, the ideal exactly but unexpanded, as "
            "`eliminate(saturate(ideal(EQUATION, ...), DETERMINANT), COEFFICIENT, ...)`.",
            Basis.PROBABILISTIC,
        ),
        Column(
            "equations",
            "VARCHAR[]",
            "When `too_large`, short unexpanded equations that define the model near almost all of its points: "
            "determinants of polynomials, some divided by other factors. Only a deep build has them, and otherwise "
            "it is NULL. Empty when `complete`.",
            Basis.PROBABILISTIC,
            added=True,
        ),
    ),
    rows_per_group=8,
    deepens=True,
)
