"""Say why a model is not identified, in terms of its variables.

The directions of the fibre fall into blocks that move separate cells. Ranks find the blocks, so the cells of a reason
are exact. Its kind names the pattern in the diagram that those cells form.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from census.graph.structure import half_trek_reach, union_over
from census.identify.general.solutions import connected
from census.identify.general.verdict import Verdict
from census.kernels.bits import mask_of, members
from census.model.table import Cell, Model

Pattern = Literal[
    "no_scale",  # The latent variables can be rescaled together.
    "no_origin",  # Their means can be shifted.
    "no_indicator",  # The latent variable affects no observed one.
    "one_indicator",  # The variables are a latent one and its only child.
    "two_indicators",  # They are a latent variable without parents or covariances, and its two children.
    "rotation",  # The latent variables can be mixed with one another.
    "confounded",  # They are a cause and its outcome, whose association has another source as well.
    "feedback",  # They lie on a loop.
    "too_many_parameters",  # No pattern fits, and the model has more parameters than moments.
    "entangled",  # No pattern fits.
    "several_solutions",  # The cells take several values, though finitely many, that are no change of sign.
]


class Reason(NamedTuple):
    """`cells` are positions in the model's table, and lack `missing` constraints. Reasons may share their cells."""

    kind: Pattern
    variables: tuple[int, ...]
    cells: tuple[int, ...]
    missing: int


def _is_confounded(model: Model, cause: int, outcome: int) -> bool:
    """Say whether the cause is tied to the outcome's error, or descends from another latent parent of the outcome."""
    graph = model.diagram
    hidden = graph.parents[outcome] & mask_of(model.latent) & ~(1 << cause) if outcome not in model.latent else 0
    tied = half_trek_reach(graph.siblings, graph.descendants, outcome) | union_over(graph.descendants, hidden)
    return bool(tied >> cause & 1)


def _patterns(model: Model, cells: list[Cell]) -> Iterator[tuple[Pattern, tuple[int, ...]]]:
    graph, observed = model.diagram, mask_of(model.observed)
    latent = sorted({node for cell in cells for node in cell.nodes} & model.latent)
    if latent and all(cell.kind == "intercept" for cell in cells):
        yield "no_origin", tuple(latent)
        return
    edges = sorted({cell.nodes for cell in cells if cell.kind == "directed"})
    loadings = {cell.nodes for cell in cells if cell.loading}
    variances = mask_of(cell.nodes[0] for cell in cells if cell.kind == "variance")
    for cause, outcome in edges:
        if graph.descendants[outcome] >> cause & 1:
            yield "feedback", tuple(members(graph.descendants[cause] & graph.ancestors[cause]))
        elif (cause, outcome) not in loadings and _is_confounded(model, cause, outcome):
            yield "confounded", (cause, outcome)
    for node in latent:
        children = tuple(members(graph.children[node]))
        if not graph.descendants[node] & observed:
            yield "no_indicator", (node,)
        elif len(children) == 1 and variances >> children[0] & 1:
            yield "one_indicator", (node, *children)
        elif len(children) == 2 and not graph.parents[node] | graph.siblings[node] and variances & graph.children[node]:
            yield "two_indicators", (node, *children)
    loaded = [node for node in latent if any(tail == node for tail, _ in edges)]
    nested = [(a, b) for a in latent for b in loaded if a != b and not graph.children[a] & ~graph.children[b]]
    if nested and not variances & observed:
        yield "rotation", tuple(sorted({node for pair in nested for node in pair}))


def reasons(verdict: Verdict) -> list[Reason]:
    """Return none if the model is identified up to sign, or if that is undecided."""
    model, scales = verdict.model, verdict.scales
    if verdict.identified is not False:
        return []
    if verdict.directions is None:
        return [Reason("too_many_parameters", (), (), verdict.parameters - model.moment_count)]
    if verdict.finite:
        several = tuple(position for position in verdict.open_cells if verdict.cell(position).up_to_sign != 1)
        return [Reason("several_solutions", _variables(model, several), several, 0)]
    found = []
    unscaled = [square for square, scaled in scales.rescaled.items() if scales.can_rescale(scaled, (0,))]
    for square in unscaled:
        cells = tuple(position for position, rates in verdict.cell_rates.items() if square in rates)
        found.append(Reason("no_scale", scales.variables(scales.rescaled[square]), cells, 1))
    moving = {position: rest for position, rates in verdict.cell_rates.items() if (rest := rates.keys() - unscaled)}
    positions = list(moving)
    for coordinates, places in sorted(connected(moving.values()), key=lambda block: min(block[1])):
        cells = tuple(positions[place] for place in sorted(places))
        fallback: Pattern = "too_many_parameters" if verdict.parameters > model.moment_count else "entangled"
        patterns = list(dict.fromkeys(_patterns(model, [model.cells[position] for position in cells])))
        for kind, variables in patterns or [(fallback, _variables(model, cells))]:
            found.append(Reason(kind, variables, cells, len(coordinates)))
    return found


def _variables(model: Model, positions: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted({node for position in positions for node in model.cells[position].nodes}))
