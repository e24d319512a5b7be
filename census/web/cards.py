"""Draw small pictures of graphs and classes, each a link to its page."""

from collections.abc import Sequence
from typing import NamedTuple

from census.graph.label import decode
from census.graph.mixed import NamedGraph
from census.store.reader import Census, Row
from census.store.tables.coverage import SIX_NODE_INCONCLUSIVE


class Card(NamedTuple):
    named: NamedGraph
    address: str
    title: str
    caption: str = ""


def numbered(key: int) -> NamedGraph:
    return NamedGraph.numbered(decode(key))


def stored_row(census: Census, graph_id: int) -> Row | None:
    return census.row("graphs", graph_id) or census.row(SIX_NODE_INCONCLUSIVE.name, graph_id)


def status_text(row: Row | None) -> str:
    """Return a row of `graphs` in a few words."""
    if row is None:
        return "not stored"
    if row["globally_identifiable"]:
        return "globally identifiable"
    return {None: "not identifiable", 1: "identifiable"}.get(row["degree"], f"degree {row['degree']}")


def graph_cards(census: Census, ids: Sequence[int]) -> list[Card]:
    census.prefetch("graphs", ids)
    return [Card(numbered(key), f"/graph/{key}", f"Graph {key}", status_text(stored_row(census, key))) for key in ids]


def class_cards(census: Census, ids: Sequence[int]) -> list[Card]:
    census.prefetch("classes", ids)
    return [
        Card(numbered(key), f"/class/{key}", f"Class {key}", f"dimension {row['dimension']}")
        for key in ids
        for row in census.rows("classes", key)
    ]
