"""Apply the edgewise half-trek criterion (Weihs and others, Determinantal generalizations of instrumental variables).

A source y, less the effects of its solved parents, gives a linear equation in the edges into v if it is then
uncorrelated with v's error. Some of those edges are solved when there is a half-trek system to their tails from
sources whose equations hold no other unknown. The paper tries subsets of the parents; here the largest such
subset is found in polynomial time, by discarding the tails that cannot belong to it.
"""

from census.criteria.halftrek import submatrix
from census.graph.structure import reach, union_over
from census.kernels.bits import members, size
from census.kernels.field import PRIME
from census.kernels.jit import Matrix, Vector, kernel
from census.kernels.linalg import row_reduce


@kernel
def spoilers(parents: Vector, children: Vector, siblings: Vector, head: int, avoided: int) -> tuple[int, int]:
    """Return the nodes that cannot be sources for `head`, and those whose effects on a source must be subtracted,
    if the equations are not to involve the parents `avoided`."""
    everything = (1 << len(parents)) - 1
    tops = reach(parents, avoided, everything) | 1 << head
    barred = tops | union_over(siblings, tops)
    return barred, reach(children, barred, everything)


@kernel
def usable_sources(parents: Vector, children: Vector, siblings: Vector, unknown: Vector, head: int, tails: int) -> int:
    """Return the nodes that give an equation whose only unknowns are the edges from `tails` to `head`."""
    barred, spoiling = spoilers(parents, children, siblings, head, unknown[head] & ~tails)
    sources = 0
    for node in members((1 << len(parents)) - 1 & ~barred):
        if not unknown[node] & spoiling:
            sources |= 1 << node
    return sources


@kernel
def determined(half_treks: Matrix, sources: int, tails: int) -> int:
    """Return the unknowns that a linear system with the matrix H[sources, tails] determines."""
    if not sources:
        return 0
    block, found = submatrix(half_treks, sources, tails), 0
    for i in range(row_reduce(block, size(sources), size(tails), PRIME)):
        involved = 0
        for j, tail in enumerate(members(tails)):
            if block[i][j]:
                involved |= 1 << tail
        if size(involved) == 1:
            found |= involved
    return found


@kernel
def edgewise_tails(
    parents: Vector, children: Vector, siblings: Vector, unknown: Vector, half_treks: Matrix, head: int
) -> int:
    """Return the largest set of unsolved parents of `head` that one half-trek system solves."""
    previous, tails = 0, unknown[head]
    while tails and tails != previous:
        sources = usable_sources(parents, children, siblings, unknown, head, tails)
        previous, tails = tails, determined(half_treks, sources, tails)
    return tails
