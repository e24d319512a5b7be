"""Solve long feedback loops, in which each node that the half-trek criterion leaves has one parent.

Let x_v be the change of the coefficient into v from the point that the fibre came from. The equation of two nodes
without a bidirected edge is p x_a + q x_b = r x_a x_b. If p and q are not zero, then either both changes are zero, or
p / x_b + q / x_a = r, which is linear in the reciprocals. So a loop has at most one more solution.
"""

from functools import lru_cache
from random import Random

from flint import nmod, nmod_mat

from census.graph.decompose import blocks
from census.graph.mixed import Edge, MixedGraph
from census.identify.generic import GenericPoint, point_of
from census.identify.solutions import Counts
from census.kernels.bits import lowest, members
from census.kernels.field import PRIME
from census.kernels.jit import matrix


def _reciprocals(point: GenericPoint, loop: int) -> dict[int, nmod] | None:
    """Return the only values that the reciprocals can have, or None if a spanning tree and one more pair leave many."""
    graph, half_treks = point.graph, point.half_trek_matrix
    # Each reciprocal is written as a constant plus a multiple of the first.
    lines, reached, first = {lowest(loop): (nmod(0, PRIME), nmod(1, PRIME))}, [lowest(loop)], None
    for a in reached:
        for b in members(loop & ~graph.siblings[a] & ~(1 << a)):
            tail_a, tail_b = lowest(graph.parents[a]), lowest(graph.parents[b])
            p, q, r = half_treks[b, tail_a], half_treks[a, tail_b], point.sigma_matrix[tail_a, tail_b]
            if p and q:
                constant, slope = (r - q * lines[a][0]) / p, -q * lines[a][1] / p
                if b not in lines:
                    lines[b] = constant, slope
                    reached.append(b)
                elif slope != lines[b][1]:
                    first = (constant - lines[b][0]) / (lines[b][1] - slope)
            if first is not None and len(lines) == loop.bit_count():
                return {node: constant + slope * first for node, (constant, slope) in lines.items()}
    return None


def _second_errors(point: GenericPoint, reciprocals: dict[int, nmod]) -> dict[Edge, nmod] | None:
    """Return the free entries of Ω after the changes with these reciprocals, or None if they give no solution."""
    graph, n, sigma = point.graph, point.graph.n, point.sigma_matrix
    if not all(reciprocals.values()):
        return None
    columns = [{t: nmod(point.structure[t][v], PRIME) for t in members(graph.parents[v] | 1 << v)} for v in range(n)]
    for node, reciprocal in reciprocals.items():
        columns[node][lowest(graph.parents[node])] -= 1 / reciprocal
    structure, errors, found = nmod_mat(n, n, PRIME), nmod_mat(n, n, PRIME), {}
    for head, column in enumerate(columns):
        for tail, entry in column.items():
            structure[tail, head] = entry
    for (a, b), value in point.errors.items():
        found[a, b] = nmod(value, PRIME)
        if a in reciprocals or b in reciprocals:
            terms = (x * sigma[i, j] * y for i, x in columns[a].items() for j, y in columns[b].items())
            found[a, b] = sum(terms, nmod(0, PRIME))
        errors[a, b] = errors[b, a] = found[a, b]
    # One random vector tests all the equations at once.
    draw = Random(point.seed + 1).getrandbits
    probe = nmod_mat(n, 1, [draw(60) for _ in range(n)], PRIME)
    solves = structure.transpose() * (sigma * (structure * probe)) == errors * probe
    return found if solves and structure.det() else None


@lru_cache(maxsize=4)
def count_on_loops(graph: MixedGraph, unsolved: int) -> Counts | None:
    """Count all values, given that only edges into `unsolved` can move. Return None unless the method applies."""
    if any(graph.parents[node].bit_count() != 1 for node in members(unsolved)):
        return None
    point, components, degree = point_of(graph), blocks(graph.parents, graph.siblings), 1
    # The fibre is a product over the mixed components, so each is solved while the others stay as they are.
    loops = {components[node] & unsolved for node in members(unsolved)}
    coefficients, errors = matrix(graph.n, graph.n), matrix(graph.n, graph.n)
    for tail, head in graph.directed:
        coefficients[tail][head] = 1
    for a, b in point.errors:
        errors[a][b] = errors[b][a] = 1
    for loop in loops:
        if (reciprocals := _reciprocals(point, loop)) is None:
            return None
        if second := _second_errors(point, reciprocals):
            degree *= 2
            for node in members(loop):
                coefficients[lowest(graph.parents[node])][node] = 2
            for (a, b), value in second.items():
                if value != point.errors[a, b]:
                    errors[a][b] = errors[b][a] = 2
    return Counts(0, degree, coefficients, errors, False)
