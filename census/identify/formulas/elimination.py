"""Solve for the coefficients that no linear equation reaches.

Take one of them as the unknown x. Linear equations then give others as rational functions of x, and the
equations that are left over are polynomials in x. Their greatest common divisor, rid of the roots that are no
parameter values, is the polynomial of least degree that x satisfies. It is linear if x is identified.
"""

from functools import cached_property, reduce
from itertools import zip_longest

from flint import nmod, nmod_poly

from census.graph.mixed import Edge
from census.identify.formulas.expression import ONE, UNKNOWN, ZERO, Expression, Ratio, at, product, total
from census.identify.formulas.factoring import vanishing_factor
from census.identify.formulas.remaining_equations import RemainingEquations, Setting
from census.identify.formulas.univariate import Coefficients, coefficients, from_coefficients, relation, resultant

# These limit the degree of an equation, and the order of the Sylvester matrix for a function of x.
MAX_DEGREE, MAX_ORDER = 12, 24
# A polynomial with more symbols is worth the time that factoring takes.
LONG = 5000
# Equations are factored up to these sizes. A graph has many polynomials, but needs few formulas by elimination.
MAX_FACTORED_FOR_FORMULA, MAX_FACTORED_FOR_POLYNOMIAL = 12_000, 1200


class Elimination:
    """This writes other coefficients in x, that of `edge`. x has `degree` values, or infinitely many if None."""

    def __init__(self, setting: Setting, edge: Edge, degree: int | None) -> None:
        self.point, self.edge, self.degree = setting.point, edge, degree
        self.root = self.point.coefficient_value(*edge)
        self._remaining = RemainingEquations(setting, {edge: UNKNOWN})
        self.spaces = self._remaining.spaces
        self._used: list[Expression] = []
        self._coefficients: dict[Expression, Coefficients] = {}

    def coefficients(self, polynomial: Expression) -> Coefficients:
        self.point.work.spend(100 * polynomial.degree)
        return coefficients(polynomial, self._coefficients)

    @cached_property
    def polynomial(self) -> Coefficients | None:
        """Return the coefficients of the polynomial of x, if they are found."""
        for equation in self._remaining.equations():
            if equation.degree > MAX_DEGREE:
                continue
            if not self._used or _common([*self._used, equation]).degree() < _common(self._used).degree():
                self._used.append(equation)
                if _common(self._used).degree() == self.degree:
                    return self._common_factor(self._used)
        if not self._used:
            return None
        factors = self._factors()
        if _common(factors).degree() == self.degree:
            return self._common_factor(factors)
        for unit in self._remaining.cycle_determinants():
            for power in (1, 2, 3) if unit.degree and at(unit, self.root) else ():
                if (_common(factors) // _common(factors).gcd(unit.value**power)).degree() == self.degree:
                    return self._common_factor(factors, product(*[unit] * power))
        return None

    @property
    def size(self) -> int:
        return sum(part.size for part in self.polynomial or ())

    def shortest_polynomial(self) -> Coefficients:
        """Return `polynomial`, or a shorter one from the factors of its equations."""
        assert self.polynomial
        if self.size > LONG and len(self._used) > 1 and _common(factors := self._factors()).degree() == self.degree:
            shorter = self._common_factor(factors)
            if shorter and sum(part.size for part in shorter) < self.size:
                return shorter
        return self.polynomial

    def _factors(self) -> list[Expression]:
        limit = MAX_FACTORED_FOR_FORMULA if self.degree == 1 else MAX_FACTORED_FOR_POLYNOMIAL
        self.point.work.spend(50 * sum(equation.size for equation in self._used if equation.size <= limit))
        return [vanishing_factor(f, self.root) if f.size <= limit else f for f in self._used]

    def _common_factor(self, equations: list[Expression], unit: Expression = ONE) -> Coefficients | None:
        """Return the polynomial of x that, times `unit`, is in the equations' ideal. No value is a root of `unit`."""
        assert self.degree
        products = [[ZERO] * power + self.coefficients(unit) for power in range(self.degree + 1)]
        ordered = sorted(equations, key=lambda equation: (equation.degree, equation.size))
        return relation(products, [self.coefficients(equation) for equation in ordered])

    def value(self, ratio: Ratio) -> nmod | None:
        """Return the value of a function of x at the model's point, if it has one."""
        numerator, denominator = (at(part, self.root) for part in ratio)
        return numerator / denominator if denominator else None

    def cost(self, ratio: Ratio) -> int:
        """Return an estimate of the size of `polynomial_of`."""
        degree = max(part.degree for part in ratio)
        return (self.size * degree + ratio.size * (self.degree or 1)) * 3**degree

    def polynomial_of(self, ratio: Ratio, degree: int) -> Expression | None:
        """Return the polynomial of a function of x that takes `degree` values, if it is found."""
        own = [self.polynomial] if self.degree and self.polynomial else []
        numerator, denominator = ratio
        highest, found = max(numerator.degree, denominator.degree), None
        if own and ratio == (UNKNOWN, ONE):
            found = from_coefficients(own[0])
        elif own and degree == self.degree and highest + degree <= MAX_ORDER:
            pairs = zip_longest(self.coefficients(denominator), self.coefficients(numerator), fillvalue=ZERO)
            self.point.work.spend(20 * (degree + highest) ** 3)
            found = resultant(own[0], [total([(1, (UNKNOWN, below)), (-1, (above,))]) for below, above in pairs])
        elif highest * degree <= MAX_ORDER:
            powers = [product(*[numerator] * i, *[denominator] * (degree - i)) for i in range(degree + 1)]
            self.point.work.spend(10 * (highest + 1) ** degree)
            if listed := relation(list(map(self.coefficients, powers)), own):
                found = from_coefficients(listed)
        return found if found and found.degree == degree else None


def _common(equations: list[Expression]) -> nmod_poly:
    return reduce(nmod_poly.gcd, [equation.value for equation in equations])
