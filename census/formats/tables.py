"""CSV files: edge lists with the columns from, to and type, and the adjacency matrices of R's package ggm."""

import csv
import io
import re
from collections.abc import Iterator

from census.errors import InputError
from census.formats.builder import BOTH, FORWARD, Builder, check_node_count, excerpt, mark_refusal, refusal
from census.graph.mixed import NamedGraph

Row = tuple[int, list[str]]  # a line number and trimmed cells

_HEADER_WITHIN = 20  # lines that are not blank
_TYPES = {"directed": FORWARD, FORWARD: FORWARD, "→": FORWARD, "bidirected": BOTH, BOTH: BOTH, "↔": BOTH}
_GGM_CODES = {0: [], 1: [FORWARD], 100: [BOTH], 101: [FORWARD, BOTH]}


def add_typed_edge(builder: Builder, tail: str, head: str, kind: str) -> None:
    if (arrow := _TYPES.get(kind.strip().lower())) is None:
        raise mark_refusal(builder.line, kind, tail, head)
    builder.edge(tail, arrow, head)


def _rows(text: str, delimiter: str, first_line: int) -> Iterator[Row]:
    padded = re.sub(r'("[^"]*+") *', r"\1", text)  # the strict reader allows no space after a closing quote
    reader = csv.reader(io.StringIO(padded), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise refusal(line, f"a double quote is misplaced or never closed, or a cell is too long ({error})") from error


def _read_edge_list(builder: Builder, header: list[str], rows: Iterator[Row]) -> None:
    titles = [title.lower() for title in header]
    if repeated := [title for title in ("from", "to", "type") if titles.count(title) > 1]:
        raise builder.refuse(f"the header has two columns `{repeated[0]}`")
    if "type" not in titles and set(titles) - {"from", "to", ""}:
        raise builder.refuse("the header has no column `type`, which says whether an edge is directed or bidirected")
    for builder.line, cells in rows:
        if any(cells[len(titles) :]):
            raise builder.refuse(f"{excerpt(', '.join(cells))} has more cells than the header")
        if [cell.lower() for cell in cells] == titles:
            continue
        row = dict(zip(titles, cells, strict=False))
        tail, head, kind = row.get("from", ""), row.get("to", ""), row.get("type", "" if "type" in titles else FORWARD)
        if tail and head and kind:
            add_typed_edge(builder, tail, head, kind)
        elif tail and not head and not row.get("type"):
            builder.node(tail)
        else:
            missing = "from" if not tail else "to" if not head else "type"
            raise builder.refuse(f"{excerpt(', '.join(cells))} has nothing in the column `{missing}`")


def _add_ggm_cell(builder: Builder, tail: str, head: str, cell: str) -> None:
    try:
        code = float(cell.replace(",", "."))
    except ValueError:
        code = -1
    if code in (10, 11, 110, 111):
        raise mark_refusal(builder.line, cell, tail, head)
    if code not in _GGM_CODES:
        raise builder.refuse(f"{excerpt(cell)} in row {excerpt(tail)}, column {excerpt(head)} is not 0, 1, 100 or 101")
    for arrow in _GGM_CODES[int(code)]:
        builder.edge(tail, arrow, head)


def _read_matrix(builder: Builder, header: list[str], rows: Iterator[Row]) -> None:
    filled = [column for column, name in enumerate(header) if name]
    start, stop = filled[0], filled[-1] + 1
    names = header[start:stop]
    check_node_count(len(names))
    for position, name in enumerate(names):
        if builder.node(name) != position:
            raise builder.refuse(f"two columns are named {excerpt(name)}")
    pending = dict.fromkeys(names)
    for builder.line, cells in rows:
        if len(cells) < stop or any(cells[stop:]) or any(cells[: start - 1]):
            raise builder.refuse(f"{excerpt(', '.join(cells))} is not a name and {len(names)} numbers")
        if (tail := cells[start - 1]) not in pending:
            raise builder.refuse(f"the row {excerpt(tail)} is repeated, or has no column of that name")
        del pending[tail]
        for head, cell in zip(names, cells[start:stop], strict=True):
            _add_ggm_cell(builder, tail, head, cell)
    if pending:
        raise InputError(f"the matrix has a column {excerpt(next(iter(pending)))} and no row of that name")


def _headers(text: str) -> Iterator[tuple[re.Match[str], str, list[str]]]:
    """The early lines, each split in every way that gives several cells."""
    for line, _ in zip(re.finditer(r'(?m)^[\t ,;"]*+[^\n]++', text), range(_HEADER_WITHIN), strict=False):
        if len(line[0]) < csv.field_size_limit():
            splits = {mark: next(csv.reader([line[0]], delimiter=mark, skipinitialspace=True)) for mark in ",;\t"}
            for mark, cells in splits.items():
                if len(cells) > 1:
                    yield line, mark, [cell.strip() for cell in cells]


def read(text: str) -> NamedGraph:
    builder = Builder()
    for line, delimiter, header in _headers(text):
        edge_list = {"from", "to"} <= {cell.lower() for cell in header}
        if not edge_list and (header[0] or not any(header)):
            continue
        builder.line = text.count("\n", 0, line.start()) + 1
        if above := text[: line.start()].strip(' \t\n,;"'):
            builder.notes.append(f"The text above the header was skipped: {excerpt(above)}.")
        body = text[line.end() + 1 :], delimiter, builder.line + 1
        _, first = next(_rows(*body), (0, [""]))
        matrix = not edge_list or (not header[0] and first[0] in filter(None, header))
        (_read_matrix if matrix else _read_edge_list)(builder, header, _rows(*body))
        return builder.build()
    raise InputError(
        f"line 1: {excerpt(text.strip()[:200].partition(chr(10))[0])} is not the header of an edge list "
        "(`from,to,type`) or of a ggm matrix (an empty cell, then the names)"
    )
