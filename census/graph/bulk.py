"""Relabel many graphs at once, as NumPy arrays. A relabelling is its position in `canonical.relabellings`."""

from functools import cache, reduce
from typing import Any, TypeAlias

import numpy as np

from census.graph.canonical import bit_images, relabellings

Array: TypeAlias = np.ndarray[Any, Any]


def relabelling_numbers(n: int, permutations: Any) -> Array:
    """Return the places in `relabellings(n)` of permutations written in digits from 1, as text or numbers."""
    return np.searchsorted(_decimal_relabellings(n), np.asarray(permutations, np.int64))


@cache
def _decimal_relabellings(n: int) -> Array:
    return np.array(relabellings(n)).dot(10 ** np.arange(n)[::-1]) + int("1" * n)


@cache
def _images_by_bit(n: int) -> Array:
    return np.array(bit_images(n)).T.copy()


def relabel_codes(n: int, codes: Array, numbers: Array) -> Array:
    """Do as `canonical.relabel_code` does, on arrays that broadcast."""
    return reduce(np.add, ((codes >> bit & 1) * images[numbers] for bit, images in enumerate(_images_by_bit(n))))


@cache
def relabelling_group(n: int) -> tuple[np.ndarray, np.ndarray]:
    """Return two tables: after[p, q] relabels by q and then by p, and undo[p] is the inverse of p."""
    images, digits = np.array(relabellings(n)), n ** np.arange(n)[::-1]
    after = np.searchsorted(images @ digits, images[:, images] @ digits).astype(np.int16)
    return after, np.argmin(after, axis=1).astype(np.int16)
