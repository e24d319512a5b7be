"""Apply the latent-factor half-trek criterion of Barber, Drton, Sturma and Weihs to independent, parentless factors.

It solves the edges from observed nodes into an observed node v. Choose a set H of factors, and as many observed
*proxies* Z that are solved and are not parents of v. A *source* is an observed node outside Z and v that shares no
factor with them apart from those in H, and that is solved if it descends from them or from their other factors. The
criterion asks for half-treks without sided intersection from sources onto Z and the parents of v, where the one to a
proxy z is y <- h -> z.

Only factors of v, and of the proxies chosen so far, can be of use in H. The search decides on them one by one, and
gives up a branch as soon as the half-treks are too few even if all undecided factors are harmless.

parents[v] has the observed parents of the observed node v, and factors[h] has the children of the factor h.
"""

from census.graph.flow import largest_flow
from census.graph.structure import closure, reverse, union_over
from census.kernels.bits import lowest, members, size
from census.kernels.jit import Vector, kernel, vector

# With three children, a factor in H would free no source but the one for its own proxy, and so would not help.
_FEWEST_CHILDREN = 4
UNLIMITED = 1 << 58


@kernel
def half_trek_network(parents: Vector, factors: Vector) -> Vector:
    """Return the successors in a network whose paths are the half-treks, run backwards as their ends are the fewer.

    Node y is the source y, node n + v is v on a right side, and node 2n + h is the factor h.
    """
    n = len(parents)
    successors = vector(2 * n + len(factors))
    for node in range(n):
        successors[n + node] = parents[node] << n | 1 << node
    for factor in range(len(factors)):
        successors[2 * n + factor] = factors[factor]
        for child in members(factors[factor]):
            successors[n + child] |= 1 << 2 * n + factor
    return successors


@kernel
def network_for(network: Vector, n: int, proxies: int) -> Vector:
    """Return a copy of the network in which only factors lead to the `proxies`."""
    restricted = network.copy()
    for proxy in members(proxies):
        restricted[n + proxy] &= -1 << 2 * n
    return restricted


@kernel
def _solve_node(
    parents: Vector, factors: Vector, descendants: Vector, network: Vector, solved: int, head: int, limit: int
) -> tuple[int, int, int]:
    """Return the sources, the proxies and H. The sources are 0 if there are none, and -1 after `limit` branches."""
    n = len(parents)
    # A branch has its proxies, the factors that it put in H, and those that it left out.
    branches = [(0, 0, 0)]
    for _ in range(limit):
        if not branches:
            break
        proxies, chosen, left_out = branches.pop()
        targets, own = parents[head] | proxies, proxies | 1 << head
        undecided = 0
        for factor in members(union_over(network, own << n) >> 2 * n & ~chosen & ~left_out):
            if size(factors[factor]) < _FEWEST_CHILDREN or not factors[factor] & solved & ~own & ~targets:
                left_out |= 1 << factor
            else:
                undecided |= 1 << factor
        confounded = own | union_over(factors, left_out)
        sources = (1 << n) - 1 & ~confounded & (solved | ~union_over(descendants, confounded))
        if size(sources) < size(targets):
            continue
        if targets & ~sources:
            reached = largest_flow(network_for(network, n, proxies) if proxies else network, targets << n, sources)[1]
            if size(reached) < size(targets):
                continue
        if not undecided:
            return sources, proxies, chosen
        factor = lowest(undecided)
        for proxy in members(factors[factor] & solved & ~own & ~targets):
            branches.append((proxies | 1 << proxy, chosen | 1 << factor, left_out))
        branches.append((proxies, chosen, left_out | 1 << factor))
    return -1 if branches else 0, 0, 0


@kernel
def latent_half_trek_steps(parents: Vector, factors: Vector, limit: int) -> tuple[list[tuple[int, int, int, int]], int]:
    """Return the steps (node, sources, proxies, H) in order, and the unsolved nodes where `limit` ended a search.

    All nodes get a short search before any gets a longer one, since solving others often makes a node easy.
    """
    n, descendants, network = len(parents), closure(reverse(parents)), half_trek_network(parents, factors)
    steps, refused = [(0, 0, 0, 0)][:0], vector(n)
    everything, solved, allowance = (1 << n) - 1, 0, min(limit, 64)
    for node in range(n):
        solved |= (parents[node] == 0) << node
    while True:
        before, unfinished = solved, 0
        for head in members(everything & ~solved):
            if refused[head] == solved + 1:
                continue
            sources, proxies, chosen = _solve_node(parents, factors, descendants, network, solved, head, allowance)
            if sources > 0:
                steps.append((head, sources, proxies, chosen))
                solved |= 1 << head
            elif sources == 0:
                refused[head] = solved + 1
            else:
                unfinished |= 1 << head
        if solved == before:
            if not unfinished or allowance == limit:
                return steps, unfinished
            allowance = min(limit, 8 * allowance)


@kernel
def is_latent_half_trek_identifiable(parents: Vector, factors: Vector) -> bool:
    """Return whether the criterion solves all edges. Compiled, it takes n nodes and k factors if 2n + k < 63."""
    unsolved = 0
    for node in range(len(parents)):
        unsolved += parents[node] != 0
    return len(latent_half_trek_steps(parents, factors, UNLIMITED)[0]) == unsolved
