"""Find the smallest sets of changes that give a graph degree 1.

A set can work only if it stops every direction in which the coefficients move along the fibre. That is a rank
condition, which gives a lower bound and discards most sets. The degree is computed for those that are left.
"""

import random
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations
from math import comb
from typing import Generic, TypeVar

from flint import nmod

from census.algebra.pivots import field_matrix, independent_rows
from census.errors import LimitReached
from census.graph.mixed import MixedGraph
from census.identify.degree import half_trek_unsolved, is_finite_to_one
from census.kernels.bits import members
from census.work_limit import WorkLimit

# The half-trek criterion on n nodes counts as n² + OVERHEAD of work. A degree is DEGREE_COST times that, and more
# with every coefficient that the criterion leaves. The limit is about half a second.
WORK_LIMIT, OVERHEAD, DEGREE_COST = 80_000, 200, 4
# Sets of two or more are all listed if there are at most this many to choose from; else the first that works is.
ALL_LISTED = 21
# Sets of one size are all tried if there are at most this many; else a sample is.
ALL_TRIED = 500
SAMPLE = 24

Change = TypeVar("Change")
Rates = list[list[nmod]]


@dataclass
class Repairs(Generic[Change]):
    """Each of `sets` works, and none with fewer changes than `at_least` does. If `complete`, no other as small does."""

    at_least: int
    sets: list[tuple[Change, ...]] = field(default_factory=list)
    complete: bool = False

    @property
    def smallest(self) -> bool:
        return len(self.sets[0]) == self.at_least


@dataclass
class SetSearch(Generic[Change]):
    """`rates` has, for each change, the conditions that it puts on the `dimension` directions of the fibre.

    No condition is zero, and the first changes are the most promising. A set without an `influential` one cannot
    work. `sure(None)` is a set that is known to work; given a generator, it may vary. `has_degree_one` is asked where
    the half-trek criterion fails on a finite-to-one graph, and may raise LimitReached.
    """

    rates: dict[Change, Rates]
    dimension: int
    influential: Container[Change]
    sure: Callable[[random.Random | None], Sequence[Change]]
    changed: Callable[[Sequence[Change]], MixedGraph]
    has_degree_one: Callable[[MixedGraph], bool]
    # The factor for the limits on work.
    effort: float
    work: WorkLimit = field(default_factory=lambda: WorkLimit(0, "the search for repairs passed its limit on work"))

    def run(self) -> Repairs[Change]:
        strongest = min(self.dimension, max(map(len, self.rates.values()))) or 1
        found: Repairs[Change] = Repairs(max(1, -(-self.dimension // strongest)))
        sure, self.work.left = tuple(self.sure(None)), WORK_LIMIT * self.effort
        with suppress(LimitReached):
            for size in range(found.at_least, len(sure) + 1):
                # If the set is only just large enough, each change in it must stop some direction.
                tight = size * strongest == self.dimension
                self._try([c for c, rows in self.rates.items() if not tight or rows], size, found)
                if found.sets:
                    break
        found.sets = found.sets or [self._short_set(sure, found.at_least)]
        return found

    def _short_set(self, sure: tuple[Change, ...], size: int) -> tuple[Change, ...]:
        """As a last resort, add promising changes until the set works, and then remove those that it can spare."""
        best, self.work.left = sure, WORK_LIMIT * self.effort / 4
        with suppress(LimitReached):
            needed = self._greedy(list(self.rates))
            order, spare = tuple(dict.fromkeys([*needed, *self.rates])), max(0, size - len(needed))
            while len(needed) + spare < len(best):
                if self._by_half_treks(self.changed(order[: len(needed) + spare])):
                    best = order[: len(needed) + spare]
                spare = 2 * spare + 1
            for change in reversed(best):
                shorter = tuple(other for other in best if other != change)
                if len(shorter) >= size and self._by_half_treks(self.changed(shorter)):
                    best = shorter
        return best

    def _try(self, changes: list[Change], size: int, found: Repairs[Change]) -> None:
        count = comb(len(changes), size)
        listing, exhaustive = size == 1 or count <= ALL_LISTED, size == 1 or count <= ALL_TRIED * self.effort
        sample = []
        for chosen in () if listing else self._some_sets(changes, size):
            if self._by_half_treks(self.changed(chosen)):
                found.sets.append(chosen)
                return
            sample.append(chosen)
        candidates: Iterable[tuple[Change, ...]] = self._all_sets(changes, size) if exhaustive else sample
        for chosen in candidates:
            graph = self.changed(chosen)
            works = self._by_half_treks(graph) or self._by_degree(graph)
            exhaustive &= works is not None
            if works:
                found.sets.append(chosen)
                if not listing:
                    return
        if exhaustive and found.at_least == size:
            found.complete = bool(found.sets)
            found.at_least += not found.sets

    def _by_half_treks(self, graph: MixedGraph) -> bool:
        self.work.spend(graph.n**2 + OVERHEAD)
        return not half_trek_unsolved(graph)

    def _by_degree(self, graph: MixedGraph) -> bool | None:
        unknowns = [graph.parents[head].bit_count() for head in members(half_trek_unsolved(graph))]
        work = DEGREE_COST * (graph.n**2 + OVERHEAD) + sum(unknowns) * len(unknowns) ** 2
        if work <= self.work.left:
            self.work.spend(work)
            with suppress(LimitReached):
                return is_finite_to_one(graph) and self.has_degree_one(graph)
        return None

    def _all_sets(self, changes: list[Change], size: int) -> Iterator[tuple[Change, ...]]:
        for chosen in combinations(changes, size):
            rows = [row for change in chosen for row in self.rates[change]]
            self.work.spend(len(rows) * self.dimension // 16)
            enough = len(rows) >= self.dimension and any(change in self.influential for change in chosen)
            if enough and field_matrix(rows).rank() == self.dimension:
                yield chosen

    def _some_sets(self, changes: list[Change], size: int) -> Iterator[tuple[Change, ...]]:
        """Yield sets that are chosen greedily, each starting from a set that is known to work."""
        rng, seen, allowed = random.Random(size), set(), set(changes)
        for attempt in range(SAMPLE):
            order = [c for c in dict.fromkeys([*self.sure(rng if attempt else None), *changes]) if c in allowed]
            needed = self._greedy(order)
            chosen = tuple(dict.fromkeys([*needed, *order]))[:size]
            if len(needed) <= size and frozenset(chosen) not in seen:
                seen.add(frozenset(chosen))
                yield chosen

    def _greedy(self, order: list[Change]) -> list[Change]:
        """Return the changes that stop a direction which those before them leave."""
        owners = [change for change in order for _ in self.rates[change]]
        self.work.spend(len(owners) * self.dimension // 16)
        rows = [row for change in order for row in self.rates[change]]
        return list({owners[row]: None for row in independent_rows(rows)})
