"""An order of the nodes that depends on their place in the graph, so that choices made in it ignore labels."""

from census.graph.mixed import MixedGraph, inverse_permutation
from census.kernels.bits import members

ROUNDS = 8


def structural_images(graph: MixedGraph) -> tuple[int, ...]:
    """A relabelling by colour refinement. Nodes that it cannot tell apart, mostly symmetric ones, keep their order."""
    kinds = graph.parents, graph.siblings, graph.children
    neighbours = [[list(members(masks[node])) for masks in kinds] for node in range(graph.n)]
    colours = [ancestors.bit_count() for ancestors in graph.ancestors]
    for _ in range(ROUNDS):
        if len(set(colours)) == graph.n:
            break
        views = [
            (colour, *(tuple(sorted(colours[other] for other in group)) for group in groups))
            for colour, groups in zip(colours, neighbours, strict=True)
        ]
        ranks = {view: rank for rank, view in enumerate(sorted(set(views)))}
        colours = [ranks[view] for view in views]
    return inverse_permutation(sorted(range(graph.n), key=colours.__getitem__))
