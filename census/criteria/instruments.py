"""Find conditional instruments for one edge x -> v.

Let v* be v less the effect of x. A node z is an instrument given W, a set of ancestors of z or v* that holds no
descendant of v, if W d-separates z from v* and not from x. With z = x this is the single-door criterion. Only the
separator nearest to v* is tried for each z. In an acyclic graph, sets W of other nodes would solve no more edges;
the tests confirm both shortcuts against all sets.
"""

from census.graph.separation import moral_neighbours
from census.graph.structure import reach, union_over
from census.kernels.bits import members
from census.kernels.jit import Vector, kernel


@kernel
def conditioning_set(parents: Vector, siblings: Vector, allowed: int, tail: int, head: int, instrument: int) -> int:
    """Return a set W of `allowed` nodes that makes `instrument` one for the edge from `tail` to `head`, or else -1."""
    everything = (1 << len(parents)) - 1
    others = parents[head] & ~(1 << tail)
    nodes = reach(parents, others | 1 << instrument, everything)
    neighbours = moral_neighbours(parents, siblings, nodes)
    confounded = reach(siblings, (siblings[head] | 1 << head) & nodes, nodes)
    adjacent = others | confounded | union_over(parents, confounded)
    unblocked = reach(neighbours, adjacent & ~allowed, ~allowed)
    nearest = (adjacent | union_over(neighbours, unblocked)) & allowed
    if nearest >> instrument & 1:
        return -1
    given = nearest & union_over(neighbours, reach(neighbours, 1 << instrument, ~nearest))
    if given >> tail & 1:
        return -1
    neighbours = moral_neighbours(parents, siblings, reach(parents, given | 1 << instrument | 1 << tail, everything))
    return given if reach(neighbours, 1 << instrument, ~given) >> tail & 1 else -1


@kernel
def find_instrument(parents: Vector, children: Vector, siblings: Vector, tail: int, head: int) -> tuple[int, int]:
    """Return the sets W ∪ {z} and W, with z = x if that works; empty sets if there is no instrument."""
    everything = (1 << len(parents)) - 1
    allowed = everything & ~reach(children, 1 << head, everything)
    candidates = allowed & ~siblings[head]
    for group in (candidates & 1 << tail, candidates & ~(1 << tail)):
        for instrument in members(group):
            given = conditioning_set(parents, siblings, allowed, tail, head, instrument)
            if given >= 0:
                return given | 1 << instrument, given
    return 0, 0
