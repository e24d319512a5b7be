"""Compare the equations of two models, of which at least one is no mixed graph."""

from contextlib import suppress

from census.comparison.result import SIDES, Constraint, EquationVerdicts, ModelVerdicts
from census.equivalence import contrast
from census.errors import LimitReached
from census.report.sections.general import verdict_of
from census.report.statements import names_of
from census.report.subject import Subject

# Up to this many variables the searches take a fraction of a second, and need no worker.
_IN_PROCESS = 40


def _holds(outer: Subject, inner: Subject, gap: int | None) -> bool | None:
    """Say whether `inner`, which has `gap` more degrees of freedom, satisfies the equations of `outer`."""
    from census.equivalence.nesting import lies_in

    with suppress(LimitReached):
        small = outer.model.n <= _IN_PROCESS
        return outer.quick_first(lies_in, inner.model, outer.model, gap == 0, share=0.7, here=small)
    return None


def _own_minors(own: Subject, other: Subject, first: Subject) -> contrast.OwnMinors:
    arguments = own.model, other.model, first.model
    with suppress(LimitReached):
        return own.attempt(contrast.own_minors_of_model, *arguments, share=0.3, here=own.model.n <= _IN_PROCESS)
    return contrast.OwnMinors(None, False)


def equation_verdicts(first: Subject, second: Subject) -> EquationVerdicts:
    from census.equivalence.nesting import restricts

    pairs = (first, second), (second, first)
    freedom = [verdict_of(subject).degrees_of_freedom for subject in (first, second)]
    holds: list[bool | None] = [
        count == 0 or restricts(inner.model, outer.model) or None
        for count, (outer, inner) in zip(freedom, pairs, strict=True)
    ]
    gaps = [None, None] if None in freedom else [(gap := (freedom[1] or 0) - (freedom[0] or 0)), -gap]
    minors = [contrast.OwnMinors(None, True)] * 2
    for side, (outer, inner) in enumerate(pairs):
        # The varieties are irreducible, so between equal dimensions one direction answers for both.
        if gaps[side] == 0 and holds[1 - side] is not None:
            holds[side] = holds[1 - side]
        if not holds[side]:
            minors[side] = _own_minors(outer, inner, first)
        if holds[side] is None:
            holds[side] = False if minors[side].found or (gaps[side] or 0) < 0 else _holds(outer, inner, gaps[side])
    if gaps[0] == 0 and holds[0] is None:
        holds[0] = holds[1]
    found = [each.found for each in minors if each.found]
    searched = all(each.exhaustive or held for each, held in zip(minors, holds, strict=True)) or None
    constraints = [
        each.found
        and Constraint(
            polynomial=contrast.minor_formula(each.found, each.group),
            rows=names_of(first.model, each.found.rows),
            columns=names_of(first.model, each.found.columns),
        )
        for each in minors
    ]
    return EquationVerdicts(
        freedom,
        False if False in holds else all(holds) or None,
        holds,
        False if any(each.independence for each in found) else searched,
        False if found else searched,
        constraints,
    )


def model_verdicts(first: Subject, second: Subject, equations: EquationVerdicts) -> ModelVerdicts:
    """Compare the models with their inequalities, as far as the tables of parameters alone show how they relate."""
    from census.equivalence.nesting import restricts

    inside = restricts(first.model, second.model), restricts(second.model, first.model)
    found = ModelVerdicts(same_model="undecided", grounds="", proper_part="undecided", separating_point=None)
    if all(inside):
        found["same_model"], found["grounds"], found["proper_part"] = "yes", "the parameters are the same", "neither"
    elif equations.equal:
        found["grounds"] = "the equations agree, but the models may differ in inequalities, such as positive variances"
    elif equations.equal is None:
        found["grounds"] = "the equations could not be compared within the limits"
    else:
        found["same_model"], found["grounds"] = "no", "the equations differ"
        if any(inside) or equations.holds == [False, False]:
            found["proper_part"] = SIDES[inside.index(True)] if any(inside) else "neither"
    return found
