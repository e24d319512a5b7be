"""Coefficients that no linear equation reaches.

Take one of them as the unknown x. Linear equations then give others as rational functions of x, and the
equations that are left over are polynomials in x. Their greatest common divisor, rid of the roots that are no
parameter values, is the polynomial of least degree that x satisfies. It is linear if x is identified.
"""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import zip_longest

from flint import nmod, nmod_poly

from census.graph.mixed import Edge
from census.identify.formulas.expression import ONE, UNKNOWN, ZERO, Expression, Ratio, at, determinant, product, total
from census.identify.formulas.factoring import MAX_FACTORED_SIZE, vanishing_factor
from census.identify.formulas.linear import instruments, propagate, whole_space
from census.identify.formulas.point import Combination, Point
from census.identify.formulas.univariate import Coefficients, coefficients, from_coefficients, relation, resultant
from census.kernels.bits import members

MAX_DEGREE = 12
# A polynomial with more symbols is worth the time that factoring takes.
LONG = 5000


class Branch:
    """The fibre in terms of the coefficient of `edge`, which takes `degree` values (None: infinitely many).

    Only the nodes of `block`, the edge's mixed component, can depend on it.
    """

    def __init__(
        self,
        point: Point,
        known: list[dict[int, Expression]],
        pool: list[Combination],
        block: int,
        edge: Edge,
        degree: int | None,
    ) -> None:
        self.point, self.edge, self.degree = point, edge, degree
        self.root = point.coefficient_value(*edge)
        tail, head = edge
        spaces = {v: whole_space(point, v, known[v] | ({tail: UNKNOWN} if v == head else {})) for v in members(block)}
        self.spaces, self._pool = propagate(spaces, pool)
        self._used: list[Expression] = []
        self._coefficients: dict[Expression, Coefficients] = {}

    def coefficients(self, polynomial: Expression) -> Coefficients:
        self.point.spend(100 * polynomial.degree)
        return coefficients(polynomial, self._coefficients)

    def _equations(self) -> Iterator[Expression]:
        """Polynomials that x satisfies, cheapest first: an instrument is uncorrelated with all of a space."""
        pairs = {
            frozenset((row, member)): (row.cost[0] + member.cost[0], row.cost[1] * member.cost[1], row, member)
            for head, space in self.spaces.items()
            for row in instruments(head, self._pool)
            for member in space.span
            if row.cost[0] + member.cost[0]
        }
        self.point.spend(4 * len(pairs))
        for _, _, row, member in sorted(pairs.values(), key=lambda pair: pair[:2]):
            equation = row.covariance(member)
            if 0 < equation.degree <= MAX_DEGREE:
                yield equation

    def _cycle_determinants(self) -> Iterator[Expression]:
        """det(I − Λ) on the cycles where x determines it, up to a factor. No parameter value is a root."""
        graph = self.point.graph
        for cycle in sorted({graph.ancestors[v] & graph.descendants[v] for v in self.spaces}):
            nodes = list(members(cycle))
            if len(nodes) > 1:
                yield determinant([[self.spaces[v].base.weights.get(k, ZERO) for k in nodes] for v in nodes])

    @cached_property
    def polynomial(self) -> Coefficients | None:
        """The coefficients of the polynomial of x, if they are found."""
        for equation in self._equations():
            if not self._used or _common([*self._used, equation]).degree() < _common(self._used).degree():
                self._used.append(equation)
                if _common(self._used).degree() == self.degree:
                    return self._common_factor(self._used)
        if not self._used:
            return None
        factors = self._factors()
        if _common(factors).degree() == self.degree:
            return self._common_factor(factors)
        for unit in self._cycle_determinants():
            for power in (1, 2) if unit.degree and at(unit, self.root) else ():
                if (_common(factors) // _common(factors).gcd(unit.value**power)).degree() == self.degree:
                    return self._common_factor(factors, product(*[unit] * power))
        return None

    @property
    def size(self) -> int:
        return sum(part.size for part in self.polynomial or ())

    def shortest_polynomial(self) -> Coefficients:
        """`polynomial`, or a shorter one from the factors of its equations."""
        assert self.polynomial
        if self.size > LONG and len(self._used) > 1 and _common(factors := self._factors()).degree() == self.degree:
            shorter = self._common_factor(factors)
            if shorter and sum(part.size for part in shorter) < self.size:
                return shorter
        return self.polynomial

    def _factors(self) -> list[Expression]:
        self.point.spend(20 * sum(min(equation.size, MAX_FACTORED_SIZE) for equation in self._used))
        return [vanishing_factor(equation, self.root) for equation in self._used]

    def _common_factor(self, equations: list[Expression], unit: Expression = ONE) -> Coefficients | None:
        """The polynomial of x: its product with `unit`, which has no root among the values, is in their ideal."""
        assert self.degree
        products = [[ZERO] * power + self.coefficients(unit) for power in range(self.degree + 1)]
        ordered = sorted(equations, key=lambda equation: (equation.degree, equation.size))
        return relation(products, [self.coefficients(equation) for equation in ordered])

    def value(self, ratio: Ratio) -> nmod | None:
        """The value of a function of x at the model's point, if it has one."""
        numerator, denominator = (at(part, self.root) for part in ratio)
        return numerator / denominator if denominator else None

    def cost(self, ratio: Ratio) -> int:
        """An estimate of the size of `polynomial_of`."""
        degree = max(part.degree for part in ratio)
        return (self.size * degree + ratio.size * (self.degree or 1)) * 3**degree

    def polynomial_of(self, ratio: Ratio, degree: int) -> Expression | None:
        """The polynomial of a function of x that takes `degree` values, if it is found."""
        if max(part.degree for part in ratio) * degree > MAX_DEGREE * 2:
            return None
        own = [self.polynomial] if self.degree and self.polynomial else []
        numerator, denominator = ratio
        if own and ratio == (UNKNOWN, ONE):
            found: Expression | None = from_coefficients(own[0])
        elif own and degree == self.degree:
            pairs = zip_longest(self.coefficients(denominator), self.coefficients(numerator), fillvalue=ZERO)
            self.point.spend(4 ** min(degree + max(part.degree for part in ratio), 8))
            found = resultant(own[0], [total([(1, (UNKNOWN, below)), (-1, (above,))]) for below, above in pairs])
        else:
            powers = [product(*[numerator] * i, *[denominator] * (degree - i)) for i in range(degree + 1)]
            listed = relation(list(map(self.coefficients, powers)), own)
            found = listed and from_coefficients(listed) or None
        return found if found and found.degree == degree else None


def _common(equations: list[Expression]) -> nmod_poly:
    return reduce(nmod_poly.gcd, [equation.value for equation in equations])
