"""Find local maxima of a likelihood by Newton's method."""

import random
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from census.fitting.objective import Objective
from census.fitting.precision import cholesky, floats, is_definite, is_precise, precise, solve
from census.kernels.sampling import SEED, mix

# A climb has run off to infinity once a standardised coefficient is past this.
LARGEST_COEFFICIENT = 1e10
# One past this is far out, where the likelihood is a narrow and curved ridge.
FAR = 30
# Discrepancies that differ by less are equal.
TIE = 1e-9
# Parameters are less well determined than covariances where the Jacobian nearly drops rank.
_SAME_COVARIANCE, SAME_PARAMETERS = 1e-6, 1e-4
_CORRECTIONS = 6
_MOST_DAMPING = 1e12


class _Schedule(NamedTuple):
    """The damping falls by `relief` after a step and rises by `caution` after a failure."""

    iterations: int
    first_damping: float
    least_damping: float
    relief: float
    caution: float


_IN_FLOATS, _IN_HIGH_PRECISION = _Schedule(150, 1e-3, 1e-11, 10, 10), _Schedule(60, 1e-20, 1e-80, 1e4, 10)


class Climb(NamedTuple):
    """This records where a search ended. One that did not converge was running off to infinity or along a ridge."""

    values: np.ndarray
    discrepancy: float
    converged: bool
    steps: int


def _onto_ridge(objective: Objective, values: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """Take Newton steps, damped by `ridge`, in all but the far coefficients. Raise LinAlgError if they lead astray."""
    free = objective.coefficients(values) <= FAR
    for _ in range(0 if free.all() else _CORRECTIONS):
        gradient, hessian, _ = objective.derivatives(values)
        cholesky(damped := (hessian + ridge)[np.ix_(free, free)])
        step = np.zeros_like(values)
        step[free] = solve(damped, gradient[free])
        values = precise(objective.moved(values, -step))
        if float(gradient @ step) < 1e-25:
            break
    return values


@np.errstate(all="ignore")
def climb(objective: Objective, values: np.ndarray) -> Climb:
    """Take Newton steps with Marquardt's damping, which also carries them along the flat directions of a fibre."""
    exact = is_precise(values)
    schedule = _IN_HIGH_PRECISION if exact else _IN_FLOATS
    rounding, least_gain = (1e-13, 1e-150) if exact else (objective.rounding, objective.least_gain)
    discrepancy, damping = objective.discrepancy(values), schedule.first_damping
    for steps in range(schedule.iterations):
        if not np.isfinite(discrepancy) or objective.coefficients(values).max(initial=0) > LARGEST_COEFFICIENT:
            return Climb(values, discrepancy, False, steps)
        try:
            gradient, hessian, information = objective.derivatives(values)
        except np.linalg.LinAlgError:
            return Climb(values, discrepancy, False, steps)
        sizes = np.maximum(np.abs(floats(hessian.diagonal())), floats(information.diagonal()))
        scale = np.diag(sizes + (1e-60 if exact else 1e-12))
        while damping <= _MOST_DAMPING:
            with suppress(np.linalg.LinAlgError):
                # Where the likelihood is not concave, the expected Hessian gives better steps than much damping does.
                newton = is_definite(damped := hessian + damping * scale)
                step = solve(damped if newton else information + damping * scale, gradient)
                trial = objective.moved(values, -step)
                if exact and objective.discrepancy(trial) < discrepancy + 1:
                    with suppress(np.linalg.LinAlgError):
                        trial = _onto_ridge(objective, trial, damping * scale)
                reached = objective.discrepancy(trial)
                # Near the maximum the gain is below rounding error, while the gradient still tells the way.
                if reached <= discrepancy + rounding:
                    break
            damping *= schedule.caution
        else:
            return Climb(values, discrepancy, False, steps)
        values, discrepancy = precise(trial) if exact else trial, reached
        if newton and damping <= 2e4 * schedule.least_damping and float(gradient @ step) < least_gain:
            return Climb(values, discrepancy, True, steps)
        damping = max(damping / schedule.relief, schedule.least_damping)
    return Climb(values, discrepancy, False, schedule.iterations)


def noise(seed: int, count: int) -> np.ndarray:
    """Return seeded standard normal numbers. NumPy's own generators take longer to load than a small fit takes."""
    source = random.Random(mix(SEED, seed))
    return np.array([source.gauss() for _ in range(count)])


def curvatures(hessian: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return increasing eigenvalues that do not depend on the parameters' units, and directions to go with them."""
    units = np.sqrt(np.abs(hessian.diagonal()) + 1e-300)
    eigenvalues, vectors = np.linalg.eigh(hessian / np.outer(units, units))
    return eigenvalues, vectors / units[:, None]


def close(first: np.ndarray, second: np.ndarray, tolerance: float = _SAME_COVARIANCE) -> bool:
    return bool(np.abs(first - second).max(initial=0) <= tolerance * (1 + np.abs(first).max(initial=0)))


def distinct(solutions: Iterable[np.ndarray], where: Any) -> list[np.ndarray]:
    """Return the first of each group of solutions that agree at the index or mask `where`."""
    kept: list[np.ndarray] = []
    keys: list[np.ndarray] = []
    for solution in solutions:
        key = (floats(solution) if is_precise(solution) else solution)[where]
        if not any(close(key, other, SAME_PARAMETERS) for other in keys):
            kept.append(solution)
            keys.append(key)
    return kept
