"""List the constraints that test a model."""

from collections.abc import Collection
from typing import TypedDict

from census.constraints.implications import EXHAUSTIVE_NODES
from census.report import implied
from census.report.placement import placement
from census.report.section import Findings, Section, is_any_model, keys_of
from census.report.sections.general import verdict_of
from census.report.sections.identification import degrees_of_freedom
from census.report.subject import Subject


class ConstraintKeys(TypedDict, total=False):
    constraints: implied.Constraints | None


def _constraints(subject: Subject, keys: Collection[str]) -> Findings:
    freedom = subject.known(degrees_of_freedom) if subject.mixed else verdict_of(subject).degrees_of_freedom
    if row := subject.class_row("constraints"):
        found = implied.stored_constraints(subject.named, row, subject.from_class)
    elif subject.mixed and subject.graph.n <= EXHAUSTIVE_NODES and freedom is not None:
        found = implied.exhaustive_constraints(subject.named, freedom)
    else:
        found = implied.local_constraints(subject.model, freedom, subject.thorough)
    if (placed := subject.known(placement)) and (row := subject.census.row("explanations", placed.class_id)):
        found["explained_by"], found["generator_kinds"] = row["explained_by"], row["generator_kinds"]
    return Findings(ConstraintKeys(constraints=found))


SECTIONS = (Section(keys_of(ConstraintKeys), _constraints, is_any_model),)
