"""Write the SQL that turns a census's Parquet files into its views."""

from collections.abc import Iterable
from pathlib import Path

from census.store.manifest import Manifest
from census.store.schema import Table, View, relations


def quote(text: str) -> str:
    """Return `text` as an SQL string."""
    return "'" + text.replace("'", "''") + "'"


def parquet_scan(paths: Iterable[Path]) -> str:
    # DuckDB reads a path as a pattern, and a folder called key=value as a column.
    literal = str.maketrans({mark: f"[{mark}]" for mark in "[*?"})
    files = ", ".join(quote(path.as_posix().translate(literal)) for path in paths)
    return f"read_parquet([{files}], hive_partitioning = false)"


def with_dependencies(names: Iterable[str]) -> list[str]:
    """Return `names` and all that they use, each after what it uses."""
    ordered: dict[str, None] = {}
    for name in names:
        relation = relations()[name]
        ordered |= dict.fromkeys([*with_dependencies(relation.uses if isinstance(relation, View) else ()), name])
    return list(ordered)


def available(manifest: Manifest) -> list[str]:
    """Return the tables and views that a census has the files for, each after what it uses."""
    absent = {name for name, table in relations().items() if isinstance(table, Table)}
    absent -= {part.table for part in manifest.parts}
    return [name for name in with_dependencies(relations()) if absent.isdisjoint(with_dependencies([name]))]


def table_scan(table: Table, paths: Iterable[Path]) -> str:
    """Return the SQL for the rows in a table's files, with NULL in the columns that older files lack."""
    added = ", ".join(f'NULL::{column.type} AS "{column.name}"' for column in table.columns if column.added)
    scan = parquet_scan(paths)
    return f"(FROM {scan} UNION ALL BY NAME SELECT {added} WHERE false)" if added else scan


def create_view(name: str, manifest: Manifest, directory: Path) -> str:
    relation = relations()[name]
    if isinstance(relation, View):
        source = f"({relation.sql})"
    else:
        source = table_scan(relation, (directory / part.path for part in manifest.parts_of(name)))
    columns = ", ".join(
        f'({column.sql})::{column.type} AS "{column.name}"' if column.sql else f'"{column.name}"'
        for column in relation.columns
    )
    return f'CREATE OR REPLACE VIEW "{name}" AS SELECT {columns} FROM {source};'
