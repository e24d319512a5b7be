"""Group the algebraic classes into Markov and trek-separation classes, by the minors that vanish up to relabelling."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from census.constraints.minors import Minor
from census.graph.canonical import relabellings


class CoarserClass(NamedTuple):
    """The pattern numbered `leader` is the first of its class, and `images` relabels a pattern into it.

    `labelled` is the number of distinct patterns among the relabellings.
    """

    leader: int
    images: tuple[int, ...]
    labelled: int


@cache
def _bits_after_relabelling(n: int, minor: Minor) -> list[int]:
    images = (minor.relabel(relabelling) for relabelling in relabellings(n))
    return [1 << (image.rows << n | image.columns) for image in images]


def classify(n: int, patterns: Sequence[Sequence[Minor]]) -> list[CoarserClass]:
    leaders: dict[int, tuple[int, int]] = {}
    places = []
    for number, pattern in enumerate(patterns):
        bits = [_bits_after_relabelling(n, minor) for minor in pattern]
        codes = list(map(sum, zip([0] * len(relabellings(n)), *bits, strict=True)))
        leader, code = leaders.setdefault(max(codes), (number, codes[0]))
        places.append(CoarserClass(leader, relabellings(n)[codes.index(code)], len(set(codes))))
    return places
