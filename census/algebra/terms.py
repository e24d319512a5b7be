"""Stored generators as arrays, read and evaluated by compiled code: the census has millions of terms."""

from typing import NamedTuple

import numpy as np

from census.algebra.polynomial import covariance_pairs
from census.kernels.field import PRIME, add, mul
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.native import compiled

_PLUS, _MINUS, _OPEN, _CLOSE, _TIMES, _NAME, _ZERO, _NINE = b"+-()*s09"


class Terms(NamedTuple):
    """A row of exponents and an integer for each term."""

    exponents: Matrix
    coefficients: Vector


@kernel
def _parse(text: Vector, n: int, exponents: Matrix, coefficients: Vector) -> None:
    # Row d holds the factors outside d parentheses; the row after the innermost, those of the term being read.
    factors = matrix(exponents.shape[1] + 2, exponents.shape[1])
    depth, term, position, variable = 1, 0, 0, 0
    sign, coefficient, pending = 1, 1, False
    while position < len(text):
        mark = text[position]
        position += 1
        if mark == _NAME:
            a, b = text[position + 1] - _ZERO - 1, text[position + 3] - _ZERO - 1
            variable, position, pending = a * n - a * (a + 1) // 2 + b, position + 4, True
            factors[depth, variable] += 1
        elif _ZERO <= mark <= _NINE:
            is_power, number = position > 2 and text[position - 3] == text[position - 2] == _TIMES, mark - _ZERO
            while _ZERO <= text[position] <= _NINE:
                number, position = 10 * number + text[position] - _ZERO, position + 1
            if is_power:
                factors[depth, variable] += number - 1
            else:
                coefficient, pending = number, True
        elif mark in (_PLUS, _MINUS, _OPEN, _CLOSE):
            if pending and mark != _OPEN:
                for column in range(exponents.shape[1]):
                    exponents[term, column] = factors[depth, column]
                coefficients[term] = sign * coefficient
                term += 1
            depth += (mark == _OPEN) - (mark == _CLOSE)
            for column in range(exponents.shape[1]):
                factors[depth, column] = factors[depth - 1, column]
            sign, coefficient, pending = -1 if mark == _MINUS else 1, 1, False


def read_terms(text: str, count: int, n: int) -> Terms:
    """The `count` terms of what `to_text` wrote, on at most 9 nodes and with coefficients below 2^63."""
    terms = Terms(np.zeros((count, len(covariance_pairs(n))), np.int8), np.zeros(count, np.int64))
    compiled(_parse)(np.frombuffer(f"{text}+".encode(), np.uint8), n, *terms)
    return terms


class Evaluator(NamedTuple):
    """A polynomial as a sum of coefficient · head · tail, two monomials in halves of the variables.

    There are few different heads and tails, so once their values are known a term takes one product.
    """

    # Where the factors of each monomial start in `factors`, heads first; a factor is a place in the table of powers.
    bounds: Vector
    factors: Vector
    # Where the terms of each head start.
    groups: Vector
    tails: Vector
    coefficients: Vector
    highest: int


def evaluator(terms: Terms) -> Evaluator:
    width, highest = terms.exponents.shape[1], int(terms.exponents.max())
    in_head = np.arange(width) < 2 * width // 5
    monomials, numbers = [], []
    for half in in_head, ~in_head:
        keys = terms.exponents[:, half] @ (highest + 1) ** np.arange(half.sum())
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        monomials.append(terms.exponents[first] * half)
        numbers.append(inverse)
    table, order = np.concatenate(monomials), np.argsort(numbers[0], kind="stable")
    rows, variables = table.nonzero()
    return Evaluator(
        np.searchsorted(rows, np.arange(len(table) + 1)),
        variables * (highest + 1) + table[rows, variables],
        np.searchsorted(numbers[0][order], np.arange(len(monomials[0]) + 1)),
        numbers[1][order] + len(monomials[0]),
        terms.coefficients[order] % PRIME,
        highest,
    )


@kernel
def _values(polynomial: Evaluator, points: Matrix) -> Vector:
    bounds, factors, groups, tails, coefficients, highest = polynomial
    values, powers = vector(len(points)), vector(points.shape[1] * (highest + 1))
    monomials = vector(len(bounds) - 1)
    for index in range(len(points)):
        for place in range(points.shape[1]):
            powers[place * (highest + 1)] = 1
            for power in range(place * (highest + 1), place * (highest + 1) + highest):
                powers[power + 1] = mul(powers[power], points[index, place], PRIME)
        for monomial in range(len(monomials)):
            value = 1
            for factor in range(bounds[monomial], bounds[monomial + 1]):
                value = mul(value, powers[factors[factor]], PRIME)
            monomials[monomial] = value
        for head in range(len(groups) - 1):
            if monomials[head]:
                total = 0
                for term in range(groups[head], groups[head + 1]):
                    total = add(total, mul(coefficients[term], monomials[tails[term]], PRIME), PRIME)
                values[index] = add(values[index], mul(total, monomials[head], PRIME), PRIME)
    return values


def values(polynomial: Evaluator, points: Matrix) -> Vector:
    """The value modulo `PRIME` at each row of covariances."""
    return compiled(_values)(polynomial, points)
