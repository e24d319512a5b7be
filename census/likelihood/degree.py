"""The maximum likelihood degree: the number of complex critical points of the likelihood on a model's variety.

This module is light. The solver, with NumPy and numba, is imported when a component needs it.
"""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from math import prod
from typing import NamedTuple

from census.graph.canonical import canonical
from census.graph.label import MAX_NODES, decode
from census.graph.mixed import MixedGraph
from census.likelihood.cores import Core, cores


class Method(StrEnum):
    """How a value was obtained. That of a product is the last of its factors' in this order."""

    REGRESSION = "regression"
    MONODROMY = "monodromy and series"
    LOWER_BOUND = "lower bound"


class Degree(NamedTuple):
    at_least: int
    method: Method

    @property
    def exact(self) -> int | None:
        return None if self.method == Method.LOWER_BOUND else self.at_least


def product(factors: Iterable[Degree]) -> Degree:
    values, methods = zip(Degree(1, Method.REGRESSION), *factors, strict=True)
    return Degree(prod(values), max(methods, key=list(Method).index))


def within_reach(graph: MixedGraph) -> bool:
    """Whether every component is small enough for its critical points to be sought."""
    return all(core.within_reach for core in cores(graph))


def core_degree(core: Core, reach: int) -> Degree:
    """Only a lower bound if there are more than `reach` critical points, or the core is too large to try."""
    if core.saturated:
        return Degree(1, Method.REGRESSION)
    if not core.within_reach:
        return Degree(1, Method.LOWER_BOUND)
    if core.graph.n > MAX_NODES:
        return _solve(core, reach, 0)
    graph_id = canonical(core.graph).id
    return _solve(cores(decode(graph_id))[0], reach, graph_id)


@lru_cache(maxsize=4096)
def _solve(core: Core, reach: int, seed: int) -> Degree:
    from census.likelihood.count import count_points

    return count_points(core, reach, seed).degree


def ml_degree(graph: MixedGraph, reach: int) -> Degree:
    return product(core_degree(core, reach) for core in cores(graph))
