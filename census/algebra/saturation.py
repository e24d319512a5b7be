"""Find minimal generators in codimension 2 and above, by saturating the solved equations only as far as it takes.

A whole Gröbner basis spends nearly all its time in degrees above those of the generators. So the saturation stops
at a degree bound, which rises until `saturation_proof` shows that nothing is missing. Bayer's method saturates by a
polynomial h: with a last variable z equal to h, divide a reverse lexicographic basis by the powers of z.

Unknown coefficients are made homogeneous by a variable y. Saturating by y eliminates them: the generators of the
result that are free of them generate the model's ideal.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations_with_replacement, groupby

from flint import fmpz_mpoly_ctx

from census.algebra.engine import Ring
from census.algebra.polynomial import Polynomial, distinct
from census.algebra.saturation_proof import obstacles
from census.algebra.substitution import System
from census.work_limit import WorkLimit


def degree_of(polynomial: Polynomial) -> int:
    return int(polynomial.total_degree())


class GrowingIdeal:
    """This holds a homogeneous ideal as minimal generators. Its variables, y among them, are ordered as in `names`."""

    def __init__(self, names: Sequence[str], polynomials: Iterable[Polynomial], limit: WorkLimit) -> None:
        self.ring, self._limit = fmpz_mpoly_ctx.get((*names, "z"), "lex"), limit
        self.y = self.ring.gen(names.index("y"))
        self._with_weight_of_z = cache(lambda weight: Ring(self.ring, weights=(1,) * len(names) + (weight,)))
        self.generators: list[Polynomial] = []
        self._add(list(map(self.homogeneous, polynomials)))

    def homogeneous(self, polynomial: Polynomial) -> Polynomial:
        degree, y = degree_of(polynomial), self.ring.variable_to_index("y")
        terms = polynomial.project_to_context(self.ring).terms()
        return self.ring.from_dict({(*e[:y], degree - sum(e), *e[y + 1 :]): value for e, value in terms})

    def within(self, ring: fmpz_mpoly_ctx) -> list[Polynomial]:
        """Return the generators that have no variables but those of a smaller ring, as members of it."""
        others = [index for index, name in enumerate(self.ring.names()) if name not in ring.names()]
        free = (generator for generator in self.generators if not any(map(generator.degrees().__getitem__, others)))
        return [generator.project_to_context(ring) for generator in free]

    def _add(self, candidates: Sequence[Polynomial]) -> None:
        """Keep minimal generators of the sum, the shortest first."""
        lowest = min(map(degree_of, candidates))
        kept = [generator for generator in self.generators if degree_of(generator) < lowest]
        ordered = sorted([*self.generators[len(kept) :], *candidates], key=lambda p: (degree_of(p), len(p)))
        for degree, group in groupby(ordered, key=degree_of):
            kept += self._with_weight_of_z(1).basis(kept, self._limit if kept else None, degree).independent(group)
        self.generators = kept

    def divide(self, divisor: Polynomial, highest: int, linear_in: int = 0) -> bool:
        """Add the quotients by powers of `divisor` of members up to the degree `highest`. Say whether there are any.

        It is quicker to take only the members that are at most linear in the first `linear_in` variables.
        """
        members = [generator for generator in self.generators if degree_of(generator) <= highest]
        if len(members) < 2 or degree_of(divisor) >= highest:
            return False
        *variables, z = self.ring.gens()
        members = [member for member in members if sum(member.monomial(0)[:linear_in]) < 2]
        members += [a * b for a, b in combinations_with_replacement(variables[:linear_in], 2)]
        basis = self._with_weight_of_z(degree_of(divisor)).basis([*members, divisor - z], self._limit, highest)
        multiples = basis.polynomials(
            lambda lead: lead[-1] and not (linear_in and sum(lead[:linear_in]) + lead[-1] > 1)
        )
        if multiples:
            self._add(distinct((each / each.term_content()).compose(*variables, divisor) for each in multiples))
        return bool(multiples)


def minimal_generators(polynomials: Sequence[Polynomial], limit: WorkLimit) -> list[Polynomial]:
    """Return those of some homogeneous polynomials that generate their ideal minimally, the shortest first."""
    ring = polynomials[0].context()
    return GrowingIdeal((*ring.names(), "y"), polynomials, limit).within(ring)


def saturated_generators(system: System, seeds: Sequence[Polynomial], limit: WorkLimit) -> list[Polynomial]:
    """Return minimal generators of the model's ideal. `seeds` are members of it, among them each covariance that is."""
    known = distinct([*(seed.project_to_context(system.ring) for seed in seeds), *system.equations])
    ideal, highest = GrowingIdeal((*system.ring.names(), "y"), known, limit), 2
    divisors = [ideal.y] * bool(system.unknowns) + list(map(ideal.homogeneous, system.divisors))
    while suspects := divisors and obstacles(ideal.generators, divisors, system.codimension, limit):
        while not [divisor for divisor in suspects if ideal.divide(divisor, highest)]:
            highest += 1
            limit.spend(highest**3)
    return ideal.within(system.covariances)
