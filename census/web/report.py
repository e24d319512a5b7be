"""Divide a lookup's documents as the pages show them."""

from dataclasses import replace
from typing import Any, NamedTuple

from census.formats.edges import edge_text
from census.graph.mixed import MixedGraph, NamedGraph
from census.model.table import Model
from census.render import identification, lookup
from census.render.document import Block, Items, Math, Paragraph, Part, Styled, Text, joined
from census.report.record import Lookup
from census.report.statements import edges_text
from census.web.cards import Card
from census.web.render import address

_SHOWN_EQUATIONS = 30


class ShortReport(NamedTuple):
    """The `verdict` has a bar of its own, whose colour is its `style`."""

    verdict: Text
    style: str
    blocks: list[Block]


def short_report(model: Model, result: Lookup) -> ShortReport:
    opening, *blocks = lookup.report(model, result)
    assert isinstance(opening, Items)
    verdicts = [item for item in opening.items if isinstance(item, Styled)]
    rest = Items([item for item in opening.items if item not in verdicts])
    style = verdicts[0].style if len(verdicts) == 1 else "partial"
    return ShortReport(joined([each.text for each in verdicts], " "), style, [rest, *blocks])


def _tangent_cone(result: Lookup) -> list[Block]:
    if not (found := result.get("singularities")) or not (cone := found["tangent_cone"]):
        return []
    equations = [(Math(each, result["graph"]["nodes"]), " = 0") for each in cone[:_SHOWN_EQUATIONS]]
    origin = Paragraph(f"Here σ is the displacement from the singular point {found['witness']}.")
    blocks: list[Block] = [origin, Items(equations)]
    return [Part(f"Equations of the tangent cone: {len(equations)} of {len(cone):,}", blocks, "cone", folded=True)]


def algebra(model: Model, result: Lookup, short: list[Block]) -> list[Block]:
    """Return the full report, less what the `short` one has said and, for a mixed graph, the table of its figures."""
    said = short + (identification.describe(result, True) if model.mixed else [])
    taken = {block.anchor for block in short if isinstance(block, Part)}
    return [
        replace(block, anchor=None) if isinstance(block, Part) and block.anchor in taken else block
        for block in lookup.report(model, result, full=True)[1:] + _tangent_cone(result)
        if block not in said
    ]


def class_report(result: Lookup) -> list[Block]:
    """Return the topics that are the same for all members of a class."""
    topics = (topic for topic in lookup.TOPICS if topic.name in ("constraints", "determinants", "ideal"))
    return [block for topic in topics for block in topic.describe(result, True)] + _tangent_cone(result)


def equivalents(result: Lookup) -> list[Card]:
    names, cards = result["graph"]["nodes"], []
    found: Any = result["equivalents"]
    for edges in found["graphs"] if found and len(found["graphs"]) > 1 and found["total"] else ():
        pairs = [[(names.index(a), names.index(b)) for a, b in edges[kind]] for kind in ("directed", "bidirected")]
        named = NamedGraph(MixedGraph.from_edges(len(names), *pairs), tuple(names))
        cards.append(Card(named, address("/", graph=edge_text(named, keep_order=True)), "", edges_text(edges)))
    return cards
