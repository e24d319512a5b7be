"""Write the critical equations of one mixed component, and run Newton's method on them for a pack of paths.

Let A be the columns of I − Λ in the block, W the inverse of the block's Ω, and K = A W A^T. The component adds

    f = (log det Ω + tr(K S)) / 2 − log det A[block]

to the negative log-likelihood. The unknowns are the free entries of A and of Ω, the latter halved on the diagonal.

Nothing is pivoted. Where S lies in the model the Hessian is the Fisher information, so no leading minor
vanishes identically, and a complex path passes near a zero of one but rarely.
"""

from typing import Any, NamedTuple

import numpy as np

from census.kernels.jit import kernel
from census.ml_degree.simd import PACK, Pack, reciprocal, spread


class System(NamedTuple):
    """The unknowns are the entries of I − Λ at `edges`, then those of the block's Ω at `pairs`.

    The last edges are held at the values `fixed` instead. `probe` is the vector v of the key v^T K v.
    """

    block: int
    cyclic: bool
    edges: Any
    fixed: Any
    pairs: Any
    probe: Any


class Workspace(NamedTuple):
    """These are arrays of packs. `hessian` holds a lower triangle, and after `factor` its L D L^T decomposition."""

    precision: Any  # W
    paths: Any  # This is the inverse of A[block], with a zero column for each parent.
    whitened: Any  # A W
    sample: Any  # S
    moments: Any  # S A W
    residuals: Any  # W A^T S A W − W / 2
    hessian: Any
    pivots: Any  # This is the inverse of D.
    column: Any


@kernel
def workspace(nodes: int, block: int, unknowns: int) -> Workspace:
    return Workspace(
        np.zeros((block, block), PACK),
        np.zeros((block, nodes), PACK),
        np.zeros((nodes, block), PACK),
        np.zeros((nodes, nodes), PACK),
        np.zeros((nodes, block), PACK),
        np.zeros((block, block), PACK),
        np.zeros((unknowns, unknowns), PACK),
        np.zeros(unknowns, PACK),
        np.zeros(unknowns, PACK),
    )


@kernel
def _invert(square: Any, order: int) -> None:
    """Invert the leading block in place."""
    for k in range(order):
        scale = reciprocal(square[k, k])
        square[k, k] = spread(1.0)
        for j in range(order):
            square[k, j] *= scale
        for i in range(order):
            if i != k:
                factor = square[i, k]
                square[i, k] = spread(0.0)
                for j in range(order):
                    square[i, j] -= factor * square[k, j]


@kernel
def _multiply(left: Any, right: Any, product: Any) -> None:
    for i in range(len(left)):
        for j in range(right.shape[1]):
            total = left[i, 0] * right[0, j]
            for k in range(1, len(right)):
                total += left[i, k] * right[k, j]
            product[i, j] = total


@kernel
def _column_product(left: Any, i: int, right: Any, j: int) -> Pack:
    total = left[0, i] * right[0, j]
    for k in range(1, len(left)):
        total += left[k, i] * right[k, j]
    return total


@kernel
def _matrices(system: System, point: Any, work: Workspace) -> None:
    """Fill in W, A W and, for a graph with a cycle, the inverse of A[block]."""
    precision, paths, whitened, edges, pairs = work.precision, work.paths, work.whitened, system.edges, system.pairs
    block, free = len(precision), len(edges) - len(system.fixed)
    for i in range(block):
        for j in range(block):
            precision[i, j] = spread(0.0)
            paths[i, j] = spread(1.0 if i == j and system.cyclic else 0.0)
    for k in range(len(pairs)):
        precision[pairs[k, 0], pairs[k, 1]] += point[free + k]
        precision[pairs[k, 1], pairs[k, 0]] += point[free + k]
    _invert(precision, block)
    for i in range(len(whitened)):
        for j in range(block):
            whitened[i, j] = precision[i, j] if i < block else spread(0.0)
    for k in range(len(edges)):
        tail, head = edges[k, 0], edges[k, 1]
        entry = point[k] if k < free else spread(system.fixed[k - free])
        for j in range(block):
            whitened[tail, j] += entry * precision[head, j]
        if system.cyclic and tail < block:
            paths[tail, head] = entry
    if system.cyclic:
        _invert(paths, block)


@kernel
def evaluate(system: System, point: Any, work: Workspace, gradient: Any) -> None:
    """Compute the gradient and the Hessian of f for `work.sample`."""
    _matrices(system, point, work)
    w, paths, whitened, _, moments, residuals, hessian, _, _ = work
    edges, pairs, free, half = system.edges, system.pairs, len(system.edges) - len(system.fixed), spread(0.5)
    _multiply(work.sample, whitened, moments)
    for i in range(len(w)):
        for j in range(i + 1):
            residuals[i, j] = residuals[j, i] = _column_product(whitened, i, moments, j) - half * w[i, j]
    for k in range(free):
        tail, head = edges[k, 0], edges[k, 1]
        gradient[k] = moments[tail, head] - paths[head, tail]
        for m in range(k + 1):
            hessian[k, m] = work.sample[tail, edges[m, 0]] * w[head, edges[m, 1]]
            if system.cyclic:
                hessian[k, m] += paths[head, edges[m, 0]] * paths[edges[m, 1], tail]
    for k in range(len(pairs)):
        i, j, row = pairs[k, 0], pairs[k, 1], free + k
        gradient[row] = half * w[i, j] - residuals[i, j]
        for m in range(free):
            tail, head = edges[m, 0], edges[m, 1]
            hessian[row, m] = spread(0.0) - moments[tail, i] * w[j, head] - moments[tail, j] * w[i, head]
        for m in range(k + 1):
            p, q = pairs[m, 0], pairs[m, 1]
            hessian[row, free + m] = (w[i, p] * residuals[j, q] + w[i, q] * residuals[j, p]) + (
                w[j, q] * residuals[i, p] + w[j, p] * residuals[i, q]
            )


@kernel
def key_of(system: System, point: Any, work: Workspace) -> Pack:
    """Return vᵀKv at the point last evaluated. It tells points apart exactly when their Σ differ."""
    edges, probe, free, key = system.edges, system.probe, len(system.edges) - len(system.fixed), spread(0.0)
    for head in range(system.block):
        left, right = spread(probe[head]), spread(0.0)
        for k in range(len(edges)):
            if edges[k, 1] == head:
                left += spread(probe[edges[k, 0]]) * (point[k] if k < free else spread(system.fixed[k - free]))
        for node in range(len(probe)):
            right += spread(probe[node]) * work.whitened[node, head]
        key += left * right
    return key


@kernel
def drift(system: System, work: Workspace, change: Any, result: Any) -> None:
    """Compute how fast the gradient of f falls as S moves along `change`. This overwrites `work.moments`."""
    edges, pairs, free = system.edges, system.pairs, len(system.edges) - len(system.fixed)
    _multiply(change, work.whitened, work.moments)
    for k in range(free):
        result[k] = spread(0.0) - work.moments[edges[k, 0], edges[k, 1]]
    for k in range(len(pairs)):
        result[free + k] = _column_product(work.whitened, pairs[k, 0], work.moments, pairs[k, 1])


@kernel
def factor(work: Workspace) -> None:
    hessian, pivots, scaled = work.hessian, work.pivots, work.column
    for i in range(len(hessian)):
        diagonal = hessian[i, i]
        for j in range(i):
            total = hessian[i, j]
            for k in range(j):
                total -= scaled[k] * hessian[j, k]
            scaled[j], hessian[i, j] = total, total * pivots[j]
            diagonal -= total * hessian[i, j]
        pivots[i] = reciprocal(diagonal)


@kernel
def solve(work: Workspace, vector: Any) -> None:
    """Multiply `vector` by the inverse of the factored Hessian."""
    lower, last = work.hessian, len(vector) - 1
    for i in range(len(vector)):
        total = vector[i]
        for k in range(i):
            total -= lower[i, k] * vector[k]
        vector[i] = total
    for i in range(len(vector)):
        vector[i] *= work.pivots[i]
    for i in range(last, 0, -1):
        entry = vector[i]
        for k in range(i):
            vector[k] -= lower[i, k] * entry
