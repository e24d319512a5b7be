"""Order the coefficients into a node so that each one's formula needs the fewest instruments."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from census.algebra.pivots import field_matrix, independent_rows, reduced_form, rows_of
from census.graph.structure import union_over
from census.identify.formulas.expression import WRITTEN_ORDER, Ratio
from census.identify.formulas.linear import covariance_minors
from census.identify.formulas.point import Combination, FormulaPoint
from census.kernels.bits import mask_of
from census.kernels.field import PRIME


class Step(NamedTuple):
    """The equations of `rows` determine the coefficient of `cause`, with those of `given` as further unknowns."""

    cause: int
    rows: list[Combination]
    given: list[int]

    def ratio(self, outcome: Combination) -> Ratio:
        """Return the coefficient in the regression of `outcome`, by Cramer's rule."""
        k, columns = len(self.given), [outcome.point.variables[node] for node in (*self.given, self.cause)]
        return Ratio(*covariance_minors(self.rows, [*columns, outcome], [[*range(k), k + 1], [*range(k), k]]))


def _distance_from(point: FormulaPoint, tails: list[int]) -> Callable[[Combination], int]:
    """Return an order of instruments: the tails' own, then those of their parents and siblings, then others.

    Denominators then hold variances and the model's own edges, and no covariance that may well be zero in the data.
    In a regression they are principal minors.
    """
    graph, own = point.graph, mask_of(tails)
    adjacent = union_over(graph.parents, own) | union_over(graph.siblings, own)
    # In a large system, residuals in the place of variables would double the formulas' length.
    per_parent = 2 if len(tails) <= WRITTEN_ORDER else 0

    def distance(row: Combination) -> int:
        node = row.node
        if row.cost[1] > 1 + per_parent * graph.parents[node].bit_count():
            return 3
        return 0 if own >> node & 1 else 1 if adjacent >> node & 1 else 2

    return distance


def _equations(rows: list[Combination], tails: list[int]) -> list[list[int]]:
    return [[row.covariances[tail] for tail in tails] for row in rows]


def _first_independent(rows: list[Combination], tails: list[int]) -> list[Combination]:
    """Return the first rows that give independent equations. They are seldom far down the list."""
    length = len(tails) + 2
    while True:
        rows[0].point.work.spend(min(length, len(rows)) * len(tails))
        chosen = independent_rows(_equations(rows[:length], tails))
        if len(chosen) == len(tails) or length >= len(rows):
            return [rows[i] for i in chosen]
        length *= 2


def _recipes(rows: list[Combination], tails: list[int]) -> dict[int, list[int]]:
    """Return a recipe for each tail that the independent `rows` determine: the weights of equations that isolate it."""
    equations = _equations(rows, tails)
    pivots: Sequence[int] = range(len(tails))
    determined = pivots
    if len(rows) < len(tails):
        pivots, reduced = reduced_form(field_matrix(equations))
        free = [column for column in range(len(tails)) if column not in pivots]
        determined = [i for i in range(len(rows)) if not any(reduced[i, column] for column in free)]
        equations = [[equation[pivot] for pivot in pivots] for equation in equations]
    inverse = rows_of(field_matrix(equations).inv()) if determined else []
    return {tails[pivots[i]]: inverse[i] for i in determined}


def _given(used: list[Combination], tails: list[int]) -> list[int]:
    """Return the first tails whose columns span all those of `tails` in the equations `used`, which are one more."""
    if not 1 < len(used) <= len(tails):
        return tails[: len(used) - 1]
    present = [tail for tail in tails if any(row.covariances[tail] for row in used)]
    if len(present) < len(used):
        return present
    return [present[j] for j in reduced_form(field_matrix(_equations(used, present)))[0]]


def linear_steps(tails: list[int], rows: list[Combination]) -> Iterator[Step]:
    """Yield a step for each of the parents `tails` that the instruments `rows` determine, given those before it."""
    if not rows:
        return
    point = rows[0].point
    rows = _first_independent(sorted(rows, key=_distance_from(point, tails)), tails)
    recipes, nearest = _recipes(rows, tails), list(rows)
    # Recipes with fewer equations are preferred, and among those the ones with shorter instruments.
    scale = 1 + sum(row.cost[1] for row in rows)
    burdens = [scale + row.cost[1] for row in rows]
    while recipes:
        point.work.spend(len(rows) * len(tails))
        solved = min(filter(recipes.__contains__, tails), key=lambda tail: sum(compress(burdens, recipes[tail])))
        recipe = recipes.pop(solved)
        used = list(filter(set(compress(rows, recipe)).__contains__, nearest))
        sources = {row.node for row in used}
        tails = sorted([tail for tail in tails if tail != solved], key=sources.__contains__, reverse=True)
        given = _given(used, tails)
        places = {tail: place for place, tail in enumerate(given)}
        yield Step(solved, sorted(used, key=lambda row: places.get(row.node, len(given))), given)
        if recipes:
            # The recipe now gives 0 = 0, so the furthest of its equations can go.
            nearest.sort(key=_distance_from(point, tails))
            spare = rows.index(max(used, key=nearest.index))
            nearest.remove(rows.pop(spare))
            del burdens[spare]
            _eliminate(spare, recipe, recipes)


def _eliminate(spare: int, relation: list[int], recipes: dict[int, list[int]]) -> None:
    """Remove equation `spare` from each recipe, by subtracting a multiple of a `relation` among the equations."""
    pivot = relation.pop(spare)
    for tail, recipe in recipes.items():
        if share := recipe.pop(spare):
            recipes[tail] = [(pivot * a - share * b) % PRIME for a, b in zip(recipe, relation, strict=True)]
