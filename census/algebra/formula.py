"""A formula is an expression tree, which becomes text only when it is printed.

A tree is an integer or a fraction, the name of a symbol such as `s_1_2`, or a `Call` of one of these operations:

    + and *   on any number of operands        -      on one, or the first less the others
    / and ^   on two                           det    on the entries of a square matrix, row by row
    sqrt      and other functions, on one      where  on a body, followed by a name and its value for each named part
"""

import ast
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial, reduce
from itertools import groupby
from math import isqrt
from operator import add, mul
from typing import Any, TypeAlias

from flint import fmpq, fmpz_mpoly_ctx

from census.algebra.polynomial import FLAT_TERMS, Polynomial, determinant, from_text, relabel_text
from census.model.definitions import Call

Tree: TypeAlias = int | Fraction | str | Call

# Expressions bind this tightly. An operand gets brackets if it binds less tightly than its place needs.
SUM, PRODUCT, POWER, ATOM = range(4)
_BINDING = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}


def call(operation: str, *operands: Any) -> Call:
    return Call(operation, operands)


def binding(tree: Tree) -> int:
    if isinstance(tree, Call):
        return _BINDING.get(tree.operation, ATOM)
    return ATOM if isinstance(tree, str) else SUM if tree < 0 else ATOM if tree.denominator == 1 else PRODUCT


def signed_terms(tree: Tree, negative: bool = False) -> list[tuple[bool, Tree]]:
    """Return the terms of a sum, each with whether it is subtracted."""
    match tree:
        case Call("+", operands):
            return [term for operand in operands for term in signed_terms(operand, negative)]
        case Call("-", (operand,)):
            return [(not negative, operand)]
        case Call("-", (first, *others)):
            return [*(signed_terms(first, negative) if first != 0 else ()), *((not negative, each) for each in others)]
        case int() | Fraction() if tree < 0:
            return [(not negative, -tree)]
    return [(negative, tree)]


def square_rows(entries: Sequence[Any]) -> list[Sequence[Any]]:
    order = isqrt(len(entries))
    return [entries[start : start + order] for start in range(0, len(entries), order)]


class Notation:
    """This writes trees on one line, as `sympy.sympify` reads them. A subclass may spell things otherwise.

    Formulas share many of their sums, so an instance writes each sum once.
    """

    times, power = "*", "**"

    def __init__(self) -> None:
        # Each sum is kept with its text, so that no other object can take its id.
        self._sums: dict[int, tuple[Tree, str]] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Pickle without the cache, whose keys are ids that mean nothing in another process."""
        return type(self), ()

    def determinant(self, rows: Iterable[str]) -> str:
        """Write a determinant. Each of `rows` is the text of its entries, with commas between them."""
        return f"Determinant(Matrix([[{'], ['.join(rows)}]]))"

    def where(self, body: str, names: Sequence[str], parts: Sequence[str]) -> str:
        """Write a formula with named parts, as a function call that sympy expands while it reads."""
        return f"Lambda(({', '.join(names)}{',' * (len(names) == 1)}), {body})({', '.join(parts)})"

    def _operand(self, tree: Tree, needed: int) -> str:
        return self.write(tree) if binding(tree) >= needed else f"({self.write(tree)})"

    def _factors(self, trees: Sequence[Any]) -> list[str]:
        """Nearly all the time of printing goes here, so the common cases need no further call."""
        written = []
        for tree in trees:
            if type(tree) is str:
                written.append(tree)
            elif known := self._sums.get(id(tree)):
                written.append(f"({known[1]})")
            elif type(tree) is Call and tree[0] == "*":
                written.append(self.times.join(self._factors(tree[1])))
            else:
                written.append(self._operand(tree, PRODUCT))
        return written

    def _sum(self, tree: Call) -> str:
        operation, operands = tree
        if operation == "+":
            first, *others = list(map(self.write, operands)) or ["0"]
            return first + "".join([f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in others])
        if len(operands) == 1 or operands[0] == 0:
            return "-" + " - ".join(self._factors(operands[len(operands) > 1 :]))
        return " - ".join([self.write(operands[0]), *self._factors(operands[1:])])

    def write(self, tree: Tree) -> str:
        if not isinstance(tree, Call):
            return str(tree)
        operation, operands = tree
        if operation in ("+", "-"):
            if id(tree) not in self._sums:
                self._sums[id(tree)] = tree, self._sum(tree)
            return self._sums[id(tree)][1]
        if operation == "*":
            return self.times.join(self._factors(operands))
        if operation == "/":
            return f"{self._operand(operands[0], PRODUCT)}/{self._operand(operands[1], POWER)}"
        if operation == "^":
            return self._operand(operands[0], ATOM) + self.power + self._operand(operands[1], ATOM)
        written = [each if type(each) is str else self.write(each) for each in operands]
        if operation == "det":
            return self.determinant(map(", ".join, square_rows(written)))
        if operation == "where":
            return self.where(written[0], written[1::2], written[2::2])
        return f"{operation}({', '.join(written)})"


def renamed(tree: Tree, new_name: Callable[[str], Tree]) -> Tree:
    """Return the tree with each of its symbols replaced."""
    if isinstance(tree, Call):
        return call(tree.operation, *[renamed(operand, new_name) for operand in tree.arguments])
    return new_name(tree) if isinstance(tree, str) else tree


def symbols_of(tree: Tree) -> set[str]:
    if isinstance(tree, Call):
        return set().union(*map(symbols_of, tree.arguments))
    return {tree} if isinstance(tree, str) else set()


def value_of(
    tree: Tree, symbols: dict[str, Any], number: Callable[[Any], Any] = fmpq, det: Callable[..., Any] = determinant
) -> Any:
    """Return the value of a rational formula, where `number` turns an integer into the symbols' type of number."""
    if not isinstance(tree, Call):
        return symbols[tree] if isinstance(tree, str) else number(tree)
    operation, trees = tree.operation, list[Any](tree.arguments)
    if operation == "where":
        parts = [value_of(part, symbols, number, det) for part in trees[2::2]]
        return value_of(trees[0], symbols | dict(zip(trees[1::2], parts, strict=True)), number, det)
    parts = [value_of(part, symbols, number, det) for part in trees]
    match operation:
        case "+":
            return reduce(add, parts)
        case "-":
            return parts[0] + -reduce(add, parts[1:]) if parts[1:] else -parts[0]
        case "/":
            return parts[0] / parts[1]
        case "det":
            return det(square_rows(parts))
    return reduce(mul, parts[:1] * trees[1] if operation == "^" else parts)


def _summands(terms: list[tuple[Sequence[int], Any]], names: Sequence[str], start: int, flat: bool) -> list[Tree]:
    """Return the terms less their shared variables before `start`. Unless `flat`, common factors are pulled out."""
    summands: list[Tree] = []
    for _, grouped in groupby(terms, key=lambda term: term[0] if flat else term[0][start]):
        group = list(grouped)
        (first, coefficient), last = group[0], group[-1][0]
        end = next((i for i in range(start, len(names)) if first[i] != last[i]), len(names))
        powers = [(names[i], int(first[i])) for i in range(start, end) if first[i]]
        common = [name if power == 1 else call("^", name, power) for name, power in powers]
        if len(group) > 1:
            inner = _summands(group, names, end, flat)
            summands += [call("*", *common, call("+", *inner))] if common else inner
        else:
            size = abs(int(coefficient.numerator))
            number = size if coefficient.denominator == 1 else Fraction(size, int(coefficient.denominator))
            term = call("*", *[number] * (number != 1 or not common), *common)
            summands.append(call("-", term) if coefficient < 0 else term)
    return summands


class Formula:
    """Results hold formulas of this type. Its `str` is the text that `sympy.sympify` reads, and that JSON holds."""

    def __init__(self, tree: Tree, notation: Notation | None = None) -> None:
        """Formulas that have parts in common print faster if they share a `notation`."""
        self.tree, self._notation = tree, notation

    @staticmethod
    def stored(text: str) -> "Formula":
        """Return a formula that the census stores as text. No other formula is ever parsed."""
        return _StoredFormula(text)

    @classmethod
    def of_polynomial(cls, polynomial: Any) -> "Formula":
        """Return the sum of the terms of one of FLINT's polynomials, with integer or rational coefficients."""
        terms, names = list(polynomial.terms()), polynomial.context().names()
        return cls(call("+", *_summands(terms, names, 0, len(terms) <= FLAT_TERMS)))

    def symbols(self) -> set[str]:
        return symbols_of(self.tree)

    def relabelled(self, images: Sequence[int] | Mapping[int, int]) -> "Formula":
        """Return the formula in which the covariances call node v images[v]. Terms keep their order."""
        return Formula(renamed(self.tree, cache(partial(relabel_text, images=images))))

    def polynomial(self, ring: fmpz_mpoly_ctx) -> Polynomial:
        """Return the member of `ring` that this formula spells."""
        return value_of(self.tree, dict(zip(ring.names(), ring.gens(), strict=True)), ring.constant)

    @cached_property
    def text(self) -> str:
        return (self._notation or Notation()).write(self.tree)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)


class _StoredFormula(Formula):
    """A stored formula can be megabytes long, so it gets a tree only when it is printed for people to read."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def tree(self) -> Tree:  # type: ignore[override]
        return _parsed(ast.parse(self.text, mode="eval").body)

    def symbols(self) -> set[str]:
        return set(re.findall(r"\b[a-z]\w*", self.text))

    def relabelled(self, images: Sequence[int] | Mapping[int, int]) -> Formula:
        return _StoredFormula(relabel_text(self.text, images))

    def polynomial(self, ring: fmpz_mpoly_ctx) -> Polynomial:
        return from_text(self.text, ring)


_OPERATIONS = {ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}


def _parsed(node: ast.expr) -> Tree:
    """Return the tree of Python's syntax. Nothing is executed, and what is no formula raises SyntaxError."""
    match node:
        case ast.Name(id=name):
            return name
        case ast.Constant(value=int(number)):
            return number
        case ast.UnaryOp(op=ast.USub()):
            return call("-", _parsed(node.operand))
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            terms = []
            while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
                terms.append(_parsed(node.right) if isinstance(node.op, ast.Add) else call("-", _parsed(node.right)))
                node = node.left
            return call("+", _parsed(node), *reversed(terms))
        case ast.BinOp(op=ast.Mult() | ast.Div() | ast.Pow()):
            operation, left, right = _OPERATIONS[type(node.op)], _parsed(node.left), _parsed(node.right)
            # Python attaches a leading minus to the first factor; here it belongs to the whole term.
            match left:
                case Call("-", (unsigned,)) if operation != "^":
                    return call("-", call(operation, unsigned, right))
            return call(operation, left, right)
        case ast.Call(func=ast.Name(id="Determinant"), args=[ast.Call(args=[ast.List(elts=rows)])]):
            return call("det", *(_parsed(entry) for row in rows if isinstance(row, ast.List) for entry in row.elts))
        case ast.Call(func=ast.Call(func=ast.Name(id="Lambda"), args=[ast.Tuple(elts=names), body]), args=parts):
            named = (_parsed(each) for pair in zip(names, parts, strict=True) for each in pair)
            return call("where", _parsed(body), *named)
    raise SyntaxError(f"{ast.unparse(node)[:40]} has no place in a formula")
