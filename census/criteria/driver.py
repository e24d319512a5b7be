"""All criteria share one loop, which applies rules in derived graphs until the set of solved edges stops growing.

The state is `unknown`, the mask of each node's unsolved parents. Every rule is monotone in what is solved, so the
result does not depend on the order of the nodes. Ranks are taken at a seeded point over a prime field.
"""

from census.criteria.definitions import EDGEWISE, HALF_TREK, INSTRUMENT, MINOR, REGRESSION
from census.criteria.derived import derived_family, pack_neighbours, unpack
from census.criteria.edgewise import determined, edgewise_tails
from census.criteria.halftrek import allowed_sources, system_rank
from census.criteria.instruments import find_instrument
from census.criteria.minors import smallest_minor
from census.graph.structure import closure, is_acyclic, is_simple, reverse, union_over
from census.kernels.bits import lowest, members, size
from census.kernels.field import PRIME
from census.kernels.jit import Matrix, Vector, kernel, vector
from census.kernels.sampling import model_point

# A finding records one application of a rule. After the rule come five masks: the derived graph's heads, the head,
# the tails solved, and the rows and columns of a minor.
Finding = tuple[int, int, int, int, int, int]


@kernel
def open_heads(unknown: Vector, wanted: Vector) -> int:
    heads = 0
    for head in range(len(unknown)):
        if unknown[head] & wanted[head]:
            heads |= 1 << head
    return heads


@kernel
def hopeful_parents(parents: Vector, siblings: Vector, half_treks: Matrix) -> Vector:
    """Return the edges that would be identified if those into all other nodes were known. No rule can solve another."""
    hopeful = vector(len(parents))
    for head in range(len(parents)):
        if parents[head]:
            sources = (1 << len(parents)) - 1 & ~(siblings[head] | 1 << head)
            hopeful[head] = determined(half_treks, sources, parents[head])
    return hopeful


@kernel
def _saturate(
    parents: Vector, siblings: Vector, unknown: Vector, wanted: Vector, rules: int, seed: int
) -> tuple[list[tuple[int, int, int, int, int]], int]:
    """Apply the rules in one graph, the cheapest first. Return the findings, and the heads that hit a limit."""
    children, everything = reverse(parents), (1 << len(parents)) - 1
    descendants = closure(children)
    structure, half_treks, sigma = model_point(parents, siblings, seed, PRIME)
    if rules & REGRESSION and not (is_simple(parents, children, siblings) and is_acyclic(parents, descendants)):
        rules &= ~REGRESSION
    found, unfinished = [], 0
    # A minor or an instrument depends on the head's own edges alone, so a search that failed is not repeated.
    exhausted, stuck, progress = 0, False, True
    while progress or not stuck:
        stuck, progress = not progress, False
        for head in members(open_heads(unknown, wanted)):
            rule, tails, rows, columns = 0, 0, 0, 0
            if not stuck:
                if rules & REGRESSION and not union_over(unknown, parents[head]):
                    rule, tails = REGRESSION, parents[head]
                elif rules & HALF_TREK:
                    sources = allowed_sources(siblings, descendants, ~open_heads(unknown, unknown) & everything, head)
                    if system_rank(half_treks, sources, parents[head], PRIME) == size(parents[head]):
                        rule, tails = HALF_TREK, parents[head]
                elif rules & EDGEWISE:
                    rule, tails = EDGEWISE, edgewise_tails(parents, children, siblings, unknown, half_treks, head)
            elif rules & MINOR and not progress and not exhausted >> head & 1:
                rule = MINOR
                tails, rows, columns, whole = smallest_minor(parents, children, unknown[head], structure, sigma, head)
                exhausted |= 1 << head
                unfinished = unfinished & ~(1 << head) | (not whole) << head
            if tails:
                unknown[head] &= ~tails
                exhausted &= ~(1 << head)
                found.append((rule, 1 << head, tails, rows, columns))
                progress = True
    return found, unfinished


@kernel
def _apply_instruments(parents: Vector, siblings: Vector, unknown: Vector, wanted: Vector) -> list[Finding]:
    children, everything = reverse(parents), (1 << len(parents)) - 1
    findings = []
    for head in range(len(parents)):
        for tail in members(unknown[head] & wanted[head]):
            rows, columns = find_instrument(parents, children, siblings, tail, head)
            if rows:
                unknown[head] &= ~(1 << tail)
                findings.append((INSTRUMENT, everything, 1 << head, 1 << tail, rows, columns))
    return findings


@kernel
def _apply_in(
    heads: int, parents: Vector, siblings: Vector, unknown: Vector, wanted: Vector, rules: int, seed: int
) -> tuple[list[Finding], int]:
    """Run `_saturate` in the derived graph with these heads."""
    nodes = heads | union_over(parents, heads)
    found, unfinished = _saturate(
        pack_neighbours(parents, heads, nodes, nodes),
        pack_neighbours(siblings, heads, heads, nodes),
        pack_neighbours(unknown, heads, nodes, nodes),
        pack_neighbours(wanted, heads, nodes, nodes),
        rules,
        seed,
    )
    findings = []
    for rule, packed_head, packed_tails, rows, columns in found:
        head, tails = unpack(packed_head, nodes), unpack(packed_tails, nodes)
        unknown[lowest(head)] &= ~tails
        findings.append((rule, heads, head, tails, unpack(rows, nodes), unpack(columns, nodes)))
    return findings, unpack(unfinished, nodes)


@kernel
def enlarge(
    parents: Vector, siblings: Vector, unknown: Vector, wanted: Vector, scope: int, rules: int, seed: int
) -> tuple[list[Finding], int]:
    """Run one phase, removing from `unknown` the edges that it solves; heads with no `wanted` edge are skipped.

    Return the findings in order, and the unsolved heads at which a limit cut the search short.
    """
    if rules == INSTRUMENT:
        return _apply_instruments(parents, siblings, unknown, wanted), 0
    findings: list[Finding] = []
    while True:
        before, pending = len(findings), open_heads(unknown, wanted)
        family, unlisted = derived_family(parents, siblings, scope, open_heads(unknown, unknown), pending)
        unfinished = unlisted
        # For each derived graph, this has the heads that have changed since it was last tried.
        changed = vector(len(family))
        for place in range(len(family)):
            changed[place] = -1
        progress = True
        while progress:
            progress = False
            for place, heads in enumerate(family):
                if heads & changed[place] and heads & open_heads(unknown, wanted):
                    found, limited = _apply_in(heads, parents, siblings, unknown, wanted, rules, seed)
                    unfinished |= limited
                    for finding in found:
                        findings.append(finding)
                        progress = True
                        for other in range(len(family)):
                            changed[other] |= finding[2]
                    changed[place] = 0
        if not unlisted or len(findings) == before:
            return findings, unfinished & open_heads(unknown, wanted)
