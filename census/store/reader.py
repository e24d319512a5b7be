"""A `Census` reads the stored tables. No file is read before its checksum has been compared with the manifest's."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, cast
from weakref import WeakSet

import duckdb

from census.errors import CensusError, InputError
from census.resources import RELEASE
from census.store import views
from census.store.files import file_hash
from census.store.manifest import MANIFEST, Part, read_manifest
from census.store.schema import Table, relations

Row = dict[str, Any]

_CATALOGUE_WORDS = ("show", "pragma", "information_schema", "duckdb_", "sqlite_", "pg_", "export")


def fetch_rows(result: duckdb.DuckDBPyConnection) -> list[Row]:
    names = [column[0] for column in result.description]
    return [dict(zip(names, values, strict=True)) for values in result.fetchall()]


def without_ending(query: str) -> str:
    """Drop a query's final semicolons. DuckDB brackets the text, and misses one that a comment follows."""
    encoded = query.encode()
    starts = [start for start, kind in duckdb.tokenize(query) if kind != duckdb.token_type.comment]
    while encoded.startswith(b";", starts[-1]):
        encoded = encoded[: starts.pop()]
    return encoded.decode()


def _key_column(table: str) -> str:
    return relations()[table].columns[0].name


def census_directory(directory: str | os.PathLike[str] | None) -> Path:
    return Path(directory or os.environ.get("CENSUS_DATA") or RELEASE).absolute()


class Census:
    """Open the census in `directory`, else in $CENSUS_DATA, else the release. Use each instance from one thread."""

    def __init__(self, directory: str | os.PathLike[str] | None = None) -> None:
        self.directory = census_directory(directory)
        # Noted first, so that a publication between these two lines makes the census outdated.
        self._published = self._publication()
        self.manifest = read_manifest(self.directory)
        self._intact: set[Part] = set()
        self._views: set[str] = set()
        self._prefetched: dict[str, dict[int, list[Row]]] = {}
        self._expected: dict[str, set[int]] = {}
        self._cached_rows = lru_cache(maxsize=8192)(lambda table, key: self._read(table, [key])[key])

    @cached_property
    def relations(self) -> list[str]:
        """Return the names of the tables and views that this census has."""
        return views.available(self.manifest)

    @cached_property
    def _connection(self) -> duckdb.DuckDBPyConnection:
        connection = duckdb.connect()
        connection.execute("SET enable_progress_bar = false; SET parquet_metadata_cache = true")
        _connected.add(self)
        return connection

    def is_outdated(self) -> bool:
        """Say whether a build has published to the folder since it was opened."""
        return self._publication() != self._published

    def _publication(self) -> int | None:
        path = self.directory / MANIFEST
        return path.stat().st_mtime_ns if path.is_file() else None

    def damage(self, part: Part) -> str | None:
        """Return what is wrong with a file, if anything."""
        path = self.directory / part.path
        if not path.is_file():
            return f"{path} is missing"
        return None if file_hash(path) == part.sha256 else f"{path} is truncated or altered"

    def require_intact(self, parts: Iterable[Part]) -> None:
        for part in set(parts) - self._intact:
            if damage := self.damage(part):
                raise CensusError(f"the census is damaged: {damage}. `census build` repairs a census that it built")
            self._intact.add(part)

    def connect(self, names: Iterable[str] | None = None) -> duckdb.DuckDBPyConnection:
        """Return the connection, with at least these views (by default, all that the census has)."""
        for name in views.with_dependencies(self.relations if names is None else names):
            if name not in self.relations:
                raise CensusError(f"the census in {self.directory} has no `{name}`: its build left it out or is older")
            if name not in self._views:
                self.require_intact(self.manifest.parts_of(name))
                self._connection.execute(views.create_view(name, self.manifest, self.directory))
                self._views.add(name)
        return self._connection

    @contextmanager
    def views_for(self, query: str) -> Iterator[duckdb.DuckDBPyConnection]:
        """Return the connection with the views that a query names, or with all if it asks about the catalogue."""
        words = set(re.findall(r"\w+", query.lower()))
        asks_catalogue = any(word.startswith(_CATALOGUE_WORDS) for word in words)
        named = words & relations().keys()
        try:
            yield self.connect(None if asks_catalogue else named.intersection(self.relations))
        except duckdb.CatalogException as error:
            self.connect(named)
            # DuckDB's own suggestion would leave out the views that were not needed.
            if unknown := re.search(r"Table with name (.*) does not exist", str(error)):
                raise InputError(
                    f"there is no view {unknown[1]}; the views are {', '.join(sorted(self.relations))}"
                ) from error
            raise

    def execute(self, query: str) -> duckdb.DuckDBPyConnection:
        with self.views_for(query) as connection:
            return connection.execute(query)

    def select(self, query: str) -> list[Row]:
        return fetch_rows(self.execute(query))

    def rows(self, table: str, key: int) -> list[Row]:
        """Return the stored columns of a table's rows with this key; none if the table is absent. Do not alter them."""
        expected = self._expected.get(_key_column(table), ())
        if key in expected and key not in self._prefetched.get(table, ()):
            self.prefetch(table, expected)
        prefetched = self._prefetched.get(table, {})
        return prefetched[key] if key in prefetched else self._cached_rows(table, key)

    def row(self, table: str, key: int) -> Row | None:
        return next(iter(self.rows(table, key)), None)

    def prefetch(self, table: str, keys: Iterable[int]) -> None:
        """Read in one pass what `rows` is about to be asked for."""
        self._prefetched[table] = self._read(table, list(keys))

    def expect(self, key_column: str, keys: Iterable[int]) -> None:
        """Have `rows` prefetch all these keys from any table with this key column, when it is asked for one."""
        self._expected[key_column] = set(keys)

    def _read(self, table: str, keys: list[int]) -> dict[int, list[Row]]:
        found: dict[int, list[Row]] = {key: [] for key in keys}
        if parts := self.manifest.parts_with(table, keys):
            self.require_intact(parts)
            scan = views.table_scan(cast(Table, relations()[table]), (self.directory / part.path for part in parts))
            key_column = _key_column(table)
            listed = ", ".join(f"{key:d}" for key in found)
            query = f'SELECT * FROM {scan} WHERE "{key_column}" IN ({listed})'
            for row in fetch_rows(self._connection.execute(query)):
                found[row[key_column]].append(row)
        return found


_connected: WeakSet[Census] = WeakSet()


def _abandon_connections() -> None:
    """Forget the connections in a forked child. It lacks DuckDB's threads, so even closing one could hang it."""
    import ctypes

    while _connected:
        census = _connected.pop()
        # The extra reference keeps the connection from ever being closed.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(vars(census).pop("_connection")))
        census._views.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_abandon_connections)
