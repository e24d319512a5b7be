"""Decide whether two graphs with one ideal have one model (Drton's survey, Question 3.5), or one holds the other.

Call the positive definite real points of their variety V. A graph of odd degree has a real solution at a generic
point of V, so its model is V up to a null set. The model of a globally identifiable graph is all of V. A model
grows with its graph and stays in V, so it is enough that a subgraph with the same dimension has either property.
Otherwise one graph is solved exactly at random rational points of the other. If it has no real solution at one, it
has none near it. If its solutions have an irreducible equation of odd degree, one is real at almost every point.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, combinations, islice, permutations
from math import comb

from census.criteria.global_id import is_injective
from census.equivalence.algebraic import has_parameters
from census.equivalence.inequality import quadratic_of
from census.equivalence.local_changes import removals, reversals
from census.equivalence.positivity import has_real_roots
from census.equivalence.real_points import breaks_bound, eigenvalue_bounds, spread_point
from census.errors import LimitReached
from census.graph.canonical import relabellings
from census.graph.decompose import mixed_components
from census.graph.edges import edges_of, toggled, union
from census.graph.label import LARGEST_WITH_ID, encode
from census.graph.mixed import MixedGraph, inverse_permutation
from census.identify.degree import dimension, identification, is_finite_to_one
from census.kernels.bits import size
from census.model.rational import RationalPoint, covariance_at

# The limit on a search among the subgraphs of an unidentified graph.
MAX_SUBGRAPHS = 1000
# A search tries this many points, and an odd factor must be there at this many.
POINTS, ODD_POINTS = 200, 3
# Proofs that go through sets or orders of nodes stop at this size, and this many subgraphs are solved.
_BOUNDED_NODES, _SOLVED_SUBGRAPHS = 7, 20
# Large, so that a point is unlikely to lie where the variety is singular.
_RADIUS = 1 << 24


def lean_subgraphs(graph: MixedGraph) -> Iterator[MixedGraph]:
    """Yield the subgraphs with as many parameters as the model has dimensions."""
    edges, kept = edges_of(graph), dimension(graph) - graph.n
    if comb(len(edges), kept) <= MAX_SUBGRAPHS:
        yield from (toggled(MixedGraph.from_edges(graph.n), *chosen) for chosen in combinations(edges, kept))


def fills_variety(graph: MixedGraph) -> bool:
    """Say whether a globally identifiable subgraph of the graph's dimension is found.

    It is simple, and a simple graph has a dimension for each edge, so it keeps one edge of each adjacent pair.
    Adding edges never restores identifiability, which prunes the search.
    """
    by_pair = defaultdict(list)
    for edge in edges_of(graph):
        by_pair[frozenset(edge[:2])].append(edge)
    choices = [kinds for kinds in by_pair.values() if len(kinds) > 1]
    forced = toggled(graph, *chain.from_iterable(choices))
    if not is_injective(forced) or choices and dimension(graph) != graph.n + len(by_pair):
        return False
    waiting = [(forced, 0)]
    for _ in range(MAX_SUBGRAPHS + len(choices)):
        if not waiting:
            break
        subgraph, made = waiting.pop()
        if made == len(choices):
            return True
        larger = (toggled(subgraph, edge) for edge in reversed(choices[made]))
        waiting += [(each, made + 1) for each in larger if is_injective(each)]
    return False


def absorbs(graph: MixedGraph, other: MixedGraph) -> bool:
    """Say whether the edges of `other` add no dimension to the graph, and so leave its ideal as it is."""
    return dimension(union(graph, other)) == dimension(graph)


def reaches_supergraph(graph: MixedGraph, other: MixedGraph) -> bool:
    """Say whether the graph has parameters for `other` with one more edge, and so has `other` in its closure."""
    complete = MixedGraph.from_edges(graph.n, permutations(range(graph.n), 2), combinations(range(graph.n), 2))
    for absent in edges_of(toggled(complete, *edges_of(other))):
        with suppress(LimitReached):
            if has_parameters(graph, toggled(other, absent), quick=True):
                return True
    return False


def reduced(graph: MixedGraph) -> MixedGraph:
    """Return a graph with the same model up to a null set, from which local changes remove no further edge."""
    while smaller := next(
        (each for turned in (graph, *islice(reversals(graph), 20)) for each in removals(turned)), None
    ):
        graph = smaller
    return graph


def may_have_boundary(graph: MixedGraph, quick: bool = False) -> bool:
    """Say no only if the model is proved to fill its variety up to a null set. `quick` is as for `identification`."""
    parts = (reduced(component.graph) for component in mixed_components(graph) if size(component.block) > 1)
    return not all(
        any((identification(lean, quick).degree or 0) % 2 for lean in lean_subgraphs(part)) for part in parts
    )


def _points(graph: MixedGraph, other: MixedGraph) -> Iterator[RationalPoint]:
    """On few nodes the points are drawn in canonical labels, so that the outcome of a search is the same in any."""
    images = tuple(range(graph.n))
    if graph.n <= LARGEST_WITH_ID:
        images = max(
            relabellings(graph.n), key=lambda images: [encode(each.relabel(images)) for each in (graph, other)]
        )
    back = inverse_permutation(images)
    for seed in range(POINTS):
        point = spread_point(graph.relabel(images), seed, _RADIUS)
        yield RationalPoint(
            {(back[tail], back[head]): value for (tail, head), value in point.coefficients.items()},
            {(min(back[a], back[b]), max(back[a], back[b])): value for (a, b), value in point.covariances.items()},
        )


def lies_within(graph: MixedGraph, other: MixedGraph, lean: MixedGraph | None) -> bool | RationalPoint | None:
    """Return True if almost all of a graph's model is proved to lie in the other's, or a point that shows the opposite.

    If the graphs have one ideal, `lean` is one with the first's model up to a null set. This loads Singular.
    """
    from census.identify.real import fibre_roots

    if lean and (union(lean, other) == other or lean in islice(reversals(other), MAX_SUBGRAPHS)):
        return True
    # An infinite fibre is never solved: over the rationals that can take hours.
    finite, is_small = is_finite_to_one(other), graph.n <= _BOUNDED_NODES
    bounds = eigenvalue_bounds(other) if is_small and not finite else []
    subgraphs = list(islice(filter(is_finite_to_one, lean_subgraphs(other)), _SOLVED_SUBGRAPHS))

    def has_odd_factor(subgraph: MixedGraph, point: RationalPoint) -> bool:
        solved = fibre_roots(subgraph, covariance_at(graph.n, point))
        return bool(solved) and all(
            any(factor.degree() % 2 for factor, _ in roots.polynomial.factor()[1]) for roots in solved or ()
        )

    first = list(islice(_points(graph, other), ODD_POINTS))
    if any(all(has_odd_factor(subgraph, point) for point in first) for subgraph in subgraphs):
        return True
    for point in _points(graph, other) if finite or bounds else ():
        sigma = covariance_at(graph.n, point)
        solved = fibre_roots(other, sigma) if finite else None
        if solved is not None and not (solved and all(roots.real_count() for roots in solved)):
            return point
        if any(breaks_bound(sigma.tolist(), *bound) for bound in bounds):
            return point
    if lean and is_small and identification(other).degree == 2 and (quadratic := quadratic_of(other)):
        return has_real_roots(quadratic.tree, lean) or None
    return None
