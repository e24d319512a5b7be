"""Read the samples of a fit: observations or a covariance matrix, in a file or in memory."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from census.errors import InputError, excerpt
from census.fitting.sample import Sample, from_matrix, from_observations
from census.formats.limits import MAX_GROUPS
from census.tabular.files import Columns, open_table
from census.tabular.matrices import EXTRA_ROWS, is_matrix, most_rows, read_matrix, with_named_columns
from census.tabular.missing import MissingCodes, number_or_nan
from census.tabular.numerals import check_decimal, is_missing
from census.tabular.observations import read_observations
from census.tabular.sheet import Sheet, places

LEFT_TO_LAVAAN = (
    "For robust errors or estimates from incomplete rows, use lavaan: `census convert MODEL --to lavaan` writes the "
    "model for it"
)


class DataOptions(NamedTuple):
    """These say how to read the data. They are the options of `census fit` with the same names."""

    sample_size: int | None = None
    group: str | None = None
    missing: str | float | Iterable[str | float] | None = None
    drop_incomplete: bool = False
    decimal: str | None = None


def _factors(header: list[str], names: Sequence[str]) -> list[list[str]]:
    """Return the columns whose product each variable is. A product term `a:b` needs no column of its own."""
    return [[name] if found else name.split(":") for name, found in zip(names, places(header, names), strict=True)]


def _needed(header: list[str], names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(column for factors in _factors(header, names) for column in factors))


def _lacking(sheet: Sheet, names: Sequence[str]) -> int:
    headers = sheet.header, with_named_columns(sheet).header
    return min(places(header, _needed(header, names)).count([]) for header in headers)


def _as_matrix(table: Sheet | Columns, names: Sequence[str]) -> Sheet:
    if isinstance(table, Sheet):
        return table if all(places(table.header, names)) else with_named_columns(table)
    if table.length > most_rows(table.header):
        raise InputError("a covariance matrix needs a row for each column; these look like observations")
    return table.to_sheet()


def read_covariance(source: Any, names: Sequence[str], decimal: str | None = None) -> list[list[Fraction]]:
    """Return a symmetric matrix, exactly as it is written. Its entries may be fractions such as 1/3."""
    check_decimal(decimal)
    with open_table(source, lambda sheet: _lacking(sheet, names)) as table:
        return read_matrix(_as_matrix(table, names), names, decimal).entries


def read_samples(source: Any, names: Sequence[str], options: DataOptions = DataOptions()) -> list[Sample]:
    """Return a sample for each group, in the order in which the groups first appear."""
    check_decimal(options.decimal)
    if not isinstance(options.sample_size, Real | None) or (options.sample_size or 0) % 1:
        raise InputError(f"the sample size must be a whole number, not {excerpt(repr(options.sample_size))}")
    with open_table(source, lambda sheet: _lacking(sheet, names)) as table:
        # SPSS saves a matrix with a column that gives the kind of each row.
        is_short = (
            isinstance(table, Sheet) or table.length <= len(table.header) + EXTRA_ROWS or "ROWTYPE_" in table.header
        )
        sheet = _as_matrix(table, names) if is_short or options.sample_size is not None else None
        if not sheet or not (
            options.sample_size is not None or is_matrix(sheet, _needed(sheet.header, names), options.decimal)
        ):
            return _observed_samples(table, names, options)
        if options.group:
            raise InputError("--group needs observations, a row for each case, and this is a matrix")
        matrix = read_matrix(sheet, names, options.decimal)
        if (size := matrix.size if options.sample_size is None else options.sample_size) is None:
            raise InputError("this is a covariance matrix, so its sample size is needed: give --n (sample_size)")
        if matrix.size not in (None, size):
            matrix.notes.append(f"The sample size is taken to be {size}, though the file says {matrix.size}.")
        return [from_matrix(matrix, names, int(size))]


def _observed_samples(table: Sheet | Columns, names: Sequence[str], options: DataOptions) -> list[Sample]:
    codes, needed = MissingCodes.read(options.missing), _needed(table.header, names)
    if methods := {"ml", "fiml", "ml.x", "pairwise", "listwise"}.intersection(map(str.casefold, codes.words)):
        advice = f"--drop-incomplete leaves incomplete rows out. {LEFT_TO_LAVAAN}"
        raise InputError(f"--missing takes codes such as 999, and {excerpt(min(methods))} is a method. {advice}")
    if unknown := {where.casefold() for where, _ in codes.codes if where} - set(map(str.casefold, table.header)):
        raise InputError(f"--missing names a column {excerpt(min(unknown))}, which the data do not have")
    values, gap, labels = read_observations(table, needed, options.group, options.decimal, codes.words)
    # "None" is as likely to name a control group as to mark a gap.
    unlabelled = {label for label in set(labels) if is_missing(label) and label.casefold() != "none"}
    if not options.drop_incomplete and (gap or unlabelled):
        place = gap or f"row {min(map(labels.index, unlabelled)) + 1}, column {excerpt(options.group or '')}"
        raise InputError(f"{place}: the value is missing; --drop-incomplete leaves such rows out. {LEFT_TO_LAVAAN}")
    codes.blank(values, needed)
    if needed != list(names):
        columns = ([needed.index(column) for column in factors] for factors in _factors(table.header, names))
        with np.errstate(over="ignore"):
            values = np.column_stack([values[:, factors].prod(axis=1) for factors in columns])
    if not options.group:
        return [from_observations(values, names)]
    codes.blank(np.array([list(map(number_or_nan, labels))]).T, [options.group])
    unlabelled |= {code for where, code in codes.codes if where.casefold() in ("", options.group.casefold())}
    groups, samples, of_row = [x for x in dict.fromkeys(labels) if x not in unlabelled], [], np.array(labels)
    if not 1 <= len(groups) <= MAX_GROUPS:
        raise InputError(f"the column {excerpt(options.group)} has {len(groups)} groups, not 1 to {MAX_GROUPS}")
    if twins := next(((a, b) for a, b in combinations(groups, 2) if a.casefold() == b.casefold()), None):
        raise InputError(f"the groups {' and '.join(map(excerpt, twins))} differ only in letter case; rename one")
    for label in groups:
        try:
            sample = from_observations(values[of_row == label], names)
        except InputError as error:
            raise InputError(f"in the group {excerpt(label)}, {error}") from error
        samples.append(sample._replace(label=label, notes=tuple(f"Group {label}: {note}" for note in sample.notes)))
    if left := sum(label in unlabelled for label in labels):
        samples[0] = samples[0]._replace(notes=(*samples[0].notes, f"Rows without a group were left out: {left}."))
    return samples
