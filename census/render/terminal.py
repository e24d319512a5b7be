"""Print documents as plain text."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import zip_longest

from census.algebra.formula import Notation, renamed
from census.formats.edges import name_text
from census.render.document import (
    Block,
    Code,
    Document,
    Either,
    Items,
    Link,
    Math,
    More,
    Paragraph,
    Part,
    Styled,
    Table,
    Text,
    Verbatim,
)
from census.render.symbols import meaning

WIDTH = 100
_INDENT = "  "
# A cell that is longer than this does not widen its column.
_WIDEST_COLUMN = 40
# No line ends next to an arrow or one of lavaan's operators. No text holds the character that stands for those spaces.
_OPERATOR = re.compile(r" (<?->|=~|~~?) ")
_GLUE = "\0"


class _Readable(Notation):
    """This notation is for people to read, with a dot for a product and named parts after the formula."""

    times, power = "·", "^"

    def determinant(self, rows: Iterable[str]) -> str:
        return f"det[{'; '.join(rows)}]"

    def where(self, body: str, names: Sequence[str], parts: Sequence[str]) -> str:
        return f"{body}, with {', '.join(f'{name} = {part}' for name, part in zip(names, parts, strict=True))}"


def _spelt(names: Sequence[str], symbol: str) -> str:
    """Write a symbol as σ(a,b), λ(a->b) or the like, in the names of the variables."""
    if not (found := meaning(symbol, names)):
        return symbol
    variables = ("->" if found.directed else ",").join(map(name_text, found.variables))
    return f"{found.letter}({variables}{f'; group {found.group}' if found.group else ''})"


def line(text: Text) -> str:
    """Return the text on one line."""
    match text:
        case str():
            return text
        case Code():
            return f"`{text.text}`"
        case Math():
            return _Readable().write(renamed(text.formula.tree, partial(_spelt, text.names)))
        case Either():
            return line(text.terminal)
        case Link() | Styled() | More():
            return line(text.text)
    return "".join(map(line, text))


def _wrapped(text: str, first: str, later: str) -> list[str]:
    """Return the lines of a text, of which the first starts with `first` and the others with `later`."""
    if len(first) + len(text) <= WIDTH:
        return [(first + text).rstrip()]
    glued = _OPERATOR.sub(rf"{_GLUE}\1{_GLUE}", text)
    lines = textwrap.wrap(
        glued, WIDTH, initial_indent=first, subsequent_indent=later, break_long_words=False, break_on_hyphens=False
    )
    return [each.replace(_GLUE, " ") for each in lines]


def _table(table: Table, indent: str) -> Iterator[str]:
    rows = [list(map(line, row)) for row in (table.header, *table.rows) if row]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip_longest(*rows, fillvalue="")]
    for row in rows:
        cells = [cell.rjust(widths[i]) if i in table.numeric else cell.ljust(widths[i]) for i, cell in enumerate(row)]
        start = indent + "".join(f"{cell}  " for cell in cells[:-1])
        if len(start) <= WIDTH // 2:
            yield from _wrapped(cells[-1].rstrip(), start, " " * len(start))
        else:
            yield (start + cells[-1]).rstrip()


def _lines(block: Block, indent: str) -> Iterator[str]:
    match block:
        case Paragraph():
            yield from _wrapped(line(block.text), indent, indent)
        case Verbatim():
            yield from (indent + each for each in block.lines)
        case Table():
            yield from _table(block, indent)
        case Part():
            yield from _wrapped(line(block.heading), indent, indent + 2 * _INDENT)
            yield from (each for inner in block.blocks for each in _lines(inner, indent + _INDENT))
        case Items():
            for item in block.items:
                if isinstance(item, Block):
                    yield from _lines(item, indent + _INDENT * isinstance(item, Items))
                else:
                    yield from _wrapped(line(item), indent, indent + _INDENT)


def text(document: Document) -> str:
    """Return the document's lines, with a blank one between its outermost blocks."""
    return "\n\n".join(filter(None, ("\n".join(_lines(block, "")) for block in document)))
