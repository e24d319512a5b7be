"""Count graphs without listing them, as a check on the enumeration and to estimate a build's size."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations
from math import comb, factorial
from typing import Any

from census.graph.label import pair_count


def _edge_orbits(images: tuple[int, ...]) -> tuple[int, ...]:
    """Return the lengths of the cycles in which a relabelling moves the possible edges."""
    nodes = range(len(images))
    unseen: set[Any] = {*permutations(nodes, 2), *map(frozenset, combinations(nodes, 2))}
    lengths = []
    while unseen:
        edge, length = unseen.pop(), 1
        while (edge := type(edge)(images[node] for node in edge)) in unseen:
            unseen.remove(edge)
            length += 1
        lengths.append(length)
    return tuple(sorted(lengths))


@cache
def graphs_by_edges(n: int) -> list[int]:
    """Return the numbers of mixed graphs up to isomorphism with 0, 1, 2, ... edges, by Burnside's lemma."""
    totals = [0] * (3 * pair_count(n) + 1)
    for lengths, relabellings in Counter(map(_edge_orbits, permutations(range(n)))).items():
        fixed = [relabellings] + [0] * (len(totals) - 1)
        for length in lengths:
            fixed = [count + (fixed[edges - length] if edges >= length else 0) for edges, count in enumerate(fixed)]
        totals = [total + count for total, count in zip(totals, fixed, strict=True)]
    return [total // factorial(n) for total in totals]


@cache
def _labelled_dags(n: int, edges: int) -> int:
    """By inclusion and exclusion over the set of sources (Robinson's recurrence)."""
    if n == 0:
        return int(edges == 0)
    return sum(
        (-1) ** (k + 1) * comb(n, k) * comb(k * (n - k), leaving) * _labelled_dags(n - k, edges - leaving)
        for k in range(1, n + 1)
        for leaving in range(edges + 1)
    )


def labelled_graphs(n: int, acyclic: bool, max_edges: int) -> int:
    """Return the number of labelled mixed graphs, which is the sum of n! / |Aut| over those up to isomorphism."""
    pairs = pair_count(n)
    return sum(
        (_labelled_dags(n, directed) if acyclic else comb(2 * pairs, directed)) * comb(pairs, bidirected)
        for directed in range(2 * pairs + 1)
        for bidirected in range(min(pairs, max_edges - directed) + 1)
    )
