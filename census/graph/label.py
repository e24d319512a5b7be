"""A labelled graph on up to 6 nodes is written as one integer, its code.

In binary the code is a 1, then the directed adjacency matrix row by row without its diagonal, then the upper
triangle of the bidirected one row by row. A graph's id is the largest code among its relabellings.
"""

from functools import cache
from itertools import combinations, permutations

from census.errors import InputError
from census.graph.mixed import Edge, MixedGraph
from census.kernels.jit import Vector, kernel

LARGEST_WITH_ID = 6
# Up to this size the census is complete: every graph has its equivalence class and a row in every table.
LARGEST_CLASSIFIED = 5


@kernel
def pair_count(n: int) -> int:
    return n * (n - 1) // 2


@kernel
def directed_bit(n: int, tail: int, head: int) -> int:
    return 3 * pair_count(n) - 1 - tail * (n - 1) - (head - 1 if head > tail else head)


@kernel
def bidirected_bit(n: int, a: int, b: int) -> int:
    low, high = min(a, b), max(a, b)
    return pair_count(n - low) - (high - low)


@kernel
def decode_parents(code: int, parents: Vector) -> None:
    n = len(parents)
    for head in range(n):
        parents[head] = 0
        for tail in range(n):
            if tail != head:
                parents[head] |= (code >> directed_bit(n, tail, head) & 1) << tail


@kernel
def decode_siblings(code: int, siblings: Vector) -> None:
    n = len(siblings)
    for a in range(n - 1, -1, -1):
        siblings[a] = 0
        for b in range(n - 1, a, -1):
            siblings[a] |= (code & 1) << b
            siblings[b] |= (code & 1) << a
            code >>= 1


@kernel
def empty_code(n: int) -> int:
    return 1 << 3 * pair_count(n)


def encode(graph: MixedGraph) -> int:
    n = graph.n
    bits = [directed_bit(n, *edge) for edge in graph.directed]
    bits += [bidirected_bit(n, *edge) for edge in graph.bidirected]
    return empty_code(n) + sum(1 << bit for bit in bits)


def node_count(code: int) -> int:
    for n in range(1, LARGEST_WITH_ID + 1):
        if code >> 3 * pair_count(n) == 1:
            return n
    raise InputError(f"{code} is not a census id: no graph has that number")


def decode(code: int) -> MixedGraph:
    n = node_count(code)
    parents, siblings = [0] * n, [0] * n
    decode_parents(code, parents)
    decode_siblings(code, siblings)
    return MixedGraph(tuple(parents), tuple(siblings))


@cache
def edge_bits(n: int) -> tuple[dict[Edge, int], dict[Edge, int]]:
    """Return the bit of each directed edge and of each bidirected edge, from the highest down."""
    return (
        {edge: directed_bit(n, *edge) for edge in permutations(range(n), 2)},
        {edge: bidirected_bit(n, *edge) for edge in combinations(range(n), 2)},
    )
