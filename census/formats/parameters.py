"""The parameter table by names, which the readers of lavaan and Mplus fill, and its conversion into a model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from census.errors import InputError, excerpt
from census.formats import expressions
from census.formats.builder import Builder, check_edge_count, refusal
from census.formats.limits import MAX_GROUPS
from census.model.definitions import Call, Definition, Expression
from census.model.parametrisation import parametrise
from census.model.table import Cell, Equality, Model

LOADING, REGRESSION, WEIGHT, COVARIANCE, INTERCEPT = "=~", "~", "<~", "~~", "~1"
ZERO, ONE = Fraction(0), Fraction(1)


class Key(NamedTuple):
    """A key names a parameter as lavaan writes it. An intercept has its variable on both sides."""

    left: str
    operator: str
    right: str

    @classmethod
    def of(cls, left: str, operator: str, right: str) -> "Key":
        """Return the key, which for a covariance is the same from either end."""
        return cls(right, operator, left) if operator == COVARIANCE and right < left else cls(left, operator, right)

    def __str__(self) -> str:
        return f"{self.left} ~ 1" if self.operator == INTERCEPT else " ".join(self)


@dataclass(slots=True)
class Entry:
    """An entry describes a parameter in one group. `freed` says that the user has kept the defaults from fixing it."""

    fixed: Fraction | None = None
    freed: bool = False
    label: str | None = None
    start: Fraction | None = None
    default: bool = False
    line: int | None = None

    def fix_by_default(self, value: Fraction) -> None:
        if self.fixed is None and not self.freed:
            # A starting value on a fixed parameter is the value that it keeps.
            self.fixed, self.default = (value, True) if self.start is None else (self.start, False)


Table = dict[Key, Entry]


class Relation(NamedTuple):
    """A relation is a definition (`:=`), an equality (`==`) or an inequality (`<`, `>`) as written."""

    left: str
    operator: str
    right: str
    line: int | None

    def __str__(self) -> str:
        return f"{self.left} {self.operator} {self.right}"


def check_group_count(groups: int) -> None:
    if not 1 <= groups <= MAX_GROUPS:
        raise InputError(f"{groups:,} groups are outside the limit of 1 to {MAX_GROUPS}")


def covariances(names: Sequence[str], groups: int) -> Iterator[Key]:
    """Yield the covariance of each pair, unless there would be too many in all groups together."""
    check_edge_count(groups * len(names) * (len(names) - 1) // 2, None)
    return (Key.of(a, COVARIANCE, b) for a, b in combinations(names, 2))


def add_defaults(table: Table, keys: Iterable[Key], fixed: Fraction | None = None) -> None:
    for key in keys:
        if key not in table:
            table[key] = Entry(fixed, default=True)


def _share_fixed_values(builder: Builder, tables: Sequence[Table]) -> None:
    """Fix every parameter that shares its label with a fixed one, at the first such value."""
    labelled = [(key, entry) for table in tables for key, entry in table.items() if entry.label]
    first = {entry.label: (entry.fixed, entry.default) for _, entry in reversed(labelled) if entry.fixed is not None}
    for key, entry in labelled:
        if entry.label in first and entry.fixed != (value := first[entry.label][0]):
            if entry.fixed is not None:
                builder.note(f"{key} is fixed at {value}, not {entry.fixed}, as it equals a parameter with that value.")
            entry.fixed, entry.default = first[entry.label]


def _cell(builder: Builder, key: Key, entry: Entry, group: int) -> Cell:
    a, b = builder.node(key.left), builder.node(key.right)
    details = group, entry.fixed, entry.label, entry.default
    if key.operator == INTERCEPT:
        return Cell("intercept", (a, a), *details)
    if key.operator == COVARIANCE:
        return Cell("variance" if a == b else "bidirected", (min(a, b), max(a, b)), *details)
    if a == b:
        raise refusal(entry.line, f"{excerpt(str(key))} is a self-loop, which is outside the model")
    return Cell("directed", (a, b), *details, True) if key.operator == LOADING else Cell("directed", (b, a), *details)


class _Relations:
    """This writes definitions and equalities in the labels of cells."""

    def __init__(self, builder: Builder, labels: set[str], relations: Sequence[Relation]) -> None:
        self.builder, self.labels = builder, labels
        self.written: dict[str, Relation] = {}
        self.known: dict[str, Expression | None] = {}
        for relation in (each for each in relations if each.operator == ":="):
            if relation.left in labels or self.written.setdefault(relation.left, relation)[:3] != relation[:3]:
                raise refusal(relation.line, f"{excerpt(str(relation))} defines a name that is already in use")
        self.inequalities: list[Definition] = []

    def meaning(self, name: str) -> Expression:
        if name in self.labels:
            return name
        if name not in self.written:
            if name == "pi":
                return Fraction("3.141592653589793")
            raise InputError(f"{excerpt(name)} is not the label of a parameter")
        if name not in self.known:
            self.known[name] = None
            try:
                self.known[name] = expressions.parse(self.written[name].right, self.meaning)
            except expressions.Unsupported:
                del self.known[name]
                raise
        if (expression := self.known[name]) is None:
            raise InputError(f"{excerpt(name)} is defined by itself")
        return expression

    def read(self, relation: Relation) -> Definition | Equality | None:
        if relation.operator == ":=":
            try:
                return Definition(relation.left, self.meaning(relation.left))
            except expressions.Unsupported as error:
                self.builder.note(f"The definition of {relation.left} was left out: {error}.")
                return None
        sides = tuple(expressions.parse(side, self.meaning) for side in (relation.left, relation.right))
        if relation.operator != "==":
            self.builder.note(f"The inequality {excerpt(str(relation))} is used only by `fit`.")
            larger_first = sides if relation.operator.startswith(">") else sides[::-1]
            self.inequalities.append(Definition(str(relation), Call("-", larger_first)))
            return None
        weights, constant = expressions.linear_form(Call("-", sides), str(relation))
        return Equality(tuple(weights.items()), -constant)


def assemble(builder: Builder, tables: Sequence[Table], relations: Sequence[Relation] = ()) -> Model:
    """Return the model with a complete table for each group, on the builder's variables."""
    check_edge_count(sum(map(len, tables)), None)
    _share_fixed_values(builder, tables)
    cells = []
    for group, table in enumerate(tables):
        places: dict[tuple[str, tuple[int, int]], Key] = {}
        for key, entry in table.items():
            cells.append(cell := _cell(builder, key, entry, group))
            if (other := places.setdefault(cell[:2], key)) is not key:
                raise refusal(entry.line, f"{excerpt(str(other))} and {excerpt(str(key))} state one effect twice")
    reader = _Relations(builder, {cell.label for cell in cells if cell.label}, relations)
    found = []
    for relation in relations:
        try:
            found.append(reader.read(relation))
        except InputError as error:
            raise refusal(relation.line, str(error)) from None
    model = replace(
        builder.model(cells),
        groups=len(tables),
        equalities=tuple(each for each in found if isinstance(each, Equality)),
        definitions=tuple({each.name: each for each in found if isinstance(each, Definition)}.values()),
        inequalities=tuple(reader.inequalities),
    )
    if model.equalities:
        parametrise(model)  # It refuses equalities that contradict each other.
    return model
