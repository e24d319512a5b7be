"""Testable implications of a graph of any size, in polynomial time.

Independences. Two nodes are d-separated by some set exactly when they are not neighbours in the moral graph of
their ancestors, and then either one's neighbours there separate it from the other ancestors. Without cycles these
statements imply the pairwise Markov property of the graph's maximal ancestral graph, and so every independence of
the model; they test one degree of freedom for each separable pair (Richardson and Spirtes, Ancestral graph Markov
models, as the survey cites it).

Instruments. The nodes that no half-trek from v reaches are uncorrelated with v's error. On those rows, Σ's column
for v is therefore a combination of the columns for its parents.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from census.algebra.polynomial import covariance_pairs
from census.constraints.minors import generic_covariance
from census.graph.flow import trek_system
from census.graph.mixed import MixedGraph
from census.graph.structure import half_trek_reach, reach, union_over
from census.kernels.bits import members, size
from census.kernels.field import PRIME
from census.kernels.jit import Matrix
from census.kernels.linalg import null_space, rank


class Independence(NamedTuple):
    """`node` is independent of the set `others` given the set `given`."""

    node: int
    others: int
    given: int

    @property
    def submatrix(self) -> tuple[int, int]:
        """The rows and columns of Σ whose rank it bounds by the size of `given`."""
        return self.given | 1 << self.node, self.given | self.others


class RankBound(NamedTuple):
    """Σ[rows, columns] has generic rank `rank`, which is less than either side."""

    rows: int
    columns: int
    rank: int


def _blanket(graph: MixedGraph, node: int, within: int) -> int:
    district = reach(graph.siblings, 1 << node | graph.children[node] & within, within)
    return district | union_over(graph.parents, district)


def local_independences(graph: MixedGraph) -> tuple[list[Independence], int]:
    """Statements that cover each pair that some set d-separates, and the number of those pairs."""
    statements, separable = [], [0] * graph.n
    for node in range(graph.n):
        own, by_blanket = graph.ancestors[node], dict[int, int]()
        least = _blanket(graph, node, own)
        # The blanket grows only if the other node's ancestors include one that can join it.
        border = union_over(graph.siblings, least) | graph.children[node]
        for other in members((1 << graph.n) - 1 & ~least & ~(graph.descendants[node] & ~own)):
            within = own | graph.ancestors[other]
            blanket = _blanket(graph, node, within) if border & within & ~own else least
            if not blanket >> other & 1:
                by_blanket[blanket] = by_blanket.get(blanket, 0) | within & ~blanket
                separable[min(node, other)] |= 1 << max(node, other)
        statements += [Independence(node, others, blanket ^ 1 << node) for blanket, others in by_blanket.items()]
    return statements, sum(map(size, separable))


def instrument_bounds(graph: MixedGraph) -> Iterator[RankBound]:
    """The bound of each node that has more instruments than it can use, unless it is an independence."""
    for node in range(graph.n):
        instruments = (1 << graph.n) - 1 & ~half_trek_reach(graph.siblings, graph.descendants, node)
        if graph.parents[node] & ~instruments and instruments:
            used = len(trek_system(graph, instruments, graph.parents[node]).treks)
            if 0 < used < size(instruments):
                yield RankBound(instruments, graph.parents[node] | 1 << node, used)


def _kernel(sigma: Matrix, rows: int, columns: int) -> list[list[tuple[int, int]]]:
    """A basis of the null space of Σ[rows, columns], each vector as its nodes with their values."""
    block = [[sigma[a][b] for b in members(columns)] for a in members(rows)]
    vectors = zip(*null_space(block, size(rows), size(columns), PRIME)[0], strict=True)
    return [[entry for entry in zip(members(columns), vector, strict=True) if entry[1]] for vector in vectors]


def freedom_tested(graph: MixedGraph, submatrices: Iterable[tuple[int, int]]) -> int:
    """The degrees of freedom that the generic ranks of these submatrices of Σ test together.

    To first order a change E keeps a matrix's rank if u^T E v = 0 for its left and right null vectors u and v.
    """
    sigma, gradients = generic_covariance(graph), []
    places = {pair: place for place, pair in enumerate(covariance_pairs(graph.n))}
    for rows, columns in submatrices:
        for left, right in product(_kernel(sigma, columns, rows), _kernel(sigma, rows, columns)):
            gradient = [0] * len(places)
            for (a, first), (b, second) in product(left, right):
                gradient[places[min(a, b), max(a, b)]] += first * second
            gradients.append(gradient)
    return rank(gradients, len(gradients), len(places), PRIME)
