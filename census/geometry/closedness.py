"""Decide whether a model is closed in the positive definite cone. Each rule is a proof, and some graphs meet none.

Take the nodes of an acyclic graph in order. Given the parameters before a node v, its coefficients solve a linear
system with the matrix H[earlier nodes that are not siblings of v, parents of v], and the graph is globally identifiable
exactly when each of these has full column rank at every parameter value (Drton's survey, Section 7).

Closed. In a globally identifiable graph the coefficients therefore converge along with Σ, even when they are complex,
so the model is all of its variety inside the cone. So is that of any graph around it with the same dimension.
A limit of a cycle's inverse covariance matrices is a sum of the same rank-one terms, each on a node and its parent. If
one of those loses its node, the limit is that of a path, which is a subgraph; so a cycle with nothing else is closed.

Not closed. Let the earlier nodes be globally identifiable, and let the matrix of v have less than its generic rank
at some parameter value. The limit of its column spaces is then larger than its column space there, and a right side
in the difference gives a limit of covariance matrices that no parameters give.
A model that is almost all of the cone, and misses any one matrix, is not closed either.
"""

from census.criteria.global_id import obstruction
from census.criteria.halftrek import system_rank
from census.graph.label import decode_parents, decode_siblings
from census.graph.mixed import MixedGraph
from census.graph.structure import closure, reverse, union_over
from census.identify.fibre import make_fibre, propagate
from census.identify.generic import point_of
from census.kernels.bits import members, size
from census.kernels.field import PRIME
from census.kernels.jit import Matrix, Vector, compiled_as, kernel, vector
from census.kernels.linalg import identity_matrix
from census.kernels.sampling import draw, model_point


def has_only_bare_cycles(graph: MixedGraph) -> bool:
    """Say whether no edge but a cycle's own points into it, and the rest of the graph is globally identifiable."""
    on_cycles = [bool(graph.parents[v] & graph.descendants[v]) for v in range(graph.n)]
    if any(size(graph.parents[v]) > 1 or graph.siblings[v] for v in range(graph.n) if on_cycles[v]):
        return False
    return not obstruction([0 if on_cycles[v] else graph.parents[v] for v in range(graph.n)], graph.siblings)


@kernel
def misses_a_pair(parents: Vector, siblings: Vector) -> bool:
    """Say whether linear steps find no parameters for a matrix in which two nodes are correlated, and no others."""
    n = len(parents)
    identity, sigma = identity_matrix(n), identity_matrix(n)
    for a in range(n):
        for b in members((1 << a) - 1 & ~parents[a] & ~siblings[a]):
            if not parents[b] >> a & 1:
                sigma[a][b] = sigma[b][a] = draw(0, 0, PRIME)
                if not propagate(make_fibre(parents, siblings, sigma, identity, 0, PRIME)):
                    return True
                sigma[a][b] = sigma[b][a] = 0
    return False


@kernel
def _identifiable_start(parents: Vector, siblings: Vector, descendants: Vector) -> int:
    """Return the largest ancestral set whose subgraph is globally identifiable."""
    n, spoilt = len(parents), 0
    kept_parents, kept_siblings = vector(n), vector(n)
    for v in range(n):
        if parents[v] & descendants[v]:
            spoilt |= descendants[v]
    while True:
        for v in range(n):
            kept_parents[v] = 0 if spoilt >> v & 1 else parents[v]
            kept_siblings[v] = 0 if spoilt >> v & 1 else siblings[v] & ~spoilt
        nodes = obstruction(kept_parents, kept_siblings)
        if not nodes:
            return (1 << n) - 1 & ~spoilt
        spoilt |= union_over(descendants, nodes & ~union_over(parents, nodes))


@compiled_as(lambda parents, siblings: model_point(parents, siblings, 0, PRIME)[1])
def _generic_half_treks(parents: Vector, siblings: Vector) -> Matrix:
    """Return H at a generic point; when interpreted, at the one that a lookup has already."""
    return point_of(MixedGraph(tuple(parents), tuple(siblings))).half_treks


@kernel
def diverging_nodes(parents: Vector, siblings: Vector, descendants: Vector) -> int:
    """Return some nodes whose coefficients can grow without bound while Σ tends to a matrix outside the model."""
    start, candidates, found = _identifiable_start(parents, siblings, descendants), 0, 0
    for v in members((1 << len(parents)) - 1 & ~start):
        if parents[v] & ~start:
            continue
        # Without a bow the generic rank is full, since the rank at Σ = I is.
        if not parents[v] & siblings[v]:
            found |= 1 << v
        elif start & ~(siblings[v] | parents[v]):
            candidates |= 1 << v
    if candidates and not found:
        half_treks = _generic_half_treks(parents, siblings)
        for v in members(candidates):
            generic = system_rank(half_treks, start & ~siblings[v], parents[v], PRIME)
            # Somewhere the rank is not full, and at Σ = I it is the number of parents that are not siblings.
            if generic == size(parents[v]) or generic > size(parents[v] & ~siblings[v]):
                found |= 1 << v
    return found


@kernel
def have_diverging_nodes(n: int, ids: Vector) -> Vector:
    result, parents, siblings = vector(len(ids)), vector(n), vector(n)
    for k in range(len(ids)):
        decode_parents(ids[k], parents)
        decode_siblings(ids[k], siblings)
        result[k] = diverging_nodes(parents, siblings, closure(reverse(parents)))
    return result


@kernel
def miss_pairs(n: int, ids: Vector) -> Vector:
    result, parents, siblings = vector(len(ids)), vector(n), vector(n)
    for k in range(len(ids)):
        decode_parents(ids[k], parents)
        decode_siblings(ids[k], siblings)
        result[k] = misses_a_pair(parents, siblings)
    return result
