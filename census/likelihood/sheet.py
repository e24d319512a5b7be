"""Delimited text as people save it: the header is found by the variables' names, and numbers by their spelling."""

import csv
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from census.errors import InputError
from census.formats.builder import excerpt

MAX_BYTES = 500 << 20
HEADER_LINES = 100

# The space comes last, as it would split a title into words that might be names.
_SEPARATORS = ";\t|, "
_MISSING = {"", ".", "-", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"}
_DIGITS = r"[-+]?(?=%(mark)s?[0-9])(?:[0-9]*|[1-9][0-9]{0,2}(?:[%(group)s '’\xa0\u202f][0-9]{3})+)(?:%(mark)s[0-9]*)?"
_NUMBER = {
    mark: re.compile(_DIGITS % {"mark": re.escape(mark), "group": group} + r"(?:[eE][-+]?[0-9]{1,3})?")
    for mark, group in (".,", ",.")
}
_PLAIN = {mark: str.maketrans(mark, ".", group + " '’\xa0\u202f") for mark, group in (".,", ",.")}


class Cell(NamedTuple):
    line: int
    variable: str
    text: str

    def __str__(self) -> str:
        return f"line {self.line}, column {excerpt(self.variable)}"


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """`columns` are the variables' places in `header`, which is line number `header_line` of `lines`."""

    lines: list[str]
    header_line: int
    separator: str
    header: list[str]
    columns: list[int]

    def rows(self) -> Iterator[Row]:
        """The rows below the header, but for empty ones and comments."""
        body = islice(self.lines, self.header_line, None)
        reader = csv.reader(
            map(str.strip, body) if self.separator == " " else body, delimiter=self.separator, skipinitialspace=True
        )
        try:
            for cells in reader:
                cells = [cell.strip().replace("−", "-") for cell in cells]
                if any(cells) and not (cells[0].startswith("#") and not any(cells[len(self.header) - 1 :][:1])):
                    yield Row(self.header_line + reader.line_num, cells)
        except csv.Error as error:
            raise InputError(f"line {self.header_line + reader.line_num}: {error}; is a quote left open?") from error


def places(labels: Sequence[str], name: str, names: Sequence[str]) -> list[int]:
    """Where `name` is among the labels: as it is spelled, or else in a letter case that no other name claims."""
    exact = [i for i, label in enumerate(labels) if label == name]
    folded = [i for i, label in enumerate(labels) if label.casefold() == name.casefold()]
    return exact or (folded if sum(other.casefold() == name.casefold() for other in names) == 1 else [])


def columns_of(labels: Sequence[str], names: Sequence[str]) -> list[int]:
    """The place of each name among the labels of a table's columns."""
    found = [places(labels, name, names) for name in names]
    if absent := [name for name, where in zip(names, found, strict=True) if not where]:
        raise InputError(
            f"there is no column {excerpt(', '.join(absent))} in the header {excerpt(', '.join(labels))}; "
            "columns are matched to the graph's nodes by name"
        )
    for name, where in zip(names, found, strict=True):
        if len(where) > 1:
            raise InputError(f"columns {where[0] + 1} and {where[1] + 1} are both called {excerpt(name)}")
    return [where[0] for where in found]


def read_sheet(path: str | os.PathLike[str], names: Sequence[str]) -> Sheet:
    """The table whose header is the first line with all of `names`."""
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise InputError(f"the file is over the limit of {MAX_BYTES >> 20} MB; give its covariance matrix instead")
        lines = Path(path).read_text(encoding="utf-8-sig").rstrip("\n").split("\n")
    except OSError as error:
        raise InputError(str(error.strerror)) from error
    except UnicodeDecodeError as error:
        raise InputError("the file is not UTF-8 text; save it as CSV with the encoding UTF-8") from error
    if not any(map(str.strip, lines)):
        raise InputError("the file is empty")
    wanted = {name.casefold() for name in names}
    candidates = [
        (_split(line, separator), number, separator)
        for separator in _SEPARATORS
        for number, line in enumerate(lines[:HEADER_LINES], 1)
    ]
    header, number, separator = max(candidates, key=lambda found: len(wanted.intersection(map(str.casefold, found[0]))))
    return Sheet(lines, number, separator, header, columns_of(header, names))


def _split(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in _NUMBER.values())


def plain_numbers(cells: Sequence[Cell], separator: str, decimal: str | None) -> list[str]:
    """The cells as Python writes numbers. Unless it is given, the decimal mark is the one that fits them all."""
    if decimal is not None and decimal not in _NUMBER:
        raise InputError(f"the decimal mark is `.` or `,`, not {excerpt(decimal)}")
    misfits = {
        mark: next((i for i, cell in enumerate(cells) if not _NUMBER[mark].fullmatch(cell.text)), len(cells))
        for mark in decimal or _NUMBER
    }
    mark = max(misfits, key=misfits.__getitem__)
    if misfits[mark] < len(cells):
        cell = cells[misfits[mark]]
        advice = f" with the decimal mark `{mark}`" if is_number(cell.text) else ""
        raise InputError(f"{cell}: {excerpt(cell.text)} is not a number{advice}")
    if list(misfits.values()) == [len(cells)] * 2:
        # Semicolons come from locales that write a thousand as 1.000.
        for cell in cells:
            if "," in cell.text or ("." in cell.text and separator == ";"):
                raise InputError(f"{cell}: {cell.text} may have a decimal mark or group thousands; set --decimal")
    return [cell.text.translate(_PLAIN[mark]) for cell in cells]
