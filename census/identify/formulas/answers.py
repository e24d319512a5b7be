"""The formulas that have been found, each checked at a point that the search never saw."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flint import nmod

from census.errors import CensusError
from census.identify.formulas.expression import ONE, UNKNOWN, Expression, Ratio, value_at
from census.identify.formulas.familiar import Reason
from census.identify.formulas.point import Point
from census.identify.formulas.targets import Target
from census.identify.formulas.text import Writer
from census.kernels.sampling import mix

# A formula is left out if it has more symbols once sympy has read it, or more characters; or once all have more.
MAX_SYMBOLS = 5_000_000
MAX_CHARACTERS = 100_000
MAX_CHARACTERS_IN_ALL = 4_000_000


@dataclass
class Answer:
    """`formula` gives an identified quantity; the roots in x of `polynomial` are the values of another."""

    formula: str | None = None
    polynomial: str | None = None
    reason: Reason | None = None


class Answers:
    """`written` lists the targets that have a formula or polynomial, each after those that it uses."""

    def __init__(self, point: Point) -> None:
        self.point = point
        self.written: list[Target] = []
        self._answers: dict[Target, Answer] = {}
        self._writer, self._characters = Writer(), 0
        self._fresh_values: dict[Expression, Any] = {}

    def __getitem__(self, target: Target) -> Answer:
        return self._answers.setdefault(target, Answer())

    @cached_property
    def _fresh(self) -> Point:
        return Point(self.point.graph, mix(self.point.seed, 1), self.point.labels)

    def add_formula(self, target: Target, ratio: Ratio, text: str | None = None) -> bool:
        """False if it is too large. `text` is what `ratio` was read from, if anything."""
        if (text := text or self._text(ratio)) is not None:
            numerator, denominator = (value_at(part, self._fresh_values, self._fresh.value) for part in ratio)
            self._accept(target, bool(denominator) and numerator == denominator * target.value(self._fresh))
            self[target].formula = text
        return text is not None

    def add_polynomial(self, target: Target, polynomial: Expression) -> bool:
        """False if it is too large."""
        if (text := self._text(Ratio(polynomial, ONE))) is not None:
            values: dict[Expression, nmod] = {UNKNOWN: target.value(self._fresh)}
            self._accept(target, not value_at(polynomial, values, self._fresh.value))
            self[target].polynomial = text
        return text is not None

    def _text(self, ratio: Ratio) -> str | None:
        if ratio.size > MAX_SYMBOLS or self._characters > MAX_CHARACTERS_IN_ALL:
            return None
        text = self._writer.formula(ratio)
        self.point.spend(len(text) // 16)
        if len(text) > MAX_CHARACTERS:
            return None
        self._characters += len(text)
        return text

    def _accept(self, target: Target, holds: bool) -> None:
        if not holds:
            raise CensusError("a formula failed its check at a fresh point; please report this graph")
        self.written.append(target)
