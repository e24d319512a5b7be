"""Seek other parameters with the same moments among the complex numbers.

The exact verdict says how many complex solutions there are. Once that many are found, no real one is missing.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

import numpy as np

from census.fitting.objective import Objective
from census.fitting.optimise import close, noise

# On a small model the search may take this many steps in all, from one start, and to correct a point on a path.
_STEPS, _STEPS_PER_START, _CORRECTIONS = 8000, 60, 5
_STARTS_PER_POINT = 6
_SHORTEST_STRIDE = 1e-5


class _Equations:
    """These equations give other parameters the moments of `known`."""

    def __init__(self, objective: Objective, known: np.ndarray) -> None:
        self.objective = objective
        self.targets = [group.seen(group.moments(known))[0] for group in objective.groups]
        # With these weights every direction of a target counts alike.
        self.weights = [(turns / np.sqrt(sizes)).conj().T for turns, sizes, _ in map(np.linalg.svd, self.targets)]
        self.steps = 0

    def _residuals(self, point: np.ndarray) -> tuple[float, list[tuple[np.ndarray, np.ndarray]]]:
        """Return the sum of squares, and each group's weighted residuals and rows."""
        found = []
        for group, target, weights in zip(self.objective.groups, self.targets, self.weights, strict=True):
            covariance, rows = group.seen(group.moments(point))
            found.append((weights @ (covariance - target) @ weights.T, rows @ weights.T))
        return sum(float(np.sum(np.abs(residual) ** 2)) for residual, _ in found), found

    def _step(self, found: list[tuple[np.ndarray, np.ndarray]], damping: float) -> np.ndarray:
        size = self.objective.size
        gradient, normal = np.zeros(size, complex), np.zeros((size, size), complex)
        for group, (residual, rows) in zip(self.objective.groups, found, strict=True):
            gradient[group.used] += group.slopes(rows.conj() @ residual @ rows.conj().T)
            normal[np.ix_(group.used, group.used)] += group.traces(products := rows.conj() @ rows.T, products)
        return np.linalg.solve(normal + np.diag(damping * (normal.diagonal() + 1e-12)), gradient)

    @np.errstate(all="ignore")
    def solve(self, point: np.ndarray, damping: float, steps: int, tolerance: float) -> np.ndarray | None:
        """Take damped Gauss-Newton steps until the sum of squares is below the tolerance."""
        self.steps += 1
        with suppress(np.linalg.LinAlgError):
            size, found = self._residuals(point)
            for _ in range(steps):
                self.steps += 1
                trial = self._residuals(moved := point - self._step(found, damping))
                if trial[0] < size:
                    point, (size, found), damping = moved, trial, max(damping / 10, 1e-14)
                else:
                    damping *= 5
                if size < tolerance:
                    return point
        return None


def _carried(
    objective: Objective, start: np.ndarray, end: np.ndarray, other: np.ndarray
) -> tuple[np.ndarray | None, int]:
    """Keep `other` a second solution while the first moves from `start` to `end`. Also return the steps taken."""
    left, stride, steps, speed = 1.0, 0.1, 0, np.zeros_like(other)
    while left > 0 and stride > _SHORTEST_STRIDE:
        stride = min(stride, left)
        equations = _Equations(objective, end + (left - stride) * (start - end))
        found = equations.solve(other + stride * speed, 1e-14, _CORRECTIONS, 1e-10)
        steps += equations.steps
        if found is None:
            stride /= 3
        else:
            other, speed, left, stride = found, (found - other) / stride, left - stride, stride * 1.5
    return None if left else _Equations(objective, end).solve(other, 1e-14, _CORRECTIONS, 1e-17), steps


def complex_fits(objective: Objective, values: np.ndarray) -> Iterator[np.ndarray]:
    """Yield solutions, of which one may come more than once.

    Those of a weak feedback loop are huge, and no random start reaches them. So they are sought for random complex
    parameters, where all have a like size, and carried from there to `values`.
    """
    allowed = objective.affordable(_STEPS)
    for seed in count(step=_STARTS_PER_POINT + 1):
        generic, *changes = (noise(seed + i, 2 * objective.size).view(complex) for i in range(_STARTS_PER_POINT + 1))
        equations, seen = _Equations(objective, generic), [generic]
        for change in changes:
            other = equations.solve(generic + change, 1e-2, _STEPS_PER_START, 1e-16)
            if other is not None and not any(close(other, each) for each in seen):
                seen.append(other)
                carried, steps = _carried(objective, generic, values, other)
                allowed -= steps
                if carried is not None:
                    yield carried
            if equations.steps > allowed:
                return
        allowed -= equations.steps
