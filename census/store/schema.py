"""`store.tables` defines the schema in these terms. Files, views and the schema page all come from it."""

import importlib
import pkgutil
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from census.store import tables


class Basis(StrEnum):
    """A value holds on one of these grounds."""

    PROVED = "proved"
    PROBABILISTIC = "probabilistic"
    NUMERICAL = "numerical"


@dataclass(frozen=True)
class Column:
    """`type` is DuckDB's name for it. A column with `sql` is not stored: its view computes it.

    A column that was `added` to a released table is NULL in a census whose files lack it.
    """

    name: str
    type: str
    meaning: str
    basis: Basis = Basis.PROVED
    sql: str | None = None
    added: bool = False


@dataclass(frozen=True)
class Table:
    """A table is Parquet files, sorted by the integer key in the first column, and a view of its name over them.

    `covers` says which graphs or classes have rows. A table that `deepens` has more answers on 5 or more
    nodes in a deep build.
    """

    name: str
    meaning: str
    covers: str
    columns: tuple[Column, ...]
    rows_per_group: int = 1 << 16
    deepens: bool = False
    # Its values are too varied for Parquet's dictionaries, and are compressed as they are.
    varied: bool = False

    @property
    def key(self) -> str:
        return self.columns[0].name

    @property
    def stored_columns(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.sql is None)


@dataclass(frozen=True)
class View:
    """A query over the tables and views named in `uses`, with no files of its own."""

    name: str
    meaning: str
    covers: str
    columns: tuple[Column, ...]
    sql: str
    uses: tuple[str, ...]


@cache
def relations() -> dict[str, Table | View]:
    """Return every table and view that a module of `store.tables` defines, by name."""
    modules = [
        importlib.import_module(f"{tables.__name__}.{found.name}") for found in pkgutil.iter_modules(tables.__path__)
    ]
    found = [value for module in modules for value in vars(module).values() if isinstance(value, Table | View)]
    return {relation.name: relation for relation in sorted(found, key=lambda relation: relation.name)}
