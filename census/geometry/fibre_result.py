"""These types make up the result of `census fibre`, which is also its JSON. docs/real.md explains each key."""

from typing import TypedDict

from census.algebra.formula import Formula
from census.formats.edges import GraphRecord


class Solution(TypedDict):
    coefficients: list[float]
    exact: list[str | None]
    multiplicity: int


class Locus(TypedDict):
    dimension: int
    equations: list[Formula]


class ComponentFibre(Locus):
    """The solutions are None if there are infinitely many, and `real_dimension` if no smooth real point was found."""

    nodes: list[str]
    edges: list[list[str]]
    degree: int
    complex_solutions: int | None
    real_solutions: list[Solution] | None
    real_dimension: int | None
    singular_locus: Locus


class LearningCoefficient(TypedDict):
    bound: float
    exact: bool


class FibreResult(TypedDict):
    graph: GraphRecord
    covariance: list[list[str]]
    in_model: bool | None
    dimension: int
    degree: int
    real_solutions: int | None
    singular_dimension: int
    parameters: int
    learning_coefficient: LearningCoefficient | None
    components: list[ComponentFibre]
    notes: list[str]
    undecided: list[str]
