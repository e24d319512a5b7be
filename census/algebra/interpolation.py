"""Find a model's equations of low degree from points of it, one multidegree at a time.

The equations of a multidegree are the kernel of a matrix that has a row for each point and a column for each monomial.
Multiples of the equations already found are taken out first. An unknown coefficient on a -> b scales as node b over
node a, so the equations that are linear in it have multidegrees too. Nothing here shows that an ideal is complete.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from math import isqrt, lcm
from typing import NamedTuple

import numpy as np

from census.algebra.echelon import FLOAT_PRIME, echelon, residue
from census.algebra.polynomial import Polynomial, covariance_pairs
from census.algebra.substitution import System
from census.algebra.supports import lower_set, whole_exponents
from census.kernels.jit import Matrix, Vector, kernel
from census.kernels.native import compiled
from census.kernels.sampling import model_point

# Equations without the unknown, and those that are linear in it, are sought up to these degrees in the covariances.
DEGREES = (7, 6)
# No multidegree within those degrees has this many monomials.
_POINTS = 400


class _Equation(NamedTuple):
    power: int
    multidegree: Vector
    exponents: Matrix
    coefficients: Vector


@cache
def _monomials(degrees: tuple[int, ...], power: int) -> Matrix:
    """Return the exponents of a multidegree's monomials, each followed by `power` as that of the unknown."""
    count = len(covariance_pairs(len(degrees)))
    if min(degrees) < 0:
        return np.zeros((0, count + 1), np.int8)
    exponents, valid = whole_exponents(lower_set(degrees, 0, np.full(count, max(degrees))), degrees, 0)
    return np.insert(exponents[valid], count, power, 1)


@kernel
def _points(parents: Vector, siblings: Vector, tail: int, head: int) -> Matrix:
    """Return a row for each covariance and for one entry of I − Λ, and a column for each point."""
    n = len(parents)
    points = np.zeros((n * (n + 1) // 2 + 1, _POINTS))
    for seed in range(_POINTS):
        structure, _, sigma = model_point(parents, siblings, seed << 8, FLOAT_PRIME)
        for a in range(n):
            for b in range(a, n):
                points[a * n - a * (a + 1) // 2 + b, seed] = sigma[a][b]
        points[-1, seed] = structure[tail][head]
    return points


@kernel
def _values(exponents: Matrix, points: Matrix) -> Matrix:
    values = np.ones((len(exponents), len(exponents) + 1))
    for monomial in range(len(exponents)):
        row = values[monomial]
        for variable in range(len(points)):
            for _ in range(exponents[monomial, variable]):
                for point in range(len(row)):
                    row[point] = residue(row[point] * points[variable, point])
    return values


def _fraction(value: int) -> Fraction:
    """Return the fraction with the smallest terms that has this residue, if its terms are below the prime's root."""
    denominator = Fraction(value, FLOAT_PRIME).limit_denominator(isqrt(FLOAT_PRIME // 2)).denominator
    return Fraction(int(residue(value * denominator)), denominator)


def _equations(system: System) -> Iterator[_Equation]:
    graph, known = system.graph, list[_Equation]()
    tail, head = system.unknown_edges[0] if system.unknowns else (0, 0)
    shift = np.eye(graph.n, dtype=int)[head] - np.eye(graph.n, dtype=int)[tail]
    points = compiled(_points)(np.array(graph.parents), np.array(graph.siblings), tail, head)
    digits = (max(DEGREES) + 1) ** np.arange(len(points))

    def support(degrees: Vector, power: int) -> Matrix:
        return np.concatenate([_monomials(tuple((degrees - k * shift).tolist()), k) for k in range(power + 1)])

    for power, highest in enumerate(DEGREES[: 1 + bool(system.unknowns)]):
        # Where a node occurs more often than the degree, its variance divides every monomial.
        candidates = np.array(list(product(range(highest + 2), repeat=graph.n)))
        totals = candidates.sum(1)
        wanted = (totals % 2 == 0) & (totals > 0) & (totals <= 2 * highest) & (candidates.max(1) <= totals // 2 + power)
        for degrees in candidates[wanted][np.argsort(totals[wanted], kind="stable")]:
            exponents = support(degrees, power)
            exponents = exponents[np.argsort(exponents @ digits)]
            keys, multiples = exponents @ digits, []
            for other in known:
                if (degrees - other.multidegree).min() >= other.power - power:
                    factors = support(degrees - other.multidegree, power - other.power) @ digits
                    multiples.append(np.zeros((len(factors), len(keys))))
                    columns = np.searchsorted(keys, factors[:, None] + other.exponents @ digits)
                    np.put_along_axis(multiples[-1], columns, other.coefficients, 1)
            if multiples:
                exponents = exponents[echelon(np.concatenate(multiples))[1]]
            pivots, free, tails = echelon(compiled(_values)(exponents, points).T)
            for column, entries in zip(free, tails.T, strict=True):
                terms = [column, *pivots[entries != 0]]
                known.append(_Equation(power, degrees, exponents[terms], np.array([-1, *entries[entries != 0]])))
                yield known[-1]


def low_degree_equations(system: System) -> Iterator[Polynomial]:
    """Yield members of the system's ideal, on at most 5 nodes. One whose coefficients are too large is left out."""
    padding = (0,) * len(system.unknowns)
    for equation in _equations(system):
        fractions = [_fraction(int(value)) for value in equation.coefficients]
        scale = lcm(*(fraction.denominator for fraction in fractions))
        monomials = ((*powers, *padding)[: system.ring.nvars()] for powers in equation.exponents.tolist())
        polynomial = system.ring.from_dict({m: int(f * scale) for m, f in zip(monomials, fractions, strict=True)})
        if system.vanishes(polynomial):
            yield polynomial
