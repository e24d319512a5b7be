"""Test membership in an ideal of constraints after saturation by the principal minors, modulo a prime.

Where its leading principal minors are not 0, Σ is (I − A)^-T Δ (I − A)^-1 for one strictly triangular A and one
diagonal Δ. Constraints are homogeneous in each node, so Δ may be the identity. In a topological order the entries
of A are regression coefficients, in which constraints of hundreds of terms have a few. The ideal quotient by a
polynomial then lists all that multiply it into the ideal, and we look there for the other principal minors.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement

from flint import fmpz_mpoly_ctx

from census.algebra.engine import Ring
from census.algebra.polynomial import Polynomial, covariance_pairs, principal_minors
from census.kernels.field import SMALL_PRIMES

# Singular cannot be stopped, so it is not asked for the quotient of an ideal and a polynomial with more terms.
MAX_QUOTIENT_TERMS = 5000


@cache
def _covariances(order: tuple[int, ...]) -> list[Polynomial]:
    """Return the entries of Σ as polynomials in those of A."""
    n, pairs = len(order), list(combinations(order, 2))
    ring = fmpz_mpoly_ctx.get(tuple(f"a{place}" for place in range(len(pairs))), "lex")
    paths = [[ring.constant(int(top == node)) for node in range(n)] for top in range(n)]
    for (tail, head), coefficient in zip(pairs, ring.gens(), strict=True):
        for row in paths:
            row[head] += row[tail] * coefficient
    return [sum((row[a] * row[b] for row in paths), ring.constant(0)) for a, b in covariance_pairs(n)]


def _in_coefficients(polynomial: Polynomial, order: tuple[int, ...]) -> Polynomial:
    return polynomial.compose(*_covariances(order))


@cache
def _units(order: tuple[int, ...]) -> list[Polynomial]:
    """Return 1 and the principal minors that are not constant."""
    minors = [_in_coefficients(each, order) for each in principal_minors(len(order))[:-1]]
    return [minors[0] ** 0, *(found for found in minors if not found.is_constant())]


def holds_times_principal_minor(constraints: Sequence[Polynomial], polynomial: Polynomial, n: int) -> bool:
    """Return whether one principal minor multiplies the polynomial into the ideal. A degree bounds the work."""
    basis = Ring(polynomial.context(), SMALL_PRIMES[0]).basis(constraints, degree=int(polynomial.total_degree()) + n)
    return any(basis.remainder(each * polynomial) == 0 for each in principal_minors(n))


class Saturation:
    """This is the ideal of some constraints; `order` is a topological order of a graph that they come from."""

    def __init__(self, constraints: Sequence[Polynomial], order: tuple[int, ...]) -> None:
        self._order, self._ring = order, Ring(_units(order)[0].context(), SMALL_PRIMES[0])
        self._basis = self._ring.basis(_in_coefficients(constraint, order) for constraint in constraints)

    def holds(self, polynomial: Polynomial) -> bool | None:
        """Return None if the quotient is too costly, or holds no product of at most two principal minors."""
        if (remainder := self._basis.remainder(_in_coefficients(polynomial, self._order))) == 0:
            return True
        if len(remainder) + self._basis.terms > MAX_QUOTIENT_TERMS:
            return None
        quotient = self._basis.quotient(remainder)
        # Principal minors are 1 at the identity matrix, where A = 0.
        if not any(multiplier[(0,) * self._ring.context.nvars()] for multiplier in quotient):
            return False
        multipliers, pairs = self._ring.basis(quotient), combinations_with_replacement(_units(self._order), 2)
        return any(multipliers.remainder(first * second) == 0 for first, second in pairs) or None
