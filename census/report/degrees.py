"""Find how many values each parameter can take: in the census, or by computing within the lookup's limits."""

from collections.abc import Callable

from census.errors import LimitReached
from census.graph.label import decode
from census.graph.mixed import MixedGraph, inverse_permutation
from census.identify.degree import half_trek_unsolved
from census.identify.parameters import ParameterDegrees, error_entries, half_trek_degrees, parameter_degrees
from census.kernels.bits import members
from census.report.subject import Subject
from census.store.tables.parameters import DIGIT_ZERO, PARAMETER_DEGREES
from census.worker import Result

# With more coefficients beyond the half-trek criterion, even the linear algebra of a count takes seconds.
QUICK_UNKNOWNS = 300


def quickly(subject: Subject, counter: Callable[[MixedGraph, bool], Result]) -> Result:
    """Call `counter(graph, quick=True)`, in the worker if it could outlast the timeout. May raise LimitReached."""
    graph = subject.graph
    unknowns = sum(graph.parents[head].bit_count() for head in members(half_trek_unsolved(graph)))
    return subject.attempt(counter, graph, True, share=0.5, here=unknowns <= QUICK_UNKNOWNS)


def degrees_of(subject: Subject) -> tuple[ParameterDegrees, LimitReached | None]:
    """Return the numbers of values in the user's labels, and the limit that left some `UNDECIDED`."""
    if stored := _stored(subject):
        return stored, None
    degrees = None
    try:
        degrees = quickly(subject, parameter_degrees)
        if not degrees.decided:
            degrees = subject.attempt(parameter_degrees, subject.graph, share=0.5)
    except LimitReached as limit:
        return degrees or half_trek_degrees(subject.graph), limit
    return degrees, None if degrees.decided else LimitReached("the fibre equations are too large")


def _stored(subject: Subject) -> ParameterDegrees | None:
    graph = subject.graph
    if subject.row and subject.row["degree"] == 1:
        return ParameterDegrees(dict.fromkeys(graph.directed, 1), dict.fromkeys(error_entries(graph), 1))
    if not (subject.canonical and (row := subject.graph_row(PARAMETER_DEGREES.name))):
        return None
    stored, ours = decode(subject.canonical.id), inverse_permutation(subject.canonical.images)
    coefficients = zip(stored.directed, row["coefficients"], strict=True)
    errors = zip(error_entries(stored), row["errors"], strict=True)
    return ParameterDegrees(
        dict(sorted(((ours[a], ours[b]), _number(mark)) for (a, b), mark in coefficients)),
        dict(sorted(((min(ours[a], ours[b]), max(ours[a], ours[b])), _number(mark)) for (a, b), mark in errors)),
    )


def _number(mark: str) -> int | None:
    return ord(mark) - DIGIT_ZERO or None
