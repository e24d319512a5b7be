"""Restrict homogeneous ideals to a random linear subspace modulo a prime, where every polynomial is dense.

In random coordinates an ideal has a Pommaret basis for the reverse lexicographic order. An element's *class* is the
last variable of its leading monomial, and its *cone* is its multiples by monomials in that variable and the later
ones. The ideal is the direct sum of the cones. So each degree needs only the products of the last degree's elements
with their earlier variables, and a few random combinations of these stand for all of them.
"""

from collections.abc import Sequence
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np
from flint import fmpz_poly

from census.algebra.echelon import FLOAT_PRIME, reduced_rows, residue
from census.algebra.polynomial import Polynomial
from census.kernels.jit import Matrix, Vector, kernel
from census.kernels.native import compiled
from census.work_limit import WorkLimit

# Combinations are reduced this many at a time, until some to spare add nothing: by chance, once in prime^spare.
_COMBINATIONS, _SPARE = 16, 2
_T = fmpz_poly([0, 1])


@cache
def monomials(variables: int, degree: int) -> Matrix:
    """Return the exponents of all monomials of one degree, the largest in the reverse lexicographic order first."""
    if variables == 1:
        return np.array([[degree]], np.int8)
    blocks = [np.insert(monomials(variables - 1, degree - last), variables - 1, last, 1) for last in range(degree + 1)]
    return np.concatenate(blocks)


def _start(variables: int, degree: int) -> int:
    """Return the number of the first monomial of a degree, when those of all degrees are numbered in turn."""
    return comb(variables + degree - 1, variables)


@cache
def _products(variables: int, degree: int) -> Matrix:
    """Return at [v, i] the number of the product of variable v with monomial i, for the monomials below a degree."""
    if degree == 0:
        return np.zeros((variables, 0), np.uint32)
    # Multiplying by a variable keeps the order, and reaches exactly the monomials that hold the variable.
    higher = [_start(variables, degree) + np.flatnonzero(column) for column in monomials(variables, degree).T]
    return np.hstack([_products(variables, degree - 1), np.array(higher, np.uint32)])


def _random(seed: Sequence[int], *shape: int) -> Matrix:
    """Return residues from the generator's raw stream, which is the same in every version of NumPy."""
    raw = np.random.PCG64(seed).random_raw(shape)
    return (raw % FLOAT_PRIME).astype(np.float64) - FLOAT_PRIME // 2


@kernel
def _substitute(factors: Matrix, coefficients: Vector, images: Matrix, products: Matrix, starts: Vector) -> Vector:
    """Apply Horner's rule to sorted terms, each a row of its variables. The partial sums lie one in each degree."""
    degree, sums = factors.shape[1], np.zeros(starts[-1])
    for term in range(len(factors)):
        sums[0], shared = coefficients[term], 0
        while term + 1 < len(factors) and factors[term, shared] == factors[term + 1, shared]:
            shared += 1
        for level in range(degree - shared):
            image = images[factors[term, degree - 1 - level]]
            for i in range(starts[level], starts[level + 1]):
                value, sums[i] = residue(sums[i]), 0
                for variable in range(len(image)):
                    sums[products[variable, i]] += value * image[variable]
    return residue(sums[starts[degree] :])


class DenseForm(NamedTuple):
    """A homogeneous polynomial on a section has a coefficient for each of the `monomials` of its degree."""

    degree: int
    coefficients: Vector


class Sections:
    """There is a random subspace of each dimension. Each is the next one with its last variable set to 0."""

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._terms: dict[int, tuple[Polynomial, Matrix, Vector]] = {}

    def _restrict(self, polynomial: Polynomial, variables: int) -> DenseForm:
        ambient, degree = polynomial.context().nvars(), int(polynomial.total_degree())
        if id(polynomial) not in self._terms:
            # The ring's lexicographic order already sorts the terms as Horner's rule needs them.
            exponents = np.array([list(map(int, powers)) for powers in polynomial.monoms()])
            factors = np.repeat(np.tile(np.arange(ambient), len(exponents)), exponents.ravel()).reshape(-1, degree)
            coefficients = np.array([int(value % FLOAT_PRIME) for value in polynomial.coeffs()], np.float64)
            self._terms[id(polynomial)] = polynomial, factors, coefficients
        _, factors, coefficients = self._terms[id(polynomial)]
        images = _random([self._seed], variables, ambient).T.copy()
        starts = np.array([_start(variables, level) for level in range(degree + 2)])
        return DenseForm(
            degree, compiled(_substitute)(factors, coefficients, images, _products(variables, degree), starts)
        )

    def restrict(self, polynomials: Sequence[Polynomial], variables: int, limit: WorkLimit) -> list[DenseForm]:
        limit.spend(sum(variables * _start(variables, int(p.total_degree()) + 1) for p in polynomials))
        return [self._restrict(polynomial, variables) for polynomial in polynomials]


class Element(NamedTuple):
    """A monic member of a basis is held as its leading exponents, and the numbers and coefficients of its monomials."""

    lead: Vector
    numbers: Vector
    coefficients: Vector

    @property
    def last_variable(self) -> int:
        return int(np.flatnonzero(self.lead)[-1])


@kernel
def _reduce(
    block: Matrix,
    first: int,
    reducible: Vector,
    owners: Vector,
    multipliers: Matrix,
    bounds: Vector,
    numbers: Vector,
    coefficients: Vector,
    products: Matrix,
) -> None:
    """Clear the reducible rows of a block, which has a column for each polynomial, by multiples of their owners."""
    for k in range(len(reducible)):
        factors = residue(block[reducible[k]])
        start, stop = bounds[owners[k]], bounds[owners[k] + 1]
        targets = numbers[start:stop].copy()
        for variable in range(multipliers.shape[1]):
            for _ in range(multipliers[k, variable]):
                for term in range(len(targets)):
                    targets[term] = products[variable, targets[term]]
        for term in range(len(targets)):
            row, coefficient = np.uint32(targets[term] - first), coefficients[start + term]
            for combination in range(_COMBINATIONS):
                block[row, combination] -= coefficient * factors[combination]


def _new_elements(
    basis: list[Element], owners: Vector, forms: list[Vector], variables: int, degree: int, limit: WorkLimit
) -> list[Element]:
    """Return the basis elements of a degree. `owners` says in whose cone each monomial lies, or is -1."""
    first, exponents, products = _start(variables, degree), monomials(variables, degree), _products(variables, degree)
    latest = [element for element in basis if element.lead.sum() == degree - 1]
    if not latest and not forms:
        return []
    previous = np.zeros((len(latest), first - _start(variables, degree - 1)))
    for row, element in zip(previous, latest, strict=True):
        row[element.numbers - _start(variables, degree - 1)] = element.coefficients
    classes = np.array([element.last_variable for element in latest], int)
    reducible, irreducible = np.flatnonzero(owners >= 0), np.flatnonzero(owners < 0)
    lengths = np.array([len(element.numbers) for element in basis], int)
    remainders = np.zeros((0, len(irreducible)))
    while True:
        limit.spend(int(lengths[owners[reducible]].sum()) + variables * len(exponents))
        seed, block = [degree, len(remainders)], np.zeros((len(exponents), _COMBINATIONS))
        if forms:
            block += np.array(forms).T @ _random(seed, len(forms), _COMBINATIONS)
        for variable in range(classes.max(initial=0)):
            weights = _random([*seed, variable + 1], len(latest), _COMBINATIONS) * (classes > variable)[:, None]
            block[products[variable, -previous.shape[1] :] - first] += previous.T @ weights
        if basis:
            leads, numbers, coefficients = zip(*basis, strict=True)
            multipliers = exponents[reducible] - np.array(leads)[owners[reducible]]
            flat = np.cumsum([0, *lengths]), np.concatenate(numbers), np.concatenate(coefficients)
            compiled(_reduce)(block, first, reducible, owners[reducible], multipliers, *flat, products)
        known = len(remainders)
        pivots, remainders = reduced_rows(np.vstack([remainders, residue(block[irreducible].T)]))
        if len(pivots) <= known + _COMBINATIONS - _SPARE:
            break
    return [
        Element(exponents[irreducible[pivot]], (first + irreducible[row != 0]).astype(np.uint32), row[row != 0])
        for pivot, row in zip(pivots, remainders, strict=True)
    ]


def pommaret_basis(forms: Sequence[DenseForm], variables: int, limit: WorkLimit) -> list[Element]:
    basis: list[Element] = []
    owners, degree, highest = np.array([-1]), 0, max(form.degree for form in forms)
    while degree < highest or basis[-1].lead.sum() == degree:
        degree += 1
        limit.spend(variables * comb(variables + degree - 1, degree))
        first, before = _start(variables, degree), _start(variables, degree - 1)
        # A monomial lies in the same cone as its quotient by its last variable.
        inherited = np.zeros(len(monomials(variables, degree)), int)
        for products in _products(variables, degree):
            inherited[products[before:] - first] = owners
        owners, given = inherited, [form.coefficients for form in forms if form.degree == degree]
        for element in _new_elements(basis, owners, given, variables, degree, limit):
            owners[element.numbers[0] - first] = len(basis)
            basis.append(element)
    return basis


def hilbert_numerator(basis: Sequence[Element]) -> fmpz_poly:
    """Return the Hilbert series of the quotient ring, times (1 − t) for each variable."""
    return _T**0 - sum(_T ** int(element.lead.sum()) * (1 - _T) ** element.last_variable for element in basis)
