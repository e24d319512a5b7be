"""Show that constraints cut a model out of the positive definite matrices, with no Gröbner basis.

Given S, the partial covariances of two sets A and B may replace σ_ab as coordinates. If no earlier constraint has
any of those σ_ab, a bound on the rank of that matrix therefore keeps an ideal prime, as for any generic matrix.
A single minor needs only one new σ_ab in each row and column, if their cofactors are not 0 on the model. Their
product has a unit for its coefficient, and a factor that vanished on the model would divide one of those cofactors.

A tower is a sequence of such bounds. If its codimension is the model's, it generates the model's ideal, once
saturated. It may start from a prime ideal in the covariances of some nodes, its base.
"""

from census.constraints.chain_ranks import pairs_between
from census.graph.label import bidirected_bit, decode_parents, decode_siblings, pair_count
from census.graph.structure import reach, union_over
from census.kernels.bits import lowest, members, size
from census.kernels.field import PRIME
from census.kernels.jit import Vector, kernel, vector
from census.kernels.minors import all_minors
from census.kernels.sampling import model_point


@kernel
def add_arid_bases(n: int, codes: Vector, bases: Vector) -> None:
    """Note the codimension of each ancestral subgraph of these graphs that is arid and maximal.

    That means that each set of two or more nodes which bidirected edges connect has three nodes without a child in
    it, or two with a bidirected edge. Independences and Verma-type constraints cut out the model of such a graph
    (Shpitser, Evans and Richardson, Acyclic linear SEMs obey the nested Markov property, 2018).
    """
    parents, siblings, flawed = vector(n), vector(n), vector(1 << n)
    for code in codes:
        decode_parents(code, parents)
        decode_siblings(code, siblings)
        for nodes in range(1, 1 << n):
            childless, edges, flawed[nodes] = nodes & ~union_over(parents, nodes), 0, 0
            if size(nodes) > 1 and size(childless) <= 2 and not siblings[lowest(childless)] & childless:
                flawed[nodes] = reach(siblings, nodes & -nodes, nodes) == nodes
            for node in members(nodes):
                flawed[nodes] |= flawed[nodes ^ 1 << node]
                edges += size(parents[node]) + size(siblings[node] & nodes & (1 << node) - 1)
            if not flawed[nodes] and not union_over(parents, nodes) & ~nodes:
                bases[nodes] = max(bases[nodes], pair_count(size(nodes)) - edges)


@kernel
def _matchings(n: int, minors: Vector, first: int, second: int, minor: int) -> list[int]:
    """List the ways to pair off two sets of nodes by entries of a minor whose cofactors are not 0."""
    partial = [(0, second)]
    for a in members(first):
        longer = []
        for chosen, left in partial:
            for b in members(left):
                if minors[minor ^ 1 << n + a ^ 1 << b]:
                    longer.append((chosen | 1 << bidirected_bit(n, a, b), left ^ 1 << b))
        partial = longer
    return [chosen for chosen, _ in partial]


@kernel
def _rank_bounds(n: int, code: int, pairs: Vector, independences_only: bool) -> list[tuple[int, int, int]]:
    """List the model's bounds: the pairs that must be new, all the pairs that the bound has, and its codimension."""
    parents, siblings, ranks = vector(n), vector(n), vector(1 << 2 * n)
    bounds = []
    decode_parents(code, parents)
    decode_siblings(code, siblings)
    minors = all_minors(model_point(parents, siblings, code, PRIME)[2], pairs)
    for both in range(1, 1 << 2 * n):
        rows, columns = both >> n, both & (1 << n) - 1
        for line in members(both):
            ranks[both] = size(rows) if minors[both] else max(ranks[both], ranks[both ^ 1 << line])
        codimension = (size(rows) - ranks[both]) * (size(columns) - ranks[both])
        first, second, shared = rows & ~columns, columns & ~rows, size(rows & columns)
        if rows >= columns or not codimension or (independences_only and ranks[both] > shared):
            continue
        if codimension == 1:
            for fresh in _matchings(n, minors, first, second, both):
                bounds.append((fresh, pairs_between(n, rows, columns), 1))
        # Where all the partial covariances are 0, the single independences say the same.
        elif ranks[both] > shared:
            bounds.append((pairs_between(n, first, second), pairs_between(n, rows, columns), codimension))
    return bounds


@kernel
def highest_tower(n: int, code: int, pairs: Vector, bases: Vector, independences_only: bool) -> int:
    """Return the largest codimension of a tower. `bases` has a codimension for each set of nodes."""
    bounds, heights, highest = _rank_bounds(n, code, pairs, independences_only), vector(1 << pair_count(n)), 0
    for nodes in range(1 << n):
        heights[pairs_between(n, nodes, nodes)] = bases[nodes]
    for used in range(len(heights)):
        if heights[used] or not used:
            highest = max(highest, heights[used])
            for fresh, involved, codimension in bounds:
                if not fresh & used:
                    heights[used | involved] = max(heights[used | involved], heights[used] + codimension)
    return highest
