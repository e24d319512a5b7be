"""Which models contain which: the covering relations among labelled ideals.

A model lies in another if the other's generators vanish at a random point of it. Testing all pairs would take a
billion evaluations. But a model can lie in another only if all that it covers do, so the models are taken by
increasing dimension, and each is tested against the few larger ones that pass this filter, held as bits.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from census.algebra.polynomial import covariance_pairs
from census.algebra.terms import Evaluator, values
from census.constraints.minors import generic_covariance
from census.graph.canonical import relabellings
from census.graph.label import decode
from census.graph.mixed import inverse_permutation
from census.kernels.jit import Matrix, Vector, kernel
from census.kernels.native import compiled

_WORD = 32


class Model(NamedTuple):
    class_id: int
    dimension: int
    symmetries: list[tuple[int, ...]]
    generators: list[Evaluator]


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
    """Row i keeps the bits that all rows below[i] of `contained` have."""
    for i in range(len(rows)):
        for lower in below[i]:
            left = 0
            for word in range(rows.shape[1]):
                rows[i, word] &= contained[lower, word]
                left |= rows[i, word]
            if not left:
                break


@kernel
def _pass_down(rows: Matrix, hidden: Matrix, below: Matrix) -> None:
    """The rows below[i] of `hidden` get the bits of row i."""
    for i in range(len(rows)):
        if rows[i].any():
            for lower in below[i]:
                for word in range(rows.shape[1]):
                    hidden[lower, word] |= rows[i, word]


class _Labelled:
    """All relabellings of the models, numbered; those of one model have the numbers in its `span`."""

    def __init__(self, n: int, models: Sequence[Model]) -> None:
        self.images = np.array(relabellings(n))
        rank = {images: index for index, images in enumerate(relabellings(n))}
        # product[a, b] relabels by b, then by a.
        self.product = np.array([[rank[tuple(a[b])] for b in self.images] for a in self.images])
        self.inverse = np.array([rank[inverse_permutation(images)] for images in relabellings(n)])
        self.symmetries = [np.array([rank[images] for images in model.symmetries]) for model in models]
        self.number = np.zeros((len(models), len(rank)), np.int32)
        firsts, points, self.spans = [], [], []
        rows, columns = np.array(covariance_pairs(n)).T
        for index, model in enumerate(models):
            first, place = np.unique(self.product[:, self.symmetries[index]].min(1), return_inverse=True)
            start = self.spans[-1].stop if self.spans else 0
            self.spans.append(slice(start, start + len(first)))
            self.number[index] = start + place
            sources = self.images[self.inverse[first]]
            points.append(np.array(generic_covariance(decode(model.class_id)))[sources[:, rows], sources[:, columns]])
            firsts.append(first)
        self.points, self.relabelling = np.concatenate(points), np.concatenate(firsts)
        self.model = np.repeat(np.arange(len(models)), list(map(len, firsts)))

    def relabelled(self, relabelling: Vector, numbers: Vector) -> Matrix:
        """What each relabelling makes of each labelled model."""
        return self.number[self.model[numbers], self.product[relabelling[:, None], self.relabelling[numbers]]]


def _with_bit(rows: Matrix, bit: int) -> Vector:
    return np.flatnonzero(rows[:, bit // _WORD] & 1 << bit % _WORD)


def _covered(
    labelled: _Labelled, levels: Sequence[list[int]], below: Sequence[Matrix], targets: Sequence[Model]
) -> list[Vector]:
    """For each target, the labelled models that it covers. `levels` lists all smaller models by dimension."""
    count = labelled.spans[levels[-1][-1]].stop if levels else 0
    contained = np.full((count, len(targets) // _WORD + 1), (1 << _WORD) - 1, np.uint32)
    contained[:, -1] = (1 << len(targets) % _WORD) - 1
    hidden = np.zeros_like(contained)
    for level in levels:
        for model in level:
            compiled(_keep_common)(contained[labelled.spans[model]], contained, below[model])
        start, stop = labelled.spans[level[0]].start, labelled.spans[level[-1]].stop
        possible = np.asfortranarray(contained[start:stop])
        for bit, target in enumerate(targets):
            inside = start + _with_bit(possible, bit)
            for generator in target.generators:
                outside = values(generator, labelled.points[inside]) != 0
                contained[inside[outside], bit // _WORD] ^= 1 << bit % _WORD
                inside = inside[~outside]
        for model in level:
            compiled(_pass_down)(contained[labelled.spans[model]], hidden, below[model])
    maximal = np.asfortranarray(contained & ~hidden)
    return [_with_bit(maximal, bit) for bit in range(len(targets))]


def covers(n: int, models: Sequence[Model]) -> Iterator[Cover]:
    """The covering relations among all relabellings of the models, one for each orbit."""
    models = sorted(models, key=lambda model: (model.dimension, model.class_id))
    labelled = _Labelled(n, models)
    levels = [list(group) for _, group in groupby(range(len(models)), key=lambda index: models[index].dimension)]
    below: list[Matrix] = []
    for height, level in enumerate(levels):
        covered = _covered(labelled, levels[:height], below, [models[index] for index in level])
        for index, numbers in zip(level, covered, strict=True):
            below.append(labelled.relabelled(labelled.relabelling[labelled.spans[index]], numbers))
            orbits = labelled.relabelled(labelled.symmetries[index], numbers).min(0)
            for number, size in zip(*np.unique(orbits, return_counts=True), strict=True):
                smaller, larger = models[labelled.model[number]], models[index]
                images = relabellings(n)[labelled.inverse[labelled.relabelling[number]]]
                supermodels = int(size) * len(smaller.symmetries) // len(larger.symmetries)
                yield Cover(smaller.class_id, larger.class_id, images, supermodels, int(size))
