"""Find the multiplicity of a variety at a point without its ideal. It is 0 off it, 1 where it is smooth, else more.

A random linear space of the variety's codimension meets it in as many points as its degree. If the space passes
through the given point, the points elsewhere are fewer by the multiplicity. They are generic, so they solve the
model's `System` with no divisor zero. Resultants find them, which is practical in codimension 1 and 2.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from itertools import combinations
from typing import Any

from flint import fmpz_mod_poly_ctx, fq_default_ctx, fq_default_poly_ctx, nmod_mpoly_ctx, nmod_poly

from census.algebra.polynomial import Polynomial, all_minors, covariance_pairs
from census.algebra.substitution import System
from census.graph.label import LARGEST_CLASSIFIED
from census.kernels.field import PRIME
from census.kernels.sampling import draw

# Only ideals on the largest classified size are too large, and there this dimension means a codimension of 2.
LOWEST_DIMENSION = len(covariance_pairs(LARGEST_CLASSIFIED)) - 2
_UNIVARIATE = fmpz_mod_poly_ctx(PRIME)


def _variables(count: int) -> Sequence[Any]:
    return nmod_mpoly_ctx.get(("t", count), modulus=PRIME).gens()


def _gcd(polynomials: Sequence[Any]) -> Any:
    return reduce(lambda first, second: first.gcd(second), polynomials)


def _trimmed(polynomial: Any, others: Sequence[Any]) -> Any:
    """Divide out the factors that are repeated or shared with `others`, so long as they miss the origin."""
    for other in polynomial.derivative(polynomial.context().nvars() - 1), *others:
        while not (other := polynomial.gcd(other)).is_constant() and other[(0,) * other.context().nvars()] != 0:
            polynomial /= other
    return polynomial


def _by_powers(polynomial: Any) -> dict[tuple[int, ...], list[int]]:
    """Return the coefficients of the powers of the last variable, for each monomial in the others."""
    found: dict[tuple[int, ...], list[int]] = {}
    for (*others, last), value in polynomial.terms():
        # The order is lexicographic, so the highest power of the last variable comes first.
        found.setdefault(tuple(others), [0] * (last + 1))[last] = int(value)
    return found


def _extends(levels: Sequence[Sequence[Any]], divisors: Sequence[Any], ring: Any, values: tuple[Any, ...]) -> bool:
    """Return whether the equations have a solution off the divisors, given the values of the last variables.

    Level k has no variable before number k. The last variable is the generator of the ring's field.
    """
    level, field = len(levels) - 1 - len(values), ring.base_field()

    def univariate(polynomial: dict[tuple[int, ...], list[int]]) -> Any:
        coefficients = [field(0)] * (1 + max((powers[level] for powers in polynomial), default=0))
        for powers, last in polynomial.items():
            term = field(last)
            for value, power in zip(values, powers[level + 1 :], strict=True):
                term *= value**power
            coefficients[powers[level]] += term
        return ring(coefficients)

    common = _gcd([ring(0), *map(univariate, levels[level])])
    if common.degree() < 1:
        return False
    if level:
        return any(_extends(levels, divisors, ring, (root, *values)) for root, _ in common.roots())
    common = common.radical()
    for divisor in divisors:
        if (common := common // common.gcd(univariate(divisor))).degree() < 1:
            return False
    return True


def _count(equations: list[Any], divisors: Sequence[Any], spurious: Sequence[Any] = ()) -> int:
    """Return how many values the last variable takes on the solutions off the divisors, or 0 if infinitely many."""
    *names, _ = equations[0].context().names()
    levels = [[equation for equation in equations if equation != 0]]
    for index, name in enumerate(names):
        free = [equation for equation in levels[-1] if not equation.degrees()[index]]
        involved = sorted((e for e in levels[-1] if e.degrees()[index]), key=lambda e: e.degrees()[index])
        # More resultants than are needed make the eliminant's degree far lower.
        pairs = list(combinations(involved, 2))[: len(involved) - (name == names[-1])]
        found = [resultant for first, second in pairs if (resultant := first.resultant(second, name)) != 0]
        levels.append(free + (found if name == names[-1] else [_trimmed(r, [*found, *spurious]) for r in found]))
    if not levels[-1]:
        return 0
    (eliminant,) = _by_powers(_gcd(levels.pop())).values()
    systems, nonzero, count = [list(map(_by_powers, level)) for level in levels], list(map(_by_powers, divisors)), 0
    for factor, _ in nmod_poly(eliminant, PRIME).factor()[1]:
        modulus = _UNIVARIATE(list(map(int, factor.coeffs())))
        field = fq_default_ctx(modulus=modulus, check_prime=False, check_modulus=False)
        count += factor.degree() * _extends(systems, nonzero, fq_default_poly_ctx(field), ())
    return count


class Multiplicities:
    """This takes a system with an unknown, or of codimension 2. A point lists its covariances modulo `PRIME`."""

    def __init__(self, system: System) -> None:
        self._system, self._source = system, nmod_mpoly_ctx.get(system.ring.names(), modulus=PRIME)
        self._equations, self._divisors = map(self._reduced, (system.equations, system.divisors))

    def _reduced(self, polynomials: Iterable[Polynomial]) -> list[Any]:
        return [self._source.from_dict(p.project_to_context(self._system.ring).to_dict()) for p in polynomials]

    @cached_property
    def _minors(self) -> list[Any]:
        """Return the minors of Σ that do not vanish on the model. The resultants have many of them as factors."""
        return self._reduced(minor for minor in all_minors(self._system.graph.n) if not self._system.vanishes(minor))

    @cached_property
    def degree(self) -> int:
        return self._points_elsewhere([draw(1, index, PRIME) for index in range(self._system.unknowns.start)])

    def at(self, point: Sequence[int]) -> int:
        return self.degree - self._points_elsewhere(point)

    def multidegree(self) -> tuple[int, ...]:
        """Return a hypersurface's multidegree: how often it meets a curve on which one node's covariances vary."""
        *unknowns, t = _variables(self._system.codimension)
        pairs, degrees = list(enumerate(covariance_pairs(self._system.graph.n))), []
        for node in range(self._system.graph.n):
            steps = [sum(draw(i, k, PRIME) * t ** (i + 1) for i in range(pair.count(node))) for k, pair in pairs]
            degrees.append(self._count_along([*steps, *unknowns]))
        return tuple(degrees)

    def solves(self, point: Sequence[int]) -> bool:
        """Return whether the system has a solution at the point itself, a quick sign that it lies on the variety."""
        *unknowns, last = _variables(len(self._system.unknowns) + 1)
        images = [last * 0 + int(value) for value in point] + unknowns
        equations, divisors = ([p.compose(*images) for p in group] for group in (self._equations, self._divisors))
        return bool(unknowns and _count([last, *equations], divisors))

    def _points_elsewhere(self, point: Sequence[int]) -> int:
        """Count the other points in a space through a random point of the model, with `point` at infinity."""
        *variables, last = _variables(self._system.codimension)
        unknowns, others = variables[: len(self._system.unknowns)], variables[len(self._system.unknowns) :]
        steps = [
            int(value) * last + sum(draw(2 + k, index, PRIME) * other for k, other in enumerate(others))
            for index, value in enumerate(point)
        ]
        return self._count_along([*steps, *unknowns])

    def _count_along(self, steps: Sequence[Any]) -> int:
        zero = _variables(self._system.codimension)[0] * 0
        images = [zero + start + step for start, step in zip(self._system.point, steps, strict=True)]
        groups = self._equations, self._divisors, self._minors if self._system.codimension > 2 else []
        return _count(*([polynomial.compose(*images) for polynomial in group] for group in groups))
