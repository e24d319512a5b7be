"""Run a visitor's SQL: one SELECT, on a connection of its own that can read the census and nothing else.

Two guards stand apart. The query's parse tree may hold only known kinds of node. And DuckDB has no access to the
disk: it reads the tables through a file system of ours, which cannot write and has none of the server's paths.
The worker that runs these functions is killed at its limits on time and memory, which DuckDB does not always keep to.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from threading import Timer
from typing import Any, BinaryIO

import duckdb
from fsspec import AbstractFileSystem

from census.errors import CensusError, InputError
from census.store.gaps import coverage_notes
from census.store.reader import Census, without_ending
from census.store.schema import relations
from census.store.views import quote

MAX_QUERY_CHARACTERS = 20_000
MAX_ROWS = 10_000
MAX_DOWNLOAD_ROWS = 500_000
MAX_BYTES = 16 << 20
MAX_DOWNLOAD_BYTES = 128 << 20
COUNTING_SECONDS = 1.0

_SETTINGS: dict[str, Any] = {
    "threads": 1,
    "async_threads": 0,  # Threads that shared one of our files would move each other's position in it.
    "memory_limit": "512MB",
    "temp_directory": "",
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
}
# These are the nodes of a parse tree, other than expressions, that only read.
_KNOWN_NODES = {
    *["SELECT_NODE", "SET_OPERATION_NODE", "CTE_NODE", "RECURSIVE_CTE_NODE"],
    *["BASE_TABLE", "EMPTY", "EXPRESSION_LIST", "JOIN", "PIVOT", "SHOW_REF", "SUBQUERY", "TABLE_FUNCTION"],
    *["DISTINCT_MODIFIER", "LIMIT_MODIFIER", "LIMIT_PERCENT_MODIFIER", "ORDER_MODIFIER"],
    *["ASCENDING", "DESCENDING", "ORDER_DEFAULT"],
}
# A SELECT can act through a table function: some start a log file, and some run further SQL.
_TABLE_FUNCTIONS = {"range", "generate_series", "unnest", "json_each", "duckdb_views", "duckdb_columns"}
_SETTING_READERS = {"current_setting", "pg_settings"}


class _Address(type(Path())):  # type: ignore[misc]
    """The SQL of a view spells this path as an address in `_ReadOnlyFiles`. Python 3.11 cannot extend `Path`."""

    def as_posix(self) -> str:
        return f"{_ReadOnlyFiles.protocol}://{self.parent.name}/{self.name}"


class _ReadOnlyFiles(AbstractFileSystem):
    """This offers the given files and no others. The base class has no way to move or delete one."""

    protocol = "census"
    cachable = False

    def __init__(self, paths: Iterable[Path]) -> None:
        super().__init__()
        self._paths = {self._strip_protocol(path.as_posix()): path for path in paths}

    def _path(self, address: str) -> Path:
        if (path := self._paths.get(self._strip_protocol(address))) is None:
            raise FileNotFoundError(address)
        return path

    def info(self, path: str, **options: Any) -> dict[str, Any]:
        return {"name": self._strip_protocol(path), "size": self._path(path).stat().st_size, "type": "file"}

    def modified(self, path: str) -> datetime:
        return datetime.fromtimestamp(self._path(path).stat().st_mtime)

    def _open(self, path: str, mode: str = "rb", **options: Any) -> BinaryIO:
        if mode != "rb":
            raise PermissionError("writing is disabled")
        return self._path(path).open("rb")


class _LockedCensus(Census):
    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self.directory = _Address(self.directory)

    @cached_property
    def _connection(self) -> duckdb.DuckDBPyConnection:
        connection = duckdb.connect(config=_SETTINGS)
        connection.register_filesystem(_ReadOnlyFiles(self.directory / part.path for part in self.manifest.parts))
        connection.execute(
            f"SET allowed_directories = ['{_ReadOnlyFiles.protocol}://']; SET enable_external_access = false;"
            "SET disabled_filesystems = 'LocalFileSystem'; SET enable_progress_bar = false;"
            "SET lock_configuration = true"
        )
        return connection


def _check_node(node: dict[str, Any]) -> dict[str, Any]:
    kind, name = node.get("type"), str(node.get("function_name") or node.get("table_name")).lower()
    if isinstance(kind, str) and "class" not in node and kind not in _KNOWN_NODES:
        raise InputError(f"{kind.partition('_')[0]} is not available here: a query can only read the census")
    if name in _SETTING_READERS or (
        node.get("show_type") == "SHOW" and not node.get("query") and name not in relations()
    ):
        raise InputError(f"`{name}` is not available here: a query can only read the census")
    if (
        kind == "TABLE_FUNCTION"
        and (name := str(node["function"].get("function_name")).lower()) not in _TABLE_FUNCTIONS
    ):
        raise InputError(f"the table function `{name}` is not available here: a query can only read the census")
    return node


def _check(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    connection.extract_statements(query)  # Its errors point at the place in the query.
    serialised = connection.execute(f"SELECT json_serialize_sql({quote(query)})").fetchall()[0][0]
    parsed = json.loads(serialised, object_hook=_check_node)
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise InputError("the query must be exactly one SELECT statement (a PIVOT must list its values after IN)")


def _refusal(error: Exception) -> InputError:
    """DuckDB passes on a failure of `_ReadOnlyFiles` with its traceback, which has the paths of our libraries."""
    from_files = "Traceback (most recent call last)" in str(error)
    return InputError("there is no such file: a query can only read the census" if from_files else str(error))


@contextmanager
def _result(directory: Path, query: str) -> Iterator[tuple[Census, duckdb.DuckDBPyRelation]]:
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"the query is over the limit of {MAX_QUERY_CHARACTERS:,} characters")
    if re.search("[\0\ud800-\udfff]", query):
        raise InputError("the query holds a null character, or is not UTF-8 text")
    census = _LockedCensus(directory)
    try:
        with closing(census.connect([])) as connection:
            _check(connection, query)
            with census.views_for(query):
                yield census, connection.sql(without_ending(query))
    except duckdb.OutOfMemoryException:
        raise InputError(f"the query passed its memory limit of {_SETTINGS['memory_limit']}") from None
    except duckdb.InternalException as error:
        raise CensusError(str(error).partition("\n")[0]) from None
    except (duckdb.Error, RecursionError) as error:
        raise _refusal(error) from None


def _each_column(result: duckdb.DuckDBPyRelation, expressions: list[str]) -> duckdb.DuckDBPyRelation:
    """Apply each expression, in which `{}` is a column, by position: the columns' names may repeat or be odd."""
    columns = [expression.format(f"#{number}") for number, expression in enumerate(expressions, 1)]
    return result.project(", ".join(columns))


def _count(connection: duckdb.DuckDBPyConnection, result: duckdb.DuckDBPyRelation) -> int | None:
    """Return the number of rows if that is quick to find, since it is not worth losing the first rows for."""
    timer = Timer(COUNTING_SECONDS, connection.interrupt)
    timer.start()
    try:
        return result.aggregate("count(*)").fetchall()[0][0]
    except duckdb.Error:
        return None
    finally:
        timer.cancel()


def select(directory: Path, query: str, limit: int = MAX_ROWS, offset: int | None = None) -> dict[str, Any]:
    """Return `limit` rows as plain data, and whether more follow. With an `offset`, also count them all."""
    with _result(directory, query) as (census, result):
        as_json = ["coalesce(to_json({}), 'null')"] * len(result.columns)
        texts = [",".join(row) for row in _each_column(result.limit(limit + 1, offset or 0), as_json).fetchall()]
        if sum(map(len, texts)) > MAX_BYTES:
            raise InputError(f"the result is over the limit of {MAX_BYTES >> 20} MB; select less")
        rows = [json.loads(f"[{text}]", parse_constant=str) for text in texts]
        answer = {"columns": result.columns, "rows": rows[:limit], "truncated": len(rows) > limit}
        if notes := coverage_notes(census, query):
            answer["notes"] = notes
        if offset is not None:
            is_last = len(rows) <= limit and (rows or not offset)
            answer |= {"offset": offset, "total": offset + len(rows) if is_last else _count(census.connect([]), result)}
        return answer


def select_json(directory: Path, query: str, offset: int | None) -> bytes:
    return json.dumps(select(directory, query, offset=offset)).encode()


def download(directory: Path, query: str, format: str) -> tuple[bytes, list[str]]:
    """Return the whole result as "csv" or "parquet", and its notes. An apostrophe makes CSV text no formula."""
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow.csv import CSVWriter
    from pyarrow.parquet import ParquetWriter

    def inert(texts: pa.Array) -> pa.Array:
        is_text = pa.types.is_string(texts.type)
        return pc.replace_substring_regex(texts, r"^(\s*[-=+@]|[\t\r])", r"'\1") if is_text else texts

    with _result(directory, query) as (census, result):
        notes, names = coverage_notes(census, query), result.columns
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
                            "select less"
                        )
        except (pa.ArrowException, OSError) as error:  # Arrow reports DuckDB's late errors as its own
            raise _refusal(error) from None
        return file.getvalue().to_pybytes(), notes
