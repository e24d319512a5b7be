"""Give the vanishing ideal in the user's labels: from the census, or put together from the connected parts."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations
from typing import NotRequired, TypedDict

from census.algebra.formula import Formula
from census.algebra.polynomial import covariance_name
from census.errors import LimitReached
from census.graph.canonical import canonical
from census.graph.label import LARGEST_WITH_ID, decode, encode, pair_count
from census.graph.mixed import MixedGraph, inverse_permutation
from census.graph.refinement import structural_images
from census.graph.structure import closure
from census.kernels.bits import members, size
from census.report.section import Findings, Section, keys_of
from census.report.subject import Subject

# A generator comes with its degree and its number of terms.
_Generator = tuple[Formula, int, int]
# Up to this size a dimension is quicker to compute here than to ask the worker for.
_IN_PROCESS_NODES = 12
_WALKED_MEMBERS = 100


class IdealEntry(TypedDict):
    """A class that is `too_large` has `equations` and a `description` in place of generators."""

    status: str
    generators: list[Formula] | None
    degrees: list[int] | None
    terms: list[int] | None
    description: str | None
    equations: NotRequired[list[Formula] | None]


class IdealKeys(TypedDict, total=False):
    ideal: IdealEntry | None


def _complete(generators: Sequence[_Generator]) -> IdealEntry:
    ordered = sorted(generators, key=lambda generator: generator[1:])
    formulas, degrees, terms = map(list, zip(*ordered, strict=True)) if ordered else ([], [], [])
    return IdealEntry(status="complete", generators=formulas, degrees=degrees, terms=terms, description=None)


def _relabelled(generators: Sequence[_Generator], images: Sequence[int]) -> list[_Generator]:
    return [(formula.relabelled(images), degree, terms) for formula, degree, terms in generators]


def _stored_generators(subject: Subject) -> list[_Generator] | None:
    """Return None if the census lacks the class, and raise LimitReached if it marks the class as too large."""
    if not (row := subject.class_row("ideals")):
        return None
    if row["status"] != "complete":
        raise LimitReached("the ideal is too large")
    stored = zip(map(Formula.stored, row["generators"]), row["degrees"], row["terms"], strict=True)
    return _relabelled(list(stored), subject.from_class)


def connected_parts(graph: MixedGraph) -> list[int]:
    """Return the node sets of the graph's connected parts, the largest first."""
    neighbours = [a | b | c for a, b, c in zip(graph.parents, graph.children, graph.siblings, strict=True)]
    return sorted(set(closure(neighbours)), key=size, reverse=True)


def lean_equivalents(graph: MixedGraph) -> list[MixedGraph]:
    """Return graphs with this one's ideal and no edge to spare. The equations of some are far simpler than its own."""
    from census.constraints.computed_ideal import thinned
    from census.equivalence.walk import walk
    from census.identify.degree import codimension

    lean = thinned(graph)
    if lean.n > LARGEST_WITH_ID or not lean.acyclic:
        return [lean]
    codes = walk(lean.n, [encode(lean)], codimension(lean), _WALKED_MEMBERS)
    return [decode(code) for code in codes if code.bit_count() == codes[0].bit_count()]


def _from_parts(subject: Subject) -> list[_Generator]:
    """Return the parts' generators and the covariances between parts. No slow work starts unless all are in reach."""
    from census.constraints import computed_ideal

    graph = subject.graph
    parts, found, waiting = connected_parts(graph), [], []
    for whole in parts:
        nodes = list(members(whole))
        if len(nodes) > computed_ideal.LARGEST_COMPUTED and not computed_ideal.is_small_tree(graph.induced(nodes)):
            if _has_constraints(subject, whole):
                raise LimitReached(f"the limit for ideals is {computed_ideal.LARGEST_COMPUTED} connected nodes")
            continue
        nodes = [nodes[i] for i in own_order(graph.induced(nodes))]
        part = subject.induced(nodes)
        stored = _stored_generators(part)
        if stored is not None:
            found += _relabelled(stored, nodes)
        elif (quick := computed_ideal.quick_generators(part.graph)) is not None:
            found += _relabelled(quick, nodes)
        else:
            subject.require_thorough()
            waiting.append((nodes, computed_ideal.plans_within_reach(lean_equivalents(part.graph))))
    work = computed_ideal.WORK if subject.keeps_time_back else computed_ideal.MOST_WORK
    for nodes, plans in waiting:
        found += _relabelled(subject.attempt(computed_ideal.generators, plans, work, share=0.7), nodes)
    return [(covariance, 1, 1) for covariance in covariances_between(map(members, parts))] + found


def covariances_between(parts: Iterable[Iterable[int]]) -> list[Formula]:
    """Return the covariance of each pair of nodes that lie in different parts."""
    part_of = {node: number for number, nodes in enumerate(parts) for node in nodes}
    return [Formula(covariance_name(a, b)) for a, b in combinations(sorted(part_of), 2) if part_of[a] != part_of[b]]


def own_order(graph: MixedGraph) -> tuple[int, ...]:
    """Return the nodes in an order that does not depend on the user's, so that the generators do not."""
    return inverse_permutation(canonical(graph).images if graph.n <= LARGEST_WITH_ID else structural_images(graph))


def _has_constraints(subject: Subject, connected: int) -> bool:
    from census.identify.degree import codimension

    graph, nodes = subject.graph, list(members(connected))
    if sum(2 * size(graph.parents[v]) + size(graph.siblings[v]) for v in nodes) < 2 * pair_count(len(nodes)):
        return True
    part = graph.induced(nodes)
    return bool(subject.attempt(codimension, part, share=0.3, here=part.n <= _IN_PROCESS_NODES))


def ideal_of(subject: Subject) -> IdealEntry:
    if not (row := subject.class_row("ideals")):
        return _complete(_from_parts(subject))
    if row["status"] == "complete":
        return _complete(_stored_generators(subject) or [])
    from census.algebra.symbolic_equations import elimination_text

    texts = row.get("equations")
    return IdealEntry(
        status=row["status"],
        generators=None,
        degrees=row["degrees"],
        terms=None,
        description=elimination_text(subject.graph),
        equations=texts and [Formula.stored(text).relabelled(subject.from_class) for text in texts],
    )


def _compute(subject: Subject, keys: Collection[str]) -> Findings:
    return Findings(IdealKeys(ideal=subject.shared(ideal_of)))


SECTIONS = (Section(keys_of(IdealKeys), _compute),)
