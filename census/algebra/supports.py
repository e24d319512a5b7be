"""List the monomials of one multidegree, which are the multigraphs with loops that have that degree sequence."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from census.algebra.polynomial import covariance_pairs
from census.kernels.jit import Matrix, Vector


@cache
def _incidence(n: int) -> Matrix:
    """Return the multidegree of each covariance."""
    return np.array([np.bincount(pair, minlength=n) for pair in covariance_pairs(n)], np.int8)


def outer_variables(n: int, centre: int) -> list[int]:
    """Return the covariances that do not involve the node `centre`."""
    return [index for index, pair in enumerate(covariance_pairs(n)) if centre not in pair]


def lower_set(degrees: Sequence[int], centre: int, bounds: Vector) -> Matrix:
    """Return the outer variables' exponents within `bounds` and a multidegree of `degrees`, in lexicographic order."""
    exponents, room = np.zeros((1, 0), np.int8), np.array([degrees], np.int8)
    for variable in outer_variables(len(degrees), centre):
        weight = _incidence(len(degrees))[variable]
        choices = np.minimum((room[:, weight > 0] // weight[weight > 0]).min(1), bounds[variable]).astype(int) + 1
        chosen = (np.arange(choices.sum()) - np.repeat(choices.cumsum() - choices, choices)).astype(np.int8)
        exponents = np.column_stack([np.repeat(exponents, choices, 0), chosen])
        room = np.repeat(room, choices, 0) - np.outer(chosen, weight)
    return exponents


def whole_exponents(partial: Matrix, degrees: Sequence[int], centre: int) -> tuple[Matrix, Vector]:
    """Add the exponents that the multidegree forces on the covariances of `centre`, and say where they are valid."""
    n = len(degrees)
    outer = outer_variables(n, centre)
    row = np.array(degrees) - partial @ _incidence(n)[outer].astype(np.int64)
    row[:, centre] = (2 * degrees[centre] - row.sum(1)) // 2
    exponents = np.zeros((len(partial), len(covariance_pairs(n))), np.int8)
    exponents[:, outer] = partial
    exponents[:, [index for index in range(exponents.shape[1]) if index not in outer]] = row
    return exponents, row[:, centre] >= 0


@cache
def _count(degrees: tuple[int, ...]) -> int:
    # The count is the coefficient of t^degrees in the product of 1/(1 − t_a t_b), which is built one factor at a time.
    series = np.zeros([degree + 1 for degree in degrees], np.int64)
    series.flat[0] = 1
    for a, b in covariance_pairs(len(degrees)):
        if a == b:
            lines = np.moveaxis(series, a, 0)
            for power in range(2, len(lines)):
                lines[power] += lines[power - 2]
        else:
            planes = np.moveaxis(series, (a, b), (0, 1))
            for power in range(1, len(planes)):
                planes[power, 1:] += planes[power - 1, :-1]
    return int(series.flat[-1])


def monomial_count(degrees: Sequence[int]) -> int:
    """Return how many monomials have this multidegree."""
    return _count(tuple(sorted(degrees)))
