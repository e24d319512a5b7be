"""Write the constraints as determinants of small matrices, from the census or from the graph itself."""

from collections.abc import Collection, Sequence
from typing import TypedDict

from census.algebra.formula import Formula
from census.constraints.determinants import Determinants, Entry, formula, length
from census.graph.label import decode
from census.graph.mixed import MixedGraph
from census.report.section import Findings, Section, keys_of
from census.report.subject import Subject

# All the matrices together may hold this many covariances and zeros, in a quick lookup and in a thorough one.
_QUICK_LENGTH, _THOROUGH_LENGTH = 2_000, 200_000
# Up to this size a graph that the half-trek criterion fails on is replaced by a subgraph with the same constraints.
_LARGEST_THINNED = 30


class MinorEntry(TypedDict):
    """This stands for det Σ[rows, columns], with the variables in this order."""

    rows: list[str]
    columns: list[str]


class DeterminantEntry(TypedDict):
    """The determinant of `matrix` is zero. An entry None stands for 0."""

    matrix: list[list[MinorEntry | None]]
    formula: Formula


class DeterminantList(TypedDict):
    """A `complete` list has an equation for each degree of freedom. `omitted` counts those past the limit."""

    equations: list[DeterminantEntry]
    complete: bool
    omitted: int


class DeterminantKeys(TypedDict, total=False):
    determinants: DeterminantList | None


def _solved(subject: Subject) -> tuple[Determinants, bool]:
    """Return the determinants of a graph with the model's constraints, and whether they are all of them."""
    if row := subject.class_row("determinants"):
        return Determinants(decode(row["graph"])), True
    graph = subject.graph
    if (found := Determinants(graph)).complete or graph.n > _LARGEST_THINNED:
        return found, found.complete
    from census.constraints.computed_ideal import thinned
    from census.identify.degree import codimension

    if not codimension(graph):
        return Determinants(MixedGraph.from_edges(1)), True
    found = max(Determinants(thinned(graph)), found, key=lambda each: each.complete)
    return found, found.complete


def _named(entry: Entry, names: Sequence[str]) -> MinorEntry:
    return MinorEntry(rows=[names[node] for node in entry.rows], columns=[names[node] for node in entry.columns])


def _compute(subject: Subject, keys: Collection[str]) -> Findings:
    (found, complete), names = _solved(subject), subject.named.names
    images = subject.from_class if subject.class_row("determinants") else range(subject.graph.n)
    room, equations = _THOROUGH_LENGTH if subject.thorough else _QUICK_LENGTH, list[DeterminantEntry]()
    for pair in found.pairs():
        if found.order(*pair) ** 2 > room:
            break
        square = [
            [entry and Entry(*(tuple(images[node] for node in side) for side in entry)) for entry in row]
            for row in found.square(*pair)
        ]
        room -= length(square)
        matrix = [[_named(entry, names) if entry else None for entry in row] for row in square]
        equations.append({"matrix": matrix, "formula": formula(square)})
    omitted = found.count - len(equations)
    listed = DeterminantList(equations=equations, complete=complete and not omitted, omitted=omitted)
    return Findings(DeterminantKeys(determinants=listed))


SECTIONS = (Section(keys_of(DeterminantKeys), _compute),)
