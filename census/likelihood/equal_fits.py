"""All real parameters with a given covariance matrix, by rounding the problem to rationals and solving it exactly."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from census.graph.mixed import Edge, MixedGraph
from census.likelihood.optimise import Objective

# Calls a function in the worker, or raises LimitReached.
Attempt: TypeAlias = Callable[..., Any]


def solve_rounded(graph: MixedGraph, structure: np.ndarray, errors: np.ndarray) -> list[dict[Edge, float]] | None:
    """Every real Λ with the covariance matrix of I − Λ and Ω, once those are rounded. Zeros stay exact."""
    from census.identify.rational import Point, covariance_at
    from census.identify.real import real_coefficients

    def rounded(entries: np.ndarray, places: Iterable[Edge]) -> dict[Edge, Fraction]:
        return {place: Fraction(round(float(entries[place]) * 2**48), 2**48) for place in places}

    entries = [(a, b) for a in range(graph.n) for b in range(a, graph.n)]
    point = Point(rounded(-structure, graph.directed), rounded(errors, entries))
    return real_coefficients(graph, covariance_at(graph.n, point))


def equal_fits(
    objective: Objective, structure: np.ndarray, errors: np.ndarray, attempt: Attempt
) -> list[np.ndarray] | None:
    """The real parameters with the covariance matrix of I − Λ and Ω; None if the fibre is not finite."""
    solved = attempt(solve_rounded, objective.graph, structure, errors)
    if solved is None:
        return None
    paths, solutions = np.linalg.inv(structure), []
    for coefficients in solved:
        other = np.eye(objective.graph.n)
        other[objective.tails, objective.heads] = [-coefficients[edge] for edge in objective.graph.directed]
        change = paths @ other
        solutions.append(objective.values(-other, change.T @ errors @ change))
    return solutions
