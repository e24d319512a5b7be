"""Identify models beyond mixed graphs: with latent variables, fixed values, equalities, means and groups."""

from collections.abc import Collection
from typing import TYPE_CHECKING, TypedDict, get_args

from census.algebra.formula import Formula
from census.errors import LimitReached
from census.model.parametrisation import parametrise
from census.model.table import Kind
from census.report.entries import (
    CellName,
    DefinedEntry,
    ParameterEntry,
    Quantity,
    cell_name,
    entry_findings,
)
from census.report.large_models import InPlace
from census.report.section import Findings, Section, is_any_model, is_beyond_mixed_graphs, nothing
from census.report.subject import Subject

if TYPE_CHECKING:
    from census.identify.general.formulas import Formulas
    from census.identify.general.verdict import Answer, Verdict


class ReasonEntry(TypedDict):
    """A pattern among `variables` leaves `parameters` unidentified. `missing` more constraints would fix them."""

    kind: str
    variables: list[str]
    parameters: list[CellName]
    missing: int


class DefaultEntry(CellName):
    """The defaults added this cell, which the user did not write. It is free if `fixed` is None."""

    fixed: float | None


class GeneralKeys(TypedDict, total=False):
    free_parameters: int
    defaults: list[DefaultEntry]
    reasons: list[ReasonEntry] | None


def _verdict(subject: Subject) -> "Verdict":
    from census.identify.general.verdict import Verdict

    return Verdict(subject.model, subject.budget, unlimited=isinstance(subject.budget.worker, InPlace))


def verdict_of(subject: Subject) -> "Verdict":
    return subject.shared(_verdict)


def limit_of(subject: Subject) -> LimitReached:
    """Return the limit that left an answer of the verdict open."""
    return verdict_of(subject).limit or LimitReached("the limit on work was reached")


def _formulas(subject: Subject) -> "Formulas | None":
    if not subject.question.formulas:
        return None
    from census.identify.general.formulas import Formulas

    return Formulas(verdict_of(subject))


def _quantity(answer: "Answer", formula: Formula | None) -> Quantity:
    entry = Quantity(
        finite=answer.finite,
        degree=answer.degree,
        degree_up_to_sign=answer.up_to_sign,
        formula=formula if answer.degree == 1 else None,
        polynomial=None,
        reason=None,
        instruments=[],
        given=[],
    )
    if formula and answer.degree != 1:
        entry["formula_up_to_sign"] = formula
    return entry


def _table(subject: Subject, keys: Collection[str]) -> Findings:
    """Count the free parameters and list the defaults, less free variances, which every model has."""
    model = subject.model
    defaults: list[DefaultEntry] = [
        {**cell_name(model, cell), "fixed": None if cell.fixed is None else float(cell.fixed)}
        for cell in (model.cells if "defaults" in keys else ())
        if cell.default and (cell.kind != "variance" or cell.fixed is not None)
    ]
    free = sum(cell.fixed is None for cell in model.cells) if subject.mixed else len(parametrise(model).free)
    return Findings(GeneralKeys(free_parameters=free, defaults=defaults))


def _shape(subject: Subject, keys: Collection[str]) -> Findings:
    diagram = subject.model.diagram
    edges = {"num_directed": len(diagram.directed), "num_bidirected": len(diagram.bidirected)}
    return Findings({"nodes": diagram.n, "acyclic": diagram.acyclic} | edges)


def _figures(subject: Subject, keys: Collection[str]) -> Findings:
    verdict = verdict_of(subject)
    values = {key: getattr(verdict, "finite" if key == "finite_to_one" else key) for key in keys}
    infinite = ("degree", "degree_up_to_sign") if verdict.finite is False else ()
    return Findings(values, {key: limit_of(subject) for key in keys if values[key] is None and key not in infinite})


def cell_entries(subject: Subject, kinds: Collection[str]) -> list[ParameterEntry]:
    """Return an entry for each cell of these kinds that is not fixed."""
    model, verdict, formulas = subject.model, verdict_of(subject), _formulas(subject)
    return [
        {
            **cell_name(model, model.cells[place]),
            **_quantity(verdict.cell(place), formulas.cell(place) if formulas else None),
        }
        for place in verdict.open_cells
        if model.cells[place].kind in kinds
    ]


def _parameters(subject: Subject, keys: Collection[str]) -> Findings:
    return entry_findings("parameters", cell_entries(subject, get_args(Kind)), limit_of(subject))


def total_effect(subject: Subject, cause: int, outcome: int, group: int) -> Quantity:
    formulas = _formulas(subject)
    formula = formulas.effect(cause, outcome, group) if formulas else None
    return _quantity(verdict_of(subject).effect(cause, outcome, group), formula)


def _defined(subject: Subject, keys: Collection[str]) -> Findings:
    formulas, answers = _formulas(subject), verdict_of(subject).defined
    entries: list[DefinedEntry] = [
        {"name": definition.name, **_quantity(answers[place], formulas.defined(place) if formulas else None)}
        for place, definition in enumerate(subject.model.definitions)
    ]
    return entry_findings("defined", entries, limit_of(subject))


def _reasons(subject: Subject, keys: Collection[str]) -> Findings:
    from census.identify.general.reasons import reasons

    model, verdict = subject.model, verdict_of(subject)
    if verdict.identified is None:
        raise limit_of(subject)
    entries = [
        ReasonEntry(
            kind=reason.kind,
            variables=[model.names[node] for node in reason.variables],
            parameters=[cell_name(model, model.cells[place]) for place in reason.cells],
            missing=reason.missing,
        )
        for reason in reasons(verdict)
    ]
    return Findings(GeneralKeys(reasons=entries))


SECTIONS = (
    Section(("free_parameters", "defaults"), _table, is_any_model, instant=True),
    Section(("nodes", "num_directed", "num_bidirected", "acyclic"), _shape, is_beyond_mixed_graphs, instant=True),
    Section(("finite_to_one", "dimension", "degrees_of_freedom"), _figures, is_beyond_mixed_graphs, share=0.9),
    Section(("degree", "degree_up_to_sign"), _figures, is_beyond_mixed_graphs, ("finite_to_one",), share=0.9),
    Section(("defined",), nothing, lambda subject: not subject.model.definitions, instant=True),
    Section(("defined",), _defined, lambda subject: bool(subject.model.definitions)),
    Section(("parameters",), _parameters, is_beyond_mixed_graphs, needs=("finite_to_one",)),
    Section(("reasons",), _reasons, is_beyond_mixed_graphs, needs=("finite_to_one",)),
)
