"""List what can be tested of a model of any size, as a few independences and bounds on ranks.

Two nodes are d-separated by some set exactly when they are not neighbours in the moral graph of their ancestors, and
then either one's neighbours there separate them. Without cycles, one such statement for each separable pair tests one
degree of freedom, and together they imply every independence of the model (Richardson and Spirtes, Ancestral graph
Markov models, as Drton's survey cites it). Latent variables are first projected out, which keeps all d-separations.

If degrees of freedom remain, bounds on ranks follow, each only if it tests one that those before it do not.
The list comes from the path diagram, so it holds in every group, whatever is fixed or tied. All sets are bit masks.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from census.constraints.rank_bounds import RankBound, alternative_bounds, equation_bounds, searched_bounds
from census.constraints.tally import Tally
from census.graph.mixed import MixedGraph, NamedGraph
from census.graph.structure import reach, union_over
from census.kernels.bits import members, size
from census.model.restrictions import restricted_means, restricted_nodes
from census.model.table import Model

# A mixed graph on up to this many nodes gets the exhaustive list of `catalogue` in place of this one.
EXHAUSTIVE_NODES = 8
# Past this many independences, those with the largest conditioning sets are counted and left out.
MAX_STATEMENTS = 2000
# A search evaluates up to this many minors of each order. That is all tetrads of 12 observed variables, or of 30.
QUICK_MINORS, THOROUGH_MINORS = 2500, 100_000


class LocalIndependence(NamedTuple):
    """`node` is independent of the set `others` given the set `given`."""

    node: int
    others: int
    given: int


class Independence(NamedTuple):
    """The set `first` is independent of the set `second` given the set `given`."""

    first: int
    second: int
    given: int

    @property
    def bound(self) -> RankBound:
        return RankBound(self.first | self.given, self.second | self.given, size(self.given), 0, self.given)


class Implications(NamedTuple):
    """`freedom` counts the degrees of freedom that the diagram gives in all groups, and `tested` those of the list.

    Either is None where it is too costly. Without `tested`, a bound may follow from the others. `omitted` counts the
    independences that are left out.
    """

    independences: list[Independence]
    bounds: list[RankBound]
    freedom: int | None
    tested: int | None
    omitted: int


def local_independences(graph: MixedGraph) -> tuple[list[LocalIndependence], int]:
    """Return statements that cover each pair that some set d-separates, and the number of those pairs."""
    statements, separable = [], [0] * graph.n
    for node in range(graph.n):
        own, by_blanket = graph.ancestors[node], dict[int, int]()
        district = reach(graph.siblings, 1 << node | graph.children[node] & own, own)
        least = district | union_over(graph.parents, district)
        # Among more ancestors the district grows, but only through these nodes.
        border = (union_over(graph.siblings, district) | graph.children[node]) & ~district
        for other in members((1 << graph.n) - 1 & ~least & ~border & ~(graph.descendants[node] & ~own)):
            within = own | graph.ancestors[other]
            joined = reach(graph.siblings, border & within, within & ~district)
            blanket = least | joined | union_over(graph.parents, joined)
            if not blanket >> other & 1:
                by_blanket[blanket] = by_blanket.get(blanket, 0) | within & ~blanket
                separable[min(node, other)] |= 1 << max(node, other)
        statements += [LocalIndependence(node, others, blanket ^ 1 << node) for blanket, others in by_blanket.items()]
    return statements, sum(map(size, separable))


def instrument_bounds(graph: MixedGraph) -> Iterator[RankBound]:
    return equation_bounds(graph, (1 << graph.n) - 1)


def projection(graph: MixedGraph, observed: int) -> MixedGraph:
    """Return the mixed graph on the observed nodes whose edges are the paths with only latent nodes inside."""
    parents, siblings = list(graph.parents), list(graph.siblings)
    for node in members(observed):
        tops = reach(graph.parents, 1 << node, ~observed)
        sources = tops & ~observed | union_over(graph.siblings, tops)
        below = reach(graph.children, sources & ~observed, ~observed)
        parents[node] = union_over(graph.parents, tops) & ~(1 << node)
        siblings[node] = (sources | union_over(graph.children, below)) & ~(1 << node)
    return MixedGraph(tuple(parents), tuple(siblings)).induced(list(members(observed)))


def _each_pair_once(local: list[LocalIndependence], n: int) -> list[Independence]:
    """Return the statements, which are in order of size, without the pairs that an earlier one covers."""
    covered, merged = [0] * n, dict[tuple[int, int], int]()
    for node, others, given in local:
        if others := others & ~covered[node]:
            merged[others, given] = merged.get((others, given), 0) | 1 << node
            covered[node] |= others
            for other in members(others):
                covered[other] |= 1 << node
    return [
        Independence(first, second, given) if size(first) <= size(second) else Independence(second, first, given)
        for (second, given), first in merged.items()
    ]


def _listed(graph: MixedGraph, observed: int, freedom: int | None, thorough: bool) -> Implications:
    """Return the list for one group. The observed nodes come first, so that the projection keeps their numbers."""
    projected = projection(graph, observed)
    local = sorted(local_independences(projected)[0], key=lambda statement: size(statement.given))
    independences = _each_pair_once(local, graph.n)
    omitted = max(len(independences) - MAX_STATEMENTS, 0)
    del independences[MAX_STATEMENTS:]
    pairs = sum(size(each.first) * size(each.second) for each in independences)
    if projected.acyclic and (pairs == freedom or not any(projected.siblings)):
        return Implications(independences, [], freedom, None if omitted else pairs, omitted)
    minors = THOROUGH_MINORS if thorough else QUICK_MINORS * (size(observed) < graph.n)
    # A quick count may do a few times the work that an ordinary factor model needs.
    tally = Tally(graph) if thorough else Tally(graph, 60_000 + 100 * size(observed) ** 2)
    bounds, known = [], [each.bound for each in independences]
    for bound in known:
        tally.add(bound.rows, bound.columns)
    # With cycles, two statements about one pair can test different things.
    repeated = (Independence(1 << node, *sets).bound for node, *sets in local if not projected.acyclic)
    further = chain(alternative_bounds(graph, observed), searched_bounds(graph, observed, known, minors))

    def counted(candidates: Iterator[RankBound]) -> Iterator[RankBound]:
        """Only the count can tell whether these add anything, so they end when it does."""
        while not tally.exhausted and (candidate := next(candidates, None)):
            yield candidate

    untried = chain(counted(repeated), equation_bounds(graph, observed), counted(further))
    while tally.count != freedom and (found := next(untried, None)):
        known.append(found)
        if not tally.add(found.rows, found.columns):
            continue
        if size(given := found.rows & found.columns) == found.rank:
            independences.append(Independence(found.rows & ~given, found.columns & ~given, given))
        else:
            bounds.append(found)
    uncounted = None if bounds or omitted or not projected.acyclic else pairs
    return Implications(independences, bounds, freedom, uncounted if tally.exhausted else tally.count, omitted)


def _with_exact_indicators(model: Model) -> MixedGraph:
    """Return the diagram in which an indicator that has no error and one latent parent takes over that one's edges."""
    graph = model.diagram
    noisy = {cell.nodes[0] for cell in model.cells if cell.kind == "variance" and cell.fixed != 0}
    loadings = Counter(cell.nodes for cell in model.cells if cell.kind == "directed" and cell.fixed != 0)
    images = list(range(model.n))
    for factor, node in graph.directed:
        alone = (
            graph.parents[node] == 1 << factor and not graph.siblings[node] and not graph.parents[factor] >> node & 1
        )
        if alone and factor in model.latent and node not in model.latent and node not in noisy:
            images[factor] = node if loadings[factor, node] == model.groups else images[factor]
    if len(set(images)) == model.n:
        return graph
    edges = (
        [(images[a], images[b]) for a, b in kind if images[a] != images[b]]
        for kind in (graph.directed, graph.bidirected)
    )
    return MixedGraph.from_edges(model.n, *edges)


def _diagram_freedom(model: Model, graph: MixedGraph) -> int | None:
    """Return the degrees of freedom of one group's covariances, were nothing in the diagram fixed or tied."""
    from census.identify.general.verdict import Verdict

    return Verdict(replace(Model.from_graph(NamedGraph(graph, model.names)), latent=model.latent)).degrees_of_freedom


def implications(model: Model, freedom: int | None = None, thorough: bool = False) -> Implications:
    """Return the list. It saves time to give the model's degrees of freedom, where they are known.

    Unless `thorough`, minors are searched only among a few observed variables, and only if some others are latent.
    """
    graph, restricted = model.diagram, restricted_nodes(model)
    if restricted:
        graph = _with_exact_indicators(model)
    if freedom is None or restricted or restricted_means(model):
        freedom = _diagram_freedom(model, graph)
    else:
        freedom //= model.groups

    def place(node: int) -> tuple[bool, list[str | int], str]:
        parts = re.split(r"([0-9]{1,9})", name := model.names[node])
        return node in model.latent, [int(part) if i % 2 else part for i, part in enumerate(parts)], name

    # Where there is a choice, the names decide it and not their order.
    order = sorted(range(model.n), key=place)
    found = _listed(graph.induced(order), (1 << len(model.observed)) - 1, freedom, thorough)
    bits = [1 << node for node in order]
    back = partial(union_over, bits)
    return Implications(
        [Independence(*map(back, each)) for each in found.independences],
        [RankBound(back(a), back(b), rank, back(left), back(right)) for a, b, rank, left, right in found.bounds],
        None if freedom is None else freedom * model.groups,
        None if found.tested is None else found.tested * model.groups,
        found.omitted,
    )
