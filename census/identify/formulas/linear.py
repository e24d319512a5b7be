"""Linear equations for the coefficients into a node, from combinations that are uncorrelated with its error.

The error of v is X_v less the effects of its parents. Each instrument confines it to a smaller affine space, and
the combinations that span such a space can be instruments for other nodes in turn. With variables and residuals
as instruments this is the edgewise half-trek criterion in terms of ranks. With the spaces it also does the work
of Tian's decomposition, without leaving Σ.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from itertools import product as pairs_of
from typing import NamedTuple

from flint import nmod, nmod_mat

from census.graph.structure import union_over
from census.identify.formulas.expression import (
    ONE,
    WRITTEN_ORDER,
    ZERO,
    Expression,
    Ratio,
    maximal_minors,
    product,
    total,
)
from census.identify.formulas.point import Combination, Point
from census.kernels.bits import mask_of, members
from census.kernels.field import PRIME

Values = Sequence[Sequence[nmod]]


def echelon(rows: Values) -> tuple[list[int], list[list[nmod]]]:
    """The first independent columns, and the rows of the reduced echelon form."""
    if not rows or not rows[0]:
        return [], []
    reduced, rank = nmod_mat(list(map(list, rows)), PRIME).rref()
    kept = reduced.tolist()[:rank]
    pivots, column = [], 0
    for row in kept:
        while not row[column]:
            column += 1
        pivots.append(column)
    return pivots, kept


def independent_rows(rows: Values) -> list[int]:
    return echelon(list(zip(*rows, strict=True)))[0]


class Space(NamedTuple):
    """The error of a node is a multiple of `base` plus a combination of `directions`, which lack the node."""

    base: Combination
    directions: list[Combination]

    @property
    def span(self) -> list[Combination]:
        return [self.base, *self.directions]


def residual(point: Point, head: int, known: dict[int, Expression]) -> Combination:
    """A node less the effects of the parents whose coefficients are `known`."""
    if not known:
        return point.variable(head)
    values = {head: ONE.value} | {tail: -point.coefficient_value(tail, head) for tail in known}
    cost = max(coefficient.degree for coefficient in known.values()), 1 + 2 * len(known)
    return Combination(
        point, head, values, cost, lambda: {head: ONE} | {tail: product(c, sign=-1) for tail, c in known.items()}
    )


def whole_space(point: Point, head: int, known: dict[int, Expression]) -> Space:
    unknown = [point.variable(tail) for tail in members(point.graph.parents[head]) if tail not in known]
    return Space(residual(point, head, known), unknown)


def instruments(head: int, pool: Iterable[Combination]) -> list[Combination]:
    """The members of `pool` that are uncorrelated with the error of `head`, cheapest first."""
    return sorted((row for row in pool if row.is_instrument_for(head)), key=lambda row: row.cost)


def _system(rows: list[Combination], columns: list[Combination]) -> tuple[list[Combination], list[list[nmod]]]:
    """The first rows that give independent equations, and their covariances with `columns`."""
    columns[0].point.spend(2 * len(rows) * len(columns))
    values = [[row.covariance_value(column) for column in columns] for row in rows]
    chosen = independent_rows(values)
    return [rows[i] for i in chosen], [values[i] for i in chosen]


def _minors(rows: list[Combination], columns: list[Combination], choices: list[list[int]]) -> list[Expression]:
    columns[0].point.spend(len(rows) ** 2 * len(choices))
    return maximal_minors([[row.covariance(column) for column in columns] for row in rows], choices)


def cramer(rows: list[Combination], given: list[Combination], cause: Combination, outcome: Combination) -> Ratio:
    """The coefficient of `cause` in the instrumental-variable regression of `outcome` on it and `given`."""
    k = len(given)
    return Ratio(*_minors(rows, [*given, cause, outcome], [[*range(k), k + 1], [*range(k), k]]))


def partial_covariance(first: Combination, second: Combination, nodes: list[int], wanted: nmod) -> Ratio | None:
    """The smallest ratio det Σ[S + first, T + second] / det Σ[S, T] that has a value, for S and T among `nodes`."""
    point = first.point
    variables = list(map(point.variable, nodes))
    for size in range(1, len(nodes)):
        for left, right in pairs_of(combinations(variables, size), repeat=2):
            point.spend(8 * size * size)
            rows, columns = [*left, first], [*right, second]
            values = [[row.products[column.node] for column in right] + [row.covariance_value(second)] for row in rows]
            values[-1][-1] -= wanted
            if not nmod_mat(values, PRIME).det() and nmod_mat([row[:-1] for row in values[:-1]], PRIME).det():
                places = list(range(size + 1))
                return Ratio(*_minors(rows, columns, [places]), *_minors(rows[:-1], columns[:-1], [places[:-1]]))
    return None


class Step(NamedTuple):
    """The equations of `rows` determine the coefficient of `cause`, with those of `given` as further unknowns."""

    cause: Combination
    rows: list[Combination]
    given: list[Combination]


def _nearest_first(rows: list[Combination], columns: list[Combination]) -> list[int]:
    """The places of the rows: those of the columns' own nodes, then those of their parents and siblings, then others.

    Denominators then hold variances and the model's own edges, and no covariance that may well be zero in the data.
    In a regression they are principal minors.
    """
    graph, own = columns[0].point.graph, mask_of(column.node for column in columns)
    adjacent = union_over(graph.parents, own) | union_over(graph.siblings, own)

    def distance(place: int) -> int:
        node, (_, size) = rows[place].node, rows[place].cost
        # In a large system, residuals in the place of variables would double the formulas' length.
        is_plain = size <= (1 + 2 * graph.parents[node].bit_count() if len(columns) <= WRITTEN_ORDER else 1)
        return 3 if not is_plain else 0 if own >> node & 1 else 1 if adjacent >> node & 1 else 2

    return sorted(range(len(rows)), key=distance)


def linear_steps(space: Space, rows: list[Combination]) -> list[Step]:
    """A step for each direction that the instruments `rows` determine, each using those before it."""
    columns, steps = list(space.directions), []
    rows, values = _system([rows[i] for i in _nearest_first(rows, columns)], columns)
    while rows:
        count = len(columns)
        columns[0].point.spend(4 * len(rows) * count)
        units = [[ONE.value if i == j else ZERO.value for j in range(len(rows))] for i in range(len(rows))]
        pivots, reduced = echelon([row + unit for row, unit in zip(values, units, strict=True)])
        # A reduced row with one unknown records, on its right, the equations that it was made from.
        options = [
            ([i for i in range(len(rows)) if row[count + i]], pivot)
            for pivot, row in zip(pivots, reduced, strict=True)
            if not any(row[pivot + 1 : count])
        ]
        if not options:
            break
        used, solved = min(options, key=lambda option: (len(option[0]), sum(rows[i].cost[1] for i in option[0])))
        sources = {rows[i].node for i in used}
        others = sorted((j for j in range(count) if j != solved), key=lambda j: columns[j].node not in sources)
        given = echelon([[values[i][j] for j in others] for i in used])[0]
        unknowns = [columns[others[j]] for j in given]
        places = {column.node: place for place, column in enumerate(unknowns)}
        diagonal = sorted((places.get(rows[i].node, count), i) for i in used)
        steps.append(Step(columns[solved], [rows[i] for _, i in diagonal], unknowns))
        columns, values = [columns[j] for j in others], [[row[j] for j in others] for row in values]
        order = _nearest_first(rows, columns) if columns else []
        kept = [order[i] for i in independent_rows([values[i] for i in order])]
        rows, values = [rows[i] for i in kept], [values[i] for i in kept]
    return steps


def restricted(space: Space, rows: list[Combination]) -> Space:
    """The part of a space that is uncorrelated with the instruments `rows`."""
    columns = [*space.directions, space.base]
    rows, values = _system(rows, columns)
    pivots, reduced = echelon(values)

    def solution(free: int) -> Combination:
        shares = {pivot: -row[free] for pivot, row in zip(pivots, reduced, strict=True) if row[free]}
        if not shares:
            return columns[free]
        used, square = rows, len(shares) == len(rows)
        space.base.point.spend(4 * len(shares) * (1 if square else len(rows)))
        if not square:
            used = [rows[i] for i in independent_rows([[row[j] for j in shares] for row in values])]
        return _orthogonal(used, [columns[j] for j in [free, *shares]], [ONE.value, *shares.values()], space.base.node)

    *directions, base = [solution(free) for free in range(len(columns)) if free not in pivots]
    return Space(base, directions)


def _orthogonal(rows: list[Combination], columns: list[Combination], shares: list[nmod], node: int) -> Combination:
    """The combination of `columns` that is uncorrelated with `rows`, which are one fewer."""
    values: dict[int, nmod] = {}
    for column, share in zip(columns, shares, strict=True):
        for k, value in column.values.items():
            values[k] = values.get(k, 0) + share * value

    def write() -> dict[int, Expression]:
        places = range(len(columns))
        minors = _minors(rows, columns, [[j for j in places if j != omitted] for omitted in places])
        return {
            k: total(((-1) ** j, (minors[j], columns[j].weights.get(k, ZERO))) for j in places) for k in sorted(values)
        }

    degree = sum(row.cost[0] for row in rows) + sum(column.cost[0] for column in columns)
    size = sum(row.cost[1] for row in rows) * sum(column.cost[1] for column in columns) * len(rows)
    return Combination(columns[0].point, node, values, (degree, size), write)


def propagate(spaces: dict[int, Space], pool: list[Combination]) -> tuple[dict[int, Space], list[Combination]]:
    """The smallest spaces that linear equations give, and `pool` with all that was met on the way."""
    smallest, members_of_pool = dict(spaces), dict.fromkeys(pool)
    members_of_pool |= dict.fromkeys(member for space in spaces.values() for member in space.span)
    new = list(members_of_pool)
    while new:
        found = []
        for head, space in smallest.items():
            space.base.point.spend(len(new) // 4)
            rows = instruments(head, new) if space.directions else []
            if any(row.covariance_value(direction) for row in rows for direction in space.directions):
                smallest[head] = restricted(spaces[head], instruments(head, members_of_pool))
                found += smallest[head].span
        new = [member for member in found if member not in members_of_pool]
        members_of_pool |= dict.fromkeys(new)
    return smallest, list(members_of_pool)
