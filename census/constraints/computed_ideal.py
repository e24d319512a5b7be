"""Compute the vanishing ideal of a connected graph that the census does not hold, if it is within reach.

Dropping an edge without losing a dimension keeps the ideal, so the graph is thinned first. Whether the ideal is
within reach is then judged from the graph and from the degrees of its equations, before any Gröbner basis.
A single constraint that another model lacks can often be had where the ideal cannot.
"""

from collections import defaultdict
from itertools import combinations, combinations_with_replacement
from math import prod

from flint import nmod_poly

from census.algebra.formula import Formula, call
from census.algebra.polynomial import (
    Polynomial,
    covariance_entries,
    covariance_ring,
    evaluate,
    normalised,
)
from census.algebra.substitution import Plan, System, ordered_plans
from census.errors import LimitReached
from census.graph.edges import edges_of, toggled
from census.graph.label import pair_count
from census.graph.mixed import MixedGraph
from census.identify.degree import codimension, dimension, parameter_count
from census.identify.generic import point_of
from census.kernels.bits import size
from census.kernels.field import PRIME

LARGEST_COMPUTED, LARGEST_TREE = 8, 15
# Beyond this size the half-trek equations must determine every coefficient, and no node may have more parents.
SMALL_NODES, MAX_PARENTS = 6, 4
MAX_COST, QUICK_COST = 40, 8
# For the product of the equations' degrees, which bounds the degree of the variety.
MAX_PRODUCT = 1500
CANDIDATES, WORK = 20_000, 20_000_000
# An ideal that is all that was asked for may take the whole time limit, which is about this much work.
MOST_WORK = 10**9
# One separating equation needs no elimination, so it allows far dearer plans, and any with one unknown.
SEARCHED_PLANS, SEARCHED_COST = 4, 5000


def thinned(graph: MixedGraph) -> MixedGraph:
    """Return a subgraph with the same ideal and no edge to spare."""
    target = dimension(graph)
    for edge in edges_of(graph):
        if parameter_count(graph) > target and dimension(thinner := toggled(graph, edge)) == target:
            graph = thinner
    return graph


def _plans(graph: MixedGraph) -> list[Plan]:
    return ordered_plans([thinned(graph)]) if graph.n <= LARGEST_COMPUTED else []


def _within_reach(plan: Plan) -> bool:
    simple = not plan.unknowns and max(map(size, plan.graph.parents)) <= MAX_PARENTS
    return plan.cost <= MAX_COST and (simple or plan.graph.n <= SMALL_NODES)


def plans_within_reach(equivalent: list[MixedGraph]) -> list[Plan]:
    """Return the ways to compute the ideal that some thinned graphs share, or raise LimitReached if there are none."""
    if found := list(filter(_within_reach, ordered_plans(equivalent))):
        return found
    raise LimitReached("the ideal is beyond reach")


def plans_to_search(graph: MixedGraph) -> list[Plan]:
    """Return the plans that `separating_equation` should try."""
    return [plan for plan in _plans(graph) if plan.unknowns <= 1 or plan.cost <= SEARCHED_COST][:SEARCHED_PLANS]


def _at_point(polynomial: Polynomial, unknown: int, values: list[int]) -> nmod_poly:
    """Return the polynomial in its one unknown, at these values of the covariances."""
    coefficients = [0] * (int(polynomial.degrees()[unknown]) + 1)
    for powers, coefficient in polynomial.subs(dict(enumerate(values))).terms():
        coefficients[powers[unknown]] = int(coefficient) % PRIME
    return nmod_poly(coefficients, PRIME)


def _separating(system: System, other: MixedGraph) -> tuple[Formula, int | None, int | None] | None:
    sigma = point_of(other).sigma
    values = covariance_entries(sigma)
    by_unknowns = defaultdict(list)
    for equation in sorted(system.equations, key=len):
        degrees = equation.degrees()
        by_unknowns[tuple(unknown for unknown in system.unknowns if degrees[unknown])].append(equation)
    for equation in by_unknowns[()]:
        if evaluate(found := equation.project_to_context(system.covariances), sigma, PRIME):
            return _described(found)
    for unknown in system.unknowns:
        equations = [(equation, _at_point(equation, unknown, values)) for equation in by_unknowns[unknown,]]
        for (first, f), (second, g) in combinations(equations, 2):
            # Where both lose their leading terms, the resultant is 0 without a common root.
            kept = f.degree() == first.degrees()[unknown] or g.degree() == second.degrees()[unknown]
            if kept and f.gcd(g).is_one():
                trees = (Formula.of_polynomial(each).tree for each in (first, second))
                return Formula(call("resultant", *trees, system.ring.names()[unknown])), None, None
    return None


def separating_equation(plans: list[Plan], other: MixedGraph) -> tuple[Formula, int | None, int | None] | None:
    """Return a constraint that `other` lacks, as `generators` gives them, if one is found without a Gröbner basis.

    It is an equation of a plan, or the unexpanded resultant of two that share their only unknown.
    """
    return next(filter(None, (_separating(System(plan), other) for plan in plans)), None)


def _described(polynomial: Polynomial) -> tuple[Formula, int, int]:
    return Formula.of_polynomial(normalised(polynomial)), int(polynomial.total_degree()), len(polynomial)


def is_small_tree(connected: MixedGraph) -> bool:
    return connected.n <= LARGEST_TREE and not connected.bidirected and len(connected.directed) == connected.n - 1


def _tree_generators(tree: MixedGraph) -> list[Polynomial]:
    """Return the covariances and quadratic binomials that generate a directed tree's ideal (Sullivant, 2008)."""
    sigma = point_of(tree).sigma
    entries = list(zip(covariance_ring(tree.n).gens(), covariance_entries(sigma), strict=True))
    products = defaultdict(list)
    for (first, a), (second, b) in combinations_with_replacement([entry for entry in entries if entry[1]], 2):
        products[a * b % PRIME].append((first, second))
    binomials = [a * b - c * d for (a, b), *others in products.values() for c, d in others]
    return [variable for variable, value in entries if not value] + binomials


def quick_generators(connected: MixedGraph) -> list[tuple[Formula, int, int]] | None:
    """Return what `generators` does for an ideal that takes only milliseconds, or else None."""
    if is_small_tree(connected):
        return list(map(_described, _tree_generators(connected)))
    if pair_count(connected.n + 1) - parameter_count(connected) > 1 or (freedom := codimension(connected)) > 1:
        return None
    if not freedom:
        return []
    for plan in _plans(connected)[:1]:
        if not plan.unknowns and plan.cost <= QUICK_COST:
            return [_described(System(plan).equations[0])]
    return None


def generators(plans: list[Plan], work: float = WORK) -> list[tuple[Formula, int, int]]:
    """Return each minimal generator with its degree and length. It loads Singular, so call it in the worker."""
    system = System(plans[0])
    if prod(int(equation.total_degree()) for equation in system.equations[-system.codimension :]) > MAX_PRODUCT:
        raise LimitReached("the ideal is beyond reach")
    from census.algebra.ideals import Limits, vanishing_ideal

    ideal = vanishing_ideal(plans, codimension(system.graph), Limits(CANDIDATES, work))
    if ideal.generators is None:
        raise LimitReached("the polynomials passed the limit on work")
    return list(map(_described, ideal.generators))
