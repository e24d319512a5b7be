"""The only importer of Singular. Importing it takes a second, so callers on a quick path import it late."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from passagemath_singular import GF, QQ, PolynomialRing, TermOrder
from sage.libs.singular.function import lib, singular_function
from sage.libs.singular.option import opt_ctx


@cache
def _ring(names: tuple[str, ...], prime: int, order: Any) -> Any:
    return PolynomialRing(GF(prime) if prime else QQ, len(names), names, order=order)


def ring(names: Sequence[str], prime: int = 0, order: str = "degrevlex") -> Any:
    """A polynomial ring over the rationals, or modulo one of `field.SMALL_PRIMES`."""
    return _ring(tuple(names), prime, order)


@cache
def weighted_ring(names: tuple[str, ...], weights: tuple[int, ...]) -> Any:
    """A ring over the rationals, ordered by weighted degree and then in reverse lexicographic order."""
    return _ring(names, 0, TermOrder("wdegrevlex", weights))


@cache
def procedure(name: str, library: str = "") -> Any:
    """One of Singular's functions, such as `std`, or `sat` from `elim.lib`."""
    if library:
        lib(library)
    return singular_function(name)


def basis(target: Any, generators: Sequence[Any], degree: int = 0) -> list[Any]:
    """A Gröbner basis in the ring `target`. With a `degree`, only that far, which needs homogeneous generators."""
    with opt_ctx(deg_bound=degree):
        return [element for element in procedure("std")(target.ideal(generators), ring=target) if element]


def remainders(target: Any, polynomials: Sequence[Any], divisors: Sequence[Any]) -> list[Any]:
    """Normal forms by a Gröbner basis."""
    ideal = target.ideal(divisors)
    reduced = procedure("reduce")(target.ideal(polynomials), ideal, ring=target, attributes={ideal: {"isSB": 1}})
    return list(reduced)


def from_flint(target: Any, polynomial: Any) -> Any:
    """One of FLINT's polynomials in `target`, whose first variables stand for its own."""
    padding = (0,) * (target.ngens() - polynomial.context().nvars())
    return target({(*map(int, powers), *padding): int(value) for powers, value in polynomial.terms()})


def to_flint(target: Any, polynomial: Any) -> Any:
    """A rational polynomial with its denominators cleared, in FLINT's ring `target` of as many variables."""
    terms = (polynomial * polynomial.denominator()).dict()
    return target.from_dict({tuple(powers): int(value) for powers, value in terms.items()})
