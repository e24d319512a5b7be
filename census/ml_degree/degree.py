"""The maximum likelihood degree is the number of complex critical points of the likelihood on a model's variety.

This module is light. The solver, with NumPy and numba, is imported when a component needs it.
"""

from functools import lru_cache

from census.graph.canonical import canonical
from census.graph.label import LARGEST_WITH_ID, decode
from census.graph.mixed import MixedGraph
from census.ml_degree.cores import Core, cores
from census.ml_degree.value import Degree, Method, product


def within_reach(graph: MixedGraph) -> bool:
    """Say whether every component is small enough for its critical points to be sought."""
    return all(core.within_reach for core in cores(graph))


def core_degree(core: Core, reach: int) -> Degree:
    """Return the ML degree, or a lower bound if it is above `reach` or the core is too large to try."""
    if core.saturated:
        return Degree(1, Method.REGRESSION)
    if not core.within_reach:
        return Degree(1, Method.LOWER_BOUND)
    if core.graph.n > LARGEST_WITH_ID:
        return _solve(core, reach, 0)
    graph_id = canonical(core.graph).id
    return _solve(cores(decode(graph_id))[0], reach, graph_id)


@lru_cache(maxsize=4096)
def _solve(core: Core, reach: int, seed: int) -> Degree:
    from census.ml_degree.count import count_points

    return count_points(core, reach, seed).degree


def ml_degree(graph: MixedGraph, reach: int) -> Degree:
    return product(core_degree(core, reach) for core in cores(graph))
