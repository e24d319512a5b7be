"""These local changes to a mixed graph keep its vanishing ideal. Each is confirmed or proved.

The variety of a graph is irreducible, and contains those of its subgraphs. So if one more edge adds no dimension, and
the loss of another then takes none away, the variety has stayed the same. Only the mixed component that the change
touches need be measured. The parameters of the other components stay as they are, so those may be fixed or tied: no
move touches a component with a `frozen` node. All sets are bit masks.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from census.equivalence.local_changes import reversed_cycle
from census.graph.decompose import blocks, component_masks
from census.graph.edges import AnyEdge, toggled
from census.graph.mixed import MixedGraph
from census.graph.structure import is_simple, reach, union_over
from census.graph.walks import shortest_cycle
from census.identify.degree import dimension, parameter_count
from census.kernels.bits import members, size
from census.work_limit import WorkLimit


@dataclass
class Effort(WorkLimit):
    """This holds the work that one search has left, and the dimensions that it knows, which cost it nothing again."""

    dimensions: dict[MixedGraph, int] = field(default_factory=dict)


# The components of different models are often the same.
_dimension = lru_cache(maxsize=4096)(dimension)


class Moves:
    """This makes the moves from one graph. A `plain` node is not frozen, and is on no bidirected edge or cycle."""

    def __init__(self, graph: MixedGraph, frozen: int, effort: Effort) -> None:
        self.graph, self.effort = graph, effort
        self.blocks = blocks(graph.parents, graph.siblings)
        self.free = (1 << graph.n) - 1 & ~union_over(self.blocks, frozen)
        self.plain = sum(1 << node for node in members(self.free) if self.blocks[node] == 1 << node)
        self.tangles = sorted({self.blocks[node] for node in members(self.free & ~self.plain)})

    def _extra_dimension(self, graph: MixedGraph, block: int) -> int:
        """Return the dimension that the edges into `block`, a union of blocks, give the graph."""
        nodes, parents, siblings = component_masks(graph.parents, graph.siblings, block)
        component, known = MixedGraph(tuple(parents), tuple(siblings)), self.effort.dimensions
        self.effort.spend(10 * len(nodes) + graph.n)
        if component not in known:
            is_lean = is_simple(parents, component.children, siblings)
            self.effort.spend(0 if is_lean else 200 + len(nodes) * (30 + size(block) ** 2))
            known[component] = parameter_count(component) if is_lean else _dimension(component)
        return known[component] - len(nodes)

    def _edges_into(self, block: int) -> Iterator[AnyEdge]:
        for head in members(block):
            yield from ((tail, head, True) for tail in members(self.graph.parents[head]))
            yield from ((other, head, False) for other in members(self.graph.siblings[head] & (1 << head) - 1))

    def _additions(self, a: int, b: int) -> Iterator[AnyEdge]:
        """Yield the absent edges between two nodes, but for those that are sure to add a dimension."""
        parents = self.graph.parents
        if parents[a] >> b & 1:
            a, b = b, a
        if self.plain >> a & self.plain >> b & 1:
            # A parent of one node alone would be an instrument for the new edge, or for the old one.
            yield from [(b, a, True)] * (parents[b] == parents[a] | 1 << a)
            yield from [(a, b, False)] * (parents[a] & parents[b] == parents[a])
        else:
            yield from ((tail, head, True) for tail, head in ((b, a), (a, b)) if not parents[head] >> tail & 1)
            yield from [(a, b, False)] * (not self.graph.siblings[a] >> b & 1)

    def _is_shielded(self, a: int, b: int) -> bool:
        """Return whether each node with an arrowhead at a is adjacent to b, so that the mark at a may not matter."""
        graph = self.graph
        adjacent = graph.parents[b] | graph.children[b] | graph.siblings[b] | 1 << b
        return not (graph.parents[a] | graph.siblings[a]) & ~adjacent

    def exchanges(self, likely: bool) -> Iterator[MixedGraph]:
        """Yield graphs with one edge in place of another. A `likely` exchange only alters shielded ends."""
        graph = self.graph
        pairs = dict.fromkeys((min(a, b), max(a, b)) for a, b, _ in self._edges_into(self.free))
        for block in self.tangles if not likely else ():
            family = block | union_over(graph.parents, block)
            pairs |= {(min(a, b), max(a, b)): None for a in members(block) for b in members(family & ~(1 << a))}
        self.effort.spend(20 + 6 * len(pairs) + 5 * graph.n)
        for added in (edge for pair in pairs for edge in self._additions(*pair)):
            a, b, directed = added
            altered = [(a, b)] * (directed or graph.parents[b] >> a & 1) + [(b, a)] * (graph.parents[a] >> b & 1)
            if likely and not all(self._is_shielded(*ends) for ends in altered):
                continue
            touched = graph.descendants[b] & graph.ancestors[a] | 1 << b if directed else 1 << a | 1 << b
            if (block := union_over(self.blocks, touched)) & ~self.free:
                continue
            larger, own = toggled(graph, added), self._extra_dimension(graph, block)
            if self._extra_dimension(larger, block) == own:
                for removed in self._edges_into(block):
                    if not likely or {a, b} == set(removed[:2]):
                        yield from self._if_same(toggled(larger, removed), block, own)

    def _if_same(self, other: MixedGraph, block: int, own: int) -> Iterator[MixedGraph]:
        """Yield `other`, whose variety contains this graph's or lies in it, if its dimension is the same."""
        if self._extra_dimension(other, block) == own:
            yield other

    def leaner(self) -> Iterator[MixedGraph]:
        """Yield the graphs without an edge that adds no dimension."""
        for block in self.tangles:
            edges, own = list(self._edges_into(block)), self._extra_dimension(self.graph, block)
            for edge in edges if own < len(edges) else ():
                yield from self._if_same(toggled(self.graph, edge), block, own)

    def untangled(self) -> MixedGraph:
        """Return an acyclic graph with regressions on earlier nodes in place of each block that they describe exactly.

        The regressions always hold in the model, so they describe it if they have its dimension.
        """
        graph = self.graph
        parents, siblings = list(graph.parents), list(graph.siblings)
        for block in self.tangles if graph.acyclic else ():
            earlier, regressors = 0, {}
            for node in sorted(members(block), key=lambda node: size(graph.ancestors[node])):
                district = reach(graph.siblings, 1 << node, earlier)
                regressors[node] = (district | union_over(graph.parents, district)) & ~(1 << node)
                earlier |= 1 << node
            if sum(map(size, regressors.values())) == self._extra_dimension(graph, block):
                for node, others in regressors.items():
                    parents[node], siblings[node] = others, 0
        return MixedGraph(tuple(parents), tuple(siblings))

    def reversed_cycles(self) -> Iterator[MixedGraph]:
        """Yield the graph with the shortest cycle through each edge reversed."""
        graph = self.graph
        for start in members(self.free):
            for last in members(graph.parents[start] & graph.descendants[start]):
                self.effort.spend(5 * graph.n)
                yield reversed_cycle(graph, shortest_cycle(graph, start, 1 << last)[::-1])

    def replaceable(self) -> list[int]:
        """Return the parents of each plain node that are plain and have no parent that it lacks.

        The edge from such a parent may be bidirected instead: the parent's own equation is substituted for it.
        """
        parents, result = self.graph.parents, [0] * self.graph.n
        for node in members(self.plain):
            result[node] = sum(
                1 << tail for tail in members(parents[node] & self.plain) if not parents[tail] & ~parents[node]
            )
        return result

    def reversible(self) -> list[int]:
        """Return the parents of each node whose edge some series of covered reversals turns round.

        An edge is covered if its two nodes are plain and have the same other parents. In a DAG such reversals lead to
        all equivalent DAGs, and this is Chickering's rule for the edges that differ among them.
        """
        graph = self.graph
        order = sorted(members(self.plain), key=lambda node: size(graph.ancestors[node]))
        place, compelled = {node: place for place, node in enumerate(order)}, list(graph.parents)
        for node in order:
            if plain_parents := (parents := graph.parents[node]) & self.plain:
                last = max(members(plain_parents), key=place.__getitem__)
                if not compelled[last] & ~parents and not parents & ~graph.parents[last] & ~(1 << last):
                    compelled[node] = compelled[last]
        return [parents & ~fixed for parents, fixed in zip(graph.parents, compelled, strict=True)]


def covered_reversals(graph: MixedGraph, plain: int) -> Iterator[MixedGraph]:
    by_family = {graph.parents[node] | 1 << node: node for node in members(plain)}
    for head in members(plain):
        if (tail := by_family.get(graph.parents[head])) is not None:
            yield toggled(graph, (tail, head, True), (head, tail, True))
