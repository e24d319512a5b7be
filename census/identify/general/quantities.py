"""Find how a function of a model's cells moves along the fibre, and how many values it takes there.

Both come from evaluating the function on matrices that commute. For the derivative, a number v with the rate r is the
matrix [[v, r], [0, v]]. For the values, the matrices are those by which the parameters act on the solutions.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from math import prod
from random import Random
from typing import Any, NamedTuple, Protocol

from flint import nmod, nmod_mat

from census.errors import LimitReached
from census.graph.walks import causal_nodes
from census.identify.general.point import ModelPoint
from census.identify.general.scales import Scales
from census.identify.general.solutions import Solutions
from census.kernels.bits import members
from census.model.definitions import Call, Expression, evaluate, labels_in
from census.model.table import Model

MAX_ORDER = 512


class Numbers(Protocol):
    """A quantity needs these operations of a type of number, beside + - and *."""

    def number(self, value: Fraction) -> Any: ...

    def inverse(self, value: Any) -> Any: ...

    def function(self, name: str, value: Any) -> Any: ...


class Quantity(NamedTuple):
    """`value` computes it from the values of the cells at the `positions`."""

    positions: tuple[int, ...]
    value: Callable[[Mapping[int, Any], Numbers], Any]


def of_cell(position: int) -> Quantity:
    return Quantity((position,), lambda cells, numbers: cells[position])


def of_cells(positions: tuple[int, ...]) -> Quantity:
    """Return a random combination, which takes as many values as the cells do together."""

    def value(cells: Mapping[int, Any], numbers: Numbers) -> Any:
        draw, zero = Random(0).getrandbits, numbers.number(Fraction(0))
        return sum((numbers.number(Fraction(draw(60))) * cells[position] for position in positions), zero)

    return Quantity(positions, value)


def of_effect(model: Model, cause: int, outcome: int, group: int) -> Quantity:
    """Return the sum over the directed walks from the cause to the outcome that do not return to the cause."""
    graph, heads = model.diagram, causal_nodes(model.diagram, 1 << cause, 1 << outcome)
    edges = {
        position: cell.nodes
        for position, cell in enumerate(model.cells)
        if cell.kind == "directed" and cell.group == group and cell.fixed != 0
        if heads >> cell.nodes[1] & (heads | 1 << cause) >> cell.nodes[0] & 1
    }

    def value(cells: Mapping[int, Any], numbers: Numbers) -> Any:
        # Each node's equation is solved for that node, and put into those of the nodes that are left.
        into: dict[int, dict[int, Any]] = {head: {} for head in members(heads | 1 << outcome)}
        for position, (tail, head) in edges.items():
            into[head][tail] = cells[position]
        for node in sorted(into, key=lambda node: (node == outcome, graph.ancestors[node].bit_count())):
            tails = into.pop(node)
            if node in tails:
                gain = numbers.inverse(numbers.number(Fraction(1)) - tails.pop(node))
                tails = {tail: gain * weight for tail, weight in tails.items()}
            for row in into.values():
                if node in row:
                    factor = row.pop(node)
                    row |= {t: row[t] + factor * each if t in row else factor * each for t, each in tails.items()}
        return tails[cause] if cause in tails else numbers.number(Fraction(cause == outcome))

    return Quantity(tuple(edges), value)


def of_expression(model: Model, expression: Expression) -> Quantity:
    labels = labels_in(expression)
    position_of = {cell.label: position for position, cell in enumerate(model.cells) if cell.label in labels}

    def value(cells: Mapping[int, Any], numbers: Numbers, part: Expression = expression) -> Any:
        if not isinstance(part, Call):
            return cells[position_of[part]] if isinstance(part, str) else numbers.number(part)
        first, *rest = (value(cells, numbers, each) for each in part.arguments)
        match part.operation:
            case "+" | "-" | "*":
                return {"+": operator.add, "-": operator.sub, "*": operator.mul}[part.operation](first, *rest)
            case "/":
                return first * numbers.inverse(*rest)
            case "^":
                if (halves := _halves(part.arguments[1])) is None:
                    return numbers.function("exp", rest[0] * numbers.function("log", first))
                base = numbers.function("sqrt", first) if halves % 2 else first
                factors = [numbers.inverse(base) if halves < 0 else base] * abs(halves if halves % 2 else halves // 2)
                return reduce(operator.mul, factors, numbers.number(Fraction(1)))
        return numbers.function(part.operation, first)

    return Quantity(tuple(position_of.values()), value)


def _halves(exponent: Expression) -> int | None:
    """Return twice an exponent, if that is a small whole number."""
    try:
        twice = 2 * evaluate(exponent, float) if not labels_in(exponent) else 0.5
    except (KeyError, ArithmeticError):
        return None
    return int(twice) if isinstance(twice, float) and twice.is_integer() and abs(twice) <= 64 else None


class Matrices:
    """These numbers are commuting matrices of one order. Of an irrational function only the derivative is known."""

    def __init__(self, order: int, prime: int, are_derivatives: bool = False) -> None:
        self.order, self.prime, self.are_derivatives = order, prime, are_derivatives
        self.one = nmod_mat(order, order, prime)
        for index in range(order):
            self.one[index, index] = 1

    def number(self, value: Fraction) -> nmod_mat:
        return self.one * (nmod(value.numerator, self.prime) / value.denominator)

    def inverse(self, value: nmod_mat) -> nmod_mat:
        return value.inv()

    def function(self, name: str, value: nmod_mat) -> nmod_mat:
        if name == "abs":
            return value if self.are_derivatives else self.function("sqrt", value * value)
        change = value - self.one * (at := value[0, 0])
        if not self.are_derivatives and any(change.entries()):
            raise LimitReached(f"the values of `{name}` are counted only if its argument has one")
        if name == "log" and not at:
            raise ZeroDivisionError
        # The value of a transcendental function is as good as random.
        image, slope = (nmod(Random(f"{name}{mark}{at}").getrandbits(60), self.prime) for mark in " '")
        if name == "sqrt":
            image = at ** ((self.prime + 1) // 4)
        if name in ("sqrt", "log", "exp") and any(change.entries()):
            slope = image if name == "exp" else 1 / at if name == "log" else image / (2 * at)
        return self.one * image + change * slope


def _cell_values(
    scales: Scales,
    positions: tuple[int, ...],
    numbers: Matrices,
    parameter: Callable[[int], Any],
    root: Mapping[int, Any],
) -> dict[int, nmod_mat]:
    """Return the cells of the user's model, from the rescaled model's parameters and the square roots t."""
    values = {}
    for position in positions:
        constant, terms = scales.parametrisation.cells[position]
        value = sum((numbers.number(weight) * parameter(index) for index, weight in terms), numbers.number(constant))
        for square, weight in scales.weights(scales.model.cells[position]).items():
            value *= root[square].inv() ** weight if weight > 0 else root[square] ** -weight
        values[position] = value
    return values


def _squares(scales: Scales, positions: tuple[int, ...]) -> set[int]:
    return {square for position in positions for square in scales.weights(scales.model.cells[position])}


def value_and_rate(
    quantity: Quantity, scales: Scales, point: ModelPoint, rates: Mapping[int, int]
) -> tuple[nmod, nmod]:
    """Return the value of a quantity at a point, and its derivative as the parameters move at `rates`."""
    roots, prime = point.roots, point.prime
    numbers = Matrices(2, prime, are_derivatives=True)

    def moving(value: int, change: int) -> nmod_mat:
        return nmod_mat(2, 2, [value, change, 0, value], prime)

    root = {
        square: moving(roots[square], rates.get(square, 0) * pow(2 * roots[square], -1, prime))
        for square in _squares(scales, quantity.positions)
    }
    cells = _cell_values(scales, quantity.positions, numbers, lambda i: moving(roots[i] ** 2, rates.get(i, 0)), root)
    value, rate, _, _ = quantity.value(cells, numbers).entries()
    return value, rate


def _spread(entries: list[int], order: int, stride: int, total: int, prime: int) -> nmod_mat:
    """Return the matrix that acts as `entries` on the digit of the index that has the place value `stride`."""
    result = nmod_mat(total, total, prime)
    for row in range(total):
        digit = row // stride % order
        for column in range(order):
            result[row, row + (column - digit) * stride] = entries[digit * order + column]
    return result


def parameters_in(scales: Scales, positions: tuple[int, ...]) -> set[int]:
    cells = scales.parametrisation.cells
    return {index for position in positions for index, _ in cells[position].terms} | _squares(scales, positions)


def count_values(quantity: Quantity, scales: Scales, solutions: Solutions, flips: list[set[int]]) -> tuple[int, int]:
    """Return the number of values of a quantity, and that up to sign. A flip is the cells whose signs it changes."""
    prime, positions = solutions.prime, quantity.positions
    changes = [solutions.changes.get(index, {}) for index in parameters_in(scales, positions)]
    unknowns = {unknown for change in changes for monomial in change for unknown in monomial}
    systems = [system for system in solutions.systems if not unknowns.isdisjoint(system.actions)]
    squares = _squares(scales, positions)
    total = prod(system.points for system in systems) << len(squares)
    if total > MAX_ORDER or 1 << len(flips) > MAX_ORDER:
        raise LimitReached("a quantity depends on too many solutions for its values to be counted")
    numbers, actions, stride = Matrices(total, prime), {}, 1
    for system in systems:
        for unknown in unknowns.intersection(system.actions):
            actions[unknown] = _spread(system.actions[unknown], system.points, stride, total, prime)
        stride *= system.points

    def parameter(index: int) -> Any:
        terms = solutions.changes.get(index, {}).items()
        start = numbers.one * (solutions.roots[index] ** 2 % prime)
        return sum((prod((actions[x] for x in monomial), start=value) for monomial, value in terms), start)

    root = {}
    for square in squares:
        up, down = (_spread(entries, 2, stride, total, prime) for entries in ([0, 1, 0, 0], [0, 0, 1, 0]))
        root[square], stride = up * parameter(square) + down, 2 * stride
    orbit = [_cell_values(scales, positions, numbers, parameter, root)]
    for flip in flips:
        orbit += [{position: -value if position in flip else value for position, value in c.items()} for c in orbit]
    values = [quantity.value(cells, numbers) for cells in orbit]
    # This product is the same at two solutions just if a sign change takes the value at one to that at the other.
    shift = numbers.one * Random(1).randrange(prime)
    return values[0].minpoly().degree(), reduce(operator.mul, [shift - value for value in values]).minpoly().degree()
