"""Read and write a point of a mixed graph's model as text, such as `x -> y = 1/2, y = 2`."""

import re
from collections.abc import Sequence
from fractions import Fraction

from census.errors import InputError, excerpt
from census.formats.edges import QUOTED, name_text, read_edges
from census.graph.mixed import Edge, NamedGraph
from census.model.rational import RationalPoint, moments_of, positive_definite

_NUMBER = r"[-+]?(?:\d{1,500}/[1-9]\d{0,500}|(?:\d{1,500}(?:\.\d{0,500})?|\.\d{1,500})(?:[eE][-+]?\d{1,2})?)"


_ASSIGNMENT = re.compile(rf'((?:{QUOTED}|[^="])++)=\s*({_NUMBER})[ \t]*(?:[,;\r\n]\s*|$)')


def point_text(point: RationalPoint, names: Sequence[str]) -> str:
    """Write a point as the text that `read_point` reads."""
    shown = [name_text(name) for name in names]
    parts = [f"{shown[a]} -> {shown[b]} = {value}" for (a, b), value in sorted(point.coefficients.items())]
    covariances = sorted(point.covariances.items())
    parts += [f"{shown[a]} <-> {shown[b]} = {value}" for (a, b), value in covariances if a != b]
    return ", ".join(parts + [f"{shown[a]} = {value}" for (a, b), value in covariances if a == b])


def read_point(text: str, named: NamedGraph) -> RationalPoint:
    """Read text such as `x -> y = 1/2, x <-> y = 0.3, y = 2`. An error variance that is left out is 1."""
    graph, point = named.graph, RationalPoint({}, {})
    rest = text.strip()
    while rest:
        if not (found := _ASSIGNMENT.match(rest)):
            raise InputError(
                f"{excerpt(rest)} is not of the form `x -> y = 1/2`, `x <-> y = 0.3` or `y = 2`, "
                "with no denominator of 0 and no exponent beyond 99"
            )
        (parameter, value), rest = found.groups(), rest[found.end() :]
        is_coefficient, edge = _parameter(parameter, named)
        values = point.coefficients if is_coefficient else point.covariances
        if edge in values:
            raise InputError(f"{excerpt(parameter)} has two values")
        values[edge] = Fraction(value)
    for edges, given, mark in (
        (graph.directed, point.coefficients, "->"),
        (graph.bidirected, point.covariances, "<->"),
    ):
        if absent := [f"{named.names[a]} {mark} {named.names[b]}" for a, b in edges if (a, b) not in given]:
            raise InputError(f"the point has no value for {', '.join(absent)}")
    for node in range(graph.n):
        point.covariances.setdefault((node, node), Fraction(1))
    if not positive_definite((moments := moments_of(graph.n, point)).errors):
        raise InputError("the point's error covariance matrix is not positive definite; raise its variances")
    if moments.structure.det() == 0:
        raise InputError("the point's cycles have no equilibrium: I − Λ is singular")
    return point


def _parameter(text: str, named: NamedGraph) -> tuple[bool, Edge]:
    """Return whether the text names a coefficient, and its place in Λ or Ω."""
    part = read_edges(text)
    nodes = [named.names.index(name) for name in part.names if name in named.names]
    edges = [*part.graph.directed, *part.graph.bidirected]
    if len(nodes) == len(part.names) == len(edges) + 1:
        if not edges:
            return False, (nodes[0], nodes[0])
        a, b = (nodes[end] for end in edges[0])
        if len(edges) == 1 and (named.graph.parents if part.graph.directed else named.graph.siblings)[b] >> a & 1:
            return (True, (a, b)) if part.graph.directed else (False, (min(a, b), max(a, b)))
    raise InputError(f"{excerpt(text)} is not one edge or node of the graph")
