"""List the edges of either kind, and make graphs that differ by some of them."""

from operator import or_

from census.graph.mixed import MixedGraph

# An edge is two nodes, and whether it is directed from the first to the second.
AnyEdge = tuple[int, int, bool]


def edges_of(graph: MixedGraph) -> list[AnyEdge]:
    """Return the directed edges, and then the bidirected ones."""
    return [(*edge, True) for edge in graph.directed] + [(*edge, False) for edge in graph.bidirected]


def toggled(graph: MixedGraph, *edges: AnyEdge) -> MixedGraph:
    """Return the graph with those of these edges that it lacks, and without the others."""
    parents, siblings = list(graph.parents), list(graph.siblings)
    for a, b, directed in edges:
        if directed:
            parents[b] ^= 1 << a
        else:
            siblings[a] ^= 1 << b
            siblings[b] ^= 1 << a
    return MixedGraph(tuple(parents), tuple(siblings))


def union(graph: MixedGraph, other: MixedGraph) -> MixedGraph:
    return MixedGraph(tuple(map(or_, graph.parents, other.parents)), tuple(map(or_, graph.siblings, other.siblings)))
