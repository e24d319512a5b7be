"""Draw linear equations from the tangent space of the model, which all points of a generic fibre share.

A vector that is normal to the model at the observed moments is orthogonal to their derivative at every solution. The
derivative by the edge from a to b is the covariances of a times the total effects of b. Once the latter are settled,
as they are for an indicator, orthogonality is linear in the former.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from flint import nmod_mat

from census.algebra.pivots import relations, rows_of
from census.identify.general.equations import Equations
from census.work_limit import WorkLimit


def _linear_parameters(
    equations: Equations, is_settled: Callable[[int], bool]
) -> list[list[tuple[int, int, int, int]]]:
    """Return the edges (group, tail, head, weight) of each parameter whose heads have only settled effects."""
    model, point, descendants = equations.model, equations.point, equations.model.diagram.descendants
    open_tails = [
        sum({1 << tail for edges in group.coefficients for tail, edge in edges.items() if not is_settled(edge)})
        for group in equations.groups
    ]
    edges, others = defaultdict(list), set()
    for cell, affine in zip(model.cells, point.parametrisation.cells, strict=True):
        for index, weight in affine.terms:
            if cell.kind == "directed" and not descendants[cell.nodes[1]] & open_tails[cell.group]:
                edges[index].append((cell.group, *cell.nodes, int(point.arithmetic.number(weight))))
            else:
                others.add(index)
    return [
        places
        for index, places in edges.items()
        if index not in others and any(open_tails[group] >> tail & 1 for group, tail, _, _ in places)
    ]


def normal_equations(
    equations: Equations, is_settled: Callable[[int], bool], limit: WorkLimit
) -> Iterator[dict[int, int]]:
    """Yield linear forms that vanish on the fibre. A normal vector is a combination of probes without a derivative."""
    model, point, prime = equations.model, equations.point, equations.point.prime
    if not (parameters := _linear_parameters(equations, is_settled)):
        return
    count = min(model.moment_count, equations.parameters + len(model.observed))
    limit.spend(count * (equations.parameters + 3 * model.n * model.groups) // 2 + count**3 // 500)
    probes = point.probes(count)
    weights = [nmod_mat([probe[group] for probe in probes], prime) for group in range(model.groups)]
    effects = [rows_of(moments.paths * each.transpose()) for moments, each in zip(point.moments, weights, strict=True)]
    for shares in list(relations(point.jacobian(probes).transpose()).values())[: len(model.observed)]:
        for places in parameters:
            limit.spend(len(places) * (count + model.n) // 4)
            form: defaultdict[int, int] = defaultdict(int)
            for group, tail, head, weight in places:
                scaled = nmod_mat([[weight * shares.get(k, 0) * x for k, x in enumerate(effects[group][head])]], prime)
                slopes = [*(2 * scaled * weights[group]).entries(), sum(scaled.entries())]
                for y, slope in enumerate(slopes):
                    if slope and not is_settled(moment := equations.groups[group].moment(y, tail)):
                        form[moment] += int(slope)
            yield form
