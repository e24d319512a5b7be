"""Find short formulas in the observed moments, by doing the linear steps again with symbols in place of numbers.

The coordinates of an infinite fibre are set to 1, which a quantity with one value does not notice. A formula is given
only if it has the quantity's value at the random point, so a step that does not carry over cannot make it wrong.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any

from flint import fmpz_mpoly_ctx, nmod

from census.algebra.formula import Formula, Tree, call
from census.errors import LimitReached
from census.identify.general import quantities
from census.identify.general.quantities import Quantity
from census.identify.general.verdict import Answer, Verdict
from census.kernels.field import PRIME
from census.model.definitions import Call, Expression

# A formula is short if it has at most this many symbols, repeated ones included.
SHORT = 48
# Limits on the way to it: the moments that occur, the terms of one polynomial, and the unknowns that are solved for.
MAX_MOMENTS, MAX_TERMS, MAX_UNKNOWNS = 24, 80, 40
_RING = fmpz_mpoly_ctx.get(("x", MAX_MOMENTS))
_ONE, _SYMBOLS = _RING.constant(1), _RING.gens()


class _NotShort(Exception):
    pass


@dataclass(slots=True)
class _Radical:
    """This is a rational function in lowest terms, with its value, times the square root of each of `roots`."""

    above: Any
    below: Any
    value: nmod
    roots: dict[int, "_Radical"]

    def __post_init__(self) -> None:
        if len(self.above) + len(self.below) > MAX_TERMS:
            raise _NotShort
        if not self.below.is_one() and not (common := self.above.gcd(self.below)).is_one():
            self.above, self.below = self.above / common, self.below / common

    def __mul__(self, other: "_Radical") -> "_Radical":
        roots = self.roots | other.roots
        squares = [roots.pop(key) for key in self.roots if key in other.roots]
        result = _Radical(self.above * other.above, self.below * other.below, self.value * other.value, roots)
        return prod(squares, start=result)

    def __neg__(self) -> "_Radical":
        return _Radical(-self.above, self.below, -self.value, self.roots)

    def __add__(self, other: "_Radical") -> "_Radical":
        if not self.value or not other.value:
            return self if self.value else other
        if self.roots.keys() != other.roots.keys():
            raise _NotShort
        above = self.above * other.below + other.above * self.below
        return _Radical(above, self.below * other.below, self.value + other.value, self.roots)

    def __sub__(self, other: "_Radical") -> "_Radical":
        return self + -other

    def inverse(self) -> "_Radical":
        plain = _Radical(self.below, self.above, 1 / self.value, self.roots)
        return prod([square.inverse() for square in self.roots.values()], start=plain)


class _Derivation:
    """This holds the formulas on the way to one quantity."""

    def __init__(self, verdict: Verdict, ones: set[int]) -> None:
        self.scales, self.steps, self.equations, self.ones = (
            verdict.scales,
            verdict.steps,
            verdict.steps.equations,
            ones,
        )
        self.moments: list[int] = []
        self.known: dict[int, _Radical] = {}
        self.unknowns_left = MAX_UNKNOWNS

    def number(self, value: Fraction | int) -> _Radical:
        above, below = value.numerator, value.denominator
        return _Radical(_ONE * above, _ONE * below, nmod(above, PRIME) / below, {})

    def inverse(self, value: _Radical) -> _Radical:
        return value.inverse()

    def function(self, name: str, value: _Radical) -> _Radical:
        raise _NotShort

    def _affine(self, unknown: int) -> list[tuple[Fraction | int, tuple[int, ...]]]:
        """Return terms whose sum is a cell, or none for any other unknown."""
        if not self.equations.parameters <= unknown < self.equations.first_moment:
            return []
        constant, terms = self.scales.parametrisation.cells[unknown - self.equations.parameters]
        return [(constant, ()), *((weight, (index,)) for index, weight in terms)]

    def _sum(self, terms: Iterable[tuple[Fraction | int, tuple[int, ...]]]) -> _Radical:
        products = (prod(map(self.of, factors), start=self.number(weight)) for weight, factors in terms if weight)
        return sum(products, self.number(0))

    def _step(self, unknown: int) -> float:
        """Return when an unknown was settled."""
        if unknown in self.ones:
            return 0
        return self.steps.settled.get(unknown, 0) if self.steps.is_settled(unknown) else float("inf")

    def of(self, unknown: int) -> _Radical:
        if unknown not in self.known:
            value = self.equations.value(unknown)
            if unknown in self.ones or not value:
                found = self.number(int(unknown in self.ones))
            elif self._step(unknown):
                found = self._solve_for(unknown)
            elif terms := self._affine(unknown):
                found = self._sum(terms)
            elif len(self.moments) < MAX_MOMENTS:
                found = _Radical(_SYMBOLS[len(self.moments)], _ONE, nmod(value, PRIME), {})
                self.moments.append(unknown)
            else:
                raise _NotShort
            self.known[unknown] = found
        return self.known[unknown]

    def _solve_for(self, target: int) -> _Radical:
        """Eliminate the other unknowns from the equations that settled the target. The constant has the key -1."""
        self.unknowns_left -= 1
        if (
            target not in self.steps.settled
            or (sources := self.steps.sources[target]) is None
            or self.unknowns_left < 0
        ):
            raise _NotShort
        step, rows = self._step(target), []
        sums: list[Any] = [self.equations.terms(equation) for equation in sorted(sources)]
        cells = {target, *(x for terms in sums for _, factors in terms for x in factors if self._step(x) >= step)}
        sums += [[(-1, (cell,)), *terms] for cell in sorted(cells) if (terms := self._affine(cell))]
        for terms in sums:
            columns: dict[int, list[Any]] = {}
            for weight, factors in terms:
                if all(map(self.equations.value, factors)):
                    column = next((x for x in factors if self._step(x) >= step), -1)
                    columns.setdefault(column, []).append((weight, tuple(x for x in factors if x != column)))
            rows.append({column: entry for column in columns if (entry := self._sum(columns[column])).value})
        while rows:
            row = rows.pop(rows.index(min(rows, key=len)))
            if (pivot := max(row.keys() - {target}, default=-1)) < 0 and target in row:
                return -row.get(-1, self.number(0)) * row[target].inverse()
            for other in rows if pivot >= 0 else ():
                if pivot in other:
                    factor = other.pop(pivot) * row[pivot].inverse()
                    for column in row.keys() - {pivot}:
                        other[column] = other.get(column, self.number(0)) - factor * row[column]
                        if not other[column].value:
                            del other[column]
        raise _NotShort

    def cell(self, position: int) -> _Radical:
        value = self._sum(self._affine(self.equations.parameters + position))
        for square, weight in self.scales.weights(self.scales.model.cells[position]).items():
            root = _Radical(_ONE, _ONE, nmod(1, PRIME), {square: self.of(square)})
            value = prod([root.inverse() if weight > 0 else root] * abs(weight), start=value)
        return value

    def _symbol(self, index: int) -> str:
        group, a, b = self.equations.place(self.moments[index])
        name = f"m_{a + 1}" if b == self.equations.n else f"s_{a + 1}_{b + 1}"
        return f"{name}_g{group + 1}" if self.scales.model.groups > 1 else name

    def _term(self, coefficient: int, factors: Iterable[tuple[Tree, int]]) -> Tree:
        parts = [part if power == 1 else call("^", part, power) for part, power in factors]
        parts = [abs(coefficient)] * (abs(coefficient) != 1 or not parts) + parts
        term = call("*", *parts) if len(parts) > 1 else parts[0]
        return call("-", term) if coefficient < 0 else term

    def _polynomial(self, polynomial: Any) -> Tree:
        terms = [
            self._term(int(value), sorted((self._symbol(i), int(power)) for i, power in enumerate(powers) if power))
            for powers, value in sorted(polynomial.terms(), key=lambda term: term[1] < 0)
        ]
        return call("+", *terms) if len(terms) > 1 else terms[0]

    def tree(self, quotient: _Radical) -> Tree:
        """Return the quotient in factors. A minus sign goes into a difference if there is one."""
        (top, above), (bottom, below) = quotient.above.factor(), quotient.below.factor()
        is_negative, sides = top * bottom < 0, []
        for constant, factors in (top, above), (bottom, below):
            parts = []
            for factor, power in sorted(factors, key=lambda pair: len(pair[0])):
                if is_negative and power % 2 and min(factor.coeffs()) < 0:
                    factor, is_negative = -factor, False
                parts.append((self._polynomial(factor), int(power)))
            sides.append(self._term(abs(int(constant)), parts))
        tree = sides[0] if sides[1] == 1 else call("/", *sides)
        return call("-", tree) if is_negative else tree


def _length(tree: Tree) -> int:
    return sum(map(_length, tree.arguments)) if isinstance(tree, Call) else isinstance(tree, str)


class Formulas:
    """Each method returns None unless there is a short formula. One with a square root also holds with a minus sign."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict, self.model = verdict, verdict.model

    def cell(self, position: int) -> Formula | None:
        return self._formula(quantities.of_cell(position), self.verdict.cell(position))

    def effect(self, cause: int, outcome: int, group: int = 0) -> Formula | None:
        quantity = quantities.of_effect(self.model, cause, outcome, group)
        return self._formula(quantity, self.verdict.answer(quantity))

    def defined(self, index: int) -> Formula | None:
        expression, answer = self.model.definitions[index].expression, self.verdict.defined[index]
        if (formula := self._formula(quantities.of_expression(self.model, expression), answer)) or answer.degree != 1:
            return formula
        try:
            return Formula(tree) if _length(tree := self._substituted(expression)) <= SHORT else None
        except _NotShort:
            return None

    def _substituted(self, expression: Expression) -> Tree:
        """Return a definition with the formulas of its labels in their places."""
        if isinstance(expression, Call):
            if expression.operation not in {*"+-*/^", "sqrt", "exp", "log"}:
                raise _NotShort
            return call(expression.operation, *map(self._substituted, expression.arguments))
        if not isinstance(expression, str):
            return expression
        (position,) = quantities.of_expression(self.model, expression).positions
        if self.verdict.cell(position).degree != 1 or not (formula := self.cell(position)):
            raise _NotShort
        return formula.tree

    def _formula(self, quantity: Quantity, answer: Answer) -> Formula | None:
        verdict = self.verdict
        if answer.up_to_sign != 1 or answer.degree not in (1, 2) or not verdict.directions:
            return None
        derivation = _Derivation(verdict, {*verdict.scales.markers, *verdict.directions.free})
        try:
            found = quantity.value({position: derivation.cell(position) for position in quantity.positions}, derivation)
            power = 2 if found.roots else 1
            found = found * found if found.roots else found
            if power != answer.degree or found.value != verdict.value(quantity) ** power:
                return None
        except (_NotShort, ZeroDivisionError, LimitReached):
            return None
        tree = derivation.tree(found)
        return Formula(call("sqrt", tree) if power == 2 else tree) if _length(tree) <= SHORT else None
