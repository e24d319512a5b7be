"""Find minimal generators of the ideals on 5 nodes that plain saturation does not finish.

Interpolation gives the equations of low degree, and division by each of the system's divisors the others. The work
ends as soon as the equations in Σ alone are shown to generate a prime ideal, however far the saturation has come.
This route takes about a second even for an easy ideal, which plain saturation finishes in a hundredth of that.
"""

from copy import copy
from dataclasses import dataclass

from census.algebra.interpolation import low_degree_equations
from census.algebra.polynomial import Polynomial, all_minors, covariance_name, distinct
from census.algebra.primality import PrimalityTest
from census.algebra.saturation import GrowingIdeal, degree_of
from census.algebra.substitution import System
from census.work_limit import WorkLimit

# Generators of high degree mostly come from the divisions that get this many shares of the work.
_LARGE_SHARE = 3
# The other divisions seldom find anything after this much work, so more of it counts this many times.
_PATIENCE, _PENALTY = 10**8, 8
# After this much work on every division, it pays to ask which minors vanish on the unwanted components.
_WORK_BEFORE_MINORS = 3 * 10**7


@dataclass
class _Division:
    """One way to find generators. Nothing says which will succeed, so they take turns by the work they have had."""

    divisor: Polynomial
    share: int = 1
    linear_in: int = 0
    without_unknowns: bool = False
    degree: int = 2
    work: float = 0

    def precedence(self) -> float:
        return self.work + (0 if self.share > 1 else (_PENALTY - 1) * max(self.work - _PATIENCE, 0))


class _DivisionsInTurn:
    def __init__(self, system: System, limit: WorkLimit) -> None:
        unknowns = system.ring.names()[system.unknowns.start :]
        # With the variances before the covariances, Gröbner bases are several times smaller.
        variances = [covariance_name(node, node) for node in range(system.graph.n)]
        names = list(dict.fromkeys([*unknowns, "y", *variances, *system.covariances.names()]))
        self.ideal = ideal = GrowingIdeal(names, distinct([*low_degree_equations(system), *system.equations]), limit)
        self._limit, self._leading = limit, len(unknowns) + 1
        self._divisions = [_Division(ideal.y, _LARGE_SHARE, self._leading), _Division(ideal.y)] if unknowns else []
        self._divisions += [_Division(ideal.homogeneous(divisor)) for divisor in system.divisors]

    def without_unknowns(self) -> list[Polynomial]:
        return [generator for generator in self.ideal.generators if not any(generator.degrees()[: self._leading])]

    @property
    def least_work(self) -> float:
        return min(division.work for division in self._divisions)

    def divide_by_one_of(self, minors: list[Polynomial]) -> None:
        if minors and not any(division.without_unknowns and division.divisor in minors for division in self._divisions):
            self._divisions.append(_Division(minors[0], _LARGE_SHARE, without_unknowns=True, work=self.least_work))

    def take_turn(self) -> None:
        turn, left, held = min(self._divisions, key=_Division.precedence), self._limit.left, self.ideal.generators
        if turn.without_unknowns:
            part = copy(self.ideal)
            part.generators = self.without_unknowns()
            if part.divide(turn.divisor, turn.degree):
                others = [generator for generator in held if any(generator.degrees()[: self._leading])]
                self.ideal.generators = sorted([*others, *part.generators], key=lambda p: (degree_of(p), len(p)))
        else:
            self.ideal.divide(turn.divisor, turn.degree, turn.linear_in)
        self._limit.spend(turn.degree**3)
        turn.work, turn.degree = turn.work + (left - self._limit.left) / turn.share, turn.degree + 1
        # A new generator makes bases dearer, and opens the way to others in degrees that have been passed.
        for new in [generator for generator in self.ideal.generators if not any(generator is old for old in held)][:1]:
            for other in self._divisions:
                if other is not turn and other.degree > (start := degree_of(new) + degree_of(other.divisor) + 1):
                    other.degree, other.work = start, self.least_work


def prime_generators(system: System, limit: WorkLimit) -> list[Polynomial]:
    search, test = _DivisionsInTurn(system, limit), PrimalityTest(system.codimension - len(system.unknowns), limit)
    small = (minor for minor in all_minors(system.graph.n) if degree_of(minor) <= 2 and not system.vanishes(minor))
    minors = list(map(search.ideal.homogeneous, small))
    untried: list[list[Polynomial]] = [[]]
    while True:
        if (equations := search.without_unknowns()) != untried[-1]:
            if test.passes(equations):
                return search.ideal.within(system.covariances)
            untried.append(equations)
        if search.least_work > _WORK_BEFORE_MINORS:
            # The earliest ideal is the cheapest to ask, and has all the unwanted components of the later ones.
            found: list[Polynomial] = []
            for earlier in filter(test.degree, untried[1:]):
                found = [minor for minor in found or minors if test.degree([*earlier, minor])] or found
            search.divide_by_one_of(found)
            minors = found or minors
            untried = untried[-1:]
        search.take_turn()
