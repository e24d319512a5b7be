"""Give the half-trek criterion's verdict on one graph, of any size."""

from census.criteria.halftrek import IDENTIFIABLE, INCONCLUSIVE, INFINITE, VERDICTS, system_rank
from census.errors import LimitReached
from census.graph.decompose import restrict_to_heads
from census.graph.label import pair_count
from census.graph.mixed import MixedGraph
from census.identify.degree import half_trek_unsolved, is_finite_to_one, parameter_count
from census.identify.generic import point_of
from census.identify.jacobian import count_equations, edge_columns, fill_edge_slopes
from census.identify.necessary import passes_necessary_condition, random_scales
from census.identify.solutions import MAX_JACOBIAN_ENTRIES
from census.kernels.bits import members, size
from census.kernels.field import PRIME
from census.kernels.jit import matrix


def _may_be_finite(graph: MixedGraph, unsolved: int) -> bool:
    if parameter_count(graph) > pair_count(graph.n + 1):
        return False
    n, everything, half_treks = graph.n, (1 << graph.n) - 1, point_of(graph).half_treks
    for head in members(unsolved):
        sources = everything & ~(graph.siblings[head] | 1 << head)
        if system_rank(half_treks, sources, graph.parents[head], PRIME) < size(graph.parents[head]):
            return False
    if is_finite_to_one(graph):
        return True
    # A solved node has equations that no other node can use, so it is left out.
    tails, heads = edge_columns(restrict_to_heads(graph.parents, unsolved))
    equations = count_equations(graph.siblings, everything)
    if equations * len(heads) > MAX_JACOBIAN_ENTRIES:
        raise LimitReached("the necessary condition is too large to test")
    slopes, scratch = matrix(len(heads), n), matrix(equations, len(heads))
    fill_edge_slopes(half_treks, tails, slopes)
    return passes_necessary_condition(graph.siblings, heads, slopes, random_scales(n, 1), scratch)


def half_trek_verdict(graph: MixedGraph) -> str:
    unsolved = half_trek_unsolved(graph)
    return VERDICTS[IDENTIFIABLE if not unsolved else INCONCLUSIVE if _may_be_finite(graph, unsolved) else INFINITE]
