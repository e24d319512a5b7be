"""Find where a model says more than its path diagram does. Results about diagrams carry over to the rest of it."""

from collections import Counter, defaultdict

from census.kernels.bits import mask_of
from census.model.table import Cell, Model


def _tied_labels(model: Model) -> set[str]:
    uses = Counter(cell.label for cell in model.cells if cell.label)
    in_equalities = {label for equality in model.equalities for label, _ in equality.weights}
    return {label for label, count in uses.items() if count > 1} | in_equalities


def restricted_nodes(model: Model) -> int:
    """Return the nodes with a variance, a covariance or an incoming edge that is not free in every group.

    A fixed value that only sets the scale of a latent variable restricts nothing.
    """
    tied = _tied_labels(model)
    cells = [cell for cell in model.cells if cell.kind != "intercept" and cell.fixed != 0]
    unfree = [cell for cell in cells if cell.fixed is not None or cell.label in tied]
    touching = defaultdict[tuple[int, int], list[Cell]](list)
    for cell in unfree:
        for node in model.latent.intersection(cell.nodes):
            touching[node, cell.group].append(cell)
    scales = {
        cell
        for (node, _), (cell, *others) in touching.items()
        if not others and cell.kind != "bidirected" and cell.nodes[0] == node and cell.label not in tied
    }
    groups = Counter(cell[:2] for cell in cells)
    places = [cell[:2] for cell in unfree if cell not in scales]
    places += [place for place, count in groups.items() if count < model.groups]
    heads = mask_of(node for kind, nodes in places for node in nodes[kind == "directed" :])
    return heads | mask_of(node for node in range(model.n) if ("variance", (node, node)) not in groups)


def restricted_means(model: Model) -> int:
    """Return the nodes whose intercept is not free in every group, or none if the means fit whatever they are."""
    tied = _tied_labels(model)
    intercepts = (cell for cell in model.cells if cell.kind == "intercept")
    free = Counter(cell.nodes[0] for cell in intercepts if cell.fixed is None and cell.label not in tied)
    nodes = mask_of(node for node in range(model.n) if free[node] < model.groups)
    return nodes if model.has_means and nodes & mask_of(model.observed) else 0
