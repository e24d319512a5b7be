"""Row-reduce large dense matrices modulo a prime of 20 bits, at the speed of floating-point matrix products.

Residues are floats of either sign and at most half the prime in size, so sums of 2^15 products of them are exact.
"""

from typing import Any

import numpy as np

from census.kernels.field import invert
from census.kernels.jit import Matrix, Vector, kernel
from census.kernels.native import compiled

FLOAT_PRIME = 2**20 - 3
LONGEST_SUM = 2**15
_ROWS_AT_ONCE = 48


@kernel
def residue(value: Any) -> Any:
    return value - FLOAT_PRIME * np.rint(value * (1 / FLOAT_PRIME))


@kernel
def _reduce_entries(entries: Vector) -> None:
    for i in range(len(entries)):
        entries[i] = residue(entries[i])


@kernel
def _eliminate(rows: Matrix) -> Vector:
    """Run Gauss-Jordan elimination in place, and return each row's pivot column, or -1 if the row became zero."""
    pivots = np.full(len(rows), -1)
    for i in range(len(rows)):
        row = rows[i]
        _reduce_entries(row)
        pivot = 0
        while pivot < len(row) and row[pivot] == 0:
            pivot += 1
        if pivot == len(row):
            continue
        pivots[i], scale = pivot, invert(int(row[pivot]) % FLOAT_PRIME, FLOAT_PRIME)
        for column in range(len(row)):
            row[column] = residue(row[column] * scale)
        for j in range(len(rows)):
            other, factor = rows[j], residue(rows[j, pivot])
            if j != i and factor != 0:
                for column in range(len(row)):
                    other[column] -= factor * row[column]
    for i in range(len(rows)):
        _reduce_entries(rows[i])
    return pivots


def _without(rows: Matrix, pivots: Vector, free: Vector, tails: Matrix) -> Matrix:
    """Return the columns `free` of some rows, once the rows of a reduced matrix have cleared the columns `pivots`."""
    result = rows.take(free, 1)
    result -= rows.take(pivots, 1) @ tails
    compiled(_reduce_entries)(result.reshape(-1))
    return result


def echelon(rows: Matrix) -> tuple[Vector, Vector, Matrix]:
    """Return the reduced row echelon form as its pivot columns, its other columns, and its entries in those."""
    if len(rows) <= _ROWS_AT_ONCE or not rows.size:
        rows = np.array(rows, np.float64, order="C")
        found = compiled(_eliminate)(rows)
        is_free = np.ones(rows.shape[1], bool)
        is_free[found[found >= 0]] = False
        return found[found >= 0], np.flatnonzero(is_free), rows[found >= 0].compress(is_free, 1)
    pivots, free, tails = echelon(rows[: len(rows) // 2])
    more, left, lower = echelon(_without(rows[len(rows) // 2 :], pivots, free, tails))
    upper = _without(tails, more, left, lower)
    return np.concatenate([pivots, free[more]]), free[left], np.concatenate([upper, lower])


def reduced_rows(rows: Matrix) -> tuple[Vector, Matrix]:
    """Return the pivot columns and the rows, with all their columns, of the reduced row echelon form."""
    pivots, free, tails = echelon(rows)
    reduced = np.zeros((len(pivots), rows.shape[1]))
    reduced[:, free], reduced[np.arange(len(pivots)), pivots] = tails, 1
    return pivots, reduced
