"""Decide whether one model satisfies the equations of another, with latent variables, fixed values, means or groups.

The outer model's equations are solved for its parameters at random moments of the inner one, modulo a prime. A solution
proves nesting. Between models of one dimension, so does the lack of one disprove it; but a smaller model may be a limit
of the outer one and have no parameters there. So the linear steps run modulo a product of two primes, with the outer
model's own moments modulo the second. A number that vanishes modulo the second alone is an equation of the outer model
that the inner one breaks.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement
from math import gcd, inf
from typing import Any

from census.errors import LimitReached
from census.graph.decompose import strong_components
from census.identify.general.equations import Equation, Equations, Term
from census.identify.general.linear import SparsePolynomial
from census.identify.general.point import ModelPoint
from census.identify.general.scales import Scales
from census.identify.general.solutions import basis_of, determinant_terms, independent_systems
from census.identify.general.verdict import QUICK_WORK, Verdict
from census.kernels.bits import members
from census.kernels.field import PRIME, SMALL_PRIMES
from census.model.parametrisation import parametrise
from census.model.table import Cell, Model
from census.work_limit import WorkLimit

PARTNER_PRIME = 2**61 - 31


class _Broken(Exception):
    """The inner model breaks an equation of the outer one."""


def restricts(inner: Model, outer: Model) -> bool:
    """Say whether the inner model is the outer one with more fixed values or equalities, variable for variable."""

    def key(model: Model, cell: Cell) -> tuple[Any, ...]:
        names = [(model.names[node], node in model.latent) for node in cell.nodes]
        return cell.kind, cell.group, *(sorted(names) if cell.kind == "bidirected" else names)

    point, table = ModelPoint(inner), parametrise(outer)
    pairs = zip(inner.cells, point.cell_values, strict=True)
    given = {key(inner, cell): value for cell, value in pairs if outer.has_means or cell.kind != "intercept"}
    values = [given.pop(key(outer, cell), 0) for cell in outer.cells]
    free = [values[position] for position in table.free]
    fits = all(cell.at(free, point.arithmetic.number) == value for cell, value in zip(table.cells, values, strict=True))
    return fits and not any(given.values()) and inner.has_means >= outer.has_means


class _LinearElimination:
    """This eliminates the linear ones among some polynomials modulo a number, the shortest first."""

    def __init__(self, polynomials: Iterable[SparsePolynomial], modulus: int, limit: WorkLimit) -> None:
        self.modulus, self.limit = modulus, limit
        self.polynomials: dict[int, SparsePolynomial] = {}
        self._uses: dict[int, set[int]] = defaultdict(set)
        self._linear: list[tuple[int, int]] = []
        for index, polynomial in enumerate(polynomials):
            self._put(index, polynomial)

    def _put(self, index: int, polynomial: SparsePolynomial) -> None:
        self.limit.spend(len(polynomial))
        kept = self.polynomials[index] = {m: rest for m, value in polynomial.items() if (rest := value % self.modulus)}
        if any(value % PARTNER_PRIME == 0 for value in kept.values()):
            raise _Broken
        for monomial in kept:
            for unknown in monomial:
                self._uses[unknown].add(index)
        if kept and max(map(len, kept)) == 1:
            heapq.heappush(self._linear, (len(kept), index))

    def eliminate(self) -> list[SparsePolynomial]:
        """Return the polynomials that are left."""
        while self._linear:
            linear = self.polynomials[heapq.heappop(self._linear)[1]]
            if pivot := max((m for m, value in linear.items() if gcd(value, self.modulus) == 1), default=()):
                scale = -pow(linear[pivot], -1, self.modulus)
                form = {
                    monomial: value * scale % self.modulus for monomial, value in linear.items() if monomial != pivot
                }
                for index in self._uses.pop(pivot[0]):
                    self._put(index, _substituted(self.polynomials[index], pivot[0], form))
        return [polynomial for polynomial in self.polynomials.values() if polynomial]


def _substituted(polynomial: SparsePolynomial, unknown: int, form: SparsePolynomial) -> SparsePolynomial:
    result: SparsePolynomial = defaultdict(int)
    waiting = list(polynomial.items())
    for monomial, value in waiting:
        if unknown in monomial:
            place = monomial.index(unknown)
            rest = monomial[:place] + monomial[place + 1 :]
            waiting += [(tuple(sorted(rest + other)), value * factor) for other, factor in form.items()]
        else:
            result[monomial] += value
    return result


def _terms(equations: Equations, limit: WorkLimit) -> Iterator[list[tuple[Any, tuple[int, ...]]]]:
    """Yield the model's equations, without those that only give the value of a parameter that occurs nowhere else."""
    for unknown, (constant, terms) in enumerate(equations.point.parametrisation.cells, equations.parameters):
        yield [(-1, (unknown,)), (constant, ()), *((weight, (index,)) for index, weight in terms)]
    inverse = 0
    for index, group in enumerate(equations.groups):
        for head, reached in enumerate(group.reached):
            yield from (equations.terms(Equation(index, head, y)) for y in members((1 << group.n) - 1 & ~reached))
        for cycle in {cycle for cycle in strong_components(group.parents) if cycle.bit_count() > 1}:
            determinant: list[Term] = determinant_terms(group.coefficients, cycle, limit)
            inverse -= 1
            yield [(-1, ()), *((sign, (inverse, *factors)) for sign, factors in determinant)]
    for equation in equations.of_errors():
        if equations.right_side(equation) not in equations.absorbing:
            yield equations.terms(equation)


def _solves(inner: Model, outer: Model, sliced: tuple[int, ...] | None, prime: int, limit: WorkLimit) -> bool:
    """Say whether the outer model has parameters for the inner one's moments.

    Unless `sliced` is None, those parameters get random values and each factor a marker, which makes most steps linear.
    """
    point, modulus, step = ModelPoint(inner, 1, prime), prime * PARTNER_PRIME, prime * pow(prime, -1, PARTNER_PRIME)
    if sliced is None:
        equations, given = Equations(ModelPoint(outer, prime=PARTNER_PRIME)), {}
    else:
        equations = Equations((scales := Scales(outer)).point(prime=PARTNER_PRIME))
        given = dict.fromkeys(scales.markers, 1) | {parameter: point.draw() for parameter in sliced}
    places = {node: inner.names.index(outer.names[node]) for node in outer.observed}
    for group, moments in zip(equations.groups, point.moments, strict=True):
        for a, b in combinations_with_replacement(places, 2):
            given[group.moment(a, b)] = int(moments.covariance[places[a], places[b]])
        for a in places:
            given[group.moment(a, outer.n)] = int(moments.means[0, places[a]]) if inner.has_means else point.draw()
    known = {unknown: (value + step * (equations.value(unknown) - value)) % modulus for unknown, value in given.items()}

    def polynomial(terms: list[tuple[int | Fraction, tuple[int, ...]]]) -> SparsePolynomial:
        result: SparsePolynomial = defaultdict(int)
        for weight, factors in terms:
            value = weight.numerator * pow(weight.denominator, -1, modulus)
            for factor in factors:
                value *= known.get(factor, 1)
            result[tuple(sorted(factor for factor in factors if factor not in known))] += value
        return result

    paired = _LinearElimination(map(polynomial, _terms(equations, limit)), modulus, limit).eliminate()
    left = _LinearElimination(paired, prime, limit).eliminate()
    if any(list(each) == [()] for each in left):
        return False
    # A system has a solution unless its basis holds a constant, whose leading monomial is 0.
    return all(each[0][0] for system in independent_systems(left) for each in basis_of(system, prime, limit)[2])


def _with_free_scales(model: Model) -> Model:
    """Free the loadings that the defaults fixed, since a factor's marker may be no indicator of it in another model."""
    cells = (
        cell._replace(fixed=None) if cell.default and cell.loading and cell.fixed else cell for cell in model.cells
    )
    return replace(model, cells=tuple(cells))


def lies_in(inner: Model, outer: Model, equal_dimensions: bool, quick: bool = False) -> bool:
    """Say whether `inner` satisfies the equations of `outer`, or raise LimitReached. Only `quick` bounds the work."""
    if not (directions := (verdict := Verdict(outer)).directions):
        raise LimitReached(verdict.limit)

    def solves(model: Model, sliced: tuple[int, ...] | None) -> bool:
        # Singular's primes are small, so two of them must agree.
        primes, work = ([PRIME], QUICK_WORK) if quick else (SMALL_PRIMES[:2], inf)
        answers = {_solves(inner, model, sliced, prime, WorkLimit(work)) for prime in primes}
        if len(answers) > 1:
            raise LimitReached("independent points disagree on whether the equations have a solution")
        return answers.pop()

    try:
        if (solved := solves(outer, directions.free)) or equal_dimensions:
            return solved
        free = _with_free_scales(outer)
        if solves(free if Verdict(free).dimension == verdict.dimension else outer, None):
            return True
    except _Broken:
        return False
    raise LimitReached("one model has no parameters for the other, but may have it as a limit")
