"""A lookup lists its parameters, total effects and defined quantities as entries of these types."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from census.algebra.formula import Formula
from census.errors import LimitReached
from census.model.table import Cell, Model
from census.report.adjustment import AdjustmentKeys
from census.report.section import Findings

NO_FORMULA = "some formulas passed the limit on work or on length"


class Quantity(TypedDict):
    """A quantity takes `degree` values, of which `degree_up_to_sign` differ by more than latent variables' signs.

    `formula` gives the only value, `formula_up_to_sign` one of two that differ in sign, and `polynomial` has several
    as its roots in x. `reason` names the method of a mixed graph's formula, with its `instruments` and what is `given`.
    """

    finite: bool | None
    degree: int | None
    degree_up_to_sign: int | None
    formula: Formula | None
    formula_up_to_sign: NotRequired[Formula]
    polynomial: Formula | None
    reason: str | None
    instruments: list[str]
    given: list[str]
    half_trek_set: NotRequired[list[str]]


class CellName(TypedDict):
    """This names a cell of a model's table. Groups count from 1, and are named only if there are several."""

    kind: str
    nodes: list[str]
    group: NotRequired[int]
    label: NotRequired[str]
    loading: NotRequired[bool]


class ParameterEntry(CellName, Quantity):
    pass


class EffectEntry(Quantity, AdjustmentKeys):
    nodes: list[str]
    group: NotRequired[int]


class DefinedEntry(Quantity):
    name: str


class QuantityKeys(TypedDict, total=False):
    parameters: list[ParameterEntry] | None
    effects: list[EffectEntry] | None
    defined: list[DefinedEntry] | None


def cell_name(model: Model, cell: Cell) -> CellName:
    name = CellName(kind=cell.kind, nodes=[model.names[node] for node in cell.nodes])
    if model.groups > 1:
        name["group"] = cell.group + 1
    if cell.label:
        name["label"] = cell.label
    if cell.loading:
        name["loading"] = True
    return name


def entry_findings(key: str, entries: Sequence[Quantity], limit: LimitReached | None) -> Findings:
    """Return the entries under `key`. If one's number of values is unknown, the key is undecided because of `limit`."""
    if any(entry["finite"] is not False and entry["degree"] is None for entry in entries):
        return Findings({key: entries}, {key: limit or LimitReached("counting the values passed the limit on work")})
    return Findings({key: entries})
