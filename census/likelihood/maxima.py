"""The real critical points of one mixed component's likelihood, and the parameters that fit equally well."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from census.criteria.global_id import is_globally_identifiable
from census.errors import LimitReached
from census.graph.label import pair_count
from census.graph.mixed import MixedGraph
from census.identify.degree import dimension
from census.kernels.bits import size
from census.likelihood.degree import within_reach
from census.likelihood.equal_fits import Attempt, equal_fits
from census.likelihood.optimise import Climb, Objective, climb, curvatures, discrepancy_of, starts

# What is known of a maximum, from the weakest claim to the strongest.
STANDINGS = ("best_found", "best_critical_point", "global")
# The Newton steps that the search may take on a small component.
_STEPS = 1500
# Parameters are less well determined than covariances where the Jacobian nearly drops rank.
_SAME_COVARIANCE, _SAME_PARAMETERS = 1e-6, 1e-4
TIE = 1e-9


@dataclass
class Critical:
    """A critical covariance matrix, and real parameters that give it if any were found."""

    covariance: np.ndarray
    discrepancy: float
    local_maximum: bool = False
    solutions: list[np.ndarray] = field(default_factory=list)


class Landscape(NamedTuple):
    """`points` are sorted, best first. `escape` is the best discrepancy of the searches that did not converge."""

    points: list[Critical]
    complete: bool
    ml_degree: int | None
    standing: str
    escape: float
    rank: int


def _close(first: np.ndarray, second: np.ndarray, tolerance: float = _SAME_COVARIANCE) -> bool:
    return bool(np.abs(first - second).max(initial=0) <= tolerance * (1 + np.abs(first).max(initial=0)))


def _real(entries: np.ndarray) -> bool:
    return _close(entries, entries.real)


def distinct(solutions: Iterable[np.ndarray], where: Any) -> list[np.ndarray]:
    """The first of each group of solutions that agree at the index or mask `where`."""
    kept: list[np.ndarray] = []
    for solution in solutions:
        if not any(_close(solution[where], other[where], _SAME_PARAMETERS) for other in kept):
            kept.append(solution)
    return kept


def search(objective: Objective, steps: int, perfect: int) -> list[Climb]:
    """Climbs from every start, until `perfect` of them fit perfectly or, with a maximum in hand, the work is spent."""
    climbs, allowed = [], steps / (1 + (objective.size / 50) ** 2)
    for start in starts(objective):
        climbs.append(climb(objective, start))
        maxima = [found.discrepancy for found in climbs if found.converged]
        if sum(value < objective.floor + TIE for value in maxima) >= perfect:
            break
        if sum(found.steps for found in climbs) > allowed * (1 if maxima else 10) and len(climbs) > 2:
            break
    return climbs


def _record(points: list[Critical], objective: Objective, values: np.ndarray) -> None:
    covariance = objective.covariance(values)
    point = next((point for point in points if _close(point.covariance, covariance)), None)
    if point is None:
        peak = curvatures(objective.derivatives(values)[1])[0][0] > -1e-7
        points.append(point := Critical(covariance, objective.discrepancy(values), bool(peak)))
    point.solutions.append(values)


def _perfect(points: list[Critical], objective: Objective) -> bool:
    return any(point.solutions and point.discrepancy < objective.floor + TIE for point in points)


def complex_critical_points(graph: MixedGraph, sample: np.ndarray) -> tuple[list[Any], int | None, bool]:
    """`critical_points` as plain data, so that only the worker loads the compiler."""
    from census.likelihood.critical import critical_points

    found = critical_points(graph, sample)
    return list(zip(found.covariances, found.coefficients, found.errors, strict=True)), found.ml_degree, found.complete


def _real_critical_points(objective: Objective, attempt: Attempt) -> tuple[list[Any], int | None, bool]:
    """Those whose covariance matrix is real and positive definite; none if they are out of reach."""
    with suppress(LimitReached):
        if within_reach(objective.graph):
            listed, ml_degree, complete = attempt(complex_critical_points, objective.graph, objective.sample)
            real = [found for found in listed if _real(found[0]) and np.linalg.eigvalsh(found[0].real)[0] > 0]
            return real, ml_degree, complete
    return [], None, False


def _record_critical(
    points: list[Critical], objective: Objective, covariance: np.ndarray, preimage: np.ndarray
) -> None:
    """Add a real critical covariance matrix, with real parameters if the preimage is real or a search finds some."""
    if any(_close(point.covariance, covariance) for point in points):
        return
    if _real(preimage):
        return _record(points, objective, preimage.real)
    target = Objective(objective.graph, objective.block, covariance)
    for found in search(target, _STEPS // 10, perfect=1):
        if found.converged and found.discrepancy < target.floor + TIE:
            return _record(points, objective, found.values)
    points.append(Critical(covariance, discrepancy_of(covariance, objective.sample)))


def explore(objective: Objective, attempt: Attempt) -> Landscape:
    """List the critical points if the ML degree is within reach, and search for maxima that the list may lack."""
    graph, sources = objective.graph, objective.graph.n - size(objective.block)
    if size(objective.block) == 1:
        values = objective.completed(objective.regressions())
        only = Critical(objective.covariance(values), objective.discrepancy(values), True, [values])
        return Landscape([only], True, 1, "global", np.inf, objective.size)
    rank = dimension(graph) - sources
    # Then the variety is everything, and its one critical point is the perfect fit.
    saturated = rank == pair_count(graph.n + 1) - pair_count(sources + 1)
    listed, ml_degree, complete = ([], 1, False) if saturated else _real_critical_points(objective, attempt)
    points: list[Critical] = []
    climbs = search(objective, _STEPS // 10 if complete else _STEPS, perfect=12)
    for found in climbs:
        if found.converged:
            _record(points, objective, found.values)
    for covariance, coefficients, errors in listed:
        _record_critical(points, objective, covariance.real, objective.values(coefficients, errors))
    if saturated and rank == objective.size and not _perfect(points, objective):
        with suppress(LimitReached):
            for values in equal_fits(objective, *objective.perfect_fit(), attempt) or []:
                _record(points, objective, values)
    # A maximum that is not on the list lies where the Jacobian drops rank, and others like it may exist.
    complete = (
        _perfect(points, objective) and len(points) == 1 if saturated else complete and len(points) == len(listed)
    )
    points.sort(key=lambda point: point.discrepancy)
    standing = "best_critical_point" if complete and points and points[0].solutions else "best_found"
    # A globally identifiable model is smooth and closed, so its maximum is one of the critical points.
    closed = is_globally_identifiable(graph.parents, graph.siblings, graph.descendants)
    if _perfect(points, objective) or (complete and closed):
        standing = "global"
    escape = min((found.discrepancy for found in climbs if not found.converged), default=np.inf)
    return Landscape(points, complete, ml_degree, standing, escape, rank)
