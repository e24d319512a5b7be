"""The half-trek criterion (Drton's survey, Theorem 8.2), decided by ranks at a random point.

With H = Ω (I − Λ)^-1, a system of half-treks without sided intersection leads from Y onto P exactly when
H[Y, P] has full column rank. Full rank at one point is therefore a proof.
"""

from census.graph.structure import half_trek_reach
from census.kernels.bits import members, size
from census.kernels.jit import Matrix, Vector, kernel, matrix
from census.kernels.linalg import rank

VERDICTS = ("identifiable", "infinite", "inconclusive")
IDENTIFIABLE, INFINITE, INCONCLUSIVE = range(3)


@kernel
def system_rank(half_treks: Matrix, sources: int, targets: int, prime: int) -> int:
    """The rank of a submatrix. For H, it is the size of the largest half-trek system between the two sets."""
    block = matrix(size(sources), size(targets))
    i = 0
    for source in members(sources):
        j = 0
        for target in members(targets):
            block[i][j] = half_treks[source][target]
            j += 1
        i += 1
    return rank(block, size(sources), size(targets), prime)


@kernel
def allowed_sources(siblings: Vector, descendants: Vector, solved: int, head: int) -> int:
    """The nodes that may start a half-trek to the parents of `head`, once the nodes `solved` are."""
    unreachable = (1 << len(siblings)) - 1 & ~half_trek_reach(siblings, descendants, head)
    return (solved | unreachable) & ~(siblings[head] | 1 << head)


@kernel
def half_trek_solved(parents: Vector, siblings: Vector, descendants: Vector, half_treks: Matrix, prime: int) -> int:
    """The nodes whose incoming edges the criterion identifies."""
    n = len(parents)
    solved, previous = 0, -1
    for head in range(n):
        if not parents[head]:
            solved |= 1 << head
    while solved != previous:
        previous = solved
        for head in members((1 << n) - 1 & ~solved):
            sources, needed = allowed_sources(siblings, descendants, solved, head), size(parents[head])
            if size(sources) >= needed and system_rank(half_treks, sources, parents[head], prime) == needed:
                solved |= 1 << head
    return solved
