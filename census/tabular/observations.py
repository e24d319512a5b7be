"""Read observations, a row for each case, into an array with NaN for each missing value."""

import re
import unicodedata
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from typing import Any, NamedTuple

import numpy as np

from census.errors import InputError, excerpt
from census.tabular.files import Columns
from census.tabular.numerals import is_missing, is_number, plain_rows
from census.tabular.sheet import Row, Sheet, columns_of

_SUMMARY = re.compile(r"(?i)(?:grand |sub)?(?:totals?|sum|mean|average|median|std\.? ?dev\.?|standard deviation):?")
# Summaries are sought in so many rows at the end.
_TAIL = 8
_TRUTHS = {"TRUE": "1", "True": "1", "true": "1", "FALSE": "0", "False": "0", "false": "0"}


class Observations(NamedTuple):
    """`gap` is the place of the first missing value that is none of the user's codes. `groups` has each row's label."""

    values: np.ndarray
    gap: str | None
    groups: list[str]


def read_observations(
    table: Sheet | Columns, names: Sequence[str], group: str | None, decimal: str | None, codes: Collection[str]
) -> Observations:
    """Read the columns `names`, and the labels in the column `group`. A cell with the text of a code is missing."""
    columns = columns_of(table.header, names)
    extra = columns_of(table.header, [group]) if group else []
    _refuse_named_rows(table, names)
    if isinstance(table, Columns):
        _refuse_summary(("a row", label) for label in table.row_labels[-_TAIL:])
        taken = table.take(columns + extra)
        values = np.array([_real_numbers(*pair, codes) for pair in zip(taken, names, strict=False)]).T
        gaps = (f"row {row + 1}, column {excerpt(names[column])}" for row, column in np.argwhere(np.isnan(values))[:1])
        labels = np.asarray(taken[-1]).tolist() if group else []
        return Observations(values, next(gaps, None), list(map(_label, labels)))
    labels = [_label(row.cells[0]) for row in _cells(table, extra)] if group else []
    decimal = None if table.typed else decimal
    if decimal != "," and (tidy := _tidy(table, columns)) is not None:
        return Observations(tidy, None, labels)
    gap = None
    holes: list[tuple[int, int]] = []

    def filled() -> Iterator[Row]:
        nonlocal gap
        for number, row in enumerate(_cells(table, columns)):
            for column, cell in enumerate(row.cells):
                if cell in codes or is_missing(cell):
                    gap = gap or (None if cell in codes else row.place(names[column]))
                    holes.append((number, column))
                    row.cells[column] = "0"
                elif cell in _TRUTHS:
                    row.cells[column] = _TRUTHS[cell]
            yield row

    texts = plain_rows(filled(), names, table.separator, decimal)
    values = np.loadtxt(texts, delimiter="\t", ndmin=2) if texts else np.empty((0, len(names)))
    values[tuple(np.array(holes, dtype=int).reshape(-1, 2).T)] = np.nan
    return Observations(values, gap, labels)


def _label(cell: Any) -> str:
    return "" if cell is None else unicodedata.normalize("NFC", str(cell)).rstrip("\0").strip().removesuffix(".0")


def _real_numbers(column: Any, name: str, codes: Collection[str]) -> np.ndarray:
    try:
        cells = np.asarray(column)
        # NumPy would cast dates, durations and complex numbers to floats, though they are not.
        for kind in set(map(type, cells.flat)) if cells.dtype == object else {cells.dtype.type}:
            if issubclass(
                kind, date | time | timedelta | complex | np.datetime64 | np.timedelta64 | np.complexfloating
            ):
                raise TypeError(f"values of type {kind.__name__} are not real numbers")
        if cells.dtype.kind in "OU":
            cells = np.array([None if is_missing(str(cell)) or str(cell) in codes else cell for cell in cells], object)
        return np.where(getattr(column, "recordmask", False), np.nan, cells.astype(float)).reshape(len(cells))
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the columns must be numbers, but in {excerpt(name)}: {excerpt(str(error))}") from error


def _tidy(sheet: Sheet, columns: list[int]) -> np.ndarray | None:
    """Read a table that needs no interpretation at the speed of C, and return None for any other."""
    body = sheet.text[sheet.stop :].rstrip("\n").split("\n")
    if sheet.separator == ";" or not body[0] or _SUMMARY.search(" ".join(body[-_TAIL:])):
        return None
    if any(line.count(sheet.separator) != len(sheet.header) - 1 or line.count('"') % 2 for line in body):
        return None
    try:
        values = np.loadtxt(body, delimiter=sheet.separator, usecols=columns, quotechar='"', comments=None, ndmin=2)
    except ValueError:
        return None
    return values if len(values) == len(body) and np.isfinite(values).all() else None


def _cells(sheet: Sheet, columns: list[int]) -> Iterator[Row]:
    """Yield the rows, each cut down to the given columns."""
    width = max(i for i, label in enumerate(sheet.header, 1) if label)
    shift, tail = int(sheet.has_row_names), deque[Row](maxlen=_TAIL)
    for row in sheet.rows():
        tail.append(row)
        if len(row.cells) < width + shift or any(row.cells[len(sheet.header) + shift :]):
            count = len(row.cells) - shift
            raise InputError(f"line {row.line} has {count} cell{'s' * (count != 1)}, but the header has {width}")
        yield Row(row.line, [row.cells[column + shift] for column in columns])
    _refuse_summary((f"line {row.line}", row.cells[0]) for row in tail)


def _refuse_summary(labels: Iterable[tuple[str, str]]) -> None:
    for place, label in labels:
        if _SUMMARY.fullmatch(label):
            raise InputError(f"{place} is a summary ({label}), not an observation; remove it")


def _refuse_named_rows(table: Sheet | Columns, names: Sequence[str]) -> None:
    """Some columns of a large covariance matrix are as tall as observations, but have variables' names on rows."""
    if isinstance(table, Columns):
        labels = set(table.row_labels)
    else:
        starts = re.compile(rf'\n"?({"|".join(map(re.escape, names))})"?{re.escape(table.separator)}')
        labels = set(starts.findall(table.text, table.stop - 1))
    if labels.issuperset(names) and not all(map(is_number, names)):
        raise InputError("the rows are named as the columns are; for a covariance matrix, give all of it, and --n")
