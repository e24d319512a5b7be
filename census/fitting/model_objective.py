"""Compute the likelihood of a whole model in standard units, so that no scale or mean affects the search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from census.criteria.global_id import is_injective
from census.errors import InputError
from census.fitting.estimation import FLAT, units_of
from census.fitting.objective import Group, Objective
from census.fitting.optimise import noise
from census.fitting.precision import ARRAYS, is_definite
from census.fitting.sample import Sample
from census.fitting.starts import Guesser, guess, instrumented_guess
from census.model.moments import Moments
from census.model.parametrisation import Parametrisation
from census.model.table import Cell, Model

_REPAIRS = 40


class ModelObjective(Objective):
    """The standardised cells are `offset` + `weights` @ θ. Variable number `model.n` is the one that is always 1."""

    def __init__(self, model: Model, parametrisation: Parametrisation, samples: Sequence[Sample]) -> None:
        total = sum(sample.size for sample in samples)
        self.model, self.free = model, list(parametrisation.free)
        self.scales, pooled = guess(model, np.sum([each.covariance * (each.size / total) for each in samples], 0))
        self.units = units_of(model.cells, self.scales)
        self._guesses = [pooled] if len(samples) == 1 else [self._by_group(guess, samples), pooled]
        if not model.latent and not is_injective(model.diagram):
            self._guesses.insert(1, self._by_group(instrumented_guess, samples))
        self.offset = np.array([float(affine.constant) for affine in parametrisation.cells]) / self.units
        self.weights = np.zeros((len(model.cells), len(self.free)))
        for position, affine in enumerate(parametrisation.cells):
            for index, weight in affine.terms:
                self.weights[position, index] = float(weight) * self.units[self.free[index]] / self.units[position]
        self.kinds = np.array([model.cells[position].kind for position in self.free], dtype=str)
        if model.has_means:
            self._centre_predictors(samples)
        groups = [self._group(index, sample, sample.size / total) for index, sample in enumerate(samples)]
        super().__init__(groups, len(self.free))

    def _by_group(self, guesser: Guesser, samples: Sequence[Sample]) -> np.ndarray:
        """Guess each group's cells from its own data, as a loading may have another size or sign in each."""
        cells, values = self.model.cells, np.zeros(len(self.units))
        for group, sample in enumerate(samples):
            own = [position for position, cell in enumerate(cells) if cell.group == group]
            table = tuple(cells[position] for position in own)
            scales, guessed = guesser(replace(self.model, cells=table), sample.covariance)
            values[own] = guessed * units_of(table, scales)
        return values / self.units

    def _centre_predictors(self, samples: Sequence[Sample]) -> None:
        """Let a free intercept stand for the value at the predictors' means, which is independent of their slopes."""
        cells, uses = self.model.cells, np.count_nonzero(self.weights, axis=0)
        intercepts = {
            (cells[position].group, cells[position].nodes[0]): position
            for index, position in enumerate(self.free)
            if cells[position].kind == "intercept" and uses[index] == 1
        }
        place = {node: i for i, node in enumerate(self.model.observed)}
        for position, (kind, (tail, head), group, *_) in enumerate(cells):
            means = samples[group].means
            if kind == "directed" and tail in place and (group, head) in intercepts and means is not None:
                self.weights[intercepts[group, head]] -= self.weights[position] * means[place[tail]] / self.scales[tail]

    def _group(self, index: int, sample: Sample, share: float) -> Group:
        model, observed = self.model, list(self.model.observed)
        n, p, scales = model.n + model.has_means, len(observed), self.scales[observed]
        cells = {
            position: Cell("directed", (model.n, cell.nodes[0])) if cell.kind == "intercept" else cell
            for position, cell in enumerate(model.cells)
            if cell.group == index
        }
        base = Moments.from_cells(ARRAYS, n, ((cell, self.offset[position]) for position, cell in cells.items()))
        view, moments = np.eye(n)[:, observed + [model.n] * model.has_means], np.eye(p + model.has_means)
        moments[:p, :p] = sample.covariance / np.outer(scales, scales)
        if model.has_means and sample.means is not None:
            # What is observed is each variable less its sample mean, so that large means cost no digits.
            base.errors[-1, -1], view[-1, :p] = 1, -sample.means / scales
        moving = [position for position in cells if self.weights[position].any()]
        seen = view if model.latent or model.has_means else None
        return Group(base, [cells[position] for position in moving], moments, seen, self.weights[moving], share)

    def cells(self, values: np.ndarray) -> np.ndarray:
        """Return the standardised value of every cell."""
        return self.offset + self.weights @ values

    def parameters(self, cells: np.ndarray) -> np.ndarray:
        """Return the parameters that come nearest to giving these standardised cells."""
        if np.count_nonzero(self.weights, axis=1).max(initial=0) <= 1:
            return (cells - self.offset) @ self.weights / np.sum(self.weights**2, axis=0)
        return np.linalg.lstsq(self.weights, cells - self.offset)[0]

    def _all_moments(self, values: np.ndarray) -> list[Moments]:
        """Return each group's standardised moments of the model's own variables."""
        n, extended = self.model.n, (group.moments(values) for group in self.groups)
        return [
            Moments(ARRAYS, each.structure[:n, :n], each.errors[:n, :n], -each.structure[n:, :n]) for each in extended
        ]

    def variances(self, values: np.ndarray) -> np.ndarray:
        """Return the standardised total variance of each variable in each group."""
        return np.array([moments.covariance.diagonal() for moments in self._all_moments(values)])

    def implied(self, values: np.ndarray) -> list[tuple[np.ndarray, np.ndarray | None]]:
        """Return each group's observed covariances, and its means if the model has them, in the data's units."""
        observed = list(self.model.observed)
        scales, found = self.scales[observed], []
        for moments in self._all_moments(values):
            covariance = (moments.covariance + moments.covariance.T)[np.ix_(observed, observed)] / 2
            means = moments.means[0, observed] * scales if self.model.has_means else None
            found.append((covariance * np.outer(scales, scales), means))
        return found

    def coefficients(self, values: np.ndarray) -> np.ndarray:
        return np.abs(values) * (self.kinds != "intercept")

    def starts(self) -> Iterator[np.ndarray]:
        """Yield the guesses, and then seeded changes of them, from slight to large, for ever."""
        guesses = [each for cells in self._guesses if (each := self._usable(self.parameters(cells))) is not None]
        if not guesses:
            raise InputError(
                "the model's fixed values leave the observed variables no positive definite covariance matrix; "
                "is an error variance fixed at 0, or a covariance too large for its variances?"
            )
        yield from guesses
        for number, first in enumerate(cycle(guesses)):
            change = (0.2, 0.5, 1.0)[min(number // 2, number % 3)] * noise(number, self.size)
            changed = np.where(self.kinds == "directed", first + change, first * np.exp(change))
            yield first if (usable := self._usable(changed)) is None else usable

    def _usable(self, values: np.ndarray) -> np.ndarray | None:
        """Shrink covariances, and then all else but variances, until Σ is positive definite. Then fit the means."""
        for repair in range(_REPAIRS):
            if np.isfinite(self.discrepancy(values)) and all(
                is_definite(each - np.diag(FLAT * each.diagonal())) for each, _ in self.implied(values)
            ):
                break
            late = repair > 5
            values = values * np.select(
                [self.kinds == "bidirected", self.kinds == "variance"], [0.6, 1 + late], 1 - 0.1 * late
            )
        else:
            return None
        if (means := self.kinds == "intercept").any():
            # The discrepancy is quadratic in the intercepts, so one Newton step finds their best values.
            gradient, _, information = self.derivatives(values)
            values = values.copy()
            values[means] -= np.linalg.lstsq(information[np.ix_(means, means)], gradient[means], rcond=1e-12)[0]
        return values
