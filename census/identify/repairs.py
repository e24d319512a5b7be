"""Repair a mixed graph that is not identified, by edges to remove or by variables to give an instrument.

Mixed components are repaired one by one, since the degree multiplies over them. An instrument is a new variable
whose only edge points to the variable that it is for.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from random import Random

from flint import nmod_mat

from census.graph.decompose import Component
from census.graph.edges import AnyEdge, toggled
from census.graph.mixed import Edge, MixedGraph
from census.graph.structure import union_over
from census.identify.parameters import ParameterDegrees
from census.identify.smallest import Rates, Repairs, SetSearch
from census.identify.solutions import UNDECIDED
from census.identify.tangents import Tangents
from census.kernels.bits import mask_of
from census.kernels.field import PRIME

# A judge says whether a graph has degree 1. It may raise LimitReached.
Judge = Callable[[MixedGraph], bool]


def with_instruments(graph: MixedGraph, nodes: Sequence[int]) -> MixedGraph:
    """Return the graph with one more node for each of `nodes`, whose only edge points to it."""
    parents = list(graph.parents)
    for instrument, node in enumerate(nodes, graph.n):
        parents[node] |= 1 << instrument
    return MixedGraph((*parents, *[0] * len(nodes)), (*graph.siblings, *[0] * len(nodes)))


def surplus_edges(graph: MixedGraph, rng: Random | None = None) -> list[AnyEdge]:
    """Return edges whose removal leaves a simple acyclic graph, which has degree 1 (Drton's survey, Theorem 8.1)."""
    rank = [
        (graph.ancestors[v].bit_count(), rng.random() if rng else -graph.children[v].bit_count(), v)
        for v in range(graph.n)
    ]
    backward = [(a, b, True) for a, b in graph.directed if rank[a] > rank[b]]
    kept = toggled(graph, *backward).parents
    bows = [(a, b, False) for a, b in graph.bidirected if kept[a] >> b & 1 or kept[b] >> a & 1]
    return rng.sample(backward, len(backward)) + rng.sample(bows, len(bows)) if rng else backward + bows


def _influential(graph: MixedGraph, unsettled: Collection[Edge], open_errors: Collection[Edge]) -> set[AnyEdge]:
    """Return the removals that can change the solutions, of which a repair needs one.

    A second solution differs from the first on the `unsettled` edges alone. In those differences, the equations
    involve only the treks to their tails. So it outlasts the loss of an edge that is on no such trek, has the same
    value in both, and is on no cycle whose determinant could then vanish.
    """
    above = union_over(graph.ancestors, mask_of(tail for tail, _ in unsettled))
    heads = mask_of(head for _, head in unsettled)
    between = union_over(graph.ancestors, heads) & union_over(graph.descendants, heads)
    return {
        (a, b, True)
        for a, b in graph.directed
        if above >> b & 1 or (between & graph.ancestors[a]) >> b & 1 or (a, b) in unsettled
    } | {(a, b, False) for a, b in graph.bidirected if above & (1 << a | 1 << b) or (a, b) in open_errors}


def _removals(
    tangents: Tangents, unsettled: set[Edge], open_errors: set[Edge], judge: Judge, effort: float
) -> Repairs[AnyEdge]:
    graph = tangents.point.graph
    errors = [edge for edge in graph.bidirected if edge in open_errors]
    of_errors = dict(zip(errors, tangents.rates(tangents.error_gradients(errors)), strict=True))
    of_coefficients = dict(zip(tangents.moving, tangents.basis.tolist(), strict=True))
    rates = {
        (*edge, directed): [rows[edge]] if any(rows.get(edge, ())) else []
        for directed, edges, rows in ((False, graph.bidirected, of_errors), (True, graph.directed, of_coefficients))
        for edge in edges
    }
    heads, surplus = {head for _, head in unsettled}, set(surplus_edges(graph))

    def promise(removal: AnyEdge) -> tuple[int, bool]:
        edge, directed = removal[:2], removal[2]
        return 2 * (edge in unsettled) if directed else len(heads.intersection(edge)), removal in surplus

    def changed(removals: Sequence[AnyEdge]) -> MixedGraph:
        return toggled(graph, *removals)

    rates = {removal: rates[removal] for removal in sorted(rates, key=promise, reverse=True)}
    sure, influential = partial(surplus_edges, graph), _influential(graph, unsettled, open_errors)
    return SetSearch(rates, tangents.dimension, influential, sure, changed, judge, effort).run()


def _instruments(
    tangents: Tangents, block: list[int], unsettled: set[Edge], judge: Judge, effort: float
) -> Repairs[int]:
    """An instrument for v is uncorrelated with the error of every other node: one more equation for each.

    Every solution meets those equations unless a directed path leads from v to an unsettled edge into another node.
    """
    graph, paths = tangents.point.graph, tangents.point.paths_matrix
    affected = {
        node: sorted({head for tail, head in unsettled if head != node and graph.ancestors[tail] >> node & 1})
        for node in block
    }
    equations = [(node, head) for node in block for head in affected[node] if tangents.into[head]]
    gradients = nmod_mat(len(equations), len(tangents.moving), PRIME)
    for row, (node, head) in enumerate(equations):
        for place, tail in tangents.into[head]:
            gradients[row, place] = paths[node, tail]
    rates: dict[int, Rates] = {node: [] for node in block if affected[node]}
    for (node, _), rate in zip(equations, tangents.rates(gradients), strict=True):
        rates[node] += [rate] * any(rate)
    tails = Counter(tail for tail, _ in unsettled)
    rates = {node: rates[node] for node in sorted(rates, key=lambda v: (len(rates[v]), tails[v]), reverse=True)}
    # An instrument for every cause satisfies the half-trek criterion, and those that are left out change nothing.
    causes = list(rates)

    def sure(rng: Random | None) -> list[int]:
        return rng.sample(causes, len(causes)) if rng else causes

    return SetSearch(rates, tangents.dimension, rates, sure, partial(with_instruments, graph), judge, effort).run()


def repair(
    component: Component, degrees: ParameterDegrees, judge: Judge, effort: float = 1.0
) -> tuple[Repairs[AnyEdge], Repairs[int]]:
    """Return removals and instruments for a component that is not identified, in the component's own labels.

    `degrees` are those of the whole graph, and `effort` multiplies the limits on work.
    """
    graph, nodes = component.graph, component.nodes
    values = {(a, b): degrees.coefficients[nodes[a], nodes[b]] for a, b in graph.directed}
    unsettled = {edge for edge in values if values[edge] != 1}
    open_errors = {(a, b) for a, b in graph.bidirected if degrees.errors[nodes[a], nodes[b]] != 1}
    tangents = Tangents(graph, [edge for edge in values if values[edge] in (None, UNDECIDED)])
    block = [i for i, node in enumerate(nodes) if component.block >> node & 1]
    removals = _removals(tangents, unsettled, open_errors, judge, effort)
    return removals, _instruments(tangents, block, unsettled, judge, effort)
