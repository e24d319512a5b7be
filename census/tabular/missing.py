"""Find codes such as 999 that stand for a missing value: those that the user declares, and those that look like one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from census.errors import InputError, excerpt

_POSITIVE = [int(f"{digit}" * length) for digit in (6, 7, 8, 9) for length in range(2, 10)]
_POSITIVE += [10**length - less for length in range(2, 10) for less in (2, 3, 4)] + [8, 9]
_DECIMAL = [sign * code for sign in (1, -1) for code in (99.9, 99.99, 999.9, 999.99)]
_CONVENTIONAL = np.array(sorted({*_POSITIVE, *(-code for code in _POSITIVE), *_DECIMAL, -1, -7}))
# Fewer values than this say too little about a column's range to expose a code of one digit.
_ENOUGH = 10


class MissingCodes(NamedTuple):
    """`codes` are pairs of a column, or "" for all, and a code. Other values are trusted if the user said `none`."""

    codes: tuple[tuple[str, str], ...] = ()
    trusted: bool = False

    @classmethod
    def read(cls, given: str | float | Iterable[str | float] | None) -> "MissingCodes":
        """Read codes such as `999,-99`, or `age=99` for one column."""
        if given is None:
            return cls()
        items = given if isinstance(given, Iterable) and not isinstance(given, str) else str(given).split(",")
        pairs = [(column.strip(), code.strip()) for column, _, code in (str(item).rpartition("=") for item in items)]
        codes = tuple(pair for pair in pairs if pair[1].casefold() != "none")
        return cls(codes, len(codes) < len(pairs))

    @property
    def words(self) -> set[str]:
        """Return the codes that are not numbers, such as `refused`."""
        return {code for _, code in self.codes if np.isnan(number_or_nan(code))}

    def blank(self, values: np.ndarray, names: Sequence[str]) -> None:
        """Put NaN in place of the declared codes, and refuse a conventional code that is far outside its column."""
        for column, name in zip(values.T, names, strict=True):
            declared = [number_or_nan(code) for where, code in self.codes if where.casefold() in ("", name.casefold())]
            # Stata and Parquet often hold a code such as 99.9 in single precision.
            for code in {*(code for code in declared if abs(code) < 1e6), *_DECIMAL}:
                column[column == float(np.float32(code))] = code
            column[(column[:, None] == declared).any(axis=1)] = np.nan
        suspects = {} if self.trusted else {name: _suspects(values[:, i]) for i, name in enumerate(names)}
        if codes := sorted({code for found in suspects.values() for code in found}):
            name = next(name for name, found in suspects.items() if found)
            column = values[:, names.index(name)]
            others = column[~np.isin(column, codes)]
            given = [f"{where}={code}" if where else code for where, code in self.codes]
            raise InputError(
                f"{suspects[name][0]:.10g} in the column {excerpt(name)} looks like a code for a missing value, as the "
                f"others lie from {np.nanmin(others):.4g} to {np.nanmax(others):.4g}. Give --missing "
                f"{','.join([*given, *(f'{code:.10g}' for code in codes)])} to leave such rows out, or --missing "
                f"{','.join([*given, 'none'])} if it is a real value"
            )


def number_or_nan(code: str) -> float:
    with suppress(ValueError):
        return float(code)
    return np.nan


@np.errstate(all="ignore")
def _suspects(column: np.ndarray) -> list[float]:
    """Return the conventional codes that a gap separates from the column's other values."""
    is_code = _CONVENTIONAL.take(_CONVENTIONAL.searchsorted(column), mode="clip") == column
    others, suspects = column[~is_code & ~np.isnan(column)], []
    if len(others) < 3:
        return []
    counts, centre = Counter(column[is_code].tolist()), others.mean()
    # A code near the other values is one of them, and may in turn be near a code further out.
    for code, count in sorted(counts.items(), key=lambda found: abs(found[0] - centre)):
        gap = max(others.min() - code, code - others.max())
        # One value may stray further than several equal ones do.
        far = gap > others.std() * max(1, 2.5 / count) or code < 0 <= others.min() and count > 1
        if abs(code) < 10:
            far = far and len(others) >= _ENOUGH and others.std() > 0 and gap >= (2 if code < 0 else 3) + (count == 1)
        if far or (code <= -99 and others.min() >= 0 and len(others) >= _ENOUGH):
            suspects.append(code)
        else:
            others = np.append(others, np.full(count, code))
    return suspects
