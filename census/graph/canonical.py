"""A graph's census id is the largest code among its relabellings."""

import struct
from functools import cache
from itertools import permutations
from typing import NamedTuple

from census.errors import InputError
from census.graph.label import bidirected_bit, decode, edge_bits, empty_code, encode
from census.graph.mixed import MixedGraph
from census.kernels.bits import members
from census.kernels.jit import Matrix, kernel


class Canonical(NamedTuple):
    """Node v of the graph is node images[v] of the graph that `id` decodes to."""

    id: int
    images: tuple[int, ...]
    automorphisms: int


class Placement(NamedTuple):
    """With node v called images[v], the graph has the ideal of the class's representative."""

    class_id: int
    images: tuple[int, ...]


@cache
def relabellings(n: int) -> tuple[tuple[int, ...], ...]:
    """Return all permutations of the nodes in lexicographic order; the identity comes first."""
    return tuple(permutations(range(n)))


@cache
def bit_images(n: int) -> Matrix:
    """Return for each relabelling the value that it gives to each bit of a code."""
    directed, bidirected = edge_bits(n)
    return [
        [1 << bidirected_bit(n, images[a], images[b]) for a, b in reversed(bidirected)]
        + [1 << directed[images[tail], images[head]] for tail, head in reversed(directed)]
        + [empty_code(n)]
        for images in relabellings(n)
    ]


@kernel
def relabel_code(code: int, table: Matrix, relabelling: int) -> int:
    """Return the code after a relabelling, where `table` is `bit_images`."""
    image = 0
    for bit in members(code):
        image |= table[relabelling][bit]
    return image


@cache
def _packed_images(n: int) -> Matrix:
    """Return `bit_images` as one row, in which each entry has a 64-bit word for each relabelling."""
    columns = zip(*bit_images(n), strict=True)
    return [[int.from_bytes(struct.pack(f"<{len(column)}q", *column), "little") for column in columns]]


def canonical(graph: MixedGraph) -> Canonical:
    """Return the id of a graph on at most `label.LARGEST_WITH_ID` nodes."""
    moves = relabellings(graph.n)
    # One pass over long integers makes all relabellings. The interpreter is 15 times slower at one after another.
    packed = relabel_code(encode(graph), _packed_images(graph.n), 0)
    codes = struct.unpack(f"<{len(moves)}q", packed.to_bytes(8 * len(moves), "little"))
    graph_id = max(codes)
    return Canonical(graph_id, moves[codes.index(graph_id)], codes.count(graph_id))


def graph_of_id(graph_id: int) -> MixedGraph:
    """Return the graph with this id. Other codes are refused, since a mistyped id is usually one of them."""
    graph = decode(graph_id)
    if canonical(graph).id != graph_id:
        raise InputError(f"{graph_id} is not a census id: no graph has that number")
    return graph
