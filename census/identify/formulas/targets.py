"""These quantities get formulas. Each is a ratio in the weights of the nodes' errors.

The error of v is given as a combination of variables, up to a factor: its weight on X_v stands for 1, and its
weight on a parent for minus the coefficient.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from flint import nmod, nmod_mat

from census.graph.mixed import MixedGraph
from census.graph.walks import causal_nodes
from census.identify.formulas.expression import ONE, ZERO, Expression, Ratio, maximal_minors, product, total
from census.identify.formulas.point import Combination, FormulaPoint
from census.kernels.bits import members
from census.kernels.field import PRIME

Errors = Callable[[int], Combination]

# A sum over paths with more symbols than this gives way to a determinant.
MAX_PATH_SYMBOLS = 5000


class Target(Protocol):
    def heads(self, graph: MixedGraph) -> int:
        """Return the nodes whose errors the quantity involves."""

    def value(self, point: FormulaPoint) -> nmod: ...

    def ratio(self, point: FormulaPoint, error: Errors) -> Ratio: ...


@dataclass(frozen=True)
class Coefficient:
    tail: int
    head: int

    def heads(self, graph: MixedGraph) -> int:
        return 1 << self.head

    def value(self, point: FormulaPoint) -> nmod:
        return point.coefficient_value(self.tail, self.head)

    def ratio(self, point: FormulaPoint, error: Errors) -> Ratio:
        weights = error(self.head).weights
        return Ratio(product(weights.get(self.tail, ZERO), sign=-1), weights[self.head])


@dataclass(frozen=True)
class ErrorCovariance:
    a: int
    b: int

    def heads(self, graph: MixedGraph) -> int:
        return 1 << self.a | 1 << self.b

    def value(self, point: FormulaPoint) -> nmod:
        return point.error_value(self.a, self.b)

    def ratio(self, point: FormulaPoint, error: Errors) -> Ratio:
        first, second = error(self.a), error(self.b)
        return Ratio(first.covariance(second), product(first.weights[self.a], second.weights[self.b]))


@dataclass(frozen=True)
class TotalEffect:
    """This is the change in `outcome` when an intervention raises `cause` by 1. Paths back to the cause are cut."""

    cause: int
    outcome: int

    def heads(self, graph: MixedGraph) -> int:
        return causal_nodes(graph, 1 << self.cause, 1 << self.outcome)

    def path_sums(self, point: FormulaPoint) -> tuple[list[int], nmod_mat]:
        """Return the cause and the heads, and the matrix of sums over their walks that do not return to the cause."""
        nodes = [self.cause, *members(self.heads(point.graph))]
        cut = [[int(tail == self.cause), *(point.structure[tail][head] for head in nodes[1:])] for tail in nodes]
        return nodes, nmod_mat(cut, PRIME).inv()

    def value(self, point: FormulaPoint) -> nmod:
        nodes, sums = self.path_sums(point)
        return sums[0, nodes.index(self.outcome)] if len(nodes) > 1 else ZERO.value

    def ratio(self, point: FormulaPoint, error: Errors) -> Ratio:
        graph, heads = point.graph, self.heads(point.graph)
        nodes = sorted(members(heads), key=lambda node: graph.ancestors[node].bit_count())
        weights = {node: error(node).weights for node in nodes}
        effects: dict[int, Expression] = {self.cause: ONE}
        for node in nodes:
            tails = [tail for tail in weights[node] if tail != node and (heads | 1 << self.cause) >> tail & 1]
            if weights[node][node] is not ONE or any(tail not in effects for tail in tails):
                break
            effects[node] = total((-1, (effects[tail], weights[node][tail])) for tail in tails)
        if not heads or (self.outcome in effects and effects[self.outcome].size <= MAX_PATH_SYMBOLS):
            return Ratio(effects.get(self.outcome, ZERO), ONE)
        point.work.spend(4 * len(nodes) ** 2)
        columns = [*(node for node in nodes if node != self.outcome), self.cause, self.outcome]
        rows = [[weights[node].get(column, ZERO) for column in columns] for node in nodes]
        k = len(nodes) - 1
        numerator, denominator = maximal_minors(rows, [[*range(k), k], [*range(k), k + 1]])
        return Ratio(product(numerator, sign=-1), denominator)
