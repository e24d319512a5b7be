"""Find all complex critical points of the likelihood for given data.

Each component's critical points for a generic S are carried to the data's. Isolated simple critical points are at
most as many as the ML degree, so the list is complete if it has that length.
"""

from functools import lru_cache, partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

from census.errors import LimitReached
from census.graph.decompose import mixed_components
from census.graph.mixed import MixedGraph
from census.kernels.sampling import mix
from census.ml_degree.cores import Core, core_of
from census.ml_degree.count import Count, count_points
from census.ml_degree.degree import within_reach
from census.ml_degree.monodromy import Station, exchange, generic_station
from census.ml_degree.system import matrices
from census.ml_degree.value import Degree, Method, product
from census.model.moments import Moments, floating

REACH = 400
MOST_POINTS = 20_000
# Each route to the data is followed this patiently. Later ones start from another generic S.
PATIENCE = (600, 1200, 2400)


class CriticalPoints(NamedTuple):
    """These stacks of complex matrices have each distinct critical Σ that was found, with one Λ and Ω that give it.

    Where several parameter values give one Σ, these may be non-real although Σ is real.
    """

    covariances: Any
    coefficients: Any
    errors: Any
    ml_degree: int | None
    complete: bool


@lru_cache(maxsize=64)
def _generic_points(core: Core) -> Count:
    return count_points(core, REACH, 0)


def _solve(core: Core, sample: Any) -> tuple[Any, Any, Degree]:
    """Return the block's columns of Λ and its Ω at each critical point, and the core's ML degree."""
    if core.block == 1:
        slopes = np.linalg.solve(sample[1:, 1:], sample[1:, 0])
        variance = sample[0, 0] - slopes @ sample[1:, 0]
        return np.append(0, slopes)[None, :, None], np.full((1, 1, 1), variance), Degree(1, Method.REGRESSION)
    degree, system, generic = _generic_points(core)
    start, data = Station(generic.sample, list(generic.points), generic.keys), Station(sample.astype(np.complex128))
    for attempt, patience in enumerate(PATIENCE):
        if attempt:
            previous, start = start, generic_station(system, mix(1, attempt))
            exchange(system, (previous, start), degree.at_least, patience)
        exchange(system, (start, data), degree.at_least, patience)
        if len(data) >= degree.at_least or degree.exact is None:
            break
    structure, errors = matrices(system, np.reshape(data.points, (len(data), len(core.free) + len(system.pairs))))
    return (np.eye(core.graph.n) - structure)[..., : core.block], errors[:, : core.block, : core.block], degree


def critical_points(graph: MixedGraph, sample: Any) -> CriticalPoints:
    """Return the critical points for a positive definite sample covariance, or raise LimitReached if it is large."""
    if not within_reach(graph):
        raise LimitReached("a mixed component is too large for all critical points to be sought")
    scales = np.sqrt(sample.diagonal())
    correlations = sample / np.outer(scales, scales)
    parts = [
        (nodes, core.block, *_solve(core, correlations[np.ix_(nodes, nodes)]))
        for core, nodes in map(core_of, mixed_components(graph))
    ]
    count = prod(len(columns) for _, _, columns, _, _ in parts)
    if count > MOST_POINTS or count * graph.n**2 > 1000 * MOST_POINTS:
        raise LimitReached(f"there are at least {count:,} critical points, too many to list")
    coefficients, errors = np.zeros((2, count, graph.n, graph.n), np.complex128)
    remaining = np.arange(count)
    for nodes, block, columns, block_errors, _ in parts:
        remaining, chosen = np.divmod(remaining, max(len(columns), 1))
        rows = np.array(nodes)[:, None]
        coefficients[:, rows, nodes[:block]] = columns[chosen]
        errors[:, rows[:block], nodes[:block]] = block_errors[chosen]
    moments = map(partial(Moments, floating()), np.eye(graph.n) - coefficients, errors)
    degree = product(part[-1] for part in parts).exact
    return CriticalPoints(
        np.reshape([each.covariance for each in moments], errors.shape) * np.outer(scales, scales),
        coefficients * scales / scales[:, None],
        errors * np.outer(scales, scales),
        degree,
        count == degree,
    )
