"""Compute the columns of `graphs` for a graph that the census does not hold. Each may raise LimitReached."""

from collections.abc import Callable
from typing import Any

from census.criteria.global_id import is_injective
from census.errors import LimitReached
from census.graph.mixed import MixedGraph
from census.graph.structure import is_ancestral, is_simple
from census.graph.symmetry import automorphism_count
from census.identify.degree import dimension, identification, injective_over_reals, is_finite_to_one
from census.identify.verdict import half_trek_verdict
from census.report.degrees import quickly
from census.report.subject import Subject


def _automorphisms(subject: Subject) -> int:
    if subject.canonical:
        return subject.canonical.automorphisms
    return subject.quick_first(automorphism_count, subject.graph, share=0.2)


def _degree(subject: Subject) -> int | None:
    if not is_finite_to_one(subject.graph):
        return None
    try:
        return quickly(subject, identification).degree
    except LimitReached:
        return subject.attempt(identification, subject.graph, share=0.9).degree


def _has_second_real_solution(graph: MixedGraph) -> bool:
    """Search for a second real solution. This runs in the worker, which alone loads Singular."""
    from census.identify.real import second_real_solution

    return second_real_solution(graph) is not None


def _generically_identifiable(subject: Subject) -> bool:
    if (injective := injective_over_reals(subject.shared(_degree))) is not None:
        return injective
    if subject.attempt(_has_second_real_solution, subject.graph, share=0.3):
        return False
    raise LimitReached("no second real solution was found")


PROPERTIES: dict[str, Callable[[Subject], Any]] = {
    "id": lambda s: s.canonical and s.canonical.id,
    "nodes": lambda s: s.graph.n,
    "num_directed": lambda s: len(s.graph.directed),
    "num_bidirected": lambda s: len(s.graph.bidirected),
    "automorphisms": _automorphisms,
    "acyclic": lambda s: s.graph.acyclic,
    "simple": lambda s: is_simple(s.graph.parents, s.graph.children, s.graph.siblings),
    "ancestral": lambda s: is_ancestral(s.graph.parents, s.graph.descendants, s.graph.siblings),
    "dimension": lambda s: dimension(s.graph),
    "globally_identifiable": lambda s: is_injective(s.graph),
    "finite_to_one": lambda s: is_finite_to_one(s.graph),
    "degree": lambda s: s.shared(_degree),
    "generically_identifiable": _generically_identifiable,
    "htc": lambda s: half_trek_verdict(s.graph),
}
