"""Decide d-separation, with or without cycles (Drton's survey, Definition 10.1 and Theorem 10.1).

A set d-connects two nodes if a walk between them has all its colliders in the set and no other node there.
Otherwise it d-separates them, and then they are independent given the set in every distribution of the model.
Sets are bit masks. Trek separation is in `flow`.
"""

from census.graph.mixed import MixedGraph
from census.graph.structure import reach, union_over
from census.kernels.bits import members
from census.kernels.jit import Vector, kernel, vector


def walk_ends(graph: MixedGraph, by_tail: int, by_head: int, given: int) -> int:
    """Return all that d-connecting walks reach, once they have met these nodes at the tail or the head of an edge."""
    new_by_tail, new_by_head = by_tail, by_head
    while new_by_tail | new_by_head:
        may_leave_by_head = new_by_tail & ~given | new_by_head & given
        may_leave_by_tail = (new_by_tail | new_by_head) & ~given
        new_by_tail = union_over(graph.parents, may_leave_by_head) & ~by_tail
        new_by_head = union_over(graph.siblings, may_leave_by_head) | union_over(graph.children, may_leave_by_tail)
        new_by_head &= ~by_head
        by_tail |= new_by_tail
        by_head |= new_by_head
    return by_tail | by_head


def d_connected(graph: MixedGraph, sources: int, given: int) -> int:
    """Return `sources`, which lie outside `given`, and the other nodes outside it that it d-connects to them."""
    return walk_ends(graph, sources, 0, given) & ~given


def d_separated(graph: MixedGraph, first: int, second: int, given: int) -> bool:
    """Return whether `given` d-separates the sets `first` and `second`. The three are disjoint."""
    return not d_connected(graph, first, given) & second


@kernel
def moral_neighbours(parents: Vector, siblings: Vector, within: int) -> Vector:
    """Return the moral graph of an ancestral set: each node with all that a walk of colliders there joins it to."""
    neighbours, remaining = vector(len(parents)), within
    while remaining:
        district = reach(siblings, remaining & -remaining, within)
        family = district | union_over(parents, district)
        for node in members(family):
            neighbours[node] |= family
        remaining &= ~district
    return neighbours


def minimal_separator(graph: MixedGraph, first: int, second: int, allowed: int = -1) -> int | None:
    """Return a subset of `allowed` that d-separates two sets and has no node to spare, or None if no subset does.

    If some set separates them, so does the part of it among their ancestors, and there d-separation is
    separation in the moral graph. Of the minimal separators this is the one nearest to `first`.
    """
    ancestors = union_over(graph.ancestors, first | second)
    neighbours = moral_neighbours(graph.parents, graph.siblings, ancestors)
    separator = allowed & ancestors & ~first & ~second
    for side, other in (first, second), (second, first):
        region = reach(neighbours, side, ~separator)
        if region & other:
            return None
        separator &= union_over(neighbours, region)
    return separator
