"""`census.compare` says how two models are related."""

from collections.abc import Iterable

from census.api.arguments import Directory, GraphLike, model_of, resources
from census.api.fitting import Result
from census.comparison import compare as comparison
from census.formats.options import ReadOptions, shared_kinds
from census.model.table import Model
from census.render.comparison import describe
from census.render.document import Block
from census.render.html import html
from census.report.subject import DEFAULT_TIMEOUT


class ComparisonResult(Result):
    """In a notebook, a comparison shows the two diagrams above a table of the answers."""

    _models: tuple[Model, Model]
    _table: list[Block]

    def _repr_html_(self) -> str:
        from census.formats.svg import svg

        return f"<div>{''.join(map(svg, self._models))}</div>{html(self._table, level=4, links=False)}"


def compare(
    first: GraphLike,
    second: GraphLike,
    timeout: float = DEFAULT_TIMEOUT,
    data: Directory = None,
    *,
    format: str | None = None,
    growth: bool = False,
    std_lv: bool = False,
    orthogonal: bool = False,
    meanstructure: bool = False,
    group_equal: str | Iterable[str] = (),
    groups: int | None = None,
) -> ComparisonResult:
    """Say whether two models on the same observed variables are equivalent or nested, as `census compare` does.

    The result is that command's JSON, and prints as its report. The last arguments say how to read both models.

    >>> result = census.compare("a -> b -> c", "a -> b -> c, a -> c")
    >>> result["same_ideal"], result["first_in_second"], result["proper_part"]
    (False, True, 'first')
    """
    reading = ReadOptions(format, growth, std_lv, orthogonal, meanstructure, shared_kinds(group_equal), groups)
    models = model_of(first, reading), model_of(second, reading)
    found = comparison.compare(*models, resources.census(data), resources.worker, timeout)
    result = ComparisonResult(found, describe(found))
    result._models, result._table = models, describe(found, as_table=True)
    return result
