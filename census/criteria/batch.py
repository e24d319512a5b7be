"""Apply the criteria to many graphs of one size, compiled. A set of edges is written in the bits of a graph's code."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from census.criteria.definitions import CRITERIA, Phase
from census.criteria.driver import enlarge
from census.graph.label import decode_parents, decode_siblings, directed_bit, empty_code, pair_count
from census.kernels import native
from census.kernels.bits import members
from census.kernels.jit import Vector, kernel, vector
from census.kernels.sampling import mix

Masks = NDArray[np.int64]


@kernel
def edge_mask(parents: Vector) -> int:
    mask = 0
    for head in range(len(parents)):
        for tail in members(parents[head]):
            mask |= 1 << directed_bit(len(parents), tail, head)
    return mask


@kernel
def _missed_after(n: int, codes: Vector, before: Vector, scope: int, rules: int) -> Vector:
    parents, siblings, unknown, missed = vector(n), vector(n), vector(n), before.copy()
    for i, code in enumerate(codes):
        if missed[i]:
            decode_parents(code, parents)
            decode_siblings(code, siblings)
            decode_parents(missed[i], unknown)
            # Every edge is tried, identified or not, so that the comparison with the degrees tests the rules.
            _, unfinished = enlarge(parents, siblings, unknown, parents, scope, rules, mix(code, 0))
            assert not unfinished
            missed[i] = edge_mask(unknown)
    return missed


def missed_edges(n: int, codes: Masks) -> dict[str, Masks]:
    """Return, for each criterion, the directed edges that it leaves unsolved in each graph."""

    @cache
    def after(phases: tuple[Phase, ...]) -> Masks:
        if not phases:
            return codes & empty_code(n) - (1 << pair_count(n))
        return native.compiled(_missed_after)(n, codes, after(phases[:-1]), *phases[-1])

    return {name: after(criterion.phases) for name, criterion in CRITERIA.items()}
