"""Write a model's constraints as determinants of matrices whose entries are covariances or minors.

The half-trek criterion solves for a node's coefficients from as many *sources* as it has parents. Each source gives a
row: the covariances of the node and its parents with the source or, if a half-trek leads from the node to the source,
with the source's error. By Cramer's rule those are minors of Σ, provided the source's own rows are covariances.
Where they are not, the source's matrix is transposed and set beside the rest, which has the same effect.

Each pair of nodes without a bidirected edge that was not used in this way adds one more row to a node's matrix, and
the determinant must vanish. If all nodes are solved, there is one such constraint for each degree of freedom, and their
gradients are independent. See Drton, Robeva and Weihs, "Nested covariance determinants and restricted trek
separation in Gaussian graphical models", and van Ommen and Drton, "Graphical representations for algebraic
constraints of linear structural equations models".
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from census.algebra.formula import Formula, Tree, call
from census.algebra.pivots import independent_rows
from census.algebra.polynomial import covariance_name
from census.graph.mixed import MixedGraph
from census.graph.structure import half_trek_reach, reverse
from census.identify.generic import point_of
from census.kernels.bits import mask_of, members, size


class Entry(NamedTuple):
    """An entry is det Σ[rows, columns], with the nodes in this order."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]

    @property
    def tree(self) -> Tree:
        return _determinant([covariance_name(a, b) for a in self.rows for b in self.columns])


# None stands for the entry 0.
Square = list[list[Entry | None]]


def _determinant(entries: list[Tree]) -> Tree:
    return entries[0] if len(entries) == 1 else call("det", *entries)


def formula(square: Square) -> Formula:
    return Formula(_determinant([entry.tree if entry else 0 for row in square for entry in row]))


def length(square: Square) -> int:
    """Return how many covariances and zeros it takes to write the matrix out."""
    return sum(len(entry.rows) ** 2 if entry else 1 for row in square for entry in row)


class Determinants:
    """The half-trek criterion yields these constraints for a graph. They are `complete` if it solves every node."""

    def __init__(self, graph: MixedGraph) -> None:
        self._graph, self._everything = graph, (1 << graph.n) - 1
        with_parents = mask_of(node for node in range(graph.n) if graph.parents[node])
        self._reach = [half_trek_reach(graph.siblings, graph.descendants, node) for node in range(graph.n)]
        # A node without parents is its own error.
        self._by_error = [reached & with_parents for reached in self._reach]
        self._sources: dict[int, list[int]] = {}
        # Each solved node's matrix has this many rows. The `simple` ones have covariances alone.
        self._heights: dict[int, int] = {}
        self._solved = self._simple = 0
        while found := {v: sources for v in range(graph.n) if (sources := self._choose_sources(v)) is not None}:
            for node, sources in found.items():
                self._sources[node], self._heights[node] = sources, sum(self._height(node, y) for y in sources)
                self._solved |= 1 << node
                self._simple |= (not self._by_error[node] & mask_of(sources)) << node
        self.complete = len(self._sources) == graph.n

    def _allowed(self, node: int) -> int:
        unsolved = self._by_error[node] & ~self._solved
        return self._everything & ~(unsolved | self._graph.siblings[node] | 1 << node)

    def _height(self, node: int, source: int) -> int:
        """Return how many rows a source adds to the node's matrix."""
        return 1 + (self._heights[source] if (self._by_error[node] & ~self._simple) >> source & 1 else 0)

    def _cost(self, node: int, source: int) -> tuple[int, int]:
        return self._height(node, source), (self._by_error[node] >> source & 1) * size(self._graph.parents[source])

    def _choose_sources(self, node: int) -> list[int] | None:
        """Return the simplest sources with a system of half-treks to the parents, if the node is yet to be solved."""
        if node in self._sources:
            return None
        parents, allowed = self._graph.parents[node], self._allowed(node)
        if not parents & (self._by_error[node] | ~allowed):
            return list(members(parents))
        if size(allowed) < size(parents):
            return None
        order = sorted(members(allowed), key=lambda y: (self._cost(node, y), not parents >> y & 1))
        half_treks, tails = point_of(self._graph).half_treks, list(members(parents))
        chosen = independent_rows([[half_treks[y][tail] for tail in tails] for y in order])
        return sorted(order[i] for i in chosen) if len(chosen) == len(tails) else None

    def _family(self, node: int) -> tuple[int, ...]:
        return *members(self._graph.parents[node]), node

    def _rows(self, node: int, sources: list[int]) -> Square:
        """Return a matrix whose kernel holds the node's coefficients, in the first columns: those of its family."""
        family, rows = self._family(node), Square()
        width = len(family)
        for source in sources:
            if not self._by_error[node] >> source & 1:
                rows.append([Entry((source,), (k,)) for k in family])
            elif self._simple >> source & 1:
                rows.append([Entry((*self._sources[source], k), self._family(source)) for k in family])
            else:
                inner, own = self._rows(source, self._sources[source]), self._family(source)
                for place, column in enumerate(zip(*inner, strict=True)):
                    start: list[Entry | None] = [Entry((j,), (k,)) for j in own[place : place + 1] for k in family]
                    rows.append([*start, *[None] * (width - len(start)), *column])
                width += len(inner)
        return [row + [None] * (width - len(row)) for row in rows]

    @cached_property
    def _spare(self) -> list[int]:
        """Return for each node the sources that it could use, where neither of the two is a source of the other."""
        spare = [0] * self._graph.n
        for node in self._sources:
            spare[node] = self._allowed(node)
        for node, sources in self._sources.items():
            for source in sources:
                spare[node] &= ~(1 << source)
                spare[source] &= ~(1 << node)
        return spare

    @property
    def count(self) -> int:
        return sum(size(ours | theirs) for ours, theirs in zip(self._spare, reverse(self._spare), strict=True)) // 2

    def pairs(self) -> Iterator[tuple[int, int]]:
        """Yield a node and a spare source for each constraint, in the order of the two that gives less to read."""

        def cost(node: int, source: int) -> tuple[int, ...]:
            return self.order(node, source), self._cost(node, source)[1], -node

        for node, spare in enumerate(self._spare):
            for other in members(spare):
                if not self._spare[other] >> node & 1 or cost(node, other) < cost(other, node):
                    yield node, other

    def order(self, node: int, source: int) -> int:
        return self._heights[node] + self._height(node, source)

    def square(self, node: int, source: int) -> Square:
        rows = self._rows(node, [*self._sources[node], source])
        # A matrix whose one entry is a minor is written as that minor's own.
        if len(rows) == 1 and (entry := rows[0][0]):
            return [[Entry((a,), (b,)) for b in entry.columns] for a in entry.rows]
        return rows
