"""Expressions as text that `sympy.sympify` reads, and back.

A deeply nested formula names its shared parts: `Lambda((u1, u2), BODY)(A, B)` is BODY with A for u1 and B for u2.
sympy makes that substitution as it reads, so the names are gone from its result.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from census.identify.formulas.expression import ONE, Determinant, Expression, Ratio, Sum, Symbol, Term, product, total

_SYMBOL = re.compile(r"[sl]_\d+_\d+")
# Formulas up to this size or depth are written without names, and smaller parts than this get none.
PLAIN_SIZE = 200
PLAIN_DEPTH = 3
SMALLEST_NAMED = 4


def with_names(body: str, names: Sequence[str], parts: Iterable[str]) -> str:
    return f"Lambda(({', '.join(names)}{',' * (len(names) == 1)}), {body})({', '.join(parts)})"


def determinant_text(rows: Iterable[str]) -> str:
    """Each row is its entries with commas between them."""
    return f"Determinant(Matrix([[{'], ['.join(rows)}]]))"


class Writer:
    """Writes each part once, however many formulas have it."""

    def __init__(self, names: dict[Expression, str] | None = None) -> None:
        self._names = names or {}
        self._written: dict[Expression, str] = {}

    def formula(self, ratio: Ratio) -> str:
        if ratio.size <= PLAIN_SIZE or max(part.depth for part in ratio) <= PLAIN_DEPTH:
            return self._quotient(ratio)
        levels = _shared_levels(ratio)
        names = {part: f"u{i}" for i, part in enumerate((part for level in levels for part in level), 1)}
        writer = Writer(names)
        text = writer._quotient(ratio)
        for level in reversed(levels):
            text = with_names(text, [names[part] for part in level], map(writer._definition, level))
        return text

    def _quotient(self, ratio: Ratio) -> str:
        if any(self._sum(part).startswith("-") for part in ratio) and ratio.denominator is not ONE:
            ratio = min(ratio, Ratio(*map(_negated, ratio)), key=self._leading_minuses)
        numerator, denominator = ratio
        below = self._sum(denominator)
        if below == "1":
            return self._sum(numerator)
        return f"{self._factor(numerator)}/{f'({below})' if type(denominator) is Sum else below}"

    def _leading_minuses(self, ratio: Ratio) -> list[bool]:
        return [self._sum(part).startswith("-") for part in reversed(ratio)]

    def _sum(self, part: Expression) -> str:
        return self._names.get(part) or self._definition(part)

    def _factor(self, part: Expression) -> str:
        if type(part) is Symbol:
            return part.name
        several = type(part) is Sum and len(part.terms) > 1 and part not in self._names
        return f"({self._sum(part)})" if several else self._sum(part)

    def _definition(self, part: Expression) -> str:
        if isinstance(part, Symbol):
            return part.name
        if part not in self._written:
            if isinstance(part, Sum):
                swapped = len(part.terms) == 2 and part.terms[0][0] < 0 < part.terms[1][0] and not part.degree
                text = (
                    " + ".join(map(self._term, part.terms[::-1] if swapped else part.terms)).replace("+ -", "- ") or "0"
                )
            else:
                assert isinstance(part, Determinant)
                text = determinant_text(", ".join(map(self._sum, row)) for row in part.rows)
            self._written[part] = text
        return self._written[part]

    def _term(self, term: Term) -> str:
        coefficient, factors = term
        if coefficient == 1 and len(factors) == 1:
            return self._sum(factors[0])
        if not factors:
            return str(coefficient)
        written = list(map(self._factor, factors))
        if len(set(written)) < len(written):
            written = [text if power == 1 else f"{text}**{power}" for text, power in Counter(written).items()]
        return ("" if coefficient == 1 else "-" if coefficient == -1 else f"{coefficient}*") + "*".join(written)


def _negated(part: Expression) -> Expression:
    if isinstance(part, Sum):
        return total(sorted(((-sign, factors) for sign, factors in part.terms), key=lambda term: term[0] < 0))
    return product(part, sign=-1)


def _parts(whole: Expression) -> Iterator[Expression]:
    groups = whole.rows if isinstance(whole, Determinant) else []
    groups = [factors for _, factors in whole.terms] if isinstance(whole, Sum) else groups
    return (part for group in groups for part in group if part.size >= SMALLEST_NAMED)


def _shared_levels(ratio: Ratio) -> list[list[Expression]]:
    """The parts that occur more than once, in groups that each use only the groups before."""
    uses: Counter[Expression] = Counter()
    inner_first: dict[Expression, list[Expression]] = {}

    def visit(whole: Expression) -> None:
        parts = list(_parts(whole))
        for part in parts:
            uses[part] += 1
            if part not in inner_first:
                visit(part)
        inner_first[whole] = parts

    for side in ratio:
        visit(side)
    height: dict[Expression, int] = {}
    levels: dict[int, list[Expression]] = {}
    for whole, parts in inner_first.items():
        height[whole] = max((height[part] for part in parts), default=0) + (uses[whole] > 1)
        if uses[whole] > 1:
            levels.setdefault(height[whole], []).append(whole)
    return [levels[level] for level in sorted(levels)]


def read(text: str, symbol: Callable[[str], Expression]) -> Ratio:
    """The formula of a text. Raises SyntaxError if it is none; nothing is executed."""
    named: dict[str, Expression] = {}

    def term(node: ast.expr, sign: int) -> Term:
        match node:
            case ast.Name(id=name):
                return sign, (named.get(name) or symbol(name),)
            case ast.Constant(value=int(number)):
                return sign * number, ()
            case ast.UnaryOp(op=ast.USub()):
                return term(node.operand, -sign)
            case ast.BinOp(op=ast.Mult()):
                coefficient, left = term(node.left, sign)
                coefficient, right = term(node.right, coefficient)
                return coefficient, left + right
            case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int(power))):
                return sign, (whole(node.left),) * power
            case ast.Call(func=ast.Name(id="Determinant"), args=[ast.Call(args=[ast.List(elts=rows)])]):
                return sign, (Determinant([list(map(whole, row.elts)) for row in rows if isinstance(row, ast.List)]),)
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                return sign, (whole(node),)
        raise SyntaxError(f"{ast.unparse(node)[:40]} has no place in a formula")

    def whole(node: ast.expr) -> Expression:
        terms = []
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            terms.append(term(node.right, 1 if isinstance(node.op, ast.Add) else -1))
            node = node.left
        return total(reversed([*terms, term(node, 1)]))

    node = ast.parse(text, mode="eval").body
    while True:
        match node:
            case ast.Call(func=ast.Call(func=ast.Name(id="Lambda"), args=[ast.Tuple(elts=names), body]), args=parts):
                named |= {ast.unparse(name): whole(part) for name, part in zip(names, parts, strict=True)}
                node = body
            case ast.BinOp(op=ast.Div()):
                return Ratio(whole(node.left), whole(node.right))
            case _:
                return Ratio(whole(node), ONE)


def read_renamed(text: str, symbol: Callable[[str], Expression]) -> tuple[Ratio, str]:
    """The formula of a text, and the same text in the names of the symbols that it was read with."""
    symbols = {name: symbol(name) for name in set(_SYMBOL.findall(text))}
    names = {name: Writer().formula(Ratio(part, ONE)) for name, part in symbols.items()}
    return read(text, symbols.__getitem__), _SYMBOL.sub(lambda name: names[name[0]], text)
