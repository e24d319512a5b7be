"""Draw a generic point of one model modulo the prime, for the interpreter.

Moving entries into and out of FLINT costs far more than its arithmetic. So, unlike `sampling.model_point`, which
the compiled stages need, this leaves the matrices there, and takes each out only when it is first read.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache
from random import Random
from typing import TypeVar

from flint import nmod_mat

from census.algebra.pivots import rows_of
from census.graph.mixed import Edge, MixedGraph
from census.kernels.field import PRIME
from census.kernels.jit import Matrix, matrix
from census.model.moments import Moments, modular

Value = TypeVar("Value")


class OnDemand(dict[int, Value]):
    """This holds a value for each node, which is made when it is first read."""

    __slots__ = ("_make",)

    def __init__(self, make: Callable[[int], Value]) -> None:
        self._make = make

    def __missing__(self, node: int) -> Value:
        value = self[node] = self._make(node)
        return value


class GenericPoint:
    """`structure` is I − Λ, and `errors` has the entries of Ω that are free, by (a, b) with a ≤ b."""

    def __init__(self, graph: MixedGraph, seed: int) -> None:
        self.graph, self.seed, n, draw = graph, seed, graph.n, Random(seed).getrandbits
        self.structure = matrix(n, n)
        self.errors: dict[Edge, int] = {}
        structure, errors = nmod_mat(n, n, PRIME), nmod_mat(n, n, PRIME)
        for node in range(n):
            self.structure[node][node] = structure[node, node] = 1
            self.errors[node, node] = errors[node, node] = draw(61) % PRIME
        for tail, head in graph.directed:
            self.structure[tail][head] = structure[tail, head] = draw(61) % PRIME
        for a, b in graph.bidirected:
            self.errors[a, b] = errors[a, b] = errors[b, a] = draw(61) % PRIME
        self._moments = Moments(modular(PRIME), structure, errors)
        self.paths_matrix, self.half_trek_matrix = self._moments.paths, self._moments.half_treks

    @cached_property
    def sigma_matrix(self) -> nmod_mat:
        return self._moments.covariance

    @cached_property
    def half_treks(self) -> Matrix:
        """Return the rows of H = Ω (I − Λ)^-1, whose entry [y, k] sums the half-treks from y to k."""
        return rows_of(self.half_trek_matrix)

    @cached_property
    def sigma(self) -> Matrix:
        return rows_of(self.sigma_matrix)


@lru_cache(maxsize=2)
def point_of(graph: MixedGraph) -> GenericPoint:
    return GenericPoint(graph, 0)
