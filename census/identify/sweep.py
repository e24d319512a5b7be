"""Run through all the graphs over some digraphs, with the same kernels that answer for one graph.

What is particular to the sweep is its reuse: the graphs over one digraph share a random point.
"""

from census.criteria.global_id import is_globally_identifiable
from census.criteria.halftrek import IDENTIFIABLE, INCONCLUSIVE, INFINITE, half_trek_solved
from census.graph.enumeration import automorphisms_if_largest, stabiliser
from census.graph.label import decode_parents, decode_siblings, pair_count
from census.graph.structure import closure, is_acyclic, is_ancestral, is_simple, reverse
from census.identify.jacobian import count_edges, edge_columns, fill_edge_slopes, jacobian_rank
from census.identify.necessary import passes_necessary_condition, random_scales
from census.kernels.bits import lowest, members, size
from census.kernels.field import PRIME, add, mul
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.linalg import inverse
from census.kernels.sampling import error_covariance, mix, structure_matrix

COLUMNS = (
    "num_directed",
    "num_bidirected",
    "automorphisms",
    "acyclic",
    "simple",
    "ancestral",
    "dimension",
    "globally_identifiable",
    "finite_to_one",
    "htc",
)


@kernel
def _half_trek_rows(parents: Vector, seed: int, rows: Matrix) -> None:
    """Write row y of H for each set of siblings that y can have, as row `(y << n) + siblings`."""
    n = len(parents)
    paths = inverse(structure_matrix(parents, seed, PRIME), PRIME)
    for y in range(n):
        start = y << n
        for siblings in range(1 << n):
            end = lowest(siblings) if siblings else y
            weight = error_covariance(n, y, end, seed, PRIME)
            for k in range(n):
                rest = rows[start + (siblings & siblings - 1)][k] if siblings else 0
                rows[start + siblings][k] = add(rest, mul(weight, paths[end][k], PRIME), PRIME)


@kernel
def _select_rows(rows: Matrix, siblings: Vector, half_treks: Matrix) -> None:
    n = len(siblings)
    for y in range(n):
        row = (y << n) + siblings[y]
        for k in range(n):
            half_treks[y][k] = rows[row][k]


@kernel
def sweep(n: int, digraphs: Vector, table: Matrix, max_edges: int, ids: Vector, columns: Matrix) -> int:
    """Write the id and the `COLUMNS` of each graph with at most `max_edges` edges. Return how many there are."""
    pairs, everything, count = pair_count(n), (1 << n) - 1, 0
    parents, siblings, half_treks = vector(n), vector(n), matrix(n, n)
    rows, slopes, scratch = matrix(n << n, n), matrix(2 * pairs, n), matrix(pairs, 2 * pairs)
    for digraph in digraphs:
        decode_parents(digraph, parents)
        children, symmetries = reverse(parents), stabiliser(digraph, table)
        descendants, directed = closure(children), count_edges(parents)
        acyclic = is_acyclic(parents, descendants)
        tails, heads = edge_columns(parents)
        _half_trek_rows(parents, mix(digraph, 0), rows)
        scales = random_scales(n, mix(digraph, 1))
        saturated = vector(1 << pairs)
        for bidirected in range(1 << pairs):
            edges = directed + size(bidirected)
            automorphisms = automorphisms_if_largest(bidirected, table, symmetries) if edges <= max_edges else 0
            if not automorphisms:
                continue
            # A model that fills the space still does with one more edge.
            for bit in members(bidirected):
                saturated[bidirected] |= saturated[bidirected ^ 1 << bit]
            rank = pairs - size(bidirected)
            if edges <= pairs or not saturated[bidirected]:
                decode_siblings(bidirected, siblings)
                _select_rows(rows, siblings, half_treks)
                fill_edge_slopes(half_treks, tails, slopes)
                rank = jacobian_rank(siblings, everything, heads, slopes, scratch, PRIME)
                saturated[bidirected] = rank == pairs - size(bidirected)
            verdict = INFINITE
            if rank == directed:
                solved = half_trek_solved(parents, siblings, descendants, half_treks, PRIME)
                verdict = IDENTIFIABLE if solved == everything else INCONCLUSIVE
            elif edges <= pairs and passes_necessary_condition(siblings, heads, slopes, scales, scratch):
                verdict = INCONCLUSIVE
            simple = edges <= pairs and is_simple(parents, children, siblings)
            ids[count] = digraph | bidirected
            columns[0][count] = directed
            columns[1][count] = size(bidirected)
            columns[2][count] = automorphisms
            columns[3][count] = acyclic
            columns[4][count] = simple
            columns[5][count] = simple and is_ancestral(parents, descendants, siblings)
            columns[6][count] = n + size(bidirected) + rank
            columns[7][count] = simple and is_globally_identifiable(parents, siblings, descendants)
            columns[8][count] = rank == directed
            columns[9][count] = verdict
            count += 1
    return count
