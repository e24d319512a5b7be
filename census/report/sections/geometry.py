"""Whether the model is smooth, and if not, a singular point with its tangent cone."""

from collections.abc import Collection
from typing import Any

from census.algebra.polynomial import covariance_ring, from_text, relabel_text
from census.criteria.global_id import is_globally_identifiable
from census.errors import LimitReached
from census.graph.mixed import MixedGraph, inverse_permutation
from census.report.sections.ideal import ideal_of, own_order
from census.report.subject import Subject

ORDER = 80
KEYS = ("singularities",)

_FIELDS = ("status", "reason", "witness", "tangent_cone")
_LIVE_NODES = 8
_SMOOTH = {
    "full_dimension": "it has no equations",
    "globally_identifiable": "a globally identifiable graph has the same equations",
    "concentration_zeros": "its equations are zeros of the inverse covariance matrix",
}


def _relabelled(found: dict[str, Any], images: tuple[int, ...]) -> dict[str, Any]:
    """The answer in which node v is called images[v]."""
    sources, witness, cone = inverse_permutation(images), found["witness"], found["tangent_cone"]
    return {
        "status": found["status"],
        "reason": found["reason"],
        "witness": witness and [[witness[a][b] for b in sources] for a in sources],
        "tangent_cone": cone and [relabel_text(text, images) for text in cone],
    }


def _smooth(reason: str) -> dict[str, Any]:
    return dict.fromkeys(_FIELDS) | {"status": "smooth", "reason": reason}


def _solve(graph: MixedGraph, generators: list[str]) -> dict[str, Any]:
    from census.constraints.live_ideal import codimension
    from census.constraints.same_model import fills_variety
    from census.likelihood.singularities import singularity, smooth_reason

    if reason := smooth_reason(graph, codimension(graph), fills_variety(graph)):
        return _smooth(reason)
    polynomials = [from_text(text, covariance_ring(graph.n)) for text in generators]
    return singularity(graph, polynomials, codimension(graph))._asdict()


def _live(subject: Subject) -> dict[str, Any]:
    graph, ideal = subject.graph, subject.shared(ideal_of)
    generators = ideal and ideal["generators"]
    if generators == []:
        return _smooth("full_dimension")
    if is_globally_identifiable(graph.parents, graph.siblings, graph.descendants):
        return _smooth("globally_identifiable")
    if not generators or graph.n > _LIVE_NODES:
        raise LimitReached("the ideal is beyond reach")
    subject.require_request(*KEYS)
    order = own_order(graph)
    texts = [relabel_text(text, inverse_permutation(order)) for text in generators]
    return _relabelled(subject.attempt(_solve, graph.induced(order), texts, share=0.7), order)


def compute(subject: Subject, keys: Collection[str]) -> dict[str, Any]:
    for row in subject.stored_for_class("singularities"):
        return {"singularities": _relabelled(row, subject.from_class)}
    try:
        return {"singularities": _live(subject)}
    except LimitReached:
        subject.undecided.append("singularities")
        return {"singularities": None}


def describe(record: dict[str, Any]) -> list[str]:
    found = record["singularities"]
    if found is None or found["status"] == "undecided":
        return ["Smoothness of the model: undecided."]
    if found["status"] == "smooth":
        return [f"The model is smooth: {_SMOOTH[found['reason']]}."]
    place = "where all variables are independent" if found["reason"] == "identity" else f"at Σ = {found['witness']}"
    return [f"The model is singular {place}; near there, chi-square approximations of its tests can fail."]
