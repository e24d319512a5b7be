"""Read a user's verdicts on the graphs of the census, from a file or a function, into one table.

Its columns are `id` and `claimed`, and also `tail` and `head` if the verdicts are about single edges.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from census.errors import InputError, excerpt
from census.formats.edges import edge_text, read
from census.graph.canonical import canonical
from census.graph.label import LARGEST_WITH_ID, decode
from census.graph.latent import is_latent_id
from census.graph.mixed import MixedGraph, NamedGraph
from census.identify.general.factor_models import latent_id_of
from census.store.tables.graphs import edge_text_sql
from census.store.tables.latent import latent_edge_text_sql
from census.tabular.files import open_table

WHOLE_GRAPHS_ONLY = "with latent factors, a verdict is about all effects of a graph and not about single edges"
_KEYS = ("id", "edges", "tail", "head")
_VERDICT_COLUMNS = ("verdict", "identified", "identifiable")
_YES = ("true", "t", "yes", "y", "identified", "identifiable")
_NO = ("false", "f", "no", "n", "inconclusive", "infinite")
_BLANK = ("", "na", "nan", "null", "none")
_CLAIMED = (
    f"CASE WHEN lower(verdict) IN {_YES} OR try_cast(verdict AS DOUBLE) = 1 THEN true "
    f"WHEN lower(verdict) IN {_NO} OR try_cast(verdict AS DOUBLE) = 0 THEN false END"
)


def _title(cell: str) -> str:
    return cell.strip().strip('"').lower()


def _verdict_column(titles: list[str], column: str | None) -> str:
    others = [title for title in titles if title and title not in _KEYS]
    if column is not None:
        choices = [title for title in others if title == _title(column)]
    else:
        choices = others if len(others) == 1 else [title for title in others if title in _VERDICT_COLUMNS]
    if len(choices) != 1:
        raise InputError(
            f"one column must hold the verdicts: call it `verdict`, or name it with --column (the columns are "
            f"{excerpt(', '.join(filter(None, titles)), 300)})"
        )
    return choices[0]


@lru_cache(maxsize=1024)
def _locate(text: str) -> tuple[int, dict[str, int]]:
    """Return the id of the graph in edge text, and the number that each name has there."""
    try:
        model = read(text)
    except InputError as error:
        raise InputError(f"{excerpt(text)} in the column `edges`: {error}") from error
    if model.replaced or not (named := model.mixed):
        if (code := latent_id_of(model)) is None:
            raise InputError(f"{excerpt(text)} is not among the census's graphs with latent factors")
        return code, {}
    if named.graph.n > LARGEST_WITH_ID:
        raise InputError(f"{excerpt(text)} has more nodes than any graph of the census")
    place = canonical(named.graph)
    return place.id, {name: image + 1 for name, image in zip(named.names, place.images, strict=True)}


def _in_census_labels(rows: pa.Table) -> pa.Table:
    """Replace edge text by ids, and the names of tails and heads by the numbers that they have there."""
    columns: dict[str, list[str]] = {
        name: [] for name in ("id", "tail", "head") if name == "id" or name in rows.schema.names
    }
    for row in rows.to_pylist():
        graph_id, numbers = _locate(row["edges"])
        if is_latent_id(graph_id) and "tail" in columns:
            raise InputError(WHOLE_GRAPHS_ONLY)
        for name, values in columns.items():
            if name != "id" and row[name] not in numbers:
                raise InputError(f"{excerpt(row['edges'])} has no node {excerpt(row[name])}")
            values.append(str(graph_id if name == "id" else numbers[row[name]]))
    located = {name: pa.array(values, pa.string()) for name, values in columns.items()}
    return pa.table(located | {"verdict": rows["verdict"]})


def _require_agreement(connection: duckdb.DuckDBPyConnection) -> None:
    """Refuse a row whose `id` and `edges` are different graphs. Only text that is not the census's own is parsed."""
    numbered = "SELECT try_cast(id AS BIGINT) AS id, edges::VARCHAR AS edges FROM described"
    own = f"coalesce({latent_edge_text_sql()}, {edge_text_sql('id')})"
    reworded = f"SELECT DISTINCT id, edges FROM ({numbered}) WHERE edges LIKE '%->%' AND edges <> {own}"
    for graph_id, text in connection.execute(f"{reworded} ORDER BY id").fetchall():
        if (found := _locate(text)[0]) != graph_id:
            raise InputError(f"the row with the id {graph_id} has the edges {excerpt(text)}, whose id is {found}")


def _interpret(table: pa.Table, column: str | None) -> pa.Table:
    titles = [_title(name) for name in table.column_names]
    if repeated := [key for key in _KEYS if titles.count(key) > 1]:
        raise InputError(f"two columns are called `{repeated[0]}`")
    if not {"id", "edges"} & set(titles) or ("tail" in titles) != ("head" in titles):
        raise InputError("the header must include `id` or `edges`, and both or neither of `tail` and `head`")
    ends = ["tail", "head"] if "tail" in titles else []
    chosen = {key: key for key in ["id" if "id" in titles else "edges", *ends]}
    chosen["verdict"] = _verdict_column(titles, column)
    given = pa.table({name: table.column(titles.index(title)) for name, title in chosen.items()})
    with duckdb.connect() as connection:
        connection.register("given", given)
        if "id" in titles and "edges" in titles:
            connection.register(
                "described", pa.table({key: table.column(titles.index(key)) for key in ("id", "edges")})
            )
            _require_agreement(connection)
        cells = ", ".join(
            f"trim(coalesce({name}::VARCHAR, ''), ' ' || chr(9) || chr(160)) AS {name}" for name in chosen
        )
        rows = connection.sql(f"FROM (SELECT {cells} FROM given) WHERE lower(verdict) NOT IN {_BLANK}").to_arrow_table()
        connection.register("rows", rows if "id" in chosen else _in_census_labels(rows))
        rules = {
            name: (f"regexp_full_match({name}, '[0-9]{{1,18}}([.]0*)?')", "a whole number") for name in ["id", *ends]
        }
        rules["verdict"] = f"{_CLAIMED} IS NOT NULL", "true or false"
        for name, (valid, expected) in rules.items():
            if wrong := connection.execute(f"SELECT {name} FROM rows WHERE NOT {valid} LIMIT 1").fetchone():
                raise InputError(f"{excerpt(wrong[0])} in the column `{chosen.get(name, name)}` is not {expected}")
        numbers = ", ".join(f"{name}::BIGINT AS {name}" for name in ["id", *ends])
        return connection.sql(f"SELECT {numbers}, {_CLAIMED} AS claimed FROM rows").to_arrow_table()


def table_verdicts(source: Any, column: str | None = None) -> pa.Table:
    """Read a file, or columns by name such as a data frame. `column` names the verdicts where that is not plain."""
    with open_table(source, lambda sheet: {"id", "edges"}.isdisjoint(map(_title, sheet.header))) as table:
        try:
            verdicts = _interpret(table.to_arrow(), column)
        except (TypeError, pa.ArrowException, duckdb.Error) as error:
            raise InputError(f"the verdicts cannot be read: {excerpt(str(error), 200)}") from error
        if not len(verdicts):
            raise InputError("there are no verdicts below the header")
        return verdicts


def function_verdicts(function: Callable[[MixedGraph], Any], ids: Iterable[int]) -> pa.Table:
    """Ask a function about each graph. It returns whether all edges are identified, or the pairs (tail, head) that are.

    The pairs may be the keys of a mapping whose values are the verdicts.
    """
    graphs: list[tuple[int, bool]] = []
    edges: list[tuple[int, int, int, bool]] = []
    for graph_id in ids:
        graph = decode(graph_id)
        try:
            answer = function(graph)
            if answer is None or isinstance(answer, int | np.bool_):
                graphs.append((graph_id, bool(answer)))
                continue
            pairs = filter(answer.__getitem__, answer) if isinstance(answer, Mapping) else answer
            solved = {(tail, head) for tail, head in pairs}
            if absent := solved.difference(graph.directed):
                raise ValueError(f"it returned {min(absent)}, which is not in `graph.directed`")
        except (Exception, SystemExit) as error:
            text = edge_text(NamedGraph.numbered(graph))
            raise InputError(f"the criterion failed on graph {graph_id} ({text}): {error!r}") from error
        edges += [(graph_id, tail + 1, head + 1, (tail, head) in solved) for tail, head in graph.directed]
    if edges:
        edges += [(i, tail + 1, head + 1, claimed) for i, claimed in graphs for tail, head in decode(i).directed]
    names = ["id", "tail", "head", "claimed"] if edges else ["id", "claimed"]
    return pa.table([list(values) for values in zip(*(edges or graphs), strict=True)], names=names)
