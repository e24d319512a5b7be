"""Decide whether a model and each quantity in it are identified, and in how many ways.

All is decided at a random point modulo a prime. Linear steps come first, then the Jacobian of the parameters that they
leave. An infinite fibre is cut down to finitely many points by fixing its coordinates, which leaves the number of
values of each finitely determined quantity as it is. What is still open then goes to a Gröbner basis.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from math import inf
from typing import Any, NamedTuple, TypeVar

from flint import nmod

from census.errors import LimitReached
from census.identify.general import quantities
from census.identify.general.equations import Equations
from census.identify.general.linear import LinearSteps
from census.identify.general.point import ModelPoint
from census.identify.general.quantities import Quantity
from census.identify.general.scales import Scales, independent
from census.identify.general.solutions import Solutions, solutions
from census.identify.general.tangents import Directions, directions
from census.kernels.bits import mask_of
from census.kernels.field import PRIME, SMALL_PRIMES
from census.model.table import Model
from census.work_limit import WorkLimit
from census.worker import Budget

Result = TypeVar("Result")

# The work that each stage may do in the caller's process, where it cannot be stopped. It is under half a second.
QUICK_WORK = 400_000


class Answer(NamedTuple):
    """This says if a quantity has finitely many values, how many, and how many up to sign. None is open or infinite."""

    finite: bool | None
    degree: int | None = None
    up_to_sign: int | None = None


def _steps(scales: Scales, seed: int = 0, prime: int = PRIME) -> LinearSteps:
    return LinearSteps(Equations(scales.point(seed, prime)), scales.markers, WorkLimit(inf))


def _directions(steps: LinearSteps) -> tuple[Directions, bool]:
    """Return the directions, and whether linear steps settled every parameter."""
    steps.run(thoroughly=False)
    return directions(steps.equations.point, steps.open_parameters, steps.limit), not steps.open_parameters


def _directions_without_limit(model: Model) -> tuple[Directions, bool]:
    return _directions(_steps(Scales(model)))


def _solutions_without_limit(model: Model, fixed: tuple[int, ...]) -> list[Solutions]:
    """Singular's primes are small, so a count is accepted only if independent points over two of them agree on it."""
    scales = Scales(model)
    found: list[Solutions] = []
    for seed, prime in enumerate(SMALL_PRIMES):
        steps = _steps(scales, seed, prime)
        steps.fix(fixed)
        latest = solutions(steps)
        if twins := [earlier for earlier in found if earlier.points == latest.points]:
            return [twins[0], latest]
        found.append(latest)
    raise LimitReached("independent points keep disagreeing on the number of solutions")


class Verdict:
    """This computes each answer when it is first read.

    What is not quick runs within the budget or, if `unlimited`, in this process for any time. Else it stays undecided.
    """

    def __init__(self, model: Model, budget: Budget | None = None, unlimited: bool = False) -> None:
        self.model, self.budget, self.unlimited = model, budget, unlimited
        self.scales = Scales(model)
        self.parameters = len(self.scales.original.free)
        # The last limit that left an answer undecided.
        self.limit: LimitReached | None = None
        self.work_done, self.used_worker = 0, False

    def _decide(self, quick: Callable[[], Result], thorough: Callable[..., Result], *arguments: Any) -> Result | None:
        self.steps.limit = quick_work = WorkLimit(QUICK_WORK)
        try:
            try:
                return quick()
            except LimitReached:
                if self.unlimited:
                    return thorough(self.model, *arguments)
                if self.budget is None:
                    raise LimitReached("a quick attempt leaves out what takes seconds") from None
                self.used_worker = True
                return self.budget.attempt(thorough, self.model, *arguments)
        except LimitReached as limit:
            self.limit = limit
            return None
        finally:
            self.work_done += int(QUICK_WORK - quick_work.left)

    @cached_property
    def steps(self) -> LinearSteps:
        return _steps(self.scales)

    @property
    def point(self) -> ModelPoint:
        return self.steps.equations.point

    @cached_property
    def _ranked(self) -> tuple[Directions, bool] | None:
        def quick() -> tuple[Directions, bool]:
            if self.unlimited:
                self.steps.limit = WorkLimit(inf)
            return _directions(self.steps)

        return self._decide(quick, _directions_without_limit)

    @property
    def directions(self) -> Directions | None:
        return self._ranked[0] if self._ranked else None

    @cached_property
    def solutions(self) -> list[Solutions] | None:
        """Return the points of the fibre, or of a slice through it, over one large prime or two small ones."""
        if self._ranked is None:
            return None
        if self._ranked[1]:
            return [Solutions(PRIME, self.point.roots, {}, [])]
        fixed = self._ranked[0].free

        def quick() -> list[Solutions]:
            self.steps.fix(fixed)
            return [solutions(self.steps)]

        return self._decide(quick, _solutions_without_limit, fixed)

    @property
    def dimension(self) -> int | None:
        return self.parameters - len(self.directions.free) if self.directions else None

    @property
    def degrees_of_freedom(self) -> int | None:
        return None if self.dimension is None else self.model.moment_count - self.dimension

    @property
    def finite(self) -> bool | None:
        if self.parameters > self.model.moment_count:
            return False
        return not self.directions.free if self.directions else None

    @property
    def degree(self) -> int | None:
        return self.solutions[0].points << len(self.scales.rescaled) if self.finite and self.solutions else None

    @property
    def degree_up_to_sign(self) -> int | None:
        return self.degree and self.degree >> len(self.scales.flips)

    @property
    def identified(self) -> bool | None:
        """Say whether there is one solution up to sign."""
        return self.finite and (None if self.degree is None else self.degree_up_to_sign == 1)

    @property
    def sign_changes(self) -> tuple[tuple[int, ...], ...]:
        """Return the latent variables that each generator of the sign changes flips together, in any group."""
        return tuple(self.scales.variables(flip) for flip in self.scales.flips)

    @cached_property
    def open_cells(self) -> list[int]:
        return [position for position, affine in enumerate(self.scales.original.cells) if affine.terms]

    def cell(self, position: int) -> Answer:
        return self.answer(quantities.of_cell(position), has_parity=True)

    def joint(self, positions: Iterable[int]) -> Answer:
        return self.answer(quantities.of_cells(tuple(positions)))

    def effect(self, cause: int, outcome: int, group: int = 0) -> Answer:
        return self.answer(quantities.of_effect(self.model, cause, outcome, group))

    @cached_property
    def defined(self) -> list[Answer]:
        return [self.answer(quantities.of_expression(self.model, each.expression)) for each in self.model.definitions]

    @cached_property
    def _random_direction(self) -> dict[int, int]:
        assert self.directions
        speed = {parameter: self.point.draw() for parameter in self.directions.free}
        rates = self.directions.rates.items()
        return {parameter: sum(speed[x] * each for x, each in row.items()) % PRIME for parameter, row in rates}

    def value(self, quantity: Quantity) -> nmod:
        """Return the value at the random point."""
        return quantities.value_and_rate(quantity, self.scales, self.point, {})[0]

    @cached_property
    def cell_rates(self) -> dict[int, dict[int, int]]:
        """Return each moving cell's derivatives by the fibre's coordinates, up to a factor."""
        assert self.directions
        point, rates, found = self.point, self.directions.rates, {}
        for position in self.open_cells:
            terms = self.scales.parametrisation.cells[position].terms
            gradient = [(index, point.arithmetic.number(weight)) for index, weight in terms if index in rates]
            for square, weight in self.scales.weights(self.model.cells[position]).items():
                gradient.append((square, -weight * point.cell_values[position] / (2 * point.values[square])))
            total: dict[int, int] = {}
            for index, slope in gradient:
                total |= {x: int(slope * rate + total.get(x, 0)) for x, rate in rates.get(index, {}).items()}
            if any(total.values()):
                found[position] = {x: rate for x, rate in total.items() if rate}
        return found

    def is_finite(self, quantity: Quantity) -> bool | None:
        if self.directions is None:
            return None
        if self.directions.rates.keys().isdisjoint(quantities.parameters_in(self.scales, quantity.positions)):
            return True
        return not quantities.value_and_rate(quantity, self.scales, self.point, self._random_direction)[1]

    def _flips_of(self, positions: tuple[int, ...]) -> list[set[int]]:
        """Return generators of the sign changes of some cells, each as the cells that it flips."""
        flipped_by = [self.scales.flipped_by(self.model.cells[position]) for position in positions]
        patterns = [
            {position for position, flips in zip(positions, flipped_by, strict=True) if flips >> flip & 1}
            for flip in range(max(flipped_by, default=0).bit_length())
            if any(flips >> flip & 1 for flips in flipped_by)
        ]
        return [patterns[index] for index in independent(map(mask_of, patterns))]

    def answer(self, quantity: Quantity, has_parity: bool = False) -> Answer:
        """Count a quantity's values. It `has_parity` if it is not zero and sign changes can only negate it."""
        finite = None
        try:
            if not has_parity:
                self.value(quantity)  # An expression that divides by zero has no values to count.
            if not (finite := self.is_finite(quantity)):
                return Answer(finite)
            flips, involved = (
                self._flips_of(quantity.positions),
                quantities.parameters_in(self.scales, quantity.positions),
            )
            if (has_parity or not flips) and self._are_constant(involved):
                return Answer(True, 1 + bool(flips), 1)
            counts = {quantities.count_values(quantity, self.scales, each, flips) for each in self.solutions or ()}
            return Answer(True, *counts.pop()) if len(counts) == 1 else Answer(True)
        except LimitReached as limit:
            self.limit = limit
        except ZeroDivisionError:
            self.limit = LimitReached("an expression divides by zero or takes its logarithm")
        return Answer(finite)

    def _are_constant(self, parameters: set[int]) -> bool:
        """Say whether the parameters are shown to have one value on the fibre, or on the slice through it."""
        if not parameters.isdisjoint(self.steps.open_parameters) and self.solutions:
            return all(parameters.isdisjoint(each.changes) for each in self.solutions)
        return parameters.isdisjoint(self.steps.open_parameters)
