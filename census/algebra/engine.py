"""The only importer of Singular. Importing it takes a second, so callers on a quick path import it late."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from passagemath_singular import GF, QQ, PolynomialRing
from sage.libs.singular.function import lib, singular_function


@cache
def _ring(names: tuple[str, ...], prime: int, order: str) -> Any:
    return PolynomialRing(GF(prime) if prime else QQ, len(names), names, order=order)


def ring(names: Sequence[str], prime: int = 0, order: str = "degrevlex") -> Any:
    """A polynomial ring over the rationals, or modulo one of `field.SMALL_PRIMES`."""
    return _ring(tuple(names), prime, order)


@cache
def procedure(name: str, library: str = "") -> Any:
    """One of Singular's functions, such as `std`, or `sat` from `elim.lib`."""
    if library:
        lib(library)
    return singular_function(name)
