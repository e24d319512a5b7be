"""A picture of a graph. An edge's status shows in its dashes and its label as well as its colour."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import Any, NamedTuple

from census.formats.builder import BOTH, FORWARD
from census.formats.edges import edge_triples
from census.formats.layout import RADIUS, Arc, Box, lay_out
from census.graph.mixed import NamedGraph

_INK = "#1f2933"
_HEAD = 10
_MARGIN = 14


class Style(NamedTuple):
    meaning: str
    colour: str
    dashes: str = "none"
    label: str = ""


def edge_style(parameter: Mapping[str, Any]) -> Style:
    """The style of an entry of a lookup's `parameters`."""
    if parameter["finite"] is False:
        return Style("not identified", "#b3261e", "2 4", "∞")
    if parameter["degree"] is None:
        return Style("undecided", "#5f6b76", "9 3 2 3", "?")
    if parameter["degree"] > 1:
        return Style(f"{parameter['degree']} values", "#8a5200", "8 4", str(parameter["degree"]))
    return Style("identified", "#0b5d8f")


def _xy(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


def _arrowhead(arc: Arc) -> tuple[str, float]:
    """The triangle at the arc's end, and the share of the arc that it covers."""
    share = min(0.3, (_HEAD - 2) / max(1, 2 * abs(arc.end - arc.control)))
    back = arc.at(1 - share) - arc.end
    back *= _HEAD / abs(back)
    corners = [arc.end, arc.end + back * (1 + 0.4j), arc.end + back * (1 - 0.4j)]
    return f'<polygon points="{" ".join(map(_xy, corners))}"/>', share


def _edge(arc: Arc, both: bool, style: Style, title: str) -> str:
    head, after = _arrowhead(arc)
    tail, before = _arrowhead(arc.between(1, 0)) if both else ("", 0)
    line = arc.between(before, 1 - after)
    return (
        f'<g class="edge" fill="{style.colour}"><title>{escape(title)}</title>'
        f'<path d="M{_xy(line.start)} Q{_xy(line.control)} {_xy(line.end)}" fill="none" stroke="{style.colour}" '
        f'stroke-width="{1.3 if both else 1.8}" stroke-dasharray="{style.dashes}"/>{head}{tail}</g>'
    )


def _text(point: complex, label: str, attributes: str) -> str:
    return f'<text x="{point.real:.1f}" y="{point.imag:.1f}" dy="0.35em" {attributes}>{escape(label)}</text>'


def _badges(arcs: list[Arc], styles: list[Style]) -> Iterator[str]:
    """The edges' labels, each slid along its edge until it is clear of the last few."""
    placed: list[complex] = []
    for arc, style in zip(arcs, styles, strict=True):
        if style.label:
            points = [arc.at(time) for time in (0.5, 0.38, 0.62, 0.27, 0.73)]
            point = max(points, key=lambda here: min([19, *(abs(here - other) for other in placed[-60:])]))
            placed.append(point)
            disc = f'cx="{point.real:.1f}" cy="{point.imag:.1f}" r="{5 + 3 * len(style.label)}"'
            yield f'<circle {disc} fill="#fff" stroke="{style.colour}"/>'
            yield _text(point, style.label, f'font-size="12" fill="{style.colour}"')


def _node(box: Box, name: str) -> str:
    corner = box.centre - complex(box.reach + RADIUS, RADIUS)
    return (
        f'<g class="node"><title>{escape(name)}</title><rect x="{corner.real:.1f}" y="{corner.imag:.1f}" '
        f'width="{2 * (box.reach + RADIUS):.1f}" height="{2 * RADIUS}" rx="{RADIUS}" fill="#fff" stroke="{_INK}" '
        f'stroke-width="1.3"/>{_text(box.centre, box.label, f"fill={_INK!r}")}</g>'
    )


def svg(named: NamedGraph, parameters: Iterable[Mapping[str, Any]] | None = None) -> str:
    """An SVG document, which can also stand inside HTML. `parameters`, from a lookup, style the edges."""
    layout, names = lay_out(named), named.names
    known = {}
    for parameter in parameters or ():
        a, b = parameter["nodes"][0], parameter["nodes"][-1]
        for key in [(a, FORWARD, b)] if parameter["kind"] == "directed" else [(a, BOTH, b), (b, BOTH, a)]:
            known[key] = edge_style(parameter)
    triples = [(names[a], arrow, names[b]) for a, arrow, b in edge_triples(named)]
    styles = [known.get(triple, Style("", _INK)) for triple in triples]
    edges = [
        _edge(arc, triple[1] == BOTH, style, ": ".join(filter(None, [" ".join(triple), style.meaning])))
        for arc, triple, style in zip(layout.arcs, triples, styles, strict=True)
    ]
    points = [box.centre + side * complex(box.reach + RADIUS, RADIUS) for box in layout.boxes for side in (-1, 1)]
    points += [arc.at(time) for arc in layout.arcs for time in (0.25, 0.5, 0.75)]
    left, top = min(point.real for point in points) - _MARGIN, min(point.imag for point in points) - _MARGIN
    width = max(point.real for point in points) + _MARGIN - left
    height = max(point.imag for point in points) + _MARGIN - top
    counts = f"{len(names)} nodes, {len(named.graph.directed)} directed and {len(named.graph.bidirected)} bidirected"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
            f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}" role="img" aria-label="Path diagram: {counts}" '
            'font-family="Helvetica, Arial, sans-serif" font-size="14" text-anchor="middle">',
            f'<rect x="{left:.0f}" y="{top:.0f}" width="{width:.0f}" height="{height:.0f}" fill="#fff"/>',
            *edges,
            *_badges(layout.arcs, styles),
            *map(_node, layout.boxes, names),
            "</svg>",
        ]
    )
