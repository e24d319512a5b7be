"""Find the inequality that cuts the model of a graph of degree 2 out of its variety.

Some coefficient is a root of a quadratic equation over the covariances, and determines the other parameters. They are
real exactly where the discriminant is not negative. Squares and principal minors have no effect on its sign, so they
are left out. What remains is at least 0 on the whole model, and where it is positive almost every point of the variety
is in the model.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from itertools import chain, islice
from typing import Any

from flint import fmpq_poly

from census.algebra.formula import Formula, Tree, call, symbols_of, value_of
from census.algebra.polynomial import (
    Polynomial,
    coefficient_name,
    covariance_matrix,
    covariance_name,
    covariance_pairs,
    covariance_ring,
    principal_minors,
)
from census.algebra.quotient import Quotient
from census.equivalence.local_changes import reversals
from census.errors import LimitReached
from census.graph.mixed import MixedGraph
from census.identify.degree import count
from census.identify.formulas.solver import Solver
from census.identify.formulas.targets import Coefficient
from census.identify.solutions import PARAMETERS
from census.kernels.jit import Matrix

# An equation stays as it was found if one product has more pairs of terms, or if it has more terms in the end.
MAX_PRODUCT, MAX_TERMS = 100_000, 1200
MAX_SQUARE_FREE_TERMS = 3000
# An equation with this few terms ends the search for a shorter one.
_SHORT = 300


def limited_product(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) * len(second) > MAX_PRODUCT:
        raise LimitReached("the inequality has too many terms")
    return first * second


class _LimitedQuotient(Quotient):
    times = staticmethod(limited_product)


@dataclass(frozen=True)
class Quadratic:
    """This is one coefficient's equation in x. `parts` are a, b and c of ax² + bx + c, if it was multiplied out."""

    n: int
    tree: Tree
    parts: tuple[Polynomial, ...] = ()

    @property
    def terms(self) -> int:
        return sum(map(len, self.parts)) or MAX_TERMS + 1

    def discriminant(self, sigma: Matrix, sources: Sequence[int]) -> int:
        """Return its value, times a square, at an integer matrix whose node sources[v] stands for node v."""
        entries = [sigma[sources[a]][sources[b]] for a, b in covariance_pairs(self.n)]
        if self.parts:
            a, b, c = (part(*entries) for part in self.parts)
        else:
            symbols = dict(zip(covariance_ring(self.n).names(), map(fmpq_poly, entries), strict=True))
            c, b, a = value_of(self.tree, symbols | {"x": fmpq_poly([0, 1])}, fmpq_poly).numer().coeffs()
        return int(b * b - 4 * a * c)

    def inequality(self) -> Formula:
        """Return the square-free part of the discriminant, in factors, unless it is too long to multiply out."""
        if not self.parts:
            return self._unexpanded()
        a, b, c = self.parts
        sign, powers = (b * b - 4 * a * c).factor_squarefree()
        if sum(len(part) for part, power in powers if power % 2) > MAX_SQUARE_FREE_TERMS:
            return self._unexpanded()
        factors = [factor for part, power in powers if power % 2 for factor, _ in part.factor()[1]]
        kept = [each for each in factors if each not in principal_minors(self.n)]
        first, *others = sorted(kept, key=len) or [a**0]
        trees = [Formula.of_polynomial(each).tree for each in (first if sign > 0 else -first, *others)]
        return Formula(call("*", *trees) if others else trees[0])

    def _unexpanded(self) -> Formula:
        """Return four times the discriminant, from the equation's values c, u and v at 0, 1 and −1."""
        values = [
            each for name, x in (("c", 0), ("u", 1), ("v", -1)) for each in (name, call("where", self.tree, "x", x))
        ]
        leading = call("-", call("+", "u", "v"), call("*", 2, "c"))
        return Formula(call("where", call("-", call("^", call("-", "u", "v"), 2), call("*", 8, "c", leading)), *values))


def _equations(graph: MixedGraph) -> Iterator[Tree]:
    """Yield the equation of each coefficient that has two values, the short ones first, in the covariances alone."""
    values = count(graph, PARAMETERS).coefficients
    degrees: dict[Any, int | None] = {Coefficient(*edge): values[edge[0]][edge[1]] for edge in graph.directed}
    answers = Solver(graph, degrees, range(graph.n)).solve()
    formulas = {
        coefficient_name(each.tail, each.head): formula.tree
        for each in answers.written
        if isinstance(each, Coefficient) and (formula := answers[each].formula)
    }
    for equation in sorted(
        filter(None, (answers[each].polynomial for each in degrees)), key=lambda each: len(each.text)
    ):
        tree = equation.tree
        for name in reversed(formulas):
            tree = call("where", tree, name, formulas[name]) if name in symbols_of(tree) else tree
        yield tree


def quadratic_parts(polynomial: Polynomial, name: str) -> list[Polynomial]:
    """Return a, b and c, where the polynomial is ax² + bx + c in the variable with this name."""
    slope = polynomial.derivative(name)
    return [each.subs({name: 0}) for each in (slope.derivative(name) / 2, slope, polynomial)]


def multiplied_out(tree: Tree, sigma: Matrix) -> list[Polynomial]:
    """Return a, b and c of an equation, without common factors, at a matrix of polynomials whose last variable is x."""
    ring, n = sigma[0][0].context(), len(sigma)
    entries = {covariance_name(a, b): sigma[a][b] for a, b in covariance_pairs(n)} | {"x": ring.gens()[-1]}
    symbols = {name: _LimitedQuotient.of(entry) for name, entry in entries.items()}
    value = value_of(tree, symbols, lambda integer: _LimitedQuotient.of(ring.constant(integer)))
    parts = quadratic_parts(value.numerator, "x")
    common = reduce(Polynomial.gcd, parts)
    return [each / common for each in parts]


def quadratic_of(graph: MixedGraph) -> Quadratic | None:
    """Return the shortest equation that is found for a graph of degree 2, or else with one of its cycles reversed."""
    return next(filter(None, map(_shortest, chain([graph], islice(reversals(graph), 8)))), None)


def _shortest(graph: MixedGraph) -> Quadratic | None:
    best = None
    for tree in _equations(graph):
        best = best or Quadratic(graph.n, tree)
        with suppress(LimitReached):
            parts = multiplied_out(tree, covariance_matrix(graph.n, ("x",)))
            expanded = Quadratic(
                graph.n, tree, tuple(each.project_to_context(covariance_ring(graph.n)) for each in parts)
            )
            best = min(best, expanded, key=lambda each: each.terms)
        if best.terms <= _SHORT:
            break
    return best
