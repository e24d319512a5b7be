"""Count the values that a total effect takes on a generic fibre, and find its formula.

It takes finitely many if it does not change along the fibre. Fixing the free coefficients then leaves finitely
many points. On those, each coefficient acts as a matrix, and the effect's matrix has one eigenvalue for each value.
"""

from collections.abc import Mapping
from contextlib import suppress

from flint import nmod_mat

from census.algebra.buchberger import staircase
from census.algebra.pivots import field_matrix
from census.errors import LimitReached
from census.graph.decompose import blocks
from census.graph.mixed import Edge
from census.graph.separation import minimal_separator
from census.graph.structure import union_over
from census.graph.walks import back_door_graph
from census.identify.fibre import Fibre, make_fibre, propagate, restrict
from census.identify.formulas import textbook_reasons
from census.identify.formulas.answers import Answer
from census.identify.formulas.point import FormulaPoint
from census.identify.formulas.solver import Solver
from census.identify.formulas.targets import TotalEffect
from census.identify.formulas.textbook_reasons import Reason
from census.identify.residual import residual_basis, structure_action
from census.identify.solutions import UNDECIDED
from census.identify.tangents import Tangents
from census.kernels.bits import mask_of, members
from census.kernels.field import PRIME

# The limit on the terms handled for one effect, which the solver's effort multiplies.
BASIS_WORK = 2_500_000


def total_effect(solver: Solver, effect: TotalEffect) -> tuple[bool | None, int | None, Answer]:
    """Return whether the effect takes finitely many values, how many, and its formula. `solver` has been run.

    What a limit left open is None.
    """
    point, finite, degree = solver.point, None, None
    point.work.left = solver.stage_work
    with suppress(LimitReached):
        if not effect.heads(point.graph):
            solver.by_known_coefficients(effect, textbook_reasons.NO_PATH)
        if solver.answers[effect].reason or _by_adjustment(solver, effect):
            return True, 1, solver.answers[effect]
        values = count_effect_values(point, effect, solver.coefficients.degrees, int(BASIS_WORK * solver.effort))
        finite, degree = values is not None, None if values == UNDECIDED else values
        if degree and not (degree == 1 and solver.by_known_coefficients(effect, textbook_reasons.PATHS)):
            solver.by_algebra(effect, degree)
    return finite, degree, solver.answers[effect]


def _by_adjustment(solver: Solver, effect: TotalEffect) -> bool:
    """Separate the outcome from the cause, or from an instrument, once the causal paths have lost their first edges."""
    point, graph, cause, outcome = solver.point, solver.point.graph, effect.cause, effect.outcome
    heads = effect.heads(graph)
    cut = back_door_graph(graph, 1 << cause, heads)
    allowed = (1 << graph.n) - 1 & ~union_over(cut.descendants, heads) & ~(1 << cause)
    reasons = [
        textbook_reasons.adjustment(cause, instrument, given)
        for instrument in [cause, *textbook_reasons.nearby(graph, cause, allowed)]
        if (given := minimal_separator(cut, 1 << outcome, 1 << instrument, allowed)) is not None
    ]
    if reasons and reasons[0] == Reason(textbook_reasons.BACK_DOOR):
        reasons[0] = Reason(textbook_reasons.REGRESSION)
    variable = point.variables[outcome]
    reasons.sort(key=lambda reason: (bool(reason.instruments), len(reason.given)))
    return any(
        solver.offer(effect, textbook_reasons.adjusted_step(point, cause, r).ratio(variable), r) for r in reasons
    )


def count_effect_values(
    point: FormulaPoint, effect: TotalEffect, degrees: Mapping[Edge, int | None], work_limit: int
) -> int | None:
    """Count the effect's values. Return None for infinitely many, and `UNDECIDED` if a limit hides a finite number."""
    graph = point.graph
    nodes, sums = effect.path_sums(point)
    place = {node: i for i, node in enumerate(nodes)}
    edges = [(tail, head) for tail, head in graph.directed if tail in place and place.get(head)]
    unsettled = mask_of(head for tail, head in edges if degrees[tail, head] != 1)
    if not unsettled:
        return 1
    related = union_over(blocks(graph.parents, graph.siblings), unsettled)
    moving = [edge for edge in graph.directed if related >> edge[1] & 1 and degrees[edge] in (None, UNDECIDED)]
    tangents, on_paths = Tangents(graph, moving, point), set(edges)
    gradient = [
        sums[0, place[tail]] * sums[place[head], place[effect.outcome]] if (tail, head) in on_paths else 0
        for tail, head in moving
    ]
    if any(tangents.rates(field_matrix([gradient]))[0]):
        return None
    open_heads = related & mask_of(head for (_, head), values in degrees.items() if values != 1)
    fibre = make_fibre(graph.parents, graph.siblings, point.sigma, point.structure, ~open_heads, PRIME)
    for tail, head in (moving[index] for index in members(tangents.free)):
        restrict(fibre, head, [[*(direction[tail] for direction in fibre.spaces[head][1:]), 0]], 1)
    propagate(fibre)
    return _eigenvalues(fibre, mask_of(nodes), effect, work_limit)


def _eigenvalues(fibre: Fibre, nodes: int, effect: TotalEffect, work_limit: int) -> int:
    """Count the values, on a finite fibre, of the sum over the walks within `nodes` that do not return to the cause."""
    if all(len(space) == 1 for space in fibre.spaces):
        return 1
    ring, basis, finished = residual_basis(fibre, work_limit)
    monomials = staircase(ring, basis) if finished else []
    points = len(monomials)
    if not 0 < (points * nodes.bit_count()) ** 2 <= work_limit:
        return UNDECIDED
    sums = nmod_mat(structure_action(fibre, ring, basis, monomials, nodes, nodes & ~(1 << effect.cause)), PRIME).inv()
    top, left = (points * (nodes & (1 << node) - 1).bit_count() for node in (effect.cause, effect.outcome))
    return nmod_mat([[sums[top + i, left + j] for j in range(points)] for i in range(points)], PRIME).minpoly().degree()
