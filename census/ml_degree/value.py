"""These types hold an ML degree, or a lower bound on it, with the method that gave it."""

from collections.abc import Iterable
from enum import StrEnum
from math import prod
from typing import NamedTuple


class Method(StrEnum):
    """A value comes from one of these methods. A product of values has the last of its factors' methods."""

    REGRESSION = "regression"
    MONODROMY = "monodromy and series"
    LOWER_BOUND = "lower bound"


class Degree(NamedTuple):
    at_least: int
    method: Method

    @property
    def exact(self) -> int | None:
        return None if self.method == Method.LOWER_BOUND else self.at_least


def product(factors: Iterable[Degree]) -> Degree:
    values, methods = zip(Degree(1, Method.REGRESSION), *factors, strict=True)
    return Degree(prod(values), max(methods, key=list(Method).index))
