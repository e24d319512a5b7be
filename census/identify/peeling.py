"""Compute the dimension of a generic fibre, from as little of the Jacobian J as the graph allows.

The half-trek criterion sets aside the nodes whose coefficients cannot move. Its mirror image sets aside a node
whose own coefficients can meet all its equations, whatever the others do: then those equations bind no other node,
and its spare coefficients are free. In a dense acyclic graph the two leave few nodes, if any.

Large cycles stop the criterion from starting. But the equations among k nodes grow with k² and their coefficients
only with k, so a small group is often fixed by its own equations, and from there the criterion carries on.
"""

from census.criteria.halftrek import half_trek_solved, has_short_system, system_rank
from census.graph.decompose import restrict_to_heads
from census.graph.mixed import Edge, MixedGraph
from census.identify.generic import point_of
from census.identify.jacobian import count_equations
from census.identify.tangents import Tangents
from census.kernels.bits import mask_of, members
from census.kernels.field import PRIME

# With no more coefficients than this, one rank is quicker than a search for groups.
FEW_UNKNOWNS = 150


def _meets_all(graph: MixedGraph, head: int, partners: int) -> bool:
    """Return whether a system of half-treks leads from all the `partners` to parents of the head."""
    parents, equations = graph.parents[head], partners.bit_count()
    return equations <= parents.bit_count() and (
        has_short_system(graph.children, graph.siblings, parents, partners)
        or system_rank(point_of(graph).half_treks, partners, parents, PRIME) == equations
    )


def _edges_into(graph: MixedGraph, heads: int) -> list[Edge]:
    return [(tail, head) for head in members(heads) for tail in members(graph.parents[head])]


def _fixed_in_group(graph: MixedGraph, unsolved: int, solved: int) -> int:
    """Return nodes whose coefficients are fixed by the equations of a group of unsolved nodes with few parents."""
    order = sorted(members(unsolved), key=lambda node: graph.parents[node].bit_count())
    total, size = len(_edges_into(graph, unsolved)), 2
    while len(edges := _edges_into(graph, group := mask_of(order[:size]))) < 0.8 * total and total > FEW_UNKNOWNS:
        if count_equations(graph.siblings, group) <= 1.05 * len(edges):
            size += 1
            continue
        basis = Tangents(graph, edges, among=group | solved, allowance=4).basis.tolist()
        if fixed := group & ~mask_of(head for (_, head), rates in zip(edges, basis, strict=True) if any(rates)):
            return fixed
        size *= 2
    return 0


def fibre_dimension(graph: MixedGraph, unsolved: int) -> int:
    """Return the dimension, given that only edges into `unsolved` can move. Too many of those raise LimitReached."""
    among, spare, previous = (1 << graph.n) - 1, 0, 0
    refused: dict[int, int] = {}
    while among != previous:
        previous = among
        for head in sorted(members(unsolved & among), key=lambda node: -graph.parents[node].bit_count()):
            partners = among & ~graph.siblings[head] & ~(1 << head)
            if refused.get(head) != partners and _meets_all(graph, head, partners):
                spare += graph.parents[head].bit_count() - partners.bit_count()
                among ^= 1 << head
            refused[head] = partners
    while fixed := _fixed_in_group(graph, unsolved & among, among & ~unsolved):
        parents = restrict_to_heads(graph.parents, unsolved & ~fixed)
        unsolved &= ~half_trek_solved(parents, graph.siblings, graph.descendants, point_of(graph).half_treks, PRIME)
    moving = _edges_into(graph, unsolved & among)
    return spare + (Tangents(graph, moving, among=among).dimension if moving else 0)
