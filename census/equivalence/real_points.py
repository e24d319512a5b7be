"""Draw seeded integer covariance matrices from a model or its variety, and prove that one lies outside a model."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from math import gcd

from flint import fmpq, fmpq_mat

from census.equivalence.algebraic import YES, solvable
from census.graph.mixed import MixedGraph
from census.graph.structure import closure, union_over
from census.identify.degree import EFFORTS
from census.kernels.bits import members, size
from census.kernels.field import PRIME
from census.kernels.jit import Matrix
from census.kernels.sampling import mix
from census.model.modular import generic_covariance
from census.model.rational import RationalPoint, covariance_at, positive_definite, random_point, submatrix


def spread_point(graph: MixedGraph, seed: int, radius: int) -> RationalPoint:
    """Return a random point whose error variances differ widely, as models differ most near singular matrices."""
    point = random_point(graph, seed, radius)
    for node in range(graph.n):
        if not graph.siblings[node] or mix(seed, -3) % 2:
            point.covariances[node, node] *= 4 ** (mix(seed, -4 - node) % (1 + mix(seed, -1) % 5))
    return point


def integer_matrix(sigma: fmpq_mat) -> Matrix:
    """Rescale the variables, which keeps a matrix in or out of every model, so that the entries are small integers."""
    rows = [list(map(int, row)) for row in sigma.numer_denom()[0].tolist()]
    for node in range(len(rows)):
        scale = gcd(*rows[node], rows[node][node] // gcd(*rows[node]))
        rows[node] = [entry // scale for entry in rows[node]]
        for row in rows:
            row[node] //= scale
    common = gcd(*(entry for row in rows for entry in row))
    return [[entry // common for entry in row] for row in rows]


def has_complex_parameters(graph: MixedGraph, sigma: Matrix) -> bool:
    residues = [[entry % PRIME for entry in row] for row in sigma]
    return solvable(graph.parents, graph.siblings, residues, PRIME, EFFORTS[0][1]) == YES


def _shifted(sigma: Matrix, node: int, of_inverse: bool, step: int | fmpq) -> Matrix:
    """Change one diagonal entry of Σ, or of its inverse, and no other."""
    direction = sigma[node] if of_inverse else [int(other == node) for other in range(len(sigma))]
    return [[entry + step * direction[a] * direction[b] for b, entry in enumerate(row)] for a, row in enumerate(sigma)]


class Sampler:
    """This draws from the models of graphs with one variety. With `beyond`, it goes on along the variety from there.

    Every matrix is a limit of generic real points of the variety, so a strict inequality there holds on an open set.
    """

    def __init__(self, graphs: Sequence[MixedGraph], beyond: bool = False) -> None:
        self._graphs, self._beyond = graphs, beyond
        self._drawn: dict[tuple[int, int], Matrix] = {}

    @cached_property
    def _shifts(self) -> list[tuple[int, bool]]:
        """Return the changes of one diagonal entry that take the variety to itself."""
        graph, step = self._graphs[0], mix(0, 0)
        sigma = generic_covariance(graph)
        shifts = product(range(graph.n), (False, True))
        return [shift for shift in shifts if has_complex_parameters(graph, _shifted(sigma, *shift, step))]

    def _draw(self, seed: int, radius: int) -> Matrix:
        graph = self._graphs[mix(seed, 0) % len(self._graphs)]
        sigma = covariance_at(graph.n, spread_point(graph, mix(seed, 1), radius))
        if self._beyond and self._shifts:
            node, of_inverse = self._shifts[mix(seed, 2) % len(self._shifts)]
            # The matrix stays positive definite for factors above −1.
            factor = fmpq(1 + mix(seed, 3) % radius, 1 + mix(seed, 4) % radius) ** 3 - 1
            unit = (sigma if of_inverse else sigma.inv())[node, node]
            sigma = fmpq_mat(_shifted(sigma.tolist(), node, of_inverse, factor / unit))
        return integer_matrix(sigma)

    def matrices(self, count: int, radius: int) -> Iterator[Matrix]:
        """Yield the same matrices on every call. They come from parameters with numerators up to `radius`."""
        for seed in range(count):
            if (seed, radius) not in self._drawn:
                self._drawn[seed, radius] = self._draw(seed, radius)
            yield self._drawn[seed, radius]


def eigenvalue_bounds(graph: MixedGraph) -> list[tuple[int, int, int]]:
    """Return inequalities of the model as triples: an ancestral set A, a subset U, and a number m.

    The inverse K of Σ[A, A] is a sum of positive semidefinite matrices, one on each bidirected component with its
    parents. If none of those has more than m nodes in U, then m diag(K) − K is positive semidefinite on U.
    """
    bounds = []
    for ancestral in sorted({union_over(graph.ancestors, nodes) for nodes in range(1 << graph.n)}):
        districts = closure([siblings & ancestral for siblings in graph.siblings])
        families = {districts[node] | union_over(graph.parents, districts[node]) for node in members(ancestral)}
        for nodes in range(1, 1 << graph.n):
            if not nodes & ~ancestral and (most := max(size(nodes & family) for family in families)) < size(nodes):
                bounds.append((ancestral, nodes, most))
    return bounds


def breaks_bound(sigma: Matrix, ancestral: int, nodes: int, most: int) -> bool:
    kept = list(members(ancestral))
    places = [kept.index(node) for node in members(nodes)]
    slack = -submatrix(submatrix(fmpq_mat(sigma), kept, kept).inv(), places, places)
    for place in range(len(places)):
        slack[place, place] *= 1 - most
    return slack.det() != 0 and not positive_definite(slack)
