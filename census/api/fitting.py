"""These functions fit, solve and score. Each loads its numerical libraries when called, as a lookup needs none."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import IO, Any

from census.api.arguments import (
    Directory,
    Frame,
    GraphLike,
    Node,
    effect_list,
    model_of,
    named_graph,
    resources,
)
from census.errors import InputError
from census.formats.options import ReadOptions, shared_kinds
from census.graph.latent import LatentGraph
from census.graph.mixed import MixedGraph
from census.render import terminal
from census.render.data import plain
from census.render.document import Block
from census.render.html import html
from census.report.question import question_of
from census.scoring.result import Score
from census.worker import Budget


class Printable:
    """Such a result prints as its command's report, and shows its tables in a notebook."""

    _document: list[Block]

    def __repr__(self) -> str:
        return terminal.text(self._document)

    def _repr_html_(self) -> str:
        return html(self._document, level=4, links=False)


class Result(Printable, dict[str, Any]):
    """This is the dictionary that the command prints with `--json`."""

    def __init__(self, result: Mapping[str, Any], document: list[Block]) -> None:
        super().__init__(plain(result))
        self._document = document


class PrintableScore(Printable, Score):
    @property
    def _document(self) -> list[Block]:  # type: ignore[override]
        from census.render.score import describe

        return describe(self)


def fit(
    graph: GraphLike,
    data: str | os.PathLike[str] | IO[Any] | Frame,
    sample_size: int | None = None,
    *,
    effects: str | Iterable[str | tuple[Node, Node]] = (),
    group: str | None = None,
    missing: str | float | Iterable[str | float] | None = None,
    drop_incomplete: bool = False,
    decimal: str | None = None,
    full: bool = False,
    timeout: float = 60.0,
    format: str | None = None,
    growth: bool = False,
    std_lv: bool = False,
    orthogonal: bool = False,
    meanstructure: bool = False,
    group_equal: str | Iterable[str] = (),
) -> Result:
    """Estimate a model by maximum likelihood, as `census fit` does with the options of the same names.

    `data` is a file, or columns by name such as a data frame. With `sample_size` it is a covariance matrix.
    `effects` are total effects, each "x -> y" or a pair. The last arguments say how to read the model, as in lavaan.

    >>> covariances = {"z": [1, 0.5, 0.2], "x": [0.5, 1, 0.6], "y": [0.2, 0.6, 1]}
    >>> result = census.fit("z -> x, x -> y, x <-> y", covariances, sample_size=500, effects="x -> y")
    >>> round(result["effects"][0]["estimate"], 6), result["maximum"]
    (0.4, 'global')
    """
    from census.fitting import fit as fitting
    from census.fitting.data import DataOptions
    from census.render.fit import describe

    reading = ReadOptions(format, growth, std_lv, orthogonal, meanstructure, shared_kinds(group_equal))
    options = DataOptions(sample_size, group, missing, drop_incomplete, decimal)
    model, samples = fitting.read_for_fit(lambda reading: model_of(graph, reading), reading, data, options)
    asked = question_of(model, effect_list(effects)).effects
    result = fitting.fit(model, samples, Budget(resources.worker, timeout), asked)
    return Result(result, describe(result, full))


def fibre(
    graph: GraphLike,
    covariance: str | os.PathLike[str] | None = None,
    *,
    at: str | None = None,
    decimal: str | None = None,
    timeout: float = 60.0,
) -> Result:
    """Describe all the parameters that give the covariance matrix in a file, or that of the parameter point `at`.

    >>> census.fibre("z -> x, x -> y, x <-> y", at="z -> x = 0, x -> y = 2, x <-> y = 1/2")["dimension"]
    1
    """
    from census.render.fibre import describe
    from census.report.fibre_request import fibre

    if not isinstance(covariance, str | os.PathLike | None) or not isinstance(at, str | None):
        raise InputError('a fibre needs exact numbers: give the path of a file, or `at` as text such as "x -> y = 1/2"')
    result = fibre(named_graph(graph, "`fibre`"), covariance, at=at, decimal=decimal, timeout=timeout)
    return Result(result, describe(result))


def score(
    criterion: str | os.PathLike[str] | Callable[[MixedGraph], Any] | Callable[[LatentGraph], Any] | Mapping[str, Any],
    *,
    nodes: int | None = None,
    acyclic: bool = False,
    latent: bool = False,
    column: str | None = None,
    examples: int = 5,
    data: Directory = None,
) -> Score:
    """Score a criterion for identifiability: the verdicts in a file or a data frame, or those of a function.

    A table has the column `id` or `edges`, a column of verdicts, and `tail` and `head` if it judges single edges.
    A function takes a `MixedGraph`, whose nodes are 0..n-1, and returns a bool or the pairs (tail, head) that it
    identifies. It is called on each graph with at most C(n,2) edges.

    Coverage is of the graphs on up to `nodes` nodes (by default, of the sizes that the verdicts span),
    and of the acyclic ones alone if `acyclic`.

    With `latent`, or a table of its ids or edges, the graphs are those of `latent_graphs`, and a verdict is on all
    effects among observed nodes. A function then takes a `LatentGraph` on up to `nodes` observed nodes, 5 by default.

    >>> census.score(lambda graph: graph.acyclic and not graph.bidirected, nodes=3).false_claims
    0
    """
    from census.scoring.score import score

    found = score(criterion, nodes=nodes, acyclic=acyclic, latent=latent, column=column, examples=examples, data=data)
    return PrintableScore(**vars(found))
