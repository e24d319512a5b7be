"""Hold all graphs of one size as arrays, so that any labelled graph is found at once and facts pass along edges.

Its tables have an entry for each labelled digraph, so they end at 5 nodes. `families` joins graphs without them.
"""

import numpy as np

from census.graph.bulk import relabelling_group
from census.graph.canonical import bit_images
from census.graph.label import empty_code, pair_count


def connect(n: int, ranks: np.ndarray, links: tuple[np.ndarray, ...]) -> tuple[np.ndarray, np.ndarray]:
    """For each graph, return the one of least rank that links lead to, and the relabelling into that one's labels.

    A link is a graph, another, and the relabelling that makes the second equivalent to the first.
    """
    (after, undo), (first, second, relabelling) = relabelling_group(n), links
    leaders, moves = np.arange(len(ranks)), np.zeros(len(ranks), np.int8)
    while len(apart := np.flatnonzero(leaders[first] != leaders[second])):
        first, second, relabelling = first[apart], second[apart], relabelling[apart]
        ours, theirs = leaders[first], leaders[second]
        into_ours = after[after[moves[first], relabelling], undo[moves[second]]]
        we_lead = ranks[ours] < ranks[theirs]
        joining, chosen = np.unique(np.where(we_lead, theirs, ours), return_index=True)
        leaders[joining] = np.where(we_lead, ours, theirs)[chosen]
        moves[joining] = np.where(we_lead, into_ours, undo[into_ours])[chosen]
        while (leaders[leaders] != leaders).any():
            leaders, moves = leaders[leaders], after[moves[leaders], moves]
    return leaders, moves


def _relabelled(codes: np.ndarray, images: np.ndarray) -> np.ndarray:
    """Return each code after each relabelling, where `images` has the new value of each bit, a row per relabelling."""
    return images @ (codes >> np.arange(images.shape[1])[:, None] & 1)


class Lattice:
    """This holds the graphs on n nodes by their sorted ids. Relabellings are positions in `canonical.relabellings`.

    An id starts with the largest code of its digraph. So a table over all digraphs gives the relabelling that a
    labelled graph needs, and a second one finds the graph by its digraph and its relabelled bidirected edges.
    """

    def __init__(self, n: int, ids: np.ndarray, dimensions: np.ndarray) -> None:
        self.n, self.ids, self.dimensions, self._pairs = n, ids, dimensions, pair_count(n)
        images, bidirected = np.array(bit_images(n)), ids & (1 << self._pairs) - 1
        digraphs, starts = np.unique((ids ^ empty_code(n)) >> self._pairs, return_index=True)
        self._bidirected = _relabelled(np.arange(1 << self._pairs), images[:, : self._pairs])
        moved = _relabelled(digraphs, images[:, self._pairs : -1] >> self._pairs)
        self._digraph, self._move = np.zeros((2, 1 << 2 * self._pairs), np.int32)
        self._digraph[moved], self._move[moved] = np.arange(len(digraphs)), np.arange(len(moved))[:, None]
        self._back = np.argsort(self._bidirected, axis=1).astype(np.int32)
        self._position = np.zeros((len(digraphs), 1 << self._pairs), np.int32)
        self._symmetry = np.zeros_like(self._position, np.int8)
        ends = np.append(starts[1:], len(ids))
        for move, digraph in zip(*np.nonzero(moved == digraphs), strict=True):
            rows = np.arange(starts[digraph], ends[digraph])
            place = digraph, self._bidirected[move, bidirected[rows]]
            self._position[place], self._symmetry[place] = rows, move

    def _place(self, codes: np.ndarray) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]:
        digraphs = (codes ^ empty_code(self.n)) >> self._pairs
        moves = self._move[digraphs]
        return moves, (self._digraph[digraphs], self._back[moves, codes & (1 << self._pairs) - 1])

    def find(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the position of each labelled graph in `ids`, and the relabelling that turns that id into it."""
        moves, place = self._place(codes)
        return self._position[place], relabelling_group(self.n)[0][moves, self._symmetry[place]]

    def subgraphs(self, graphs: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the links, as `connect` takes them, to the subgraphs with one edge less and the same dimension."""
        links = []
        for bit in range(3 * self._pairs + 1):
            larger = graphs[(self.ids[graphs] ^ empty_code(self.n)) >> bit & 1 == 1]
            smaller, moves = self.find(self.ids[larger] ^ 1 << bit)
            links.append(
                [each[self.dimensions[smaller] == self.dimensions[larger]] for each in (larger, smaller, moves)]
            )
        return tuple(map(np.concatenate, zip(*links, strict=True)))

    def spread(self, holds: np.ndarray, upwards: bool = True, known: np.ndarray | None = None) -> np.ndarray:
        """Extend a set of graphs by its supergraphs, or subgraphs, of the same dimension. `known` needs no search."""
        holds, reached = holds.copy() if known is None else holds | known, np.flatnonzero(holds)
        while len(reached):
            before, codes, dimensions = holds.copy(), self.ids[reached], self.dimensions[reached]
            for bit in range(3 * self._pairs):
                chosen = np.flatnonzero(codes >> bit & 1 != upwards)
                others = self._position[self._place(codes[chosen] ^ 1 << bit)[1]]
                holds[others[self.dimensions[others] == dimensions[chosen]]] = True
            reached = np.flatnonzero(holds & ~before)
        return holds
