"""Estimate parameters and functions of them, with standard errors by the delta method."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from census.fitting.estimation import Count, Estimation
from census.fitting.precision import ARRAYS
from census.fitting.result import Defined, Derived, Effect, Estimate, Explained, Fixed, Parameter, Place, in_group
from census.formats.expressions import FUNCTIONS
from census.identify.general.verdict import Verdict
from census.model.definitions import ARITHMETIC, Expression, evaluate, labels_in
from census.model.moments import Moments
from census.model.table import Model

# A normal variable is within this many standard deviations of its mean with a probability of 95%.
_QUANTILE = 1.959963984540054
_OPERATIONS: dict[str, Callable[..., float]] = {**ARITHMETIC, **FUNCTIONS, "^": math.pow}


def _positions(model: Model, expression: Expression) -> dict[str, int]:
    """Return the first cell that has each of the expression's labels."""
    labels = labels_in(expression)
    return {cell.label: at for at, cell in reversed(list(enumerate(model.cells))) if cell.label in labels}


def value_of(model: Model, expression: Expression, values: np.ndarray) -> float:
    """Return an expression's value at these values of all cells, or NaN if it has none."""
    place = _positions(model, expression)

    def leaf(name: Fraction | str) -> float:
        return float(values[place[name]] if isinstance(name, str) else name)

    try:
        return evaluate(expression, leaf, _OPERATIONS)
    except (ArithmeticError, ValueError):
        return math.nan


def _finite(value: float) -> float | None:
    return float(value) + 0.0 if math.isfinite(value) else None


def _estimate(value: float, variance: float, standardised: float) -> Estimate:
    """Return a value with its test and interval. NaN stands for a number that does not exist."""
    error = math.sqrt(variance) if variance >= 0 and math.isfinite(value) else math.nan
    z = value / error if error else math.nan
    return {
        "estimate": _finite(value),
        "standard_error": _finite(error),
        "z": _finite(z),
        "p_value": _finite(math.erfc(abs(z) / math.sqrt(2))),
        "confidence_interval": [value - _QUANTILE * error, value + _QUANTILE * error] if error >= 0 else None,
        "standardised": _finite(standardised) if math.isfinite(value) else None,
    }


class Quantities:
    """`order` has the positions of the cells that are reported as parameters."""

    def __init__(self, model: Model, estimation: Estimation, order: list[int], verdict: Callable[[], Verdict]) -> None:
        self.model, self.estimation, self.order, self._verdict = model, estimation, order, verdict
        self.values = estimation.solutions[0]
        self._known = np.where(estimation.determined, self.values, np.nan)
        self._variances = np.zeros(len(self.values))
        for positions, covariance in estimation.spreads:
            self._variances[positions] = np.nan if covariance is None else covariance.diagonal()
        self._errors = np.zeros_like(estimation.variances)
        for cell, value in zip(model.cells, self._known, strict=True):
            if cell.kind == "variance":
                self._errors[cell.group, cell.nodes[0]] = value
        with np.errstate(all="ignore"):
            self._deviations = np.sqrt(estimation.variances)
            self._standardised = self._known * np.array(list(self._standardisers()))

    def _standardisers(self) -> Iterator[float]:
        """Yield each cell's factor to lavaan's `std.all`: variances become 1, and errors' covariances correlations."""
        for kind, (a, b), group, *_ in self.model.cells:
            deviations = self._deviations[group]
            if kind == "bidirected":
                yield 1 / np.sqrt(self._errors[group, a]) / np.sqrt(self._errors[group, b])
            elif kind == "directed":
                yield deviations[a] / deviations[b]
            else:
                yield deviations[a] ** (-2 if kind == "variance" else -1)

    def listed(self, values: np.ndarray) -> list[float | None]:
        """Return the values of the parameters, with None for those that are not determined."""
        return list(map(_finite, np.where(self.estimation.determined, values, np.nan)[self.order].tolist()))

    def _place(self, position: int) -> Place:
        cell = self.model.cells[position]
        place: Place = {"kind": cell.kind, "nodes": [self.model.names[node] for node in cell.nodes]}
        place.update(in_group(cell.group, self.model.groups) | ({"label": cell.label} if cell.label else {}))
        return place

    def parameters(self) -> list[Parameter]:
        numbers = np.array([self._known, self._variances, self._standardised]).T.tolist()
        counts = self.estimation.counts
        return [
            {**self._place(at), "finite": counts[at].finite, "degree": counts[at].degree, **_estimate(*numbers[at])}
            for at in self.order
        ]

    def fixed(self) -> list[Fixed]:
        """Return the cells that the model fixes at other values than zero."""
        return [
            {**self._place(at), "value": float(self.values[at]), "standardised": _finite(self._standardised[at])}
            for at in sorted(set(np.flatnonzero(self.values).tolist()) - set(self.order))
        ]

    def explained(self) -> list[Explained]:
        model = self.model
        heads = sorted(
            {(cell.group, cell.nodes[1]) for cell in model.cells if cell.kind == "directed" and cell.fixed != 0}
        )
        with np.errstate(all="ignore"):
            shares = 1 - self._errors / self._deviations**2
        return [
            {"node": model.names[node], **in_group(group, model.groups), "r_squared": _finite(shares[group, node])}
            for group, node in heads
        ]

    def _derived(
        self,
        function: Callable[[np.ndarray], float],
        gradient: dict[int, float],
        standardised: float,
        ask: Callable[[Verdict], tuple[bool | None, int | None, int | None]],
    ) -> Derived:
        """Estimate a function of the cells. `gradient` has a key for each cell that the function depends on."""
        estimation = self.estimation
        counts = [estimation.counts[position] for position in gradient]
        count = Count(True, 1) if set(counts) <= {(True, 1)} else Count(*ask(self._verdict())[:2])
        # It can be identified although its cells are not, unless these data are special.
        special = any(estimation.counts[at].finite and not estimation.determined[at] for at in gradient)
        is_known = estimation.determined[list(gradient)].all() or (count.finite and not special)
        value, others = function(self.values) if is_known else math.nan, list[float]()
        slopes, variance = np.zeros(len(self.values)), 0.0
        slopes[list(gradient)] = list(gradient.values())
        for positions, covariance in estimation.spreads:
            if (own := slopes[positions]).any():
                variance += math.nan if covariance is None else own @ covariance @ own
        for other in map(function, estimation.solutions[1:] if is_known and count.degree != 1 else []):
            if math.isfinite(other) and not any(math.isclose(other, x, rel_tol=1e-5) for x in [value, *others]):
                others.append(other)
        estimate = _estimate(value, max(float(variance), 0.0), standardised)
        return {"finite": count.finite, "degree": count.degree, **estimate, "other_values": others}

    def defined(self) -> list[Defined]:
        return [
            {"name": name, **self._expression(index, expression)}
            for index, (name, expression) in enumerate(self.model.definitions)
        ]

    def _expression(self, index: int, expression: Expression) -> Derived:
        function, gradient = partial(value_of, self.model, expression), {}
        for position in _positions(self.model, expression).values():
            step = np.zeros(len(self.values))
            step[position] = (
                1e-5 * (abs(self.values[position]) + 1e-2 * np.nan_to_num(self._variances[position]) ** 0.5) or 1e-9
            )
            gradient[position] = (function(self.values + step) - function(self.values - step)) / (2 * step[position])
        return self._derived(function, gradient, function(self._standardised), lambda verdict: verdict.defined[index])

    def effect(self, cause: int, outcome: int, group: int) -> Effect:
        """Return the total effect, which is that of setting the cause, so that no path leads back into it."""
        model, graph = self.model, self.model.diagram
        between = graph.descendants[cause] & graph.ancestors[outcome]
        edges = {
            position: cell
            for position, cell in enumerate(model.cells)
            if cell.kind == "directed" and cell.group == group and cell.nodes[1] != cause
            if all(between >> node & 1 for node in cell.nodes)
        }

        def paths(values: np.ndarray) -> np.ndarray:
            return Moments.from_cells(ARRAYS, model.n, ((cell, values[at]) for at, cell in edges.items())).paths

        sums = paths(self.values)
        gradient = {at: sums[cause, cell.nodes[0]] * sums[cell.nodes[1], outcome] for at, cell in edges.items()}
        derived = self._derived(
            lambda values: float(paths(values)[cause, outcome]),
            gradient,
            float(sums[cause, outcome] * self._deviations[group, cause])
            / float(self._deviations[group, outcome] or math.nan),
            lambda verdict: verdict.effect(cause, outcome, group),
        )
        return {"nodes": [model.names[cause], model.names[outcome]], **in_group(group, model.groups), **derived}
