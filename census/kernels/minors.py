"""Compute all the minors of a small matrix, at the cost of a few products each."""

from census.kernels.bits import lowest, members, size
from census.kernels.field import PRIME, mul, sub
from census.kernels.jit import Matrix, Vector, kernel, vector


@kernel
def square_pairs(n: int) -> Vector:
    """List the pairs of node sets of one size, each as `rows << n | columns`, after those that it contains."""
    pairs = [
        rows << n | columns for rows in range(1, 1 << n) for columns in range(1 << n) if size(rows) == size(columns)
    ]
    listed = vector(len(pairs))
    for place in range(len(pairs)):
        listed[place] = pairs[place]
    return listed


@kernel
def all_minors(entries: Matrix, pairs: Vector) -> Vector:
    """Return each minor modulo `PRIME` at the index that `pairs`, from `square_pairs`, has for it."""
    n = len(entries)
    values = vector(1 << 2 * n)
    values[0] = 1
    for pair in pairs:
        top, value = lowest(pair >> n), 0
        rest = pair ^ 1 << n + top
        # Expansion along the first row. Each step flips the sign of the terms before it.
        for column in members(pair & (1 << n) - 1):
            value = sub(mul(entries[top][column], values[rest ^ 1 << column], PRIME), value, PRIME)
        values[pair] = value if size(pair) & 2 else sub(0, value, PRIME)
    return values
