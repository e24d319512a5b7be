"""Evaluate a long polynomial at many points: exactly modulo a large prime, or several times faster modulo a small one.

A term is coefficient · head · tail, where the head has the covariances among all but the last two nodes. Within one
multidegree there are few different heads and tails, so once their values are known a term takes one product.
"""

from typing import NamedTuple

import numpy as np

from census.algebra.echelon import FLOAT_PRIME, LONGEST_SUM, residue
from census.algebra.polynomial import covariance_pairs
from census.algebra.terms import Terms
from census.kernels.field import PRIME, add, mul
from census.kernels.jit import Matrix, Vector, kernel, vector
from census.kernels.native import compiled

_POINTS_AT_ONCE = 32


class Evaluator(NamedTuple):
    # Value k is that of an earlier one times a power of a variable; the values start with 1 and all those powers.
    parents: Vector
    powers: Vector
    highest: int
    # These give the place of each head's value, and where its terms start.
    heads: Vector
    groups: Vector
    tails: Vector
    coefficients: Vector


@kernel
def _chain(monomials: Matrix, highest: int) -> tuple[Vector, Vector, Vector]:
    """Return `parents`, `powers` and each monomial's place. Neighbours share the product of their first variables."""
    width = monomials.shape[1]
    parents, powers = vector(monomials.size + width * highest + 1), vector(monomials.size + width * highest + 1)
    places, prefixes, count = vector(len(monomials)), vector(width + 1), width * highest + 1
    for row in range(len(monomials)):
        shared = row > 0
        for column in range(width):
            exponent = monomials[row, column]
            shared = shared and exponent == monomials[row - 1, column]
            if shared:
                continue
            if exponent and prefixes[column]:
                parents[count], powers[count] = prefixes[column], column * highest + exponent
                prefixes[column + 1] = count
                count += 1
            else:
                prefixes[column + 1] = column * highest + exponent if exponent else prefixes[column]
        places[row] = prefixes[width]
    return parents[:count].copy(), powers[:count].copy(), places


def evaluator(terms: Terms, n: int) -> Evaluator:
    highest, in_head = int(terms.exponents.max()), np.array(covariance_pairs(n)).max(1) < n - 2
    monomials, numbers = [], []
    for half in in_head, ~in_head:
        keys = terms.exponents[:, half] @ (highest + 1) ** np.arange(half.sum())[::-1]
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        monomials.append(terms.exponents[first] * half)
        numbers.append(inverse)
    parents, powers, places = compiled(_chain)(np.concatenate(monomials), highest)
    heads, tails = np.split(places, [len(monomials[0])])
    order = np.argsort(numbers[0], kind="stable")
    groups = np.searchsorted(numbers[0][order], np.arange(len(heads) + 1))
    assert np.diff(groups).max() <= LONGEST_SUM
    tails = tails[numbers[1][order]].astype(np.uint32)
    return Evaluator(parents, powers, highest, heads, groups, tails, terms.coefficients[order])


@kernel
def _values(polynomial: Evaluator, points: Matrix) -> Vector:
    parents, powers, highest, heads, groups, tails, coefficients = polynomial
    results, table, residues = vector(len(points)), vector(len(parents)), coefficients % PRIME
    table[0] = 1
    for index in range(len(points)):
        for k in range(points.shape[1] * highest):
            table[k + 1] = mul(table[k if k % highest else 0], points[index, k // highest], PRIME)
        for k in range(points.shape[1] * highest + 1, len(parents)):
            table[k] = mul(table[parents[k]], table[powers[k]], PRIME)
        for head in range(len(heads)):
            total = 0
            for term in range(groups[head], groups[head + 1]):
                total = add(total, mul(residues[term], table[tails[term]], PRIME), PRIME)
            results[index] = add(results[index], mul(total, table[heads[head]], PRIME), PRIME)
    return results


@kernel
def _sieve_values(polynomial: Evaluator, points: Matrix) -> Vector:
    """Do as `_values` does, for several points at a time, in loops that become vector instructions."""
    parents, powers, highest, heads, groups, tails, coefficients = polynomial
    results, table = np.zeros(len(points) + _POINTS_AT_ONCE), np.ones((len(parents), _POINTS_AT_ONCE))
    residues = ((coefficients + FLOAT_PRIME // 2) % FLOAT_PRIME - FLOAT_PRIME // 2).astype(np.float64)
    scratch, sums = np.zeros(_POINTS_AT_ONCE), np.zeros(_POINTS_AT_ONCE)
    for start in range(0, len(points), _POINTS_AT_ONCE):
        for column in range(points.shape[1]):
            for slot in range(_POINTS_AT_ONCE):
                scratch[slot] = points[min(start + slot, len(points) - 1), column]
            for k in range(column * highest, (column + 1) * highest):
                for slot in range(_POINTS_AT_ONCE):
                    table[k + 1, slot] = residue(table[k if k % highest else 0, slot] * scratch[slot])
        for k in range(points.shape[1] * highest + 1, len(parents)):
            parent, power = np.uint32(parents[k]), np.uint32(powers[k])
            for slot in range(_POINTS_AT_ONCE):
                scratch[slot] = residue(table[parent, slot] * table[power, slot])
            for slot in range(_POINTS_AT_ONCE):
                table[k, slot] = scratch[slot]
        sums[:] = 0
        for head in range(len(heads)):
            scratch[:] = 0
            for term in range(groups[head], groups[head + 1]):
                tail, coefficient = tails[term], residues[term]
                for slot in range(_POINTS_AT_ONCE):
                    scratch[slot] += coefficient * table[tail, slot]
            place = np.uint32(heads[head])
            for slot in range(_POINTS_AT_ONCE):
                sums[slot] = residue(sums[slot] + residue(scratch[slot]) * table[place, slot])
        for slot in range(_POINTS_AT_ONCE):
            results[start + slot] = sums[slot]
    return results[: len(points)].astype(np.int64) % FLOAT_PRIME


def values(polynomial: Evaluator, points: Matrix, prime: int) -> Vector:
    """Return the value modulo `PRIME` or `FLOAT_PRIME` at each row of covariances."""
    return compiled({PRIME: _values, FLOAT_PRIME: _sieve_values}[prime])(polynomial, points)
