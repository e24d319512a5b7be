"""Decide whether the model's variety is smooth, and if not, give a singular point with its tangent cone.

The variety of a graph is the product of those of its connected parts, so each part is judged alone.
"""

from collections.abc import Collection
from itertools import combinations
from typing import TypedDict

from census.algebra.formula import Formula
from census.algebra.polynomial import covariance_name, covariance_ring, identity
from census.criteria.global_id import is_injective
from census.errors import LimitReached
from census.graph.mixed import MixedGraph, inverse_permutation
from census.kernels.bits import members
from census.kernels.linalg import principal_block
from census.report.section import Findings, Section, keys_of
from census.report.sections.ideal import connected_parts, covariances_between, ideal_of, own_order
from census.report.sections.identification import degrees_of_freedom
from census.report.subject import Subject


class Singularities(TypedDict):
    """A variety is smooth or singular for a `reason`, or undecided. `witness` is a singular point of it."""

    status: str
    reason: str | None
    witness: list[list[int]] | None
    tangent_cone: list[Formula] | None


class GeometryKeys(TypedDict, total=False):
    singularities: Singularities | None


def _relabelled(found: Singularities, images: tuple[int, ...]) -> Singularities:
    """Return the answer in which node v is called images[v]."""
    sources, witness, cone = inverse_permutation(images), found["witness"], found["tangent_cone"]
    return {
        "status": found["status"],
        "reason": found["reason"],
        "witness": witness and principal_block(witness, sources),
        "tangent_cone": cone and [each.relabelled(images) for each in cone],
    }


def _smooth(reason: str) -> Singularities:
    return Singularities(status="smooth", reason=reason, witness=None, tangent_cone=None)


def _solve(graph: MixedGraph, generators: list[Formula]) -> Singularities:
    """Search for a singular point. This runs in the worker, which alone loads Singular."""
    from census.geometry.singularities import singularity, smooth_reason
    from census.identify.degree import codimension

    if reason := smooth_reason(graph, codimension(graph), identifiable_member=False):
        return _smooth(reason)
    found = singularity(graph, [each.polynomial(covariance_ring(graph.n)) for each in generators], codimension(graph))
    cone = None if found.tangent_cone is None else list(map(Formula.of_polynomial, found.tangent_cone))
    return Singularities(status=found.status, reason=found.reason, witness=found.witness, tangent_cone=cone)


def _has_identifiable_equivalent(subject: Subject) -> bool:
    """Try the subgraphs, and the maximal ancestral graph, which has the same ideal if independences test all of it."""
    from census.constraints.implications import local_independences
    from census.equivalence.same_model import fills_variety

    graph = subject.graph
    return fills_variety(graph) or graph.acyclic and local_independences(graph)[1] == subject.known(degrees_of_freedom)


def _computed(subject: Subject) -> Singularities:
    """Decide a connected graph that the census does not hold."""
    graph, ideal = subject.graph, subject.known(ideal_of)
    if ideal and ideal["generators"] == []:
        return _smooth("full_dimension")
    if is_injective(graph) or _has_identifiable_equivalent(subject):
        return _smooth("globally_identifiable")
    if not (generators := subject.shared(ideal_of)["generators"]):
        raise LimitReached("the ideal is too large")
    subject.require_thorough()
    order = own_order(graph)
    generators = [each.relabelled(inverse_permutation(order)) for each in generators]
    return _relabelled(subject.attempt(_solve, graph.induced(order), generators, share=0.7), order)


def _tangent_space(part: Subject) -> list[Formula] | None:
    """Return the tangent space's equations at the identity, if it is smooth there. Each is a single covariance."""
    ideal, n = part.known(ideal_of), part.graph.n
    if not ideal or ideal["generators"] is None:
        return None
    generators, centre = [each.polynomial(covariance_ring(n)) for each in ideal["generators"]], identity(n)
    names = [covariance_name(a, b) for a, b in combinations(range(n), 2)]
    return [Formula(name) for name in names if any(generator.derivative(name)(*centre) for generator in generators)]


def _singular_product(parts: dict[tuple[int, ...], Subject], reason: str) -> Singularities:
    """Put the parts that are singular for this reason at their witnesses, and the others at the identity."""
    n = sum(map(len, parts))
    witness, cones = [[int(a == b) for b in range(n)] for a in range(n)], []
    for nodes, part in parts.items():
        found = part.known(_decided)
        if found and found["witness"] and found["reason"] == reason:
            for a, row in zip(nodes, found["witness"], strict=True):
                for b, entry in zip(nodes, row, strict=True):
                    witness[a][b] = entry
            cone = found["tangent_cone"]
        else:
            cone = _tangent_space(part) if found else None
        cones.append(cone and [each.relabelled(nodes) for each in cone])
    whole = None if None in cones else covariances_between(parts) + [each for cone in cones for each in cone or ()]
    return {"status": "singular", "reason": reason, "witness": witness, "tangent_cone": whole}


def _product(subject: Subject, connected: list[int]) -> Singularities:
    if is_injective(subject.graph):
        return _smooth("globally_identifiable")
    parts = {nodes: subject.induced(nodes) for nodes in (tuple(members(mask)) for mask in connected)}
    found = [part.known(_decided) for nodes, part in parts.items() if len(nodes) > 1]
    # A part of full dimension is smooth on each of the other grounds.
    reasons = {each["reason"] for each in found if each} - {"full_dimension"}
    for reason in "identity", "search":
        if reason in reasons:
            return _singular_product(parts, reason)
    if None in found:
        raise LimitReached("a connected part is beyond reach")
    if None in reasons:
        return Singularities(status="undecided", reason=None, witness=None, tangent_cone=None)
    return _smooth("smooth_parts" if len(reasons) > 1 else next(filter(None, reasons), "globally_identifiable"))


def _decided(subject: Subject) -> Singularities:
    if row := subject.class_row("singularities"):
        cone = row["tangent_cone"] and list(map(Formula.stored, row["tangent_cone"]))
        stored = Singularities(status=row["status"], reason=row["reason"], witness=row["witness"], tangent_cone=cone)
        return _relabelled(stored, subject.from_class)
    connected = connected_parts(subject.graph)
    return _product(subject, connected) if len(connected) > 1 else _computed(subject)


def _compute(subject: Subject, keys: Collection[str]) -> Findings:
    return Findings(GeometryKeys(singularities=_decided(subject)))


SECTIONS = (Section(keys_of(GeometryKeys), _compute),)
