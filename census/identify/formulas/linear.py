"""Draw linear equations for the coefficients into a node from combinations that are uncorrelated with its error.

The error of v is X_v less the effects of its parents. Each instrument confines it to a smaller affine space, and
the combinations that span such a space can be instruments for other nodes in turn. With variables and residuals
as instruments this is the edgewise half-trek criterion in terms of ranks. With the spaces it also does the work
of Tian's decomposition, without leaving Σ.
"""

from collections.abc import Iterable
from itertools import combinations
from itertools import product as pairs_of
from operator import attrgetter
from typing import NamedTuple

from flint import nmod, nmod_mat

from census.algebra.pivots import echelon, independent_rows
from census.identify.formulas.expression import ZERO, Expression, Ratio, maximal_minors, total
from census.identify.formulas.point import Combination, Derived, Residual
from census.kernels.bits import members
from census.kernels.field import PRIME


class Space(NamedTuple):
    """The error of a node is a multiple of `base` plus a combination of `directions`, which lack the node."""

    base: Combination
    directions: list[Combination]

    @property
    def span(self) -> list[Combination]:
        return [self.base, *self.directions]


def whole_space(base: Residual) -> Space:
    """Return the space in which a node's error lies when only the coefficients in `base` are known."""
    return Space(base, [base.point.variables[tail] for tail in members(base.unknown)])


def instruments(head: int, pool: Iterable[Combination]) -> list[Combination]:
    """Return the members of `pool` that are uncorrelated with the error of `head`, cheapest first."""
    return sorted([row for row in pool if not row.confounded >> head & 1], key=attrgetter("cost"))


def _system(rows: list[Combination], columns: list[Combination]) -> tuple[list[Combination], list[list[int]]]:
    """Return the first rows that give independent equations, and their covariances with `columns`."""
    columns[0].point.work.spend(2 * len(rows) * len(columns))
    values = [[row.covariance_value(column) for column in columns] for row in rows]
    chosen = independent_rows(values)
    return [rows[i] for i in chosen], [values[i] for i in chosen]


def covariance_minors(
    rows: list[Combination], columns: list[Combination], choices: list[list[int]]
) -> list[Expression]:
    columns[0].point.work.spend(len(rows) ** 2 * len(choices))
    return maximal_minors([[row.covariance(column) for column in columns] for row in rows], choices)


def partial_covariance(first: Combination, second: Combination, nodes: list[int], wanted: nmod) -> Ratio | None:
    """Return the smallest ratio det Σ[S + first, T + second] / det Σ[S, T] equal to `wanted`, within `nodes`."""
    point = first.point
    variables = [point.variables[node] for node in nodes]
    for size in range(1, len(nodes)):
        for left, right in pairs_of(combinations(variables, size), repeat=2):
            point.work.spend(8 * size * size)
            rows, columns = [*left, first], [*right, second]
            values = [
                [row.covariances[column.node] for column in right] + [row.covariance_value(second)] for row in rows
            ]
            values[-1][-1] -= int(wanted)
            if not nmod_mat(values, PRIME).det() and nmod_mat([row[:-1] for row in values[:-1]], PRIME).det():
                places = list(range(size + 1))
                return Ratio(
                    *covariance_minors(rows, columns, [places]),
                    *covariance_minors(rows[:-1], columns[:-1], [places[:-1]]),
                )
    return None


def restricted(space: Space, rows: list[Combination]) -> Space:
    """Return the part of a space that is uncorrelated with the instruments `rows`."""
    columns = [*space.directions, space.base]
    rows, values = _system(rows, columns)
    pivots, reduced = echelon(values)

    def solution(free: int) -> Combination:
        shares = {pivot: int(-row[free]) for pivot, row in zip(pivots, reduced, strict=True) if row[free]}
        if not shares:
            return columns[free]
        used, square = rows, len(shares) == len(rows)
        space.base.point.work.spend(4 * len(shares) * (1 if square else len(rows)))
        if not square:
            used = [rows[i] for i in independent_rows([[row[j] for j in shares] for row in values])]
        return _orthogonal(used, [columns[j] for j in [free, *shares]], [1, *shares.values()], space.base.node)

    *directions, base = [solution(free) for free in range(len(columns)) if free not in pivots]
    return Space(base, directions)


def _orthogonal(rows: list[Combination], columns: list[Combination], shares: list[int], node: int) -> Combination:
    """Return the combination of `columns` that is uncorrelated with `rows`, which are one fewer."""
    values: dict[int, int] = {}
    for column, share in zip(columns, shares, strict=True):
        for k, value in column.values.items():
            values[k] = (values.get(k, 0) + share * value) % PRIME

    def write() -> dict[int, Expression]:
        places = range(len(columns))
        minors = covariance_minors(rows, columns, [[j for j in places if j != omitted] for omitted in places])
        return {
            k: total(((-1) ** j, (minors[j], columns[j].weights.get(k, ZERO))) for j in places) for k in sorted(values)
        }

    degree = sum(row.cost[0] for row in rows) + sum(column.cost[0] for column in columns)
    size = sum(row.cost[1] for row in rows) * sum(column.cost[1] for column in columns) * len(rows)
    return Derived(columns[0].point, node, values, (degree, size), write)


def propagate(spaces: dict[int, Space], pool: list[Combination]) -> tuple[dict[int, Space], list[Combination]]:
    """Return the smallest spaces that linear equations give, and `pool` with the combinations found on the way."""
    smallest, members_of_pool = dict(spaces), dict.fromkeys(pool)
    members_of_pool |= dict.fromkeys(member for space in spaces.values() for member in space.span)
    new = list(members_of_pool)
    while new:
        found = []
        for head, space in smallest.items():
            space.base.point.work.spend(len(new) // 4)
            rows = instruments(head, new) if space.directions else []
            if any(row.covariance_value(direction) for row in rows for direction in space.directions):
                smallest[head] = restricted(spaces[head], instruments(head, members_of_pool))
                found += smallest[head].span
        new = [member for member in found if member not in members_of_pool]
        members_of_pool |= dict.fromkeys(new)
    return smallest, list(members_of_pool)
