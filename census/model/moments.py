"""The map from parameters to moments, and its derivative, over any type of number.

With P = (I − Λ)^-1, whose entries are the total effects, the covariance matrix is Σ = PᵀΩP and the means are μ = νP.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, nmod, nmod_mat

from census.model.parametrisation import Parametrisation
from census.model.table import Cell, Model


class Arithmetic(NamedTuple):
    """This is a type of number with its matrices, which must have `transpose()` and entries at `[row, column]`."""

    number: Callable[[Fraction], Any]
    zeros: Callable[[int, int], Any]
    product: Callable[[Any, Any], Any] = operator.mul
    inverse: Callable[[Any], Any] = operator.methodcaller("inv")

    def matrix(self, rows: int, columns: int, entries: Mapping[tuple[int, int], Any]) -> Any:
        result = self.zeros(rows, columns)
        for place, value in entries.items():
            result[place] = value
        return result


RATIONAL = Arithmetic(lambda value: fmpq(value.numerator, value.denominator), fmpq_mat)


def modular(prime: int) -> Arithmetic:
    return Arithmetic(
        lambda value: nmod(value.numerator, prime) / value.denominator,
        lambda rows, columns: nmod_mat(rows, columns, prime),
    )


def floating() -> Arithmetic:
    """Return the arithmetic of NumPy arrays. It is made on request, as a lookup must not wait for NumPy to load."""
    import numpy

    return Arithmetic(float, lambda rows, columns: numpy.zeros((rows, columns)), operator.matmul, numpy.linalg.inv)


@dataclass
class Moments:
    """This is one group at one point. `structure` is I − Λ, `errors` is Ω and `intercepts` is the row ν."""

    arithmetic: Arithmetic
    structure: Any
    errors: Any
    intercepts: Any = None

    @classmethod
    def from_cells(cls, arithmetic: Arithmetic, n: int, values: Iterable[tuple[Cell, Any]]) -> "Moments":
        structure = arithmetic.matrix(n, n, {(node, node): 1 for node in range(n)})
        errors, intercepts = arithmetic.zeros(n, n), arithmetic.zeros(1, n)
        for cell, value in values:
            a, b = cell.nodes
            if cell.kind == "directed":
                structure[a, b] = -value
            elif cell.kind == "intercept":
                intercepts[0, a] = value
            else:
                errors[a, b] = errors[b, a] = value
        return cls(arithmetic, structure, errors, intercepts)

    @cached_property
    def paths(self) -> Any:
        return self.arithmetic.inverse(self.structure)

    @cached_property
    def half_treks(self) -> Any:
        """Return ΩP, which holds the covariance of each error with each variable."""
        return self.arithmetic.product(self.errors, self.paths)

    @cached_property
    def covariance(self) -> Any:
        return self.arithmetic.product(self.paths.transpose(), self.half_treks)

    @cached_property
    def means(self) -> Any:
        return self.arithmetic.product(self.intercepts, self.paths)


def moments_at(
    model: Model, parametrisation: Parametrisation, point: Sequence[Any], arithmetic: Arithmetic
) -> list[Moments]:
    """Return the moments of each group where the free parameters have the values `point`."""
    values: list[list[tuple[Cell, Any]]] = [[] for _ in range(model.groups)]
    for cell, affine in zip(model.cells, parametrisation.cells, strict=True):
        values[cell.group].append((cell, affine.at(point, arithmetic.number)))
    return [Moments.from_cells(arithmetic, model.n, group) for group in values]


class Slope(NamedTuple):
    """This is the derivative of one group's moments by one cell, which has rank two at most.

    Stack Σ on P, so that row v is that of Σ and row n + v that of P, and let u and w be the rows `left` and `right`.
    Σ changes by `weight` times uᵀw + wᵀu. The means change by w times entry `mean` of the list [*μ, 1, 0].
    """

    left: int
    right: int
    weight: Fraction
    mean: int


def slope(cell: Cell, n: int) -> Slope:
    a, b = cell.nodes
    if cell.kind == "directed":
        return Slope(a, n + b, Fraction(1), a)
    if cell.kind == "intercept":
        return Slope(n + a, n + a, Fraction(0), n)
    return Slope(n + a, n + b, Fraction(1, 2 if a == b else 1), n + 1)
