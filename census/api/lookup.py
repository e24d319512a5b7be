"""These functions look a model up, convert it, and query the census."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import duckdb

from census.algebra.formula import Formula
from census.api.arguments import (
    Directory,
    GraphLike,
    HasModel,
    Node,
    Nodes,
    effect_list,
    model_of,
    node_names,
    resources,
)
from census.errors import InputError
from census.formats.options import ReadOptions, shared_kinds
from census.formats.write import write_text
from census.render import terminal
from census.render.data import plain
from census.render.lookup import report, some_keys
from census.report.question import question_of
from census.report.record import KEYS, build_record, listed_keys
from census.report.subject import DEFAULT_TIMEOUT, Subject
from census.resources import RELEASE
from census.store.reader import Census
from census.worker import Budget

if TYPE_CHECKING:
    import sympy


def _expression(formula: Formula | None) -> "sympy.Expr | None":
    import sympy

    return None if formula is None else sympy.sympify(formula.text)


@dataclass(frozen=True)
class Parameter:
    """This is a parameter, a total effect or a defined quantity, with the number of its values in `degree`.

    In `formula`, and in `polynomial`, whose root `x` it is, s_i_j and l_i_j number the nodes from 1.
    """

    kind: str
    nodes: tuple[str, ...]
    finite: bool | None
    degree: int | None
    reason: str | None
    _entry: Mapping[str, Any] = field(repr=False)

    @cached_property
    def formula(self) -> "sympy.Expr | None":
        return _expression(self._entry["formula"])

    @cached_property
    def formula_up_to_sign(self) -> "sympy.Expr | None":
        return _expression(self._entry.get("formula_up_to_sign"))

    @cached_property
    def polynomial(self) -> "sympy.Expr | None":
        return _expression(self._entry.get("polynomial"))

    def __getattr__(self, key: str) -> Any:
        """Offer the entry's other keys, such as `label` and `adjustment_sets`, as attributes."""
        if key.startswith("_") or key not in self._entry:
            raise AttributeError(f"this {type(self).__name__} has no {key!r}")
        return plain(self._entry[key])

    def __repr__(self) -> str:
        return f"Parameter({self.kind!r}, {self.nodes or self.name!r}, degree={self.degree})"


def _parameters(entries: Sequence[Mapping[str, Any]] | None) -> list[Parameter] | None:
    if entries is None:
        return None
    return [
        Parameter(
            each.get("kind", "defined" if "name" in each else "effect"),
            tuple(each.get("nodes", ())),
            each["finite"],
            each["degree"],
            each["reason"],
            each,
        )
        for each in entries
    ]


class Report(HasModel, Mapping[str, Any]):
    """A report has the keys of `census lookup --json`, which are attributes too. `str` gives its text.

    As attributes, `parameters`, `effects`, `defined` and `generators` hold sympy expressions.
    """

    def __init__(self, subject: Subject, only: Collection[str] | None, full: bool) -> None:
        self._model, self._only, self._full = subject.model, only, full
        # No limit bears on a graph of the release, which never changes, so each key can wait until it is read.
        waits = only is None and not subject.thorough and subject.census.directory == RELEASE and subject.row
        self._subject = subject if waits else None
        self._known: dict[str, Any] = {} if waits else dict(build_record(subject, only))
        self._copies: dict[str, Any] = {}

    def _values(self, key: str | None = None) -> Any:
        """Return the result with at least this key, or with all."""
        if (subject := copy(self._subject)) and key not in self._known:
            # This may be another thread or process than the one that made the report.
            subject.census, subject.budget = resources.census(RELEASE), Budget(resources.worker, subject.timeout)
            if key in KEYS:
                self._known[key] = dict(build_record(subject, [key]))[key]
            else:
                self._known, self._subject = dict(build_record(subject)), None
        return self._known

    def __getstate__(self) -> dict[str, Any]:
        self._values()
        return vars(self)

    def __getitem__(self, key: str) -> Any:
        # The caller gets a copy, since parts of a result are the census's cached rows.
        if key not in self._copies:
            self._copies[key] = plain(self._values(key)[key])
        return self._copies[key]

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._values(key):
            raise AttributeError(f"the report has no {key!r}; `only` may have left it out")
        return self[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values())

    def __len__(self) -> int:
        return len(self._values())

    def __repr__(self) -> str:
        if self._only is None:
            return terminal.text(report(self._model, self._values(), self._full))
        return terminal.text(some_keys(self._model, self._values(), self._only))

    def _repr_svg_(self) -> str:
        from census.formats.svg import svg

        return svg(self._model, self.get("parameters"))

    def _asked(self, key: str) -> Any:
        if key not in self._values(key):
            raise AttributeError(key)
        return self._known[key]

    @cached_property
    def parameters(self) -> list[Parameter] | None:
        """Return the free parameters, or None if a limit left them undecided."""
        return _parameters(self._asked("parameters"))

    @cached_property
    def effects(self) -> list[Parameter] | None:
        return _parameters(self._asked("effects"))

    @cached_property
    def defined(self) -> list[Parameter] | None:
        return _parameters(self._asked("defined"))

    @cached_property
    def generators(self) -> "list[sympy.Expr] | None":
        """Return minimal generators of the vanishing ideal, or None unless they are all known."""
        ideal = self._asked("ideal")
        return list(map(_expression, ideal["generators"])) if ideal and ideal["status"] == "complete" else None


def lookup(
    graph: GraphLike,
    only: str | Iterable[str] | None = None,
    effects: str | Iterable[str | tuple[Node, Node]] = (),
    timeout: float | None = None,
    data: Directory = None,
    *,
    adjust: Nodes | None = None,
    full: bool = False,
    format: str | None = None,
    growth: bool = False,
    std_lv: bool = False,
    orthogonal: bool = False,
    meanstructure: bool = False,
    groups: int | None = None,
    group_equal: str | Iterable[str] = (),
) -> Report:
    """Return all that is quickly known of a model, or the keys `only`, as `census lookup` does.

    `effects` are total effects, each "x -> y" or a pair, and `adjust` is an adjustment set to judge for them.
    With `full`, the report prints all that it has. `only`, `full` and a `timeout` in seconds each make the lookup try
    what is slow too. The remaining arguments say how to read the model, as they do in lavaan.

    >>> report = census.lookup("z -> x, x -> y, x <-> y", effects="x -> y")
    >>> report.degree, report.effects[0].formula
    (1, s_1_3/s_1_2)
    """
    if timeout is not None and not (isinstance(timeout, Real) and timeout >= 0):
        raise InputError(f"the timeout is a number of seconds from 0, not {timeout!r}")
    model = model_of(
        graph, ReadOptions(format, growth, std_lv, orthogonal, meanstructure, shared_kinds(group_equal), groups)
    )
    keys = listed_keys(only)
    question = question_of(
        model, effect_list(effects), adjust if isinstance(adjust, str | None) else node_names(adjust)
    )
    thorough, seconds = full or keys is not None or timeout is not None, DEFAULT_TIMEOUT if timeout is None else timeout
    subject = Subject(model, resources.census(data), resources.worker, seconds, question, thorough)
    return Report(subject, keys, full)


def connect(data: Directory = None) -> duckdb.DuckDBPyConnection:
    """Return a new DuckDB connection with the views of the release, or of the census in the folder `data`.

    >>> census.connect().sql("SELECT count(*) FROM graphs WHERE nodes = 3").fetchall()
    [(104,)]
    """
    return Census(data).connect()


def convert(graph: GraphLike, format: str) -> str:
    """Return the model as text for another tool, as `census convert` does. To say how it is read, pass a report.

    >>> census.convert("x -> m -> y", "edges")
    'x -> m, m -> y\\n'
    """
    return write_text(model_of(graph), format)
