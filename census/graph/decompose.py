"""Split a graph into mixed components (Drton's survey, Definition 6.1), over which the parametrization factors."""

from collections.abc import Iterator
from typing import NamedTuple

from census.graph.mixed import MixedGraph
from census.graph.structure import closure, reverse, union_over
from census.kernels.bits import lowest, members, size
from census.kernels.jit import Vector, kernel, vector


@kernel
def strong_components(parents: Vector) -> Vector:
    """Return for each node the nodes on a directed cycle with it, itself included."""
    components, descendants = closure(parents), closure(reverse(parents))
    for node in range(len(parents)):
        components[node] &= descendants[node]
    return components


@kernel
def block_links(parents: Vector, siblings: Vector) -> Vector:
    """Return for each node those that one bidirected edge or one directed cycle puts in its block."""
    joined = strong_components(parents)
    for node in range(len(parents)):
        joined[node] |= siblings[node]
    return joined


@kernel
def blocks(parents: Vector, siblings: Vector) -> Vector:
    """Return for each node the nodes joined to it by bidirected edges and directed cycles."""
    return closure(block_links(parents, siblings))


@kernel
def restrict_to_heads(masks: Vector, block: int) -> Vector:
    """Return the parents or siblings that remain when only the edges with a head in `block` do."""
    result = vector(len(masks))
    for node in members(block):
        result[node] = masks[node]
    return result


@kernel
def component_masks(parents: Vector, siblings: Vector, block: int) -> tuple[Vector, Vector, Vector]:
    """Return a block and its parents in increasing order, and the parents and siblings of its component on those."""
    kept = block | union_over(parents, block)
    nodes, component_parents, component_siblings = vector(size(kept)), vector(size(kept)), vector(size(kept))
    for node in members(kept):
        nodes[_position(kept, node)] = node
    for node in members(block):
        for other in members(parents[node]):
            component_parents[_position(kept, node)] |= 1 << _position(kept, other)
        for other in members(siblings[node]):
            component_siblings[_position(kept, node)] |= 1 << _position(kept, other)
    return nodes, component_parents, component_siblings


@kernel
def _position(nodes: int, node: int) -> int:
    return size(nodes & (1 << node) - 1)


class Component(NamedTuple):
    """A component is a block with its parents as sources. Node i of `graph` is nodes[i] of the whole graph."""

    block: int
    nodes: tuple[int, ...]
    graph: MixedGraph


def mixed_components(graph: MixedGraph) -> Iterator[Component]:
    for block in sorted(set(blocks(graph.parents, graph.siblings)), key=lowest):
        nodes, parents, siblings = map(tuple, component_masks(graph.parents, graph.siblings, block))
        yield Component(block, nodes, MixedGraph(parents, siblings))
