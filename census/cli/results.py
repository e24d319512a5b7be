"""Run SQL and prints its result."""

import re
import shutil
import sys
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import duckdb
import typer

from census.errors import CensusError, InputError
from census.store.gaps import coverage_notes
from census.store.reader import Census, without_ending
from census.store.views import quote

TABLE_ROWS = 1000
_JSON = "FORMAT json, ARRAY true"


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help=f"A table shows {TABLE_ROWS} rows at most.")
]


def _with_quoted_constants(line: bytes) -> bytes:
    """DuckDB writes NaN and Infinity bare, and JSON has no such numbers."""
    if b"NaN" not in line and b"Infinity" not in line:
        return line
    return re.sub(rb'("(?:[^"\\]|\\.)*")|NaN|-?Infinity', lambda found: found[1] or b'"%s"' % found[0], line)


def _print_export(connection: duckdb.DuckDBPyConnection, query_result: duckdb.DuckDBPyRelation, options: str) -> None:
    # Through a file, so that a query which fails half way prints nothing.
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "result")
        # DuckDB finds `query_result` among this function's variables.
        connection.execute(f"COPY (FROM query_result) TO {quote(str(path))} ({options})")
        with path.open("rb") as exported:
            if options == _JSON and re.search("FLOAT|DOUBLE", str(query_result.types)):
                sys.stdout.buffer.writelines(map(_with_quoted_constants, exported))
            else:
                shutil.copyfileobj(exported, sys.stdout.buffer)


def print_result(census: Census, query: str, form: Format) -> None:
    if re.search("[\ud800-\udfff]", query):  # Python passes on undecodable bytes in this way.
        raise InputError("the query is not UTF-8 text")
    try:
        with census.views_for(query) as connection:
            if not connection.extract_statements(query):
                raise InputError("the query is empty")
            result = connection.sql(without_ending(query))
            if result is None:
                return
            if form is Format.table:
                result.show(max_rows=TABLE_ROWS, max_width=None if sys.stdout.isatty() else 10_000)
            else:
                _print_export(connection, result, "FORMAT csv" if form is Format.csv else _JSON)
    except duckdb.OperationalError as error:
        raise CensusError(str(error)) from error
    except duckdb.Error as error:
        raise InputError(str(error)) from error
    for note in coverage_notes(census, query):
        print(f"note: {note}", file=sys.stderr)
