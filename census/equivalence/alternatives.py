"""Find models that imply the same equations among the observed moments as a given one, at any size.

The search treats latent variables as if they were observed: what is equivalent on all variables is so on the observed
ones. It leaves alone the loadings and all that is fixed or tied, so in a factor model it changes the structural part.
Graphs that show a new kind of edge between two nodes are explored first, as the class can be vast.
"""

from collections.abc import Iterable
from contextlib import suppress
from heapq import heappop, heappush
from itertools import chain, count
from operator import or_
from typing import NamedTuple

from census.equivalence.moves import Effort, Moves, covered_reversals
from census.errors import LimitReached
from census.graph.mixed import Edge, MixedGraph
from census.graph.structure import reverse
from census.kernels.bits import mask_of, size
from census.model.restrictions import restricted_means, restricted_nodes
from census.model.table import Model

# At most this many graphs are listed, and fewer large ones, so that all have about `MAX_EDGES` edges together.
MAX_GRAPHS, MAX_EDGES = 200, 20_000
# With latent variables no class of DAGs is claimed to be whole, so a long list has less use.
MAX_LATENT_GRAPHS = 60
_REWARD = 8000


class Alternatives(NamedTuple):
    """`graphs` has the model's diagram, then the DAGs, then the others. `dags` counts the DAGs if all are listed.

    `finished` says that no move leads to a graph that is not listed, though equivalent ones may still exist. Each of
    the last three fields has those of the model's edges that some equivalent graph replaces in that way.
    """

    graphs: list[MixedGraph]
    dags: int | None
    finished: bool
    reversible: list[Edge]
    as_covariance: list[Edge]
    as_path: list[Edge]


def frozen_nodes(model: Model) -> int:
    indicators = mask_of(cell.nodes[1] for cell in model.cells if cell.loading and cell.fixed != 0)
    return indicators | restricted_nodes(model) | restricted_means(model)


def edge_count(graph: MixedGraph) -> int:
    return sum(map(size, graph.parents)) + sum(map(size, graph.siblings)) // 2


class _Exploration:
    def __init__(self, graph: MixedGraph, frozen: int, work: float, reserve: float) -> None:
        self.frozen, self.effort, self._reserve = frozen, Effort(work), reserve
        self.found: dict[MixedGraph, None] = {}
        # This is the first graph found in which all nodes that may change are plain.
        self.untangled: Moves | None = None
        # These hold for each node those that some graph joins to it by just an arrow into it, or a bidirected edge.
        self.arrows, self.arcs = [0] * graph.n, [0] * graph.n
        self._waiting: list[tuple[int, int, bool, Moves]] = []
        self._serial = count()

    def add(self, graph: MixedGraph) -> tuple[Moves, bool]:
        """Return the graph's moves, and whether it shows a new kind of edge between two nodes."""
        moves, before = Moves(graph, self.frozen, self.effort), (self.arrows[:], self.arcs[:])
        reversible = moves.reversible()
        replaceable = [*map(or_, reversible, moves.replaceable())]
        for node, (turned, replaced) in enumerate(zip(reverse(reversible), reverse(replaceable), strict=True)):
            parents, children, siblings = graph.parents[node], graph.children[node], graph.siblings[node]
            self.arrows[node] |= parents & ~children & ~siblings | turned
            self.arcs[node] |= siblings & ~parents & ~children | replaceable[node] | replaced
        self.found[graph] = None
        if not self.untangled and not moves.tangles:
            self.untangled = moves
        # Likely exchanges come before the others, and what is new comes before both.
        is_new = before != (self.arrows, self.arcs)
        for likely in True, False:
            heappush(self._waiting, (2 * (not is_new) + (not likely), next(self._serial), likely, moves))
        return moves, is_new

    def explore(self) -> None:
        """Raise LimitReached unless every move from every graph found has been made."""
        while self._waiting:
            *_, likely, moves = heappop(self._waiting)
            others = chain(moves.leaner(), moves.reversed_cycles()) if likely else ()
            for graph in chain(others, moves.exchanges(likely)):
                if graph not in self.found:
                    self.effort.spend(30 * graph.n)
                    if self.add(graph)[1] and self._reserve >= _REWARD:
                        self._reserve -= _REWARD
                        self.effort.left += _REWARD


def _covered_closure(moves: Moves, most: int) -> list[MixedGraph]:
    """Return the graphs that covered reversals lead to, nearest first, or one more than the `most` of them."""
    graphs, seen = [moves.graph], {moves.graph}
    for graph in graphs:
        for other in covered_reversals(graph, moves.plain):
            if len(graphs) > most:
                return graphs
            if other not in seen:
                seen.add(other)
                graphs.append(other)
    return graphs


def alternatives(model: Model, work: float, reserve: float = 0, known: Iterable[MixedGraph] = ()) -> Alternatives:
    """Search for equivalent models until `work` is spent. A million units take about 0.15 s.

    Each discovery earns more work from the `reserve`. The `known` graphs are equivalent to the model.
    """
    own = model.diagram
    search, finished = _Exploration(own, frozen_nodes(model), work, reserve), False
    first, _ = search.add(own)
    with suppress(LimitReached):
        for graph in chain(known, [first.untangled()]):
            if graph not in search.found:
                search.add(graph)
        search.explore()
        finished = True
    most = max(min(MAX_LATENT_GRAPHS if model.latent else MAX_GRAPHS, MAX_EDGES // (edge_count(own) + 1)), 5)
    plain = _covered_closure(search.untangled, most) if search.untangled else []
    graphs = list(dict.fromkeys([own, *plain, *sorted(search.found, key=lambda graph: not graph.acyclic)]))
    all_dags = plain and set(graphs[:most]).issuperset(plain) and not model.latent and not search.frozen
    arrows, arcs = search.arrows, search.arcs
    return Alternatives(
        graphs[:most],
        len(plain) if all_dags else None,
        finished and len(graphs) <= most,
        [(a, b) for a, b in own.directed if arrows[a] >> b & 1],
        [(a, b) for a, b in own.directed if arcs[a] >> b & 1],
        [(a, b) for a, b in own.bidirected if (arrows[a] >> b | arrows[b] >> a) & 1],
    )
