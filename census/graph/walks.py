"""Find walks that connect nodes, directed cycles, causal paths, and the nodes at each distance."""

from collections.abc import Iterator

from census.graph.flow import Trek
from census.graph.mixed import MixedGraph
from census.graph.structure import reach, union_over
from census.kernels.bits import lowest, members

# A walk lists nodes, each with the arrow from the one before: "->", "<-" or "<->", and "" for the first.
Walk = tuple[tuple[str, int], ...]


def connecting_walk(graph: MixedGraph, first: int, second: int, given: int, openers: int = 0) -> Walk | None:
    """Return a shortest walk between two sets with all its colliders in `given` and no other node there, if any.

    Colliders may also be among the `openers`. If those are the ancestors of `given`, the walk meets no node twice.
    """
    walks: list[Walk] = [(("", node),) for node in members(first)]
    seen = {(False, node) for node in members(first)}
    for walk in walks:
        arrow, node = walk[-1]
        if second >> node & 1:
            return walk
        for mark, neighbours in ("->", graph.children), ("<-", graph.parents), ("<->", graph.siblings):
            if (given | openers if arrow.endswith(">") and mark.startswith("<") else ~given) >> node & 1:
                for other in members(neighbours[node]):
                    if (state := (mark.endswith(">"), other)) not in seen:
                        seen.add(state)
                        walks.append((*walk, (mark, other)))
    return None


def trek_walk(trek: Trek) -> Walk:
    (source, *upward), (top, *downward) = trek
    crossing = [("<->", top)] * (top != trek.left[-1])
    return ("", source), *(("<-", node) for node in upward), *crossing, *(("->", node) for node in downward)


def shortest_cycle(graph: MixedGraph, start: int, lasts: int) -> list[int]:
    """Return a shortest directed path from `start` to one of its parents `lasts`, of which one must descend from it."""
    layers = [1 << start]
    while not layers[-1] & lasts:
        layers.append(layers[-1] | union_over(graph.children, layers[-1]))
    path = [lowest(layers.pop() & lasts)]
    for layer in reversed(layers):
        path.append(lowest(layer & graph.parents[path[-1]]))
    return path[::-1]


def causal_nodes(graph: MixedGraph, causes: int, outcomes: int) -> int:
    """Return the nodes after the causes on the directed walks to the outcomes that meet no cause again."""
    return reach(graph.parents, outcomes, ~causes) & union_over(graph.descendants, causes) & ~causes


def back_door_graph(graph: MixedGraph, causes: int, causal: int) -> MixedGraph:
    """Return the graph without the first edge of each of those walks, whose `causal_nodes` are `causal`."""
    parents = (mask & ~causes if causal >> node & 1 else mask for node, mask in enumerate(graph.parents))
    return MixedGraph(tuple(parents), graph.siblings)


def outward(graph: MixedGraph, start: int) -> Iterator[int]:
    """Yield the nodes at each distance from the set `start`, the nearest first."""
    met = layer = start
    while layer := _adjacent(graph, layer) & ~met:
        met |= layer
        yield layer


def _adjacent(graph: MixedGraph, nodes: int) -> int:
    return union_over(graph.parents, nodes) | union_over(graph.siblings, nodes) | union_over(graph.children, nodes)
