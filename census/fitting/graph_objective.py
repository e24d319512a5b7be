"""Compute the likelihood of one mixed component. It has no hidden variable, which allows shortcuts.

A mixed graph's discrepancy is a sum over its components, each of which sees only its own rows and columns of S.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from census.fitting.objective import Group, Objective
from census.fitting.optimise import LARGEST_COEFFICIENT, noise
from census.fitting.precision import ARRAYS, floats, is_definite
from census.graph.mixed import MixedGraph
from census.graph.structure import half_trek_reach
from census.kernels.bits import members
from census.model.moments import Moments
from census.model.table import Cell

RANDOM_STARTS = 40
_SHRINKINGS = 60


class GraphObjective(Objective):
    """Its parameters are the coefficients, followed by the entries of Ω within `block`. `sample` has correlations."""

    def __init__(self, graph: MixedGraph, block: int, sample: np.ndarray) -> None:
        self.graph, self.block, self.sample = graph, block, sample
        self.cells = [Cell("directed", edge) for edge in graph.directed]
        for a, b in sorted([*graph.bidirected, *((node, node) for node in members(block))]):
            self.cells.append(Cell("variance" if a == b else "bidirected", (a, b)))
        sources = np.diag([1.0 - (block >> node & 1) for node in range(graph.n)])
        group = Group(Moments(ARRAYS, np.eye(graph.n), sources), self.cells, sample)
        (self.tails, self.heads), (self.firsts, self.seconds) = group.edges, group.entries
        self.moments = group.moments
        super().__init__([group], len(self.cells))

    def values(self, coefficients: np.ndarray, errors: np.ndarray) -> np.ndarray:
        return np.concatenate([coefficients[self.tails, self.heads], errors[self.firsts, self.seconds]])

    def coefficients(self, values: np.ndarray) -> np.ndarray:
        return np.abs(floats(values)) * self.groups[0].directed

    def perfect_fit(self) -> Moments:
        """Return the block's regression on all the sources, with no constraint."""
        inside = np.array([self.block >> node & 1 for node in range(self.graph.n)], dtype=bool)
        sources, across, block = np.ix_(~inside, ~inside), np.ix_(~inside, inside), np.ix_(inside, inside)
        structure, errors = np.eye(self.graph.n), np.eye(self.graph.n)
        structure[across] = -np.linalg.solve(self.sample[sources], self.sample[across])
        errors[block] = self.sample[block] + self.sample[across].T @ structure[across]
        return Moments(ARRAYS, structure, errors)

    @cached_property
    def floor(self) -> float:
        """Return the discrepancy of the perfect fit."""
        return float(np.linalg.slogdet(self.perfect_fit().errors)[1] + self.graph.n)

    def moved(self, values: np.ndarray, step: np.ndarray) -> np.ndarray:
        """Step along a curve on which Ω follows the residuals' covariances, which are quadratic in Λ."""
        change = np.zeros_like(self.sample, dtype=step.dtype)
        change[self.tails, self.heads] = step[: len(self.tails)]
        return values + step + self.values(np.zeros_like(change), change.T @ self.sample @ change)

    def completed(self, structure: np.ndarray) -> np.ndarray:
        """Return these coefficients with their residuals' covariances, shrunk until Ω is positive definite."""
        errors = structure.T @ self.sample @ structure
        values = self.values(-structure, errors)
        off_diagonal = len(self.tails) + np.flatnonzero(self.firsts != self.seconds)
        for _ in range(_SHRINKINGS):
            if is_definite(self.moments(values).errors):
                return values
            values[off_diagonal] *= 0.7
        values[off_diagonal] = 0
        return values

    def regressions(self) -> np.ndarray:
        """Return I − Λ by least squares."""
        structure = np.eye(self.graph.n)
        for node in members(self.block):
            parents = list(members(self.graph.parents[node]))
            structure[parents, node] = -np.linalg.solve(self.sample[parents][:, parents], self.sample[parents, node])
        return structure

    def instrumented(self) -> np.ndarray:
        """Return I − Λ by rounds of two-stage least squares, with other nodes' residuals as instruments too."""
        graph, sample, structure = self.graph, self.sample, self.regressions()
        for node in list(members(self.block)) * min(graph.n, 6):
            parents = list(members(graph.parents[node]))
            reached = half_trek_reach(graph.siblings, graph.descendants, node)
            others = [other for other in range(graph.n) if other != node and not graph.siblings[node] >> other & 1]
            instruments = np.where(
                [reached >> other & 1 for other in others], structure[:, others], np.eye(graph.n)[:, others]
            )
            moments = instruments.T @ sample
            misfit = moments @ structure[:, node]
            structure[parents, node] -= np.linalg.lstsq(moments[:, parents], misfit, rcond=1e-8)[0]
            if np.abs(structure).max() > LARGEST_COEFFICIENT:
                return self.regressions()
        return structure

    def starts(self) -> Iterator[np.ndarray]:
        """Yield least squares, instrumental variables, then seeded random coefficients of various sizes."""
        regressions = self.regressions()
        yield self.completed(regressions)
        yield self.completed(self.instrumented())
        n = self.graph.n
        # Numbers are dealt to the nodes in an order that the data sets, so that reordering the nodes changes nothing.
        rank = np.argsort(np.argsort((self.sample**2).sum(axis=0)))
        for start in range(RANDOM_STARTS):
            change = (0.4, 1.0, 2.5)[start % 3] * noise(start, n * n).reshape(n, n)[np.ix_(rank, rank)]
            structure = regressions.copy()
            structure[self.tails, self.heads] += change[self.tails, self.heads]
            yield self.completed(structure)
