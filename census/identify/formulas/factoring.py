"""Small expressions multiplied out by FLINT, to rid them of needless factors."""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

from flint import fmpz_mpoly_ctx, nmod

from census.algebra.polynomial import Polynomial, to_text
from census.identify.formulas.expression import UNKNOWN, ZERO, Expression, Ratio, Sum, at, evaluate, product
from census.identify.formulas.text import read

# Limits on the symbols of what is factored or cancelled, on the terms that one step multiplies, and on the result's.
MAX_FACTORED_SIZE = 12_000
MAX_CANCELLED_SIZE = 1000
MAX_MULTIPLIED_TERMS = 1_000_000
MAX_TERMS = 30_000


class _Expansion(NamedTuple):
    """The ring's variables stand for `leaves`, of which the unknown is the first."""

    polynomials: list[Polynomial]
    leaves: dict[str, Expression]

    def expression(self, polynomial: Polynomial) -> Expression:
        return read(to_text(polynomial), self.leaves.__getitem__).numerator


def _parts(whole: Expression, found: dict[Expression, None]) -> None:
    """Add all parts of `whole`, down to its symbols and determinants, each after its own parts."""
    if whole not in found:
        for _, factors in whole.terms if isinstance(whole, Sum) else ():
            for factor in factors:
                _parts(factor, found)
        found[whole] = None


def _expand(expressions: Sequence[Expression]) -> _Expansion | None:
    parts: dict[Expression, None] = {UNKNOWN: None}
    for expression in expressions:
        _parts(expression, parts)
    leaves = [part for part in parts if not isinstance(part, Sum)]
    ring = fmpz_mpoly_ctx.get(("v", len(leaves)), "lex")
    values: dict[Expression, Any] = dict(zip(leaves, ring.gens(), strict=True))
    for part in parts:
        if isinstance(part, Sum):
            if sum(prod(len(values[factor]) for factor in factors) for _, factors in part.terms) > MAX_MULTIPLIED_TERMS:
                return None
            values[part] = ring.constant(0) + evaluate(part, values, values.__getitem__)
            if len(values[part]) > MAX_TERMS:
                return None
    return _Expansion([values[part] for part in expressions], dict(zip(ring.names(), leaves, strict=True)))


def vanishing_factor(polynomial: Expression, root: nmod) -> Expression:
    """The irreducible factor that has the root, if its degree is lower and the limits allow; else the polynomial."""
    if polynomial.size <= MAX_FACTORED_SIZE and (expansion := _expand([polynomial])):
        for factor, _ in expansion.polynomials[0].factor()[1]:
            if 0 < factor.degrees()[0] < polynomial.degree:
                candidate = expansion.expression(factor)
                if candidate is not ZERO and not at(candidate, root):
                    return candidate
    return polynomial


def cancelled(ratio: Ratio) -> Ratio:
    """The ratio in lowest terms and in factors, if that is shorter."""
    if ratio.size > MAX_CANCELLED_SIZE or not (expansion := _expand(ratio)):
        return ratio
    numerator, denominator = expansion.polynomials
    common = numerator.gcd(denominator)
    sides = [numerator / common, denominator / common]
    if 2 * sum(map(len, sides)) > ratio.size:
        return ratio
    shorter = Ratio(
        *(
            product(*(part for f, power in factors for part in [expansion.expression(f)] * power), sign=int(constant))
            for constant, factors in (side.factor() for side in sides)
        )
    )
    return min(ratio, shorter, key=lambda choice: choice.size)
