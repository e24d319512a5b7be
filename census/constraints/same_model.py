"""Whether two graphs with one vanishing ideal have one model (Drton's survey, Question 3.5).

Call the positive definite real points of their variety V. A graph of odd degree has a real solution at a generic
point of V, so its model is V up to a null set. The model of a globally identifiable graph is all of V. A model
grows with its graph and stays in V, so it is enough that a subgraph with the same dimension has either property.
Against that, a generic point of one model at which the other graph's solutions are all simple and none is real has
a neighbourhood in the first model that misses the second.
"""

from collections.abc import Iterator
from itertools import combinations
from math import comb

from census.criteria.global_id import is_globally_identifiable
from census.graph.canonical import relabellings
from census.graph.label import MAX_NODES, encode
from census.graph.mixed import MixedGraph, inverse_permutation
from census.identify.degree import dimension, identification, parameter_count
from census.identify.rational import Point, covariance_at, random_point

# The subgraphs of an unidentified graph are searched if there are at most this many with the right number of edges.
MAX_SUBGRAPHS = 1000
POINTS = 100
# Large, so that a point is unlikely to lie where the variety is singular.
_RADIUS = 1 << 24


def _lean_subgraphs(graph: MixedGraph) -> Iterator[MixedGraph]:
    """The subgraphs with as many parameters as the model has dimensions."""
    edges = [(True, edge) for edge in graph.directed] + [(False, edge) for edge in graph.bidirected]
    surplus = parameter_count(graph) - dimension(graph)
    if comb(len(edges), surplus) <= MAX_SUBGRAPHS:
        for kept in combinations(edges, len(edges) - surplus):
            directed, bidirected = ([edge for kind, edge in kept if kind == wanted] for wanted in (True, False))
            yield MixedGraph.from_edges(graph.n, directed, bidirected)


def fills_variety(graph: MixedGraph) -> bool:
    return any(
        is_globally_identifiable(lean.parents, lean.siblings, lean.descendants) for lean in _lean_subgraphs(graph)
    )


def nearly_fills_variety(graph: MixedGraph) -> bool:
    return any((identification(lean).degree or 0) % 2 for lean in _lean_subgraphs(graph))


def point_outside(graph: MixedGraph, other: MixedGraph) -> Point | None:
    """Parameters of `graph` near which no covariance matrix is in the model of `other`, if the search finds any."""
    degree = identification(other).degree
    if degree is None or degree % 2:
        return None
    from census.identify.real import fibre_size

    # On few nodes the points are drawn in canonical labels, so that the outcome of the search is the same in any.
    images = tuple(range(graph.n))
    if graph.n <= MAX_NODES:
        images = max(
            relabellings(graph.n), key=lambda images: [encode(each.relabel(images)) for each in (graph, other)]
        )
    graph, other, back = graph.relabel(images), other.relabel(images), inverse_permutation(images)
    for seed in range(POINTS):
        point = random_point(graph, seed, _RADIUS)
        if fibre_size(other, covariance_at(graph.n, point)) == (degree, 0, True):
            return Point(
                {(back[tail], back[head]): value for (tail, head), value in point.coefficients.items()},
                {(min(back[a], back[b]), max(back[a], back[b])): value for (a, b), value in point.covariances.items()},
            )
    return None
