"""Compute the likelihood of any model, with its first and second derivatives.

Minus twice the log-likelihood of one observation is, up to a constant, the discrepancy log det Σ + tr(Σ^-1 S),
averaged over the groups. Means need no formula of their own: an intercept is an edge from a variable that is always 1.
Values may be floats or in high precision.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from census.fitting.precision import ARRAYS, cholesky, floats, inverse, log_determinant, solve
from census.model.moments import Moments, slope
from census.model.table import Cell


class Derivatives(NamedTuple):
    """`information` is the Hessian's expected value, which is never indefinite."""

    gradient: np.ndarray
    hessian: np.ndarray
    information: np.ndarray


def all_products(moments: Moments) -> np.ndarray:
    """Return the matrix over the slopes' rows that the second derivative of Σ brings in."""
    return np.block([[moments.covariance, moments.paths.T], [moments.paths, np.zeros_like(moments.paths)]])


class Group:
    """This is one group's share of the discrepancy. `sample` is standardised, so tolerances suit all data.

    The matrices are those of `base`, with `weights` @ θ added to `cells`; without weights, θ itself is added.
    The variables times `view` are what is observed, and without a view all of them are.
    """

    def __init__(
        self,
        base: Moments,
        cells: Sequence[Cell],
        sample: np.ndarray,
        view: np.ndarray | None = None,
        weights: np.ndarray | None = None,
        share: float = 1.0,
    ) -> None:
        self.base, self.sample, self.view, self.share = base, sample, view, share
        self.directed = np.array([cell.kind == "directed" for cell in cells], dtype=bool)
        nodes = np.array([cell.nodes for cell in cells], dtype=int).reshape(-1, 2)
        self.edges, self.entries = tuple(nodes[self.directed].T), tuple(nodes[~self.directed].T)
        slopes = [slope(cell, len(base.errors)) for cell in cells]
        self._left, self._right = np.array([each[:2] for each in slopes], dtype=int).reshape(-1, 2).T
        self._halves = np.array([float(each.weight) for each in slopes])
        # `used` lists the parameters that the cells depend on. Mostly each cell is one, and no product is needed.
        self.used, self._weights = np.arange(len(cells)), None
        if weights is not None:
            rows, columns = np.nonzero(weights)
            if len(set(columns)) == len(rows) == len(cells) and np.allclose(weights[rows, columns], 1, 1e-14, 0):
                self.used = columns
            else:
                self.used = np.flatnonzero(weights.any(axis=0))
                self._weights = weights[:, self.used]

    def moments(self, values: np.ndarray) -> Moments:
        added = values[self.used] if self._weights is None else self._weights @ values[self.used]
        structure, errors = self.base.structure.astype(values.dtype), self.base.errors.astype(values.dtype)
        structure[self.edges] -= added[self.directed]
        errors[self.entries] = errors[self.entries[::-1]] = errors[self.entries] + added[~self.directed]
        return Moments(ARRAYS, structure, errors)

    def seen(self, moments: Moments) -> tuple[np.ndarray, np.ndarray]:
        """Return Σ of the observed variables, and the rows that `slope` refers to, cut down to those variables."""
        paths = moments.paths if self.view is None else moments.paths @ self.view
        half_treks = moments.errors @ paths
        return paths.T @ half_treks, np.vstack([moments.paths.T @ half_treks, paths])

    def _whitening(self, moments: Moments) -> tuple[np.ndarray, float]:
        """Return B with BᵀB = Σ^-1, and log det Σ. Raise LinAlgError unless Σ is positive definite."""
        # If nothing is hidden Σ need not be formed, which would lose digits on nearly collinear data.
        if self.view is None:
            root, sides, offset = cholesky(moments.errors), moments.structure.T, log_determinant(moments.structure)
        else:
            paths = solve(moments.structure, self.view)
            root, sides, offset = cholesky(paths.T @ moments.errors @ paths), np.eye(len(self.sample)), 0.0
        return solve(root, sides), 2 * float(np.log(floats(root.diagonal())).sum() - offset)

    def discrepancy(self, values: np.ndarray) -> float:
        whitening, volume = self._whitening(self.moments(values))
        return volume + float(np.sum(whitening @ self.sample * whitening))

    def traces(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return tr(A Σ_i B Σ_j) for all cells i and j, given the products of the slopes' rows under A and under B."""
        left, right = self._left, self._right
        (a_left, a_right), (b_left, b_right) = (first[left], first[right]), (second[left], second[right])
        total = a_left.take(left, 1) * b_right.take(right, 1) + a_right.take(right, 1) * b_left.take(left, 1)
        total += a_left.take(right, 1) * b_right.take(left, 1) + a_right.take(left, 1) * b_left.take(right, 1)
        total *= np.outer(self._halves, self._halves)
        return total if self._weights is None else self._weights.T @ total @ self._weights

    def jacobian(self, rows: np.ndarray) -> np.ndarray:
        """Return the derivative of Σ by each cell."""
        halves = rows[self._left, :, None] * rows[self._right, None] * self._halves[:, None, None]
        return halves + halves.mT

    def slopes(self, products: np.ndarray) -> np.ndarray:
        """Return tr(A Σ_i) for each cell i, given the products of the slopes' rows under A."""
        total = 2 * self._halves * products[self._left, self._right]
        return total if self._weights is None else total @ self._weights

    def derivatives(self, values: np.ndarray) -> Derivatives:
        moments = self.moments(values)
        paths, whitening = moments.paths, self._whitening(moments)[0]
        whole = all_products(moments)
        if self.view is None:
            weighted = np.vstack([np.eye(len(paths)), (precision := inverse(moments.errors)) @ moments.structure.T])
            products = whole.copy()
            products[len(paths) :, len(paths) :] = precision
            misfit = products - weighted @ self.sample @ weighted.T
        else:
            rows = self.seen(moments)[1] @ whitening.T
            products = rows @ rows.T
            misfit = rows @ (np.eye(len(whitening)) - whitening @ self.sample @ whitening.T) @ rows.T
        information = self.traces(products, products)
        return Derivatives(self.slopes(misfit), information + 2 * self.traces(whole - products, misfit), information)


class Objective:
    """This is the discrepancy as a function of `size` parameters."""

    def __init__(self, groups: Sequence[Group], size: int) -> None:
        self.groups, self.size = groups, size

    def discrepancy(self, values: np.ndarray) -> float:
        """Return infinity where a covariance matrix is not positive definite."""
        try:
            total = sum(group.share * group.discrepancy(values) for group in self.groups)
        except np.linalg.LinAlgError:
            return np.inf
        return total if np.isfinite(total) else np.inf

    def derivatives(self, values: np.ndarray) -> Derivatives:
        if len(self.groups) == 1 and np.array_equal(self.groups[0].used, np.arange(self.size)):
            return self.groups[0].derivatives(values)
        gradient, (hessian, information) = np.zeros(self.size), np.zeros((2, self.size, self.size))
        for group in self.groups:
            own, block = group.derivatives(values), np.ix_(group.used, group.used)
            gradient[group.used] += group.share * own.gradient
            hessian[block] += group.share * own.hessian
            information[block] += group.share * own.information
        return Derivatives(gradient, hessian, information)

    @cached_property
    def floor(self) -> float:
        """Return the discrepancy of a perfect fit."""
        return sum(group.share * (log_determinant(group.sample) + len(group.sample)) for group in self.groups)

    @cached_property
    def rounding(self) -> float:
        """Return the discrepancy's rounding error, which grows as the variables near collinearity."""
        return max(1e-11, *(1e-15 * float(np.trace(np.linalg.inv(group.sample))) for group in self.groups))

    @property
    def least_gain(self) -> float:
        """Return the least gain that a Newton step must promise for a climb to go on."""
        return 1e3 * self.rounding**2

    def affordable(self, steps: int) -> float:
        """Return how many Newton steps take as long here as `steps` do on a small model."""
        return steps / (1 + (self.size / 50) ** 2)

    def preference(self, values: np.ndarray) -> tuple[float, float]:
        """Order equally good parameters: the most stable feedback first, then the smallest coefficients."""
        structures = np.array([group.moments(floats(values)).structure for group in self.groups])
        coefficients = np.eye(structures.shape[1]) - structures
        return round(float(np.abs(np.linalg.eigvals(coefficients)).max()), 6), float(np.sum(coefficients**2))

    def moved(self, values: np.ndarray, step: np.ndarray) -> np.ndarray:
        return values + step

    def coefficients(self, values: np.ndarray) -> np.ndarray:
        """Return the sizes of those values that tell when a climb runs off to infinity, and zero for the others."""
        return np.abs(floats(values))
