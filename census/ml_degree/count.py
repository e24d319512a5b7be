"""Find a core's ML degree. Monodromy counts critical points from below, and power series bound them from above."""

from itertools import chain
from typing import NamedTuple

from census.kernels.bits import size
from census.kernels.sampling import mix
from census.ml_degree.cores import Core
from census.ml_degree.equations import System
from census.ml_degree.monodromy import LOOPS, Station, exchange, generic_station, plant, wander
from census.ml_degree.series import PRIMES
from census.ml_degree.system import build_system
from census.ml_degree.upper_bound import Bound, Line, curve_bound, usual_level
from census.ml_degree.value import Degree, Method

# A path may take this many steps in each round of monodromy.
PATIENCE = (300, 600, 600, 600, 1200, 1200) + (2400,) * 10
# After these rounds, a bound that is still too high is sought again with longer series, each time on another line.
RETRIES = (5, 8, 10)
LINGERING_ORDERS = 3000
# Up to this degree the series follow a generic line, which needs no further argument.
GENERIC_UP_TO = 40


class Count(NamedTuple):
    """This holds what is known of the ML degree, and the critical points that were found for a generic S."""

    degree: Degree
    system: System
    station: Station


class _Monodromy:
    def __init__(self, core: Core, reach: int, seed: int) -> None:
        self.core, self.reach, self.seed, self.draws = core, reach, seed, 0
        self.system = build_system(core, self.next_seed())
        self.station = generic_station(self.system, self.next_seed())
        self.loops = 0
        graph = core.graph
        # The variance of a node with few children gives short series.
        self.nodes = sorted(
            range(core.block),
            key=lambda v: (size(graph.children[v]), -size(graph.parents[v]) - size(graph.siblings[v])),
        )

    def next_seed(self) -> int:
        self.draws += 1
        return mix(self.seed, self.draws)

    def explore(self, patience: int) -> None:
        """Run one round of monodromy with a new station, which replaces the old one unless it has fewer points."""
        stations = self.station, generic_station(self.system, self.next_seed())
        if len(self.station) <= GENERIC_UP_TO:
            plant(self.system, self.station, self.next_seed(), patience)
            exchange(self.system, stations, min(self.reach, GENERIC_UP_TO) + 1, patience)
        if max(map(len, stations)) > GENERIC_UP_TO and self.reach > GENERIC_UP_TO:
            self.allow_special_lines(max(stations, key=len), patience)
            exchange(self.system, stations, self.reach + 1, patience)
        self.station = max(reversed(stations), key=len)

    def allow_special_lines(self, station: Station, patience: int) -> None:
        """If the curve over a special line were one of several, some of these loops would lead to another."""
        if self.loops < LOOPS // 2:
            self.loops += wander(self.system, station, self.next_seed(), patience)

    def bound(self, prime: int, linger: int = 1) -> Bound | None:
        """Return an upper bound on the ML degree."""
        found = len(self.station)
        special = self.nodes[:2] if self.loops >= LOOPS // 2 else []
        for node in chain(special, [None]):
            bound = curve_bound(
                self.core, Line(node, prime, self.next_seed()), found, usual_level(found), found, linger
            )
            # A curve with fewer points than were found is one of several.
            if bound is None or bound.degree >= found:
                return bound
            self.nodes = self.nodes[1:]
        return None


def count_points(core: Core, reach: int, seed: int) -> Count:
    """Count a core's critical points. Give up, with a lower bound, once more than `reach` are found."""
    search, bound, tried = _Monodromy(core, reach, seed), None, 0
    for turn, patience in enumerate(PATIENCE):
        if turn > RETRIES[0] + 1 and search.station:
            search.allow_special_lines(search.station, patience)
        search.explore(patience)
        found = len(search.station)
        if found > reach:
            break
        # Long series are tried again only for more points, as they are likely to fail in the same way.
        if (found > tried or 0 < found <= GENERIC_UP_TO) and (bound is None or bound.degree < found):
            bound, tried = search.bound(PRIMES[0]), found
        if found and turn in RETRIES and (bound is None or bound.degree > found):
            bound = search.bound(PRIMES[1], min(max(LINGERING_ORDERS // found, 6), 30)) or bound
            search.nodes = search.nodes[1:]
        if bound and bound.degree == found:
            return Count(Degree(found, Method.MONODROMY), search.system, search.station)
    return Count(Degree(max(len(search.station), 1), Method.LOWER_BOUND), search.system, search.station)
