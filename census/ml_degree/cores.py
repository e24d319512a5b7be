"""A core is a mixed component that has a likelihood equation to solve.

The likelihood is a product over mixed components, each with its own parameters (Drton's survey, Corollary 6.1), so
the ML degree is the product of theirs. A block of one node is a least-squares regression, of degree 1.
"""

from dataclasses import dataclass
from functools import cached_property

from census.graph.decompose import Component, mixed_components
from census.graph.label import pair_count
from census.graph.mixed import Edge, MixedGraph
from census.identify.generic import GenericPoint
from census.identify.jacobian import count_edges
from census.identify.tangents import Tangents
from census.kernels.bits import size

# Critical points are sought in components up to this size, and a Jacobian is written out up to this many entries.
LARGEST_BLOCK = 6
MOST_NODES = 10
MOST_ENTRIES = 100_000


@dataclass(frozen=True)
class Core:
    """The block of this mixed component is its first `block` nodes. The others are the block's parents."""

    graph: MixedGraph
    block: int

    @cached_property
    def absent(self) -> list[Edge]:
        """Return the pairs i < j, not both outside the block, that have no bidirected edge."""
        nodes, siblings = self.graph.n, self.graph.siblings
        return [(i, j) for i in range(self.block) for j in range(i + 1, nodes) if not siblings[i] >> j & 1]

    @cached_property
    def free(self) -> list[Edge]:
        """Return the directed edges of a column basis of the Jacobian. With the others fixed, fibres are finite."""
        edges = sorted(self.graph.directed, key=lambda edge: edge[::-1])
        along_fibre = Tangents(self.graph, edges, GenericPoint(self.graph, 0)).free
        return [edge for place, edge in enumerate(edges) if not along_fibre >> place & 1]

    @property
    def held(self) -> list[Edge]:
        return [edge for edge in self.graph.directed if edge not in self.free]

    @property
    def saturated(self) -> bool:
        """Say whether the block is known to be an unconstrained regression on its parents, which has ML degree 1."""
        pairs, edges = pair_count(self.graph.n), count_edges(self.graph.parents)
        absent = pairs - pair_count(self.graph.n - self.block) - count_edges(self.graph.siblings) // 2
        return absent <= edges and edges * pairs <= MOST_ENTRIES and len(self.free) == absent

    @property
    def within_reach(self) -> bool:
        return self.block <= LARGEST_BLOCK and self.graph.n <= MOST_NODES


def core_of(component: Component) -> tuple[Core, list[int]]:
    """Return a component as a core, and the nodes of the whole graph in the core's order."""
    order = sorted(range(component.graph.n), key=lambda i: not component.block >> component.nodes[i] & 1)
    return Core(component.graph.induced(order), size(component.block)), [component.nodes[i] for i in order]


def cores(graph: MixedGraph) -> list[Core]:
    """Return the mixed components whose block has several nodes. The others have ML degree 1."""
    return [core_of(component)[0] for component in mixed_components(graph) if size(component.block) > 1]
