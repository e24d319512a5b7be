"""Compute a variety's tangent cone at a point, which is the ideal of the lowest-order parts of its equations there.

In the result the variable s_i_j stands for the displacement of that covariance from the point. In codimension 2 and
above the generators' lowest parts may not suffice; those of a Gröbner basis in an order that favours them do. The
basis is raised one degree at a time until, on a random subspace through the point, the parts have the Hilbert series
of that section's own tangent cone. That suffices once the section's cone has a linear form that divides no zero.
"""

from collections.abc import Iterator, Sequence
from math import factorial, prod

from flint import fmpz_mpoly_ctx, fmpz_poly

from census.algebra.engine import Ring
from census.algebra.polynomial import Polynomial, distinct, identity
from census.algebra.saturation import minimal_generators
from census.algebra.saturation_proof import Slice, section_sizes
from census.errors import LimitReached
from census.work_limit import WorkLimit

# Weights that differ by 1 order the terms of one degree, and never upset the order of degrees.
_LIGHT, _HEAVY = 1000, 1001
# At the identity a basis goes this far beyond the generators' degrees. Elsewhere it is denser, and goes half as far.
_EXTRA_DEGREES = 4
# About how many times more a section costs with one more variable.
_GROWTH = 15


def _lowest_part(polynomial: Polynomial, heavy: Sequence[int]) -> Polynomial:
    """Return the terms of highest degree in the `heavy` variables, which are set to 1."""
    terms = [([0 if h else e for e, h in zip(powers, heavy, strict=True)], c) for powers, c in polynomial.terms()]
    lowest = min(sum(powers) for powers, _ in terms)
    return polynomial.context().from_dict({tuple(powers): c for powers, c in terms if sum(powers) == lowest})


def _taylor_part(polynomial: Polynomial, point: Sequence[int]) -> Polynomial:
    """Return a multiple of the first form of the Taylor series that is not zero."""
    variables, form = polynomial.context().gens(), polynomial * 0
    derivatives: dict[tuple[int, ...], Polynomial] = {(): polynomial}
    while form == 0:
        derivatives = {
            (*taken, index): derivative.derivative(index)
            for taken, derivative in derivatives.items()
            for index in range(taken[-1] if taken else 0, len(variables))
        }
        for taken, derivative in derivatives.items():
            orderings = factorial(len(taken)) // prod(factorial(taken.count(index)) for index in set(taken))
            form += orderings * derivative(*point) * prod(variables[index] for index in taken)
    return form


def _cone_of_section(
    generators: Sequence[Polynomial], codimension: int, point: Sequence[int], limit: WorkLimit
) -> tuple[Slice, fmpz_poly]:
    """Return a subspace that is large enough to test on, and the Hilbert numerator of the tangent cone in it."""
    for dimension in section_sizes(generators, codimension, limit):
        section, allowed = Slice(len(point), dimension, point, (_HEAVY,) + (_LIGHT,) * dimension), limit.left
        directions = Slice(len(point), dimension)
        leads = [directions.ring.context.term(exp_vec=lead[1:]) for lead in section.basis(generators, limit).leads]
        cone = directions.ring.basis(leads, limit)
        if not any(lead[-1] for lead in cone.leads):
            return directions, cone.hilbert_numerator()
        if _GROWTH * (allowed - limit.left) > limit.left:
            break
    raise LimitReached("no section within the limit on work is large enough")


def _lowest_parts(
    generators: Sequence[Polynomial], n: int, point: Sequence[int], limit: WorkLimit
) -> Iterator[list[Polynomial]]:
    """Yield more and more members of the tangent cone's ideal."""
    covariances = ring = generators[0].context()
    heavy, extra_degrees = identity(n), _EXTRA_DEGREES
    # At the identity the variances themselves measure the order; elsewhere a new variable does.
    if point != heavy:
        ring, heavy = fmpz_mpoly_ctx.get((*covariances.names(), "h"), "lex"), [0] * len(point) + [1]
        *displacements, scale = ring.gens()
        shifted = [value * scale + step for value, step in zip(point, displacements, strict=True)]
        generators, extra_degrees = [generator.compose(*shifted) for generator in generators], _EXTRA_DEGREES // 2
        limit.spend(sum(map(len, generators)) ** 2 // 10)
    yield [_lowest_part(generator, heavy).project_to_context(covariances) for generator in generators]
    weighted = Ring(ring, weights=tuple(_HEAVY if flag else _LIGHT for flag in heavy))
    highest = max(int(generator.total_degree()) for generator in generators)
    for degree in range(highest, highest + extra_degrees + 1):
        basis = weighted.basis(generators, limit, _HEAVY * degree).polynomials()
        yield [_lowest_part(element, heavy).project_to_context(covariances) for element in basis]


def tangent_cone(
    generators: Sequence[Polynomial], n: int, codimension: int, point: Sequence[int], limit: WorkLimit
) -> list[Polynomial]:
    """Return minimal generators of the tangent cone's ideal at an integer point, or raise LimitReached."""
    if codimension == 1:
        at_identity = point == identity(n)
        return distinct([_lowest_part(generators[0], point) if at_identity else _taylor_part(generators[0], point)])
    section, series = _cone_of_section(generators, codimension, point, limit)
    for parts in _lowest_parts(generators, n, point, limit):
        cone = minimal_generators(distinct(parts), limit)
        if section.basis(cone, limit).hilbert_numerator() == series:
            return cone
    raise LimitReached("the tangent cone has a generator of too high a degree")
