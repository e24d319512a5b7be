"""Compute a Gröbner basis for a kernel's system: by Singular where the prime suits it, else by `buchberger`."""

from collections.abc import Iterable

from flint import nmod_mpoly_ctx

from census.algebra.buchberger import buchberger
from census.algebra.monomials import ModularPolynomial, ModularRing, largest_degree, monic
from census.kernels.field import SMALL_PRIMES
from census.kernels.jit import compiled_as


def _always_buchberger(
    ring: ModularRing, generators: list[ModularPolynomial], work_limit: int
) -> tuple[list[ModularPolynomial], bool]:
    return buchberger(ring, generators, work_limit)


@compiled_as(_always_buchberger)
def groebner_basis(
    ring: ModularRing, generators: list[ModularPolynomial], work_limit: int
) -> tuple[list[ModularPolynomial], bool]:
    """Return a monic basis, and whether it was finished. Singular ignores the limit, so run it in a worker."""
    if ring.prime not in SMALL_PRIMES or not ring.variables:
        return buchberger(ring, generators, work_limit)
    from census.algebra.engine import Ring

    # Interpreted, each exponent has a byte of its own.
    count, span = ring.variables, 8 * ring.variables

    def exponents(monomial: int) -> tuple[int, ...]:
        return tuple((-monomial % (1 << span)).to_bytes(count, "little"))

    def packed(powers: Iterable[int]) -> int:
        return (sum(listed := bytes(map(int, powers))) << span) - int.from_bytes(listed, "little")

    context = nmod_mpoly_ctx.get(("x", count), modulus=ring.prime)
    found = Ring(context, ring.prime).basis(context.from_dict({exponents(m): c for m, c in f}) for f in generators)
    if any(sum(lead) > largest_degree(ring) for lead in found.leads):
        return [], False
    basis = [[(packed(powers), int(c)) for powers, c in g.terms()] for g in found.polynomials()]
    return [monic(sorted(g, reverse=True), ring.prime) for g in basis], True
