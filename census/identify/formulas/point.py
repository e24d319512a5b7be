"""Formulas are sought at a random point of a model modulo a prime, from linear combinations of its variables."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from flint import nmod, nmod_mat

from census.algebra.polynomial import coefficient_name, covariance_name
from census.graph.mixed import MixedGraph, inverse_permutation
from census.graph.structure import union_over
from census.identify.formulas.expression import ONE, ZERO, Expression, Symbol, product, total
from census.identify.generic import GenericPoint
from census.kernels.bits import mask_of
from census.kernels.field import PRIME
from census.kernels.sampling import mix
from census.work_limit import WorkLimit


class FormulaPoint(GenericPoint):
    """This random point also makes the symbols of formulas, in which node v has the number labels[v].

    `work` limits the field operations and written terms, each of which takes about half a microsecond.
    """

    def __init__(self, graph: MixedGraph, seed: int, labels: Sequence[int]) -> None:
        super().__init__(graph, seed)
        self.labels = labels
        self._covariances: dict[tuple[int, int], Expression] = {}
        self._coefficients: dict[tuple[int, int], Symbol] = {}
        self.work = WorkLimit(0, "the formulas passed their limit on work")

    @cached_property
    def fresh(self) -> "FormulaPoint":
        """Return an independent point, at which each finished formula is checked."""
        return FormulaPoint(self.graph, mix(self.seed, 1), self.labels)

    def coefficient_value(self, tail: int, head: int) -> nmod:
        return nmod(-self.structure[tail][head], PRIME)

    def error_value(self, a: int, b: int) -> nmod:
        return nmod(self.errors[a, b], PRIME)

    @cached_property
    def _nodes(self) -> tuple[int, ...]:
        return inverse_permutation(self.labels)

    def value(self, name: str) -> nmod:
        """Return the value of the symbol with this name."""
        letter, first, second = name.split("_")
        a, b = self._nodes[int(first) - 1], self._nodes[int(second) - 1]
        return self.sigma_matrix[a, b] if letter == "s" else self.coefficient_value(a, b)

    def coefficient(self, tail: int, head: int) -> Symbol:
        if (tail, head) not in self._coefficients:
            name = coefficient_name(self.labels[tail], self.labels[head])
            self._coefficients[tail, head] = Symbol(name, self.coefficient_value(tail, head))
        return self._coefficients[tail, head]

    def covariance(self, a: int, b: int) -> Expression:
        if (a, b) not in self._covariances:
            value = self.sigma_matrix[a, b]
            symbol = Symbol(covariance_name(self.labels[a], self.labels[b]), value) if value else ZERO
            self._covariances[a, b] = self._covariances[b, a] = symbol
        return self._covariances[a, b]

    @cached_property
    def variables(self) -> list["Residual"]:
        return [Residual(self, node) for node in range(self.graph.n)]

    @cached_property
    def confounded(self) -> list[int]:
        """Return for each variable the nodes whose errors it is correlated with: those with a half-trek to it."""
        return [above | union_over(self.graph.siblings, above) for above in self.graph.ancestors]

    def times(self, entries: nmod_mat, weights: Mapping[int, int]) -> list[int]:
        """Return `entries` times the vector of `weights`. With Σ, these are a combination's covariances."""
        self.work.spend(self.graph.n // 2)
        column = nmod_mat(self.graph.n, 1, PRIME)
        for node, weight in weights.items():
            column[node, 0] = weight
        return list(map(int, (entries * column).entries()))


class Combination(ABC):
    """This is the linear combination Σ weights[k] · X_k, which was derived from the variable `node`.

    Formulas for the weights are written only on demand. `cost` estimates their degree in the unknown and their size.
    """

    def __init__(self, point: FormulaPoint, node: int, cost: tuple[int, int]) -> None:
        self.point, self.node, self.cost = point, node, cost
        self._written: dict[Combination | int, Expression] = {}

    @cached_property
    @abstractmethod
    def weights(self) -> dict[int, Expression]: ...

    @cached_property
    @abstractmethod
    def values(self) -> dict[int, int]:
        """Return the weights at the point, up to a common factor."""

    @cached_property
    def covariances(self) -> list[int]:
        """Return the combination's covariance with each variable, at the point."""
        return self.point.times(self.point.sigma_matrix, self.values)

    @cached_property
    def confounded(self) -> int:
        """Return the nodes whose errors the combination is correlated with. It can instrument any other node."""
        with_errors = self.point.times(self.point.half_trek_matrix, self.values)
        return mask_of(node for node, value in enumerate(with_errors) if value)

    def covariance_value(self, other: "Combination") -> int:
        covariances = self.covariances
        return sum([covariances[node] * value for node, value in other.values.items()]) % PRIME

    def covariance(self, other: "Combination") -> Expression:
        if other.cost > self.cost:
            return other.covariance(self)
        if other not in self._written:
            self.point.work.spend(4 * len(other.weights))
            terms = [(1, (weight, self.with_variable(node))) for node, weight in other.weights.items()]
            self._written[other] = total(terms)
        return self._written[other]

    def with_variable(self, node: int) -> Expression:
        """Return the combination's covariance with one variable."""
        if node not in self._written:
            self.point.work.spend(4 * len(self.weights))
            covariance = self.point.covariance
            self._written[node] = total([(1, (w, covariance(k, node))) for k, w in self.weights.items()])
        return self._written[node]


class Derived(Combination):
    """This is a linear combination of other combinations. Calling `write` gives the formulas of its weights."""

    def __init__(
        self,
        point: FormulaPoint,
        node: int,
        values: dict[int, int],
        cost: tuple[int, int],
        write: Callable[[], dict[int, Expression]],
    ) -> None:
        super().__init__(point, node, cost)
        self._values, self._write = values, write

    @cached_property
    def weights(self) -> dict[int, Expression]:
        return self._write()

    @cached_property
    def values(self) -> dict[int, int]:
        return self._values


class Residual(Combination):
    """A residual is a variable less the effects of its parents `known`, or the variable itself if there are none.

    `unknowns` maps a known parent to an expression that stands in the place of its coefficient.
    """

    def __init__(
        self,
        point: FormulaPoint,
        node: int,
        known: tuple[int, ...] = (),
        unknowns: Mapping[int, Expression] | None = None,
    ) -> None:
        degree = max(unknown.degree for unknown in unknowns.values()) if unknowns else 0
        super().__init__(point, node, (degree, 1 + 2 * len(known)))
        self.known, self._unknowns = known, unknowns or {}
        if not known:
            self.covariances, self.confounded = point.sigma[node], point.confounded[node]
        elif len(known) == point.graph.parents[node].bit_count():
            self.covariances, self.confounded = point.half_treks[node], point.graph.siblings[node] | 1 << node

    @property
    def unknown(self) -> int:
        """Return the parents whose effects are not subtracted."""
        return self.point.graph.parents[self.node] & ~mask_of(self.known)

    @cached_property
    def weights(self) -> dict[int, Expression]:
        return {self.node: ONE} | {
            tail: product(self._unknowns.get(tail) or self.point.coefficient(tail, self.node), sign=-1)
            for tail in self.known
        }

    @cached_property
    def values(self) -> dict[int, int]:
        return {tail: self.point.structure[tail][self.node] for tail in (self.node, *self.known)}

    @cached_property
    def confounded(self) -> int:
        return self.point.graph.siblings[self.node] | 1 << self.node | union_over(self.point.confounded, self.unknown)
