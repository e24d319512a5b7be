"""Decide the half-trek criterion (Drton's survey, Theorem 8.2) by ranks at a random point.

With H = Ω (I − Λ)^-1, a system of half-treks without sided intersection leads from Y onto P exactly when
H[Y, P] has full column rank. Full rank at one point is therefore a proof.
"""

from census.graph.structure import half_trek_reach
from census.kernels.bits import lowest, members, size
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.linalg import rank

VERDICTS = ("identifiable", "infinite", "inconclusive")
IDENTIFIABLE, INFINITE, INCONCLUSIVE = range(3)


@kernel
def submatrix(entries: Matrix, rows: int, columns: int) -> Matrix:
    block = matrix(size(rows), size(columns))
    i = 0
    for row in members(rows):
        j = 0
        for column in members(columns):
            block[i][j] = entries[row][column]
            j += 1
        i += 1
    return block


@kernel
def system_rank(half_treks: Matrix, sources: int, targets: int, prime: int) -> int:
    """Return the rank of a submatrix. For H, it is the size of the largest half-trek system between the two sets."""
    return rank(submatrix(half_treks, sources, targets), size(sources), size(targets), prime)


@kernel
def allowed_sources(siblings: Vector, descendants: Vector, solved: int, head: int) -> int:
    """Return the nodes that may start a half-trek to the parents of `head`, once the nodes `solved` are."""
    unreachable = (1 << len(siblings)) - 1 & ~half_trek_reach(siblings, descendants, head)
    return (solved | unreachable) & ~(siblings[head] | 1 << head)


@kernel
def has_short_system(parents: Vector, siblings: Vector, sources: int, targets: int) -> bool:
    """Return whether a greedy choice gives each target a half-trek of its own with at most one edge.

    With children for `parents`, the half-treks run from the targets to the sources.
    """
    spare = sources & ~targets
    for target in members(targets & ~sources):
        options = spare & (siblings[target] | parents[target])
        if not options:
            return False
        spare ^= 1 << lowest(options)
    return True


@kernel
def half_trek_solved(parents: Vector, siblings: Vector, descendants: Vector, half_treks: Matrix, prime: int) -> int:
    """Return the nodes whose incoming edges the criterion identifies. H is read only if short half-treks fail."""
    everything = (1 << len(parents)) - 1
    # These hold each node's sources before any node is solved, and those with which its rank was too low.
    first, refused = vector(len(parents)), vector(len(parents))
    for head in range(len(parents)):
        first[head] = allowed_sources(siblings, descendants, 0, head)
    solved, stuck = 0, False
    while True:
        previous = solved
        for head in members(everything & ~solved):
            sources, needed = first[head] | solved & ~siblings[head], size(parents[head])
            if not stuck:
                solved |= has_short_system(parents, siblings, sources, parents[head]) << head
            elif sources != refused[head] and size(sources) >= needed:
                if system_rank(half_treks, sources, parents[head], prime) == needed:
                    solved |= 1 << head
                    break
                refused[head] = sources
        if solved == everything or (stuck and solved == previous):
            return solved
        stuck = solved == previous
