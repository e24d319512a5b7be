from typing import Annotated

import typer

from census.cli.options import Graph, Json, Timeout
from census.cli.output import print_answer
from census.formats.read import read_graph
from census.report import tools, tools_text
from census.report.subject import DEFAULT_TIMEOUT
from census.worker import Worker


def command(
    graph: Graph,
    pair: Annotated[tuple[str, str] | None, typer.Option(metavar="A B", help="Only this covariance.")] = None,
    treks: Annotated[bool, typer.Option("--treks", help="List the treks behind each covariance.")] = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """Write the covariance matrix in terms of the parameters, by the trek rule.

    Example: census trek-rule 'z -> x -> y, x <-> y' --pair x y --treks
    """
    answer = Worker().run(timeout, tools.trek_rule, read_graph(graph), pair, treks)
    print_answer(answer, as_json, tools_text.trek_rule)
