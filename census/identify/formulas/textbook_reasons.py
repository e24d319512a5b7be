"""Find the reasons for a coefficient's or an effect's identification that applied statisticians know by name."""

from collections.abc import Iterator
from typing import NamedTuple

from census.criteria.instruments import conditioning_set
from census.graph.mixed import MixedGraph
from census.graph.structure import reach, union_over
from census.graph.walks import outward
from census.identify.formulas.point import FormulaPoint
from census.identify.formulas.steps import Step
from census.kernels.bits import members
from census.kernels.field import PRIME

REGRESSION = "regression"
BACK_DOOR = "back door"
INSTRUMENT = "instrument"
CONDITIONAL_INSTRUMENT = "conditional instrument"
HALF_TREK_SET = "half-trek set"
ALGEBRA = "algebra"
RESIDUALS = "residuals"
PATHS = "paths"
NO_PATH = "no path"

# Conditional instruments are sought ever further from the cause, until this many nodes have been met.
NEARBY = 30


class Reason(NamedTuple):
    """This says why a quantity is identified. `given` is adjusted for; a regression is on all parents of the head."""

    name: str
    instruments: tuple[int, ...] = ()
    given: tuple[int, ...] = ()


def adjustment(cause: int, instrument: int, given: int) -> Reason:
    """Return the reason for an instrument that is valid given a set. If it is the cause, that is a back door."""
    if instrument == cause:
        return Reason(BACK_DOOR, (), tuple(members(given)))
    return Reason(CONDITIONAL_INSTRUMENT if given else INSTRUMENT, (instrument,), tuple(members(given)))


def adjusted_step(point: FormulaPoint, cause: int, reason: Reason) -> Step:
    """Return the linear equations that give the cause's coefficient by a reason from `adjustment`."""
    return Step(
        cause, [point.variables[node] for node in (*reason.given, *(reason.instruments or [cause]))], [*reason.given]
    )


def is_regression(graph: MixedGraph, head: int) -> bool:
    """Return whether no parent of `head` is correlated with its error."""
    return not union_over(graph.ancestors, graph.parents[head]) & (graph.siblings[head] | 1 << head)


def nearby(graph: MixedGraph, node: int, allowed: int, hopeless: int = 0) -> Iterator[int]:
    """Yield the allowed nodes in order of distance from `node`, in whole layers, but for the `hopeless` ones."""
    met, layers = 1 << node, outward(graph, 1 << node)
    while allowed & ~hopeless & ~met and (met & allowed).bit_count() <= NEARBY and (layer := next(layers, 0)):
        met |= layer
        yield from members(layer & allowed & ~hopeless)


def edge_reasons(point: FormulaPoint, head: int, tails: int) -> Iterator[tuple[int, Reason]]:
    """Yield each of `tails` that has a back door, an instrument or a conditional instrument, with the first found."""
    graph, sigma = point.graph, point.sigma
    allowed = (1 << graph.n) - 1 & ~graph.descendants[head]
    candidates = allowed & ~graph.siblings[head]
    blankets: dict[int, int] = {}

    def blanket(within: int) -> int:
        """Return nodes that no set separates from the head: its district in `within`, and their neighbours."""
        if within not in blankets:
            district = reach(graph.siblings, 1 << head, within) & ~(1 << head)
            blankets[within] = district | union_over(graph.parents, district) | union_over(graph.siblings, district)
            point.work.spend(district.bit_count())
        return blankets[within]

    def conditioned(tail: int, instrument: int, upstream: int) -> Reason | None:
        within = upstream | graph.ancestors[instrument]
        if blanket(within) >> instrument & 1:
            return None
        point.work.spend(4 * within.bit_count() + graph.n // 8)
        given = conditioning_set(graph.parents, graph.siblings, allowed, tail, head, instrument)
        return adjustment(tail, instrument, given) if given >= 0 else None

    def reasons(tail: int) -> Iterator[Reason | None]:
        others = graph.parents[head] & ~(1 << tail)
        upstream = union_over(graph.ancestors, others)
        hopeless = others | blanket(upstream)
        if (candidates & ~hopeless) >> tail & 1:
            yield conditioned(tail, tail, upstream)
        point.work.spend(graph.n)
        minus_coefficient, with_tail, with_head = point.structure[tail][head], sigma[tail], sigma[head]
        plain = [
            z
            for z in members(candidates & ~upstream & ~hopeless)
            if with_tail[z] and (with_head[z] + minus_coefficient * with_tail[z]) % PRIME == 0
        ]
        for instrument in sorted(plain, key=lambda z: not graph.parents[tail] >> z & 1):
            yield adjustment(tail, instrument, 0)
        for instrument in nearby(graph, tail, candidates, hopeless):
            yield conditioned(tail, instrument, upstream)

    for tail in members(tails):
        if reason := next(filter(None, reasons(tail)), None):
            yield tail, reason
