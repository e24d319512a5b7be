"""Draw a model as SVG. A parameter's status shows in its dashes and its badge as well as its colour."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any, NamedTuple

from census.formats.builder import BOTH, FORWARD
from census.formats.edges import edge_triples
from census.formats.layout import LINE_HEIGHT, Box, Curve, Layout, lay_out, text_width, written_values
from census.graph.mixed import NamedGraph
from census.model.table import Model

_INK = "#1f2933"
_HEAD = 10
_MARGIN = 16
_ARROWS = {"directed": FORWARD, "bidirected": BOTH}

Triple = tuple[int, str, int]


class Style(NamedTuple):
    meaning: str
    colour: str
    dashes: str = "none"
    label: str = ""


PLAIN, FIXED = Style("", _INK), Style("fixed", "#56626d")


def edge_style(parameter: Mapping[str, Any]) -> Style:
    """Return the style of an entry of a lookup's `parameters`."""
    if parameter["finite"] is False:
        return Style("not identified", "#b3261e", "2 4", "∞")
    if parameter["degree"] is None:
        return Style("undecided", "#5f6b76", "9 3 2 3", "?")
    if parameter["degree"] > 1:
        return Style(f"{parameter['degree']} values", "#8a5200", "8 4", str(parameter["degree"]))
    return Style("identified", "#0b5d8f")


def _styles(model: Model, parameters: Iterable[Mapping[str, Any]]) -> dict[Triple, Style]:
    """Return each edge's style. With several groups it is that of the parameter with the most values."""
    nodes = {name: node for node, name in enumerate(model.names)}
    styles = {}
    for parameter in sorted(parameters, key=lambda each: (each["finite"] is False, not each["degree"], each["degree"])):
        if arrow := _ARROWS.get(parameter["kind"]):
            a, b = (nodes[name] for name in parameter["nodes"])
            styles[(b, arrow, a) if arrow == BOTH and b < a else (a, arrow, b)] = edge_style(parameter)
    return styles


def edge_values(model: Model) -> dict[Triple, str]:
    """Return what is written on each edge that is fixed or tied."""
    return {(a, _ARROWS[kind], b): text for (kind, (a, b)), text in written_values(model).items() if a != b}


def _xy(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


def _arrowhead(points: list[complex]) -> str:
    """Return a triangle for the end of a curve, and draw the curve's last point back into it."""
    back = Curve(tuple(points[-4:])).at(0.9) - points[-1] or 1
    tip, back = points[-1], back * _HEAD / abs(back)
    points[-1] += 0.7 * back
    return f'<polygon points="{" ".join(map(_xy, [tip, tip + back * (1 + 0.4j), tip + back * (1 - 0.4j)]))}"/>'


def _edge(curve: Curve, both: bool, style: Style, title: str) -> str:
    points = list(curve.points)
    heads = _arrowhead(points)
    points.reverse()
    heads += _arrowhead(points) if both else ""
    return (
        f'<g class="edge" fill="{style.colour}"><title>{escape(title)}</title>'
        f'<path d="M{_xy(points[0])} C{" ".join(map(_xy, points[1:]))}" fill="none" stroke="{style.colour}" '
        f'stroke-width="{1.3 if both else 1.8}" stroke-dasharray="{style.dashes}"/>{heads}</g>'
    )


def _text(point: complex, label: str, attributes: str = "") -> str:
    return f'<text x="{point.real:.1f}" y="{point.imag:.1f}" dy="0.35em"{attributes}>{escape(label)}</text>'


def _rectangle(centre: complex, corner: complex, rounding: int, stroke: str) -> str:
    return (
        f'<rect x="{(centre - corner).real:.1f}" y="{(centre - corner).imag:.1f}" width="{2 * corner.real:.1f}" '
        f'height="{2 * corner.imag:.1f}" rx="{rounding}" fill="#fff" stroke="{stroke}"/>'
    )


def _badges(curves: list[Curve], styles: list[Style], values: list[str]) -> Iterator[str]:
    """Yield a square for each value and a disc for each status. Each slides along its edge, clear of the last few."""
    placed: list[complex] = []
    for number, (curve, style, value) in enumerate(zip(curves, styles, values, strict=True)):
        for label, rounding in (value, 0), (style.label, 9):
            if label:
                points = [curve.at(time) for time in (0.5, 0.36, 0.64, 0.25, 0.75)]
                point = max(points, key=lambda here: min([21, *(abs(here - other) for other in placed[-60:])]))
                placed.append(point)
                outline = _rectangle(point, complex(4.5 + 0.45 * text_width(label), 8.5), rounding, style.colour)
                text = _text(point, label, f' font-size="12" fill="{style.colour}"')
                yield f'<g class="badge" data-edge="{number}">{outline}{text}</g>'


def _node(box: Box, name: str, role: str) -> str:
    outline = _rectangle(box.centre, box.corner, 2, _INK)
    if box.latent:
        radii = f'rx="{box.corner.real:.1f}" ry="{box.corner.imag:.1f}"'
        outline = (
            f'<ellipse cx="{box.centre.real:.1f}" cy="{box.centre.imag:.1f}" {radii} fill="#fff" stroke="{_INK}"/>'
        )
    top = box.centre - 0.5j * LINE_HEIGHT * (len(box.lines) + bool(box.note) - 1)
    texts = [_text(top + 1j * LINE_HEIGHT * row, line) for row, line in enumerate(box.lines)]
    if box.note:
        texts.append(_text(top + 1j * LINE_HEIGHT * len(box.lines), box.note, ' font-size="11"'))
    if role:
        above = box.centre - 1j * (box.corner.imag + 8)
        texts.append(
            _text(above, role, ' font-size="11" font-weight="bold" stroke="#fff" paint-order="stroke" stroke-width="4"')
        )
    return f'<g class="node" stroke-width="1.3"><title>{escape(name)}</title>{outline}{"".join(texts)}</g>'


def svg(
    model: Model | NamedGraph, parameters: Iterable[Mapping[str, Any]] | None = None, layout: Layout | None = None
) -> str:
    """Return an SVG document, which can also stand inside HTML. `parameters`, from a lookup, style the edges."""
    model = model if isinstance(model, Model) else Model.from_graph(model)
    layout, names, triples = layout or lay_out(model), model.names, list(edge_triples(model))
    known, values = _styles(model, parameters or ()), edge_values(model)
    free = {(cell.nodes[0], cell.kind == "bidirected", cell.nodes[1]) for cell in model.cells if cell.fixed is None}
    styles = [known.get((a, arrow, b), PLAIN if (a, arrow == BOTH, b) in free else FIXED) for a, arrow, b in triples]
    edges = [
        _edge(curve, arrow == BOTH, style, f"{names[a]} {arrow} {names[b]}: {style.meaning}".removesuffix(": "))
        for curve, (a, arrow, b), style in zip(layout.curves, triples, styles, strict=True)
    ]
    roles = dict.fromkeys(model.roles.adjusted or (), "adjusted")
    roles |= dict.fromkeys(model.roles.exposures, "exposure") | dict.fromkeys(model.roles.outcomes, "outcome")
    points = [box.centre + side * (box.corner + 10 * bool(roles)) for box in layout.boxes for side in (-1, 1)]
    points += [curve.at(step / 8) for curve in layout.curves for step in range(1, 8)]
    left, top = min(point.real for point in points) - _MARGIN, min(point.imag for point in points) - _MARGIN
    width = max(point.real for point in points) + _MARGIN - left
    height = max(point.imag for point in points) + _MARGIN - top
    counts = (
        f"{model.n} variables, {len(model.diagram.directed)} directed and {len(model.diagram.bidirected)} bidirected"
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}" role="img" '
            f'aria-label="Path diagram: {counts} edges" '
            f'font-family="Helvetica, Arial, sans-serif" font-size="14" text-anchor="middle" fill="{_INK}">',
            f'<rect x="{left:.0f}" y="{top:.0f}" width="{width:.0f}" height="{height:.0f}" fill="#fff"/>',
            *edges,
            *_badges(layout.curves, styles, [values.get(triple, "") for triple in triples]),
            *(_node(box, names[node], roles.get(node, "")) for node, box in enumerate(layout.boxes)),
            "</svg>",
        ]
    )
