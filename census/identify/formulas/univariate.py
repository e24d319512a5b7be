"""Eliminate the one unknown from polynomials whose coefficients are expressions, by Sylvester's matrices."""

from collections.abc import Sequence

from flint import nmod_poly

from census.algebra.pivots import echelon
from census.identify.formulas.expression import (
    MAX_WRITTEN_ORDER,
    ONE,
    UNKNOWN,
    WRITTEN_ORDER,
    ZERO,
    Determinant,
    Expression,
    Minors,
    Sum,
    Term,
    maximal_minors,
    product,
    total,
)

Coefficients = list[Expression]


def coefficients(polynomial: Expression, known: dict[Expression, Coefficients]) -> Coefficients:
    """Return the coefficients of the unknown's powers, from the constant upwards. `known` caches those of parts."""
    if type(polynomial.value) is not nmod_poly:
        return [polynomial]
    if not isinstance(polynomial, Sum):
        return [*[ZERO] * polynomial.degree, ONE]
    if polynomial not in known:
        by_power: list[list[Term]] = [[] for _ in range(polynomial.degree + 1)]
        for coefficient, factors in polynomial.terms:
            terms: list[tuple[int, tuple[Expression, ...]]] = [(0, ())]
            for factor in factors:
                parts = [(i, part) for i, part in enumerate(coefficients(factor, known)) if part is not ZERO]
                terms = [(power + i, (*chosen, part)) for power, chosen in terms for i, part in parts]
            for power, chosen in terms:
                if power < len(by_power):
                    by_power[power].append((coefficient, chosen))
        known[polynomial] = [total(terms) for terms in by_power]
    return known[polynomial]


def from_coefficients(listed: Coefficients) -> Expression:
    """Return the polynomial, or its negative if that spares a leading minus."""
    leading = listed[-1]
    sign = -1 if isinstance(leading, Sum) and len(leading.terms) == 1 and leading.terms[0][0] < 0 else 1
    return total((sign, (part, *[UNKNOWN] * power)) for power, part in reversed(list(enumerate(listed))))


def _shifted(listed: Coefficients, shift: int, length: int) -> Coefficients:
    return [ZERO] * shift + listed + [ZERO] * (length - shift - len(listed))


def dependency(multiples: list[Coefficients], products: list[Coefficients]) -> Coefficients | None:
    """Return factors c, the last of them not zero, for which Σ c[i] · products[i] is a combination of `multiples`."""
    rows = multiples + products
    pivots, reduced = echelon(list(zip(*([entry.value for entry in row] for row in rows), strict=True)))
    if len(rows) - 1 in pivots:
        return None
    used = [pivot for pivot, row in zip(pivots, reduced, strict=True) if row[-1]] + [len(rows) - 1]
    powers = echelon([[entry.value for entry in rows[i]] for i in used])[0]
    places = [place for place, i in enumerate(used) if i >= len(multiples)]
    minors = maximal_minors(
        [[rows[i][power] for i in used] for power in powers],
        [[j for j in range(len(used)) if j != place] for place in places],
        MAX_WRITTEN_ORDER if len(products) == 2 else WRITTEN_ORDER,
    )
    factors = {used[place]: product(minor, sign=(-1) ** place) for place, minor in zip(places, minors, strict=True)}
    return [factors.get(i, ZERO) for i in range(len(multiples), len(rows))]


def _multiples(equations: Sequence[Coefficients], length: int) -> list[Coefficients]:
    """Return the equations times powers of the unknown, in the order that keeps Sylvester's matrix banded."""
    return [_shifted(f, shift, length) for shift in range(length) for f in equations if shift + len(f) <= length]


def relation(products: Sequence[Coefficients], equations: Sequence[Coefficients]) -> Coefficients | None:
    """Return factors c, the last of them not zero, such that Σ c[i] · products[i] vanishes with the equations.

    They are minors of the smallest Sylvester matrix that has such a relation.
    """
    shortest = max(map(len, products))
    for length in range(shortest, shortest + 2 * max(map(len, equations), default=1)):
        if found := dependency(_multiples(equations, length), [_shifted(p, 0, length) for p in products]):
            return found
    return None


def resultant(first: Coefficients, second: Coefficients) -> Expression:
    """Return the resultant, up to its sign. The coefficients may hold the unknown, as the name of another quantity."""
    rows = _multiples([first, second], len(first) + len(second) - 2)
    return Minors(rows).minor(tuple(range(len(rows)))) if len(rows) <= WRITTEN_ORDER + 1 else Determinant(rows)
