from typing import Annotated

import typer

from census.cli.options import Data
from census.cli.results import Format, FormatOption, print_result
from census.store.reader import Census


def command(
    query: Annotated[str, typer.Argument(help="DuckDB's SQL. SHOW TABLES lists the views.")],
    form: FormatOption = Format.table,
    data: Data = None,
) -> None:
    """Run SQL on the census.

    Example: census sql "SELECT degree, count(*) FROM graphs GROUP BY ALL ORDER BY ALL"
    """
    print_result(Census(data), query, form)
