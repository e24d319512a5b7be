"""Climb again in high precision where floats cannot tell a maximum from a ridge that runs off to infinity."""

from collections.abc import Iterator

import numpy as np

from census.fitting.graph_objective import GraphObjective
from census.fitting.optimise import Climb, climb, curvatures
from census.fitting.precision import floats, is_precise, precise

MAX_PARAMETERS = 60
# Floats are trusted while the curvatures of all identified directions are above this share of the largest.
_WELL_CURVED = 1e-8


def is_doubtful(objective: GraphObjective, values: np.ndarray, rank: int) -> bool:
    """Say whether a point where floats saw no slope may be no more than a very flat stretch."""
    if is_precise(values):
        return False
    if not np.isfinite(objective.discrepancy(values)):
        return True
    sizes = np.sort(np.abs(curvatures(objective.derivatives(values).hessian)[0]))
    return bool(sizes[-rank] < _WELL_CURVED * sizes[-1])


def refined(objective: GraphObjective, values: np.ndarray) -> Climb:
    """Climb in high precision. Rounding may have spoilt Ω, so the residuals' covariances replace it if better."""
    if objective.size > MAX_PARAMETERS:
        return Climb(values, objective.discrepancy(values), False, 0)
    values = precise(values)
    return climb(
        objective, min(values, objective.completed(objective.moments(values).structure), key=objective.discrepancy)
    )


def pursuits(objective: GraphObjective, escape: Climb) -> Iterator[Climb]:
    """Climb to a maximum that lies far out: from instrumental variables, from the escape, and from opposite it.

    A node's coefficients meet their negatives at infinity, so an escape may be heading for a maximum beyond it.
    """
    yield refined(objective, objective.completed(objective.instrumented()))
    yield refined(objective, escape.values)
    structure = objective.moments(floats(escape.values)).structure
    node = np.abs(structure).max(axis=0).argmax()
    structure[:, node] *= -1
    structure[node, node] = 1
    yield refined(objective, objective.completed(structure))
