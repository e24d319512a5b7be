"""Find instruments for a total effect.

An observed node z is an instrument given the set W if W d-separates z from the outcome in the back-door graph, z is
correlated with the exposure given W, and neither z nor W descends from the exposure. The effect is then
cov(z, outcome | W) / cov(z, exposure | W). If any set W of ancestors of z and the outcome works, so does the separator
nearest to the outcome, which is the only one tried.
"""

from typing import NamedTuple

from census.causal.adjustment import Effect
from census.causal.relevance import Relevance
from census.graph.separation import d_connected, minimal_separator
from census.graph.structure import union_over
from census.graph.walks import outward
from census.kernels.bits import lowest, members, size

MAX_INSTRUMENTS = 20
# Each node that needs a conditioning set costs a search of the graph. The product of the two counts is limited.
WORK_LIMIT = 50_000


class Instrument(NamedTuple):
    node: int
    given: int


class Instruments(NamedTuple):
    """`found` has the instruments nearest to the exposure, with those that need the fewest covariates first."""

    found: list[Instrument]
    complete: bool


def instruments(effect: Effect, cap: int = MAX_INSTRUMENTS) -> Instruments:
    """Return the instruments for the effect of one observed exposure on one observed outcome."""
    graph, exposure, outcome = effect.model.diagram, effect.exposures, effect.outcomes
    allowed = effect.allowed & ~union_over(graph.descendants, exposure)
    linked, relevance = d_connected(effect.back_door, outcome, 0), Relevance(effect.model)
    found: list[Instrument] = []
    correlated, searches, complete = d_connected(graph, exposure, 0), WORK_LIMIT // graph.n, True
    # Near instruments tend to be strong.
    for node in (node for layer in outward(graph, exposure) for node in members(layer & allowed)):
        given: int | None = 0
        if linked >> node & 1:
            searches -= 1
            given = minimal_separator(effect.back_door, outcome, 1 << node, allowed) if searches >= 0 else None
        if given is None or not (d_connected(graph, exposure, given) if given else correlated) >> node & 1:
            continue
        if relevance.holds([node, *members(given)], [lowest(exposure), *members(given)]):
            if not (complete := len(found) < cap):
                break
            found.append(Instrument(node, given))
    return Instruments(sorted(found, key=lambda each: size(each.given)), complete and searches >= 0)
