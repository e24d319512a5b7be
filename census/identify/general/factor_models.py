"""Turn graphs with latent factors into models, so that the general solver answers for them too."""

from fractions import Fraction

from census.graph.latent import LatentGraph, latent_id
from census.identify.general.verdict import Answer, Verdict
from census.kernels.bits import mask_of, members
from census.model.restrictions import restricted_means, restricted_nodes
from census.model.table import Cell, Model


def model_of(graph: LatentGraph) -> Model:
    """Return the model in which each factor has variance 1. Its first cells are the edges among observed nodes."""
    n, k = len(graph.parents), len(graph.factors)
    edges = [(tail, head) for head, tails in enumerate(graph.parents) for tail in members(tails)]
    edges += [(n + factor, child) for factor, children in enumerate(graph.factors) for child in members(children)]
    cells = [Cell("directed", edge) for edge in edges]
    cells += [Cell("variance", (v, v), fixed=Fraction(1) if v >= n else None, default=True) for v in range(n + k)]
    names = (*(str(node + 1) for node in range(n)), *(f"h{factor + 1}" for factor in range(k)))
    return Model(names, tuple(cells), frozenset(range(n, n + k)))


def latent_id_of(model: Model) -> int | None:
    """Return the id of a model whose only confounding is by independent factors, if the census has its kind."""
    graph, n = model.diagram.induced((*model.observed, *sorted(model.latent))), len(model.observed)
    if any(graph.parents[n:]) or set(graph.bidirected) != {tuple(sorted(pair)) for pair in model.replaced}:
        return None
    if model.groups > 1 or restricted_nodes(model) or restricted_means(model):
        return None
    parents = tuple(mask & (1 << n) - 1 for mask in graph.parents[:n])
    return latent_id(LatentGraph(parents, (*graph.children[n:], *map(mask_of, model.replaced))))


def effects_among_observed(verdict: Verdict) -> tuple[list[int], Answer]:
    """Return the open coefficients among observed variables, and the answer for them together."""
    cells, latent = verdict.model.cells, verdict.model.latent
    edges = [
        each for each in verdict.open_cells if cells[each].kind == "directed" and latent.isdisjoint(cells[each].nodes)
    ]
    return edges, verdict.joint(edges)
