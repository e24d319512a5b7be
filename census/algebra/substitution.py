"""Solve the fibre equations linearly as far as they go, and leave a few equations in a few unknowns.

Column v of I − Λ is orthogonal under Σ to the column of each node without a bidirected edge to v, and to the unit
vector of each node that no half-trek from v reaches. Cramer's rule thus gives one column after another as a vector
of polynomials, up to scale. Where too few equations are at hand, the coefficients left over become unknowns.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, combinations, islice, repeat
from math import prod
from typing import NamedTuple

from census.algebra.polynomial import (
    Polynomial,
    covariance_entries,
    covariance_matrix,
    covariance_ring,
    determinant,
    distinct,
)
from census.graph.decompose import strong_components
from census.graph.label import pair_count
from census.graph.mixed import Edge, MixedGraph
from census.graph.structure import half_trek_reach
from census.kernels.bits import members, size
from census.kernels.field import PRIME
from census.kernels.linalg import rank
from census.kernels.sampling import model_point

MAX_UNKNOWNS = 3

# A step names a node, and the other nodes whose equations with it are solved for its column.
SolvingStep = tuple[int, tuple[int, ...]]
# A column's weight is its degree in the unknowns and that in the covariances.
_Weight = tuple[int, int]


class Plan(NamedTuple):
    """A plan is an order of solving. `cost` estimates the degree of the polynomial that elimination would end in."""

    cost: int
    unknowns: int
    graph: MixedGraph
    steps: tuple[SolvingStep, ...]


def _reach(graph: MixedGraph) -> list[int]:
    return [half_trek_reach(graph.siblings, graph.descendants, node) for node in range(graph.n)]


def _partners(graph: MixedGraph, node: int) -> Iterator[int]:
    return members((1 << graph.n) - 1 & ~(graph.siblings[node] | 1 << node))


def _unused(graph: MixedGraph, reach: Sequence[int], steps: Sequence[SolvingStep]) -> Iterator[tuple[int, int]]:
    """Yield the pairs (node, other) whose equation, in its simplest form, the steps leave unsolved."""
    used = {(node, other) for node, others in steps for other in others}
    for node in range(graph.n):
        for other in _partners(graph, node):
            mutual = other < node and reach[other] >> node & 1 and (other, node) not in used
            if (node, other) not in used and (mutual or not reach[node] >> other & 1):
                yield node, other


def plans(graph: MixedGraph) -> Iterator[Plan]:
    """Yield orders that solve a whole column whenever one can be, and that try each choice when none can."""
    _, half_treks, sigma = model_point(graph.parents, graph.siblings, 0, PRIME)
    reach = _reach(graph)

    @cache
    def independent(node: int, others: tuple[int, ...]) -> bool:
        forms = [(half_treks if reach[node] >> other & 1 else sigma)[other] for other in others]
        rows = [[form[tail] for tail in members(graph.parents[node])] for form in forms]
        return rank(rows, len(rows), len(rows[0]), PRIME) == len(rows)

    def cheapest(
        node: int, weights: dict[int, _Weight], steps: tuple[SolvingStep, ...]
    ) -> tuple[int, _Weight, SolvingStep]:
        spent = {earlier for earlier, others in steps if node in others}
        partners = set(_partners(graph, node))
        ready = [((0, 0), other) for other in sorted(partners) if not reach[node] >> other & 1]
        ready += sorted((weights[y], y) for y in partners & weights.keys() - spent if reach[node] >> y & 1)
        chosen: tuple[int, ...] = ()
        left, inner, outer = size(graph.parents[node]), 0, 0
        for weight, other in ready:
            if left and independent(node, (*chosen, other)):
                chosen, left, inner, outer = (*chosen, other), left - 1, inner + weight[0], outer + weight[1] + 1
        return left, (inner + (left > 0), outer), (node, chosen)

    def extend(weights: dict[int, _Weight], steps: tuple[SolvingStep, ...], unknowns: int) -> Iterator[Plan]:
        if len(steps) == graph.n:
            pairs = [(weights[a], weights[b] if reach[a] >> b & 1 else (0, 0)) for a, b in _unused(graph, reach, steps)]
            degrees = [(max(first[0] + second[0], 1), first[1] + second[1] + 1) for first, second in pairs]
            total = prod(inner for inner, _ in degrees)
            yield Plan(sum(outer * total // inner for inner, outer in degrees), unknowns, graph, steps)
            return
        options = sorted(cheapest(node, weights, steps) for node in range(graph.n) if node not in weights)
        if options[0][0] == 0:
            options = [option for option in options if option[0] == 0][: 2 if options[0][1][0] else 1]
        for left, weight, step in options:
            if unknowns + left <= MAX_UNKNOWNS:
                yield from extend(weights | {step[0]: weight}, (*steps, step), unknowns + left)

    return extend({}, (), 0)


def ordered_plans(graphs: Sequence[MixedGraph]) -> list[Plan]:
    """Return the different plans of all the graphs, those with the fewest unknowns and the least cost first."""
    found: dict[object, Plan] = {}
    for plan in sorted((plan for graph in graphs for plan in plans(graph)), key=lambda p: (p.unknowns, p.cost)):
        found.setdefault((plan.graph, frozenset((node, frozenset(others)) for node, others in plan.steps)), plan)
    return list(found.values())


class System:
    """This carries out a plan. Its `equations` vanish on the model, and are in `ring`, with the covariances first.

    They are irreducible, and wherever no divisor is zero they generate the prime ideal of all
    relations among the covariances and the unknowns x0, x1, ..., which has `codimension`.
    """

    def __init__(self, plan: Plan) -> None:
        self.graph = graph = plan.graph
        names = tuple(f"x{index}" for index in range(plan.unknowns))
        self.ring, self._sigma = covariance_ring(graph.n, names), covariance_matrix(graph.n, names)
        self.covariances, self._reach = covariance_ring(graph.n), _reach(graph)
        # Each equation that was solved took an unknown with it.
        self.codimension = pair_count(graph.n) - len(graph.bidirected) - len(graph.directed) + plan.unknowns
        self._structure, _, sigma = model_point(graph.parents, graph.siblings, 0, PRIME)
        self.point = covariance_entries(sigma)
        self.unknowns = range(len(self.point), self.ring.nvars())
        self.unknown_edges: list[Edge] = []
        self.columns: dict[int, dict[int, Polynomial]] = {}
        for node, others in plan.steps:
            self.columns[node] = self._solve(node, [self._form(node, other) for other in others])
        unused = _unused(graph, self._reach, plan.steps)
        products = [self._product(self._form(node, other), self.columns[node]) for node, other in unused]
        self.equations = distinct(self.vanishing_factor(product) for product in products if product != 0)

    @cached_property
    def divisors(self) -> list[Polynomial]:
        """Return the irreducible factors of the columns' scales and of det(I − Λ)."""
        nodes, zero = range(self.graph.n), self.ring.constant(0)
        products = [self.columns[node][node] for node in nodes]
        for cycle in set(strong_components(self.graph.parents)):
            block = [[self.columns[head].get(tail, zero) for head in members(cycle)] for tail in members(cycle)]
            products.append(determinant(block))
        return distinct(factor for product in products for factor, _ in product.factor()[1])

    def coefficients(self, polynomial: Polynomial) -> dict[tuple[int, ...], Polynomial]:
        """Return the coefficient of each monomial in the unknowns, as a polynomial in the covariances."""
        terms: dict[tuple[int, ...], dict] = defaultdict(dict)
        for powers, value in polynomial.terms():
            terms[tuple(map(int, powers[self.unknowns.start :]))][powers[: self.unknowns.start]] = value
        return {powers: self.covariances.from_dict(found) for powers, found in sorted(terms.items())}

    def vanishing_factor(self, polynomial: Polynomial) -> Polynomial:
        """Return an irreducible factor that vanishes on the model, of a polynomial that does."""
        return next(factor for factor, _ in polynomial.factor()[1] if self.vanishes(factor))

    def vanishes(self, polynomial: Polynomial) -> bool:
        """Return whether a polynomial of `ring` or of `covariances` is zero at a random point of the model."""
        # Unknowns that later steps will bring in have no value yet, and occur nowhere.
        values = islice(chain(self.point, repeat(0)), polynomial.context().nvars())
        return int(polynomial(*values)) % PRIME == 0

    def _product(self, form: dict[int, Polynomial], column: dict[int, Polynomial]) -> Polynomial:
        return sum((form[row] * entry for row, entry in column.items()), self.ring.constant(0))

    def _form(self, node: int, other: int) -> dict[int, Polynomial]:
        """Return the equation with `other`, as a linear form on the node's column."""
        reached = self._reach[node]
        if reached >> other & 1:
            vector = {row: entry for row, entry in self.columns[other].items() if reached >> row & 1}
        else:
            vector = {other: self.ring.constant(1)}
        family = members(self.graph.parents[node] | 1 << node)
        return {row: self._product(dict(enumerate(self._sigma[row])), vector) for row in family}

    def _solve(self, node: int, forms: list[dict[int, Polynomial]]) -> dict[int, Polynomial]:
        parents, one = list(members(self.graph.parents[node])), self.ring.constant(1)
        choices = combinations(parents, len(forms))
        minors = ((tails, one * determinant([[form[t] for t in tails] for form in forms])) for tails in choices)
        pivots, scale = next(choice for choice in minors if not self.vanishes(choice[1]))
        column = {node: one}
        for tail in parents:
            if tail not in pivots:
                column[tail] = self.ring.gen(len(self.point))
                self.point.append(self._structure[tail][node])
                self.unknown_edges.append((tail, node))
        sides = [-self._product(form, column) for form in forms]
        column = {row: entry * scale for row, entry in column.items()}
        for tail in pivots:
            rows = zip(forms, sides, strict=True)
            column[tail] = determinant([[side if t == tail else form[t] for t in pivots] for form, side in rows])
        for entry in column.values():
            scale = scale.gcd(entry)
        return {row: entry / scale for row, entry in column.items()}
