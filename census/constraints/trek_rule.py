"""Write covariances in terms of the parameters (Drton's survey, Theorem 4.1).

σ_ab is the sum over the treks from a to b of the products of their edges. With cycles the sum is a power series,
which we give as the rational function that it expands. `l_i_j` is Λ[i, j] and `w_i_j`, with i ≤ j, is Ω[i, j].
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from flint import fmpz_mpoly_ctx

from census.algebra.polynomial import coefficient_name, determinant
from census.algebra.quotient import Quotient
from census.errors import LimitReached
from census.graph.decompose import strong_components
from census.graph.flow import Trek
from census.graph.mixed import MixedGraph
from census.graph.structure import union_over
from census.kernels.bits import lowest, members, size

# All products together may have this many terms.
WORK_LIMIT = 300_000


def error_name(a: int, b: int) -> str:
    return f"w_{min(a, b) + 1}_{max(a, b) + 1}"


def _require_within_limit(terms: int) -> None:
    if terms > WORK_LIMIT:
        raise LimitReached(f"the sums have over {WORK_LIMIT:,} terms; ask for one pair of nodes, or a nearer one")


def _path_count(graph: MixedGraph, cycles: Sequence[int], ends: int) -> int:
    """Count the paths into `ends` with no edge of a cycle. Each is a term, and counting is quicker than writing."""
    counts: dict[int, int] = {}
    for node in sorted(range(graph.n), key=lambda node: size(graph.ancestors[node])):
        counts[node] = 1 + sum(counts[parent] for parent in members(graph.parents[node] & ~cycles[node]))
    return sum(counts[node] for node in members(ends))


class TrekRule:
    """This writes out the covariances among `nodes`. `symbols` numbers the parameters that can occur in them."""

    def __init__(self, graph: MixedGraph, nodes: int) -> None:
        self.graph, self._work = graph, 0
        self._cycles = strong_components(graph.parents)
        _require_within_limit(_path_count(graph, self._cycles, nodes))
        ancestors = union_over(graph.ancestors, nodes)
        names = [coefficient_name(tail, head) for tail, head in graph.directed if ancestors >> head & 1]
        names += [error_name(a, b) for a in members(ancestors) for b in members(self._tops(a) & ancestors) if a <= b]
        self._ring = fmpz_mpoly_ctx.get(tuple(names), "lex")
        self._zero = Quotient.of(self._ring.constant(0))
        self.symbols = {name: place for place, name in enumerate(names)}
        self._inverses: dict[int, dict[tuple[int, int], Quotient]] = {}
        self._paths = {node: self._paths_to(node) for node in members(nodes)}

    def covariance(self, a: int, b: int) -> Quotient:
        total = self._zero
        for left, left_paths in self._paths[a].items():
            for right in members(self._tops(left) & self.graph.ancestors[b]):
                top = self._variable(error_name(left, right))
                total += self._product(left_paths * top, self._paths[b][right])
        return total

    def _tops(self, node: int) -> int:
        return self.graph.siblings[node] | 1 << node

    def _variable(self, name: str) -> Quotient:
        return Quotient.of(self._ring.gen(self.symbols[name]))

    def _product(self, first: Quotient, second: Quotient) -> Quotient:
        self._work += len(first.numerator) * len(second.numerator)
        _require_within_limit(self._work)
        return first * second

    def _paths_to(self, target: int) -> dict[int, Quotient]:
        """Return, for each ancestor, the sum of the directed walks from it to `target`."""
        graph, sums = self.graph, dict[int, Quotient]()
        cycles = {self._cycles[node] for node in members(graph.ancestors[target])}
        for cycle in sorted(cycles, key=lambda cycle: -size(graph.ancestors[lowest(cycle)])):
            leaving = {node: Quotient.of(self._ring.constant(int(node == target))) for node in members(cycle)}
            for node in leaving:
                for child in members(graph.children[node] & graph.ancestors[target] & ~cycle):
                    leaving[node] += self._product(self._variable(coefficient_name(node, child)), sums[child])
            inverse = self._inverse(cycle)
            for node in leaving:
                sums[node] = sum((self._product(inverse[node, last], leaving[last]) for last in leaving), self._zero)
        return sums

    def _inverse(self, cycle: int) -> dict[tuple[int, int], Quotient]:
        """Return (I − Λ)^-1 on one strong component, by Cramer's rule."""
        if cycle not in self._inverses:
            nodes, one = list(members(cycle)), self._ring.constant(1)
            structure = [[one * (a == b) for b in nodes] for a in nodes]
            for j, head in enumerate(nodes):
                for tail in members(self.graph.parents[head] & cycle):
                    structure[nodes.index(tail)][j] = -self._variable(coefficient_name(tail, head)).numerator
            whole, inverse = determinant(structure), {}
            for i, a in enumerate(nodes):
                for j, b in enumerate(nodes):
                    unit = [one * (k == i) for k in range(len(nodes))]
                    inverse[a, b] = Quotient.reduced(determinant([*structure[:j], unit, *structure[j + 1 :]]), whole)
            self._inverses[cycle] = inverse
        return self._inverses[cycle]


def _paths_up(graph: MixedGraph, start: int, within: int) -> Iterator[tuple[int, ...]]:
    """Yield the paths that climb from `start` within a set and meet no node twice."""
    pending: list[tuple[int, ...]] = [(start,)] * (within >> start & 1)
    while pending:
        yield (path := pending.pop())
        pending += [(*path, parent) for parent in members(graph.parents[path[-1]] & within) if parent not in path]


def treks(graph: MixedGraph, a: int, b: int) -> Iterator[Trek]:
    """Yield the treks from a to b on which neither side meets a node twice. Without cycles, those are all."""
    tops = graph.ancestors[b] | union_over(graph.siblings, graph.ancestors[b])
    for left in _paths_up(graph, a, union_over(graph.descendants, tops)):
        for top in members((graph.siblings[left[-1]] | 1 << left[-1]) & graph.ancestors[b]):
            yield from (Trek(left, up[::-1]) for up in _paths_up(graph, b, graph.descendants[top]) if up[-1] == top)


def trek_factors(trek: Trek) -> list[str]:
    edges = [*pairwise(trek.left[::-1]), *pairwise(trek.right)]
    return [*(coefficient_name(*edge) for edge in edges), error_name(trek.left[-1], trek.right[0])]
