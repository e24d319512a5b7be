"""Stand in for an ideal that is too large to write out, by short determinants that vanish on it and an exact test.

Multiply a `System`'s equations by monomials in its unknowns, up to some degree, and list their coefficients in the
rows of a matrix. At a point of the model the monomials' values are in its kernel. So the matrix has a lower rank on
the variety than off it, and its minors of the next order are equations in Σ alone. For two equations in one unknown
this is Sylvester's resultant. The rank can also fall elsewhere, so only `multiplicity` shows that a point is inside.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, product
from operator import add

import numpy as np

from census.algebra.evaluation import Evaluator, evaluator, values
from census.algebra.formula import Formula, Tree, call
from census.algebra.hypersurface import reduced_resultant
from census.algebra.interpolation import low_degree_equations
from census.algebra.multiplicity import Multiplicities
from census.algebra.pivots import independent_rows
from census.algebra.polynomial import Polynomial, distinct, normalised
from census.algebra.substitution import Plan, System
from census.algebra.terms import Terms
from census.kernels.field import PRIME
from census.kernels.jit import Matrix, Vector, kernel, vector
from census.kernels.linalg import rank
from census.kernels.native import compiled
from census.kernels.sampling import draw

# Each plan's matrix loses rank at other points off the variety, so several make a finer sieve.
_PLANS = 8
_HIGH_COST = 150


@kernel
def _ranks(entries: Matrix, places: Matrix, prime: int) -> Vector:
    """Return a rank for each column of `entries`, of the matrix that has its values at these places."""
    ranks = vector(entries.shape[1])
    for point in range(len(ranks)):
        filled = entries[:, point][places.ravel()].reshape(places.shape)
        ranks[point] = rank(filled, places.shape[0], places.shape[1], prime)
    return ranks


class EliminationMatrix:
    """Row i and column j hold `entries[places[i, j]]`, where the place -1 stands for 0."""

    def __init__(self, system: System, equations: Sequence[Polynomial], least_degree: int = 0) -> None:
        split = list(map(system.coefficients, equations))
        self.system, self.entries = system, [entry for coefficients in split for entry in coefficients.values()]
        points = system.point[: system.unknowns.start], [draw(0, k, PRIME) for k in range(system.unknowns.start)]
        on, off = (np.array([*(int(entry(*point)) % PRIME for entry in self.entries), 0]) for point in points)
        for self.degree in count(least_degree):
            self.places = self._places(split, len(system.unknowns))
            self._on, self._off = on[self.places], off[self.places]
            self.model_rank = len(independent_rows(self._on.tolist()))
            if len(independent_rows(self._off.tolist())) > self.model_rank:
                break

    def _places(self, split: Sequence[dict[tuple[int, ...], Polynomial]], unknowns: int) -> Matrix:
        monomials = [
            powers for powers in product(range(self.degree + 1), repeat=unknowns) if sum(powers) <= self.degree
        ]
        rows, first = [], 0
        for coefficients in split:
            for shift in monomials:
                row = {tuple(map(add, powers, shift)): first + k for k, powers in enumerate(coefficients)}
                if max(map(sum, row)) <= self.degree:
                    rows.append([row.get(powers, -1) for powers in monomials])
            first += len(coefficients)
        return np.array(rows, int).reshape(len(rows), len(monomials))

    def minor(self) -> Tree:
        """Return a minor that vanishes on the model but not everywhere, with a name for each of its entries."""
        on, off, places = self._on, self._off, self.places
        for _ in "rows", "columns":
            # A largest minor that does not vanish on the model comes first, so that the gradient does not either.
            order = list(dict.fromkeys([*independent_rows(on.tolist()), *range(len(on))]))
            kept = sorted(order[i] for i in independent_rows(off[order].tolist())[: self.model_rank + 1])
            on, off, places = on[kept].T, off[kept].T, places[kept].T
        names = {place: f"c{number}" for number, place in enumerate(np.unique(places[places >= 0]).tolist(), 1)}
        named = (part for place, name in names.items() for part in (name, _tree(self.entries[place])))
        return call("where", call("det", *(names.get(place, 0) for place in places.ravel().tolist())), *named)

    @cached_property
    def _evaluators(self) -> list[Evaluator]:
        return [evaluator(Terms.of(entry), self.system.graph.n) for entry in self.entries]

    def excess_rank(self, points: Matrix, prime: int) -> Vector:
        """Return for each point whether the rank there is higher than on the model, which proves it to be outside."""
        entries = np.array([*(values(each, points, prime) for each in self._evaluators), np.zeros(len(points), int)])
        return compiled(_ranks)(entries, self.places, prime) > self.model_rank


def _tree(polynomial: Polynomial) -> Tree:
    return Formula.of_polynomial(polynomial).tree


def _groups(system: System) -> Iterator[list[Polynomial]]:
    """Yield each equation that has no unknown, and sets of the others that have one more member than unknowns."""
    with_unknowns = [equation for equation in system.equations if any(equation.degrees()[system.unknowns.start :])]
    yield from ([equation] for equation in system.equations if equation not in with_unknowns)
    yield from (
        [*with_unknowns[: len(system.unknowns)], equation] for equation in with_unknowns[len(system.unknowns) :]
    )


class Unexpanded:
    """This takes the `ordered_plans` of a class. Beyond codimension 2, only `equations` is practical."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        fewest = [plan for plan in plans if plan.unknowns <= max(plans[0].unknowns, 1)]
        self._plans = fewest[:: -(-len(fewest) // _PLANS)]

    @cached_property
    def _systems(self) -> list[System]:
        return list(map(System, self._plans))

    @cached_property
    def _tests(self) -> list[Multiplicities]:
        return list(map(Multiplicities, self._systems))

    @cached_property
    def _exact(self) -> Multiplicities:
        """Return the exact test. At high degrees, an interpolated equation in Σ alone keeps its resultants small."""
        system = System(self._plans[0])
        if self._plans[0].cost > _HIGH_COST and len(system.unknowns) == 1 < system.codimension - 1:
            system.equations += [each for each in low_degree_equations(system) if not each.degrees()[-1]][:1]
        return Multiplicities(system)

    def equations(self) -> list[str]:
        """Return equations of the model. A hypersurface's is divided by the other factors that are known."""
        system, found = System(self._plans[0]), []
        for group in _groups(system):
            tree = _tree(normalised(group[0])) if len(group) == 1 else EliminationMatrix(system, group).minor()
            if len(group) == 2 and (divisors := reduced_resultant(system, *group).divisors):
                powers = [
                    (_tree(divisor), list(map(normalised, divisors)).count(divisor)) for divisor in distinct(divisors)
                ]
                tree = call("/", tree, call("*", *(call("^", base, k) if k > 1 else base for base, k in powers)))
            found.append(str(Formula(tree)))
        return found

    @cached_property
    def matrices(self) -> list[EliminationMatrix]:
        """Return the matrix of all of each plan's equations, in a degree at which each of their `_groups` shows."""
        degrees = [max(EliminationMatrix(s, group).degree for group in _groups(s)) for s in self._systems]
        return [EliminationMatrix(s, s.equations, degree) for s, degree in zip(self._systems, degrees, strict=True)]

    def multiplicity(self, point: Sequence[int]) -> int:
        return Multiplicities(System(self._plans[0])).at(point)

    def plainly_contains(self, point: Sequence[int]) -> bool:
        """Return whether some plan has a solution at the point. One resultant is as quick as trying several plans."""
        return any(test.solves(point) for test in self._tests[: 1 if self._systems[0].codimension == 2 else None])

    def contains(self, point: Sequence[int]) -> bool:
        return self._exact.at(point) > 0
