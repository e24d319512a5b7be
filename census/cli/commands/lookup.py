from functools import partial
from typing import Annotated

import typer

from census.cli.options import Data, Json, OptionalGraph, Timeout
from census.cli.output import print_answer
from census.errors import InputError
from census.formats.lines import read_graph_lines
from census.formats.read import read_graph
from census.report.batch import records
from census.report.record import build_record, listed_keys
from census.report.subject import DEFAULT_TIMEOUT, Subject, effect_pairs
from census.report.text import report_text
from census.store.reader import Census
from census.worker import Worker


def command(
    graph: OptionalGraph = None,
    as_json: Json = False,
    only: Annotated[str | None, typer.Option(metavar="KEY,KEY", help="Compute only these keys of the JSON.")] = None,
    effect: Annotated[list[str] | None, typer.Option(help='A total effect to identify, as "x -> y".')] = None,
    batch: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A file, or -, with one graph a line, or CSV with a column edges or id."),
    ] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    data: Data = None,
) -> None:
    """Report on one graph: can its parameters be recovered, how, and what does it constrain?

    Example: census lookup "z -> x, x -> y, x <-> y"
    """
    keys = listed_keys(only)
    if graph is not None and batch is None:
        graphs = [read_graph(graph)]
        pairs = effect_pairs(graphs[0], effect or ())
        answers = iter([build_record(Subject(graphs[0], Census(data), Worker(), timeout, pairs), keys)])
    elif batch is not None and graph is None and not effect:
        graphs = read_graph_lines(batch)
        answers = records(graphs, Census(data), keys, timeout)
    else:
        raise InputError("give either one GRAPH, or --batch FILE without --effect")
    for named, record in zip(graphs, answers, strict=True):
        print_answer(record, as_json, partial(report_text, named, only=keys))
        if batch and not as_json:
            print()
