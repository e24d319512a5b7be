"""Follow critical points while the data move along straight lines, a pack of paths at a time.

A step extrapolates the polynomial through the last three points and tangents, then takes some Newton steps. It is
accepted if the last of them is much shorter than the first. A lane whose path has ended takes up the next one.
"""

from typing import Any, NamedTuple

import numpy as np

from census.kernels.jit import kernel
from census.kernels.native import compiled
from census.ml_degree.equations import System, drift, evaluate, factor, key_of, solve, workspace
from census.ml_degree.simd import LANES, PACK, Pack, choose, lane_of, reciprocal, spread, squared_modulus

KNOTS = 6
NEWTON_STEPS = 4
# Lengths of Newton steps are relative to each coordinate, or to the root of this number if that is larger.
FLOOR = 0.25
FIRST_STRIDE = 0.01
SHORTEST_STRIDE = 1e-9
# The stride aims at this length of the first Newton step, and at this share of it for the last, beyond rounding.
AIMED_CORRECTION = 0.05
AIMED_CONTRACTION = 1e-4
NOISE = 1e-8
# A step that misses its aim by this factor is taken again.
TOLERATED = 100.0
# At the end of a path Newton's method is run again until the error is this small, but only so often.
ACCURACY = 1e-9
POLISHES = 2


class Paths(NamedTuple):
    """Path k starts at points[k], and S moves from number ends[k, 0] of `samples` to number ends[k, 1]."""

    points: Any
    ends: Any
    samples: Any


class Arrivals(NamedTuple):
    """For each path its end, the key there, and their relative error, which is infinite if the path was lost."""

    points: Any
    keys: Any
    errors: Any


class Lanes(NamedTuple):
    """Each lane has its path, the steps and polishes spent on it, how far it has come, and its next step."""

    held: Any
    steps: Any
    polishes: Any
    positions: Any
    strides: Any


class History(NamedTuple):
    """This is Newton's polynomial through the latest points and tangents. `known` is 0 at knots not yet met."""

    differences: Any
    knots: Any
    known: Any
    gaps: Any


@kernel
def _put(pack: Pack, lane: int, number: complex) -> Pack:
    return choose(1 << lane, spread(number), pack)


@kernel
def _correct(point: Any, correction: Any) -> Pack:
    """Apply a Newton step, and return its squared relative length."""
    length = spread(0.0)
    for i in range(len(point)):
        length += squared_modulus(correction[i]) * reciprocal(squared_modulus(point[i]) + spread(FLOOR))
        point[i] -= correction[i]
    return length


@kernel
def _predict(history: History, target: Pack, point: Any) -> None:
    for i in range(len(point)):
        value = spread(0.0)
        for k in range(len(history.knots) - 1, -1, -1):
            value = history.differences[i, k] + (target - history.knots[k]) * value
        point[i] = value


@kernel
def _remember(history: History, accepted: int, fresh: int, target: Pack, point: Any, tangent: Any) -> None:
    """In the lanes `accepted`, put a point and its tangent in front of the history. The lanes `fresh` have none."""
    differences, knots, known, gaps = history
    for k in range(len(knots) - 1, -1, -1):
        known[k] = choose(fresh, spread(0.0), known[k])
        gaps[k] = choose(fresh, spread(0.0), known[k] * reciprocal(target - knots[k]))
    for k in range(len(knots) - 1, -1, -1):
        knots[k] = choose(accepted, knots[k - 2] if k > 1 else target, knots[k])
        known[k] = choose(accepted, known[k - 2] if k > 1 else spread(1.0), known[k])
    for i in range(len(point)):
        # These are the divided differences with the new knot once, and with it twice.
        once, twice = (point[i] - differences[i, 0]) * gaps[0], tangent[i]
        differences[i, 0] = choose(accepted, point[i], differences[i, 0])
        for k in range(1, len(knots)):
            old = differences[i, k]
            differences[i, k] = choose(accepted, twice, old)
            once, twice = (once - old) * gaps[k], (twice - once) * gaps[k - 1]


@kernel
def _load(paths: Paths, path: int, lane: int, differences: Any, line: Any) -> None:
    start, end = paths.ends[path, 0], paths.ends[path, 1]
    for i in range(len(differences)):
        for k in range(differences.shape[1]):
            differences[i, k] = _put(differences[i, k], lane, 0j if k else paths.points[path, i])
    for i in range(line.shape[1]):
        for j in range(line.shape[1]):
            line[0, i, j] = _put(line[0, i, j], lane, paths.samples[start, i, j])
            line[1, i, j] = _put(line[1, i, j], lane, paths.samples[end, i, j] - paths.samples[start, i, j])


@kernel
def _length(squared: Pack, lane: int) -> float:
    return np.sqrt(lane_of(squared, lane).real)


def track(system: System, paths: Paths, most_steps: int) -> Arrivals:
    """Follow the paths to their ends. The arrays are made here, as numba would compile an allocator for each kind."""
    count = len(paths.points)
    arrivals = Arrivals(np.zeros(paths.points.shape, np.complex128), np.zeros(count, np.complex128), np.zeros(count))
    lanes = Lanes(*np.zeros((3, LANES), np.int64), *np.zeros((2, LANES)))
    compiled(_follow)(system, paths, most_steps, lanes, arrivals)
    return arrivals


def _follow(system: System, paths: Paths, most_steps: int, lanes: Lanes, arrivals: Arrivals) -> None:
    (count, unknowns), nodes = paths.points.shape, len(system.probe)
    work, line = workspace(nodes, system.block, unknowns), np.zeros((2, nodes, nodes), PACK)
    point, vector = np.zeros(unknowns, PACK), np.zeros(unknowns, PACK)
    knots = np.zeros((3, KNOTS), PACK)
    history = History(np.zeros((unknowns, KNOTS), PACK), knots[0], knots[1], knots[2])
    lengths, keys = np.zeros(NEWTON_STEPS, PACK), np.zeros(NEWTON_STEPS, PACK)
    held, steps, polishes, positions, strides = lanes
    busy = started = 0
    while busy or started < count:
        target, fresh, polishing = spread(0.0), 0, 0
        for lane in range(LANES):
            if not busy >> lane & 1 and started < count:
                _load(paths, started, lane, history.differences, line)
                held[lane], steps[lane], polishes[lane], positions[lane], strides[lane] = started, 0, 0, 0.0, 0.0
                busy, started = busy | 1 << lane, started + 1
            target = _put(target, lane, positions[lane] + strides[lane] + 0j)
            fresh |= (strides[lane] == 0) << lane
            polishing += polishes[lane]
        _predict(history, target, point)
        for i in range(nodes):
            for j in range(i + 1):
                work.sample[i, j] = work.sample[j, i] = line[0, i, j] + target * line[1, i, j]
        for iteration in range(NEWTON_STEPS):
            evaluate(system, point, work, vector)
            if polishing:
                keys[iteration] = key_of(system, point, work)
            factor(work)
            solve(work, vector)
            lengths[iteration] = _correct(point, vector)
        drift(system, work, line[1], vector)
        solve(work, vector)

        accepted = 0
        for lane in range(LANES):
            if not busy >> lane & 1:
                continue
            first, last, stride = _length(lengths[0], lane), _length(lengths[-1], lane), strides[lane]
            miss = max(first / AIMED_CORRECTION, last / (first * AIMED_CONTRACTION + NOISE))
            miss = miss if first + last < np.inf else np.inf
            if miss < TOLERATED and first < 5 * AIMED_CORRECTION or stride == 0:
                accepted |= 1 << lane
                positions[lane] = 1.0 if stride == 1 - positions[lane] else positions[lane] + stride
            stride = stride * min(max(1 / np.sqrt(np.sqrt(np.sqrt(miss))), 0.25), 2.0) if stride else FIRST_STRIDE
            strides[lane], error = min(stride, 1 - positions[lane]), np.inf
            if polishes[lane]:
                error = last + _length(squared_modulus((keys[-1] - keys[-2]) * reciprocal(keys[-1])), lane)
            steps[lane] += 1
            polishes[lane] += positions[lane] == 1
            lost = not polishes[lane] and (stride < SHORTEST_STRIDE or steps[lane] >= most_steps)
            if lost or error < ACCURACY or polishes[lane] > POLISHES:
                path, polishes[lane], busy = held[lane], 0, busy ^ 1 << lane
                for i in range(unknowns):
                    arrivals.points[path, i] = lane_of(point[i], lane)
                arrivals.keys[path], arrivals.errors[path] = lane_of(keys[-1], lane), error
        _remember(history, accepted, fresh, target, point, vector)
