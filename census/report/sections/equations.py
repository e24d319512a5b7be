"""Find how to estimate each equation alone: by regression, or by two-stage least squares."""

from collections.abc import Collection
from typing import TypedDict

from census.causal.equations import equations
from census.report.section import Findings, Section, is_any_model, keys_of
from census.report.subject import Subject


class EquationEntry(TypedDict):
    """This is a `causal.equations.Equation` in the user's names."""

    head: str
    method: str
    outcome: str
    regressors: list[str]
    causes: list[str]
    endogenous: list[str]
    instruments: list[str]
    controls: list[str]


class EquationKeys(TypedDict, total=False):
    equations: list[EquationEntry] | None


def equation_entries(subject: Subject) -> list[EquationEntry]:
    names = subject.model.names

    def named(nodes: tuple[int, ...]) -> list[str]:
        return [names[node] for node in nodes]

    return [
        EquationEntry(
            head=names[each.head],
            method=each.method,
            outcome=names[each.outcome],
            regressors=named(each.regressors),
            causes=named(each.causes),
            endogenous=named(each.endogenous),
            instruments=named(each.instruments),
            controls=named(each.controls),
        )
        for each in equations(subject.model)
    ]


def _compute(subject: Subject, keys: Collection[str]) -> Findings:
    return Findings(EquationKeys(equations=subject.shared(equation_entries)))


SECTIONS = (Section(keys_of(EquationKeys), _compute, is_any_model),)
