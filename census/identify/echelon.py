"""Echelon forms modulo the prime, for the interpreter. They stay in FLINT, as few of their entries are read."""

from collections.abc import Sequence
from itertools import chain

from flint import nmod, nmod_mat

from census.kernels.field import PRIME

Values = Sequence[Sequence[nmod | int]]


def field_matrix(rows: Values) -> nmod_mat:
    return nmod_mat(len(rows), len(rows[0]) if rows else 0, list(chain.from_iterable(rows)), PRIME)


def reduced_form(entries: nmod_mat) -> tuple[list[int], nmod_mat]:
    """The first independent columns, and the reduced echelon form."""
    reduced, rank = entries.rref()
    pivots, column = [], 0
    for row in range(rank):
        while not reduced[row, column]:
            column += 1
        pivots.append(column)
        column += 1
    return pivots, reduced


def echelon(rows: Values) -> tuple[list[int], list[list[nmod]]]:
    """The first independent columns, and the rows of the reduced echelon form that are not zero."""
    pivots, reduced = reduced_form(field_matrix(rows))
    return pivots, reduced.tolist()[: len(pivots)]


def independent_rows(rows: Values) -> list[int]:
    """The first ones."""
    return reduced_form(field_matrix(rows).transpose())[0]
