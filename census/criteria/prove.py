"""Turn the findings of a search into a certificate, with the paths and cuts that their ranks promise."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_

from census.criteria import certificate as proofs
from census.criteria import factor_graph
from census.criteria.certificate import Certificate
from census.criteria.definitions import CRITERIA, INSTRUMENT, MINOR
from census.criteria.edgewise import spoilers, usable_sources
from census.criteria.obstruction import named_obstruction
from census.criteria.search import CriteriaSearch
from census.errors import InputError
from census.graph.decompose import restrict_to_heads
from census.graph.flow import Trek, half_trek_system, sided_system, trek_system
from census.graph.mixed import MixedGraph, NamedGraph
from census.graph.structure import reach, union_over
from census.kernels.bits import lowest, mask_of, members, size
from census.model.table import Model


def derived_graph(graph: MixedGraph, heads: int) -> MixedGraph:
    """Return the derived graph with these heads. It keeps all node numbers: those that it lacks are isolated."""
    siblings = [mask & heads for mask in restrict_to_heads(graph.siblings, heads)]
    return MixedGraph(tuple(restrict_to_heads(graph.parents, heads)), tuple(siblings))


class _Prover:
    def __init__(self, named: NamedGraph) -> None:
        self.named, self.graph, self.search = named, named.graph, CriteriaSearch(named.graph)

    def names(self, nodes: int | Iterable[int]) -> list[str]:
        return [self.named.names[node] for node in (members(nodes) if isinstance(nodes, int) else nodes)]

    def pairs(self, edges: Iterable[tuple[int, int]]) -> list[tuple[str, str]]:
        return [(self.named.names[a], self.named.names[b]) for a, b in edges]

    def treks(self, treks: Iterable[Trek]) -> list[proofs.Trek]:
        return [proofs.Trek(left=self.names(trek.left), right=self.names(trek.right)) for trek in treks]

    def derivation(self, goal: int) -> list[proofs.Reduction]:
        """Return a chain of reductions to the derived graph whose heads are `goal`. There must be one."""
        heads, links, chain = (1 << self.graph.n) - 1, self.search.links, []
        while heads != goal:
            ancestral = reach(restrict_to_heads(self.graph.parents, heads), goal, -1)
            if heads & ~ancestral and reach(links, goal, heads) != goal:
                chain.append(proofs.Reduction(kind="ancestral", nodes=self.names(ancestral)))
                heads &= ancestral
            if heads != goal:
                heads = reach(links, goal, heads)
                chain.append(proofs.Reduction(kind="component", nodes=self.names(heads)))
        return chain

    def steps(self, criterion: str) -> Iterator[proofs.HalfTrekProof | proofs.MinorProof]:
        unknown = list(self.graph.parents)
        for rule, heads, head_mask, tails, rows, columns in self.search.progress(criterion).findings:
            head = lowest(head_mask)
            known = 0 if rule == INSTRUMENT else self.graph.parents[head] & ~unknown[head]
            if rule in (MINOR, INSTRUMENT):
                yield self.minor_step(heads, head, tails, known, rows, columns)
            else:
                yield self.half_trek_step(heads, head, tails, known, restrict_to_heads(unknown, heads))
            unknown[head] &= ~tails

    def half_trek_step(self, heads: int, head: int, tails: int, known: int, unknown: list[int]) -> proofs.HalfTrekProof:
        """Choose the sources of the simplest formula: the tails themselves, or else nodes that need no subtraction."""
        graph = derived_graph(self.graph, heads)
        usable = usable_sources(graph.parents, graph.children, graph.siblings, unknown, head, tails)
        _, spoiling = spoilers(graph.parents, graph.children, graph.siblings, head, unknown[head] & ~tails)
        unaltered = mask_of(node for node in members(usable) if not graph.parents[node] & spoiling)
        pools = tails & unaltered, unaltered, unaltered | tails & usable, usable
        treks = next(found for pool in pools if len(found := half_trek_system(graph, pool, tails).treks) == size(tails))
        sources = [trek.left[0] for trek in treks]
        kept = reduce(or_, (graph.parents[source] & ~spoiling for source in sources))
        tops = mask_of(sources) | reach(graph.parents, kept, -1)
        return proofs.HalfTrekProof(
            derivation=self.derivation(heads),
            head=self.named.names[head],
            tails=self.names(tails),
            known=self.names(known & reach(graph.children, tops | union_over(graph.siblings, tops), -1)),
            treks=self.treks(treks),
            subtracted={
                self.named.names[y]: self.names(lost) for y in sources if (lost := graph.parents[y] & spoiling)
            },
        )

    def minor_step(self, heads: int, head: int, tail: int, known: int, rows: int, columns: int) -> proofs.MinorProof:
        """Prove an edge by a minor. A flow finds the cuts, with a new node for the head less its solved effects."""
        graph, new = derived_graph(self.graph, heads), 1 << self.graph.n
        parents, confounded = graph.parents[head] & ~tail & ~known, graph.siblings[head] | 1 << head
        siblings = [mask | new * (confounded >> node & 1) for node, mask in enumerate(graph.siblings)]
        children = [mask | new * (parents >> node & 1) for node, mask in enumerate(graph.children)]
        _, left_cut, right_cut = sided_system([*graph.parents, 0], [*siblings, 0], [*children, 0], rows, columns | new)
        return proofs.MinorProof(
            derivation=self.derivation(heads),
            head=self.named.names[head],
            tail=self.named.names[lowest(tail)],
            known=self.names(known),
            columns=self.names(columns),
            treks=self.treks(trek_system(graph, rows, columns | tail).treks),
            left_cut=self.names(left_cut),
            right_cut=self.names(right_cut),
        )

    def global_identifiability(self) -> proofs.Cycle | proofs.Subgraph | proofs.Isolations:
        if found := named_obstruction(self.named):
            return (proofs.Cycle if found["kind"] == "cycle" else proofs.Subgraph).model_validate(found)
        confounded = [node for node in range(self.graph.n) if self.graph.siblings[node]]
        chains = {self.named.names[node]: self.derivation(1 << node) for node in confounded}
        return proofs.Isolations(derivations=chains)

    def mixed_certificate(self, criterion: str | None) -> Certificate:
        if criterion is None:
            criterion = next((name for name in CRITERIA if self.search.verdict(name)), "combined")
        elif criterion not in CRITERIA:
            raise InputError(
                f"there is no criterion {criterion!r} for a mixed graph; the criteria are {', '.join(CRITERIA)}"
            )
        unknown = self.search.progress(criterion).unknown
        return Certificate(
            graph=self.diagram(),
            criterion=criterion,
            steps=list(self.steps(criterion)),
            unsolved=self.pairs((tail, head) for tail, head in self.graph.directed if unknown[head] >> tail & 1),
            global_identifiability=self.global_identifiability(),
        )

    def latent_certificate(self, model: Model) -> Certificate:
        steps = factor_graph.FactorGraph(model).steps()
        solved = {step.head for step in steps}
        return Certificate(
            graph=self.diagram(model.latent),
            criterion=factor_graph.NAME,
            steps=[
                proofs.LatentProof(
                    head=model.names[head],
                    factors=self.names(factors),
                    proxies=self.names(proxies),
                    treks=self.treks(treks),
                )
                for head, factors, proxies, treks in steps
            ],
            unsolved=self.pairs((a, b) for a, b in self.graph.directed if a not in model.latent and b not in solved),
            global_identifiability=None,
        )

    def diagram(self, latent: Iterable[int] = ()) -> proofs.Graph:
        return proofs.Graph(
            nodes=list(self.named.names),
            directed=self.pairs(self.graph.directed),
            bidirected=self.pairs(self.graph.bidirected),
            latent=self.names(sorted(latent)),
        )


def prove(model: Model | NamedGraph, criterion: str | None = None) -> Certificate:
    """Return a certificate of the edges that `criterion` solves.

    For a mixed graph the default is the first criterion that solves them all, or else `combined`.
    """
    if isinstance(model, NamedGraph):
        return _Prover(model).mixed_certificate(criterion)
    if named := model.without_free_means.mixed:
        return prove(named, criterion)
    if not model.latent or not factor_graph.covers(model):
        raise InputError(f"the criteria cover mixed graphs, and models with {factor_graph.COVERS}")
    if criterion not in (None, factor_graph.NAME):
        raise InputError(f"the only criterion for a model with latent variables is {factor_graph.NAME}")
    return _Prover(NamedGraph(model.diagram, model.names)).latent_certificate(model)
