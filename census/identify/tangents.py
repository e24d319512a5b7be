"""The directions in which the coefficients can move while Σ stays as it is, at a random point of a model."""

from collections.abc import Sequence

from census.errors import LimitReached
from census.graph.mixed import Edge, MixedGraph
from census.identify.jacobian import error_gradient
from census.kernels.bits import mask_of, members
from census.kernels.field import PRIME
from census.kernels.jit import Matrix, matrix
from census.kernels.linalg import multiply, null_space
from census.kernels.sampling import model_point

MAX_ENTRIES = 3_000_000


class Tangents:
    """`moving` holds at least the edges, of whole mixed components, whose coefficients take infinitely many values.

    `basis` has a row for each of those edges and a column for each of the fibre's dimensions.
    """

    def __init__(self, graph: MixedGraph, moving: Sequence[Edge], seed: int = 0) -> None:
        self.moving = moving
        self.structure, half_treks, self.sigma = model_point(graph.parents, graph.siblings, seed, PRIME)
        columns = list(zip(*half_treks, strict=True))
        self._heads, self._slopes = [head for _, head in moving], [columns[tail] for tail, _ in moving]
        heads, everything = mask_of(self._heads), (1 << graph.n) - 1
        pairs = [
            (a, b) for a in members(heads) for b in members(everything & ~graph.siblings[a] & ~(heads & (2 << a) - 1))
        ]
        jacobian = self.error_gradients(pairs)
        self.basis: Matrix
        self.basis, self.free = null_space(jacobian, len(pairs), len(moving), PRIME) if moving else ([], 0)
        self.dimension = self.free.bit_count()

    def error_gradients(self, pairs: Sequence[Edge]) -> Matrix:
        if len(pairs) * len(self.moving) > MAX_ENTRIES:
            raise LimitReached("too many coefficients are unidentified for the Jacobian to be written out")
        gradients = matrix(len(pairs), len(self.moving))
        for row, (a, b) in enumerate(pairs):
            error_gradient(self._heads, self._slopes, a, b, gradients, row)
        return gradients

    def rates(self, gradients: Matrix) -> Matrix:
        """The derivatives along the fibre of the functions that have these gradients."""
        return multiply(gradients, self.basis, PRIME) if gradients and self.dimension else [[] for _ in gradients]
