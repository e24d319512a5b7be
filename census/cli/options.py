"""Several commands share these arguments and options."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from census.formats.options import DEFAULTS, ReadOptions, shared_kinds

_GRAPH_HELP = "Edge text, a census id, a file, or - for standard input."
NODES_HELP = "Names with commas between them, spelt as in edge text."

Graph = Annotated[str, typer.Argument(metavar="GRAPH", help=_GRAPH_HELP)]
OptionalGraph = Annotated[str | None, typer.Argument(metavar="[GRAPH]", help=_GRAPH_HELP)]
Data = Annotated[
    Path | None,
    typer.Option("--data", envvar="CENSUS_DATA", help="A census that `census build` made; by default, the release."),
]
Decimal = Annotated[str | None, typer.Option(help="The decimal mark, . or , where the file leaves it in doubt.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Timeout = Annotated[float, typer.Option(min=0, help="Seconds allowed for costly computations on one graph.")]

_READING_OPTIONS = {
    "format": Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help="The model's format; by default it is detected.")
    ],
    "growth": Annotated[bool, typer.Option("--growth", help="Read the model as lavaan's growth() does.")],
    "std_lv": Annotated[
        bool, typer.Option("--std-lv", "--std.lv", help="Scale each factor by its variance, not its first loading.")
    ],
    "orthogonal": Annotated[bool, typer.Option("--orthogonal", help="Let no factors covary by default.")],
    "meanstructure": Annotated[bool, typer.Option("--meanstructure", help="Model the means too.")],
    "group_equal": Annotated[
        list[str] | None,
        typer.Option("--group-equal", "--group.equal", metavar="KIND,KIND", help="What groups share, as in lavaan."),
    ],
    "groups": Annotated[int | None, typer.Option("--groups", min=1, help="The number of groups.")],
}


def reads_models(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of reading, which it receives together as its argument `reading`."""

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {field: arguments.pop(f"reading_{field}") for field in _READING_OPTIONS}
        given["group_equal"] = shared_kinds(given["group_equal"] or ())
        command(**arguments, reading=ReadOptions(**given))

    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "reading"]
    keyword = inspect.Parameter.KEYWORD_ONLY
    added = [
        inspect.Parameter(f"reading_{field}", keyword, default=getattr(DEFAULTS, field), annotation=option)
        for field, option in _READING_OPTIONS.items()
    ]
    wrapper.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return wrapper
