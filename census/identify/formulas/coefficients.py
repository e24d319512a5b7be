"""Find formulas for the identified coefficients, by the plainest method that reaches each.

The methods, in order: regression, back doors and instruments; half-trek sets; linear equations with any
instruments; trek separation; and elimination. After each success the plainer ones get another turn.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from census.algebra.formula import Formula, Tree, renamed
from census.criteria.minors import smallest_minor
from census.graph.decompose import blocks
from census.graph.mixed import Edge
from census.identify.formulas import textbook_reasons
from census.identify.formulas.answers import Answers
from census.identify.formulas.expression import Expression, Ratio, Symbol, product
from census.identify.formulas.linear import Space, instruments, propagate, whole_space
from census.identify.formulas.point import Combination, FormulaPoint, Residual
from census.identify.formulas.remaining_equations import Setting
from census.identify.formulas.steps import Step, linear_steps
from census.identify.formulas.targets import Coefficient
from census.identify.formulas.textbook_reasons import Reason
from census.identify.formulas.trees import ratio_of
from census.kernels.bits import lowest, members

if TYPE_CHECKING:
    from census.identify.formulas.elimination import Elimination

# Linear systems have at most this many unknowns.
MAX_UNKNOWNS = 60
# Elimination tries one coefficient after another as its unknown, until a formula is this short or it has this many.
SHORT_ENOUGH = 200
CHOICES = 4

# This reads, only if needed, the formulas that elimination gave before, by edge and in the graph's own labels.
Stored = Callable[[], Mapping[Edge, Formula]]


class CoefficientSearch:
    """This finds formulas. `degrees` has each coefficient's number of values, or None for infinitely many."""

    def __init__(self, point: FormulaPoint, degrees: Mapping[Edge, int | None], stored: Stored = dict) -> None:
        self.point, self.graph, self.degrees, self._stored = point, point.graph, degrees, stored
        self.answers = Answers(point)
        # This has for each node the parents whose coefficients are identified and have no formula yet.
        self.wanted = [0] * self.graph.n
        for (tail, head), degree in degrees.items():
            self.wanted[head] |= (degree == 1) << tail
        # These are the heads of the coefficients whose formulas are too large.
        self.left_out = 0
        self.eliminated: list[Edge] = []
        # Each node less the effects of its known parents.
        self.residuals = list(point.variables)
        self._propagated: tuple[dict[int, Space], list[Combination]] | None = None
        self._eliminations: dict[Edge, Elimination] = {}

    def propagated(self) -> tuple[dict[int, Space], list[Combination]]:
        """Return the spaces that all linear equations leave, and the instruments that those used."""
        if self._propagated is None:
            self._propagated = propagate(dict(enumerate(map(whole_space, self.residuals))), self._plain_pool())
        return self._propagated

    @cached_property
    def blocks(self) -> list[int]:
        return blocks(self.graph.parents, self.graph.siblings)

    def eliminations(self, edges: list[Edge]) -> Iterator["Elimination"]:
        """Yield the fibre in terms of each edge's coefficient in turn. Those that settle their heads come first."""
        from census.identify.formulas.elimination import Elimination

        for edge in sorted(edges, key=self._freedom):
            if edge not in self._eliminations:
                self._eliminations[edge] = Elimination(self._setting(edge), edge, self.degrees[edge])
            yield self._eliminations[edge]

    def polynomial_by_two_unknowns(self, edge: Edge) -> list[Expression] | None:
        """Return the coefficients of an edge's polynomial. The other unknown is an edge that settles its own head."""
        from census.identify.formulas.bivariate import polynomial_of_first

        setting, degree, spaces = self._setting(edge), self.degrees[edge], self.propagated()[0]
        assert degree
        heads = [v for v in members(setting.block) if v != edge[1] and len(spaces[v].directions) == 1]
        seconds = [(next(iter(spaces[v].directions[0].values)), v) for v in heads if self._freedom(edge) == 1]
        return next(filter(None, (polynomial_of_first(setting, edge, second, degree) for second in seconds)), None)

    def _freedom(self, edge: Edge) -> int:
        return len(self.propagated()[0][edge[1]].directions)

    def _setting(self, edge: Edge) -> Setting:
        return Setting(self.point, self.residuals, self.propagated()[1], self.blocks[edge[1]])

    def solve_by_textbook_methods(self) -> None:
        heads = sorted(self._open_heads(), key=lambda head: self.graph.parents[head].bit_count())
        regressions = {head: None for head in heads if textbook_reasons.is_regression(self.graph, head)}
        for head in regressions:
            for tail in members(self.graph.parents[head]):
                self.answers[Coefficient(tail, head)].reason = Reason(textbook_reasons.REGRESSION)
        for head in heads:
            if head in regressions:
                self._solve_head(head, whole_space(self.residuals[head]).directions, textbook_reasons.REGRESSION)
                continue
            for tail, reason in textbook_reasons.edge_reasons(self.point, head, self.wanted[head]):
                self.answers[Coefficient(tail, head)].reason = reason
                if len(reason.given) < MAX_UNKNOWNS:
                    self._add_step(
                        textbook_reasons.adjusted_step(self.point, tail, reason), self.point.variables[head], reason
                    )

    def solve_by_half_treks(self, name: str = textbook_reasons.HALF_TREK_SET) -> None:
        progress = True
        while progress and any(self.wanted):
            progress = False
            for head in self._open_heads():
                progress |= bool(self.answers.room) and self._solve_head(head, self._plain_pool(), name)

    def solve_by_algebra(self) -> None:
        methods = self._by_any_instruments, self._by_minors, self._by_elimination
        while any(self.wanted) and self.answers.room and any(method() for method in methods):
            self.solve_by_half_treks(textbook_reasons.ALGEBRA)

    def _open_heads(self) -> list[int]:
        return [head for head, tails in enumerate(self.wanted) if tails]

    def _plain_pool(self) -> list[Combination]:
        """Return the variables, and the residuals of those with a known coefficient."""
        self.point.work.spend(self.graph.n)
        return [*self.point.variables, *[residual for residual in self.residuals if residual.known]]

    def _add_step(self, step: Step, outcome: Residual, reason: Reason) -> bool:
        target, residuals = Coefficient(step.cause, outcome.node), [row for row in step.rows if type(row) is Residual]
        if len(residuals) < len(step.rows):
            return self._record(target, reason, self.answers.add_formula(target, step.ratio(outcome)))
        return self._record(
            target, reason, self.answers.add_solution(target, residuals, [*step.given, step.cause], outcome)
        )

    def _record(self, target: Coefficient, reason: Reason, has_formula: bool) -> bool:
        """A formula that was too large leaves its coefficient unknown, and is not sought again."""
        tail, head, answer = target.tail, target.head, self.answers[target]
        answer.reason = answer.reason or reason
        self.wanted[head] &= ~(1 << tail)
        if not has_formula:
            self.left_out |= 1 << head
            return False
        self.residuals[head] = Residual(self.point, head, (*self.residuals[head].known, tail))
        self._propagated, self._eliminations = None, {}
        return True

    def _solve_head(self, head: int, pool: list[Combination], name: str) -> bool:
        before = self.residuals[head]
        tails = list(members(before.unknown))
        if len(tails) > MAX_UNKNOWNS:
            self.wanted[head] = 0
            self.left_out |= 1 << head
            return False
        for step in linear_steps(tails, instruments(head, pool)):
            sources = tuple(sorted({row.node for row in step.rows})) if name == textbook_reasons.HALF_TREK_SET else ()
            if not self._add_step(step, self.residuals[head], Reason(name, sources)):
                self.wanted[head] = 0
                break
        return self.residuals[head] is not before

    def _by_any_instruments(self) -> bool:
        pool = self.propagated()[1]
        return any(self._solve_head(head, pool, textbook_reasons.ALGEBRA) for head in self._open_heads())

    def _by_minors(self) -> bool:
        graph, point = self.graph, self.point
        for head in self._open_heads():
            point.work.spend(min(graph.n**4, 400_000))
            unknown = self.residuals[head].unknown
            # The theorem bars cycles through the head, but any identity that holds at the point will do.
            children = [0] * graph.n if graph.descendants[head] & graph.parents[head] else graph.children
            tails, rows, columns, _ = smallest_minor(
                graph.parents, children, unknown, point.structure, point.sigma, head
            )
            if tails & self.wanted[head]:
                step = Step(lowest(tails), [point.variables[node] for node in members(rows)], list(members(columns)))
                self._add_step(step, self.residuals[head], Reason(textbook_reasons.ALGEBRA))
                return True
        return False

    def _by_elimination(self) -> bool:
        for (tail, head), stored in self._stored().items():
            # A formula that uses a coefficient not known yet is of no use.
            with suppress(KeyError):
                if self.wanted[head] >> tail & 1:
                    ratio = ratio_of(stored.tree, self._stored_symbol)
                    return self._add_eliminated((tail, head), ratio, renamed(stored.tree, self._users_name))
        for block in sorted({self.blocks[head] for head in self._open_heads()}):
            found: list[Elimination] = []
            edges = [(tail, head) for head in members(block) for tail in members(self.wanted[head])]
            for elimination in self.eliminations(edges):
                found += [elimination] if elimination.polynomial else []
                if len(found) == CHOICES or (found and found[-1].size <= SHORT_ENOUGH):
                    break
            if found:
                best = min(found, key=lambda elimination: elimination.size)
                constant, leading = best.shortest_polynomial()
                return self._add_eliminated(best.edge, Ratio(product(constant, sign=-1), leading))
            # Where other coefficients have several values, their eliminations give shorter formulas later.
            for edge in edges if all(self.degrees[e] in (1, None) for e in self.degrees if block >> e[1] & 1) else ():
                if line := self.polynomial_by_two_unknowns(edge):
                    return self._add_eliminated(edge, Ratio(product(line[0], sign=-1), line[1]))
        return False

    def _add_eliminated(self, edge: Edge, ratio: Ratio, tree: Tree | None = None) -> bool:
        target = Coefficient(*edge)
        if self._record(target, Reason(textbook_reasons.ALGEBRA), self.answers.add_formula(target, ratio, tree)):
            self.eliminated.append(edge)
        return True

    def _users_name(self, name: str) -> Tree:
        """The names of a formula's shared parts have no underscore, and stay as they are."""
        symbol = self._stored_symbol(name) if "_" in name else None
        return symbol.name if isinstance(symbol, Symbol) else 0 if symbol else name

    def _stored_symbol(self, name: str) -> Expression:
        letter, first, second = name.split("_")
        a, b = int(first) - 1, int(second) - 1
        if letter == "l" and a not in self.residuals[b].known:
            raise KeyError(name)
        return self.point.covariance(a, b) if letter == "s" else self.point.coefficient(a, b)
