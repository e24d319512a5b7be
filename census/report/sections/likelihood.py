"""Find the maximum likelihood degree, and whether the estimate exists."""

from collections.abc import Collection
from typing import TypedDict

from census.criteria.global_id import is_injective
from census.errors import LimitReached
from census.geometry.closedness import diverging_nodes, has_only_bare_cycles, misses_a_pair
from census.geometry.existence import threshold
from census.graph.canonical import canonical
from census.graph.label import LARGEST_WITH_ID
from census.ml_degree.cores import Core, cores
from census.ml_degree.degree import core_degree
from census.ml_degree.value import Degree, Method, product
from census.report.section import Findings, Section
from census.report.sections.extent import extent_of
from census.report.sections.identification import degrees_of_freedom
from census.report.subject import Subject
from census.store.reader import Census
from census.store.tables.existence import BARE_CYCLES, DIVERGING, IDENTIFIABLE, MISSED_PAIR, NOT_CLOSED, SUBGRAPH
from census.store.tables.real_models import ALMOST_WHOLE, WHOLE

# A lookup gives up on a component with more critical points than this, which take about a second to follow.
REACH = 300
_UNKNOWN = Degree(1, Method.LOWER_BOUND)


class LikelihoodKeys(TypedDict, total=False):
    ml_degree: int | None
    ml_degree_lower_bound: int | None
    ml_degree_method: str | None
    ml_threshold: int | None
    closed: bool | None
    closed_reason: str | None


def _threshold(subject: Subject, keys: Collection[str]) -> Findings:
    return Findings(LikelihoodKeys(ml_threshold=threshold(subject.graph)))


def _closed(subject: Subject, keys: Collection[str]) -> Findings:
    reason = _closed_reason(subject)
    return Findings(LikelihoodKeys(closed=None if reason is None else reason not in NOT_CLOSED, closed_reason=reason))


def _degree(subject: Subject, keys: Collection[str]) -> Findings:
    stored = _stored(subject.census, subject.class_id)
    degree, limit = (stored, None) if stored else _from_components(subject)
    values = LikelihoodKeys(
        ml_degree=degree.exact, ml_degree_lower_bound=degree.at_least, ml_degree_method=degree.method.value
    )
    limit = limit or LimitReached("the limit on the number of critical points was reached")
    return Findings(values, {"ml_degree": limit} if degree.exact is None else {})


def _stored(census: Census, class_id: int | None) -> Degree | None:
    row = census.row("likelihood", class_id) if class_id else None
    return Degree(row["lower_bound"], Method(row["method"])) if row else None


def _at_once(census: Census, core: Core) -> Degree | None:
    if core.saturated or not core.within_reach:
        return core_degree(core, REACH)
    row = census.row("graphs", canonical(core.graph).id) if core.graph.n <= LARGEST_WITH_ID else None
    return _stored(census, row["class_id"] if row else None)


def _from_components(subject: Subject) -> tuple[Degree, LimitReached | None]:
    """Multiply the components' degrees. They go to the worker only while the product can still be decided."""
    parts = cores(subject.graph)
    known = {core: _at_once(subject.census, core) for core in set(parts)}
    settled = product(known[core] or Degree(1, Method.REGRESSION) for core in parts)
    waiting = [core for core in parts if known[core] is None]
    if not waiting or settled.exact is None:
        return settled, None
    try:
        subject.require_thorough()
        return product([settled, subject.attempt(_solve, waiting, share=0.8)]), None
    except LimitReached as limit:
        return product([settled, _UNKNOWN]), limit


def _solve(waiting: list[Core]) -> Degree:
    """Multiply the cores' degrees. The count of a search that gave up depends on the labels, so it is left out."""
    degrees = []
    for core in sorted(waiting, key=lambda core: (-core.block, -core.graph.n)):
        degrees.append(core_degree(core, REACH))
        if degrees[-1].exact is None:
            return Degree(REACH + 1, Method.LOWER_BOUND) if degrees[-1].at_least > REACH else _UNKNOWN
    return product(degrees)


def _closed_reason(subject: Subject) -> str | None:
    if row := subject.graph_row("closedness"):
        return row["reason"] or (SUBGRAPH if row["closed"] else DIVERGING)
    graph = subject.graph
    if is_injective(graph):
        return IDENTIFIABLE
    if diverging_nodes(graph.parents, graph.siblings, graph.descendants):
        return DIVERGING
    if has_only_bare_cycles(graph):
        return BARE_CYCLES
    extent, grounds = subject.shared(extent_of)
    if extent == WHOLE:
        return grounds
    saturated = extent == ALMOST_WHOLE and degrees_of_freedom(subject) == 0
    return MISSED_PAIR if saturated and misses_a_pair(graph.parents, graph.siblings) else None


SECTIONS = (
    Section(("ml_threshold",), _threshold, instant=True),
    Section(("closed", "closed_reason"), _closed),
    Section(("ml_degree", "ml_degree_lower_bound", "ml_degree_method"), _degree),
)
