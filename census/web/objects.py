"""The permanent pages of graphs and classes."""

from collections.abc import Iterator

from census.criteria.prove import prove
from census.errors import InputError
from census.graph.canonical import canonical, graph_of_id
from census.graph.label import decode, edge_bits
from census.graph.mixed import MixedGraph, NamedGraph
from census.report.certificate_text import certificate_text
from census.store.reader import Census, Row
from census.web.cards import class_cards, graph_cards, status_text
from census.web.lookups import Site
from census.web.render import render
from census.web.report import report_context
from census.web.status import Absent

_SHOWN_CARDS = 12


def _graph(graph_id: int) -> MixedGraph:
    try:
        return graph_of_id(graph_id)
    except InputError as error:
        raise Absent(str(error)) from error


def _neighbours(census: Census, graph_id: int, n: int) -> Iterator[Row]:
    """The graphs with one edge fewer or more. An id has one bit for each possible edge."""
    changes = [
        (f"{a + 1} {arrow} {b + 1}", graph_id >> bit & 1, canonical(decode(graph_id ^ 1 << bit)).id)
        for arrow, bits in zip(("→", "↔"), edge_bits(n), strict=True)
        for (a, b), bit in bits.items()
    ]
    census.prefetch("graphs", [key for _, _, key in changes])
    for edge, removed, key in changes:
        row = census.row("graphs", key)
        yield {"edge": edge, "removed": bool(removed), "id": key, "status": status_text(row), "row": row}


def graph_page(site: Site, graph_id: int) -> str:
    named = NamedGraph.numbered(_graph(graph_id))
    subject = site.subject(named)
    return render(
        "graph.html",
        **report_context(subject),
        neighbours=list(_neighbours(site.census, graph_id, named.graph.n)),
        certificate=certificate_text(prove(named)),
    )


def _covers(census: Census, class_id: int) -> Iterator[Row]:
    """The classes just above and just below."""
    for title, own, other in ("Supermodels", "class_id", "supermodel_id"), ("Submodels", "supermodel_id", "class_id"):
        query = f"SELECT * FROM inclusions WHERE {own} = {class_id}"
        ids = sorted({row[other] for row in census.select(query)})
        yield {"title": title, "query": query, "total": len(ids), "cards": class_cards(census, ids[:_SHOWN_CARDS])}


def class_page(site: Site, class_id: int) -> str:
    census, named = site.census, NamedGraph.numbered(_graph(class_id))
    if (row := census.row("classes", class_id)) is None:
        owner = (census.row("graphs", class_id) or {}).get("class_id")
        reason = f"that graph is in class {owner}" if owner else "this census has no class for that graph"
        raise Absent(f"{class_id} is the id of a graph and not of a class; {reason}")
    members = census.select(
        f"SELECT id FROM graphs WHERE class_id = {class_id} "
        f"ORDER BY num_directed + num_bidirected, NOT acyclic, num_bidirected, id DESC LIMIT {_SHOWN_CARDS}"
    )
    return render(
        "class.html",
        **report_context(site.subject(named)),
        row=row,
        properties=census.row("class_properties", class_id),
        covers=list(_covers(census, class_id)) if "inclusions" in census.relations else [],
        members=graph_cards(census, [member["id"] for member in members]),
    )
