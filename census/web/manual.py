"""Pages about the census as a whole: the manual, what is covered, and how to cite it."""

import re
from itertools import pairwise
from pathlib import Path

import yaml
from markdown_it import MarkdownIt
from markupsafe import Markup

from census.resources import CITATION, DOCS
from census.store.manifest import Manifest
from census.web.lookups import Site
from census.web.render import render


def files() -> dict[str, Path]:
    """Each file of the manual by its address. No other path is ever opened."""
    return {
        path.relative_to(DOCS).as_posix(): path
        for path in sorted([*DOCS.glob("*.md"), *DOCS.glob("*.svg"), *DOCS.glob("*.png"), *DOCS.glob("examples/*.*")])
    }


def _title(path: Path) -> str:
    return path.read_text("utf-8").partition("\n")[0].lstrip("# ")


def titles() -> dict[str, str]:
    return {name: _title(path) for name, path in files().items() if path.suffix == ".md"}


def markdown_page(path: Path) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(path.read_text("utf-8"))
    for token, inner in pairwise(tokens):
        if token.type == "heading_open":  # the anchors that GitHub gives, which links between pages rely on
            token.attrSet("id", re.sub(r"[^\w\- ]", "", inner.content.lower()).replace(" ", "-"))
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
