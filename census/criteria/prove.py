"""Turns the witnesses of a search into a certificate, by finding the paths and cuts that their ranks promise."""

from collections.abc import Iterable

from census.criteria import certificate as proofs
from census.criteria.certificate import Certificate
from census.criteria.definitions import CRITERIA
from census.criteria.obstruction import named_obstruction
from census.criteria.search import Search, derived_graph
from census.criteria.witness import HalfTrekStep, MinorStep, Reduction, Step
from census.errors import InputError
from census.graph.flow import TrekSystem, half_trek_system, sided_system, trek_system
from census.graph.mixed import MixedGraph, NamedGraph
from census.kernels.bits import mask_of, members


def _separation(graph: MixedGraph, step: MinorStep) -> TrekSystem:
    """The flow to the columns and to a new node: the head less the effects of the tail and the known parents."""
    new = 1 << graph.n
    parents = graph.parents[step.head] & ~mask_of([step.tail, *step.known])
    confounded = graph.siblings[step.head] | 1 << step.head
    siblings = [mask | new * (confounded >> node & 1) for node, mask in enumerate(graph.siblings)]
    children = [mask | new * (parents >> node & 1) for node, mask in enumerate(graph.children)]
    targets = mask_of(step.columns) | new
    return sided_system([*graph.parents, 0], [*siblings, 0], [*children, 0], mask_of(step.rows), targets)


class _Prover:
    def __init__(self, named: NamedGraph) -> None:
        self.named, self.graph, self.search = named, named.graph, Search(named.graph)

    def names(self, nodes: Iterable[int]) -> list[str]:
        return [self.named.names[node] for node in nodes]

    def pairs(self, edges: Iterable[tuple[int, int]]) -> list[tuple[str, str]]:
        return [(self.named.names[a], self.named.names[b]) for a, b in edges]

    def treks(self, system: TrekSystem) -> list[proofs.Trek]:
        return [proofs.Trek(left=self.names(trek.left), right=self.names(trek.right)) for trek in system.treks]

    def derivation(self, chain: Iterable[Reduction]) -> list[proofs.Reduction]:
        return [proofs.Reduction(kind=reduction.kind, nodes=self.names(reduction.nodes)) for reduction in chain]

    def step(self, step: Step) -> proofs.HalfTrekProof | proofs.MinorProof:
        graph, names = self.graph, self.named.names
        for reduction in step.derivation:
            graph = derived_graph(graph, mask_of(reduction.nodes))
        if isinstance(step, HalfTrekStep):
            sources = mask_of(source.node for source in step.sources)
            return proofs.HalfTrekProof(
                derivation=self.derivation(step.derivation),
                head=names[step.head],
                tails=self.names(step.tails),
                known=self.names(step.known),
                treks=self.treks(half_trek_system(graph, sources, mask_of(step.tails))),
                subtracted={names[y.node]: self.names(y.subtracted) for y in step.sources if y.subtracted},
            )
        separation = _separation(graph, step)
        return proofs.MinorProof(
            derivation=self.derivation(step.derivation),
            head=names[step.head],
            tail=names[step.tail],
            known=self.names(step.known),
            columns=self.names(step.columns),
            treks=self.treks(trek_system(graph, mask_of(step.rows), mask_of([*step.columns, step.tail]))),
            left_cut=self.names(members(separation.left_cut)),
            right_cut=self.names(members(separation.right_cut)),
        )

    def global_identifiability(self) -> proofs.Cycle | proofs.Subgraph | proofs.Isolations:
        if found := named_obstruction(self.named):
            return proofs.Cycle(**found) if found["kind"] == "cycle" else proofs.Subgraph(**found)
        confounded = [node for node in range(self.graph.n) if self.graph.siblings[node]]
        chains = {self.named.names[node]: self.derivation(self.search.derivation(1 << node)) for node in confounded}
        return proofs.Isolations(derivations=chains)


def prove(named: NamedGraph, criterion: str | None = None) -> Certificate:
    """A certificate of the edges that `criterion` solves; by default, the first that solves all, else `combined`."""
    prover = _Prover(named)
    graph, search = named.graph, prover.search
    if criterion is None:
        criterion = next((name for name in CRITERIA if search.verdict(name)), "combined")
    elif criterion not in CRITERIA:
        raise InputError(f"there is no criterion {criterion!r}; the criteria are {', '.join(CRITERIA)}")
    unknown = search.progress(criterion).unknown
    return Certificate(
        graph=proofs.Graph(
            nodes=list(named.names), directed=prover.pairs(graph.directed), bidirected=prover.pairs(graph.bidirected)
        ),
        criterion=criterion,
        steps=[prover.step(step) for step in search.steps(criterion)],
        unsolved=prover.pairs((tail, head) for tail, head in graph.directed if unknown[head] >> tail & 1),
        global_identifiability=prover.global_identifiability(),
    )
