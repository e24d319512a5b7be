"""Find the directions in which the parameters can move while the observed moments stay as they are."""

from collections.abc import Collection
from dataclasses import dataclass

from census.algebra.pivots import relations
from census.identify.general.point import ModelPoint
from census.work_limit import WorkLimit


@dataclass(frozen=True)
class Directions:
    """The parameters `free` are coordinates on the fibre. `rates` has the derivatives by them of each one that moves.

    Both the keys of `rates` and those of its values are parameters, and no derivative that is zero is listed.
    """

    free: tuple[int, ...]
    rates: dict[int, dict[int, int]]


def directions(point: ModelPoint, unsettled: Collection[int], limit: WorkLimit) -> Directions:
    """Return the null space of the Jacobian, given that only the parameters `unsettled` can move."""
    model, positions = point.model, point.parametrisation.free

    def rank_of(index: int) -> tuple[int, int]:
        """The last columns become the coordinates. Once coefficients are fixed, the other equations are linear."""
        return -1 if positions[index] < 0 else model.cells[positions[index]].kind == "directed", index

    order, rows = sorted(unsettled, key=rank_of), min(len(unsettled), model.moment_count)
    limit.spend(rows * (len(order) + 3 * model.n * model.groups) // 2 + rows * len(order) ** 2 // 500)
    basis = relations(point.jacobian(point.probes(rows), order))
    rates: dict[int, dict[int, int]] = {}
    for free, direction in basis.items():
        for column, rate in direction.items():
            rates.setdefault(order[column], {})[order[free]] = rate
    return Directions(tuple(order[column] for column in basis), rates)
