"""Apply the trek rule, and find mixed components and separations. Each result is its command's JSON."""

from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement, islice
from typing import NotRequired, TypedDict

from census.algebra.formula import Formula, Tree, call
from census.algebra.polynomial import coefficient_name
from census.algebra.quotient import Quotient, symbolic_covariance
from census.constraints.trek_rule import TrekRule, error_name, trek_factors, treks
from census.errors import InputError, LimitReached
from census.formats.edges import GraphRecord, graph_record, name_text
from census.graph.decompose import Component, mixed_components
from census.graph.flow import trek_system
from census.graph.mixed import NamedGraph
from census.graph.separators import minimal_separators
from census.graph.walks import connecting_walk, trek_walk
from census.identify.tian import Step, component_covariance, tian_step
from census.kernels.bits import mask_of, members
from census.model.definitions import Call
from census.model.restrictions import restricted_nodes
from census.model.table import Model
from census.report.statements import names_of, path_text

MAX_TREKS = 10_000
# Tian's map is written out for components of up to this many nodes.
EXPANDED_NODES = 5


class ListedTrek(TypedDict):
    trek: str
    monomial: Formula


class Covariance(TypedDict):
    nodes: list[str]
    formula: Formula
    treks: NotRequired[list[ListedTrek]]


class Covariances(TypedDict):
    """`fixed` has the value of each symbol that the model fixes. With several groups, a suffix names the group."""

    graph: GraphRecord
    acyclic: bool
    covariances: list[Covariance]
    fixed: dict[str, Formula]


class Regression(TypedDict):
    node: str
    on: list[str]


class ComponentEntry(TypedDict):
    block: list[str]
    sources: list[str]
    graph: GraphRecord
    regressions: list[Regression]
    covariances: NotRequired[list[Covariance] | None]


class Components(TypedDict):
    graph: GraphRecord
    components: list[ComponentEntry]


class DSeparation(TypedDict):
    """`smallest_separator` is of observed nodes. `minimal_separator` is the same, or part of `given` if that works."""

    first: list[str]
    second: list[str]
    given: list[str]
    separated: bool
    walk: str | None
    minimal_separator: list[str] | None
    smallest_separator: list[str] | None


class TrekSeparation(TypedDict):
    """`rank` is the number of treks, and the size of the cuts, unless fixed values or equalities make it less."""

    rows: list[str]
    columns: list[str]
    rank: int
    treks: list[str]
    left_cut: list[str]
    right_cut: list[str]
    observed: bool


def _nodes(model: Model, names: Iterable[str]) -> int:
    for name in (names := list(names)):
        if name not in model.names:
            raise InputError(f"the graph has no node {name_text(name)}")
    return mask_of(map(model.names.index, names))


def _two_sides(model: Model, first: Iterable[str], second: Iterable[str]) -> tuple[int, int]:
    sides = _nodes(model, first), _nodes(model, second)
    if not all(sides):
        raise InputError("each of the two sets needs at least one node")
    return sides


def _tree(quotient: Quotient) -> Tree:
    """Return the rational function, with its denominator in factors."""

    def tree(polynomial: object) -> Tree:
        found = Formula.of_polynomial(polynomial).tree
        while isinstance(found, Call) and found.operation in "+*" and len(found.arguments) == 1:
            found = found.arguments[0]
        return found

    if quotient.denominator.is_one():
        return tree(quotient.numerator)
    constant, factors = quotient.denominator.factor()
    below = [call("^", tree(factor), int(power)) if power > 1 else tree(factor) for factor, power in factors]
    below = [int(constant)] * (constant != 1) + below
    return call("/", tree(quotient.numerator), call("*", *below) if len(below) > 1 else below[0])


def trek_rule(model: Model, pair: Sequence[str] | None = None, list_treks: bool = False) -> Covariances:
    """Return the observed covariances, or that of one pair, in the coefficients and the error covariances.

    Raise LimitReached if the sums are too long to write out.
    """
    graph = model.diagram
    nodes = mask_of(model.observed) if pair is None else _nodes(model, pair)
    if pair is not None and len(pair) != 2:
        raise InputError(f"a covariance is between two nodes, not {len(pair)}")
    pairs = [tuple(map(model.names.index, pair))] if pair else combinations_with_replacement(model.observed, 2)
    rule, entries, room = TrekRule(graph, nodes), [], MAX_TREKS
    for a, b in pairs:
        entries.append(
            Covariance(nodes=[model.names[a], model.names[b]], formula=Formula(_tree(rule.covariance(a, b))))
        )
        if list_treks:
            found = sorted(islice(treks(graph, a, b), room + 1), key=lambda trek: (sum(map(len, trek)), trek))
            if (room := room - len(found)) < 0:
                raise LimitReached(f"there are over {MAX_TREKS:,} treks to list")
            entries[-1]["treks"] = [
                {"trek": path_text(model, trek_walk(t)), "monomial": Formula(call("*", *trek_factors(t)))}
                for t in found
            ]
    fixed = {}
    for kind, (a, b), group, value, *_ in model.cells:
        symbol = coefficient_name(a, b) if kind == "directed" else error_name(a, b)
        if value is not None and kind != "intercept" and symbol in rule.symbols:
            fixed[symbol + f"_g{group + 1}" * (model.groups > 1)] = Formula(value)
    return Covariances(graph=graph_record(model), acyclic=graph.acyclic, covariances=entries, fixed=fixed)


def _tian_map(named: NamedGraph, component: Component, step: Step) -> list[Covariance] | None:
    nodes = component.nodes
    if len(nodes) > EXPANDED_NODES:
        return None
    local = Step(mask_of(map(nodes.index, members(step.block))), tuple(map(nodes.index, step.order)))
    entries = component_covariance(symbolic_covariance(len(nodes)), local)
    return [
        Covariance(
            nodes=[named.names[nodes[a]], named.names[nodes[b]]],
            formula=Formula(_tree(entries[a][b])).relabelled(nodes),
        )
        for a, b in combinations_with_replacement(range(len(nodes)), 2)
    ]


def components(named: NamedGraph, expand: bool = False) -> Components:
    """Return the mixed components, each with the regressions of Tian's map, and if `expand` with its entries."""
    found = []
    for component in mixed_components(named.graph):
        step = tian_step(named.graph, component.block, (1 << named.graph.n) - 1)
        entry = ComponentEntry(
            block=names_of(named, step.block),
            sources=names_of(named, step.sources),
            graph=graph_record(NamedGraph(component.graph, tuple(names_of(named, mask_of(component.nodes))))),
            regressions=[
                {"node": named.names[node], "on": names_of(named, mask_of(step.order[:place]))}
                for place, node in enumerate(step.order)
                if step.block >> node & 1
            ],
        )
        if expand:
            entry["covariances"] = _tian_map(named, component, step)
        found.append(entry)
    return Components(graph=graph_record(named), components=found)


def d_separation(model: Model, first: Iterable[str], second: Iterable[str], given: Iterable[str] = ()) -> DSeparation:
    """Return whether `given` d-separates two sets, a walk that shows that it does not, and a smallest set that does."""
    (ours, theirs), conditioned = _two_sides(model, first, second), _nodes(model, given)
    if shared := ours & theirs | (ours | theirs) & conditioned:
        raise InputError(f"{name_text(names_of(model, shared)[0])} is in two of the three sets, which must be disjoint")

    def smallest(allowed: int) -> list[str] | None:
        found = minimal_separators(model.diagram, ours, theirs, allowed, 1).sets
        return names_of(model, found[0]) if found else None

    walk, separator = connecting_walk(model.diagram, ours, theirs, conditioned), smallest(mask_of(model.observed))
    return DSeparation(
        first=names_of(model, ours),
        second=names_of(model, theirs),
        given=names_of(model, conditioned),
        separated=walk is None,
        walk=path_text(model, walk) if walk else None,
        minimal_separator=separator if walk else smallest(conditioned),
        smallest_separator=separator,
    )


def trek_separation(model: Model, rows: Iterable[str], columns: Iterable[str]) -> TrekSeparation:
    """Return the generic rank of Σ[rows, columns], with a largest system of treks and a smallest cut."""
    sources, targets = _two_sides(model, rows, columns)
    system = trek_system(model.diagram, sources, targets)
    rank = len(system.treks)
    if restricted_nodes(model):
        from census.causal.relevance import Relevance

        rank = max(Relevance(model).ranks(list(members(sources)), list(members(targets))))
    return TrekSeparation(
        rows=names_of(model, sources),
        columns=names_of(model, targets),
        rank=rank,
        treks=[path_text(model, trek_walk(trek)) for trek in system.treks],
        left_cut=names_of(model, system.left_cut),
        right_cut=names_of(model, system.right_cut),
        observed=not (sources | targets) & mask_of(model.latent),
    )
