"""These polynomials stay unexpanded, share their parts, and know their value at a random point of the model.

The value tells which parts vanish on the model, and those are dropped as they are made. It is an element of a
prime field, or a polynomial over that field if the expression involves the one `UNKNOWN`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from math import prod
from typing import Any, NamedTuple

from flint import nmod, nmod_mat, nmod_poly

from census.errors import LimitReached
from census.kernels.field import PRIME

# sympy evaluates sums and products by substitution alone, so determinants are written out up to this order.
WRITTEN_ORDER = 5
MAX_WRITTEN_ORDER = 10


class Expression:
    """`size` counts the symbols in it, shared parts each time that they occur; `depth`, the levels of nesting."""

    __slots__ = ("value", "size", "depth")
    value: Any
    size: int
    depth: int

    @property
    def degree(self) -> int:
        """Return the degree in the unknown."""
        return self.value.degree() if type(self.value) is nmod_poly else 0


class Symbol(Expression):
    __slots__ = ("name",)

    def __init__(self, name: str, value: Any) -> None:
        self.name, self.value, self.size, self.depth = name, value, 1, 0


Term = tuple[int, tuple[Expression, ...]]


class Sum(Expression):
    """This is a sum of products with integer coefficients. Only `total` makes one."""

    __slots__ = ("terms",)

    def __init__(self, terms: list[Term], value: Any, size: int, depth: int) -> None:
        self.terms, self.value, self.size, self.depth = terms, value, size, depth


class Determinant(Expression):
    """This determinant is too large to write out as a sum of products."""

    __slots__ = ("rows",)

    def __init__(self, rows: Sequence[Sequence[Expression]]) -> None:
        entries = [entry for row in rows for entry in row]
        self.rows, self.value = rows, _field_determinant([entry.value for entry in entries], len(rows))
        self.size = sum(entry.size for entry in entries)
        self.depth = 1 + max(entry.depth for entry in entries)


class Ratio(NamedTuple):
    numerator: Expression
    denominator: Expression

    @property
    def size(self) -> int:
        return self.numerator.size + self.denominator.size


ZERO = Sum([], nmod(0, PRIME), 0, 0)
ONE = Sum([(1, ())], nmod(1, PRIME), 0, 0)
UNKNOWN = Symbol("x", nmod_poly([0, 1], PRIME))


def total(terms: Iterable[Term]) -> Expression:
    """Return the sum of the terms that do not vanish on the model; `ZERO` if the sum does."""
    kept: list[Term] = []
    value, size, depth = ZERO.value, 0, 0
    for coefficient, factors in terms:
        if ZERO in factors:
            continue
        product: Any = coefficient
        flat: tuple[Expression, ...] = ()
        for factor in factors:
            product = factor.value * product
            size += factor.size
            if type(factor) is Sum and len(factor.terms) == 1:
                coefficient *= factor.terms[0][0]
                flat += factor.terms[0][1]
            else:
                flat += (factor,)
            if factor.depth > depth:
                depth = factor.depth
        kept.append((coefficient, flat))
        value = value + product
    if not value:
        return ZERO
    if len(kept) > 1:
        return Sum(kept, value, size, depth + 1)
    return kept[0][1][0] if kept[0][0] == 1 and len(kept[0][1]) == 1 else Sum(kept, value, size, depth)


def product(*factors: Expression, sign: int = 1) -> Expression:
    return total([(sign, factors)])


def at(polynomial: Expression, root: nmod) -> nmod:
    """Return the value at the model's point, where the unknown is `root`."""
    return polynomial.value(root) if type(polynomial.value) is nmod_poly else polynomial.value


@lru_cache(maxsize=1024)
def laplace_terms(columns: tuple[int, ...]) -> list[tuple[int, tuple[int, ...], tuple[int, ...]]]:
    """Return each term of Laplace's expansion by halves: its sign, and the columns for the upper and the lower rows."""
    half = len(columns) // 2
    return [
        (
            (-1) ** (sum(chosen) - half * (half - 1) // 2),
            tuple(columns[i] for i in chosen),
            tuple(column for i, column in enumerate(columns) if i not in chosen),
        )
        for chosen in combinations(range(len(columns)), half)
    ]


class Minors:
    """This writes out the minors of a matrix, and keeps them."""

    def __init__(self, rows: Sequence[Sequence[Expression]]) -> None:
        self._rows = rows
        self._known: dict[tuple[int, tuple[int, ...]], Expression] = {}

    def minor(self, columns: tuple[int, ...], first: int = 0) -> Expression:
        """Return the determinant of these columns, in as many consecutive rows from `first`."""
        order = len(columns)
        if order < 2:
            return self._rows[first][columns[0]] if columns else ONE
        if order > MAX_WRITTEN_ORDER:
            raise LimitReached("a determinant is too large to write out")
        if (first, columns) not in self._known:
            self._known[first, columns] = total(
                (sign, (above, self.minor(lower, first + order // 2)))
                for sign, upper, lower in laplace_terms(columns)
                if (above := self.minor(upper, first)) is not ZERO
            )
        return self._known[first, columns]


def maximal_minors(
    rows: Sequence[Sequence[Expression]], choices: Iterable[Sequence[int]], written_order: int = WRITTEN_ORDER
) -> list[Expression]:
    """Return the determinant of all rows and each choice of columns. One with the unknown is always written out."""
    if len(rows) <= written_order or any(type(entry.value) is nmod_poly for row in rows for entry in row):
        minors = Minors(rows)
        return [minors.minor(tuple(columns)) for columns in choices]
    found = [Determinant([[row[column] for column in columns] for row in rows]) for columns in choices]
    return [determinant if determinant.value else ZERO for determinant in found]


def determinant(rows: Sequence[Sequence[Expression]]) -> Expression:
    return maximal_minors(rows, [range(len(rows))])[0]


def evaluate(expression: Expression, values: dict[Expression, Any], leaf: Callable[[Any], Any]) -> Any:
    """Evaluate in any ring. `leaf` gives the value of a symbol or a determinant, and `values` caches those of parts."""
    if (value := values.get(expression)) is None:
        if type(expression) is Sum:
            value = sum(
                prod([evaluate(factor, values, leaf) for factor in factors], start=coefficient)
                for coefficient, factors in expression.terms
            )
        else:
            value = leaf(expression)
        values[expression] = value
    return value


def value_at(expression: Expression, values: dict[Expression, Any], symbol_value: Callable[[str], nmod]) -> nmod:
    """Return the value at another point modulo the prime."""

    def leaf(part: Symbol | Determinant) -> nmod:
        if isinstance(part, Symbol):
            return symbol_value(part.name)
        return _field_determinant([evaluate(entry, values, leaf) for row in part.rows for entry in row], len(part.rows))

    return ZERO.value + evaluate(expression, values, leaf)


def _field_determinant(entries: list[Any], order: int) -> Any:
    """Return the determinant modulo the prime. If some entries are polynomials, interpolate it from its values."""
    if nmod_poly not in map(type, entries):
        return nmod_mat(order, order, entries, PRIME).det()
    polynomials = [nmod_poly([], PRIME) + entry for entry in entries]
    places = range(order * max(entry.degree() for entry in polynomials) + 1)
    values = [[_field_determinant([entry(place) for entry in polynomials], order)] for place in places]
    powers = nmod_mat([[place**power for power in places] for place in places], PRIME)
    return nmod_poly(powers.solve(nmod_mat(values, PRIME)).entries(), PRIME)
