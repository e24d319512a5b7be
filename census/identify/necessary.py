"""Test the necessary half-trek condition (Drton's survey, Theorem 8.2 ii), as a rank.

It asks for a half-trek system into each node such that no pair of nodes serves both its members. Scale the part of
each row of J that belongs to each head by its own unknown: the ways to share the pairs out then give different
monomials in a maximal minor, so J has full column rank exactly when one of them works.
"""

from census.identify.jacobian import jacobian_rank
from census.kernels.field import PRIME, mul
from census.kernels.jit import Matrix, Vector, kernel, matrix
from census.kernels.sampling import draw


@kernel
def random_scales(n: int, seed: int) -> Matrix:
    scales = matrix(n, n)
    for head in range(n):
        for y in range(n):
            scales[head][y] = draw(seed, head * n + y, PRIME)
    return scales


@kernel
def passes_necessary_condition(
    siblings: Vector, heads: Vector, slopes: Matrix, scales: Matrix, scratch: Matrix
) -> bool:
    """Return whether the condition holds. The edges' `slopes` are overwritten."""
    n = len(siblings)
    for column in range(len(heads)):
        for y in range(n):
            slopes[column][y] = mul(slopes[column][y], scales[heads[column]][y], PRIME)
    return jacobian_rank(siblings, (1 << n) - 1, heads, slopes, scratch, PRIME) == len(heads)
