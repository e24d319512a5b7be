"""In a mixed graph, directed edges are effects and bidirected edges are confounding."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from census.graph import structure
from census.kernels.bits import mask_of, members

Edge = tuple[int, int]


@dataclass(frozen=True)
class MixedGraph:
    """The nodes are 0..n-1, and each has one bit mask of parents and one of siblings. There are no loops."""

    parents: tuple[int, ...]
    siblings: tuple[int, ...]

    @classmethod
    def from_edges(cls, n: int, directed: Iterable[Edge] = (), bidirected: Iterable[Edge] = ()) -> "MixedGraph":
        parents, siblings = [0] * n, [0] * n
        for tail, head in directed:
            parents[head] |= 1 << tail
        for a, b in bidirected:
            siblings[a] |= 1 << b
            siblings[b] |= 1 << a
        return cls(tuple(parents), tuple(siblings))

    @property
    def n(self) -> int:
        return len(self.parents)

    @cached_property
    def directed(self) -> tuple[Edge, ...]:
        """Return the pairs (tail, head), sorted."""
        return tuple(sorted((tail, head) for head in range(self.n) for tail in members(self.parents[head])))

    @cached_property
    def bidirected(self) -> tuple[Edge, ...]:
        """Return the pairs (a, b) with a < b, sorted."""
        return tuple((a, b) for a in range(self.n) for b in members(self.siblings[a]) if a < b)

    @cached_property
    def children(self) -> tuple[int, ...]:
        return tuple(structure.reverse(self.parents))

    @cached_property
    def ancestors(self) -> tuple[int, ...]:
        """Return for each node the nodes with a directed path to it, itself included."""
        return tuple(structure.closure(self.parents))

    @cached_property
    def descendants(self) -> tuple[int, ...]:
        """Return for each node the nodes that a directed path leads to, itself included."""
        return tuple(structure.closure(self.children))

    @property
    def acyclic(self) -> bool:
        return structure.is_acyclic(self.parents, self.descendants)

    def relabel(self, images: Sequence[int]) -> "MixedGraph":
        """Return the graph in which node v is called images[v]."""
        return self.induced(inverse_permutation(images))

    def induced(self, nodes: Sequence[int]) -> "MixedGraph":
        """Return the subgraph on `nodes`, in which nodes[i] is called i."""
        position, kept = {node: i for i, node in enumerate(nodes)}, mask_of(nodes)

        def restrict(masks: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(sum(1 << position[other] for other in members(masks[node] & kept)) for node in nodes)

        return MixedGraph(restrict(self.parents), restrict(self.siblings))


@dataclass(frozen=True)
class NamedGraph:
    """This is a graph as a user gave it. Node v is names[v], and `notes` say what its reader added or interpreted."""

    graph: MixedGraph
    names: tuple[str, ...]
    notes: tuple[str, ...] = ()

    @classmethod
    def numbered(cls, graph: MixedGraph) -> "NamedGraph":
        """Return the graph with its nodes named 1..n."""
        return cls(graph, tuple(str(node + 1) for node in range(graph.n)))


def inverse_permutation(images: Sequence[int]) -> tuple[int, ...]:
    return tuple(sorted(range(len(images)), key=images.__getitem__))
