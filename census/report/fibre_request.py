"""Read the point or the matrix whose fibre a user asks for, and have the worker describe that fibre."""

import os
from contextlib import closing
from fractions import Fraction

from flint import fmpq_mat

from census.errors import InputError, LimitReached
from census.fitting.data import read_covariance
from census.formats.points import read_point
from census.geometry.fibre_result import FibreResult
from census.graph.mixed import NamedGraph
from census.model.rational import covariance_at, exact, positive_definite
from census.worker import Worker


def _describe(named: NamedGraph, sigma: fmpq_mat, in_model: bool) -> FibreResult:
    from census.geometry.fibres import describe_fibre  # It loads Singular, which bad input need not wait for.

    return describe_fibre(named, sigma, in_model)


def _of_point(named: NamedGraph, text: str) -> FibreResult:
    return _describe(named, covariance_at(named.graph.n, read_point(text, named)), in_model=True)


def _of_matrix(named: NamedGraph, entries: list[list[Fraction]], path: str) -> FibreResult:
    if not positive_definite(sigma := fmpq_mat([list(map(exact, row)) for row in entries])):
        raise InputError(f"{path}: the matrix is not positive definite")
    return _describe(named, sigma, in_model=False)


def fibre(
    named: NamedGraph,
    covariance: str | os.PathLike[str] | None = None,
    *,
    at: str | None = None,
    decimal: str | None = None,
    timeout: float = 60.0,
) -> FibreResult:
    """Return the fibre of the matrix in the file `covariance`, or of the point `at`, such as "x -> y = 1/2"."""
    if (covariance is None) == (at is None):
        raise InputError("give either a file with a covariance matrix or a parameter point (--at)")
    with closing(Worker()) as worker:
        try:
            # Exact arithmetic on a large matrix is slow too, so it runs where the time limit holds.
            if covariance is None:
                return worker.run(timeout, _of_point, named, at)
            # The file is read here, since the worker cannot see this process's pipes.
            entries = read_covariance(covariance, named.names, decimal)
            return worker.run(timeout, _of_matrix, named, entries, str(covariance))
        except LimitReached as limit:
            raise LimitReached(f"the fibre is undecided: {limit}") from limit
