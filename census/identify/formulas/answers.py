"""Keep the formulas that have been found, and check each at a point that the search never saw."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from flint import nmod

from census.algebra.formula import Formula, Notation, Tree
from census.errors import CensusError
from census.identify.formulas.direct import DirectWriter, Written
from census.identify.formulas.expression import ONE, UNKNOWN, Expression, Ratio, value_at
from census.identify.formulas.point import FormulaPoint, Residual
from census.identify.formulas.targets import Target
from census.identify.formulas.textbook_reasons import Reason
from census.identify.formulas.trees import TreeBuilder

# These limit one formula's symbols once sympy has read it, its characters, and the characters of all formulas.
MAX_SYMBOLS = 5_000_000
MAX_CHARACTERS = 100_000
MAX_CHARACTERS_IN_ALL = 4_000_000


@dataclass
class Answer:
    """`formula` gives an identified quantity; the roots in x of `polynomial` are the values of another."""

    formula: Formula | None = None
    polynomial: Formula | None = None
    reason: Reason | None = None


class Answers:
    """`written` lists the targets that have a formula or polynomial, each after those that it uses.

    Each `add_` method returns False if the formula is too large to keep.
    """

    def __init__(self, point: FormulaPoint) -> None:
        self.point = point
        self.written: list[Target] = []
        self._answers: dict[Target, Answer] = defaultdict(Answer)
        self._builder, self._notation, self._characters = TreeBuilder(), Notation(), 0
        self._fresh_values: dict[Expression, Any] = {}

    def __getitem__(self, target: Target) -> Answer:
        return self._answers[target]

    @cached_property
    def _direct(self) -> DirectWriter:
        return DirectWriter(self.point)

    @property
    def room(self) -> int:
        """Return the characters that one more formula may have."""
        return MAX_CHARACTERS if self._characters <= MAX_CHARACTERS_IN_ALL else 0

    def add_formula(self, target: Target, ratio: Ratio, tree: Tree | None = None) -> bool:
        """Add `ratio` as the target's formula. If it was made from a stored formula, that one's `tree` is kept."""
        if not (formula := self._formula(ratio) if tree is None else Formula(tree)):
            return False
        numerator, denominator = (value_at(part, self._fresh_values, self.point.fresh.value) for part in ratio)
        return self._add_written(target, Written(formula.tree, len(formula.text), numerator, denominator))

    def add_solution(self, target: Target, rows: Sequence[Residual], nodes: Sequence[int], outcome: Residual) -> bool:
        """Add the coefficient of the last of `nodes` in the regression of `outcome`, with the instruments `rows`."""
        written = self._direct.cramer(rows, nodes, outcome, self.room) if self.room else None
        return written is not None and self._add_written(target, written)

    def add_covariance(self, target: Target, first: Residual, second: Residual) -> bool:
        """Add the covariance of two residuals."""
        return bool(self.room) and self._add_written(target, self._direct.covariance(first, second))

    def add_polynomial(self, target: Target, polynomial: Expression) -> bool:
        if not (formula := self._formula(Ratio(polynomial, ONE))):
            return False
        values: dict[Expression, nmod] = {UNKNOWN: target.value(self.point.fresh)}
        self._accept(target, len(formula.text), not value_at(polynomial, values, self.point.fresh.value))
        self[target].polynomial = formula
        return True

    def _formula(self, ratio: Ratio) -> Formula | None:
        if ratio.size > MAX_SYMBOLS or not self.room:
            return None
        formula = Formula(self._builder.formula(ratio), self._notation)
        self.point.work.spend(len(formula.text) // 16)
        return formula if len(formula.text) <= self.room else None

    def _add_written(self, target: Target, written: Written) -> bool:
        tree, length, numerator, denominator = written
        if length > MAX_CHARACTERS:
            return False
        self._accept(target, length, bool(denominator) and denominator * target.value(self.point.fresh) == numerator)
        self._answers[target].formula = Formula(tree, self._notation)
        return True

    def _accept(self, target: Target, length: int, holds: bool) -> None:
        if not holds:
            raise CensusError("a formula failed its check at a fresh point; please report this graph")
        self._characters += length
        self.written.append(target)
