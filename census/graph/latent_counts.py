"""Count the graphs with latent factors by Burnside's lemma, as a check on their enumeration."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import accumulate, product
from math import factorial, gcd, prod

from census.graph.latent import PATTERN_SIZE, fewest_children, most_factors
from census.kernels.bits import mask_of, members


def _cycle_types(n: int, longest: int) -> Iterator[tuple[int, ...]]:
    if not n:
        yield ()
    for length in range(1, min(n, longest) + 1):
        yield from ((length, *rest) for rest in _cycle_types(n - length, length))


@cache
def _fixed_dags(cycles: tuple[int, ...]) -> int:
    """Count the DAGs that a relabelling keeps, by inclusion and exclusion over its cycles that are sources."""
    total = int(not cycles)
    for is_source in filter(any, product((False, True), repeat=len(cycles))):
        sources = [length for length, chosen in zip(cycles, is_source, strict=True) if chosen]
        rest = tuple(length for length, chosen in zip(cycles, is_source, strict=True) if not chosen)
        total -= (-1) ** len(sources) * 2 ** sum(gcd(a, b) for a in sources for b in rest) * _fixed_dags(rest)
    return total


def _fixed_factors(cycles: tuple[int, ...]) -> list[int]:
    """Count the collections of 0, 1, 2, ... sets of children that a relabelling keeps. They are made of its orbits."""
    n, starts = sum(cycles), accumulate(cycles, initial=0)
    images = [
        start + (step + 1) % length for start, length in zip(starts, cycles, strict=False) for step in range(length)
    ]
    unseen = {children for children in range(1 << n) if children.bit_count() >= fewest_children(n)}
    counts = [1] + [0] * most_factors(n)
    while unseen:
        children, length = unseen.pop(), 1
        while (children := mask_of(images[node] for node in members(children))) in unseen:
            unseen.remove(children)
            length += 1
        for factors in range(length, len(counts)):
            counts[factors] += counts[factors - length]
    return counts


def latent_graph_counts(n: int) -> dict[int, int]:
    """Return the number of graphs on n observed nodes, up to isomorphism, for each number of factors."""
    totals = [Fraction(0)] * (most_factors(n) + 1)
    for cycles in _cycle_types(n, n):
        # One relabelling in this many has these cycles.
        rarity = prod(length**count * factorial(count) for length, count in Counter(cycles).items())
        share = Fraction(1 if n == PATTERN_SIZE else _fixed_dags(cycles), rarity)
        totals = [total + share * count for total, count in zip(totals, _fixed_factors(cycles), strict=True)]
    return {factors: int(total) for factors, total in enumerate(totals) if factors}
