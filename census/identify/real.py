"""Solve fibres exactly over the reals, and find witnesses that a graph is not generically identifiable.

A real solution Λ of the fibre equations is a parameter value, as Ω = (I − Λ)^T Σ (I − Λ) is positive definite.
Drton's survey (Section 3.1) asks whether a graph of degree 2 or more can be generically injective over the reals.
A point whose neighbours all have a second real solution shows that a given graph is not.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import prod
from typing import Any, NamedTuple

from flint import fmpq_mat

from census.algebra.engine import Basis, Ring
from census.algebra.polynomial import determinant
from census.algebra.roots import Roots, rational_ring
from census.graph.canonical import canonical
from census.graph.decompose import Component, mixed_components, strong_components
from census.graph.label import LARGEST_WITH_ID, pair_count
from census.graph.mixed import Edge, MixedGraph, inverse_permutation
from census.graph.structure import half_trek_reach
from census.identify.degree import identification
from census.identify.rational import FibreSize, Witness, component_covariances
from census.kernels.bits import members, size
from census.kernels.sampling import mix
from census.model.rational import RationalPoint, covariance_at, moments_of, positive_definite, random_point

# The points tried on one mixed component before it is given up.
ATTEMPTS = 400
# The determinant of a longer cycle is expanded only after the equations have simplified its entries.
_SHORT_CYCLE = 6


class Survey(NamedTuple):
    """A survey has the number of real solutions at each point, and a witness if one was sought and found."""

    real_counts: tuple[int, ...]
    witness: Witness | None


def equation_count(graph: MixedGraph) -> int:
    """Count the fibre equations of a mixed component, but for those between its sources, which always hold."""
    sources = sum(not graph.parents[node] | graph.siblings[node] for node in range(graph.n))
    return pair_count(graph.n) - len(graph.bidirected) - pair_count(sources)


def fibre_system(graph: MixedGraph, sigma: fmpq_mat) -> tuple[Ring, list[Any]]:
    """Return Σ's fibre as equations in `graph.directed` and the inverse of det(I − Λ) on each strong component."""
    cycles = [list(members(cycle)) for cycle in sorted(set(strong_components(graph.parents))) if size(cycle) > 1]
    # A ring needs a variable, so an acyclic graph gets the empty cycle, of determinant 1.
    cycles = cycles or [[]]
    edges = len(graph.directed)
    ring = rational_ring([f"x{i}" for i in range(edges + len(cycles))])
    zero, variables = ring.context.constant(0), ring.context.gens()
    columns: list[dict[int, Any]] = [{node: zero + 1} for node in range(graph.n)]
    for (tail, head), variable in zip(graph.directed, variables, strict=False):
        columns[head][tail] = -variable
    rows = sigma.numer_denom()[0].tolist()
    equations = []
    for node, column in enumerate(columns):
        # These covariances with the node's error are 0 where no half-trek from it ends.
        with_error = [sum((row[k] * entry for k, entry in column.items()), zero) for row in rows]
        reached = half_trek_reach(graph.siblings, graph.descendants, node)
        equations += [with_error[other] for other in range(graph.n) if not reached >> other & 1]
        for other in members(reached & ~graph.siblings[node] & (1 << node) - 1):
            equations.append(sum((with_error[k] * entry for k, entry in columns[other].items()), zero))
    if max(map(len, cycles)) > _SHORT_CYCLE:
        basis = ring.basis(equations)
        equations = basis.polynomials()
        columns = [{k: basis.remainder(entry) for k, entry in column.items()} for column in columns]
    for cycle, inverse in zip(cycles, variables[edges:], strict=True):
        equations.append(inverse * determinant([[columns[b].get(a, zero) for a in cycle] for b in cycle]) - 1)
    return ring, equations


def fibre_variety(graph: MixedGraph, sigma: fmpq_mat) -> Basis:
    return Ring.basis(*fibre_system(graph, sigma))


def fibre_roots(graph: MixedGraph, sigma: fmpq_mat) -> list[Roots] | None:
    """Return each mixed component's solutions at a positive definite Σ: [] if the fibre is empty, None if infinite."""
    factors = component_covariances(graph, sigma)
    varieties = [fibre_variety(component.graph, factor) for component, factor in factors or []]
    if any(variety.dimension < 0 for variety in varieties):
        return []
    return None if any(variety.dimension > 0 for variety in varieties) else list(map(Roots, varieties))


def fibre_size(graph: MixedGraph, sigma: fmpq_mat) -> FibreSize | None:
    """Return the size of the fibre of a positive definite Σ, or None if it has infinitely many complex points."""
    if not (solved := fibre_roots(graph, sigma)):
        return None if solved is None else FibreSize(0, 0, True)
    return FibreSize(
        prod(roots.distinct for roots in solved),
        prod(roots.real_count() for roots in solved),
        all(roots.length == roots.distinct for roots in solved),
    )


def real_coefficients(graph: MixedGraph, sigma: fmpq_mat) -> list[dict[Edge, float]] | None:
    """Return every real Λ that gives Σ, or None unless there are complex ones, and finitely many."""
    variety = fibre_variety(graph, sigma)
    return None if variety.dimension else _real_coefficients(graph, variety, Roots(variety))


def _real_coefficients(graph: MixedGraph, variety: Basis, roots: Roots) -> list[dict[Edge, float]]:
    solutions = roots.real_points(variety.ring.context.gens()[: len(graph.directed)])
    return [dict(zip(graph.directed, map(float, found.coordinates), strict=True)) for found in solutions]


def _generic_fibre(graph: MixedGraph, point: RationalPoint, expected: int) -> tuple[Basis, Roots] | None:
    """Return the point's fibre, if it has the expected number of complex points and all are simple."""
    variety = fibre_variety(graph, covariance_at(graph.n, point))
    if variety.dimension == 0 and (roots := Roots(variety)).length == roots.distinct == expected:
        return variety, roots
    return None


def _persists(graph: MixedGraph, point: RationalPoint, expected: int, seed: int) -> bool:
    """Say whether a component's second simple real solution survives small changes of the point.

    With as many equations as unknowns that is the implicit function theorem. With more, Σ might lie where the
    model crosses itself, so a random neighbour is solved too.
    """
    if equation_count(graph) == len(graph.directed):
        return True
    shifts = (Fraction(mix(seed, index), 2**77) for index in count())
    neighbour = RationalPoint(*({edge: value + next(shifts) for edge, value in values.items()} for values in point))
    solved = _generic_fibre(graph, neighbour, expected)
    return bool(solved and solved[1].real_count() > 1 and positive_definite(moments_of(graph.n, neighbour).errors))


@lru_cache(maxsize=1 << 14)
def _survey_component(
    graph: MixedGraph, expected: int, points: int, witness: bool
) -> tuple[RationalPoint | None, Survey]:
    """Return the first generic point, and the survey of `points` of them, or of more until one is a witness."""
    seed, first, counts, found = 0, None, [], None
    for mask in (*graph.parents, *graph.siblings):
        seed = mix(seed, mask)
    for attempt in range(ATTEMPTS):
        point = random_point(graph, mix(seed, attempt), radius=4 + attempt // 4)
        if solved := _generic_fibre(graph, point, expected):
            first = first or point
            counts.append(solved[1].real_count())
            if witness and not found and counts[-1] > 1 and _persists(graph, point, expected, mix(seed, ~attempt)):
                others = _real_coefficients(graph, *solved)
                found = Witness(point, min(others, key=lambda other: _distance(point, other)))
            if len(counts) >= points and (found or not witness):
                break
    return first, Survey(tuple(counts), found)


def _distance(point: RationalPoint, other: dict[Edge, float]) -> float:
    """Return how far another solution lies from the point, or infinity for the point itself."""
    return max(abs(float(value) - other[edge]) for edge, value in point.coefficients.items()) or float("inf")


def _canonical_components(graph: MixedGraph) -> Iterator[Component]:
    """Yield the mixed components, small ones in their census labels so that isomorphic ones are solved once."""
    for block, nodes, part in mixed_components(graph):
        if size(block) > 1 and part.n <= LARGEST_WITH_ID and part != graph:
            images = canonical(part).images
            nodes, part = tuple(nodes[node] for node in inverse_permutation(images)), part.relabel(images)
        yield Component(block, nodes, part)


@lru_cache(maxsize=1 << 14)
def _degree(graph: MixedGraph) -> int:
    if (degree := identification(graph).degree) is None:
        raise ValueError("the graph is not finite-to-one")
    return degree


def survey(graph: MixedGraph, graph_degree: int, points: int) -> Survey:
    """Solve `points` generic fibres of a finite-to-one graph, and at odd degree more until one is a witness."""
    odd, whole = graph_degree % 2 == 1, RationalPoint({}, {})
    second: dict[Edge, float] = {}
    components, samples = list(_canonical_components(graph)), []
    alone = sum(size(component.block) > 1 for component in components) == 1
    for block, nodes, part in components:
        expected = 1 if size(block) == 1 else graph_degree if alone else _degree(part)
        point, found = _survey_component(part, expected, points if expected > 2 else 1, odd and expected > 1)
        if point is None:
            return Survey((), None)
        samples.append(found.real_counts)
        if found.witness and not second:
            point = found.witness.point
            second = {(nodes[a], nodes[b]): value for (a, b), value in found.witness.second.items()}
        whole.coefficients.update({(nodes[a], nodes[b]): value for (a, b), value in point.coefficients.items()})
        for (a, b), value in point.covariances.items():
            if block >> nodes[a] & 1:
                whole.covariances[min(nodes[a], nodes[b]), max(nodes[a], nodes[b])] = value
    counts = tuple(prod(seen[i % len(seen)] for seen in samples) for i in range(max(map(len, samples))))
    unchanged = {edge: float(value) for edge, value in whole.coefficients.items()}
    return Survey(counts, Witness(whole, unchanged | second) if second else None)


def second_real_solution(graph: MixedGraph) -> Witness | None:
    """Return a witness for a graph of odd degree, or None if `ATTEMPTS` points on each component gave none."""
    return survey(graph, _degree(graph), 1).witness
