"""Repairs of a model that is not identified: edges to remove, or variables to give an instrument.

Mixed components are repaired one by one, since the degree multiplies over them. An instrument is a new variable
whose only edge points to the variable that it is for.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from census.graph.decompose import Component
from census.graph.mixed import Edge, MixedGraph
from census.identify.smallest import Repairs, Search
from census.identify.solutions import UNDECIDED
from census.identify.tangents import Tangents
from census.kernels.field import PRIME
from census.kernels.jit import Matrix
from census.kernels.linalg import inverse, multiply

# Whether a graph has degree 1. It may raise LimitReached.
Judge = Callable[[MixedGraph], bool]


class Removal(NamedTuple):
    bidirected: bool
    edge: Edge


def without(graph: MixedGraph, removals: Sequence[Removal]) -> MixedGraph:
    parents, siblings = list(graph.parents), list(graph.siblings)
    for bidirected, (a, b) in removals:
        if bidirected:
            siblings[a] &= ~(1 << b)
            siblings[b] &= ~(1 << a)
        else:
            parents[b] &= ~(1 << a)
    return MixedGraph(tuple(parents), tuple(siblings))


def with_instruments(graph: MixedGraph, nodes: Sequence[int]) -> MixedGraph:
    """The graph with one more node for each of `nodes`, whose only edge points to it."""
    parents = list(graph.parents)
    for instrument, node in enumerate(nodes, graph.n):
        parents[node] |= 1 << instrument
    return MixedGraph((*parents, *[0] * len(nodes)), (*graph.siblings, *[0] * len(nodes)))


def surplus_edges(graph: MixedGraph, rng: Random | None = None) -> list[Removal]:
    """Edges whose removal leaves a simple acyclic graph, which has degree 1 (Drton's survey, Theorem 8.1)."""
    rank = [
        (graph.ancestors[v].bit_count(), rng.random() if rng else -graph.children[v].bit_count(), v)
        for v in range(graph.n)
    ]
    backward = [Removal(False, (a, b)) for a, b in graph.directed if rank[a] > rank[b]]
    kept = without(graph, backward).parents
    bows = [Removal(True, (a, b)) for a, b in graph.bidirected if kept[a] >> b & 1 or kept[b] >> a & 1]
    return rng.sample(backward, len(backward)) + rng.sample(bows, len(bows)) if rng else backward + bows


def _removals(graph: MixedGraph, unsettled: list[Edge], tangents: Tangents, judge: Judge) -> Repairs[Removal]:
    of_errors = tangents.rates(tangents.error_gradients(graph.bidirected))
    rates: dict[Removal, Matrix] = {Removal(True, e): [row] for e, row in zip(graph.bidirected, of_errors, strict=True)}
    rates |= {Removal(False, edge): [] for edge in graph.directed}
    rates |= {Removal(False, edge): [row] for edge, row in zip(tangents.moving, tangents.basis, strict=True)}
    heads, surplus = {head for _, head in unsettled}, set(surplus_edges(graph))

    def promise(removal: Removal) -> tuple[int, bool]:
        bidirected, edge = removal
        return len(heads.intersection(edge)) if bidirected else 2 * (edge in unsettled), removal in surplus

    rates = {removal: rates[removal] for removal in sorted(rates, key=promise, reverse=True)}
    return Search(rates, tangents.dimension, partial(surplus_edges, graph), partial(without, graph), judge).run()


def _instruments(
    graph: MixedGraph, block: list[int], unsettled: list[Edge], tangents: Tangents, judge: Judge
) -> Repairs[int]:
    """An instrument for v is uncorrelated with the error of every other node: one more equation for each."""
    paths = inverse(tangents.structure, PRIME)
    rates: dict[int, Matrix] = {node: [] for node in block}
    for head in sorted({head for _, head in tangents.moving}) if tangents.dimension else ():
        rows = [i for i, edge in enumerate(tangents.moving) if edge[1] == head]
        gradients = [[paths[node][tangents.moving[i][0]] for i in rows] for node in block]
        for node, row in zip(block, multiply(gradients, [tangents.basis[i] for i in rows], PRIME), strict=True):
            rates[node] += [row] * (node != head and any(row))
    tails = Counter(tail for tail, _ in unsettled)
    rates = {node: rates[node] for node in sorted(block, key=lambda v: (len(rates[v]), tails[v]), reverse=True)}
    # With an instrument for each of these, the half-trek criterion needs no others but the parents outside.
    causes = [node for node in rates if graph.children[node]]

    def sure(rng: Random | None) -> list[int]:
        return rng.sample(causes, len(causes)) if rng else causes

    return Search(rates, tangents.dimension, sure, partial(with_instruments, graph), judge).run()


def repair(
    component: Component, degrees: Mapping[Edge, int | None], judge: Judge
) -> tuple[Repairs[Removal], Repairs[int]]:
    """Removals and instruments for a component that is not identified, in the component's own labels.

    `degrees` has the numbers of values of the coefficients of the whole graph.
    """
    graph, nodes = component.graph, component.nodes
    unsettled = [(a, b) for a, b in graph.directed if degrees[nodes[a], nodes[b]] != 1]
    moving = [(a, b) for a, b in unsettled if degrees[nodes[a], nodes[b]] in (None, UNDECIDED)]
    tangents = Tangents(graph, moving)
    block = [i for i, node in enumerate(nodes) if component.block >> node & 1]
    return _removals(graph, unsettled, tangents, judge), _instruments(graph, block, unsettled, tangents, judge)
