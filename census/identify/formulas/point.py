"""A random point of a model modulo a prime, and linear combinations of its variables."""

from collections.abc import Callable, Sequence
from functools import cached_property

from flint import nmod, nmod_mat

from census.algebra.polynomial import coefficient_name, covariance_name
from census.errors import LimitReached
from census.graph.mixed import MixedGraph, inverse_permutation
from census.identify.formulas.expression import ONE, ZERO, Expression, Symbol, total
from census.kernels.field import PRIME
from census.kernels.sampling import error_covariance, model_point


class Point:
    """Symbols call node v labels[v]. `work_left` counts field operations and terms, each about half a microsecond."""

    def __init__(self, graph: MixedGraph, seed: int, labels: Sequence[int]) -> None:
        self.graph, self.seed, self.labels = graph, seed, labels
        self.structure, self._half_treks, self.sigma = model_point(graph.parents, graph.siblings, seed, PRIME)
        self._nodes = inverse_permutation(labels)
        self._covariances: dict[tuple[int, int], Expression] = {}
        self._variables: dict[int, Combination] = {}
        self.work_left = 0

    def spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise LimitReached("the formulas passed their limit on work")

    def coefficient_value(self, tail: int, head: int) -> nmod:
        return -nmod(self.structure[tail][head], PRIME)

    def error_value(self, a: int, b: int) -> nmod:
        return nmod(error_covariance(self.graph.n, a, b, self.seed, PRIME), PRIME)

    def value(self, name: str) -> nmod:
        """The value of the symbol with this name."""
        letter, first, second = name.split("_")
        a, b = self._nodes[int(first) - 1], self._nodes[int(second) - 1]
        return nmod(self.sigma[a][b], PRIME) if letter == "s" else self.coefficient_value(a, b)

    def coefficient(self, tail: int, head: int) -> Symbol:
        return Symbol(coefficient_name(self.labels[tail], self.labels[head]), self.coefficient_value(tail, head))

    def covariance(self, a: int, b: int) -> Expression:
        if (a, b) not in self._covariances:
            value = nmod(self.sigma[a][b], PRIME)
            symbol = Symbol(covariance_name(self.labels[a], self.labels[b]), value) if value else ZERO
            self._covariances[a, b] = self._covariances[b, a] = symbol
        return self._covariances[a, b]

    def variable(self, node: int) -> "Combination":
        if node not in self._variables:
            self._variables[node] = Combination(self, node, {node: ONE.value}, (0, 1), lambda: {node: ONE})
        return self._variables[node]

    @cached_property
    def covariances_and_half_treks(self) -> nmod_mat:
        return nmod_mat(self.sigma + self._half_treks, PRIME)


class Combination:
    """Σ weights[k] · X_k, made from `node`. Few are ever used, so the weights are written only on demand.

    `values` are the weights at the point, up to a common factor. `cost` estimates their degree in the unknown
    and their size.
    """

    def __init__(
        self,
        point: Point,
        node: int,
        values: dict[int, nmod],
        cost: tuple[int, int],
        write: Callable[[], dict[int, Expression]],
    ) -> None:
        self.point, self.node, self.values, self.cost, self._write = point, node, values, cost, write
        self._with_variables: dict[int, Expression] = {}
        self._with_others: dict[Combination, Expression] = {}

    @cached_property
    def weights(self) -> dict[int, Expression]:
        return self._write()

    @cached_property
    def products(self) -> list[nmod]:
        """Its covariances with the n variables, then those with the n errors."""
        n = self.point.graph.n
        self.point.spend(n)
        column = nmod_mat(n, 1, PRIME)
        for node, value in self.values.items():
            column[node, 0] = value
        return (self.point.covariances_and_half_treks * column).entries()

    def is_instrument_for(self, head: int) -> bool:
        """Whether it is uncorrelated with the error of `head`."""
        return not self.products[self.point.graph.n + head]

    def covariance_value(self, other: "Combination") -> nmod:
        products = self.products
        return sum([products[node] * value for node, value in other.values.items()], ZERO.value)

    def covariance(self, other: "Combination") -> Expression:
        if other.cost > self.cost:
            return other.covariance(self)
        if other not in self._with_others:
            self.point.spend(4 * len(other.weights))
            terms = [(1, (weight, self.with_variable(node))) for node, weight in other.weights.items()]
            self._with_others[other] = total(terms)
        return self._with_others[other]

    def with_variable(self, node: int) -> Expression:
        """Its covariance with one variable."""
        if node not in self._with_variables:
            self.point.spend(4 * len(self.weights))
            covariance = self.point.covariance
            self._with_variables[node] = total([(1, (w, covariance(k, node))) for k, w in self.weights.items()])
        return self._with_variables[node]
