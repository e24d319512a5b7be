"""Find the directions in which the coefficients can move while Σ stays as it is, at a generic point of a model."""

from collections.abc import Sequence

from flint import nmod, nmod_mat

from census.algebra.pivots import relations
from census.errors import LimitReached
from census.graph.mixed import Edge, MixedGraph
from census.identify.generic import GenericPoint, point_of
from census.kernels.bits import mask_of, members
from census.kernels.field import PRIME

MAX_ENTRIES = 3_000_000


class Tangents:
    """`moving` holds at least the edges, of whole mixed components, whose coefficients take infinitely many values.

    `basis` has a row for each of those edges and a column for each of the fibre's dimensions. The coefficients at
    the set of places `free` are coordinates on the fibre. Only the equations `among` a set of nodes count.
    The Jacobian may have `allowance` times the usual number of entries.
    """

    def __init__(
        self,
        graph: MixedGraph,
        moving: Sequence[Edge],
        point: GenericPoint | None = None,
        among: int = -1,
        allowance: int = 1,
    ) -> None:
        self.point, self.moving, self._limit = point or point_of(graph), moving, allowance * MAX_ENTRIES
        # This has for each node the moving edges into it, as their places and their tails.
        self.into: list[list[tuple[int, int]]] = [[] for _ in range(graph.n)]
        for place, (tail, head) in enumerate(moving):
            self.into[head].append((place, tail))
        heads, nodes = mask_of(head for _, head in moving), (1 << graph.n) - 1 & among
        pairs = [(a, b) for a in members(heads) for b in members(nodes & ~graph.siblings[a] & ~(heads & (2 << a) - 1))]
        directions = relations(self.error_gradients(pairs))
        self.free, self.dimension = mask_of(directions), len(directions)
        self.basis = nmod_mat(len(moving), self.dimension, PRIME)
        for direction, rates in enumerate(directions.values()):
            for place, rate in rates.items():
                self.basis[place, direction] = rate

    def error_gradients(self, pairs: Sequence[Edge]) -> nmod_mat:
        """Return the gradients of some entries of Ω, up to a constant. These are the rows of the Jacobian."""
        if len(pairs) * len(self.moving) > self._limit:
            raise LimitReached("too many coefficients are unidentified for the Jacobian to be written out")
        gradients, half_treks = nmod_mat(len(pairs), len(self.moving), PRIME), self.point.half_trek_matrix
        for row, pair in enumerate(pairs):
            for head, other in pair, pair[::-1]:
                for place, tail in self.into[head]:
                    gradients[row, place] = half_treks[other, tail]
        return gradients

    def rates(self, gradients: nmod_mat) -> list[list[nmod]]:
        """Return the derivatives along the fibre of the functions that have these gradients."""
        return (gradients * self.basis).tolist()
