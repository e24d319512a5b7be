"""Fit a mixed graph one component at a time, since its likelihood is a product over them."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product
from typing import get_args

import numpy as np
from flint import ctx

from census.criteria.global_id import is_injective
from census.errors import CensusError, InputError, LimitReached
from census.fitting.collinear import CollinearObjective, is_collinear
from census.fitting.equal_fits import Attempt, equal_fits
from census.fitting.estimation import (
    MAX_LISTED,
    Count,
    Estimation,
    Point,
    Spread,
    Standing,
    generalised_inverse,
    units_of,
    warnings,
)
from census.fitting.graph_objective import GraphObjective
from census.fitting.maxima import Landscape, explore, sharpened
from census.fitting.optimise import distinct
from census.fitting.precision import ARRAYS, BITS, floats, is_precise
from census.fitting.sample import Sample, standardised
from census.graph.decompose import Component, mixed_components
from census.identify.degree import dimension, parameter_count
from census.identify.parameters import ParameterDegrees, parameter_degrees
from census.identify.solutions import UNDECIDED
from census.kernels.bits import members
from census.model.moments import Moments
from census.model.table import Cell, Model

MAX_COMPONENT_PARAMETERS = 1500
# A standardised estimate below this is taken as zero.
_NOISE = 1e-14


@dataclass
class _ComponentFit:
    """This is a component's fit, in standard units. `solutions` fit equally well and best, the reported one first."""

    component: Component
    objective: GraphObjective
    landscape: Landscape
    cells: list[Cell]
    degrees: list[int | None]
    determined: np.ndarray
    solutions: list[np.ndarray]
    all_solutions: bool

    def covariance(self, fitted: np.ndarray, sample_size: int) -> np.ndarray | None:
        """Invert the expected information, which is the Hessian if the sample is the whole model's Σ."""
        values, sample = self.solutions[0], fitted[np.ix_(self.component.nodes, self.component.nodes)]
        if isinstance(self.objective, CollinearObjective) and not is_precise(values):
            whitened = CollinearObjective(
                self.component.graph, self.objective.block, floats(sample), self.objective.rank
            )
            whitened.derivatives(values)
            return whitened.basis @ whitened.basis.T * 2 / sample_size
        expected = GraphObjective(
            self.component.graph, self.objective.block, sample if is_precise(values) else floats(sample)
        )
        return generalised_inverse(expected.derivatives(values).hessian * sample_size / 2, self.landscape.rank)

    def options(self) -> list[Point]:
        """Return the critical points, each with the parameters that would be reported for it."""
        best, found = next(point for point in self.landscape.points if point.solutions), []
        for point in self.landscape.points:
            solutions = self.solutions if point is best else sorted(point.solutions, key=self.objective.preference)
            loss, values = point.discrepancy - best.discrepancy, next(iter(solutions), None)
            found.append(Point(loss, point.local_maximum, values, point.on_boundary))
        return found


def _fit_part(
    component: Component, correlations: np.ndarray, degrees: ParameterDegrees, attempt: Attempt, thorough: bool
) -> _ComponentFit:
    nodes = component.nodes
    block = sum(1 << i for i, node in enumerate(nodes) if component.block >> node & 1)
    objective = GraphObjective(component.graph, block, correlations[np.ix_(nodes, nodes)])
    cells = [Cell(cell.kind, (nodes[cell.nodes[0]], nodes[cell.nodes[1]])) for cell in objective.cells]
    counts = [(degrees.coefficients if cell.kind == "directed" else degrees.errors)[cell.nodes] for cell in cells]
    rank = dimension(component.graph) - len(nodes) + block.bit_count() if block.bit_count() > 1 else objective.size
    graph, landscape = component.graph, None
    if block.bit_count() == 1 or not is_collinear(objective.sample):
        landscape = explore(objective, rank, attempt, thorough)
    # A globally identifiable model is closed, so it has a maximum even if the plain search saw none.
    if not landscape or (not landscape.has_maximum(objective.rounding) and is_injective(graph)):
        objective = CollinearObjective(graph, block, objective.sample, rank)
        landscape = explore(objective, rank, attempt, thorough)
    solutions = next((point.solutions for point in landscape.points if point.solutions), [])
    # Data can sit where a parameter has more values than it has generically, as with an irrelevant instrument.
    seen = [len(distinct(solutions, i)) for i in range(objective.size)]
    determined = np.array(
        [count == UNDECIDED or (count or 0) >= max(found, 1) for count, found in zip(counts, seen, strict=True)]
    )
    complete = all(count in (1, None) for count in counts)
    if solutions and not complete and None not in counts:
        with suppress(LimitReached):
            if solved := equal_fits(objective, objective.moments(solutions[0]), attempt):
                solutions = [solutions[0], *(sharpened(objective, values, landscape.rank) for values in solved)]
                complete = True
    solutions = distinct(sorted(solutions, key=objective.preference), determined)
    return _ComponentFit(component, objective, landscape, cells, counts, determined, solutions, complete)


def _block_names(part: _ComponentFit, model: Model) -> str:
    return ", ".join(model.names[node] for node in members(part.component.block))


def _require_maximum(part: _ComponentFit, model: Model) -> None:
    if not part.landscape.has_maximum(part.objective.rounding):
        if isinstance(part.objective, CollinearObjective):
            raise CensusError(
                f"no maximum was found for {_block_names(part, model)}: these variables and their causes are too "
                "nearly collinear in the data"
            )
        raise CensusError(
            f"no maximum was found for {_block_names(part, model)}: the likelihood keeps rising as estimates run off "
            "to infinity or too far to be computed, as it does when an instrument is unrelated, or almost so, to the "
            "variable that it should move"
        )


def _warnings(part: _ComponentFit, spread: Spread, model: Model) -> list[str]:
    shaky = any(degree is not None and not shown for degree, shown in zip(part.degrees, part.determined, strict=True))
    return warnings(_block_names(part, model), shaky, spread.covariance is None)


class _CellTable:
    """This puts the components' standardised values into the model's table, and derives the free intercepts."""

    def __init__(self, model: Model, parts: list[_ComponentFit], sample: Sample) -> None:
        self.model, self.sample, self.scales = model, sample, np.sqrt(sample.covariance.diagonal())
        self.place = {cell[:2]: position for position, cell in enumerate(model.cells)}
        self.units = units_of(model.cells, self.scales)
        self.positions = [np.array([self.place[cell[:2]] for cell in part.cells]) for part in parts]
        self.order = np.concatenate(self.positions)
        # Each intercept has the positions of the edges into its node and the means of their tails.
        self.intercepts: dict[int, tuple[list[int], np.ndarray]] = {}
        for node in range(model.n if model.has_means else 0):
            assert sample.means is not None
            tails = list(members(model.diagram.parents[node]))
            edges = [self.place["directed", (tail, node)] for tail in tails]
            self.intercepts[self.place["intercept", (node, node)]] = edges, sample.means[tails]

    def values(self, pieces: Sequence[np.ndarray]) -> np.ndarray:
        values = np.zeros(len(self.units))
        values[self.order] = np.concatenate(list(map(floats, pieces)))
        values = np.where(np.abs(values) < _NOISE, 0, values) * self.units
        for position, (edges, means) in self.intercepts.items():
            assert self.sample.means is not None
            values[position] = self.sample.means[self.model.cells[position].nodes[0]] - values[edges] @ means
        return values

    def spread(self, positions: np.ndarray, covariance: np.ndarray | None, errors: np.ndarray) -> Spread:
        """Give a component's covariance matrix its units, and add the component's intercepts."""
        nodes = [cell.nodes[0] for cell in map(self.model.cells.__getitem__, positions) if cell.kind == "variance"]
        added = [self.place["intercept", (node, node)] for node in nodes if self.intercepts]
        if covariance is not None:
            covariance = covariance * np.outer(self.units[positions], self.units[positions])
        if covariance is not None and added:
            slopes = np.zeros((len(added), len(self.units)))
            for row, (edges, means) in zip(slopes, map(self.intercepts.__getitem__, added), strict=True):
                row[edges] = -means
            slopes = np.vstack([np.eye(len(positions)), slopes[:, positions]])
            covariance = slopes @ covariance @ slopes.T
            covariance[-len(added) :, -len(added) :] += errors[np.ix_(nodes, nodes)] / self.sample.size
        return Spread(np.array([*positions, *added]), covariance)

    def counts(self, parts: list[_ComponentFit]) -> tuple[list[Count], np.ndarray]:
        """Return how many values each cell has, and whether it gets a number."""
        counts, determined = [Count(True, 1)] * len(self.units), np.ones(len(self.units), dtype=bool)
        determined[self.order] = np.concatenate([part.determined for part in parts])
        for position, degree in zip(self.order, (d for part in parts for d in part.degrees), strict=True):
            counts[position] = Count(degree is not None, None if degree == UNDECIDED else degree)
        for position, (edges, _) in self.intercepts.items():
            degrees = {counts[edge].degree for edge in edges} - {1}
            degree = degrees.pop() if len(degrees) == 1 else None if degrees else 1
            counts[position] = Count(all(counts[edge].finite for edge in edges), degree)
            determined[position] = determined[edges].all()
        return counts, determined

    def points(self, parts: list[_ComponentFit]) -> list[Point]:
        """Combine one critical point of each component in every way. The result is a maximum if all of them are."""
        combined: list[tuple[float, tuple[Point, ...]]] = [(0.0, ())]
        for options in map(_ComponentFit.options, parts):
            extended = [(loss + point.loss, (*points, point)) for loss, points in combined for point in options]
            combined = sorted(extended, key=lambda found: found[0])[:MAX_LISTED]
        listed = []
        for loss, points in combined:
            pieces = [point.values for point in points if point.values is not None]
            values = self.values(pieces) if len(pieces) == len(parts) else None
            is_maximum = all(point.local_maximum for point in points)
            listed.append(Point(loss, is_maximum, values, any(point.on_boundary for point in points)))
        return listed


@ctx.workprec(BITS)
def estimate_graph(model: Model, sample: Sample, attempt: Attempt, thorough: bool) -> Estimation:
    """Fit a mixed graph, with or without free intercepts. If `thorough`, seek all critical points in any case."""
    if any(parameter_count(part.graph) > MAX_COMPONENT_PARAMETERS for part in mixed_components(model.diagram)):
        raise InputError(f"a mixed component is over the limit of {MAX_COMPONENT_PARAMETERS} parameters")
    graph, (scales, correlations) = model.diagram, standardised(sample.covariance)
    degrees = parameter_degrees(graph, quick=True)
    if not degrees.decided:
        with suppress(LimitReached):
            degrees = attempt(parameter_degrees, graph)
    parts = [_fit_part(part, correlations, degrees, attempt, thorough) for part in mixed_components(graph)]
    for part in parts:
        _require_maximum(part, model)
    # Σ is formed in high precision if some component's estimates are.
    dtype = np.result_type(*{part.solutions[0].dtype for part in parts})
    arithmetic = ARRAYS._replace(zeros=lambda rows, columns: np.zeros((rows, columns), dtype))
    cells = (pair for part in parts for pair in zip(part.cells, part.solutions[0], strict=True))
    moments = Moments.from_cells(arithmetic, graph.n, cells)
    fitted = (moments.covariance + moments.covariance.T) / 2
    table, units = _CellTable(model, parts, sample), np.outer(scales, scales)
    spreads = [
        table.spread(positions, part.covariance(fitted, sample.size), floats(moments.errors) * units)
        for part, positions in zip(parts, table.positions, strict=True)
    ]
    counts, determined = table.counts(parts)
    choices, landscapes = [part.solutions for part in parts], [part.landscape for part in parts]
    solutions = list(map(table.values, islice(product(*choices), MAX_LISTED)))
    ml_degrees = [landscape.ml_degree for landscape in landscapes]
    # Each component counts 1 for each of its nodes, as a perfect fit does.
    misfit = sum(part.objective.discrepancy(part.solutions[0]) - part.objective.graph.n for part in parts)
    return Estimation(
        solutions=solutions,
        up_to_sign=len(solutions),
        solutions_complete=all(part.all_solutions for part in parts) and math.prod(map(len, choices)) <= MAX_LISTED,
        determined=determined,
        counts=counts,
        spreads=spreads,
        covariances=[floats(fitted) * units],
        means=[sample.means if model.has_means else None],
        variances=(floats(fitted) * units).diagonal()[None],
        misfit=misfit - float(np.linalg.slogdet(correlations)[1]),
        dimension=sum(landscape.rank for landscape in landscapes) + len(table.intercepts),
        standing=min((landscape.standing for landscape in landscapes), key=get_args(Standing).index),
        points=table.points(parts),
        points_complete=all(landscape.complete for landscape in landscapes)
        and math.prod(len(landscape.points) for landscape in landscapes) <= MAX_LISTED,
        ml_degree=None if None in ml_degrees else math.prod(filter(None, ml_degrees)),
        may_have_boundary=any(landscape.may_have_boundary for landscape in landscapes),
        notes=[note for part, spread in zip(parts, spreads, strict=True) for note in _warnings(part, spread, model)],
        undecided=["ml_degree"] * (None in ml_degrees) + ["parameters"] * (not degrees.decided),
    )
