"""Order the nodes by their place in the graph, by colour refinement, so that choices in that order ignore labels."""

from census.graph.mixed import MixedGraph, inverse_permutation
from census.kernels.bits import members

ROUNDS = 8

Neighbours = list[list[list[int]]]


def neighbour_lists(graph: MixedGraph, offset: int = 0) -> Neighbours:
    """Return each node's parents, siblings and children, numbered from `offset`."""
    kinds = graph.parents, graph.siblings, graph.children
    return [[list(members(masks[node] << offset)) for masks in kinds] for node in range(graph.n)]


def split_colours(colours: list[int], neighbours: Neighbours) -> list[int]:
    """Refine once: nodes keep a common colour only if their neighbours of each kind have the same colours."""
    views = [
        (colour, *(tuple(sorted(map(colours.__getitem__, group))) for group in groups))
        for colour, groups in zip(colours, neighbours, strict=True)
    ]
    ranks = {view: rank for rank, view in enumerate(sorted(set(views)))}
    return [ranks[view] for view in views]


def structural_images(graph: MixedGraph) -> tuple[int, ...]:
    """Return a relabelling by colour refinement. Nodes that it cannot tell apart keep their order."""
    neighbours = neighbour_lists(graph)
    colours = [ancestors.bit_count() for ancestors in graph.ancestors]
    for _ in range(ROUNDS):
        if len(set(colours)) == graph.n:
            break
        colours = split_colours(colours, neighbours)
    return inverse_permutation(sorted(range(graph.n), key=colours.__getitem__))
