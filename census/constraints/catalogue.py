"""List all the minors and Verma-type constraints of a small model, and say which of them are needed.

Constraints are taken in tiers: independences, other minors, then Verma-type ones, and the small ones of each kind
first. One is needed if it tests a degree of freedom that no earlier tier does. No tier depends on the labels.
"""

from collections.abc import Iterable
from typing import NamedTuple

from census.constraints.minors import Minor, minimal_minors, solved_in_turn, vanishing_minors
from census.constraints.slopes import Probe, Slope
from census.constraints.verma import Chain, Verma, chain_to, verma_constraints
from census.graph.mixed import MixedGraph
from census.kernels.bits import size

# Chains come in groups, the preferred group first, each chain with the graph in which it was found.
ChainGroups = Iterable[Iterable[tuple[MixedGraph, Chain]]]


class FoundMinor(NamedTuple):
    minor: Minor
    minimal: bool
    needed: bool


class FoundVerma(NamedTuple):
    constraint: Verma
    graph: MixedGraph
    needed: bool


class Catalogue(NamedTuple):
    """`ranks` are the degrees of freedom that independences test, that all minors do, and that all constraints do."""

    minors: list[FoundMinor]
    verma: list[FoundVerma]
    ranks: tuple[int, int, int]


def own_chains(graph: MixedGraph) -> ChainGroups:
    yield [(graph, chain) for target in range(1, 1 << graph.n) if (chain := chain_to(graph, target))]


def catalogue(graph: MixedGraph, codimension: int, chains: ChainGroups) -> Catalogue:
    """Return the model's constraints, in time 4^n. Where independences suffice, no Verma-type ones are sought."""
    probe = Probe(graph, codimension)
    vanishing = vanishing_minors(probe.point, (1 << graph.n) - 1)
    minimal = minimal_minors(vanishing)
    slopes = probe.minor_slopes(minimal)
    tiers: list[tuple[int, ...]] = [(0 if minor.independence else 1, minor.order) for minor in minimal]
    verma: list[tuple[Verma, MixedGraph]] = []
    if solved_in_turn(vanishing, graph.n) < codimension:
        for tier, constraint, witness, slope in _search(chains, probe):
            tiers.append((2, *tier))
            verma.append((constraint, witness))
            slopes.append(slope)
    needed = probe.beyond_earlier_tiers(slopes, tiers)
    needed_minors = dict(zip(minimal, needed, strict=False))
    independences, minors, everything = (
        probe.rank([slope for slope, tier in zip(slopes, tiers, strict=True) if tier[0] <= kind]) for kind in range(3)
    )
    return Catalogue(
        [FoundMinor(minor, minor in needed_minors, needed_minors.get(minor, False)) for minor in vanishing],
        [FoundVerma(*found, is_needed) for found, is_needed in zip(verma, needed[len(minimal) :], strict=True)],
        (independences, minors, everything),
    )


def _search(groups: ChainGroups, probe: Probe) -> list[tuple[tuple[int, ...], Verma, MixedGraph, Slope]]:
    found, seen = [], set()
    for number, group in enumerate(groups):
        for witness, chain in group:
            if chain.steps not in seen:
                seen.add(chain.steps)
                for constraint, slope in verma_constraints(chain, probe):
                    tier = number, len(chain.steps), size(chain.steps[-1].block), constraint.minor.order
                    found.append((tier, constraint, witness, slope))
    return sorted(found, key=lambda entry: entry[0])
