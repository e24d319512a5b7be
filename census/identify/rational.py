"""These parts of the exact solver `real` need no Singular: its results, and the decomposition of Σ."""

from typing import NamedTuple

from flint import fmpq_mat

from census.graph.decompose import Component, mixed_components
from census.graph.mixed import Edge, MixedGraph
from census.identify.tian import component_covariance, tian_step
from census.model.rational import RationalPoint


class FibreSize(NamedTuple):
    """This counts a finite fibre's distinct complex points and its real ones, and says whether none is multiple."""

    complex: int
    real: int
    simple: bool


class Witness(NamedTuple):
    """A witness is a point, with the coefficients of another point that has the same covariance matrix."""

    point: RationalPoint
    second: dict[Edge, float]


def component_covariances(graph: MixedGraph, sigma: fmpq_mat) -> list[tuple[Component, fmpq_mat]] | None:
    """Return Tian's decomposition of a positive definite Σ, whose fibre is the product of the components' fibres.

    Return None if Σ is not the product of its components' conditional distributions, as its fibre is then empty.
    """
    entries, precision, factors = sigma.tolist(), fmpq_mat(graph.n, graph.n), []
    for component in mixed_components(graph):
        factor = fmpq_mat(component_covariance(entries, tian_step(graph, component.block, (1 << graph.n) - 1)))
        factors.append((component, factor))
        for a, row in zip(component.nodes, factor.inv().tolist(), strict=True):
            for b, entry in zip(component.nodes, row, strict=True):
                precision[a, b] += entry - int(a == b and not component.block >> a & 1)
    return factors if precision == sigma.inv() else None
