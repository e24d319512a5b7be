"""Find the points of a zero-dimensional ideal over the rationals, exactly.

A linear form that takes a different value at each point turns them into the roots of one polynomial: the
characteristic polynomial of multiplication by that form in the quotient ring. Every coordinate is a rational
polynomial in the form, so a point is real exactly when its root is, and FLINT isolates real roots with proof.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple

from flint import arb_poly, ctx, fmpq_mat, fmpq_mpoly_ctx, fmpq_poly, fmpz_poly

from census.algebra.engine import Basis, Ring

# An irrational coordinate is given as the nearest float.
Coordinate = Fraction | float


class RealPoint(NamedTuple):
    coordinates: tuple[Coordinate, ...]
    multiplicity: int


def rational_ring(names: Sequence[str]) -> Ring:
    return Ring(fmpq_mpoly_ctx.get(tuple(names), "degrevlex"))


def _radical(ideal: Basis) -> Basis:
    """Return the same points, each once. By Seidenberg's lemma, each coordinate needs a square-free equation."""
    equations = []
    for variable in ideal.ring.context.gens():
        repeated = ideal.multiplication(variable).charpoly().numer()
        once = repeated // repeated.gcd(repeated.derivative())
        equations.append(sum(value * variable**power for power, value in enumerate(once.coeffs())))
    return ideal.extended(equations)


def _square_free(polynomial: fmpz_poly) -> bool:
    return polynomial.gcd(polynomial.derivative()).degree() == 0


class Roots:
    """This solves an ideal of a `rational_ring`. `length` counts points with multiplicity, and `distinct` without."""

    def __init__(self, whole: Basis) -> None:
        self._reduced, context = whole, whole.ring.context
        variables = [context.term(exp_vec=powers) for powers in whole.quotient_monomials() if sum(powers) == 1]
        for base in count(1):
            form = sum((base**i * variable for i, variable in enumerate(variables)), context.constant(0))
            self._action = self._reduced.multiplication(form)
            self.polynomial = self._action.charpoly().numer()
            if _square_free(self.polynomial):
                break
            if base == 2:
                self._reduced = _radical(whole)
        self.length, self.distinct = len(whole.quotient_monomials()), self._action.nrows()
        if self.length > self.distinct:
            self.polynomial = whole.multiplication(form).charpoly().numer()

    def real_count(self) -> int:
        return len(_real_roots(self.polynomial))

    def real_points(self, functions: Sequence[Any]) -> list[RealPoint]:
        """Return the values of some polynomials at each real point, sorted."""
        expressions, points = self._in_terms_of_the_form(functions), []
        for factor, multiplicity in self.polynomial.factor()[1]:
            remainders = [expression % fmpq_poly(factor) for expression in expressions]
            points += [RealPoint(values, multiplicity) for values in _values_at_real_roots(factor, remainders)]
        return sorted(points)

    def _in_terms_of_the_form(self, functions: Sequence[Any]) -> list[fmpq_poly]:
        power, powers = self._reduced.coordinates([self._reduced.ring.context.constant(1)]), []
        for _ in range(self.distinct):
            powers.append(power.entries())
            power = self._action * power
        coefficients = fmpq_mat(powers).transpose().solve(self._reduced.coordinates(functions))
        return [fmpq_poly(row) for row in coefficients.transpose().tolist()]


def _real_roots(polynomial: Any) -> list[Any]:
    # FLINT gives a root an imaginary part of exactly zero if and only if it is real.
    return [root.real for root, _ in polynomial.complex_roots() if root.imag.is_zero()]


def _values_at_real_roots(irreducible: fmpz_poly, remainders: list[fmpq_poly]) -> list[tuple[Coordinate, ...]]:
    """Evaluate the remainders at each real root. Irrational values are not 0, so enough bits pin them down."""
    bits = 128
    while True:
        with ctx.workprec(bits):
            polynomials = [arb_poly(remainder.coeffs()) for remainder in remainders]
            balls = [[polynomial(root) for polynomial in polynomials] for root in _real_roots(irreducible)]
        if all(ball.rel_accuracy_bits() >= 64 for row in balls for ball in row):
            return [tuple(map(_coordinate, remainders, row)) for row in balls]
        bits *= 2


def _coordinate(remainder: fmpq_poly, ball: Any) -> Coordinate:
    return float(ball) if remainder.degree() > 0 else Fraction(int(remainder[0].p), int(remainder[0].q))
