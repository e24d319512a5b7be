from typing import Annotated

import typer

from census.cli.node_sets import HELP, read_nodes
from census.cli.options import Graph, Json
from census.cli.output import print_answer
from census.formats.read import read_graph
from census.report import tools, tools_text


def command(
    graph: Graph,
    first: Annotated[str, typer.Argument(help=HELP)],
    second: Annotated[str, typer.Argument(help=HELP)],
    given: Annotated[list[str] | None, typer.Option(help=f"The conditioning set. {HELP}")] = None,
    as_json: Json = False,
) -> None:
    """Tell whether two sets of nodes are d-separated, and so independent, given a third.

    Example: census d-separation 'a -> b -> d, a -> c -> d' b c --given a
    """
    named = read_graph(graph)
    conditioned = [name for text in given or () for name in read_nodes(text, named)]
    answer = tools.d_separation(named, read_nodes(first, named), read_nodes(second, named), conditioned)
    print_answer(answer, as_json, tools_text.d_separation)
