"""Decide global identifiability, by Theorems 7.2 and 7.3 of Drton's survey."""

from census.graph.mixed import MixedGraph
from census.graph.structure import is_acyclic, reach
from census.kernels.bits import size
from census.kernels.jit import Vector, kernel


@kernel
def obstruction(parents: Vector, siblings: Vector) -> int:
    """Return two or more nodes that bidirected edges connect and whose directed edges have one sink, or else 0."""
    for sink in range(len(parents)):
        nodes, previous = (1 << len(parents)) - 1, 0
        while nodes != previous:
            previous = nodes
            nodes = reach(parents, 1 << sink, reach(siblings, 1 << sink, nodes))
        if size(nodes) > 1:
            return nodes
    return 0


@kernel
def is_globally_identifiable(parents: Vector, siblings: Vector, descendants: Vector) -> bool:
    return is_acyclic(parents, descendants) and obstruction(parents, siblings) == 0


def is_injective(graph: MixedGraph) -> bool:
    """Say whether a `MixedGraph` is globally identifiable. Without a bidirected edge, no search is needed."""
    return (
        is_globally_identifiable(graph.parents, graph.siblings, graph.descendants)
        if any(graph.siblings)
        else graph.acyclic
    )
