"""A total effect gets its adjustment sets and instruments here, in the user's names."""

from dataclasses import replace
from typing import TypedDict

from census.causal.adjustment import Effect
from census.causal.instruments import instruments
from census.graph.walks import Walk
from census.kernels.bits import mask_of
from census.model.table import Model
from census.report.statements import names_of, path_text


class Proposal(TypedDict):
    """The user proposed the set `given`. It fails by members that are `hidden` or `forbidden`, or by an `open_path`."""

    given: list[str]
    hidden: list[str]
    forbidden: list[str]
    open_path: str | None


class AdjustmentSets(TypedDict):
    """These keys say what to adjust for. docs/adjustment.md explains each."""

    adjustment_sets: list[list[str]]
    adjustment_sets_complete: bool
    efficient_set: list[str] | None
    precision_covariates: list[str]
    unblocked_path: str | None
    adjustment_valid: bool | None
    proposed_set: Proposal | None


class JointAdjustment(AdjustmentSets):
    exposures: list[str]


class InstrumentEntry(TypedDict):
    instrument: str
    given: list[str]


class AdjustmentKeys(AdjustmentSets):
    """`latent_ends` has the cause or outcome if it is latent, in which case no regression can use the sets."""

    latent_ends: list[str]
    valid_instruments: list[InstrumentEntry]
    valid_instruments_complete: bool
    joint: JointAdjustment | None


def _sets(effect: Effect, adjusted: tuple[int, ...] | None) -> AdjustmentSets:
    model, found = effect.model, effect.adjustment()

    def path(walk: Walk | None) -> str | None:
        return path_text(model, walk) if walk else None

    valid, proposal = None, None
    if adjusted is not None:
        verdict = effect.judge(mask_of(adjusted))
        given, hidden, forbidden = (names_of(model, nodes) for nodes in (mask_of(adjusted), *verdict[:2]))
        valid = verdict.valid
        proposal = Proposal(given=given, hidden=hidden, forbidden=forbidden, open_path=path(verdict.open_path))
    return AdjustmentSets(
        adjustment_sets=[names_of(model, nodes) for nodes in found.sets],
        adjustment_sets_complete=found.complete,
        efficient_set=None if found.efficient is None else names_of(model, found.efficient),
        precision_covariates=names_of(model, found.precision),
        unblocked_path=path(found.open_path),
        adjustment_valid=valid,
        proposed_set=proposal,
    )


def _joint(model: Model, cause: int, outcome: int, adjusted: tuple[int, ...] | None) -> JointAdjustment | None:
    """Return the sets for setting all of the model's exposures at once, if it marks several and `cause` is one."""
    exposures = mask_of(model.roles.exposures) & ~(1 << outcome)
    if exposures.bit_count() < 2 or not exposures >> cause & 1:
        return None
    return {"exposures": names_of(model, exposures), **_sets(Effect(model, exposures, 1 << outcome), adjusted)}


def group_models(model: Model) -> list[Model]:
    """Return for each group the model whose diagram gives its advice: its own, where groups differ in their edges.

    Equalities may tie the groups together, so with those the advice is what holds in all groups at once.
    """
    if model.groups == 1 or model.equalities:
        return [model] * model.groups
    cells = (tuple(cell._replace(group=0) for cell in model.cells if cell.group == g) for g in range(model.groups))
    own = [replace(model, cells=each, groups=1, definitions=()) for each in cells]
    return own if any(each.diagram != model.diagram for each in own) else [model] * model.groups


def adjustment_keys(model: Model, cause: int, outcome: int, adjusted: tuple[int, ...] | None) -> AdjustmentKeys:
    effect = Effect(model, 1 << cause, 1 << outcome)
    latent_ends = [model.names[node] for node in (cause, outcome) if node in model.latent]
    found, complete = ([], True) if latent_ends else instruments(effect)
    return {
        **_sets(effect, adjusted),
        "latent_ends": latent_ends,
        "valid_instruments": [{"instrument": model.names[z], "given": names_of(model, given)} for z, given in found],
        "valid_instruments_complete": complete,
        "joint": _joint(model, cause, outcome, adjusted),
    }
