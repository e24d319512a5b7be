"""These types make up the result of a comparison."""

from typing import Literal, NamedTuple, NotRequired, TypeAlias, TypedDict

from census.algebra.formula import Formula
from census.formats.edges import GraphRecord

Side: TypeAlias = Literal["first", "second"]
SIDES: tuple[Side, Side] = ("first", "second")


class Constraint(TypedDict):
    """A minor has its `rows` and `columns`. Any other polynomial has its `degree` and `terms`, if it is expanded."""

    polynomial: Formula
    rows: NotRequired[list[str]]
    columns: NotRequired[list[str]]
    degree: NotRequired[int | None]
    terms: NotRequired[int | None]


class SeparatingPolynomial(Constraint):
    vanishes_on: Side


class SeparatingPoint(TypedDict):
    """At these `parameters` of one model, and at all near them, the other model has no real solution."""

    model: Side
    parameters: str


class ModelVerdicts(TypedDict):
    """These verdicts are on the models themselves, with their inequalities. `proper_part` names the smaller one."""

    same_model: Literal["yes", "up_to_null_set", "no", "undecided"]
    grounds: str
    proper_part: Side | Literal["neither", "undecided"]
    separating_point: SeparatingPoint | None


class Comparison(ModelVerdicts):
    """This is the JSON of `census compare`. A key that a limit left null is listed in `undecided`."""

    first: GraphRecord
    second: GraphRecord
    notes: list[str]
    degrees_of_freedom: list[int | None]
    class_ids: list[int | None] | None
    same_ideal: bool | None
    markov_equivalent: bool | None
    trek_equivalent: bool | None
    first_in_second: bool | None
    second_in_first: bool | None
    separating_polynomials: list[SeparatingPolynomial] | None
    undecided: list[str]


class EquationVerdicts(NamedTuple):
    """Each list has an entry for each model. `holds` says whether the other model satisfies its equations."""

    freedom: list[int | None]
    equal: bool | None
    holds: list[bool | None]
    markov: bool | None
    trek: bool | None
    constraints: list[Constraint | None]
