"""Find the linear span of the common zeros of many quadrics in few variables, modulo a prime."""

from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement
from math import comb
from random import Random

from flint import nmod_mat

from census.algebra.buchberger import buchberger
from census.algebra.monomials import make_ring, variable
from census.work_limit import WorkLimit

# FLINT reduces this many entries of a matrix in the time that it takes to write one.
_ENTRIES_A_TERM = 2


def stacked(blocks: Iterable[nmod_mat], columns: int, prime: int) -> nmod_mat:
    entries = [entry for block in blocks for entry in block.entries()]
    return nmod_mat(len(entries) // columns, columns, entries, prime)


def solution_rows(conditions: nmod_mat) -> nmod_mat:
    """Return a matrix whose rows are a basis of the vectors on which the rows of `conditions` vanish."""
    (basis, count), columns = conditions.nullspace(), conditions.ncols()
    return nmod_mat(count, columns, basis.transpose().entries()[: count * columns], conditions.modulus())


def random_matrix(rows: int, columns: int, prime: int, rng: Random) -> nmod_mat:
    return nmod_mat(rows, columns, [rng.randrange(prime) for _ in range(rows * columns)], prime)


def _linear_consequences(quadrics: Sequence[nmod_mat], degree: int, limit: WorkLimit) -> nmod_mat:
    """Return the linear forms that follow, where the first variable is 1, from the quadrics' multiples of a degree."""
    size, prime = quadrics[0].nrows(), quadrics[0].modulus()
    # The first variable has the last columns, which thereby hold the linear terms.
    squares, shifts, monomials = (
        list(combinations_with_replacement(range(size), power))[::-1] for power in (2, degree - 2, degree)
    )
    column_of = {monomial: column for column, monomial in enumerate(monomials)}
    terms = [quadric[i, j] * (1 + (i != j)) for quadric in quadrics for i, j in squares]
    reduced, count = nmod_mat(len(quadrics), len(squares), terms, prime).rref()
    limit.spend(count * len(shifts) * (len(squares) + len(monomials) // _ENTRIES_A_TERM))
    multiples, row = nmod_mat(count * len(shifts), len(monomials), prime), 0
    for shift in shifts:
        columns = [column_of[tuple(sorted(shift + square))] for square in squares]
        for quadric in range(count):
            for term, column in enumerate(columns):
                multiples[row, column] = reduced[quadric, term]
            row += 1
    reduced, count = multiples.rref()
    first = len(monomials) - size
    linear = [row for row in range(max(0, count - size), count) if not any(reduced[row, c] for c in range(row, first))]
    entries = [reduced[row, first + i] for row in linear for i in reversed(range(size))]
    return nmod_mat(len(linear), size, entries, prime)


def _all_linear_consequences(quadrics: Sequence[nmod_mat], limit: WorkLimit) -> nmod_mat:
    """Return every linear form that follows where the first variable is 1, if a small Gröbner basis finds them."""
    size, prime = quadrics[0].nrows(), quadrics[0].modulus()
    ring, allowance = make_ring(size - 1, prime), int(limit.left // 2)
    units = [0, *(variable(ring, index) for index in range(size - 1))]
    squares = sorted(((units[i] + units[j], i, j) for i in range(size) for j in range(i + 1)), reverse=True)
    generators = [[(m, c) for m, i, j in squares if (c := int(form[i, j] * (1 + (i != j))))] for form in quadrics]
    basis, finished = buchberger(ring, generators, allowance)
    limit.spend(allowance // 8 if finished else allowance)
    linear = [dict(f) for f in basis if f[0][0] <= max(units)]
    return nmod_mat(len(linear), size, [f.get(unit, 0) for f in linear for unit in units], prime)


def span_of_zeros(quadrics: Sequence[nmod_mat], degree: int | None, rng: Random, limit: WorkLimit) -> nmod_mat | None:
    """Return rows that span a proper subspace with the zeros of some symmetric matrices, or None if none is found.

    The quadrics' multiples of one `degree` are used, or with None a Gröbner basis, which is slower. The zeros on one
    random hyperplane may be left out. The subspace depends on nothing but that and the quadrics.
    """
    size, prime = quadrics[0].nrows(), quadrics[0].modulus()
    # The zeros form a cone over the directions on which no quadric depends, and are sought in a complement.
    vertex = solution_rows(stacked(quadrics, size, prime))
    left = size - vertex.nrows()
    if not left or (degree != 2 and not _are_enough(len(quadrics), left, degree)):
        return None
    basis = random_matrix(left, size, prime, rng)
    forms = [basis * quadric * basis.transpose() for quadric in quadrics]
    linear = _linear_consequences(forms, degree, limit) if degree else _all_linear_consequences(forms, limit)
    return stacked([solution_rows(linear) * basis, vertex], size, prime) if linear.nrows() else None


def _are_enough(quadrics: int, size: int, degree: int | None) -> bool:
    """Return whether a count leaves hope of linear consequences, which needs more equations than unknowns."""
    if degree is None:
        return quadrics >= size
    return quadrics * comb(size + degree - 3, degree - 2) >= comb(size + degree - 1, degree) - size
