"""Join graphs that differ by one edge and have one dimension, and so one ideal, into families.

Graphs are positions in a sorted array of ids, and relabellings are positions in `canonical.relabellings`.
"""

import numpy as np

from census.graph.bulk import relabelling_group
from census.graph.canonical import bit_images, relabel_code
from census.graph.label import pair_count
from census.kernels.bits import members
from census.kernels.jit import Matrix, Vector, kernel, vector
from census.kernels.native import compiled


@kernel
def _root(parents: Vector, moves: Vector, after: Matrix, graph: int) -> int:
    """Return the root of a graph's tree and make it its parent, with moves[graph] the relabelling into its labels."""
    while parents[parents[graph]] != parents[graph]:
        moves[graph] = after[moves[parents[graph]]][moves[graph]]
        parents[graph] = parents[parents[graph]]
    return parents[graph]


@kernel
def _leading_relabellings(digraph: int, table: Matrix) -> tuple[int, list[int]]:
    """Return a digraph's id, and the relabellings that give it. Only those can give the id of a graph over it."""
    codes = [relabel_code(digraph, table, move) for move in range(len(table))]
    largest = max(codes)
    return largest, [move for move in range(len(table)) if codes[move] == largest]


@kernel
def _join(
    ids: Vector, pairs: int, table: Matrix, after: Matrix, undo: Vector, parents: Vector, moves: Vector, lone: Vector
) -> None:
    bidirected, start = (1 << pairs) - 1, 0
    while start < len(ids):
        # The graphs over one digraph are taken together, and each edge leads them to the graphs over one other.
        digraph, end = ids[start] & ~bidirected, np.searchsorted(ids, (ids[start] | bidirected) + 1)
        for bit in members((digraph | bidirected) & (1 << 3 * pairs) - 1):
            target, candidates = _leading_relabellings(digraph & ~(1 << bit), table)
            place_after = vector(1 << pairs)
            for graph in range(np.searchsorted(ids, target), np.searchsorted(ids, target + bidirected + 1)):
                place_after[ids[graph] & bidirected] = graph + 1
            for graph in range(start, end):
                if ids[graph] >> bit & 1:
                    largest, move = -1, 0
                    for candidate in candidates:
                        image = relabel_code((ids[graph] ^ 1 << bit) & bidirected, table, candidate)
                        if image > largest:
                            largest, move = image, candidate
                    smaller = place_after[largest] - 1
                    if smaller >= 0:
                        lone[graph] = False
                        root, other = _root(parents, moves, after, graph), _root(parents, moves, after, smaller)
                        if root != other:
                            parents[root], moves[root] = other, after[after[moves[smaller]][move]][undo[moves[graph]]]
        start = end


@kernel
def _number_roots(parents: Vector, moves: Vector, after: Matrix) -> None:
    """Replace each graph's parent by the number of its family."""
    for graph in range(len(parents)):
        _root(parents, moves, after, graph)
    roots = np.array([graph for graph in range(len(parents)) if parents[graph] == graph])
    for graph in range(len(parents)):
        parents[graph] = np.searchsorted(roots, parents[graph])


def families(n: int, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Join the graphs of one dimension.

    Return for each its family's number, the relabelling into the family's labels, and whether it has no edge to spare.
    """
    roots, moves, lone = np.arange(len(ids), dtype=np.int32), np.zeros(len(ids), np.int16), np.ones(len(ids), bool)
    compiled(_join)(ids, pair_count(n), np.array(bit_images(n)), *relabelling_group(n), roots, moves, lone)
    compiled(_number_roots)(roots, moves, relabelling_group(n)[0])
    return roots, moves, lone
