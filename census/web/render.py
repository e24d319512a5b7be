"""Fill in the templates. They escape all text; only pictures and documents, which escape their own, are markup."""

from dataclasses import is_dataclass, replace
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from census.formats.layout import lay_out
from census.formats.svg import edge_style, svg
from census.formats.write import FORMATS
from census.render.document import Code, Document, Math, Paragraph, Text
from census.render.html import html, inline
from census.report.statements import counted
from census.store.schema import relations
from census.web.sandbox import MAX_DOWNLOAD_ROWS

_LONGEST_NAME = 14
_LABELS = {
    "class_id": "class",
    "explained_by": "kind of constraint",
    "finite_to_one": "finite-to-one",
    "has_bow_free": "has bow-free",
    "has_dag": "has DAG",
    "htc": "half-trek criterion",
    "lf_htc": "latent-factor criterion",
    "num_loadings": "loadings",
    "lower_bound": "ML degree, at least",
    "members": "graphs up to relabelling",
    "labelled_members": "labelled graphs",
    "ml_degree": "ML degree",
    "num_bidirected": "bidirected edges",
    "num_directed": "directed edges",
}


def address(path: str, **parameters: Any) -> str:
    return f"{path}?{urlencode(parameters)}"


def page_of(column: str) -> str | None:
    """Return the start of the address for an id in a column of this name, if the column holds ids."""
    if column.endswith(("class_id", "supermodel_id", "submodel_id")) and column != "model_class_id":
        return "/class/"
    return "/graph/" if column in ("id", "representative", "example") else None


def _with_code(message: str) -> Text:
    """Return a message, in which `backticks` mark code, as the text of a document."""
    return [Code(part) if place % 2 else part for place, part in enumerate(message.split("`"))]


def _document(blocks: Document) -> Markup:
    """Return a document's HTML. In its formulas, numbers stand for names that would make them too wide to read."""
    numbers: dict[str, str] = {}

    def for_page(part: Any) -> Any:
        if isinstance(part, Math):
            numbers.update({name: f"#{node}" for node, name in enumerate(part.names, 1) if len(name) > _LONGEST_NAME})
            return Math(part.formula, [numbers.get(name, name) for name in part.names])
        if is_dataclass(part) and not isinstance(part, type):
            return replace(part, **{name: for_page(value) for name, value in vars(part).items()})
        if isinstance(part, list | tuple):
            return list(map(for_page, part))
        # The notes of readers are messages, like their refusals.
        return _with_code(part) if isinstance(part, str) and part.startswith(("Note: ", "Note on ")) else part

    shown = list(map(for_page, blocks))
    key = Paragraph(f"In formulas, {', '.join(f'{number} is {name}' for name, number in numbers.items())}.")
    return Markup(html([key] * bool(numbers) + shown))


def _arrows(edges: str) -> str:
    """Return edge text for display, in which no line break falls within an edge."""
    return edges.replace(" <-> ", "\xa0↔\xa0").replace(" -> ", "\xa0→\xa0")


def _label(column: str) -> str:
    return _LABELS.get(column, column.replace("_", " "))


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else str(value)


_TEMPLATES = Environment(
    loader=PackageLoader("census.web"), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.filters |= {
    "arrows": _arrows,
    "inline": lambda text: Markup(inline(text)),
    "label": _label,
    "value": _value,
    "with_code": lambda message: Markup(inline(_with_code(message), links=False)),
}
_TEMPLATES.globals |= {
    "address": address,
    "counted": counted,
    "document": _document,
    "download_rows": MAX_DOWNLOAD_ROWS,
    "edge_style": edge_style,
    "formats": FORMATS,
    "thumbnail": lambda model: Markup(svg(model, layout=lay_out(model, on_circle=True))),
    "page_of": page_of,
    "picture": lambda *arguments: Markup(svg(*arguments)),
    "relations": relations(),
}


def render(template: str, **context: Any) -> str:
    return _TEMPLATES.get_template(template).render(context)
