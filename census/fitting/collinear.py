"""Maximise a mixed component's likelihood on nearly collinear data, where it is a narrow and curved ridge.

Plain Newton steps creep along such a ridge, and their Hessian has the square of the data's condition number.
Here steps are measured in coordinates in which the information is the identity, and each returns to the ridge.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from census.fitting.graph_objective import GraphObjective
from census.fitting.objective import Derivatives, all_products
from census.fitting.optimise import climb, distinct
from census.fitting.precision import ARRAYS, is_precise
from census.graph.mixed import MixedGraph
from census.kernels.bits import members
from census.model.moments import Moments

# Data are nearly collinear if the other variables leave less than this share of one's variance.
_COLLINEAR = 1e-3
_SWEEPS = 2
# The ridge is wide if no eigenvalue of the correlations is below this.
_WIDE = 0.03
_FRESH_STARTS, _FOLLOWED = 6, 4


def is_collinear(correlations: np.ndarray) -> bool:
    return bool(np.linalg.inv(correlations).diagonal().max() > 1 / _COLLINEAR)


class CollinearObjective(GraphObjective):
    """`derivatives` chooses `rank` coordinates at its point, and `moved` takes its step in those."""

    def __init__(self, graph: MixedGraph, block: int, sample: np.ndarray, rank: int) -> None:
        super().__init__(graph, block, sample)
        self.rank, self.nodes, self.basis = rank, list(members(block)), np.eye(self.size)
        # The columns of this matrix are variables with the sample's correlations.
        self._data = np.linalg.cholesky(sample).T

    @property
    def least_gain(self) -> float:
        return self.rounding / 10

    def derivatives(self, values: np.ndarray) -> Derivatives:
        if is_precise(values):
            return super().derivatives(values)
        group, n, own = self.groups[0], self.graph.n, self.moments(values)
        # The derivatives do not depend on the sources' covariances, but the information does.
        sources = np.ix_(*[[node for node in range(n) if not self.block >> node & 1]] * 2)
        own.errors[sources] = self.sample[sources]
        moments, root = Moments(ARRAYS, own.structure, own.errors), np.linalg.cholesky(own.errors)
        rows = np.vstack([moments.paths.T @ root, np.linalg.inv(root).T])
        whitened = self._data @ moments.structure @ rows[n:]
        misfit = np.eye(n) - whitened.T @ whitened
        jacobian = group.jacobian(rows).reshape(self.size, n * n)
        lengths = np.linalg.norm(jacobian, axis=1, keepdims=True)
        turns, stretches, slopes = np.linalg.svd(jacobian / lengths, full_matrices=False)
        self.basis, slopes = (turns / lengths / stretches)[:, : self.rank], slopes[: self.rank]
        hessian = np.eye(self.rank) - 2 * slopes @ (slopes.reshape(-1, n) @ misfit).reshape(self.rank, -1).T
        # The model's curvature meets only the part of the misfit that is normal to it. The rest would add noise.
        gradient = slopes @ misfit.ravel()
        misfit -= (gradient @ slopes).reshape(n, n)
        hessian += 2 * self.basis.T @ group.traces(all_products(moments), rows @ misfit @ rows.T) @ self.basis
        # Rounding gives even a level ridge a slope, which must not cause long steps.
        hessian += 30 * self.rounding * np.eye(self.rank)
        return Derivatives(gradient, (hessian + hessian.T) / 2, np.eye(self.rank))

    def moved(self, values: np.ndarray, step: np.ndarray) -> np.ndarray:
        if is_precise(values):
            return super().moved(values, step)
        before, after = self.moments(values), self.moments(moved := super().moved(values, self.basis @ step))
        if step @ step < 1e-6 and np.isfinite(self.discrepancy(moved)):
            return moved
        # Each error keeps its variance given the earlier ones, so that Ω stays positive definite.
        root = np.diag(np.linalg.cholesky(before.errors).diagonal())
        for node in self.nodes:
            root[node, :node] = np.linalg.solve(root[:node, :node], after.errors[node, :node])
        options = [moved, self.values(-after.structure, root @ root.T)]
        with suppress(np.linalg.LinAlgError):
            options.append(self._swept(min(options, key=self.discrepancy)))
        return min(options, key=self.discrepancy)

    def _swept(self, values: np.ndarray) -> np.ndarray:
        """Refit each node's parameters in turn, by a regression on its parents and on the other nodes' residuals.

        This is the residual iterative conditional fitting of Drton, Eichler and Richardson (2009).
        """
        moments, graph = self.moments(values), self.graph
        structure, errors = moments.structure, moments.errors
        for node in self.nodes * _SWEEPS:
            parents, siblings = list(members(graph.parents[node])), list(members(graph.siblings[node]))
            others = [other for other in self.nodes if other != node]
            chosen = list(map(others.index, siblings))
            precision = np.linalg.inv(errors[np.ix_(others, others)])[:, chosen]
            design = np.hstack([self._data[:, parents], self._data @ structure[:, others] @ precision])
            lengths = np.linalg.norm(design, axis=0)
            slopes = np.linalg.lstsq(design / lengths, self._data[:, node], rcond=1e-13)[0] / lengths
            structure[parents, node], covariances = -slopes[: len(parents)], slopes[len(parents) :]
            errors[siblings, node] = errors[node, siblings] = covariances
            left = np.sum((self._data[:, node] - design @ slopes) ** 2)
            errors[node, node] = left + covariances @ precision[chosen] @ covariances
        return self.values(-structure, errors)

    def starts(self) -> Iterator[np.ndarray]:
        """Find maxima for data whose small eigenvalues are enlarged, and follow them while those shrink back.

        On a wide ridge a climb can travel. Eigenvalues of like size keep their ratios, so later the maxima hardly move.
        """
        eigenvalues, vectors = np.linalg.eigh(self.sample)
        followed, least = list[np.ndarray](), _WIDE
        while least > eigenvalues[0]:
            enlarged = np.maximum(
                eigenvalues, np.minimum(eigenvalues * least / eigenvalues[0], min(100 * least, 10 * _WIDE))
            )
            stage = CollinearObjective(self.graph, self.block, vectors * enlarged @ vectors.T, self.rank)
            fresh = islice(GraphObjective.starts(stage), _FRESH_STARTS if least > _WIDE / 500 else 0)
            climbs = sorted(
                (climb(stage, values) for values in [*followed, *fresh]), key=lambda found: found.discrepancy
            )
            followed = distinct((found.values for found in climbs if found.converged or found is climbs[0]), ...)
            followed, least = followed[:_FOLLOWED], least / 10
        yield from followed
        if eigenvalues[0] > _WIDE / 500:
            yield from super().starts()
