"""Print documents as HTML, for the explorer's pages and for notebooks. All text is escaped."""

from collections.abc import Sequence
from html import escape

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
    Styled,
    Table,
    Text,
    Verbatim,
)
from census.render.mathml import Typesetter
from census.render.terminal import line

# A formula of more characters than the first reads better as folded text; past the second it is left to the JSON.
_TYPESET, _FOLDED = 1200, 20_000
_ON_PAGES = {"--json": Link("the JSON", "#json"), "--full": Link("the full report", "#algebra")}


def _formula(math: Math, on_page: bool) -> str:
    length = len(math.formula.text)
    if length > _FOLDED:
        return f"<em>{length:,} characters: see the JSON</em>"
    if length > _TYPESET:
        return (
            f"<details><summary>A formula of {length:,} characters</summary><code>{escape(line(math))}</code></details>"
        )
    # A page's script shows the plain form, which can wrap, where the typeset one is too wide.
    plain = f" data-text='{escape(line(math))}'" if on_page else ""
    return f"<span class='formula'{plain}>{Typesetter(math.names).lines(math.formula.tree)}</span>"


def inline(text: Text, links: bool = True) -> str:
    match text:
        case str():
            return escape(text)
        case Either():
            return inline(text.page if links else text.terminal, links)
        case Code() if links and text.text in _ON_PAGES:
            return inline(_ON_PAGES[text.text])
        case Code():
            return f"<code>{escape(text.text)}</code>"
        case More():
            return inline(text.text, links)
        case Math():
            return _formula(text, links)
        case Link():
            inner = inline(text.text, links)
            return f'<a href="{escape(text.address)}">{inner}</a>' if links else inner
        case Styled():
            tag = "strong" if text.style == "strong" else "span"
            return f'<{tag} class="{escape(text.style)}">{inline(text.text, links)}</{tag}>'
    return "".join(inline(piece, links) for piece in text)


def _row(cells: Sequence[Text], tag: str, numeric: Sequence[int], links: bool) -> str:
    opening = f"<{tag}>", f"<{tag} class='number'>"
    return (
        f"<tr>{''.join(f'{opening[i in numeric]}{inline(cell, links)}</{tag}>' for i, cell in enumerate(cells))}</tr>"
    )


def _block(block: Block, level: int, links: bool) -> str:
    match block:
        case Paragraph():
            return f"<p>{inline(block.text, links)}</p>"
        case Items():
            items = (_block(x, level, links) if isinstance(x, Block) else inline(x, links) for x in block.items)
            return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"
        case Verbatim():
            return "<pre>" + escape("\n".join(block.lines)) + "</pre>"
        case Table():
            header = f"<thead>{_row(block.header, 'th', block.numeric, links)}</thead>" if block.header else ""
            body = "".join(_row(row, "td", block.numeric, links) for row in block.rows)
            return f"<table>{header}<tbody>{body}</tbody></table>"
    outer, title = ("details", "summary") if block.folded else ("section", f"h{min(level, 6)}")
    anchor = f' id="{escape(block.anchor)}"' if block.anchor else ""
    heading = f"<{title}>{inline(block.heading, links)}</{title}>"
    return f"<{outer}{anchor}>{heading}{html(block.blocks, level + 1, links)}</{outer}>"


def html(document: Document, level: int = 2, links: bool = True) -> str:
    """Return the document with outermost headings of this `level`. Outside the explorer, `links` lead nowhere."""
    return "\n".join(_block(block, level, links) for block in document)
