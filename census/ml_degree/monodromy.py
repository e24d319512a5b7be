"""Find the critical points of a core for generic data, by carrying them around loops of S.

The critical equations are linear in S, so the pairs (S, critical Σ) form an irreducible variety, and loops lead from
any critical point to any other. A point that fits its own covariance matrix is the first. The search cannot tell by
itself that it has found them all: `bound` does that.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from census.kernels.sampling import mix
from census.ml_degree.equations import System
from census.ml_degree.system import complex_uniform, free_edges, perfect_fit, rank_margins
from census.ml_degree.tracking import Paths, track

# Scaling S by one of these, which is exact, gives another route between the same two matrices.
TURNS = (1, 1j, -1j)
# A point counts up to this relative error, and two keys are one below this relative distance.
ACCURATE = 1e-7
SAME = 1e-6
# Where the parametrization's Jacobian loses rank, a critical point of the parameters need not be one of the model.
FULL_RANK = 1e-9
LOOPS = 64


@dataclass
class Station:
    """A station is a sample covariance matrix, with the critical points known for it and their keys."""

    sample: Any
    points: list[Any] = field(default_factory=list)
    keys: Any = field(default_factory=lambda: np.empty(0, np.complex128))

    def __len__(self) -> int:
        return len(self.points)

    def admit(self, point: Any, key: complex) -> int:
        """Return the number of a point, and add the point if it is new."""
        if self.points:
            distances = np.abs(self.keys - key)
            if distances[nearest := int(distances.argmin())] < SAME * abs(key):
                return nearest
        self.keys = np.append(self.keys, key)
        self.points.append(point)
        return len(self) - 1


def _generic_samples(system: System, seed: int, *count: int) -> Any:
    square = complex_uniform(seed, *count, len(system.probe), len(system.probe))
    return np.triu(square) + np.triu(square, 1).mT


def _carry(system: System, points: Any, ends: Any, samples: Any, turns: Any, patience: int) -> tuple[Any, Any, Any]:
    """Carry point k from number ends[k, 0] of the turned samples to number ends[k, 1].

    Points go in and come out as they are for the samples before turning. Return the numbers of those that arrive,
    their ends and their keys. A path may take `patience` steps.
    """
    # Turning S turns Ω with it, and K the other way.
    factors = np.where(np.arange(points.shape[1]) < len(free_edges(system)), 1, turns[:, None])
    paths = Paths(points * factors[ends[:, 0]], ends, samples * turns[:, None, None])
    arrivals = track(system, paths, patience)
    good = np.flatnonzero(arrivals.errors < ACCURATE)
    good = good[rank_margins(system, arrivals.points[good]) > FULL_RANK]
    return good, arrivals.points[good] * factors[ends[good, 1]].conj(), arrivals.keys[good] * turns[ends[good, 1]]


def generic_station(system: System, seed: int) -> Station:
    return Station(_generic_samples(system, seed))


def plant(system: System, station: Station, seed: int, patience: int) -> None:
    """Give a station its first critical points, by carrying some perfect fits to its sample."""
    points, samples = zip(*(perfect_fit(system, mix(seed, k)) for k in range(4)), strict=True)
    ends, turns = np.array([(k, 4) for k in range(4)]), np.ones(5, np.complex128)
    _, arrived, keys = _carry(system, np.array(points), ends, np.array([*samples, station.sample]), turns, patience)
    for point, key in zip(arrived, keys, strict=True):
        station.admit(point, key)


def exchange(system: System, stations: tuple[Station, Station], enough: int, patience: int) -> None:
    """Carry points both ways along each route, until no new one turns up or the second station has `enough`."""
    # Numbers 2r and 2r + 1 are the ends of route r.
    turns = np.array([(turn, 1) for turn in TURNS]).ravel()
    samples = np.array([station.sample for station in stations] * len(TURNS))
    carried: set[tuple[int, int]] = set()
    while len(stations[1]) < enough:
        waiting = [
            [(end, number) for number in range(len(stations[end % 2])) if (end, number) not in carried]
            for end in range(len(turns))
        ]
        # One end of a route goes first, so that no path is followed in both directions at once.
        tasks = [task for route in range(len(TURNS)) for task in max(waiting[2 * route : 2 * route + 2], key=len)]
        if not (tasks := tasks[: max(enough // 2, 16)]):
            return
        carried.update(tasks)
        points = np.array([stations[end % 2].points[number] for end, number in tasks])
        ends = np.array([(end, end ^ 1) for end, _ in tasks])
        for k, point, key in zip(*_carry(system, points, ends, samples, turns, patience), strict=True):
            end = tasks[k][0] ^ 1
            carried.add((end, stations[end % 2].admit(point, key)))


def wander(system: System, station: Station, seed: int, patience: int) -> int:
    """Carry one point around each of `LOOPS` independent loops. Return how many came back."""
    samples = np.concatenate([[station.sample] * 2, _generic_samples(system, seed, LOOPS)])
    turns, away = np.array([1, -1] + [1] * LOOPS, np.complex128), np.arange(2, LOOPS + 2)
    points = np.array([station.points[k % len(station)] for k in range(LOOPS)])
    good, points, _ = _carry(system, points, np.stack([0 * away, away], 1), samples, turns, patience)
    _, points, keys = _carry(system, points, np.stack([away[good], 0 * good + 1], 1), samples, turns, patience)
    for point, key in zip(points, keys, strict=True):
        station.admit(point, key)
    return len(points)
