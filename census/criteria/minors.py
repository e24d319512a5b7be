"""Identify edges by trek separation (Weihs and others, Determinantal generalizations of instrumental variables).

Let v lie on no cycle, and let v* be v less the effects of its solved parents and of one more parent, w. If T holds
no descendant of v, and the minor of Σ from S to T and v* vanishes while that from S to T and w does not, then the
edge from w is a ratio of two minors. The search eliminates one row of S and one column of T at a time, so that
each Schur complement tests every last row and every w at once.
"""

from census.graph.structure import reach
from census.kernels.bits import lowest, members, size
from census.kernels.field import PRIME, add, mul, sub
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector

# One head may take this many entries of Schur complements. No graph on 8 nodes needs more.
WORK_LIMIT = 400_000


@kernel
def affordable_depth(rows: int, columns: int) -> int:
    """Return the largest size of T that the limit allows. It is a function of counts alone, so labels cannot matter."""
    depth, pairs, work = 0, 1, rows * columns
    while depth < columns - 1:
        pairs = pairs * (rows - depth) * (columns - depth) // (depth + 1) ** 2
        work += pairs * rows * columns
        if work > WORK_LIMIT:
            break
        depth += 1
    return depth


@kernel
def _solving_row(stack: Matrix, base: int, rows: int, structure: Matrix, head: int, tails: int) -> tuple[int, int]:
    """Return a row of the Schur complement at `base` that solves one of the `tails`, with that tail, or (-1, -1)."""
    for row in members(rows):
        entries = stack[base + row]
        for tail in members(tails):
            if entries[tail] and not add(entries[head], mul(structure[tail][head], entries[tail], PRIME), PRIME):
                return row, tail
    return -1, -1


@kernel
def _eliminate(stack: Matrix, base: int, n: int, pivot_row: int, pivot_column: int, rows: int, columns: int) -> None:
    """Write a multiple of the Schur complement of the n rows from `base` into the next n."""
    top = stack[base + pivot_row]
    pivot = top[pivot_column]
    for row in members(rows):
        old, new = stack[base + row], stack[base + n + row]
        factor = old[pivot_column]
        for column in members(columns):
            new[column] = sub(mul(old[column], pivot, PRIME), mul(top[column], factor, PRIME), PRIME)


@kernel
def _first_level(structure: Matrix, sigma: Matrix, head: int, known: int, depth: int) -> Matrix:
    """Return Σ with the effects of `known` taken out of the head's column, and room below for the complements."""
    n = len(sigma)
    stack = matrix((depth + 1) * n, n)
    for row in range(n):
        for column in range(n):
            stack[row][column] = sigma[row][column]
        for parent in members(known):
            stack[row][head] = add(stack[row][head], mul(structure[parent][head], sigma[row][parent], PRIME), PRIME)
    return stack


@kernel
def smallest_minor(
    parents: Vector, children: Vector, unknown: int, structure: Matrix, sigma: Matrix, head: int
) -> tuple[int, int, int, bool]:
    """Return the sets {w}, S and T of a smallest minor that solves one of the parents `unknown`, or empty sets;
    and whether the search was exhaustive."""
    n = len(parents)
    everything = (1 << n) - 1
    descendants = reach(children, 1 << head, everything)
    if descendants & parents[head]:
        return 0, 0, 0, True
    allowed = everything & ~descendants
    depth = affordable_depth(n, size(allowed))
    best = (0, 0, 0, depth == size(allowed) - 1)
    stack = _first_level(structure, sigma, head, parents[head] & ~unknown, depth)
    # At each level: S and T so far, the rows that may still join S, and the pivots that remain to be tried.
    rows, columns, free = vector(depth + 1), vector(depth + 1), vector(depth + 1)
    columns_left, rows_left = vector(depth + 1), vector(depth + 1)
    level, arrived = 0, True
    free[0] = rows_left[0] = everything
    columns_left[0] = allowed
    while level >= 0:
        if arrived:
            arrived = False
            row, tail = _solving_row(stack, level * n, free[level], structure, head, unknown & ~columns[level])
            if row >= 0:
                best, depth = (1 << tail, rows[level] | 1 << row, columns[level], True), level - 1
        if level >= depth or not columns_left[level]:
            level -= 1
        elif not rows_left[level]:
            columns_left[level] &= columns_left[level] - 1
            rows_left[level] = free[level]
        else:
            row, column = lowest(rows_left[level]), lowest(columns_left[level])
            rows_left[level] &= rows_left[level] - 1
            tails = unknown & ~columns[level] & ~(1 << column)
            if tails and stack[level * n + row][column]:
                # The pivot is the first row of S with an entry in its column, so each pair (S, T) comes once.
                remaining = rows_left[level]
                for earlier in members(free[level] & (1 << row) - 1):
                    if not stack[level * n + earlier][column]:
                        remaining |= 1 << earlier
                later = columns_left[level] & ~(1 << column) if level + 1 < depth else 0
                _eliminate(stack, level * n, n, row, column, remaining, later | tails | 1 << head)
                level, arrived = level + 1, True
                rows[level], columns[level] = rows[level - 1] | 1 << row, columns[level - 1] | 1 << column
                free[level] = rows_left[level] = remaining
                columns_left[level] = later
    return best
