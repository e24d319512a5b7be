"""Prove that a homogeneous ideal is prime, by computing on random linear sections in a few variables.

An ideal J of equations of a model, with the model's codimension c, is the model's whole ideal if it is prime. A
component of codimension k, embedded or not, shows as finitely many points on a section with k + 1 variables. So J is
prime if its points for k = c are distinct and conjugate, and it has none for any larger k. Once the last variable
divides no zero on a section, the hyperplanes that cut it out are a regular sequence, and no larger k can occur.

Call the last two variables u and w, and set w = 1. The quotient ring is then a module over the polynomials in u,
whose relations are the basis elements of class u or w. The points are its torsion.
"""

from collections.abc import Sequence

import numpy as np
from flint import fmpz_poly, nmod_poly

from census.algebra.echelon import FLOAT_PRIME, echelon, reduced_rows, residue
from census.algebra.polynomial import Polynomial
from census.algebra.sections import Element, Sections, hilbert_numerator, monomials, pommaret_basis
from census.kernels.jit import Matrix, kernel
from census.kernels.linalg import determinant
from census.kernels.native import compiled
from census.work_limit import WorkLimit

# A prime ideal fails on this many sections about once in 1,000 times, which costs work but not correctness.
_SECTIONS_FACTORED = 16


def _relations(basis: Sequence[Element], variables: int) -> Matrix:
    """Return at [m, k, j] the coefficient of u^k in relation j, at monomial m of the variables before u.

    Of the elements whose leading monomials differ only in u and w, the one with the lowest power of u implies the rest.
    """
    relations = [element for element in basis if element.last_variable >= variables - 2]
    kept = {element.lead[:-2].tobytes(): element for element in sorted(relations, key=lambda e: -e.lead[-2])}
    if not kept:
        return np.zeros((0, 0, 0))
    highest = max(int(element.lead.sum()) for element in kept.values())
    exponents = np.concatenate([monomials(variables, degree) for degree in range(highest + 1)])
    terms = exponents[np.concatenate([element.numbers for element in kept.values()])]
    places = np.unique(terms[:, :-2] @ (highest + 1) ** np.arange(variables - 2), return_inverse=True)[1]
    columns = np.repeat(np.arange(len(kept)), [len(element.numbers) for element in kept.values()])
    result = np.zeros((places.max() + 1, highest + 1, len(kept)))
    result[places, terms[:, -2], columns] = np.concatenate([element.coefficients for element in kept.values()])
    return result


def _has_torsion(relations: Matrix) -> bool:
    """Return whether the relations become dependent at some u: then their rows generate less than all vectors."""
    width, size = relations.shape[2], relations.shape[1] * relations.shape[2]
    if not size:
        return False
    # With the highest powers first, elimination leaves rows of low degree, which can be multiplied by u.
    rows, rank = relations[: 2 * size, ::-1].reshape(-1, size), 0
    spare = relations[2 * size :, ::-1].reshape(-1, size)
    while True:
        pivots, rows = reduced_rows(rows)
        if len(pivots) == size:
            return False
        if len(pivots) > rank:
            rows, rank = np.vstack([rows, np.roll(rows[pivots >= width], -width, 1)]), len(pivots)
        elif len(spare):
            rows, spare = np.vstack([rows, spare]), spare[:0]
        else:
            return True


@kernel
def _determinant(square: Matrix) -> int:
    return determinant(square, len(square), FLOAT_PRIME)


def _eliminant(relations: Matrix, degree: int) -> nmod_poly:
    """Return the determinant of a square matrix of relations, whose roots are the values of u at the points."""
    powers = np.ones((degree + 1, max(degree + 1, relations.shape[1])))
    for power in range(1, powers.shape[1]):
        powers[:, power] = residue(powers[:, power - 1] * np.arange(degree + 1))
    squares = np.tensordot(powers[:, : relations.shape[1]], relations, (1, 1)).astype(np.int64) % FLOAT_PRIME
    values = [compiled(_determinant)(square) for square in squares]
    pivots, _, solution = echelon(np.column_stack([powers[:, : degree + 1], values]))
    return nmod_poly([int(value) for value in solution[np.argsort(pivots), 0]], FLOAT_PRIME)


def _conjugate_points(
    generators: Sequence[Polynomial], variables: int, degree: int, seed: int, limit: WorkLimit
) -> bool:
    """Return whether the points of sections show that one reduced component has the whole degree.

    On each section the degree of a component is a sum of degrees of the eliminant's factors.
    """
    possible = -1
    for number in range(seed * _SECTIONS_FACTORED, (seed + 1) * _SECTIONS_FACTORED):
        basis = pommaret_basis(Sections(number).restrict(generators, variables, limit), variables, limit)
        eliminant = _eliminant(_relations(basis, variables), degree)
        factors, sums = eliminant.factor()[1], 1
        if eliminant.degree() != degree or any(power > 1 for _, power in factors):
            return False
        for factor, _ in factors:
            sums |= sums << factor.degree()
        possible &= sums
        if possible == 1 | 1 << degree:
            return True
    return False


def _degree(basis: Sequence[Element], codimension: int) -> int | None:
    quotient, remainder = divmod(hilbert_numerator(basis), fmpz_poly([1, -1]) ** codimension)
    return int(quotient(1)) if remainder == 0 else None


class PrimalityTest:
    """This tests a growing ideal of equations of an irreducible variety of this codimension."""

    def __init__(self, codimension: int, limit: WorkLimit, seed: int = 0) -> None:
        self._codimension, self._limit, self._seed, self._sections = codimension, limit, seed, Sections(seed)
        # While the ideal's degree stays the same, so do its components of the largest dimension.
        self._conjugate: dict[int, bool] = {}

    def degree(self, generators: Sequence[Polynomial]) -> int | None:
        """Return the degree of the ideal's part of the right codimension, or None if it has a larger part."""
        return _degree(self._basis(generators, self._codimension + 1), self._codimension)

    def passes(self, generators: Sequence[Polynomial]) -> bool:
        variables = self._codimension + 1
        basis = self._basis(generators, variables)
        if (degree := _degree(basis, self._codimension)) is None:
            return False
        if degree not in self._conjugate:
            self._conjugate[degree] = _conjugate_points(generators, variables, degree, self._seed, self._limit)
        if not self._conjugate[degree]:
            return False
        while any(element.lead[-1] for element in basis):
            variables += 1
            basis = self._basis(generators, variables)
            if _has_torsion(_relations(basis, variables)):
                return False
        return True

    def _basis(self, generators: Sequence[Polynomial], variables: int) -> list[Element]:
        return pommaret_basis(self._sections.restrict(generators, variables, self._limit), variables, self._limit)
