"""List the graphs that ancestral subgraphs and mixed components derive from a graph (Theorems 5.1 and 6.1).

However it was reached, such a graph is fixed by its set of heads: it has the edges into them, the bidirected
edges among them, and their other parents as sources. Its covariance matrix is a rational function of Σ, so an
edge that is identified in it is identified.
"""

from census.criteria.definitions import COMPONENTS, RECURSIVE, WHOLE
from census.graph.decompose import block_links
from census.graph.structure import reach, reverse, union_over
from census.kernels.bits import lowest, members, size
from census.kernels.jit import Vector, kernel, vector

# No graph on 8 nodes has more derived graphs.
FAMILY_LIMIT = 256


@kernel
def _add_blocks(family: list[int], links: Vector, heads: int, wanted: int) -> None:
    while wanted & heads:
        block = reach(links, 1 << lowest(wanted & heads), heads)
        heads &= ~block
        if block not in family:
            family.append(block)


@kernel
def _add_promising(
    family: list[int], parents: Vector, siblings: Vector, links: Vector, unsolved: int, head: int, scope: int
) -> None:
    """Add Drton and Weihs's two choices: the ancestors of the head, and of the head with its possible sources."""
    everything = (1 << len(parents)) - 1
    ancestors = reach(parents, 1 << head, everything)
    reached = reach(reverse(parents), siblings[head] | 1 << head, everything)
    sources = union_over(siblings, ancestors) & ~siblings[head] & ~(reached & unsolved)
    for kept in (1 << head, sources | 1 << head):
        previous, block = 0, reach(links, 1 << head, reach(parents, kept, everything))
        while block != previous:
            _add_blocks(family, links, block, 1 << head)
            previous = block
            if scope == RECURSIVE:
                block = reach(links, 1 << head, reach(parents, kept & block, block))


@kernel
def _all_within(component: int, links: Vector, children: Vector, scope: int, wanted: int) -> list[int]:
    """Return the head sets that a mixed component leads to, itself first, until they pass the limit."""
    family, visited = [component], 0
    while visited < len(family) <= FAMILY_LIMIT:
        heads = family[visited]
        visited += 1
        for node in members(heads):
            dropped = reach(children, 1 << node, heads if scope == RECURSIVE else (1 << len(links)) - 1)
            _add_blocks(family, links, heads & ~dropped, wanted)
    return family


@kernel
def derived_family(parents: Vector, siblings: Vector, scope: int, unsolved: int, wanted: int) -> tuple[list[int], int]:
    """Return the head sets of a scope that meet `wanted`, and the heads for which there are too many to list.

    Those heads get a few sets each, chosen so that the order of the nodes never matters.
    """
    everything = (1 << len(parents)) - 1
    components = [everything]
    if scope == WHOLE:
        return components, 0
    components.pop()
    links, children = block_links(parents, siblings), reverse(parents)
    _add_blocks(components, links, everything, wanted)
    if scope == COMPONENTS:
        return components, 0
    family: list[int] = []
    unfinished = 0
    for component in components:
        inside = _all_within(component, links, children, scope, wanted)
        if len(inside) > FAMILY_LIMIT:
            unfinished |= component & wanted
            inside = [component]
            for head in members(component & wanted):
                _add_promising(inside, parents, siblings, links, unsolved, head, scope)
        for heads in inside:
            family.append(heads)
    return family, unfinished


@kernel
def pack(mask: int, nodes: int) -> int:
    """Return the members of `mask` that are in `nodes`, numbered by their places there."""
    packed = 0
    for node in members(mask & nodes):
        packed |= 1 << size(nodes & (1 << node) - 1)
    return packed


@kernel
def unpack(packed: int, nodes: int) -> int:
    mask = 0
    for node in members(nodes):
        mask |= (packed & 1) << node
        packed >>= 1
    return mask


@kernel
def pack_neighbours(masks: Vector, heads: int, within: int, nodes: int) -> Vector:
    """Return the neighbours in `within` of each of `heads`, in the graph on `nodes` alone."""
    packed = vector(size(nodes))
    for place, node in enumerate(members(nodes)):
        if heads >> node & 1:
            packed[place] = pack(masks[node] & within, nodes)
    return packed
