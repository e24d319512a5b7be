"""Compare the models of two mixed graphs over the reals: by the census where it tells, and else by solving."""

from dataclasses import dataclass
from functools import cached_property

from census.comparison.graphs import SEARCHED_IN_PROCESS, STOPPED, attempt, fills_variety, solved
from census.comparison.result import SIDES, EquationVerdicts, ModelVerdicts, SeparatingPoint
from census.equivalence import same_model
from census.equivalence.algebraic import has_parameters
from census.formats.points import point_text
from census.graph.label import decode
from census.graph.mixed import MixedGraph, inverse_permutation
from census.model.rational import RationalPoint
from census.report.sections.extent import stored_model
from census.report.subject import Subject
from census.store.tables.graphs import permutation_text
from census.store.tables.real_models import PART, WHOLE


@dataclass
class _RealModel:
    subject: Subject

    def __post_init__(self) -> None:
        self.stored = stored_model(self.subject)
        self.extent = self.stored and self.stored.extent

    @cached_property
    def whole(self) -> bool:
        return self.extent == WHOLE if self.extent else fills_variety(self.subject)

    @cached_property
    def fills(self) -> bool:
        """Say whether the model is known to be almost all of its variety."""
        if self.extent:
            return self.extent != PART
        return self.whole or solved(self.subject, same_model.may_have_boundary, self.subject.graph) is False

    @cached_property
    def lean(self) -> MixedGraph:
        """Return a graph with the same model up to a null set, and as few spare parameters as are known."""
        if self.stored and self.stored.images:
            return decode(self.stored.row["representative"]).relabel(inverse_permutation(self.stored.images))
        graph = self.subject.graph
        found = attempt(self.subject, same_model.reduced, graph, in_process=SEARCHED_IN_PROCESS)
        return graph if found is STOPPED else found


def _stored_agreement(first: _RealModel, second: _RealModel) -> bool | None:
    """For graphs with one ideal, say whether the census has their models as equal or as different."""
    ours, theirs = first.stored, second.stored
    if not (ours and theirs and ours.images and theirs.images):
        return None
    if ours.row == theirs.row:
        between = [theirs.images[node] for node in inverse_permutation(ours.images)]
        return permutation_text(between) in ours.row["symmetries"] or None
    return False if ours.row["model_class_id"] and theirs.row["model_class_id"] else None


def _within(inner: _RealModel, outer: _RealModel, equal: bool) -> bool | RationalPoint | None:
    """Say whether almost all of a model is in another whose equations it satisfies; a point shows that it is not."""
    graph, other = inner.subject.graph, outer.subject.graph
    if same_model.union(graph, other) == other or (outer.fills if equal else outer.whole):
        return True
    if not equal and solved(inner.subject, has_parameters, other, graph) is False:
        return False
    # A null set of the outer model may hold all of a smaller one, so only the graph itself will do there.
    found = attempt(
        inner.subject, same_model.lies_within, graph, outer.lean if equal else other, inner.lean if equal else None
    )
    if found is None or found is STOPPED:
        return False if equal and outer.extent == PART and inner.fills else None
    return found


def model_verdicts(first: Subject, second: Subject, equations: EquationVerdicts) -> ModelVerdicts:
    ours, theirs = models = _RealModel(first), _RealModel(second)
    found = ModelVerdicts(same_model="no", grounds="the ideals differ", proper_part="neither", separating_point=None)
    if equations.equal is None:
        grounds = "the ideals could not be compared within the limits"
        return found | {"same_model": "undecided", "grounds": grounds, "proper_part": "undecided"}
    stored = _stored_agreement(*models) if equations.equal else None
    if first.graph == second.graph:
        return found | {"same_model": "yes", "grounds": "the graphs are the same"}
    if equations.equal and ours.whole and theirs.whole:
        return found | {"same_model": "yes", "grounds": "each model is all that these equations allow"}
    if stored:
        return found | {"same_model": "up_to_null_set", "grounds": "the census has them in one model class"}
    inside = [
        held and _within(inner, outer, equations.equal)
        for held, inner, outer in zip(equations.holds[::-1], models, models[::-1], strict=True)
    ]
    if inside == [True, True]:
        grounds = "each model is almost all that these equations allow"
        grounds = (
            grounds if ours.fills and theirs.fills else "each graph has real parameters for almost all of the other"
        )
        return found | {"same_model": "up_to_null_set", "grounds": grounds}
    differ = not equations.equal or stored is False or any(each not in (True, None) for each in inside)
    if not differ:
        grounds = "the ideals agree, but the models may differ in inequalities"
        return found | {"same_model": "undecided", "grounds": grounds, "proper_part": "undecided"}
    if True in inside or None in inside:
        found["proper_part"] = SIDES[inside.index(True)] if True in inside else "undecided"
    if equations.equal:
        found["grounds"] = "the census has them in different model classes"
        for side, point in reversed(list(zip(SIDES, inside, strict=True))):
            if isinstance(point, RationalPoint):
                found["grounds"] = f"an open set of the {side} model has no real parameters in the other graph"
                found["separating_point"] = SeparatingPoint(model=side, parameters=point_text(point, first.named.names))
    return found
