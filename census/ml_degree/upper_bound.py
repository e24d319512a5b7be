"""Bound a core's ML degree exactly from above, by the power series of a single critical point.

As S moves along S + t v v^T, the critical point sweeps a curve. Let F be its field of functions, which the entries of
K = Σ^-1 generate. The curve's degree over t is the dimension of F over the rational functions of t. If some functions
span a space that is not 0 and holds their products with generic affine forms in K, that space is an ideal of F, so it
is F. Such relations are found among power series, and the number of functions that are left bounds the degree.

For generic v the critical points over the line form one curve, so its degree is the ML degree. If v is a unit vector
the series can be three times shorter, but the curve may be one of several of equal degree.
"""

from bisect import bisect_left
from typing import Any, NamedTuple

import numpy as np

from census.kernels.sampling import mix
from census.ml_degree.cores import Core
from census.ml_degree.critical_curve import critical_branch
from census.ml_degree.series import LONGEST, Products, surviving_rows
from census.ml_degree.system import random_words

# Polynomials of degree 2, 3, 4, ... in K usually span a field of up to this dimension.
USUAL_SPAN = (15, 40, 100, 350, 900)
ATTEMPTS = 3


class Line(NamedTuple):
    """Along this random line modulo a prime only the variance of `node` varies; or, if that is None, all of S."""

    node: int | None
    prime: int
    seed: int


class Bound(NamedTuple):
    """`degree` products of `level` affine forms span the field of a curve."""

    degree: int
    level: int


def usual_level(expected: int) -> int:
    return 2 + bisect_left(USUAL_SPAN, expected)


def _products(spanning: int, level: int, entries: int, seed: int, prime: int) -> Products:
    """Return pools of products of 1, 2, ... random forms, `spanning` of `level` forms, and two multiples of each."""
    counts = [max(min(spanning, entries), spanning // 3**below) for below in reversed(range(level))] + [2 * spanning]
    factors = [-1] * counts[0]
    for pool, count in zip(counts, counts[1:], strict=False):
        factors += [len(factors) - pool + k % pool for k in range(count)]
    return Products(np.array(factors), (random_words(seed, len(factors), entries + 1) % prime).astype(np.uint32))


def _survivors(core: Core, line: Line, spanning: int, level: int, found: int, linger: int) -> Any:
    products = _products(spanning, level, core.graph.n * (core.graph.n + 1) // 2, mix(line.seed, level), line.prime)
    branch = critical_branch(core, line.node, mix(line.seed, 0), line.prime)
    longest = min(LONGEST, 256 + 10 * level * spanning)
    return surviving_rows(branch, products, 3 * spanning, spanning, found, linger, longest)


def curve_bound(core: Core, line: Line, expected: int, level: int, found: int = 0, linger: int = 1) -> Bound | None:
    """Bound the degree of the curve over a line, if it is not far above `expected`. Try `level` first.

    No better bound is sought than the number of points that were `found`. A relation can come long after the others, so
    the bound may fall if the search `linger`s for more rounds.
    """
    for _ in range(ATTEMPTS):
        spanning = expected + expected // 16 + 3
        try:
            alive = _survivors(core, line, spanning, level, found, linger)
        except ZeroDivisionError:
            return None
        survivors = int(alive.sum())
        if not alive[spanning:].any():
            return Bound(survivors, level)
        if survivors >= 2 * spanning:
            return None
        expected, level = max(expected, survivors), max(level + (survivors <= spanning), usual_level(survivors))
    return None
