"""Write formulas in the covariances of residuals straight as trees.

Nearly all formulas of a large model are such a covariance or a ratio of two minors of them. Nothing is derived from
them, so they need no `Expression`. Each part is made in one pass, as its tree and its values at two points: that at
the search's point tells whether it vanishes, and that at the fresh point is for the check.
"""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from flint import nmod

from census.algebra.formula import Tree, call
from census.algebra.pivots import field_matrix
from census.algebra.polynomial import coefficient_name, covariance_name
from census.identify.formulas.expression import WRITTEN_ORDER, laplace_terms
from census.identify.formulas.point import FormulaPoint, Residual
from census.identify.generic import OnDemand
from census.kernels.field import PRIME
from census.model.definitions import Call

# A covariance or a minor is held as its tree, its rough length in characters, and its values at the two points.
WrittenPart = tuple[Tree, int, int, int]
# An effect is held as a parent, the name of its coefficient, and minus that coefficient at the two points.
ParentEffect = tuple[int, str, int, int]
_ZERO: WrittenPart = (0, 1, 0, 0)
# A written-out minor repeats its entries. From this order and total length on, those that are sums get names.
NAMED_ORDER, NAMED_LENGTH = 3, 600
# In the inner loops, this makes a `Call` twice as fast as its own constructor does.
_new: Any = tuple.__new__


class Written(NamedTuple):
    """A formula comes with its length, and the values of its numerator and denominator at the fresh point."""

    tree: Tree
    length: int
    numerator: nmod | int
    denominator: nmod | int


class DirectWriter:
    """This writes the formulas, and extends the sums that it wrote for a node's earlier residuals.

    So a later residual of a node must list the known parents of the earlier ones first, in the same order.
    """

    def __init__(self, point: FormulaPoint) -> None:
        self._point = point
        self._symbols = OnDemand(self._symbols_of)
        self._rows: dict[Residual, OnDemand[WrittenPart]] = {}
        self._effects: list[list[ParentEffect]] = [[] for _ in range(point.graph.n)]
        # For each node and instrument, this has their latest covariance and the number of effects that it subtracts.
        self._latest: list[dict[Residual, tuple[int, WrittenPart]]] = [{} for _ in range(point.graph.n)]

    def covariance(self, first: Residual, second: Residual) -> Written:
        inner, outer = (second, first) if second.cost > first.cost else (first, second)
        parts = self._row(inner)
        tree, length, _, fresh = _less(parts[outer.node], self._effects_on(outer), parts)
        self._point.work.spend(length // 8)
        return Written(tree, length, fresh, 1)

    def cramer(self, rows: Sequence[Residual], nodes: Sequence[int], outcome: Residual, limit: int) -> Written | None:
        """Return the coefficient of the last of `nodes` when `outcome` is regressed on them, with instruments `rows`.

        Return None if its entries alone have more characters than `limit`.
        """
        effects, entries, length = self._effects_on(outcome), [], 0
        latest = self._latest[outcome.node] if effects else {}
        for row in rows:
            parts = self._row(row)
            done, part = latest.get(row) or (0, parts[outcome.node])
            part = _less(part, effects[done:], parts)
            latest[row] = len(effects), part
            entries.append([*map(parts.__getitem__, nodes), part])
            length += sum([entry[1] for entry in entries[-1]])
            if length > limit:
                break
        self._point.work.spend(length // 4)
        if length > limit:
            return None
        if len(rows) > WRITTEN_ORDER:
            return _by_determinants(entries, length)
        return _named(entries) if len(rows) >= NAMED_ORDER and length >= NAMED_LENGTH else _written_out(entries)

    def _symbols_of(self, a: int) -> OnDemand[WrittenPart]:
        point, symbols = self._point, self._symbols
        labels, values, fresh = point.labels, point.sigma[a], point.fresh.sigma_matrix

        def symbol(b: int) -> WrittenPart:
            if not values[b]:
                return _ZERO
            name = covariance_name(labels[a], labels[b])
            part = symbols[b][a] = name, len(name), values[b], int(fresh[a, b])
            return part

        return OnDemand(symbol)

    def _effects_on(self, residual: Residual) -> list[ParentEffect]:
        point, head, effects = self._point, residual.node, self._effects[residual.node]
        for tail in islice(residual.known, len(effects), None):
            name = coefficient_name(point.labels[tail], point.labels[head])
            effects.append((tail, name, point.structure[tail][head], point.fresh.structure[tail][head]))
        return effects[: len(residual.known)]

    def _row(self, residual: Residual) -> OnDemand[WrittenPart]:
        """Return the residual's covariances with the variables."""
        if not residual.known:
            return self._symbols[residual.node]
        if residual not in self._rows:
            head, effects, symbols = residual.node, self._effects_on(residual), self._symbols
            self._rows[residual] = OnDemand(lambda node: _less(symbols[node][head], effects, symbols[node]))
        return self._rows[residual]


def _less(whole: WrittenPart, effects: list[ParentEffect], parts: OnDemand[WrittenPart]) -> WrittenPart:
    """Turn a covariance with a node into that with its residual. Treks never cancel, so a zero stays zero."""
    tree, length, value, fresh = whole
    if not value:
        return _ZERO
    terms = [tree]
    for tail, name, weight, fresh_weight in effects:
        factor, factor_length, factor_value, factor_fresh = parts[tail]
        if factor_value:
            terms.append(_new(Call, ("*", (name, factor))))
            length += len(name) + factor_length + 4
            value += weight * factor_value
            fresh += fresh_weight * factor_fresh
    if len(terms) == 1:
        return whole
    return (_new(Call, ("-", tuple(terms))), length, value, fresh % PRIME) if (value := value % PRIME) else _ZERO


def _by_determinants(entries: list[list[WrittenPart]], length: int) -> Written:
    above: list[Tree] = []
    below: list[Tree] = []
    values = []
    for row in entries:
        trees, _, _, fresh = zip(*row, strict=True)
        above += (*trees[:-2], trees[-1])
        below += trees[:-1]
        values.append(fresh[:-1])
    square = field_matrix(values)
    denominator = square.det()
    for place, row in enumerate(entries):
        square[place, len(entries) - 1] = row[-1][3]
    length = 2 * (length + 2 * len(above)) - sum([row[-1][1] + row[-2][1] for row in entries])
    return Written(call("/", call("det", *above), call("det", *below)), length, square.det(), denominator)


def _named(entries: list[list[WrittenPart]]) -> Written:
    names: dict[Tree, str] = {}
    length = 0
    for row in entries:
        for place, (tree, own_length, value, fresh) in enumerate(row):
            if isinstance(tree, Call):
                length += own_length + 6
                row[place] = names.setdefault(tree, f"u{len(names) + 1}"), 3, value, fresh
    body = _written_out(entries)
    parts = [each for tree, name in names.items() for each in (name, tree)]
    return body._replace(tree=call("where", body.tree, *parts), length=body.length + length) if names else body


def _written_out(entries: list[list[WrittenPart]]) -> Written:
    if len(entries) == 1:
        (below, lower_length, _, denominator), (above, upper_length, _, numerator) = entries[0]
        return Written(_new(Call, ("/", (above, below))), upper_length + lower_length + 3, numerator, denominator)
    # This holds each minor, as a part and a sign, under its first row and its columns.
    minors: list[dict[tuple[int, ...], tuple[Tree, int, int, int, int]]] = [
        {(column,): (*part, 1) for column, part in enumerate(row)} for row in entries
    ]

    def minor(first: int, columns: tuple[int, ...]) -> tuple[Tree, int, int, int, int]:
        middle = first + len(columns) // 2
        uppers, lowers, added, subtracted, length, value, fresh = minors[first], minors[middle], [], [], 0, 0, 0
        for sign, upper, lower in laplace_terms(columns):
            left, left_length, left_value, left_fresh, left_sign = uppers.get(upper) or minor(first, upper)
            if left_value:
                right, right_length, right_value, right_fresh, right_sign = lowers.get(lower) or minor(middle, lower)
                if right_value:
                    term = _new(Call, ("^", (left, 2)) if len(columns) == 2 and left == right else ("*", (left, right)))
                    length += left_length + right_length + 5
                    if sign * left_sign == right_sign:
                        added.append(term)
                        value += left_value * right_value
                        fresh += left_fresh * right_fresh
                    else:
                        subtracted.append(term)
                        value -= left_value * right_value
                        fresh -= left_fresh * right_fresh
        sign = 1
        if not added:
            added, subtracted, value, fresh, sign = subtracted, [], -value, -fresh, -1
        tree = added[0] if len(added) == 1 else _new(Call, ("+", tuple(added)))
        tree = _new(Call, ("-", (tree, *subtracted))) if subtracted else tree
        found = uppers[columns] = tree, length, value % PRIME, fresh % PRIME, sign
        return found

    given, cause = tuple(range(len(entries) - 1)), len(entries) - 1
    above, upper_length, _, numerator, upper_sign = minor(0, (*given, cause + 1))
    below, lower_length, _, denominator, lower_sign = minor(0, (*given, cause))
    ratio, sign = call("/", above, below), upper_sign * lower_sign
    return Written(
        call("-", ratio) if sign < 0 else ratio, upper_length + lower_length, sign * numerator % PRIME, denominator
    )
