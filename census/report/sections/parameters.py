"""Count the values of each parameter and total effect of a mixed graph, and find its formula or polynomial."""

import gc
from collections.abc import Collection, Sequence
from contextlib import suppress

from census.algebra.formula import Formula
from census.errors import LimitReached
from census.graph.mixed import Edge
from census.identify.degree import is_finite_to_one
from census.identify.formulas.answers import Answer
from census.identify.formulas.solver import Solver, parameter_targets
from census.identify.formulas.targets import Coefficient, ErrorCovariance, Target, TotalEffect
from census.identify.formulas.textbook_reasons import HALF_TREK_SET
from census.identify.solutions import UNDECIDED
from census.report.canonical_labels import OwnLabels, own_labels
from census.report.entries import NO_FORMULA, ParameterEntry, Quantity, entry_findings
from census.report.section import Findings, Section
from census.report.sections.equations import equation_entries
from census.report.sections.general import cell_entries
from census.report.subject import Subject
from census.store.tables.formulas import FORMULAS


def _solver(subject: Subject) -> Solver:
    def stored() -> dict[Edge, Formula]:
        graph_id = subject.row and subject.row["degree"] == 1 and subject.row["id"]
        rows = subject.census.rows(FORMULAS.name, graph_id) if graph_id else []
        return {(row["tail"] - 1, row["head"] - 1): Formula.stored(row["formula"]) for row in rows}

    own = subject.shared(own_labels)
    degrees = parameter_targets(own.degrees.coefficients, own.degrees.errors)
    solver = Solver(own.graph, degrees, own.labels, stored, subject.effort)
    # The search makes many small tuples without cycles. Scanning them again and again would take half its time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        solver.solve()
    finally:
        if collecting:
            gc.enable()
    return solver


def formula_findings(
    subject: Subject, key: str, entries: Sequence[Quantity], more: Sequence[Quantity] = ()
) -> Findings:
    """Return `entries` and `more` under `key`, which is undecided if a finite one of `entries` lacks its formula."""
    uncounted = any(entry["finite"] is not False and entry["degree"] is None for entry in entries)
    found = entry_findings(key, [*entries, *more], subject.shared(own_labels).limit if uncounted else None)
    lacking = any(entry["finite"] and not entry["formula"] and not entry["polynomial"] for entry in entries)
    if lacking and subject.question.formulas and not found.stopped:
        return Findings(found.values, {key: LimitReached(NO_FORMULA)})
    return found


def _parameters(subject: Subject, keys: Collection[str]) -> Findings:
    model, entries = subject.model, _parameter_entries(subject, subject.shared(own_labels))
    labels = {(cell.kind, *(model.names[v] for v in cell.nodes)): cell.label for cell in model.cells if cell.label}
    for entry in entries:
        if labels and (label := labels.get((entry["kind"], *entry["nodes"]))):
            entry["label"] = label
        if entry["reason"] == HALF_TREK_SET:
            entry["half_trek_set"] = entry["instruments"]
            entry["instruments"], entry["given"] = _instruments(subject, *entry["nodes"])
    intercepts = cell_entries(subject, ["intercept"]) if model.has_means else ()
    return formula_findings(subject, "parameters", entries, intercepts)


def _instruments(subject: Subject, tail: str, head: str) -> tuple[list[str], list[str]]:
    """Return the instruments and the other covariates for a coefficient in two-stage least squares, if it has any.

    The sources of half-treks would not do: they may be regressors, or work only once their own equations are solved.
    """
    for equation in subject.shared(equation_entries):
        if equation["head"] == head and equation["method"] == "instruments":
            exogenous = [name for name in equation["regressors"] if name != tail and name not in equation["endogenous"]]
            return equation["instruments"], exogenous + equation["controls"]
    return [], []


def _quantity(own: OwnLabels, finite: bool | None, degree: int | None, answer: Answer) -> Quantity:
    name, instruments, given = answer.reason or (None, (), ())
    return {
        "finite": finite,
        "degree": degree,
        "degree_up_to_sign": degree,
        "formula": answer.formula,
        "polynomial": answer.polynomial,
        "reason": name,
        "instruments": _in_users_order(own, instruments),
        "given": _in_users_order(own, given),
    }


def _in_users_order(own: OwnLabels, nodes: tuple[int, ...]) -> list[str]:
    return [own.names[node] for node in sorted(nodes, key=own.labels.__getitem__)] if nodes else []


def _parameter_entries(subject: Subject, own: OwnLabels) -> list[ParameterEntry]:
    """Return the coefficients, each after those that its formula uses; then the error covariances and variances."""
    answers = subject.shared(_solver).answers if subject.question.formulas else None
    uncounted_are_finite = None
    with suppress(LimitReached):
        if not own.degrees.decided and is_finite_to_one(subject.graph):
            uncounted_are_finite = True

    def entry(target: Target, degree: int | None) -> ParameterEntry:
        answer = answers[target] if answers else Answer()
        if isinstance(target, Coefficient):
            kind, nodes = "directed", own.named_pair(target.tail, target.head, True)
        else:
            assert isinstance(target, ErrorCovariance)
            kind = "variance" if target.a == target.b else "bidirected"
            nodes = own.named_pair(target.a, target.b, False)
        finite, degree = (uncounted_are_finite, None) if degree == UNDECIDED else (degree is not None, degree)
        return {"kind": kind, "nodes": nodes, **_quantity(own, finite, degree, answer)}

    first = [target for target in (answers.written if answers else ()) if isinstance(target, Coefficient)]
    degrees: dict[Target, int | None] = dict.fromkeys(first)
    degrees.update(parameter_targets(own.degrees.coefficients, own.degrees.errors))
    return list(map(entry, degrees, degrees.values()))


def total_effect(subject: Subject, cause: int, outcome: int) -> Quantity:
    from census.identify import effects

    own = subject.shared(own_labels)
    effect = TotalEffect(own.images[cause], own.images[outcome])
    return _quantity(own, *effects.total_effect(subject.shared(_solver), effect))


SECTIONS = (Section(("parameters",), _parameters),)
