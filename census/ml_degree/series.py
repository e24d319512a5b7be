"""Expand the branch of a curve through a point in power series modulo a prime, and find linear relations among them.

Series are rows of 32-bit coefficients after `CHUNK` zeros. They grow by a chunk of orders at a time, since the
order at which the relations appear is not known beforehand. Nearly all the work is done by `lanes.add_multiples`:
the primes have 25 bits, so a sum of `LONGEST` products fits in 64 bits and is reduced once.
"""

from typing import Any, NamedTuple

import numpy as np

from census.kernels.field import invert
from census.kernels.jit import kernel
from census.kernels.native import compiled
from census.ml_degree.simd import CHUNK, add_multiples

PRIMES = (2**25 - 39, 2**25 - 49)
LONGEST = 2**14 - CHUNK


class Branch(NamedTuple):
    """A branch solves quadratic equations in series, and is simple at t = 0. Series 0 is 1, and series 1 is t.

    A row (e, a, b, c) of `terms` adds c·x_a·x_b to equation e, with a ≤ b. `newton` is minus the inverse of the
    transposed Jacobian, with zero columns up to a multiple of `CHUNK`.
    """

    terms: Any
    start: Any
    newton: Any
    prime: Any  # This is an unsigned integer.


class Products(NamedTuple):
    """Product k is an earlier one, number factors[k] (or 1 if that is −1), times an affine form.

    The form's constant is forms[k, 0], and the rest of that row multiplies the last series of the branch.
    """

    factors: Any
    forms: Any


class Tables(NamedTuple):
    """This holds the series of the branch, of the affine forms and of the products; and the rows' current chunk."""

    series: Any
    forms: Any
    values: Any
    residuals: Any


class Elimination(NamedTuple):
    """Each order has its pivot row, the multiples of it that the others got, and its part in the current chunk."""

    rows: Any
    multipliers: Any
    pivots: Any
    carries: Any  # Multiplying by t pushed these coefficients out of the chunk before.
    degrees: Any  # Each row was the pivot this often.
    prime: Any


@kernel
def _convolve(left: Any, a: int, right: Any, b: int, first: int, length: int, sums: Any, row: int) -> None:
    """Add to a row of `sums` the chunk from the order `first` of the product of `length` terms of a with b."""
    add_multiples(left, a * left.shape[1] + CHUNK, right, b * right.shape[1] + CHUNK + first, -1, length, sums, row)


@kernel
def _lift(branch: Branch, first: int, series: Any) -> None:
    """Extend the solution by a chunk. Each new coefficient enters the equations through the Jacobian."""
    terms, (count, width), prime = branch.terms, branch.newton.shape, branch.prime
    known, residuals = np.zeros((len(terms), CHUNK), np.uint64), np.zeros((1, count), np.uint32)
    for k in range(len(terms)):
        _convolve(
            series, terms[k, 1], series, terms[k, 2], first, first if terms[k, 1] > 1 else min(first, 2), known, k
        )
    for column in range(0 if first else 1, CHUNK):
        sums = np.zeros((width // CHUNK, CHUNK), np.uint64)
        for k in range(len(terms)):
            total, a, b = known[k, column], terms[k, 1], terms[k, 2]
            for low in range(column + 1 if a > 1 else min(column + 1, 2)):
                total += np.uint64(series[a, CHUNK + low]) * series[b, CHUNK + first + column - low]
                if first:
                    total += np.uint64(series[b, CHUNK + low]) * series[a, CHUNK + first + column - low]
            residuals[0, terms[k, 0]] = (residuals[0, terms[k, 0]] + total % prime * terms[k, 3]) % prime
        for part in range(len(sums)):
            add_multiples(residuals, 0, branch.newton, part * CHUNK, width, count, sums, part)
        for x in range(count):
            series[x + 2, CHUNK + first + column], residuals[0, x] = sums[x // CHUNK, x % CHUNK] % prime, 0


@kernel
def _multiply(products: Products, first: int, series: Any, forms: Any, values: Any, prime: Any) -> None:
    """Extend the affine forms and the products by a chunk."""
    sums, width, used = np.zeros((1, CHUNK), np.uint64), series.shape[1], products.forms.shape[1] - 1
    for k in range(len(values)):
        sums[0, 0] = 0 if first else products.forms[k, 0]
        start = (len(series) - used) * width + CHUNK + first
        add_multiples(products.forms, k * (used + 1) + 1, series, start, width, used, sums, 0)
        _store(sums, forms, k, first, prime)
        if products.factors[k] < 0:
            _convolve(series, 0, forms, k, first, 1, sums, 0)
        else:
            _convolve(values, products.factors[k], forms, k, first, first + CHUNK, sums, 0)
        _store(sums, values, k, first, prime)


@kernel
def _store(sums: Any, series: Any, row: int, first: int, prime: Any) -> None:
    for column in range(CHUNK):
        series[row, CHUNK + first + column], sums[0, column] = sums[0, column] % prime, 0


@kernel
def _catch_up(done: Elimination, residuals: Any, row: int, since: int, until: int) -> None:
    """Add to a row its multiples of the pivots of the orders from `since` to just before `until`."""
    start = row * len(done.rows) + since
    add_multiples(done.multipliers, start, done.pivots, since * CHUNK, CHUNK, until - since, residuals, row)


@kernel
def _shift(done: Elimination, residuals: Any, order: int) -> None:
    """Record the pivot of an order, and multiply its row by t."""
    row, carry = done.rows[order], done.carries[order]
    for column in range(CHUNK):
        entry = done.pivots[order, column] = residuals[row, column] % done.prime
        residuals[row, column], carry = carry, entry
    done.carries[order] = carry


@kernel
def _replay(done: Elimination, residuals: Any, first: int) -> None:
    """Repeat the steps of the earlier orders on a new chunk. A row catches up only when it is needed."""
    current = np.zeros(len(residuals), np.int64)
    for order in range(first):
        row = done.rows[order]
        _catch_up(done, residuals, row, current[row], order)
        _shift(done, residuals, order)
        current[row] = order + 1
    for row in range(len(residuals)):
        _catch_up(done, residuals, row, current[row], first)


@kernel
def _eliminate(done: Elimination, residuals: Any, first: int, alive: Any) -> None:
    """Take the steps of a chunk's own orders, and mark the rows that had a term in it."""
    for column in range(CHUNK):
        order, pivot = first + column, -1
        for row in range(len(residuals)):
            residuals[row, column] %= done.prime
            alive[row] = residuals[row, column] > 0 or column > 0 and alive[row]
            if residuals[row, column] and (pivot < 0 or done.degrees[row] < done.degrees[pivot]):
                pivot = row
        scale = done.prime - np.uint64(invert(int(np.int64(residuals[pivot, column])), int(np.int64(done.prime))))
        done.rows[order], done.degrees[pivot] = pivot, done.degrees[pivot] + 1
        _shift(done, residuals, order)
        for row in range(len(residuals)):
            if row != pivot:
                done.multipliers[row, order] = residuals[row, column] * scale % done.prime
                _catch_up(done, residuals, row, order, order + 1)


def _advance(branch: Branch, products: Products, tables: Tables, done: Elimination, first: int, alive: Any) -> None:
    """Lift, multiply and eliminate the chunk that starts at the order `first`."""
    series, forms, values, residuals = tables
    _lift(branch, first, series)
    _multiply(products, first, series, forms, values, branch.prime)
    for row in range(len(residuals)):
        for column in range(CHUNK):
            residuals[row, column] = values[len(values) - len(residuals) + row, CHUNK + first + column]
    _replay(done, residuals, first)
    _eliminate(done, residuals, first, alive)


def surviving_rows(
    branch: Branch, products: Products, rows: int, spanning: int, least: int, linger: int, longest: int
) -> Any:
    """Return which of the last `rows` products survive the search for relations.

    This is the iterative order-basis algorithm, on residuals alone. At each order, the first row of least degree with
    a term there cancels that term in the others and is multiplied by t. A row *dies* when its residual is 0 for a
    whole chunk: its product is then a combination of the survivors' over the rational functions of t. It is hoped
    that all survivors are among the first `spanning` rows. The search ends when they are and number `least`, when no
    row has died while each survivor was the pivot `linger` times (twice, if they are not), or at the order `longest`.
    """
    count, width = len(products.factors), longest + CHUNK
    series = np.zeros((len(branch.start), width), np.uint32)
    series[:, CHUNK], series[1, CHUNK + 1] = branch.start, 1
    # The large arrays are written before they are read, and mostly far from full.
    forms, values = np.empty((count, width), np.uint32), np.empty((count, width), np.uint32)
    forms[:, :CHUNK] = 0
    done = Elimination(
        np.zeros(longest, np.int64),
        np.empty((rows, longest), np.uint32),
        np.zeros((longest, CHUNK), np.uint32),
        np.zeros(longest, np.uint64),
        np.zeros(rows, np.int64),
        branch.prime,
    )
    tables, alive = Tables(series, forms, values, np.zeros((rows, CHUNK), np.uint64)), np.zeros(rows, np.bool_)
    first, survivors, last_death = 0, rows, 0
    while first + CHUNK <= longest:
        compiled(_advance)(branch, products, tables, done, first, alive)
        first += CHUNK
        if alive.sum() < survivors:
            survivors, last_death = alive.sum(), first
        patience = 2 if alive[:spanning].sum() < survivors else 0 if survivors == least else linger
        if last_death and first >= last_death + patience * survivors:
            break
    return alive
