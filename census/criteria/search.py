"""The criteria on one graph of any size: the edges that each solves, and the steps that witness it."""

from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from census.criteria.definitions import CRITERIA, INSTRUMENT, MINOR, Phase
from census.criteria.driver import Finding, enlarge, hopeful_parents, open_heads
from census.criteria.edgewise import spoilers, usable_sources
from census.criteria.instruments import find_instrument
from census.criteria.witness import HalfTrekStep, MinorStep, Reduction, Source, Step
from census.graph.decompose import block_links, restrict_to_heads
from census.graph.flow import half_trek_system
from census.graph.mixed import MixedGraph
from census.graph.structure import is_simple, reach, union_over
from census.kernels.bits import lowest, mask_of, members
from census.kernels.field import PRIME
from census.kernels.sampling import model_point


class Progress(NamedTuple):
    """Each node's unsolved parents, how the others were solved, and the heads where a limit ended the search."""

    unknown: tuple[int, ...]
    findings: tuple[Finding, ...]
    unfinished: int


class Search:
    """Criteria share their first phases, and each phase runs once.

    `wanted` has a mask of parents for each node. It saves time if it leaves out edges known not to be identified.
    """

    def __init__(self, graph: MixedGraph, wanted: tuple[int, ...] | None = None, seed: int = 0) -> None:
        self.graph, self.seed, self._wanted = graph, seed, wanted
        self._after: dict[tuple[Phase, ...], Progress] = {(): Progress(graph.parents, (), 0)}

    @cached_property
    def wanted(self) -> tuple[int, ...]:
        if self._wanted is not None:
            return self._wanted
        _, half_treks, _ = model_point(self.graph.parents, self.graph.siblings, self.seed, PRIME)
        return tuple(hopeful_parents(self.graph.parents, self.graph.siblings, half_treks))

    @cached_property
    def _links(self) -> list[int]:
        return block_links(self.graph.parents, self.graph.siblings)

    def after(self, phases: tuple[Phase, ...]) -> Progress:
        if phases not in self._after:
            before = self.after(phases[:-1])
            if not any(before.unknown):
                return before
            unknown = list(before.unknown)
            found, unfinished = enlarge(
                self.graph.parents, self.graph.siblings, unknown, self.wanted, *phases[-1], self.seed
            )
            self._after[phases] = Progress(tuple(unknown), (*before.findings, *found), unfinished)
        return self._after[phases]

    def progress(self, criterion: str) -> Progress:
        return self.after(CRITERIA[criterion].phases)

    def verdict(self, criterion: str) -> bool | None:
        """Whether the criterion solves every edge; None if a limit leaves that open."""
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
        if unsolved and not unsolved & ~reach(self._links, unfinished, -1):
            return None
        return not unsolved

    def steps(self, criterion: str = "combined") -> list[Step]:
        """Witnesses for all edges that the criterion solves, each using only those before it."""
        unknown, steps = list(self.graph.parents), []
        for finding in self.progress(criterion).findings:
            step = _witness(self.graph, unknown, finding, self.derivation(finding[1]))
            unknown[step.head] &= ~mask_of(step.tails)
            steps.append(step)
        return steps

    def derivation(self, goal: int) -> tuple[Reduction, ...]:
        """A chain of reductions to the derived graph whose heads are `goal`. There must be one."""
        heads, chain = (1 << self.graph.n) - 1, []
        while heads != goal:
            ancestral = reach(restrict_to_heads(self.graph.parents, heads), goal, -1)
            if heads & ~ancestral and reach(self._links, goal, heads) != goal:
                chain.append(Reduction("ancestral", tuple(members(ancestral))))
                heads &= ancestral
            if heads != goal:
                heads = reach(self._links, goal, heads)
                chain.append(Reduction("component", tuple(members(heads))))
        return tuple(chain)


def derived_graph(graph: MixedGraph, heads: int) -> MixedGraph:
    """The derived graph with these heads. It keeps all node numbers: those that it lacks are isolated."""
    siblings = [mask & heads for mask in restrict_to_heads(graph.siblings, heads)]
    return MixedGraph(tuple(restrict_to_heads(graph.parents, heads)), tuple(siblings))


def _witness(graph: MixedGraph, unknown: list[int], finding: Finding, derivation: tuple[Reduction, ...]) -> Step:
    rule, heads, head_mask, tails, rows, columns = finding
    head = lowest(head_mask)
    known = graph.parents[head] & ~unknown[head]
    if rule in (MINOR, INSTRUMENT):
        subtracted = tuple(members(known)) if rule == MINOR else ()
        return MinorStep(derivation, head, lowest(tails), subtracted, tuple(members(rows)), tuple(members(columns)))
    part = derived_graph(graph, heads) if derivation else graph
    sources = _sources(part, restrict_to_heads(unknown, heads), head, tails)
    kept = [part.parents[source.node] & ~mask_of(source.subtracted) for source in sources]
    tops = mask_of(source.node for source in sources) | reach(part.parents, reduce(or_, kept), -1)
    correlated = reach(part.children, tops | union_over(part.siblings, tops), -1)
    return HalfTrekStep(derivation, head, tuple(members(tails)), tuple(members(known & correlated)), sources)


def _sources(graph: MixedGraph, unknown: list[int], head: int, tails: int) -> tuple[Source, ...]:
    """Sources of a half-trek system, for the simplest formula: the tails themselves, then unaltered nodes."""
    usable = usable_sources(graph.parents, graph.children, graph.siblings, unknown, head, tails)
    _, spoiling = spoilers(graph.parents, graph.children, graph.siblings, head, unknown[head] & ~tails)
    unaltered = mask_of(node for node in members(usable) if not graph.parents[node] & spoiling)
    chosen = tails
    if tails & ~unaltered:
        for pool in (unaltered, unaltered | tails & usable, usable):
            treks = half_trek_system(graph, pool, tails).treks
            if len(treks) == tails.bit_count():
                chosen = mask_of(trek.left[0] for trek in treks)
                break
    return tuple(Source(node, tuple(members(graph.parents[node] & spoiling))) for node in members(chosen))
