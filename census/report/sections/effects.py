"""Find whether each total effect that was asked about is identified, with its adjustment sets and instruments."""

from collections.abc import Collection

from census.identify.formulas.textbook_reasons import NO_PATH
from census.model.table import Model
from census.report.adjustment import adjustment_keys, group_models
from census.report.entries import EffectEntry, Quantity, entry_findings
from census.report.section import Findings, Section, is_beyond_mixed_graphs, nothing
from census.report.sections import general, parameters
from census.report.subject import Subject


def _entry(subject: Subject, model: Model, cause: int, outcome: int) -> EffectEntry:
    ways = adjustment_keys(model, cause, outcome, subject.question.adjusted)
    no_path = not model.diagram.descendants[cause] >> outcome & 1
    # Beyond mixed graphs, an error variance that is fixed at zero can make a regression collinear.
    degree = 1 if no_path or (subject.mixed and (ways["adjustment_sets"] or ways["valid_instruments"])) else None
    quantity = Quantity(
        finite=True if degree else None,
        degree=degree,
        degree_up_to_sign=degree,
        formula=None,
        polynomial=None,
        reason=NO_PATH if no_path else None,
        instruments=[],
        given=[],
    )
    return {"nodes": [model.names[cause], model.names[outcome]], **quantity, **ways}


def _from_diagram(subject: Subject) -> list[tuple[EffectEntry, int, int, int]]:
    """Return each effect in each group as far as the diagram shows it, with its cause, its outcome and its group."""
    models, found = group_models(subject.model), []
    for cause, outcome in subject.question.effects:
        for group, model in enumerate(models):
            if not group or model is not models[0]:
                entry = _entry(subject, model, cause, outcome)
            found.append((entry | {"group": group + 1} if len(models) > 1 else entry, cause, outcome, group))
    return found


def _graphical(subject: Subject, keys: Collection[str]) -> Findings:
    """Give what the diagram alone shows. It is kept if a limit stops the section that adds the algebra."""
    return Findings({"effects": [entry for entry, *_ in subject.shared(_from_diagram)]})


def _of_mixed_graph(subject: Subject, keys: Collection[str]) -> Findings:
    entries: list[EffectEntry] = [
        entry
        if entry["degree"] and not subject.question.formulas
        else {**entry, **parameters.total_effect(subject, cause, outcome)}
        for entry, cause, outcome, _ in subject.shared(_from_diagram)
    ]
    return parameters.formula_findings(subject, "effects", entries)


def _of_model(subject: Subject, keys: Collection[str]) -> Findings:
    entries: list[EffectEntry] = [
        {**entry, **general.total_effect(subject, *place), "reason": entry["reason"]}
        for entry, *place in subject.shared(_from_diagram)
    ]
    return entry_findings("effects", entries, general.limit_of(subject))


def _is_asked(subject: Subject) -> bool:
    return bool(subject.question.effects)


SECTIONS = (
    Section(("effects",), nothing, lambda subject: not _is_asked(subject), instant=True),
    Section(("effects",), _graphical, _is_asked),
    Section(("effects",), _of_mixed_graph, lambda subject: _is_asked(subject) and not is_beyond_mixed_graphs(subject)),
    Section(("effects",), _of_model, lambda subject: _is_asked(subject) and is_beyond_mixed_graphs(subject)),
)
