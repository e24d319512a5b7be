"""Testable implications of a graph of any size, in polynomial time.

Independences. Two nodes are d-separated by some set exactly when they are not neighbours in the moral graph of
their ancestors, and then either one's neighbours there separate it from the other ancestors. Without cycles these
statements imply the pairwise Markov property of the graph's maximal ancestral graph, and so every independence of
the model; they test one degree of freedom for each separable pair (Richardson and Spirtes, Ancestral graph Markov
models, as the survey cites it).

Instruments. The nodes that no half-trek from v reaches are uncorrelated with v's error. On those rows, Σ's column
for v is therefore a combination of the columns for its parents.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from flint import nmod_mat

from census.graph.flow import trek_system
from census.graph.mixed import Edge, MixedGraph
from census.graph.structure import half_trek_reach, reach, union_over
from census.identify.generic import point_of
from census.kernels.bits import members, size
from census.kernels.field import PRIME
from census.kernels.jit import Matrix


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
    """Σ[rows, columns] has generic rank `rank`, and sets of that many nodes in all trek-separate the two sides."""

    rows: int
    columns: int
    rank: int
    left_cut: int
    right_cut: int


def local_independences(graph: MixedGraph) -> tuple[list[Independence], int]:
    """Statements that cover each pair that some set d-separates, and the number of those pairs."""
    statements, separable = [], [0] * graph.n
    for node in range(graph.n):
        own, by_blanket = graph.ancestors[node], dict[int, int]()
        district = reach(graph.siblings, 1 << node | graph.children[node] & own, own)
        least = district | union_over(graph.parents, district)
        # Among more ancestors the district grows, but only through these nodes.
        border = (union_over(graph.siblings, district) | graph.children[node]) & ~district
        for other in members((1 << graph.n) - 1 & ~least & ~border & ~(graph.descendants[node] & ~own)):
            within = own | graph.ancestors[other]
            joined = reach(graph.siblings, border & within, within & ~district)
            blanket = least | joined | union_over(graph.parents, joined)
            if not blanket >> other & 1:
                by_blanket[blanket] = by_blanket.get(blanket, 0) | within & ~blanket
                separable[min(node, other)] |= 1 << max(node, other)
        statements += [Independence(node, others, blanket ^ 1 << node) for blanket, others in by_blanket.items()]
    return statements, sum(map(size, separable))


def rank_bound(graph: MixedGraph, rows: int, columns: int) -> RankBound:
    treks, left_cut, right_cut = trek_system(graph, rows, columns)
    return RankBound(rows, columns, len(treks), left_cut, right_cut)


def instrument_bounds(graph: MixedGraph) -> Iterator[RankBound]:
    """The bound of each node that has more instruments than it can use, unless it is an independence."""
    for node in range(graph.n):
        instruments = (1 << graph.n) - 1 & ~half_trek_reach(graph.siblings, graph.descendants, node)
        # Instruments that are all parents have full rank, as a principal minor is among them.
        if graph.parents[node] & ~instruments and instruments & ~graph.parents[node] and size(instruments) > 1:
            bound = rank_bound(graph, instruments, graph.parents[node] | 1 << node)
            if 0 < bound.rank < size(instruments):
                yield bound


def _kernel(sigma: Matrix, rows: int, columns: int) -> list[list[tuple[int, int]]]:
    """A basis of the null space of Σ[rows, columns], each vector as its nodes with their values."""
    nodes = list(members(columns))
    basis, count = nmod_mat([[sigma[a][b] for b in nodes] for a in members(rows)], PRIME).nullspace()
    return [[(node, value) for i, node in enumerate(nodes) if (value := int(basis[i, k]))] for k in range(count)]


def freedom_tested(graph: MixedGraph, submatrices: Iterable[tuple[int, int]]) -> int:
    """The degrees of freedom that the generic ranks of these submatrices of Σ test together.

    To first order a change E keeps a matrix's rank if u^T E v = 0 for its left and right null vectors u and v.
    """
    sigma, places = point_of(graph).sigma, dict[Edge, int]()
    pairs = [
        pair
        for rows, columns in submatrices
        for pair in product(_kernel(sigma, columns, rows), _kernel(sigma, rows, columns))
    ]
    # Few entries are not 0, so they are set one by one, in a column for each covariance that occurs.
    entries = defaultdict[tuple[int, int], int](int)
    for row, (left, right) in enumerate(pairs):
        for (a, first), (b, second) in product(left, right):
            entries[row, places.setdefault((a, b) if a < b else (b, a), len(places))] += first * second
    gradients = nmod_mat(len(pairs), len(places), PRIME)
    for place, entry in entries.items():
        gradients[place] = entry % PRIME
    return gradients.rank()
