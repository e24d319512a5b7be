"""Multiply small polynomials out in FLINT, to rid them of factors whose roots are no parameter values."""

from math import prod
from typing import Any

from flint import fmpz_mpoly_ctx, nmod

from census.algebra.formula import Formula
from census.identify.formulas.expression import UNKNOWN, ZERO, Expression, Sum, at, evaluate
from census.identify.formulas.trees import ratio_of

# Limits on the terms that one step multiplies, and on those of its result.
MAX_MULTIPLIED_TERMS = 1_000_000
MAX_TERMS = 30_000


def _add_parts(whole: Expression, found: dict[Expression, None]) -> None:
    """Add all parts of `whole` to `found`, down to its symbols and determinants, each after its own parts."""
    if whole not in found:
        for _, factors in whole.terms if isinstance(whole, Sum) else ():
            for factor in factors:
                _add_parts(factor, found)
        found[whole] = None


def vanishing_factor(polynomial: Expression, root: nmod) -> Expression:
    """Return the irreducible factor with the root if its degree is lower and the limits allow, else the polynomial."""
    parts: dict[Expression, None] = {UNKNOWN: None}
    _add_parts(polynomial, parts)
    leaves = [part for part in parts if not isinstance(part, Sum)]
    ring = fmpz_mpoly_ctx.get(("v", len(leaves)), "lex")
    values: dict[Expression, Any] = dict(zip(leaves, ring.gens(), strict=True))
    for part in parts:
        if isinstance(part, Sum):
            if sum(prod(len(values[factor]) for factor in factors) for _, factors in part.terms) > MAX_MULTIPLIED_TERMS:
                return polynomial
            values[part] = ring.constant(0) + evaluate(part, values, values.__getitem__)
            if len(values[part]) > MAX_TERMS:
                return polynomial
    by_name = dict(zip(ring.names(), leaves, strict=True))
    for factor, _ in values[polynomial].factor()[1]:
        if 0 < factor.degrees()[0] < polynomial.degree:
            candidate = ratio_of(Formula.of_polynomial(factor).tree, by_name.__getitem__).numerator
            if candidate is not ZERO and not at(candidate, root):
                return candidate
    return polynomial
