from census.cli.options import Data, Graph, Json, Timeout
from census.cli.output import print_answer
from census.errors import InputError
from census.formats.read import read_graph
from census.report.comparison import compare
from census.report.comparison_text import describe
from census.report.subject import DEFAULT_TIMEOUT
from census.store.reader import Census
from census.worker import Worker


def command(
    first: Graph, second: Graph, as_json: Json = False, timeout: Timeout = DEFAULT_TIMEOUT, data: Data = None
) -> None:
    """Compare two models on the same node names: are they equivalent or nested, and what tells them apart?

    Example: census compare 'a -> b -> c' 'a -> b <- c'
    """
    if first == second == "-":
        raise InputError("only one of the two graphs can come from standard input")
    comparison = compare(read_graph(first), read_graph(second), Census(data), Worker(), timeout)
    print_answer(comparison, as_json, describe)
