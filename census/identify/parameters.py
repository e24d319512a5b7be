"""Count the values that each single parameter takes on a generic fibre."""

from dataclasses import dataclass

from census.graph.mixed import Edge, MixedGraph
from census.identify.degree import count, half_trek_unsolved
from census.identify.solutions import INFINITE, PARAMETERS, UNDECIDED


@dataclass(frozen=True)
class ParameterDegrees:
    """Each parameter has its number of values: None for infinitely many, and `UNDECIDED` at a limit.

    `errors` has the pairs (a, b) with a < b, and (a, a) for the variances.
    """

    coefficients: dict[Edge, int | None]
    errors: dict[Edge, int | None]

    @property
    def decided(self) -> bool:
        return UNDECIDED not in (*self.coefficients.values(), *self.errors.values())


def error_entries(graph: MixedGraph) -> list[Edge]:
    return sorted([*graph.bidirected, *((node, node) for node in range(graph.n))])


def half_trek_degrees(graph: MixedGraph) -> ParameterDegrees:
    """Return the degrees that the half-trek criterion alone decides."""
    unsolved = half_trek_unsolved(graph)
    return ParameterDegrees(
        {(tail, head): UNDECIDED if unsolved >> head & 1 else 1 for tail, head in graph.directed},
        {(a, b): UNDECIDED if unsolved & (1 << a | 1 << b) else 1 for a, b in error_entries(graph)},
    )


def parameter_degrees(graph: MixedGraph, quick: bool = False) -> ParameterDegrees:
    """Count the values of each parameter. What needs Singular can take any time, or stays undecided if `quick`."""
    if not half_trek_unsolved(graph):
        return half_trek_degrees(graph)
    for thorough in (False,) if quick else (False, True):
        counts = count(graph, PARAMETERS, thorough)
        degrees = ParameterDegrees(
            {(tail, head): _or_none(counts.coefficients[tail][head]) for tail, head in graph.directed},
            {(a, b): _or_none(counts.errors[a][b]) for a, b in error_entries(graph)},
        )
        if degrees.decided:
            break
    return degrees


def _or_none(values: int) -> int | None:
    return None if values == INFINITE else values
