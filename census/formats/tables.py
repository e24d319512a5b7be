"""Read graphs from tables: edge lists with the columns from, to and type, and adjacency matrices."""

import re
from collections.abc import Iterator

from census.errors import InputError, excerpt
from census.formats.attributes import KIND_ATTRIBUTES, edge_arrow
from census.formats.builder import BOTH, FORWARD, Builder, check_node_count, mark_refusal
from census.model.table import Model
from census.tabular.sheet import Row, Sheet, possible_sheets

# Other tools head their edge lists like this. The last is what dagitty's `edges()` returns.
_SYNONYMS = ({"source": "from", "target": "to"}, {"v": "from", "w": "to", "e": "type"})
_NUMBER = re.compile(r"[-+]?[0-9][0-9.,e+]*+")
_REMARK = re.compile(r".*(?::\s|[.:]$).*|\W.*|(?:\S++\s++){3}.*")
_GGM_CODES = {0: [], 1: [FORWARD], 100: [BOTH], 101: [FORWARD, BOTH]}


def _titles(cells: list[str]) -> list[str]:
    """Return the header of an edge list in our words."""
    titles = [cell.lower() for cell in cells]
    for words in () if {"from", "to"} <= set(titles) else _SYNONYMS:
        if words.keys() <= set(titles):
            return [words.get(title, title) for title in titles]
    return titles


def _read_edge_list(builder: Builder, sheet: Sheet) -> None:
    titles = _titles(sheet.header)
    if repeated := [title for title in ("from", "to", *KIND_ATTRIBUTES) if titles.count(title) > 1]:
        raise builder.refuse(f"the header has two columns `{repeated[0]}`")
    kinds = [title for title in titles if title in KIND_ATTRIBUTES]
    if not kinds and set(titles) - {"from", "to", ""}:
        raise builder.refuse("the header has no column `type`, which says whether an edge is directed or bidirected")
    skipped = int(sheet.separator.isspace() and sheet.has_row_names)
    for builder.line, cells in sheet.rows():
        cells = cells[skipped:]
        if any(cells[len(titles) :]):
            raise builder.refuse(f"{excerpt(', '.join(cells))} has more cells than the header")
        if _titles(cells) == titles:
            continue
        row = dict(zip(titles, cells, strict=False))
        tail, head = row.pop("from", ""), row.pop("to", "")
        typed = any(row.get(title, "") not in ("", "NA") for title in kinds)
        if sum(map(bool, cells)) == 1 and _REMARK.fullmatch(remark := max(cells)):
            builder.note(f"Line {builder.line} was skipped as a remark: {excerpt(remark)}.")
        elif tail and head in ("", "NA") and not typed:  # R writes NA where a node has no edge.
            builder.node(tail)
        elif tail and head and (typed or not kinds):
            builder.edge(tail, edge_arrow(builder, row, tail, head), head)
        else:
            missing = "from" if not tail else "to" if not head else kinds[0]
            raise builder.refuse(f"{excerpt(', '.join(cells))} has nothing in the column `{missing}`")


def _entries(builder: Builder, header: list[str], rows: Iterator[Row]) -> Iterator[tuple[str, str, str]]:
    """Yield the row, the column and the text of each entry of a matrix."""
    filled = [column for column, name in enumerate(header) if name]
    start, stop = filled[0], filled[-1] + 1
    names = header[start:stop]
    check_node_count(len(names))
    for name in names:
        builder.declare(name, "columns")
    pending, folded = dict.fromkeys(names), {name.casefold(): name for name in names}
    for builder.line, cells in rows:
        if not pending and sum(map(bool, cells)) == 1:
            builder.note(f"Line {builder.line} was skipped as a remark: {excerpt(max(cells))}.")
            continue
        if len(cells) < stop or any(cells[stop:]) or any(cells[: start - 1]):
            raise builder.refuse(f"{excerpt(', '.join(cells))} is not a name and {len(names)} numbers")
        row = cells[start - 1]
        if (row := row if row in names else folded.get(row.casefold(), row)) not in pending:
            raise builder.refuse(f"the row {excerpt(row)} is repeated, or has no column of that name")
        del pending[row]
        yield from ((row, column, cell) for column, cell in zip(names, cells[start:stop], strict=True) if cell != "0")
    if pending:
        raise InputError(f"the matrix has a column {excerpt(next(iter(pending)))} and no row of that name")


def _read_matrix(builder: Builder, header: list[str], rows: Iterator[Row], pcalg: bool) -> None:
    effects: dict[tuple[str, str], None] = {}
    plain = True
    for row, column, cell in _entries(builder, header, rows):
        code = float(cell.replace(",", ".")) if re.fullmatch(r"\d++(?:[.,]\d*+)?(?:[eE]\+?\d++)?", cell) else -1
        if code in (10, 11, 110, 111) or (pcalg and code == 1 and (row, column) in effects):
            raise mark_refusal(builder.line, cell, row, column)
        if code not in ((0, 1) if pcalg else _GGM_CODES):
            codes = "0 or 1" if pcalg else "0, 1, 100 or 101"
            hint = "; pcalg's codes 2 and 3 are those of a MAG or PAG, which is outside the model" * (code in (2, 3))
            raise builder.refuse(
                f"{excerpt(cell)} in row {excerpt(row)}, column {excerpt(column)} is not {codes}{hint}"
            )
        tail, head = (column, row) if pcalg else (row, column)
        for arrow in _GGM_CODES[int(code)]:
            builder.edge(tail, arrow, head)
            effects[tail, head], plain = None, plain and arrow == FORWARD
    if effects and plain:
        way = "column to row" if pcalg else "row to column"
        other = "" if pcalg else " pcalg writes it the other way: for that, use --from pcalg."
        builder.note(f"The matrix was read from {way}, as in {' -> '.join(next(iter(effects)))}.{other}")
        if any(edge[::-1] in effects for edge in effects):
            builder.note("A 1 in both directions was read as a feedback loop, not as an undirected edge.")


def _matrix_header(top: list[str], below: list[str]) -> list[str] | None:
    """Return an empty corner and the names, if these are the first two rows of a matrix."""
    top, below = list(filter(None, top)), list(filter(None, below))
    if len(below) < 2 or below[0] not in top or not all(map(_NUMBER.fullmatch, below[1:])):
        return None
    if len(below) == len(top) + 1:  # R prints a matrix without a corner.
        return ["", *top]
    return ["", *top[1:]] if len(below) == len(top) > 2 and not _NUMBER.fullmatch(top[0]) else None


def read(text: str, pcalg: bool = False) -> Model:
    builder = Builder()
    for sheet in possible_sheets(text):
        top, titles = sheet.header, set(_titles(sheet.header))
        # With spaces between cells, a title such as "Paths from work to health" would pass for a header.
        ends = {"from", "to"} <= titles and (sheet.separator != " " or titles <= {"from", "to", "", *KIND_ATTRIBUTES})
        try:
            below = next(sheet.rows(), Row(0, [""])).cells
        except InputError:
            below = [""]
        cornered = not top[0] and any(top) and (not ends or below[0] in filter(None, top))
        header = top if cornered else None if ends else _matrix_header(top, below)
        if len(top) < 2 or not (header or (ends and not pcalg)):
            continue
        builder.line = sheet.line
        if sheet.above:
            builder.note(f"The text above the header was skipped: {excerpt(sheet.above)}.")
        if header:
            _read_matrix(builder, header, sheet.rows(), pcalg)
        else:
            _read_edge_list(builder, sheet)
        return builder.build()
    raise InputError(
        f"line 1: {excerpt(text.strip()[:200].partition(chr(10))[0])} is not the header of a table of edges. An edge "
        "list starts with `from,to,type`, a matrix has names above its columns and before its rows, and edge text "
        "without arrows goes on one line"
    )


def read_pcalg(text: str) -> Model:
    return read(text, pcalg=True)
