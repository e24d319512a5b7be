"""Find the smallest changes that identify a model. A mixed graph gets them for each of its mixed components."""

from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, Any, TypedDict

from census.errors import LimitReached
from census.graph.canonical import canonical
from census.graph.decompose import Component, mixed_components
from census.graph.edges import AnyEdge
from census.graph.label import LARGEST_CLASSIFIED
from census.graph.mixed import Edge, MixedGraph
from census.identify.degree import has_degree_one
from census.identify.solutions import UNDECIDED
from census.kernels.bits import mask_of, members
from census.report.canonical_labels import OwnLabels, own_labels
from census.report.entries import CellName, cell_name
from census.report.section import Findings, Section, is_beyond_mixed_graphs, keys_of
from census.report.sections.general import limit_of, verdict_of
from census.report.subject import Subject
from census.store.reader import Census

if TYPE_CHECKING:
    from census.identify.smallest import Change, Repairs


class Choices(TypedDict):
    """Each of `sets` is a repair, and none has fewer changes than `at_least`.

    The last `removing_effect` of them leave no path for an effect that was asked about.
    """

    sets: list[list[Any]]
    at_least: int
    smallest: bool
    complete: bool
    removing_effect: int


class ComponentRepairs(TypedDict):
    """The sets of `remove` hold a `CellName` for each edge, and those of `instrument` names of variables."""

    nodes: list[str]
    remove: Choices
    instrument: Choices


class ChangeEntry(TypedDict):
    """A change fixes `parameters` at `value`, equates or drops them, or gives `variable` an indicator or instrument."""

    kind: str
    parameters: list[CellName]
    value: float | None
    variable: str | None


class ModelRepair(TypedDict):
    """This is an `identify.general.repairs.Repair` in the user's names, with the repaired model in lavaan's syntax."""

    changes: list[ChangeEntry]
    smallest: bool
    whole: bool
    removes_effect: bool
    model: str | None


class RepairKeys(TypedDict, total=False):
    repairs: list[ComponentRepairs] | list[ModelRepair] | None


def _harm(subject: Subject, removed: Collection[Edge]) -> int:
    """Return 2 if removing these edges cuts every path of an effect asked for, 1 if it cuts some, and else 0."""
    graph, harm = subject.model.diagram, 0
    for cause, outcome in subject.question.effects:
        if any(graph.descendants[cause] >> tail & graph.ancestors[outcome] >> head & 1 for tail, head in removed):
            rest = MixedGraph.from_edges(graph.n, set(graph.directed).difference(removed), ())
            harm = max(harm, 1 if rest.descendants[cause] >> outcome & 1 else 2)
    return harm


def _of_model(subject: Subject, keys: Collection[str]) -> Findings:
    from census.formats.write import write_text
    from census.identify.general.repairs import Repair, repairs

    model, verdict = subject.model, verdict_of(subject)
    if verdict.identified is None:
        raise limit_of(subject)

    def harm(repair: Repair) -> int:
        return _harm(subject, set(model.diagram.directed).difference(repair.model.diagram.directed))

    def entry(repair: Repair) -> ModelRepair:
        changes = [
            ChangeEntry(
                kind=change.kind,
                parameters=[cell_name(model, model.cells[place]) for place in change.cells],
                value=None if change.value is None else float(change.value),
                variable=None if change.variable is None else model.names[change.variable],
            )
            for change in repair.changes
        ]
        text = write_text(repair.model, "lavaan") if subject.question.formulas else None
        return ModelRepair(
            changes=changes, smallest=repair.smallest, whole=repair.whole, removes_effect=harm(repair) == 2, model=text
        )

    # Few would know the strength of a hidden cause, so there the repairs that need no number come first.
    hidden_causes = bool(model.latent) and not any(cell.loading for cell in model.cells)
    numeric = ("fix", "equate") if hidden_causes else ()
    found = sorted(
        repairs(verdict, subject.effort), key=lambda each: (harm(each), any(c.kind in numeric for c in each.changes))
    )
    if not found and not verdict.identified:
        raise LimitReached("no repair was found within the limit on work")
    return Findings(RepairKeys(repairs=list(map(entry, found))))


def _of_components(subject: Subject, keys: Collection[str]) -> Findings:
    if subject.row and subject.row["degree"] == 1:
        return Findings(RepairKeys(repairs=[]))
    own = subject.shared(own_labels)
    parts = [_part(subject, own, component) for component in _unidentified(own)]
    return Findings(RepairKeys(repairs=sorted(parts, key=lambda part: subject.named.names.index(part["nodes"][0]))))


def _unidentified(own: OwnLabels) -> list[Component]:
    degrees = own.degrees.coefficients
    doubtful = mask_of(head for (_, head), degree in degrees.items() if degree != 1)
    if not doubtful:
        return []
    failing = mask_of(head for (_, head), degree in degrees.items() if degree not in (1, UNDECIDED))
    components = [component for component in mixed_components(own.graph) if component.block & doubtful]
    if any(not component.block & failing for component in components):
        raise own.limit or LimitReached("it is undecided whether a component is identified")
    return components


def _has_degree_one(census: Census, graph: MixedGraph) -> bool:
    row = census.row("graphs", canonical(graph).id) if graph.n <= LARGEST_CLASSIFIED else None
    return row["degree"] == 1 if row else has_degree_one(graph)


def _part(subject: Subject, own: OwnLabels, component: Component) -> ComponentRepairs:
    from census.identify.repairs import repair

    nodes, position = component.nodes, {name: own.labels[node] for node, name in enumerate(own.names)}
    removals, instruments = repair(component, own.degrees, partial(_has_degree_one, subject.census), subject.effort)

    def edge(removal: AnyEdge) -> CellName:
        a, b, directed = removal
        return {"kind": "directed" if directed else "bidirected", "nodes": own.named_pair(nodes[a], nodes[b], directed)}

    def place(edge: CellName) -> tuple[bool, int, int]:
        return edge["kind"] != "directed", position[edge["nodes"][0]], position[edge["nodes"][1]]

    def harm(edges: list[CellName]) -> int:
        return _harm(subject, [(tail, head) for bidirected, tail, head in map(place, edges) if not bidirected])

    remove = _sets(removals, edge, place)
    if subject.question.effects:
        remove["sets"].sort(key=harm)
        remove["removing_effect"] = list(map(harm, remove["sets"])).count(2)
    return {
        "nodes": sorted((own.names[node] for node in members(component.block)), key=position.__getitem__),
        "remove": remove,
        "instrument": _sets(instruments, lambda node: own.names[nodes[node]], position.__getitem__),
    }


def _sets(found: "Repairs[Change]", named: Callable[["Change"], Any], key: Callable[[Any], Any]) -> Choices:
    sets = [sorted(map(named, changes), key=key) for changes in found.sets]
    sets.sort(key=lambda changes: list(map(key, changes)))
    return Choices(
        sets=sets, at_least=found.at_least, smallest=found.smallest, complete=found.complete, removing_effect=0
    )


SECTIONS = (
    Section(keys_of(RepairKeys), _of_components),
    Section(keys_of(RepairKeys), _of_model, is_beyond_mixed_graphs, needs=("finite_to_one",)),
)
