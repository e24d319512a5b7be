"""Compute with matrices modulo a prime. The primitives call FLINT; `native_linalg` has their compiled bodies."""

from collections.abc import Sequence

from flint import nmod_mat

from census.kernels.bits import members, size
from census.kernels.field import sub
from census.kernels.jit import Matrix, kernel, matrix, vector


def _block(entries: Matrix, rows: int, columns: int, prime: int) -> nmod_mat:
    return nmod_mat(rows, columns, [entry for row in entries[:rows] for entry in row[:columns]], prime)


def _lists(entries: nmod_mat) -> Matrix:
    return [list(map(int, row)) for row in entries.tolist()]


def multiply(left: Matrix, right: Matrix, prime: int) -> Matrix:
    """Return the product of two matrices, neither of them empty."""
    return _lists(nmod_mat(left, prime) * nmod_mat(right, prime))


def inverse(square: Matrix, prime: int) -> Matrix:
    """Return the inverse, or raise ZeroDivisionError if there is none."""
    return _lists(nmod_mat(square, prime).inv())


def determinant(entries: Matrix, order: int, prime: int) -> int:
    """Return the determinant of the leading block, which may be overwritten."""
    return int(_block(entries, order, order, prime).det())


def rank(entries: Matrix, rows: int, columns: int, prime: int) -> int:
    """Return the rank of the leading block, which may be overwritten."""
    return _block(entries, rows, columns, prime).rank()


def row_reduce(entries: Matrix, rows: int, columns: int, prime: int) -> int:
    """Write the non-zero rows of the leading block's reduced echelon form over its first rows; count them."""
    reduced, count = _block(entries, rows, columns, prime).rref()
    for i in range(count):
        entries[i][:columns] = [int(reduced[i, j]) for j in range(columns)]
    return count


@kernel
def null_space(rows: Matrix, count: int, columns: int, prime: int) -> tuple[Matrix, int]:
    """Return a matrix whose columns span the null space of the first rows, and the set of free coordinates."""
    count = row_reduce(rows, count, columns, prime)
    pivots, free = vector(count), (1 << columns) - 1
    for row in range(count):
        pivots[row] = pivots[row - 1] + 1 if row else 0
        while not rows[row][pivots[row]]:
            pivots[row] += 1
        free &= ~(1 << pivots[row])
    basis, position = matrix(columns, size(free)), 0
    for column in members(free):
        basis[column][position] = 1
        for row in range(count):
            basis[pivots[row]][position] = sub(0, rows[row][column], prime)
        position += 1
    return basis, free


@kernel
def transpose(entries: Matrix) -> Matrix:
    result = matrix(len(entries[0]), len(entries))
    for i in range(len(entries)):
        for j in range(len(result)):
            result[j][i] = entries[i][j]
    return result


@kernel
def identity_matrix(order: int) -> Matrix:
    result = matrix(order, order)
    for i in range(order):
        result[i][i] = 1
    return result


def principal_block(entries: Matrix, nodes: Sequence[int]) -> Matrix:
    """Return the matrix whose entry [i][j] is entries[nodes[i]][nodes[j]]."""
    return [[entries[a][b] for b in nodes] for a in nodes]
