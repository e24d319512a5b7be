"""Describe the models that imply the same equations."""

from collections.abc import Mapping
from typing import Any

from census.formats.edges import name_text
from census.render.document import Block, Items, Paragraph, Part, Text, cut, joined, rest_option
from census.report.record import Lookup
from census.report.sections.equivalents import Equivalents
from census.report.statements import counted, edges_text

_STORED_SHOWN, _SEARCHED_SHOWN = 5, 20
_EDGES_SHOWN = {False: 5, True: 100}
_CAVEAT = (
    "They have the same degrees of freedom. Those marked * are proved to allow exactly the same covariances, and so to "
    "fit any data equally well; the others may differ by inequalities."
)


def _edge_lines(found: Equivalents, own: Mapping[str, Any], full: bool) -> list[Text]:
    """Say what each kind of edge could become. The short report tells only the strongest claim about an edge."""
    reversible = found["reversible"]
    as_covariance = [edge for edge in found["as_covariance"] if full or edge not in reversible]
    kinds = [
        ("Could point the other way", reversible, "->"),
        ("Could be a covariance instead", as_covariance, "->"),
        ("Could be a path instead", found["as_path"] if full or not (reversible and as_covariance) else [], "<->"),
    ]
    lines: list[Text] = []
    for claim, edges, arrow in kinds:
        if texts := [f"{name_text(a)} {arrow} {name_text(b)}" for a, b in edges]:
            lines.append((f"{claim}: ", joined(cut(texts, _EDGES_SHOWN[full], where=rest_option(full)))))
    if full and found["dags"] and len(reversible) < len(own["directed"]):
        lines.append("No equivalent DAG reverses " + ("any other arrow." if reversible else "an arrow."))
    return lines


def _change(graph: Mapping[str, Any], own: Mapping[str, Any]) -> str:
    def lacking(first: Mapping[str, Any], second: Mapping[str, Any]) -> str:
        present = {kind: set(map(tuple, second[kind])) for kind in ("directed", "bidirected")}
        return edges_text({kind: [e for e in first[kind] if tuple(e) not in present[kind]] for kind in present})

    return f"{lacking(graph, own)} in place of {lacking(own, graph)}"


def _stored(found: Equivalents, own: Mapping[str, Any]) -> list[Text]:
    texts = [edges_text(graph) for graph in found["graphs"][:_STORED_SHOWN]]
    marks = (
        "  (this graph)" if text == edges_text(own) else "  *" * bool(same)
        for text, same in zip(texts, found["same_model"], strict=False)
    )
    lines = cut([text + mark for text, mark in zip(texts, marks, strict=True)], _STORED_SHOWN, found["total"])
    if (sparsest := found["sparsest"] or 0) > 1 and found["common_edges"]:
        edges = counted(found["fewest_edges"] or 0, "edge")
        lines.append(f"The {sparsest:,} with {edges} have in common: {edges_text(found['common_edges'])}")
    return lines


def _searched(found: Equivalents, own: Mapping[str, Any]) -> list[Text]:
    others = list(zip(found["graphs"], found["same_model"], strict=True))[1:]
    changes = [_change(graph, own) + "  *" * bool(same) for graph, same in others[:_SEARCHED_SHOWN]]
    ending = "No local change leads to another" if found["search_finished"] else "The search was cut at its limit"
    return [*cut(changes, _SEARCHED_SHOWN, len(others)), f"{ending}, and the list is not proved to be complete."]


def describe(result: Lookup, full: bool) -> list[Block]:
    if (found := result["equivalents"]) is None:
        return []
    total, others, own = found["total"], len(found["graphs"]) - 1, result["graph"]
    if total == 1:
        return [Paragraph("Equivalent models: no other graph on these nodes has the same constraints.")]
    if not total and not others and not (found["reversible"] or found["as_covariance"] or found["as_path"]):
        extent = "by local changes" if found["search_finished"] else "within the search's limit"
        dags = " No other DAG is equivalent." * (found["dags"] == 1)
        return [Paragraph(f"Equivalent models: none was found {extent}, though some may exist.{dags}")]
    if total and full:
        heading = (
            f"Equivalent graphs ({total:,} labelled graphs have the same constraints, this one too), sparsest first:"
        )
    else:
        count = f"{total:,}" if total else f"at least {max(others, 1) + 1:,}"
        dags = f" (exactly {counted(found['dags'], 'DAG')})" if found["dags"] else ""
        heading = f"Equivalent models: {count} graphs{dags} imply the same equations, counting this one."
    lines = _edge_lines(found, own, full)
    if full:
        lines = [*(_stored if total else _searched)(found, own), *lines, _CAVEAT]
    return [Part(heading, [Items(lines)], "equivalents")]
