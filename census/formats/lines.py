"""Read a batch: one graph a line, as edge text or an id, or the column `edges` or `id` of CSV from `census sql`."""

import csv
import re
from collections.abc import Iterator

from census.errors import InputError, excerpt
from census.formats.edges import ARROWS
from census.formats.options import DEFAULTS, ReadOptions
from census.formats.read import model_from_text
from census.model.table import Model

MAX_BATCH_CHARACTERS = 128 << 20
MAX_BATCH_LINES = 1_000_000

_HEADER = re.compile(r'[\w", ]++')
# Bytes that are not UTF-8 are decoded to these characters, so that they spoil only their own line.
_UNDECODED = re.compile("[\udc80-\udcff]")


def _cells(line: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line.strip()], strict=True))]
    except csv.Error as error:
        raise InputError(f"{excerpt(line)} is not a row of CSV ({error})") from error


def _model(line: str, header: list[str], options: ReadOptions) -> Model:
    if _UNDECODED.search(line):
        raise InputError("this is not UTF-8 text; save the file with the encoding UTF-8")
    if header:
        if len(cells := _cells(line)) != len(header):
            raise InputError(f"{excerpt(line)} does not have the columns of the header {excerpt(','.join(header))}")
        line = cells[header.index("edges" if "edges" in header else "id")]
    model = model_from_text(line, options)
    has_edges = len(model.cells) > model.n
    if not has_edges and (quoted := [name for name in model.names if any(arrow in name for arrow in ARROWS)]):
        raise InputError(
            f"in quotes, {excerpt(quoted[0])} would be the name of a node; remove them, or keep the header `edges`"
        )
    return model


def read_model_lines(argument: str, options: ReadOptions = DEFAULTS) -> Iterator[Model | InputError]:
    """Yield the model or the error of each line in a file, or in standard input for `-`, less blanks and comments."""
    source = "standard input" if argument == "-" else argument
    try:
        path = 0 if argument == "-" else argument
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:  # noqa: PTH123 (a descriptor)
            text = file.read(MAX_BATCH_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from error
    if len(text) > MAX_BATCH_CHARACTERS or text.count("\n") > MAX_BATCH_LINES:
        raise InputError(
            f"{source} is over the limit of {MAX_BATCH_CHARACTERS >> 20} MB or {MAX_BATCH_LINES:,} lines; split it"
        )
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(" \t,;") and not line.lstrip().startswith(("#", "```"))
    ]
    first = lines[0][1] if lines else ""
    header = [cell.strip('" ') for cell in first.lower().split(",")] if _HEADER.fullmatch(first) else []
    header = header if {"edges", "id"} & set(header) else []
    if len(lines) == bool(header):
        raise InputError(f"{source} holds no graph")
    for number, line in lines[bool(header) :]:
        try:
            yield _model(line, header, options)
        except InputError as error:
            yield InputError(f"{source}, line {number}: {str(error).removeprefix('line 1: ')}")
