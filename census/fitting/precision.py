"""Do linear algebra on arrays of floats or, where those are too coarse, on arrays of arb numbers.

A weak instrument needs the latter: with a coefficient λ, the information has a condition number of about λ^6.
Arithmetic on such arrays must run inside `ctx.workprec(BITS)`. Error radii are dropped.
"""

import numpy as np
from flint import arb, arb_mat

from census.model.moments import floating

BITS = 768


def is_precise(entries: np.ndarray) -> bool:
    return entries.dtype == object


def precise(entries: np.ndarray) -> np.ndarray:
    return np.array([arb(entry).mid() for entry in entries.ravel().tolist()], dtype=object).reshape(entries.shape)


def floats(entries: np.ndarray) -> np.ndarray:
    return np.asarray(entries, dtype=float)


def solve(matrix: np.ndarray, right: np.ndarray) -> np.ndarray:
    if not is_precise(matrix):
        return np.linalg.solve(matrix, right)
    try:
        solved = arb_mat(matrix.tolist()).solve(arb_mat(right.reshape(len(right), -1).tolist()), algorithm="approx")
    except ZeroDivisionError as error:
        raise np.linalg.LinAlgError("singular matrix") from error
    return np.array(solved.entries(), dtype=object).reshape(right.shape)


def inverse(matrix: np.ndarray) -> np.ndarray:
    return solve(matrix, np.eye(len(matrix)))


ARRAYS = floating()._replace(inverse=inverse)


def log_determinant(matrix: np.ndarray) -> float:
    """Return the logarithm of the determinant's absolute value."""
    if not is_precise(matrix):
        return float(np.linalg.slogdet(matrix)[1])
    determinant = abs(arb_mat(matrix.tolist()).det().mid())
    return float(determinant.log()) if determinant > 0 else -np.inf


def cholesky(matrix: np.ndarray) -> np.ndarray:
    """Return the lower triangular root, or raise LinAlgError unless the matrix is positive definite."""
    if not is_precise(matrix):
        return np.linalg.cholesky(matrix)
    root = np.zeros_like(matrix)
    for i in range(len(matrix)):
        column = precise(matrix[i:, i] - root[i:, :i] @ root[i, :i])
        if not column[0] > 0:
            raise np.linalg.LinAlgError("the matrix is not positive definite")
        root[i:, i] = column / column[0].sqrt()
    return root


def is_definite(matrix: np.ndarray) -> bool:
    try:
        cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True
