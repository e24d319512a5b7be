"""The degrees of freedom, and the constraints that test them."""

from collections.abc import Collection
from contextlib import suppress

from census.errors import LimitReached
from census.graph.label import pair_count
from census.report.record import Record
from census.report.statements import (
    braced,
    counted,
    cut_text,
    edges_text,
    independence_text,
    minor_text,
    polynomial_text,
    submatrix_text,
)
from census.report.subject import Subject

ORDER = 55
KEYS = ("degrees_of_freedom", "constraints")

# Larger graphs are left to the worker, which the time limit can stop.
IN_PROCESS_NODES = 80
_SHOWN = 20
_SHOWN_GENERATORS = 4
_EXPLAINED = {
    "independence": "Independences explain the whole ideal.",
    "minor": "Vanishing minors explain the whole ideal, and independences alone do not.",
    "verma": "Verma-type constraints explain the whole ideal, and minors alone do not.",
    "other": "Even so, these kinds do not explain the whole ideal.",
}


def dimension_of(subject: Subject) -> int:
    if subject.row:
        return subject.row["dimension"]
    from census.identify.degree import dimension

    return dimension(subject.graph)


def degrees_of_freedom(subject: Subject) -> int | None:
    try:
        return pair_count(subject.graph.n + 1) - dimension_of(subject)
    except LimitReached:
        return None


def _constraints(subject: Subject, freedom: int | None) -> Record:
    from census.report import implied

    if rows := subject.stored_for_class("constraints"):
        found = implied.stored_constraints(subject.named, rows[0], subject.from_class)
    elif subject.graph.n <= implied.EXHAUSTIVE_NODES and freedom is not None:
        found = implied.exhaustive_constraints(subject.named, freedom)
    elif subject.graph.n <= IN_PROCESS_NODES:
        found = implied.local_constraints(subject.named, freedom)
    else:
        found = subject.attempt(implied.local_constraints, subject.named, freedom)
    explanation = next(iter(subject.stored_for_class("explanations")), {})
    return found | {key: explanation.get(key) for key in ("explained_by", "generator_kinds")}


def compute(subject: Subject, keys: Collection[str]) -> Record:
    values: Record = {"degrees_of_freedom": degrees_of_freedom(subject), "constraints": None}
    if "constraints" in keys:
        with suppress(LimitReached):
            values["constraints"] = _constraints(subject, values["degrees_of_freedom"])
    subject.undecided += [key for key in keys if values[key] is None]
    return values


def _bound_text(bound: Record) -> str:
    rows, columns, rank = bound["rows"], bound["columns"], bound["rank"]
    square = len(rows) == len(columns) == rank + 1
    claim = minor_text(rows, columns) if square else f"{submatrix_text(rows, columns)} has rank {rank}"
    return f"{claim}, as {cut_text(bound['left_cut'], bound['right_cut'])}"


def _verma_text(constraint: Record, nodes: list[str]) -> str:
    steps = []
    for step in constraint["chain"]:
        steps += [f"the ancestral set {braced(step['ancestral'])}"] * (step["ancestral"] != nodes)
        steps.append(f"the mixed component of {braced(step['block'])}")
    where = f" in the equivalent graph {edges_text(constraint['graph'])}" if constraint["graph"] else ""
    claim = minor_text(constraint["rows"], constraint["columns"])
    return f"Verma-type: {claim} after passing to {', then '.join(steps)}{where}"


def _other_generators(record: Record) -> list[str]:
    """The ideal's generators that no simpler kind explains. Beyond the census, all where nothing else is listed."""
    found, ideal = record["constraints"], record["ideal"]
    if not ideal or not ideal["generators"]:
        return []
    bare = not (found["independences"] or found["minors"] or found["verma"])
    kinds = found["generator_kinds"] or ["other" if bare else None] * len(ideal["generators"])
    return [
        polynomial_text(text, degree, terms, record["graph"]["nodes"])
        for kind, text, degree, terms in zip(kinds, ideal["generators"], ideal["degrees"], ideal["terms"], strict=True)
        if kind == "other"
    ]


def _verdict(found: Record, listed: bool) -> str:
    if found["omitted"]:
        return f"The list is not complete: it omits {counted(found['omitted'], 'independence')} given larger sets."
    if found["complete"]:
        return "The list is complete: it tests every degree of freedom. " + _EXPLAINED.get(found["explained_by"], "")
    if found["untested"] is None:
        return (
            "The list covers every pair that some set makes independent. It may not be complete: "
            "other minors and Verma-type constraints are not sought at this size."
        )
    left = counted(found["untested"], "degree of freedom", "degrees of freedom")
    if not found["exhaustive"]:
        return f"The list is not complete: it leaves {left} to constraints that are not sought at this size."
    kinds = "d-separation, trek separation or Verma-type constraint"
    if not listed:
        return f"The graph has no {kinds}."
    return f"The list is not complete: it leaves {left} that no {kinds} tests."


def describe(record: Record) -> list[str]:
    freedom, found = record["degrees_of_freedom"], record["constraints"]
    if freedom == 0:
        return ["Testable implications: 0 degrees of freedom, so no equation among the covariances can test the model."]
    count = "undecided" if freedom is None else f"{freedom:,}"
    heading = f"Testable implications ({count} degree{'s' * (freedom != 1)} of freedom)"
    if found is None:
        return [f"{heading}: not listed within the time limit."]
    lines: list[str] = []
    for noun, entries, text in (
        ("independences", found["independences"], lambda entry: independence_text(**entry)),
        ("minors", found["minors"], _bound_text),
        ("Verma-type constraints", found["verma"], lambda entry: _verma_text(entry, record["graph"]["nodes"])),
    ):
        lines += map(text, entries[:_SHOWN])
        lines += [f"... and {len(entries) - _SHOWN:,} more {noun}, which --json lists"] * (len(entries) > _SHOWN)
    lines.append(_verdict(found, bool(lines)).strip())
    if others := _other_generators(record):
        lines += ["Other generators of the ideal:", *(f"  {text}" for text in others[:_SHOWN_GENERATORS])]
        lines += [f"  ... and {len(others) - _SHOWN_GENERATORS} more"] * (len(others) > _SHOWN_GENERATORS)
    return [f"{heading}:", *(f"  {line}" for line in lines)]
