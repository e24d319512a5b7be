"""Find the simplest kind of constraint that explains a generator of a model's ideal.

A kind explains a polynomial if the polynomial, times a factor that is positive on all covariance matrices, lies in the
ideal of the constraints of that kind and the simpler ones, which then imply it. The factors tried here are products of
principal minors. Most cases are settled without a Gröbner basis.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from census.algebra.polynomial import Polynomial, evaluate, normalised
from census.constraints.slopes import MODULUS, Probe, Slope

if TYPE_CHECKING:
    from census.constraints.saturation import Saturation

# Singular is not asked about polynomials with more terms.
MAX_TERMS = 2000


class ConstraintKind:
    """This holds the constraints of one kind and the simpler ones, on the model of `probe`.

    `order` is as for `Saturation`. Without one, a cheaper test that can only say yes takes its place.
    """

    def __init__(self, constraints: Sequence[Polynomial], probe: Probe, order: tuple[int, ...] | None) -> None:
        self.constraints, self._probe, self._order = constraints, probe, order

    def explains(self, generator: Polynomial) -> bool | None:
        """Return None if that is not decided within the limits."""
        if normalised(generator) in self.constraints:
            return True
        if len(self.constraints) == 1:
            # No factor of a constraint divides a principal minor, so one constraint's ideal is saturated.
            return generator % self.constraints[0] == 0
        # At a point of the model, the gradient of a member of the saturation is a combination of the constraints'.
        rank = self._probe.rank(self._slopes)
        if rank < self._probe.codimension and self._probe.rank(self._slopes + self._slopes_of([generator])) > rank:
            return False
        if max(map(len, [generator, *self.constraints])) > MAX_TERMS:
            return None
        if self._order is None:
            from census.constraints.saturation import holds_times_principal_minor

            return holds_times_principal_minor(self.constraints, generator, len(self._probe.point)) or None
        return self._saturation.holds(generator)

    def _slopes_of(self, polynomials: Sequence[Polynomial]) -> list[Slope]:
        return self._probe.slopes(lambda sigma: [evaluate(polynomial, sigma, MODULUS) for polynomial in polynomials])

    @cached_property
    def _slopes(self) -> list[Slope]:
        return self._slopes_of(self.constraints)

    @cached_property
    def _saturation(self) -> "Saturation":
        from census.constraints.saturation import Saturation

        return Saturation(self.constraints, self._order or ())


def simplest_kind(generator: Polynomial, kinds: Sequence[ConstraintKind]) -> int | None:
    """Return the place of the first kind that explains the generator, len(kinds) if none does, or None if unknown."""
    known = 0
    for place, kind in enumerate(kinds):
        if len(kind.constraints) > known and (verdict := kind.explains(generator)) is not False:
            return place if verdict else None
        known = len(kind.constraints)
    return len(kinds)
