"""Restricts polynomials to a random subspace or curve modulo a prime, where Gröbner bases are small."""

from collections.abc import Sequence
from typing import Any

from flint import nmod_mpoly_ctx

from census.algebra import engine
from census.algebra.polynomial import Polynomial, covariance_pairs
from census.algebra.substitution import System
from census.kernels.field import SMALL_PRIMES
from census.kernels.sampling import draw

_SLICE_PRIME = SMALL_PRIMES[0]


def _variables(count: int) -> Sequence[Any]:
    return nmod_mpoly_ctx.get([f"t{index}" for index in range(count)], modulus=_SLICE_PRIME).gens()


def _combination(number: int, terms: Sequence[Any]) -> Any:
    return sum(draw(number, index, _SLICE_PRIME) * term for index, term in enumerate(terms))


class Slice:
    """Substitutes `images` for a polynomial's variables, and hands the result to Singular's `ring`."""

    def __init__(self, images: Sequence[Any], weights: tuple[int, ...] = ()) -> None:
        names, self._images = images[0].context().names(), images
        self.ring = engine.weighted_ring(names, weights, _SLICE_PRIME) if weights else engine.ring(names, _SLICE_PRIME)

    @classmethod
    def linear(cls, ambient: int, dimension: int) -> "Slice":
        return cls([_combination(number, _variables(dimension)) for number in range(ambient)])

    @classmethod
    def through(cls, point: Sequence[int], weights: tuple[int, ...]) -> "Slice":
        """The first variable scales `point`; the others span the subspace that `linear` gives."""
        scale, *variables = _variables(len(weights))
        return cls([value * scale + _combination(number, variables) for number, value in enumerate(point)], weights)

    def restrict(self, polynomial: Polynomial) -> Any:
        source = nmod_mpoly_ctx.get(polynomial.context().names(), modulus=_SLICE_PRIME)
        return engine.from_flint(self.ring, source.from_dict(polynomial.to_dict()).compose(*self._images))


def hypersurface_multidegree(system: System) -> tuple[int, ...]:
    """The multidegree of an equation that is not at hand: how often it meets a curve that varies one node's row."""
    degrees = []
    t, *unknowns = _variables(1 + len(system.unknowns))
    for node in range(system.graph.n):
        powers = [[t**power for power in range(pair.count(node) + 1)] for pair in covariance_pairs(system.graph.n)]
        curve = Slice([*map(_combination, range(len(powers)), powers), *unknowns])
        ideal = curve.ring.ideal(list(map(curve.restrict, system.equations)))
        for divisor in system.divisors:
            ideal = ideal.saturation(curve.restrict(divisor))[0]
        degrees.append(int(ideal.elimination_ideal(curve.ring.gens()[1:]).gen(0).degree()))
    return tuple(degrees)
