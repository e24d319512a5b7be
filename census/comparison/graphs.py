"""Compare the equations of two mixed graphs on the same nodes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from census.comparison.result import Constraint, EquationVerdicts
from census.constraints import computed_ideal
from census.constraints.implications import local_independences
from census.constraints.minors import Minor
from census.equivalence import contrast, same_model
from census.equivalence.algebraic import has_parameters, same_ideal
from census.errors import LimitReached
from census.graph.label import pair_count
from census.graph.mixed import MixedGraph, inverse_permutation
from census.graph.structure import union_over
from census.identify.degree import parameter_count
from census.kernels.bits import members, size
from census.report.placement import known_class
from census.report.sections.ideal import ideal_of
from census.report.sections.identification import degrees_of_freedom
from census.report.statements import names_of
from census.report.subject import Subject
from census.store.tables.graphs import permutation_text

# On up to this many nodes, searches among minors take milliseconds and need no worker.
SEARCHED_IN_PROCESS = 7
# On up to this many nodes, a dimension and a list of independences need no worker either.
IN_PROCESS_NODES = 80
# A search returns this if a limit stopped it, and None if it found nothing.
STOPPED: Any = object()


def attempt(subject: Subject, function: Callable[..., Any], *arguments: Any, in_process: int = 0) -> Any:
    """Return the function's value or `STOPPED`. Graphs of more than `in_process` nodes go to the worker."""
    try:
        return subject.attempt(function, *arguments, share=0.5, here=subject.graph.n <= in_process)
    except LimitReached:
        return STOPPED


def solved(subject: Subject, function: Callable[..., bool], *graphs: MixedGraph) -> Any:
    """Return the verdict of a test on the fibre equations, or `STOPPED`. Small graphs first try without Singular."""
    try:
        return subject.quick_first(function, *graphs, share=0.5, here=subject.graph.n <= SEARCHED_IN_PROCESS)
    except LimitReached:
        return STOPPED


@dataclass
class _Side:
    """A side tests the `other` model against the constraints of its `own`, unless the two ideals are known to agree."""

    own: Subject
    other: Subject

    @cached_property
    def freedom(self) -> int | None:
        if self.own.graph.n <= IN_PROCESS_NODES:
            return self.own.known(degrees_of_freedom)
        freedom = attempt(self.own, computed_ideal.codimension, self.own.graph)
        return None if freedom is STOPPED else freedom

    @cached_property
    def plainly_holds_other(self) -> bool:
        graph = self.own.graph
        if same_model.union(graph, self.other.graph) == graph:
            return True
        return parameter_count(graph) >= pair_count(graph.n + 1) and self.freedom == 0

    @cached_property
    def independence(self) -> Minor | None:
        if self.plainly_holds_other:
            return None
        return attempt(
            self.own, contrast.own_independence, self.own.graph, self.other.graph, in_process=SEARCHED_IN_PROCESS
        )

    @cached_property
    def evidently_holds_other(self) -> bool:
        """Say whether the other is a subgraph, or has the independences that alone cut this model out."""
        if self.plainly_holds_other:
            return True
        graph = self.own.graph
        if self.independence is not None or not graph.acyclic:
            return False
        found = attempt(self.own, local_independences, graph, in_process=IN_PROCESS_NODES)
        return found is not STOPPED and found[1] == self.freedom

    @cached_property
    def minor(self) -> Minor | None:
        if isinstance(self.independence, Minor):
            return self.independence
        if self.evidently_holds_other:
            return None
        return attempt(self.own, contrast.own_minor, self.own.graph, self.other.graph, in_process=SEARCHED_IN_PROCESS)

    @cached_property
    def generator(self) -> Constraint | None:
        """Return the first generator of this model's ideal that the other model does not satisfy.

        If that ideal is beyond reach, an ancestral subgraph's may not be, and its constraints are this model's too.
        """
        graph = self.own.graph
        found = self._generator_of(self.own, range(graph.n))
        if found is not STOPPED or graph.n > computed_ideal.LARGEST_COMPUTED:
            return found
        ancestral = {union_over(graph.ancestors, nodes) for nodes in range(1 << graph.n)}
        # On fewer than 4 nodes every constraint is a minor.
        for nodes in (list(members(mask)) for mask in sorted(ancestral, key=size) if 4 <= size(mask) < graph.n):
            if isinstance(found := self._generator_of(self.own.induced(nodes), nodes), dict):
                return found
        return STOPPED

    def _generator_of(self, part: Subject, nodes: Sequence[int]) -> Constraint | None:
        ideal = part.known(ideal_of)
        if not ideal or ideal["generators"] is None:
            return STOPPED
        generators, other = [each.relabelled(nodes) for each in ideal["generators"]], self.other.graph
        place = attempt(self.own, contrast.first_not_vanishing, generators, other, in_process=IN_PROCESS_NODES)
        if place in (None, STOPPED):
            return place
        assert ideal["degrees"] and ideal["terms"]
        return Constraint(polynomial=generators[place], degree=ideal["degrees"][place], terms=ideal["terms"][place])

    @cached_property
    def equation(self) -> Constraint | None:
        """Return a fibre equation that the other model breaks. It needs no Gröbner basis, and None shows nothing."""
        plans = computed_ideal.plans_to_search(self.own.graph)
        found = attempt(self.own, computed_ideal.separating_equation, plans, self.other.graph) if plans else None
        if found in (None, STOPPED):
            return None
        return Constraint(polynomial=found[0], degree=found[1], terms=found[2])

    @cached_property
    def constraint(self) -> Constraint | None:
        """Return a polynomial that vanishes on this model and not on the other."""
        if isinstance(self.minor, Minor):
            rows, columns = (names_of(self.own.named, side) for side in self.minor)
            return {"polynomial": contrast.minor_formula(self.minor), "rows": rows, "columns": columns}
        if self.own.class_id and self.generator is not STOPPED:
            return self.generator
        return self.equation or self.generator

    def holds(self, other_freedom: int | None, equal: bool | None) -> bool | None:
        """Say whether the other model satisfies this one's ideal, by the cheapest test that tells."""
        if self.evidently_holds_other:
            return True
        if isinstance(self.minor, Minor):
            return False
        gap = None if self.freedom is None or other_freedom is None else self.freedom - other_freedom
        if gap is not None and (gap > 0 or gap == 0 and equal is False):
            return False
        if self.own.class_id and self.generator is not STOPPED:
            return self.generator is None
        graph, other = self.own.graph, self.other.graph
        if attempt(self.own, same_model.absorbs, graph, other, in_process=SEARCHED_IN_PROCESS) is True:
            return True
        if (solvable := solved(self.own, has_parameters, graph, other)) is True:
            return True
        # Elsewhere the other model may lie in this one's closure and still have no parameters in it.
        if solvable is False and fills_variety(self.own):
            return False
        if isinstance(self.equation, dict):
            return False
        if (
            graph.n <= computed_ideal.LARGEST_COMPUTED
            and attempt(self.own, same_model.reaches_supergraph, graph, other) is True
        ):
            return True
        return None if self.generator is STOPPED else self.generator is None


def fills_variety(subject: Subject) -> bool:
    return attempt(subject, same_model.fills_variety, subject.graph, in_process=SEARCHED_IN_PROCESS) is True


def _same_ideal(sides: list[_Side]) -> bool | None:
    first, second = (side.own for side in sides)
    if (ours := known_class(first)) and (theirs := known_class(second)):
        between = permutation_text([theirs.images[node] for node in inverse_permutation(ours.images)])
        symmetries = first.census.rows("classes", ours.class_id)[0]["symmetries"]
        return ours.class_id == theirs.class_id and between in symmetries
    if first.graph == second.graph:
        return True
    # On large graphs an independence is found far sooner than a dimension.
    if first.graph.n > contrast.ALL_SETS_NODES and any(isinstance(side.independence, Minor) for side in sides):
        return False
    answer = solved(first, same_ideal, first.graph, second.graph)
    return None if answer is STOPPED else answer


def _none_of(searches: list[Any]) -> bool | None:
    """Say whether none of the searches has anything to find."""
    if any(found not in (None, STOPPED) for found in searches):
        return False
    return None if STOPPED in searches else True


def _inclusions(sides: list[_Side]) -> tuple[bool | None, list[bool | None]]:
    """Say whether the ideals are equal, and for each model whether it holds the other."""
    if equal := _same_ideal(sides):
        return True, [True, True]
    first, second = sides
    holds = [first.holds(second.freedom, equal), second.holds(first.freedom, equal)]
    # The ideals are prime, so an inclusion between models of one dimension is an equality.
    if all(holds) or any(holds) and first.freedom is not None and first.freedom == second.freedom:
        return True, [True, True]
    if equal is False and any(holds):
        holds = list(map(bool, holds))
    return False if False in holds else equal, holds


def equation_verdicts(first: Subject, second: Subject) -> EquationVerdicts:
    sides = [_Side(first, second), _Side(second, first)]
    equal, holds = _inclusions(sides)
    # A model that holds the other has no constraint of its own.
    searched = [side for side, held in zip(sides, holds, strict=True) if not held]
    trek = _none_of([side.minor for side in searched])
    markov = trek or _none_of([side.independence for side in searched])
    found = [
        None if held or side.constraint is STOPPED else side.constraint for side, held in zip(sides, holds, strict=True)
    ]
    return EquationVerdicts([side.freedom for side in sides], equal, holds, markov, trek, found)
