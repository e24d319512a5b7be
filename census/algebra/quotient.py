"""A rational function is held as a quotient of FLINT polynomials in lowest terms."""

from dataclasses import dataclass
from typing import Self

from census.algebra.polynomial import Polynomial, covariance_matrix


@dataclass(frozen=True)
class Quotient:
    numerator: Polynomial
    denominator: Polynomial

    @staticmethod
    def times(first: Polynomial, second: Polynomial) -> Polynomial:
        """Multiply two polynomials. All products pass through here, so that a subclass can limit their size."""
        return first * second

    @classmethod
    def reduced(cls, numerator: Polynomial, denominator: Polynomial) -> Self:
        if denominator.is_one():
            return cls(numerator, denominator)
        common = numerator.gcd(denominator)
        if denominator.leading_coefficient() < 0:
            common = -common
        return cls(numerator / common, denominator / common)

    @classmethod
    def of(cls, polynomial: Polynomial) -> Self:
        return cls(polynomial, polynomial.context().constant(1))

    def __add__(self, other: Self) -> Self:
        if self.denominator == other.denominator:
            return self.reduced(self.numerator + other.numerator, self.denominator)
        common = self.denominator.gcd(other.denominator)
        ours, theirs = self.denominator / common, other.denominator / common
        numerator = self.times(self.numerator, theirs) + self.times(other.numerator, ours)
        return self.reduced(numerator, self.times(self.denominator, theirs))

    def __neg__(self) -> Self:
        return type(self)(-self.numerator, self.denominator)

    def __sub__(self, other: Self) -> Self:
        return self + -other

    def __mul__(self, other: Self) -> Self:
        first, second = self.reduced(self.numerator, other.denominator), self.reduced(other.numerator, self.denominator)
        numerator = self.times(first.numerator, second.numerator)
        return type(self)(numerator, self.times(first.denominator, second.denominator))

    def __truediv__(self, other: Self) -> Self:
        return self * type(self)(other.denominator, other.numerator)


def symbolic_covariance(n: int) -> list[list[Quotient]]:
    return [list(map(Quotient.of, row)) for row in covariance_matrix(n)]
