"""Call Singular for Gröbner bases. Polynomials come and go as FLINT's, and Singular's objects never leave this file.

Importing it takes a second, so callers on a quick path import it late.
"""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from math import prod
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx, fmpz_poly

from census.libraries import importing
from census.work_limit import WorkLimit

# Sage makes two folders that we never use. The first would need a home that can be written, so it is given one that
# exists. The second would stay behind whenever a worker is killed, so it goes before the long import begins.
os.environ.setdefault("DOT_SAGE", os.sep)
with importing("Singular"):
    if "sage.misc.temporary_file" not in sys.modules:
        import_module("sage.misc.temporary_file").TMP_DIR_FILENAME_BASE.cleanup()

    from passagemath_singular import GF, QQ, PolynomialRing, TermOrder
    from sage.libs.singular.function import lib, singular_function
    from sage.libs.singular.option import opt_ctx

# For each ideal Sage searches the disk for this optional package, which takes longer than a small basis.
if not find_spec("sage.rings.polynomial.pbori"):
    sys.modules["sage.rings.polynomial.pbori.pbori"] = None  # type: ignore[assignment]

Exponents = tuple[int, ...]


@cache
def _singular_ring(names: tuple[str, ...], prime: int, weights: tuple[int, ...]) -> Any:
    order = TermOrder("wdegrevlex", weights) if weights else "degrevlex"
    return PolynomialRing(GF(prime) if prime else QQ, len(names), names, order=order)


@cache
def _procedure(name: str, library: str = "") -> Any:
    if library:
        lib(library)
    return singular_function(name)


def _fraction(value: Any) -> fmpq:
    return fmpq(int(value.numerator()), int(value.denominator()))


class Ring:
    """A ring has the polynomials of a FLINT context, over the rationals or modulo one of `field.SMALL_PRIMES`.

    Monomials are ordered by their degree, with any `weights`, and then in reverse lexicographic order. Where the
    context has integer coefficients, results have their denominators cleared.
    """

    def __init__(self, context: Any, prime: int = 0, weights: tuple[int, ...] = ()) -> None:
        self.context, self._prime, self._singular = context, prime, _singular_ring(context.names(), prime, weights)
        self._rational = isinstance(context, fmpq_mpoly_ctx)
        # Each polynomial is kept with its conversion, so that no other object can take its id.
        self._converted: dict[int, tuple[Any, Any]] = {}

    def _convert(self, polynomial: Any) -> Any:
        if id(polynomial) not in self._converted:
            number = (lambda value: QQ((int(value.p), int(value.q)))) if self._rational else int
            terms = {tuple(map(int, powers)): number(value) for powers, value in polynomial.terms()}
            self._converted[id(polynomial)] = polynomial, self._singular(terms)
        return self._converted[id(polynomial)][1]

    def _to_flint(self, element: Any) -> Any:
        terms = (element if self._prime or self._rational else element * element.denominator()).dict()
        number = _fraction if self._rational else int
        return self.context.from_dict({tuple(powers): number(value) for powers, value in terms.items()})

    def _ideal(self, elements: Iterable[Any]) -> Any:
        return self._singular.ideal(list(elements) or [self._singular.zero()])

    def basis(self, generators: Iterable[Any], limit: WorkLimit | None = None, degree: int = 0) -> "Basis":
        """Return a Gröbner basis. With a `degree` it goes only that far, which needs homogeneous generators."""
        return Basis(self, map(self._convert, generators), limit, degree)

    def jacobian_minors(self, polynomials: Sequence[Any], order: int) -> list[Any]:
        jacobian = _procedure("jacob")(self._ideal(map(self._convert, polynomials)))
        return list(map(self._to_flint, _procedure("minor")(jacobian, order)))


class Basis:
    """This holds an ideal as a Gröbner basis. `Ring.basis` makes one."""

    def __init__(self, ring: Ring, elements: Iterable[Any], limit: WorkLimit | None = None, degree: int = 0) -> None:
        self.ring = ring
        if limit:
            limit.spend(0)
        # Of Singular's algorithms, `slimgb` keeps fractions short.
        algorithm = _procedure("slimgb" if ring._rational else "std")
        with opt_ctx(deg_bound=degree):
            self._elements = [element for element in algorithm(ring._ideal(elements), ring=ring._singular) if element]
        if limit:
            # Singular cannot be stopped, so the work is estimated afterwards and the next call is refused.
            limit.left -= len(self._elements) * self.terms

    @property
    def terms(self) -> int:
        return sum(element.number_of_terms() for element in self._elements)

    @cached_property
    def leads(self) -> list[Exponents]:
        return [tuple(map(int, element.lm().degrees())) for element in self._elements]

    def polynomials(self, wanted: Callable[[Exponents], Any] = lambda lead: True) -> list[Any]:
        """Return the elements, or those whose leading exponents are wanted."""
        pairs = zip(self._elements, self.leads, strict=True)
        return [self.ring._to_flint(element) for element, lead in pairs if wanted(lead)]

    def reduced_polynomials(self) -> list[Any]:
        """Return the reduced basis, which depends on the ideal alone, with the denominators cleared."""
        reduced = self.ring._ideal(self._elements).interreduced_basis()
        return [self.ring._to_flint(element * element.denominator()) for element in reduced if element]

    def extended(self, polynomials: Iterable[Any], limit: WorkLimit | None = None) -> "Basis":
        return Basis(self.ring, [*self._elements, *map(self.ring._convert, polynomials)], limit)

    def _remainder(self, polynomial: Any) -> Any:
        converted = self.ring._convert(polynomial)
        return converted.reduce(self._elements) if self._elements else converted

    def remainder(self, polynomial: Any) -> Any:
        return self.ring._to_flint(self._remainder(polynomial))

    def independent(self, polynomials: Iterable[Any]) -> list[Any]:
        """Return those that are linearly independent of the ones before them, modulo the ideal."""
        kept, pivots = [], dict[Any, Any]()
        for polynomial in polynomials:
            remainder = self._remainder(polynomial)
            while remainder and (pivot := pivots.get(remainder.lm())):
                remainder = remainder - pivot * (remainder.lc() / pivot.lc())
            if remainder:
                pivots[remainder.lm()] = remainder
                kept.append(polynomial)
        return kept

    def quotient(self, polynomial: Any) -> list[Any]:
        """Return generators of all that multiply the polynomial into the ideal."""
        found = _procedure("quotient")(*map(self.ring._ideal, (self._elements, [self.ring._convert(polynomial)])))
        return list(map(self.ring._to_flint, found))

    def eliminated(self, variables: Sequence[Any]) -> list[Any]:
        """Return generators of the members that are free of these variables."""
        found = _procedure("eliminate")(self.ring._ideal(self._elements), self.ring._convert(prod(variables)))
        return list(map(self.ring._to_flint, found))

    def derived(self, name: str, library: str) -> "Basis":
        """Return the ideal that one of Singular's procedures makes of this one, such as `radical` of `primdec.lib`."""
        return Basis(self.ring, _procedure(name, library)(self.ring._ideal(self._elements)))

    def _of_leads(self, name: str, *arguments: int) -> Any:
        leads = self.ring._ideal(element.lm() for element in self._elements)
        return _procedure(name)(leads, *arguments, ring=self.ring._singular, attributes={leads: {"isSB": 1}})

    @cached_property
    def dimension(self) -> int:
        """Return the dimension of the set of solutions, which is -1 if there are none."""
        return int(self._of_leads("dim"))

    def degree(self) -> int:
        return int(self._of_leads("mult"))

    def hilbert_numerator(self) -> fmpz_poly:
        """Return the Hilbert series of the quotient ring, times (1 − t) for each variable."""
        return fmpz_poly(list(map(int, self._of_leads("hilb", 1))))

    @cached_property
    def _monomial_basis(self) -> dict[Any, Any]:
        return {monomial.exponents()[0]: monomial for monomial in self._of_leads("kbase")}

    def quotient_monomials(self) -> list[Exponents]:
        """Return a basis of the quotient ring, for a rational ideal with finitely many solutions."""
        return list(map(tuple, self._monomial_basis))

    def _coordinates(self, elements: Sequence[Any]) -> fmpq_mat:
        row_of = {monomial: row for row, monomial in enumerate(self._monomial_basis)}
        result = fmpq_mat(len(row_of), len(elements))
        for column, element in enumerate(elements):
            for exponents, value in element.reduce(self._elements).dict().items():
                result[row_of[exponents], column] = _fraction(value)
        return result

    def coordinates(self, polynomials: Sequence[Any]) -> fmpq_mat:
        """Return a column for each polynomial, with its remainder's coefficients of the `quotient_monomials`."""
        return self._coordinates(list(map(self.ring._convert, polynomials)))

    def multiplication(self, polynomial: Any) -> fmpq_mat:
        """Return the matrix by which a polynomial acts on the `quotient_monomials`."""
        factor = self.ring._convert(polynomial)
        return self._coordinates([factor * monomial for monomial in self._monomial_basis.values()])
