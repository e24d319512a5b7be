"""Read numbers as people write them: with a decimal point or comma, and with or without groups of thousands."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from census.errors import InputError, excerpt
from census.tabular.sheet import Row

_MISSING = {"", ".", "-", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "#null!"}
# Stata and SAS tell kinds of missing value apart by a letter.
_MISSING |= {f".{letter}" for letter in ascii_lowercase}
_DIGITS = r"[-+−]?(?=%(mark)s?[0-9])(?:[0-9]*|[1-9][0-9]{0,2}(?:[%(group)s '’\xa0\u202f][0-9]{3})+)"
_NUMBER = {
    mark: re.compile(
        _DIGITS % {"mark": re.escape(mark), "group": group} + rf"(?:[{mark}][0-9]*)?(?:[eE][-+−]?[0-9]{{1,3}})?"
    )
    for mark, group in (".,", ",.")
}
_PLAIN = {mark: str.maketrans(mark + "−", ".-", group + " '’\xa0\u202f") for mark, group in (".,", ",.")}


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in _NUMBER.values())


def check_decimal(decimal: str | None) -> None:
    if decimal is not None and decimal not in _NUMBER:
        raise InputError(f"the decimal mark is `.` or `,`, not {excerpt(decimal)}")


def plain_rows(rows: Iterable[Row], names: Sequence[str], separator: str, decimal: str | None) -> list[str]:
    """Return each row's numbers as Python writes them, joined by tabs. The cells are the values of `names`.

    Unless it is given, the decimal mark is the one that fits them all.
    """
    marks, texts, doubt = [decimal] if decimal else list(_NUMBER), [], None
    # Semicolons come from locales that write a thousand as 1.000.
    is_doubtful = re.compile("[,.]" if separator == ";" else ",").search
    for row in rows:
        fitting = [mark for mark in marks if all(map(_NUMBER[mark].fullmatch, row.cells))]
        if not fitting:
            raise _misfit(row, names, marks)
        marks = fitting
        texts.append("\t".join(row.cells))
        if len(marks) > 1 and not doubt and is_doubtful(texts[-1]):
            name, cell = next(pair for pair in zip(names, row.cells, strict=True) if is_doubtful(pair[1]))
            doubt = f"{row.place(name)}: {excerpt(cell)} may have a decimal mark or group thousands; set --decimal"
    if doubt and len(marks) > 1:
        raise InputError(doubt)
    return [text.translate(_PLAIN[marks[0]]) for text in texts]


def _misfit(row: Row, names: Sequence[str], marks: Sequence[str]) -> InputError:
    """Return the refusal of the cell at which the last mark stops fitting."""
    misfits = {mark: [bool(_NUMBER[mark].fullmatch(cell)) for cell in row.cells].index(False) for mark in marks}
    mark = max(marks, key=misfits.__getitem__)
    name, cell = names[misfits[mark]], row.cells[misfits[mark]]
    advice = f" with the decimal mark `{mark}`" if is_number(cell) else ""
    return InputError(f"{row.place(name)}: {excerpt(cell)} is not a number{advice}")
