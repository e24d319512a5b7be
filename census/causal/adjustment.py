"""Find adjustment sets: covariates with which a regression of the outcome on the exposure gives the total effect.

Remove the first edge of each directed path from the exposure to the outcome. In that *back-door graph* the outcome
stands for itself less the effect of the exposure, and all that does not descend from those paths is unchanged. So a
set is valid if it holds no such descendant and d-separates the two there. In a linear model this argument needs no
acyclicity. With several exposures it concerns their joint effect, that of setting all of them at once.
"""

from typing import NamedTuple

from census.graph.separation import minimal_separator, moral_neighbours
from census.graph.separators import minimal_separators
from census.graph.structure import reach, union_over
from census.graph.walks import Walk, back_door_graph, causal_nodes, connecting_walk
from census.kernels.bits import mask_of
from census.model.table import Model

MAX_SETS = 100


class Faults(NamedTuple):
    """A proposed set fails by members that are `hidden` or `forbidden`, or by a path that it leaves open."""

    hidden: int
    forbidden: int
    open_path: Walk | None

    @property
    def valid(self) -> bool:
        return not (self.hidden or self.forbidden or self.open_path)


class Adjustment(NamedTuple):
    """`sets` has the minimal valid sets, smallest first, and `complete` says whether those are all.

    No minimal set gives the estimate a smaller variance in large samples than `efficient`, which is one of them.
    Adding the nodes of `precision` to it keeps it valid, and lowers the variance further. If there is no valid set,
    `open_path` is a path that stays open when all allowed ancestors of the exposure and the outcome are adjusted for.
    """

    sets: list[int]
    complete: bool
    efficient: int | None
    precision: int
    open_path: Walk | None


class Effect:
    """This is the total effect of the set `exposures` on the set `outcomes`, disjoint from it. Sets are bit masks."""

    def __init__(self, model: Model, exposures: int, outcomes: int) -> None:
        self.model, self.exposures, self.outcomes = model, exposures, outcomes
        graph = model.diagram
        self.causal = causal_nodes(graph, exposures, outcomes)
        self.back_door = back_door_graph(graph, exposures, self.causal)
        self.forbidden = union_over(graph.descendants, self.causal) | exposures | outcomes
        self.allowed = mask_of(model.observed) & ~self.forbidden

    def open_path(self, given: int) -> Walk | None:
        """Return a shortest path, other than a causal one, that stays open when `given` is adjusted for."""
        openers = reach(self.back_door.parents, given, -1)
        return connecting_walk(self.back_door, self.exposures, self.outcomes, given, openers)

    def judge(self, proposed: int) -> Faults:
        hidden = proposed & mask_of(self.model.latent)
        path = self.open_path(proposed & ~hidden & ~self.exposures & ~self.outcomes)
        return Faults(hidden, proposed & self.forbidden & ~hidden, path)

    def adjustment(self, cap: int = MAX_SETS) -> Adjustment:
        """Return the minimal sets. The most efficient is the one nearest to the outcome.

        Given it, no other minimal set says more about the outcome, and it says no more about the exposure than they do.
        """
        graph, exposures, outcomes = self.back_door, self.exposures, self.outcomes
        ancestors = union_over(graph.ancestors, exposures | outcomes)
        efficient = minimal_separator(graph, outcomes, exposures, self.allowed)
        if efficient is None:
            return Adjustment([], True, None, 0, self.open_path(self.allowed & ancestors))
        neighbours = moral_neighbours(graph.parents, graph.siblings, ancestors)
        predictors = union_over(neighbours, reach(neighbours, outcomes, ~self.allowed)) & self.allowed
        sets, complete = minimal_separators(graph, outcomes, exposures, self.allowed, cap)
        return Adjustment(sets, complete, efficient, predictors & ~efficient, None)
