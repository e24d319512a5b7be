"""Mixed components (Drton's survey, Definition 6.1), over which the parametrization factors."""

from collections.abc import Iterator
from typing import NamedTuple

from census.graph.mixed import MixedGraph
from census.graph.structure import closure, reverse, union_over
from census.kernels.bits import lowest, members
from census.kernels.jit import Vector, kernel, vector


@kernel
def strong_components(parents: Vector) -> Vector:
    """For each node, the nodes on a directed cycle with it, itself included."""
    components, descendants = closure(parents), closure(reverse(parents))
    for node in range(len(parents)):
        components[node] &= descendants[node]
    return components


@kernel
def blocks(parents: Vector, siblings: Vector) -> Vector:
    """For each node, the nodes joined to it by bidirected edges and directed cycles."""
    joined = strong_components(parents)
    for node in range(len(parents)):
        joined[node] |= siblings[node]
    return closure(joined)


@kernel
def restrict_to_heads(masks: Vector, block: int) -> Vector:
    """The parents or siblings that remain when only the edges with a head in `block` do."""
    result = vector(len(masks))
    for node in members(block):
        result[node] = masks[node]
    return result


class Component(NamedTuple):
    """A block, with its parents as sources. Node i of `graph` is nodes[i] of the whole graph."""

    block: int
    nodes: tuple[int, ...]
    graph: MixedGraph


def mixed_components(graph: MixedGraph) -> Iterator[Component]:
    for block in sorted(set(blocks(graph.parents, graph.siblings)), key=lowest):
        nodes = tuple(members(block | union_over(graph.parents, block)))
        parents, siblings = restrict_to_heads(graph.parents, block), restrict_to_heads(graph.siblings, block)
        yield Component(block, nodes, MixedGraph(tuple(parents), tuple(siblings)).induced(nodes))
