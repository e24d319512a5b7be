"""Write a certificate as text that a person can follow."""

from collections.abc import Iterable, Iterator

from census.criteria import factor_graph
from census.criteria.certificate import (
    Certificate,
    HalfTrekProof,
    Isolations,
    LatentProof,
    MinorProof,
    Reduction,
    Trek,
)
from census.criteria.definitions import CRITERIA
from census.render.criteria import describe_obstruction


def _braces(nodes: Iterable[str]) -> str:
    return "{" + ", ".join(nodes) + "}"


def _arrows(edges: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{tail} -> {head}" for tail, head in edges)


def _trek(trek: Trek) -> str:
    if trek.left[-1] == trek.right[0]:
        return " -> ".join([" <- ".join(trek.left), *trek.right[1:]])
    return f"{' <- '.join(trek.left)} <-> {' -> '.join(trek.right)}"


def _derivation(chain: list[Reduction]) -> str:
    kinds = {"ancestral": "the ancestral subgraph on", "component": "the mixed component of"}
    return ", then ".join(f"{kinds[reduction.kind]} {_braces(reduction.nodes)}" for reduction in chain)


def _step(step: HalfTrekProof | MinorProof | LatentProof) -> Iterator[str]:
    treks = "; ".join(map(_trek, step.treks))
    if isinstance(step, LatentProof):
        yield _arrows((trek.right[-1], step.head) for trek in step.treks if trek.right[-1] not in step.proxies)
        yield f"half-treks: {treks}"
        if step.factors:
            yield f"proxies {_braces(step.proxies)} for the factors {_braces(step.factors)}"
        return
    known = [(parent, step.head) for parent in step.known]
    if isinstance(step, HalfTrekProof):
        yield _arrows((tail, step.head) for tail in step.tails)
        yield f"half-treks: {treks}"
        known += [(parent, source) for source, parents in step.subtracted.items() for parent in parents]
    else:
        yield _arrows([(step.tail, step.head)])
        rows = [trek.left[0] for trek in step.treks]
        others = [row for row in rows if row not in step.columns]
        if len(others) == 1 and not known:
            method = "regression on" if others == [step.tail] else "instrument"
            yield f"{method} {others[0]}" + (f" given {_braces(step.columns)}" if step.columns else "")
        else:
            yield f"ratio of minors with rows {_braces(rows)} and common columns {_braces(step.columns)}"
        yield f"treks: {treks}"
        if step.columns:
            yield f"cuts: {_braces(step.left_cut)} on the left, {_braces(step.right_cut)} on the right"
    if known:
        yield f"subtracting: {_arrows(known)}"
    if step.derivation:
        yield f"in {_derivation(step.derivation)}"


def summary(certificate: Certificate) -> list[str]:
    """Return what the certificate claims, without its steps."""
    graph, proof = certificate.graph, certificate.global_identifiability
    edges = sum(tail not in graph.latent for tail, _ in set(graph.directed))
    solved, among = edges - len(set(certificate.unsolved)), " among observed nodes" * bool(graph.latent)
    lines = [f"Identified by {certificate.criterion}: {solved} of {edges} directed edges{among}."]
    if certificate.unsolved:
        lines.append(f"Not shown to be identified: {_arrows(certificate.unsolved)}.")
    if proof is None:
        return lines
    if isinstance(proof, Isolations):
        return [*lines, "Globally identifiable: reductions free each node of its siblings."]
    return [*lines, f"Not globally identifiable: {describe_obstruction(proof.model_dump())}."]


def certificate_text(certificate: Certificate) -> str:
    first, *rest = summary(certificate)
    meaning = factor_graph.MEANING if certificate.graph.latent else CRITERIA[certificate.criterion].meaning
    lines = [f"Criterion: {meaning}.", first]
    for number, step in enumerate(certificate.steps, 1):
        edges, *details = _step(step)
        lines += [f"{number:3}. {edges}", *(f"       {detail}" for detail in details)]
    lines += rest
    if isinstance(proof := certificate.global_identifiability, Isolations):
        lines += [f"     {node}: {_derivation(chain)}" for node, chain in proof.derivations.items()]
    return "\n".join(lines)
