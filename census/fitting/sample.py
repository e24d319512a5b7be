"""Make a sample's covariance matrix, and refuse numbers that are not fit for one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from census.errors import InputError, excerpt
from census.tabular.matrices import Matrix

# A variable is collinear if the others leave less than this share of its variance.
_COLLINEAR = 1e-10
# Variances stay between this and its inverse, so that their products and quotients are ordinary floats.
_LARGEST = 1e100
_LARGEST_SIZE = 10**15


class Sample(NamedTuple):
    """`covariance` has the divisor `size`, as the likelihood does. `label` names the sample's group."""

    covariance: np.ndarray
    size: int
    notes: tuple[str, ...] = ()
    means: np.ndarray | None = None
    label: str | None = None


def standardised(covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the standard deviations and the correlations."""
    scales = np.sqrt(covariance.diagonal())
    return scales, covariance / np.outer(scales, scales)


def _require_size(size: int, variables: int, dropped: int = 0) -> None:
    if size <= variables:
        count = f"{size} complete rows of {size + dropped}" if dropped else f"{size} observations"
        raise InputError(f"{count} are too few: {variables} variables need at least {variables + 1}")


def from_observations(values: np.ndarray, names: Sequence[str]) -> Sample:
    """Return the sample of the rows that have no NaN."""
    incomplete = np.isnan(values).any(axis=1)
    dropped = int(incomplete.sum())
    values = values[~incomplete] if dropped else values
    _require_size(len(values), len(names), dropped)
    _require_magnitudes(values, names, _LARGEST**0.5)
    # Subtracting the first row leaves a constant column exactly zero, which subtracting its mean might not.
    centred = values - values[0]
    centred -= centred.mean(axis=0)
    covariance = centred.T @ centred / len(values)
    _require_positive_definite(covariance, names, "the data's covariance matrix")
    notes = (f"Rows with missing values were left out: {dropped} of {len(values) + dropped}.",)
    return Sample(covariance, len(values), notes if dropped else (), values.mean(axis=0))


def from_matrix(given: Matrix, names: Sequence[str], size: int) -> Sample:
    """Return the sample of a matrix whose covariances have the divisor size − 1."""
    _require_size(size, len(names))
    if size > _LARGEST_SIZE:
        raise InputError(f"the sample size is over the limit of {_LARGEST_SIZE:g}")
    _require_magnitudes(np.array([*given.entries, given.means or given.entries[0]], dtype=object), names, _LARGEST)
    matrix = np.array(given.entries, dtype=float)
    _require_positive_definite(matrix, names, "the matrix")
    means = np.array(given.means, dtype=float) if given.means else None
    return Sample(matrix * ((size - 1) / size), size, tuple(given.notes), means)


def _require_magnitudes(values: np.ndarray, names: Sequence[str], limit: float) -> None:
    if not (within := (np.abs(values) <= limit).all(axis=0)).all():
        name = excerpt(names[within.argmin()])
        raise InputError(f"a value of {name} is not finite or is over the limit of {limit:g}")


@np.errstate(over="ignore", invalid="ignore")
def _require_positive_definite(matrix: np.ndarray, names: Sequence[str], what: str) -> None:
    """Eliminate one variable at a time, to name the first that has no variance left."""
    left = matrix.copy()
    for i, name in enumerate(names):
        if matrix[i, i] <= 0:
            cause = "is constant" if matrix[i, i] == 0 else "has a negative variance"
        elif matrix[i, i] < 1 / _LARGEST:
            raise InputError(f"the variance of {excerpt(name)} is under the limit of {1 / _LARGEST:g}; rescale it")
        elif abs(left[i, i]) <= _COLLINEAR * matrix[i, i]:
            cause = f"is a linear function of {excerpt(', '.join(names[:i]))}"
        elif not left[i, i] > 0:
            cause = f"has covariances with {excerpt(', '.join(names[:i]))} that are too large for its variance"
        else:
            left[i:, i:] -= np.outer(left[i:, i] / left[i, i], left[i, i:])
            continue
        raise InputError(f"{what} is not positive definite: {excerpt(name)} {cause}")
