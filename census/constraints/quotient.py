"""Rational functions, as quotients of FLINT polynomials in lowest terms."""

from dataclasses import dataclass

from census.algebra.polynomial import Polynomial, covariance_matrix, to_text


@dataclass(frozen=True)
class Quotient:
    numerator: Polynomial
    denominator: Polynomial

    @classmethod
    def reduced(cls, numerator: Polynomial, denominator: Polynomial) -> "Quotient":
        common = numerator.gcd(denominator)
        if denominator.leading_coefficient() < 0:
            common = -common
        return cls(numerator / common, denominator / common)

    @classmethod
    def of(cls, polynomial: Polynomial) -> "Quotient":
        return cls(polynomial, polynomial.context().constant(1))

    def __add__(self, other: "Quotient") -> "Quotient":
        common = self.denominator.gcd(other.denominator)
        ours, theirs = self.denominator / common, other.denominator / common
        return Quotient.reduced(self.numerator * theirs + other.numerator * ours, ours * other.denominator)

    def __sub__(self, other: "Quotient") -> "Quotient":
        return self + Quotient(-other.numerator, other.denominator)

    def __mul__(self, other: "Quotient") -> "Quotient":
        first = Quotient.reduced(self.numerator, other.denominator)
        second = Quotient.reduced(other.numerator, self.denominator)
        return Quotient(first.numerator * second.numerator, first.denominator * second.denominator)

    def __truediv__(self, other: "Quotient") -> "Quotient":
        return self * Quotient(other.denominator, other.numerator)

    def __str__(self) -> str:
        if self.denominator == 1:
            return to_text(self.numerator)
        constant, factors = self.denominator.factor()
        powers = [f"({to_text(factor)})" + (f"**{power}" if power > 1 else "") for factor, power in factors]
        below = "*".join([str(constant)] * (constant != 1) + powers)
        return f"({to_text(self.numerator)})/" + (below if len(powers) == constant == 1 else f"({below})")


def symbolic_covariance(n: int) -> list[list[Quotient]]:
    return [list(map(Quotient.of, row)) for row in covariance_matrix(n)]
