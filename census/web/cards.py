"""Small pictures of graphs and classes, each a link to its page."""

from collections.abc import Sequence
from typing import NamedTuple

from census.graph.label import decode
from census.graph.mixed import NamedGraph
from census.store.reader import Census, Row


class Card(NamedTuple):
    named: NamedGraph
    address: str
    title: str
    caption: str = ""


def status_text(row: Row | None) -> str:
    """A row of `graphs` in a few words."""
    if row is None:
        return "not stored"
    if row["globally_identifiable"]:
        return "globally identifiable"
    return {None: "not identifiable", 1: "identifiable"}.get(row["degree"], f"degree {row['degree']}")


def graph_cards(census: Census, ids: Sequence[int]) -> list[Card]:
    census.prefetch("graphs", ids)
    return [
        Card(NamedGraph.numbered(decode(key)), f"/graph/{key}", f"Graph {key}", status_text(census.row("graphs", key)))
        for key in ids
    ]


def class_cards(census: Census, ids: Sequence[int]) -> list[Card]:
    census.prefetch("classes", ids)
    return [
        Card(NamedGraph.numbered(decode(key)), f"/class/{key}", f"Class {key}", f"dimension {row['dimension']}")
        for key in ids
        for row in census.rows("classes", key)
    ]
