"""Compute with a mixed graph's parameters and covariance matrices in exact rational arithmetic."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq_mat

from census.graph.mixed import Edge, MixedGraph
from census.kernels.sampling import mix
from census.model.moments import RATIONAL, Moments
from census.model.table import Cell


class RationalPoint(NamedTuple):
    """`coefficients` holds Λ by (tail, head), and `covariances` holds Ω by (a, b) with a ≤ b."""

    coefficients: dict[Edge, Fraction]
    covariances: dict[Edge, Fraction]


exact = RATIONAL.number


def submatrix(entries: fmpq_mat, rows: Sequence[int], columns: Sequence[int]) -> fmpq_mat:
    return fmpq_mat(len(rows), len(columns), [entries[a, b] for a in rows for b in columns])


def positive_definite(symmetric: fmpq_mat) -> bool:
    """The eigenvalues are real, so all are positive exactly when the characteristic polynomial alternates."""
    return all(value * (-1) ** i > 0 for i, value in enumerate(reversed(symmetric.charpoly().coeffs())))


def moments_of(n: int, point: RationalPoint) -> Moments:
    cells = [(Cell("directed", edge), exact(value)) for edge, value in point.coefficients.items()]
    cells += [(Cell("bidirected", pair), exact(value)) for pair, value in point.covariances.items()]
    return Moments.from_cells(RATIONAL, n, cells)


def covariance_at(n: int, point: RationalPoint) -> fmpq_mat:
    return moments_of(n, point).covariance


def random_point(graph: MixedGraph, seed: int, radius: int) -> RationalPoint:
    """Return parameters whose numerators and denominators are about `radius` at most, none of them 0."""

    def positive(index: int, largest: int) -> int:
        return 1 + mix(seed, index) % largest

    def signed(index: int) -> int:
        value = positive(index, 2 * radius)
        return value if value <= radius else radius - value

    coefficients = {
        edge: Fraction(signed(4 * i), positive(4 * i + 1, radius // 2 + 1)) for i, edge in enumerate(graph.directed)
    }
    covariances = {edge: Fraction(signed(4 * i + 2)) for i, edge in enumerate(graph.bidirected)}
    moments = moments_of(graph.n, RationalPoint(coefficients, covariances))
    if moments.structure.det() == 0:
        return random_point(graph, mix(seed, -2), radius)
    errors = moments.errors
    for node in range(graph.n):
        # Just above the least variance that keeps Ω positive definite, so that strong correlations occur.
        least = 0
        if graph.siblings[node] % (1 << node):
            column = submatrix(errors, range(node), [node])
            least = int((column.transpose() * submatrix(errors, range(node), range(node)).solve(column))[0, 0].floor())
        errors[node, node] = variance = least + positive(4 * node + 3, radius)
        covariances[node, node] = Fraction(variance)
    return RationalPoint(coefficients, covariances)
