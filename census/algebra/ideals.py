"""Find minimal generators of a model's vanishing ideal over the rationals, by a method that suits its codimension."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import inf
from typing import NamedTuple

from census.algebra.hypersurface import equation_of, reduced_resultant
from census.algebra.multiplicity import Multiplicities
from census.algebra.polynomial import Polynomial, minor, multidegree, normalised
from census.algebra.substitution import Plan, System
from census.algebra.supports import monomial_count
from census.algebra.vanishing import vanishing_by_order
from census.errors import LimitReached
from census.graph.mixed import MixedGraph
from census.kernels.bits import members
from census.model.modular import generic_covariance
from census.work_limit import WorkLimit

# Vanishing minors up to this order start the saturation, which then prefers them as generators.
_SEED_ORDER = 3
_PLANS_TRIED = 6
# `large_ideals` tries a plan of codimension 2 up to this cost and with this work, and any other with far more.
_PERSISTENT_COST, _WORK_IN_CODIMENSION_2, _WORK_ABOVE = 60, 1.5e8, 2e10


class Limits(NamedTuple):
    """A hypersurface's multidegree may have `candidates` monomials, and Gröbner bases may take this much `work`."""

    candidates: float
    work: float
    # With this, `large_ideals` takes over where that work does not suffice.
    persist: bool = False


NO_LIMITS = Limits(inf, inf)


class Ideal(NamedTuple):
    """`generators` is None past the limits; a hypersurface has its multidegree even then."""

    generators: list[Polynomial] | None
    multidegrees: list[tuple[int, ...]] | None
    # This names the argument that no generator is missing: `dimension`, `irreducible`, `saturated` or `prime`.
    method: str | None


def _complete(generators: Sequence[Polynomial], n: int, method: str) -> Ideal:
    return Ideal(list(map(normalised, generators)), [multidegree(generator, n) for generator in generators], method)


def _vanishing_minors(graph: MixedGraph) -> Iterator[Polynomial]:
    sigma = generic_covariance(graph)
    for found in islice(vanishing_by_order(sigma, (1 << graph.n) - 1), _SEED_ORDER):
        yield from (minor(graph.n, list(members(rows)), list(members(columns))) for rows, columns in found)


def _hypersurface(ordered: Sequence[Plan], limits: Limits) -> Ideal:
    systems, resultants, n = [], [], ordered[0].graph.n
    for system in map(System, ordered[:_PLANS_TRIED]):
        systems.append(system)
        for equation in system.equations:
            if not any(equation.degrees()[system.unknowns.start :]):
                return _complete([equation.project_to_context(system.covariances)], n, "irreducible")
        if len(system.unknowns) > 1 or len(system.equations) == 1:
            break
        resultants.append(reduced_resultant(system, *system.equations))
        if resultants[-1].irreducible:
            break
    best = min(resultants, key=lambda resultant: resultant.candidates, default=None)
    if best and best.candidates <= limits.candidates:
        return _complete([equation_of(best)], n, "irreducible")
    degrees = best.degrees if best and best.irreducible else Multiplicities(systems[0]).multidegree()
    if monomial_count(degrees) <= limits.candidates and (found := _saturated(systems[0], limits)).generators:
        return found
    return Ideal(None, [degrees], None)


def _saturated(system: System, limits: Limits) -> Ideal:
    from census.algebra.saturation import saturated_generators  # It loads Singular.

    # With an unknown to eliminate, a class that does not finish early seldom finishes at all.
    limit = WorkLimit(limits.work / 8 ** len(system.unknowns))
    try:
        generators = saturated_generators(system, list(_vanishing_minors(system.graph)), limit)
    except LimitReached:
        return Ideal(None, None, None)
    return _complete(generators, system.graph.n, "saturated")


def vanishing_ideal(ordered: Sequence[Plan], codimension: int, limits: Limits) -> Ideal:
    """Return the ideal of this codimension that the graphs of some `ordered_plans` share."""
    if codimension == 0:
        return Ideal([], [], "dimension")
    if codimension == 1:
        return _hypersurface(ordered, limits)
    found = _saturated(system := System(ordered[0]), limits)
    if found.generators is None and limits.persist and (codimension > 2 or ordered[0].cost <= _PERSISTENT_COST):
        from census.algebra.large_ideals import prime_generators  # It loads numba.

        with suppress(LimitReached):
            return _complete(
                prime_generators(system, WorkLimit(_WORK_ABOVE if codimension > 2 else _WORK_IN_CODIMENSION_2)),
                system.graph.n,
                "prime",
            )
    return found
