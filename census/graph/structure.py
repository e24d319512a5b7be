"""Compute reachability and the structural properties of a graph, as kernels on its bit masks."""

from census.kernels.bits import lowest, members
from census.kernels.jit import Vector, kernel, vector


@kernel
def reverse(neighbours: Vector) -> Vector:
    """Return children from parents, or parents from children."""
    result = vector(len(neighbours))
    for node in range(len(neighbours)):
        for other in members(neighbours[node]):
            result[other] |= 1 << node
    return result


@kernel
def union_over(masks: Vector, nodes: int) -> int:
    union = 0
    for node in members(nodes):
        union |= masks[node]
    return union


@kernel
def reach(neighbours: Vector, start: int, within: int) -> int:
    """Return the set `start` and all that paths from it reach without leaving the set `within`."""
    reached = frontier = start
    while frontier:
        frontier = union_over(neighbours, frontier) & within & ~reached
        reached |= frontier
    return reached


@kernel
def closure(neighbours: Vector) -> Vector:
    """Return for each node all that it reaches, itself included."""
    result = vector(len(neighbours))
    for node in range(len(neighbours)):
        reached = frontier = 1 << node
        while frontier:
            other = lowest(frontier)
            if other < node:  # All that it reaches is known, and needs no visit.
                reached |= result[other]
                frontier &= ~result[other]
            else:
                frontier = (frontier ^ 1 << other) | (neighbours[other] & ~reached)
                reached |= frontier
        result[node] = reached
    return result


@kernel
def disjoint(first: Vector, second: Vector) -> bool:
    """Say whether no node has a neighbour of both kinds."""
    common = 0
    for node in range(len(first)):
        common |= first[node] & second[node]
    return common == 0


@kernel
def is_acyclic(parents: Vector, descendants: Vector) -> bool:
    return disjoint(parents, descendants)


@kernel
def is_simple(parents: Vector, children: Vector, siblings: Vector) -> bool:
    """Say whether no pair of nodes has two edges."""
    return disjoint(parents, children) and disjoint(parents, siblings)


@kernel
def is_ancestral(parents: Vector, descendants: Vector, siblings: Vector) -> bool:
    """Say whether the graph is acyclic and no bidirected edge joins a node to its ancestor."""
    return disjoint(parents, descendants) and disjoint(descendants, siblings)


@kernel
def half_trek_reach(siblings: Vector, descendants: Vector, node: int) -> int:
    """Return the ends of the half-treks from `node`, itself included."""
    return union_over(descendants, siblings[node] | 1 << node)
