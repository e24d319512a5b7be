"""Find all real parameters with a given covariance matrix, by rounding it to rationals and solving exactly."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from census.fitting.graph_objective import GraphObjective
from census.fitting.precision import is_precise, precise
from census.graph.mixed import Edge, MixedGraph
from census.model.moments import Moments

# Calls a function in the worker, or raises LimitReached.
Attempt: TypeAlias = Callable[..., Any]


def _rounded(matrix: np.ndarray) -> np.ndarray:
    """Return the entries as fractions. Zeros stay exact."""
    unit = 2 ** (160 if is_precise(matrix) else 48)
    numerators = [int((entry * unit + 0.5).mid().floor().unique_fmpz()) for entry in precise(matrix).flat]
    return np.array([Fraction(numerator, unit) for numerator in numerators]).reshape(matrix.shape)


def solve_rounded(graph: MixedGraph, structure: np.ndarray, errors: np.ndarray) -> list[dict[Edge, float]] | None:
    """Return every real Λ with the covariance matrix of I − Λ and Ω, whose entries are fractions."""
    from census.identify.real import real_coefficients
    from census.model.rational import RationalPoint, covariance_at

    entries = [(a, b) for a in range(graph.n) for b in range(a, graph.n)]
    point = RationalPoint(
        {edge: -structure[edge] for edge in graph.directed}, {entry: errors[entry] for entry in entries}
    )
    return real_coefficients(graph, covariance_at(graph.n, point))


def equal_fits(objective: GraphObjective, moments: Moments, attempt: Attempt) -> list[np.ndarray] | None:
    """Return the real parameters with the covariance matrix of `moments`, or None if the fibre is not finite."""
    solved = attempt(solve_rounded, objective.graph, _rounded(moments.structure), _rounded(moments.errors))
    if solved is None:
        return None
    solutions = []
    for coefficients in solved:
        other = np.eye(objective.graph.n)
        other[objective.tails, objective.heads] = [-coefficients[edge] for edge in objective.graph.directed]
        change = moments.paths @ other
        solutions.append(objective.values(-other, change.T @ moments.errors @ change))
    return solutions
