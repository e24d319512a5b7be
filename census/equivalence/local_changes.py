"""These changes of a graph leave its model as it is, up to a null set.

Σ is in the model if it has a basis of errors: one combination of each node and its parents, such that two errors
without a bidirected edge are uncorrelated. A change mixes two errors so that one edge vanishes, or hands each error
on a directed cycle to the next node, which reverses the cycle. For graphs without bidirected edges, Ghassami, Yang,
Kiyavash and Zhang give such rotations in *Characterizing distribution equivalence and structure learning for cyclic
and acyclic directed graphs* (2020).
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

from census.graph.edges import toggled
from census.graph.mixed import MixedGraph
from census.kernels.bits import mask_of, members


def removals(graph: MixedGraph) -> Iterator[MixedGraph]:
    """Yield the subgraphs that lack an edge which a multiple of u's error, added to v's, can cancel."""
    parents, siblings = graph.parents, graph.siblings
    for u, v in permutations(range(graph.n), 2):
        used, allowed, correlated = parents[u] | 1 << u, parents[v] | 1 << v, siblings[u] | 1 << u
        if used & ~allowed:
            continue
        # Either v's error may be correlated with all that u's is, or the two are alike and are rotated together.
        if not correlated & ~siblings[v] & ~(1 << v) or (used, siblings[u]) == (allowed, siblings[v]):
            yield from (toggled(graph, (tail, v, True)) for tail in members(used & parents[v]))
            yield from (toggled(graph, (other, v, False)) for other in members(correlated & siblings[v]))


def _cycles(graph: MixedGraph) -> Iterator[tuple[int, ...]]:
    """Yield each directed cycle once, from its largest node backwards along the edges."""
    paths: list[tuple[int, ...]] = [(node,) for node in range(graph.n)]
    while paths:
        path = paths.pop()
        before = graph.parents[path[-1]] & graph.descendants[path[0]]
        if before >> path[0] & 1:
            yield path
        paths += [(*path, node) for node in members(before & (1 << path[0]) - 1 & ~mask_of(path))]


def reversed_cycle(graph: MixedGraph, cycle: Sequence[int]) -> MixedGraph:
    """Solve each equation on a cycle for the node's parent there, which comes next in `cycle` and gets the error."""
    owners = dict(zip([*cycle[1:], cycle[0]], cycle, strict=True))
    givers = [owners.get(node, node) for node in range(graph.n)]
    parents = tuple((graph.parents[giver] | 1 << giver) ^ 1 << node for node, giver in enumerate(givers))
    return MixedGraph(parents, graph.induced(givers).siblings)


def reversals(graph: MixedGraph) -> Iterator[MixedGraph]:
    """Yield the graph with each of its cycles reversed."""
    return (reversed_cycle(graph, cycle) for cycle in _cycles(graph))
