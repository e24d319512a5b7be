"""The mixed components that have a likelihood equation to solve.

The likelihood is a product over mixed components, each with its own parameters (Drton's survey, Corollary 6.1), so
the ML degree is the product of theirs. A block of one node is a least-squares regression, of degree 1.
"""

from dataclasses import dataclass
from functools import cached_property

from census.graph.decompose import Component, mixed_components
from census.graph.mixed import Edge, MixedGraph
from census.identify.jacobian import edge_columns, fill_edge_slopes, fill_jacobian
from census.kernels.bits import size
from census.kernels.field import PRIME
from census.kernels.jit import matrix
from census.kernels.linalg import row_reduce
from census.kernels.sampling import model_point

# The largest component whose critical points are sought, and the largest Jacobian that is written out.
LARGEST_BLOCK = 6
MOST_NODES = 10
MOST_ENTRIES = 100_000


@dataclass(frozen=True)
class Core:
    """A mixed component whose block is its first `block` nodes. The others are the block's parents."""

    graph: MixedGraph
    block: int

    @cached_property
    def absent(self) -> list[Edge]:
        """The pairs i < j, not both outside the block, that have no bidirected edge."""
        nodes, siblings = self.graph.n, self.graph.siblings
        return [(i, j) for i in range(self.block) for j in range(i + 1, nodes) if not siblings[i] >> j & 1]

    @cached_property
    def free(self) -> list[Edge]:
        """The directed edges of a column basis of the Jacobian. With the others held fixed, fibres are finite."""
        graph, (tails, heads) = self.graph, edge_columns(self.graph.parents)
        slopes, rows = matrix(len(tails), graph.n), matrix(graph.n * (graph.n - 1) // 2, len(tails))
        fill_edge_slopes(model_point(graph.parents, graph.siblings, 0, PRIME)[1], tails, slopes)
        equations = fill_jacobian(graph.siblings, (1 << graph.n) - 1, heads, slopes, rows)
        pivots = [row.index(1) for row in rows[: row_reduce(rows, equations, len(tails), PRIME)]]
        return [(tails[column], heads[column]) for column in pivots]

    @property
    def held(self) -> list[Edge]:
        return [edge for edge in self.graph.directed if edge not in self.free]

    @property
    def saturated(self) -> bool:
        """Whether the block is known to be an unconstrained regression on its parents, which has ML degree 1."""
        nodes, edges = self.graph.n, len(self.graph.directed)
        if len(self.absent) > edges or edges * nodes * (nodes - 1) // 2 > MOST_ENTRIES:
            return False
        return len(self.free) == len(self.absent)

    @property
    def within_reach(self) -> bool:
        return self.block <= LARGEST_BLOCK and self.graph.n <= MOST_NODES


def core_of(component: Component) -> tuple[Core, list[int]]:
    """A component as a core, and the nodes of the whole graph in the core's order."""
    order = sorted(range(component.graph.n), key=lambda i: not component.block >> component.nodes[i] & 1)
    return Core(component.graph.induced(order), size(component.block)), [component.nodes[i] for i in order]


def cores(graph: MixedGraph) -> list[Core]:
    """The components whose block has several nodes."""
    return [core_of(component)[0] for component in mixed_components(graph) if size(component.block) > 1]
