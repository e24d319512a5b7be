"""Apply the criteria to one graph of any size, and keep the edges that each solves with the findings that show it."""

from functools import cached_property
from typing import NamedTuple

from census.criteria.definitions import CRITERIA, Phase
from census.criteria.driver import Finding, enlarge, hopeful_parents, open_heads
from census.criteria.instruments import find_instrument
from census.graph.decompose import block_links
from census.graph.mixed import MixedGraph
from census.graph.structure import is_simple, reach
from census.kernels.field import PRIME
from census.kernels.sampling import model_point


class Progress(NamedTuple):
    """`unknown` has each node's unsolved parents, and `unfinished` the heads at which a limit ended the search."""

    unknown: tuple[int, ...]
    findings: tuple[Finding, ...]
    unfinished: int


class CriteriaSearch:
    """This runs the criteria on one graph. A phase that several of them begin with is run only once."""

    def __init__(self, graph: MixedGraph) -> None:
        self.graph = graph
        self._after: dict[tuple[Phase, ...], Progress] = {(): Progress(graph.parents, (), 0)}

    @cached_property
    def wanted(self) -> tuple[int, ...]:
        """Return the parents of each node whose edges some rule might solve. No time is spent on the others."""
        _, half_treks, _ = model_point(self.graph.parents, self.graph.siblings, 0, PRIME)
        return tuple(hopeful_parents(self.graph.parents, self.graph.siblings, half_treks))

    @cached_property
    def links(self) -> list[int]:
        return block_links(self.graph.parents, self.graph.siblings)

    def after(self, phases: tuple[Phase, ...]) -> Progress:
        if phases not in self._after:
            before = self.after(phases[:-1])
            if not any(before.unknown):
                return before
            unknown = list(before.unknown)
            found, unfinished = enlarge(self.graph.parents, self.graph.siblings, unknown, self.wanted, *phases[-1], 0)
            self._after[phases] = Progress(tuple(unknown), (*before.findings, *found), unfinished)
        return self._after[phases]

    def progress(self, criterion: str) -> Progress:
        return self.after(CRITERIA[criterion].phases)

    def verdict(self, criterion: str) -> bool | None:
        """Return whether the criterion solves every edge, or None if a limit leaves that open."""
        graph = self.graph
        if criterion == "simple_acyclic":
            return graph.acyclic and is_simple(graph.parents, graph.children, graph.siblings)
        if criterion == "instrumental_variables":
            # Edges are independent here, so the first without an instrument decides.
            return all(find_instrument(graph.parents, graph.children, graph.siblings, *e)[0] for e in graph.directed)
        if self.wanted != graph.parents:
            return False
        unknown, _, unfinished = self.progress(criterion)
        unsolved = open_heads(unknown, unknown)
        if unsolved and not unsolved & ~reach(self.links, unfinished, -1):
            return None
        return not unsolved
