"""List the minimal d-separators of two sets of nodes, the smallest first.

Minimal separators lie among the ancestors of the two sets, where they are the minimal cuts of the moral graph. Each
is the boundary of one connected region around the first set. The search grows that region: a node on its boundary
either joins it or stays in the separator (Takata's branching). A smallest cut that respects those choices bounds the
size of all separators in a branch, and the branch with the lowest bound goes first.
"""

from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from census.graph.flow import largest_flow
from census.graph.mixed import MixedGraph
from census.graph.separation import moral_neighbours
from census.graph.structure import reach, union_over
from census.kernels.bits import members, size

# Once the search has visited this many nodes, it stops bounding, which can take exponential time, and takes the
# separators as they come. At twice as many it ends.
WORK_LIMIT = 200_000


class Separators(NamedTuple):
    """`sets` are in order of size. The first is a smallest one, whether or not the list is `complete`."""

    sets: list[int]
    complete: bool


def minimal_separators(graph: MixedGraph, first: int, second: int, allowed: int, cap: int) -> Separators:
    """Return up to `cap` minimal d-separators within `allowed`. The limit on work never withholds the smallest."""
    ancestors = union_over(graph.ancestors, first | second)
    neighbours = moral_neighbours(graph.parents, graph.siblings, ancestors)
    allowed &= ancestors & ~first & ~second
    found: list[int] = []
    near, far = (reach(neighbours, side, ~allowed) for side in (first, second))
    if near & far:
        return Separators(found, True)
    links = _links(neighbours, allowed, ancestors & ~allowed & ~near & ~far)
    starts, ends = (union_over(neighbours, side) & allowed for side in (near, far))
    # A branch has its bound, a serial number that puts the latest first, its region, and the nodes that must stay.
    # It inherits a smallest cut from its parent where that is known to remain one.
    serial, work = count(0, -1), 0
    branches: list[tuple[int, int, int, int, int | None]] = [(0, 0, 0, 0, None)]
    while branches and len(found) <= cap and (work < 2 * WORK_LIMIT or not found):
        bound, _, region, kept, cut = heappop(branches)
        boundary = (starts | union_over(links, region)) & ~region
        beyond = reach(links, ends & ~boundary, ~boundary)
        boundary &= ends | union_over(links, beyond)
        work += size(allowed) + 20
        if kept & ~boundary:
            continue
        region = reach(links, starts & ~boundary, ~boundary)
        if cut is None and work < WORK_LIMIT:
            cut = kept | largest_flow([mask & beyond for mask in links], boundary & ~kept, ends)[2]
            work += size(beyond) * size(cut & ~kept) // 4
            heappush(branches, (size(cut), next(serial), region, kept, cut))
        elif boundary == kept:
            found.append(kept)
        else:
            cut = boundary if cut is None else cut
            for node in (1 << member for member in members(boundary & ~kept)):
                if not node & cut:
                    heappush(branches, (bound, next(serial), region, kept | node, None))
                elif not node & ends:
                    heappush(branches, (bound, next(serial), region | node, kept, None))
                region, kept = region | node & ~cut, kept | node & cut
            heappush(branches, (bound, next(serial), region, kept, cut))
    ordered = sorted(found[:cap], key=lambda nodes: (size(nodes), *members(nodes)))
    return Separators(ordered, not branches and len(found) <= cap)


def _links(neighbours: list[int], allowed: int, barred: int) -> list[int]:
    """Return the graph on `allowed` in which two nodes are also neighbours if a path through `barred` joins them."""
    links = [mask & allowed for mask in neighbours]
    while barred:
        piece = reach(neighbours, barred & -barred, barred)
        rim = union_over(neighbours, piece) & allowed
        for node in members(rim):
            links[node] |= rim
        barred &= ~piece
    return links
