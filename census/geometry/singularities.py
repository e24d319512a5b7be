"""Decide whether a model's variety is smooth among the positive definite matrices (Drton's survey, Question 3.9).

A point is singular if the gradients of the ideal's generators have less rank there than the codimension. The
identity lies in every model and is tried first, then the covariance matrices of small integer parameters. Smoothness
is claimed only by a theorem.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import gcd
from typing import NamedTuple

from flint import fmpz_mat

from census.algebra.cones import tangent_cone
from census.algebra.polynomial import Polynomial, covariance_entries, covariance_pairs, identity
from census.errors import LimitReached
from census.graph.mixed import MixedGraph
from census.kernels.field import PRIME
from census.kernels.linalg import inverse
from census.kernels.sampling import draw
from census.model.modular import generic_covariance
from census.model.moments import RATIONAL, Moments
from census.model.rational import positive_definite
from census.model.table import Cell
from census.work_limit import WorkLimit

SEARCHED_POINTS = 300
# Longer generators are tested at the identity alone.
SEARCHED_TERMS = 3000
CONE_WORK = 10_000_000
_COEFFICIENTS, _COVARIANCES, _VARIANCES = (0, 1, -1, 1, -1, 2), (0, 1, -1, 1, -1), (1, 2, 2, 3)


class Smoothness(NamedTuple):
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
    # Each cell comes with the values that it may take, and the place of the draw that picks one.
    cells: list[tuple[Cell, Sequence[int], int]] = [(Cell("variance", (v, v)), _VARIANCES, v * n + v) for v in range(n)]
    cells += [(Cell("directed", (a, b)), _COEFFICIENTS, a * n + b) for a, b in graph.directed]
    cells += [(Cell("bidirected", (a, b)), _COVARIANCES, (n + a) * n + b) for a, b in graph.bidirected]
    for draws in _draws(n):
        values = ((cell, choices[draws[index] % len(choices)]) for cell, choices, index in cells)
        moments = Moments.from_cells(RATIONAL, n, values)
        if moments.structure.det() != 0 and positive_definite(moments.errors):
            entries = list(map(int, covariance_entries(moments.covariance.numer_denom()[0].tolist())))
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
) -> Smoothness:
    """Return `singular` or `undecided`, from generators of the graph's ideal. `work` limits the tangent cone."""
    point = _singular_point(graph, generators, codimension)
    if point is None:
        return Smoothness("undecided")
    cone = None
    with suppress(LimitReached):
        cone = tangent_cone(generators, graph.n, codimension, point, WorkLimit(work))
    entries = dict(zip(covariance_pairs(graph.n), point, strict=True))
    witness = [[entries[min(a, b), max(a, b)] for b in range(graph.n)] for a in range(graph.n)]
    return Smoothness("singular", "identity" if point == identity(graph.n) else "search", witness, cone)
