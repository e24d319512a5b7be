"""Check a certificate with sets and paths alone. It searches for nothing and shares no code with the search."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from census.criteria.certificate import (
    Certificate,
    Cycle,
    HalfTrekProof,
    Isolations,
    LatentProof,
    MinorProof,
    Reduction,
    Subgraph,
    Trek,
)
from census.errors import CensusError

Neighbours = dict[str, set[str]]


class Rejected(CensusError):
    """The certificate does not prove what it claims."""


def _require(condition: object, failure: str) -> None:
    if not condition:
        raise Rejected(failure)


def _step_from(neighbours: Neighbours, nodes: Iterable[str]) -> set[str]:
    return set().union(*(neighbours[node] for node in nodes))


def _walk(neighbours: Neighbours, start: Iterable[str], avoiding: Iterable[str] = ()) -> set[str]:
    barred = set(avoiding)
    reached = frontier = set(start) - barred
    while frontier:
        frontier = _step_from(neighbours, frontier) - reached - barred
        reached |= frontier
    return reached


class _Graph:
    def __init__(self, nodes: Iterable[str], directed: Iterable[tuple[str, str]], both: Iterable[tuple[str, str]]):
        self.nodes, self.directed, self.bidirected = set(nodes), set(directed), set(both)
        self.parents: Neighbours = {node: set() for node in self.nodes}
        self.children: Neighbours = {node: set() for node in self.nodes}
        self.siblings: Neighbours = {node: set() for node in self.nodes}
        for edge in self.directed | self.bidirected:
            _require(len(self.nodes.intersection(edge)) == 2, f"the edge {edge} does not join two nodes")
        for tail, head in self.directed:
            self.parents[head].add(tail)
            self.children[tail].add(head)
        for a, b in self.bidirected:
            self.siblings[a].add(b)
            self.siblings[b].add(a)

    def subset(self, names: Iterable[str]) -> set[str]:
        nodes = set(names)
        _require(nodes <= self.nodes, f"the graph has no nodes {sorted(nodes - self.nodes)}")
        return nodes

    def cycle_through(self, node: str) -> set[str]:
        return _walk(self.parents, [node]) & _walk(self.children, [node])

    def reduced(self, derivation: list[Reduction]) -> "_Graph":
        graph = self
        for reduction in derivation:
            heads = graph.subset(reduction.nodes)
            outside = _step_from(graph.parents, heads) - heads
            if reduction.kind == "ancestral":
                _require(not outside, f"{sorted(heads)} is not ancestral")
            else:
                _require(_step_from(graph.siblings, heads) <= heads, f"{sorted(heads)} cuts a bidirected edge")
                cut = any(graph.cycle_through(node) & heads for node in outside)
                _require(not cut, f"{sorted(heads)} cuts a cycle")
            directed = [edge for edge in graph.directed if edge[1] in heads]
            graph = _Graph(heads | outside, directed, [edge for edge in graph.bidirected if set(edge) <= heads])
        return graph

    def trek_ends(self, tops: set[str], right_cut: Iterable[str] = ()) -> set[str]:
        """Return where the treks can end whose left sides end in `tops`."""
        return _walk(self.children, tops | _step_from(self.siblings, tops), right_cut)


def _check_system(graph: _Graph, treks: list[Trek], targets: list[str]) -> None:
    for trek in treks:
        graph.subset([*trek.left, *trek.right])
        edges = {*pairwise(reversed(trek.left)), *pairwise(trek.right)}
        joined = trek.right[0] in graph.siblings[trek.left[-1]] | {trek.left[-1]}
        _require(joined and edges <= graph.directed, f"the path from {trek.left[0]} to {trek.right[-1]} is no trek")
    for side in ([v for trek in treks for v in trek.left], [v for trek in treks for v in trek.right]):
        _require(len(side) == len(set(side)), "two treks meet on one side")
    _require(sorted(trek.right[-1] for trek in treks) == sorted(targets), "the treks do not end at their targets")


def _check_half_treks(graph: _Graph, step: HalfTrekProof, solved: Neighbours) -> None:
    _check_system(graph, step.treks, step.tails)
    confounded = graph.siblings[step.head] | {step.head}
    others = graph.parents[step.head] - {*step.tails, *step.known}
    for trek in step.treks:
        source = trek.left[0]
        _require(len(trek.left) == 1, f"the trek from {source} is not a half-trek")
        subtracted = set(step.subtracted.get(source, ()))
        _require(subtracted <= solved[source] & graph.parents[source], f"an edge into {source} is not yet solved")
        tops = _walk(graph.parents, graph.parents[source] - subtracted) | {source}
        _require(not tops & confounded, f"{source} is correlated with the error of {step.head}")
        _require(not graph.trek_ends(tops) & others, f"the equation of {source} has another unknown")


def _check_minor(graph: _Graph, step: MinorProof) -> None:
    _check_system(graph, step.treks, [*step.columns, step.tail])
    left_cut, right_cut = graph.subset(step.left_cut), graph.subset(step.right_cut)
    _require(len(left_cut) + len(right_cut) < len(step.treks), "the cuts are too large")
    tops = _walk(graph.parents, [trek.left[0] for trek in step.treks], left_cut)
    targets = set(step.columns) | graph.parents[step.head] - {step.tail, *step.known}
    confounded = tops & (graph.siblings[step.head] | {step.head})
    _require(not confounded and not graph.trek_ends(tops, right_cut) & targets, "a trek avoids both cuts")


class _Allowed(NamedTuple):
    """A criterion may use these chains of reductions, or any if they are None, and these kinds of step."""

    derivations: list[list[str]] | None
    steps: set[str]


_COMPONENTS = [[], ["component"]]
_ALLOWED = {
    "simple_acyclic": _Allowed([[]], {"simple"}),
    "instrumental_variables": _Allowed([[]], {"instrument"}),
    "htc": _Allowed([[]], {"node"}),
    "htc_decomposed": _Allowed(_COMPONENTS, {"node"}),
    "ancestral": _Allowed([*_COMPONENTS, ["ancestral"], ["ancestral", "component"]], {"node"}),
    "recursive": _Allowed(None, {"node"}),
    "edgewise": _Allowed(_COMPONENTS, {"edges"}),
    "edgewise_trek_separation": _Allowed(_COMPONENTS, {"edges", "minor"}),
    "combined": _Allowed(None, {"edges", "minor", "instrument"}),
}


def _kinds(graph: _Graph, step: HalfTrekProof | MinorProof, simple: bool) -> set[str]:
    if isinstance(step, HalfTrekProof):
        whole = set(step.tails) == graph.parents[step.head]
        kinds = {"edges": True, "node": whole, "simple": simple}
    else:
        rows, descendants = {trek.left[0] for trek in step.treks}, _walk(graph.children, [step.head])
        kinds = {
            "minor": not descendants & (graph.parents[step.head] | set(step.columns)),
            "instrument": not step.known and rows >= set(step.columns) and not descendants & rows,
        }
    return {kind for kind, holds in kinds.items() if holds}


def _mixed_step(
    whole: _Graph, step: HalfTrekProof | MinorProof, solved: Neighbours, criterion: str, simple: bool
) -> set[str]:
    """Check a step in a mixed graph, and return the tails of the edges that it solves."""
    graph, allowed = whole.reduced(step.derivation), _ALLOWED[criterion]
    tails = graph.subset(step.tails if isinstance(step, HalfTrekProof) else [step.tail])
    _require(all((tail, step.head) in graph.directed for tail in tails), "it solves an edge that is absent")
    _require(set(step.known) <= solved[step.head] - tails, f"an edge into {step.head} is not yet solved")
    if isinstance(step, HalfTrekProof):
        _check_half_treks(graph, step, solved)
    else:
        _check_minor(graph, step)
    chain = [reduction.kind for reduction in step.derivation]
    fits = allowed.derivations is None or chain in allowed.derivations
    _require(fits and _kinds(graph, step, simple) & allowed.steps, f"it is not a step of {criterion}")
    return tails


def _latent_step(graph: _Graph, latent: set[str], step: LatentProof, solved: Neighbours) -> set[str]:
    """Check a step of the latent-factor criterion, and return the tails of the edges that it solves."""
    own, factors = graph.subset([step.head, *step.proxies]), graph.subset(step.factors)
    _require(factors <= latent and not own & latent, "it takes a latent node for an observed one, or the reverse")
    _require(len(factors) == len(step.proxies) == len(own) - 1, "there is not one proxy for each factor")
    tails = graph.parents[step.head] - latent
    _check_system(graph, step.treks, [*tails, *step.proxies])
    other_factors = _step_from(graph.parents, own) & latent - factors
    confounded = own | _step_from(graph.siblings, own) | _step_from(graph.children, other_factors)
    for trek in step.treks:
        source, *top = trek.left
        is_half = source not in latent and (not top or top == trek.right[:1] and top[0] in latent)
        _require(is_half, f"the trek from {source} is not a half-trek")
        _require(source not in confounded, f"{source} is confounded with {step.head} or with a proxy")
        if (end := trek.right[-1]) in step.proxies:
            _require(len(trek.right) == 2 and trek.right[0] in factors, f"{end} is not reached straight from a factor")
    needed = {trek.left[0] for trek in step.treks} & _walk(graph.children, confounded) | set(step.proxies)
    for node in sorted(needed):
        _require(graph.parents[node] - latent <= solved[node], f"an edge into {node} is not yet solved")
    return tails


def _check_steps(whole: _Graph, latent: set[str], certificate: Certificate) -> None:
    criterion = certificate.criterion
    known = criterion == "lf_htc" if latent else criterion in _ALLOWED
    _require(known, f"there is no criterion {criterion!r} for a graph {'with' if latent else 'without'} latent nodes")
    _require(not _step_from(whole.parents, latent), "a latent node has a parent")
    _require(not _step_from(whole.siblings, latent), "a latent node is on a bidirected edge")
    simple = criterion == "simple_acyclic" and all(
        len(whole.cycle_through(node)) == 1 and not whole.parents[node] & whole.siblings[node] for node in whole.nodes
    )
    solved: Neighbours = {node: set() for node in whole.nodes}
    for number, step in enumerate(certificate.steps, 1):
        try:
            _require(isinstance(step, LatentProof) == bool(latent), f"it is not a step of {criterion}")
            if isinstance(step, LatentProof):
                tails = _latent_step(whole, latent, step, solved)
            else:
                tails = _mixed_step(whole, step, solved, criterion, simple)
        except Rejected as fault:
            raise Rejected(f"step {number} of the certificate fails: {fault}") from None
        solved[step.head] |= tails
    left = {(tail, head) for tail, head in whole.directed if tail not in solved[head] and tail not in latent}
    _require(left == set(certificate.unsolved), "the edges that no step solves are not those listed as unsolved")


def _check_global(graph: _Graph, proof: Cycle | Subgraph | Isolations) -> None:
    if isinstance(proof, Cycle):
        _require(set(pairwise([*proof.nodes, proof.nodes[0]])) <= graph.directed, "the cycle is not in the graph")
    elif isinstance(proof, Subgraph):
        nodes = graph.subset([*proof.nodes, proof.sink])
        _require(len(nodes) > 1, "the subgraph has one node")
        for neighbours, failure in (graph.siblings, "is not connected"), (graph.parents, "has another sink"):
            _require(_walk(neighbours, [proof.sink], graph.nodes - nodes) == nodes, f"the subgraph {failure}")
    else:
        for node in sorted(graph.nodes):
            derivation = proof.derivations.get(node, [])
            _require(all(node in reduction.nodes for reduction in derivation), f"a reduction drops {node}")
            reduced = graph.reduced(derivation)
            _require(not reduced.siblings[node] and len(graph.cycle_through(node)) == 1, f"{node} is not isolated")


def check(certificate: Certificate) -> None:
    """Raise Rejected, naming the first fault, unless every claim of the certificate is proved."""
    graph = _Graph(certificate.graph.nodes, certificate.graph.directed, certificate.graph.bidirected)
    latent, proof = graph.subset(certificate.graph.latent), certificate.global_identifiability
    _check_steps(graph, latent, certificate)
    _require(bool(latent) == (proof is None), "global identifiability must be settled for a mixed graph, and no other")
    if proof:
        _check_global(graph, proof)
