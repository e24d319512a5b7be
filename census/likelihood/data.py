"""A sample, from observations or from a covariance matrix, in a file or in memory."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import combinations_with_replacement, islice
from typing import Any, NamedTuple

import numpy as np

from census.errors import InputError
from census.formats.builder import excerpt
from census.likelihood.sheet import (
    Cell,
    Row,
    Sheet,
    columns_of,
    is_missing,
    is_number,
    places,
    plain_numbers,
    read_sheet,
)

# A variable is collinear if the others leave less than this share of its variance.
_COLLINEAR = 1e-10
_SUMMARY = re.compile(r"(?i)(?:grand |sub)?(?:totals?|sum|mean|average):?")
_NEEDS_SIZE = "this is a covariance matrix, so its sample size is needed: give --n"


class Sample(NamedTuple):
    """`covariance` has the divisor `size`, as the likelihood does."""

    covariance: np.ndarray
    size: int
    notes: tuple[str, ...] = ()


@contextmanager
def _about(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read_sample(
    data: Any,
    names: Sequence[str],
    sample_size: int | None = None,
    decimal: str | None = None,
    drop_incomplete: bool = False,
) -> Sample:
    """`data` is a path, or columns by name such as a data frame. With `sample_size` it is a covariance matrix."""
    if not isinstance(data, str | os.PathLike):
        return _from_columns(data, names, sample_size, drop_incomplete)
    with _about(data):
        sheet = read_sheet(data, names)
        if sample_size is not None:
            return _from_matrix(_matrix(sheet, names, decimal), names, sample_size)
        if _looks_like_matrix(sheet, names, decimal):
            raise InputError(_NEEDS_SIZE)
        values = _tidy_observations(sheet) if decimal in (None, ".") else None
        if values is None:
            values = _observations(sheet, names, decimal, drop_incomplete)
        return _from_observations(values, names)


def read_covariance(
    path: str | os.PathLike[str], names: Sequence[str], decimal: str | None = None
) -> list[list[Fraction]]:
    """A symmetric matrix, exactly as it is written. Its entries may be fractions such as 1/3."""
    with _about(path):
        return _matrix(read_sheet(path, names), names, decimal)


def _from_columns(data: Any, names: Sequence[str], sample_size: int | None, drop_incomplete: bool) -> Sample:
    if not hasattr(data, "keys"):
        raise InputError("the data must be a path, or columns by name such as a dict or a data frame")
    keys = list(data.keys())
    columns = columns_of([str(key) for key in keys], names)
    try:
        values = np.array([np.asarray(data[keys[column]], dtype=float) for column in columns]).T
    except (TypeError, ValueError) as error:
        raise InputError(f"the columns must be numbers, and equally many: {error}") from error
    if values.ndim != 2:
        raise InputError("each column must be a sequence of numbers")
    if sample_size is not None:
        if len(values) != len(keys) or not np.allclose(values[columns], values[columns].T, rtol=1e-8, atol=0):
            raise InputError("a covariance matrix must be symmetric, with its rows in the order of its columns")
        return _from_matrix(values[columns], names, sample_size)
    if not drop_incomplete and np.isnan(values).any():
        row, column = np.argwhere(np.isnan(values))[0]
        raise InputError(f"row {row + 1} of {excerpt(names[column])} is missing; drop_incomplete leaves such rows out")
    return _from_observations(values, names)


def _tidy_observations(sheet: Sheet) -> np.ndarray | None:
    """The values of a table that needs no interpretation, read at the speed of C; None for any other."""
    body, gaps = sheet.lines[sheet.header_line :], len(sheet.header) - 1
    if sheet.separator == ";" or not body or _SUMMARY.search(body[-1]):
        return None
    if any(line.count(sheet.separator) != gaps for line in body):
        return None
    try:
        values = np.loadtxt(
            body, delimiter=sheet.separator, usecols=sheet.columns, quotechar='"', comments=None, ndmin=2
        )
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def _observations(sheet: Sheet, names: Sequence[str], decimal: str | None, drop_incomplete: bool) -> np.ndarray:
    """The values, with a row of NaN for each one to be dropped."""
    width = max(i for i, label in enumerate(sheet.header, 1) if label)
    cells, dropped, shift = [], 0, None
    for row in sheet.rows():
        if shift is None:
            # R writes row names, in quotes, without a header of their own.
            named = not is_number(row.cells[0]) or sheet.lines[row.line - 1].startswith(f'"1"{sheet.separator}')
            shift = int(len(row.cells) == len(sheet.header) + 1 and bool(row.cells[-1]) and named)
        if len(row.cells) < width + shift or any(row.cells[len(sheet.header) + shift :]):
            raise InputError(f"line {row.line} has {len(row.cells) - shift} cells, but the header has {width}")
        found = [Cell(row.line, name, row.cells[at + shift]) for name, at in zip(names, sheet.columns, strict=True)]
        if missing := next((cell for cell in found if is_missing(cell.text)), None):
            if not drop_incomplete:
                raise InputError(f"{missing}: the value is missing; --drop-incomplete leaves such rows out")
            dropped += 1
        else:
            cells += found
    if shift is not None and _SUMMARY.fullmatch(row.cells[0]):
        raise InputError(f"line {row.line} is a summary ({row.cells[0]}), not an observation; remove it")
    values = np.array(plain_numbers(cells, sheet.separator, decimal), dtype=float).reshape(-1, len(names))
    return np.vstack([values, np.full((dropped, len(names)), np.nan)])


def _labelled_rows(sheet: Sheet, names: Sequence[str], rows: list[Row]) -> tuple[list[Row], int] | None:
    """The variables' rows if a column names them, and 1 if that column comes first and has no header."""
    for column in (0, *(i for i in range(1, len(sheet.header)) if i not in sheet.columns)):
        labels = [row.cells[column] if column < len(row.cells) else "" for row in rows]
        found = [places(labels, name, names) for name in names]
        if all(len(where) == 1 for where in found):
            first = sheet.header[0]
            cornerless = column == 0 and bool(first and places(labels, first, [first]))
            if not (cornerless and is_number(first) and max(len(row.cells) for row in rows) <= len(sheet.header)):
                return [rows[where[0]] for where in found], int(cornerless)
    return None


def _matrix(sheet: Sheet, names: Sequence[str], decimal: str | None) -> list[list[Fraction]]:
    """The variables' part of a square or triangular table, whose rows are named or follow its columns."""
    rows, columns = list(sheet.rows()), sheet.columns
    if labelled := _labelled_rows(sheet, names, rows):
        rows, columns = labelled[0], [column + labelled[1] for column in columns]
        width = len(sheet.header) + labelled[1]
    else:
        headed, width = [i for i, label in enumerate(sheet.header) if label], len(sheet.header)
        if len(rows) != len(headed):
            raise InputError(
                f"a covariance matrix needs a row for each column, but this has {len(rows)} rows for {len(headed)}"
            )
        rows = [rows[headed.index(column)] for column in columns]
    cells = {}
    for a, row in enumerate(rows):
        if any(row.cells[width:]):
            raise InputError(f"line {row.line} has more cells than the header")
        for b, column in enumerate(columns):
            if column < len(row.cells) and not is_missing(row.cells[column]):
                cells[a, b] = Cell(row.line, names[b], row.cells[column])
    fractions = {at: cell.text for at, cell in cells.items() if re.fullmatch(r"[-+]?[0-9]+/[1-9][0-9]*", cell.text)}
    decimals = {at: cell for at, cell in cells.items() if at not in fractions}
    texts = fractions | dict(
        zip(decimals, plain_numbers(list(decimals.values()), sheet.separator, decimal), strict=True)
    )
    if long := next((at for at, text in texts.items() if len(text) > 1000), None):
        raise InputError(f"{cells[long]}: the number is over the limit of 1000 digits")
    entries = {at: Fraction(text) for at, text in texts.items()}
    for a, b in combinations_with_replacement(range(len(names)), 2):
        if (a, b) not in entries and (b, a) not in entries:
            raise InputError(f"the matrix has no value in row {excerpt(names[b])}, column {excerpt(names[a])}")
        upper = entries.setdefault((a, b), entries.get((b, a), Fraction()))
        if abs(upper - entries.get((b, a), upper)) * 10**8 > abs(upper):
            raise InputError(
                f"the matrix is not symmetric: {cells[a, b]} has {cells[a, b].text}, "
                f"and {cells[b, a]} has {cells[b, a].text}"
            )
        entries[a, b] = entries[b, a] = (upper + entries.get((b, a), upper)) / 2
    return [[entries[a, b] for b in range(len(names))] for a in range(len(names))]


def _looks_like_matrix(sheet: Sheet, names: Sequence[str], decimal: str | None) -> bool:
    rows = list(islice(sheet.rows(), len(sheet.header) + 5))
    if len(rows) == len(sheet.header) + 5:
        return False
    try:
        _matrix(sheet, names, decimal)
    except InputError:
        return not is_number(names[0]) and _labelled_rows(sheet, names, rows) is not None
    return True


def _require_size(size: int, variables: int, dropped: int = 0) -> None:
    if size <= variables:
        count = f"{size} complete rows of {size + dropped}" if dropped else f"{size} observations"
        raise InputError(f"{count} are too few: {variables} variables need at least {variables + 1}")


def _from_observations(values: np.ndarray, names: Sequence[str]) -> Sample:
    incomplete = np.isnan(values).any(axis=1)
    dropped = int(incomplete.sum())
    values = values[~incomplete] if dropped else values
    _require_size(len(values), len(names), dropped)
    _require_magnitudes(values, 1e100)
    # Subtracting the first row leaves a constant column exactly zero, which subtracting its mean might not.
    centred = values - values[0]
    centred -= centred.mean(axis=0)
    covariance = centred.T @ centred / len(values)
    _require_positive_definite(covariance, names, "the data's covariance matrix")
    notes = (f"Rows with missing values were left out: {dropped} of {len(values) + dropped}.",)
    return Sample(covariance, len(values), notes if dropped else ())


def _from_matrix(entries: Any, names: Sequence[str], size: int) -> Sample:
    _require_size(size, len(names))
    _require_magnitudes(np.array([size, *np.ravel(entries)], dtype=object), 1e200)
    matrix = np.array(entries, dtype=float)
    _require_positive_definite(matrix, names, "the matrix")
    notes = ("The matrix holds correlations, so the standard errors take the variances as estimated at 1.",)
    return Sample(matrix * ((size - 1) / size), size, notes if np.all(np.diag(matrix) == 1) else ())


def _require_magnitudes(values: np.ndarray, limit: float) -> None:
    if not (np.abs(values) <= limit).all():
        raise InputError(f"a value is not finite or is over the limit of {limit:g}")


def _require_positive_definite(matrix: np.ndarray, names: Sequence[str], what: str) -> None:
    """Eliminates one variable at a time, to name the first that has no variance left."""
    left = matrix.copy()
    for i, name in enumerate(names):
        if matrix[i, i] <= 0:
            cause = "is constant" if matrix[i, i] == 0 else "has a negative variance"
        elif abs(left[i, i]) <= _COLLINEAR * matrix[i, i]:
            cause = f"is a linear function of {excerpt(', '.join(names[:i]))}"
        elif left[i, i] < 0:
            cause = f"has covariances with {excerpt(', '.join(names[:i]))} that are too large for its variance"
        else:
            left[i:, i:] -= np.outer(left[i:, i] / left[i, i], left[i, i:])
            continue
        raise InputError(f"{what} is not positive definite: {excerpt(name)} {cause}")
