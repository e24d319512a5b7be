"""Write the Jacobian J of the fibre equations (Drton's survey, Lemma 8.1), whose rank gives a model's dimension.

A column is a direction in which the coefficients into one node, its head, can move: at its simplest, one edge.
Its slope at a node y is the rate at which that changes Ω[head, y]; for the edge k -> head it is H[y, k].
"""

from census.kernels.bits import members, size
from census.kernels.field import mul, sub
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.linalg import rank, row_reduce, transpose
from census.kernels.sampling import draw


@kernel
def count_edges(neighbours: Vector) -> int:
    """Return the number of directed edges, or twice that of bidirected ones."""
    count = 0
    for node in range(len(neighbours)):
        count += size(neighbours[node])
    return count


@kernel
def count_equations(siblings: Vector, among: int) -> int:
    count = 0
    for node in members(among):
        count += size(among & ~siblings[node]) - 1
    return count // 2


@kernel
def edge_columns(parents: Vector) -> tuple[Vector, Vector]:
    """Return the tails and the heads of the directed edges."""
    tails, heads, column = vector(count_edges(parents)), vector(count_edges(parents)), 0
    for head in range(len(parents)):
        for tail in members(parents[head]):
            tails[column], heads[column] = tail, head
            column += 1
    return tails, heads


@kernel
def fill_edge_slopes(half_treks: Matrix, tails: Vector, slopes: Matrix) -> None:
    for column in range(len(tails)):
        for y in range(len(half_treks)):
            slopes[column][y] = half_treks[y][tails[column]]


@kernel
def error_gradient(heads: Vector, slopes: Matrix, a: int, b: int, rows: Matrix, row: int) -> None:
    """Write the gradient of Ω[a, b], up to a constant, into a row."""
    for column in range(len(heads)):
        head = heads[column]
        rows[row][column] = slopes[column][b] if head == a else slopes[column][a] if head == b else 0


@kernel
def fill_jacobian(siblings: Vector, among: int, heads: Vector, slopes: Matrix, rows: Matrix) -> int:
    """Write a row for each pair a < b of nodes in `among` without a bidirected edge. Return their number."""
    count = 0
    for a in members(among):
        for b in members(among & ~siblings[a] & -(2 << a)):
            error_gradient(heads, slopes, a, b, rows, count)
            count += 1
    return count


@kernel
def jacobian_rank(siblings: Vector, among: int, heads: Vector, slopes: Matrix, scratch: Matrix, prime: int) -> int:
    return rank(scratch, fill_jacobian(siblings, among, heads, slopes, scratch), len(heads), prime)


@kernel
def edge_jacobian(parents: Vector, siblings: Vector, half_treks: Matrix) -> tuple[Vector, Vector, Matrix, Matrix]:
    """Return the tails, the heads and the slopes of all directed edges, and J with a column for each of them."""
    tails, heads = edge_columns(parents)
    slopes, everything = matrix(len(heads), len(parents)), (1 << len(parents)) - 1
    jacobian = matrix(count_equations(siblings, everything), len(heads))
    fill_edge_slopes(half_treks, tails, slopes)
    fill_jacobian(siblings, everything, heads, slopes, jacobian)
    return tails, heads, slopes, jacobian


@kernel
def random_relation(parents: Vector, siblings: Vector, half_treks: Matrix, seed: int, prime: int) -> tuple[Matrix, int]:
    """Return a random linear relation among the rows of J, as a symmetric matrix, and the model's codimension."""
    n, jacobian = len(parents), edge_jacobian(parents, siblings, half_treks)[3]
    pairs, relation = len(jacobian), matrix(n, n)
    if not pairs:
        return relation, 0
    reduced, weights = transpose(jacobian), vector(pairs)
    for pair in range(pairs):
        weights[pair] = draw(seed, -1 - pair, prime)
    independent = row_reduce(reduced, len(reduced), pairs, prime)
    for row in range(independent):
        pivot, total = -1, 0
        for pair in range(pairs):
            if reduced[row][pair] and pivot < 0:
                pivot = pair
            elif reduced[row][pair]:
                total = sub(total, mul(reduced[row][pair], weights[pair], prime), prime)
        weights[pivot] = total
    pair = 0
    for a in range(n):
        for b in members((1 << n) - 1 & ~siblings[a] & -(2 << a)):
            relation[a][b] = relation[b][a] = weights[pair]
            pair += 1
    return relation, pairs - independent
