"""Give the columns of `graphs`: from the census if it has the graph, and else from the kernels that built it."""

from collections.abc import Callable, Collection
from typing import Any, TypedDict

from census.errors import LimitReached
from census.formats.edges import edge_text
from census.graph.label import decode, pair_count
from census.graph.mixed import NamedGraph
from census.report.placement import placement
from census.report.section import Findings, Section
from census.report.subject import Subject
from census.store.tables.graphs import permutation_text


class IdentificationKeys(TypedDict, total=False):
    id: int | None
    nodes: int
    num_directed: int
    num_bidirected: int
    automorphisms: int | None
    edges: str | None
    acyclic: bool
    simple: bool | None
    ancestral: bool | None
    dimension: int | None
    degrees_of_freedom: int | None
    globally_identifiable: bool | None
    finite_to_one: bool | None
    degree: int | None
    degree_up_to_sign: int | None
    generically_identifiable: bool | None
    htc: str | None
    class_id: int | None
    class_permutation: str | None


def _column(subject: Subject, key: str) -> Any:
    row = subject.row or subject.graph_row("six_node_inconclusive")
    if row and not (key == "generically_identifiable" and row[key] is None):
        return row[key]
    from census.report.computed_columns import PROPERTIES

    return PROPERTIES[key](subject)


def dimension_of(subject: Subject) -> int:
    """Return the dimension of a mixed graph's covariance matrices, or raise LimitReached."""
    return _column(subject, "dimension")


def degrees_of_freedom(subject: Subject) -> int:
    """Return the degrees of freedom of a mixed graph, or raise LimitReached."""
    return pair_count(subject.graph.n + 1) - dimension_of(subject)


def _edges(subject: Subject) -> str:
    """Write the edges as `graphs` does. Beyond the sizes with ids, the user's nodes are numbered in their order."""
    return edge_text(NamedGraph.numbered(decode(subject.canonical.id) if subject.canonical else subject.graph))


_DERIVED: dict[str, Callable[[Subject], Any]] = {
    "edges": _edges,
    "class_id": lambda subject: (found := subject.shared(placement)) and found.class_id,
    "class_permutation": lambda subject: (found := subject.shared(placement)) and permutation_text(found.images),
    # Free means add as many dimensions as moments.
    "dimension": lambda subject: dimension_of(subject) + subject.graph.n * subject.model.has_means,
    "degrees_of_freedom": degrees_of_freedom,
    "degree_up_to_sign": lambda subject: _column(subject, "degree"),
}


def _columns(subject: Subject, keys: Collection[str]) -> Findings:
    values, stopped = {}, {}
    for key in keys:
        try:
            values[key] = _DERIVED[key](subject) if key in _DERIVED else _column(subject, key)
        except LimitReached as limit:
            values[key], stopped[key] = None, limit
    return Findings(values, stopped)


_SHAPE = ("id", "nodes", "num_directed", "num_bidirected", "edges", "acyclic", "simple", "ancestral")
SECTIONS = (
    Section((*_SHAPE, "class_id", "class_permutation", "globally_identifiable"), _columns, instant=True),
    Section(("finite_to_one",), _columns, share=0.9),
    Section(("dimension", "degrees_of_freedom"), _columns),
    Section(("degree", "degree_up_to_sign"), _columns, needs=("finite_to_one",), share=0.9),
)
# Few users need these, so they come after the sections that answer a user's question.
LATER_SECTIONS = (
    Section(("htc",), _columns),
    Section(("automorphisms",), _columns),
    Section(("generically_identifiable",), _columns, needs=("degree",)),
)
