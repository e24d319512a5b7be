"""Find the class of one graph among those that share its fingerprint."""

from collections.abc import Collection, Iterable
from functools import cache, lru_cache

from census.equivalence.algebraic import same_ideal
from census.equivalence.invariants import fingerprint, matchings
from census.equivalence.walk import walk
from census.graph.canonical import Placement, canonical, relabellings
from census.graph.label import decode, node_count, pair_count
from census.kernels.minors import square_pairs

# To walk to a member takes far less time than to test a candidate.
_MEMBERS_PER_CANDIDATE, _MOST_MEMBERS = 5, 200
_pairs = cache(square_pairs)


@lru_cache(maxsize=1024)
def fingerprint_of(graph_id: int) -> tuple[int, list[int]]:
    """Return a graph's fingerprint and the colours of its nodes. Its ideal must not be zero."""
    graph = decode(graph_id)
    colours = [0] * graph.n
    return fingerprint(graph.parents, graph.siblings, _pairs(graph.n), graph_id, colours), colours


def shortlist(graph_id: int, codimension: int, candidates: Collection[int]) -> Collection[int]:
    """Return the one candidate that a short walk among equivalent graphs leads to, if it does; else all of them.

    Thousands of classes can share a fingerprint, but those have few members, so the walk mostly succeeds.
    """
    n, most = node_count(graph_id), min(_MEMBERS_PER_CANDIDATE * (len(candidates) - 1), _MOST_MEMBERS)
    for code in walk(n, [graph_id], codimension, most):
        # Representatives have no edge to spare.
        if code.bit_count() - 1 == pair_count(n) - codimension and (found := canonical(decode(code)).id) in candidates:
            return [found]
    return candidates


def place(graph_id: int, candidates: Iterable[int], quick: bool = False) -> Placement | None:
    """Return the candidate that has the graph's ideal, with the first relabelling that shows it.

    Raise LimitReached if `quick` and the answer needs Singular.
    """
    graph, (ours, colours) = decode(graph_id), fingerprint_of(graph_id)
    for class_id in candidates:
        theirs, target = fingerprint_of(class_id)
        for move in matchings(colours, target, relabellings(graph.n)) if ours == theirs else ():
            images = relabellings(graph.n)[move]
            if same_ideal(decode(class_id), graph.relabel(images), quick):
                return Placement(class_id, images)
    return None
