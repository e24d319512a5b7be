"""These types make up the result of a fit, which is also its JSON. docs/fitting.md explains each key."""

from typing import Any, Literal, NotRequired, TypedDict

from census.formats.edges import GraphRecord
from census.model.table import Kind


class Estimate(TypedDict):
    """A number is None where it is not identified or does not exist. The interval has a confidence of 95%."""

    estimate: float | None
    standard_error: float | None
    z: float | None
    p_value: float | None
    confidence_interval: list[float] | None
    standardised: float | None


class Place(TypedDict):
    """This names a cell of the model. `group` counts from 1, and is present if there are several."""

    kind: Kind
    nodes: list[str]
    group: NotRequired[int]
    label: NotRequired[str]


class Parameter(Place, Estimate):
    finite: bool | None
    degree: int | None


class Fixed(Place):
    value: float
    standardised: float | None


class Derived(Estimate):
    """This is a function of the parameters. `other_values` are those that it has at equally good solutions."""

    finite: bool | None
    degree: int | None
    other_values: list[float]


class Defined(Derived):
    name: str


class Effect(Derived):
    nodes: list[str]
    group: NotRequired[int]


class Explained(TypedDict):
    node: str
    group: NotRequired[int]
    r_squared: float | None


class Indices(TypedDict):
    cfi: float
    tli: float
    rmsea: float
    rmsea_interval: list[float]
    srmr: float
    aic: float
    bic: float


class Conditional(TypedDict):
    """These figures are conditional on the predictors, as lavaan's are under its default `fixed.x = TRUE`."""

    predictors: list[str]
    log_likelihood: float
    aic: float
    bic: float


class ImplicationTest(TypedDict):
    """The covariances of `first` with `second`, given `given`, have at most this rank. Rank 0 is independence.

    `correlation` is the largest canonical correlation that should be zero. `adjusted_p_value` follows Holm.
    """

    kind: Literal["independence", "rank", "verma"]
    first: list[str]
    second: list[str]
    given: list[str]
    through: list[str]
    rank: int
    correlation: float | None
    chi_square: float
    degrees_of_freedom: int
    p_value: float
    adjusted_p_value: float


class FirstStage(TypedDict):
    outcome: str
    regressor: str
    instruments: list[str]
    given: list[str]
    group: NotRequired[int]
    f: float
    conditional_f: float
    weak: bool


class CriticalPoint(TypedDict):
    log_likelihood: float
    local_maximum: bool
    on_boundary: bool
    estimates: list[float | None] | None
    admissible: bool | None


class Inadmissible(TypedDict):
    """One node has a negative variance, or several have covariances that are too large for their variances."""

    nodes: list[str]
    group: NotRequired[int]


class GroupFit(TypedDict):
    label: str | None
    sample_size: int
    chi_square: float
    fitted_covariance: list[list[float]]
    fitted_means: list[float] | None


class FitResult(TypedDict):
    graph: GraphRecord
    sample_size: int
    parameters: list[Parameter]
    fixed: list[Fixed]
    defined: list[Defined]
    effects: list[Effect]
    r_squared: list[Explained]
    log_likelihood: float
    dimension: int
    chi_square: float
    degrees_of_freedom: int
    p_value: float | None
    fit_indices: Indices
    given_predictors: Conditional | None
    implications: list[ImplicationTest]
    first_stages: list[FirstStage]
    fitted_covariance: list[list[float]]
    groups: list[GroupFit]
    maximum: str
    admissible: bool
    inadmissible: list[Inadmissible]
    solutions: list[list[float | None]]
    solutions_admissible: list[bool]
    solutions_up_to_sign: int
    solutions_complete: bool
    sign_changes: list[list[str]]
    critical_points: list[CriticalPoint]
    critical_points_complete: bool
    boundary_critical_points: int
    on_boundary: bool
    may_have_boundary: bool | None
    ml_degree: int | None
    notes: list[str]
    undecided: list[str]


def in_group(group: int, groups: int) -> Any:
    """Return the key `group` of an entry, or nothing if the model has only one."""
    return {"group": group + 1} if groups > 1 else {}
