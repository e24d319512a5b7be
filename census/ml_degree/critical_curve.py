"""Write a core's critical equations along a line of sample covariance matrices, as quadratics modulo a prime.

Let A = I − Λ, Z = Σ A and K the inverse of Σ. With multipliers M at the pairs that have no bidirected edge, Σ is
critical for S exactly when

    A^T Z = Ω,    G = Z M,    G = 0 at the directed edges,    A^T S = Z^T + Ω G^T,    Z^T K = A^T.

The last two are A^T times a symmetric matrix, so their upper triangles suffice. S is free of the rest, so a random
solution is found without solving anything.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from flint import nmod_mat

from census.graph.mixed import Edge
from census.kernels.sampling import mix
from census.ml_degree.cores import Core
from census.ml_degree.series import Branch
from census.ml_degree.simd import CHUNK
from census.ml_degree.system import fibre_jacobian, random_words
from census.model.moments import Moments, modular

_ZERO, _ONE, _T = -1, 0, 1
# Each entry of a matrix of series is a scale times a series: two integer matrices, the scales and the series' numbers.
Scaled = tuple[Any, Any]


def _flint(entries: Any, prime: int) -> nmod_mat:
    rows, columns = entries.shape
    return nmod_mat(rows, columns, (entries % prime).ravel().tolist(), prime)


def _array(entries: nmod_mat) -> Any:
    return np.fromiter(map(int, entries.entries()), np.int64).reshape(entries.nrows(), entries.ncols())


class _Equations:
    def __init__(self, prime: int) -> None:
        self.prime, self.count, self.start = prime, 0, [1, 0]
        self.terms: list[tuple[int, int, int, int]] = []

    def unknowns(self, values: Any, places: Sequence[Edge], symmetric: bool = False) -> Scaled:
        """Return a matrix that is `values` at t = 0, and is constant but for an unknown series at each place."""
        scales, numbers = values % self.prime, np.where(values % self.prime, _ONE, _ZERO)
        for i, j in places:
            self.start.append(int(values[i, j] % self.prime))
            for place in [(i, j), (j, i)] if symmetric else [(i, j)]:
                scales[place], numbers[place] = 1, len(self.start) - 1
        return scales, numbers

    def require(self, places: Sequence[Edge], *summands: tuple[int, Scaled, Scaled]) -> None:
        """At each of `places`, the sum of c·X^T·Y over the summands (c, X, Y) is 0."""
        columns = [(sign, np.transpose(x).tolist(), np.transpose(y).tolist()) for sign, x, y in summands]
        for i, j in places:
            self.terms += [
                (self.count, min(a, b), max(a, b), sign * c * d % self.prime)
                for sign, left, right in columns
                for (c, a), (d, b) in zip(left[i], right[j], strict=True)
                if a != _ZERO and b != _ZERO
            ]
            self.count += 1

    def branch(self) -> Branch:
        terms, start = np.array(self.terms), np.array(self.start)
        equation, a, b, scale = terms.T
        jacobian = np.zeros((len(start), self.count), np.int64)
        np.add.at(jacobian, (a, equation), scale * start[b])
        np.add.at(jacobian, (b, equation), scale * start[a])
        newton = np.pad(_array(_flint(-jacobian[2:], self.prime).inv()), ((0, 0), (0, -self.count % CHUNK)))
        return Branch(terms.astype(np.uint32), start.astype(np.uint32), newton.astype(np.uint32), np.uint64(self.prime))


def _transposed(matrix: Scaled) -> Scaled:
    return matrix[0].T, matrix[1].T


def critical_branch(core: Core, node: int | None, seed: int, prime: int) -> Branch:
    """Return the equations along S + t v v^T at a random solution. v is the unit vector of `node`, or else random.

    The entries of K are the last unknowns. Raise ZeroDivisionError if the solution happens to be special.
    """
    n, identity = core.graph.n, np.eye(core.graph.n, dtype=np.int64)
    everywhere, upper = list(product(range(n), range(n))), list(combinations_with_replacement(range(n), 2))
    coefficients, errors, (direction, *_) = random_words(mix(seed, 0), 3, n, n) % prime
    direction = direction if node is None else identity[node]
    structure, errors = identity.copy(), (errors + errors.T) % prime
    for edge in core.graph.directed:
        structure[edge] = coefficients[edge]
    absent, free = (np.array(pairs, int).reshape(-1, 2) for pairs in (core.absent, core.free))
    i, j = absent.T
    errors[i, j] = errors[j, i] = 0
    moments = Moments(modular(prime), _flint(structure, prime), _flint(errors, prime))
    half_treks, covariance = _array(moments.half_treks).T, _array(moments.covariance)

    conormals, _ = _flint(fibre_jacobian(half_treks.T, absent, free).T, prime).nullspace()
    multipliers = np.zeros_like(identity)
    multipliers[i, j] = multipliers[j, i] = _array(conormals) @ (random_words(mix(seed, 1), len(i)) % prime) % prime
    forces = half_treks @ multipliers % prime

    equations = _Equations(prime)
    one, sample = equations.unknowns(identity, []), equations.unknowns(covariance + forces @ half_treks.T, [])
    change = np.outer(direction, direction) % prime, np.where(np.outer(direction, direction), _T, _ZERO)
    a, z = equations.unknowns(structure, core.free), equations.unknowns(half_treks, everywhere)
    omega = equations.unknowns(errors, [pair for pair in upper if pair not in core.absent], symmetric=True)
    m = equations.unknowns(multipliers, core.absent, symmetric=True)
    g = equations.unknowns(forces, [pair for pair in everywhere if pair not in core.free])
    k = equations.unknowns(_array(moments.covariance.inv()), upper, symmetric=True)
    equations.require(everywhere, (1, a, z), (-1, one, omega))
    equations.require(everywhere, (1, _transposed(z), m), (-1, one, g))
    equations.require(upper, (1, a, sample), (1, a, change), (-1, z, one), (-1, omega, _transposed(g)))
    equations.require(upper, (1, z, k), (-1, a, one))
    return equations.branch()
