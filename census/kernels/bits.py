"""Sets of nodes as bit masks: node v is in the set when bit v is 1."""

from collections.abc import Iterable, Iterator


def size(mask: int) -> int:
    return mask.bit_count()


def lowest(mask: int) -> int:
    """The smallest member of a set that is not empty."""
    return (mask & -mask).bit_length() - 1


def members(mask: int) -> Iterator[int]:
    """The members in increasing order. Kernels may use it in a `for` loop."""
    while mask:
        bit = mask & -mask
        yield bit.bit_length() - 1
        mask ^= bit


def mask_of(nodes: Iterable[int]) -> int:
    return sum(1 << node for node in set(nodes))
