"""The numbers of values of a lookup's parameters: stored, or computed within the lookup's limits."""

from contextlib import suppress

from census.errors import LimitReached
from census.graph.label import decode
from census.graph.mixed import inverse_permutation
from census.identify.parameters import ParameterDegrees, error_entries, parameter_degrees
from census.report.subject import Subject
from census.store.tables.parameters import DIGIT_ZERO, PARAMETER_DEGREES


def degrees_of(subject: Subject) -> ParameterDegrees:
    """In the user's labels. What no limit allowed is `UNDECIDED`."""
    graph = subject.graph
    if subject.row and subject.row["degree"] == 1:
        return ParameterDegrees(dict.fromkeys(graph.directed, 1), dict.fromkeys(error_entries(graph), 1))
    if subject.canonical and (rows := subject.stored(PARAMETER_DEGREES.name)):
        stored, ours = decode(subject.canonical.id), inverse_permutation(subject.canonical.images)
        coefficients = zip(stored.directed, rows[0]["coefficients"], strict=True)
        errors = zip(error_entries(stored), rows[0]["errors"], strict=True)
        return ParameterDegrees(
            dict(sorted(((ours[a], ours[b]), _number(mark)) for (a, b), mark in coefficients)),
            dict(sorted(((min(ours[a], ours[b]), max(ours[a], ours[b])), _number(mark)) for (a, b), mark in errors)),
        )
    degrees = parameter_degrees(graph, quick=True)
    if not degrees.decided:
        with suppress(LimitReached):
            return subject.attempt(parameter_degrees, graph, share=0.5)
    return degrees


def _number(mark: str) -> int | None:
    return ord(mark) - DIGIT_ZERO or None
