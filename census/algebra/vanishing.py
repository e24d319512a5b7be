"""Find all the vanishing minors of one matrix, at the cost of a few products each."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement

from census.kernels.bits import mask_of, members, size
from census.kernels.field import PRIME
from census.kernels.jit import Matrix


def vanishing_by_order(entries: Matrix, nodes: int) -> Iterator[list[tuple[int, int]]]:
    """Yield for the orders 1, 2, ... the minors within `nodes` of a symmetric matrix that are 0 modulo `PRIME`.

    Each is a set of rows and one of columns, and is expanded along its first row into those of the order before.
    """
    smaller = {(0, 0): 1}
    for order in range(1, size(nodes) + 1):
        values, vanishing = {}, []
        subsets = [(mask_of(subset), subset) for subset in combinations(members(nodes), order)]
        for (rows, listed_rows), (columns, listed_columns) in combinations_with_replacement(subsets, 2):
            top, rest, value = entries[listed_rows[0]], rows & rows - 1, 0
            for column in reversed(listed_columns):
                value = top[column] * smaller[rest, columns ^ 1 << column] - value
            values[rows, columns] = values[columns, rows] = value = value % PRIME
            if not value:
                vanishing.append((rows, columns))
        yield vanishing
        smaller = values
