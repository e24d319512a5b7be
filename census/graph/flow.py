"""Find largest systems of treks without sided intersection, and the smallest cuts that match them.

A trek climbs directed edges on its left side, crosses at its top and descends on its right side. In a network
with a left and a right copy of each node it is a directed path, and treks without sided intersection are
disjoint paths, so Menger's theorem applies (Drton's survey, proof of Theorem 11.1).
"""

from collections.abc import Sequence
from typing import NamedTuple

from census.graph.mixed import MixedGraph
from census.kernels.bits import members
from census.kernels.jit import Vector, kernel, vector

_START = -1


class Trek(NamedTuple):
    """`left` runs from the source up to the top, and `right` from the top down to the target.

    The sides meet in one node, or else a bidirected edge joins left[-1] to right[0].
    """

    left: tuple[int, ...]
    right: tuple[int, ...]


class TrekSystem(NamedTuple):
    """A system has as many treks without sided intersection as there can be, in the order of their sources.

    Every trek from a source to a target meets the set `left_cut` on its left side or `right_cut` on its right.
    The two have len(treks) nodes in all; of all such cuts, theirs is the one nearest to the sources.
    """

    treks: tuple[Trek, ...]
    left_cut: int
    right_cut: int


def trek_system(graph: MixedGraph, sources: int, targets: int) -> TrekSystem:
    """Return a largest system between two sets. Its size is the generic rank of Σ[sources, targets]."""
    return sided_system(graph.parents, graph.siblings, graph.children, sources, targets)


def half_trek_system(graph: MixedGraph, sources: int, targets: int) -> TrekSystem:
    """Return a largest system of treks whose left side is their source alone."""
    return sided_system([0] * graph.n, graph.siblings, graph.children, sources, targets)


def sided_system(
    left_parents: Sequence[int], siblings: Sequence[int], right_children: Sequence[int], sources: int, targets: int
) -> TrekSystem:
    """Return a largest system of treks that climb only `left_parents` and descend only `right_children`."""
    n = len(siblings)
    successors = [left_parents[node] | (siblings[node] | 1 << node) << n for node in range(n)]
    successors += [children << n for children in right_children]
    paths, cut = disjoint_paths(successors, sources, targets << n)
    treks = (Trek(tuple(v for v in path if v < n), tuple(v - n for v in path if v >= n)) for path in paths)
    return TrekSystem(tuple(treks), cut & (1 << n) - 1, cut >> n)


def disjoint_paths(successors: Sequence[int], starts: int, ends: int) -> tuple[list[list[int]], int]:
    """Return a largest set of paths from `starts` to `ends` that share no node, and the first smallest cut."""
    previous, reached, cut = largest_flow(successors, starts, ends)
    paths = [[end] for end in members(reached)]
    for path in paths:
        while previous[path[-1]] != _START:
            path.append(previous[path[-1]])
    return sorted(path[::-1] for path in paths), cut


@kernel
def largest_flow(successors: Vector, starts: int, ends: int) -> tuple[Vector, int, int]:
    """Return each node's predecessor on its path, the ends reached, and the smallest cut nearest to `starts`.

    Each round searches for one more path. It enters a free node and leaves it. When it enters a node that a path
    already uses, it leaves that node's predecessor instead, and so reroutes that path.
    """
    n = len(successors)
    previous, entered_from, left_after, queue = vector(n), vector(n), vector(n), vector(n)
    used = reached = 0
    while True:
        entered, left, length, place, last = starts, 0, 0, 0, _START
        for node in members(starts):
            queue[length], entered_from[node], length = node, _START, length + 1
        while place < length:
            node, place = queue[place], place + 1
            if (leaving := previous[node] if used >> node & 1 else node) == _START:
                continue
            left_after[leaving], left = node, left | 1 << leaving
            if ends >> leaving & 1:
                last = leaving
                break
            fresh = (successors[leaving] | 1 << leaving) & ~entered
            entered |= fresh
            for successor in members(fresh):
                queue[length], entered_from[successor], length = successor, leaving, length + 1
        if last == _START:
            return previous, reached, entered & ~left
        reached |= 1 << last
        while last != _START:
            node = left_after[last]
            last = previous[node] = entered_from[node]
            used = used & ~(1 << node) if last == node else used | 1 << node
