"""Find submatrices of the observed Σ whose rank trek separation bounds (Drton's survey, Theorem 11.1).

A node is a weighted sum of its parents plus its error. So on the rows that are uncorrelated with that error, the
columns of Σ for the node and its parents are linearly dependent. A latent variable has no column, so an observed
descendant stands in for it, and brings its own error and parents. In a factor model this gives, for each indicator,
the tetrads that pair it with another indicator of its factor. All sets are bit masks.
"""

from collections.abc import Iterable, Iterator
from math import comb
from typing import NamedTuple

from census.algebra.vanishing import vanishing_by_order
from census.graph.flow import trek_system
from census.graph.mixed import MixedGraph
from census.graph.structure import reach, union_over
from census.identify.generic import point_of
from census.kernels.bits import members, size


class RankBound(NamedTuple):
    """Σ[rows, columns] has generic rank `rank`, and sets of that many nodes in all trek-separate the two sides."""

    rows: int
    columns: int
    rank: int
    left_cut: int
    right_cut: int

    def forces(self, rows: int, columns: int) -> bool:
        """Return whether the bound makes the minor on these rows and columns vanish."""
        return size(rows & self.rows) + size(columns & self.columns) > self.rank + size(rows)


def rank_bound(graph: MixedGraph, rows: int, columns: int) -> RankBound:
    treks, left_cut, right_cut = trek_system(graph, rows, columns)
    return RankBound(rows, columns, len(treks), left_cut, right_cut)


def _reached(graph: MixedGraph, nodes: int, near_cut: int, far_cut: int = 0) -> int:
    """Return the ends of the treks from `nodes` that avoid `near_cut` on their own side and `far_cut` on the other."""
    tops = reach(graph.parents, nodes & ~near_cut, ~near_cut)
    tops |= union_over(graph.siblings, tops)
    return reach(graph.children, tops & ~far_cut, ~far_cut) if far_cut else union_over(graph.descendants, tops)


def _stand_ins(graph: MixedGraph, observed: int, node: int, cut: int, avoided: int) -> tuple[int, int]:
    """Return observed stand-ins for `node` and its parents `cut`, and that cut with the stand-ins' other parents."""

    def impurity(child: int) -> tuple[int, ...]:
        others = graph.parents[child] & ~cut
        return avoided >> child & 1, ~observed >> child & 1, size(others), size(graph.siblings[child])

    columns, used, waiting = 0, 1 << node, [node, *members(cut)]
    for start in waiting:
        end, joining = start, 0
        while not observed >> end & 1 and (children := graph.children[end] & ~used & ~cut):
            end = min(members(children), key=impurity)
            used |= 1 << end
            joining |= graph.parents[end]
        if observed >> end & 1:
            columns |= 1 << end
            waiting += members(joining := joining & ~used & ~cut)
            cut |= joining
        else:
            cut &= ~(1 << start)
    return columns, cut


def _equation_bounds(graph: MixedGraph, observed: int, choices: Iterable[tuple[int, int]]) -> Iterator[RankBound]:
    for columns, cut in sorted(dict.fromkeys(choices), key=lambda choice: size(choice[1])):
        rows = observed & ~_reached(graph, columns, cut)
        if size(columns) > size(cut) and cut & ~rows and rows & ~cut and size(rows) > 1:
            bound = rank_bound(graph, rows, columns)
            if size(rows & columns) < bound.rank < size(rows):
                yield bound


def equation_bounds(graph: MixedGraph, observed: int) -> Iterator[RankBound]:
    """Yield the bound of each node's equation that is no independence, with the lowest ranks first."""
    nodes = [node for node in range(graph.n) if graph.parents[node]]
    return _equation_bounds(graph, observed, (_stand_ins(graph, observed, v, graph.parents[v], 0) for v in nodes))


def alternative_bounds(graph: MixedGraph, observed: int) -> Iterator[RankBound]:
    """Yield the bounds of the equations with other stand-ins, and then with the latent parents counted as error."""
    nodes = [node for node in range(graph.n) if (graph.parents[node] | 1 << node) & ~observed]
    usual = {node: _stand_ins(graph, observed, node, graph.parents[node], 0)[0] for node in nodes}
    others = (_stand_ins(graph, observed, node, graph.parents[node], usual[node]) for node in nodes)
    yield from _equation_bounds(graph, observed, others)
    fewer = (_stand_ins(graph, observed, node, graph.parents[node] & observed, 0) for node in nodes)
    yield from _equation_bounds(graph, observed, fewer)


def searched_bounds(graph: MixedGraph, observed: int, known: list[RankBound], most: int) -> Iterator[RankBound]:
    """Yield a bound for each small vanishing minor that none of the `known` ones forces, on as many nodes as it can.

    The caller adds each to `known`. The minors of an order are evaluated only if they are no more than `most`.
    """
    if comb(size(observed), 2) ** 2 > 2 * most:
        return
    levels, work = vanishing_by_order(point_of(graph).sigma, observed), 0
    for order in range(1, size(observed)):
        if comb(size(observed), order) ** 2 > 2 * most:
            return
        for rows, columns in next(levels):
            for place, bound in enumerate(reversed(known), 1):
                if bound.forces(rows, columns) or bound.forces(columns, rows):
                    known.append(known.pop(-place))
                    work += 4 * place
                    break
            else:
                _, left_cut, right_cut = trek_system(graph, rows, columns)
                rows = observed & ~_reached(graph, columns, right_cut, left_cut)
                work += 4 * len(known) + 10 * graph.n
                yield rank_bound(graph, rows, observed & ~_reached(graph, rows, left_cut, right_cut))
            if work > 15 * most:
                return
