"""Turn expressions into the trees that results hold, and back. A deeply nested formula names its shared parts."""

from collections import Counter
from collections.abc import Callable, Iterator

from census.algebra.formula import Tree, call, signed_terms, square_rows
from census.identify.formulas.expression import ONE, Determinant, Expression, Ratio, Sum, Symbol, Term, product, total
from census.model.definitions import Call

# Formulas up to this size or depth are written without names, and smaller parts than this get none.
PLAIN_SIZE = 200
PLAIN_DEPTH = 3
SMALLEST_NAMED = 4


def _is_negative(tree: Tree) -> bool:
    """Return whether the tree is printed with a leading minus."""
    return any(minus for minus, _ in signed_terms(tree)[:1])


class TreeBuilder:
    """This builds the tree of each part once, however many formulas have it."""

    def __init__(self, names: dict[Expression, str] | None = None) -> None:
        self._names = names or {}
        self._built: dict[Expression, Tree] = {}

    def formula(self, ratio: Ratio) -> Tree:
        if ratio.size <= PLAIN_SIZE or max(part.depth for part in ratio) <= PLAIN_DEPTH:
            return self._quotient(ratio)
        levels = _shared_levels(ratio)
        names = {part: f"u{i}" for i, part in enumerate((part for level in levels for part in level), 1)}
        builder = TreeBuilder(names)
        tree = builder._quotient(ratio)
        for level in reversed(levels):
            tree = call("where", tree, *(each for part in level for each in (names[part], builder._definition(part))))
        return tree

    def _quotient(self, ratio: Ratio) -> Tree:
        if ratio.denominator is not ONE and any(self._leading_minuses(ratio)):
            ratio = min(ratio, Ratio(*map(_negated, ratio)), key=self._leading_minuses)
        above, below = map(self._part, ratio)
        if below == 1:
            return above
        # The stored formulas have brackets around every denominator but a symbol or a determinant.
        below = call("*", below) if type(ratio.denominator) is Sum and not isinstance(below, Call) else below
        match above:
            case Call("-", (unsigned,)):
                return call("-", call("/", unsigned, below))
        return call("/", above, below)

    def _leading_minuses(self, ratio: Ratio) -> list[bool]:
        return [_is_negative(self._part(part)) for part in reversed(ratio)]

    def _part(self, part: Expression) -> Tree:
        return self._names.get(part) or self._definition(part)

    def _definition(self, part: Expression) -> Tree:
        if isinstance(part, Symbol):
            return part.name
        if part not in self._built:
            if isinstance(part, Sum):
                swapped = len(part.terms) == 2 and part.terms[0][0] < 0 < part.terms[1][0] and not part.degree
                terms = list(map(self._term, part.terms[::-1] if swapped else part.terms))
                self._built[part] = terms[0] if len(terms) == 1 else call("+", *terms) if terms else 0
            else:
                assert isinstance(part, Determinant)
                self._built[part] = call("det", *(self._part(entry) for row in part.rows for entry in row))
        return self._built[part]

    def _term(self, term: Term) -> Tree:
        coefficient, factors = term
        if coefficient == 1 and len(factors) == 1:
            return self._part(factors[0])
        parts = list(map(self._part, factors))
        powers = [(part, parts.count(part)) for place, part in enumerate(parts) if parts.index(part) == place]
        trees = [part if power == 1 else call("^", part, power) for part, power in powers]
        unsigned = call("*", *[abs(coefficient)] * (abs(coefficient) != 1), *trees) if trees else abs(coefficient)
        return call("-", unsigned) if coefficient < 0 else unsigned


def _negated(part: Expression) -> Expression:
    if isinstance(part, Sum):
        return total(sorted(((-sign, factors) for sign, factors in part.terms), key=lambda term: term[0] < 0))
    return product(part, sign=-1)


def _parts(whole: Expression) -> Iterator[Expression]:
    groups = whole.rows if isinstance(whole, Determinant) else []
    groups = [factors for _, factors in whole.terms] if isinstance(whole, Sum) else groups
    return (part for group in groups for part in group if part.size >= SMALLEST_NAMED)


def _shared_levels(ratio: Ratio) -> list[list[Expression]]:
    """Return the parts that occur more than once, in groups that each use only the groups before."""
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


def ratio_of(tree: Tree, symbol: Callable[[str], Expression]) -> Ratio:
    """Return the expressions above and below the line. Raise SyntaxError if the tree is no ratio of polynomials."""
    named: dict[Tree, Expression] = {}

    def term(part: Tree, sign: int) -> Term:
        match part:
            case str():
                return sign, (named.get(part) or symbol(part),)
            case int():
                return sign * part, ()
            case Call("*", operands):
                factors: tuple[Expression, ...] = ()
                for operand in operands:
                    sign, more = term(operand, sign)
                    factors += more
                return sign, factors
            case Call("^", (base, power)) if isinstance(power, int):
                return sign, (whole(base),) * power
            case Call("det", entries):
                return sign, (Determinant(square_rows(list(map(whole, entries)))),)
            case Call("+" | "-", _):
                return sign, (whole(part),)
        raise SyntaxError("a formula must be a ratio of polynomials")

    def whole(part: Tree) -> Expression:
        return total(term(each, -1 if minus else 1) for minus, each in signed_terms(part))

    while True:
        match tree:
            case Call("where", (body, *parts)):
                named |= dict(zip(parts[::2], list(map(whole, parts[1::2])), strict=True))
                tree = body
            case Call("-", (Call("/", (above, below)),)):
                return Ratio(whole(call("-", above)), whole(below))
            case Call("/", (above, below)):
                return Ratio(whole(above), whole(below))
            case _:
                return Ratio(whole(tree), ONE)
