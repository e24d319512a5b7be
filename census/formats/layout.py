"""Decide where a drawing puts nodes and edges, in pixels with y downwards.

A small mixed graph stands on a circle, in the order with the fewest crossings. Graphviz places other models in rows,
causes before effects. An edge is a flat arc; where no arc keeps clear of the nodes, Graphviz finds a way round them.
"""

import cmath
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, count, permutations, product
from typing import Any

from census.formats.builder import BOTH
from census.formats.edges import edge_triples
from census.graph.mixed import MixedGraph
from census.model.table import Kind, Model

LINE_HEIGHT = 16
_LINE_LETTERS, _MOST_LINES = 16, 3
_CIRCLE_NODES = 6
_PAGE_WIDTH = 900
_POINTS_PER_INCH = 72
# Past these sizes no drawing is legible, and the time to find rows, clear arcs or detours would grow steeply.
_ROW_EDGES, _CLEAR_EDGES, _DETOUR_NODES = 600, 1000, 150
_CLEARANCE = 9
_CELL = 32


@dataclass(frozen=True)
class Box:
    """A box is a node's outline, an oval if it is latent. `corner` leads from the centre to the lower right."""

    lines: tuple[str, ...]
    note: str
    latent: bool
    corner: complex
    centre: complex = 0j

    @property
    def hull(self) -> complex:
        """Return the corner that Graphviz keeps edges away from. It takes an oval for a slightly larger polygon."""
        return self.corner * (1 + 0.09 * self.latent)

    def distance(self, point: complex) -> float:
        """Return about how far the point is outside the outline. Inside, that is negative."""
        offset = point - self.centre
        if not self.latent:
            return max(abs(offset.real) - self.corner.real, abs(offset.imag) - self.corner.imag)
        radii = math.hypot(offset.real / self.corner.real, offset.imag / self.corner.imag)
        return (radii - 1) * self.corner.imag


@dataclass(frozen=True)
class Curve:
    """A curve is made of cubic Bézier pieces: a start, and then two control points and an end for each piece."""

    points: tuple[complex, ...]

    def at(self, time: float) -> complex:
        pieces = len(self.points) // 3
        piece = min(int(time * pieces), pieces - 1)
        (a, b, c, d), t = self.points[3 * piece : 3 * piece + 4], time * pieces - piece
        return (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d


@dataclass(frozen=True)
class Layout:
    """There is a box for each node, and for each edge of `edge_triples` a curve from outline to outline."""

    boxes: list[Box]
    curves: list[Curve]


def text_width(text: str) -> int:
    """Return about how wide the text is in the drawing's font."""
    return sum(
        14 if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@%…" else 10 if letter.isupper() else 8
        for letter in text
    )


def _lines(name: str, node: int) -> tuple[str, ...]:
    """Break a long name between its words. One that is cut short gets its node's number, so no two look alike."""
    lines = re.findall(rf".{{1,{_LINE_LETTERS}}}(?:$|(?<=[ _.-])|(?<=[a-z])(?=[A-Z]))|.{{{_LINE_LETTERS}}}", name)
    return (lines[0], f"…{name[-_LINE_LETTERS:]}", f"#{node + 1}") if len(lines) > _MOST_LINES else tuple(lines)


def written_values(model: Model) -> dict[tuple[Kind, tuple[int, int]], str]:
    """Return the value or label of each cell that is fixed or tied, by group where they differ."""
    uses = Counter(cell.label for cell in model.cells)
    uses.update(label for equality in model.equalities for label, _ in equality.weights)
    written: dict[tuple[Kind, tuple[int, int]], list[str]] = defaultdict(lambda: ["0"] * model.groups)
    for cell in model.cells:
        # Labels such as `.p2.` are lavaan's own, and say only that the groups are alike.
        tie = cell.label[:12] if cell.label and uses[cell.label] > 1 and cell.label[:2] != ".p" else "free"
        if cell.fixed != 0 or not cell.default:
            written[cell.kind, cell.nodes][cell.group] = tie if cell.fixed is None else f"{float(cell.fixed):.4g}"
    values = {place: texts[0] if len(set(texts)) == 1 else " | ".join(texts) for place, texts in written.items()}
    return {place: text for place, text in values.items() if text != "free"}


def _boxes(model: Model) -> Iterator[Box]:
    """Yield each node's box, with a note of its variance and its intercept where those are fixed or tied."""
    notes = defaultdict(list)
    for (kind, (node, other)), value in written_values(model).items():
        if node == other:
            notes[node].append(f"{kind[:3]} {value}")
    for node, name in enumerate(model.names):
        lines, note, latent = _lines(name, node), ", ".join(notes[node]), node in model.latent
        width = max(0.8 * text_width(note), *map(text_width, lines))
        corner = complex(max(17, width / 2 + 8), LINE_HEIGHT * (len(lines) + bool(note)) / 2 + 8)
        yield Box(lines, note, latent, corner * 1.22 + 4 if latent else corner)


def _circle(graph: MixedGraph, boxes: list[Box]) -> list[complex]:
    n, places = graph.n, tuple(range(graph.n))
    if n <= _CIRCLE_NODES:
        pairs = {(min(edge), max(edge)) for edge in graph.directed + graph.bidirected}
        apart = [(*one, *other) for one, other in combinations(pairs, 2) if not {*one} & {*other}]

        def cost(place: tuple[int, ...]) -> tuple[int, int]:
            crossings = sum(
                (place[a] - place[c]) * (place[b] - place[c]) * (place[a] - place[d]) * (place[b] - place[d]) < 0
                for a, b, c, d in apart
            )
            return crossings, sum(abs(place[a] - place[b]) not in (1, n - 1) for a, b in pairs)

        places = min(((0, *rest) for rest in permutations(range(1, n))), key=cost)
    wide, tall = (46 + max(sizes) for sizes in zip(*((box.corner.real, box.corner.imag) for box in boxes), strict=True))
    first = -math.pi / 2 - (1 + n % 2) * math.pi / n
    points = [cmath.rect(1 / math.sin(math.pi / max(n, 2)), first + 2 * math.pi * place / n) for place in places]
    return [complex(point.real * wide, point.imag * tall) for point in points]


def _graphviz(boxes: list[Box], **attributes: Any) -> Any:
    """Return a graph of Graphviz with the boxes as its nodes, and as yet no edges."""
    from pygraphviz import AGraph

    graph = AGraph(strict=False, directed=True, **attributes)
    for node, box in enumerate(boxes):
        size = 2 * box.corner / _POINTS_PER_INCH
        shape, place = "ellipse" if box.latent else "box", f"{box.centre.real:f},{-box.centre.imag:f}"
        graph.add_node(node, label="", fixedsize="true", shape=shape, width=size.real, height=size.imag, pos=place)
    return graph


def _points(text: str) -> list[complex]:
    return [complex(float(x), -float(y)) for x, y in (pair.split(",") for pair in text.split())]


def _rows(graph: MixedGraph, boxes: list[Box]) -> list[complex]:
    """Place the nodes in rows that run downwards, or to the right if the page is too narrow for that."""
    joined = {node for edge in graph.directed for node in edge}
    narrowest: list[complex] = []
    boxes = [replace(box, corner=box.hull) for box in boxes]
    roomy = 1.5 if graph.n <= 8 else 1
    for direction, gap in ("TB", 0.36), ("LR", 0.32):
        gaps = {"nodesep": gap * roomy, "ranksep": 0.85 * roomy}
        drawn = _graphviz(boxes, rankdir=direction, splines="none", nslimit=4, mclimit=0.5, **gaps)
        drawn.add_edges_from(graph.directed, weight=3)
        # Confounding draws nodes together, but sets the rows only of nodes that have nothing else to go by.
        for a, b in graph.bidirected[: 2 * graph.n]:
            drawn.add_edge(a, b, constraint=str(a not in joined or b not in joined))
        drawn.layout("dot")
        centres = [_points(drawn.get_node(node).attr["pos"])[0] for node in range(graph.n)]
        narrowest = min(narrowest or centres, centres, key=lambda points: max(point.real for point in points))
        if max(point.real for point in narrowest) <= _PAGE_WIDTH:
            break
    return narrowest


def _around(boxes: list[Box], places: Mapping[int, complex], graph: MixedGraph) -> list[complex]:
    """Keep the given places, and put each other node at the first free spot on a spiral round its neighbours."""
    centres = dict(places)
    for node in sorted(set(range(graph.n)) - centres.keys()):
        near = [b if a == node else a for a, b in graph.directed + graph.bidirected if node in (a, b)]
        anchors = [centres[other] for other in near if other in centres] or list(centres.values())
        spiral = (sum(anchors) / len(anchors) + cmath.rect(24 * math.sqrt(step), 2.4 * step) for step in count())
        room = abs(boxes[node].corner) + 45
        others = [replace(boxes[other], centre=centre) for other, centre in centres.items()]
        centres[node] = next(spot for spot in spiral if all(box.distance(spot) > room for box in others))
    return [centres[node] for node in range(graph.n)]


def _arc(start: Box, end: Box, sag: float) -> Curve:
    """Return the parabola between two outlines whose middle lies `sag` to the right of the line between the nodes."""
    chord = end.centre - start.centre or 1
    control = start.centre + chord / 2 + 2j * sag * chord / abs(chord)

    def blossom(s: float, t: float) -> complex:
        return (1 - s) * (1 - t) * start.centre + (s + t - 2 * s * t) * control + s * t * end.centre

    def leaves(box: Box, inside: float, outside: float) -> float:
        for _ in range(12):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if box.distance(blossom(middle, middle)) < 1.5 else (inside, middle)
        return outside

    s, t = leaves(start, 0, 0.9), leaves(end, 1, 0.1)
    first, middle, last = blossom(s, s), blossom(s, t), blossom(t, t)
    return Curve((first, (first + 2 * middle) / 3, (last + 2 * middle) / 3, last))


class _Router:
    def __init__(self, boxes: list[Box], careful: bool) -> None:
        self.boxes, self.careful = boxes, careful
        self.middle = sum(box.centre for box in boxes) / len(boxes)
        self.sags: dict[tuple[int, int], list[float]] = defaultdict(list)
        self.bearings: list[list[complex]] = [[] for _ in boxes]
        self.near: dict[tuple[float, float], list[int]] = defaultdict(list)
        for node, box in enumerate(boxes):
            low, high = ((box.centre + side * (box.corner + _CLEARANCE * (1 + 1j))) / _CELL for side in (-1, 1))
            across, down = (
                range(math.floor(a), math.floor(b) + 1) for a, b in [(low.real, high.real), (low.imag, high.imag)]
            )
            for cell in product(across, down):
                self.near[cell].append(node)

    def _is_clear(self, start: complex, control: complex, end: complex, ends: tuple[int, int]) -> bool:
        steps = min(2000, int((abs(control - start) + abs(end - control)) / _CLEARANCE))
        for step in range(1, steps):
            point = start + (2 * (control - start) + (start - 2 * control + end) * step / steps) * step / steps
            for node in self.near.get((point.real // _CELL, point.imag // _CELL), ()):
                if node not in ends and self.boxes[node].distance(point) < _CLEARANCE:
                    return False
        return True

    def _crowding(self, control: complex, ends: tuple[int, int]) -> float:
        """Return how close an arc's ends come to those of earlier edges, whose arrowheads they could seem to share."""
        return sum(
            max(0, 0.3 - abs(cmath.phase((control - self.boxes[node].centre) * taken.conjugate())))
            for node in ends
            for taken in self.bearings[node]
        )

    def route(self, a: int, b: int, bend: float) -> Curve | None:
        """Return a clear arc, if there is one. It sags by at least `bend` times its length, and outwards if it can."""
        ends = min(a, b), max(a, b)
        start, end = (self.boxes[node].centre for node in ends)
        chord = end - start or 1
        outwards = -1 if ((self.middle - start) / chord).imag > 0 else 1
        best, lowest = None, math.inf
        for step, side in product(range(14), (outwards, -outwards)):
            sag = side * (bend * min(max(abs(chord), 130), 900) + max(11, abs(chord) / 30) * step)
            control = start + chord / 2 + 2j * sag * chord / abs(chord)
            if 2 * step < lowest and all(abs(sag - other) >= 17 for other in self.sags[ends]):
                cost = (
                    2 * step
                    + 30 * bend * (side != outwards)
                    + (12 * self._crowding(control, ends) if self.careful else 0)
                )
                if cost < lowest and (not self.careful or self._is_clear(start, control, end, ends)):
                    best, lowest = (sag, control), cost
        if best is None:
            return None
        self.sags[ends].append(best[0])
        for node in ends:
            self.bearings[node].append(best[1] - self.boxes[node].centre)
        return _arc(self.boxes[a], self.boxes[b], best[0] if a < b else -best[0])


def _touch(one: Box, other: Box) -> bool:
    offset, sizes = one.centre - other.centre, one.hull + other.hull
    return max(abs(offset.real) - sizes.real, abs(offset.imag) - sizes.imag) < 2 * _CLEARANCE - 2


def _detours(boxes: list[Box], edges: list[tuple[int, int]]) -> Iterator[Curve]:
    """Graphviz needs room between the nodes, which a user may have dragged onto each other."""
    if len(boxes) > _DETOUR_NODES or any(_touch(one, other) for one, other in combinations(boxes, 2)):
        yield from (_arc(boxes[a], boxes[b], 30) for a, b in edges)
        return
    drawn = _graphviz(boxes, splines="true", esep=f"+{_CLEARANCE - 2}", sep=f"+{_CLEARANCE}", notranslate="true")
    drawn.add_edges_from(sorted({(min(edge), max(edge)) for edge in edges}), dir="none")
    drawn.layout("nop")
    # Edges between the same two nodes run side by side.
    offsets: dict[tuple[int, int], Iterator[int]] = defaultdict(lambda: iter((0, 5, -5)))
    for a, b in edges:
        ends = min(a, b), max(a, b)
        points = _points(drawn.get_edge(*ends).attr["pos"])
        aside = cmath.rect(next(offsets[ends]), cmath.phase(points[-1] - points[0]) + math.pi / 2)
        yield Curve(tuple(point + aside for point in points[:: 1 if a < b else -1]))


def lay_out(model: Model, places: Mapping[int, complex] | None = None, on_circle: bool = False) -> Layout:
    """Return a layout in which the nodes of `places` have their centres there. A circle suits a thumbnail."""
    graph, triples, boxes = model.diagram, list(edge_triples(model)), list(_boxes(model))
    if places:
        centres = _around(boxes, places, graph)
    else:
        in_rows = len(graph.directed) <= min(_ROW_EDGES, 150 + graph.n) and (model.latent or graph.n > _CIRCLE_NODES)
        centres = _rows(graph, boxes) if in_rows and not on_circle else _circle(graph, boxes)
    boxes = [replace(box, centre=centre) for box, centre in zip(boxes, centres, strict=True)]
    router = _Router(boxes, careful=len(triples) <= _CLEAR_EDGES)
    arcs = [
        router.route(a, b, 0.17 if arrow == BOTH else 0.08 * (graph.parents[a] >> b & 1)) for a, arrow, b in triples
    ]
    detours = _detours(boxes, [(a, b) for (a, _, b), arc in zip(triples, arcs, strict=True) if arc is None])
    return Layout(boxes, [arc or next(detours) for arc in arcs])
