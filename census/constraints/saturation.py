"""Membership in an ideal of constraints after saturation by the principal minors, modulo a prime.

Constraints are homogeneous in each node, and the variances are among the principal minors, so nothing is lost by
setting the variances to 1: the work is done on correlation matrices.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations
from typing import Any

from census.algebra import engine
from census.algebra.polynomial import Polynomial, covariance_name, covariance_pairs, minor
from census.kernels.field import SMALL_PRIMES


def _on_correlations(polynomial: Polynomial, n: int) -> Any:
    ring = engine.ring([covariance_name(*pair) for pair in combinations(range(n), 2)], SMALL_PRIMES[0])
    places = [place for place, (a, b) in enumerate(covariance_pairs(n)) if a != b]
    # The multidegree determines the variances' exponents from the others, so no two terms merge.
    return ring({tuple(int(powers[place]) for place in places): int(value) for powers, value in polynomial.terms()})


@cache
def _principal_minors(n: int) -> list[Any]:
    subsets = (subset for order in range(2, n + 1) for subset in combinations(range(n), order))
    return [_on_correlations(minor(n, subset, subset), n) for subset in subsets]


class Saturation:
    """Saturates by one principal minor after another, and only as far as the questions require."""

    def __init__(self, constraints: Sequence[Polynomial], n: int) -> None:
        self._constraints, self._n = constraints, n
        self._pending = list(_principal_minors(n))

    @cached_property
    def _basis(self) -> Any:
        polynomials = [_on_correlations(constraint, self._n) for constraint in self._constraints]
        return engine.procedure("std")(polynomials[0].parent().ideal(polynomials))

    def holds(self, polynomial: Polynomial) -> bool:
        remainder = _on_correlations(polynomial, self._n)
        while (remainder := remainder.reduce(self._basis)) and self._pending:
            self._saturate(self._pending.pop(0))
        return not remainder

    def _saturate(self, unit: Any) -> None:
        ring = unit.parent()
        while True:
            quotient = engine.procedure("quotient")(ring.ideal(self._basis), ring.ideal([unit]))
            if not any(element.reduce(self._basis) for element in quotient):
                return
            self._basis = engine.procedure("std")(ring.ideal(quotient))
