"""Find the points of a finite fibre, from the equations that linear steps leave.

The equations fall into systems that share no unknown. On the functions on the d solutions of one system, each of its
unknowns acts as a matrix of order d. Any expression in those matrices has one eigenvalue for each of its values.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from math import prod

from census.algebra.bases import groebner_basis
from census.algebra.buchberger import normal_form, staircase
from census.algebra.monomials import ModularPolynomial, ModularRing, make_ring, variable
from census.errors import LimitReached
from census.graph.decompose import strong_components
from census.identify.general.equations import Term
from census.identify.general.linear import LinearSteps, SparsePolynomial
from census.kernels.bits import members
from census.work_limit import WorkLimit

_TOO_MANY = "the equations have too many solutions to count"


@dataclass(frozen=True)
class SolvedSystem:
    """`actions` has for each unknown the entries of its matrix, row by row."""

    points: int
    actions: dict[int, list[int]]


@dataclass(frozen=True)
class Solutions:
    """Each parameter is its entry in `values` plus, unless it is constant, a polynomial in the systems' unknowns."""

    prime: int
    roots: list[int]
    changes: dict[int, SparsePolynomial]
    systems: list[SolvedSystem]

    @property
    def points(self) -> int:
        return prod(system.points for system in self.systems)


def connected(sets: Iterable[Collection[int]]) -> list[tuple[set[int], list[int]]]:
    """Join sets that overlap. Return each union, with the positions of the sets in it."""
    part_of: dict[int, tuple[set[int], list[int]]] = {}
    for position, items in enumerate(sets):
        met = {id(part_of[item]): part_of[item] for item in items if item in part_of}
        largest, *others = sorted([*met.values(), (set(items), [position])], key=lambda part: -len(part[1]))
        for union, positions in others:
            largest[0].update(union)
            largest[1].extend(positions)
            part_of |= dict.fromkeys(union, largest)
        part_of |= dict.fromkeys(items, largest)
    return list({id(part): part for part in part_of.values()}.values())


def determinant_terms(coefficients: list[dict[int, int]], cycle: int, limit: WorkLimit) -> list[Term]:
    """Return the terms of det(I − Λ) on a strong component, by expansion along its columns."""
    nodes = list(members(cycle))

    @cache
    def minor(rows: int) -> list[Term]:
        if not rows:
            return [(1, ())]
        head, terms = nodes[-rows.bit_count()], []
        for place, tail in enumerate(members(rows)):
            if tail == head or tail in coefficients[head]:
                sign, edge = ((-1) ** place, ()) if tail == head else (-((-1) ** place), (coefficients[head][tail],))
                terms += [(sign * other, edge + factors) for other, factors in minor(rows ^ 1 << tail)]
        limit.spend(len(terms) + len(nodes))
        return terms

    return minor(cycle)


def _invertibility(steps: LinearSteps) -> Iterator[SparsePolynomial]:
    """Yield (1 + z) det = det at the point, with a new unknown z, for each feedback loop whose determinant can vary."""
    equations, prime, new = steps.equations, steps.prime, 0
    for group in equations.groups:
        for cycle in {cycle for cycle in strong_components(group.parents) if cycle.bit_count() > 1}:
            edges = [e for head in members(cycle) for tail, e in group.coefficients[head].items() if cycle >> tail & 1]
            if not all(map(steps.is_settled, edges)):
                terms = determinant_terms(group.coefficients, cycle, steps.limit)
                value = sum(sign * prod(map(equations.value, factors)) for sign, factors in terms) % prime
                change, new = steps.expand(terms), new - 1
                yield change | {(new, *monomial): each for monomial, each in change.items()} | {(new,): value}


def basis_of(
    polynomials: list[SparsePolynomial], prime: int, limit: WorkLimit
) -> tuple[ModularRing, dict[int, int], list[ModularPolynomial]]:
    """Return a ring, the monomial of each unknown in it, and a Gröbner basis. Raise LimitReached past the limit."""
    unknowns = sorted({unknown for f in polynomials for monomial in f for unknown in monomial}, reverse=True)
    ring = make_ring(len(unknowns), prime)
    monomial_of = {unknown: variable(ring, index) for index, unknown in enumerate(unknowns)}
    generators = [
        sorted(((sum(map(monomial_of.__getitem__, monomial)), value) for monomial, value in f.items()), reverse=True)
        for f in polynomials
    ]
    basis, finished = groebner_basis(ring, generators, int(min(limit.left, 2**62)))
    if not finished:
        raise LimitReached(_TOO_MANY)
    return ring, monomial_of, basis


def independent_systems(polynomials: list[SparsePolynomial]) -> list[list[SparsePolynomial]]:
    """Divide the polynomials into systems that share no unknown."""
    parts = connected([{unknown for monomial in f for unknown in monomial} for f in polynomials])
    return [[polynomials[position] for position in positions] for _, positions in parts]


def _solve(polynomials: list[SparsePolynomial], prime: int, limit: WorkLimit) -> SolvedSystem:
    ring, monomial_of, basis = basis_of(polynomials, prime, limit)
    if not (monomials := staircase(ring, basis)):
        raise LimitReached(_TOO_MANY)
    place = {monomial: index for index, monomial in enumerate(monomials)}

    @cache
    def row(monomial: int) -> list[int]:
        entries, polynomial = [0] * len(monomials), ModularPolynomial([(monomial, 1)])
        for image, value in normal_form(ring, polynomial, basis):
            entries[place[image]] = value
        return entries

    several = monomial_of.items() if len(monomials) > 1 else ()
    actions = {unknown: [entry for each in monomials for entry in row(each + shift)] for unknown, shift in several}
    return SolvedSystem(len(monomials), actions)


def solutions(steps: LinearSteps) -> Solutions:
    """Solve the equations that `steps` leave, which must have finitely many solutions."""
    polynomials = steps.run()
    polynomials += _invertibility(steps) if polynomials else ()
    systems = [_solve(system, steps.prime, steps.limit) for system in independent_systems(polynomials)]
    varying = {unknown for system in systems for unknown in system.actions}
    changes = {
        parameter: kept
        for parameter, change in (steps.change_of_parameters() if varying else {}).items()
        if (kept := {monomial: value for monomial, value in change.items() if varying.issuperset(monomial)})
    }
    return Solutions(steps.prime, steps.equations.point.roots, changes, [each for each in systems if each.actions])
