"""A population says which graphs of one size a census covers."""

from dataclasses import dataclass
from functools import cached_property
from math import factorial

from census.graph.counting import graphs_by_edges, labelled_graphs
from census.graph.label import LARGEST_CLASSIFIED, pair_count

GRAPHS_PER_SHARD = 2_500_000
# On 6 nodes with cycles, the Gröbner bases of the sparse graphs take far longer than anything else.
COSTLY_GRAPHS_PER_SHARD = 50_000


@dataclass(frozen=True)
class Population:
    nodes: int
    acyclic: bool = False
    edge_cap: int | None = None

    @property
    def max_edges(self) -> int:
        return min(3 * pair_count(self.nodes), 1000 if self.edge_cap is None else self.edge_cap)

    @property
    def is_whole(self) -> bool:
        return self.labelled == Population(self.nodes).labelled

    @property
    def labelled(self) -> int:
        return labelled_graphs(self.nodes, self.acyclic, self.max_edges)

    @property
    def estimate(self) -> int:
        """About how many graphs there are up to isomorphism; exactly, unless they are acyclic."""
        if self.acyclic:
            return -(-self.labelled // factorial(self.nodes))
        return sum(graphs_by_edges(self.nodes)[: self.max_edges + 1])

    @property
    def sparse(self) -> "Population":
        """Return the graphs with at most C(n, 2) edges. No other can be finite-to-one."""
        return Population(self.nodes, self.acyclic, min(self.max_edges, pair_count(self.nodes)))

    @cached_property
    def shards(self) -> int:
        costly = self.sparse.estimate if self.nodes > LARGEST_CLASSIFIED and not self.acyclic else 0
        return max(-(-self.estimate // GRAPHS_PER_SHARD), -(-costly // COSTLY_GRAPHS_PER_SHARD))

    def __str__(self) -> str:
        if self.is_whole:
            return "all graphs"
        cap = f" with at most {self.max_edges} edges" if self.max_edges < 3 * pair_count(self.nodes) else ""
        return f"{'acyclic ' if self.acyclic else ''}graphs{cap}"
