"""Read covariance and correlation matrices as papers and programs print them, with their SDs, means and sample size.

Numbers are kept exact, as fractions.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement, islice
from typing import NamedTuple

from census.errors import InputError, excerpt
from census.tabular.numerals import is_missing, is_number, plain_rows
from census.tabular.sheet import Row, Sheet, columns_of, folded, places, possible_sheets

MAX_CELLS = 4_000_000
MAX_DIGITS = 1000
# Besides its own rows, a matrix may have those of means, sizes and notes.
EXTRA_ROWS = 20

_FRACTION = re.compile(r"[-+]?[0-9]+/[1-9][0-9]*")
# Papers number the rows, and head the columns with those numbers.
_NUMBERED = re.compile(r"\(?([0-9]{1,4})(?:[.):]\s*|\s+)(\D.*)")
_STATISTIC = re.compile(
    r"(?i)(?P<sd>s\.? ?d\.?s?|std?\.? ?dev(?:iations?|\.)?|standard[ _]deviations?|std|σ)|(?P<mean>m|means?)|"
    r"(?P<variance>var|variances?)|(?P<size>n|obs|nobs|sample size)|(?P<covariance>cov|covariances?)|"
    r"(?P<correlation>(?:pearson(?:'s)? )?(?:r|corr|correlations?))|"
    r"(?P<other>sig\..*|p|p.value|sum of squares.*|min(?:imum)?|max(?:imum)?|range|median|skew(?:ness)?|kurtosis|"
    r"(?:cronbach'?s )?(?:alpha|α)|ω|omega|reliability|cr|ave)"
)


class Matrix(NamedTuple):
    """`entries` are covariances, or correlations if the table has no standard deviations."""

    entries: list[list[Fraction]]
    means: list[Fraction] | None
    size: int | None
    notes: list[str]


def _statistic(label: str) -> str | None:
    found = _STATISTIC.fullmatch(label)
    return found and found.lastgroup


def _unnumbered(label: str) -> str:
    return found[2] if (found := _NUMBERED.fullmatch(label)) else label


def most_rows(header: Sequence[str]) -> int:
    """Return the most rows that a matrix can have. SPSS prints up to five for each variable."""
    return min(5 * len(header) + EXTRA_ROWS, MAX_CELLS // len(header))


def with_named_columns(sheet: Sheet) -> Sheet:
    """Give the columns of a table such as `Variable,M,SD,1,2` the names in its rows, such as `1. age`."""
    header = [label.strip("().") for label in sheet.header]
    if "1" not in header[1:]:
        return sheet
    names: dict[str, str] = {}
    with suppress(InputError):
        for _, cells in islice(sheet.rows(), most_rows(header)):
            if found := _NUMBERED.fullmatch(cells[0]) or _NUMBERED.fullmatch(" ".join(cells[:2])):
                names[found[1]] = found[2]
            elif len(cells) > 1 and not is_number(cells[0]) and not _statistic(cells[0]) and any(cells[1:]):
                names[str(len(names) + 1)] = cells[0]
    # The last column would hold only the diagonal, so it is often left out.
    last = [names[str(len(names))]] if str(len(names)) in names.keys() - set(header) else []
    named = [names.get(number, label) for number, label in zip(header, sheet.header, strict=True)]
    return replace(sheet, header=named + last)


class _Layout:
    """This sorts a table's rows into those of variables and of statistics, and cuts each to the variables' cells."""

    def __init__(self, sheet: Sheet, names: Sequence[str]) -> None:
        self.sheet, self.names, self.columns = sheet, names, columns_of(sheet.header, names)
        rows = list(islice(sheet.rows(), most_rows(sheet.header) + 1))
        if len(rows) > most_rows(sheet.header):
            raise InputError("a covariance matrix needs a row for each column; these look like observations")
        headed = [label for label in sheet.header if label]
        # R prints no corner above the labels of the rows.
        first, labels = sheet.header[0], [row.cells[0] for row in rows]
        cornerless = bool(first and places(labels, [first])[0]) and not is_number(first)
        self.shift = int(cornerless or (len(rows) <= len(headed) and sheet.has_row_names))
        self.statistics: dict[str, list[Row]] = {}
        self.variables: dict[str | None, dict[int, Row]] = {}
        self.strangers: list[Row] = []
        self.unlabelled: list[Row] = []
        self._sort(rows)

    def cut(self, row: Row) -> Row:
        if any(row.cells[len(self.sheet.header) + self.shift :]):
            raise InputError(f"line {row.line} has more cells than the header")
        return Row(row.line, ["".join(row.cells[column + self.shift :][:1]) for column in self.columns])

    def _sort(self, rows: list[Row]) -> None:
        taken = {column + self.shift for column in self.columns}
        titles = {title.casefold() for title in self.sheet.header if title}
        place = {folded(name): i for i, name in enumerate(self.names)} | {name: i for i, name in enumerate(self.names)}
        block = variable = None
        for row in rows:
            cells = [cell for i, cell in enumerate(row.cells) if i not in taken]
            labels = [cell for cell in cells if not (_is_entry(cell) and cell not in self.names)]
            # A column of numbers holds no labels, unless it comes first.
            labels = [label for label in labels if not is_number(label) or (0 not in taken and label == row.cells[0])]
            named = [label if label in self.names else _unnumbered(label) for label in labels]
            found = [place[label] for label in (*named, *map(folded, named)) if label in place]
            kind = next(filter(None, map(_statistic, (x for x in labels if x.casefold() not in titles))), None)
            if not any(map(_is_entry, filter(None, row.cells))):
                # A note is skipped, and the header of a table of SDs ends the matrix.
                if "sd" in map(_statistic, row.cells[1:]):
                    break
            elif found or (kind == "covariance" and variable is not None):
                variable, block = found[0] if found else variable, kind or block
                assert variable is not None
                if self.variables.setdefault(block, {}).setdefault(variable, row) is not row:
                    raise InputError(f"line {row.line} repeats the row {excerpt(self.names[variable])}")
            elif not titles.isdisjoint(label.casefold() for label in named):
                variable, block = None, kind or block
            elif kind:
                self.statistics.setdefault(kind, []).append(row)
            else:
                (self.strangers if labels else self.unlabelled).append(row)

    def square(self) -> list[Row]:
        """Return the variables' rows, which are named or else follow the columns."""
        if named := next(filter(None, map(self.variables.get, ("covariance", "correlation", None))), None):
            if absent := [name for i, name in enumerate(self.names) if i not in named]:
                others = (f", but line {row.line} is labelled {excerpt(_label(row))}" for row in self.strangers)
                raise InputError(f"the matrix has a column {excerpt(absent[0])} and no such row{next(others, '')}")
            return [named[i] for i in range(len(self.names))]
        if self.strangers:
            row = self.strangers[0]
            raise InputError(f"line {row.line} is labelled {excerpt(_label(row))}, which is no column of the matrix")
        headed = [i for i, label in enumerate(self.sheet.header) if label]
        if len(self.unlabelled) != len(headed):
            raise InputError(
                f"a covariance matrix needs a row for each column, but this has {len(self.unlabelled):,} "
                f"for {len(headed)}"
            )
        rows, self.unlabelled = self.unlabelled, []
        return [rows[headed.index(column)] for column in self.columns]

    def summary(self, kind: str, square: list[Row]) -> Row | None:
        """Return a statistic of each variable: from a row, a column, or a table of its own as SPSS prints one."""
        if rows := self.statistics.get(kind):
            return self.cut(rows[0])
        for column, title in enumerate(self.sheet.header, self.shift):
            if _statistic(title) == kind and not any(places([_label(row) for row in square], [title])[0]):
                cells = ["".join(row.cells[column:][:1]) for row in square]
                if column - self.shift not in self.columns and kind != "size" or kind == "size" and any(cells):
                    return Row(square[0].line, cells)
        for other in possible_sheets(self.sheet.text):
            kinds = list(map(_statistic, other.header))
            if other.separator == self.sheet.separator and other.line != self.sheet.line and {kind, "sd"} <= set(kinds):
                rows = list(islice(other.rows(), len(self.sheet.header)))
                if all(found := places([row.cells[0] for row in rows], self.names)):
                    return Row(other.line, ["".join(rows[at[0]].cells[kinds.index(kind) :][:1]) for at in found])
        return None

    def require_understood(self, square: list[Row]) -> None:
        """Refuse numbers beside a correlation matrix that have a label of no known meaning, as they may be SDs."""
        labels = [_label(row) for row in [*self.strangers, *self.unlabelled] if all(self.cut(row).cells)]
        known = {_unnumbered(cell).casefold() for _, cells in self.sheet.rows() for cell in cells}
        for column, title in enumerate(self.sheet.header, self.shift):
            if self.variables and column and title.casefold() not in known and not _statistic(title):
                is_numeric = all(is_number("".join(row.cells[column:][:1])) for row in square)
                labels += [title] * (is_numeric and column - self.shift not in self.columns)
        if labels:
            raise InputError(
                f"the correlations come with a row or column {excerpt(labels[0])}; call it SD if it holds standard "
                "deviations, or else remove it"
            )


def _label(row: Row) -> str:
    return next((cell for cell in row.cells if not _is_entry(cell)), row.cells[0])


def _entry(cell: str) -> str:
    """Remove marks of significance. A dash, or a reliability in brackets, stands where the diagonal's 1 would."""
    cell = re.sub(r"(?<=[0-9])\s*(?:[*∗†‡]+|[abc])$", "", cell.replace("–", "-"))
    return "-" if re.fullmatch(r"[-—−]+|[(\[]0?[.,][0-9]+[)\]]", cell) else cell


def _is_entry(cell: str) -> bool:
    return is_missing(cell := _entry(cell)) or is_number(cell) or bool(_FRACTION.fullmatch(cell))


def _exact(rows: list[Row], names: Sequence[str], sheet: Sheet, decimal: str | None) -> list[list[Fraction | None]]:
    rows = [Row(line, list(map(_entry, cells))) for line, cells in rows]
    if long := next((row for row in rows if max(map(len, row.cells)) > MAX_DIGITS), None):
        raise InputError(f"line {long.line} has a number that is over the limit of {MAX_DIGITS} digits")
    decimals = [Row(line, ["0" if is_missing(x) or _FRACTION.fullmatch(x) else x for x in xs]) for line, xs in rows]
    return [
        [
            None if is_missing(cell) else Fraction(cell if "/" in cell else plain)
            for cell, plain in zip(row.cells, text.split("\t"), strict=True)
        ]
        for row, text in zip(
            rows, plain_rows(decimals, names, sheet.separator, None if sheet.typed else decimal), strict=True
        )
    ]


def _symmetric(cells: list[list[Fraction | None]], rows: list[Row], names: Sequence[str]) -> list[list[Fraction]]:
    matrix = [[Fraction(1)] * len(names) for _ in names]
    # Papers leave the diagonal of a correlation matrix blank.
    has_diagonal = any(cells[a][a] not in (None, 1) for a in range(len(names))) or not any(
        _entry(row.cells[a]) != "1" and (row.cells[a] or not any(cells[b][b] for b in range(len(names))))
        for a, row in enumerate(rows)
    )
    for a, b in combinations_with_replacement(range(len(names)), 2):
        if given := [value for value in (cells[a][b], cells[b][a]) if value is not None]:
            if abs(given[0] - given[-1]) * 10**8 > abs(given[0]):
                both = (f"{rows[i].place(names[j])} has {excerpt(rows[i].cells[j])}" for i, j in ((a, b), (b, a)))
                raise InputError(f"the matrix is not symmetric: {', and '.join(both)}")
            matrix[a][b] = matrix[b][a] = (given[0] + given[-1]) / 2
        elif a != b or has_diagonal:
            raise InputError(
                f"line {rows[b].line}: the matrix has no value in row {excerpt(names[b])}, column {excerpt(names[a])}"
            )
    return matrix


def read_matrix(sheet: Sheet, names: Sequence[str], decimal: str | None) -> Matrix:
    """Read the variables' part of a square or triangular matrix, and scale correlations by their SDs."""
    layout = _Layout(sheet, names)
    square = layout.square()
    rows = list(map(layout.cut, square))
    summaries = {kind: row for kind in ("sd", "variance", "mean") if (row := layout.summary(kind, square))}
    cells = _exact([*rows, *summaries.values()], names, sheet, decimal)
    entries, notes = _symmetric(cells, rows, names), []
    given: dict[str, list[Fraction]] = {}
    for (kind, row), values in zip(summaries.items(), cells[len(rows) :], strict=True):
        given[kind] = [value for value in values if value is not None and (kind == "mean" or value > 0)]
        if len(given[kind]) < len(names):
            raise InputError(f"line {row.line}: each variable needs its {kind}, and a spread must be positive")
    spreads = given.get("sd") or [Fraction(float(value) ** 0.5) for value in given.get("variance", [])]
    if any(row[a] != 1 for a, row in enumerate(entries)):
        for a, spread in enumerate(spreads):
            if abs(entries[a][a] / spread**2 - 1) > Fraction(1, 20):
                raise InputError(
                    f"{rows[a].place(names[a])}: the diagonal is neither 1, as in a correlation matrix, nor the square "
                    "of the standard deviation"
                )
    elif spreads:
        entries = [[value * spreads[a] * spreads[b] for b, value in enumerate(row)] for a, row in enumerate(entries)]
        notes.append("The correlations were scaled by the table's standard deviations.")
    else:
        layout.require_understood(square)
        notes.append("The matrix holds correlations, so the standard errors take the variances as estimated at 1.")
    return Matrix(entries, given.get("mean"), _size(layout, square), notes)


def _size(layout: _Layout, square: list[Row]) -> int | None:
    """Return the sample size if the table gives just one. Tetrad writes it alone on the line above the header."""
    rows = [*layout.statistics.get("size", []), *layout.variables.get("size", {}).values()]
    rows = list(map(layout.cut, rows)) or list(filter(None, [layout.summary("size", square)]))
    sizes = {cell for row in rows for cell in row.cells if cell}
    if not sizes and not layout.variables:
        sizes = {layout.sheet.above.removeprefix("/covariance").strip()}
    return int(size) if len(sizes) == 1 and re.fullmatch("[0-9]{1,15}", size := sizes.pop()) else None


def is_matrix(sheet: Sheet, names: Sequence[str], decimal: str | None) -> bool:
    """Say whether the rows are named as the columns are, or form a symmetric matrix."""
    with suppress(InputError):
        rows, titles = list(islice(sheet.rows(), len(sheet.header) + EXTRA_ROWS + 1)), set(filter(None, sheet.header))
        if len(rows) > len(sheet.header) + EXTRA_ROWS and all(titles.isdisjoint(row.cells[:3]) for row in rows):
            return False
        layout = _Layout(sheet, names)
        named = max(map(len, layout.variables.values()), default=0)
        return (2 * named >= len(names) and not is_number(names[0])) or bool(read_matrix(sheet, names, decimal))
    return False
