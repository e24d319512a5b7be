"""Count the degrees of freedom that bounds on ranks test together, as the rank of their gradients at one point.

To first order a change E of a matrix keeps its rank if uᵀEv = 0 for all its left and right null vectors u and v. Those
equations have few terms each, so they are eliminated as sparse rows. A dense matrix would be out of reach.
"""

from census.algebra.pivots import field_matrix, relations
from census.graph.mixed import MixedGraph
from census.identify.generic import point_of
from census.kernels.bits import members, size
from census.kernels.field import PRIME

# The elimination may handle this many entries, which takes about half a second.
WORK_LIMIT = 2_000_000

Sparse = dict[int, int]


class Tally:
    """`count` is the number of degrees of freedom tested so far. It is only a lower bound once `exhausted`."""

    def __init__(self, graph: MixedGraph, limit: int = WORK_LIMIT) -> None:
        self._graph, self._work, self._limit = graph, 0, min(limit, WORK_LIMIT)
        self._pivots: dict[int, Sparse] = {}
        # Covariances further downstream are eliminated first, which keeps the rows short.
        self._places = [size(graph.ancestors[node]) * graph.n + node for node in range(graph.n)]

    @property
    def count(self) -> int:
        return len(self._pivots)

    @property
    def exhausted(self) -> bool:
        return self._work > self._limit

    def add(self, rows: int, columns: int) -> bool:
        """Take in the generic rank of Σ[rows, columns]. Return False if it is shown to test nothing new."""
        before, width = self.count, (self._graph.n + 1) ** 2
        self._work += 2 * size(rows) * size(columns)
        if self.exhausted:
            return True
        right_vectors = self._null_vectors(rows, columns)
        for left in self._null_vectors(columns, rows) if right_vectors else ():
            for right in right_vectors:
                gradient: Sparse = {}
                for a, first in left.items():
                    for b, second in right.items():
                        place = a * width + b if a > b else b * width + a
                        gradient[place] = gradient.get(place, 0) + first * second
                self._insert(gradient)
                if self.exhausted:
                    return True
        return self.count > before

    def _null_vectors(self, rows: int, columns: int) -> list[Sparse]:
        """Return a basis of the null space of Σ[rows, columns], with its entries by the places of their nodes."""
        sigma, nodes = point_of(self._graph).sigma, sorted(members(columns), key=self._places.__getitem__)
        basis = relations(field_matrix([[sigma[a][b] for b in nodes] for a in members(rows)]))
        return [{self._places[nodes[column]]: entry for column, entry in each.items()} for each in basis.values()]

    def _insert(self, row: Sparse) -> None:
        self._work += 2 * len(row)
        while row and not self.exhausted:
            lead = max(row)
            if not (value := row.pop(lead) % PRIME):
                continue
            if (pivot := self._pivots.get(lead)) is None:
                factor = PRIME - pow(value, -1, PRIME)
                self._pivots[lead] = {place: kept for place, entry in row.items() if (kept := entry * factor % PRIME)}
                return
            for place, entry in pivot.items():
                row[place] = row.get(place, 0) + value * entry
            self._work += len(pivot) + len(row) // 4 + 2
