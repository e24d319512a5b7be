from typing import Annotated

import typer

from census.cli.options import Data
from census.cli.results import Format, FormatOption, print_result
from census.store.queries import saved_queries, saved_query
from census.store.reader import Census


def _names(incomplete: str) -> list[str]:
    return [query.name for query in saved_queries() if query.name.startswith(incomplete)]


def command(
    name: Annotated[str | None, typer.Argument(help="The query to run.", autocompletion=_names)] = None,
    form: FormatOption = Format.table,
    show: Annotated[bool, typer.Option("--show", help="Print the query's SQL instead of running it.")] = False,
    data: Data = None,
) -> None:
    """List the saved queries, or run one.

    Example: census query smallest_of_each_degree
    """
    if name is None:
        queries = saved_queries()
        width = max(len(query.name) for query in queries)
        for query in queries:
            print(f"{query.name:<{width}}  {query.question}")
    elif show:
        print(saved_query(name).sql, end="")
    else:
        print_result(Census(data), saved_query(name).sql, form)
