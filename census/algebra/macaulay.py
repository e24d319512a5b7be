"""Reduce many polynomials by a basis at once, as the rows of one sparse matrix (Faugère's F4).

The inner loops are written out, because a compiled call that passes lists costs as much as a short row.
"""

from typing import NamedTuple

from census.algebra.monomials import ModularPolynomial, ModularRing, constant, divides
from census.kernels.field import PRIME, invert, mul, sub
from census.kernels.jit import Vector, kernel, vector, word_bits
from census.kernels.sampling import mix

# This many steps of a row operation take as long as handling one term elsewhere.
STEPS_A_TERM = 3
# A trial combines this many rows.
ROWS_A_TRIAL = 2

# A multiple of a polynomial is held as its leading monomial, and the polynomial's position in a list.
Multiple = tuple[int, int]


class _Rows(NamedTuple):
    """Row i has the terms from starts[i] up to starts[i + 1]. Row 0 is empty, so that 0 can stand for no row."""

    starts: Vector
    columns: Vector
    values: Vector
    # Each column has the row that clears it.
    pivots: Vector


@kernel
def _slot(monomial: int, slots: int) -> int:
    return monomial % 2654435761 * 1540483477 >> 24 & slots - 1


@kernel
def _hash_table(monomials: list[int], slots: int) -> Vector:
    """Return a table with the position of each monomial, plus 1, in the first free slot from its own."""
    table = vector(slots)
    for position in range(len(monomials)):
        slot = _slot(monomials[position], slots)
        while table[slot]:
            slot = slot + 1 & slots - 1
        table[slot] = position + 1
    return table


@kernel
def _padded(entries: list[int], room: int) -> Vector:
    result = vector(len(entries) + room)
    for index in range(len(entries)):
        result[index] = entries[index]
    return result


@kernel
def descending(monomials: list[int], extra: int) -> Vector:
    """Return `extra` positions beyond those of the monomials, and then theirs, from the largest monomial down."""
    ranked = sorted([(-monomials[column], column) for column in range(len(monomials))])
    return _padded([len(ranked) + column for column in range(extra)] + [pair[1] for pair in ranked], 0)


@kernel
def _needed(ring: ModularRing, multiples: list[Multiple], basis: list[int], leads: list[int]) -> list[Multiple]:
    """Return each multiple once, without those that will be written as the pivots of their leading monomials."""
    needed, previous = multiples[:0], (-1, -1)
    for lead, position in sorted(multiples):
        divisor = len(basis) - 1
        while divisor >= 0 and not divides(ring, leads[divisor], lead):
            divisor -= 1
        if (lead, position) != previous and (divisor < 0 or basis[divisor] != position):
            needed.append((lead, position))
        previous = lead, position
    return needed


@kernel
def _write_rows(
    ring: ModularRing, polynomials: list[ModularPolynomial], multiples: list[Multiple], basis: list[int], limit: int
) -> tuple[list[int], list[int], list[int], list[int], list[int]]:
    """Write the multiples, then a multiple of a divisor for each monomial that has one, or stop past the limit."""
    monomials, pivots, starts, columns, values = [0][:0], [0][:0], [0, 0], [0][:0], [0][:0]
    leads, queue, table = [polynomials[position][0][0] for position in basis], multiples[:], vector(256)
    while len(starts) - 2 < len(queue) and len(columns) <= limit:
        lead, position = queue[len(starts) - 2]
        f = polynomials[position]
        shift = lead - f[0][0]
        while 2 * (len(monomials) + len(f)) > len(table):
            table = _hash_table(monomials, 4 * len(table))
        for term, coefficient in f:
            monomial = term + shift
            slot = _slot(monomial, len(table))
            while table[slot] and monomials[table[slot] - 1] != monomial:
                slot = slot + 1 & len(table) - 1
            if not table[slot]:
                monomials.append(monomial)
                table[slot], divisor = len(monomials), len(basis) - 1
                while divisor >= 0 and not divides(ring, leads[divisor], monomial):
                    divisor -= 1
                if divisor >= 0:
                    queue.append((monomial, basis[divisor]))
                pivots.append(len(queue) if divisor >= 0 else 0)
            columns.append(table[slot] - 1)
            values.append(coefficient)
        starts.append(len(columns))
    return monomials, pivots, starts, columns, values


@kernel
def _eliminate(dense: Vector, rows: _Rows, order: Vector, new: int, prime: int) -> int:
    """Clear the columns that have a pivot, and move what is left to the monic row `new`. Return the steps taken."""
    starts, columns, values, pivots = rows
    steps, scale, end, square = len(order) // STEPS_A_TERM, 0, starts[new], prime * prime
    for column in order:
        if dense[column]:
            # Entries stay below the prime's square, wherever that fits, and are reduced when they are read.
            value, row = dense[column] if dense[column] < prime else dense[column] % prime, pivots[column]
            if row and prime == PRIME and word_bits() < 64:
                for term in range(starts[row], starts[row + 1]):
                    dense[columns[term]] = sub(dense[columns[term]], mul(value, values[term], PRIME), PRIME)
            elif row:
                for term in range(starts[row], starts[row + 1]):
                    dense[columns[term]] = sub(dense[columns[term]], value * values[term], square)
            elif value:
                scale = scale or invert(value, prime)
                columns[end], values[end] = column, mul(value, scale, prime)
                end += 1
            steps += starts[row + 1] - starts[row]
            dense[column] = 0
    starts[new + 1] = end
    return steps


@kernel
def _add_remainders(rows: _Rows, order: Vector, count: int, new: int, steps: int, prime: int) -> tuple[int, int]:
    """Write an echelon form of the multiples' remainders from row `new` on. Return the next row and the steps left.

    Most remainders depend on the others, so it is random combinations that are reduced, until one of all the
    multiples leaves nothing. While a remainder is missing, that has the probability 1/prime.
    """
    starts, columns, _, pivots = rows
    dense, trial, failures = vector(len(order)), 0, 0
    while failures < 2 and steps >= 0:
        trial += 1
        for index in range(count if failures else min(count, ROWS_A_TRIAL)):
            row = index if failures else (trial + index * (count // ROWS_A_TRIAL + 1)) % count
            dense[order[row]] = mix(trial, index) % prime
        steps -= _eliminate(dense, rows, order, new, prime)
        failures += 1
        if starts[new] < starts[new + 1]:
            pivots[columns[starts[new]]] = new
            new, failures = new + 1, 0
    return new, steps


@kernel
def _reduced_rows(
    rows: _Rows, order: Vector, monomials: list[int], first: int, spare: int, prime: int
) -> list[ModularPolynomial]:
    """Reduce the rows from `first` up to `spare` by each other, the smallest first."""
    starts, columns, values, pivots = rows
    dense, result = vector(len(order)), [constant(0)][:0]
    for place in range(len(order) - 1, -1, -1):
        column = order[place]
        if pivots[column] >= first:
            for term in range(starts[pivots[column]], starts[pivots[column] + 1]):
                dense[columns[term]] = values[term]
            pivots[column], new = 0, spare + len(result)
            _eliminate(dense, rows, order[place:], new, prime)
            pivots[column] = new
            f = [(0, 0)] * (starts[new + 1] - starts[new])
            for term in range(len(f)):
                f[term] = monomials[columns[starts[new] + term]], values[starts[new] + term]
            result.append(f)
    return result


@kernel
def reduce_together(
    ring: ModularRing, polynomials: list[ModularPolynomial], multiples: list[Multiple], basis: list[int], work: int
) -> tuple[list[ModularPolynomial], int]:
    """Return the reduced echelon form of the multiples' remainders, smallest first, and the `work` that is left.

    `basis` has the positions of the monic divisors.
    """
    multiples = _needed(ring, multiples, basis, [polynomials[position][0][0] for position in basis])
    monomials, pivots, starts, columns, values = _write_rows(ring, polynomials, multiples, basis, work)
    count, first, free = len(multiples), len(starts) - 1, pivots.count(0)
    most = min(count, free)
    if max(len(columns), most * free) > work:
        return polynomials[:0], -1
    # Each multiple is the pivot of an extra column. An entry there is the multiple's weight in a combination.
    for row in range(count):
        pivots.append(row + 1)
    room = 2 * most * free
    rows = _Rows(_padded(starts, 2 * most + 1), _padded(columns, room), _padded(values, room), _padded(pivots, 0))
    order = descending(monomials, count)
    spare, steps = _add_remainders(
        rows, order, count, first, STEPS_A_TERM * min(work - len(columns), 1 << 60), ring.prime
    )
    if steps < 0:
        return polynomials[:0], -1
    return _reduced_rows(rows, order, monomials, first, spare, ring.prime), steps // STEPS_A_TERM
