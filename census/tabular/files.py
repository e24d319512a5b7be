"""Open a table: delimited text, a workbook, an SPSS, Stata or Parquet file, or columns in memory."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from census.errors import InputError, excerpt
from census.tabular.sheet import Sheet, possible_sheets

if TYPE_CHECKING:
    import pyarrow

MAX_BYTES = 1 << 30
MAX_ROWS = 100_000_000


class Columns(NamedTuple):
    """This table has typed columns, of which `take` reads those at the given places. Its rows may have labels."""

    header: list[str]
    length: int
    take: Callable[[Sequence[int]], list[Any]]
    row_labels: Sequence[str] = ()

    def to_arrow(self) -> "pyarrow.Table":
        import pyarrow

        return pyarrow.table(self.take(range(len(self.header))), names=self.header)

    def to_sheet(self) -> Sheet:
        columns = [getattr(column, "to_pylist", column.__iter__)() for column in self.take(range(len(self.header)))]
        labels = self.row_labels or [""] * self.length
        return next(possible_sheets(_as_text([["", *self.header], *zip(labels, *columns, strict=True)]), True))


def _as_text(rows: Iterable[Iterable[Any]]) -> str:
    """Write typed cells as delimited text, so that a workbook's titles and labels are read as those of text are."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [str(cell).removesuffix(".0") if isinstance(cell, float) else cell for cell in row] for row in rows
    )
    return text.getvalue()


@contextmanager
def _read_as(kind: str) -> Iterator[None]:
    # The libraries raise many kinds of error on a damaged file.
    try:
        yield
    except Exception as error:
        raise InputError(f"it cannot be read as {kind}: {excerpt(str(error), 200)}") from error


@_read_as("a workbook")
def _workbook(content: bytes) -> list[str]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return [
        _as_text(book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False))
        for name in book.sheet_names
    ]


@_read_as("Parquet")
def _parquet(content: bytes) -> Columns:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pyarrow.BufferReader(content))
    header = file.schema_arrow.names

    @_read_as("Parquet")
    def take(wanted: Sequence[int]) -> list[Any]:
        return [file.read([header[place]], use_threads=False).column(0) for place in wanted]

    return Columns(header, file.metadata.num_rows, take)


def _statistics_file(content: bytes, kind: str) -> Columns:
    """Open an SPSS or Stata file. The values that it declares missing become None."""
    import pyreadstat

    @_read_as(kind)
    def read(**options: Any) -> Any:
        reader = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta
        return reader(io.BytesIO(content), output_format="dict", **options)

    def take(wanted: Sequence[int]) -> list[Any]:
        columns = read(usecols=[header[place] for place in wanted])[0]
        return [columns[header[place]] for place in wanted]

    about = read(metadataonly=True)[1]
    header = about.column_names
    return Columns(header, about.number_rows or len(take([0])[0]), take)


def _in_memory(data: Any) -> Columns:
    keys = data.keys() if hasattr(data, "keys") else getattr(data, "column_names", getattr(data, "columns", None))
    if keys is None:
        raise InputError("the data must be a path, or columns by name such as a dict or a data frame")
    keys = list(keys)
    try:
        (length,) = {len(data[key]) for key in keys}
    except (TypeError, ValueError) as error:
        raise InputError("the columns must be sequences of numbers, and equally long") from error
    header, first = list(map(str, keys)), data[keys[0]]
    index: Any = list(first) if isinstance(first, Mapping) else getattr(data, "index", ())
    # A data frame numbers its rows if they have no labels.
    is_labelled = len(index) and (isinstance(index[0], str) or set(map(str, index[: len(keys) + 1])) == set(header))

    def take(wanted: Sequence[int]) -> list[Any]:
        columns = (data[keys[place]] for place in wanted)
        return [list(map(column.get, index)) if isinstance(column, Mapping) else column for column in columns]

    return Columns(header, length, take, list(map(str, index)) if is_labelled else ())


def _in_file(file: IO[Any], lacking: Callable[[Sheet], int]) -> Sheet | Columns:
    # A pipe has no size to ask for.
    content = bytearray()
    while piece := file.read(1 << 24):
        content += piece.encode() if isinstance(piece, str) else piece
        if len(content) > MAX_BYTES:
            raise InputError(f"the file is over the limit of {MAX_BYTES >> 20:,} MB")
    if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        return _parquet(bytes(content))
    if content.startswith((b"$FL2", b"$FL3")):
        return _statistics_file(bytes(content), "SPSS")
    if content.startswith(b"<stata_dta>") or str(getattr(file, "name", "")).lower().endswith(".dta"):
        return _statistics_file(bytes(content), "Stata")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        sheets = list(chain.from_iterable(possible_sheets(text, True) for text in _workbook(bytes(content))))
        if len({id(sheet.text) for sheet in sheets if sheet.separator == "\t" and not lacking(sheet)}) > 1:
            raise InputError("several of the workbook's sheets have the columns; save the one that you mean by itself")
        return _best(sheets, lacking)
    try:
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(content.decode("utf-8-sig"), final=True)
    except UnicodeDecodeError as error:
        raise InputError("the file is not UTF-8 text; save it as CSV with the encoding UTF-8") from error
    return _best(possible_sheets(text), lacking)


def _best(sheets: Iterable[Sheet], lacking: Callable[[Sheet], int]) -> Sheet:
    """Return the first table that lacks no column, or else the one that is best to complain of."""
    best: tuple[tuple[int, bool, bool], Sheet] | None = None
    for sheet in sheets:
        if not (count := lacking(sheet)):
            return sheet
        faults = count, len(sheet.header) < 2 or sheet.header[0].startswith("#"), sheet.separator == " "
        best = (faults, sheet) if not best or faults < best[0] else best
    if not best:
        raise InputError("the file is empty, or has no header")
    return best[1]


@contextmanager
def open_table(source: Any, lacking: Callable[[Sheet], int]) -> Iterator[Sheet | Columns]:
    """Open a path, a file or columns by name. A refusal raised meanwhile gets the path put before it.

    `lacking` counts the columns that the caller misses in a table, which tells the header from a title.
    """
    is_path = isinstance(source, str | os.PathLike)
    try:
        if is_path:
            with Path(source).open("rb") as file:
                table = _in_file(file, lacking)
        else:
            is_file = isinstance(source, io.IOBase)
            table = _in_file(source, lacking) if is_file else _in_memory(source)
        if isinstance(table, Columns) and table.length > MAX_ROWS:
            raise InputError(f"the table is over the limit of {MAX_ROWS:,} rows")
        yield table
    except (InputError, OSError, UnicodeError) as error:
        raise InputError(f"{source}: " * is_path + str(getattr(error, "strerror", None) or error)) from error
