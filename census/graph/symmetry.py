"""Count the automorphisms of a graph of any size, by colour refinement and a chain of stabilisers."""

from collections import Counter

from census.graph.mixed import MixedGraph
from census.graph.refinement import neighbour_lists, split_colours
from census.work_limit import WorkLimit

# The nodes and edge ends that a quick count may visit.
QUICK_WORK = 2_000_000


class _PairedColouring:
    """This colours two copies of a graph at once, so that equal colours mean the same in both."""

    def __init__(self, graph: MixedGraph, work: float) -> None:
        self.n, self.work = graph.n, WorkLimit(work, "the graph's symmetries take too long to count")
        self.neighbours = neighbour_lists(graph) + neighbour_lists(graph, graph.n)
        self.round_cost = sum(1 + sum(map(len, kinds)) for kinds in self.neighbours)

    def refine(self, colours: list[int]) -> list[int]:
        while True:
            self.work.spend(self.round_cost)
            refined = split_colours(colours, self.neighbours)
            if len(set(refined)) == len(set(colours)):
                return refined
            colours = refined

    def pin(self, colours: list[int], node: int, image: int) -> list[int]:
        return self.refine([-1 if v in (node, self.n + image) else colour for v, colour in enumerate(colours)])

    def choices(self, colours: list[int]) -> tuple[int, list[int]] | None:
        """Return a node that shares its colour, and the nodes that it could go to."""
        sizes = Counter(colours[: self.n])
        node = next((v for v in range(self.n) if sizes[colours[v]] > 1), None)
        return None if node is None else (node, [v for v in range(self.n) if colours[self.n + v] == colours[node]])

    def extends(self, colours: list[int]) -> bool:
        """Say whether some automorphism takes the first copy's colours to the second's."""
        if Counter(colours[: self.n]) != Counter(colours[self.n :]):
            return False
        choice = self.choices(colours)
        return not choice or any(self.extends(self.pin(colours, choice[0], image)) for image in choice[1])


def _are_twins(graph: MixedGraph, a: int, b: int) -> bool:
    """Say whether swapping just these two nodes is an automorphism."""
    both = 1 << a | 1 << b
    return graph.parents[a] >> b & 1 == graph.parents[b] >> a & 1 and all(
        masks[a] | both == masks[b] | both for masks in (graph.parents, graph.children, graph.siblings)
    )


def automorphism_count(graph: MixedGraph, quick: bool = False) -> int:
    """If `quick`, raises LimitReached rather than take more than about half a second."""
    search = _PairedColouring(graph, QUICK_WORK if quick else float("inf"))
    colours, count = search.refine([0] * 2 * graph.n), 1
    while choice := search.choices(colours):
        node, images = choice
        count *= sum(_are_twins(graph, node, v) or search.extends(search.pin(colours, node, v)) for v in images)
        colours = search.pin(colours, node, node)
    return count
