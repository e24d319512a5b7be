"""Polynomials in the one unknown, whose coefficients are expressions: elimination by Sylvester's matrices."""

from collections.abc import Sequence

from flint import nmod_poly

from census.identify.formulas.expression import (
    MAX_WRITTEN_ORDER,
    ONE,
    UNKNOWN,
    ZERO,
    Expression,
    Minors,
    Sum,
    Term,
    total,
)
from census.identify.formulas.linear import echelon

Coefficients = list[Expression]


def coefficients(polynomial: Expression, known: dict[Expression, Coefficients]) -> Coefficients:
    """From the constant one upwards. `known` keeps those of parts."""
    if type(polynomial.value) is not nmod_poly:
        return [polynomial]
    if not isinstance(polynomial, Sum):
        return [ZERO, ONE]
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
    """The polynomial, or its negative if that spares a leading minus."""
    leading = listed[-1]
    sign = -1 if isinstance(leading, Sum) and len(leading.terms) == 1 and leading.terms[0][0] < 0 else 1
    return total((sign, (part, *[UNKNOWN] * power)) for power, part in reversed(list(enumerate(listed))))


def _shifted(listed: Coefficients, shift: int, length: int) -> Coefficients:
    return [ZERO] * shift + listed + [ZERO] * (length - shift - len(listed))


def relation(products: Sequence[Coefficients], equations: Sequence[Coefficients]) -> Coefficients | None:
    """Factors c, the last of them not zero, such that Σ c[i] · products[i] vanishes wherever the equations do.

    They are minors of the smallest Sylvester matrix that has such a relation. None if none is small enough.
    """
    shortest = max(map(len, products))
    for length in range(shortest, shortest + 2 * max(map(len, equations), default=1)):
        multiples = [(f, shift) for f in equations for shift in range(length - len(f) + 1)]
        multiples.sort(key=lambda multiple: multiple[1])
        rows = [_shifted(f, shift, length) for f, shift in multiples] + [_shifted(p, 0, length) for p in products]
        pivots, reduced = echelon([[row[power].value for row in rows] for power in range(length)])
        if len(rows) - 1 not in pivots:
            used = [pivot for pivot, row in zip(pivots, reduced, strict=True) if row[-1]] + [len(rows) - 1]
            if len(used) > MAX_WRITTEN_ORDER + 1:
                return None
            powers = echelon([[entry.value for entry in rows[i]] for i in used])[0]
            minors = Minors([[rows[i][power] for i in used] for power in powers])
            factors = {
                i: total([((-1) ** place, (minors.minor(tuple(j for j in range(len(used)) if j != place)),))])
                for place, i in enumerate(used)
                if i >= len(multiples)
            }
            return [factors.get(i, ZERO) for i in range(len(multiples), len(rows))]
    return None


def resultant(first: Coefficients, second: Coefficients) -> Expression | None:
    """None if it is too large to write out."""
    length = len(first) + len(second) - 2
    if length > MAX_WRITTEN_ORDER:
        return None
    multiples = [(f, shift) for f, g in ((first, second), (second, first)) for shift in range(len(g) - 1)]
    multiples.sort(key=lambda multiple: multiple[1])
    return Minors([_shifted(f, shift, length) for f, shift in multiples]).minor(tuple(range(length)))
