"""Make the pages about the census as a whole: the manual, what is covered, and how to cite it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from census.resources import CITATION, DOCS
from census.store.manifest import Manifest
from census.store.queries import saved_queries
from census.web.lookups import Site
from census.web.render import page_of, render

# The pages for applied users come first, as in the README.
_READING_ORDER = (
    *("applied", "formats", "models", "adjustment", "fitting", "constraints", "parameters", "web", "python"),
    *("research", "findings", "criteria", "ideals", "real", "likelihood", "schema", "storage", "methods", "survey"),
    *("clusters", "benchmarks", "architecture"),
)


def files() -> dict[str, Path]:
    """Return each file of the manual by its address. No other path is ever opened."""
    return {
        path.relative_to(DOCS).as_posix(): path
        for path in sorted([*DOCS.glob("*.md"), *DOCS.glob("*.svg"), *DOCS.glob("*.png"), *DOCS.glob("examples/*.*")])
    }


def _title(path: Path) -> str:
    return path.read_text("utf-8").partition("\n")[0].lstrip("# ")


def titles() -> dict[str, str]:
    return {f"{page}.md": _title(DOCS / f"{page}.md") for page in _READING_ORDER}


def examples() -> list[str]:
    return [name.removeprefix("examples/") for name in files() if name.startswith("examples/")]


def _linked(code: str, addresses: dict[str, str]) -> str:
    """Return code as HTML, in which each word that has an address is a link."""
    words = re.split(r"([\w./]+)", code)
    link = Markup('<a href="{}">{}</a>')
    return Markup().join(link.format(addresses[word], word) if word in addresses else word for word in words)


def _addresses() -> dict[str, str]:
    """Return the address of each saved query and each file of the tutorials, by the name that the manual uses."""
    found = {query.name: f"/sql?saved={query.name}#results" for query in saved_queries()}
    found |= {folder + name: f"/manual/examples/{name}" for name in examples() for folder in ("", "docs/examples/")}
    return found | {"docs/examples/": "/manual#examples"}


def markdown_page(path: Path) -> str:
    markdown, addresses = MarkdownIt("commonmark", {"html": False}).enable("table"), _addresses()
    tokens = markdown.parse(path.read_text("utf-8"))
    columns: list[str] = []
    for token, inner in pairwise(tokens):
        if token.type == "heading_open":  # These are GitHub's anchors, which links between pages rely on.
            token.attrSet("id", re.sub(r"[^\w\- ]", "", inner.content.lower()).replace(" ", "-"))
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # A wide table can then be scrolled from the keyboard.
            columns = []
        elif token.type == "th_open":
            columns.append(inner.content.replace(" ", "_"))
        elif token.type == "td_open":
            columns.append(column := columns.pop(0))
            # The ids of graphs with factors have no pages.
            if inner.content.isdigit() and {"factors", "observed"}.isdisjoint(columns) and (page := page_of(column)):
                inner.children = markdown.parseInline(f"[{inner.content}]({page}{inner.content})")[0].children

    def code(renderer: object, tokens: Sequence[Token], place: int, *options: object) -> str:
        token, in_link = tokens[place], place and tokens[place - 1].type == "link_open"
        text = f"<code>{_linked(token.content, {} if in_link else addresses)}</code>"
        return f'<pre tabindex="0">{text}</pre>' if token.type == "fence" else text

    markdown.add_render_rule("code_inline", code)
    markdown.add_render_rule("fence", code)
    body = Markup(markdown.renderer.render(tokens, markdown.options, {}))
    return render("manual.html", title=_title(path), body=body)


def completeness_page(site: Site) -> str:
    tables: dict[str, dict[int, dict]] = {}
    for row in site.census.select("FROM completeness ORDER BY table_name <> 'graphs', table_name, nodes"):
        tables.setdefault(row["table_name"], {})[row["nodes"]] = row
    sizes = sorted({nodes for rows in tables.values() for nodes in rows})
    return render("completeness.html", tables=tables, sizes=sizes)


def citation_page(manifest: Manifest) -> str:
    source = CITATION.read_text("utf-8")
    citation = yaml.safe_load(source)
    authors = [
        author.get("name") or f"{author.get('given-names', '')} {author['family-names']}".strip()
        for author in citation["authors"]
    ]
    year = str(citation.get("date-released", ""))[:4]
    return render("cite.html", citation=citation, authors=authors, year=year, source=source, manifest=manifest)
