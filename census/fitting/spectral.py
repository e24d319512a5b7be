"""Find all critical points of the commonest components from eigenvalue problems, so that no compiler is needed.

Let the columns of A be those of I − Λ in the block. Each is free among its node and that node's parents, since
its scale does not matter. The discrepancy is log det(AᵀSA) − 2 log |det A[block]| if all errors may correlate.
"""

from typing import Any, NamedTuple

import numpy as np
from flint import fmpq_mat, fmpz_mat, fmpz_mpoly, fmpz_mpoly_ctx, fmpz_poly

from census.fitting.graph_objective import GraphObjective
from census.fitting.optimise import noise
from census.identify.degree import half_trek_unsolved
from census.kernels.bits import members, size

# A pair's exact polynomials are quick while its two equations have at most this many terms together.
_MOST_TERMS = 30


class Spectrum(NamedTuple):
    """`structures` has I − Λ at each real critical point. There are `ml_degree` complex ones."""

    structures: list[np.ndarray]
    ml_degree: int


def _eigenvectors(weight: np.ndarray, form: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the increasing eigenvalues of `form` relative to a positive definite `weight`, and a row for each."""
    whitening = np.linalg.inv(np.linalg.cholesky(weight))
    sizes, vectors = np.linalg.eigh(whitening @ form @ whitening.T)
    return sizes, vectors.T @ whitening


def _one_equation(objective: GraphObjective, head: int) -> Spectrum:
    """Solve a block in which only one equation has spare instruments, as Anderson and Rubin did.

    Its critical points are those of the share of its error's variance that the sources leave unexplained.
    """
    graph, sample, block = objective.graph, objective.sample, objective.block
    terms, sources = [head, *members(graph.parents[head])], [v for v in range(graph.n) if not block >> v & 1]
    unexplained = sample - sample[:, sources] @ np.linalg.solve(sample[np.ix_(sources, sources)], sample[sources])
    count, structures = 1 + size(graph.parents[head] & block), []
    for vector in _eigenvectors(sample[np.ix_(terms, terms)], unexplained[np.ix_(terms, terms)])[1][-count:]:
        structure = np.eye(graph.n)
        structure[terms, head] = vector / vector[0]
        # The sources' total effects are their slopes beside that equation's error. They determine the other equations.
        regressors = np.column_stack([np.eye(graph.n)[:, sources], structure[:, head]])
        totals = np.linalg.solve(regressors.T @ sample @ regressors, regressors.T @ sample)[:-1]
        for node in members(block & ~(1 << head)):
            parents = list(members(graph.parents[node]))
            structure[parents, node] = -np.linalg.solve(totals[:, parents], totals[:, node])
        structures.append(structure)
    return Spectrum(structures, count)


class _Pair:
    """This solves a block of two nodes. Scale the columns a and b of A so that Ω^-1 has the rows (1, r) and (r, 1).

    Let m = 1 / det A[block]. The equations for a and b say that `own` + r `across` − m `volume` sends (a, b) to zero.
    The critical points are those of m² / (1 − r²) on the curve where that matrix is singular.
    """

    def __init__(self, objective: GraphObjective) -> None:
        self.graph, self.heads = objective.graph, list(members(objective.block))
        sides = [[head, *members(self.graph.parents[head])] for head in self.heads]
        self.terms, self.side = np.concatenate(sides), np.repeat([0, 1], list(map(len, sides)))
        self.is_across = self.side[:, None] != self.side
        first, second = (1 * (self.terms == head) for head in self.heads)
        self.volume = (np.outer(first, second) - np.outer(second, first)) * (self.side - self.side[:, None])

    def split(self, sample: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return `own` and `across`."""
        entries = sample[np.ix_(self.terms, self.terms)]
        return entries * ~self.is_across, entries * self.is_across

    def _curve(self, sample: np.ndarray) -> fmpz_mpoly:
        """Interpolate the determinant for a sample of integers. Its degree in m is at most 4."""
        own, across, volume = (fmpz_mat(each.tolist()) for each in (*self.split(sample), self.volume))
        rs, ms = range(len(self.terms) + 1), range(5)
        values = fmpq_mat([[(own + r * across - m * volume).det() for m in ms] for r in rs])
        by_r, by_m = (fmpq_mat([[x**power for power in each] for x in each]) for each in (rs, ms))
        terms = by_r.solve(values) * by_m.transpose().inv()
        return fmpz_mpoly_ctx.get(("r", "m")).from_dict({(i, j): terms[i, j].p for i in rs for j in ms})

    def squares(self, sample: np.ndarray) -> fmpz_poly:
        """Return the polynomial whose roots are the values of r² at the simple critical points."""
        curve = self._curve(sample).primitive()[1]
        r, _ = gens = curve.context().gens()
        # A source of both equations makes the matrix singular wherever r² = 1.
        while not curve % (1 - r**2):
            curve //= 1 - r**2
        tangency = (1 - r**2) * curve.derivative("r") - r * gens[1] * curve.derivative("m")
        terms = curve.resultant(tangency, "m").to_dict()
        roots = fmpz_poly([terms.get((power, 0), 0) for power in range(0, max(terms, default=[0])[0] + 1, 2)])
        # The curve's singular points, which are not critical, give multiple roots.
        simple = next((factor for factor, times in roots.factor_squarefree()[1] if times == 1), fmpz_poly([1]))
        return simple // simple.gcd(fmpz_poly([0, -1, 1]))

    def structures(self, sample: np.ndarray, r: float) -> list[np.ndarray]:
        """Return I − Λ at the solutions with this r, of which the first comes nearest to being critical in r too."""
        own, across = self.split(sample)
        # Each value of m comes with its negative if r = 0, and half of the eigenvalues are then enough.
        sizes, vectors = _eigenvectors(own + r * across, self.volume)
        kept = vectors[(np.abs(sizes) if r else sizes) > 1e-12 * sizes[-1]]
        structures = []
        for vector in sorted(kept, key=lambda v: abs(v @ across @ v / (v @ own @ v) + r)):
            structure = np.eye(self.graph.n)
            structure[self.terms, np.take(self.heads, self.side)] = vector
            structures.append(structure / structure.diagonal())
        return structures

    def spectrum(self, sample: np.ndarray) -> Spectrum | None:
        """Return None for special data, which have fewer simple critical points than random data have."""
        if not self.graph.bidirected:
            return Spectrum(self.structures(sample, 0), 2)
        random = (noise(0, sample.size).reshape(sample.shape) * 2**20).astype(int)
        squares = self.squares(np.rint((sample + sample.T) * 2**50).astype(int))
        if squares.degree() != self.squares(random + random.T).degree():
            return None
        roots: list[Any] = squares.complex_roots()
        real = [float(root.real) for root, _ in roots if root.imag == 0]
        return Spectrum([self.structures(sample, x**0.5)[0] for x in real if 0 < x < 1], squares.degree())


@np.errstate(all="raise", under="ignore")
def spectrum(objective: GraphObjective) -> Spectrum | None:
    """Solve an overidentified component if it has two nodes, or spare instruments in just one equation."""
    graph, block = objective.graph, objective.block
    if half_trek_unsolved(graph):
        return None
    restricted = [node for node in members(block) if size(graph.parents[node]) != graph.n - size(block)]
    try:
        if len(restricted) == 1 and all(graph.siblings[node] | 1 << node == block for node in members(block)):
            return _one_equation(objective, restricted[0])
        if size(block) == 2 and len(graph.directed) + 2 <= _MOST_TERMS:
            return _Pair(objective).spectrum(objective.sample)
    except (FloatingPointError, np.linalg.LinAlgError):
        # Special data can put a critical point at infinity.
        pass
    return None
