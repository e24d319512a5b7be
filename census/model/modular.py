"""Draw pseudo-random covariance matrices of a mixed graph's model, modulo a prime."""

from census.graph.mixed import MixedGraph
from census.kernels.field import PRIME
from census.kernels.jit import Matrix
from census.kernels.sampling import model_point


def generic_covariance(graph: MixedGraph, seed: int = 0, prime: int = PRIME) -> Matrix:
    return model_point(graph.parents, graph.siblings, seed, prime)[2]
