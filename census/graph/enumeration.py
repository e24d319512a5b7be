"""List mixed graphs up to isomorphism: digraphs first, then bidirected edges up to each one's automorphisms."""

from math import comb

import numpy as np

from census.graph.canonical import relabel_code
from census.graph.label import decode_parents, empty_code, pair_count
from census.graph.structure import closure, is_acyclic, reverse
from census.kernels.bits import lowest, size
from census.kernels.jit import Matrix, Vector, kernel, vector


@kernel
def is_largest(code: int, table: Matrix) -> bool:
    """Say whether no relabelling in `table`, rows of `canonical.bit_images`, makes the code larger."""
    for relabelling in range(1, len(table)):
        if relabel_code(code, table, relabelling) > code:
            return False
    return True


@kernel
def _digraph_ids(n: int, table: Matrix, acyclic: bool, max_edges: int) -> list[int]:
    """Return the ids of the digraphs, in increasing order.

    This is orderly generation: an id without its lowest edge is an id too, so each is reached exactly once.
    """
    found, parents, position = [empty_code(n)], vector(n), 0
    while position < len(found):
        code = found[position]
        position += 1
        for bit in range(pair_count(n), lowest(code) if size(code) <= max_edges else 0):
            larger = code | 1 << bit
            decode_parents(larger, parents)
            if (not acyclic or is_acyclic(parents, closure(reverse(parents)))) and is_largest(larger, table):
                found.append(larger)
    return sorted(found)


@kernel
def stabiliser(code: int, table: Matrix) -> list[int]:
    """Return the relabellings that leave a code as it is, the identity first."""
    return [relabelling for relabelling in range(len(table)) if relabel_code(code, table, relabelling) == code]


@kernel
def automorphisms_if_largest(bidirected: int, table: Matrix, symmetries: list[int]) -> int:
    """Return how many of a digraph's symmetries fix a set of bidirected edges; 0 if one makes its code larger."""
    count = 1
    for position in range(1, len(symmetries)):
        image = relabel_code(bidirected, table, symmetries[position])
        if image > bidirected:
            return 0
        if image == bidirected:
            count += 1
    return count


@kernel
def list_digraphs(n: int, table: Matrix, acyclic: bool, max_edges: int) -> tuple[Vector, Vector]:
    """Return the ids of the digraphs, and their numbers of automorphisms."""
    found = _digraph_ids(n, table, acyclic, max_edges)
    ids, automorphisms = vector(len(found)), vector(len(found))
    for position in range(len(found)):
        ids[position], automorphisms[position] = found[position], len(stabiliser(found[position], table))
    return ids, automorphisms


def bidirected_choices(n: int, digraphs: np.ndarray, max_edges: int) -> np.ndarray:
    """Return for each digraph the number of sets of bidirected edges that keep it within `max_edges`."""
    at_most = np.cumsum([comb(pair_count(n), edges) for edges in range(max_edges + 1)])
    return at_most[max_edges - (np.bitwise_count(digraphs) - 1)]
