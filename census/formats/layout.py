"""Where a drawing puts nodes and edges, in pixels with y downwards.

Up to six nodes stand on a circle, in the order with the fewest crossings. More stand in rows, causes above effects.
Each edge is a flat arc that keeps clear, as far as it can, of other nodes and of other edges' ends.
"""

import cmath
import math
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, permutations, product

from census.formats.builder import BOTH
from census.formats.edges import edge_triples
from census.graph.mixed import MixedGraph, NamedGraph
from census.kernels.bits import members

RADIUS = 16
_LONGEST_LABEL = 22
_CIRCLE_NODES = 6
_ROW_HEIGHT = 108
_ROUTED_EDGES = 400  # past this no drawing is legible, so no time is spent on clearing nodes
_CLEARANCE = 12
_CELL = 28


@dataclass(frozen=True)
class Box:
    """A node's outline: all points within `RADIUS` of a level stroke that reaches `reach` to each side."""

    label: str
    centre: complex
    reach: float

    def distance(self, point: complex) -> float:
        offset = point - self.centre
        return math.hypot(max(0, abs(offset.real) - self.reach), offset.imag) - RADIUS


@dataclass(frozen=True)
class Arc:
    """A quadratic Bézier curve."""

    start: complex
    control: complex
    end: complex

    def at(self, time: float, other: float | None = None) -> complex:
        """The point at `time`; with `other`, the control point of the piece between the two times."""
        other = time if other is None else other
        near = self.start + (self.control - self.start) * time
        far = self.control + (self.end - self.control) * time
        return near + (far - near) * other

    def between(self, first: float, last: float) -> "Arc":
        return Arc(self.at(first), self.at(first, last), self.at(last))


@dataclass(frozen=True)
class Layout:
    """A box for each node, and for each edge of `edge_triples` an arc from outline to outline."""

    boxes: list[Box]
    arcs: list[Arc]


def _label(name: str) -> tuple[str, float]:
    label = name if len(name) <= _LONGEST_LABEL else f"{name[:13]}…{name[-8:]}"
    width = sum(
        14 if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@%…" else 10 if letter.isupper() else 8
        for letter in label
    )
    return label, max(0, width / 2 - 9)


def _circle(graph: MixedGraph, reach: float) -> list[complex]:
    n = graph.n
    pairs = {(min(edge), max(edge)) for edge in graph.directed + graph.bidirected}
    apart = [(*one, *other) for one, other in combinations(pairs, 2) if not {*one} & {*other}]

    def cost(place: tuple[int, ...]) -> tuple[int, int]:
        crossings = sum(
            (place[a] - place[c]) * (place[b] - place[c]) * (place[a] - place[d]) * (place[b] - place[d]) < 0
            for a, b, c, d in apart
        )
        return crossings, sum(abs(place[a] - place[b]) not in (1, n - 1) for a, b in pairs)

    places = min(((0, *rest) for rest in permutations(range(1, n))), key=cost)
    radius = 62 / math.sin(math.pi / max(n, 2))
    first = -math.pi / 2 - math.pi / n if n % 2 == 0 else -math.pi / 2 - 2 * math.pi / n
    points = [cmath.rect(radius, first + 2 * math.pi * place / n) for place in places]
    return [complex(point.real * (1 + reach / 62), point.imag) for point in points]


def _rows(graph: MixedGraph) -> list[list[int]]:
    """Rows in which each node is below its parents, except along one edge or so of each cycle."""
    depth: dict[int, int] = {}
    left = (1 << graph.n) - 1
    while left:
        node = min(
            members(left), key=lambda v: ((graph.ancestors[v] & left).bit_count(), graph.parents[v] & ~left == 0)
        )
        depth[node] = max((depth[parent] + 1 for parent in members(graph.parents[node] & ~left)), default=0)
        left ^= 1 << node
    for node in reversed(depth):  # a source moves down to its children
        if graph.children[node] and not graph.parents[node]:
            depth[node] = min(depth[child] for child in members(graph.children[node])) - 1
    levels = [[node for node in range(graph.n) if depth[node] == level] for level in sorted(set(depth.values()))]
    widest = math.ceil(1.5 * math.sqrt(graph.n))
    return [
        level[part :: math.ceil(len(level) / widest)]
        for level in levels
        for part in range(math.ceil(len(level) / widest))
    ]


def _layers(graph: MixedGraph, reaches: list[float]) -> list[complex]:
    rows, x = _rows(graph), [0.0] * graph.n
    neighbours = [list(members(graph.parents[v] | graph.children[v] | graph.siblings[v])) for v in range(graph.n)]
    for sweep in range(8):
        for row in rows[:: -1 if sweep % 2 else 1]:
            wish = {v: sum(x[u] for u in neighbours[v]) / max(1, len(neighbours[v])) for v in row}
            row.sort(key=wish.__getitem__)
            edge = -math.inf
            for node in row:
                x[node] = max(wish[node], edge + reaches[node])
                edge = x[node] + reaches[node] + 112
            shift = sum(wish[node] - x[node] for node in row) / len(row)
            for node in row:
                x[node] += shift
    points = [0j] * graph.n
    for level, row in enumerate(rows):
        # Lone nodes zigzag, or a chain would hide the edges that skip along it.
        aside = (60 + reaches[row[0]] / 2) * (-1) ** level if len(row) == 1 else 0
        for node in row:
            points[node] = complex(x[node] + aside, level * _ROW_HEIGHT)
    return points


def _bent(start: Box, end: Box, sag: float) -> Arc:
    chord = end.centre - start.centre
    return Arc(start.centre, start.centre + chord / 2 + 2j * sag * chord / abs(chord), end.centre)


def _trimmed(arc: Arc, start: Box, end: Box) -> Arc:
    def leaves(box: Box, inside: float, outside: float) -> float:
        for _ in range(12):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if box.distance(arc.at(middle)) < 2 else (inside, middle)
        return outside

    return arc.between(leaves(start, 0, 0.6), leaves(end, 1, 0.4))


def _cells(middle: float, reach: float) -> range:
    return range(int((middle - reach) // _CELL), int((middle + reach) // _CELL) + 1)


class _Router:
    def __init__(self, boxes: list[Box], careful: bool) -> None:
        self.boxes, self.careful = boxes, careful
        self.middle = sum(box.centre for box in boxes) / len(boxes)
        self.sags: dict[tuple[int, int], list[float]] = defaultdict(list)
        self.bearings: list[list[complex]] = [[] for _ in boxes]
        self.near: dict[tuple[float, float], list[int]] = defaultdict(list)
        for node, box in enumerate(boxes):
            across = _cells(box.centre.real, box.reach + RADIUS + _CLEARANCE)
            for cell in product(across, _cells(box.centre.imag, RADIUS + _CLEARANCE)):
                self.near[cell].append(node)

    def intrusion(self, arc: Arc, ends: tuple[int, int], enough: float) -> float:
        """How deep the arc runs into the margins of other nodes, counted only until that is `enough`."""
        start, linear, square = arc.start, 2 * (arc.control - arc.start), arc.start - 2 * arc.control + arc.end
        steps, total = min(200, int(abs(arc.end - start) / 14)), 0.0
        for step in range(1, steps):
            time = step / steps
            point = start + (linear + square * time) * time
            for node in self.near.get((point.real // _CELL, point.imag // _CELL), ()):
                if node not in ends and (depth := _CLEARANCE - self.boxes[node].distance(point)) > 0:
                    total += depth**2
                    if total >= enough:
                        return total
        return total

    def crowding(self, arc: Arc, ends: tuple[int, int]) -> float:
        """How close the arc's ends come to those of earlier edges, whose arrowheads they could seem to share."""
        return sum(
            max(0, 0.4 - abs(cmath.phase((arc.control - self.boxes[node].centre) / taken)))
            for node in ends
            for taken in self.bearings[node]
        )

    def route(self, a: int, b: int, least: float) -> Arc:
        """An arc that sags by at least `least`, outwards where it has the choice."""
        low, high = min(a, b), max(a, b)
        start, end = self.boxes[low], self.boxes[high]
        outwards = -1 if ((self.middle - start.centre) / (end.centre - start.centre)).imag > 0 else 1
        best, lowest = 0.0, math.inf
        for step, side in product(range(24), (outwards, -outwards)):
            sag, cost = side * (least + 11 * step), 2.0 * step
            if cost >= lowest:
                break
            if all(abs(sag - other) >= 17 for other in self.sags[low, high]):
                if self.careful:
                    arc = _bent(start, end, sag)
                    cost += 25 * self.crowding(arc, (low, high))
                    cost += self.intrusion(arc, (low, high), lowest - cost) if cost < lowest else 0
                best, lowest = (sag, cost) if cost < lowest else (best, lowest)
        arc = _bent(self.boxes[a], self.boxes[b], best if a == low else -best)
        self.sags[low, high].append(best)
        for node in a, b:
            self.bearings[node].append(arc.control - self.boxes[node].centre)
        return _trimmed(arc, self.boxes[a], self.boxes[b])


def lay_out(named: NamedGraph) -> Layout:
    graph, triples = named.graph, list(edge_triples(named))
    labels = [_label(name) for name in named.names]
    reaches = [reach for _, reach in labels]
    centres = _circle(graph, max(reaches)) if graph.n <= _CIRCLE_NODES else _layers(graph, reaches)
    boxes = [Box(label, centre, reach) for (label, reach), centre in zip(labels, centres, strict=True)]
    router = _Router(boxes, careful=len(triples) <= _ROUTED_EDGES)
    arcs = [router.route(a, b, 22 if arrow == BOTH else 10 * (graph.parents[a] >> b & 1)) for a, arrow, b in triples]
    return Layout(boxes, arcs)
