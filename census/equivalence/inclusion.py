"""Find which models contain which, as the covering relations among labelled ideals.

A model lies in another if the other's generators vanish at a random point of it. Testing all pairs would take a
billion evaluations. But a model can lie in another only if all that it covers do, so the models are taken by
increasing dimension, and each is tested against the few larger ones that pass this filter, held as bits. That sieve
works modulo a small prime, and errs only by letting a pair through. Then, from the top down, each pair that no
other implies is decided modulo a large prime. Where an ideal is too large, ranks of matrices are the sieve, and a
slow exact test decides as few of the remaining pairs as will settle them all.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from census.algebra.echelon import FLOAT_PRIME
from census.algebra.evaluation import Evaluator, values
from census.algebra.polynomial import covariance_pairs
from census.algebra.unexpanded import Unexpanded
from census.graph.bulk import relabelling_group
from census.graph.canonical import relabellings
from census.graph.label import decode
from census.kernels.field import PRIME
from census.kernels.jit import Matrix, Vector, kernel
from census.kernels.native import compiled
from census.model.modular import generic_covariance

_WORD = 32


class ClassIdeal(NamedTuple):
    class_id: int
    dimension: int
    symmetries: list[tuple[int, ...]]
    generators: list[Evaluator]
    # A class whose ideal is too large has this in place of generators.
    unexpanded: Unexpanded | None = None


class Cover(NamedTuple):
    """The larger class, with its node v called images[v], covers the smaller in the smaller's own labels.

    The symmetries of both make `supermodels` labelled models above the smaller, and `submodels` below the larger.
    """

    smaller: int
    larger: int
    images: tuple[int, ...]
    supermodels: int
    submodels: int


@kernel
def _keep_common(rows: Matrix, contained: Matrix, below: Matrix) -> None:
    """Keep in row i the bits that all rows below[i] of `contained` have."""
    for i in range(len(rows)):
        for lower in below[i]:
            left = 0
            for word in range(rows.shape[1]):
                rows[i, word] &= contained[lower, word]
                left |= rows[i, word]
            if not left:
                break


@kernel
def _pass_down(rows: Matrix, implied: Matrix, below: Matrix) -> None:
    """Give the bits of row i to the rows below[i] of `implied`."""
    for i in range(len(rows)):
        if rows[i].any():
            for lower in below[i]:
                for word in range(rows.shape[1]):
                    implied[lower, word] |= rows[i, word]


class _LabelledModels:
    """This numbers all relabellings of the models. Those of one model have the numbers in its `span`."""

    def __init__(self, n: int, models: Sequence[ClassIdeal]) -> None:
        self.images = np.array(relabellings(n))
        rank = {images: index for index, images in enumerate(relabellings(n))}
        self.after, self.undo = relabelling_group(n)
        self.symmetries = [np.array([rank[images] for images in model.symmetries]) for model in models]
        self.number = np.zeros((len(models), len(rank)), np.int32)
        self.spans: list[slice] = []
        points: dict[int, list[Matrix]] = {PRIME: [], FLOAT_PRIME: []}
        firsts = []
        rows, columns = np.array(covariance_pairs(n)).T
        for index, model in enumerate(models):
            first, place = np.unique(self.after[:, self.symmetries[index]].min(1), return_inverse=True)
            start = self.spans[-1].stop if self.spans else 0
            self.spans.append(slice(start, start + len(first)))
            self.number[index] = start + place
            sources, graph = self.images[self.undo[first]], decode(model.class_id)
            for prime, found in points.items():
                sigma = np.array(generic_covariance(graph, model.class_id, prime))
                found.append(sigma[sources[:, rows], sources[:, columns]])
            firsts.append(first)
        self.points = {prime: np.concatenate(found) for prime, found in points.items()}
        self.relabelling = np.concatenate(firsts)
        self.model = np.repeat(np.arange(len(models)), list(map(len, firsts)))

    def covered_by(self, number: int, below: Sequence[Matrix]) -> list[int]:
        return below[self.model[number]][number - self.spans[self.model[number]].start].tolist()

    def relabelled(self, relabelling: Vector, numbers: Vector) -> Matrix:
        """Return what each relabelling makes of each labelled model."""
        return self.number[self.model[numbers], self.after[relabelling[:, None], self.relabelling[numbers]]]


def _with_bit(rows: Matrix, bit: int) -> Vector:
    return np.flatnonzero(rows[:, bit // _WORD] & 1 << bit % _WORD)


def _test(rows: Matrix, points: Matrix, targets: Sequence[ClassIdeal], prime: int) -> None:
    """Clear bit t of row i unless the generators of target t vanish at point i."""
    by_word = np.asfortranarray(rows.copy())
    for bit, target in enumerate(targets):
        inside = _with_bit(by_word, bit)
        tests: list[Callable[[Matrix, int], Vector]] = [partial(values, generator) for generator in target.generators]
        if target.unexpanded and prime == FLOAT_PRIME:
            tests += [matrix.excess_rank for matrix in target.unexpanded.matrices]
        for test in tests:
            if len(inside):
                outside = test(points[inside], prime) != 0
                rows[inside[outside], bit // _WORD] ^= 1 << bit % _WORD
                inside = inside[~outside]


def _members(lower: Mapping[int, Sequence[int]], target: Unexpanded, points: Matrix) -> set[int]:
    """Return those of the labelled models in `lower` that lie in the target. `lower` has what each of them covers.

    The exact test is slow, so it goes where it settles most: to the largest models that pass, and the least that fail.
    """
    upper, verdicts = defaultdict(list), dict[int, bool]()
    for number, covered in lower.items():
        for other in covered:
            upper[other].append(number)

    def spread(number: int, verdict: bool) -> None:
        if number not in verdicts:
            verdicts[number] = verdict
            for other in (lower if verdict else upper)[number]:
                spread(other, verdict)

    def decide(number: int) -> bool:
        if number not in verdicts:
            spread(number, target.plainly_contains(points[number]) or target.contains(points[number]))
            all(map(decide, lower[number]))
        return verdicts[number]

    def least_undecided(number: int) -> int:
        return next((least_undecided(other) for other in lower[number] if other not in verdicts), number)

    for number in sorted(lower, reverse=True):
        if number not in verdicts and target.plainly_contains(points[number]):
            spread(number, True)
        elif number not in verdicts and decide(least_undecided(number)):
            decide(number)
    return {number for number, verdict in verdicts.items() if verdict}


def _covered(
    labelled: _LabelledModels, levels: Sequence[list[int]], below: Sequence[Matrix], targets: Sequence[ClassIdeal]
) -> list[Vector]:
    """Return for each target the labelled models that it covers. `levels` lists all smaller models by dimension."""
    spans = [slice(labelled.spans[level[0]].start, labelled.spans[level[-1]].stop) for level in levels]
    possible = np.full((spans[-1].stop if spans else 0, len(targets) // _WORD + 1), (1 << _WORD) - 1, np.uint32)
    possible[:, -1] = (1 << len(targets) % _WORD) - 1
    for level, span in zip(levels, spans, strict=True):
        for model in level:
            compiled(_keep_common)(possible[labelled.spans[model]], possible, below[model])
        _test(possible[span], labelled.points[FLOAT_PRIME][span], targets, FLOAT_PRIME)
    for bit, target in enumerate(targets):
        if unexpanded := target.unexpanded:
            lower = {number: labelled.covered_by(number, below) for number in _with_bit(possible, bit).tolist()}
            inside = _members(lower, unexpanded, labelled.points[PRIME])
            possible[list(lower.keys() - inside), bit // _WORD] ^= 1 << bit % _WORD
    implied = np.zeros_like(possible)
    for level, span in zip(levels[::-1], spans[::-1], strict=True):
        possible[span] &= ~implied[span]
        _test(possible[span], labelled.points[PRIME][span], targets, PRIME)
        implied[span] |= possible[span]
        for model in level:
            compiled(_pass_down)(implied[labelled.spans[model]], implied, below[model])
    by_word = np.asfortranarray(possible)
    return [_with_bit(by_word, bit) for bit in range(len(targets))]


def covers(n: int, models: Sequence[ClassIdeal]) -> Iterator[Cover]:
    """Yield the covering relations among all relabellings of the models, one for each orbit."""
    models = sorted(models, key=lambda model: (model.dimension, model.class_id))
    labelled = _LabelledModels(n, models)
    levels = [list(group) for _, group in groupby(range(len(models)), key=lambda index: models[index].dimension)]
    below: list[Matrix] = []
    for height, level in enumerate(levels):
        covered = _covered(labelled, levels[:height], below, [models[index] for index in level])
        for index, numbers in zip(level, covered, strict=True):
            below.append(labelled.relabelled(labelled.relabelling[labelled.spans[index]], numbers))
            orbits = labelled.relabelled(labelled.symmetries[index], numbers).min(0)
            for number, size in zip(*np.unique(orbits, return_counts=True), strict=True):
                smaller, larger = models[labelled.model[number]], models[index]
                images = relabellings(n)[labelled.undo[labelled.relabelling[number]]]
                supermodels = int(size) * len(smaller.symmetries) // len(larger.symmetries)
                yield Cover(smaller.class_id, larger.class_id, images, supermodels, int(size))
