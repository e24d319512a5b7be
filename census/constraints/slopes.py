"""Take gradients of constraints at a generic point of a model. Their rank counts the degrees of freedom tested.

For a function f with integer coefficients, f(Σ + pE) − f(Σ) is p times its slope along E, modulo p². So whatever
can be evaluated modulo p² can be differentiated modulo p. The gradients of constraints span at most as many
dimensions as the model's codimension, so that many pseudo-random directions tell them apart.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from census.constraints.minors import Minor
from census.graph.mixed import MixedGraph
from census.kernels.field import PRIME
from census.kernels.jit import Matrix
from census.kernels.linalg import rank
from census.kernels.sampling import error_matrix
from census.model.modular import generic_covariance

MODULUS = PRIME**2

Slope = list[int]


class Probe:
    """A probe is a point of a model, with its neighbours in `codimension` directions."""

    def __init__(self, graph: MixedGraph, codimension: int) -> None:
        self.codimension = codimension
        self.point = generic_covariance(graph)
        full = [(1 << graph.n) - 1] * graph.n
        self._neighbours = [
            [
                [entry + PRIME * step for entry, step in zip(row, steps, strict=True)]
                for row, steps in zip(self.point, error_matrix(full, seed + 1, PRIME), strict=True)
            ]
            for seed in range(codimension)
        ]

    def slopes(self, functions: Callable[[Matrix], Sequence[int]]) -> list[Slope]:
        """Return a slope for each of the values that `functions` returns, which need only be right modulo `MODULUS`."""
        here, nearby = functions(self.point), [functions(neighbour) for neighbour in self._neighbours]
        return [[(there[i] - value) % MODULUS // PRIME for there in nearby] for i, value in enumerate(here)]

    def minor_slopes(self, minors: Sequence[Minor]) -> list[Slope]:
        return self.slopes(lambda sigma: [minor.value(sigma) for minor in minors])

    def rank(self, slopes: Sequence[Slope]) -> int:
        return rank(list(slopes), len(slopes), self.codimension, PRIME)

    def beyond_earlier_tiers(self, slopes: Sequence[Slope], tiers: Sequence[Any]) -> list[bool]:
        """Return for each slope whether it lies outside the span of those with a smaller tier."""
        beyond = [False] * len(slopes)
        earlier: list[Slope] = []
        for _, tier in groupby(sorted(range(len(slopes)), key=tiers.__getitem__), key=tiers.__getitem__):
            spanned, indices = self.rank(earlier), list(tier)
            if spanned == self.codimension:
                break
            for index in indices:
                beyond[index] = self.rank([*earlier, slopes[index]]) > spanned
            earlier += [slopes[index] for index in indices if beyond[index]]
        return beyond
