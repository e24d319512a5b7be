"""Expand a resultant, divided by known factors, from its values: the far larger numerator is never written out.

Scaling the nodes sets one node's row of Σ to 1. The monomials of one multidegree then lie in a lower set: with an
exponent vector it holds all smaller ones. A grid of the same shape determines a polynomial, and Newton's divided
differences recover it one variable at a time, in time nearly linear in the size of the set.
"""

from collections.abc import Sequence

import numpy as np

from census.algebra.polynomial import Polynomial, covariance_ring
from census.algebra.supports import lower_set, outer_variables, whole_exponents
from census.kernels.field import PRIME, add, invert, mul, sub
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.native import compiled
from census.kernels.sampling import draw


@kernel
def _resultant(first: Vector, second: Vector) -> tuple[int, int]:
    """Return the resultant as a fraction, up to a sign that all generic points share. Overwrite both vectors."""
    high, low, numerator, denominator = len(first) - 1, len(second) - 1, 1, 1
    while True:
        if high < low:
            first, second, high, low = second, first, low, high
        lead = second[low]
        if low == 0:
            for _ in range(high):
                numerator = mul(numerator, lead, PRIME)
            return numerator, denominator
        if lead == 0:
            numerator, low = mul(numerator, first[high], PRIME), low - 1
            continue
        for i in range(high):
            first[i] = mul(first[i], lead, PRIME)
            if i >= high - low:
                first[i] = sub(first[i], mul(first[high], second[i - high + low], PRIME), PRIME)
        high -= 1
        for _ in range(low - 1):
            denominator = mul(denominator, lead, PRIME)


@kernel
def _divide_all(numerators: Vector, denominators: Vector) -> None:
    """Divide in place, with one inversion for all."""
    product = 1
    for i in range(len(numerators)):
        numerators[i] = mul(numerators[i], product, PRIME)
        product = mul(product, denominators[i], PRIME)
    product = invert(product, PRIME)
    for i in range(len(numerators) - 1, -1, -1):
        numerators[i] = mul(numerators[i], product, PRIME)
        product = mul(product, denominators[i], PRIME)


@kernel
def _quotient_values(
    terms: Matrix, coefficients: Vector, grid: Matrix, ticks: Matrix, first: int, second: int
) -> Vector:
    """Return on the grid the resultant of the first two groups of polynomials over the product of the rest.

    A row of `terms` holds exponents, then its polynomial's number; rows are sorted from the last column to the first.
    Layer k holds the coefficients once k variables have values, so neighbouring points share most of the work.
    """
    axes, count, highest = grid.shape[1], len(terms), terms.max()
    exponents, targets, layers = matrix(axes, count), matrix(axes, count), matrix(axes + 1, count)
    sizes, sources = vector(axes + 1), np.arange(count)
    powers = np.ones((axes, ticks.shape[1], highest + 1), np.int64)
    layers[0], sizes[0] = coefficients, count
    for axis in range(axes):
        kept = 0
        for i in range(sizes[axis]):
            row = sources[i]
            same = kept > 0
            for column in range(axis + 1, axes + 1):
                same = same and terms[row, column] == terms[sources[kept - 1], column]
            if not same:
                sources[kept] = row
                kept += 1
            exponents[axis, i], targets[axis, i] = terms[row, axis], kept - 1
        sizes[axis + 1] = kept
        for tick in range(ticks.shape[1]):
            for power in range(highest):
                powers[axis, tick, power + 1] = mul(powers[axis, tick, power], ticks[axis, tick], PRIME)
    numerators, denominators = vector(len(grid)), vector(len(grid))
    for point in range(len(grid)):
        start = 0
        while point and grid[point, start] == grid[point - 1, start]:
            start += 1
        for axis in range(start, axes):
            for i in range(sizes[axis + 1]):
                layers[axis + 1, i] = 0
            for i in range(sizes[axis]):
                term = mul(layers[axis, i], powers[axis, grid[point, axis], exponents[axis, i]], PRIME)
                layers[axis + 1, targets[axis, i]] = add(layers[axis + 1, targets[axis, i]], term, PRIME)
        values = vector(terms[count - 1, axes] + 1)
        for i in range(sizes[axes]):
            values[terms[sources[i], axes]] = layers[axes, i]
        numerators[point], denominators[point] = _resultant(values[:first], values[first : first + second])
        for i in range(first + second, len(values)):
            denominators[point] = mul(denominators[point], values[i], PRIME)
    _divide_all(numerators, denominators)
    return numerators


@kernel
def _successors(keys: Vector, step: int) -> Vector:
    """Return for each of the increasing keys the position of key + step, or 0."""
    successors, ahead = vector(len(keys)), 0
    for i in range(len(keys)):
        while ahead < len(keys) - 1 and keys[ahead] < keys[i] + step:
            ahead += 1
        if keys[ahead] == keys[i] + step:
            successors[i] = ahead
    return successors


@kernel
def _interpolate(values: Vector, grid: Matrix, ticks: Matrix, keys: Vector, steps: Vector) -> None:
    """Turn values into coefficients: along every axis to Newton's basis, then along every axis to monomials."""
    length = ticks.shape[1]
    line, gaps = vector(length), matrix(length, length)
    for turn in range(2 * len(steps)):
        axis = turn % len(steps)
        successors = _successors(keys, steps[axis])
        for i in range(length):
            for j in range(i):
                gaps[i, j] = invert(sub(ticks[axis, i], ticks[axis, j], PRIME), PRIME)
        for origin in range(len(grid)):
            if grid[origin, axis] or not successors[origin]:
                continue
            line[0], last = origin, 0
            while successors[line[last]]:
                line[last + 1] = successors[line[last]]
                last += 1
            for level in range(last):
                if turn < len(steps):
                    for i in range(level + 1, last + 1):
                        values[line[i]] = mul(sub(values[line[i]], values[line[level]], PRIME), gaps[i, level], PRIME)
                else:
                    for i in range(last - level - 1, last):
                        carried = mul(values[line[i + 1]], ticks[axis, last - level - 1], PRIME)
                        values[line[i]] = sub(values[line[i]], carried, PRIME)


@kernel
def _expand(
    terms: Matrix, coefficients: Vector, grid: Matrix, keys: Vector, steps: Vector, first: int, second: int
) -> Vector:
    ticks = matrix(grid.shape[1], grid.max() + 1)
    for axis in range(len(ticks)):
        for tick in range(ticks.shape[1]):
            ticks[axis, tick] = draw(axis, tick, PRIME)
    values = _quotient_values(terms, coefficients, grid, ticks, first, second)
    _interpolate(values, grid, ticks, keys, steps)
    return values


def expand_resultant(
    first: Sequence[Polynomial], second: Sequence[Polynomial], divisors: Sequence[Polynomial], degrees: Sequence[int]
) -> Polynomial:
    """Return ± the resultant of two polynomials, given by coefficients from the constant up, over all `divisors`.

    The quotient must be a polynomial of the multidegree `degrees`, with coefficients below 2^60.
    """
    n, centre = len(degrees), degrees.index(max(degrees))
    axes = outer_variables(n, centre)
    polynomials = [*first, *second, *divisors]
    highest = np.array([list(map(int, p.degrees())) for p in polynomials]).clip(0)
    ours, theirs, removed = np.split(highest, [len(first), len(first) + len(second)])
    bounds = ours.max(0) * (len(second) - 1) + theirs.max(0) * (len(first) - 1) - removed.sum(0)
    grid = lower_set(degrees, centre, bounds)
    terms = np.array([[*(int(m[i]) for i in axes), k] for k, p in enumerate(polynomials) for m in p.monoms()])
    coefficients = np.array([int(c) % PRIME for p in polynomials for c in p.coeffs()])
    order = np.lexsort(terms.T)
    # One spare value on each axis keeps a step along it from carrying into the next.
    steps = np.cumprod([1, *(grid.max(0)[:0:-1].astype(np.int64) + 2)])[::-1].copy()
    values = compiled(_expand)(terms[order], coefficients[order], grid, grid @ steps, steps, len(first), len(second))
    exponents, valid = whole_exponents(grid[values != 0], degrees, centre)
    assert valid.all(), "the quotient is not a polynomial of this multidegree"
    signed = np.where(values > PRIME // 2, values - PRIME, values)[values != 0]
    return covariance_ring(n).from_dict(dict(zip(map(tuple, exponents.tolist()), signed.tolist(), strict=True)))
