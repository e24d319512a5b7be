"""The likelihood of one mixed component, and its local maxima by Newton's method from many starts.

With A = I − Λ, minus twice the log-likelihood of one observation is, up to a constant, the discrepancy

    log det Ω − 2 log |det A| + tr(Ω^-1 A^T S A).

It is a sum over mixed components, each of which sees only the rows and columns of S for its own nodes.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from census.graph.mixed import MixedGraph
from census.graph.structure import half_trek_reach
from census.kernels.bits import members
from census.kernels.sampling import SEED

RANDOM_STARTS = 40
_ITERATIONS = 150
_LEAST_DAMPING = 1e-11


class Climb(NamedTuple):
    """Where a search ended. One that did not converge was running off to infinity or along a ridge."""

    values: np.ndarray
    discrepancy: float
    converged: bool
    steps: int


def discrepancy_of(covariance: np.ndarray, sample: np.ndarray) -> float:
    """The discrepancy in terms of Σ."""
    return float(np.linalg.slogdet(covariance)[1] + np.trace(np.linalg.solve(covariance, sample)))


class Objective:
    """The discrepancy as a function of the coefficients, followed by the entries of Ω within `block`.

    `sample` is a correlation matrix, so that tolerances mean the same for all data.
    """

    def __init__(self, graph: MixedGraph, block: int, sample: np.ndarray) -> None:
        self.graph, self.block, self.sample = graph, block, sample
        self.entries = sorted([*graph.bidirected, *((node, node) for node in members(block))])
        self.tails, self.heads = np.array(graph.directed, dtype=int).reshape(-1, 2).T
        self.firsts, self.seconds = np.array(self.entries).T
        self.size = len(graph.directed) + len(self.entries)
        self._halves = np.where(self.firsts == self.seconds, 0.5, 1.0)

    def values(self, coefficients: np.ndarray, errors: np.ndarray) -> np.ndarray:
        return np.concatenate([coefficients[self.tails, self.heads], errors[self.firsts, self.seconds]])

    def matrices(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """I − Λ and Ω."""
        structure, errors = np.eye(self.graph.n), np.eye(self.graph.n)
        structure[self.tails, self.heads] = -values[: len(self.tails)]
        errors[self.firsts, self.seconds] = errors[self.seconds, self.firsts] = values[len(self.tails) :]
        return structure, errors

    def covariance(self, values: np.ndarray) -> np.ndarray:
        structure, errors = self.matrices(values)
        paths = np.linalg.inv(structure)
        return paths.T @ errors @ paths

    def discrepancy(self, values: np.ndarray) -> float:
        """Infinite outside the model's domain."""
        structure, errors = self.matrices(values)
        try:
            root = np.linalg.cholesky(errors)
            whitened = np.linalg.solve(root, structure.T)
        except np.linalg.LinAlgError:
            return np.inf
        spread = np.sum(whitened @ self.sample * whitened)
        return float(2 * np.log(root.diagonal()).sum() - 2 * np.linalg.slogdet(structure)[1] + spread)

    def perfect_fit(self) -> tuple[np.ndarray, np.ndarray]:
        """I − Λ and Ω of the block's regression on all the sources, with no constraint."""
        inside = np.array([self.block >> node & 1 for node in range(self.graph.n)], dtype=bool)
        sources, across, block = np.ix_(~inside, ~inside), np.ix_(~inside, inside), np.ix_(inside, inside)
        structure, errors = np.eye(self.graph.n), np.eye(self.graph.n)
        structure[across] = -np.linalg.solve(self.sample[sources], self.sample[across])
        errors[block] = self.sample[block] + self.sample[across].T @ structure[across]
        return structure, errors

    @cached_property
    def floor(self) -> float:
        """The discrepancy of the perfect fit."""
        return float(np.linalg.slogdet(self.perfect_fit()[1])[1] + self.graph.n)

    @cached_property
    def rounding(self) -> float:
        """The discrepancy's rounding error, which grows as the variables near collinearity."""
        return max(1e-11, 1e-15 * float(np.trace(np.linalg.inv(self.sample))))

    def derivatives(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gradient and the Hessian."""
        tails, heads, firsts, seconds, halves = self.tails, self.heads, self.firsts, self.seconds, self._halves
        structure, errors = self.matrices(values)
        paths, precision = np.linalg.inv(structure), np.linalg.inv(errors)
        weighted = self.sample @ structure @ precision
        residual = precision @ structure.T @ weighted
        gradient = 2 * np.concatenate(
            [paths[heads, tails] - weighted[tails, heads], halves * (precision - residual)[firsts, seconds]]
        )
        loops = paths[heads][:, tails]
        slopes = self.sample[tails][:, tails] * precision[heads][:, heads] + loops * loops.T
        by_tail, by_head = weighted[tails], precision[heads]
        mixed = halves * (by_tail[:, firsts] * by_head[:, seconds] + by_tail[:, seconds] * by_head[:, firsts])
        other = residual - precision / 2
        spreads = np.outer(halves, halves) * sum(
            precision[a][:, firsts] * other[b][:, seconds] + precision[a][:, seconds] * other[b][:, firsts]
            for a, b in ((firsts, seconds), (seconds, firsts))
        )
        return gradient, 2 * np.vstack([np.hstack([slopes, mixed]), np.hstack([mixed.T, spreads])])

    def moved(self, values: np.ndarray, step: np.ndarray) -> np.ndarray:
        """A step along a curve on which Ω follows the residuals' covariances, which are quadratic in Λ."""
        change = np.zeros_like(self.sample)
        change[self.tails, self.heads] = step[: len(self.tails)]
        return values + step + self.values(np.zeros_like(change), change.T @ self.sample @ change)

    def completed(self, structure: np.ndarray) -> np.ndarray:
        """These coefficients with their residuals' covariances, shrunk until Ω is positive definite."""
        errors = structure.T @ self.sample @ structure
        values = self.values(-structure, errors)
        off_diagonal = len(self.tails) + np.flatnonzero(self.firsts != self.seconds)
        while np.linalg.eigvalsh(self.matrices(values)[1])[0] <= 0 and values[off_diagonal].any():
            values[off_diagonal] *= 0.7
        return values

    def regressions(self) -> np.ndarray:
        """I − Λ by least squares."""
        structure = np.eye(self.graph.n)
        for node in members(self.block):
            parents = list(members(self.graph.parents[node]))
            structure[parents, node] = -np.linalg.solve(self.sample[parents][:, parents], self.sample[parents, node])
        return structure


def _instrumented(objective: Objective) -> np.ndarray:
    """I − Λ by rounds of two-stage least squares, in which other nodes' residuals serve as instruments too."""
    graph, sample, structure = objective.graph, objective.sample, objective.regressions()
    for node in list(members(objective.block)) * min(graph.n, 6):
        parents = list(members(graph.parents[node]))
        reached = half_trek_reach(graph.siblings, graph.descendants, node)
        others = [other for other in range(graph.n) if other != node and not graph.siblings[node] >> other & 1]
        instruments = np.where(
            [reached >> other & 1 for other in others], structure[:, others], np.eye(graph.n)[:, others]
        )
        moments = instruments.T @ sample
        misfit = moments @ structure[:, node]
        structure[parents, node] -= np.linalg.lstsq(moments[:, parents], misfit, rcond=1e-8)[0]
    return structure


def starts(objective: Objective) -> Iterator[np.ndarray]:
    """Least squares, instrumental variables, then seeded random coefficients of various sizes."""
    regressions = objective.regressions()
    yield objective.completed(regressions)
    yield objective.completed(_instrumented(objective))
    rng, n = np.random.default_rng(SEED), objective.graph.n
    # Numbers are dealt to the nodes in an order that the data sets, so that reordering the nodes changes nothing.
    rank = np.argsort(np.argsort((objective.sample**2).sum(axis=0)))
    for start in range(RANDOM_STARTS):
        noise = rng.normal(scale=(0.4, 1.0, 2.5)[start % 3], size=(n, n))[np.ix_(rank, rank)]
        structure = regressions.copy()
        structure[objective.tails, objective.heads] += noise[objective.tails, objective.heads]
        yield objective.completed(structure)


def climb(objective: Objective, values: np.ndarray) -> Climb:
    """Newton's method with Marquardt's damping, which also carries it along the flat directions of a fibre."""
    discrepancy, damping = objective.discrepancy(values), 1e-3
    for steps in range(_ITERATIONS if np.isfinite(discrepancy) else 0):
        gradient, hessian = objective.derivatives(values)
        scale = np.diag(np.abs(hessian.diagonal()) + 1e-12)
        while True:
            if damping > 1e12:
                return Climb(values, discrepancy, False, steps)
            try:
                np.linalg.cholesky(damped := hessian + damping * scale)
                step = np.linalg.solve(damped, gradient)
                reached = objective.discrepancy(trial := objective.moved(values, -step))
                # Near the maximum the gain is below rounding error, while the gradient still tells the way.
                if reached <= discrepancy + objective.rounding:
                    break
            except np.linalg.LinAlgError:
                pass
            damping *= 10
        values, discrepancy = trial, reached
        if damping <= 1e-7 and gradient @ step < 1e3 * objective.rounding**2:
            return Climb(values, discrepancy, True, steps)
        damping = max(damping / 10, _LEAST_DAMPING)
    return Climb(values, discrepancy, False, _ITERATIONS)


def curvatures(hessian: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Increasing eigenvalues that do not depend on the parameters' units, and directions to go with them."""
    units = np.sqrt(np.abs(hessian.diagonal()) + 1e-300)
    eigenvalues, vectors = np.linalg.eigh(hessian / np.outer(units, units))
    return eigenvalues, vectors / units[:, None]
