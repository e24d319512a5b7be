"""Apply the latent-factor half-trek criterion to a user's model, at any size."""

from typing import NamedTuple

from census.criteria.latent_halftrek import UNLIMITED, half_trek_network, latent_half_trek_steps, network_for
from census.graph.flow import Trek, disjoint_paths
from census.kernels.bits import mask_of, members
from census.model.restrictions import restricted_nodes
from census.model.table import Model

NAME = "lf_htc"
MEANING = "the latent-factor half-trek criterion"
COVERS = "independent latent variables without parents, and nothing fixed or tied but their scales"


class LatentStep(NamedTuple):
    """The treks lead to the proxies and to the observed parents of `head`. Nodes have their numbers in the model."""

    head: int
    factors: tuple[int, ...]
    proxies: tuple[int, ...]
    treks: tuple[Trek, ...]


def covers(model: Model) -> bool:
    """Return whether the model is of the kind that the criterion is about."""
    graph = model.diagram
    independent = not any(graph.parents[node] | graph.siblings[node] for node in model.latent)
    return bool(model.latent or model.replaced) and independent and not restricted_nodes(model)


class FactorGraph:
    """This holds a model that the criterion covers. A bidirected edge counts as a factor with two children."""

    def __init__(self, model: Model) -> None:
        self.observed, self.latent = model.observed, tuple(sorted(model.latent))
        graph, n = model.diagram.induced(self.observed + self.latent), len(self.observed)
        self.parents = [mask & (1 << n) - 1 for mask in graph.parents[:n]]
        self.factors = [*graph.children[n:], *map(mask_of, graph.bidirected)]

    def verdict(self, limit: int = UNLIMITED) -> bool | None:
        """Return whether all edges among observed nodes are solved, or None if `limit` branches a node are too few.

        The search can be exponential in the number of factors.
        """
        steps, unfinished = latent_half_trek_steps(self.parents, self.factors, limit)
        return None if unfinished else len(steps) == sum(map(bool, self.parents))

    def steps(self) -> list[LatentStep]:
        """Return the steps, each of which uses only those before it."""
        n, network = len(self.observed), half_trek_network(self.parents, self.factors)
        # The last nodes of the network stand for bidirected edges, and are left out of the treks.
        nodes, steps = [*self.observed, *self.observed, *self.latent], []
        for head, sources, proxies, chosen in latent_half_trek_steps(self.parents, self.factors, UNLIMITED)[0]:
            targets, treks = self.parents[head] | proxies, []
            for path in disjoint_paths(network_for(network, n, proxies), targets << n, sources)[0]:
                source, *right = (nodes[place] for place in reversed(path) if place < len(nodes))
                treks.append(Trek((source, right[0]) if right[0] in self.latent else (source,), tuple(right)))
            factors = tuple(self.latent[factor] for factor in members(chosen))
            steps.append(
                LatentStep(nodes[head], factors, tuple(nodes[z] for z in members(proxies)), tuple(sorted(treks)))
            )
        return steps
