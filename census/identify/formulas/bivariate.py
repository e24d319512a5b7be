"""Eliminate with two unknowns, by a Macaulay matrix, for the few coefficients that one unknown does not reach.

The second unknown is a power of the first, too high to be confused with the others (Kronecker's substitution).
So polynomials in both are lists of coefficients, as those in one are.
"""

from itertools import islice, product

from census.graph.mixed import Edge
from census.identify.formulas.expression import ONE, UNKNOWN, ZERO, Expression, Symbol, at
from census.identify.formulas.remaining_equations import RemainingEquations, Setting
from census.identify.formulas.univariate import Coefficients, coefficients, dependency, from_coefficients

SPACING = 16
SECOND = Symbol("y", UNKNOWN.value**SPACING)
MAX_MONOMIALS, MAX_EQUATIONS, MAX_SECOND_DEGREE = 64, 6, 5

Bivariate = dict[tuple[int, int], Expression]


def polynomial_of_first(setting: Setting, first: Edge, second: Edge, degree: int) -> Coefficients | None:
    """Return the polynomial of the coefficient of `first`, which takes `degree` values, if it is found."""
    known: dict[Expression, Coefficients] = {}
    equations: list[Bivariate] = []
    for equation in islice(RemainingEquations(setting, {first: UNKNOWN, second: SECOND}).equations(), MAX_EQUATIONS):
        if equation.degree >= SPACING * MAX_SECOND_DEGREE:
            break
        setting.point.work.spend(100 * equation.degree)
        listed = enumerate(coefficients(equation, known))
        equations.append({(power % SPACING, power // SPACING): part for power, part in listed if part is not ZERO})
    powers: list[Bivariate] = [{(power, 0): ONE} for power in range(degree + 1)]
    boxes = [(a, b) for a in range(degree + 1, SPACING) for b in range(2, SPACING) if a * b <= MAX_MONOMIALS]
    for box in sorted(boxes, key=lambda box: box[0] * box[1]) if len(equations) > 1 else ():
        monomials = list(product(range(box[0]), range(box[1])))
        multiples = [
            [f.get((i - a, j - b), ZERO) for i, j in monomials]
            for f in equations
            for a, b in product(*(range(box[k] - max(monomial[k] for monomial in f)) for k in range(2)))
        ]
        setting.point.work.spend(len(multiples) * len(monomials))
        if found := dependency(multiples, [[power.get(monomial, ZERO) for monomial in monomials] for power in powers]):
            # A degree past the spacing would have confused the unknowns.
            return None if at(from_coefficients(found), setting.point.coefficient_value(*first)) else found
    return None
