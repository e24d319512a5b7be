"""A visitor's SQL: one SELECT, on a connection of its own that can read the census and nothing else.

DuckDB's own switches keep it from files, the network, extensions and settings. The worker that runs these
functions is killed at its limits on time and memory, which DuckDB does not always keep to.
"""

import glob
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from census.errors import CensusError, InputError
from census.store.reader import Census, without_ending
from census.store.views import quote

MAX_QUERY_CHARACTERS = 20_000
MAX_ROWS = 10_000
MAX_DOWNLOAD_ROWS = 500_000
MAX_BYTES = 16 << 20
MAX_DOWNLOAD_BYTES = 128 << 20

_SETTINGS: dict[str, Any] = {
    "threads": 1,
    "memory_limit": "512MB",
    "temp_directory": "",
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
}
# A SELECT can act through a table function: some start a log file, and some run further SQL.
_TABLE_FUNCTIONS = {"range", "generate_series", "unnest", "json_each", "duckdb_views", "duckdb_columns"}
_SETTING_READERS = {"current_setting", "pg_settings"}


class _LockedCensus(Census):
    @cached_property
    def _connection(self) -> duckdb.DuckDBPyConnection:
        connection = duckdb.connect(config=_SETTINGS)
        tables = str(self.directory / "tables")
        allowed = f"{quote(tables)}, {quote(glob.escape(tables))}"  # the views spell their files as patterns
        connection.execute(
            f"SET allowed_directories = [{allowed}]; SET enable_progress_bar = false;"
            "SET enable_external_access = false; SET lock_configuration = true"
        )
        return connection


def _check_node(node: dict[str, Any]) -> dict[str, Any]:
    name = str(node.get("function_name") or node.get("table_name")).lower()
    if name in _SETTING_READERS:
        raise InputError(f"`{name}` is not available here: a query can read the census only")
    if node.get("type") == "TABLE_FUNCTION":
        name = str(node["function"].get("function_name")).lower()
        if name not in _TABLE_FUNCTIONS:
            raise InputError(f"the table function `{name}` is not available here: a query can read the census only")
    return node


def _check(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    serialised = connection.execute(f"SELECT json_serialize_sql({quote(query)})").fetchall()[0][0]
    parsed = json.loads(serialised, object_hook=_check_node)
    if parsed["error"] and parsed["error_type"] == "parser":
        raise InputError(f"Parser Error: {parsed['error_message']}")
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise InputError("the query must be exactly one SELECT statement (a PIVOT must list its values after IN)")


@contextmanager
def _result(directory: Path, query: str) -> Iterator[duckdb.DuckDBPyRelation]:
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"the query is over the limit of {MAX_QUERY_CHARACTERS:,} characters")
    if "\0" in query:
        raise InputError("the query holds a null character")
    census = _LockedCensus(directory)
    try:
        with closing(census.connect([])) as connection:
            _check(connection, query)
            with census.views_for(query):
                yield connection.sql(without_ending(query))
    except duckdb.OutOfMemoryException:
        raise InputError(f"the query passed its memory limit of {_SETTINGS['memory_limit']}") from None
    except duckdb.InternalException as error:
        raise CensusError(str(error).partition("\n")[0]) from None
    except (duckdb.Error, RecursionError) as error:
        raise InputError(str(error)) from None


def _each_column(result: duckdb.DuckDBPyRelation, expressions: list[str]) -> duckdb.DuckDBPyRelation:
    """Each expression applied to the column in its position, for which it has `{}`. Names may repeat or be odd."""
    columns = [expression.format(f"#{number}") for number, expression in enumerate(expressions, 1)]
    return result.project(", ".join(columns))


def select(directory: Path, query: str, limit: int = MAX_ROWS) -> dict[str, Any]:
    """The first `limit` rows as plain data, and whether there were more."""
    with _result(directory, query) as result:
        cells = _each_column(result.limit(limit + 1), ["coalesce(to_json({}), 'null')"] * len(result.columns))
        texts = [",".join(row) for row in cells.fetchall()]
        if sum(map(len, texts)) > MAX_BYTES:
            raise InputError(f"the result is over the limit of {MAX_BYTES >> 20} MB; select less")
        rows = [json.loads(f"[{text}]", parse_constant=str) for text in texts]
        return {"columns": result.columns, "rows": rows[:limit], "truncated": len(rows) > limit}


def select_json(directory: Path, query: str) -> bytes:
    return json.dumps(select(directory, query)).encode()


def download(directory: Path, query: str, format: str) -> bytes:
    """The whole result as "csv" or "parquet". In CSV, an apostrophe keeps text from being run as a formula."""
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow.csv import CSVWriter
    from pyarrow.parquet import ParquetWriter

    def inert(texts: pa.Array) -> pa.Array:
        is_text = pa.types.is_string(texts.type)
        return pc.replace_substring_regex(texts, r"^(\s*[-=+@]|[\t\r])", r"'\1") if is_text else texts

    with _result(directory, query) as result:
        names = result.columns
        if format == "csv":
            names = inert(pa.array(names)).to_pylist()
            plain = ("boolean", "integer", "bigint", "hugeint", "smallint", "tinyint", "double", "float", "decimal")
            result = _each_column(result, ["{}" if kind.id in plain else "{}::VARCHAR" for kind in result.types])
        batches, file, rows = result.to_arrow_reader(1 << 16), pa.BufferOutputStream(), 0
        schema = pa.schema(zip(names, batches.schema.types, strict=True))
        try:
            with (CSVWriter if format == "csv" else ParquetWriter)(file, schema) as writer:
                for batch in batches:
                    columns = list(map(inert, batch.columns)) if format == "csv" else batch.columns
                    writer.write_batch(pa.record_batch(columns, schema=schema))
                    if (rows := rows + len(batch)) > MAX_DOWNLOAD_ROWS or file.tell() > MAX_DOWNLOAD_BYTES:
                        raise InputError(
                            f"a download has at most {MAX_DOWNLOAD_ROWS:,} rows and {MAX_DOWNLOAD_BYTES >> 20} MB; "
                            "select less, or use `census sql`, which has no limit"
                        )
        except (pa.ArrowException, OSError) as error:  # Arrow reports DuckDB's late errors as its own
            raise InputError(str(error)) from None
        return file.getvalue().to_pybytes()
