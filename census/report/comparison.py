"""The comparison of two models on the same node names, as plain data. What a limit stops is null and `undecided`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from census.constraints import contrast, same_model
from census.constraints.implications import local_independences
from census.constraints.live_ideal import codimension
from census.constraints.minors import Minor
from census.errors import InputError, LimitReached
from census.formats.edges import graph_record
from census.graph.label import pair_count
from census.graph.mixed import MixedGraph, NamedGraph
from census.identify.degree import parameter_count
from census.identify.equivalence import same_ideal
from census.identify.rational import point_text
from census.report.record import Record
from census.report.sections.constraints import IN_PROCESS_NODES, degrees_of_freedom
from census.report.sections.ideal import ideal_of
from census.report.statements import listed, names_of
from census.report.subject import DEFAULT_TIMEOUT, Subject
from census.store.reader import Census
from census.store.tables.graphs import permutation_text
from census.worker import Budget, Worker

SIDES = ("first", "second")
# On up to this many nodes, searches among minors take milliseconds and need no worker.
_SEARCHED_IN_PROCESS = 7
# The value of a search that a limit stopped; None means that it found nothing.
_STOPPED: Any = object()


def _attempt(subject: Subject, function: Callable[..., Any], *arguments: Any, in_process: int = 0) -> Any:
    """The function's value or `_STOPPED`. Graphs of more than `in_process` nodes go to the worker."""
    try:
        if subject.graph.n <= in_process:
            return function(*arguments)
        return subject.attempt(function, *arguments, share=0.5)
    except LimitReached:
        return _STOPPED


def _is_subgraph(graph: MixedGraph, other: MixedGraph) -> bool:
    masks = zip(graph.parents + graph.siblings, other.parents + other.siblings, strict=True)
    return not any(ours & ~theirs for ours, theirs in masks)


@dataclass
class _Side:
    """What one model's constraints say of the other model, when the two ideals are not known to be equal."""

    own: Subject
    other: Subject

    @cached_property
    def freedom(self) -> int | None:
        if self.own.graph.n <= IN_PROCESS_NODES:
            return degrees_of_freedom(self.own)
        freedom = _attempt(self.own, codimension, self.own.graph)
        return None if freedom is _STOPPED else freedom

    @cached_property
    def plainly_holds_other(self) -> bool:
        graph = self.own.graph
        if _is_subgraph(self.other.graph, graph):
            return True
        return parameter_count(graph) >= pair_count(graph.n + 1) and self.freedom == 0

    @cached_property
    def independence(self) -> Minor | None:
        if self.plainly_holds_other:
            return None
        return _attempt(
            self.own, contrast.own_independence, self.own.graph, self.other.graph, in_process=_SEARCHED_IN_PROCESS
        )

    @cached_property
    def holds_other(self) -> bool:
        """Whether the graphs alone show it, as they do if independences cut this model out and the other has them."""
        if self.plainly_holds_other:
            return True
        graph = self.own.graph
        if self.independence is not None or not graph.acyclic:
            return False
        found = _attempt(self.own, local_independences, graph, in_process=IN_PROCESS_NODES)
        return found is not _STOPPED and found[1] == self.freedom

    @cached_property
    def minor(self) -> Minor | None:
        if isinstance(self.independence, Minor):
            return self.independence
        if self.holds_other:
            return None
        return _attempt(self.own, contrast.own_minor, self.own.graph, self.other.graph, in_process=_SEARCHED_IN_PROCESS)

    @cached_property
    def constraint(self) -> Record | None:
        """A polynomial that vanishes on this model and not on the other."""
        if isinstance(self.minor, Minor):
            rows, columns = (names_of(self.own.named, side) for side in self.minor)
            return {"polynomial": contrast.minor_formula(self.minor), "rows": rows, "columns": columns}
        return None if self.holds_other else self._generator()

    def _generator(self) -> Record | None:
        ideal = self.own.shared(ideal_of)
        if not ideal or ideal["status"] != "complete":
            return _STOPPED
        texts, other = ideal["generators"], self.other.graph
        place = _attempt(self.own, contrast.first_not_vanishing, texts, other, in_process=IN_PROCESS_NODES)
        if place in (None, _STOPPED):
            return place
        return {"polynomial": texts[place], "degree": ideal["degrees"][place], "terms": ideal["terms"][place]}


def _aligned(first: NamedGraph, second: NamedGraph) -> NamedGraph:
    """The second graph with its nodes in the order of the first."""
    lone = [
        [name for name in ours.names if name not in theirs.names] for ours, theirs in ((first, second), (second, first))
    ]
    if any(lone):
        faults = [f"only the {side} has {listed(names)}" for side, names in zip(SIDES, lone, strict=True) if names]
        raise InputError(f"the graphs need the same nodes, but {' and '.join(faults)}; a bare name adds a node")
    return NamedGraph(second.graph.induced(list(map(second.names.index, first.names))), first.names, second.notes)


def _same_ideal(sides: list[_Side]) -> bool | None:
    first, second = (side.own for side in sides)
    if first.class_id and second.class_id:
        between = permutation_text([second.to_class[node] for node in first.from_class])
        return first.class_id == second.class_id and between in first.stored_for_class("classes")[0]["symmetries"]
    if first.graph == second.graph:
        return True
    # On large graphs an independence is found far sooner than a dimension.
    if first.graph.n > contrast.ALL_SETS_NODES and any(isinstance(side.independence, Minor) for side in sides):
        return False
    with suppress(LimitReached):
        if first.graph.n <= _SEARCHED_IN_PROCESS:
            return same_ideal(first.graph, second.graph, quick=True)
    answer = _attempt(first, same_ideal, first.graph, second.graph)
    return None if answer is _STOPPED else answer


def _same_model(first: Subject, second: Subject) -> tuple[str, str, Record | None]:
    """For graphs with one ideal: the verdict, its grounds, and the point that shows a `no`."""
    graphs = first.graph, second.graph
    if graphs[0] == graphs[1]:
        return "yes", "the graphs are the same", None
    if all(
        _attempt(first, same_model.fills_variety, graph, in_process=_SEARCHED_IN_PROCESS) is True for graph in graphs
    ):
        return "yes", "each graph is, or contains, a globally identifiable one with this ideal", None
    if all(_attempt(first, same_model.nearly_fills_variety, graph) is True for graph in graphs):
        return "up_to_null_set", "each graph is, or contains, one of odd degree with this ideal", None
    for side, (graph, other) in zip(SIDES, (graphs, graphs[::-1]), strict=True):
        if (point := _attempt(first, same_model.point_outside, graph, other)) not in (None, _STOPPED):
            grounds = f"an open set of the {side} model's covariance matrices has no real parameters in the other graph"
            return "no", grounds, {"model": side, "parameters": point_text(point, first.named.names)}
    return "undecided", "the ideals agree, but the models may differ in inequalities", None


def _agree(sides: list[_Side], search: Callable[[_Side], Any]) -> bool | None:
    """Whether neither model has a constraint of some kind that the other lacks."""
    if any(search(side) not in (None, _STOPPED) for side in sides):
        return False
    return True if all(search(side) is None for side in sides) else None


def _holds_other(side: _Side, other: _Side, equal: bool | None) -> bool | None:
    if side.constraint is not _STOPPED:
        return side.constraint is None
    if side.freedom is not None and other.freedom is not None and side.freedom >= other.freedom:
        return False if side.freedom > other.freedom else equal
    return None


def compare(
    first: NamedGraph, second: NamedGraph, census: Census, worker: Worker, timeout: float = DEFAULT_TIMEOUT
) -> Record:
    """Polynomials number the nodes as `first` does. One model is in another if it satisfies that one's ideal."""
    subjects = [Subject(named, census, worker, requested=("ideal",)) for named in (first, _aligned(first, second))]
    subjects[0].budget = subjects[1].budget = Budget(worker, timeout)
    sides = [_Side(*subjects), _Side(*subjects[::-1])]
    equal = _same_ideal(sides)
    markov = equal or _agree(sides, lambda side: side.independence)
    trek = equal or (False if markov is False else _agree(sides, lambda side: side.minor))
    second_in_first, first_in_second = (equal or _holds_other(a, b, equal) for a, b in (sides, sides[::-1]))
    if equal is None and (False in (second_in_first, first_in_second) or second_in_first and first_in_second):
        equal = bool(second_in_first and first_in_second)
    separating = [
        {"vanishes_on": name} | side.constraint
        for name, side in zip(SIDES, sides, strict=True)
        if equal is False and isinstance(side.constraint, dict)
    ]
    if equal:
        verdict, grounds, point = _same_model(*subjects)
    elif equal is None:
        verdict, grounds, point = "undecided", "the ideals could not be compared within the limits", None
    else:
        verdict, grounds, point = "no", "the ideals differ", None
    freedom = [side.freedom for side in sides]
    answers = {
        "same_ideal": equal,
        "markov_equivalent": markov,
        "trek_equivalent": trek,
        "first_in_second": first_in_second,
        "second_in_first": second_in_first,
        "separating_polynomials": separating if separating or equal else None,
    }
    return {
        **{name: graph_record(subject.named) for name, subject in zip(SIDES, subjects, strict=True)},
        "notes": [
            f"{name}: {note}" for name, named in zip(SIDES, (first, second), strict=True) for note in named.notes
        ],
        "degrees_of_freedom": freedom,
        **answers,
        "same_model": verdict,
        "grounds": grounds,
        "separating_point": point,
        "undecided": ["degrees_of_freedom"] * (None in freedom) + [key for key in answers if answers[key] is None],
    }
