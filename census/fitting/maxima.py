"""Find the real critical points of one mixed component's likelihood, and the parameters that fit equally well."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from census.criteria.global_id import is_injective
from census.errors import LimitReached
from census.fitting.equal_fits import Attempt, equal_fits
from census.fitting.estimation import FLAT, Standing
from census.fitting.graph_objective import GraphObjective
from census.fitting.optimise import FAR, SAME_PARAMETERS, TIE, Climb, climb, close, curvatures
from census.fitting.precision import floats, is_precise
from census.fitting.refine import is_doubtful, pursuits, refined
from census.fitting.spectral import spectrum
from census.graph.label import pair_count
from census.graph.mixed import MixedGraph
from census.identify.degree import half_trek_unsolved
from census.kernels.bits import size
from census.ml_degree.degree import within_reach

# The search may take this many Newton steps on a small component.
_STEPS = 1500
# Refinement is slow, so it is given up after failing this often.
_REFINEMENT_FAILURES = 2
_SADDLE_PARAMETERS, _SADDLE_STEPS = 60, 30


@dataclass
class Critical:
    """This holds a critical covariance matrix, and real parameters that give it if any were found."""

    covariance: np.ndarray
    discrepancy: float
    local_maximum: bool = False
    on_boundary: bool = False
    solutions: list[np.ndarray] = field(default_factory=list)


class Landscape(NamedTuple):
    """`points` are sorted, best first. `escape` is the best discrepancy of the searches that did not converge."""

    points: list[Critical]
    complete: bool
    ml_degree: int | None
    standing: Standing
    escape: float
    rank: int
    may_have_boundary: bool = False

    def has_maximum(self, rounding: float) -> bool:
        """Say whether the best critical point with real parameters is as good as every search that ran off."""
        best = next((point.discrepancy for point in self.points if point.solutions), np.inf)
        return best < np.inf and best < self.escape + max(100 * TIE, 10 * rounding)


def _real(entries: np.ndarray) -> bool:
    return close(entries, entries.real)


def search(objective: GraphObjective, steps: int, perfect: int) -> list[Climb]:
    """Climb from every start, until `perfect` of them fit perfectly or, with a maximum in hand, the work is spent."""
    climbs, allowed = [], objective.affordable(steps)
    for start in objective.starts():
        climbs.append(climb(objective, start))
        maxima = [found.discrepancy for found in climbs if found.converged]
        if sum(value < objective.floor + TIE for value in maxima) >= perfect:
            break
        if sum(found.steps for found in climbs) > allowed * (1 if maxima else 10) and len(climbs) > 2:
            break
    return climbs


def _is_peak(objective: GraphObjective, values: np.ndarray) -> bool:
    """Say if a critical point is a local maximum. Where floats see no curvature, a climb must gain nothing."""
    least = curvatures(objective.derivatives(values).hessian)[0][0]
    if abs(least) > 1e-7:
        return bool(least > 0)
    return refined(objective, values).discrepancy > objective.discrepancy(values) - objective.rounding


def _confirmed(objective: GraphObjective, climbs: list[Climb], rank: int) -> list[Climb]:
    """Return the climbs, with doubtful maxima refined, and with pursuits if an escape beats all the maxima."""
    checked, seen, failures = [found for found in climbs if not found.converged], list[np.ndarray](), 0
    for found in sorted((found for found in climbs if found.converged), key=lambda found: found.discrepancy):
        if any(close(found.values, other, SAME_PARAMETERS) for other in seen):
            continue
        seen.append(found.values)
        if is_doubtful(objective, found.values, rank):
            again = refined(objective, found.values) if failures < _REFINEMENT_FAILURES else None
            failures += not (again and again.converged)
            # At a degenerate maximum, Newton's method is too slow for high precision, but finds nothing better.
            if again and (again.converged or again.discrepancy < found.discrepancy - TIE):
                found = again
            elif objective.coefficients(found.values).max() > FAR and not (
                again and close(found.values, floats(again.values))
            ):
                found = found._replace(converged=False)
        checked.append(found)
    best = min((found.discrepancy for found in checked if found.converged), default=np.inf)
    escape = min(checked, key=lambda found: found.discrepancy)
    if escape.discrepancy < best - TIE:
        for found in pursuits(objective, escape):
            checked.append(found)
            if found.converged and found.discrepancy < objective.floor + TIE:
                break
    return checked


def sharpened(objective: GraphObjective, values: np.ndarray, rank: int) -> np.ndarray:
    """Return a maximum that was found by algebra, in high precision if floats cannot hold it."""
    if is_precise(values) or is_doubtful(objective, values, rank):
        found = refined(objective, values)
        if found.converged:
            return found.values
    return floats(values)


def _record(points: list[Critical], objective: GraphObjective, values: np.ndarray) -> None:
    if not np.isfinite(objective.discrepancy(values)):
        return
    covariance = floats(objective.moments(values).covariance)
    point = next((point for point in points if close(point.covariance, covariance)), None)
    if point is None:
        peak = is_precise(values) or _is_peak(objective, values)
        points.append(point := Critical(covariance, objective.discrepancy(values), peak))
    point.solutions.append(values)


def _perfect(points: list[Critical], objective: GraphObjective) -> bool:
    return any(point.solutions and point.discrepancy < objective.floor + TIE for point in points)


def complex_critical_points(graph: MixedGraph, sample: np.ndarray) -> tuple[list[Any], int | None, bool]:
    """Return `critical_points` as plain data, so that only the worker loads the compiler."""
    from census.ml_degree.critical import critical_points

    found = critical_points(graph, sample)
    return list(zip(found.covariances, found.coefficients, found.errors, strict=True)), found.ml_degree, found.complete


def _real_critical_points(objective: GraphObjective, attempt: Attempt) -> tuple[list[Any], int | None, bool]:
    """Return the critical points with a real, positive definite Σ, or none if they are out of reach."""
    with suppress(LimitReached):
        if within_reach(objective.graph):
            listed, ml_degree, complete = attempt(complex_critical_points, objective.graph, objective.sample)
            real = [each for each in listed if _real(each[0]) and np.linalg.eigvalsh(each[0].real)[0] > 0]
            return real, ml_degree, complete
    return [], None, False


def _record_critical(
    points: list[Critical], objective: GraphObjective, covariance: np.ndarray, preimage: np.ndarray
) -> None:
    """Add a real critical covariance matrix, with real parameters if the preimage is real or a search finds some."""
    if any(close(point.covariance, covariance) for point in points):
        return
    if _real(preimage):
        return _record(points, objective, preimage.real)
    target = GraphObjective(objective.graph, objective.block, covariance)
    for found in search(target, _STEPS // 10, perfect=1):
        if found.converged and found.discrepancy < target.floor + TIE:
            return _record(points, objective, found.values)
    misfit = np.trace(np.linalg.solve(covariance, objective.sample))
    points.append(Critical(covariance, float(np.linalg.slogdet(covariance)[1] + misfit)))


def _may_have_boundary(graph: MixedGraph, attempt: Attempt) -> bool:
    if not half_trek_unsolved(graph):
        return False
    from census.equivalence.same_model import may_have_boundary

    with suppress(LimitReached):
        return may_have_boundary(graph, quick=True)
    with suppress(LimitReached):
        return attempt(may_have_boundary, graph)
    return True


def _drops_rank(objective: GraphObjective, values: np.ndarray, rank: int) -> bool:
    """Say whether the map to Σ has less than its usual rank, as it has where the model ends inside its variety."""
    plain = GraphObjective(objective.graph, objective.block, objective.sample)
    sizes = curvatures(plain.derivatives(values).information)[0]
    return bool(sizes[-rank] < FLAT * sizes[-1])


def _stationary(objective: GraphObjective) -> Iterator[np.ndarray]:
    """Yield the points without slope that Newton's method reaches when it may go downhill too, as to a saddle."""
    plain = GraphObjective(objective.graph, objective.block, objective.sample)
    for values in plain.starts() if objective.size <= _SADDLE_PARAMETERS else ():
        with suppress(np.linalg.LinAlgError):
            for _ in range(_SADDLE_STEPS):
                gradient, hessian, information = plain.derivatives(values)
                step = np.linalg.lstsq(hessian, gradient, rcond=1e-12)[0]
                # A step that is short by the information keeps Ω positive definite.
                values = plain.moved(values, -step / max(1, 1.5 * np.sqrt(abs(step @ information @ step))))
                if plain.coefficients(values).max() > FAR:
                    break
                if np.abs(gradient).max() < 1e-11:
                    yield values
                    break


def explore(objective: GraphObjective, rank: int, attempt: Attempt, thorough: bool) -> Landscape:
    """Search for maxima, and list the critical points if the ML degree is within reach.

    Monodromy takes seconds. Unless `thorough`, it runs only if the search does not end at a single maximum.
    """
    graph, sources = objective.graph, objective.graph.n - size(objective.block)
    if size(objective.block) == 1:
        values = objective.completed(objective.regressions())
        only = Critical(
            floats(objective.moments(values).covariance), objective.discrepancy(values), True, solutions=[values]
        )
        return Landscape([only], True, 1, "global", np.inf, objective.size)
    # Then the variety is everything, and its one critical point is the perfect fit.
    saturated = rank == pair_count(graph.n + 1) - pair_count(sources + 1)
    points: list[Critical] = []
    solved = None if saturated else spectrum(objective)
    steps = _STEPS // 30 if solved else _STEPS if thorough else _STEPS // 3
    climbs = _confirmed(objective, search(objective, steps, perfect=12), rank)
    for found in climbs:
        if found.converged:
            _record(points, objective, found.values)
    escape = min((found.discrepancy for found in climbs if not found.converged), default=np.inf)
    listed, ml_degree, complete = list[Any](), 1 if saturated else None, False
    if solved:
        moments = [objective.moments(objective.completed(structure)) for structure in solved.structures]
        listed = [(each.covariance, -each.structure, each.errors) for each in moments]
        ml_degree, complete = solved.ml_degree, True
    elif not saturated and (thorough or len(points) != 1 or escape < points[0].discrepancy):
        listed, ml_degree, complete = _real_critical_points(objective, attempt)
    for covariance, coefficients, errors in listed:
        _record_critical(points, objective, covariance.real, objective.values(coefficients, errors))
    if saturated and rank == objective.size and not _perfect(points, objective):
        with suppress(LimitReached):
            for values in equal_fits(objective, objective.perfect_fit(), attempt) or []:
                _record(points, objective, sharpened(objective, values, rank))
    has_boundary = _may_have_boundary(graph, attempt)
    for values in _stationary(objective) if has_boundary and thorough else ():
        if _drops_rank(objective, values, rank):
            _record(points, objective, values)
    for point in points if has_boundary else ():
        is_listed = point.discrepancy < objective.floor + TIE or any(close(point.covariance, x[0].real) for x in listed)
        point.on_boundary = not is_listed and _drops_rank(objective, floats(point.solutions[0]), rank)
    # Any other maximum that is not on the list lies at a singular point, and others like it may exist.
    inner = sum(not point.on_boundary for point in points)
    complete = _perfect(points, objective) and inner == 1 if saturated else complete and inner == len(listed)
    points.sort(key=lambda point: point.discrepancy)
    standing: Standing = "best_critical_point" if complete and points and points[0].solutions else "best_found"
    # A globally identifiable model is smooth and closed, so its maximum is one of the critical points.
    if _perfect(points, objective) or (complete and is_injective(graph)):
        standing = "global"
    return Landscape(points, complete, ml_degree, standing, escape, rank, has_boundary)
