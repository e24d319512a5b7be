"""A user's question about a fibre: reads the point or the matrix, and has the worker answer it."""

import os
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import Any

from flint import fmpq_mat

from census.errors import InputError, LimitReached
from census.graph.mixed import NamedGraph
from census.identify.rational import covariance_at, exact, positive_definite, read_point
from census.likelihood.data import read_covariance
from census.worker import Worker


def _describe(named: NamedGraph, given: Any, decimal: str | None) -> dict[str, Any]:
    # Exact arithmetic on a large matrix is slow too, so it runs where the time limit holds.
    if at_point := isinstance(given, str):
        sigma = covariance_at(named.graph.n, read_point(given, named))
        entries = [[Fraction(int(entry.p), int(entry.q)) for entry in row] for row in sigma.tolist()]
    else:
        entries = read_covariance(given, named.names, decimal)
        if not positive_definite(fmpq_mat([list(map(exact, row)) for row in entries])):
            raise InputError(f"{given}: the matrix is not positive definite")
    from census.likelihood.fibres import describe_fibre

    return describe_fibre(named, entries, at_point)


def fibre(
    named: NamedGraph,
    covariance: str | os.PathLike[str] | None = None,
    *,
    at: str | None = None,
    decimal: str | None = None,
    timeout: float = 60.0,
) -> dict[str, Any]:
    """The fibre of the matrix in the file `covariance`, or of the point `at`, such as "x -> y = 1/2, y = 2"."""
    if (covariance is None) == (at is None):
        raise InputError("give either a file with a covariance matrix or a parameter point (--at)")
    with closing(Worker()) as worker:
        try:
            return worker.run(timeout, _describe, named, at if covariance is None else Path(covariance), decimal)
        except LimitReached as limit:
            raise LimitReached(f"the fibre is undecided: {limit}") from limit
