"""Matrices modulo a prime. These primitives call FLINT; `native_linalg` has their compiled bodies."""

from flint import nmod_mat

from census.kernels.jit import Matrix


def _block(entries: Matrix, rows: int, columns: int, prime: int) -> nmod_mat:
    return nmod_mat(rows, columns, [entry for row in entries[:rows] for entry in row[:columns]], prime)


def _lists(entries: nmod_mat) -> Matrix:
    return [list(map(int, row)) for row in entries.tolist()]


def multiply(left: Matrix, right: Matrix, prime: int) -> Matrix:
    """The product of two matrices, neither of them empty."""
    return _lists(nmod_mat(left, prime) * nmod_mat(right, prime))


def inverse(square: Matrix, prime: int) -> Matrix:
    """The inverse; ZeroDivisionError if there is none."""
    return _lists(nmod_mat(square, prime).inv())


def determinant(entries: Matrix, order: int, prime: int) -> int:
    """The determinant of the leading block, which may be overwritten."""
    return int(_block(entries, order, order, prime).det())


def rank(entries: Matrix, rows: int, columns: int, prime: int) -> int:
    """The rank of the leading block, which may be overwritten."""
    return _block(entries, rows, columns, prime).rank()


def row_reduce(entries: Matrix, rows: int, columns: int, prime: int) -> int:
    """Write the non-zero rows of the leading block's reduced echelon form over its first rows; count them."""
    reduced, count = _block(entries, rows, columns, prime).rref()
    for i in range(count):
        entries[i][:columns] = [int(reduced[i, j]) for j in range(columns)]
    return count
