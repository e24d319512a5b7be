"""The templates. They escape all text; only the pictures and the formulas, which escape their own, are markup."""

from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from census.formats.edges import name_text
from census.formats.svg import edge_style, svg
from census.formats.write import FORMATS
from census.report.statements import counted, listed
from census.store.schema import relations
from census.web.mathml import typeset
from census.web.sandbox import MAX_DOWNLOAD_ROWS

_LABELS = {
    "class_id": "class",
    "finite_to_one": "finite-to-one",
    "has_bow_free": "has bow-free",
    "has_dag": "has DAG",
    "htc": "half-trek criterion",
    "ml_degree": "ML degree",
    "num_bidirected": "bidirected edges",
    "num_directed": "directed edges",
}


def address(path: str, **parameters: Any) -> str:
    return f"{path}?{urlencode(parameters)}"


def _with_code(text: str) -> Markup:
    """Text in which `backticks` mark code."""
    parts = text.split("`")
    return Markup().join(Markup("<code>{}</code>").format(part) if i % 2 else part for i, part in enumerate(parts))


def _arrows(edges: str) -> str:
    """Edge text for display, in which no line break falls within an edge."""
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
    "label": _label,
    "listed": listed,
    "name_text": name_text,
    "typeset": typeset,
    "value": _value,
    "with_code": _with_code,
}
_TEMPLATES.globals |= {
    "address": address,
    "counted": counted,
    "download_rows": MAX_DOWNLOAD_ROWS,
    "edge_style": edge_style,
    "formats": FORMATS,
    "picture": lambda *arguments: Markup(svg(*arguments)),
    "relations": relations(),
}


def render(template: str, **context: Any) -> str:
    return _TEMPLATES.get_template(template).render(context)
