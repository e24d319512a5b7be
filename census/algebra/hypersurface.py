"""Find the equation of a hypersurface, where solving linearly leaves two equations in one unknown.

Their resultant is the equation times other factors: minors of Σ, and now and then the condition that a column of
I − Λ degenerates at some value of the unknown. Factoring the resultant on a line shows which they are, and proves
the quotient irreducible if it is. Only the quotient is then expanded.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

from flint import fmpz_mpoly_ctx, fmpz_poly

from census.algebra.polynomial import Polynomial, all_minors, covariance_pairs, distinct, multidegree, normalised
from census.algebra.substitution import System
from census.algebra.supports import monomial_count
from census.kernels.sampling import draw

_T, _X = fmpz_mpoly_ctx.get(("t", "x"), "lex").gens()


def _in_t(polynomial: Polynomial) -> fmpz_poly:
    return fmpz_poly([polynomial[power, 0] for power in range(int(polynomial.total_degree()) + 1)])


@cache
def _line(n: int) -> list[Polynomial]:
    return [draw(0, k, 1 << 16) + (1 + draw(1, k, 1 << 16)) * _T for k in range(len(covariance_pairs(n)))]


def _key(polynomial: Polynomial, n: int) -> str:
    """Return the restriction to the line, as it would appear among the factors of a multiple."""
    return str(_in_t(normalised(polynomial.compose(*_line(n)))))


@cache
def _minors_by_key(n: int) -> dict[str, Polynomial]:
    return {_key(minor, n): minor for minor in all_minors(n)}


def _coefficients(system: System, equation: Polynomial) -> list[Polynomial]:
    """Return the coefficients of the powers of the unknown, from the constant up."""
    found = system.coefficients(equation)
    return [found.get((power,), system.covariances.constant(0)) for power in range(max(found)[0] + 1)]


def _resultant_on_line(first: Polynomial, second: Polynomial, n: int) -> fmpz_poly:
    return _in_t(first.compose(*_line(n), _X).resultant(second.compose(*_line(n), _X), "x"))


def _degenerations(system: System, wanted: fmpz_poly) -> Iterator[Polynomial]:
    """Yield conditions that two entries of I − Λ vanish together, which share a factor with `wanted` on the line."""
    entries = [entry for column in system.columns.values() for entry in column.values() if entry != 0]
    factors = distinct([*system.divisors, *(factor for entry in entries for factor, _ in entry.factor()[1])])
    for first, second in sorted(combinations(factors, 2), key=lambda pair: len(pair[0]) * len(pair[1])):
        if _resultant_on_line(first, second, system.graph.n) % wanted == 0:
            for factor, _ in first.resultant(second, "x0").factor()[1]:
                yield factor.project_to_context(system.covariances)
            return


class ReducedResultant(NamedTuple):
    """The resultant of the system's first two equations, over `divisors`, is a multiple of the model's equation."""

    system: System
    divisors: list[Polynomial]
    degrees: tuple[int, ...]
    irreducible: bool

    @property
    def candidates(self) -> int:
        return monomial_count(self.degrees)


def reduced_resultant(system: System, *equations: Polynomial) -> ReducedResultant:
    n = system.graph.n
    factors = _resultant_on_line(equations[0], equations[1], n).factor()[1]
    known = dict(_minors_by_key(n))
    # The longest factor is most often the equation itself, which no degeneration explains.
    for factor in sorted((factor for factor, _ in factors if str(factor) not in known), key=len)[:-1]:
        known |= {_key(found, n): found for found in _degenerations(system, factor)}
    divisors = [known[str(factor)] for factor, power in factors if str(factor) in known for _ in range(power)]
    divisors = [divisor for divisor in divisors if not system.vanishes(divisor)]
    # The resultant has the term first[0]^(degree of second) · second[-1]^(degree of first).
    first, second = (_coefficients(system, equation) for equation in equations[:2])
    weighted = [(len(second) - 1, first[0]), (len(first) - 1, second[-1]), *((-1, divisor) for divisor in divisors)]
    degrees = tuple(sum(weight * multidegree(p, n)[node] for weight, p in weighted) for node in range(n))
    removed = {_key(divisor, n) for divisor in divisors}
    left = [factor for factor, _ in factors if str(factor) not in removed]
    return ReducedResultant(system, divisors, degrees, [2 * factor.degree() for factor in left] == [sum(degrees)])


def equation_of(resultant: ReducedResultant) -> Polynomial:
    from census.algebra.grid import expand_resultant  # It loads numba, which most ideals do without.

    system = resultant.system
    first, second = (_coefficients(system, equation) for equation in system.equations[:2])
    expanded = expand_resultant(first, second, resultant.divisors, resultant.degrees)
    assert system.vanishes(expanded), "a coefficient is too large for the prime"
    return normalised(expanded if resultant.irreducible else system.vanishing_factor(expanded))
