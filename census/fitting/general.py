"""Fit any model as a whole: by climbs from several starts, with the exact verdict on what is identified."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from census.errors import CensusError, InputError
from census.fitting.admissibility import Fault, faults
from census.fitting.bounds import broken
from census.fitting.complex_fits import complex_fits
from census.fitting.estimation import FLAT, MAX_LISTED, Count, Estimation, Point, Spread, generalised_inverse, warnings
from census.fitting.model_objective import ModelObjective
from census.fitting.optimise import TIE, Climb, climb, curvatures, distinct, noise
from census.fitting.sample import Sample
from census.identify.general.verdict import Verdict
from census.model.table import Model

MAX_PARAMETERS = 3000
MOST_STARTS = 40
# The search may take this many Newton steps on a small model. It ends sooner if its climbs agree.
_STEPS = 2000
_RESUMPTIONS = 6


class _ModelMaxima:
    """This finds a model's maxima. A solution is an array of standardised cells, with signs chosen by `signed`."""

    def __init__(self, objective: ModelObjective, verdict: Verdict) -> None:
        self.objective, self.model, self.verdict = objective, objective.model, verdict
        self.tie = max(TIE, 10 * objective.rounding)
        moving = np.count_nonzero(objective.weights, axis=1) > 0
        answers = (verdict.cell(position) if moves else None for position, moves in enumerate(moving))
        self.counts = [Count(answer.finite, answer.degree) if answer else Count(True, 1) for answer in answers]
        self.finite = np.array([count.finite is not False for count in self.counts])
        changes = [verdict.scales.flipped_by(cell) for cell in self.model.cells] if verdict.sign_changes else []
        # Each change of sign flips these cells.
        self.flips = [np.array([mask >> i & 1 for mask in changes], bool) for i in range(len(verdict.sign_changes))]
        self._leaders = [
            self._leader(flip & moving, nodes) for flip, nodes in zip(self.flips, verdict.sign_changes, strict=True)
        ]

    def _leader(self, flipped: np.ndarray, nodes: Sequence[int]) -> int:
        """Return the cell that a change of sign is to make positive: the first loading, if there is one."""

        def demerits(position: int) -> tuple[bool, bool, bool]:
            cell = self.model.cells[position]
            shared = sum(flip[position] for flip in self.flips) > 1
            return shared, not self.finite[position], cell.kind != "directed" or cell.nodes[0] not in nodes

        return min(np.flatnonzero(flipped).tolist(), key=demerits)

    def signed(self, values: np.ndarray) -> np.ndarray:
        cells = self.objective.cells(values)
        for flip, leader in zip(self.flips, self._leaders, strict=True):
            cells = np.where(flip & (cells[leader] < 0), -cells, cells)
        for flip in self.flips if self.model.inequalities else ():
            cells = min(cells, np.where(flip, -cells, cells), key=self.breaches)
        return cells

    def breaches(self, cells: np.ndarray) -> int:
        """Count the user's inequalities that these standardised cells break."""
        return len(broken(self.model, np.where(self.finite, cells.real * self.objective.units, np.nan)))

    def faults(self, values: np.ndarray) -> list[Fault]:
        return faults(self.model, self.objective.cells(values), self.finite)

    def climbs(self) -> list[Climb]:
        """Climb from one start after another, until enough of them agree on an admissible maximum that none beats."""
        objective, climbs, size = self.objective, list[Climb](), self.objective.size
        allowed, enough = objective.affordable(_STEPS), 4 if size < 50 else 2 if size < 200 else 1
        for start in islice(objective.starts(), MOST_STARTS):
            climbs.append(climb(objective, start))
            best = min(found.discrepancy for found in climbs)
            agreeing = [found for found in climbs if found.converged and found.discrepancy < best + self.tie]
            if len(agreeing) >= enough and (len(agreeing) >= 3 * enough or not self.faults(agreeing[0].values)):
                break
            if sum(found.steps for found in climbs) > allowed * (1 if agreeing else 3) and len(climbs) > 1:
                break
        # A long and curved valley takes more steps than one climb has.
        leader = min(climbs, key=lambda found: found.discrepancy - self.tie * found.converged)
        for _ in range(_RESUMPTIONS if size < 200 else 0):
            if leader.converged:
                break
            climbs.append(leader := climb(objective, leader.values))
        return sorted(climbs, key=lambda found: found.discrepancy)

    def maxima(self, climbs: list[Climb]) -> list[list[Climb]]:
        """Group the climbs that converged by their likelihood, best first."""
        grouped: list[list[Climb]] = []
        for found in (found for found in climbs if found.converged):
            if not grouped or found.discrepancy > grouped[-1][0].discrepancy + self.tie:
                grouped.append([])
            grouped[-1].append(found)
        return grouped

    def along_flats(self, found: Climb, count: int) -> list[np.ndarray]:
        """Return the equally good parameters that are reached after steps in directions without information."""
        flat = _flat_directions(self.objective, found.values, count)
        climbs = (climb(self.objective, found.values + flat @ noise(seed, flat.shape[1]) / 20) for seed in range(8))
        return [each.values for each in climbs if abs(each.discrepancy - found.discrepancy) < self.tie / 100]

    def equal_fits(self, found: list[Climb]) -> tuple[list[np.ndarray], bool]:
        """Return the parameters that fit as well as `found`, admissible ones first, and whether those are all."""
        known, verdict = [each.values for each in found], self.verdict
        wanted = verdict.degree_up_to_sign if verdict.finite else verdict.joint(np.flatnonzero(self.finite).tolist())[2]
        seen = distinct(map(self.signed, known), self.finite)
        if len(seen) < (wanted or MAX_LISTED):
            for values in complex_fits(self.objective, known[0]):
                if len(more := distinct([*seen, self.signed(values)], self.finite)) > len(seen):
                    seen, cells = more, more[-1][self.finite]
                    if np.abs(cells.imag).max() < 1e-6 * (1 + np.abs(cells).max()):
                        real = climb(self.objective, values.real)
                        known += [real.values] * (real.discrepancy < found[0].discrepancy + self.tie)
                if len(seen) == wanted:
                    break
        known.sort(key=lambda values: (bool(self.faults(values)), self.objective.preference(values)))
        kept = [values for values in known if not self.breaches(self.signed(values))]
        return kept or known, wanted == 1 or len(seen) == wanted


def _flat_directions(objective: ModelObjective, values: np.ndarray, count: int) -> np.ndarray:
    """Return as columns the `count` directions with the least information, and any others that have none."""
    sizes, directions = curvatures(objective.derivatives(values).information)
    flat = directions[:, : max(count, np.sum(sizes < FLAT * sizes[-1]))]
    return flat / np.abs(flat).max(axis=0)


def _no_maximum(search: _ModelMaxima, escape: Climb) -> CensusError:
    objective, model = search.objective, search.model
    sizes, values = objective.coefficients(escape.values), escape.values
    largest = {index: model.cells[objective.free[index]] for index in np.argsort(-sizes)[:3] if sizes[index] > 10}
    involved = ", ".join(dict.fromkeys(model.names[node] for cell in largest.values() for node in cell.nodes))
    cause = f"the likelihood keeps rising as the estimates for {involved} run off to infinity" if largest else ""
    negative = [cell.nodes[0] for index, cell in largest.items() if cell.kind == "variance" and values[index] < 0]
    advice = f". The variance of {model.names[negative[0]]} is negative there; fixing it may help" if negative else ""
    return CensusError(
        f"no maximum was found: {cause or 'no search converged'}. That happens when these data say almost nothing "
        f"about a parameter, as with a factor whose indicators hardly correlate, or when the model fits badly{advice}"
    )


def _identified(search: _ModelMaxima, values: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """Return which cells are identified, and the variables' standardised total variances, with NaN where not.

    Where the exact verdict is silent, a short step that the data do not see tells: what it changes is not identified.
    """
    objective, step = search.objective, np.zeros(len(values))
    if rank < objective.size:
        flat = _flat_directions(objective, values, objective.size - rank)
        step = flat @ noise(0, flat.shape[1]) * 1e-6
    steady = np.abs(objective.weights @ step) < 1e-9
    determined = np.where([count.finite is None for count in search.counts], steady, search.finite)
    here, near = objective.variances(values), objective.variances(values + step)
    return determined, np.where(np.abs(near - here) < 1e-9 * (1 + np.abs(here)), here, np.nan)


def _spread(objective: ModelObjective, inverse: np.ndarray | None, sample_size: int) -> Spread:
    moving = np.flatnonzero(objective.weights.any(axis=1))
    slopes = objective.weights[moving] * objective.units[moving, None]
    return Spread(moving, None if inverse is None else slopes @ inverse @ slopes.T * 2 / sample_size)


def estimate_model(model: Model, samples: Sequence[Sample], verdict: Verdict) -> Estimation:
    if sum(cell.fixed is None for cell in model.cells) > MAX_PARAMETERS:
        raise InputError(f"the model is over the limit of {MAX_PARAMETERS:,} parameters, counted before equalities")
    objective, size = ModelObjective(model, verdict.scales.original, samples), sum(sample.size for sample in samples)
    search, notes = _ModelMaxima(objective, verdict), []
    if not (maxima := search.maxima(climbs := search.climbs())):
        raise _no_maximum(search, climbs[0])
    # Only admissible values are in the model, so a lower maximum with them comes before a higher one without.
    best = next((each for each in maxima if not all(search.faults(found.values) for found in each)), maxima[0])
    if (gain := best[0].discrepancy - climbs[0].discrepancy) > 100 * search.tie:
        what = "another maximum, which is not admissible" if climbs[0].converged else "estimates that do not converge"
        notes.append(f"The chi-square is lower by {gain * size:.3f} at {what}.")
    equal, complete = search.equal_fits(best)
    solutions = list(map(search.signed, equal))
    values = objective.parameters(solutions[0]) if search.flips else equal[0]
    information, rank = objective.derivatives(values).information, verdict.dimension
    if rank is None:
        rank = int(np.sum((sizes := curvatures(information)[0]) > FLAT * sizes[-1]))
    determined, variances = _identified(search, values, rank)
    if (inverse := generalised_inverse(information, rank)) is None:
        # Data can sit where a parameter has more values than it has generically, as with two unrelated factors.
        solutions += map(search.signed, search.along_flats(best[0], objective.size - rank + 1))
        shaky = determined & [
            len(distinct(solutions, i)) > (degree or 2) for i, (_, degree) in enumerate(search.counts)
        ]
        determined &= ~shaky
        variances[:, sorted(model.latent)] *= np.nan if shaky.any() else 1
        notes += warnings("the model", bool(shaky.any()), singular=True)
    solutions = distinct(solutions, determined)
    flips = [
        (nodes, flip)
        for nodes, flip in zip(verdict.sign_changes, search.flips, strict=True)
        if (flip & determined).any() and not search.breaches(np.where(flip, -solutions[0], solutions[0]))
    ]
    up_to_sign, listed = len(solutions), len(solutions) << len(flips) <= MAX_LISTED
    for _, flip in flips if listed else ():
        solutions += [np.where(flip, -cells, cells) for cells in solutions]
    peaks = [(each[0].discrepancy, solutions[0] if each is best else search.signed(each[0].values)) for each in maxima]
    implied, misfit = objective.implied(values), best[0].discrepancy - objective.floor
    is_open = any(count.finite is not False and count.degree is None for count in search.counts)
    return Estimation(
        solutions=[cells * objective.units for cells in solutions],
        up_to_sign=up_to_sign,
        solutions_complete=complete and listed,
        determined=determined,
        counts=search.counts,
        spreads=[_spread(objective, inverse, size)],
        covariances=[covariance for covariance, _ in implied],
        means=[means for _, means in implied],
        variances=variances * objective.scales**2,
        misfit=misfit,
        dimension=rank,
        standing="global" if misfit < search.tie else "best_found",
        points=[Point(height - best[0].discrepancy, True, cells * objective.units) for height, cells in peaks],
        sign_changes=tuple(nodes for nodes, _ in flips),
        notes=notes,
        undecided=["dimension"] * (verdict.dimension is None) + ["parameters"] * is_open,
    )
