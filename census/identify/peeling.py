"""The dimension of a generic fibre, from as little of the Jacobian J as the graph allows.

The half-trek criterion sets aside the nodes whose coefficients cannot move. Its mirror image sets aside a node
whose own coefficients can meet all its equations, whatever the others do: then those equations bind no other node,
and its spare coefficients are free. In a dense acyclic graph the two leave few nodes, if any.
"""

from census.criteria.halftrek import has_short_system, system_rank
from census.graph.mixed import MixedGraph
from census.identify.generic import point_of
from census.identify.tangents import Tangents
from census.kernels.bits import members
from census.kernels.field import PRIME


def _meets_all(graph: MixedGraph, head: int, partners: int) -> bool:
    """Whether H[partners, parents] has independent rows: a system of half-treks leads from all of them to parents."""
    parents, equations = graph.parents[head], partners.bit_count()
    return equations <= parents.bit_count() and (
        has_short_system(graph.children, graph.siblings, parents, partners)
        or system_rank(point_of(graph).half_treks, partners, parents, PRIME) == equations
    )


def fibre_dimension(graph: MixedGraph, unsolved: int) -> int:
    """Given that the edges into all nodes but `unsolved` are identified. Raises LimitReached if too many are left."""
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
    moving = [(tail, head) for head in members(unsolved & among) for tail in members(graph.parents[head])]
    return spare + (Tangents(graph, moving, among=among).dimension if moving else 0)
