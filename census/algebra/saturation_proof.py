"""Show that an ideal is saturated by computing on a random linear section, in a few variables in place of fifteen.

Let the homogeneous prime ideal P be the saturation of J by some divisors. If on a random linear subspace none of
them is a zero divisor modulo J, then J and P agree there, and Nakayama's lemma carries the equality back one
hyperplane at a time. A subspace of one dimension more than the codimension serves if P is Cohen-Macaulay, and each
unit of missing depth takes one more. A form of degree d is no zero divisor exactly when adding it to the ideal
multiplies the Hilbert series by 1 − t^d.
"""

from collections.abc import Iterator, Sequence
from math import comb
from typing import Any

from flint import fmpz_poly, nmod_mpoly_ctx

from census.algebra.engine import Basis, Ring
from census.algebra.polynomial import Polynomial
from census.kernels.field import SMALL_PRIMES
from census.kernels.sampling import draw
from census.work_limit import WorkLimit

# The largest section has this many more variables than the codimension.
MAX_EXTRA_VARIABLES = 4
_WORK_PER_MONOMIAL = 300
_PRIME = SMALL_PRIMES[0]
_T = fmpz_poly([0, 1])


class Slice:
    """A slice is a random linear subspace. With a `point`, it has a further variable, the first, which scales that."""

    def __init__(self, ambient: int, dimension: int, point: Sequence[int] = (), weights: tuple[int, ...] = ()) -> None:
        self.ring = Ring(nmod_mpoly_ctx.get(("t", dimension + bool(point)), modulus=_PRIME), _PRIME, weights)
        variables = self.ring.context.gens()
        self._images: list[Any] = [
            sum(draw(k, index, _PRIME) * variable for index, variable in enumerate(variables[-dimension:]))
            + (point[k] * variables[0] if point else 0)
            for k in range(ambient)
        ]

    def restrict(self, polynomial: Polynomial) -> Any:
        source = nmod_mpoly_ctx.get(polynomial.context().names(), modulus=_PRIME)
        return source.from_dict(polynomial.to_dict()).compose(*self._images)

    def basis(self, generators: Sequence[Polynomial], limit: WorkLimit) -> Basis:
        return self.ring.basis(map(self.restrict, generators), limit)


def section_sizes(polynomials: Sequence[Polynomial], codimension: int, limit: WorkLimit) -> Iterator[int]:
    """Yield the dimensions of the sections to try. Each is paid for first, as its dense bases cannot be stopped."""
    highest = max(int(polynomial.total_degree()) for polynomial in polynomials)
    for dimension in range(codimension + 1, codimension + MAX_EXTRA_VARIABLES + 1):
        limit.spend(_WORK_PER_MONOMIAL * comb(highest + dimension - 1, dimension - 1))
        yield dimension


def obstacles(
    generators: Sequence[Polynomial], divisors: Sequence[Polynomial], codimension: int, limit: WorkLimit
) -> list[Polynomial]:
    """Return the divisors that it is worth dividing by, or none if the ideal is shown to be saturated by all."""
    for dimension in section_sizes([*generators, *divisors], codimension, limit):
        section = Slice(generators[0].context().nvars(), dimension)
        basis = section.basis(generators, limit)
        series = basis.hilbert_numerator()
        defects = [
            basis.extended([section.restrict(h)], limit).hilbert_numerator()
            - series * (1 - _T ** int(h.total_degree()))
            for h in divisors
        ]
        # A defect of finite length may come from the section's being too small.
        suspects = [h for h, defect in zip(divisors, defects, strict=True) if defect % (1 - _T) ** dimension != 0]
        if suspects or not any(defect != 0 for defect in defects):
            return suspects
    return list(divisors)
