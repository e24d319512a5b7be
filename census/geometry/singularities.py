"""Whether a model's variety is smooth among the positive definite matrices (Drton's survey, Question 3.9).

A point is singular if the gradients of the ideal's generators have less rank there than the codimension. The
identity lies in every model and is tried first, then the covariance matrices of small integer parameters. Smoothness
is claimed only by a theorem.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import gcd
from typing import NamedTuple

from flint import fmpq_mat, fmpz_mat

from census.algebra.cones import tangent_cone
from census.algebra.polynomial import Polynomial, covariance_pairs, identity
from census.algebra.work_limit import WorkLimit
from census.constraints.minors import generic_covariance
from census.errors import LimitReached
from census.graph.mixed import MixedGraph
from census.kernels.field import PRIME
from census.kernels.linalg import inverse
from census.kernels.sampling import draw
from census.model.rational import positive_definite

SEARCHED_POINTS = 300
# Longer generators are tested at the identity alone.
SEARCHED_TERMS = 3000
CONE_WORK = 10_000_000
_COEFFICIENTS, _COVARIANCES, _VARIANCES = (0, 1, -1, 1, -1, 2), (0, 1, -1, 1, -1), (1, 2, 2, 3)


class Geometry(NamedTuple):
    """These are the columns of the table `singularities`, which says what each means."""

    status: str
    reason: str | None = None
    witness: list[list[int]] | None = None
    tangent_cone: list[Polynomial] | None = None


def smooth_reason(graph: MixedGraph, codimension: int, identifiable_member: bool) -> str | None:
    """Return the theorem, if any, by which the variety is smooth in the cone."""
    if codimension == 0:
        return "full_dimension"
    if identifiable_member:
        return "globally_identifiable"
    # Inversion, which maps the cone to itself smoothly, then turns the variety into a linear space.
    zeros = sum(row.count(0) for row in inverse(generic_covariance(graph), PRIME)) // 2
    return "concentration_zeros" if zeros == codimension else None


@cache
def _draws(n: int) -> list[list[int]]:
    return [[draw(point, index, 60) for index in range(2 * n * n)] for point in range(SEARCHED_POINTS)]


def _small_points(graph: MixedGraph) -> Iterator[list[int]]:
    """Yield integer multiples of the model's covariance matrices at small parameters."""
    n = graph.n
    for draws in _draws(n):
        structure, errors = fmpz_mat(n, n), fmpz_mat(n, n)
        for v in range(n):
            structure[v, v], errors[v, v] = 1, _VARIANCES[draws[v * n + v] % len(_VARIANCES)]
        for a, b in graph.directed:
            structure[a, b] = -_COEFFICIENTS[draws[a * n + b] % len(_COEFFICIENTS)]
        for a, b in graph.bidirected:
            errors[a, b] = errors[b, a] = _COVARIANCES[draws[(n + a) * n + b] % len(_COVARIANCES)]
        if structure.det() != 0 and positive_definite(fmpq_mat(errors)):
            paths = fmpq_mat(structure).inv().numer_denom()[0]
            sigma = paths.transpose() * errors * paths
            entries = [int(sigma[pair]) for pair in covariance_pairs(n)]
            yield [entry // gcd(*entries) for entry in entries]


def _singular_point(graph: MixedGraph, generators: Sequence[Polynomial], codimension: int) -> list[int] | None:
    centre = identity(graph.n)
    # Each generator is homogeneous in each node, so its slopes along the variances follow from the others.
    slopes = [[g.derivative(index) for g in generators] for index, variance in enumerate(centre) if not variance]
    slopes.sort(key=lambda column: not any(slope(*centre) for slope in column))

    def is_singular(point: list[int]) -> bool:
        columns = []
        for column in slopes:
            columns.append([slope(*point) for slope in column])
            if len(columns) >= codimension and fmpz_mat(columns).rank() == codimension:
                return False
        return True

    if is_singular(centre):
        return centre
    if sum(map(len, generators)) > SEARCHED_TERMS:
        return None
    return next(filter(is_singular, _small_points(graph)), None)


def singularity(
    graph: MixedGraph, generators: Sequence[Polynomial], codimension: int, work: int = CONE_WORK
) -> Geometry:
    """Return `singular` or `undecided`, from generators of the graph's ideal. `work` limits the tangent cone."""
    point = _singular_point(graph, generators, codimension)
    if point is None:
        return Geometry("undecided")
    cone = None
    with suppress(LimitReached):
        cone = tangent_cone(generators, graph.n, codimension, point, WorkLimit(work))
    entries = dict(zip(covariance_pairs(graph.n), point, strict=True))
    witness = [[entries[min(a, b), max(a, b)] for b in range(graph.n)] for a in range(graph.n)]
    return Geometry("singular", "identity" if point == identity(graph.n) else "search", witness, cone)
