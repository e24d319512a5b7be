"""List the models on the same variables that imply the same equations: from the census, or else by a search."""

from collections.abc import Collection, Iterable
from typing import TypedDict

from census.criteria.global_id import is_injective
from census.equivalence.alternatives import alternatives, edge_count
from census.graph.canonical import bit_images, relabel_code, relabellings
from census.graph.label import decode, encode
from census.graph.mixed import Edge, MixedGraph
from census.report.section import Findings, Section, is_any_model, keys_of
from census.report.subject import Subject
from census.store.tables.class_properties import LISTED_MEMBERS

# A thorough search may do the first amount of work. A quick one may earn up to the second by its discoveries.
_THOROUGH_WORK, _QUICK_RESERVE = 2_500_000, 200_000


class Edges(TypedDict):
    directed: list[list[str]]
    bidirected: list[list[str]]


class Equivalents(TypedDict):
    """docs/constraints.md explains these keys, of which the first four are known only for a graph in the census."""

    total: int | None
    fewest_edges: int | None
    sparsest: int | None
    common_edges: Edges | None
    graphs: list[Edges]
    same_model: list[bool | None]
    complete: bool | None
    search_finished: bool
    dags: int | None
    reversible: list[list[str]]
    as_covariance: list[list[str]]
    as_path: list[list[str]]


class EquivalentKeys(TypedDict, total=False):
    equivalents: Equivalents | None


def _first_members(subject: Subject, stored: list[int], into_users: int) -> list[int]:
    """Return the stored members, each with its images under the automorphisms, lest labels decide the cut."""
    assert subject.canonical
    table, own = bit_images(subject.graph.n), encode(subject.graph)
    automorphisms = []
    if subject.canonical.automorphisms > 1:
        automorphisms = [number for number in range(1, len(table)) if relabel_code(own, table, number) == own]
    codes: dict[int, None] = {}
    for code in stored:
        if len(codes) >= LISTED_MEMBERS:
            break
        member = relabel_code(code, table, into_users)
        images = [member, *(relabel_code(member, table, number) for number in automorphisms)]
        codes |= dict.fromkeys(sorted(images, reverse=True))
    return list(codes)


def _compute(subject: Subject, keys: Collection[str]) -> Findings:
    model, row = subject.model, subject.class_row("class_properties") or {}

    def pairs(edges: Iterable[Edge]) -> list[list[str]]:
        return [[model.names[a], model.names[b]] for a, b in edges]

    def record(graph: MixedGraph) -> Edges:
        return Edges(directed=pairs(graph.directed), bidirected=pairs(graph.bidirected))

    stored, common = [], None
    if row:
        into_users = relabellings(model.n).index(subject.from_class)
        stored = list(map(decode, _first_members(subject, row["first_members"], into_users)))
        common = record(decode(relabel_code(row["common_graph"], bit_images(model.n), into_users)))
    sparsest = [graph for graph in stored if edge_count(graph) == row["fewest_edges"]]
    work = min(5000 + 30 * model.n**2, _QUICK_RESERVE)
    if subject.thorough and not row:
        work = round(_THOROUGH_WORK * subject.effort)
    found = alternatives(model, work, _QUICK_RESERVE, sparsest)
    graphs, injective = stored or found.graphs, is_injective(model.diagram)
    equivalents = Equivalents(
        total=row.get("labelled_members"),
        fewest_edges=row.get("fewest_edges"),
        sparsest=row.get("sparsest_members"),
        common_edges=common,
        graphs=list(map(record, graphs)),
        same_model=[graph == model.diagram or injective and is_injective(graph) or None for graph in graphs],
        complete=len(graphs) == row["labelled_members"] if row else None,
        search_finished=found.finished,
        dags=found.dags,
        reversible=pairs(found.reversible),
        as_covariance=pairs(found.as_covariance),
        as_path=pairs(found.as_path),
    )
    return Findings(EquivalentKeys(equivalents=equivalents))


SECTIONS = (Section(keys_of(EquivalentKeys), _compute, is_any_model),)
