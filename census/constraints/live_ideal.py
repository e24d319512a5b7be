"""The vanishing ideal of a connected graph that the census does not hold, if it is within reach.

Dropping an edge without losing a dimension keeps the ideal, so the graph is thinned first. Whether the ideal is
within reach is then judged from the graph and from the degrees of its equations, before any Gröbner basis.
"""

from math import prod

from census.algebra.polynomial import to_text
from census.algebra.substitution import Plan, System, ordered_plans
from census.errors import LimitReached
from census.graph.label import pair_count
from census.graph.mixed import MixedGraph
from census.identify.degree import dimension, parameter_count
from census.kernels.bits import size

MAX_NODES = 8
# Beyond this size the half-trek equations must determine every coefficient, and no node may have more parents.
SMALL_NODES, MAX_PARENTS = 6, 4
MAX_COST = 40
# For the product of the equations' degrees, which bounds the degree of the variety.
MAX_PRODUCT = 1500
CANDIDATES, WORK = 20_000, 20_000_000


def codimension(graph: MixedGraph) -> int:
    return pair_count(graph.n + 1) - dimension(graph)


def _thinned(graph: MixedGraph) -> MixedGraph:
    target, edges = dimension(graph), [graph.directed, graph.bidirected]
    for dropped in [(kind, edge) for kind in range(2) for edge in edges[kind]]:
        if parameter_count(graph) == target:
            break
        fewer = [tuple(edge for edge in edges[kind] if (kind, edge) != dropped) for kind in range(2)]
        if dimension(thinner := MixedGraph.from_edges(graph.n, *fewer)) == target:
            graph, edges = thinner, fewer
    return graph


def _within_reach(plan: Plan) -> bool:
    simple = not plan.unknowns and max(map(size, plan.graph.parents)) <= MAX_PARENTS
    return plan.cost <= MAX_COST and (simple or plan.graph.n <= SMALL_NODES)


def plans_within_reach(graph: MixedGraph) -> list[Plan]:
    """The ways to compute the ideal of a graph with constraints; LimitReached if there are none."""
    # Each constraint adds at least 1 to a plan's cost.
    hopeful = graph.n <= MAX_NODES and codimension(graph) <= MAX_COST
    if hopeful and (found := list(filter(_within_reach, ordered_plans([_thinned(graph)])))):
        return found
    raise LimitReached("the ideal is beyond reach")


def generators(plans: list[Plan]) -> list[tuple[str, int, int]]:
    """The text, degree and length of each minimal generator. It loads Singular: call it in the worker."""
    system = System(plans[0])
    if prod(int(equation.total_degree()) for equation in system.equations[-system.codimension :]) > MAX_PRODUCT:
        raise LimitReached("the ideal is beyond reach")
    from census.algebra.ideals import Limits, vanishing_ideal

    ideal = vanishing_ideal(plans, codimension(system.graph), Limits(CANDIDATES, WORK))
    if ideal.generators is None:
        raise LimitReached("the polynomials passed the limit on work")
    return [(to_text(generator), int(generator.total_degree()), len(generator)) for generator in ideal.generators]
