"""Draw linear equations from proxies, which are variables that stand in for a set of k latent ones.

Let the variables Z depend on the latent set F, and let the variables Y be uncorrelated with their errors. Then the
covariances between Y and Z, less what is settled, are Σ[Y, F] Λ[F, Z]. Where that block is settled and has rank k, any
linear relation among its columns holds among those of Λ, and any among its rows holds among those of Σ. This needs no
marker, so it covers effects coding, cross-loadings and exploratory factors.
"""

from collections.abc import Container, Iterator
from random import Random

from flint import nmod_mat

from census.algebra.pivots import relations
from census.identify.general.equations import Equations, Group
from census.kernels.bits import mask_of, members
from census.work_limit import WorkLimit

# One set gets this many choices of k proxies and k instruments, and at most this many sets are tried.
ATTEMPTS, MAX_SETS = 4, 256


def latent_sets(group: Group, unsettled: int, with_unions: bool) -> list[int]:
    """Return sets of the latent variables `unsettled`: single ones and a node's parents; perhaps all, and unions."""
    above = {mask & unsettled for mask in group.parents} - {0}
    found = above | {1 << node for node in members(unsettled)}
    newest = above if with_unions else set()
    while newest and len(found) < MAX_SETS:
        unions = {a | b for a in newest for b in above if a & b} - found
        newest = set(sorted(unions, key=int.bit_count)[: MAX_SETS - len(found)])
        found |= newest
    return [unsettled] * with_unions + sorted(found, key=lambda nodes: (nodes.bit_count(), nodes))


def _relations(vectors: dict[int, list[int]], prime: int) -> tuple[list[int], dict[int, dict[int, int]]]:
    """Return the first independent vectors, and for each other one the weights of a relation with those."""
    keys, found = list(vectors), relations(nmod_mat(list(vectors.values()), prime).transpose())
    named = {keys[column]: {keys[other]: each for other, each in weights.items()} for column, weights in found.items()}
    return [key for key in keys if key not in named], named


def proxy_equations(
    equations: Equations, index: int, latent: int, known: list[int], settled: Container[int], limit: WorkLimit
) -> Iterator[dict[int, int]]:
    """Yield linear forms that vanish on the fibre. known[v] has the nodes whose covariance with v is settled."""
    group, prime, factors = equations.groups[index], equations.point.prime, list(members(latent))
    # Each variable that depends on the set has those that can serve as its instruments.
    instruments = {}
    for head in {head for factor in factors for head in members(group.children[factor])}:
        rows = (1 << group.n) - 1 & known[head] & ~group.reached[head]
        for tail, edge in group.coefficients[head].items():
            if not latent >> tail & 1:
                rows &= known[tail] if edge in settled else group.uncorrelated[tail]
        if rows.bit_count() >= len(factors):
            instruments[head] = rows
    limit.spend(4 + len(instruments) * len(factors))
    edges = {head: [group.coefficients[head].get(factor) for factor in factors] for head in instruments}
    loadings = {head: [0 if edge is None else equations.values[edge] for edge in edges[head]] for head in edges}
    heads, shuffle = sorted(instruments), Random(latent).shuffle
    for _ in range(ATTEMPTS if len(heads) >= len(factors) else 0):
        proxies, of_columns = _relations({head: loadings[head] for head in heads}, prime)
        if len(proxies) < len(factors):
            return
        rows = -1
        for proxy in proxies:
            rows &= instruments[proxy]
        # Instruments that are no candidates themselves come first, as they leave more of those to be related.
        order = [*members(rows & ~mask_of(heads)), *(head for head in reversed(heads) if rows >> head & 1)]
        limit.spend(20 + (len(heads) + len(order)) * len(factors))
        chosen, of_rows = _relations({y: [group.moments[y][factor] for factor in factors] for y in order}, prime)
        if len(chosen) == len(factors):
            for head, weights in of_columns.items():
                if not mask_of(chosen) & ~instruments[head]:
                    for place in range(len(factors)):
                        form: dict[int, int] = {}
                        for node, weight in weights.items():
                            if (loading := edges[node][place]) is not None:
                                form[loading] = form.get(loading, 0) + weight
                        yield form
            for weights in of_rows.values():
                for factor in factors:
                    yield {group.moment(y, factor): each for y, each in weights.items() if not known[factor] >> y & 1}
        shuffle(heads)
