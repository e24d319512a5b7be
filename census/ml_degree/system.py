"""Turn a core into the arrays that describe its critical equations, and its points into matrices."""

from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from census.kernels.sampling import mix
from census.ml_degree.cores import Core
from census.ml_degree.equations import System
from census.model.moments import RATIONAL, Moments


def random_words(seed: int, *shape: int) -> Any:
    """Return random 30-bit numbers. NumPy keeps the raw stream of a bit generator the same in every version."""
    return (np.random.PCG64(seed).random_raw(shape) >> 34).astype(np.int64)


def uniform(seed: int, *shape: int) -> Any:
    """Return random numbers between −1 and 1."""
    return random_words(seed, *shape) / 2**29 - 1


def complex_uniform(seed: int, *shape: int) -> Any:
    return uniform(seed, *shape, 2).view(np.complex128)[..., 0]


def _away_from_zero(numbers: Any) -> Any:
    return (numbers + np.copysign(1, numbers)) / 2


def build_system(core: Core, seed: int) -> System:
    pairs = [*((node, node) for node in range(core.block)), *core.graph.bidirected]
    return System(
        core.block,
        not core.graph.acyclic,
        np.array(core.free + core.held, np.uint32).reshape(-1, 2),
        _away_from_zero(uniform(mix(seed, 0), len(core.held))),
        np.array(pairs, np.uint32),
        complex_uniform(mix(seed, 1), core.graph.n),
    )


def free_edges(system: System) -> Any:
    return system.edges[: len(system.edges) - len(system.fixed)]


def matrices(system: System, points: Any) -> tuple[Any, Any]:
    """Return I − Λ and Ω for each point, with the block's parents independent and of variance 1."""
    free, block = free_edges(system), system.block
    structure, errors = np.tile(np.eye(len(system.probe), dtype=points.dtype), (2, len(points), 1, 1))
    structure[:, *free.T], structure[:, *system.edges[len(free) :].T] = points[:, : len(free)], system.fixed
    errors[:, *system.pairs.T] = points[:, len(free) :]
    errors[:, :block, :block] += errors[:, :block, :block].mT
    return structure, errors


def perfect_fit(system: System, seed: int) -> tuple[Any, Any]:
    """Return a point, and the sample covariance that it fits exactly, so that it is critical."""
    point = _away_from_zero(uniform(seed, len(free_edges(system)) + len(system.pairs)))
    (structure,), (errors,) = matrices(system, point[None])
    # Exact arithmetic, as the last bits of LAPACK's results differ between machines.
    covariance = Moments(RATIONAL, _exact(structure), _exact(errors)).covariance
    return point.astype(np.complex128), np.array([list(map(float, row)) for row in covariance.tolist()], np.complex128)


def _exact(entries: Any) -> fmpq_mat:
    return fmpq_mat([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in entries.tolist()])


def fibre_jacobian(half_treks: Any, pairs: Any, edges: Any) -> Any:
    """Return the Jacobian of the fibre equations for a stack of arrays H: a row per pair, a column per edge."""
    (i, j), (tails, heads) = pairs.T[..., None], edges.T
    return half_treks[..., j, tails] * (heads == i) + half_treks[..., i, tails] * (heads == j)


def rank_margins(system: System, points: Any) -> Any:
    """Return for each point how far that Jacobian is from losing rank, relative to its columns."""
    structure, errors = matrices(system, points)
    half_treks = np.linalg.solve(structure.mT, errors).mT
    half_treks /= np.linalg.norm(half_treks, axis=1, keepdims=True)
    absent = np.tri(len(system.probe), system.block, -1, bool)
    absent[*system.pairs.T[::-1]] = False
    triangles: Any = np.linalg.qr(fibre_jacobian(half_treks, np.argwhere(absent), free_edges(system)), mode="r")
    return np.abs(triangles.diagonal(axis1=1, axis2=2)).min(axis=1, initial=1)
