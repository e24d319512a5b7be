"""Find formulas and polynomials for the parameters and total effects of a model."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from census.errors import LimitReached
from census.graph.mixed import MixedGraph
from census.graph.structure import union_over
from census.identify.formulas import textbook_reasons
from census.identify.formulas.answers import Answers
from census.identify.formulas.coefficients import CoefficientSearch, Stored
from census.identify.formulas.expression import ONE, UNKNOWN, ZERO, Ratio, product
from census.identify.formulas.linear import partial_covariance
from census.identify.formulas.point import Combination, FormulaPoint
from census.identify.formulas.targets import Coefficient, ErrorCovariance, Target
from census.identify.formulas.textbook_reasons import Reason
from census.kernels.bits import mask_of, members

if TYPE_CHECKING:
    from census.identify.formulas.elimination import Elimination

# Other parts of a lookup use the seeds from 0.
SEED = 1 << 20
# Each stage may do this much work, about a second's, so that a costly one cannot starve those after it.
STAGE_WORK = 2_000_000
# All minors are tried in mixed components up to this size.
MAX_SEARCHED_NODES = 6


class Solver:
    """This seeks formulas in stages, the cheapest first. `effort` multiplies the limit on each stage's work.

    `degrees` has the number of values (None for infinitely many) of every coefficient and each wanted entry of Ω.
    In the symbols of a formula, node v has the number labels[v].
    """

    def __init__(
        self,
        graph: MixedGraph,
        degrees: Mapping[Target, int | None],
        labels: Sequence[int],
        stored: Stored = dict,
        effort: float = 1.0,
    ) -> None:
        self.point, self.degrees = FormulaPoint(graph, SEED, labels), degrees
        self.effort, self.stage_work = effort, int(STAGE_WORK * effort)
        of_edges = {edge: degrees[Coefficient(*edge)] for edge in graph.directed}
        self.coefficients = CoefficientSearch(self.point, of_edges, stored)
        self.answers: Answers = self.coefficients.answers

    def solve(self) -> Answers:
        coefficients = self.coefficients
        linear = coefficients.solve_by_textbook_methods, coefficients.solve_by_half_treks
        for stage in (*linear, coefficients.solve_by_algebra, self._solve_from_residuals, self._solve_others):
            self.point.work.left = self.stage_work
            with suppress(LimitReached):
                stage()
        return self.answers

    def _open(self) -> Iterator[tuple[Target, int]]:
        for target, degree in self.degrees.items():
            if degree and degree > 0 and not (self.answers[target].reason or self.answers[target].polynomial):
                yield target, degree

    def _solve_from_residuals(self) -> None:
        residuals, reason = self.coefficients.residuals, Reason(textbook_reasons.RESIDUALS)
        unknown = mask_of(r.node for r in residuals if r.unknown)
        for target, degree in self.degrees.items():
            if degree == 1 and type(target) is ErrorCovariance and self._is_reachable(target):
                first, second = residuals[target.a], residuals[target.b]
                are_errors = not unknown & (1 << target.a | 1 << target.b)
                if are_errors or target.value(self.point) == first.covariance_value(second):
                    self.answers[target].reason = reason
                    self.answers.add_covariance(target, first, second)

    def _solve_others(self) -> None:
        for target, degree in self._open():
            if self.answers.room and self._is_reachable(target):
                self.by_algebra(target, degree)

    def _is_reachable(self, target: Target) -> bool:
        """Return False if the target involves a coefficient whose formula was too large, as its own would be."""
        return not target.heads(self.point.graph) & self.coefficients.left_out

    def by_known_coefficients(self, target: Target, reason: str) -> bool:
        """Offer the target's definition, with zero in the place of each coefficient that has no formula."""
        ratio = target.ratio(self.point, self.coefficients.residuals.__getitem__)
        return self.offer(target, ratio, Reason(reason))

    def offer(self, target: Target, ratio: Ratio, reason: Reason) -> bool:
        """Keep the formula if it has the target's value at the random point, and return whether it does."""
        numerator, denominator = ratio
        if denominator is ZERO or numerator.value != denominator.value * target.value(self.point):
            return False
        self.answers[target].reason = reason
        self.answers.add_formula(target, ratio)
        return True

    def by_algebra(self, target: Target, degree: int) -> None:
        """Seek a formula, or a polynomial, for a target that the linear stages did not reach.

        An identified target is the same for all parameters that give Σ, so any convenient ones among them will do.
        """
        spaces, point = self.coefficients.propagated()[0], self.point
        algebra = Reason(textbook_reasons.ALGEBRA)
        if degree == 1 and self.offer(target, target.ratio(point, lambda node: spaces[node].base), algebra):
            return
        if degree == 1 and isinstance(target, ErrorCovariance) and self._by_partial_covariance(target):
            return
        for elimination, ratio in self._parametrisations(target, degree):
            polynomial = elimination.polynomial_of(ratio, degree)
            if polynomial and degree == 1:
                constant, leading = elimination.coefficients(polynomial)
                if self.offer(target, Ratio(product(constant, sign=-1), leading), algebra):
                    return
            elif polynomial and self.answers.add_polynomial(target, polynomial):
                return

    def _by_partial_covariance(self, target: ErrorCovariance) -> bool:
        block = self.coefficients.blocks[target.a]
        nodes = list(members(block | union_over(self.point.graph.parents, block)))
        first, second = self.coefficients.residuals[target.a], self.coefficients.residuals[target.b]
        ratio = len(nodes) <= MAX_SEARCHED_NODES and partial_covariance(first, second, nodes, target.value(self.point))
        return bool(ratio and self.offer(target, ratio, Reason(textbook_reasons.ALGEBRA)))

    def _parametrisations(self, target: Target, degree: int) -> Iterator[tuple["Elimination", Ratio]]:
        """Yield the target as a function of one coefficient, in the order that promises the shortest result."""
        coefficients, point = self.coefficients, self.point
        spaces = coefficients.propagated()[0]
        related = union_over(coefficients.blocks, target.heads(point.graph))
        finite, infinite = [], []
        for (tail, head), values in coefficients.degrees.items():
            if related >> head & 1 and values is None and degree == 1:
                infinite.append((tail, head))
            elif related >> head & 1 and values and values > 1 and values % degree == 0:
                finite.append((tail, head))

        def through(edges: list[tuple[int, int]]) -> Iterator[tuple["Elimination", Ratio]]:
            for elimination in coefficients.eliminations(edges):
                if elimination.degree is None or elimination.polynomial:

                    def error(node: int, elimination: "Elimination" = elimination) -> Combination:
                        return (elimination.spaces.get(node) or spaces[node]).base

                    ratio = target.ratio(point, error)
                    if elimination.value(ratio) == target.value(point):
                        yield elimination, ratio

        if isinstance(target, Coefficient) and degree > 1:
            yield from ((elimination, Ratio(UNKNOWN, ONE)) for elimination, _ in through([(target.tail, target.head)]))
        yield from sorted(through(finite), key=lambda found: found[0].cost(found[1]))
        yield from through(infinite)


def parameter_targets(
    coefficients: Mapping[tuple[int, int], int | None], errors: Mapping[tuple[int, int], int | None]
) -> dict[Target, int | None]:
    """Return the numbers of values of the coefficients, then of the error covariances, then of the variances."""
    targets: dict[Target, int | None] = {Coefficient(*edge): coefficients[edge] for edge in sorted(coefficients)}
    for a, b in sorted(errors, key=lambda pair: (pair[0] == pair[1], pair)):
        targets[ErrorCovariance(a, b)] = errors[a, b]
    return targets
