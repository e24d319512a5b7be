"""Count, in compiled form for the classes on 6 nodes, the degrees of freedom that a model's vanishing minors test.

`catalogue` gives the same ranks for one graph, with the constraints themselves, at a hundred times the cost.
"""

from census.graph.label import decode_parents, decode_siblings, pair_count
from census.kernels.bits import members, size
from census.kernels.field import PRIME, add, sub
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.linalg import rank
from census.kernels.minors import all_minors
from census.kernels.sampling import model_point


@kernel
def _write_gradient(minors: Vector, n: int, rows: int, columns: int, gradient: Vector) -> None:
    """Write a minor's gradient. Its slope along σ_ab is the sum of the cofactors at [a, b] and at [b, a]."""
    for a in members(rows):
        for b in members(columns):
            cofactor, place = minors[(rows ^ 1 << a) << n | columns ^ 1 << b], pair_count(max(a, b) + 1) + min(a, b)
            odd = size(rows & (1 << a) - 1) + size(columns & (1 << b) - 1) & 1
            gradient[place] = sub(gradient[place], cofactor, PRIME) if odd else add(gradient[place], cofactor, PRIME)


@kernel
def tested_freedoms(parents: Vector, siblings: Vector, pairs: Vector, seed: int) -> tuple[int, int, int]:
    """Return the ranks of the gradients of the independences and of all vanishing minors; `pairs` is `square_pairs`.

    The third number counts the pairs of nodes that are independent given some set.
    """
    n, count, separable, ranks = len(parents), 0, 0, vector(2)
    minors = all_minors(model_point(parents, siblings, seed, PRIME)[2], pairs)
    gradients = matrix(len(pairs) // 2, pair_count(n + 1))
    for kind in range(2):
        for pair in pairs:
            rows, columns = pair >> n, pair & (1 << n) - 1
            if rows < columns and not minors[pair] and (size(rows ^ columns) > 2) == kind:
                _write_gradient(minors, n, rows, columns, gradients[count])
                count += 1
                separable |= 0 if kind else 1 << (rows ^ columns) - 3
        ranks[kind] = rank(gradients, count, pair_count(n + 1), PRIME)
    return ranks[0], ranks[1], size(separable)


@kernel
def tested_freedoms_of_each(n: int, ids: Vector, pairs: Vector) -> Matrix:
    found, parents, siblings = matrix(3, len(ids)), vector(n), vector(n)
    for place in range(len(ids)):
        decode_parents(ids[place], parents)
        decode_siblings(ids[place], siblings)
        found[0][place], found[1][place], found[2][place] = tested_freedoms(parents, siblings, pairs, ids[place])
    return found
