from census.cli.options import Data, Graph, Json, Timeout, reads_models
from census.cli.output import print_result
from census.comparison.compare import compare
from census.errors import InputError
from census.formats.options import ReadOptions
from census.formats.read import read_model
from census.render.comparison import describe
from census.report.subject import DEFAULT_TIMEOUT
from census.store.reader import Census
from census.worker import Worker


@reads_models
def command(
    first: Graph,
    second: Graph,
    as_json: Json = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    data: Data = None,
    *,
    reading: ReadOptions,
) -> None:
    """Compare two models on the same observed variables: are they equivalent or nested, and what tells them apart?

    Example: census compare 'a -> b -> c' 'a -> b <- c'
    """
    if first == second == "-":
        raise InputError("only one of the two graphs can come from standard input")
    models = read_model(first, reading), read_model(second, reading)
    print_result(compare(*models, Census(data), Worker(), timeout), as_json, describe)
