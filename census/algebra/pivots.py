"""Compute echelon forms modulo the prime, for the interpreter. They stay in FLINT, as few of their entries are read."""

from collections.abc import Sequence
from itertools import chain

from flint import nmod, nmod_mat

from census.kernels.field import PRIME
from census.kernels.jit import Matrix

Values = Sequence[Sequence[nmod | int]]


def field_matrix(rows: Values) -> nmod_mat:
    return nmod_mat(len(rows), len(rows[0]) if rows else 0, list(chain.from_iterable(rows)), PRIME)


def rows_of(entries: nmod_mat) -> Matrix:
    flat, width = list(map(int, entries.entries())), entries.ncols()
    return [flat[row * width : (row + 1) * width] for row in range(entries.nrows())]


def reduced_form(entries: nmod_mat) -> tuple[list[int], nmod_mat]:
    """Return the pivot columns and the reduced echelon form."""
    reduced, rank = entries.rref()
    pivots, column = [], 0
    for row in range(rank):
        while not reduced[row, column]:
            column += 1
        pivots.append(column)
        column += 1
    return pivots, reduced


def relations(entries: nmod_mat) -> dict[int, dict[int, int]]:
    """Return a basis of the null space: for each column that depends on earlier ones, weights with -1 on itself."""
    pivots, reduced = reduced_form(entries)
    return {
        column: {column: -1}
        | {pivot: weight for row, pivot in enumerate(pivots) if (weight := int(reduced[row, column]))}
        for column in sorted(set(range(entries.ncols())).difference(pivots))
    }


def echelon(rows: Values) -> tuple[list[int], list[list[nmod]]]:
    """Return the pivot columns, and the rows of the reduced echelon form that are not zero."""
    pivots, reduced = reduced_form(field_matrix(rows))
    return pivots, reduced.tolist()[: len(pivots)]


def independent_rows(rows: Values) -> list[int]:
    """Return the positions of the rows that are independent of those before them."""
    return reduced_form(field_matrix(rows).transpose())[0]
