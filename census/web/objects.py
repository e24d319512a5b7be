"""Make the permanent pages of graphs and classes."""

from collections.abc import Iterator

from census.criteria.prove import prove
from census.errors import InputError
from census.formats.edges import edge_text
from census.graph.canonical import canonical, graph_of_id
from census.graph.label import decode, edge_bits
from census.graph.mixed import NamedGraph
from census.model.table import Model
from census.render.certificate import certificate_text
from census.report.record import build_record
from census.store.reader import Census, Row
from census.store.tables.coverage import SIX_NODE_INCONCLUSIVE
from census.web.cards import class_cards, graph_cards, status_text, stored_row
from census.web.lookups import Site
from census.web.render import render
from census.web.report import algebra, class_report, equivalents, short_report
from census.web.status import Absent

_SHOWN_CARDS = 12
_CLASS_TABLES = ("class_properties", "constraints", "explanations", "likelihood", "singularities")


def _graph(graph_id: int) -> NamedGraph:
    try:
        return NamedGraph.numbered(graph_of_id(graph_id))
    except InputError as error:
        raise Absent(str(error)) from error


def _neighbours(census: Census, graph_id: int, n: int) -> Iterator[Row]:
    """Yield the graphs with one edge fewer or more. An id has one bit for each possible edge."""
    changes = [
        (f"{a + 1} {arrow} {b + 1}", graph_id >> bit & 1, canonical(decode(graph_id ^ 1 << bit)).id)
        for arrow, bits in zip(("→", "↔"), edge_bits(n), strict=True)
        for (a, b), bit in bits.items()
    ]
    census.prefetch("graphs", [key for _, _, key in changes])
    for edge, removed, key in changes:
        row = stored_row(census, key)
        yield {"edge": edge, "removed": bool(removed), "id": key, "status": status_text(row), "row": row}


def graph_page(site: Site, graph_id: int) -> str:
    census, named = site.census, _graph(graph_id)
    subject = site.subject(model := Model.from_graph(named))
    result = build_record(subject)
    return render(
        "graph.html",
        result=result,
        model=model,
        text=edge_text(named, keep_order=True),
        short=short_report(model, result),
        blocks=algebra(model, result, []),
        equivalents=equivalents(result),
        table=next((name for name in ("graphs", SIX_NODE_INCONCLUSIVE.name) if census.row(name, graph_id)), None),
        neighbours=list(_neighbours(census, graph_id, named.graph.n)),
        certificate=certificate_text(prove(named)),
    )


def _covers(census: Census, class_id: int) -> Iterator[Row]:
    """Yield the classes just above and just below. Each query lists the other class first."""
    for title, own, other, name in [
        ("Supermodels", "class_id", "supermodel_id", "supermodel_id"),
        ("Submodels", "supermodel_id", "class_id", "submodel_id"),
    ]:
        query = f"SELECT {other} AS {name}, permutation, copies, subcopies FROM inclusions WHERE {own} = {class_id}"
        ids = sorted({row[name] for row in census.select(query)})
        yield {"title": title, "query": query, "total": len(ids), "cards": class_cards(census, ids[:_SHOWN_CARDS])}


def _left_out(census: Census, nodes: int) -> set[int] | None:
    """Return the classes of this size that were not compared with others, or None if none was compared."""
    if "inclusions" not in census.relations or nodes not in census.manifest.sizes_of("inclusions"):
        return None
    query = f"""SELECT class_id FROM classes WHERE nodes = {nodes} AND class_id NOT IN (
        SELECT class_id FROM inclusions UNION SELECT supermodel_id FROM inclusions)"""
    return {row["class_id"] for row in census.select(query)} if nodes > 1 else set()


def class_page(site: Site, class_id: int) -> str:
    census, named = site.census, _graph(class_id)
    if (row := census.row("classes", class_id)) is None:
        owner = (census.row("graphs", class_id) or {}).get("class_id")
        reason = f"that graph is in class {owner}" if owner else "this census has no class for that graph"
        raise Absent(f"{class_id} is the id of a graph and not of a class; {reason}")
    members = census.select(
        f"SELECT id FROM graphs WHERE class_id = {class_id} "
        f"ORDER BY num_directed + num_bidirected, NOT acyclic, num_bidirected, id DESC LIMIT {_SHOWN_CARDS}"
    )
    result, left_out = build_record(site.subject(Model.from_graph(named))), _left_out(census, row["nodes"])
    query = f"SELECT representative FROM model_classes WHERE class_id = {class_id} AND witness IS NOT NULL ORDER BY 1"
    parts = [each["representative"] for each in census.select(query)] if "model_classes" in census.relations else []
    return render(
        "class.html",
        named=named,
        text=edge_text(named, keep_order=True),
        blocks=class_report(result),
        row=row,
        parts=graph_cards(census, parts[:_SHOWN_CARDS]),
        parts_total=len(parts),
        rows={table: census.row(table, class_id) or {} for table in _CLASS_TABLES},
        covers=None if left_out is None or class_id in left_out else list(_covers(census, class_id)),
        left_out=len(left_out or ()),
        members=graph_cards(census, [member["id"] for member in members]),
    )
