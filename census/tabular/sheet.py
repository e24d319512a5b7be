"""Read delimited text as people save it, with any separator and with titles, empty rows and comments.

Only the caller knows what its header looks like, so it chooses among `possible_sheets`.
"""

import csv
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from census.errors import InputError, excerpt

if TYPE_CHECKING:
    import pyarrow

HEADER_LINES = 100
MAX_LINE_LENGTH = 1_000_000

_LINE = re.compile(r".*\n|.+")
_FILLED_LINE = re.compile(r'(?m)^[ \t,;|"]*+.++\n?')
_EMPTY_LINE = re.compile(r'(?m)^[ \t,;|"]*+\n')


class Row(NamedTuple):
    """These are the trimmed cells of the row that starts in the given line of the file."""

    line: int
    cells: list[str]

    def place(self, variable: str) -> str:
        return f"line {self.line}, column {excerpt(variable)}"


@dataclass(frozen=True)
class Sheet:
    """This table's header takes up text[start:stop], which is line number `line`.

    The text of a `typed` table was written here from cells, so the user's decimal mark does not apply to it.
    """

    text: str
    start: int
    stop: int
    line: int
    separator: str
    header: list[str]
    typed: bool = False

    @property
    def above(self) -> str:
        """Return the text above the header, such as a title."""
        return self.text[: self.start].strip(' \t\n,;|"')

    def rows(self) -> Iterator[Row]:
        """Yield the rows below the header, but for empty ones and comments."""
        pending: list[str] = []

        def lines() -> Iterator[str]:
            for found in _LINE.finditer(self.text, self.stop):
                pending.append(_short(found, line))
                yield found[0]

        line = self.line + 1
        try:
            for cells in _reader(lines(), self.separator):
                if len(pending) > 1:
                    # A stray quote would swallow rows unnoticed, so a row of several lines must be well formed.
                    next(_reader(pending, self.separator, strict=True))
                cells = list(map(str.strip, cells))
                if any(cells) and not (
                    cells[0].startswith(("#", "```")) and not any(cells[len(self.header) - 1 :][:1])
                ):
                    yield Row(line, cells)
                line += len(pending)
                pending.clear()
        except csv.Error as error:
            raise InputError(
                f"line {line} starts a cell that is too long or badly closed; is a quote left open?"
            ) from error

    @cached_property
    def has_row_names(self) -> bool:
        """Say whether every row has a first cell without a header, as R writes them.

        A separator that ends every line also adds a cell, but leaves the last ones all empty.
        """
        longer, filled = 0, False
        for line, cells in self.rows():
            if len(cells) == len(self.header) + 1:
                longer, filled = longer + 1, filled or bool(cells[-1])
            elif filled and longer > 1:
                raise InputError(
                    f"line {line} has {len(cells)} cell{'s' * (len(cells) != 1)}, "
                    f"but the rows above it have a row name and {len(self.header)} more"
                )
            else:
                return False
        return filled

    def to_arrow(self) -> "pyarrow.Table":
        """Return the columns as text. Arrow splits millions of rows many times faster than `rows` does."""
        import pyarrow
        from pyarrow import csv as arrow_csv

        names = [""] * (self.separator.isspace() and self.has_row_names) + self.header
        # Arrow's threads abort the process if they still hold a Python object at exit, so the text is copied.
        body = pyarrow.scalar(_EMPTY_LINE.sub("", self.text[self.stop :] + "\n") + "\n", pyarrow.large_string())
        return arrow_csv.read_csv(
            pyarrow.BufferReader(body.as_buffer()),
            arrow_csv.ReadOptions(column_names=names),
            arrow_csv.ParseOptions(delimiter=self.separator, newlines_in_values=True),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.string())),
        )


def _short(found: re.Match[str], line: int) -> str:
    if found.end() - found.start() > MAX_LINE_LENGTH:
        raise InputError(f"line {line} is over the limit of {MAX_LINE_LENGTH:,} characters")
    return found[0]


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    lines = (line.replace("\xa0", " ").strip() for line in lines) if separator == " " else lines
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def possible_sheets(text: str, typed: bool = False) -> Iterator[Sheet]:
    """Yield a table for each line near the top as its header, and each separator. Lines must end in a line feed.

    Those with spaces between their cells come last, as a space splits a title into words that might be names.
    """
    for separators in (";\t|,", " "):
        line, counted = 1, 0
        for found in islice(_FILLED_LINE.finditer(text), HEADER_LINES):
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            for separator in separators:
                try:
                    header = [cell.strip() for cell in next(_reader([_short(found, line)], separator), [])]
                except csv.Error:
                    continue
                # A line without any separator is a table of one column, which is offered once.
                if len(header) > 1 or (header and separator == "," and not re.search("[;\t|]", found[0].strip())):
                    yield Sheet(text, found.start(), found.end(), line, separator, header, typed)


def folded(label: str) -> str:
    """Return a label without regard to its letter case, or to how its accents are encoded."""
    return unicodedata.normalize("NFC", label).casefold()


def places(labels: Sequence[str], names: Sequence[str]) -> list[list[int]]:
    """Find each name among the labels: as it is spelled, or else in a letter case that no other name claims."""
    claims = Counter(map(folded, names))
    exact, alike = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for place, label in enumerate(labels):
        if claimed := claims.get(folded(label)):
            exact[label].append(place)
            alike[folded(label)] += [place] * (claimed == 1)
    return [exact[name] or alike[folded(name)] for name in names]


def columns_of(labels: Sequence[str], names: Sequence[str]) -> list[int]:
    """Return the place of each name among the labels of a table's columns."""
    found = places(labels, names)
    if absent := [name for name, where in zip(names, found, strict=True) if not where]:
        raise InputError(
            f"there is no column {excerpt(', '.join(absent))} in the header {excerpt(', '.join(labels))}; "
            "columns are matched to the model's variables by name"
        )
    for name, where in zip(names, found, strict=True):
        if len(where) > 1:
            raise InputError(f"columns {where[0] + 1} and {where[1] + 1} are both called {excerpt(name)}")
    return [where[0] for where in found]
