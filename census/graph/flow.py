"""Largest systems of treks without sided intersection, and the smallest cuts that match them.

A trek climbs directed edges on its left side, crosses at its top and descends on its right side. In a network
with a left and a right copy of each node it is a directed path, and treks without sided intersection are
disjoint paths, so Menger's theorem applies (Drton's survey, proof of Theorem 11.1).
"""

from collections.abc import Sequence
from typing import NamedTuple

from census.graph.mixed import MixedGraph
from census.kernels.bits import members

_START = -1


class Trek(NamedTuple):
    """`left` runs from the source up to the top, and `right` from the top down to the target.

    The sides meet in one node, or else a bidirected edge joins left[-1] to right[0].
    """

    left: tuple[int, ...]
    right: tuple[int, ...]


class TrekSystem(NamedTuple):
    """As many treks without sided intersection as there can be, in the order of their sources.

    Every trek from a source to a target meets the set `left_cut` on its left side or `right_cut` on its right.
    The two have len(treks) nodes in all; of all such cuts, theirs is the one nearest to the sources.
    """

    treks: tuple[Trek, ...]
    left_cut: int
    right_cut: int


def trek_system(graph: MixedGraph, sources: int, targets: int) -> TrekSystem:
    """Treks between two sets of nodes. Their number is the generic rank of Σ[sources, targets]."""
    return sided_system(graph.parents, graph.siblings, graph.children, sources, targets)


def half_trek_system(graph: MixedGraph, sources: int, targets: int) -> TrekSystem:
    """Treks whose left side is their source alone."""
    return sided_system([0] * graph.n, graph.siblings, graph.children, sources, targets)


def sided_system(
    left_parents: Sequence[int], siblings: Sequence[int], right_children: Sequence[int], sources: int, targets: int
) -> TrekSystem:
    """Treks that climb only the edges of `left_parents` and descend only those of `right_children`."""
    n = len(siblings)
    successors = [left_parents[node] | (siblings[node] | 1 << node) << n for node in range(n)]
    successors += [children << n for children in right_children]
    paths, cut = disjoint_paths(successors, sources, targets << n)
    treks = (Trek(tuple(v for v in path if v < n), tuple(v - n for v in path if v >= n)) for path in paths)
    return TrekSystem(tuple(treks), cut & (1 << n) - 1, cut >> n)


def disjoint_paths(successors: Sequence[int], starts: int, ends: int) -> tuple[list[list[int]], int]:
    """A largest set of paths from `starts` to `ends` that share no node, and the smallest cut nearest to `starts`."""
    previous: dict[int, int] = {}
    reached_ends = []
    while True:
        end, cut = _augment(successors, starts, ends, previous)
        if end is None:
            break
        reached_ends.append(end)
    paths = []
    for end in reached_ends:
        path = [end]
        while previous[path[-1]] != _START:
            path.append(previous[path[-1]])
        paths.append(path[::-1])
    return sorted(paths), cut


def _augment(successors: Sequence[int], starts: int, ends: int, previous: dict[int, int]) -> tuple[int | None, int]:
    """Add a path to the flow in which `previous` precedes each used node. Returns its end, or else a cut.

    The search enters a free node and leaves it; entering a used one, it leaves that node's predecessor instead.
    """
    entered, entered_from, left_after = starts, dict.fromkeys(members(starts), _START), {}
    queue = list(entered_from)
    for node in queue:
        exit_node = previous.get(node, node)
        if exit_node == _START:
            continue
        left_after[exit_node] = node
        if ends >> exit_node & 1:
            _reroute(exit_node, entered_from, left_after, previous)
            return exit_node, 0
        fresh = (successors[exit_node] | 1 << exit_node) & ~entered
        entered |= fresh
        for successor in members(fresh):
            queue.append(successor)
            entered_from[successor] = exit_node
    return None, sum(1 << node for node in queue if node not in left_after)


def _reroute(end: int, entered_from: dict[int, int], left_after: dict[int, int], previous: dict[int, int]) -> None:
    while end != _START:
        node = left_after[end]
        end = entered_from[node]
        if end == node:
            del previous[node]
        else:
            previous[node] = end
