"""These are the compiled bodies of the primitives in `linalg`."""

from census.kernels.field import add, invert, mul, sub
from census.kernels.jit import Matrix, kernel, matrix


def multiply(left: Matrix, right: Matrix, prime: int) -> Matrix:
    product = matrix(len(left), right.shape[1])
    for i in range(len(left)):
        for k in range(len(right)):
            if left[i, k]:
                for j in range(right.shape[1]):
                    product[i, j] = add(product[i, j], mul(left[i, k], right[k, j], prime), prime)
    return product


@kernel
def _raise_pivot(entries: Matrix, top: int, rows: int, column: int, columns: int) -> int:
    """Swap a row that is non-zero in `column` up to `top`. Return the swap's sign, or 0 if there is none."""
    for i in range(top, rows):
        if entries[i, column]:
            if i == top:
                return 1
            for j in range(column, columns):
                entries[i, j], entries[top, j] = entries[top, j], entries[i, j]
            return -1
    return 0


@kernel
def _clear_below(entries: Matrix, top: int, rows: int, column: int, columns: int, prime: int) -> int:
    """Eliminate without dividing, as an inverse costs a hundred products. Count the rows scaled."""
    pivot, scaled = entries[top, column], 0
    for i in range(top + 1, rows):
        factor = entries[i, column]
        if factor:
            scaled += 1
            entries[i, column] = 0
            for j in range(column + 1, columns):
                entries[i, j] = sub(mul(entries[i, j], pivot, prime), mul(entries[top, j], factor, prime), prime)
    return scaled


@kernel
def rank(entries: Matrix, rows: int, columns: int, prime: int) -> int:
    top = 0
    for column in range(columns):
        if _raise_pivot(entries, top, rows, column, columns):
            _clear_below(entries, top, rows, column, columns, prime)
            top += 1
        if top == rows:
            break
    return top


def determinant(entries: Matrix, order: int, prime: int) -> int:
    product, scale = 1, 1
    for i in range(order):
        sign = _raise_pivot(entries, i, order, i, order)
        if not sign:
            return 0
        product = mul(product, entries[i, i] if sign > 0 else prime - entries[i, i], prime)
        for _ in range(_clear_below(entries, i, order, i, order, prime)):
            scale = mul(scale, entries[i, i], prime)
    return mul(product, invert(scale, prime), prime)


@kernel
def row_reduce(entries: Matrix, rows: int, columns: int, prime: int) -> int:
    count = rank(entries, rows, columns, prime)
    for top in range(count - 1, -1, -1):
        column = 0
        while not entries[top, column]:
            column += 1
        scale = invert(entries[top, column], prime)
        for j in range(column, columns):
            entries[top, j] = mul(entries[top, j], scale, prime)
        for i in range(top):
            factor = entries[i, column]
            if factor:
                for j in range(column, columns):
                    entries[i, j] = sub(entries[i, j], mul(entries[top, j], factor, prime), prime)
    return count


def inverse(square: Matrix, prime: int) -> Matrix:
    order = len(square)
    both, result = matrix(order, 2 * order), matrix(order, order)
    for i in range(order):
        both[i, order + i] = 1
        for j in range(order):
            both[i, j] = square[i, j]
    row_reduce(both, order, 2 * order, prime)
    for i in range(order):
        if not both[i, i]:
            raise ZeroDivisionError("the matrix is singular")
        for j in range(order):
            result[i, j] = both[i, order + j]
    return result
