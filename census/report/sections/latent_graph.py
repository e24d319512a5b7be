"""Find the model's row of `latent_graphs`, if it has one."""

from collections.abc import Collection
from typing import TypedDict, cast

from census.errors import LimitReached
from census.graph.latent import PATTERN_SIZE
from census.report.section import Findings, Section
from census.report.subject import Subject


class LatentRow(TypedDict):
    """The row describes the covariances alone, with each factor scaled by its variance."""

    id: int
    observed: int
    factors: int
    num_directed: int
    dimension: int
    effects_degree: int | None
    degree_up_to_sign: int | None
    lf_htc: bool
    projected_degree: int | None
    lost_by_projection: bool


class LatentGraphKeys(TypedDict, total=False):
    latent_graph: LatentRow | None


def _may_have_row(subject: Subject) -> bool:
    return bool(subject.model.latent or subject.model.replaced) and len(subject.model.observed) <= PATTERN_SIZE


def _row(subject: Subject, keys: Collection[str]) -> Findings:
    from census.identify.general.factor_models import latent_id_of

    if not (code := latent_id_of(subject.model)):
        return Findings(LatentGraphKeys(latent_graph=None))
    if not (row := subject.census.row("latent_graphs", code)):
        raise LimitReached("this census was built without the graphs with latent factors of this size")
    lost = row["effects_degree"] == 1 and row["projected_degree"] != 1
    return Findings(LatentGraphKeys(latent_graph=cast(LatentRow, row | {"lost_by_projection": lost})))


SECTIONS = (Section(("latent_graph",), _row, _may_have_row, instant=True),)
