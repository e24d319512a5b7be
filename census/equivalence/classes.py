"""Sort the graphs of one size and one dimension into algebraic equivalence classes, up to relabelling.

Single edges join most of them into families. Families with equal fingerprints then get the exact test.
Graphs are positions in a sorted array of ids, and relabellings are positions in `canonical.relabellings`.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from census.equivalence.algebraic import UNDECIDED, YES, reaches, same_ideal
from census.equivalence.families import families
from census.equivalence.invariants import fingerprint, matchings
from census.errors import CensusError
from census.graph.bulk import relabelling_group
from census.graph.canonical import bit_images, relabel_code, relabellings
from census.graph.label import decode, decode_parents, decode_siblings
from census.identify.batch import WORK_LIMIT
from census.kernels.field import PRIME, SECOND_PRIME
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.minors import square_pairs
from census.kernels.native import compiled

_PRIMES = np.array([PRIME, SECOND_PRIME])


@dataclass(frozen=True)
class Partition:
    """`classes` has each graph's class, as a position in the three lists that follow `relabellings`.

    `relabellings` takes each graph into its class's labels. `minimal` says whether it has no edge to spare.
    """

    classes: np.ndarray
    minimal: np.ndarray
    relabellings: np.ndarray
    representatives: np.ndarray
    fingerprints: np.ndarray
    symmetries: list[list[int]]


@kernel
def _fingerprints(n: int, ids: Vector, pairs: Vector) -> tuple[Vector, Matrix]:
    prints, colours, parents, siblings = vector(len(ids)), matrix(len(ids), n), vector(n), vector(n)
    for graph in range(len(ids)):
        decode_parents(ids[graph], parents)
        decode_siblings(ids[graph], siblings)
        prints[graph] = fingerprint(parents, siblings, pairs, ids[graph], colours[graph])
    return prints, colours


@kernel
def _test(n: int, tester: int, other: int, table: Matrix, move: int, primes: Vector) -> tuple[int, int]:
    """Return the code of `other` after a relabelling, and whether it then has the ideal of `tester`."""
    moved, masks = relabel_code(other, table, move), matrix(4, n)
    if moved == tester:
        return moved, YES
    decode_parents(tester, masks[0])
    decode_siblings(tester, masks[1])
    decode_parents(moved, masks[2])
    decode_siblings(moved, masks[3])
    # Nearly all of the millions of tests fail, so the few that pass can be repeated, which makes an error far rarer.
    answer = YES
    for seed in range(other, other + 2):
        if answer == YES:
            answer = reaches(masks[0], masks[1], masks[2], masks[3], seed, primes, WORK_LIMIT)
    return moved, answer


@kernel
def _best_of_each(groups: Vector, count: int, costs: Vector) -> Vector:
    """Return for each group its graph of least cost, and among those the last."""
    best = vector(count) - 1
    for graph in range(len(groups)):
        if best[groups[graph]] < 0 or costs[graph] <= costs[best[groups[graph]]]:
            best[groups[graph]] = graph
    return best


@kernel
def _regroup(groups: Vector, moves: Vector, new_groups: Vector, new_moves: Vector, after: Matrix) -> None:
    """Send each group to a new one, and follow its graphs' relabellings by its own."""
    for graph in range(len(groups)):
        moves[graph] = after[new_moves[groups[graph]]][moves[graph]]
        groups[graph] = new_groups[groups[graph]]


def _merge(
    n: int, testers: np.ndarray, order: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[list[int]]]:
    """Test one graph of each family, in this order, against the first ones of the classes found so far.

    Return each family's class and relabelling into its labels, and each class's fingerprint and symmetries.
    """
    table, images = np.array(bit_images(n)), np.array(relabellings(n))
    prints, colours = compiled(_fingerprints)(n, testers, np.array(square_pairs(n)))
    classes, moves = np.zeros(len(testers), np.int32), np.zeros(len(testers), np.int16)
    leaders: list[int] = []
    symmetries: list[list[int]] = []
    buckets: dict[int, list[int]] = defaultdict(list)

    def equivalences(leader: int, family: int) -> Iterator[int]:
        for move in compiled(matchings)(colours[family], colours[leader], images):
            moved, answer = compiled(_test)(n, testers[leader], testers[family], table, move, _PRIMES)
            if answer == YES or answer == UNDECIDED and same_ideal(decode(int(testers[leader])), decode(moved)):
                yield move

    for family in order.tolist():
        bucket = buckets[prints[family]]
        matches = ((known, move) for known in bucket for move in equivalences(leaders[known], family))
        classes[family], moves[family] = next(matches, (len(leaders), 0))
        if classes[family] == len(leaders):
            bucket.append(len(leaders))
            leaders.append(family)
            symmetries.append(list(equivalences(family, family)))
    return classes, moves, prints[leaders], symmetries


def partition(n: int, ids: np.ndarray, preference: np.ndarray, difficulty: np.ndarray) -> Partition:
    """Classify all graphs of a dimension below the full one. They must include their subgraphs of that dimension.

    A class is represented by its member of least `preference` and then of largest id. A family is tested through
    its member whose equations have the least `difficulty`.
    """
    after, undo = relabelling_group(n)
    groups, moves, minimal = families(n, ids)
    count = int(groups.max()) + 1
    testers = compiled(_best_of_each)(groups, count, difficulty)
    classes, onward, prints, symmetries = _merge(n, ids[testers], np.argsort(difficulty[testers], kind="stable"))
    compiled(_regroup)(groups, moves, classes, after[onward, undo[moves[testers]]], after)

    representatives = compiled(_best_of_each)(groups, len(prints), preference)
    to_class = undo[moves[representatives]]
    compiled(_regroup)(groups, moves, np.arange(len(prints), dtype=np.int32), to_class, after)
    # Of the relabellings that differ by a symmetry, each graph is given the first.
    kinds = np.zeros(len(prints), np.int16)
    first_equal: dict[tuple[int, ...], tuple[int, np.ndarray]] = {(0,): (0, after[0])}
    for known in (known for known, group in enumerate(symmetries) if len(group) > 1):
        group = symmetries[known] = sorted(
            after[after[to_class[known], symmetries[known]], undo[to_class[known]]].tolist()
        )
        if tuple(group) not in first_equal:
            if not np.isin(after[np.ix_(group, group)], group).all():
                raise CensusError(f"the symmetries found for graph {ids[representatives[known]]} are not a group")
            first_equal[tuple(group)] = len(first_equal), after[group].min(axis=0)
        kinds[known] = first_equal[tuple(group)][0]
    choices = np.array([choice for _, choice in first_equal.values()])
    compiled(_regroup)(groups, moves, np.arange(len(prints), dtype=np.int32), kinds, choices)
    return Partition(groups, minimal, moves, representatives, prints, symmetries)
