"""A set of nodes is a bit mask: node v is in the set when bit v is 1."""

from collections.abc import Iterable, Iterator


def size(mask: int) -> int:
    return mask.bit_count()


def lowest(mask: int) -> int:
    """Return the smallest member of a set that is not empty."""
    return (mask & -mask).bit_length() - 1


def _each_member(mask: int) -> Iterator[int]:
    while mask:
        bit = mask & -mask
        yield bit.bit_length() - 1
        mask ^= bit


# Interpreted kernels loop over small sets all the time, and a tuple is several times quicker than a generator.
_SMALL_SETS = {mask: tuple(_each_member(mask)) for mask in range(1 << 8)}


def members(mask: int) -> Iterator[int]:
    """Return the members in increasing order. Kernels may use it in a `for` loop."""
    return iter(_SMALL_SETS[mask]) if mask in _SMALL_SETS else _each_member(mask)


def mask_of(nodes: Iterable[int]) -> int:
    return sum(1 << node for node in set(nodes))
