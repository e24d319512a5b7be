"""Read stored generators into arrays by compiled code, since the census has millions of terms."""

from typing import NamedTuple

import numpy as np

from census.algebra.polynomial import Polynomial, covariance_pairs, covariance_ring
from census.kernels.jit import Matrix, Vector, kernel, matrix
from census.kernels.native import compiled

_PLUS, _MINUS, _OPEN, _CLOSE, _TIMES, _NAME, _ZERO, _NINE = b"+-()*s09"


class Terms(NamedTuple):
    """Each term has a row of exponents and an integer coefficient."""

    exponents: Matrix
    coefficients: Vector

    @classmethod
    def of(cls, polynomial: Polynomial) -> "Terms":
        exponents = np.array([list(map(int, powers)) for powers in polynomial.monoms()], np.int8)
        return cls(exponents, np.array(list(map(int, polynomial.coeffs())), np.int64))

    def polynomial(self, n: int) -> Polynomial:
        monomials = map(tuple, self.exponents.tolist())
        return covariance_ring(n).from_dict(dict(zip(monomials, self.coefficients.tolist(), strict=True)))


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
    """Return the `count` terms of what `to_text` wrote, on at most 9 nodes and with coefficients below 2^63."""
    terms = Terms(np.zeros((count, len(covariance_pairs(n))), np.int8), np.zeros(count, np.int64))
    compiled(_parse)(np.frombuffer(f"{text}+".encode(), np.uint8), n, *terms)
    return terms
