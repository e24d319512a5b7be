"""A document is what a report says. `terminal` and `html` both print it, so each sentence is written once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeAlias

from census.algebra.formula import Formula


@dataclass
class Code:
    """This text is something to type, such as an option or a line of a model."""

    text: str


@dataclass
class Math:
    """In this formula the symbols `s_i_j`, `l_i_j`, ... refer to the variables `names`, counted from 1."""

    formula: Formula
    names: Sequence[str]


@dataclass
class Link:
    """This text leads to an address of the explorer. A terminal or a notebook shows the text alone."""

    text: "Text"
    address: str


@dataclass
class Styled:
    """This text has a CSS class: `strong`, or a verdict's `good`, `partial`, `bad` or `unknown`."""

    text: "Text"
    style: str


@dataclass
class Either:
    """A terminal or notebook gets the first wording. A web page, where no option can be typed, gets the second."""

    terminal: "Text"
    page: "Text"


@dataclass
class More:
    """A list leaves out `count` items, which the option `where` shows."""

    count: int
    where: str

    @property
    def text(self) -> "Text":
        return f"and {self.count:,} more in ", Code(self.where)


# A plain string is never markup, so it may hold a user's names. A sequence is its pieces, one after the other.
Text: TypeAlias = "str | Code | Math | Link | Styled | Either | More | Sequence[Text]"


@dataclass
class Paragraph:
    text: Text


@dataclass
class Verbatim:
    """These lines are never broken, since a program may read them."""

    lines: Sequence[str]


@dataclass
class Items:
    """The items form a list. An item may be a block, such as a further list."""

    items: "Sequence[Text | Block]"


@dataclass
class Table:
    """`numeric` has the positions of the columns that are aligned to the right."""

    rows: Sequence[Sequence[Text]]
    header: Sequence[Text] = ()
    numeric: Sequence[int] = ()


@dataclass
class Part:
    """A part is a heading with its blocks. On a page, `anchor` is its id, and a `folded` part starts closed."""

    heading: Text
    blocks: "Sequence[Block]"
    anchor: str | None = None
    folded: bool = False


Block: TypeAlias = Paragraph | Verbatim | Items | Table | Part
Document: TypeAlias = Iterable[Block]


def joined(pieces: Iterable[Text], separator: str = ", ") -> list[Text]:
    """Put `separator` between the pieces, but a comma before the count that ends a list that was cut."""
    return [each for piece in pieces for each in (", " if isinstance(piece, More) else separator, piece)][1:]


def rest_option(full: bool) -> str:
    """Return the option that shows what the full report, or the short one, leaves out of a list."""
    return "--json" if full else "--full"


def cut(items: Sequence[Text], shown: int, total: int | None = None, where: str = "--json") -> list[Text]:
    """Return the first `shown` items, and then one that counts the rest of `total` and says `where` they are."""
    kept = list(items[:shown])
    rest = (len(items) if total is None else total) - len(kept)
    return [*kept, More(rest, where)] if rest > 0 else kept


def one_line(lead: str, items: Sequence[str], room: int = 98) -> Text:
    """Return `lead` and as many of the items as fit in `room` characters, with a count of the rest."""
    if len(lead + ", ".join(items)) <= room:
        return lead, joined(items)
    ends = accumulate(len(item) + 2 for item in items)
    shown = sum(len(lead) + end + len("and 100 more in `--full`") <= room for end in ends)
    return lead, joined(cut(items, max(shown, 1), where="--full"))
